//! Which edges `stale` looks at.

use std::collections::{BTreeSet, HashMap};

use graph::DocumentEdge;

use super::report::PastCount;
use crate::failure::Result;
use crate::plans::PlanReader;

/// The edges to examine, and how many are left out as records of the past.
pub(super) fn to_examine(
    plans: &PlanReader<'_>,
    with_past: bool,
) -> Result<(Vec<DocumentEdge>, PastCount)> {
    let relevance = plans.relevance()?;
    let mut edges = plans.graph.document_edges(None)?;
    edges.retain(|edge| !relevance.is_generated(&edge.target));
    if with_past {
        return Ok((edges, PastCount::default()));
    }
    let is_past = |edge: &DocumentEdge| relevance.records_the_past(&edge.referrer, edge.line);

    // An edge has only its first line. That may be in a finished section, and a later one not.
    let mut pages = BTreeSet::new();
    for edge in &edges {
        if is_past(edge) && relevance.admits(&edge.referrer, edge.line, &edge.target) {
            pages.insert(edge.referrer.clone());
        }
    }
    let mut current_lines = HashMap::new();
    for mention in plans.graph.mentions_in(&Vec::from_iter(pages))? {
        if let Some(target) = mention.target
            && !relevance.records_the_past(&mention.path, mention.line)
        {
            let line = current_lines
                .entry((mention.path, target.path))
                .or_insert(mention.line);
            *line = mention.line.min(*line);
        }
    }
    for edge in &mut edges {
        let key = (edge.referrer.clone(), edge.target.clone());
        if is_past(edge)
            && let Some(line) = current_lines.get(&key)
        {
            edge.line = *line;
        }
    }

    let (past, current): (Vec<_>, Vec<_>) = edges.into_iter().partition(is_past);
    let past_pages: BTreeSet<_> = past.iter().map(|edge| &edge.referrer).collect();
    let count = PastCount {
        pages: past_pages.len(),
        edges: past.len(),
    };
    Ok((current, count))
}
