//! What history says about each pointer from a page to a file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use graph::{DocumentEdge, EdgeClass};
use history::{Commit, Lineage, Question, Repository};

use crate::commands::drift;
use crate::plans::{MOST_PROBLEMS, PlanReader};

/// The history of each page and each target, by path.
pub(super) type Lineages<'a> = BTreeMap<&'a str, Lineage<'a>>;

/// An edge that history has been asked about.
pub(super) struct Finding<'a> {
    pub edge: &'a DocumentEdge,
    /// `None` for a page that has only just changed, which no commit can be newer than.
    question: Option<Question<'a>>,
    /// The target is in the index, or a sparse checkout merely leaves it out.
    has_target: bool,
    /// Where the target is now, if it was renamed.
    pub now: Option<&'a str>,
    /// A symbol that the page names, and that the target no longer has.
    pub lost: Option<&'a drift::Finding>,
}

impl<'a> Finding<'a> {
    /// `target_commits` has the newest first.
    fn new(
        edge: &'a DocumentEdge,
        page_commit: Option<&'a Commit>,
        target_commits: &[&'a Commit],
        has_target: bool,
    ) -> Self {
        let question = page_commit.map(|page_commit| {
            let is_later = |commit: &&Commit| commit.moment() > page_commit.moment();
            let later = target_commits.iter().copied().take_while(is_later);
            Question {
                edge,
                page_commit,
                commits: later.collect(),
            }
        });
        Self {
            edge,
            question,
            has_target,
            now: None,
            lost: None,
        }
    }

    /// The commits to the target since the page last changed, newest first.
    pub fn commits(&self) -> &[&Commit] {
        match &self.question {
            Some(question) => &question.commits,
            None => &[],
        }
    }

    pub fn score(&self) -> usize {
        self.commits().len()
    }

    pub fn is_broken(&self) -> bool {
        !self.has_target || self.lost.is_some()
    }

    pub fn is_stale(&self) -> bool {
        self.is_broken() || self.score() > 0
    }

    /// Whether a target that once was committed is gone, and the page doesn't know.
    fn has_missed_a_deletion(&self, root: &Path, uncommitted: &BTreeSet<String>) -> bool {
        let target = self.edge.target.as_str();
        // Prose that was written after a deletion knows of it; a link is broken all the same.
        let is_news =
            self.edge.class != EdgeClass::Prose || self.score() > 0 || uncommitted.contains(target);
        // A file can also be there and merely be excluded from the index.
        is_news && root.join(target).symlink_metadata().is_err()
    }
}

/// A finding for each of `edges` whose target is there, or was deleted behind its page's back.
pub(super) fn examine<'a>(
    plans: &PlanReader<'_>,
    edges: &'a [DocumentEdge],
    lineages: &'a Lineages<'a>,
    uncommitted: &BTreeSet<String>,
    left_out: &BTreeSet<String>,
) -> Vec<Finding<'a>> {
    let root = &plans.settings().root;
    let mut findings = Vec::new();
    let mut mistyped = Vec::new();
    for edge in edges {
        let (Some(page), Some(target)) =
            (lineages.get(&*edge.referrer), lineages.get(&*edge.target))
        else {
            continue;
        };
        let page_commit = if uncommitted.contains(edge.referrer.as_str()) {
            None
        } else {
            page.last_edit
        };
        let has_target = edge.exists || covers(left_out, &edge.target);
        let mut finding = Finding::new(edge, page_commit, &target.commits, has_target);
        finding.now = target.now.as_deref().filter(|now| root.join(now).exists());
        let was_committed = !target.commits.is_empty();
        if has_target || (was_committed && finding.has_missed_a_deletion(root, uncommitted)) {
            findings.push(finding);
        } else if !was_committed && edge.class <= EdgeClass::Embedded {
            mistyped.push(edge);
        }
    }
    // A typo would otherwise turn the check off for good.
    for edge in mistyped.into_iter().take(MOST_PROBLEMS) {
        plans.warn(format!(
            "{}:{}: `{}` is no file or folder, and never was",
            edge.referrer, edge.line, edge.target
        ));
    }
    findings
}

/// Whether `target` is one of `files`, or a folder that holds one.
fn covers(files: &BTreeSet<String>, target: &str) -> bool {
    let folder = format!("{}/", target.trim_end_matches('/'));
    let first_below = files.range(folder.clone()..).next();
    files.contains(target) || first_below.is_some_and(|file| file.starts_with(&folder))
}

/// Keeps only the commits that touched the symbols or lines that each page names.
pub(super) fn narrow(
    plans: &PlanReader<'_>,
    repository: &Repository,
    findings: &mut [Finding<'_>],
) {
    let mut questions: Vec<_> = findings
        .iter_mut()
        .filter(|finding| !finding.is_broken())
        .filter_map(|finding| finding.question.as_mut())
        .collect();
    let unanswered = history::narrow(repository, &mut questions);
    if unanswered > 0 {
        plans.warn(format!(
            "{unanswered} scores count the whole file, \
             because its old versions are too large, in a submodule, under another name or not in this clone"
        ));
    }
}
