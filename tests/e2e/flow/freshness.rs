//! How the class goes stale and catches up.

use serde_json::json;

use super::analysed;
use crate::random_edits::edit_at_random;
use crate::random_edits::project::FAMILIES;
use crate::support::{Repo, column, eventually, many_callers, refusal};

const PIPE: &str = "//- lib.py
def pass_on(x):
    return x
def unrelated(): pass
//- app.py
from lib import pass_on
print(pass_on(input()))
";
const FLOWS: &str = "flows --from input --to print";

#[test]
fn a_query_never_builds_and_a_stale_one_shows_what_was_analysed() {
    let repo = Repo::new(PIPE).with("INTEL_QUERY_BACKGROUND", "false");
    assert!(refusal(&repo.run(FLOWS), 1).ends_with("intel-query refresh --class cpg"));
    repo.ask("refresh --class cpg");
    repo.write(
        "lib.py",
        "\n\ndef pass_on(x):\n    return 1\ndef unrelated(): pass\n",
    );
    let answer = repo.ask(FLOWS);
    let flow = &answer["data"]["results"][0];
    assert_eq!(answer["freshness"]["cpg"]["reason"], "high_latency");
    assert_eq!(flow["stale"], true);
    assert_eq!(
        column(&flow["steps"], "stale"),
        ["false", "true", "true", "false"]
    );
    assert_eq!(flow["steps"][2]["code"], "return x");
    assert_eq!(flow["steps"][2]["line"], 2);

    let work = repo.ask("refresh --class cpg")["freshness"]["cpg"]["work"].take();
    assert_eq!(work["extracted_files"], 1);
    assert_eq!(work["analysed_functions"], 1);
    assert!(repo.fresh(FLOWS, "line").is_empty());
}

#[test]
fn one_detached_refresh_catches_up_also_with_calls_that_now_lead_elsewhere() {
    let repo = analysed(&PIPE.replace("return x", "return 1"));
    repo.write("lib.py", "");
    assert_eq!(repo.ask(FLOWS)["data"]["total"], 0);
    eventually("the catch-up", || repo.ask(FLOWS)["stale"] == false);
    let answer = repo.ask(FLOWS);
    assert_eq!(answer["data"]["total"], 1);
    assert_eq!(answer["freshness"]["cpg"]["generation"], 2);
}

#[test]
fn a_method_is_analysed_again_when_a_field_that_it_names_becomes_static() {
    let class = "class A {\n  String held;\n  void put() { held = input(); }\n  \
        void get() { print(held); }\n}\n";
    let repo = analysed(&format!("//- A.java\n{class}"));
    assert!(repo.fresh(FLOWS, "line").is_empty());
    repo.write("A.java", class.replace("String held", "static String held"));
    repo.ask("refresh --class cpg");
    assert_eq!(repo.fresh(FLOWS, "line"), ["3"]);
    assert_eq!(repo.ask("verify")["data"]["differences"], json!([]));
}

#[test]
fn a_killed_build_resumes() {
    let repo = Repo::new("");
    repo.ask("refresh --class cpg");
    for file in 0..1000 {
        repo.write(&format!("m{file}.py"), many_callers("f", 10));
    }
    repo.ask("refresh --class code");
    // With its store locked, the build can't end before it is killed.
    let store = repo.tamper("cpg", "BEGIN IMMEDIATE");
    let mut build = repo.program("refresh --class cpg").spawn().unwrap();
    eventually("the first round", || {
        let drafts = rusqlite::Connection::open_with_flags(
            repo.root.join(".intel/cpg-drafts.db"),
            rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY,
        );
        drafts
            .and_then(|drafts| {
                drafts.query_row("SELECT count(*) > 0 FROM entries", [], |row| row.get(0))
            })
            .unwrap_or(false)
    });
    build.kill().unwrap();
    build.wait().unwrap();
    drop(store);
    let resumed = repo.ask("refresh --class cpg");
    let extracted = &resumed["freshness"]["cpg"]["work"]["extracted_files"];
    assert!(extracted.as_u64().unwrap() <= 800, "{extracted}");
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
}

#[test]
fn after_each_random_edit_a_refreshed_cpg_equals_a_rebuilt_one() {
    let repo = Repo::new("");
    let changes = edit_at_random(&repo, &FAMILIES[0], 5, || {
        let head = repo.ask("refresh --class cpg")["freshness"]["cpg"]["head"].to_string();
        assert_eq!(repo.ask("verify")["data"]["differences"], json!([]));
        head
    });
    assert!(changes > 5);
    repo.tamper("cpg", "DELETE FROM records");
    assert_eq!(repo.ask("verify")["data"]["equal"], false);
}
