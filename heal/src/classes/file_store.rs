//! What all classes that are built from files share: a database with a manifest in it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use graph::sqlite::{Revision, Snapshot, Transaction};
use settings::{PathFilter, Settings};
use staleness::{Class, Digest, Manifest, Scan, Selector, WorkTree};

use super::borrowing;
use crate::entry::{Check, Comparison, Found, Job, Outdated};
use crate::error::HealError;
use crate::state::{FOLDER_NAME, SIDECAR_ENDING};
use crate::stores::{schema_of, stored_manifest};
use crate::watch::WatchHint;
use crate::workspace::Workspace;

/// These are several times what a refresh costs on a slow core, so that what is tried inline fits.
const COST_PER_REFRESH: Duration = Duration::from_millis(20);
const COST_PER_FILE: Duration = Duration::from_micros(500);
const COST_PER_KILOBYTE: Duration = Duration::from_millis(1);

/// The settings that choose files, in the form that a [`Selector`] needs.
pub(super) struct Bounds {
    pub filter: PathFilter,
    pub size_limit: u64,
    /// The state folder's path, if it is inside the root.
    state_folder: Option<String>,
}

impl Bounds {
    pub fn of(workspace: &Workspace) -> Result<Self, HealError> {
        let settings = workspace.settings();
        let inside = workspace.state_folder().strip_prefix(&settings.root);
        Ok(Self {
            filter: PathFilter::new(settings).map_err(HealError::Other)?,
            size_limit: settings.max_file_size,
            state_folder: inside.ok().map(|path| path.to_string_lossy().into_owned()),
        })
    }

    /// Whether no class may even look at the file at `path`. Our own output must change no head.
    pub fn excludes(&self, path: &str) -> bool {
        path.ends_with(SIDECAR_ENDING) || self.filter.excludes(path)
    }

    pub fn enters(&self, folder: &str) -> bool {
        graph::paths::file_name(folder) != FOLDER_NAME
            && self.state_folder.as_deref() != Some(folder)
            && !self.filter.excludes(folder)
    }
}

/// A scan, and when it began.
pub(crate) struct Survey {
    pub scan: Scan,
    began: SystemTime,
}

/// The files as a heal last saw them: those of its `survey`, or the stored ones if that is blank.
pub(super) fn manifest_last_seen<'a>(
    survey: Option<&'a Survey>,
    stored: Option<&Snapshot>,
) -> graph::Result<Cow<'a, Manifest>> {
    if let Some(survey) = survey
        && survey.scan.manifest().folders().next().is_some()
    {
        return Ok(Cow::Borrowed(survey.scan.manifest()));
    }
    match stored {
        Some(stored) => stored_manifest(stored).map(Cow::Owned),
        None => Ok(Cow::Owned(Manifest::default())),
    }
}

/// A refresh that has begun.
pub(super) struct Begun<'job> {
    pub transaction: Transaction,
    pub survey: &'job mut Survey,
    pub replaced: Replaced<'job>,
    pub warning: Option<String>,
}

/// The state that a refresh replaces.
pub(super) struct Replaced<'job> {
    revision: Option<&'job Revision>,
    stale_since: Option<SystemTime>,
}

pub(super) struct FileStore<'a> {
    workspace: &'a Workspace,
    class: Class,
    /// The fingerprint of the code that decides what the store holds.
    fingerprint: &'static str,
    path: PathBuf,
    /// A digest of the settings that choose this class's files.
    selection: String,
    /// The settings of this class alone that change what it holds. They are part of its head.
    own_settings: String,
}

impl<'a> FileStore<'a> {
    pub fn new(
        workspace: &'a Workspace,
        class: Class,
        fingerprint: &'static str,
        own_settings: String,
    ) -> Self {
        let Settings {
            include,
            exclude,
            max_file_size,
            ..
        } = workspace.settings();
        let selection = format!("{include:?} {exclude:?} {max_file_size} {own_settings}");
        Self {
            workspace,
            class,
            fingerprint,
            path: workspace.state.store(class),
            selection: Digest::of(selection.as_bytes()).to_string(),
            own_settings,
        }
    }

