//! Which edges `stale` looks at.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use graph::{DocumentEdge, EdgeClass, Name};

use super::report::PastCount;
use crate::commands::drift;
use crate::failure::Result;
use crate::plans::PlanReader;

/// For a page and a file, the first line that names a symbol which that file no longer has.
pub(super) type LostSymbols = BTreeMap<(Name, Name), drift::Finding>;

/// The graph has no edge to a symbol that is gone, so only history knows where it was.
pub(super) fn lost_symbols(plans: &PlanReader<'_>) -> Result<LostSymbols> {
    let mut lost = LostSymbols::new();
    let mentions = plans.graph.mentions_in(&plans.document_paths())?;
    if mentions.iter().all(|mention| mention.target.is_some()) {
        return Ok(lost);
    }
    let mut findings = drift::lost_mentions(plans)?;
    findings.retain(|finding| !finding.was.is_file());
    findings.sort_by_key(|finding| finding.line);
    for finding in findings {
        let key = (finding.page.clone(), finding.was.path.clone());
        lost.entry(key).or_insert(finding);
    }
    Ok(lost)
}

/// Gives each of `lost` an edge at its line.
fn add_edges_to_lost(plans: &PlanReader<'_>, lost: &LostSymbols, edges: &mut Vec<DocumentEdge>) {
    let mut without_edge: BTreeMap<_, _> = lost.iter().collect();
    for edge in edges.iter_mut() {
        if let Some(finding) = without_edge.remove(&(edge.referrer.clone(), edge.target.clone())) {
            edge.line = finding.line;
        }
    }
    for ((page, file), finding) in without_edge {
        edges.push(DocumentEdge {
            referrer: page.clone(),
            line: finding.line,
            target: file.clone(),
            class: EdgeClass::Symbol,
            exists: plans.settings().root.join(file.as_str()).exists(),
            symbols: vec![finding.was.symbol.clone()],
            ranges: Vec::new(),
        });
    }
}

/// The edges to examine, and how many are left out as records of the past.
pub(super) fn to_examine(
    plans: &PlanReader<'_>,
    lost: &LostSymbols,
    with_past: bool,
) -> Result<(Vec<DocumentEdge>, PastCount)> {
    let relevance = plans.relevance()?;
    let mut edges = plans.graph.document_edges(None)?;
    add_edges_to_lost(plans, lost, &mut edges);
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
