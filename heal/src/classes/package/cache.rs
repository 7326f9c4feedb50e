//! Reads that the sections of a plan share, so that packaging all of them reads each thing once.

use std::sync::{Arc, Mutex, PoisonError};

use documents::ItemSource;
use graph::sqlite::SqlitePlanGraph;
use graph::{Document, Mention, Name, PlanGraph, Result, paths};

use super::content::PlanDocument;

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
