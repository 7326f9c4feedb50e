//! The watcher misses nothing, and the command line uses it.
#![cfg(target_os = "linux")]

use std::fs;

use serde_json::json;

use super::{Running, Session};
use crate::support::{REFUND, Repo, SHOP, assert_contains, eventually};

fn caller(name: &str) -> String {
    REFUND.replace("refund", name)
}

#[test]
fn a_thousand_writes_are_each_seen_by_the_next_call() {
    let repo = Repo::new(SHOP);
    let mut session = Session::start(&repo);
    let mut random = fastrand::Rng::with_seed(1);
    let at = |path: &str| repo.root.join(path);
    repo.write("z/start/f.py", "");
    let mut folder = "z/start".to_owned();
    for round in 0..1000 {
        let name = format!("f{round:03}");
        match random.u8(..8) {
            0 => {
                fs::remove_dir_all(at("z")).unwrap();
                folder = format!("z/{round}/new");
            }
            1 => {
                fs::remove_file(at(&format!("{folder}/f.py"))).unwrap();
                folder = format!("z/empty{round}");
                fs::create_dir(at(&folder)).unwrap();
                assert_eq!(session.callers(), ["bill"]);
            }
            2 => {
                fs::rename(at(&folder), at(&format!("z/moved{round}"))).unwrap();
                folder = format!("z/moved{round}");
            }
            3 => {
                // Another tree takes the place of the watched one.
                repo.write(&format!("../next/{folder}/f.py"), caller("swapped"));
                fs::rename(at("z"), at(&format!("../old{round}"))).unwrap();
                fs::rename(at("../next/z"), at("z")).unwrap();
                assert_eq!(session.callers(), ["bill", "swapped"]);
            }
            _ => {}
        }
        repo.write(&format!("{folder}/f.py"), caller(&name));
        for _ in 0..random.u8(1..4) {
            assert_eq!(session.callers(), ["bill", &name], "round {round}");
        }
    }
}

/// Asks until the watch can vouch for the whole tree.
fn settle(session: &mut Session) {
    std::thread::sleep(std::time::Duration::from_millis(50));
    for _ in 0..3 {
        session.callers();
    }
}

#[test]
fn changes_that_cause_no_event_in_the_tree_are_seen_too() {
    let repo = Repo::new(&format!(
        "{SHOP}//- .gitignore\nnode_modules/\nhidden.py\n//- hidden.py\n{REFUND}"
    ));
    for number in 0..500 {
        repo.write(&format!("node_modules/{number}/index.js"), "");
    }
    let mut session = Session::start(&repo);
    for (script, expected) in [
        ("git add -f hidden.py", &["bill", "refund"][..]),
        (
            "git rm -q --cached app.py; echo app.py >>.git/info/exclude",
            &["refund"],
        ),
        (": >../linked.py; ln ../linked.py linked.py", &["refund"]),
        (
            "sed s/refund/linked/ hidden.py >../linked.py",
            &["refund", "linked"],
        ),
        ("echo 'exclude = [\"hidden.py\"]' >intel.toml", &["linked"]),
    ] {
        settle(&mut session);
        repo.sh(script);
        assert_eq!(session.callers(), expected, "{script}");
    }
    assert_eq!(
        session.envelope("status", json!({}))["data"]["watcher"],
        json!({"uses_events": true, "folders": 1, "overflows": 0})
    );
}

#[test]
fn after_an_overflow_it_sweeps_and_says_so() {
    let repo = Repo::new(&format!("{SHOP}//- quiet/a.py\n"));
    let mut session = Session::start(&repo);
    settle(&mut session);
    session.server.signal("STOP");
    let queue: usize = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events")
        .unwrap()
        .trim()
        .parse()
        .unwrap();
    for number in 0..queue {
        repo.write(&format!("noise{}", number % 2), "x");
    }
    repo.write("quiet/a.py", REFUND);
    session.server.signal("CONT");
    assert_eq!(session.callers(), ["bill", "refund"]);
    assert_eq!(
        session.envelope("status", json!({}))["data"]["watcher"]["overflows"],
        1
    );
}

#[test]
fn at_the_watch_limit_it_sweeps_and_says_so() {
    let repo = Repo::new(&format!("{SHOP}//- a/b/c.py\n"));
    // A user namespace has limits of its own, so the machine's stay as they are.
    let limited = |program: &str| {
        let mut command = repo.command("unshare");
        command.args([
            "-Ur",
            "sh",
            "-c",
            &format!("echo 1 >/proc/sys/user/max_inotify_watches && exec {program}"),
        ]);
        command
    };
    let trial = limited("true").output();
    if !trial.is_ok_and(|output| output.status.success()) {
        return crate::server::leave_out("it needs user namespaces");
    }
    let mut session = Session::of(limited("\"$BINARY\" mcp"), None);
    settle(&mut session);
    repo.write("a/b/c.py", REFUND);
    assert_eq!(session.callers(), ["refund", "bill"]);
    assert_contains(
        session.envelope("status", json!({}))["data"]["watcher"]["reason"].to_string(),
        "max_user_watches",
    );
}

#[test]
fn watch_keeps_every_class_up_and_the_command_line_uses_it_while_it_is_there() {
    let (repo, _server) = crate::embeddings::served(Repo::new(SHOP));
    let repo = repo.with(
        "INTEL_QUERY_STATE_DIR",
        &format!("../{}", "long".repeat(30)),
    );
    repo.ask("refresh --all");
    let child = repo
        .program("watch")
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let watch = Running { child };
    let is_helped = || {
        let mut query = repo.program("callers tax");
        let output = query.env("INTEL_QUERY_LOG", "debug").output().unwrap();
        let log = String::from_utf8_lossy(&output.stderr);
        log.contains("a resident process answered")
    };
    eventually("its help", is_helped);
    repo.write("refund.py", REFUND);
    eventually("the catch-up", || repo.ask("status")["stale"] == false);
    for round in 0..20 {
        repo.write(
            &format!("z/{}/f.py", round / 2),
            caller(&format!("f{round}")),
        );
        assert!(repo.names("callers tax").contains(&format!("f{round}")));
    }
    repo.sh("rm -r z");
    for (signal, name) in [("STOP", "stopped"), ("KILL", "killed")] {
        eventually("the locks", || {
            signal == "KILL" || repo.ask("status")["stale"] == false
        });
        watch.signal(signal);
        repo.write("refund.py", caller(name));
        assert_eq!(repo.names("callers tax"), ["bill", name]);
        assert!(!is_helped());
    }
}
