//! Several users of one checkout, and files that not all of them may read.

use std::os::unix::process::CommandExt;

use serde_json::Value;

use crate::embeddings::served;
use crate::server::leave_out;
use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, code, column};

const NOBODY: u32 = 65534;

/// `repo`, unless the tests don't run as root, who alone can act as another user.
fn as_root(repo: Repo) -> Option<Repo> {
    if !repo.is_run_by_root() {
        leave_out("it needs root");
        return None;
    }
    Some(repo)
}

fn ask_as_nobody(repo: &Repo, arguments: &str) -> Value {
    // `cp` makes the copy, so that no thread here has it open for writing when it runs.
    repo.sh("[ -e ../copy ] || cp \"$BINARY\" ../copy; chmod 755 ..; install -do nobody ../theirs");
    let mut command = repo.command(repo.outside().join("copy"));
    command.env("HOME", repo.outside().join("theirs"));
    command
        .args(arguments.split_whitespace())
        .uid(NOBODY)
        .gid(NOBODY);
    answer(&command.output().unwrap())
}

fn names(answer: &Value) -> Vec<String> {
    assert_eq!(answer["stale"], false, "{answer}");
    column(&answer["data"]["results"], "name")
}

#[test]
fn what_could_not_be_read_is_a_gap_and_is_tried_again_though_it_has_not_changed() {
    for lock_up in ["chmod 0 z/refund.py", "chmod 0 z", "chmod 600 z"] {
        let Some(repo) = as_root(Repo::new(&format!("{SHOP}//- z/refund.py\n{REFUND}"))) else {
            return;
        };
        repo.sh(&format!("{lock_up}; sleep 0.05"));
        let bound = answer(&repo.unprivileged("callers tax").output().unwrap());
        assert_eq!(names(&bound), ["bill"], "{lock_up}");
        assert_contains(bound["gaps"][0]["hint"].to_string(), "such as z/");

        let free = repo.ask("callers tax");
        assert_eq!(names(&free), ["bill", "refund"], "{lock_up}");
        assert!(column(&free["gaps"], "kind").is_empty(), "{free}");
        assert_eq!(repo.ask("verify")["data"]["equal"], true);
    }
}

#[test]
fn state_is_private_to_its_owner_and_an_open_folder_is_closed() {
    let (repo, _server) = served(crate::plans::billing());
    for command in ["refresh --all", "search tax", "package billing", "stale"] {
        repo.ask(command);
    }
    let open_to_others = || repo.sh("find .intel -perm /077");
    assert_eq!(open_to_others(), "");
    repo.sh("chmod -R go+rX .intel");
    assert_eq!(code(&repo.ask("callers tax"))["action"], "none");
    assert_eq!(open_to_others(), "");
}

#[test]
fn a_named_folder_with_files_of_the_users_keeps_its_mode() {
    let repo = Repo::new(SHOP);
    repo.sh("mkdir -m 755 ../mine; install -m 644 lib.py ../mine/");
    repo.ask("callers tax --state-dir ../mine");
    assert_eq!(
        repo.sh("find ../mine -perm /077"),
        "../mine\n../mine/lib.py\n"
    );
}

#[test]
fn root_leaves_nothing_in_another_users_checkout_and_each_of_them_heals() {
    let Some(repo) = as_root(Repo::new(SHOP)) else {
        return;
    };
    repo.sh("chown -R nobody .");
    assert_eq!(repo.names("callers tax"), ["bill"]);
    assert_eq!(names(&ask_as_nobody(&repo, "callers tax")), ["bill"]);
    repo.sh("cp app.py more.py; chown nobody more.py");
    assert_eq!(repo.names("callers tax"), ["bill", "bill"]);
    assert_eq!(
        names(&ask_as_nobody(&repo, "callers tax")),
        ["bill", "bill"]
    );
    assert_eq!(repo.sh("find . ! -user nobody"), "");
}

#[test]
fn state_that_root_left_behind_stops_no_heal_and_loses_no_vector() {
    for hand_over in ["chown nobody .", "chown nobody . .intel"] {
        let (repo, _server) = served(Repo::new(SHOP));
        let Some(repo) = as_root(repo) else { return };
        repo.ask("refresh --class embedding");
        // These are the modes that the first release gave.
        repo.sh(&format!("chmod -R go+rX .intel; {hand_over}"));
        repo.write("refund.py", REFUND);
        assert_eq!(
            names(&ask_as_nobody(&repo, "callers tax")),
            ["bill", "refund"]
        );
        let refreshed = ask_as_nobody(&repo, "refresh --class embedding");
        let work = &refreshed["freshness"]["embedding"]["work"];
        assert_eq!(work["embedded_texts"], 1, "{hand_over}: {refreshed}");
    }
}
