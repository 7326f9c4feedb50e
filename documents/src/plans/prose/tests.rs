//! Which wordings make a dependency.

use std::collections::BTreeMap;

use graph::DependencyKind;

use crate::{PlanFolders, extract_document};

/// Each blocking dependency among `files` as `FROM>TO`, by the sections' keys.
fn edges(files: &[(&str, &str)]) -> String {
    let mut outlines = BTreeMap::new();
    for (path, text) in files {
        outlines.insert((*path).into(), extract_document(path, text).outline);
    }
    let mut edges = Vec::new();
    for (plan, _) in PlanFolders::new(&[]).assemble(&outlines) {
        assert_eq!(plan.problems, []);
        for edge in &plan.dependencies {
            if edge.kind == DependencyKind::DependsOn {
                edges.push(format!("{}>{}", edge.from, edge.to).replace("p#", ""));
            }
        }
    }
    edges.sort();
    edges.join(" ")
}

/// Checks what `text` states as the fourth of five section files.
#[track_caller]
fn check(text: &str, expected: &str) {
    let files = [
        ("plans/p/section-1-a.md", "# Storage"),
        ("plans/p/section-2-b.md", ""),
        ("plans/p/section-3-c.md", ""),
        ("plans/p/section-4-d.md", text),
        ("plans/p/section-5-e.md", ""),
        ("plans/audit/section-1-a.md", ""),
    ];
    assert_eq!(edges(&files), expected, "{text}");
}

/// Checks what `text` states at the end of a spec-kit list.
#[track_caller]
fn check_phases(text: &str, expected: &str) {
    let tasks = format!(
        "## Phase 1: Setup (Shared)\n- [ ] T001 a\n- [x] T002 b\n\
         ## Phase 2: Foundational\n- [ ] T003 c\n\
         ## Phase 3: User Story 1 - Pay (Priority: P1)\n- [ ] T004 d\n\
         ## Phase 4: User Story 2 - Refund\n- [ ] T005 e\n\
         ## Phase 5: Polish & Docs\n- [ ] T006 f\n{text}"
    );
    assert_eq!(edges(&[("specs/p/tasks.md", &tasks)]), expected, "{text}");
}

#[test]
fn labels_take_lists_and_ranges() {
    check("**Prerequisite:** Section 03 complete.", "4>3");
    check(
        "**Depends on**: Sections 01, 02, and 03 (all)",
        "4>1 4>2 4>3",
    );
    check("Depends on: Sections 01–03", "4>1 4>2 4>3");
    check("Depends on: 1 through 3", "4>1 4>2 4>3");
    check("Depends on: All prior sections.", "4>1 4>2 4>3");
    check(
        "Depends on: [Section 2](section-2-b.md), Storage",
        "4>1 4>2",
    );
    check(
        "Prerequisite: Section 1 done (a. b). Section 2 done",
        "4>1 4>2",
    );
    check("Dependencies: `serde`, `store` (section 1)", "4>1");
    check(
        "**Prerequisites:**\n\n- Section 1\n- 2.1\n\nText\n- Section 3",
        "4>1 4>2",
    );
    check("## Blocks\n- Section 5", "5>4");
    check("Depends on: Section 1 of the audit plan", "4>audit#1");
    check("Blocked by: audit#1, audit", "4>audit 4>audit#1");
}

#[test]
fn sentences_have_subjects() {
    check("This section depends on Section 2.", "4>2");
    check("Section 5 depends on this section.", "5>4");
    check("Sections 2 and 3 depend on Section 1.", "2>1 3>1");
    check("It must be complete before Section 5 begins.", "5>4");
    check("Not blocked by Section 1, but depends on Section 2.", "4>2");
}

#[test]
fn a_denial_makes_no_dependency() {
    for text in [
        "**Depends on:** None (independent of Sections 01-02).",
        "Depends on: nothing, unlike Section 2",
        "Prerequisite: none. Section 2 can run in parallel.",
        "There is no dependency on Section 2.",
        "This section does not depend on Section 2.",
        "It no longer requires Section 2.",
        "Section 5 doesn't depend on Section 2.",
        "- [ ] Ship (not blocked by Section 2)",
        "- [ ] Shipping doesn't depend on Section 2",
        "Depends on: Section 2 (optional)",
        "Prerequisite: Section 2 is not required",
        "Depends on: ~~Section 2~~",
        "Not blocked by:\n- Section 2",
    ] {
        check(text, "");
    }
    check("Depends on: Section 1, not Section 2 or 3", "4>1");
}

#[test]
fn what_names_nothing_known_is_passed_over() {
    for text in [
        "Depends on: Section 99, `libc`",
        "Requires: Python 3.1, 3.2",
        "It needs 2 GB.",
        "Dependencies: `sled` (Storage)",
        "After Section 2, it is faster.",
        "- [ ] Step two (depends on Phase 1)",
        "Depends on: Section 2 of RFC 9110",
        "Section 99: depends on Section 2",
        "- 4.2 depends on 4.1",
        "```\nDepends on: Section 2\n```",
    ] {
        check(text, "");
    }
}

#[test]
fn work_items_make_their_sections_wait() {
    check_phases("- [ ] T007 g (depends on T001, T003)", "5>1 5>2");
    check_phases("- [ ] T007 g (depends on T003-T005)", "5>2 5>3 5>4");
    check_phases("- [ ] T007 g (depends on T002, T006)", "");
    check_phases("- [x] T007 g (depends on T001)", "");
}

#[test]
fn spec_kit_lists_dependencies_by_name() {
    let listed = "## Dependencies\n\
        - **Setup (Phase 1)**: No dependencies - can start immediately\n\
        - **Foundational (Phase 2)**: Depends on Setup completion - BLOCKS all user stories\n\
        - **Polish (Final Phase)**: Depends on all desired user stories being complete\n\
        - **User Story 2 (P2)**: Can start after Foundational (Phase 2) - May integrate with US1\n";
    check_phases("## Order\n- Polish: needs US1-US2", "5>3 5>4");
    check_phases(listed, "2>1 3>2 4>2 5>3 5>4");
    check_phases(
        "## Dependencies\n- US2: needs US1; independent of Setup",
        "4>3",
    );
}

#[test]
fn only_labels_can_make_a_cycle() {
    check_phases("## Notes\n- T003 needs T001\n- T001 needs T003", "2>1");
    let labelled = [
        ("plans/p/section-1-a.md", "Depends on: Section 2"),
        ("plans/p/section-2-b.md", "Depends on: Section 1"),
    ];
    assert_eq!(edges(&labelled), "1>2 2>1");
    let with_finished = [
        ("plans/p/section-1-a.md", "Depends on: Section 3"),
        ("plans/p/section-2-b.md", "Depends on: Section 1\n- [x] a"),
        ("plans/p/section-3-c.md", "Depends on: Section 2"),
    ];
    assert_eq!(edges(&with_finished), "1>3 2>1");
}
