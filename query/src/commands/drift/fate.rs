//! What became of a file, folder or symbol: the commit that changed it, and where it went.

use graph::{NodeId, Symbol};
use history::{BlobId, CommitId};
use rustc_hash::FxHashSet;

use super::kept::Definition;
use super::past::{FileVersion, Past, is_source, squeezed};
use super::words::likeness;
use crate::code::last_name;

/// A node is followed through this many moves. The bound ends a circle of them.
const MOST_MOVES: usize = 32;
/// A symbol was renamed and edited if a new one beside it shares this much of its words.
const LEAST_LIKENESS: f64 = 0.75;
/// Symbols with fewer words are alike by chance.
const FEWEST_WORDS: usize = 6;

/// How a node left its place.
pub(super) struct Removal {
    /// The commit that took it from its place, or that deleted it in the end.
    pub commit: CommitId,
    /// Where it is now. `None` if it was deleted.
    pub now: Option<NodeId>,
}

/// How the head of a function has changed.
pub(super) struct NewHead {
    pub commit: CommitId,
    /// The head as it was.
    pub before: String,
}

impl<'a> Past<'a> {
    /// What became of `node`, which was there at `since`. `None` if it still is, or that is unknown.
    pub fn removal(&mut self, node: &NodeId, since: CommitId) -> Option<Removal> {
        let tip = self.timeline.tip();
        if self.exists(node, tip)? {
            return None;
        }
        let failed_reads = self.failed_reads;
        let first = self.removing_commit(node, since)?;
        let mut commit = first;
        let mut node = node.clone();
        for _ in 0..MOST_MOVES {
            let Some(next) = self.successor(&node, commit) else {
                // A version that can't be read may be where it went.
                let is_known = failed_reads == self.failed_reads;
                return is_known.then_some(Removal { commit, now: None });
            };
            if self.exists(&next, tip)? {
                return Some(Removal {
                    commit: first,
                    now: Some(next),
                });
            }
            commit = self.removing_commit(&next, commit)?;
            node = next;
        }
        Some(Removal { commit, now: None })
    }

    /// The last commit after `since` that removed `node`.
    fn removing_commit(&mut self, node: &NodeId, since: CommitId) -> Option<CommitId> {
        let timeline = self.timeline;
        if node.path.ends_with('/') {
            let inside = timeline.paths(&node.path);
            let changes = inside.flat_map(|path| timeline.changes_after(path, since));
            let deletions = changes.filter(|change| change.after.is_none());
            let commits = deletions.map(|change| change.commit);
            return commits.max_by_key(|commit| timeline.recency(*commit));
        }
        for change in timeline.changes_after(&node.path, since) {
            if self.holds(change.before, node)? && !self.holds(change.after, node)? {
                return Some(change.commit);
            }
        }
        None
    }

    /// The first commit after `since` that put `node` in its present place.
    pub fn adding_commit(&mut self, node: &NodeId, since: CommitId) -> Option<CommitId> {
        let timeline = self.timeline;
        let mut changes = timeline.changes_after(&node.path, since);
        changes.reverse();
        // A merge counts only if no other commit will do.
        changes.sort_by_key(|change| timeline.revision(change.commit).parents.len() > 1);
        for change in changes {
            if self.holds(change.after, node)? && !self.holds(change.before, node)? {
                return Some(change.commit);
            }
        }
        None
    }

    /// How the head of the function `symbol` differs from what it was at `since`, if it does.
    pub fn new_head(&mut self, symbol: &Symbol, since: CommitId) -> Option<NewHead> {
        let node = &symbol.id;
        let timeline = self.timeline;
        let old_blob = timeline.blob_at(&node.path, since)?;
        if self.has_head(old_blob, &symbol.signature)? {
            return None;
        }
        let before = self.definition(node, old_blob)?.symbol;
        let now = contract(symbol);
        if !before.kind.is_function() || contract(&before) == now {
            return None;
        }
        for change in timeline.changes_after(&node.path, since) {
            if let Some(blob) = change.before
                && !self.has_head(blob, &symbol.signature)?
                && let Some(earlier) = self.definition(node, blob)
                && contract(&earlier.symbol) != now
            {
                return Some(NewHead {
                    commit: change.commit,
                    before: before.signature,
                });
            }
        }
        None
    }

    /// What `commit` turned `node` into, if it did not just delete it.
    fn successor(&mut self, node: &NodeId, commit: CommitId) -> Option<NodeId> {
        let key = (commit, node.clone());
        if let Some(known) = self.learned.successors.get(&key) {
            return known.clone();
        }
        let failed_reads = self.failed_reads;
        let successor = if node.path.ends_with('/') {
            self.next_folder(&node.path, commit).map(NodeId::file)
        } else if node.is_file() {
            self.next_file(&node.path, commit).map(NodeId::file)
        } else {
            self.next_symbol(node, commit)
        };
        if self.should_remember(commit, failed_reads) {
            self.learned.successors.insert(key, successor.clone());
        }
        successor
    }

