//! From the way a user names a symbol or file to the nodes that are meant.

use std::path::Path;

use graph::export::all_paths;
use graph::naming::{best_qualified, segments};
use graph::{Name, NodeId, Symbol};

use super::{Reader, argument};
use crate::failure::Result;

/// What a name matched.
pub(crate) struct Targets {
    /// Sorted by path and line.
    pub symbols: Vec<Symbol>,
    /// Files, where the name is a path or a line outside every symbol.
    pub files: Vec<Name>,
    /// The last name in the text, if it has one.
    pub name: Option<Name>,
}

impl Targets {
    pub fn ids(&self) -> Vec<NodeId> {
        let symbols = self.symbols.iter().map(|symbol| symbol.id.clone());
        symbols
            .chain(self.files.iter().cloned().map(NodeId::file))
            .collect()
    }
}

impl Reader<'_> {
    pub fn targets(&self, text: &str) -> Result<Targets> {
        let text = argument("symbol", text)?;
        let mut targets = Targets {
            symbols: Vec::new(),
            files: Vec::new(),
            name: None,
        };
        if let Some((path, line)) = split_line(text) {
            for path in self.files_named(path)? {
                let in_file = self.graph.symbols_in(std::slice::from_ref(&path))?;
                match innermost(in_file, line) {
                    Some(symbol) => targets.symbols.push(symbol),
                    None if self
                        .graph
                        .files(std::slice::from_ref(&path))?
                        .iter()
                        .all(|file| file.line_count < line) =>
                    {
                        self.warnings
                            .borrow_mut()
                            .push(format!("{path} has no line {line}"));
                    }
                    None => targets.files.push(path),
                }
            }
            return Ok(targets);
        }

        let ids = text
            .match_indices('#')
            .map(|(at, _)| NodeId::new(&text[..at], &text[at + 1..]));
        targets.symbols = self.graph.symbols(&ids.collect::<Vec<_>>())?;
        if targets.symbols.is_empty() {
            let (path, qualified) = split_path(text);
            let segments = segments(qualified.trim_end_matches("()").trim_end_matches('!'));
            targets.name = segments.last().map(|name| (*name).into());
            let names: Vec<_> = targets.name.iter().cloned().chain([text.into()]).collect();
            let (whole, mut named): (Vec<_>, _) =
                (self.graph.symbols_named(&names)?.into_iter()).partition(|s| s.name == text);
            if let Some(path) = path {
                let files = self.files_named(path)?;
                named.retain(|symbol| files.contains(&symbol.id.path));
            }
            targets.symbols = [whole, best_qualified(named, &segments)].concat();
        }
        if targets.symbols.is_empty() && text.contains('.') {
            targets.files = self.files_named(text)?;
        }
        if let Some(name) = &targets.name {
            self.warn_of_partial_files(name)?;
        }
        sort_by_place(&mut targets.symbols);
        Ok(targets)
    }

    /// The file at the path `text`, else those whose paths end with it.
    pub fn files_named(&self, text: &str) -> Result<Vec<Name>> {
        let path = self.relative_path(text);
        let exact = self.graph.files(&[path.as_str().into()])?;
        if !exact.is_empty() {
            return Ok(exact.into_iter().map(|file| file.path).collect());
        }
        let ending = format!("/{path}");
        let mut paths = all_paths(self.graph)?;
        paths.retain(|path| path.ends_with(&ending));
        Ok(paths)
    }

    /// `text` as a path from the root, as far as that can be told.
    pub fn relative_path(&self, text: &str) -> String {
        relative_path(self.root, text)
    }
}

/// `text` without the root before it, or a leading `./` or `../`.
pub(crate) fn relative_path(root: &Path, text: &str) -> String {
    let given = Path::new(text);
    let resolved = given
        .is_absolute()
        .then(|| given.canonicalize().ok())
        .flatten();
    let inside = [Some(given), resolved.as_deref()].into_iter().flatten();
    match inside
        .filter_map(|path| path.strip_prefix(root).ok())
        .next()
    {
        Some(path) => path.to_string_lossy().into_owned(),
        None => text
            .trim_start_matches("./")
            .trim_start_matches("../")
            .to_owned(),
    }
}

pub(crate) fn sort_by_place(symbols: &mut [Symbol]) {
    symbols.sort_by(|a, b| (&a.id.path, a.line, &a.id).cmp(&(&b.id.path, b.line, &b.id)));
}

/// `path:12`, or `path:12:5` as compilers print it.
pub(crate) fn split_line(text: &str) -> Option<(&str, u32)> {
    let number = |(path, digits): (_, &str)| Some((path, digits.parse().ok()?));
    let last = text.rsplit_once(':').and_then(number)?;
    Some(
        str::rsplit_once(last.0, ':')
            .and_then(number)
            .unwrap_or(last),
    )
}

/// `path:name`. The colon is one that stands alone, unlike those of `Type::name`.
fn split_path(text: &str) -> (Option<&str>, &str) {
    let mut colons = text.match_indices(':').map(|(at, _)| at);
    match colons.find(|&at| !text[..at].ends_with(':') && !text[at + 1..].starts_with(':')) {
        Some(at) => (Some(&text[..at]), &text[at + 1..]),
        None => (None, text),
    }
}

/// The smallest of `symbols` that spans `line`; of equals, the first.
fn innermost(symbols: Vec<Symbol>, line: u32) -> Option<Symbol> {
    let around = symbols
        .into_iter()
        .filter(|s| (s.start_line..=s.end_line).contains(&line));
    around.min_by_key(|symbol| symbol.end_line - symbol.start_line)
}
