//! A server that is down, silent, or refuses us.

use std::path::Path;

use super::relay::{Mode, Relay};
use super::{Neo4j, leave_out, set};
use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, refusal};

/// Asserts a fresh answer from the local store with `total` callers, and returns the warning.
#[track_caller]
fn answered_locally(repo: &Repo, flags: &str, total: u64) -> String {
    let served = answer(&repo.run(&format!("callers tax {flags}")));
    assert_eq!(served["stale"], false, "{served}");
    assert_eq!(served["data"]["total"], total, "{served}");
    served["warnings"][0].as_str().unwrap().to_owned()
}

#[test]
fn with_no_server_to_reach_a_checkout_is_answered_locally() {
    let mut repo = Repo::new(&format!(
        "{SHOP}//- intel.toml\nbackend = 'neo4j'\nneo4j.uri = 'bolt://127.0.0.1:1'"
    ));
    let warnings = answer(&repo.run("callers tax"))["warnings"].to_string();
    assert_contains(&warnings, "a project may not set `neo4j.uri`");
    assert_contains(&warnings, "NEO4J_URI is not set");
    repo.write("intel.toml", "backend = 'neo4j'");
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    set(
        &mut repo,
        "NEO4J_URI",
        &format!("bolt://me:hunter2@{closed}"),
    );
    let warning = answered_locally(&repo, "", 1);
    assert_contains(&warning, "can't be reached");
    assert!(!warning.contains("hunter2"), "{warning}");
    assert_contains(
        refusal(&repo.run_with("cypher", "RETURN 1"), 1),
        "can't be reached",
    );
}

#[test]
fn the_server_catches_up_when_it_returns() {
    let Some(server) = Neo4j::find() else { return };
    let mut repo = server.backing(Repo::new(SHOP));
    let relay = Relay::to(&server.host);
    set(&mut repo, "NEO4J_URI", &relay.uri);
    repo.ask("refresh");
    relay.set(Mode::HangingUp);
    repo.write("refund.py", REFUND);
    assert!(answered_locally(&repo, "", 2).contains(&relay.uri));
    relay.set(Mode::Passing);
    assert_eq!(repo.names("callers tax"), ["bill", "refund"]);
}

#[test]
fn a_silent_server_is_waited_for_once() {
    let Some(server) = Neo4j::find() else { return };
    let mut repo = server.backing(Repo::new(SHOP));
    let relay = Relay::to(&server.host);
    set(&mut repo, "NEO4J_URI", &relay.uri);
    repo.ask("refresh");
    relay.set(Mode::Silent);
    assert_contains(answered_locally(&repo, "--timeout 2", 1), "did not answer");
    let connections = relay.connections();
    assert_contains(answered_locally(&repo, "", 1), "did not answer");
    refusal(&repo.run_with("cypher", "RETURN 1"), 1);
    assert_eq!(relay.connections(), connections);
    relay.set(Mode::Passing);
    repo.ask("refresh");
    assert_eq!(repo.names("callers tax"), ["bill"]);
}

/// It logs in as a user who doesn't exist, so that no account that the other tests use gets locked.
#[test]
fn a_refused_password_is_named_remembered_and_never_shown() {
    let Some(server) = Neo4j::find() else { return };
    let mut repo = server.backing(Repo::new(SHOP));
    let relay = Relay::to(&server.host);
    for (variable, value) in [
        ("NEO4J_URI", &*relay.uri),
        ("NEO4J_USER", "nobody"),
        ("NEO4J_PASSWORD", "hunter2"),
        ("INTEL_QUERY_LOG", "trace"),
    ] {
        set(&mut repo, variable, value);
    }
    let output = repo.run("callers tax");
    assert!(!format!("{output:?}").contains("hunter2"));
    assert!(!output.stderr.is_empty());
    assert_contains(
        answered_locally(&repo, "", 1),
        "refused the user name or password",
    );
    assert_eq!(relay.connections(), 1);
    assert_eq!(repo.sh("grep -rl hunter2 .intel || true"), "");
    repo.variables
        .retain(|(name, _)| name != "NEO4J_USER" && name != "NEO4J_PASSWORD");
    set(&mut repo, "NEO4J_PASS", &server.password);
    assert_eq!(repo.names("callers tax"), ["bill"]);
}

#[test]
fn tls_works_with_a_trusted_certificate_and_only_then() {
    let Some(server) = Neo4j::find() else { return };
    let home = std::env::var("INTEL_NEO4J_HOME").unwrap_or_default();
    let authority = Path::new(&home).join("certificates/bolt/ca.pem");
    if !authority.exists() {
        return leave_out("it needs a server with a certificate, as in .ci/run");
    }
    let mut repo = server.backing(Repo::new(SHOP));
    set(
        &mut repo,
        "NEO4J_URI",
        &format!("neo4j+s://{}", server.host),
    );
    assert_contains(answered_locally(&repo, "", 1), "certificate");
    set(&mut repo, "SSL_CERT_FILE", authority.to_str().unwrap());
    assert_eq!(repo.names("callers tax"), ["bill"]);
}
