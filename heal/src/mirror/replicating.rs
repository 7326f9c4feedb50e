//! The server's side of a replica: what it follows, the text that it lacks, and how fresh it is.

use std::collections::HashMap;

use graph::Name;
use graph::sqlite::Revision;
use neo4j::{RepoState, Server, ServerError};
use staleness::{Class, Demand, Freshness, StaleReason, State};

use super::connection::Connection;
use super::remote::{absence, is_being_written, readable_stamp, report, settled_state};
use crate::entry::Monitor;
use crate::error::HealError;
use crate::healed::Healed;

const FILES_PER_READ: usize = 200;
/// How often the text is read, if the server moves on each time.
const ATTEMPTS: usize = 3;
const BEING_WRITTEN: &str = "a write to the server is under way, or was cut off";

/// The revision that a replica should have, or why the server can't give one now. Its basis is the
/// version that sent the text, because another version may send other files under the same head.
pub(crate) type Original = Result<Revision, String>;

/// How the server's files differ from those of a replica.
pub(crate) struct Texts {
    /// The state of the server that they belong to.
    pub revision: Revision,
    /// Each file that is new or differs, with its text.
    pub changed: Vec<(Name, String)>,
    pub gone: Vec<Name>,
}

fn original_in(state: &RepoState) -> Original {
    let stamp = state.stamp(Class::Code.name()).ok_or(BEING_WRITTEN)?;
    Ok(Revision {
        generation: stamp.generation,
        git_sha: stamp.git_sha,
        basis: state.code_sender().unwrap_or_default().to_owned(),
        ..Revision::bare(stamp.head, stamp.indexed_at)
    })
}

/// What the replica should follow now.
pub(crate) fn current_original(connection: &Connection<'_>) -> Original {
    let state = connection.repo_state().map_err(|trouble| trouble.reason)?;
    original_in(&state)
}

/// Has `heal` bring the replica to the server's state, and reports it as that state.
pub(crate) fn read_replica<View>(
    connection: &Connection<'_>,
    demand: Demand,
    heal: impl FnOnce(Original) -> Healed<View>,
) -> Healed<View> {
    let mut state = match settled_state(connection, Class::Code) {
        Ok(state) => state,
        Err(trouble) => return heal(Err(trouble.reason)),
    };
    if readable_stamp(&state, Class::Code).is_none() {
        return absence(connection, Class::Code, &state);
    }
    let mut healed = heal(original_in(&state));
    if is_being_written(&state, Class::Code) {
        healed.freshness.reason = Some(StaleReason::LockBusy);
    }
    if healed.freshness.state != State::Fresh {
        return healed;
    }

    let own_head = healed.freshness.head.clone();
    let stamp_if_same = |state: &RepoState| {
        let stamp = state.stamp(Class::Code.name());
        stamp.filter(|stamp| Some(&stamp.head) == own_head.as_ref())
    };
    // A refresh takes the server as it finds it, which can be later than the state read above.
    if stamp_if_same(&state).is_none() {
        state = connection.repo_state().unwrap_or(state);
    }
    let Some(stamp) = stamp_if_same(&state) else {
        healed.freshness.state = State::Stale;
        healed.freshness.reason = Some(StaleReason::LockBusy);
        return healed;
    };
    connection.note_replica(stamp.clone());
    let remote: Healed<()> = report(connection, demand, Class::Code, &state, stamp);
    healed.freshness = Freshness {
        action: healed.freshness.action,
        work: healed.freshness.work,
        ..remote.freshness
    };
    // A replica doesn't know when each file was last indexed, so all of it ages at once.
    let indexed_at = healed.freshness.indexed_at;
    healed.aged_before = remote
        .aged_before
        .filter(|cutoff| indexed_at.is_some_and(|at| at.0 < *cutoff));
    let repository = &connection.workspace.settings().name;
    healed.warnings.extend(shortfall(repository, &state));
    healed
}

/// The warning that the server lacks files which say how imports resolve, if it does.
fn shortfall(repository: &str, state: &RepoState) -> Option<String> {
    if state.code_sender().is_none() {
        return Some(format!(
            "an older version sent `{repository}` without its manifests, so imports of it and in it \
             may be missed; run `intel-query publish` or `refresh` in its checkout, with this version"
        ));
    }
    let withheld = state.withheld_files();
    if withheld.is_empty() {
        return None;
    }
    Some(format!(
        "hidden files are never sent to the server, so imports in `{repository}` that rest on {} \
         may be missed; clone it, and list it with `intel-query repos add`",
        withheld.join(", ")
    ))
}

/// Fetches the text that differs from what is `held`, all from one state of the server.
pub(crate) fn fetch_texts(
    connection: &Connection<'_>,
    held: &HashMap<Name, Option<String>>,
    monitor: Monitor<'_>,
) -> Result<Texts, HealError> {
    let server = connection.server()?;
    server.set_deadline(monitor.deadline);
    let repository = &connection.workspace.settings().name;
    for _ in 0..ATTEMPTS {
        match try_fetching(&server, repository, held) {
            Ok(Some(texts)) => return Ok(texts),
            Ok(None) => {}
            Err(ServerError::Silent) if monitor.deadline.is_some() => {
                return Err(HealError::OutOfTime);
            }
            Err(error) => return Err(HealError::Other(connection.describe(&error))),
        }
    }
    Err(HealError::Other(BEING_WRITTEN.to_owned()))
}

/// `None` if the server was being written meanwhile.
fn try_fetching(
    server: &Server,
    repository: &str,
    held: &HashMap<Name, Option<String>>,
) -> Result<Option<Texts>, ServerError> {
    let state = server.repo(repository)?;
    let Ok(revision) = original_in(&state) else {
        return Ok(None);
    };
    // An older version leaves digests and project files as a newer one last wrote them.
    let has_digests = state.code_sender().is_some();
    let mut listed = server.source_digests(repository)?;
    if has_digests {
        listed.extend(server.project_digests(repository)?);
    }
    let listed: HashMap<_, _> = listed.into_iter().collect();

    let mut wanted = Vec::new();
    for (path, digest) in &listed {
        let is_held = has_digests && digest.is_some() && held.get(path) == Some(digest);
        if !is_held {
            wanted.push(path.clone());
        }
    }
    wanted.sort_unstable();
    let mut changed = Vec::new();
    for paths in wanted.chunks(FILES_PER_READ) {
        changed.extend(server.texts(repository, paths)?);
    }

    let class = Class::Code.name();
    if server.repo(repository)?.stamp(class) != state.stamp(class) {
        return Ok(None);
    }
    let gone = held.keys().filter(|path| !listed.contains_key(*path));
    Ok(Some(Texts {
        revision,
        changed,
        gone: gone.cloned().collect(),
    }))
}
