//! The `embedding` class: the real model for meaning, and a stand-in server for the mechanics.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::stand_in::{Reply, StandIn, word_counts};
use crate::support::{Repo, assert_contains, column, eventually, many_callers, refusal};

const TOOLS: &str = "//- net.py
def resend_after_error(request):
    'Tries the call again when it did not succeed.'
def repeat_until_success(job):
    'Runs the job again after each failure.'
//- art.py
def paint_picture(canvas):
    'Draws colours with a brush.'
def bake_bread(flour):
    'Puts dough in the oven.'
//- docs/money.md
# Billing
Customers pay their invoices monthly.
";

/// Has `repo` use the default model, from a cache that all runs of the tests share.
pub fn with_real_model(mut repo: Repo) -> Repo {
    let is_for_the_network = |name: &str| {
        ["HF_", "SSL_"].iter().any(|start| name.starts_with(start))
            || name.to_lowercase().ends_with("_proxy")
    };
    repo = repo.with("HF_HOME", concat!(env!("CARGO_TARGET_TMPDIR"), "/models"));
    repo.variables
        .extend(std::env::vars().filter(|(name, _)| is_for_the_network(name)));
    repo
}

pub fn served(repo: Repo) -> (Repo, StandIn) {
    let server = StandIn::start(word_counts);
    let repo = repo.with("INTEL_QUERY_EMBEDDING_ENDPOINT", &server.url);
    (repo, server)
}

/// How many texts a refresh had to embed.
fn embed(repo: &Repo) -> Value {
    let answer = repo.ask("refresh --class embedding");
    assert_eq!(answer["stale"], false, "{answer}");
    answer["freshness"]["embedding"]["work"]["embedded_texts"].clone()
}

#[test]
fn the_real_model_finds_by_meaning_what_shares_no_word() {
    let repo = with_real_model(Repo::new(TOOLS));
    assert_eq!(embed(&repo), 5);
    assert_eq!(
        repo.ask("search cooking pastry --mode lexical")["data"]["total"],
        0
    );
    assert_eq!(
        repo.names("search cooking pastry --mode vector")[0],
        "bake_bread"
    );
    assert_eq!(repo.names("search payment subscription")[0], "Billing");
    assert_eq!(
        repo.names("search payment subscription --kind function --path art.py")
            .len(),
        2
    );
    assert_eq!(
        repo.names("similar resend_after_error")[0],
        "repeat_until_success"
    );

    let best = &assert_valid(&repo, "search oven")["data"]["results"][0];
    let retrieval = &best["retrieval"];
    assert_eq!(retrieval["lexical"]["rank"], 1);
    assert_eq!(retrieval["vector"]["rank"], 1);
    assert!(best["score"].as_f64() > retrieval["lexical"]["score"].as_f64());
    assert_eq!(retrieval["model"], "sentence-transformers/all-MiniLM-L6-v2");
    // sentence-transformers gives this cosine for the same two texts.
    let cosine = retrieval["vector"]["score"].as_f64().unwrap();
    assert!((cosine - 0.5292).abs() < 0.005, "{retrieval}");

    assert_eq!(
        repo.ask("ask cooking loaves from wheat")["data"]["citations"][0]["id"],
        "art.py#bake_bread"
    );
    assert_eq!(
        repo.ask("ask who won the football championship")["data"]["grounded"],
        false
    );

    // The same files as a folder of the user's are the same model.
    let folder = repo.sh("cd \"${HF_HUB_CACHE:-$HF_HOME/hub}\"/*all-MiniLM-L6-v2; echo \"$PWD/snapshots/$(cat refs/main)\"");
    let repo = repo.with("INTEL_QUERY_EMBEDDING_MODEL", folder.trim());
    assert_eq!(
        repo.names("search cooking pastry --mode vector")[0],
        "bake_bread"
    );
}

#[test]
fn a_model_that_cannot_tell_texts_apart_leaves_the_ranking_as_it_is() {
    let (repo, server) = served(Repo::new(crate::ranking::STORE));
    server.behave(|request| {
        let count = request.body["input"].as_array().unwrap().len();
        let noise =
            |_| json!({"embedding": Vec::from_iter((0..1024).map(|_| fastrand::f32() - 0.5))});
        Reply::Whole(
            200,
            json!({"data": Vec::from_iter((0..count).map(noise))}).to_string(),
        )
    });
    embed(&repo);
    for text in ["cart total", "Cart", "rate of a country"] {
        let hybrid = repo.ask(&format!("search {text} --limit 1"));
        assert_eq!(hybrid["data"]["mode"], "hybrid");
        assert_eq!(
            hybrid["data"]["results"][0]["retrieval"]["lexical"]["rank"],
            1
        );
    }
}

