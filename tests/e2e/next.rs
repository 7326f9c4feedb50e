//! `next`, and the dependencies in prose that it rests on.

use serde_json::json;

use crate::interface::assert_valid;
use crate::support::{Repo, assert_contains, column};

pub const ROADMAP: &str = "//- plans/road/section-01-base.md
# Base
- [x] Lay it
//- plans/road/section-02-docs.md
# Docs
**Depends on:** None (independent of Section 03).
- [ ] Write them
//- plans/road/section-03-daemon.md
# Daemon
**Prerequisite:** Section 01 complete.
- [ ] Listen
- [ ] Accept
- [ ] Answer
- [ ] Stop
//- plans/road/section-04-remote.md
# Remote

**Dependencies:** `rustls`, Section 03 (the daemon)
- [ ] Attach
//- plans/road/section-05-themes.md
# Themes
- [x] Dark
- [ ] Light
//- plans/road/section-06-sound.md
---
status: deferred
---
- [ ] Beep
//- plans/completed/old/section-01-left.md
- [ ] Never done
";

fn ready(repo: &Repo, command: &str) -> Vec<String> {
    column(&repo.ask(command)["data"]["results"], "id")
}

#[test]
fn next_offers_started_work_and_then_what_holds_up_the_most() {
    let repo = Repo::new(ROADMAP);
    assert_eq!(ready(&repo, "next"), ["road#05", "road#03", "road#02"]);
    let answer = assert_valid(&repo, "next road");
    assert_eq!(answer["warnings"], json!([]));
    assert_eq!(answer["data"]["waiting"], 1);
    assert_eq!(answer["data"]["on_hold"], 1);
    let daemon = &answer["data"]["results"][1];
    assert_eq!(daemon["title"], "Daemon");
    assert_eq!(
        daemon["reason"],
        "not started; 4 of 4 items open; what it needs is finished (road#01); holds up 1 section"
    );
    assert_eq!(
        column(&daemon["items"], "text"),
        ["Listen", "Accept", "Answer"]
    );
    assert_contains(repo.text("next road --human"), "3: Listen");
    assert_contains(repo.text("next old --human"), "No section is ready.");
    assert_eq!(repo.ask("next raod")["data"]["suggestions"][0], "road");
}

#[test]
fn a_dependency_in_prose_has_its_line_and_heals() {
    let repo = Repo::new(ROADMAP);
    let blocker = &repo.ask("blocks road#04")["data"]["results"][0];
    assert_eq!(blocker["id"], "road#03");
    assert_eq!(blocker["stated_in"], "plans/road/section-04-remote.md");
    assert_eq!(blocker["stated_line"], 3);
    repo.write("plans/road/section-03-daemon.md", "# Daemon\n- [x] All\n");
    assert_eq!(ready(&repo, "next"), ["road#05", "road#02", "road#04"]);
    repo.assert_equals_rebuild("plan");
}

#[test]
fn a_plan_that_waits_or_is_in_a_cycle_offers_nothing() {
    let repo = Repo::new(
        "//- plans/a/section-1-x.md\nDepends on: Section 2\n\
         //- plans/a/section-2-y.md\nDepends on: Section 1\n\
         //- plans/b/index.md\n**Depends on:** the `a` plan\n\
         //- plans/b/section-1-z.md\n- [ ] Later\n",
    );
    let answer = repo.ask("next");
    assert_eq!(answer["data"]["results"], json!([]));
    assert_eq!(answer["data"]["waiting"], 3);
    assert_contains(answer["warnings"].to_string(), "cycle");
}

#[test]
fn with_no_plan_the_answer_says_where_we_looked() {
    let repo = Repo::new("//- tasks/tasks.json\n{\"tasks\": [{\"label\": \"build\"}]}\n");
    for command in ["plans", "next", "next any"] {
        let warnings = repo.ask(command)["warnings"].to_string();
        for place in [
            "plans/",
            ".kiro/specs/",
            ".beads/issues.jsonl",
            "plans.dirs",
        ] {
            assert_contains(&warnings, place);
        }
    }
}
