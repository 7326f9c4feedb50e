//! A repository that has no checkout here, and is read as its owner last wrote it.

use std::time::{Instant, SystemTime};

use neo4j::{RepoState, ServerGraph};
use staleness::decision::{Condition, Situation, Verdict, decide};
use staleness::{Class, Demand, Freshness, State, Timestamp};

use super::connection::{Connection, ServerTrouble};
use crate::entry::retry_until;
use crate::healed::Healed;

/// `class` on the server, which `into_view` makes a view of.
pub(crate) fn read_remote<View>(
    connection: &Connection<'_>,
    demand: Demand,
    class: Class,
    into_view: impl FnOnce(ServerGraph) -> View,
) -> Healed<View> {
    let settings = connection.workspace.settings();
    let repository = &settings.name;
    let missing = |error| Healed::new(None, Freshness::missing_because(error));
    let found =
        settled_state(connection, class).and_then(|state| Ok((connection.server()?, state)));
    let (server, state) = match found {
        Ok(found) => found,
        Err(trouble) => return missing(trouble.reason),
    };
    let stamp = match state.last_stamp(class.name()) {
        Some(stamp) if state.has_our_schema() => stamp,
        _ => {
            return missing(format!(
                "the server has no {class} graph of `{repository}` that this version reads; \
                 run `intel-query refresh` in its checkout"
            ));
        }
    };

    let is_being_written = is_being_written(&state, class);
    if !is_being_written {
        connection.expect_state(class, stamp.clone());
    }
    let now = SystemTime::now();
    let condition = Condition::Remote { is_being_written };
    let situation = Situation::new(class, condition, settings.ttl(class));
    let (state, reason) = match decide(demand, situation, now) {
        Verdict::ServeStale { reason, .. } => (State::Stale, Some(reason)),
        _ => (State::Unverified, None),
    };

    let mut warnings = Vec::new();
    if stamp.fingerprint.is_empty() {
        warnings.push(format!(
            "the plans of `{repository}` were last sent before its code; \
             they follow at its next plan query or refresh"
        ));
    }
    Healed {
        view: Some(into_view(ServerGraph::new(server, repository))),
        freshness: Freshness {
            state,
            reason,
            generation: Some(stamp.generation),
            head: Some(stamp.head),
            git_sha: stamp.git_sha,
            indexed_at: Some(Timestamp(stamp.indexed_at)),
            ..Freshness::MISSING
        },
        changes: Vec::new(),
        warnings,
        aged_before: settings.aged_before(now),
    }
}

fn is_being_written(state: &RepoState, class: Class) -> bool {
    state.stamp(class.name()).is_none() && state.last_stamp(class.name()).is_some()
}

/// The server's state, after waiting for a write to `class` to end.
fn settled_state(connection: &Connection<'_>, class: Class) -> Result<RepoState, ServerTrouble> {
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
