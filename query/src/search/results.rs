//! The results of `search`, `similar` and `ask`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Hit, List, Mark};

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

/// An answer in words, and what it rests on.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Explanation {
    /// The text. `[1]` in it is the citation with that marker.
    pub answer: String,
    /// Whether the repository has something on the question, and the answer cites it.
    pub grounded: bool,
    /// The model that wrote it. Without one, the answer is the best passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The sources that the text cites, by marker.
    pub citations: Vec<Citation>,
}

/// A source of an answer.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Citation {
    /// Its number in the text.
    pub marker: usize,
    /// The id of the symbol or passage.
    pub id: String,
    /// Its qualified name or headings.
    pub title: String,
    /// If it was not found itself: how it is tied to a source that was, such as `calls [1]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<String>,
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its file and freshness, as on its hit.
    #[serde(flatten)]
    pub mark: Mark,
}

impl SearchHit {
    /// Its qualified name, or the headings above it.
    pub fn title(&self) -> String {
        let headings = self
            .heading_path
            .as_ref()
            .filter(|path| !path.is_empty())
            .map(|path| path.join(" > "));
        self.qualified_name
            .clone()
            .or(headings)
            .unwrap_or_else(|| self.name.clone())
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
