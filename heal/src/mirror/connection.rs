//! One request's contact with the server.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use neo4j::{Address, Publication, RepoState, Server, ServerError, Stamp};
use settings::Settings;
use staleness::{Class, Demand};

use super::outage::Outage;
use crate::entry::{Deadline, Entry};
use crate::workspace::Workspace;

/// A query that spent its time waiting for a lock still needs to confirm what it read.
const CLOSING_CHECK: Duration = Duration::from_millis(500);
/// Commands that ignore the timeout have this long to connect, so that they don't hang on a silent server.
pub(super) const LEAST_CONNECTING: Duration = Duration::from_secs(2);

/// Why the server is not answering this request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerTrouble {
    /// The cause, with the server's address.
    pub reason: String,
    /// The next step.
    pub hint: &'static str,
    /// Whether another checkout owns the name, which no waiting will change.
    pub is_conflict: bool,
}

/// What a request knows and wants of the server.
#[derive(Debug, Default)]
pub(crate) struct Contact {
    server: Option<Rc<Server>>,
    /// The state that was read on connecting. It spares the first inspection a round trip.
    first_state: Option<RepoState>,
    pub trouble: Option<ServerTrouble>,
    /// The states that views have been given to read.
    in_use: Vec<(Class, Stamp)>,
    /// Whether to answer locally, though nothing is wrong.
    pub is_avoided: bool,
    /// Whether to wait for the server to catch up, unless the timeout was given as a flag.
    pub is_required: bool,
    /// Whether to claim a name that another checkout owns.
    pub takes_over: bool,
    /// Whether the name was published when the server was last read. No checkout writes it then.
    is_published: bool,
    /// What the server last showed to be published.
    pub last_seen: Option<Publication>,
    /// The publication that the answer tells of.
    pub told: Option<Publication>,
    /// The state of the server that a replica in use stands for.
    replicated: Option<Stamp>,
}

impl Contact {
    /// Whether the read needs the server's graph, which is a commit's and not this checkout's.
    pub fn requires_publication(&self) -> bool {
        self.is_required && self.is_published
    }

    fn observe(&mut self, state: &RepoState) {
        self.is_published = state.is_published();
        self.last_seen = state.publication();
    }
}

pub(crate) type SharedContact = Rc<RefCell<Contact>>;

/// The way to the server, within a request's deadline.
pub(crate) struct Connection<'a> {
    pub workspace: &'a Workspace,
    pub deadline: &'a Deadline,
    demand: Demand,
    contact: &'a SharedContact,
}

fn address(settings: &Settings) -> Option<Address<'_>> {
    let server = &settings.neo4j;
    Some(Address {
        uri: server.uri.as_ref()?.reveal(),
        user: &server.user,
        password: server.password.reveal(),
        database: server.database.as_deref(),
    })
}

impl<'a> Connection<'a> {
    pub fn new(entry: &'a Entry<'a>, contact: &'a SharedContact) -> Self {
        Self {
            workspace: entry.workspace,
            deadline: &entry.deadline,
            demand: entry.demand,
            contact,
        }
    }

    pub fn takes_over(&self) -> bool {
        self.contact.borrow().takes_over
    }

    pub fn is_published(&self) -> bool {
        self.contact.borrow().is_published
    }

    /// Has the answer name `publication`, and say how old it is.
    pub fn tell_of(&self, publication: Option<Publication>) {
        self.contact.borrow_mut().told = publication;
    }

    /// The server, bounded by this request's deadline, unless there has been trouble.
    pub fn server(&self) -> Result<Rc<Server>, ServerTrouble> {
        if let Some(trouble) = &self.contact.borrow().trouble {
            return Err(trouble.clone());
        }
        let connected = self.contact.borrow().server.clone();
        let server = match connected {
            Some(server) => server,
            None => self.connect().map_err(|error| self.note_trouble(&error))?,
        };
        let is_bounded = self.demand != Demand::Fresh;
        server.set_deadline(is_bounded.then(|| self.deadline.at()));
        Ok(server)
    }

