//! Turns nodes into results, each marked with its own freshness.
//!
//! Which nodes they are is the back end's answer. Their details come from the nearest store of the
//! same state, which spares a checkout half its round trips to a server.

use std::collections::{BTreeSet, HashMap};

use graph::{File, Name, NodeId, StoreError, Symbol, SymbolKind};

use super::Reader;
use crate::failure::Result;
use crate::page::Matches;
use crate::results::mark::Mark;
use crate::results::symbols::Hit;

const LONGEST_LINE_TEXT: usize = 200;

/// The files that a page of results lies in.
pub(crate) struct Files<'a> {
    reader: &'a Reader<'a>,
    files: HashMap<Name, File>,
}

/// The text of some files, as it was indexed.
pub(crate) struct Sources(HashMap<Name, Vec<String>>);

impl Reader<'_> {
    pub fn files<'p>(&self, paths: impl Iterator<Item = &'p Name>) -> Result<Files<'_>> {
        let paths = Vec::from_iter(paths.cloned().collect::<BTreeSet<_>>());
        let files = self.view.nearest().files(&paths)?.into_iter();
        Ok(Files {
            reader: self,
            files: files.map(|file| (file.path.clone(), file)).collect(),
        })
    }

    pub fn sources<'p>(&self, paths: impl Iterator<Item = &'p Name>) -> Result<Sources> {
        let mut sources = HashMap::new();
        for path in paths.collect::<BTreeSet<_>>() {
            let text = self.view.nearest().source(path)?.unwrap_or_default();
            sources.insert(path.clone(), text.lines().map(str::to_owned).collect());
        }
        Ok(Sources(sources))
    }

    /// A result for each of `symbols`.
    pub fn symbol_hits(&self, symbols: &[Symbol]) -> Result<Vec<Hit>> {
        let files = self.files(symbols.iter().map(|symbol| &symbol.id.path))?;
        symbols
            .iter()
            .map(|symbol| files.symbol_hit(symbol))
            .collect()
    }

    /// One page of `symbols`, as what a name matched.
    pub fn symbol_matches(
        &self,
        symbols: Vec<Symbol>,
        suggestions: Option<Vec<String>>,
    ) -> Result<Matches<Hit>> {
        let page = self.page.cut(symbols);
        let list = page.convert(|symbols| self.symbol_hits(&symbols))?;
        Ok(Matches { list, suggestions })
    }

    /// A result for each of `ids`.
    pub fn hits(&self, ids: &[NodeId]) -> Result<Vec<Hit>> {
        let files = self.files(ids.iter().map(|id| &id.path))?;
        let symbols = self.view.nearest().symbols(ids)?;
        let symbols: HashMap<_, _> = symbols.iter().map(|symbol| (&symbol.id, symbol)).collect();
        let hit = |id: &NodeId| match symbols.get(id) {
            Some(symbol) => files.symbol_hit(symbol),
            None if id.is_file() => files.file_hit(&id.path),
            None => Err(StoreError::Damaged(format!("an edge ends at no symbol: {id}")).into()),
        };
        ids.iter().map(hit).collect()
    }
}

impl Files<'_> {
    fn get(&self, path: &str) -> Result<&File> {
        let missing = || StoreError::Damaged(format!("a record belongs to no file: {path}"));
        Ok(self.files.get(path).ok_or_else(missing)?)
    }

    pub fn mark(&self, path: &str) -> Result<Mark> {
        Ok(Mark::new(
            path,
            self.get(path)?.indexed_at,
            self.reader.healed,
        ))
    }

    fn symbol_hit(&self, symbol: &Symbol) -> Result<Hit> {
        Ok(Hit {
            id: symbol.id.to_string(),
            name: symbol.name.to_string(),
            qualified_name: symbol.qualified_name.clone(),
            kind: symbol.kind,
            line: symbol.line,
            end_line: symbol.end_line,
            signature: symbol.signature.clone(),
            mark: self.mark(&symbol.id.path)?,
            possible: false,
            why: None,
        })
    }

    fn file_hit(&self, path: &str) -> Result<Hit> {
        Ok(Hit {
            id: path.to_owned(),
            name: extract::paths::file_name(path).to_owned(),
            qualified_name: path.to_owned(),
            kind: SymbolKind::File,
            line: 1,
            end_line: self.get(path)?.line_count.max(1),
            signature: String::new(),
            mark: self.mark(path)?,
            possible: false,
            why: None,
        })
    }
}

impl Sources {
    /// The lines from `first` to `last` that the file has.
    pub fn lines(&self, path: &str, first: u32, last: u32) -> &[String] {
        let lines = self.0.get(path).map_or(&[][..], Vec::as_slice);
        let end = lines.len().min(last as usize);
        lines
            .get((first as usize).saturating_sub(1)..end)
            .unwrap_or_default()
    }

    /// One line, trimmed and cut to a readable length.
    pub fn line(&self, path: &str, line: u32) -> String {
        let text = self
            .lines(path, line, line)
            .first()
            .map_or("", String::as_str);
        line_text(text)
    }
}

/// A line as results show it: trimmed, and cut to a readable length.
pub(crate) fn line_text(line: &str) -> String {
    let text = line.trim();
    let end = text.floor_char_boundary(LONGEST_LINE_TEXT);
    if end < text.len() {
        format!("{}…", &text[..end])
    } else {
        text.to_owned()
    }
}
