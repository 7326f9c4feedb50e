//! The `code` class.

mod linking;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::SystemTime;

use extract::{Extractor, FileKind};
use graph::CodeGraph;
use graph::sqlite::{CODE_SCHEMA, CodeWriter, PackedFile, Revision, Snapshot, SqliteCodeGraph};
use staleness::{Class, Manifest, Role, Selector};

use crate::file_store::{Bounds, FileStore, Survey, manifest_last_seen};
use crate::ingest::ingest;
use crate::stores::Stores;
use crate::target::{Comparison, Found, Job, Refreshed, Target};
use crate::{HealError, Healer, Work};

/// One state of the code graph, as the heal entry returned it.
pub struct CodeView {
    pub(crate) stores: Stores<SqliteCodeGraph>,
    pub(crate) survey: Option<Survey>,
}

impl CodeView {
    /// The graph.
    pub fn graph(&self) -> &dyn CodeGraph {
        match &self.stores {
            Stores::Local(local) => local,
            Stores::Mirrored(_, server) | Stores::Remote(server) => server,
        }
    }

    /// The same graph from the local store, if there is one: for bulk that needn't cross a network.
    pub fn nearest(&self) -> &dyn CodeGraph {
        match self.stores.local() {
            Some(local) => local,
            None => self.graph(),
        }
    }

    /// The first `most` files of which a syntax error or a limit may have left part out.
    pub fn partial_files(&self, most: usize) -> graph::Result<Vec<graph::Name>> {
        (self.stores.local()).map_or(Ok(Vec::new()), |local| local.partial_files(most))
    }

    /// The files in which `name` stands at a place that could not be parsed.
    pub fn files_with_unparsed(&self, name: &str) -> graph::Result<BTreeSet<graph::Name>> {
        let key = extract::key_of_unparsed(name);
        (self.stores.local()).map_or(Ok(BTreeSet::new()), |local| local.files_declaring(key))
    }

    /// The files of the work tree as last seen, with those that were skipped or can't be read.
    pub fn manifest(&self) -> graph::Result<Cow<'_, Manifest>> {
        let stored = self.stores.local().map(|local| &*local.0);
        manifest_last_seen(self.survey.as_ref(), stored)
    }
}

struct CodeSelector(Bounds);

impl Selector for CodeSelector {
    fn role(&self, path: &str) -> Option<Role> {
        let filter = &self.0.filter;
        match extract::classify(path) {
            Some(FileKind::Source) => filter.admits(path).then_some(Role::Read),
            // `include = ["src"]` must not lose the `tsconfig.json` that `src` depends on.
            Some(FileKind::Project) => (!self.0.shuts_out(path)).then_some(Role::Read),
            None => extract::unread_language(path).and(filter.admits(path).then_some(Role::Note)),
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

pub(crate) struct CodeTarget<'a>(FileStore<'a>);

impl<'a> CodeTarget<'a> {
    pub fn new(healer: &'a Healer<'a>) -> Self {
        Self(FileStore::new(
            healer,
            Class::Code,
            &CODE_SCHEMA,
            String::new(),
        ))
    }

    fn selector(&self) -> Result<CodeSelector, HealError> {
        self.0.bounds().map(CodeSelector)
    }
}

impl Target for CodeTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Survey;
    type View = CodeView;

    fn class(&self) -> Class {
        Class::Code
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError> {
        self.0.open()
    }

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Survey>, HealError> {
        self.0.compare(stored, &self.selector()?, false)
    }

    fn discard(&self) -> Result<(), HealError> {
        self.0.discard()
    }

    fn refresh(&self, mut job: Job<'_, Survey>) -> Result<Refreshed, HealError> {
        let pace = job.pace;
        let (selector, mut spare) = (self.selector()?, None);
        let begun = self.0.begin(&mut job, &mut spare, &selector)?;
        let mut writer = CodeWriter::new(begun.transaction)?;
        let root = &self.0.settings().root;
        let scan = &mut begun.survey.scan;
        let work =
            Work {
                extracted_files: ingest(root, scan, &selector, pace, pack, |path, packed| {
                    match packed {
                        Some(packed) => writer.put_file(path, packed, SystemTime::now()),
                        None => writer.remove_file(path),
                    }
                })?,
                linked_files: linking::link_affected(&mut writer, pace)?,
                ..Work::default()
            };
        self.0
            .commit(writer.finish()?, begun.past, begun.survey, String::new())?;
        let warning = begun.warning;
        Ok(Refreshed { work, warning })
    }

    fn tidy(&self, stored: &Revision, survey: &Survey) -> Result<(), HealError> {
        self.0.tidy(stored, survey)
    }

    fn view(&self, stored: Self::Stored, survey: Option<Survey>) -> CodeView {
        CodeView {
            stores: Stores::Local(SqliteCodeGraph(stored)),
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
