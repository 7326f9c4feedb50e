//! Makes a package from the two graphs. It knows nothing of stamps or files.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use graph::naming::is_test;
use graph::sqlite::SqlitePlanGraph;
use graph::{
    CodeGraph, EdgeKind, Name, NodeId, Place, Plan, PlanGraph, PlanIndex, Result, Section, Stage,
};

use super::content::{
    MentionedSymbol, OpenItem, Package, RelatedDoc, RelatedSection, SectionSummary,
    UnresolvedMention,
};

const MOST_ITEMS: usize = 40;
const MOST_SYMBOLS: usize = 30;
const MOST_RELATED: usize = 15;
const MOST_NEIGHBOURS: usize = 5;
const LONGEST_TEXT: usize = 600;

pub(super) struct Generator<'a> {
    pub code: &'a dyn CodeGraph,
    pub graph: &'a SqlitePlanGraph,
    pub index: &'a PlanIndex<'a>,
    pub plan: &'a Plan,
    pub section: &'a Section,
}

/// Counts what is left out of each list.
#[derive(Default)]
struct Truncation(BTreeMap<String, usize>);

impl Truncation {
    fn keep<T>(&mut self, list: &str, most: usize, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut all = all.into_iter();
        let kept = all.by_ref().take(most).collect();
        let left_out = all.count();
        if left_out > 0 {
            *self.0.entry(list.to_owned()).or_default() += left_out;
        }
        kept
    }

    fn text(&mut self, text: &str) -> String {
        self.keep("characters", LONGEST_TEXT, text.chars())
            .into_iter()
            .collect()
    }
}

