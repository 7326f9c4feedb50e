//! Plans in every layout, and the commands about them.

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::support::{Repo, SHOP, assert_contains, code, column, refusal};

pub const BILLING: &str = r#"//- plans/billing/index.md
---
name: Billing
full_name: "Billing rework"
status: active
---
//- plans/billing/section-01-base.md
---
section: "01"
title: Base
status: complete
sections:
  - id: "01.1"
    title: First half
---
- [x] Write `tax`
//- plans/billing/section-02-rates.md
---
section: 2
title: Rates
status: In Progress
goal: Charge the right rate
success_criteria:
  - "`bill` rounds"
depends_on: ["1", "audit#07a"]
touches: [lib.py]
---
- [ ] Teach `tax()` about `Rates::table`
- [x] Done already
- [ ] `[BUG-02-001][high]` **Rounds down** in `app.py:3`
- [x] **BUG-02.2**: Was slow

```
- [ ] Only an example of `refund` <!-- blocked-by:03 -->
```
//- plans/billing/section-03-report.md
# The report <!-- blocked-by:02,1.1 -->
- [ ] Print what `lib.py:tax` gives
//- plans/audit/section-07a-trail.md
---
section: 07A
status: not-started
---
//- plans/completed/old/section-01-gone.md
- [x] Used `tax`
//- plans/_template/section-01-x.md
//- plans/billing/.drafts/section-04-y.md
"#;

pub fn billing() -> Repo {
    Repo::new(&format!("{SHOP}{BILLING}"))
}

/// `key title [status] open/all` for each section of `plan`.
pub fn outline(repo: &Repo, plan: &str) -> Vec<String> {
    let answer = repo.ask(&format!("plan-status {plan}"));
    assert_eq!(answer["warnings"], json!([]));
    let sections = answer["data"]["sections"].as_array().unwrap().iter();
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    sections
        .map(|section| {
            format!(
                "{} {} [{}] {}/{}",
                text(&section["section"]),
                text(&section["title"]),
                text(&section["status"]),
                section["open_items"],
                section["item_count"]
            )
        })
        .collect()
}

#[test]
fn section_files_give_sections_blockers_and_bugs() {
    let repo = billing();
    assert_eq!(repo.names("plans"), ["audit", "billing", "old"]);
    let expected = [
        "01 Base [complete] 0/1",
        "2 Rates [in-progress] 1/2",
        "03 The report [not-started] 1/1",
    ];
    for name in [
        "billing",
        "Billing",
        "plans/billing/",
        "./plans/billing/index.md",
    ] {
        assert_eq!(outline(&repo, name), expected);
    }
    let status = &repo.ask("plan-status billing")["data"];
    assert_eq!(status["section_count"], 3);
    assert_eq!(status["completed_sections"], 1);
    assert_eq!(status["open_sections"], 2);
    assert_eq!(status["blocker_count"], 2);
    assert_eq!(status["bug_count"], 2);
    assert_eq!(status["plan"], "billing");
    assert_eq!(status["status"], "active");
    let bugs = &repo.ask("bugs-for billing")["data"]["results"];
    assert_eq!(column(bugs, "id"), ["BUG-02-001", "BUG-02.2"]);
    assert_eq!(column(bugs, "status"), ["open", "fixed"]);
    assert_eq!(column(bugs, "severity"), ["high", ""]);
    assert_eq!(
        repo.fresh("bugs-for billing --open", "title"),
        ["Rounds down in `app.py:3`"]
    );
    assert_eq!(
        repo.ask("plan-status biling")["data"]["suggestions"],
        json!(["billing"])
    );
}

#[test]
fn blocks_is_transitive_and_reports_cycles() {
    let repo = billing();
    for name in [
        "billing#03",
        "billing#3",
        "plans/billing/section-03-report.md",
        "report",
    ] {
        assert_eq!(
            repo.fresh(&format!("blocks {name}"), "id"),
            ["billing#2", "billing#01", "audit#07A"]
        );
    }
    assert_eq!(
        column(&repo.ask("blocks audit#7A")["data"]["dependents"], "id"),
        ["billing#2", "billing#03"]
    );
    assert_contains(refusal(&repo.run("blocks 01"), 2), "old#01");
    repo.write(
        "plans/audit/section-07a-trail.md",
        "<!-- blocked-by:billing#03 -->",
    );
    let circular = repo.ask("blocks billing#03");
    assert_eq!(
        circular["data"]["cycles"],
        json!([["audit#07a", "billing#03", "billing#2"]])
    );
    assert_contains(circular["warnings"][0].as_str().unwrap(), "cycle");
}

