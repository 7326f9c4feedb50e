//! The results of `search` and `similar`.

use std::collections::BTreeMap;

use ranking::{Signal, Signals};
use schemars::JsonSchema;
use serde::Serialize;

use super::mark::{Mark, StaleCause};
use super::symbols::Hit;
use crate::page::{List, Page};
use crate::report::{MergeRule, Report};
use crate::text::{BOLD, DIM, Writer};

/// Less would be shown as 0.
const SMALLEST_PART_SHOWN: f64 = 0.05;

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

/// A symbol, a passage, or the code of a file outside its symbols.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SearchHit {
    /// A symbol's id, a file's path, or a page's path and the passage's heading.
    pub id: String,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
    /// Its place in the ranking, from 1.
    pub rank: usize,
    /// Higher is better. Scores of different searches don't compare.
    pub score: f64,
    /// A symbol's kind, `file` or `doc`.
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
    /// Its line that the text points at, or else the one with the most of the words.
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
    /// Without vectors, if it has one of the words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lexical: Option<Placing>,
    /// By cosine, if it is among the nearest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vector: Option<Placing>,
    /// The embedding model, if vectors were used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// With `--explain`: what its score is made of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<ScoreExplanation>,
}

/// The signals that a score is the weighted sum of.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ScoreExplanation {
    /// From 0 for a short question to 1 for a report. The weights depend on it.
    pub question_length: f64,
    /// Each signal, by name. The signals and their weights may change in any release.
    pub signals: BTreeMap<&'static str, WeightedSignal>,
}

/// One signal of a hit.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct WeightedSignal {
    /// How strongly it holds, mostly from 0 to 1.
    pub value: f64,
    /// What that is multiplied by.
    pub weight: f64,
}

impl ScoreExplanation {
    pub(crate) fn new(values: &Signals, question_length: f32) -> Self {
        let weights = Signals::weights(question_length);
        let mut signals = BTreeMap::new();
        for &signal in Signal::ALL {
            let value = rounded(values[signal].into());
            let weight = rounded(weights[signal].into());
            signals.insert(signal.name(), WeightedSignal { value, weight });
        }
        Self {
            question_length: rounded(question_length.into()),
            signals,
        }
    }

    /// What each signal adds to the score, most first.
    fn write(&self, out: &mut Writer<'_>) {
        let mut parts = Vec::new();
        for (name, signal) in &self.signals {
            parts.push((signal.value * signal.weight, name));
        }
        parts.retain(|(part, _)| part.abs() >= SMALLEST_PART_SHOWN);
        parts.sort_by(|left, right| right.0.total_cmp(&left.0));
        let parts = parts
            .iter()
            .map(|(part, name)| format!("{name} {part:+.1}"));
        out.note(&format!("    {}", Vec::from_iter(parts).join(", ")));
    }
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
            if let Some(explanation) = &hit.retrieval.explanation {
                explanation.write(out);
            }
        }
        match &self.suggestions {
            Some(names) => out.no_match(names),
            None => out.list_end_or(&self.list, "Nothing was found."),
        }
        write_note_on_age(out, hits.iter().map(|hit| &hit.mark));
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        for hit in &self.list.results {
            let lines = format!("{}-{}", hit.line, hit.end_line);
            // The head of a symbol would only repeat its id.
            let is_head = hit.kind != "doc" && hit.snippet.contains(&hit.name);
            let snippet = if is_head { "" } else { &hit.snippet };
            out.entry(hit.mark.stale, &hit.id, &lines, snippet).end();
        }
        out.terse_list_end(&self.list, self.suggestions.as_deref());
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
