//! The plans of Backlog.md, Taskmaster, beads and spec-workflow, and variants of other layouts.

use crate::plans::outline;
use crate::support::{Repo, SHOP, assert_contains, column};

pub const BACKLOG: &str = "//- backlog/tasks/shop-2 - Rates.md
---
id: SHOP-2
title: Rates
status: To Do
dependencies:
  - task-1
  - task-7
---
## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 `tax` takes a rate
<!-- AC:END -->
//- backlog/tasks/shop-2.1 - Table.md
---
id: SHOP-2.1
title: Table
status: To Do
parent_task_id: SHOP-2
---
//- backlog/tasks/shop-10 - Outage.md
---
id: SHOP-10
title: Outage
status: To Do
priority: high
---
//- backlog/completed/shop-1 - Base.md
---
id: SHOP-1
title: Base
status: Done
assignee: @ann
---
//- backlog/archive/tasks/shop-7 - Gone.md
---
id: SHOP-7
status: To Do
---
//- backlog/tasks/readme.md
Tasks live here.
";

pub const TASKMASTER: &str = r#"//- .taskmaster/tasks/tasks.json
{
  "master": {
    "tasks": [
      {"id": 1, "title": "Base", "status": "pending", "priority": "low", "dependencies": []},
      {"id": 2, "title": "Rates", "status": "pending", "dependencies": [1]},
      {"id": 3, "title": "Report", "status": "pending", "priority": "high",
       "subtasks": [
         {"id": 1, "title": "Sum", "status": "done", "dependencies": []},
         {"id": 2, "title": "Print", "status": "pending", "dependencies": [1]}]}
    ]
  },
  "checkout": {
    "tasks": [
      {"id": "1", "title": "Cart", "status": "in-progress",
       "details": "First this.\n\nThen call `tax` from web/__init__.py.\n```\n`refund`\n```"}
    ]
  }
}
//- web/__init__.py
"#;

pub const BEADS: &str = r#"//- .beads/issues.jsonl
{"id":"s-a1","title":"Rates","status":"open","priority":2,"issue_type":"epic","dependencies":[{"depends_on_id":"s-b2","type":"blocks"}]}
{"id":"s-a1.1","title":"Table","status":"open","priority":2,"dependencies":[{"depends_on_id":"s-a1","type":"parent-child"}]}
{"id":"s-b2","title":"Rounding","description":"`tax` rounds down\n- [ ] Add a test","status":"open","priority":3,"issue_type":"bug"}
{"id":"s-c3","title":"Outage","status":"open","priority":0,"dependencies":[{"depends_on_id":"s-b2","type":"related"},{"depends_on_id":"s-d4","type":"blocks"}]}
{"id":"s-d4","title":"Deleted","status":"tombstone"}
"#;

/// The `field` of each result of `command`.
fn results(repo: &Repo, command: &str, field: &str) -> Vec<String> {
    column(&repo.ask(command)["data"]["results"], field)
}

#[test]
fn backlog_tasks_are_sections_in_order_of_priority() {
    let repo = Repo::new(&format!("{SHOP}{BACKLOG}"));
    let expected = [
        "SHOP-10 Outage [to-do] 0/0",
        "SHOP-1 Base [done] 0/0",
        "SHOP-2 Rates [to-do] 1/1",
        "SHOP-2.1 Table [to-do] 0/0",
    ];
    assert_eq!(outline(&repo, "backlog"), expected);
    assert_eq!(results(&repo, "plans", "tool"), ["backlog-md"]);
    assert_eq!(results(&repo, "next", "title"), ["Outage", "Table"]);
    assert_eq!(results(&repo, "blocks SHOP-2", "title"), ["Base", "Table"]);
    assert_eq!(results(&repo, "symbol-plans tax", "title"), ["Rates"]);
}

#[test]
fn each_taskmaster_tag_is_a_plan() {
    let repo = Repo::new(&format!("{SHOP}{TASKMASTER}"));
    assert_eq!(repo.names("plans"), ["checkout", "taskmaster"]);
    let expected = [
        "3 Report [pending] 1/2",
        "2 Rates [pending] 0/0",
        "1 Base [pending] 0/0",
    ];
    assert_eq!(outline(&repo, "master"), expected);
    assert_eq!(
        results(&repo, "next taskmaster", "title"),
        ["Report", "Base"]
    );
    for named in ["tax", "web/__init__.py"] {
        let mentioner = &repo.ask(&format!("symbol-plans {named}"))["data"]["results"][0];
        assert_eq!(mentioner["id"], "checkout#1");
        assert_eq!(mentioner["line"], 15);
    }
    assert_contains(repo.text("package taskmaster 3"), "Print");
    assert_eq!(repo.sh("git status --porcelain").trim(), "");
}