    pub fn settings(&self) -> &Settings {
        self.workspace.settings()
    }

    /// Whether `stored` was built under today's settings.
    pub fn has_selection_of(&self, stored: &Revision) -> bool {
        stored.selection == self.selection
    }

    fn is_from_other_version(&self, stored: &Revision) -> bool {
        stored.extractor != self.fingerprint
    }

    pub fn bounds(&self) -> Result<Bounds, HealError> {
        Bounds::of(self.workspace)
    }

    pub fn open(&self, check: Check) -> Result<Found<Box<Snapshot>>, HealError> {
        Found::at(&self.path, schema_of(self.class), check)?.if_trusted(&self.workspace.state)
    }

    pub fn discard(&self) -> Result<(), HealError> {
        Ok(Transaction::discard_damaged(&self.path)?)
    }

    /// Unless the check needs the manifest, the survey is blank when a watch knows that nothing changed.
    pub fn compare(
        &self,
        stored: &Snapshot,
        selector: &dyn Selector,
        check: Check,
    ) -> Result<Comparison<Survey>, HealError> {
        let began = SystemTime::now();
        let root = &self.settings().root;
        let is_from_other_version = self.is_from_other_version(stored.revision());
        let (scan, outdated) = if is_from_other_version {
            // Another version may write folders differently, and its manifest is not needed.
            let manifest = stored_manifest(stored).unwrap_or_default();
            let scan = if self.has_selection_of(stored.revision()) {
                Scan::run(root, manifest, selector)?
            } else {
                Scan::run_afresh(root, manifest, selector)?
            };
            (scan, Some(Outdated::OTHER_VERSION))
        } else if !self.has_selection_of(stored.revision()) {
            let scan = Scan::run_afresh(root, stored_manifest(stored)?, selector)?;
            let outdated = Outdated::because("the settings that choose its files have changed");
            (scan, Some(outdated))
        } else {
            (self.scan(stored, selector, check)?, None)
        };
        let changes = scan.changes();
        let cost = if is_from_other_version {
            cost_of(scan.manifest().input_sizes())
        } else {
            cost_of(changes.iter().map(|change| change.size))
        };
        Ok(Comparison {
            changes,
            outdated,
            is_ahead: false,
            cost,
            has_new_keys: scan.is_worth_storing(),
            detail: Survey { scan, began },
        })
    }

    /// Compares the files with `stored`, with as little work as a watch allows.
    fn scan(
        &self,
        stored: &Snapshot,
        selector: &dyn Selector,
        check: Check,
    ) -> Result<Scan, HealError> {
        let workspace = self.workspace;
        let root = &self.settings().root;
        match workspace.watch_hint(self.class, stored, check.needs_manifest)? {
            WatchHint::Unchanged => Ok(Scan::default()),
            WatchHint::Unknown(manifest) => Ok(Scan::run(root, manifest, selector)?),
            WatchHint::Suspects {
                manifest,
                folders,
                moment,
            } => {
                let scan = Scan::run_over(root, manifest, selector, folders)?;
                if let Some(moment) = moment
                    && scan.changes().is_empty()
                {
                    workspace.certify(self.class, stored.revision(), moment, scan.manifest());
                }
                Ok(scan)
            }
        }
    }

