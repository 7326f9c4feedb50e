//! The `plan` class: plans, all other pages, and their links to code.

use std::collections::BTreeMap;
use std::time::SystemTime;

use documents::{PlanFolders, extract_document, is_document, is_plain_text};
use graph::PlanGraph;
use graph::sqlite::{
    PackedDocument, PlanWriter, Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph,
};
use neo4j::ServerGraph;
use serde::{Deserialize, Serialize};
use staleness::{Class, Role, Selector, SkipReason, Work};

use super::file_store::{Bounds, FileStore, Survey, manifest_last_seen};
use super::ingest::ingest;
use super::location::Location;
use super::plan_links::{Edits, Linking, Symbols};
use crate::entry::{Check, Comparison, Found, Job, Outdated, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::PLAN_FINGERPRINT;
use crate::stores::{basis_of, departure_from, written_basis};
use crate::workspace::Workspace;

/// One state of the plan graph, as the heal entry returned it.
pub struct PlanView {
    pub(super) location: Location<SqlitePlanGraph>,
    survey: Option<Survey>,
}

impl PlanView {
    pub(super) fn remote(server: ServerGraph) -> Self {
        Self {
            location: Location::Remote(server),
            survey: None,
        }
    }

    /// The graph.
    pub fn graph(&self) -> &dyn PlanGraph {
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

    /// The text of the document at `path` as it was indexed. Only a checkout has it.
    pub fn source(&self, path: &str) -> graph::Result<String> {
        match self.location.local() {
            Some(local) => local.source(path),
            None => Ok(String::new()),
        }
    }

    /// The documents and folders that were left out.
    pub fn skipped(&self) -> graph::Result<Vec<(String, SkipReason)>> {
        let stored = self.location.local().map(|local| &*local.0);
        Ok(manifest_last_seen(self.survey.as_ref(), stored)?.skipped())
    }
}

struct PlanSelector(Bounds);

impl Selector for PlanSelector {
    fn role(&self, path: &str) -> Option<Role> {
        if self.0.excludes(path) {
            None
        } else if is_document(path) && self.0.filter.admits(path) {
            Some(Role::Read)
        } else {
            // A page can point at any file, so every name counts.
            Some(Role::Name)
        }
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

/// What a stored plan graph took from the code graph.
#[derive(Default, Serialize, Deserialize)]
struct Basis {
    code_head: String,
    code_extractor: String,
    /// A hash of which symbols there were. While it holds, so do all mentions of symbols.
    outline: String,
}

impl Basis {
    fn symbols_since(&self, earlier: &Self) -> Symbols {
        if self.code_extractor != earlier.code_extractor {
            Symbols::Unrelated
        } else if self.outline != earlier.outline {
            Symbols::Changed
        } else {
            Symbols::Same
        }
    }
}

pub(super) struct PlanTarget<'a> {
    store: FileStore<'a>,
    code: &'a SqliteCodeGraph,
}

impl<'a> PlanTarget<'a> {
    pub fn new(workspace: &'a Workspace, code: &'a SqliteCodeGraph) -> Self {
        let folders = workspace.settings().plan_dirs.join("\n");
        Self {
            store: FileStore::new(workspace, Class::Plan, PLAN_FINGERPRINT, folders),
            code,
        }
    }

    fn selector(&self) -> Result<PlanSelector, HealError> {
        self.store.bounds().map(PlanSelector)
    }

    /// What a refresh takes from the code graph now.
    fn basis(&self) -> Result<Basis, HealError> {
        let code = self.code.0.revision();
        let outline = self.code.outline().map_err(HealError::of_dependency)?;
        Ok(Basis {
            code_head: code.head.clone(),
            code_extractor: code.extractor.clone(),
            outline: outline.to_string(),
        })
    }
}

/// Assembles all plans anew. One file can change another plan's dependencies.
fn assemble(writer: &PlanWriter, folders: &PlanFolders) -> graph::Result<()> {
    let mut outlines = BTreeMap::new();
    for path in writer.document_paths()? {
        if folders.may_hold_a_plan(&path) {
            let outline = writer.outline(&path)?;
            outlines.insert(path, outline);
        }
    }
    writer.put_plans(&folders.assemble(&outlines))
}

impl Target for PlanTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Survey;
    type View = PlanView;

    fn class(&self) -> Class {
        Class::Plan
    }

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        self.store.open(check)
    }

    fn compare(
        &self,
        stored: &Self::Stored,
        mut check: Check,
    ) -> Result<Comparison<Survey>, HealError> {
        let is_behind = !self.rests_on_views_in_use(stored.revision());
        // Linking the documents again takes the list of files.
        check.needs_manifest |= is_behind;
        let mut comparison = self.store.compare(stored, &self.selector()?, check)?;
        if is_behind && comparison.outdated.is_none() {
            let basis: Basis = basis_of(stored.revision());
            comparison.outdated = Some(Outdated {
                cause: "the code graph has changed",
                since: departure_from(&self.code.0, &basis.code_head),
            });
        }
        Ok(comparison)
    }

    fn rests_on_views_in_use(&self, stored: &Revision) -> bool {
        let basis: Basis = basis_of(stored);
        let code = self.code.0.revision();
        basis.code_head == code.head && basis.code_extractor == code.extractor
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, mut job: Job<'_, Survey>) -> Result<Refreshed, HealError> {
        let previous = job.previous;
        let monitor = job.monitor;
        let settings = self.store.settings();
        let selector = self.selector()?;
        let mut spare = None;
        let begun = self.store.begin(&mut job, &mut spare, &selector)?;
        let writer = PlanWriter(begun.transaction);
        let scan = &mut begun.survey.scan;

        let folders = PlanFolders::new(&settings.plan_dirs);
        let mut has_other_plans = previous.is_none_or(|old| !self.store.has_selection_of(old));
        let mut edits = Edits::default();
        let store_file = |path: &str, packed: Option<PackedDocument>| {
            has_other_plans |= folders.may_hold_a_plan(path);
            let Some(packed) = packed else {
                edits.removed.push(path.into());
                return writer.remove_document(path);
            };
            edits.written.insert(path.into());
            writer.put_document(path, &packed, SystemTime::now())
        };
        let extracted_files = ingest(&settings.root, scan, &selector, monitor, pack, store_file)?;
        if has_other_plans {
            assemble(&writer, &folders)?;
        }

        let basis = self.basis()?;
        let old_basis: Basis = previous.map(basis_of).unwrap_or_default();
        let linking = Linking {
            writer: &writer,
            code: self.code,
            scan,
            monitor,
        };
        let linked_files = linking.run(edits, basis.symbols_since(&old_basis))?;
        self.store.commit(
            writer.0,
            begun.replaced,
            begun.survey,
            written_basis(&basis)?,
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

    fn view(&self, stored: Self::Stored, survey: Option<Survey>) -> PlanView {
        PlanView {
            location: Location::of(SqlitePlanGraph(stored)),
            survey,
        }
    }
}

fn pack((): &mut (), path: &str, text: &str) -> graph::Result<Option<PackedDocument>> {
    if is_plain_text(path, text) {
        return Ok(None);
    }
    let facts = extract_document(path, text);
    PackedDocument::new(&facts.title, text, &facts.outline, &facts.pointers).map(Some)
}
