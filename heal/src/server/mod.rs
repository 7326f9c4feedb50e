//! The `neo4j` back end: one request's contact with the server.
//!
//! Local stores heal as always. The server mirrors them, and answers only while it holds exactly
//! their state. Whatever goes wrong there, a checkout is answered locally, with the cause noted.

mod mirror;
mod outage;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant, SystemTime};

use graph::sqlite::Revision;
use neo4j::{Address, RepoState, Server, ServerError, ServerGraph, Stamp};
use settings::{Backend, Settings};
use staleness::{Class, StaleReason};

pub(crate) use mirror::MirrorTarget;

use crate::lock::retry_until;
use crate::{Action, Demand, Freshness, Healed, Healer, State, Timestamp};
use outage::Outage;

/// A query that spent its time waiting for a lock still needs to confirm what it read.
const CLOSING_CHECK: Duration = Duration::from_millis(500);
/// For the commands that ignore the timeout, but must not hang on a silent server.
const LEAST_CONNECTING: Duration = Duration::from_secs(2);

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

#[derive(Debug, Default)]
pub(crate) struct Contact {
    server: Option<Rc<Server>>,
    /// The state as first read, for the first look at it.
    first_state: Option<RepoState>,
    trouble: Option<ServerTrouble>,
    /// The states that views have been given to read.
    in_use: Vec<(Class, Stamp)>,
    /// Whether to answer locally, though nothing is wrong.
    is_avoided: bool,
    is_required: bool,
    takes_over: bool,
}

pub(crate) type SharedContact = Rc<RefCell<Contact>>;

fn address(settings: &Settings) -> Option<Address<'_>> {
    let server = &settings.neo4j;
    Some(Address {
        uri: server.uri.as_ref()?.reveal(),
        user: &server.user,
        password: server.password.reveal(),
        database: server.database.as_deref(),
    })
}

/// This checkout, as the server knows it.
fn owner(settings: &Settings) -> String {
    format!(
        "{}:{}",
        gethostname::gethostname().to_string_lossy(),
        settings.root.display()
    )
}

