//! From the way a user names a symbol or file to the nodes that are meant.

use std::path::Path;

use graph::export::all_paths;
use graph::naming::{best_qualified, segments};
use graph::{Name, NodeId, Symbol};

use super::Reader;
use crate::failure::Result;
use crate::limits::not_blank;

/// What a name matched.
#[derive(Default)]
pub(crate) struct Targets {
    /// Sorted by path and line.
    pub symbols: Vec<Symbol>,
    /// Files, where the name is a path or a line outside every symbol.
    pub files: Vec<Name>,
    /// The last name in the text, if it has one.
    pub name: Option<Name>,
}

impl Targets {
    /// The names by which other code would use them, each once.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.symbols.iter().map(|symbol| &*symbol.name).collect();
        if self.symbols.is_empty() && self.files.is_empty() {
            names.extend(self.name.as_deref());
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn ids(&self) -> Vec<NodeId> {
        let symbols = self.symbols.iter().map(|symbol| symbol.id.clone());
        symbols
            .chain(self.files.iter().cloned().map(NodeId::file))
            .collect()
    }
}

impl Reader<'_> {
    pub fn targets(&self, text: &str) -> Result<Targets> {
        let text = self.without_repository(not_blank("symbol", text)?);
        if let Some(mut symbols) = self.routes_named(text)? {
            sort_by_place(&mut symbols);
            return Ok(Targets {
                symbols,
                ..Targets::default()
            });
        }
        if let Some((path, line)) = split_line(text) {
            return self.targets_at_line(path, line);
        }
        let mut targets = Targets {
            symbols: self.symbols_with_id(text)?,
            ..Targets::default()
        };
        if targets.symbols.is_empty() {
            targets = self.targets_named(text)?;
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

    /// `text` as a plain id, if it is the id that other repositories' results give one of this.
    fn without_repository<'t>(&self, text: &'t str) -> &'t str {
        match text.split_once(':') {
            Some((name, id))
                if self.repository.is_some_and(|own| own == name) && id.contains('#') =>
            {
                id
            }
            _ => text,
        }
    }

    fn targets_at_line(&self, path: &str, line: u32) -> Result<Targets> {
        let mut targets = Targets::default();
        for path in self.files_named(path)? {
            let paths = std::slice::from_ref(&path);
            if let Some(symbol) = innermost(self.graph.symbols_in(paths)?, line) {
                targets.symbols.push(symbol);
                continue;
            }
            let files = self.graph.files(paths)?;
            if files.iter().any(|file| file.line_count >= line) {
                targets.files.push(path);
            } else {
                self.warn(format!("{path} has no line {line}"));
            }
        }
        Ok(targets)
    }

    /// A path may have a `#` in it too, so each one is tried.
    fn symbols_with_id(&self, text: &str) -> Result<Vec<Symbol>> {
        let cut_at = |(at, _)| NodeId::new(&text[..at], &text[at + 1..]);
        let ids: Vec<_> = text.match_indices('#').map(cut_at).collect();
        Ok(self.graph.symbols(&ids)?)
    }

    /// `name`, `Type.name` or `path:name`. All of the text may be a name too, as in `operator()`.
    fn targets_named(&self, text: &str) -> Result<Targets> {
        let (path, qualified) = split_path(text);
        let segments = segments(qualified.trim_end_matches("()").trim_end_matches('!'));
        let name = segments.last().map(|name| Name::from(*name));
        let mut names = Vec::from_iter(name.clone());
        names.push(text.into());
        let candidates = self.graph.symbols_named(&names)?.into_iter();
        let (mut symbols, mut by_last_name): (Vec<_>, Vec<_>) =
            candidates.partition(|symbol| symbol.name == text);
        if let Some(path) = path {
            let files = self.files_named(path)?;
            by_last_name.retain(|symbol| files.contains(&symbol.id.path));
        }
        symbols.extend(best_qualified(by_last_name, &segments));
        Ok(Targets {
            symbols,
            files: Vec::new(),
            name,
        })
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
    if let Ok(inside) = given.strip_prefix(root) {
        return inside.to_string_lossy().into_owned();
    }
    // The root has no symbolic link in it, but the user's path to it may have one.
    if given.is_absolute()
        && let Ok(resolved) = given.canonicalize()
        && let Ok(inside) = resolved.strip_prefix(root)
    {
        return inside.to_string_lossy().into_owned();
    }
    let path = text.trim_start_matches("./").trim_start_matches("../");
    path.to_owned()
}

pub(crate) fn sort_by_place(symbols: &mut [Symbol]) {
    symbols.sort_by(|a, b| (&a.id.path, a.line, &a.id).cmp(&(&b.id.path, b.line, &b.id)));
}

/// `path:12`, or `path:12:5` as compilers print it.
pub(crate) fn split_line(text: &str) -> Option<(&str, u32)> {
    let (before, last_number) = split_number(text)?;
    Some(split_number(before).unwrap_or((before, last_number)))
}

fn split_number(text: &str) -> Option<(&str, u32)> {
    let (before, digits) = text.rsplit_once(':')?;
    Some((before, digits.parse().ok()?))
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
