//! What a process that stays adds: a watch in place of the sweep, for itself and for the command line.

mod keeper;
mod socket;

pub use keeper::Keeper;

use graph::sqlite::{Revision, Snapshot};
use staleness::{Class, Manifest, Moment, WatchReport};

use crate::Workspace;
use crate::manifest::PackedManifest;
use socket::{Question, Reply};

/// Names one stored state, stamps included.
fn state_name(revision: &Revision) -> String {
    format!(
        "{} {} {:?}",
        revision.serial, revision.head, revision.indexed_at
    )
}

/// What is known of a stored class before any file is looked at.
pub(crate) enum Testimony {
    Unchanged,
    /// What a sweep would find; and if our own watch said so, the moment for which that holds.
    Suspects(Manifest, Vec<String>, Option<Moment>),
    Nothing(Manifest),
}

impl Workspace {
    /// Asks this process's watch, or else a resident process's. A caller that `needs_manifest` gets it in any case.
    pub(crate) fn testimony(
        &self,
        class: Class,
        stored: &Snapshot,
        needs_manifest: bool,
    ) -> graph::Result<Testimony> {
        let state = state_name(stored.revision());
        let reply = match &self.watch {
            Some(watch) => {
                (!needs_manifest && watch.certifies(class, &state)).then_some(Reply::Unchanged)
            }
            None => socket::ask(
                self,
                Question::Changes {
                    class,
                    state,
                    needs_suspects: needs_manifest,
                },
            ),
        };
        if matches!(reply, Some(Reply::Unchanged)) {
            return Ok(Testimony::Unchanged);
        }
        let packed = PackedManifest::of(stored)?;
        let manifest = packed.unpack()?;
        Ok(match (&self.watch, reply) {
            (Some(watch), _) => {
                let (suspects, moment) = packed.suspects(watch)?;
                Testimony::Suspects(manifest, suspects, moment)
            }
            (None, Some(Reply::Suspects(suspects))) => {
                Testimony::Suspects(manifest, suspects, None)
            }
            (None, _) => Testimony::Nothing(manifest),
        })
    }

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
        match (
            &self.watch,
            self.watch
                .is_none()
                .then(|| socket::ask(self, Question::Report)),
        ) {
            (Some(watch), _) => Some(watch.report()),
            (_, Some(Some(Reply::Report(report)))) => Some(report),
            _ => None,
        }
    }
}