impl Generator<'_> {
    pub fn generate(&self) -> Result<Package> {
        let section = self.section;
        let mut cut = Truncation::default();
        let mut mentions = self
            .graph
            .mentions_in(std::slice::from_ref(&section.path))?;
        mentions.retain(|mention| (section.line..=section.end_line).contains(&mention.line));
        let targets = first_of_each(mentions.iter().filter_map(|mention| mention.target.clone()));
        let files = first_of_each(targets.iter().map(|target| target.path.clone()));
        let mut code_files = files.clone();
        code_files.retain(|path| !path.ends_with('/') && !documents::is_document(path));

        let mut seen = BTreeSet::new();
        let mut unresolved = Vec::new();
        for mention in &mentions {
            if mention.target.is_none() && seen.insert(&mention.text) {
                unresolved.push(UnresolvedMention {
                    text: mention.text.clone(),
                    line: mention.line,
                    candidates: mention.candidates.clone(),
                });
            }
        }
        let blockers = self.index.blockers_of(&section.id).iter();
        let blockers = blockers
            .filter_map(|id| self.index.get(id))
            .filter(Place::is_open);
        let criteria = cut.keep("success_criteria", MOST_RELATED, &section.success_criteria);
        Ok(Package {
            plan: self.plan.name.to_string(),
            section: summary(Place {
                plan: self.plan,
                section: Some(section),
            }),
            goal: cut.text(&section.goal),
            success_criteria: criteria.into_iter().map(|text| cut.text(text)).collect(),
            open_items: cut.keep("open_items", MOST_ITEMS, self.open_items()?),
            blockers: cut.keep("blockers", MOST_RELATED, blockers.map(summary)),
            files: cut.keep("files", MOST_ITEMS, files.iter().map(ToString::to_string)),
            symbols: self.symbols(&targets, &mut cut)?,
            docs: cut.keep("docs", MOST_RELATED, self.docs(&code_files)?),
            related_sections: cut.keep(
                "related_sections",
                MOST_RELATED,
                self.related_sections(&code_files)?,
            ),
            unresolved: cut.keep("unresolved", MOST_ITEMS, unresolved),
            cut: cut.0,
        })
    }

    fn open_items(&self) -> Result<Vec<OpenItem>> {
        let items = self
            .graph
            .work_items_in(&self.plan.name, &self.section.id)?;
        let items = items.into_iter().filter(|item| item.stage.is_open());
        let items = items.map(|item| OpenItem {
            text: item.text,
            stage: item.stage,
            line: item.line,
        });
        let bugs = self
            .plan
            .bugs
            .iter()
            .filter(|bug| bug.section == self.section.id && bug.is_open);
        let bugs = bugs.map(|bug| OpenItem {
            text: format!("{}: {}", bug.key, bug.title),
            stage: Stage::NotStarted,
            line: bug.line,
        });
        Ok(bugs.chain(items).collect())
    }

    fn symbols(&self, targets: &[NodeId], cut: &mut Truncation) -> Result<Vec<MentionedSymbol>> {
        let mut symbols = self.code.symbols(targets)?;
        // Functions and types come first, because a bare word often happens to name some field.
        symbols.sort_by_cached_key(|symbol| {
            let is_minor = !symbol.kind.is_function() && !symbol.kind.is_type();
            (
                is_minor,
                targets.iter().position(|target| *target == symbol.id),
            )
        });
        let symbols = cut.keep("symbols", MOST_SYMBOLS, symbols);
        let ids: Vec<_> = symbols.iter().map(|symbol| symbol.id.clone()).collect();
        let uses = self
            .code
            .edges_into(&ids, &[EdgeKind::Calls, EdgeKind::References])?;
        let calls = self.code.calls_from(&ids)?.edges;
        let mut described = Vec::new();
        for symbol in symbols {
            let uses = || uses.iter().filter(|edge| edge.to == symbol.id);
            let callers =
                uses().filter(|edge| edge.kind == EdgeKind::Calls && !is_test(&edge.from));
            let tests = uses().map(|edge| &edge.from).filter(|from| is_test(from));
            let callees = calls.iter().filter(|edge| edge.from == symbol.id);
            let mut keep = |list, ids: BTreeSet<&NodeId>| {
                cut.keep(
                    list,
                    MOST_NEIGHBOURS,
                    ids.into_iter().map(ToString::to_string),
                )
            };
            described.push(MentionedSymbol {
                callers: keep("callers", callers.map(|edge| &edge.from).collect()),
                callees: keep("callees", callees.map(|edge| &edge.to).collect()),
                tests: keep("tests", tests.collect()),
                id: symbol.id.to_string(),
                name: symbol.name.to_string(),
                kind: symbol.kind,
                path: symbol.id.path.to_string(),
                line: symbol.line,
                signature: symbol.signature,
            });
        }
        Ok(described)
    }

    /// Those that share the most files come first.
    fn docs(&self, files: &[Name]) -> Result<Vec<RelatedDoc>> {
        let mut edges = self.graph.document_edges(Some(files))?;
        edges.retain(|edge| self.index.at(&edge.referrer, edge.line).is_none());
        let mut pages: Vec<_> = edges
            .chunk_by(|left, right| left.referrer == right.referrer)
            .collect();
        pages.sort_by_key(|edges| Reverse(edges.len()));
        let page = |edges: &[graph::DocumentEdge]| {
            let best = edges.iter().min_by_key(|edge| (edge.class, edge.line))?;
            Some(RelatedDoc {
                path: best.referrer.to_string(),
                line: best.line,
                class: best.class,
                shared: edges
                    .iter()
                    .take(MOST_NEIGHBOURS)
                    .map(|edge| edge.target.to_string())
                    .collect(),
            })
        };
        Ok(pages.into_iter().filter_map(page).collect())
    }

    /// Open ones come first, then those that share the most files.
    fn related_sections(&self, files: &[Name]) -> Result<Vec<RelatedSection>> {
        let mut shared = BTreeMap::<Name, (Place<'_>, BTreeSet<Name>)>::new();
        for mention in self.graph.mentions_of(files)? {
            if let Some(place) = self.index.at(&mention.path, mention.line)
                && place
                    .section
                    .is_some_and(|other| other.id != self.section.id)
            {
                let (_, paths) = shared
                    .entry(place.id().clone())
                    .or_insert((place, BTreeSet::new()));
                paths.extend(mention.target.map(|target| target.path));
            }
        }
        let mut related: Vec<_> = shared.into_values().collect();
        related.sort_by_key(|(place, paths)| (!place.is_open(), Reverse(paths.len())));
        let describe = |(place, paths): (Place<'_>, BTreeSet<Name>)| RelatedSection {
            section: summary(place),
            shared: paths
                .iter()
                .take(MOST_NEIGHBOURS)
                .map(ToString::to_string)
                .collect(),
        };
        Ok(related.into_iter().map(describe).collect())
    }
}

fn summary(place: Place<'_>) -> SectionSummary {
    SectionSummary {
        id: place.id().to_string(),
        title: place.title().chars().take(LONGEST_TEXT).collect(),
        status: place.status().to_owned(),
        path: place.position().0.to_string(),
    }
}

fn first_of_each<T: Ord + Clone>(all: impl Iterator<Item = T>) -> Vec<T> {
    let mut seen = BTreeSet::new();
    all.filter(|item| seen.insert(item.clone())).collect()
}
