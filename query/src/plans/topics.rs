//! The pages and plan sections that are about some code.

use std::collections::{BTreeMap, BTreeSet};

use graph::naming::segments;
use graph::{DocumentEdge, EdgeClass, Mention, Name, NodeId};

use super::PlanReader;
use super::mentions::written_name;
use crate::failure::Result;
use crate::page::List;
use crate::results::plans::{Mentioner, Touch};

/// What a page may mention that makes it worth reading.
pub(crate) struct Topics {
    /// For a change, its targets and their direct callers.
    pub symbols: BTreeSet<NodeId>,
    /// The files that count as a whole.
    pub files: BTreeSet<Name>,
    /// The names of the symbols that a diff deletes.
    pub deleted_names: BTreeSet<Name>,
}

impl Topics {
    /// The files, and those of the symbols, each once.
    fn paths(&self) -> Vec<Name> {
        let mut paths = self.files.clone();
        paths.extend(self.symbols.iter().map(|symbol| symbol.path.clone()));
        paths.into_iter().collect()
    }

    fn has_node(&self, node: &NodeId) -> bool {
        self.symbols.contains(node) || (node.is_file() && self.files.contains(&node.path))
    }

    fn has_target_of(&self, edge: &DocumentEdge) -> bool {
        if edge.symbols.is_empty() {
            return self.files.contains(&edge.target);
        }
        edge.symbols.iter().any(|symbol| {
            let node = NodeId::new(edge.target.clone(), symbol.clone());
            self.symbols.contains(&node)
        })
    }

    fn has_deleted_name_of(&self, mention: &Mention) -> bool {
        let name = segments(written_name(mention)).pop();
        name.is_some_and(|name| self.deleted_names.contains(name))
    }
}

/// The one pointer that is shown for a page.
struct Pointer {
    line: u32,
    target: String,
    class: EdgeClass,
}

/// The pages outside plans, and the parts of plans, that are about `topics`.
pub(crate) fn pages_about(
    plans: &PlanReader<'_>,
    topics: &Topics,
) -> Result<(List<Touch>, List<Mentioner>)> {
    let mentions = mentions_about(plans, topics)?;
    let docs = docs_about(plans, topics, &mentions)?;
    let sections = plans.mentioners(mentions)?;
    Ok((docs, sections))
}

/// They are sorted by page and line.
fn mentions_about(plans: &PlanReader<'_>, topics: &Topics) -> Result<Vec<Mention>> {
    let mut mentions = plans.graph.mentions_of(&topics.paths())?;
    mentions.retain(|mention| {
        let target = mention.target.as_ref();
        target.is_some_and(|node| topics.has_node(node))
    });
    if !topics.deleted_names.is_empty() {
        // A mention of a deleted symbol has no target any more, so only its name can tell.
        for mention in plans.graph.mentions_in(&plans.document_paths())? {
            if mention.target.is_none() && topics.has_deleted_name_of(&mention) {
                mentions.push(mention);
            }
        }
    }
    mentions.sort_by_key(|mention| (mention.path.clone(), mention.line));
    Ok(mentions)
}

fn docs_about(
    plans: &PlanReader<'_>,
    topics: &Topics,
    mentions: &[Mention],
) -> Result<List<Touch>> {
    let mut by_page = BTreeMap::new();
    // A mention of a symbol says more than a pointer at its file, so the first of those wins.
    for mention in mentions {
        let target = match &mention.target {
            Some(node) if node.is_file() => continue,
            Some(node) => node.path.to_string(),
            None => mention.text.clone(),
        };
        by_page.entry(mention.path.clone()).or_insert(Pointer {
            line: mention.line,
            target,
            class: EdgeClass::Symbol,
        });
    }
    for edge in plans.graph.document_edges(Some(&topics.paths()))? {
        if topics.has_target_of(&edge) {
            by_page.entry(edge.referrer).or_insert(Pointer {
                line: edge.line,
                target: edge.target.to_string(),
                class: edge.class,
            });
        }
    }
    let relevance = plans.relevance()?;
    by_page.retain(|page, pointer| {
        let is_in_a_plan = plans.index.at(page, pointer.line).is_some();
        !is_in_a_plan && relevance.admits(page, pointer.line, &pointer.target)
    });
    let touch = |(page, pointer): (Name, Pointer)| {
        plans.touch(&page, pointer.line, &pointer.target, pointer.class.name())
    };
    let list = plans.page.cut(by_page.into_iter().collect());
    list.convert(|shown| shown.into_iter().map(touch).collect())
}