#[test]
fn a_taskmaster_file_from_before_tags_is_one_plan() {
    let repo = Repo::new(
        r#"//- tasks/tasks.json
{"meta": {}, "tasks": [{"id": 1, "title": "Base", "status": "done"}]}
"#,
    );
    assert_eq!(outline(&repo, "taskmaster"), ["1 Base [done] 0/0"]);
    repo.write("tasks/tasks.json", "{\"tasks\": [\n{\"id\": }]}");
    let warnings = repo.ask("plans")["warnings"].to_string();
    assert_contains(warnings, "tasks/tasks.json:2: bad JSON");
    repo.assert_equals_rebuild("plan");
}

#[test]
fn beads_issues_wait_for_blockers_children_and_their_parents_blockers() {
    let repo = Repo::new(&format!("{SHOP}{BEADS}"));
    assert_eq!(outline(&repo, "beads").len(), 4);
    assert_eq!(results(&repo, "next", "title"), ["Outage", "Rounding"]);
    assert_eq!(
        results(&repo, "blocks s-a1", "title"),
        ["Rounding", "Table"]
    );
    assert_eq!(results(&repo, "bugs-for beads", "id"), ["s-b2"]);
    assert_eq!(
        repo.ask("symbol-plans tax")["data"]["results"][0]["line"],
        3
    );
    assert_contains(repo.text("next --human"), "3: Add a test");

    repo.sh("sed -i.old '2s/.*/<<<<<<< HEAD/' .beads/issues.jsonl");
    let answer = repo.ask("plan-status beads");
    assert_eq!(answer["data"]["section_count"], 3);
    assert_contains(
        answer["warnings"].to_string(),
        ".beads/issues.jsonl:2: bad JSON",
    );
    repo.assert_equals_rebuild("plan");
}

#[test]
fn spec_workflow_has_live_and_archived_specs() {
    let repo = Repo::new(
        "//- src/pay.py\n\
         //- .spec-workflow/specs/pay/tasks.md\n\
         - [-] 1. Model\n  - _Leverage: src/pay.py_\n- [ ] 2. Route\n  - _Depends on: 1_\n\
         //- .spec-workflow/archive/specs/old/tasks.md\n- [ ] 1. Left\n\
         //- .spec-workflow/templates/tasks-template.md\n- [ ] 1. Example\n",
    );
    assert_eq!(
        results(&repo, "plans", "stage"),
        ["in-progress", "complete"]
    );
    assert_eq!(results(&repo, "plans", "tool"), ["spec-workflow"; 2]);
    assert_eq!(results(&repo, "next", "id"), ["pay#1"]);
    assert_eq!(results(&repo, "symbol-plans src/pay.py", "id"), ["pay#1"]);
}

#[test]
fn kiro_tasks_may_be_headings() {
    let repo = Repo::new(
        "//- .kiro/specs/pay/tasks.md\n\
         ## Task 1: Model\n- [x] 1.1 Fields\n### Task 1.2: Checks\n- [ ] Amount\n\
         ## Task 2: Route\n- [ ] 2.1 Post\n",
    );
    let expected = ["1 Model [in-progress] 1/2", "2 Route [not-started] 1/1"];
    assert_eq!(outline(&repo, "pay"), expected);
}

#[test]
fn an_openspec_change_has_the_tasks_of_its_subfolders() {
    let repo = Repo::new(
        "//- openspec/changes/pay/api/tasks.md\n## 1. Api\n- [ ] 1.1 Route\n\
         //- openspec/changes/pay/web/tasks.md\n\
         ## 1. Web\n- [ ] 1.1 Page\n## 2. Style\n- [ ] 2.1 Colours (depends on 1.1)\n\
         //- openspec/changes/archive/old/api/tasks.md\n## 1. Api\n- [ ] 1.1 Left\n",
    );
    assert_eq!(repo.names("plans"), ["pay", "old"]);
    assert_eq!(results(&repo, "next", "id"), ["pay#web-1", "pay#api-1"]);
    repo.write(
        "openspec/changes/pay/tasks.md",
        "## 1. Both\n- [x] 1.1 Agree\n",
    );
    assert_eq!(results(&repo, "next", "id"), ["pay#web-1", "pay#api-1"]);
    assert_eq!(outline(&repo, "pay")[0], "1 Both [complete] 0/1");
    repo.assert_equals_rebuild("plan");
}
