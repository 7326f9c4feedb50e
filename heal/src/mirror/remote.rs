//! A repository that is read as it was last written to the server, with no checkout to compare.

use std::time::{Instant, SystemTime};

use neo4j::{RepoState, ServerGraph, Stamp};
use staleness::decision::{Condition, Situation, Verdict, decide};
use staleness::{Class, Demand, Freshness, State, Timestamp};

use super::connection::{Connection, LEAST_CONNECTING, ServerTrouble};
use crate::entry::retry_until;
use crate::healed::Healed;

/// `class` on the server, which `into_view` makes a view of.
pub(crate) fn read_remote<View>(
    connection: &Connection<'_>,
    demand: Demand,
    class: Class,
    into_view: impl FnOnce(ServerGraph) -> View,
) -> Healed<View> {
    let found =
        settled_state(connection, class).and_then(|state| Ok((connection.server()?, state)));
    let (server, state) = match found {
        Ok(found) => found,
        Err(trouble) => return Healed::new(None, Freshness::missing_because(trouble.reason)),
    };
    let Some(stamp) = readable_stamp(&state, class) else {
        return absence(connection, class, &state);
    };
    if !is_being_written(&state, class) {
        connection.expect_state(class, stamp.clone());
    }
    let repository = &connection.workspace.settings().name;
    Healed {
        view: Some(into_view(ServerGraph::new(server, repository))),
        ..report(connection, demand, class, &state, stamp)
    }
}

/// The last whole state of `class`, if this version can read it.
pub(super) fn readable_stamp(state: &RepoState, class: Class) -> Option<Stamp> {
    if !state.has_our_schema() {
        return None;
    }
    state.last_stamp(class.name())
}

/// The report of a class that has no [`readable_stamp`].
pub(super) fn absence<View>(
    connection: &Connection<'_>,
    class: Class,
    state: &RepoState,
) -> Healed<View> {
    let repository = &connection.workspace.settings().name;
    let next_step = if state.is_published() {
        "wait for `intel-query publish` to end, or run it again"
    } else {
        "run `intel-query refresh` in its checkout"
    };
    let cause = format!(
        "the server has no {class} graph of `{repository}` that this version reads; {next_step}"
    );
    Healed::new(None, Freshness::missing_because(cause))
}

/// How fresh `class` is, whose last whole state is `stamp`. It has no view yet.
pub(super) fn report<View>(
    connection: &Connection<'_>,
    demand: Demand,
    class: Class,
    state: &RepoState,
    stamp: Stamp,
) -> Healed<View> {
    let settings = connection.workspace.settings();
    let repository = &settings.name;
    let is_being_written = is_being_written(state, class);
    let now = SystemTime::now();
    let condition = Condition::Remote { is_being_written };
    let situation = Situation::new(class, condition, settings.ttl(class));
    let (verdict, reason) = match decide(demand, situation, now) {
        Verdict::ServeStale { reason, .. } => (State::Stale, Some(reason)),
        _ => (State::Unverified, None),
    };

    let mut warnings = Vec::new();
    if is_being_written && state.is_published() {
        warnings.push(format!(
            "a publish of `{repository}` is under way or was cut off, so this answer may mix two \
             commits; ask again, or run `intel-query publish` again"
        ));
    } else if stamp.fingerprint.is_empty() {
        warnings.push(format!(
            "the plans of `{repository}` were last sent before its code; \
             they follow at its next plan query or refresh"
        ));
    }
    let mut aged_before = settings.aged_before(now);
    let publication = state.publication();
    if let Some(publication) = &publication {
        // A publish vouches for the files that it had no need to send, too.
        aged_before = aged_before.filter(|cutoff| publication.published_at < *cutoff);
    }
    connection.tell_of(publication);
    Healed {
        view: None,
        freshness: Freshness {
            state: verdict,
            reason,
            generation: Some(stamp.generation),
            head: Some(stamp.head),
            git_sha: stamp.git_sha,
            indexed_at: Some(Timestamp(stamp.indexed_at)),
            ..Freshness::MISSING
        },
        changes: Vec::new(),
        warnings,
        aged_before,
    }
}

pub(super) fn is_being_written(state: &RepoState, class: Class) -> bool {
    state.stamp(class.name()).is_none() && state.last_stamp(class.name()).is_some()
}

/// The server's state, after waiting for a write to `class` to end.
pub(super) fn settled_state(
    connection: &Connection<'_>,
    class: Class,
) -> Result<RepoState, ServerTrouble> {
    // The first build of a repository that was asked before this one may have used the time up.
    if !connection.workspace.settings().bounds_first_build {
        connection.deadline.allow_at_least(LEAST_CONNECTING);
    }
    let first = connection.repo_state()?;
    if !is_being_written(&first, class) {
        return Ok(first);
    }
    // Only half the time is spent here, so that some is left to read in.
    let halfway = Instant::now() + connection.deadline.time_left() / 2;
    let settled = retry_until(Some(halfway), || {
        let state = connection.repo_state()?;
        if is_being_written(&state, class) {
            return Ok(None);
        }
        Ok(Some(state))
    })?;
    Ok(settled.unwrap_or(first))
}