#[test]
fn only_new_texts_are_embedded() {
    let (repo, server) = served(Repo::new(TOOLS));
    assert!(
        refusal(&repo.run("similar bake_bread"), 1)
            .ends_with("; intel-query refresh --class embedding")
    );
    assert_eq!(repo.ask("search oven")["data"]["mode"], "lexical");
    assert!(server.take().is_empty());
    assert!(!repo.root.join(".intel/embedding.db").exists());
    assert_eq!(embed(&repo), 5);
    let head = || repo.ask("status")["freshness"]["embedding"]["head"].clone();
    let first_head = head();
    repo.sh("git checkout -qb other; sed -i.old s/oven/stove/ art.py; git commit -qam stove");
    assert_eq!(embed(&repo), 1);
    assert_ne!(head(), first_head);
    repo.sh("git checkout -q main");
    assert_eq!(embed(&repo), 0);
    assert_eq!(head(), first_head);
    repo.sh("cat net.py >>art.py; rm net.py");
    assert_eq!(embed(&repo), 0);
    repo.write("picture.png", "no text");
    assert_eq!(
        repo.fresh("search request --mode vector --limit 1", "path"),
        ["art.py"]
    );
    let forced = repo.ask("refresh --class embedding --force");
    assert_eq!(
        forced["freshness"]["embedding"]["work"]["embedded_texts"],
        5
    );

    let repo = repo.with("INTEL_QUERY_EMBEDDING_MODEL", "another");
    assert_contains(
        refusal(&repo.run("search oven --mode vector"), 1),
        "no embeddings",
    );
    assert_eq!(embed(&repo), 5);
}

#[test]
fn stale_vectors_are_served_flagged_and_one_refresh_catches_up() {
    let (repo, server) = served(Repo::new(TOOLS));
    embed(&repo);
    repo.write(
        "art.py",
        "\n\n\ndef bake_bread(rye):\n    'Puts dough in the oven.'\n",
    );
    repo.write("intel.toml", "ttl.embedding = '1h'");
    server.take();
    let answer = assert_valid(&repo, "search dough brush --mode vector --lang python");
    let class = &answer["freshness"]["embedding"];
    let hits = &answer["data"]["results"];
    assert_eq!(answer["stale"], true);
    assert_eq!(class["reason"], "high_latency");
    assert_eq!(class["changed_files"], 1);
    assert_eq!(column(hits, "stale_reason"), ["changed", "null", "null"]);
    assert_eq!(hits[0]["name"], "bake_bread");
    assert_eq!(hits[0]["line"], 4);
    assert_contains(
        repo.text("--human similar resend_after_error"),
        "[stale] art.py:4",
    );
    assert_contains(repo.text("--human ask dough oven"), "[1] [stale] art.py:4");
    assert_eq!(repo.ask("search dough --mode lexical")["stale"], false);
    assert_eq!(server.take().len(), 2, "only the two questions");

    repo.sh("rm intel.toml");
    eventually("the catch-up", || {
        repo.ask("similar resend_after_error")["stale"] == false
    });
    assert_eq!(server.take().len(), 1);
}

