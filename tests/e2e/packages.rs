//! Section packages and their sidecars.

use std::fs;
use std::time::Duration;

use heal::{Action, PackageChange, PackageError, State};
use serde_json::{Value, json};

use crate::plans::billing;
use crate::support::{Repo, assert_contains, column, many_callers, refusal};

const SIDECAR: &str = ".intel/packages/billing/2.json";

/// What became of the package: the action or the reason, and what changed.
fn outcome(repo: &Repo, flags: &str) -> String {
    let answer = repo.ask(&format!("package billing 02 {flags}"));
    let freshness = &answer["freshness"]["package"];
    assert_eq!(answer["stale"], freshness["state"] != "fresh");
    let how = freshness["reason"]
        .as_str()
        .or(freshness["action"].as_str());
    format!(
        "{} {}",
        how.unwrap(),
        answer["data"]["changed"].as_str().unwrap()
    )
}

#[test]
fn a_package_holds_what_someone_needs_before_starting() {
    let repo = billing();
    repo.write_all("//- tests/test_lib.py\nfrom lib import tax\ndef test_tax(): tax(0)\n//- docs/tax.md\nWe call `tax`.");
    let data = repo.ask("package billing 02")["data"].clone();
    let package = &data["package"];
    assert_eq!(package["goal"], "Charge the right rate");
    assert_eq!(column(&package["open_items"], "line"), ["13", "11"]);
    assert_eq!(column(&package["blockers"], "id"), ["audit#07A"]);
    assert_eq!(package["files"], json!(["app.py", "lib.py"]));
    let bill = &package["symbols"][0];
    let tax = &package["symbols"][1];
    assert_eq!(bill["callees"], json!(["lib.py#tax"]));
    assert_eq!(tax["signature"], "def tax(amount)");
    assert_eq!(tax["callers"], json!(["app.py#bill"]));
    assert_eq!(tax["tests"], json!(["tests/test_lib.py#test_tax"]));
    assert_eq!(column(&package["docs"], "path"), ["docs/tax.md"]);
    assert_eq!(
        column(&package["related_sections"], "id"),
        ["billing#03", "billing#01", "old#01"]
    );
    assert_eq!(column(&package["unresolved"], "text"), ["Rates::table"]);

    assert_eq!(data["path"], SIDECAR);
    let stored: Value =
        serde_json::from_slice(&fs::read(repo.root.join(SIDECAR)).unwrap()).unwrap();
    assert_eq!(stored["generated_at_sha"], data["generated_at_sha"]);
    assert_eq!(&stored["package"], package);
    let markdown = repo.text("--human package billing#2");
    assert!(markdown.starts_with("# billing#2: Rates\n"), "{markdown}");
    assert_contains(&markdown, "\n## Blockers\n");
}

#[test]
fn a_package_is_bounded_and_says_what_was_cut() {
    let repo = billing();
    repo.write("more.py", many_callers("f", 500));
    let items: String = (0..500)
        .map(|number| format!("- [ ] Change `f{number}` and `tax`\n"))
        .collect();
    repo.write("plans/billing/section-03-report.md", items);
    let package = &repo.ask("package billing 03")["data"]["package"];
    let shown = package["open_items"].as_array().unwrap().len();
    assert!(shown > 300, "{shown}");
    assert_eq!(package["cut"]["open_items"], 500 - shown);
    let markdown = repo.text("--human package billing 03");
    assert!(markdown.len() <= 24_000, "{}", markdown.len());
    assert_contains(markdown, &format!("- {} more open items", 500 - shown));

    let whole = repo.ask("package billing 03 --budget 1000000");
    assert_eq!(whole["data"]["changed"], "nothing");
    assert_eq!(
        column(&whole["data"]["package"]["symbols"], "id").len(),
        501
    );
    assert_eq!(
        column(&whole["data"]["package"]["open_items"], "id").len(),
        500
    );
}

#[test]
fn a_package_goes_through_the_same_decision_as_the_graph() {
    let repo = billing();
    assert_eq!(outcome(&repo, ""), "generated content");
    assert_eq!(outcome(&repo, ""), "none nothing");
    repo.write("unrelated.py", "x = 1");
    assert_eq!(
        outcome(&repo, "--ttl 1h"),
        "within_ttl nothing",
        "through the code class"
    );
    repo.ask("refresh");
    assert_eq!(
        outcome(&repo, "--ttl 1h"),
        "within_ttl nothing",
        "by its own stamp"
    );
    assert_eq!(outcome(&repo, ""), "refreshed stamp");
    repo.write("lib.py", "def tax(amount, rate): pass");
    let lock = repo.hold_lock("package");
    assert_eq!(outcome(&repo, "--timeout 1"), "lock_busy nothing");
    drop(lock);
    assert_eq!(outcome(&repo, ""), "refreshed content");
    repo.write(SIDECAR, "{\"format_version\": 1, \"gen");
    assert_eq!(outcome(&repo, "--ttl 1h"), "generated content");
    repo.sh(&format!(
        "sed s/Rates/Edited/ {SIDECAR} >../edited; mv ../edited {SIDECAR}"
    ));
    assert_eq!(outcome(&repo, "--ttl 1h"), "generated content");
}

