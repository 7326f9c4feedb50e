//! The `code` class.

mod linking;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::SystemTime;

use extract::{Extractor, FileKind};
use graph::CodeGraph;
use graph::sqlite::{CodeWriter, PackedFile, Revision, Snapshot, SqliteCodeGraph};
use neo4j::ServerGraph;
use staleness::{Class, Manifest, Role, Selector, Work};

use super::file_store::{Bounds, FileStore, Survey, manifest_last_seen};
use super::ingest::ingest;
use super::location::Location;
use crate::entry::{Check, Comparison, Found, Job, Refreshed, Target};
use crate::error::HealError;
use crate::workspace::Workspace;

/// One state of the code graph, as the heal entry returned it.
pub struct CodeView {
    pub(super) location: Location<SqliteCodeGraph>,
    survey: Option<Survey>,
}

impl CodeView {
    pub(super) fn remote(server: ServerGraph) -> Self {
        Self {
            location: Location::Remote(server),
            survey: None,
        }
    }

    /// The graph.
    pub fn graph(&self) -> &dyn CodeGraph {
        match &self.location {
            Location::Checkout {
                local,
                mirror: None,
            } => local,
            Location::Checkout {
                mirror: Some(server),
                ..
            }
            | Location::Remote(server) => server,
        }
    }

    /// The same graph from the local store, if there is one: for bulk that needn't cross a network.
    pub fn nearest(&self) -> &dyn CodeGraph {
        match self.location.local() {
            Some(local) => local,
            None => self.graph(),
        }
    }

    /// The first `most` files of which a syntax error or a limit may have left part out.
    pub fn partial_files(&self, most: usize) -> graph::Result<Vec<graph::Name>> {
        match self.location.local() {
            Some(local) => local.partial_files(most),
            None => Ok(Vec::new()),
        }
    }

    /// The files in which `name` stands at a place that could not be parsed.
    pub fn files_with_unparsed(&self, name: &str) -> graph::Result<BTreeSet<graph::Name>> {
        match self.location.local() {
            Some(local) => local.files_declaring(extract::key_of_unparsed(name)),
            None => Ok(BTreeSet::new()),
        }
    }

    /// The files of the work tree as last seen, with those that were skipped or can't be read.
    pub fn manifest(&self) -> graph::Result<Cow<'_, Manifest>> {
        let stored = self.location.local().map(|local| &*local.0);
        manifest_last_seen(self.survey.as_ref(), stored)
    }
}

struct CodeSelector(Bounds);

impl Selector for CodeSelector {
    fn role(&self, path: &str) -> Option<Role> {
        let bounds = &self.0;
        match extract::classify(path) {
            Some(FileKind::Source) if bounds.filter.admits(path) => Some(Role::Read),
            // `include = ["src"]` must not lose the `tsconfig.json` that `src` depends on.
            Some(FileKind::Project) if !bounds.excludes(path) => Some(Role::Read),
            None if extract::unread_language(path).is_some() && bounds.filter.admits(path) => {
                Some(Role::Note)
            }
            _ => None,
        }
    }

    fn enters(&self, path: &str) -> bool {
        self.0.enters(path)
    }

    fn is_input(&self, path: &str, bytes: &[u8]) -> bool {
        extract::is_input(path, bytes)
    }

    fn size_limit(&self) -> u64 {
        self.0.size_limit
    }
}

pub(super) struct CodeTarget<'a> {
    store: FileStore<'a>,
}

impl<'a> CodeTarget<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            store: FileStore::new(workspace, Class::Code, extract::FINGERPRINT, String::new()),
        }
    }

    fn selector(&self) -> Result<CodeSelector, HealError> {
        self.store.bounds().map(CodeSelector)
    }
}

impl Target for CodeTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Survey;
    type View = CodeView;

    fn class(&self) -> Class {
        Class::Code
    }

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        self.store.open(check)
    }

    fn compare(
        &self,
        stored: &Self::Stored,
        check: Check,
    ) -> Result<Comparison<Survey>, HealError> {
        self.store.compare(stored, &self.selector()?, check)
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, mut job: Job<'_, Survey>) -> Result<Refreshed, HealError> {
        let monitor = job.monitor;
        let selector = self.selector()?;
        let mut spare = None;
        let begun = self.store.begin(&mut job, &mut spare, &selector)?;
        let mut writer = CodeWriter::new(begun.transaction)?;
        let store_file = |path: &str, packed| match packed {
            Some(packed) => writer.put_file(path, packed, SystemTime::now()),
            None => writer.remove_file(path),
        };
        let root = &self.store.settings().root;
        let scan = &mut begun.survey.scan;
        let extracted_files = ingest(root, scan, &selector, monitor, pack, store_file)?;
        let linked_files = linking::link_affected(&mut writer, monitor)?;
        self.store.commit(
            writer.finish()?,
            begun.replaced,
            begun.survey,
            String::new(),
        )?;
        Ok(Refreshed {
            work: Work {
                extracted_files,
                linked_files,
                ..Work::default()
            },
            warning: begun.warning,
        })
    }

    fn store_new_keys(&self, stored: &Revision, survey: &Survey) -> Result<(), HealError> {
        self.store.store_new_stat_keys(stored, survey)
    }

    fn view(&self, stored: Self::Stored, survey: Option<Survey>) -> CodeView {
        CodeView {
            location: Location::of(SqliteCodeGraph(stored)),
            survey,
        }
    }
}

fn pack(extractor: &mut Extractor, path: &str, text: &str) -> graph::Result<Option<PackedFile>> {
    let Some(extraction) = extractor.extract(path, text) else {
        return Ok(None);
    };
    let packed = PackedFile::project_file(&extraction.declarations, extraction.is_partial)?;
    Ok(Some(match extraction.source {
        Some(source) => {
            packed.with_source(source.language, text, &source.symbols, &source.facts)?
        }
        None => packed,
    }))
}
