//! Locks, timeouts and the TTL, with real processes.

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use crate::support::{
    REFUND, Repo, SHOP, answer, assert_contains, code, column, eventually, many_callers, refusal,
};

fn sixteen_at_once(repo: &Repo, arguments: &str) -> Vec<Value> {
    let start = |_| {
        repo.program(arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..16).map(start).collect();
    let outputs = children
        .into_iter()
        .map(|child| child.wait_with_output().unwrap());
    outputs.map(|output| answer(&output)).collect()
}

#[track_caller]
fn assert_one_did_the_work(answers: &[Value], action: &str, generation: u64, callers: &[&str]) {
    for answer in answers {
        assert_eq!(answer["stale"], false, "{answer}");
        assert_eq!(code(answer)["generation"], generation, "{answer}");
        assert_eq!(column(&answer["data"]["results"], "name"), callers);
    }
    let actions = answers.iter().map(|answer| &code(answer)["action"]);
    assert_eq!(
        actions.filter(|done| *done != "none").collect::<Vec<_>>(),
        [action]
    );
}

#[test]
fn stale_past_the_ttl_sixteen_concurrent_processes_cause_exactly_one_refresh() {
    let repo = Repo::indexed(SHOP);
    repo.write("refund.py", REFUND);
    std::thread::sleep(Duration::from_millis(30));
    let answers = sixteen_at_once(&repo, "callers tax --ttl 10ms --timeout 60");
    assert_one_did_the_work(&answers, "refreshed", 2, &["bill", "refund"]);
}

#[test]
fn sixteen_concurrent_processes_with_no_index_cause_exactly_one_build() {
    let answers = sixteen_at_once(&Repo::new(SHOP), "callers tax");
    assert_one_did_the_work(&answers, "generated", 1, &["bill"]);
    assert!(
        answers
            .iter()
            .all(|answer| answer["warnings"] == serde_json::json!([]))
    );
}

#[test]
fn stale_within_the_ttl_is_served_flagged_with_no_refresh() {
    let repo = Repo::indexed(&format!(
        "{SHOP}//- refund.py\n{REFUND}//- stays.py\n{REFUND}"
    ));
    repo.sh("echo '# edited' >>app.py; rm refund.py");
    let served = repo.ask("callers tax --ttl 1h");
    assert_eq!(served["stale"], true);
    let class = code(&served);
    assert_eq!(class["state"], "stale");
    assert_eq!(class["reason"], "within_ttl");
    assert_eq!(class["action"], "none");
    assert_eq!(class["generation"], 1);
    assert_eq!(class["changed_files"], 2);
    let results = &served["data"]["results"];
    assert_eq!(column(results, "stale"), ["true", "true", "false"]);
    assert_eq!(
        column(results, "stale_reason"),
        ["changed", "deleted", "null"]
    );
    assert_eq!(
        results[1]["call_text"][0], "tax(2)",
        "the text is that which was indexed"
    );
}

#[test]
fn steady_edits_do_not_postpone_the_refresh_for_ever() {
    let repo = Repo::indexed(SHOP);
    let mut windows = std::collections::BTreeSet::new();
    eventually("a refresh", || {
        repo.sh("echo '# again' >>app.py");
        let class = code(&repo.ask("callers tax --ttl 1s")).clone();
        windows.extend(class["stale_since"].as_str().map(str::to_owned));
        class["action"] == "refreshed"
    });
    assert!(windows.len() <= 1, "the window moved: {windows:?}");
}

#[test]
fn an_undone_edit_closes_the_stale_window() {
    let repo = Repo::indexed(SHOP);
    let since_after = |script| {
        repo.sh(script);
        code(&repo.ask("callers tax --ttl 1h"))["stale_since"]
            .as_str()
            .map(str::to_owned)
    };
    let first = since_after("echo '#' >>app.py").unwrap();
    assert_eq!(since_after("git checkout -q app.py"), None);
    assert!(since_after("sleep 0.05; echo '#' >>app.py").unwrap() > first);
}

#[test]
fn a_failed_refresh_serves_stale_flagged() {
    let repo = Repo::indexed(SHOP);
    repo.write("refund.py", many_callers("refund", 3000));
    // No file may grow past 64 blocks, as on a full disk.
    let full_disk = "trap '' XFSZ; ulimit -f 64; \"$BINARY\" callers tax --timeout 60";
    let served: Value = serde_json::from_str(&repo.sh(full_disk)).unwrap();
    assert_eq!(code(&served)["reason"], "refresh_failed", "{served}");
    assert!(code(&served)["error"].is_string());
    assert_eq!(column(&served["data"]["results"], "name"), ["bill"]);
    repo.ask("refresh");
    assert_eq!(repo.ask("callers tax")["data"]["total"], 3001);
}

#[test]
fn a_held_lock_serves_stale_flagged_in_time() {
    let repo = Repo::indexed(SHOP);
    let lock = repo.hold_lock("code");
    assert_eq!(
        repo.names("callers tax --timeout 1h"),
        ["bill"],
        "a clean query needs no lock"
    );
    repo.write("refund.py", REFUND);
    for arguments in ["callers tax --timeout 0.2", "refresh --timeout 200ms"] {
        let served = repo.ask(arguments);
        assert_eq!(served["stale"], true);
        assert_eq!(code(&served)["reason"], "lock_busy");
    }
    let waiting = repo
        .program("callers tax --timeout 60")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(100));
    drop(lock);
    assert_eq!(
        answer(&waiting.wait_with_output().unwrap())["data"]["total"],
        2
    );
}