impl Healer<'_> {
    /// Makes later heals wait for the server to catch up, unless the timeout was given as a flag.
    pub fn require_server(&self) {
        self.contact.borrow_mut().is_required = true;
    }

    /// Lets later heals claim a name that another checkout owns.
    pub fn take_over(&self) {
        self.contact.borrow_mut().takes_over = true;
    }

    /// Why the server did not serve, if it should have.
    pub fn server_trouble(&self) -> Option<ServerTrouble> {
        self.contact.borrow().trouble.clone()
    }

    /// Gives the server up for this request, because a read there failed with `cause`.
    pub fn give_up_server(&self, cause: &str) -> ServerTrouble {
        self.trouble(&ServerError::Other(cause.to_owned()))
    }

    /// Whether the server still holds the states that were read from it. Its reads are not
    /// isolated, so an answer counts only if this is true afterwards.
    pub fn reads_hold(&self) -> bool {
        let in_use = std::mem::take(&mut self.contact.borrow_mut().in_use);
        if !in_use.is_empty() {
            self.allow_at_least(CLOSING_CHECK);
        }
        in_use.is_empty()
            || self.repo_state().is_ok_and(|now| {
                in_use
                    .into_iter()
                    .all(|(class, stamp)| now.stamp(class.name()) == Some(stamp))
            })
    }

    /// Whether later heals of a checkout leave the server alone, and read locally.
    pub fn avoid_server(&self, avoids: bool) {
        self.contact.borrow_mut().is_avoided = avoids;
    }

    /// The connection, bounded by this request's deadline, unless there has been trouble.
    pub fn server(&self) -> Result<Rc<Server>, ServerTrouble> {
        let known = {
            let contact = self.contact.borrow();
            contact
                .trouble
                .clone()
                .map(Err)
                .or(contact.server.clone().map(Ok))
        };
        let server =
            known.unwrap_or_else(|| self.connect().map_err(|error| self.trouble(&error)))?;
        server.set_deadline((self.demand != Demand::Fresh).then(|| self.deadline()));
        Ok(server)
    }

    fn connect(&self) -> Result<Rc<Server>, ServerError> {
        let settings = self.workspace.settings();
        let address = address(settings)
            .ok_or_else(|| ServerError::Other("NEO4J_URI is not set".to_owned()))?;
        let outage = Outage::new(&self.workspace.state, address);
        if let Some(error) = outage
            .remembered()
            .filter(|_| matches!(self.demand, Demand::Query | Demand::Look))
        {
            return Err(error);
        }
        let (server, started) = (Rc::new(Server::new(address)?), Instant::now());
        if self.demand == Demand::Fresh {
            self.allow_at_least(LEAST_CONNECTING);
        }
        server.set_deadline(Some(self.deadline()));
        let state = server.repo(&settings.name);
        outage.note(state.as_ref().err(), started.elapsed());
        let mut contact = self.contact.borrow_mut();
        (contact.first_state, contact.server) = (Some(state?), Some(Rc::clone(&server)));
        Ok(server)
    }

    fn trouble(&self, error: &ServerError) -> ServerTrouble {
        let settings = self.workspace.settings();
        let place = address(settings)
            .map(|address| format!(" at {}", address.shown()))
            .unwrap_or_default();
        let hint = match error {
            ServerError::Owned(_) => {
                "give this checkout another `name`, or run `intel-query refresh --take-over`"
            }
            ServerError::Refused => "check NEO4J_USER and NEO4J_PASSWORD",
            _ => "check the server and NEO4J_URI; it catches up at the next query",
        };
        let trouble = ServerTrouble {
            reason: format!("Neo4j{place} can't serve `{}`: {error}", settings.name),
            hint,
            is_conflict: matches!(error, ServerError::Owned(_)),
        };
        self.contact
            .borrow_mut()
            .trouble
            .get_or_insert(trouble)
            .clone()
    }

    fn repo_state(&self) -> Result<RepoState, ServerTrouble> {
        let server = self.server()?;
        let first = self.contact.borrow_mut().first_state.take();
        first.map_or_else(
            || {
                server
                    .repo(&self.workspace.settings().name)
                    .map_err(|error| self.trouble(&error))
            },
            Ok,
        )
    }

    /// Heals the server's copy of `class`, and returns it if it then equals `local`.
    pub(crate) fn mirror_of(
        &self,
        class: Class,
        local: &Revision,
        action: Action,
    ) -> Option<ServerGraph> {
        let settings = self.workspace.settings();
        if settings.backend != Backend::Neo4j || self.contact.borrow().is_avoided {
            return None;
        }
        // A first answer waits for the first load, as it did for the first build.
        let waits = self.demand == Demand::Query
            && !settings.bounds_first_build
            && (action == Action::Generated || self.contact.borrow().is_required);
        if action != Action::None && (waits || self.demand != Demand::Query) {
            self.restart_clock();
        }
        self.server().ok()?;
        let healer = self.demanding(if waits { Demand::Fresh } else { self.demand });
        let healed = healer.heal(&MirrorTarget::new(&healer, class), None);
        if waits {
            self.restart_clock();
        }
        let stamp = Stamp::of(local);
        if healed.freshness.state != State::Fresh {
            let behind = "it has not caught up yet";
            self.give_up_server(healed.freshness.error.as_deref().unwrap_or(behind));
        }
        // Fresh and unequal means that another process has moved both on since we looked.
        healed
            .view
            .filter(|state| state.stamp(class.name()).as_ref() == Some(&stamp))?;
        self.contact.borrow_mut().in_use.push((class, stamp));
        Some(ServerGraph::new(self.server().ok()?, &settings.name))
    }

    /// `class` of a repository that has no checkout here, as its owner last wrote it.
    pub(crate) fn unverified<View>(
        &self,
        class: Class,
        view: impl FnOnce(ServerGraph) -> View,
    ) -> Healed<View> {
        let (settings, name) = (self.workspace.settings(), class.name());
        let found = self.repo_state().and_then(|first| {
            let is_settled =
                |state: &RepoState| state.stamp(name).is_some() || state.last_stamp(name).is_none();
            let state = match is_settled(&first) {
                true => first,
                // Half the time, so that there is some left to read in.
                false => {
                    let halfway = Instant::now()
                        + self.deadline().saturating_duration_since(Instant::now()) / 2;
                    retry_until(Some(halfway), || {
                        Ok(Some(self.repo_state()?).filter(is_settled))
                    })?
                    .unwrap_or(first)
                }
            };
            Ok((self.server()?, state))
        });
        let lacking = |error: String| {
            Healed::lacking(&Freshness {
                error: Some(error),
                ..Freshness::MISSING
            })
        };
        let (server, state) = match found {
            Ok(found) => found,
            Err(trouble) => return lacking(trouble.reason),
        };
        let Some(stamp) = state.last_stamp(name).filter(|_| state.has_our_schema()) else {
            return lacking(format!(
                "the server has no {class} graph of `{}` that this version reads; run `intel-query refresh` in its checkout",
                settings.name
            ));
        };
        let is_whole = state.stamp(name).is_some();
        self.contact
            .borrow_mut()
            .in_use
            .extend(is_whole.then(|| (class, stamp.clone())));
        let behind = format!(
            "the plans of `{}` were last sent before its code; they follow at its next plan query or refresh",
            settings.name
        );
        Healed {
            view: Some(view(ServerGraph::new(server, &settings.name))),
            warnings: Vec::from_iter(stamp.fingerprint.is_empty().then_some(behind)),
            freshness: Freshness {
                state: if is_whole {
                    State::Unverified
                } else {
                    State::Stale
                },
                reason: (!is_whole).then_some(StaleReason::LockBusy),
                generation: Some(stamp.generation),
                head: Some(stamp.head),
                git_sha: stamp.git_sha,
                indexed_at: Some(Timestamp(stamp.indexed_at)),
                ..Freshness::MISSING
            },
            changes: Vec::new(),
            aged_before: settings.aged_before(SystemTime::now()),
        }
    }
}
