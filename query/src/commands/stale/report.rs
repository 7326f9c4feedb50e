//! The result of `stale`, its merge rule and its text.

use std::collections::BTreeMap;

use graph::EdgeClass;
use heal::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::page::{List, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::results::plans::Touch;
use crate::text::{BOLD, DIM, Writer, counted};

const COMMITS_SHOWN: usize = 5;
const EDGES_SHOWN: usize = 8;

/// The pages that have gone stale.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct StaleReport {
    /// Broken ones first, then by score.
    #[serde(flatten)]
    pub list: List<StalePage>,
    /// For every class, so that a quiet report can be told from an empty index.
    pub base_rates: BTreeMap<EdgeClass, BaseRate>,
    /// What was left out as a record of the past.
    pub past: PastCount,
}

/// How much was left out as a record of the past.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PastCount {
    /// The pages that have such an edge.
    pub pages: usize,
    /// The edges.
    pub edges: usize,
}

/// A page that its target has left behind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct StalePage {
    /// The pointer.
    #[serde(flatten)]
    pub touch: Touch,
    /// How many commits the target has had since the page last changed.
    pub score: usize,
    /// Whether the target, or a symbol in it that the page names, has been deleted or renamed.
    pub broken: bool,
    /// The newest twenty of those commits.
    pub commits: Vec<CommitEntry>,
    /// If it is broken by a symbol: that symbol, as the page has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
    /// If it is broken by a rename: the new name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<String>,
    /// With `--by-page`: all of the page's edges that are worth listing. The other fields are then
    /// those of the first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<StalePage>,
}

/// A commit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct CommitEntry {
    /// Its hash.
    pub sha: String,
    /// Its author time.
    pub at: Timestamp,
    /// The first line of its message.
    pub subject: String,
}

/// How common staleness is among the edges of one class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct BaseRate {
    /// How many edges were examined.
    pub edges: usize,
    /// How many of them are broken or have a score.
    pub stale: usize,
    /// The share of those, from 0 to 1.
    pub rate: f64,
}

impl BaseRate {
    /// The rate is rounded to three places.
    pub(super) fn new(edges: usize, stale: usize) -> Self {
        if edges == 0 {
            return Self::default();
        }
        let share = stale as f64 / edges as f64;
        let rate = (share * 1000.0).round() / 1000.0;
        Self { edges, stale, rate }
    }
}

entry!(StalePage, touch.mark.repo);

impl Tag for StaleReport {
    fn tag(&mut self, repo: &str) {
        self.list.tag(repo);
    }
}

impl Join for StaleReport {
    fn append(&mut self, other: Self) {
        self.list.append(other.list);
        self.past.pages += other.past.pages;
        self.past.edges += other.past.edges;
        for (class, more) in other.base_rates {
            let sum = self.base_rates.entry(class).or_default();
            *sum = BaseRate::new(sum.edges + more.edges, sum.stale + more.stale);
        }
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.list.cut(pager);
    }
}

impl Report for StaleReport {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for page in &self.list.results {
            if page.edges.is_empty() {
                page.write(out);
            } else {
                page.write_edges(out);
            }
        }
        out.list_end_or(&self.list, "Nothing to list.");
        out.blank_line();
        out.line("Base rates, stale of all edges:");
        for (class, BaseRate { edges, stale, rate }) in &self.base_rates {
            let name = class.name();
            let percent = rate * 100.0;
            out.line(&format!("    {name:<15}{stale} of {edges} ({percent:.0}%)"));
        }
        if self.past.edges > 0 {
            out.note(&format!(
                "Left out as records of the past: {} of {}; --with-past lists them.",
                counted(self.past.edges, "edge"),
                counted(self.past.pages, "page")
            ));
        }
    }
}

impl StalePage {
    fn verdict(&self) -> String {
        if !self.broken {
            return counted(self.score, "commit");
        }
        match (&self.symbol, &self.now) {
            (Some(symbol), Some(now)) => format!("broken: `{symbol}` is now {now}"),
            (Some(symbol), None) => format!("broken: `{symbol}` is gone"),
            (None, Some(now)) => format!("broken: it is now {now}"),
            (None, None) => "broken: the file is gone".to_owned(),
        }
    }

    fn write_edges(&self, out: &mut Writer<'_>) {
        out.stale_tag(self.touch.mark.stale)
            .path(&self.touch.referrer)
            .end();
        for edge in self.edges.iter().take(EDGES_SHOWN) {
            out.put(DIM, &format!("    line {} -> ", edge.touch.line))
                .path(&edge.touch.target)
                .put(BOLD, &format!("  {}", edge.verdict()))
                .end();
        }
        if self.edges.len() > EDGES_SHOWN {
            out.note(&format!("    and {} more", self.edges.len() - EDGES_SHOWN));
        }
    }

    fn write(&self, out: &mut Writer<'_>) {
        self.touch.write(out);
        out.put(BOLD, &format!("  {}", self.verdict())).end();
        for commit in self.commits.iter().take(COMMITS_SHOWN) {
            // The first ten characters of a timestamp are its date.
            let time = commit.at.to_string();
            out.put(DIM, &format!("    {:.8} {time:.10} ", commit.sha))
                .line(&commit.subject);
        }
        if self.score > COMMITS_SHOWN {
            out.note(&format!("    and {} more", self.score - COMMITS_SHOWN));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::page::Page;

    fn report_on_prose(edges: usize, stale: usize) -> StaleReport {
        StaleReport {
            list: Page::default().cut(Vec::new()),
            base_rates: BTreeMap::from([(EdgeClass::Prose, BaseRate::new(edges, stale))]),
            past: PastCount::default(),
        }
    }

    #[test]
    fn the_base_rate_of_several_repositories_is_that_of_all_their_edges() {
        let mut all = report_on_prose(0, 0);
        all.append(report_on_prose(1, 1));
        all.append(report_on_prose(2, 0));
        let expected = BaseRate {
            edges: 3,
            stale: 1,
            rate: 0.333,
        };
        assert_eq!(all.base_rates[&EdgeClass::Prose], expected);
    }
}