#[test]
fn a_plan_is_drawn_three_ways() {
    let repo = billing();
    let tree = "\
audit#07A trail [not-started]
`-- 2 Rates [in-progress]
    `-- 03 The report [not-started]
01 Base [complete]
|-- 2 Rates [in-progress] (see above)
`-- 03 The report [not-started] (see above)
";
    assert_eq!(repo.text("--human dag-ascii billing"), tree);
    repo.write(
        "plans/billing/section-01-base.md",
        "# A \"quote\"\n<!-- blocked-by:03 -->",
    );
    assert_contains(repo.text("--human dag-ascii billing"), "(cycle)");
    let dot = repo.text("--human dag-ascii billing --format dot");
    assert_contains(&dot, r#"n1 [label="01 A \"quote\" [not-started]"];"#);
    assert_contains(&dot, "n1 -> n2;");
    let mermaid = repo.text("--human dag-ascii billing --format mermaid");
    assert_contains(&mermaid, "A #34;quote#34;");
    assert_contains(&mermaid, "n1 --> n2");
}

#[test]
fn mentions_follow_the_code_with_no_edit_to_the_plan() {
    let repo = billing();
    let mentioners = ["billing#03", "billing#2", "billing#01", "old#01"];
    assert_eq!(repo.fresh("symbol-plans tax", "id"), mentioners);
    repo.write("lib.py", "def levy(): pass\n");
    let renamed = repo.ask("symbol-plans tax");
    assert_eq!(renamed["data"]["total"], 0);
    assert_eq!(renamed["freshness"]["plan"]["action"], "refreshed");
    assert_eq!(column(&renamed["data"]["unresolved"], "id"), mentioners);

    repo.write_all("//- lib.py\ndef tax(): pass\n//- other.py\ndef tax(): pass\nclass Rates:\n  def table(self): pass\n");
    let ambiguous = &repo.ask("symbol-plans tax")["data"];
    assert_eq!(column(&ambiguous["results"], "text"), ["lib.py:tax"]);
    assert_eq!(
        ambiguous["unresolved"][0]["candidates"],
        json!(["lib.py#tax", "other.py#tax"])
    );
    assert_eq!(repo.fresh("symbol-plans Rates.table", "id"), ["billing#2"]);
}

#[test]
fn the_plan_class_heals_by_the_same_rules_as_code() {
    let repo = billing();
    repo.ask("refresh");
    let plan = |arguments: &str| repo.ask(arguments)["freshness"]["plan"].clone();
    repo.sh("echo '# a comment' >>lib.py");
    assert_eq!(
        plan("plans --ttl 1h")["reason"],
        "within_ttl",
        "it is stale while the code is"
    );
    assert_eq!(
        plan("plans")["work"],
        json!({"extracted_files": 0, "linked_files": 0})
    );
    repo.sh("echo '- [ ] More' >>plans/billing/section-03-report.md");
    assert_eq!(code(&repo.ask("callers tax"))["action"], "none");
    let lock = repo.hold_lock("plan");
    let served = repo.ask("plans --timeout 50ms");
    assert_eq!(served["freshness"]["plan"]["reason"], "lock_busy");
    assert_eq!(
        column(&served["data"]["results"], "stale"),
        ["false", "true", "false"]
    );
    drop(lock);
    assert_eq!(plan("plans --timeout 0")["reason"], "timeout");
    crate::support::eventually("the worker", || plan("status")["state"] == "fresh");
    repo.write(".intel/plan.db", "garbage");
    repo.sh("rm .intel/plan.db-*");
    assert_eq!(plan("plans")["action"], "generated");
}

#[test]
fn plan_json_wins_over_the_markdown_beside_it() {
    let repo = Repo::new(&format!(
        r#"{SHOP}//- plans/p/plan.json
{{"plan_id": "p-1", "status": "in-progress", "extra": [],
 "sections": [
  {{"id": "s-b", "slug": "later", "key": "b", "status": "abandoned"}},
  {{"id": "s-a", "slug": "first", "key": "a", "status": "completed", "body_ref": "content/first--s-a.md",
    "intel_package": {{"generated_at_sha": "someone else's"}}}}],
 "work_items": [
  {{"id": "w-1", "section_id": "s-a", "key": "a", "status": "completed"}},
  {{"id": "w-2", "section_id": "s-a", "key": "b", "status": "not-started", "hint_needs": ["w-1"]}}]}}
//- plans/p/content/first--s-a.md
# The first step
- [w-1] Done
- [w-2] Change `tax`
//- plans/p/section-01-ignored.md
"#
    ));
    assert_eq!(
        outline(&repo, "p-1"),
        [
            "s-a The first step [completed] 1/2",
            "s-b later [abandoned] 0/0"
        ]
    );
    assert_eq!(repo.ask("plan-status p")["data"]["open_sections"], 0);
    assert_eq!(repo.fresh("symbol-plans tax", "id"), ["p#s-a"]);
    let item = &repo.ask("blocks w-2")["data"];
    assert_eq!(item["total"], 0);
    assert_eq!(item["hints"], json!(["p#s-a/w-1"]));
    assert_eq!(
        repo.ask("package p first")["data"]["package"]["open_items"][0]["text"],
        "Change `tax`"
    );
}

#[test]
fn tagged_items_depend_through_refs_under_their_headings() {
    let repo = Repo::new(
        r#"//- plan/work/WORK-1-a.md
{% work id="WORK-1" status="ready"
   source="SPEC-3" %}
# First
See {% ref "SPEC-3" /%}.
- [ ] Do it
## Blocked by
- {% ref "WORK-2" /%}, {% ref "ADR-1" /%}
## Blocks
- {% ref "BUG-1" /%}
{% /work %}
//- plan/work/WORK-2-b.md
{% work id="WORK-2" status="done" %}
# Second
//- plan/specs/SPEC-3-c.md
{% spec id="SPEC-3" status="draft" %}
//- plan/bugs/BUG-1-d.md
{% bug id="BUG-1" status="confirmed" severity="major" %}
# It breaks
//- plan/decisions/ADR-1-e.md
{% decision id="ADR-1" %}
"#,
    );
    let expected = [
        "BUG-1 It breaks [confirmed] 0/0",
        "SPEC-3 SPEC-3-c [draft] 0/0",
        "WORK-1 First [ready] 1/1",
        "WORK-2 Second [done] 0/0",
    ];
    assert_eq!(outline(&repo, "plan"), expected);
    assert_eq!(repo.fresh("blocks BUG-1", "section"), ["WORK-1", "WORK-2"]);
    assert_eq!(repo.fresh("bugs-for plan", "severity"), ["major"]);
}

#[test]
fn one_file_plans_are_read_in_each_tools_layout() {
    let repo = Repo::new(
        "//- src/models/user.py
def load(): pass
//- specs/001-login/tasks.md
# Tasks
## Format
## Phase 1: Setup
**Purpose**: Get going
- [X] T001 Create it
## Phase 2: Core
### Tests
- [ ] T002 [P] Edit src/models/user.py.
## Dependencies
### Phase 2 comes second
//- openspec/changes/dark/tasks.md
## 1. Colours
- [x] 1.1 Pick
- [ ] 1.2 Apply
//- openspec/changes/archive/light/tasks.md
- [x] 1.1 With no heading
//- docs/superpowers/plans/2026-01-02-sync.md
# Sync
## Overview
### Task 1: Read
**Files:**
- Modify: `src/models/user.py:1-2`
- [ ] **Step 1: Test**
### Task 2: Write
//- .kiro/specs/cart/tasks.md
# Plan
- [-] 1. Add items
  - [x] 1.1 Model
- [ ] 1.2 View
- [ ]* 2. Pay
//- roadmap/next.md
## Soon
- [ ] Something
//- specs/notes.md
",
    );
    assert_eq!(
        outline(&repo, "001-login"),
        ["1 Setup [complete] 0/1", "2 Core [not-started] 1/1"]
    );
    assert_eq!(outline(&repo, "dark"), ["1 Colours [in-progress] 1/2"]);
    assert_eq!(
        outline(&repo, "2026-01-02-sync"),
        ["1 Read [not-started] 1/1", "2 Write [not-started] 0/0"]
    );
    assert_eq!(
        outline(&repo, ".kiro/specs/cart/tasks.md"),
        ["1 Add items [in-progress] 2/3", "2 Pay [not-started] 1/1"]
    );
    assert_eq!(
        repo.fresh("symbol-plans src/models/user.py", "id"),
        ["001-login#2", "2026-01-02-sync#1"]
    );
    assert_eq!(
        repo.names("plans"),
        ["001-login", "2026-01-02-sync", "cart", "dark", "light"]
    );
    repo.write("intel.toml", "[plans]\ndirs = ['roadmap/']");
    assert_eq!(outline(&repo, "next"), ["soon Soon [not-started] 1/1"]);
    assert_eq!(outline(&repo, "light"), ["1 Tasks [complete] 0/1"]);
}

#[test]
fn what_cannot_be_read_is_a_warning_with_file_and_line_and_loses_nothing_else() {
    let repo = Repo::new(
        "//- plans/p/section-01-a.md
---
title: Colons: a story
status: half-baked
depends_on: [1.10, 99]
---
//- plans/p/section-02-b.md
---
section: 1.10
---
```
- [ ] Swallowed
//- plans/q/plan.json
{\"sections\": [
  oops",
    );
    let answer = repo.ask("plans");
    let warnings = answer["warnings"].as_array().unwrap();
    let places: Vec<_> = warnings
        .iter()
        .map(|warning| warning.as_str().unwrap())
        .map(|warning| warning.split(": ").next().unwrap())
        .collect();
    assert_eq!(
        places,
        [
            "plans/p/section-01-a.md:2",
            "plans/p/section-01-a.md:3",
            "plans/p/section-01-a.md:4",
            "plans/p/section-02-b.md:4",
            "plans/q/plan.json:2"
        ]
    );
    let section = &repo.ask("plan-status p")["data"]["sections"][0];
    assert_eq!(section["title"], "Colons: a story");
    assert_eq!(section["status"], "half-baked");
    assert_eq!(section["blocked_by"], json!(["p#1.10"]));
}

