//! `similar`: the definitions nearest in meaning to one.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use graph::sqlite::{Neighbour, VectorIndex};
use graph::{NodeId, Vector};
use heal::{CodeView, Healed, Healer, Workspace, embedding_model};
use staleness::Class;

use super::filter::Filter;
use super::probe;
use super::ranking::POOL;
use super::results::{Placing, Retrieval, SearchHit, SearchResults};
use crate::code::Reader;
use crate::failure::{Result, view_of};
use crate::{Answer, Data, Hit, Page, SearchFilter, Unavailable};

const MOST_IN_A_PACKAGE: usize = 8;

/// A definition to compare with, in a form that any repository can use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    root: PathBuf,
    node: NodeId,
    hit: Hit,
    text: String,
}

impl Example {
    /// The definition that `symbol` names. Of several it is the first, with a warning.
    pub(crate) fn find(
        workspace: &Workspace,
        code: &Healed<CodeView>,
        symbol: &str,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let reader = Reader::new(workspace, code, Page::default())?;
        let targets = reader.targets(symbol)?.symbols;
        let Some((target, hit)) = targets
            .first()
            .zip(reader.symbol_hits(&targets[..targets.len().min(1)])?.pop())
        else {
            return Ok(None);
        };
        if let Some(other) = targets.get(1) {
            warnings.push(format!(
                "`{symbol}` names {} definitions, and {} is used; name another as in {}",
                targets.len(),
                target.id,
                other.id
            ));
        }
        let graph = view_of(Class::Code, code)?.nearest();
        let path = &target.id.path;
        let units = extract::symbol_units(
            &graph.source(path)?.unwrap_or_default(),
            &graph.symbols_in(std::slice::from_ref(path))?,
        );
        Ok(units
            .iter()
            .find(|unit| unit.id == hit.id)
            .map(extract::embedded_text)
            .map(|text| Self {
                root: workspace.settings().root.clone(),
                node: target.id.clone(),
                hit,
                text,
            }))
    }
}

pub(super) fn embed(
    workspace: &Workspace,
    healer: &Healer<'_>,
    text: &str,
) -> std::result::Result<Vector, Unavailable> {
    probe::vector_of(workspace, text, healer.time_left()).map_err(|error| {
        Unavailable::new(error.to_string(), "`search --mode lexical` needs no model")
    })
}

/// `example` is what `symbol` names, if that was settled in another repository.
pub(crate) fn run(
    workspace: &Workspace,
    healer: &Healer<'_>,
    (symbol, example): (&str, Option<&Example>),
    filter: &SearchFilter,
    page: Page,
) -> Result<Answer> {
    let filter = Filter::new(filter)?.without_passages();
    let code = healer.code();
    let reader = Reader::new(workspace, &code, page)?;
    let plan = healer.plan(&code);
    let embedding = healer.embedding(&code, &plan);
    let index = view_of(Class::Embedding, &embedding)?;
    let mut warnings = [&code.warnings[..], &plan.warnings, &embedding.warnings].concat();
    let example = match example {
        Some(example) => Some(example.clone()),
        None => Example::find(workspace, &code, symbol, &mut warnings)?,
    };
    let mut neighbours = Vec::new();
    if let Some(Example {
        root, node, text, ..
    }) = &example
    {
        let is_here = *root == workspace.settings().root;
        let is_current = is_here && embedding.change_of(&node.path).is_none();
        let probe = match is_current
            .then(|| index.vector_of(&node.path, &node.symbol))
            .transpose()?
        {
            Some(Some(stored)) => stored,
            _ => embed(workspace, healer, text)?,
        };
        neighbours = filter.nearest(index, &probe, POOL)?.neighbours;
        neighbours
            .retain(|other| !is_here || (&other.path, &other.id) != (&node.path, &node.symbol));
    }
    let results = SearchResults {
        list: page
            .ranked()
            .cut(hits(workspace, &code, &embedding, &neighbours)?),
        mode: "vector",
        suggestions: example
            .is_none()
            .then(|| reader.suggest_symbols(symbol))
            .transpose()?,
        target: example.map(|example| example.hit),
    };
    warnings.extend(reader.into_warnings());
    let freshness = [
        (Class::Code, code.freshness),
        (Class::Plan, plan.freshness),
        (Class::Embedding, embedding.freshness),
    ];
    Ok(Answer::new(
        Data::Search(results),
        BTreeMap::from(freshness),
        warnings,
    ))
}

/// The code nearest to any of the symbols `ids`, other than those. It loads no model.
pub(crate) fn near_any(
    workspace: &Workspace,
    code: &Healed<CodeView>,
    embedding: &Healed<VectorIndex>,
    ids: &[NodeId],
) -> Result<Vec<SearchHit>> {
    let (index, everything) = (
        view_of(Class::Embedding, embedding)?,
        SearchFilter::default(),
    );
    let filter = Filter::new(&everything)?.without_passages();
    let mut neighbours = Vec::new();
    for id in ids.iter().take(MOST_IN_A_PACKAGE) {
        if let Some(probe) = index.vector_of(&id.path, &id.symbol)? {
            neighbours.extend(filter.nearest(index, &probe, MOST_IN_A_PACKAGE)?.neighbours);
        }
    }
    neighbours.sort_by(|a, b| b.cosine.total_cmp(&a.cosine));
    let mut seen = std::collections::HashSet::<NodeId>::from_iter(ids.iter().cloned());
    neighbours.retain(|other| seen.insert(node_of(other)));
    neighbours.truncate(MOST_IN_A_PACKAGE);
    hits(workspace, code, embedding, &neighbours)
}

fn node_of(neighbour: &Neighbour) -> NodeId {
    NodeId::new(neighbour.path.clone(), neighbour.id.clone())
}

/// Those of `neighbours` that still exist, where they are now.
fn hits(
    workspace: &Workspace,
    code: &Healed<CodeView>,
    embedding: &Healed<VectorIndex>,
    neighbours: &[Neighbour],
) -> Result<Vec<SearchHit>> {
    let symbols = view_of(Class::Code, code)?
        .nearest()
        .symbols(&Vec::from_iter(neighbours.iter().map(node_of)))?;
    let hits = Reader::new(workspace, code, Page::default())?.symbol_hits(&symbols)?;
    let mut hits: HashMap<_, _> = symbols
        .into_iter()
        .map(|symbol| symbol.id)
        .zip(hits)
        .collect();
    let existing = neighbours
        .iter()
        .filter_map(|other| Some((hits.remove(&node_of(other))?, other)));
    let model = embedding_model(workspace.settings());
    let ranked = (1..).zip(existing).map(|(rank, (mut hit, other))| {
        hit.mark.also_resting_on(embedding.change_of(&other.path));
        let placing = Placing::new(rank, f64::from(other.cosine));
        SearchHit {
            id: hit.id,
            repo: None,
            rank,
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
            },
            mark: hit.mark,
        }
    });
    Ok(ranked.collect())
}