#[test]
fn a_packages_window_starts_when_the_head_first_moved() {
    let repo = billing();
    outcome(&repo, "");
    let since =
        || repo.ask("package billing 2 --ttl 1h")["freshness"]["package"]["stale_since"].clone();
    repo.sh("sleep 0.3; echo 'x = 1' >one.py");
    let first_edit = repo.ask("status")["freshness"]["code"]["stale_since"].clone();
    repo.sh("\"$BINARY\" refresh; sleep 0.1; echo 'x = 2' >one.py; echo '#' >new.md; \"$BINARY\" refresh");
    let moved = since();
    let written =
        repo.ask("package billing 2 --ttl 1h")["freshness"]["package"]["indexed_at"].clone();
    assert!(
        moved.as_str() <= first_edit.as_str(),
        "{moved} {first_edit} {written}"
    );
    assert!(
        moved.as_str() > written.as_str(),
        "{moved} {first_edit} {written}"
    );
}

#[test]
fn when_a_package_cannot_be_written_the_old_one_is_served_flagged() {
    let repo = billing();
    outcome(&repo, "");
    repo.sh("echo '#' >>lib.py; \"$BINARY\" refresh; chmod -R a+w .intel; chmod a-w .intel/packages/billing");
    let ask = |section| {
        repo.unprivileged(&format!("package billing {section}"))
            .output()
            .unwrap()
    };
    assert_eq!(
        crate::support::answer(&ask("2"))["freshness"]["package"]["reason"],
        "refresh_failed"
    );
    assert_contains(refusal(&ask("03"), 1), "cannot write");
}

#[test]
fn a_committed_sidecar_stales_nothing_and_is_fresh_in_another_clone() {
    let repo = billing();
    repo.write("intel.toml", "[packages]\nbeside_plans = true");
    let paths = [
        "plans/billing/2.intel-package.json",
        "plans/billing/03.intel-package.json",
    ];
    assert_eq!(repo.fresh("package billing", "path"), paths);
    repo.sh("git add -A; git commit -qm packages; git clone -q . ../clone");
    assert_eq!(repo.ask("status")["freshness"]["plan"]["state"], "fresh");
    assert_eq!(outcome(&repo, "--root ../clone"), "none nothing");
}

#[test]
fn a_section_id_cannot_steer_the_write() {
    let repo = Repo::new(
        "//- plans/p/section-01-a.md\n---\nsection: ../../../../escape\n---\n//- plans/p/section-02-b.md\n---\nsection: ..\n---\n",
    );
    for (setting, folder) in [("false", ".intel/packages/p"), ("true", "plans/p")] {
        repo.write("intel.toml", format!("packages.beside_plans = {setting}"));
        let paths = repo.fresh("package p", "path");
        assert_eq!(paths.len(), 2, "{paths:?}");
        for path in &paths {
            let (parent, _) = path.rsplit_once('/').unwrap();
            assert_eq!(parent, folder, "{paths:?}");
        }
    }
    repo.sh("rm -r intel.toml .intel/packages; mkdir ../elsewhere; ln -s ../../elsewhere .intel/packages");
    assert_contains(refusal(&repo.run("package p"), 1), "symbolic link");
}

#[test]
#[allow(deprecated, reason = "released programs call it")]
fn plan_tooling_heals_a_package_through_the_library() {
    let repo = billing();
    let heal = |plan: &str, section, ttl| {
        heal::heal_section_package(repo.root.join(plan), section, Duration::from_secs(ttl))
    };
    let (package, freshness) = heal("plans/billing", "02", 0).unwrap();
    assert_eq!(package.path, repo.root.join(SIDECAR));
    assert_eq!(freshness.action, Action::Generated);
    assert_eq!(outcome(&repo, ""), "none nothing");
    repo.write(
        "specs/001-x/tasks.md",
        "## Phase 1: Go\n- [ ] T001 Call `tax`",
    );
    let (_, freshness) = heal("plans/billing", "02", 3600).unwrap();
    assert_eq!(freshness.state, State::Stale);
    let (package, _) = heal("plans/billing", "02", 0).unwrap();
    assert_eq!(package.change, PackageChange::Content);
    let (package, _) = heal("specs/001-x/tasks.md", "1", 0).unwrap();
    assert_eq!(package.sidecar.package.symbols[0].name, "tax");
    assert!(matches!(
        heal("plans/billing", "9", 0),
        Err(PackageError::NoSuchSection(_))
    ));
    assert!(matches!(
        heal("plans", "1", 0),
        Err(PackageError::NoSuchPlan(_))
    ));
}

/// Sidecars are committed, so every later version must read this one as it stands.
#[test]
fn a_sidecar_of_format_1_is_read_whole() {
    let text = include_str!("formats/sidecar-1.json");
    let sidecar: heal::Sidecar = serde_json::from_str(text).unwrap();
    assert_eq!(json!(sidecar), serde_json::from_str::<Value>(text).unwrap());
}

#[test]
fn a_cut_list_of_sections_and_a_plan_that_is_not_there_say_so() {
    let repo = billing();
    assert_eq!(
        repo.ask("plan-status billing --limit 1")["data"]["truncated"],
        true
    );
    assert_eq!(repo.ask("plan-status billing")["data"]["truncated"], false);
    assert_contains(
        repo.ask("package nowhere")["warnings"].to_string(),
        "no plan `nowhere`",
    );
}

#[test]
fn a_users_text_stays_text_in_a_package_and_in_a_drawing() {
    let repo = billing();
    repo.write(
        "lib.py",
        "def tax(mark='`'):\n    print('%%{init: {}}%%')\n",
    );
    assert_contains(
        repo.text("package billing 02 --human"),
        "  ```py\n  def tax(mark='`'):\n",
    );
    repo.ask("refresh --class cpg");
    assert_contains(
        repo.text("cfg tax --format mermaid --human"),
        "#37;#37;{init",
    );
}
