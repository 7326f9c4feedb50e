//! The results of `search` and `similar`.

use schemars::JsonSchema;
use serde::Serialize;

use super::mark::{Mark, StaleCause};
use super::symbols::Hit;
use crate::page::{List, Page};
use crate::report::{MergeRule, Report};
use crate::text::{BOLD, DIM, Writer};

/// What a search found.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SearchResults {
    /// The hits, best first.
    #[serde(flatten)]
    pub list: List<SearchHit>,
    /// The mode that was really used.
    pub mode: &'static str,
    /// For `similar`: the definition that the hits are like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<Hit>,
    /// Similar names, given only when the name matched nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<String>>,
}

/// A symbol or a passage.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SearchHit {
    /// A symbol's id, or a page's path and the passage's heading.
    pub id: String,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its place in the ranking, from 1.
    pub rank: usize,
    /// Higher is better. Scores of different searches don't compare.
    pub score: f64,
    /// A symbol's kind, or `doc`.
    pub kind: String,
    /// A symbol's name, or a passage's heading.
    pub name: String,
    /// For a symbol.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qualified_name: Option<String>,
    /// For a passage, the headings above it, outermost first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading_path: Option<Vec<String>>,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its line with the most of the words.
    pub snippet: String,
    /// How each retriever placed it.
    pub retrieval: Retrieval,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// How each retriever placed a hit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Retrieval {
    /// By BM25, if it has one of the words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lexical: Option<Placing>,
    /// By cosine, if it is among the nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vector: Option<Placing>,
    /// The embedding model, if vectors were used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
}

/// One retriever's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Placing {
    /// From 1.
    pub rank: usize,
    /// Higher is better.
    pub score: f64,
}

impl SearchHit {
    /// Its qualified name, or the headings above it.
    pub fn title(&self) -> String {
        match (&self.qualified_name, &self.heading_path) {
            (Some(name), _) => name.clone(),
            (None, Some(headings)) if !headings.is_empty() => headings.join(" > "),
            (None, _) => self.name.clone(),
        }
    }
}

impl Placing {
    pub(crate) fn new(rank: usize, score: f64) -> Self {
        Self {
            rank,
            score: rounded(score),
        }
    }
}

pub(crate) fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6
}

impl SearchResults {
    /// The `page` of one ranking, from each repository's hits up to the end of that page.
    pub(crate) fn one_ranking(each: Vec<(String, Self)>, page: Page) -> Option<Self> {
        let mut all = each.first()?.1.clone();
        let has_one_scale = each.iter().all(|(_, found)| found.mode == all.mode);
        let mut hits = Vec::new();
        let mut total = 0;
        for (repo, found) in each {
            total += found.list.total;
            for mut hit in found.list.results {
                hit.repo = Some(repo.clone());
                hits.push(hit);
            }
        }
        if has_one_scale {
            hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        } else {
            all.mode = "hybrid";
            hits.sort_by_key(|hit| hit.rank);
        }
        for (rank, hit) in (1..).zip(&mut hits) {
            hit.rank = rank;
        }
        all.list = List {
            results: page.cut(hits).results,
            total,
            truncated: page.end() < total,
        };
        Some(all)
    }
}

impl Report for SearchResults {
    /// Rankings can't follow each other. The commands make one of them, with `one_ranking`.
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        let hits = &self.list.results;
        if hits.iter().any(|hit| hit.repo.is_some()) {
            out.leave_current_folder();
        }
        for hit in hits {
            if let Some(repo) = &hit.repo {
                out.put(DIM, &format!("{repo}  "));
            }
            out.stale_tag(hit.mark.stale)
                .place(&hit.mark.path, hit.line)
                .put(DIM, &format!("  {} ", hit.kind))
                .put(BOLD, &hit.title())
                .end();
            out.line(&format!("    {}", hit.snippet));
        }
        match &self.suggestions {
            Some(names) => out.no_match(names),
            None => out.list_end_or(&self.list, "Nothing was found."),
        }
        write_note_on_age(out, hits.iter().map(|hit| &hit.mark));
    }
}

/// Explains the stale tag, if one of `marks` has it for its age.
pub(crate) fn write_note_on_age<'a>(
    out: &mut Writer<'_>,
    mut marks: impl Iterator<Item = &'a Mark>,
) {
    if marks.any(|mark| mark.stale_reason == Some(StaleCause::Age)) {
        out.blank_line();
        out.stale_tag(true).line(
            "marks pages that were last processed long ago; \
             only `intel-query refresh --force` clears that",
        );
    }
}
