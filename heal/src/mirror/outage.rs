//! Remembers a server that is silent, so that each query doesn't wait for it, and one that refused
//! the login, which would lock the account if it were tried again and again.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use neo4j::{Address, ServerError};
use serde::{Deserialize, Serialize};
use staleness::Digest;

use crate::entry::notes;
use crate::state::StateFolder;

const MEMORY: Duration = Duration::from_secs(15);
/// A server that had less time than this was not silent: the query was in a hurry.
const FAIR_WAIT: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct Note {
    at: SystemTime,
    login: [u8; 2],
    was_refused: bool,
}

pub(super) struct Outage {
    path: PathBuf,
    /// Enough of a digest to notice other settings, and too little to recover a password from.
    login: [u8; 2],
}

impl Outage {
    pub fn new(state: &StateFolder, address: Address<'_>) -> Self {
        let digest = Digest::of(
            [address.uri, address.user, address.password]
                .join("\n")
                .as_bytes(),
        );
        Self {
            path: state.file("neo4j", "outage"),
            login: [digest.0[0], digest.0[1]],
        }
    }

    pub fn remembered(&self) -> Option<ServerError> {
        let note: Note = notes::read(&self.path)?;
        let applies = note.login == self.login && note.at.elapsed().is_ok_and(|age| age < MEMORY);
        if !applies {
            None
        } else if note.was_refused {
            Some(ServerError::Refused)
        } else {
            Some(ServerError::Silent)
        }
    }

    /// Notes how an attempt to connect ended, and how long it took.
    pub fn note(&self, error: Option<&ServerError>, took: Duration) {
        let was_refused = matches!(error, Some(ServerError::Refused));
        let was_silent = matches!(error, Some(ServerError::Silent)) && took >= FAIR_WAIT;
        if was_refused || was_silent {
            let note = Note {
                at: SystemTime::now(),
                login: self.login,
                was_refused,
            };
            notes::write(&self.path, &note);
        } else if error.is_none() {
            notes::remove(&self.path);
        }
    }
}