    fn connect(&self) -> Result<Rc<Server>, ServerError> {
        let settings = self.workspace.settings();
        let address = address(settings)
            .ok_or_else(|| ServerError::Other("NEO4J_URI is not set".to_owned()))?;
        let outage = Outage::new(&self.workspace.state, address);
        if matches!(self.demand, Demand::Query | Demand::Look)
            && let Some(error) = outage.remembered()
        {
            return Err(error);
        }
        let server = Rc::new(Server::new(address)?);
        let started = Instant::now();
        if self.demand == Demand::Fresh {
            self.deadline.allow_at_least(LEAST_CONNECTING);
        }
        server.set_deadline(Some(self.deadline.at()));
        let state = server.repo(&settings.name);
        outage.note(state.as_ref().err(), started.elapsed());
        let state = state?;
        let mut contact = self.contact.borrow_mut();
        contact.observe(&state);
        contact.first_state = Some(state);
        contact.server = Some(Rc::clone(&server));
        Ok(server)
    }

    /// Gives the server up for this request, because something there failed with `cause`.
    pub fn give_up(&self, cause: &str) -> ServerTrouble {
        self.note_trouble(&ServerError::Other(cause.to_owned()))
    }

    /// `error` in words, with the server's address.
    pub fn describe(&self, error: &ServerError) -> String {
        let settings = self.workspace.settings();
        let place = match address(settings) {
            Some(address) => format!(" at {}", address.shown()),
            None => String::new(),
        };
        format!("Neo4j{place} can't serve `{}`: {error}", settings.name)
    }

    /// Ends a request that wants to take a published name over.
    pub fn refuse_take_over(&self) {
        let name = &self.workspace.settings().name;
        self.contact.borrow_mut().trouble = Some(ServerTrouble {
            reason: format!("`{name}` is published, so no checkout can take it over"),
            hint: "run `intel-query publish`, or give this checkout another `name`",
            is_conflict: true,
        });
    }

    /// Gives the server up for this request, and returns the first trouble that it had.
    pub fn note_trouble(&self, error: &ServerError) -> ServerTrouble {
        tracing::debug!(%error, "the server is given up");
        let hint = match error {
            ServerError::Owned(_) => {
                "give this checkout another `name`, or run `intel-query refresh --take-over`"
            }
            ServerError::Refused => "check NEO4J_USER and NEO4J_PASSWORD",
            _ => "check the server and NEO4J_URI; it catches up at the next query",
        };
        let trouble = ServerTrouble {
            reason: self.describe(error),
            hint,
            is_conflict: matches!(error, ServerError::Owned(_)),
        };
        let mut contact = self.contact.borrow_mut();
        contact.trouble.get_or_insert(trouble).clone()
    }

    /// What the server holds of this repository.
    pub fn repo_state(&self) -> Result<RepoState, ServerTrouble> {
        let server = self.server()?;
        if let Some(first) = self.contact.borrow_mut().first_state.take() {
            return Ok(first);
        }
        let state = server.repo(&self.workspace.settings().name);
        let state = state.map_err(|error| self.note_trouble(&error))?;
        self.contact.borrow_mut().observe(&state);
        Ok(state)
    }

    /// Records that a replica in use equals the server's code in the state `stamp`.
    pub fn note_replica(&self, stamp: Stamp) {
        self.contact.borrow_mut().replicated = Some(stamp);
    }

    /// Records that a view reads `class` on the server in the state `stamp`.
    pub fn expect_state(&self, class: Class, stamp: Stamp) {
        self.contact.borrow_mut().in_use.push((class, stamp));
    }

    /// Whether the server still holds the states that were read from it, which are then forgotten.
    /// Its reads are not isolated, so an answer counts only if this is true afterwards.
    pub fn take_confirmation(&self) -> bool {
        let mut in_use = std::mem::take(&mut self.contact.borrow_mut().in_use);
        let replicated = self.contact.borrow_mut().replicated.take();
        if in_use.is_empty() {
            return true;
        }
        // A replica is whole by itself, but must match what was read from the server beside it.
        in_use.extend(replicated.map(|stamp| (Class::Code, stamp)));
        self.deadline.allow_at_least(CLOSING_CHECK);
        let Ok(now) = self.repo_state() else {
            return false;
        };
        in_use
            .into_iter()
            .all(|(class, stamp)| now.stamp(class.name()) == Some(stamp))
    }
}
