//! The `plan` class: plans, all other Markdown, and their links to code.

use std::collections::BTreeSet;
use std::time::SystemTime;

use extract::{MentionResolver, PlanFolders, Pointers, extract_document, is_document};
use graph::sqlite::{
    PLAN_SCHEMA, PackedDocument, PlanWriter, Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph,
};
use graph::{CodeGraph, Name, PlanGraph};
use staleness::{Class, Manifest, Role, Selector, SkipReason, parallel};

use crate::file_store::{Bounds, FileStore, Survey, manifest_last_seen};
use crate::ingest::ingest;
use crate::stores::Stores;
use crate::target::{Comparison, Found, Job, Pace, Refreshed, SOME_TIME_AGO, Target};
use crate::{HealError, Healer, Phase, Work};

/// One state of the plan graph, as the heal entry returned it.
pub struct PlanView {
    pub(crate) stores: Stores<SqlitePlanGraph>,
    pub(crate) survey: Option<Survey>,
}

impl PlanView {
    /// The graph.
    pub fn graph(&self) -> &dyn PlanGraph {
        match &self.stores {
            Stores::Local(local) => local,
            Stores::Mirrored(_, server) | Stores::Remote(server) => server,
        }
    }

    /// The text of the document at `path` as it was indexed. Only a checkout has it.
    pub fn source(&self, path: &str) -> graph::Result<String> {
        self.stores
            .local()
            .map_or(Ok(String::new()), |local| local.source(path))
    }

    /// The documents and folders that were left out.
    pub fn skipped(&self) -> graph::Result<Vec<(String, SkipReason)>> {
        let stored = self.stores.local().map(|local| &*local.0);
        Ok(manifest_last_seen(self.survey.as_ref(), stored)?.skipped())
    }
}

struct PlanSelector(Bounds);

impl Selector for PlanSelector {
    fn role(&self, path: &str) -> Option<Role> {
        let is_read = is_document(path) && self.0.filter.admits(path);
        // A page can point at any file, so every name counts.
        (!self.0.shuts_out(path)).then_some(if is_read { Role::Read } else { Role::Name })
    }

    fn enters(&self, path: &str) -> bool {
        self.0.enters(path)
    }

    fn is_input(&self, _: &str, _: &[u8]) -> bool {
        true
    }

    fn size_limit(&self) -> u64 {
        self.0.size_limit
    }
}

/// What a stored plan graph took from the code graph. It is kept as the revision's `basis`.
struct Basis<'a> {
    head: &'a str,
    extractor: &'a str,
    /// A hash of which symbols there were. While it holds, so do all mentions of symbols.
    outline: &'a str,
}

impl<'a> Basis<'a> {
    fn of(revision: &'a Revision) -> Self {
        let mut parts = revision.basis.split(' ');
        let [head, extractor, outline] = [(); 3].map(|()| parts.next().unwrap_or_default());
        Self {
            head,
            extractor,
            outline,
        }
    }
}

pub(crate) struct PlanTarget<'a> {
    store: FileStore<'a>,
    code: &'a SqliteCodeGraph,
}

impl<'a> PlanTarget<'a> {
    pub fn new(healer: &'a Healer<'a>, code: &'a SqliteCodeGraph) -> Self {
        let folders = healer.workspace.settings().plan_dirs.join("\n");
        Self {
            store: FileStore::new(healer, Class::Plan, &PLAN_SCHEMA, folders),
            code,
        }
    }

    fn selector(&self) -> Result<PlanSelector, HealError> {
        self.store.bounds().map(PlanSelector)
    }

    /// Assembles all plans anew. One file can change another plan's dependencies.
    fn assemble(&self, writer: &PlanWriter, folders: &PlanFolders) -> graph::Result<()> {
        let paths = writer
            .document_paths()?
            .into_iter()
            .filter(|path| folders.may_hold_a_plan(path));
        let outlines = paths.map(|path| Ok((path.clone(), writer.outline(&path)?)));
        writer.put_plans(&folders.assemble(&outlines.collect::<graph::Result<_>>()?))
    }