#[test]
fn a_skipped_section_is_a_warning_since_its_plan_may_seem_complete() {
    let repo = Repo::new("//- plans/p/section-01-a.md\n- [x] Done");
    repo.write("plans/p/section-02-b.md", "- [ ] Open\0");
    repo.write("docs/no-plan.md", "\0");
    for command in ["plans", "plan-status p", "blocks p#02", "package p#01"] {
        assert_eq!(
            repo.ask(command)["warnings"],
            json!(["plans/p/section-02-b.md was skipped: binary"]),
            "{command}"
        );
    }
    repo.write("plans/p/section-02-b.md", "- [ ] Open");
    assert_eq!(repo.ask("plans")["warnings"], json!([]));
}

#[test]
fn the_warning_of_a_skipped_section_comes_and_goes_with_its_file() {
    let repo = Repo::new("//- plans/p/section-01-a.md\n- [x] Done");
    repo.ask("plans");
    repo.write("plans/p/section-02-b.md", "x".repeat(3 << 20));
    assert_eq!(
        repo.ask("plans")["warnings"],
        json!(["plans/p/section-02-b.md was skipped: larger than max_file_size"])
    );
    repo.sh("rm plans/p/section-02-b.md");
    assert_eq!(repo.ask("plans")["warnings"], json!([]));
}

#[test]
fn answers_about_plans_fit_their_schemas() {
    let repo = billing();
    repo.write("README.md", "See `./lib.py`.");
    for command in [
        "plans",
        "plan-status billing",
        "plan-status none",
        "blocks billing#03",
        "bugs-for billing",
        "symbol-plans tax",
        "dag-ascii billing",
        "package billing 2",
        "package billing",
        "package billing 9",
        "stale --min 0",
        "touching lib.py",
    ] {
        assert_eq!(assert_valid(&repo, command)["status"], "ok");
        assert!(!repo.text(&format!("--human {command}")).is_empty());
    }
}
