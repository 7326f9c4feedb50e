//! That every way to read keeps all that it drew on: freshness, warnings, and a second try.

use std::time::Duration;

use crate::embeddings::served;
use crate::plans::billing;
use crate::server::{Neo4j, name_of};
use crate::stand_in::Reply;
use crate::support::{REFUND, Repo, SHOP, assert_contains, code, column};

#[test]
#[allow(deprecated, reason = "released programs must get the same care")]
fn the_released_library_entry_heals_damage_that_only_its_read_meets() {
    let repo = billing();
    repo.ask("refresh");
    repo.tamper("plan", "UPDATE parts SET value = x'0011223344556677'");
    let plan_dir = repo.root.join("plans/billing");
    let (package, freshness) = heal::heal_section_package(plan_dir, "02", Duration::ZERO).unwrap();
    assert_eq!(freshness.state, heal::State::Fresh);
    assert_eq!(package.sidecar.package.symbols[0].name, "bill");
}

#[test]
fn an_export_says_that_the_store_was_rebuilt() {
    let repo = Repo::indexed(SHOP);
    repo.tamper("code", "PRAGMA user_version = 999");
    let output = repo.run("export");
    assert_contains(String::from_utf8_lossy(&output.stdout), "app.py#bill");
    assert_contains(String::from_utf8_lossy(&output.stderr), "another format");
}

#[test]
fn a_package_passes_on_the_warning_of_the_embeddings_that_it_read() {
    let (repo, server) = served(billing().with("INTEL_QUERY_BACKGROUND", "false"));
    repo.ask("refresh --class embedding");
    repo.write("refund.py", REFUND);
    server.behave(|_| Reply::Whole(400, "{}".to_owned()));
    let failed = repo.run("refresh --class embedding");
    assert_contains(String::from_utf8_lossy(&failed.stdout), "refresh_failed");
    let warnings = repo.ask("package billing 02")["warnings"].to_string();
    assert_contains(&warnings, "the last refresh of embedding failed");
}

#[test]
fn status_passes_on_the_warning_of_the_plan_class() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(billing());
    let ours = server.backing(Repo::new(SHOP));
    theirs.ask("refresh");
    theirs.write("refund.py", REFUND);
    theirs.ask("callers tax");
    let answer = ours.ask(&format!("status --repo {}", name_of(&theirs)));
    assert_contains(answer["warnings"].to_string(), "last sent before its code");
}

#[test]
fn similar_is_stale_if_the_repository_of_its_example_is() {
    let (here, server) = served(Repo::new("//- a.py\ndef bake_bread(flour): pass"));
    let other = Repo::new("//- b.py\ndef bake_cake(flour): pass")
        .with("INTEL_QUERY_EMBEDDING_ENDPOINT", &server.url);
    here.ask(&format!("repos add other {}", other.root.display()));
    here.ask("refresh --class embedding --repo all");
    here.write("a.py", "def bake_bread(flour): return flour");
    let answer = here.ask("similar bake_bread --repo other --ttl 1h");
    assert_eq!(column(&answer["data"]["results"], "name"), ["bake_cake"]);
    assert_eq!(answer["stale"], true, "{answer}");
    assert_eq!(code(&answer)["reason"], "within_ttl");
    assert_eq!(answer["repos"]["repo"]["code"]["state"], "stale");
    assert_eq!(answer["repos"]["other"]["code"]["state"], "fresh");
}