    fn link(
        &self,
        writer: &PlanWriter,
        paths: BTreeSet<Name>,
        files: &Manifest,
        pace: Pace<'_>,
    ) -> Result<usize, HealError> {
        if paths.is_empty() {
            return Ok(0);
        }
        let documents = paths
            .into_iter()
            .map(|path| Ok((writer.pointers(&path)?, path)));
        let documents: Vec<(Pointers, Name)> = documents.collect::<graph::Result<_>>()?;
        let names: BTreeSet<_> = documents
            .iter()
            .flat_map(|(pointers, _)| pointers.names())
            .collect();
        let symbols = self
            .code
            .symbols_named(&Vec::from_iter(names))
            .map_err(HealError::of_dependency)?;
        let inputs = files.files().filter(|(_, content)| content.is_input());
        let resolver = MentionResolver::new(inputs.map(|(path, _)| path).collect(), symbols);
        pace.progress.begin(Phase::Linking, documents.len());
        parallel::for_each(
            &documents,
            || (),
            |(), (pointers, path)| resolver.link(path, pointers),
            |(_, path), links| {
                writer.put_links(path, &links)?;
                pace.step()
            },
        )?;
        Ok(documents.len())
    }
}

impl Target for PlanTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Survey;
    type View = PlanView;

    fn class(&self) -> Class {
        Class::Plan
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError> {
        self.store.open()
    }

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Survey>, HealError> {
        let (basis, code) = (Basis::of(stored.revision()), &self.code.0);
        let is_behind = !self.rests_on_views_in_use(stored.revision());
        let mut comparison = self.store.compare(stored, &self.selector()?, is_behind)?;
        if is_behind {
            let since = code
                .departure_from(basis.head)
                .ok()
                .flatten()
                .unwrap_or(SOME_TIME_AGO);
            comparison.outdated_since.get_or_insert(since);
        }
        Ok(comparison)
    }

    fn rests_on_views_in_use(&self, stored: &Revision) -> bool {
        let (basis, code) = (Basis::of(stored), self.code.0.revision());
        (basis.head, basis.extractor) == (&code.head, &code.extractor)
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, mut job: Job<'_, Survey>) -> Result<Refreshed, HealError> {
        let (previous, pace, settings) = (job.previous, job.pace, self.store.settings());
        let (selector, mut spare) = (self.selector()?, None);
        let begun = self.store.begin(&mut job, &mut spare, &selector)?;
        let (writer, scan) = (PlanWriter(begun.transaction), &mut begun.survey.scan);
        let mut touched = BTreeSet::<Name>::new();
        let mut has_other_plans =
            previous.is_none_or(|previous| !self.store.has_selection_of(previous));
        let folders = PlanFolders::new(&settings.plan_dirs);
        let extracted_files = ingest(
            &settings.root,
            scan,
            &selector,
            pace,
            pack,
            |path, packed| {
                has_other_plans |= folders.may_hold_a_plan(path);
                match packed {
                    Some(packed) => {
                        touched.insert(path.into());
                        writer.put_document(path, &packed, SystemTime::now())
                    }
                    None => writer.remove_document(path),
                }
            },
        )?;
        if has_other_plans {
            self.assemble(&writer, &folders)?;
        }

        let code = self.code.0.revision();
        let outline = self
            .code
            .outline()
            .map_err(HealError::of_dependency)?
            .to_string();
        let has_other_symbols = previous
            .map(Basis::of)
            .is_none_or(|old| (old.outline, old.extractor) != (&outline, &code.extractor));
        let has_other_files = scan
            .changes()
            .iter()
            .any(|change| change.is_new || change.is_deleted);
        let to_link = if has_other_symbols || has_other_files {
            writer.document_paths()?
        } else {
            touched
        };
        let linked_files = self.link(&writer, to_link, scan.manifest(), pace)?;
        let basis = format!("{} {} {outline}", code.head, code.extractor);
        self.store
            .commit(writer.0, begun.past, begun.survey, basis)?;
        Ok(Refreshed {
            work: Work {
                extracted_files,
                linked_files,
                ..Work::default()
            },
            warning: begun.warning,
        })
    }

    fn tidy(&self, stored: &Revision, survey: &Survey) -> Result<(), HealError> {
        self.store.tidy(stored, survey)
    }

    fn view(&self, stored: Self::Stored, survey: Option<Survey>) -> PlanView {
        PlanView {
            stores: Stores::Local(SqlitePlanGraph(stored)),
            survey,
        }
    }
}

fn pack((): &mut (), path: &str, text: &str) -> graph::Result<Option<PackedDocument>> {
    let facts = extract_document(path, text);
    PackedDocument::new(&facts.title, text, &facts.outline, &facts.pointers).map(Some)
}
