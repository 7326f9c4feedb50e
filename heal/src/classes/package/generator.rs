//! Makes a package from the two graphs. It knows nothing of stamps, files or budgets.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use graph::sqlite::SqlitePlanGraph;
use graph::{CodeGraph, DocumentEdge, Mention, Name, Place, Plan, PlanIndex, Result, Section};

use super::cache::ReadCache;
use super::content::{Package, RelatedDoc, RelatedSection, SectionSummary};
use super::open_work::OpenWork;
use super::related::{cited_documents, in_order, siblings_of};
use super::symbols::{NamedCode, describe_symbols};
use super::truncation::{LONGEST_TEXT, MOST_NEIGHBOURS, Truncation};

const MOST_FILES: usize = 100;
const MOST_UNRESOLVED: usize = 100;
const MOST_RELATED: usize = 15;

pub(super) struct Generator<'a> {
    pub code: &'a dyn CodeGraph,
    pub graph: &'a SqlitePlanGraph,
    pub cache: &'a ReadCache,
    pub index: &'a PlanIndex<'a>,
    pub plan: &'a Plan,
    pub section: &'a Section,
}

impl Generator<'_> {
    pub fn generate(&self) -> Result<Package> {
        let section = self.section;
        let mut cut = Truncation::default();
        let page = self.cache.page(self.graph, &section.path)?;
        let items = self.graph.work_items_in(&self.plan.name, &section.id)?;
        let work = OpenWork::read(self.plan, section, items, &page);
        let open_items = work.open_items(&mut cut);
        let named = NamedCode::find(self.code, &work, &open_items)?;

        let files = first_of_each(named.files.into_iter().chain(named.background_files));
        let mut code_files = files.clone();
        code_files.retain(|path| !path.ends_with('/') && !documents::is_document(path));
        let links = self.cache.links_to(self.graph, &code_files)?;
        let documents = self.cache.documents(self.graph)?;
        let find_siblings = || siblings_of(self.index, self.plan, &documents);
        let mut related = self
            .cache
            .siblings(self.graph, &self.plan.name, find_siblings);
        related.extend(cited_documents(
            self.index, self.plan, section, &page, &documents,
        ));
        let related = in_order(related, section);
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
            goal: cut.text(&section.goal, LONGEST_TEXT),
            success_criteria: criteria
                .into_iter()
                .map(|text| cut.text(text, LONGEST_TEXT))
                .collect(),
            open_items,
            blockers: cut.keep("blockers", MOST_RELATED, blockers.map(summary)),
            finished: Some(work.finished()),
            related: Some(cut.keep("related", MOST_RELATED, related)),
            files: cut.keep("files", MOST_FILES, files.iter().map(ToString::to_string)),
            symbols: describe_symbols(self.code, named.symbols, &mut cut)?,
            docs: cut.keep("docs", MOST_RELATED, self.docs(links.edges)),
            related_sections: cut.keep(
                "related_sections",
                MOST_RELATED,
                self.related_sections(links.mentions),
            ),
            unresolved: cut.keep("unresolved", MOST_UNRESOLVED, named.unresolved),
            cut: cut.into_counts(),
        })
    }

    /// Those that share the most files come first.
    fn docs(&self, mut edges: Vec<DocumentEdge>) -> Vec<RelatedDoc> {
        edges.retain(|edge| self.index.at(&edge.referrer, edge.line).is_none());
        let mut pages: Vec<_> = edges
            .chunk_by(|left, right| left.referrer == right.referrer)
            .collect();
        pages.sort_by_key(|edges| Reverse(edges.len()));
        let page = |edges: &[DocumentEdge]| {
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
        pages.into_iter().filter_map(page).collect()
    }

    /// Open ones come first, then those that share the most files.
    fn related_sections(&self, mentions: Vec<Mention>) -> Vec<RelatedSection> {
        let mut shared = BTreeMap::<Name, (Place<'_>, BTreeSet<Name>)>::new();
        for mention in mentions {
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
        related.into_iter().map(describe).collect()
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
