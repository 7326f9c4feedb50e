//! The local store that a session builds of a repository that is only on the server.

use std::time::Duration;

use graph::CodeGraph;
use graph::export::{all_paths, lines};
use heal::{Action, Demand, Freshness, HealError, State, Workspace};
use serde_json::json;
use settings::{Environment, Flags, Settings};
use staleness::Class;

use super::relay::{Mode, Relay};
use super::team::{commit, publish};
use super::{Neo4j, name_of, rows, set};
use crate::support::{REFUND, Repo, SHOP, assert_contains};

/// The edges between these files rest on their project files.
const PROJECTS: &str = r#"//- tsconfig.json
{"compilerOptions": {"paths": {"@lib/*": ["./ts/lib/*"]}}}
//- package.json
{"name": "shop", "dependencies": {"a": "git+https://me:hunter2@example.invalid/a.git"}}
//- ts/lib/money.ts
export function round() {}
//- ts/main.ts
import { round } from "@lib/money";
export function pay() { round(); }
//- go.mod
module example.invalid/shop
//- money/money.go
package money
func Round() {}
//- main.go
package main
import "example.invalid/shop/money"
func main() { money.Round() }
//- tool
#!/usr/bin/env python3
from lib import tax
tax(3)
"#;

/// What a session's `local_code` gave.
struct Read {
    /// The export, and the records that only a local store has.
    content: Option<Vec<String>>,
    freshness: Freshness,
    warnings: String,
}

impl Read {
    fn extracted_files(&self) -> Option<usize> {
        self.freshness.work.map(|work| work.extracted_files)
    }
}

fn settings_of(repo: &Repo) -> Settings {
    let environment = Environment {
        current_dir: repo.root.clone(),
        variables: repo.variables.iter().cloned().collect(),
        ..Environment::default()
    };
    Settings::load(&Flags::default(), &environment).unwrap()
}

fn read(workspace: &Workspace) -> Read {
    let answered = workspace.read(Demand::Query, |session| -> Result<_, HealError> {
        let Some(view) = &session.local_code().view else {
            return Ok(None);
        };
        let store = view.local().unwrap();
        let mut content = Vec::new();
        for part in store.file_graphs(&all_paths(view.graph())?)? {
            content.push(format!("{:?}", store.link_records(&part.file.path)?));
            content.extend(lines(part, &[]).map(|line| json!(line).to_string()));
        }
        Ok(Some(content))
    });
    let (content, receipt) = answered.unwrap().into_parts();
    Read {
        content,
        freshness: receipt.freshness()[&Class::Code].clone(),
        warnings: receipt.warnings().join("\n"),
    }
}

/// The repository `name` as `asker` sees it, which has no checkout of it.
fn remote(asker: &Repo, name: &str) -> Settings {
    Settings {
        name: name.to_owned(),
        has_checkout: false,
        ..settings_of(asker)
    }
}

fn replica(asker: &Repo, theirs: &Repo) -> Read {
    read(&Workspace::new(remote(asker, &name_of(theirs))))
}

fn checkout(repo: &Repo) -> Option<Vec<String>> {
    read(&Workspace::new(settings_of(repo))).content
}

