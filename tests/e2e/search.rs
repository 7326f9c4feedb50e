//! Lexical search, and the age rule.

use serde_json::json;

use crate::interface::assert_valid;
use crate::random_edits::edit_at_random;
use crate::random_edits::project::PLANS;
use crate::support::{Repo, answer, assert_contains, code, column, eventually, refusal};

const CLIENT: &str = "//- net.py
class Client:
    def retry_failed_request(self): pass
    def send(self):
        'Sends it with a backoff.'
        return jitter()
//- src/pool.ts
export function closeIdleHTTPSockets(graceMillis: number) {}
//- docs/guide.md
---
title: Guide
---
# Network

## When it fails

We retry requests three times.
";

#[test]
fn names_signatures_docs_bodies_and_passages_are_searched() {
    let repo = Repo::new(CLIENT);
    for (text, name) in [
        ("sockets", "closeIdleHTTPSockets"),
        ("grace", "closeIdleHTTPSockets"),
        ("backoff", "send"),
        ("jitter", "send"),
        ("three", "When it fails"),
    ] {
        assert_eq!(repo.names(&format!("search {text}")), [name]);
    }
    let found = assert_valid(&repo, "search where do we retry failed requests?");
    let hits = &found["data"]["results"];
    assert_eq!(
        column(hits, "id"),
        [
            "net.py#Client.retry_failed_request",
            "docs/guide.md#when-it-fails"
        ]
    );
    assert_eq!(hits[1]["heading_path"], json!(["Network", "When it fails"]));
    assert_eq!(hits[1]["line"], 6);
    assert_eq!(hits[1]["snippet"], "We retry requests three times.");
    assert_eq!(hits[1]["retrieval"]["lexical"]["rank"], 2);
    for filter in ["--kind doc", "--lang markdown", "--path docs"] {
        assert_eq!(
            repo.fresh(&format!("search retry {filter}"), "path"),
            ["docs/guide.md"]
        );
    }
}

#[test]
fn a_search_that_finds_nothing_names_the_unread_files_that_have_its_words() {
    let repo = Repo::new(&format!("{CLIENT}//- page.hbs\n<p>\n{{{{ zebra }}}}\n"));
    let gaps = repo.ask("search the zebra")["gaps"].take();
    assert_contains(gaps[0]["hint"].as_str().unwrap(), "page.hbs:2");
    assert_eq!(repo.ask("search the giraffe")["gaps"], json!([]));
}

#[test]
fn operators_are_text_and_modes_say_what_they_do() {
    let repo = Repo::new(CLIENT);
    for (text, total) in [
        ("jitter(bar) AND \"x", 1),
        ("a:jitter*", 1),
        ("NEAR(", 0),
        ("***", 0),
    ] {
        assert_eq!(
            answer(&repo.run_with("search", text))["data"]["total"],
            total,
            "{text}"
        );
    }
    assert_contains(
        repo.ask("search retry")["warnings"][0].as_str().unwrap(),
        "lexical only",
    );
    assert_eq!(
        repo.ask("search retry --mode lexical")["warnings"],
        json!([])
    );
    assert_contains(
        refusal(&repo.run("search retry --mode vector"), 1),
        "embedding",
    );
}

#[test]
fn the_index_waits_for_a_search_and_is_flagged_while_it_is_behind() {
    let repo = Repo::indexed(CLIENT);
    assert!(!repo.root.join(".intel/lexical.db").exists());
    assert_eq!(repo.names("search jitter"), ["send"]);
    repo.sh("echo 'def jitter(): pass' >new.py; rm net.py; \"$BINARY\" refresh");
    let lock = repo.hold_lock("lexical");
    assert_eq!(
        code(&repo.ask("search jitter --timeout 50ms"))["reason"],
        "lock_busy"
    );
    drop(lock);
    assert_eq!(
        code(&repo.ask("search jitter --timeout 0"))["reason"],
        "timeout"
    );
    eventually("the worker", || {
        repo.ask("search jitter --timeout 0")["stale"] == false
    });
    assert_eq!(repo.names("search jitter"), ["jitter"]);
    repo.sh("echo garbage >.intel/lexical.db; rm .intel/lexical.db-*");
    assert_eq!(repo.names("search jitter"), ["jitter"]);
}

#[test]
fn after_each_random_edit_the_ranking_equals_a_clean_builds() {
    let repo = Repo::new("");
    let ranking = |flags: &str| {
        let text = "f() g() m phase bug a.py:2";
        let answer = repo.ask(&format!("search {text} --explain --limit 1000 {flags}"));
        let hits = &answer["data"]["results"];
        format!("{:?} {:?}", column(hits, "id"), column(hits, "retrieval"))
    };
    let changes = edit_at_random(&repo, &PLANS, 3, || {
        let aside = tempfile::tempdir().unwrap();
        let healed = ranking("");
        assert_eq!(
            healed,
            ranking(&format!("--state-dir {}", aside.path().display()))
        );
        healed
    });
    assert!(changes > 5);
}

#[test]
fn an_old_document_hit_is_flagged_until_it_is_processed_anew() {
    let repo = Repo::new(CLIENT);
    repo.ask("refresh");
    for (store, table) in [("code", "files"), ("plan", "documents")] {
        let ageing =
            format!("UPDATE {table} SET indexed_at = indexed_at - 31 * 86400 * 1000000000");
        repo.tamper(store, &ageing);
    }
    let reasons = || repo.fresh("search retry failed", "stale_reason");
    assert_eq!(reasons(), ["null", "age"]);
    assert_contains(repo.text("--human search retry"), "[stale] docs/guide.md:6");
    repo.write("intel.toml", "search.stale_threshold_days = 32");
    assert_eq!(reasons(), ["null", "null"]);
    repo.sh("rm intel.toml; \"$BINARY\" refresh --force");
    assert_eq!(reasons(), ["null", "null"]);
}
