//! The definitions nearest in meaning to others.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use graph::NodeId;
use graph::sqlite::Neighbour;
use heal::{Session, embedding_model};
use staleness::Class;

use super::filter::Filter;
use super::meaning::POOL;
use super::probe;
use crate::code::Reader;
use crate::failure::{Result, view_of};
use crate::options::SearchFilter;
use crate::page::Page;
use crate::results::search::{Placing, Retrieval, SearchHit};
use crate::results::symbols::Hit;

const MOST_IN_A_PACKAGE: usize = 8;

/// A definition to compare with, in a form that any repository can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The root of the repository that it is in.
    root: PathBuf,
    node: NodeId,
    pub(crate) hit: Hit,
    /// What its vector is made from.
    text: String,
}

impl Example {
    /// The definition that `symbol` names. Of several it is the first, with a warning.
    pub(crate) fn find(code: &Reader<'_>, symbol: &str) -> Result<Option<Self>> {
        let targets = code.targets(symbol)?.symbols;
        let Some(target) = targets.first() else {
            return Ok(None);
        };
        let Some(hit) = code.symbol_hits(std::slice::from_ref(target))?.pop() else {
            return Ok(None);
        };
        if let Some(other) = targets.get(1) {
            code.warn(format!(
                "`{symbol}` names {} definitions, and {} is used; name another as in {}",
                targets.len(),
                target.id,
                other.id
            ));
        }
        let graph = code.view.nearest();
        let path = &target.id.path;
        let source = graph.source(path)?.unwrap_or_default();
        let symbols = graph.symbols_in(std::slice::from_ref(path))?;
        let units = extract::symbol_units(&source, &symbols);
        let Some(unit) = units.iter().find(|unit| unit.id == hit.id) else {
            return Ok(None);
        };
        Ok(Some(Self {
            root: code.root.to_owned(),
            node: target.id.clone(),
            hit,
            text: extract::embedded_text(unit),
        }))
    }

    /// The definitions nearest to it in the repository of `session`, other than itself.
    pub(crate) fn nearest(
        &self,
        session: &Session<'_>,
        filter: &Filter<'_>,
    ) -> Result<Vec<SearchHit>> {
        let embedding = session.embedding();
        let index = view_of(Class::Embedding, embedding)?;
        let is_here = self.root == session.workspace().settings().root;
        // A stored vector spares loading the model, but only if its file is as it was embedded.
        let mut stored = None;
        if is_here && embedding.change_of(&self.node.path).is_none() {
            stored = index.vector_of(&self.node.path, &self.node.symbol)?;
        }
        let probe = match stored {
            Some(stored) => stored,
            None => probe::embed(session, &self.text)?,
        };
        let mut neighbours = filter.nearest(index, &probe, POOL)?.neighbours;
        if is_here {
            neighbours.retain(|other| node_of(other) != self.node);
        }
        hits(session, &neighbours)
    }
}

/// The code nearest to any of the symbols `ids`, other than those. It loads no model.
pub(crate) fn near_any(session: &Session<'_>, ids: &[NodeId]) -> Result<Vec<SearchHit>> {
    let index = view_of(Class::Embedding, session.embedding())?;
    let everything = SearchFilter::default();
    let filter = Filter::new(&everything)?.without_passages();
    let mut neighbours = Vec::new();
    for id in ids.iter().take(MOST_IN_A_PACKAGE) {
        if let Some(probe) = index.vector_of(&id.path, &id.symbol)? {
            neighbours.extend(filter.nearest(index, &probe, MOST_IN_A_PACKAGE)?.neighbours);
        }
    }
    neighbours.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
    let mut seen: HashSet<_> = ids.iter().cloned().collect();
    neighbours.retain(|other| seen.insert(node_of(other)));
    neighbours.truncate(MOST_IN_A_PACKAGE);
    hits(session, &neighbours)
}

fn node_of(neighbour: &Neighbour) -> NodeId {
    NodeId::new(neighbour.path.clone(), neighbour.id.clone())
}

/// Those of `neighbours` that still exist, where they are now.
fn hits(session: &Session<'_>, neighbours: &[Neighbour]) -> Result<Vec<SearchHit>> {
    let code = Reader::new(session, Page::default())?;
    let ids: Vec<_> = neighbours.iter().map(node_of).collect();
    let symbols = code.view.nearest().symbols(&ids)?;
    let existing_ids = symbols.iter().map(|symbol| &symbol.id);
    let mut existing: HashMap<_, _> = existing_ids.zip(code.symbol_hits(&symbols)?).collect();
    let embedding = session.embedding();
    let model = embedding_model(session.workspace().settings());
    let mut hits = Vec::new();
    for neighbour in neighbours {
        let Some(mut hit) = existing.remove(&node_of(neighbour)) else {
            continue;
        };
        let change = embedding.change_of(&neighbour.path);
        hit.mark.also_resting_on(change);
        let placing = Placing::new(hits.len() + 1, f64::from(neighbour.cosine));
        hits.push(SearchHit {
            id: hit.id,
            repo: None,
            rank: placing.rank,
            score: placing.score,
            kind: hit.kind.name().to_owned(),
            name: hit.name,
            qualified_name: Some(hit.qualified_name),
            heading_path: None,
            line: hit.line,
            end_line: hit.end_line,
            snippet: hit.signature,
            retrieval: Retrieval {
                lexical: None,
                vector: Some(placing),
                model: Some(model.name().to_owned()),
                explanation: None,
            },
            mark: hit.mark,
        });
    }
    Ok(hits)
}
