//! What a class supplies to the heal entry. A target decides nothing: it is given a check or a job.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use graph::sqlite::{Opened, Provenance, Revision, Schema, Snapshot};
use serde::{Deserialize, Serialize};
use settings::Settings;
use staleness::{Change, Class, Digest, Work};

use crate::error::HealError;
use crate::progress::Progress;
use crate::state::StateFolder;

/// Which part of a class a target is. All but the store follow something else: they have no TTL, and a
/// lock of their own, so that a long build of one holds up no other heal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Part {
    Store,
    /// The copy on the server.
    Mirror,
    /// The full-text index.
    Lexical,
    /// A commit's graph on the server, which follows git and no store.
    Publication,
    /// The local store of a repository that is only on the server, which follows that.
    Replica,
}

impl Part {
    pub fn name(self, class: Class) -> &'static str {
        match self {
            Self::Store => class.name(),
            Self::Mirror => "neo4j",
            Self::Lexical => "lexical",
            Self::Publication => "publish",
            Self::Replica => "replica",
        }
    }

    /// How the names of its lock, notes and log in the state folder start.
    pub fn file_stem(self, class: Class, settings: &Settings) -> String {
        let name = self.name(class);
        if self != Self::Replica {
            return name.to_owned();
        }
        // There is one for each server and repository, whose name may be any text.
        let server = &settings.neo4j;
        let uri = server.uri.as_ref().map(|uri| uri.reveal());
        // The digest must not give a password away.
        let host = uri.and_then(|uri| uri.rsplit('@').next());
        let source = format!("{:?}", (host, &server.database, &settings.name));
        format!("{name}-{}", Digest::of(source.as_bytes()))
    }
}

/// How closely to inspect a class.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Check {
    /// A read met damage, so every record is checked before a store is trusted.
    pub suspects_damage: bool,
    /// The view must list the work tree's files, even if a watch knows that none has changed.
    pub needs_manifest: bool,
}

/// What is stored for a class.
pub(crate) enum Found<Stored> {
    Nothing,
    /// Something in a format that this version doesn't read.
    OtherFormat,
    /// A store that was made in another checkout, and may hold anything.
    Foreign,
    Stored(Stored, Revision),
}

impl Found<Box<Snapshot>> {
    /// Opens a database, and reads all of it first if damage is suspected.
    pub fn at(path: &Path, schema: &'static Schema, check: Check) -> Result<Self, HealError> {
        match Snapshot::open(path, schema)? {
            Opened::Empty => Ok(Self::Nothing),
            Opened::OtherFormat(_) => Ok(Self::OtherFormat),
            Opened::Ready(snapshot) => {
                if check.suspects_damage {
                    snapshot.check_integrity()?;
                }
                let revision = snapshot.revision().clone();
                Ok(Self::Stored(snapshot, revision))
            }
        }
    }

    /// The same, unless it is a store in `state` that can't be believed.
    pub fn if_trusted(self, state: &StateFolder) -> Result<Self, HealError> {
        let Self::Stored(snapshot, _) = &self else {
            return Ok(self);
        };
        Ok(match state.provenance_of(snapshot)? {
            Provenance::Here => self,
            Provenance::Elsewhere => Self::Foreign,
            Provenance::Unknown => Self::OtherFormat,
        })
    }
}

/// Why a class is stale though none of its own files need have changed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outdated {
    /// For the log.
    pub cause: &'static str,
    /// `None` if that is not known. The stale window then counts from the last refresh.
    pub since: Option<SystemTime>,
}

impl Outdated {
    pub const OTHER_VERSION: Self = Self::because("another version built it");

    pub const fn because(cause: &'static str) -> Self {
        Self { cause, since: None }
    }
}

/// How a stored class compares with its inputs.
pub(crate) struct Comparison<Detail> {
    /// Sorted by path.
    pub changes: Vec<Change>,
    pub outdated: Option<Outdated>,
    /// Whether its inputs are newer than the views of them that the caller holds.
    pub is_ahead: bool,
    /// A generous guess at how long a refresh takes.
    pub cost: Duration,
    /// Whether [`Target::store_new_keys`] would make later comparisons cheaper.
    pub has_new_keys: bool,
    pub detail: Detail,
}