#[test]
fn code_heals_during_a_build_and_a_killed_build_resumes() {
    let (repo, server) = served(Repo::new(&format!(
        "//- many.py\n{}",
        many_callers("f", 100)
    )));
    let requests = AtomicUsize::new(0);
    server.behave(
        move |request| match requests.fetch_add(1, Ordering::Relaxed) {
            0 => word_counts(request),
            _ => Reply::Silence,
        },
    );
    let mut build = repo.program("refresh --class embedding").spawn().unwrap();
    let kept = || {
        let cache = rusqlite::Connection::open_with_flags(
            repo.root.join(".intel/vectors.db"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        );
        cache
            .and_then(|cache| cache.query_row("SELECT count(*) FROM entries", [], |row| row.get(0)))
            .unwrap_or(0)
    };
    eventually("the first batch", || kept() > 0);
    repo.write("lib.py", "def tax(): pass");
    assert_eq!(repo.ask("callers tax")["data"]["total"], 100);
    build.kill().unwrap();
    build.wait().unwrap();
    let before = kept();
    server.behave(word_counts);
    assert_eq!(embed(&repo), 101 - before);
}

#[test]
fn a_failing_server_or_a_damaged_store_blocks_no_answer() {
    let (repo, server) = served(Repo::new(TOOLS));
    embed(&repo);
    repo.sh("echo garbage >.intel/embedding.db; rm .intel/embedding.db-*");
    assert_eq!(repo.ask("search oven")["data"]["mode"], "lexical");
    eventually("the rebuild", || {
        repo.ask("search oven")["data"]["mode"] == "hybrid"
    });
    repo.sh("echo garbage >.intel/vectors.db; rm .intel/vectors.db-*; echo >>art.py");
    assert_eq!(embed(&repo), 2);

    server.behave(|_| Reply::Whole(500, "out of memory".to_owned()));
    let fallen_back = repo.ask("search oven");
    assert_eq!(fallen_back["data"]["mode"], "lexical");
    assert_contains(fallen_back["warnings"].to_string(), "out of memory");
    repo.write("new.py", "def fresh(): pass");
    assert_eq!(
        repo.ask("refresh --class embedding")["freshness"]["embedding"]["reason"],
        "refresh_failed"
    );
    assert_contains(
        repo.ask("similar bake_bread")["warnings"].to_string(),
        "out of memory",
    );
    server.behave(|_| Reply::Silence);
    assert_eq!(
        repo.ask("search oven --timeout 1s")["data"]["mode"],
        "lexical"
    );
}

#[test]
fn a_damaged_store_comes_back_although_its_first_rebuild_failed() {
    let (repo, server) = served(Repo::new(TOOLS));
    embed(&repo);
    repo.sh("echo garbage >.intel/embedding.db; rm .intel/embedding.db-* .intel/vectors.db*");
    server.behave(|_| Reply::Whole(400, "no such model".to_owned()));
    assert_contains(
        refusal(&repo.run("refresh --class embedding"), 1),
        "no such model",
    );
    server.behave(word_counts);
    eventually("the rebuild", || {
        repo.ask("search oven")["data"]["mode"] == "hybrid"
    });
}

#[test]
fn a_download_that_is_refused_stalls_or_is_cut_short_leaves_nothing_broken() {
    let hub = StandIn::start(|_| Reply::Whole(403, String::new()));
    let repo = Repo::new(TOOLS)
        .with("HF_ENDPOINT", &hub.url)
        .with("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    let fails = |cause: &str| {
        let refusal = refusal(&repo.run("refresh --class embedding"), 1);
        assert_contains(&refusal, cause);
        assert_contains(&refusal, "HF_ENDPOINT");
        assert_eq!(repo.sh("find ../home -type f -size +1c"), "");
    };
    fails("403");
    hub.behave(|_| Reply::Silence);
    fails("timeout");
    hub.behave(|_| Reply::CutOff("{}".to_owned()));
    fails("could not be downloaded");
    hub.behave(|_| Reply::Whole(200, "<html>Please log in</html>".to_owned()));
    fails("damaged");
    hub.take();
    assert_eq!(repo.names("search oven"), ["bake_bread"]);
    assert!(hub.take().is_empty());
}

#[test]
fn a_clone_cannot_choose_a_model_or_a_server() {
    let server = StandIn::start(word_counts);
    let repo = Repo::new(&format!(
        "{TOOLS}//- intel.toml\nask.endpoint = '{0}'\nembedding.endpoint = '{0}'\nembedding.model = 'x'",
        server.url
    ));
    let warnings = repo.ask("ask dough oven")["warnings"].to_string();
    for key in ["ask.endpoint", "embedding.endpoint", "embedding.model"] {
        assert_contains(&warnings, key);
    }
    assert!(server.take().is_empty());
}

#[test]
fn several_repositories_make_one_ranking() {
    let (here, server) = served(Repo::new(TOOLS));
    let other = Repo::new("//- oven.py\ndef bake_cake(flour):\n    'Puts dough in the oven.'")
        .with("INTEL_QUERY_EMBEDDING_ENDPOINT", &server.url);
    here.ask(&format!("repos add other {}", other.root.display()));
    here.ask("refresh --class embedding --repo all");
    assert_eq!(here.names("similar bake_bread --repo other"), ["bake_cake"]);
    assert_eq!(
        here.fresh("similar bake_cake --repo all --limit 1", "id"),
        ["art.py#bake_bread"]
    );
    assert_eq!(
        here.fresh(
            "search cake dough --repo all --mode vector --limit 2",
            "repo"
        ),
        ["other", "repo"]
    );
    assert_eq!(
        here.fresh(
            "search cake dough --repo all --mode vector --limit 1 --offset 1",
            "rank"
        ),
        ["2"]
    );
    assert_eq!(
        assert_valid(&here, "similar bake_bred")["data"]["suggestions"][0],
        "bake_bread"
    );
}

#[test]
fn a_package_gets_similar_code_and_its_sidecar_does_not() {
    let (repo, _server) = served(crate::plans::billing());
    repo.write("vat.py", "def old_tax(amount):\n    return amount\n");
    assert_eq!(repo.ask("package billing 02")["data"].get("similar"), None);
    embed(&repo);
    let answer = assert_valid(&repo, "package billing 02");
    assert_eq!(answer["data"]["similar"][0]["name"], "old_tax");
    assert_eq!(answer["freshness"]["embedding"]["state"], "fresh");
    assert!(
        !repo
            .sh("cat .intel/packages/billing/2.json")
            .contains("old_tax")
    );
}

#[test]
fn a_new_worktree_starts_from_the_graph_and_vectors_of_the_main_checkout() {
    let (mut repo, _server) = served(Repo::new(TOOLS));
    repo.write("only_here.py", "def local(): pass\n");
    embed(&repo);
    repo.sh("git worktree add -q ../linked");
    repo.root = repo.root.with_file_name("linked");
    repo.write(
        "new.py",
        "from art import bake_bread\ndef lunch(): bake_bread(1)\n",
    );

    let answer = repo.ask("callers bake_bread");
    assert_eq!(column(&answer["data"]["results"], "name"), ["lunch"]);
    assert_eq!(answer["freshness"]["code"]["work"]["extracted_files"], 1);
    assert_eq!(embed(&repo), 1);
    repo.assert_equals_rebuild("code");
}
