//! What a watch knows of a class before any file is looked at. The watch is this process's own, or
//! that of a resident process, which is asked over a socket.

pub(crate) mod socket;

use graph::sqlite::{Revision, Snapshot};
use staleness::{Class, Manifest, Moment, WatchReport};

use crate::stores::PackedManifest;
use crate::workspace::Workspace;
use socket::{Question, Reply};

/// Names one stored state, stat keys included.
pub(crate) fn state_name(revision: &Revision) -> String {
    format!(
        "{} {} {:?}",
        revision.serial, revision.head, revision.indexed_at
    )
}

/// How much of a sweep a watch can spare.
pub(crate) enum WatchHint {
    /// Nothing has happened since the stored state was found to match the files.
    Unchanged,
    /// Only these folders of the stored manifest may have changed.
    Suspects {
        manifest: Manifest,
        folders: Vec<String>,
        /// If our own watch said so, the moment for which that holds.
        moment: Option<Moment>,
    },
    /// No watch knows anything, so all of the stored manifest is swept.
    Unknown(Manifest),
}

impl Workspace {
    /// Asks this process's watch, or else a resident process's. A caller that `needs_manifest`
    /// gets it in any case.
    pub(crate) fn watch_hint(
        &self,
        class: Class,
        stored: &Snapshot,
        needs_manifest: bool,
    ) -> graph::Result<WatchHint> {
        let state = state_name(stored.revision());
        let Some(watch) = &self.watch else {
            let question = Question::Changes {
                class,
                state,
                needs_suspects: needs_manifest,
            };
            return self.hint_of_resident(question, stored);
        };
        if !needs_manifest && watch.certifies(class, &state) {
            return Ok(WatchHint::Unchanged);
        }
        let packed = PackedManifest::of(stored)?;
        let manifest = packed.unpack()?;
        let (folders, moment) = packed.suspects(watch)?;
        Ok(WatchHint::Suspects {
            manifest,
            folders,
            moment,
        })
    }

    fn hint_of_resident(&self, question: Question, stored: &Snapshot) -> graph::Result<WatchHint> {
        let manifest = || PackedManifest::of(stored)?.unpack();
        Ok(match socket::ask(self, question) {
            Some(Reply::Unchanged) => WatchHint::Unchanged,
            Some(Reply::Suspects(folders)) => WatchHint::Suspects {
                manifest: manifest()?,
                folders,
                moment: None,
            },
            Some(Reply::Report(_)) | None => WatchHint::Unknown(manifest()?),
        })
    }

    /// Tells our own watch that a scan from `moment` found no change to `stored`.
    pub(crate) fn certify(
        &self,
        class: Class,
        stored: &Revision,
        moment: Moment,
        manifest: &Manifest,
    ) {
        if let Some(watch) = &self.watch {
            watch.certify(class, state_name(stored), moment, manifest);
        }
    }

    /// How this process or a resident one notices changes. `None` if there is no such process.
    pub fn watch_report(&self) -> Option<WatchReport> {
        if let Some(watch) = &self.watch {
            return Some(watch.report());
        }
        match socket::ask(self, Question::Report)? {
            Reply::Report(report) => Some(report),
            Reply::Unchanged | Reply::Suspects(_) => None,
        }
    }
}
