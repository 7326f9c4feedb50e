//! What all classes that are built from files share: a database with a manifest in it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use graph::sqlite::{Opened, Revision, Schema, Snapshot, Transaction};
use settings::{PathFilter, Settings};
use staleness::{Class, Digest, Manifest, Scan, Selector, WorkTree};

use crate::manifest::stored_manifest;
use crate::package::SIDECAR_ENDING;
use crate::resident::Testimony;
use crate::state::FOLDER_NAME;
use crate::target::{Comparison, Found, Job, SOME_TIME_AGO};
use crate::{Demand, HealError, Healer};

/// Several times what a refresh costs on a slow core, so that what is tried inline fits.
const COST_PER_REFRESH: Duration = Duration::from_millis(20);
const COST_PER_FILE: Duration = Duration::from_micros(500);
const COST_PER_KILOBYTE: Duration = Duration::from_millis(1);

/// The settings that choose files, in the form that a [`Selector`] needs.
pub(crate) struct Bounds {
    pub filter: PathFilter,
    pub size_limit: u64,
    /// The state folder's path, if it is inside the root.
    state_folder: Option<String>,
}

impl Bounds {
    /// Whether no class may even look at the file at `path`. Our own output must change no head.
    pub fn shuts_out(&self, path: &str) -> bool {
        path.ends_with(SIDECAR_ENDING) || self.filter.excludes(path)
    }

    pub fn enters(&self, folder: &str) -> bool {
        extract::paths::file_name(folder) != FOLDER_NAME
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
pub(crate) fn manifest_last_seen<'a>(
    survey: Option<&'a Survey>,
    stored: Option<&Snapshot>,
) -> graph::Result<Cow<'a, Manifest>> {
    let surveyed = survey.map(|survey| survey.scan.manifest());
    Ok(
        match surveyed.filter(|manifest| manifest.folders().next().is_some()) {
            Some(manifest) => Cow::Borrowed(manifest),
            None => Cow::Owned(stored.map(stored_manifest).transpose()?.unwrap_or_default()),
        },
    )
}

/// A refresh that has begun.
pub(crate) struct Begun<'job> {
    pub transaction: Transaction,
    pub survey: &'job mut Survey,
    pub past: Past<'job>,
    pub warning: Option<String>,
}

/// The state that a refresh replaces, and when that stopped being fresh.
pub(crate) struct Past<'job>(Option<&'job Revision>, Option<SystemTime>);

pub(crate) struct FileStore<'a> {
    healer: &'a Healer<'a>,
    class: Class,
    schema: &'static Schema,
    path: PathBuf,
    /// A digest of the settings that choose this class's files.
    selection: String,
    /// The settings of this class alone that change what it holds. They are part of its head.
    own_settings: String,
}

impl<'a> FileStore<'a> {
    pub fn new(
        healer: &'a Healer<'a>,
        class: Class,
        schema: &'static Schema,
        own_settings: String,
    ) -> Self {
        let Settings {
            include,
            exclude,
            max_file_size,
            ..
        } = healer.workspace.settings();
        let selection = format!("{include:?} {exclude:?} {max_file_size} {own_settings}");
        Self {
            healer,
            class,
            schema,
            path: healer.workspace.state.file(class, "db"),
            selection: Digest::of(selection.as_bytes()).to_string(),
            own_settings,
        }
    }

    pub fn settings(&self) -> &Settings {
        self.healer.workspace.settings()
    }

    /// Whether `stored` was built under today's settings.
    pub fn has_selection_of(&self, stored: &Revision) -> bool {
        stored.selection == self.selection
    }

    pub fn bounds(&self) -> Result<Bounds, HealError> {
        let settings = self.settings();
        let inside = self
            .healer
            .workspace
            .state_folder()
            .strip_prefix(&settings.root);
        Ok(Bounds {
            filter: PathFilter::new(settings).map_err(HealError::Other)?,
            size_limit: settings.max_file_size,
            state_folder: inside.ok().map(|path| path.to_string_lossy().into_owned()),
        })
    }

    pub fn open(&self) -> Result<Found<Box<Snapshot>>, HealError> {
        self.healer.open_store(&self.path, self.schema)
    }

    pub fn discard(&self) -> Result<(), HealError> {
        Ok(Transaction::discard_damaged(&self.path)?)
    }

