//! The `neo4j` back end.
//!
//! Local stores heal as always. The server mirrors them, and answers only while it holds exactly
//! their state. Whatever goes wrong there, a checkout is answered locally, with the cause noted.
//! A checkout of a published repository is answered locally too, and nothing is wrong with that.

mod connection;
mod outage;
mod remote;
mod replicating;
mod target;

use graph::sqlite::Revision;
use neo4j::{ServerGraph, Stamp};
use settings::Backend;
use staleness::{Action, Class, Demand, State};

pub use connection::ServerTrouble;
pub(crate) use connection::{Connection, SharedContact};
pub(crate) use remote::read_remote;
pub(crate) use replicating::{Original, Texts, current_original, fetch_texts, read_replica};
pub(crate) use target::{MirrorTarget, reporter};

use crate::entry::Entry;

/// Heals the server's copy of `class`, and returns it if it then equals `local`. `action` is what
/// this request did to the local store.
pub(crate) fn heal_mirror(
    entry: &Entry<'_>,
    contact: &SharedContact,
    class: Class,
    local: &Revision,
    action: Action,
) -> Option<ServerGraph> {
    let settings = entry.workspace.settings();
    if settings.backend != Backend::Neo4j || contact.borrow().is_avoided {
        return None;
    }
    // A first answer waits for the first load, as it did for the first build.
    let waits = entry.demand == Demand::Query
        && !settings.bounds_first_build
        && (action == Action::Generated || contact.borrow().is_required);
    if action != Action::None && (waits || entry.demand != Demand::Query) {
        entry.deadline.restart();
    }
    let connection = Connection::new(entry, contact);
    connection.server().ok()?;
    if yields_to_publisher(&connection) {
        return None;
    }

    let sending = entry.demanding(if waits { Demand::Fresh } else { entry.demand });
    let target = MirrorTarget::new(Connection::new(&sending, contact), class);
    let healed = sending.heal(&target, None);
    if waits {
        entry.deadline.restart();
    }
    // A first publish may have begun meanwhile.
    if yields_to_publisher(&connection) {
        return None;
    }
    if healed.freshness.state != State::Fresh {
        let cause = healed.freshness.error.as_deref();
        connection.give_up(cause.unwrap_or("it has not caught up yet"));
    }

    let stamp = Stamp::of(local);
    // A copy that is fresh and yet differs has been moved on by another process, with the store.
    if healed.view?.stamp(class.name()).as_ref() != Some(&stamp) {
        return None;
    }
    connection.expect_state(class, stamp);
    Some(ServerGraph::new(connection.server().ok()?, &settings.name))
}

/// Whether the name is published, so that this checkout leaves the server alone.
fn yields_to_publisher(connection: &Connection<'_>) -> bool {
    if connection.is_published() && connection.takes_over() {
        connection.refuse_take_over();
    }
    connection.is_published()
}