    fn next_file(&mut self, path: &str, commit: CommitId) -> Option<&'a str> {
        let blob = self.timeline.last_change(path, commit)?.before?;
        let mut added = Vec::new();
        for (other, change) in self.timeline.changes_in(commit) {
            if change.before.is_none() {
                added.extend(change.after.map(|blob| (other, blob)));
            }
        }
        // A module that is split up becomes a folder of its name, and little of it stays in one file.
        let stem = graph::paths::without_extension(path);
        let is_its_index = |(other, _): &FileVersion<'_>| {
            let rest = graph::paths::without_extension(other).strip_prefix(stem);
            matches!(rest, Some("/mod" | "/index" | "/__init__"))
        };
        let index = added.iter().copied().find(is_its_index);
        let (next, _) = index.or_else(|| self.counterpart((path, blob), &added))?;
        Some(next)
    }

    /// The folder to which `commit` moved most of the files of `folder`, each under its old name.
    fn next_folder(&mut self, folder: &str, commit: CommitId) -> Option<String> {
        let changes = self.timeline.changes_in(commit);
        let old_names: Vec<_> = changes
            .iter()
            .filter_map(|(path, _)| path.strip_prefix(folder))
            .collect();
        for name in &old_names {
            let next = self.next_file(&format!("{folder}{name}"), commit);
            let Some(next) = next.and_then(|path| path.strip_suffix(name)) else {
                continue;
            };
            let arrivals = changes.iter().filter(|(path, change)| {
                let name = path.strip_prefix(next);
                change.before.is_none() && name.is_some_and(|name| old_names.contains(&name))
            });
            if next.ends_with('/') && arrivals.count() * 2 > old_names.len() {
                return Some(next.to_owned());
            }
        }
        None
    }

    fn next_symbol(&mut self, node: &NodeId, commit: CommitId) -> Option<NodeId> {
        let change = self.timeline.last_change(&node.path, commit)?;
        let old = self.definition(node, change.before?)?;
        if let Some(moved) = self.moved_symbol(&old, commit) {
            return Some(moved);
        }
        let after = match change.after {
            Some(blob) => (&*node.path, blob),
            None => {
                let path = self.next_file(&node.path, commit)?;
                (path, self.timeline.blob_at(path, commit)?)
            }
        };
        self.renamed_symbol(&old, change.before?, after)
    }

    /// The one namesake of `old` that `commit` added, with its code, its id in the file or its type.
    fn moved_symbol(&mut self, old: &Definition, commit: CommitId) -> Option<NodeId> {
        let name = last_name(&old.symbol.id);
        let mut arrivals = Vec::new();
        for (path, change) in self.timeline.changes_in(commit) {
            let Some(blob) = change.after else {
                continue;
            };
            if !is_source(path) {
                continue;
            }
            for new in self.definitions((path, blob), name).unwrap_or_default() {
                if new.symbol.kind == old.symbol.kind
                    && self.holds(change.before, &new.symbol.id) == Some(false)
                {
                    arrivals.push(new);
                }
            }
        }
        let with_code = only(arrivals.iter().filter(|new| new.code == old.code));
        let has_the_id = |new: &&Definition| new.symbol.id.symbol == old.symbol.id.symbol;
        if let Some(found) = with_code.or_else(|| only(arrivals.iter().filter(has_the_id))) {
            return Some(found.symbol.id.clone());
        }
        if arrivals.is_empty() || old.symbol.parent.is_empty() {
            return None;
        }
        // A member goes where its type goes.
        let parent = NodeId::new(old.symbol.id.path.clone(), old.symbol.parent.clone());
        if parent == old.symbol.id || self.exists(&parent, commit)? {
            return None;
        }
        let parent = self.successor(&parent, commit)?;
        let is_its_member = |new: &&Definition| {
            new.symbol.id.path == parent.path && new.symbol.parent == parent.symbol
        };
        Some(
            only(arrivals.iter().filter(is_its_member))?
                .symbol
                .id
                .clone(),
        )
    }

    /// The one new symbol of `after` that has the code of `old`, or else most of its words. No
    /// other symbol that was lost may fit that one as well.
    fn renamed_symbol(
        &mut self,
        old: &Definition,
        before: BlobId,
        after: FileVersion<'_>,
    ) -> Option<NodeId> {
        let old_outline = self.outline((&old.symbol.id.path, before))?;
        let new_outline = self.outline(after)?;
        let lost = siblings_only_in(&old_outline, &new_outline, &old.symbol);
        let added = siblings_only_in(&new_outline, &old_outline, &old.symbol);
        // Only an outline has the words.
        let old = lost.iter().find(|one| one.symbol.id == old.symbol.id)?;
        for is_alike in [has_same_code, has_most_words] {
            if let Some(new) = only(added.iter().filter(|new| is_alike(old, new)))
                && only(lost.iter().filter(|other| is_alike(other, new))).is_some()
            {
                return Some(new.symbol.id.clone());
            }
        }
        None
    }
}

/// Those of `these` that `those` lack, and that have the kind and the parent of `symbol`.
fn siblings_only_in<'d>(
    these: &'d [Definition],
    those: &[Definition],
    symbol: &Symbol,
) -> Vec<&'d Definition> {
    let others: FxHashSet<_> = those.iter().map(|other| &other.symbol.id.symbol).collect();
    let is_wanted = |one: &&Definition| {
        one.symbol.kind == symbol.kind
            && one.symbol.parent == symbol.parent
            && !others.contains(&one.symbol.id.symbol)
    };
    these.iter().filter(is_wanted).collect()
}

fn has_same_code(old: &Definition, new: &Definition) -> bool {
    old.code == new.code
}

fn has_most_words(old: &Definition, new: &Definition) -> bool {
    let [old_words, new_words] = [old, new].map(|one| {
        one.words
            .iter()
            .map(|word| word.as_str())
            .collect::<FxHashSet<_>>()
    });
    old_words.len() >= FEWEST_WORDS && likeness(&old_words, &new_words) >= LEAST_LIKENESS
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let first = items.next()?;
    items.next().is_none().then_some(first)
}

/// The head of a function from its name on, so without its visibility and layout.
fn contract(symbol: &Symbol) -> String {
    let head = &symbol.signature;
    let start = head.find(symbol.name.as_str()).unwrap_or(0);
    squeezed(&head[start..])
}
