//! Where each name in a file leads. An edge has a line and no column, so it is matched by name.

use std::collections::{HashMap, HashSet};

use graph::paths::imported_name;
use graph::{EdgeKind, FileGraph, NodeId};

use super::lines::SpanKind;
use crate::code::last_name;

pub(super) struct Links<'a> {
    /// By line and name, the symbols that are defined there.
    definitions: HashMap<(u32, &'a str), &'a NodeId>,
    /// By line and name, what is used there and how.
    uses: HashMap<(u32, &'a str), Vec<(&'a NodeId, EdgeKind)>>,
    /// By name, what the file uses anywhere in other files. An import binds those with no edge.
    imported: HashMap<&'a str, HashSet<&'a NodeId>>,
    import_lines: HashSet<u32>,
}

/// The name by which code knows `node`.
fn written_name(node: &NodeId) -> &str {
    if node.is_file() {
        imported_name(&node.path)
    } else {
        last_name(node)
    }
}

impl<'a> Links<'a> {
    pub fn of(file: &'a FileGraph) -> Self {
        let mut links = Self {
            definitions: HashMap::new(),
            uses: HashMap::new(),
            imported: HashMap::new(),
            import_lines: HashSet::new(),
        };
        for symbol in &file.symbols {
            let place = (symbol.line, symbol.name.as_str());
            links.definitions.entry(place).or_insert(&symbol.id);
        }
        for edge in &file.links.edges {
            let name = written_name(&edge.to);
            if edge.kind == EdgeKind::Imports {
                links.import_lines.insert(edge.line);
            } else if edge.to.path != file.file.path {
                links.imported.entry(name).or_default().insert(&edge.to);
            }
            if edge.kind != EdgeKind::Overrides {
                let uses = links.uses.entry((edge.line, name)).or_default();
                uses.push((&edge.to, edge.kind));
            }
        }
        links
    }

    /// What the word `name` on `line` leads to, and whether it is defined or called there.
    /// `is_first` says that the line has no such word before it.
    pub fn target(
        &self,
        line: u32,
        name: &str,
        is_first: bool,
    ) -> Option<(&'a NodeId, Option<SpanKind>)> {
        if is_first && let Some(defined) = self.definitions.get(&(line, name)) {
            return Some((defined, Some(SpanKind::Definition)));
        }
        if let Some([(first, kind), others @ ..]) = self.uses.get(&(line, name)).map(Vec::as_slice)
        {
            // Which of several a word means is not known, and a wrong link is worse than none.
            // A class and its constructor count as one.
            let is_part = |other: &NodeId| {
                other.path == first.path && other.symbol.starts_with(&*first.symbol)
            };
            let is_one = others.iter().all(|(other, _)| is_part(other));
            let called = (*kind == EdgeKind::Calls).then_some(SpanKind::Call);
            return is_one.then_some((*first, called));
        }
        let imported = self.imported.get(name)?;
        let only = imported.iter().next()?;
        let is_bound_here = self.import_lines.contains(&line) && imported.len() == 1;
        is_bound_here.then_some((*only, None))
    }
}