#[test]
fn a_timeout_serves_stale_flagged_and_the_detached_refresh_finishes() {
    let repo = Repo::indexed(SHOP);
    repo.write("refund.py", many_callers("refund", 8000));
    let served = repo.ask("callers tax --timeout 1ms");
    assert_eq!(code(&served)["reason"], "timeout", "{served}");
    assert_eq!(served["data"]["total"], 1);
    // `status` never refreshes, so only the worker can make this true.
    eventually("the refresh", || {
        code(&repo.ask("status"))["state"] == "fresh"
    });
    let fresh = repo.ask("callers tax");
    assert_eq!(fresh["data"]["total"], 8001);
    assert_eq!(code(&fresh)["generation"], 2);
}

#[test]
fn without_background_a_refresh_runs_to_its_end() {
    let repo = Repo::indexed(SHOP);
    repo.write_all(&format!(
        "//- intel.toml\nbackground = false\n//- refund.py\n{REFUND}"
    ));
    assert_eq!(repo.names("callers tax --timeout 0"), ["bill", "refund"]);
}

#[test]
fn a_first_build_ignores_the_timeout_unless_it_is_a_flag() {
    let fixture = format!(
        "{SHOP}//- intel.toml\ntimeout = 0\n//- more.py\n{}",
        many_callers("f", 4000)
    );
    assert_eq!(
        Repo::new(&fixture).ask("callers tax")["data"]["total"],
        4001
    );
    let repo = Repo::new(&fixture);
    assert_contains(
        refusal(&repo.run("callers tax --timeout 0"), 1),
        "still being built",
    );
    assert_eq!(repo.ask("callers tax")["data"]["total"], 4001);
}

#[test]
fn kill_9_at_any_point_leaves_the_old_graph_or_the_new() {
    let repo = Repo::indexed(SHOP);
    let probe = repo.tamper("code", "PRAGMA busy_timeout = 0");
    let is_being_written = || probe.execute_batch("BEGIN IMMEDIATE; ROLLBACK").is_err();
    let mut stored = 1;
    let mut kills_inside_a_write = 0;
    for round in 1..=12 {
        for file in 0..4 {
            repo.write(&format!("more{file}.py"), many_callers("f", round * 40));
        }
        let mut refresh = repo
            .program("refresh --class code")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while !is_being_written() && refresh.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        // The kills are spread from the start of the write to past its end.
        std::thread::sleep(Duration::from_millis((round as u64 - 1).pow(2) * 4));
        refresh.kill().unwrap();
        refresh.wait().unwrap();
        let served = repo.ask("callers tax --ttl 1h");
        if served["stale"] == false {
            stored = 1 + round * 160;
        } else {
            kills_inside_a_write += 1;
        }
        assert_eq!(served["data"]["total"], stored);
    }
    assert!(kills_inside_a_write > 0);
    repo.assert_equals_rebuild("code");
}

#[test]
fn queries_never_get_in_the_way_of_a_rebase() {
    let repo = Repo::indexed(SHOP);
    repo.sh("git checkout -qb topic
         for n in $(seq 15); do echo \"def f$n(): pass\" >f$n.py; git add .; git commit -qm $n; done
         git checkout -q main; echo '#' >>lib.py; git commit -qam moved; git checkout -q topic");
    let mut rebase = repo
        .command("git")
        .args(["rebase", "-q", "main"])
        .spawn()
        .unwrap();
    while rebase.try_wait().unwrap().is_none() {
        repo.ask("symbols f");
    }
    assert!(rebase.wait().unwrap().success());
    assert_eq!(repo.names("symbols f").len(), 15);
}
