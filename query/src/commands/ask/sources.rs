//! The numbered excerpts that a question is answered from.

use std::collections::BTreeSet;

use graph::{EdgeKind, NodeId};
use ranking::Signal;
use schemars::JsonSchema;
use serde::Serialize;

use crate::failure::Result;
use crate::results::mark::Mark;
use crate::search::{Found, Search, text};
use crate::text::prefix;

/// Only the best hits bring neighbours, each a few on either side.
const HITS_WITH_NEIGHBOURS: usize = 2;
const NEIGHBOURS_ON_A_SIDE: usize = 2;
const LONGEST_EXCERPT: usize = 1200;
const LONGEST_NEIGHBOUR: usize = 400;
/// Retrieval is strong if one hit has this share of the words of the question's title.
const ENOUGH_COVERAGE: f64 = 0.6;
/// It is also strong if the nearest vector stands out this far from the rest.
const ENOUGH_CONTRAST: f32 = 0.4;
/// Or if one of these signals is this strong in a hit.
const POINTERS: [Signal; 5] = [
    Signal::Frame,
    Signal::FileNamed,
    Signal::Quoted,
    Signal::Pasted,
    Signal::Qualified,
];
const SURE_POINTER: f32 = 0.5;
/// A report's title says what goes wrong, in words that the code lacks, so less of it will do.
const ENOUGH_OF_A_REPORT: f32 = 0.4;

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

struct Source {
    citation: Citation,
    excerpt: String,
}

impl Source {
    /// Its heading and its excerpt.
    fn entry(&self) -> String {
        let citation = &self.citation;
        let mut place = format!("{}:{}", citation.mark.path, citation.line);
        if let Some(relation) = &citation.relation {
            place += &format!(", {relation}");
        }
        let tag = if citation.mark.stale { "[stale] " } else { "" };
        let heading = format!("[{}] {} ({tag}{place})", citation.marker, citation.title);
        format!("{heading}\n{}", self.excerpt)
    }
}

/// The sources that one search leads to, in the order of their markers.
pub(super) struct Sources<'a> {
    search: &'a Search<'a>,
    all: Vec<Source>,
}

impl<'a> Sources<'a> {
    /// A source for each hit of `search`.
    pub fn of_hits(search: &'a Search<'a>) -> Result<Self> {
        let mut sources = Self {
            search,
            all: Vec::new(),
        };
        for (marker, hit) in (1..).zip(search.hits()) {
            let citation = Citation {
                marker,
                id: hit.id.clone(),
                title: hit.title(),
                relation: None,
                line: hit.line,
                end_line: hit.end_line,
                mark: hit.mark.clone(),
            };
            sources.add(citation, LONGEST_EXCERPT)?;
        }
        Ok(sources)
    }

    /// Whether they have enough to do with the question to answer it from.
    pub fn are_close_enough(&self) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let sought = self.search.question.title_words();
        let covers_question = |source: &Source| {
            let words = format!("{} {}", source.citation.title, source.excerpt);
            text::coverage(&words, &sought) >= ENOUGH_COVERAGE
        };
        self.search.contrast >= ENOUGH_CONTRAST
            || self.all.iter().any(covers_question)
            || self
                .search
                .found
                .iter()
                .any(|found| self.answers_report(found))
    }

    /// Whether the question points at `found`, or is a report and has enough in common with it.
    fn answers_report(&self, found: &Found) -> bool {
        let Some(signals) = &found.ranked.signals else {
            return false;
        };
        let is_report = self.search.question.length() > 0.0;
        POINTERS
            .iter()
            .any(|signal| signals[*signal] >= SURE_POINTER)
            || (is_report && signals[Signal::Coverage] >= ENOUGH_OF_A_REPORT)
    }

    /// Adds some callers and callees of the best symbols among the hits.
    pub fn add_neighbours(&mut self) -> Result<()> {
        let search = self.search;
        let graph = search.corpus.code_graph()?;
        let hits = (1..).zip(search.hits());
        let symbols = hits.filter(|(_, hit)| hit.qualified_name.is_some());
        for (marker, hit) in symbols.take(HITS_WITH_NEIGHBOURS) {
            let path = hit.mark.path.as_str();
            // An id is the path, a separator and the symbol.
            let symbol = hit.id.get(path.len() + 1..).unwrap_or_default();
            let node = [NodeId::new(path, symbol)];

            let incoming = graph.edges_into(&node, &[EdgeKind::Calls])?;
            let callers = incoming.into_iter().map(|edge| edge.from).collect();
            self.add_related(callers, &format!("calls [{marker}]"))?;

            let outgoing = graph.calls_from(&node)?.edges;
            let callees = outgoing.into_iter().map(|edge| edge.to).collect();
            self.add_related(callees, &format!("called by [{marker}]"))?;
        }
        Ok(())
    }

    /// Adds the first few symbols of `related` that are no sources yet.
    fn add_related(&mut self, related: BTreeSet<NodeId>, relation: &str) -> Result<()> {
        let corpus = &self.search.corpus;
        let is_new = |node: &NodeId| !node.is_file() && !self.has(&node.to_string());
        let new = related.into_iter().filter(is_new);
        let chosen: Vec<_> = new.take(NEIGHBOURS_ON_A_SIDE).collect();
        for symbol in corpus.code_graph()?.symbols(&chosen)? {
            let Some(mark) = corpus.mark(&symbol.id.path)? else {
                continue;
            };
            let citation = Citation {
                marker: self.all.len() + 1,
                id: symbol.id.to_string(),
                title: symbol.qualified_name,
                relation: Some(relation.to_owned()),
                line: symbol.line,
                end_line: symbol.end_line,
                mark,
            };
            self.add(citation, LONGEST_NEIGHBOUR)?;
        }
        Ok(())
    }

    fn has(&self, id: &str) -> bool {
        self.all.iter().any(|source| source.citation.id == id)
    }

    /// Adds `citation`, with as many of its lines as fit into `room` bytes.
    fn add(&mut self, citation: Citation, room: usize) -> Result<()> {
        let file = self.search.corpus.source(&citation.mark.path)?;
        let lines = text::lines_between(&file, citation.line, citation.end_line);
        let mut excerpt = Vec::from_iter(lines).join("\n");
        if excerpt.len() > room {
            let mut kept = prefix(&excerpt, room);
            if let Some((whole_lines, _)) = kept.rsplit_once('\n') {
                kept = whole_lines;
            }
            excerpt = format!("{kept}\n…");
        }
        self.all.push(Source { citation, excerpt });
        Ok(())
    }

    /// All of them as one text, for the model or the user.
    pub fn listing(&self) -> String {
        let entries: Vec<_> = self.all.iter().map(Source::entry).collect();
        entries.join("\n\n")
    }

    pub fn into_citations(self) -> Vec<Citation> {
        self.all.into_iter().map(|source| source.citation).collect()
    }
}
