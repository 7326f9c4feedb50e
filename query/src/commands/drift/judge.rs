//! Decides whether one mention has drifted, and how sure that is to need an edit.

use graph::{Mention, NodeId, Stage, Symbol, SymbolKind, paths};
use history::CommitId;

use super::meaning::Spelling;
use super::past::Past;
use super::report::DriftKind;
use super::wording::Wording;
use super::words::words_of;
use crate::code::last_name;

/// A shorter name in an open item is more often a key or a variable than what is to be built.
const SHORTEST_NAME: usize = 3;

/// A mention, with what is known of its line.
pub(super) struct Claim<'a> {
    pub mention: &'a Mention,
    pub spelling: Spelling<'a>,
    /// The text of its line.
    pub line: &'a str,
    /// The stage of the work item that it is in.
    pub stage: Option<Stage>,
    /// The commits that wrote its line, newest first.
    pub edits: Vec<CommitId>,
}

/// How surely a finding needs an edit, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Certainty {
    /// What the line names can't be found by that name any more.
    Wrong,
    /// The same, but the words may mean something else than they were linked to.
    Likely,
    /// The line may well be right still.
    Possible,
}

/// What happened to the thing that a mention names.
pub(super) struct Verdict {
    pub kind: DriftKind,
    pub certainty: Certainty,
    pub commit: CommitId,
    /// What the mention meant.
    pub was: NodeId,
    pub now: Option<NodeId>,
    /// The old and the new head of a function.
    pub heads: Option<(String, String)>,
}

impl Claim<'_> {
    fn is_ticked(&self) -> bool {
        self.stage == Some(Stage::Complete)
    }

    fn wording(&self) -> Wording {
        Wording::around(self.line, self.spelling.anchor())
    }

    /// Whether the line gives it as an example, or a ticked item cites it as what was once found.
    fn is_evidence_or_example(&self) -> bool {
        let (_, position) = self.spelling.text.rsplit_once(':').unwrap_or_default();
        let cites_a_line = position.starts_with(char::is_numeric);
        let is_a_note = !self.line.trim_start().starts_with(['-', '*', '+']);
        (self.is_ticked() && (cites_a_line || is_a_note)) || self.wording().gives_an_example()
    }

    fn may_name_a_member(&self) -> bool {
        self.looks_like_code() && !self.spelling.text.contains('(')
    }

    /// Whether it is spelled as only code is, and not as a word of the language could be.
    fn looks_like_code(&self) -> bool {
        let mut after_first = self.spelling.text.chars().skip(1);
        after_first.any(|c| c.is_uppercase() || "_(:./".contains(c))
    }
}

