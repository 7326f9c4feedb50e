//! `stale`: pages ranked by how much their targets have changed since they did.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, SystemTime};

use graph::{DocumentEdge, EdgeClass};
use heal::Timestamp;
use history::{Commit, History, Question, Repository};

use super::results::{BaseRate, CommitEntry, StalePage, StaleReport};
use super::{MOST_PROBLEMS, PlanReader};
use crate::failure::Result;
use crate::{Data, StaleOptions};

const MOST_COMMITS: usize = 20;
/// The last second of the year 9999. An author can claim any time.
const LATEST_TIME: i64 = 253_402_300_799;

/// An edge that history has been asked about.
struct Finding<'a> {
    edge: &'a DocumentEdge,
    /// `None` for a page that has only just changed, which no commit can be newer than.
    question: Option<Question<'a>>,
}

impl Finding<'_> {
    fn commits(&self) -> &[&Commit] {
        self.question
            .as_ref()
            .map_or(&[], |question| &question.commits)
    }

    fn is_broken(&self) -> bool {
        !self.edge.exists
    }
}

impl PlanReader<'_> {
    pub fn stale(&self, options: &StaleOptions) -> Result<Data> {
        let repository = Repository::around(&self.workspace.settings().root)?;
        let kept = self.workspace.state_folder().join("history.bin");
        let history = History::read(&repository, &kept)?;
        let uncommitted = repository.uncommitted(false)?;
        let (mut edges, is_relevant) = (self.graph.document_edges(None)?, self.relevance()?);
        edges.retain(|edge| is_relevant(&edge.referrer, edge.line, &edge.target));
        let mut findings = self.findings(&edges, &history, &uncommitted);
        if options.precise {
            let intact = findings.iter_mut().filter(|finding| !finding.is_broken());
            let mut questions: Vec<_> = intact
                .filter_map(|finding| finding.question.as_mut())
                .collect();
            if let unanswered @ 1.. = history::narrow(&repository, &mut questions) {
                self.warn(format!("{unanswered} scores count the whole file, because its old versions are too large or not in this clone"));
            }
        }

        let mut base_rates: BTreeMap<_, _> = EdgeClass::ALL
            .iter()
            .map(|class| (*class, BaseRate::default()))
            .collect();
        for finding in &findings {
            let rate = base_rates.entry(finding.edge.class).or_default();
            rate.edges += 1;
            rate.stale += usize::from(finding.is_broken() || !finding.commits().is_empty());
            rate.rate = (rate.stale as f64 / rate.edges as f64 * 1000.0).round() / 1000.0;
        }
        findings.retain(|finding| {
            (options.classes.is_empty() || options.classes.contains(&finding.edge.class))
                && (finding.is_broken() || finding.commits().len() >= options.min)
        });
        findings.sort_by_key(|finding| {
            (
                !finding.is_broken(),
                Reverse(finding.commits().len()),
                finding.edge.class,
            )
        });
        let list = self.page.ranked().cut(findings).convert(|page| {
            page.iter()
                .map(|finding| self.stale_page(finding))
                .collect::<Result<_>>()
        })?;
        Ok(Data::Stale(StaleReport { list, base_rates }))
    }

    fn findings<'h>(
        &self,
        edges: &'h [DocumentEdge],
        history: &'h History,
        uncommitted: &BTreeSet<String>,
    ) -> Vec<Finding<'h>> {
        let mut known = HashMap::<&str, Vec<&Commit>>::new();
        let mut findings = Vec::new();
        for edge in edges {
            let page_commit = known
                .entry(&edge.referrer)
                .or_insert_with(|| history.commits_to(&edge.referrer))
                .first()
                .copied();
            let to_target = known
                .entry(&edge.target)
                .or_insert_with(|| history.commits_to(&edge.target));
            let question = page_commit
                .filter(|_| !uncommitted.contains(&*edge.referrer))
                .map(|page_commit| {
                    let later = to_target
                        .iter()
                        .take_while(|commit| commit.moment() > page_commit.moment());
                    Question {
                        edge,
                        page_commit,
                        commits: later.copied().collect(),
                    }
                });
            let finding = Finding { edge, question };
            // Prose that was written after a deletion knows of it; a link is broken all the same.
            let was_deleted = || {
                let is_news = edge.class != EdgeClass::Prose
                    || !finding.commits().is_empty()
                    || uncommitted.contains(&*edge.target);
                // A file can also be there and merely be excluded from the index.
                is_news
                    && !to_target.is_empty()
                    && self
                        .workspace
                        .settings()
                        .root
                        .join(&*edge.target)
                        .symlink_metadata()
                        .is_err()
            };
            if edge.exists || was_deleted() {
                findings.push(finding);
            } else if to_target.is_empty()
                && edge.class <= EdgeClass::Embedded
                && self.warnings.borrow().len() < MOST_PROBLEMS
            {
                // A typo would otherwise turn the check off for good.
                self.warn(format!(
                    "{}:{}: `{}` is no file or folder, and never was",
                    edge.referrer, edge.line, edge.target
                ));
            }
        }
        findings
    }

    fn stale_page(&self, finding: &Finding<'_>) -> Result<StalePage> {
        let (edge, commits) = (finding.edge, finding.commits());
        let entry = |commit: &&Commit| CommitEntry {
            sha: commit.sha.clone(),
            at: Timestamp(
                SystemTime::UNIX_EPOCH
                    + Duration::from_secs(commit.at.clamp(0, LATEST_TIME).unsigned_abs()),
            ),
            subject: commit.subject.clone(),
        };
        Ok(StalePage {
            touch: self.touch(&edge.referrer, edge.line, &edge.target, edge.class.name())?,
            score: commits.len(),
            broken: finding.is_broken(),
            commits: commits.iter().take(MOST_COMMITS).map(entry).collect(),
        })
    }
}
