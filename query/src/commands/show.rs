//! `show`.

use clap::Args;
use graph::Symbol;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::code::Reader;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::Matches;
use crate::report::{MergeRule, Report, entry};
use crate::results::symbols::Hit;
use crate::text::{DIM, Writer};

const LONGEST_SOURCE: usize = 24_000;

/// Show a symbol's signature, doc comment and source
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ShowCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
}

impl ShowCommand {
    /// Asks for the text of `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
        }
    }
}

/// A symbol with its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Definition {
    /// The symbol.
    #[serde(flatten)]
    pub hit: Hit,
    /// Its doc comment, or nothing.
    pub doc: String,
    /// Its text as it was indexed, with its decorators.
    pub source: String,
    /// The line at which `source` starts.
    pub source_line: u32,
    /// Whether `source` was cut.
    pub source_truncated: bool,
}

entry!(Definition, hit.mark.repo);

impl CommandDefinition for ShowCommand {
    const NAME: &'static str = "show";
    const OFFERED: Offered = Offered::Tool(
        "Get one symbol's signature, doc comment and source without reading its whole file.",
    );
    type Output = Matches<Definition>;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)
    }

    fn run(&self, context: &Context<'_>) -> Result<Matches<Definition>> {
        let code = context.code()?;
        let symbols = code.targets(&self.symbol)?.symbols;
        let suggestions = code.suggestions_unless(&symbols, &self.symbol)?;
        let page = context.page.cut(symbols);
        let list = page.convert(|symbols| definitions(&code, symbols))?;
        Ok(Matches { list, suggestions })
    }
}

fn definitions(code: &Reader<'_>, symbols: Vec<Symbol>) -> Result<Vec<Definition>> {
    let sources = code.sources(symbols.iter().map(|symbol| &symbol.id.path))?;
    let hits = code.symbol_hits(&symbols)?;
    let mut definitions = Vec::new();
    for (symbol, hit) in symbols.into_iter().zip(hits) {
        let lines = sources.lines(&symbol.id.path, symbol.start_line, symbol.end_line);
        let mut source = lines.join("\n");
        let source_truncated = source.len() > LONGEST_SOURCE;
        if source_truncated {
            let kept = &source[..source.floor_char_boundary(LONGEST_SOURCE)];
            source.truncate(kept.rfind('\n').unwrap_or(kept.len()));
        }
        definitions.push(Definition {
            hit,
            doc: symbol.doc,
            source,
            source_line: symbol.start_line,
            source_truncated,
        });
    }
    Ok(definitions)
}

impl Definition {
    fn write(&self, out: &mut Writer<'_>) {
        self.hit.write(out).end();
        let has_doc_inside = self.doc.lines().all(|line| self.source.contains(line));
        if !has_doc_inside {
            for line in self.doc.lines() {
                out.note(&format!("        {line}"));
            }
        }
        for (number, line) in (self.source_line..).zip(self.source.lines()) {
            out.put(DIM, &format!("{number:>6}  ")).line(line);
        }
        if self.source_truncated {
            let end = self.hit.end_line;
            out.note(&format!("        cut; it ends at line {end}"));
        }
    }
}

impl Report for Matches<Definition> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for definition in &self.list.results {
            out.blank_line();
            definition.write(out);
        }
        out.matches_end(self);
    }
}
