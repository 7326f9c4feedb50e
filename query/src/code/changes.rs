//! Which symbols differ between a commit and the code graph.

use std::collections::BTreeMap;

use extract::Extractor;
use graph::{Name, NodeId, Symbol};
use history::Repository;

use super::{Reader, argument};
use crate::failure::Result;

#[derive(Default)]
pub(crate) struct Changes {
    /// Edited or added. A file stands for its text outside every symbol.
    pub changed: Vec<NodeId>,
    pub deleted: Vec<Symbol>,
    /// All the files that differ, whether they hold code or not.
    pub files: Vec<Name>,
}

/// The lines of each symbol without those of its members, so that an edit counts only for the
/// innermost one. The file's own lines are under the empty name, without comments.
fn own_lines<'t>(text: &'t str, symbols: &[Symbol]) -> BTreeMap<Name, Vec<&'t str>> {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let span = |symbol: &Symbol| {
        (symbol.start_line as usize).saturating_sub(1)..(symbol.end_line as usize).min(lines.len())
    };
    // For each line, the length of the shortest symbol that covers it.
    let mut shortest = vec![usize::MAX; lines.len()];
    for symbol in symbols {
        for length in shortest.get_mut(span(symbol)).unwrap_or_default() {
            *length = span(symbol).len().min(*length);
        }
    }
    let owned = |range: std::ops::Range<usize>, length| {
        Vec::from_iter(
            range
                .filter(|at| shortest[*at] == length)
                .map(|at| lines[at])
                .filter(|line| !line.is_empty()),
        )
    };
    let mut top = owned(0..lines.len(), usize::MAX);
    top.retain(|line| {
        !["//", "/*", "* ", "*/", "# "]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    });
    let of_symbols = symbols.iter().map(|symbol| {
        (
            symbol.id.symbol.clone(),
            owned(span(symbol), span(symbol).len()),
        )
    });
    of_symbols.chain([("".into(), top)]).collect()
}

impl Reader<'_> {
    /// What this branch and its work tree have changed since they left `revision`.
    pub fn changes_since(&self, revision: &str) -> Result<Changes> {
        let (repository, revision) = (
            Repository::around(self.root)?,
            argument("revision", revision)?,
        );
        let base = repository.fork_point(revision)?;
        let files = match base {
            Some(_) => repository.changed_since(revision)?,
            None => repository.uncommitted(true)?,
        };
        let mut changes = Changes {
            files: files.into_iter().map(Name::from).collect(),
            ..Changes::default()
        };
        let mut extractor = Extractor::default();
        for path in changes
            .files
            .iter()
            .filter(|path| extract::language_name(path).is_some())
        {
            let text = self.view.nearest().source(path)?;
            if text.is_none() && self.root.join(&**path).exists() {
                self.warn(format!("{path} has changed, but is ignored or skipped"));
                continue;
            }
            let old_bytes = base
                .as_ref()
                .and_then(|commit| repository.file_at(commit, path));
            let old_text = staleness::decode_text(&old_bytes.unwrap_or_default());
            let old_symbols = extractor
                .extract(path, &old_text)
                .and_then(|old| old.source)
                .map(|old| old.symbols)
                .unwrap_or_default();
            let symbols = self.view.nearest().symbols_in(std::slice::from_ref(path))?;
            let before = own_lines(&old_text, &old_symbols);
            let after = text
                .as_ref()
                .map(|text| own_lines(text, &symbols))
                .unwrap_or_default();
            let differing = after
                .iter()
                .filter(|(symbol, lines)| before.get(*symbol) != Some(*lines));
            changes
                .changed
                .extend(differing.map(|(symbol, _)| NodeId::new(path.clone(), symbol.clone())));
            changes.deleted.extend(
                old_symbols
                    .into_iter()
                    .filter(|old| !after.contains_key(&old.id.symbol)),
            );
        }
        Ok(changes)
    }
}