    /// Unless the caller `needs_manifest`, the survey is blank when a watch knows that nothing changed.
    pub fn compare(
        &self,
        stored: &Snapshot,
        selector: &dyn Selector,
        needs_manifest: bool,
    ) -> Result<Comparison<Survey>, HealError> {
        let (began, root) = (SystemTime::now(), &self.settings().root);
        let has_other_extractor = stored.revision().extractor != extract::FINGERPRINT;
        let has_other_selection = !self.has_selection_of(stored.revision());
        let workspace = self.healer.workspace;
        let testimony = match has_other_extractor || has_other_selection {
            // Another version may write folders differently, and its manifest is not needed.
            true => Testimony::Nothing(stored_manifest(stored).or_else(|error| {
                if has_other_extractor {
                    Ok(Manifest::default())
                } else {
                    Err(error)
                }
            })?),
            false => workspace.testimony(
                self.class,
                stored,
                needs_manifest || self.healer.demand == Demand::Look,
            )?,
        };
        let (scan, moment) = match testimony {
            Testimony::Unchanged => (Scan::default(), None),
            Testimony::Suspects(manifest, suspects, moment) => {
                (Scan::run_over(root, manifest, selector, suspects)?, moment)
            }
            Testimony::Nothing(manifest) if has_other_selection => {
                (Scan::run_afresh(root, manifest, selector)?, None)
            }
            Testimony::Nothing(manifest) => (Scan::run(root, manifest, selector)?, None),
        };
        let changes = scan.changes();
        if let Some(moment) = moment.filter(|_| changes.is_empty()) {
            workspace.certify(self.class, stored.revision(), moment, scan.manifest());
        }
        let sizes: Vec<_> = match has_other_extractor {
            true => scan.manifest().input_sizes().collect(),
            false => changes.iter().map(|change| change.size).collect(),
        };
        let cost_of = |size: u64| COST_PER_FILE + COST_PER_KILOBYTE * (size >> 10) as u32;
        Ok(Comparison {
            cost: COST_PER_REFRESH + sizes.into_iter().map(cost_of).sum(),
            changes,
            outdated_since: (has_other_extractor || has_other_selection).then_some(SOME_TIME_AGO),
            is_untidy: scan.is_worth_storing(),
            detail: Survey { scan, began },
        })
    }

    /// Begins the transaction of `job`. A build from nothing walks the tree into `spare`, so the
    /// survey's changes are always what the transaction lacks.
    pub fn begin<'job>(
        &self,
        job: &'job mut Job<'_, Survey>,
        spare: &'job mut Option<Survey>,
        selector: &dyn Selector,
    ) -> Result<Begun<'job>, HealError> {
        let is_foreign = job
            .previous
            .is_some_and(|old| old.extractor != extract::FINGERPRINT);
        let warning = is_foreign.then(|| {
            format!(
                "the {} store came from another version, so it is rebuilt",
                self.class
            )
        });
        let (transaction, survey) = match job.comparison.as_mut().filter(|_| !is_foreign) {
            Some(comparison) => (Transaction::begin(&self.path)?, &mut comparison.detail),
            None => {
                let began = SystemTime::now();
                let may_borrow = self.class == Class::Code
                    && self.healer.demand != Demand::Refresh { force: true };
                let lender = may_borrow
                    .then(|| {
                        self.healer
                            .workspace
                            .store_of_main_checkout(self.class, self.schema)
                    })
                    .flatten();
                let root = &self.settings().root;
                let scan = match &lender {
                    Some(lender) => Scan::run_afresh(root, stored_manifest(lender)?, selector)?,
                    None => Scan::list(root, selector)?,
                };
                let transaction = Transaction::begin_empty(&self.path, self.schema)?;
                if let Some(lender) = &lender {
                    transaction.copy_from(lender)?;
                }
                (transaction, spare.insert(Survey { scan, began }))
            }
        };
        Ok(Begun {
            transaction,
            past: Past(job.previous, job.stale_since),
            survey,
            warning,
        })
    }

    fn head_of(&self, survey: &Survey) -> String {
        let content = survey.scan.manifest().head();
        Digest::of(format!("{content}{}", self.own_settings).as_bytes()).to_string()
    }

    /// Commits a refresh, with the manifest of `survey`.
    pub fn commit(
        &self,
        transaction: Transaction,
        Past(previous, stale_since): Past<'_>,
        survey: &Survey,
        basis: String,
    ) -> Result<(), HealError> {
        let work_tree = WorkTree::enclosing(&self.settings().root);
        let revision = Revision {
            serial: previous.map_or(0, |previous| previous.serial.wrapping_add(1)),
            generation: previous
                .map_or(0, |previous| previous.generation)
                .saturating_add(1),
            head: self.head_of(survey),
            git_sha: work_tree.and_then(|tree| tree.head_commit()),
            indexed_at: survey.began,
            extractor: extract::FINGERPRINT.to_owned(),
            selection: self.selection.clone(),
            basis,
        };
        // A refresh that only follows another class leaves the head where it was.
        if let Some((previous, since)) = previous.zip(stale_since)
            && previous.head != revision.head
        {
            transaction.put_departure(&previous.head, since)?;
        }
        store_manifest(transaction, survey, &revision)
    }

    /// Stores the stamps of a survey that found no change.
    pub fn tidy(&self, stored: &Revision, survey: &Survey) -> Result<(), HealError> {
        let revision = Revision {
            serial: stored.serial.wrapping_add(1),
            ..stored.clone()
        };
        store_manifest(Transaction::begin(&self.path)?, survey, &revision)
    }
}

fn store_manifest(
    transaction: Transaction,
    survey: &Survey,
    revision: &Revision,
) -> Result<(), HealError> {
    for (path, folder) in survey.scan.folders_to_store() {
        transaction.put_folder(path, folder)?;
    }
    Ok(transaction.commit(revision)?)
}

impl Healer<'_> {
    /// Opens a database, and reads all of it first if damage is suspected.
    pub(crate) fn open_store(
        &self,
        path: &Path,
        schema: &'static Schema,
    ) -> Result<Found<Box<Snapshot>>, HealError> {
        Ok(match Snapshot::open(path, schema)? {
            Opened::Empty => Found::Nothing,
            Opened::OtherFormat(_) => Found::OtherFormat,
            Opened::Ready(snapshot) => {
                if self.suspects_damage {
                    snapshot.check_integrity()?;
                }
                let revision = snapshot.revision().clone();
                Found::Stored(snapshot, revision)
            }
        })
    }
}