impl Past<'_> {
    /// The verdict on a mention that means nothing today.
    pub fn judge_unresolved(&mut self, claim: &Claim<'_>) -> Option<Verdict> {
        let (written, nodes) = self.last_meaning(claim)?;
        self.judge_loss(claim, written, nodes)
    }

    /// The same, by what the mention meant at `base` and not when it was written.
    pub fn judge_unresolved_since(&mut self, claim: &Claim<'_>, base: CommitId) -> Option<Verdict> {
        let nodes = self.meaning(&claim.mention.path, &claim.spelling, base)?;
        self.judge_loss(claim, base, nodes)
    }

    /// The verdict on a mention that meant `nodes` at the commit `written`.
    fn judge_loss(
        &mut self,
        claim: &Claim<'_>,
        written: CommitId,
        nodes: Vec<NodeId>,
    ) -> Option<Verdict> {
        let mut removals = Vec::new();
        // One that is still there has no removal. Its file is only ignored or left out.
        for node in nodes {
            removals.push((self.removal(&node, written)?, node));
        }
        // Of several namesakes, the one that lives on or that lasted longest tells the most.
        let (removal, was) = removals.into_iter().max_by_key(|(removal, _)| {
            (removal.now.is_some(), self.timeline.recency(removal.commit))
        })?;
        if self.reports(claim, removal.commit, removal.now.as_ref()) {
            return None;
        }
        let kind = match &removal.now {
            None if claim.is_ticked() => DriftKind::TickedButGone,
            None => DriftKind::Gone,
            Some(now) if is_renaming(&was, now) => DriftKind::Renamed,
            Some(_) => DriftKind::Moved,
        };
        let is_distinct = if was.is_file() {
            // A bare file name, or the end of a path, may be one in the reader's own project.
            claim
                .spelling
                .text
                .starts_with(was.path.trim_end_matches('/'))
                || claim.stage.is_some()
        } else {
            claim.looks_like_code() && self.files_with_name_now(&claim.spelling) == 0
        };
        let certainty = if is_distinct && !claim.is_evidence_or_example() {
            Certainty::Wrong
        } else if claim.looks_like_code() {
            Certainty::Likely
        } else {
            Certainty::Possible
        };
        Some(Verdict {
            kind,
            certainty,
            commit: removal.commit,
            was,
            now: removal.now,
            heads: None,
        })
    }

    /// The verdict on a mention that means `target` today, which is `symbol` unless it is a file.
    pub fn judge_resolved(
        &mut self,
        claim: &Claim<'_>,
        target: &NodeId,
        symbol: Option<&Symbol>,
    ) -> Option<Verdict> {
        // A key or a loose name often has a namesake among fields and locals.
        let is_namesake = symbol.is_some_and(|symbol| {
            let is_minor = matches!(symbol.kind, SymbolKind::Field | SymbolKind::Variant);
            symbol.name.len() < SHORTEST_NAME || (is_minor && !claim.may_name_a_member())
        });
        if claim.stage.is_some_and(Stage::is_open)
            && !is_namesake
            && let Some(verdict) = self.judge_open_item(claim, target)
        {
            return Some(verdict);
        }
        let symbol = symbol?;
        let written = *claim.edits.first()?;
        let timeline = self.timeline;
        let old_blob = timeline.blob_at(&target.path, written);
        if old_blob == timeline.blob_at(&target.path, timeline.tip()) {
            return None;
        }
        if let Some(blob) = old_blob
            && self.has_head(blob, &symbol.signature)?
        {
            return None;
        }
        if self.holds(old_blob, target)? {
            self.judge_head(claim, symbol, written)
        } else {
            self.judge_move(claim, target, written)
        }
    }

    fn judge_open_item(&mut self, claim: &Claim<'_>, target: &NodeId) -> Option<Verdict> {
        let written = *claim.edits.last()?;
        if !claim.wording().asks_to_build() || target.path.ends_with('/') {
            return None;
        }
        let failed_reads = self.failed_reads;
        let meaning = self.meaning(&claim.mention.path, &claim.spelling, written)?;
        if !meaning.is_empty() || failed_reads != self.failed_reads {
            return None;
        }
        let certainty = if claim.looks_like_code() {
            Certainty::Likely
        } else {
            Certainty::Possible
        };
        Some(Verdict {
            kind: DriftKind::OpenButBuilt,
            certainty,
            commit: self.adding_commit(target, written)?,
            was: target.clone(),
            now: Some(target.clone()),
            heads: None,
        })
    }

    fn judge_head(
        &mut self,
        claim: &Claim<'_>,
        symbol: &Symbol,
        written: CommitId,
    ) -> Option<Verdict> {
        if !symbol.kind.is_function() {
            return None;
        }
        let change = self.new_head(symbol, written)?;
        let arguments = claim.spelling.text.split_once('(').unwrap_or_default().1;
        let certainty = if arguments.contains(char::is_alphanumeric) {
            Certainty::Likely
        } else {
            Certainty::Possible
        };
        Some(Verdict {
            kind: DriftKind::Signature,
            certainty,
            commit: change.commit,
            was: symbol.id.clone(),
            now: Some(symbol.id.clone()),
            heads: Some((change.before, symbol.signature.clone())),
        })
    }

    /// The name still leads to the symbol, so the line is wrong only if it also says where that is.
    fn judge_move(
        &mut self,
        claim: &Claim<'_>,
        target: &NodeId,
        written: CommitId,
    ) -> Option<Verdict> {
        let nodes = self.meaning(&claim.mention.path, &claim.spelling, written)?;
        let [was] = &nodes[..] else {
            return None;
        };
        let removal = self.removal(was, written)?;
        if removal.now.as_ref() != Some(target) || self.reports(claim, removal.commit, None) {
            return None;
        }
        let certainty = if was.path != target.path && claim.line.contains(was.path.as_str()) {
            Certainty::Likely
        } else {
            Certainty::Possible
        };
        Some(Verdict {
            kind: DriftKind::Moved,
            certainty,
            commit: removal.commit,
            was: was.clone(),
            now: removal.now,
            heads: None,
        })
    }

    /// The newest edit of the line at which the mention meant something, and what it meant.
    fn last_meaning(&mut self, claim: &Claim<'_>) -> Option<(CommitId, Vec<NodeId>)> {
        for &edit in &claim.edits {
            // At the tip it is known to mean nothing.
            if edit != self.timeline.tip()
                && let Some(nodes) = self.meaning(&claim.mention.path, &claim.spelling, edit)
                && !nodes.is_empty()
            {
                return Some((edit, nodes));
            }
        }
        None
    }

    /// Whether the line itself tells of what `commit` did, or names the `successor` too.
    fn reports(&self, claim: &Claim<'_>, commit: CommitId, successor: Option<&NodeId>) -> bool {
        let names_successor = successor.is_some_and(|node| {
            if node.is_file() {
                return claim.line.contains(node.path.as_str())
                    && !claim.spelling.text.contains(node.path.as_str());
            }
            let name = last_name(node);
            name != claim.spelling.name
                && claim
                    .line
                    .split('`')
                    .skip(1)
                    .step_by(2)
                    .any(|span| words_of(span).any(|word| word == name))
        });
        let generation = |commit: CommitId| self.timeline.revision(commit).generation;
        let last_edit = claim.edits.first();
        let was_edited_since =
            last_edit.is_some_and(|edit| generation(*edit) >= generation(commit));
        names_successor
            || claim
                .wording()
                .reports_removal(claim.is_ticked(), was_edited_since)
    }
}

/// Whether `was` became `now` by a change of its name, and not of its place.
fn is_renaming(was: &NodeId, now: &NodeId) -> bool {
    if !was.is_file() {
        return last_name(was) != last_name(now);
    }
    let [old_folder, new_folder] =
        [was, now].map(|node| paths::folder_of(node.path.trim_end_matches('/')));
    old_folder == new_folder
}
