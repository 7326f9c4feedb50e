//! Reads that the sections of a plan share, so that packaging all of them reads each thing once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use documents::ItemSource;
use graph::sqlite::SqlitePlanGraph;
use graph::{Document, DocumentEdge, Mention, Name, PlanGraph, Result, paths};

use super::content::PlanDocument;

/// After this many sections, reading all links once costs less than reading some for each.
const SECTIONS_BEFORE_READING_ALL: usize = 16;

/// What points at some files.
#[derive(Debug, Default)]
pub(super) struct Links {
    pub mentions: Vec<Mention>,
    /// These are sorted by referrer and target.
    pub edges: Vec<DocumentEdge>,
}

/// The file that holds a section.
#[derive(Debug)]
pub(super) struct Page {
    /// It is empty unless the file is Markdown.
    pub source: ItemSource,
    /// These are in the order of their lines.
    mentions: Vec<Mention>,
}

impl Page {
    /// The mentions from line `first` to line `last`.
    pub fn mentions_between(&self, first: u32, last: u32) -> &[Mention] {
        let rest = &self.mentions[self
            .mentions
            .partition_point(|mention| mention.line < first)..];
        &rest[..rest.partition_point(|mention| mention.line <= last)]
    }
}

/// What one request has read. Its clones share that.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadCache(Arc<Mutex<Reads>>);

#[derive(Debug, Default)]
struct Reads {
    /// The head and basis of the plan graph that was read.
    revision: (String, String),
    last_page: Option<(Name, Arc<Page>)>,
    documents: Option<Arc<[Document]>>,
    link_reads: usize,
    links_by_target: Option<BTreeMap<Name, Links>>,
    last_siblings: Option<(Name, Vec<PlanDocument>)>,
}

impl ReadCache {
    fn with_reads<T>(&self, graph: &SqlitePlanGraph, work: impl FnOnce(&mut Reads) -> T) -> T {
        let mut reads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let revision = graph.0.revision();
        let revision = (revision.head.clone(), revision.basis.clone());
        if reads.revision != revision {
            *reads = Reads {
                revision,
                ..Reads::default()
            };
        }
        work(&mut reads)
    }

    pub(super) fn page(&self, graph: &SqlitePlanGraph, path: &Name) -> Result<Arc<Page>> {
        self.with_reads(graph, |reads| {
            if let Some((last_path, page)) = &reads.last_page
                && last_path == path
            {
                return Ok(page.clone());
            }
            let mut source = ItemSource::default();
            let extension = paths::extension(path).to_ascii_lowercase();
            if matches!(&*extension, "md" | "markdown" | "mdx") {
                source = ItemSource::new(&graph.source(path)?);
            }
            let mut mentions = graph.mentions_in(std::slice::from_ref(path))?;
            mentions.sort_by_key(|mention| mention.line);
            let page = Arc::new(Page { source, mentions });
            reads.last_page = Some((path.clone(), page.clone()));
            Ok(page)
        })
    }

    /// The documents beside `plan`, which `find` is asked for once.
    pub(super) fn siblings(
        &self,
        graph: &SqlitePlanGraph,
        plan: &Name,
        find: impl FnOnce() -> Vec<PlanDocument>,
    ) -> Vec<PlanDocument> {
        self.with_reads(graph, |reads| {
            if let Some((last_plan, siblings)) = &reads.last_siblings
                && last_plan == plan
            {
                return siblings.clone();
            }
            let siblings = find();
            reads.last_siblings = Some((plan.clone(), siblings.clone()));
            siblings
        })
    }

    /// The mentions of `files` and of their symbols, and the edges into them.
    pub(super) fn links_to(&self, graph: &SqlitePlanGraph, files: &[Name]) -> Result<Links> {
        self.with_reads(graph, |reads| {
            reads.link_reads += 1;
            if reads.link_reads <= SECTIONS_BEFORE_READING_ALL {
                return Ok(Links {
                    mentions: graph.mentions_of(files)?,
                    edges: graph.document_edges(Some(files))?,
                });
            }
            let by_target = match &mut reads.links_by_target {
                Some(known) => known,
                unread => unread.insert(links_by_target(graph)?),
            };
            let mut links = Links::default();
            for file in BTreeSet::from_iter(files) {
                if let Some(found) = by_target.get(file) {
                    links.mentions.extend_from_slice(&found.mentions);
                    links.edges.extend_from_slice(&found.edges);
                }
            }
            // The sort is stable, so each page's edges stay in the order of their targets.
            links
                .edges
                .sort_by(|left, right| left.referrer.cmp(&right.referrer));
            Ok(links)
        })
    }

    /// Every document, sorted by path.
    pub(super) fn documents(&self, graph: &SqlitePlanGraph) -> Result<Arc<[Document]>> {
        self.with_reads(graph, |reads| {
            if let Some(documents) = &reads.documents {
                return Ok(documents.clone());
            }
            Ok(reads.documents.insert(graph.documents()?.into()).clone())
        })
    }
}

fn links_by_target(graph: &SqlitePlanGraph) -> Result<BTreeMap<Name, Links>> {
    let mut by_target = BTreeMap::<Name, Links>::new();
    for document in graph.document_graphs()? {
        for mention in document.links.mentions {
            if let Some(target) = &mention.target {
                let links = by_target.entry(target.path.clone()).or_default();
                links.mentions.push(mention);
            }
        }
        for edge in document.links.edges {
            let links = by_target.entry(edge.target.clone()).or_default();
            links.edges.push(edge);
        }
    }
    Ok(by_target)
}
