//! The `code` class.

mod credentials;
mod inputs;
mod linking;
mod replica;
mod variant;
mod view;

use std::time::SystemTime;

use graph::sqlite::{CodeWriter, Revision, Snapshot, SqliteCodeGraph};
use staleness::{Class, Work};

use inputs::{CodeSelector, pack};
pub(super) use replica::ReplicaTarget;
pub use variant::CodeVariant;
pub use view::CodeView;

use super::file_store::{FileStore, Survey};
use super::ingest::ingest;
use super::location::Location;
use crate::entry::{Check, Comparison, Found, Job, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::CODE_FINGERPRINT;
use crate::workspace::Workspace;

pub(super) struct CodeTarget<'a> {
    store: FileStore<'a>,
}

impl<'a> CodeTarget<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self {
            store: FileStore::new(workspace, Class::Code, CODE_FINGERPRINT, String::new()),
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
