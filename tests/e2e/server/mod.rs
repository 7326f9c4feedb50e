//! The `neo4j` back end, against the real server that `scripts/neo4j.sh start` runs.

mod across;
mod cypher;
mod degrading;
mod healing;
mod publishers;
mod publishing;
mod relay;
mod replicas;
mod team;

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::{Value, json};

use crate::support::{Repo, answer, envelope, eventually};

pub struct Neo4j {
    /// `127.0.0.1:PORT`
    pub host: String,
    pub password: String,
}

impl Neo4j {
    /// The running server. Without one the test is left out, except under CI.
    pub fn find() -> Option<&'static Self> {
        static FOUND: OnceLock<Option<Neo4j>> = OnceLock::new();
        let found = FOUND.get_or_init(|| {
            let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/neo4j.sh");
            let output = Command::new(script).arg("env").output().ok()?;
            let variables = String::from_utf8(output.stdout).ok()?;
            let value = |start: &str| {
                variables
                    .split_whitespace()
                    .find_map(|word| word.strip_prefix(start))
                    .map(str::to_owned)
            };
            let host = value("NEO4J_URI=bolt://")?;
            let password = value("NEO4J_PASSWORD=")?;
            TcpStream::connect(&host).ok()?;
            Some(Self { host, password })
        });
        if found.is_none() {
            leave_out("it needs `scripts/neo4j.sh start`");
        }
        found.as_ref()
    }

    /// `repo` on this server, under a name of its own.
    pub fn backing(&self, mut repo: Repo) -> Repo {
        let name = format!("test{}", repo.outside().file_name().unwrap().display());
        for (variable, value) in [
            ("INTEL_QUERY_BACKEND", "neo4j"),
            ("INTEL_QUERY_NAME", &name),
            ("INTEL_QUERY_TIMEOUT", "60"),
            ("NEO4J_URI", &format!("bolt://{}", self.host)),
            ("NEO4J_PASSWORD", &self.password),
        ] {
            set(&mut repo, variable, value);
        }
        repo
    }

    /// Changes the server behind the program's back. `$repo` is the name of `repo`.
    pub fn tamper(&self, repo: &Repo, statement: &str) {
        let address = neo4j::Address {
            uri: &self.host,
            user: "neo4j",
            password: &self.password,
            database: None,
        };
        neo4j::Server::new(address)
            .unwrap()
            .write(statement, json!({"repo": name_of(repo)}))
            .unwrap();
    }
}

/// Says that the current test is left out, past the harness's capture. Under CI it fails instead.
pub fn leave_out(why: &str) {
    assert!(
        std::env::var_os("CI").is_none(),
        "under CI no test may be left out: {why}"
    );
    let thread = std::thread::current();
    let note = format!("left out {}: {why}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(note.as_bytes()).unwrap();
}

pub fn set(repo: &mut Repo, variable: &str, value: &str) {
    repo.variables.retain(|(name, _)| name != variable);
    repo.variables.push((variable.to_owned(), value.to_owned()));
}

pub fn name_of(repo: &Repo) -> String {
    let mut variables = repo.variables.iter();
    let (_, value) = variables
        .find(|(name, _)| name == "INTEL_QUERY_NAME")
        .unwrap();
    value.clone()
}

/// The answer of a `program` whose timeout is short. It is run again if a busy server missed that.
#[track_caller]
pub fn until_answered(mut program: Command) -> Value {
    let mut output = program.output().unwrap();
    eventually("the server answered in time", || {
        let told = envelope(&output);
        let was_late = told["status"] != "ok" && told.to_string().contains("did not answer");
        if was_late {
            output = program.output().unwrap();
        }
        !was_late
    });
    answer(&output)
}

/// The rows of a Cypher query.
#[track_caller]
pub fn rows(repo: &Repo, query: &str) -> Value {
    let output = repo.run_with("cypher --limit 10000", query);
    answer(&output)["data"]["rows"].take()
}
