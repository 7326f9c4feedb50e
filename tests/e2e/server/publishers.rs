//! Publishers that come out of order, run at once, or are killed.

use std::process::{Child, Stdio};

use serde_json::Value;

use super::relay::{Mode, Relay};
use super::team::{CONTENT, commit, commit_at, head, publish, published_commit};
use super::{Neo4j, name_of, rows, until_answered};
use crate::plans::billing;
use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, eventually, many_callers};

fn start_publishing(repo: &Repo, uri: &str) -> Child {
    let mut publisher = repo.program("publish");
    publisher.env("NEO4J_URI", uri).stdout(Stdio::piped());
    publisher.spawn().unwrap()
}

/// Waits until `relay` holds `publisher` up, or that ends. Says whether it was held up.
fn is_held_up(relay: &Relay, publisher: &mut Child) -> bool {
    eventually("the publisher was held up, or ended", || {
        relay.is_holding() || publisher.try_wait().unwrap().is_some()
    });
    relay.is_holding()
}

fn outcome_of(publisher: Child) -> Value {
    answer(&publisher.wait_with_output().unwrap())["data"]["outcome"].take()
}

#[test]
fn an_older_commit_leaves_the_newer_unless_it_is_forced() {
    let Some(server) = Neo4j::find() else { return };
    let origin = server.backing(Repo::new(SHOP));
    let commits = ["01", "02", "03"].map(|day| commit_at(&origin, &format!("2024-01-{day} 12:00")));
    let [old, parent, new] = &commits;
    publish(&server.shallow_clone(&origin, new), "");
    for (commit, why) in [(parent, "comes after"), (old, "committed later")] {
        let report = publish(&server.shallow_clone(&origin, commit), "");
        assert_eq!(report["outcome"], "skipped");
        assert_contains(report["reason"].to_string(), why);
    }
    let text = origin.text(&format!("publish --human --ref {old}"));
    assert_contains(&text, &format!("the server has {new}, which comes after"));
    assert_eq!(published_commit(&origin), *new);

    publish(&origin, &format!("--force --ref {old}"));
    assert_eq!(published_commit(&origin), *old);
    assert_eq!(publish(&origin, "")["outcome"], "sent");
}

#[test]
fn wrong_clocks_and_rewritten_history_do_not_hold_a_new_commit_back() {
    let Some(server) = Neo4j::find() else { return };
    let origin = server.backing(Repo::new(SHOP));
    let from_ci = |commit: &str| publish(&server.shallow_clone(&origin, commit), "");
    let outcome = |commit: &str| from_ci(commit)["outcome"].take();

    let future = commit_at(&origin, "2090-01-01 12:00");
    assert_eq!(outcome(&future), "sent");
    std::thread::sleep(std::time::Duration::from_millis(1100));
    commit(&origin);
    assert_eq!(outcome(&commit(&origin)), "sent");
    assert_eq!(outcome(&future), "skipped");
    let backdated = commit_at(&origin, "2001-01-01 12:00");
    assert_eq!(outcome(&backdated), "sent");

    origin.sh("git branch dropped; git reset -q --hard HEAD~3");
    let rewrite = commit_at(&origin, "2024-01-01 12:00");
    assert_eq!(outcome(&rewrite), "sent");
    assert_eq!(outcome(&backdated), "skipped");

    // Nothing orders these two for a shallow clone, but a full one knows.
    commit_at(&origin, "2024-01-01 12:00");
    let same_second = commit_at(&origin, "2024-01-01 12:00");
    assert_contains(from_ci(&same_second)["reason"].to_string(), "too shallow");
    assert_eq!(publish(&origin, "")["outcome"], "sent");
}

#[test]
fn of_publishers_that_run_at_once_the_newest_commit_stays() {
    let Some(server) = Neo4j::find() else { return };
    let origin = server.backing(billing());
    let uri = format!("bolt://{}", server.host);
    for round in 1..=3 {
        let mut clones = Vec::new();
        for day in 1..=3 {
            origin.write("more.py", many_callers(&format!("f{round}{day}_"), 600));
            let commit = commit_at(&origin, &format!("2024-0{round}-0{day} 12:00"));
            clones.push(server.shallow_clone(&origin, &commit));
        }
        let newest = head(&origin);
        clones.push(server.shallow_clone(&origin, &newest));
        clones.rotate_left(round);
        let publishers: Vec<_> = clones
            .iter()
            .map(|clone| start_publishing(clone, &uri))
            .collect();
        let outcomes: Vec<_> = publishers.into_iter().map(outcome_of).collect();
        assert_eq!(published_commit(&origin), newest, "{outcomes:?}");
        assert!(rows(&origin, CONTENT) == server.content_of_checkout(&origin, &newest));
    }
}