    /// Begins the transaction of `job`. A build from nothing walks the tree into `spare`, so the
    /// survey's changes are always what the transaction lacks.
    pub fn begin<'job>(
        &self,
        job: &'job mut Job<'_, Survey>,
        spare: &'job mut Option<Survey>,
        selector: &dyn Selector,
    ) -> Result<Begun<'job>, HealError> {
        let is_from_other_version = job
            .previous
            .is_some_and(|previous| self.is_from_other_version(previous));
        let mut warning = None;
        if is_from_other_version {
            let class = self.class;
            warning = Some(format!(
                "the {class} store came from another version, so it is rebuilt"
            ));
        }
        let (transaction, survey) = match &mut job.comparison {
            Some(comparison) if !is_from_other_version => {
                (Transaction::begin(&self.path)?, &mut comparison.detail)
            }
            _ => {
                let (transaction, survey) = self.begin_anew(selector, job.is_forced)?;
                (transaction, spare.insert(survey))
            }
        };
        Ok(Begun {
            transaction,
            survey,
            replaced: Replaced {
                revision: job.previous,
                stale_since: job.stale_since,
            },
            warning,
        })
    }

    /// Begins a store from nothing, or from a copy of the main checkout's.
    fn begin_anew(
        &self,
        selector: &dyn Selector,
        is_forced: bool,
    ) -> Result<(Transaction, Survey), HealError> {
        let began = SystemTime::now();
        let root = &self.settings().root;
        let mut main_checkout = None;
        if self.class == Class::Code && !is_forced {
            main_checkout = borrowing::code_store(self.workspace);
        }
        let scan = match &main_checkout {
            Some(store) => Scan::run_afresh(root, stored_manifest(store)?, selector)?,
            None => Scan::list(root, selector)?,
        };
        let transaction = Transaction::begin_empty(&self.path, schema_of(self.class))?;
        if let Some(store) = &main_checkout {
            transaction.copy_from(store)?;
        }
        Ok((transaction, Survey { scan, began }))
    }

    fn head_of(&self, survey: &Survey) -> String {
        let content = survey.scan.manifest().head();
        Digest::of(format!("{content}{}", self.own_settings).as_bytes()).to_string()
    }

    /// Commits a refresh, with the manifest of `survey`.
    pub fn commit(
        &self,
        transaction: Transaction,
        replaced: Replaced<'_>,
        survey: &Survey,
        basis: String,
    ) -> Result<(), HealError> {
        let revision = Revision {
            head: self.head_of(survey),
            git_sha: checked_out_commit(&self.settings().root),
            indexed_at: survey.began,
            extractor: self.fingerprint.to_owned(),
            selection: self.selection.clone(),
            basis,
            ..successor_of(replaced.revision)
        };
        // A refresh that only follows another class leaves the head where it was.
        if let Some(previous) = replaced.revision
            && let Some(since) = replaced.stale_since
            && previous.head != revision.head
        {
            transaction.put_departure(&previous.head, since)?;
        }
        self.store_manifest(transaction, survey, &revision)
    }

    /// Stores the stat keys of a survey that found no change.
    pub fn store_new_stat_keys(&self, stored: &Revision, survey: &Survey) -> Result<(), HealError> {
        let revision = Revision {
            serial: stored.serial.wrapping_add(1),
            ..stored.clone()
        };
        self.store_manifest(Transaction::begin(&self.path)?, survey, &revision)
    }

    fn store_manifest(
        &self,
        transaction: Transaction,
        survey: &Survey,
        revision: &Revision,
    ) -> Result<(), HealError> {
        for (path, folder) in survey.scan.folders_to_store() {
            transaction.put_folder(path, folder)?;
            if self.class == Class::Code {
                let skipped = folder.map(|folder| folder.skipped_files(path));
                transaction.put_skipped_files(path, &skipped.unwrap_or_default())?;
            }
        }
        Ok(transaction.commit(revision)?)
    }
}

/// git is run only for a reftable, because starting it would slow every refresh.
fn checked_out_commit(root: &Path) -> Option<String> {
    let work_tree = WorkTree::enclosing(root)?;
    if !work_tree.has_reftable() {
        return work_tree.head_commit();
    }
    history::Repository::around(root).ok()?.head_commit().ok()?
}

/// A blank revision with the counters of the refresh after `previous`.
pub(super) fn successor_of(previous: Option<&Revision>) -> Revision {
    let blank = Revision::bare(String::new(), SystemTime::UNIX_EPOCH);
    match previous {
        Some(previous) => Revision {
            serial: previous.serial.wrapping_add(1),
            generation: previous.generation.saturating_add(1),
            ..blank
        },
        None => Revision {
            generation: 1,
            ..blank
        },
    }
}

fn cost_of(file_sizes: impl Iterator<Item = u64>) -> Duration {
    let cost_of_file = |size: u64| COST_PER_FILE + COST_PER_KILOBYTE * (size >> 10) as u32;
    COST_PER_REFRESH + file_sizes.map(cost_of_file).sum()
}
