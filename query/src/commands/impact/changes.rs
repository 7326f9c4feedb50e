//! Which symbols differ between a commit and the code graph.

use std::collections::BTreeMap;
use std::ops::Range;

use extract::Extractor;
use graph::{Name, NodeId, Symbol};
use history::Repository;

use crate::code::Reader;
use crate::failure::Result;
use crate::limits::not_blank;

const COMMENT_STARTS: [&str; 5] = ["//", "/*", "* ", "*/", "# "];

#[derive(Default)]
pub(super) struct Changes {
    /// Edited or added. A file stands for its text outside every symbol.
    pub changed: Vec<NodeId>,
    pub deleted: Vec<Symbol>,
    /// All the files that differ, whether they hold code or not.
    pub files: Vec<Name>,
}

fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    COMMENT_STARTS.iter().any(|start| line.starts_with(start))
}

/// The lines of each symbol without those of its members, so that an edit counts only for the
/// innermost one. The file's own lines are under the empty name, without comments.
fn own_lines<'t>(text: &'t str, symbols: &[Symbol]) -> BTreeMap<Name, Vec<&'t str>> {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let span_of = |symbol: &Symbol| {
        let start = (symbol.start_line as usize).saturating_sub(1);
        start..lines.len().min(symbol.end_line as usize)
    };
    // For each line, this has the length of the shortest symbol that covers it.
    let mut shortest = vec![usize::MAX; lines.len()];
    for symbol in symbols {
        let span = span_of(symbol);
        for length in shortest.get_mut(span.clone()).unwrap_or_default() {
            *length = span.len().min(*length);
        }
    }
    let owned_lines = |span: Range<usize>, length: usize| -> Vec<&'t str> {
        let owned = span
            .filter(|at| shortest[*at] == length)
            .map(|at| lines[at]);
        owned.filter(|line| !line.is_empty()).collect()
    };
    let mut by_symbol = BTreeMap::new();
    for symbol in symbols {
        let span = span_of(symbol);
        let length = span.len();
        by_symbol.insert(symbol.id.symbol.clone(), owned_lines(span, length));
    }
    let mut top_level = owned_lines(0..lines.len(), usize::MAX);
    top_level.retain(|line| !is_comment(line));
    by_symbol.insert("".into(), top_level);
    by_symbol
}

/// What this branch and its work tree have changed since they left `revision`.
pub(super) fn changes_since(code: &Reader<'_>, revision: &str) -> Result<Changes> {
    let repository = Repository::around(code.root)?;
    let revision = not_blank("revision", revision)?;
    let base = repository.fork_point(revision)?;
    let files = match base {
        Some(_) => repository.changed_since(revision)?,
        None => repository.uncommitted(true)?,
    };
    let mut changes = Changes {
        files: files.into_iter().map(Name::from).collect(),
        ..Changes::default()
    };
    let store = code.view.nearest();
    let mut extractor = Extractor::default();
    for path in &changes.files {
        if extract::language_name(path).is_none() {
            continue;
        }
        let text = store.source(path)?;
        if text.is_none() && code.root.join(&**path).exists() {
            code.warn(format!("{path} has changed, but is ignored or skipped"));
            continue;
        }
        let old_bytes = base
            .as_ref()
            .and_then(|commit| repository.file_at(commit, path));
        let old_text = staleness::decode_text(&old_bytes.unwrap_or_default());
        let old_file = extractor.extract(path, &old_text);
        let old_source = old_file.and_then(|old| old.source);
        let old_symbols = old_source.map(|old| old.symbols).unwrap_or_default();
        let before = own_lines(&old_text, &old_symbols);
        let after = match &text {
            Some(text) => own_lines(text, &store.symbols_in(std::slice::from_ref(path))?),
            None => BTreeMap::new(),
        };
        for (symbol, lines) in &after {
            if before.get(symbol) != Some(lines) {
                let node = NodeId::new(path.clone(), symbol.clone());
                changes.changed.push(node);
            }
        }
        for old in old_symbols {
            if !after.contains_key(&old.id.symbol) {
                changes.deleted.push(old);
            }
        }
    }
    Ok(changes)
}
