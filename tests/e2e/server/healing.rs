//! The server's copy follows the local stores.

use serde_json::json;

use super::relay::{Mode, Relay};
use super::{Neo4j, name_of, rows, set, until_answered};
use crate::plans::billing;
use crate::random_edits::edit_at_random;
use crate::random_edits::project::{FAMILIES, PLANS};
use crate::support::{
    REFUND, Repo, SHOP, answer, assert_contains, code, column, many_callers, refusal,
};

/// Every relationship of the repository with its ends, which an export doesn't fully show.
fn relationships(repo: &Repo) -> serde_json::Value {
    let query = "MATCH (a {repo: $repo})-[e]->(b) WITH a.id + ' ' + type(e) + ' ' + labels(b)[0] + ' ' + coalesce(b.id, b.name) AS edge RETURN edge ORDER BY edge";
    rows(repo, query)
}

#[test]
fn after_each_step_of_a_random_edit_sequence_the_server_equals_a_clean_build() {
    let Some(server) = Neo4j::find() else { return };
    for family in FAMILIES {
        let repo = server.backing(Repo::new(""));
        assert!(edit_at_random(&repo, family, 7, || repo.assert_equals_rebuild("code")) > 0);
    }
    let mut repo = server.backing(Repo::new(""));
    assert!(edit_at_random(&repo, &PLANS, 7, || repo.assert_equals_rebuild("plan")) > 0);
    let healed = relationships(&repo);
    let other_name = name_of(&repo) + "-again";
    set(&mut repo, "INTEL_QUERY_NAME", &other_name);
    assert_eq!(healed, relationships(&repo));
}

#[test]
fn queries_are_answered_by_the_server_and_verify_reads_it() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    assert_eq!(repo.names("callers tax"), ["bill"]);
    server.tamper(
        &repo,
        "MATCH (:Symbol {repo: $repo})-[call:CALLS]->() DELETE call",
    );
    assert!(repo.names("callers tax").is_empty());
    assert_eq!(repo.ask("verify")["data"]["equal"], false);
    repo.ask("refresh --force");
    assert_eq!(repo.names("callers tax"), ["bill"]);
}

#[test]
fn an_edit_keeps_the_nodes_and_the_edges_into_them() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    let into_tax = "MATCH (s:Symbol {repo: $repo, name: 'tax'})<-[e:CALLS|MENTIONS_CODE]-() RETURN elementId(s), elementId(e) AS e ORDER BY e";
    let before = rows(&repo, into_tax);
    assert_eq!(before.as_array().unwrap().len(), 5);
    repo.write("lib.py", "\n\ndef tax(amount):\n    return 2\n");
    assert_eq!(rows(&repo, into_tax), before);

    // The plans never see the symbol go, and must get their edges back all the same.
    repo.sh("echo >lib.py; \"$BINARY\" callers tax; git checkout -q lib.py");
    assert_eq!(rows(&repo, into_tax).as_array().unwrap().len(), 5);
}

#[test]
fn a_wiped_restored_or_half_written_server_is_brought_back() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    let whole = relationships(&repo);
    for statement in [
        "MATCH (n) WHERE n.repo = $repo OR (n:Repo AND n.name = $repo) DETACH DELETE n",
        "MATCH (r:Repo {name: $repo}), (f:File {repo: $repo, path: 'app.py'})-[:DECLARES]->(s) SET r.code_head = 'older' DETACH DELETE f, s",
        "MATCH (r:Repo {name: $repo}), (f:File {repo: $repo})-[:DECLARES]->()-[e:CALLS]->() SET r.code_writer = 'dead' REMOVE f.edges_digest DELETE e",
    ] {
        server.tamper(&repo, statement);
        assert_eq!(repo.names("callers tax"), ["bill"], "{statement}");
        repo.assert_equals_rebuild("code");
        assert_eq!(
            relationships(&repo).as_array().unwrap().len(),
            whole.as_array().unwrap().len(),
            "{statement}"
        );
    }
}

