//! `symbols`, `file-symbols` and `show`.

use graph::export::all_paths;
use graph::naming::segments;
use graph::{Symbol, SymbolKind};

use super::likeness::lower_case;
use super::naming::sort_by_place;
use super::{Reader, argument};
use crate::failure::Result;
use crate::{Definition, Hit, Matches};

const LONGEST_SOURCE: usize = 24_000;

impl Reader<'_> {
    pub fn symbols(&self, text: &str, kind: Option<SymbolKind>) -> Result<Matches<Hit>> {
        let text = argument("text", text)?;
        let folded = text.to_lowercase();
        // `Type.name` looks for `name` among the members of `Type`.
        let mut qualifiers = segments(&folded);
        let wanted = qualifiers.pop().unwrap_or(&folded);
        let mut lower = String::new();
        let names = self
            .graph
            .symbol_names(&mut |name| lower_case(name, &mut lower).contains(wanted))?;
        let mut symbols = self.graph.symbols_named(&names)?;
        symbols.retain(|symbol| {
            let qualified = symbol.qualified_name.to_lowercase();
            kind.is_none_or(|kind| symbol.kind == kind)
                && qualifiers
                    .iter()
                    .all(|qualifier| qualified.contains(qualifier))
        });
        sort_by_place(&mut symbols);
        symbols.sort_by_cached_key(|symbol| {
            let name = symbol.name.to_lowercase();
            let is_minor = !symbol.kind.is_function() && !symbol.kind.is_type();
            (
                symbol.name != text,
                name != wanted,
                !name.starts_with(wanted),
                name.len(),
                is_minor,
            )
        });
        let suggestions = symbols
            .is_empty()
            .then(|| self.suggest_symbols(text))
            .transpose()?;
        self.symbol_matches(symbols, suggestions)
    }

    pub fn file_symbols(&self, fragment: &str) -> Result<Matches<Hit>> {
        let fragment = self.relative_path(argument("path", fragment)?);
        self.warn_of_partial_files(&fragment)?;
        let mut paths = all_paths(self.graph)?;
        paths.retain(|path| path.contains(&fragment));
        let mut symbols = self.graph.symbols_in(&paths)?;
        sort_by_place(&mut symbols);
        let suggestions = paths
            .is_empty()
            .then(|| self.suggest_paths(&fragment))
            .transpose()?;
        self.symbol_matches(symbols, suggestions)
    }

    fn symbol_matches(
        &self,
        symbols: Vec<Symbol>,
        suggestions: Option<Vec<String>>,
    ) -> Result<Matches<Hit>> {
        let list = self
            .page
            .cut(symbols)
            .convert(|page| self.symbol_hits(&page))?;
        Ok(Matches { list, suggestions })
    }

    pub fn show(&self, text: &str) -> Result<Matches<Definition>> {
        let symbols = self.targets(text)?.symbols;
        let suggestions = symbols
            .is_empty()
            .then(|| self.suggest_symbols(text))
            .transpose()?;
        let list = self
            .page
            .cut(symbols)
            .convert(|page| self.definitions(page))?;
        Ok(Matches { list, suggestions })
    }

    fn definitions(&self, symbols: Vec<Symbol>) -> Result<Vec<Definition>> {
        let sources = self.sources(symbols.iter().map(|symbol| &symbol.id.path))?;
        let hits = self.symbol_hits(&symbols)?;
        let definition = |(symbol, hit): (Symbol, Hit)| {
            let mut source = sources
                .lines(&symbol.id.path, symbol.start_line, symbol.end_line)
                .join("\n");
            let source_truncated = source.len() > LONGEST_SOURCE;
            if source_truncated {
                let kept = &source[..source.floor_char_boundary(LONGEST_SOURCE)];
                source.truncate(kept.rfind('\n').unwrap_or(kept.len()));
            }
            Definition {
                hit,
                doc: symbol.doc,
                source,
                source_line: symbol.start_line,
                source_truncated,
            }
        };
        Ok(symbols.into_iter().zip(hits).map(definition).collect())
    }
}