/// The first is held up just after it has begun to write, while the second runs.
#[test]
fn a_publisher_that_is_displaced_yields_to_a_newer_commit_and_not_to_an_older() {
    let Some(server) = Neo4j::find() else { return };
    let origin = server.backing(Repo::new(SHOP));
    commit_at(&origin, "2023-12-01 12:00");
    publish(&origin, "");
    for (month, is_first_newer) in [("01", false), ("02", true)] {
        // Shallow clones can't order distant commits of one second, so each has a day of its own.
        let older = commit_at(&origin, &format!("2024-{month}-01 12:00"));
        origin.write(&format!("{is_first_newer}.py"), REFUND);
        let newer = commit_at(&origin, &format!("2024-{month}-02 12:00"));
        let mut clones = [&older, &newer].map(|commit| server.shallow_clone(&origin, commit));
        if is_first_newer {
            clones.reverse();
        }
        let relay = Relay::to(&server.host);
        relay.set(Mode::HoldingAt("f.nodes_digest"));
        let mut first = start_publishing(&clones[0], &relay.uri);
        assert!(is_held_up(&relay, &mut first), "{}", outcome_of(first));
        let second = until_answered(clones[1].program("publish --timeout 2"));
        assert_eq!(second["data"]["outcome"], "sent");
        relay.set(Mode::Passing);
        let expected = if is_first_newer { "sent" } else { "skipped" };
        assert_eq!(outcome_of(first), expected);
        assert_eq!(published_commit(&origin), newer);
        assert!(rows(&origin, CONTENT) == server.content_of_checkout(&origin, &newer));
    }
}

/// Two states of the files, between which code, plans and a project file all change.
fn write_version(repo: &Repo, version: usize) {
    let name = ["tax", "levy"][version];
    repo.sh("rm -f only*.py");
    repo.write_all(&SHOP.replace("tax", name));
    repo.write(&format!("only{version}.py"), many_callers(name, 550));
    repo.write("go.mod", format!("module example.invalid/{name}"));
    repo.write(
        "plans/extra.md",
        format!("# {name}\n## Phase 1\n- [ ] Mend `{name}()`\n"),
    );
}

/// Kills a publish of `repo` after so many `messages`. Says whether it had not ended by then.
fn kill_publisher(server: &'static Neo4j, repo: &Repo, messages: usize) -> bool {
    let relay = Relay::to(&server.host);
    relay.set(Mode::HoldingAfter(messages));
    let mut publisher = start_publishing(repo, &relay.uri);
    let was_held_up = is_held_up(&relay, &mut publisher);
    publisher.kill().unwrap();
    publisher.wait().unwrap();
    relay.set(Mode::HangingUp);
    was_held_up
}

#[test]
fn a_killed_publisher_leaves_the_old_graph_the_new_one_or_a_flag_and_the_next_repairs_it() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    let reader = server.backing(Repo::plain(""));
    let name = name_of(&repo);
    let contents = [0, 1].map(|version| {
        write_version(&repo, version);
        server.content_of_checkout(&repo, &commit(&repo))
    });
    publish(&repo, "");
    let stride = std::env::var("KILL_STRIDE").map_or(7, |given| given.parse().unwrap());

    let mut seen = std::collections::BTreeMap::<_, usize>::new();
    let mut old_version = 1;
    for (round, messages) in (1..).step_by(stride).enumerate() {
        let old = published_commit(&repo);
        let new_version = 1 - old_version;
        write_version(&repo, new_version);
        let new = commit(&repo);
        let was_cut_off = kill_publisher(server, &repo, messages);

        // A reader waits for a write for half of its timeout, so that is short.
        let mut question = reader.program(&format!("plans --repo {name}"));
        question.env("INTEL_QUERY_TIMEOUT", "2");
        let plans = until_answered(question);
        let mut state = "flag";
        if plans["stale"] == true {
            assert_contains(plans["warnings"].to_string(), "was cut off");
            assert_eq!(plans["freshness"]["plan"]["state"], "stale");
        } else {
            let table = answer(&repo.run_with("cypher --timeout 10", CONTENT));
            let is_new = table["published"][&name]["commit"] == new;
            if table["stale"] == false {
                state = if is_new { "new" } else { "old" };
                let version = if is_new { new_version } else { old_version };
                assert!(table["data"]["rows"] == contents[version], "{messages}");
            }
        }
        *seen.entry(state).or_default() += 1;

        // The next publish is of the same commit, of the one before it, or of a later one.
        let mut next = new;
        if round % 3 == 0 {
            old_version = new_version;
        } else if round % 3 == 1 && state == "flag" {
            next = old;
        } else {
            write_version(&repo, old_version);
            next = commit(&repo);
        }
        until_answered(repo.program(&format!("publish --timeout 200ms --ref {next}")));
        assert_eq!(published_commit(&repo), next, "{messages}");
        assert!(rows(&repo, CONTENT) == contents[old_version], "{messages}");
        if !was_cut_off {
            break;
        }
    }
    println!("readers saw {seen:?}");
    assert!(
        seen["old"] > 0 && seen["flag"] > 5 && seen["new"] > 0,
        "{seen:?}"
    );
}