#[test]
fn a_heal_cut_off_at_any_point_gives_a_right_answer_and_is_resumed() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    let relay = Relay::to(&server.host);
    repo.ask("refresh");
    let mut cuts = 0;
    let mut seen_half_written = false;
    for messages in (1..200).step_by(3) {
        let renamed = format!("tax{messages}");
        repo.write_all(&SHOP.replace("tax", &renamed));
        relay.set(Mode::CuttingAfter(messages));
        let mut query = repo.program(&format!("callers {renamed}"));
        let served = answer(&query.env("NEO4J_URI", &relay.uri).output().unwrap());
        assert_eq!(served["stale"], false);
        assert_eq!(column(&served["data"]["results"], "name"), ["bill"]);
        if served["warnings"] == json!([]) {
            break;
        }
        cuts += 1;
        let mut teammate = repo.program(&format!("status --timeout 1 --repo {}", name_of(&repo)));
        teammate.env("INTEL_QUERY_NAME", "teammate");
        let seen = until_answered(teammate);
        seen_half_written |= code(&seen)["state"] == "stale";
        repo.write_all(SHOP);
        repo.assert_equals_rebuild("code");
    }
    assert!(cuts > 5, "{cuts} cuts");
    assert!(seen_half_written, "{cuts} cuts");
}

/// CI's server allows a transaction far less memory than a full batch of these takes.
#[test]
fn a_large_file_arrives_whole_in_batches_that_fit() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(&format!(
        "{SHOP}//- more.py\n{}",
        many_callers("f", 6000)
    )));
    assert_eq!(repo.ask("callers tax")["data"]["total"], 6001);
    repo.write("more.py", many_callers("g", 6000));
    repo.assert_equals_rebuild("code");
}

#[test]
fn one_checkout_owns_a_name_until_another_takes_it_over() {
    let Some(server) = Neo4j::find() else { return };
    let first = server.backing(Repo::new(SHOP));
    let mut second = server.backing(Repo::new(&format!("{SHOP}//- refund.py\n{REFUND}")));
    set(&mut second, "INTEL_QUERY_NAME", &name_of(&first));
    first.ask("refresh");
    let why = refusal(&second.run("refresh"), 1);
    assert!(why.contains(first.root.to_str().unwrap()), "{why}");
    assert_contains(&why, "refresh --take-over");
    let local = answer(&second.run("callers tax"));
    assert_eq!(local["data"]["total"], 2);
    assert_contains(local["warnings"].to_string(), "--take-over");
    assert_eq!(first.names("callers tax"), ["bill"]);
    second.ask("refresh --take-over");
    assert_eq!(second.names("callers tax"), ["bill", "refund"]);
    refusal(&first.run("refresh"), 1);
}

#[test]
fn a_repository_with_no_checkout_is_unverified_and_ages() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(billing());
    let mut ours = server.backing(Repo::new(SHOP));
    theirs.ask("refresh");
    let both = format!("callers tax --repo {},{}", name_of(&ours), name_of(&theirs));
    let answer = ours.ask(&both);
    assert_eq!(answer["stale"], false);
    assert_eq!(code(&answer)["state"], "unverified");
    assert_eq!(answer["repos"][name_of(&ours)]["code"]["state"], "fresh");
    assert_eq!(
        answer["data"]["results"][1]["call_text"],
        json!(["return tax(1)"])
    );
    assert_eq!(
        ours.ask(&format!("plan-status billing --repo {}", name_of(&theirs)))["data"]["section_count"],
        3
    );

    server.tamper(
        &theirs,
        "MATCH (f:File {repo: $repo}) SET f.indexed_at = f.indexed_at - 31 * 86400 * 1000000000",
    );
    assert_eq!(
        column(&ours.ask(&both)["data"]["results"], "stale_reason"),
        ["null", "age"]
    );
    for days in ["0", "32"] {
        set(&mut ours, "INTEL_QUERY_SEARCH_STALE_THRESHOLD_DAYS", days);
        assert_eq!(
            column(&ours.ask(&both)["data"]["results"], "stale"),
            ["false", "false"]
        );
    }
    assert_contains(
        refusal(&ours.run("callers tax --repo nobody-has-this"), 1),
        "nobody-has-this",
    );
}