impl Comparison<()> {
    /// The comparison of something that has no files of its own, and follows other stores.
    pub fn of_follower(outdated: Option<Outdated>, cost: Duration) -> Self {
        Self {
            changes: Vec::new(),
            outdated,
            is_ahead: false,
            cost,
            has_new_keys: false,
            detail: (),
        }
    }
}

impl<Detail> Comparison<Detail> {
    pub fn is_current(&self) -> bool {
        self.changes.is_empty() && self.outdated.is_none()
    }

    /// `None` where the time of a change is not known.
    pub fn earliest_change(&self) -> Option<SystemTime> {
        let of_files = self.changes.iter().map(|change| change.at);
        let of_the_rest = self.outdated.map(|outdated| outdated.since);
        // An unknown time sorts first, so it makes the result unknown.
        of_files.chain(of_the_rest).min().flatten()
    }
}

/// One refresh to carry out, under the class's lock.
pub(crate) struct Job<'a, Detail> {
    /// The state that it replaces, if there is one.
    pub previous: Option<&'a Revision>,
    /// How that state compares with the inputs. `None` asks for a build from nothing.
    pub comparison: Option<&'a mut Comparison<Detail>>,
    /// When that state stopped being fresh.
    pub stale_since: Option<SystemTime>,
    /// Whether nothing that was made before may be used again.
    pub is_forced: bool,
    /// Only a refresh that the user asked for may fetch a model.
    pub may_download: bool,
    pub monitor: Monitor<'a>,
}

/// Where a refresh reports its steps, and when it must give up.
#[derive(Clone, Copy)]
pub(crate) struct Monitor<'a> {
    pub deadline: Option<Instant>,
    pub progress: &'a dyn Progress,
}

impl Monitor<'_> {
    /// Counts a step, and fails with [`HealError::OutOfTime`] once the deadline has passed.
    pub fn step(self) -> Result<(), HealError> {
        self.progress.advance();
        match self.deadline {
            Some(deadline) if Instant::now() > deadline => Err(HealError::OutOfTime),
            _ => Ok(()),
        }
    }
}

/// What a refresh reports.
#[derive(Default)]
pub(crate) struct Refreshed {
    pub work: Work,
    pub warning: Option<String>,
}

impl From<Work> for Refreshed {
    fn from(work: Work) -> Self {
        Self {
            work,
            warning: None,
        }
    }
}

pub(crate) trait Target {
    /// An open, unchanging state of the class.
    type Stored;
    /// What a comparison hands on to a refresh and to the view.
    type Detail;
    /// What a query reads.
    type View;

    fn class(&self) -> Class;

    /// Whether a detached worker, which knows only the class, can carry out a refresh.
    fn is_detachable(&self) -> bool {
        true
    }

    fn part(&self) -> Part {
        Part::Store
    }

    /// Its name in logs and messages.
    fn name(&self) -> &'static str {
        self.part().name(self.class())
    }

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError>;

    fn compare(
        &self,
        stored: &Self::Stored,
        check: Check,
    ) -> Result<Comparison<Self::Detail>, HealError>;

    /// Whether `stored` was made from the views that the caller holds of other classes. A worker
    /// opens those for itself, and may find them moved on.
    fn rests_on_views_in_use(&self, _stored: &Revision) -> bool {
        true
    }

    /// Removes a store that was found damaged. What can simply be written over needs nothing here.
    fn discard(&self) -> Result<(), HealError> {
        Ok(())
    }

    /// Commits a new state, or nothing.
    fn refresh(&self, job: Job<'_, Self::Detail>) -> Result<Refreshed, HealError>;

    /// Stores the stat keys or heads that a comparison found, and changes no content.
    fn store_new_keys(&self, _stored: &Revision, _detail: &Self::Detail) -> Result<(), HealError> {
        Ok(())
    }

    /// `detail` is missing where this process made no comparison that still holds.
    fn view(&self, stored: Self::Stored, detail: Option<Self::Detail>) -> Self::View;
}