#[test]
fn it_equals_a_checkouts_store_after_each_publish_and_each_refresh_of_an_owner() {
    let Some(server) = Neo4j::find() else { return };
    let asker = server.backing(Repo::plain(""));
    for command in ["publish", "refresh"] {
        let theirs = server.backing(Repo::new(&format!("{SHOP}{PROJECTS}")));
        theirs.ask(command);
        let first = replica(&asker, &theirs);
        assert_eq!(first.content, checkout(&theirs));
        assert_eq!(first.freshness.state, State::Unverified);
        assert_eq!(first.freshness.action, Action::Generated);
        assert_eq!(first.warnings, "");
        let edges = first.content.unwrap().join("\n");
        assert_contains(&edges, r#""to":"ts/lib/money.ts#round""#);
        assert_contains(&edges, r#""to":"money/money.go#Round""#);

        for (edit, fetched) in [
            ("sed -i s/@lib/@other/ tsconfig.json", 1),
            ("git mv app.py till.py; echo 'def more(): pass' >>lib.py", 2),
            ("git rm -q go.mod", 0),
            ("sed -i 1d tool", 0),
        ] {
            theirs.sh(edit);
            let sent = commit(&theirs);
            theirs.ask(command);
            let later = replica(&asker, &theirs);
            assert_eq!(later.content, checkout(&theirs), "{edit}");
            assert_eq!(later.extracted_files(), Some(fetched), "{edit}");
            assert_eq!(later.freshness.git_sha, Some(sent));
        }
    }
}

#[test]
fn an_unchanged_one_costs_one_read_and_names_the_latest_commit() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(Repo::new(SHOP));
    let mut asker = server.backing(Repo::plain(""));
    let relay = Relay::to(&server.host);
    set(&mut asker, "NEO4J_URI", &relay.uri);
    publish(&theirs, "");
    replica(&asker, &theirs);
    let latest = commit(&theirs);
    publish(&theirs, "");

    let before = relay.statements();
    let unchanged = replica(&asker, &theirs);
    assert_eq!(relay.statements() - before, 1);
    assert_eq!(unchanged.freshness.action, Action::None);
    assert_eq!(unchanged.freshness.git_sha, Some(latest));
}

#[test]
fn the_server_gets_no_hidden_file_and_no_credentials() {
    let Some(server) = Neo4j::find() else { return };
    let hidden = r#"//- .npmrc
link-workspace-packages=true
_authToken=hunter2
//- .babelrc
{"plugins": [["module-resolver", {"alias": {"~": "./ts/lib"}}]], "token": "hunter2"}
//- ts/other.js
import { round } from "~/money";
"#;
    let theirs = server.backing(Repo::new(&format!("{PROJECTS}{hidden}")));
    publish(&theirs, "");
    let projects = "MATCH (f:ProjectFile {repo: $repo}) RETURN f.path ORDER BY f.path";
    assert_eq!(
        rows(&theirs, projects),
        json!([["go.mod"], ["package.json"], ["tsconfig.json"]])
    );
    let everything = rows(&theirs, "MATCH (n {repo: $repo}) RETURN n").to_string();
    assert_contains(&everything, "git+https://example.invalid/a.git");
    assert!(!everything.contains("hunter2"));
    let asker = server.backing(Repo::plain(""));
    assert_contains(replica(&asker, &theirs).warnings, ".babelrc");
}

#[test]
fn a_graph_that_an_older_version_sent_is_replicated_with_a_warning() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(Repo::new(&format!("{SHOP}{PROJECTS}")));
    let asker = server.backing(Repo::plain(""));
    theirs.ask("refresh");
    for statement in [
        "MATCH (f:ProjectFile {repo: $repo}) DELETE f",
        "MATCH (f:File {repo: $repo}) REMOVE f.source_digest",
        "MATCH (r:Repo {name: $repo}) REMOVE r.code_sender, r.code_summary_of, r.code_withheld, r.batches
         SET r.code_fingerprint = 'old', r.code_indexed_at = 1",
    ] {
        server.tamper(&theirs, statement);
    }
    let old = replica(&asker, &theirs);
    assert_contains(&old.warnings, "an older version sent");
    assert_contains(old.content.unwrap().join("\n"), r#""to":"lib.py#tax""#);

    theirs.ask("refresh");
    let upgraded = replica(&asker, &theirs);
    assert_eq!(upgraded.warnings, "");
    assert_eq!(upgraded.content, checkout(&theirs));
}

#[test]
fn one_that_cannot_catch_up_is_stale_or_missing_with_the_cause() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(Repo::new(SHOP));
    let mut asker = server.backing(Repo::plain(""));
    let relay = Relay::to(&server.host);
    set(&mut asker, "NEO4J_URI", &relay.uri);
    set(&mut asker, "INTEL_QUERY_TIMEOUT", "4");
    publish(&theirs, "");
    let assert_flagged = |state, cause| {
        let found = replica(&asker, &theirs);
        assert_eq!(found.freshness.state, state);
        assert_contains(found.freshness.error.unwrap(), cause);
        found.content
    };
    relay.set(Mode::HangingUp);
    assert_eq!(assert_flagged(State::Missing, "can't be reached"), None);
    relay.set(Mode::Passing);
    let old = replica(&asker, &theirs).content;

    theirs.write("refund.py", REFUND);
    commit(&theirs);
    publish(&theirs, "");
    relay.set(Mode::HangingUp);
    assert_eq!(assert_flagged(State::Stale, "can't be reached"), old);
    relay.set(Mode::Passing);
    server.tamper(
        &theirs,
        "MATCH (r:Repo {name: $repo}) SET r.code_writer = 'dead'",
    );
    assert_eq!(assert_flagged(State::Stale, "under way"), old);
    server.tamper(&theirs, "MATCH (r:Repo {name: $repo}) REMOVE r.code_writer");
    assert_eq!(replica(&asker, &theirs).content, checkout(&theirs));

    asker.sh("for store in .intel/replica-*.db; do rm -f $store-*; echo garbage >$store; done");
    let rebuilt = replica(&asker, &theirs);
    assert_contains(&rebuilt.warnings, "damaged");
    assert_eq!(rebuilt.content, checkout(&theirs));
}

#[test]
fn a_worker_builds_it_if_the_first_build_is_bounded_and_any_name_stays_in_the_state_folder() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(Repo::new(SHOP));
    publish(&theirs, "");
    let name = format!("../../{}", name_of(&theirs));
    let mut publisher = settings_of(&theirs);
    publisher.name.clone_from(&name);
    let published = Workspace::new(publisher).read(Demand::Fresh, |session| {
        Ok::<_, HealError>(session.publish(heal::PublishOptions::new("HEAD")))
    });
    assert!(published.unwrap().value().is_ok());

    let asker = server.backing(Repo::plain(""));
    let mut settings = remote(&asker, &name);
    settings.bounds_first_build = true;
    settings.timeout = Duration::from_secs(60);
    let worker = heal::WorkerCommand {
        program: crate::support::BINARY.into(),
        arguments: vec!["internal-worker".into()],
    };
    let found = read(&Workspace::new(settings).with_worker(worker));
    assert_eq!(found.content, checkout(&theirs));
    assert_contains(asker.sh("cat .intel/replica-*.log"), "a worker begins");
    assert_eq!(asker.sh("find .. -type f ! -path '../repo/.intel/*'"), "");
}
