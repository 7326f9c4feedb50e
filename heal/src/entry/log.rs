//! The lines of the log that say why a class was or wasn't refreshed.

use staleness::decision::{Situation, Verdict};
use staleness::{Change, Demand, Freshness, StaleReason};

use super::inspection::Inspection;

const PATHS_SHOWN: usize = 3;

pub(super) fn decision<Detail>(
    name: &str,
    demand: Demand,
    inspection: &Inspection<Detail>,
    situation: Situation,
    verdict: Verdict,
) {
    tracing::debug!(
        ?demand,
        ttl = ?situation.ttl,
        "{name}: {}, so {}",
        finding(inspection),
        consequence(verdict)
    );
}

pub(super) fn result(name: &str, freshness: &Freshness) {
    tracing::debug!(
        action = ?freshness.action,
        reason = freshness.reason.map(tracing::field::debug),
        error = freshness.error,
        work = freshness.work.map(tracing::field::debug),
        "{name}: ends {:?}",
        freshness.state
    );
}

fn finding<Detail>(inspection: &Inspection<Detail>) -> String {
    let comparison = match inspection {
        Inspection::Missing => return "nothing is stored".to_owned(),
        Inspection::OtherFormat => return "its store has another format".to_owned(),
        Inspection::Foreign => return "its store was made in another checkout".to_owned(),
        Inspection::Damaged(cause) => return format!("its store is damaged ({cause})"),
        Inspection::Unreadable(error) => return format!("it can't be opened ({error})"),
        Inspection::Opened(_, error) => {
            let error = error.as_deref().unwrap_or_default();
            return format!("it can't be compared ({error})");
        }
        Inspection::Compared(_, comparison) => comparison,
    };
    if let Some(outdated) = comparison.outdated {
        outdated.cause.to_owned()
    } else if !comparison.changes.is_empty() {
        changed_files(&comparison.changes)
    } else if comparison.is_ahead {
        "it is newer than the graph in use".to_owned()
    } else {
        "nothing has changed".to_owned()
    }
}

fn changed_files(changes: &[Change]) -> String {
    let paths = changes.iter().take(PATHS_SHOWN).map(|change| &change.path);
    let shown: Vec<_> = paths.collect();
    format!("{} of its files changed, such as {shown:?}", changes.len())
}

fn consequence(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Heal => "it is healed",
        Verdict::ServeStale { catch_up: true, .. } => {
            "it is served stale, and catches up out of band"
        }
        Verdict::ServeStale { reason, .. } => match reason {
            StaleReason::WithinTtl => "it is served stale, within its TTL",
            StaleReason::HighLatency => "it is served stale, being too costly to refresh inline",
            StaleReason::RefreshFailed => "it is served stale, since its refresh fails",
            _ => "it is reported stale",
        },
        Verdict::Unavailable { catch_up: true } => "it is built out of band",
        Verdict::Unavailable { catch_up: false } => "it is unavailable",
        _ => "it is served as it is",
    }
}
