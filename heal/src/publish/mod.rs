//! Sends a commit's graph to the server, from any clone. It is one more target of the entry.

mod building;
mod order;
mod outcome;
mod target;

use history::Repository;
use settings::Environment;
use staleness::Demand;

pub use outcome::{PublishError, PublishOutcome, PublishReport};
use target::PublishTarget;

use crate::classes::Healer;
use crate::mirror::Connection;

/// How many of a commit's ancestors are recorded with it.
const MOST_ANCESTORS: usize = 1000;

/// What to publish.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PublishOptions<'a> {
    /// A commit, as git names it.
    pub revision: &'a str,
    /// Whether to send all of it, even over a newer commit.
    pub is_forced: bool,
    /// What the commit's own `intel.toml` is loaded with. Without it, the workspace's settings hold.
    pub environment: Option<&'a Environment>,
}

impl<'a> PublishOptions<'a> {
    /// The usual options for `revision`.
    pub fn new(revision: &'a str) -> Self {
        Self {
            revision,
            is_forced: false,
            environment: None,
        }
    }
}

/// Publishes as `options` say. Returns what came of it, and the warnings.
pub(crate) fn publish(
    healer: &Healer<'_>,
    options: PublishOptions<'_>,
) -> Result<(PublishReport, Vec<String>), PublishError> {
    let entry = healer.entry.demanding(Demand::Fresh);
    let repository = Repository::around(&entry.workspace.settings().root)?;
    let ancestry = repository.ancestry(options.revision, MOST_ANCESTORS)?;
    // git's time is not the server's.
    entry.deadline.restart();
    let connection = Connection::new(&entry, &healer.contact);
    let server = connection
        .server()
        .map_err(|trouble| PublishError::of_server(trouble.reason))?;

    let target = PublishTarget::new(&connection, &server, &repository, &ancestry, options);
    let freshness = entry.heal(&target, None).freshness;
    let (ending, warnings) = target.into_ending();
    let Some(ending) = ending else {
        let cause = freshness.error.unwrap_or_default();
        return Err(PublishError::new(
            format!("nothing was published: {cause}"),
            "remove that cause, then publish again",
        ));
    };
    let report = ending?;
    if let Ok(state) = server.repo(&entry.workspace.settings().name) {
        connection.tell_of(state.publication());
    }
    Ok((report, warnings))
}
