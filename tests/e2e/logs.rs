//! The log, from which a user can tell why a class was or wasn't refreshed.

use std::fs;

use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, eventually};

fn log_of(repo: &Repo, arguments: &str) -> String {
    let mut program = repo.program(arguments);
    let output = program.env("INTEL_QUERY_LOG", "debug").output().unwrap();
    // The log must stay out of the answer.
    answer(&output);
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_debug_log_gives_the_cause_of_each_decision() {
    let repo = Repo::new(SHOP);
    let first = log_of(&repo, "callers tax");
    assert_contains(first, "code: nothing is stored, so it is healed");
    let unchanged = log_of(&repo, "callers tax");
    assert_contains(
        unchanged,
        "code: nothing has changed, so it is served as it is",
    );
    repo.write("refund.py", REFUND);
    let edited = r#"code: 1 of its files changed, such as ["refund.py"], so it is"#;
    let patient = log_of(&repo, "callers tax --ttl 1h");
    assert_contains(patient, &format!("{edited} served stale, within its TTL"));
    assert_contains(log_of(&repo, "callers tax"), &format!("{edited} healed"));
    repo.tamper("code", "UPDATE revision SET extractor = '0'");
    let outdated = log_of(&repo, "callers tax");
    assert_contains(outdated, "code: another version built it, so it is healed");
}

#[test]
fn a_detached_worker_logs_to_the_state_folder() {
    let repo = Repo::new(SHOP);
    repo.ask("refresh --class cpg");
    repo.write("refund.py", REFUND);
    let served = repo.ask("cfg bill");
    assert_eq!(served["freshness"]["cpg"]["state"], "stale");
    eventually("the worker's last line", || {
        let log = fs::read_to_string(repo.root.join(".intel/cpg.log"));
        log.is_ok_and(|log| log.contains("cpg: the refresh is done"))
    });
}
