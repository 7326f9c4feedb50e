//! `drift`: lines whose code has gone, moved or changed since they were written.

use serde_json::{Value, json};

use crate::support::{Repo, assert_contains, refusal};

const TAX: &str = "def tax(amount):\n    return amount * 2\n";
const KEEP: &str = "def keep():\n    pass\n";

fn guide() -> Repo {
    Repo::new(&format!(
        "//- src/t.py\n{TAX}\n{KEEP}//- guide.md\n# Guide\n\nCall `tax` first, and `never_was` then.\n"
    ))
}

/// Commits all, and returns the commit's hash.
fn commit(repo: &Repo) -> String {
    let hash = repo.sh("git add -A; git commit -q -m change; git rev-parse HEAD");
    hash.trim().to_owned()
}

fn results(repo: &Repo, flags: &str) -> Vec<Value> {
    let answer = repo.ask(&format!("drift {flags}"));
    answer["data"]["results"].as_array().unwrap().clone()
}

/// Asserts the findings, and that they equal those of a scan from nothing.
#[track_caller]
fn check(repo: &Repo, expected: &[&str]) {
    let describe = |found: &Value| {
        let [page, mention, kind, now] = ["referrer", "mention", "kind", "now"]
            .map(|field| found[field].as_str().unwrap_or("-"));
        format!("{page}:{} {mention} {kind} {now}", found["line"])
    };
    let found: Vec<_> = results(repo, "").iter().map(describe).collect();
    assert_eq!(found, expected);
    let verified = repo.ask("verify");
    assert_eq!(verified["data"]["equal"], true, "{verified}");
}

#[test]
fn a_deletion_counts_before_it_is_committed_and_outlives_other_edits() {
    let repo = guide();
    check(&repo, &[]);
    repo.write("src/t.py", KEEP);
    check(&repo, &["guide.md:3 tax gone -"]);
    assert_eq!(results(&repo, "")[0]["commit"], Value::Null);
    assert_contains(repo.text("drift --human"), "`tax`  gone, was src/t.py#tax");

    let deletion = commit(&repo);
    repo.write(
        "guide.md",
        "# Guide\n\nHello.\n\nCall `tax` first, and `never_was` next.\n",
    );
    check(&repo, &["guide.md:5 tax gone -"]);
    commit(&repo);
    repo.sh("git mv guide.md manual.md");
    commit(&repo);
    check(&repo, &["manual.md:5 tax gone -"]);
    assert_eq!(results(&repo, "")[0]["commit"], deletion);
}

#[test]
fn a_line_that_reports_the_removal_or_came_after_it_is_no_drift() {
    let repo = guide();
    repo.write("src/t.py", KEEP);
    repo.write(
        "guide.md",
        "Call `tax` first, and `never_was` then (both since removed).\n",
    );
    commit(&repo);
    repo.write("later.md", "One day there may be a `tax`.\n");
    commit(&repo);
    check(&repo, &[]);
}

#[test]
fn a_symbol_is_followed_through_a_move_and_a_renaming() {
    let repo = guide();
    repo.write("src/t.py", KEEP);
    repo.write("src/rates.py", TAX);
    commit(&repo);
    check(&repo, &["guide.md:3 tax moved src/rates.py#tax"]);
    repo.write("src/rates.py", TAX.replace("tax", "levy"));
    commit(&repo);
    check(&repo, &["guide.md:3 tax renamed src/rates.py#levy"]);
}

#[test]
fn a_symbol_that_is_renamed_and_edited_at_once_is_followed() {
    let code =
        "def tax(order, rate):\n    return round(order.net * rate + order.fee, order.places)\n";
    let repo = Repo::new(&format!("//- t.py\n{code}//- guide.md\nCall `tax`.\n"));
    repo.write("t.py", code.replace("tax", "levy").replace('+', "-"));
    check(&repo, &["guide.md:1 tax renamed t.py#levy"]);
}

#[test]
fn files_folders_and_links_are_followed() {
    let repo = Repo::new(&format!(
        "//- src/a.py\n{TAX}//- src/b.py\n{KEEP}//- lib/c.py\nC = 1\n//- guide.md\n\
         See `src/a.py`.\nSee `lib/`.\n\n- [B](src/b.py) keeps things\n"
    ));
    repo.sh("git mv src/a.py src/tax.py; git mv lib src/core; git rm -q src/b.py");
    commit(&repo);
    let expected = [
        "guide.md:1 src/a.py renamed src/tax.py",
        "guide.md:2 lib/ moved src/core/",
        "guide.md:4 src/b.py gone -",
    ];
    check(&repo, &expected);
}

#[test]
fn a_new_signature_counts_until_the_line_is_edited_and_a_new_body_does_not() {
    let repo = guide();
    repo.write("src/t.py", "def tax(\n    amount,\n):\n    return 3\n");
    commit(&repo);
    check(&repo, &[]);
    repo.write("src/t.py", "def tax(amount, rate):\n    return 3\n");
    let change = commit(&repo);
    repo.write("src/t.py", "def tax(amount, rate):\n    return 4\n");
    commit(&repo);
    check(&repo, &["guide.md:3 tax signature src/t.py#tax"]);
    assert_eq!(results(&repo, "")[0]["commit"], change);
    repo.write(
        "guide.md",
        "Call `tax` first, with a rate, and `never_was` then.\n",
    );
    check(&repo, &[]);
}

#[test]
fn items_are_compared_with_their_code() {
    let repo = Repo::new(&format!(
        "//- src/t.py\n{TAX}\n{KEEP}//- plans/billing.md\n# Billing\n\n## Phase 1: Tax\n\n- [x] Add `tax`\n\n\
         ## Phase 2: Refunds\n\n- [ ] Add `refund`\n- [ ] Add `keep`\n- [ ] Log each call of `refund`\n"
    ));
    repo.write(
        "src/t.py",
        format!("{KEEP}\ndef refund(order):\n    order.undo()\n"),
    );
    commit(&repo);
    let expected = [
        "plans/billing.md:5 tax ticked-but-gone -",
        "plans/billing.md:9 refund open-but-built src/t.py#refund",
    ];
    check(&repo, &expected);
    assert_eq!(results(&repo, "--kind open-but-built").len(), 1);
    assert_eq!(results(&repo, "--since HEAD~").len(), 2);
    assert_eq!(results(&repo, "--since HEAD").len(), 0);
    assert_contains(refusal(&repo.run("drift --since nope"), 1), "`nope`");
}

#[test]
fn a_renaming_counts_since_a_base_though_the_symbol_had_moved_before() {
    let repo = guide();
    repo.sh("git mv src lib");
    let base = commit(&repo);
    let since_base = format!("--since {base}");
    assert_eq!(results(&repo, &since_base).len(), 0);

    repo.sh("sed -i s/tax/duty/ lib/t.py");
    assert_eq!(results(&repo, &since_base)[0]["now"], "lib/t.py#duty");
    let renaming = commit(&repo);
    let found = results(&repo, &since_base);
    assert_eq!(found[0]["target"], "lib/t.py#tax");
    assert_eq!(found[0]["commit"], renaming);
    assert_eq!(results(&repo, "--since HEAD").len(), 0);
}

#[test]
fn a_line_written_on_one_branch_meets_a_deletion_on_another() {
    let repo = guide();
    repo.sh("git rm -q guide.md; git commit -qm none; git checkout -qb side");
    repo.write("src/t.py", KEEP);
    let deletion = commit(&repo);
    check(&repo, &[]);
    repo.sh("git checkout -q main");
    repo.write("new.md", "Call `tax`.\n");
    commit(&repo);
    check(&repo, &[]);
    repo.sh("git merge -q --no-edit side");
    check(&repo, &["new.md:1 tax gone -"]);
    assert_eq!(results(&repo, "")[0]["commit"], deletion);
}

#[test]
fn a_damaged_file_or_a_pruned_commit_leads_to_a_new_scan() {
    let repo = guide();
    repo.write("src/t.py", KEEP);
    commit(&repo);
    check(&repo, &["guide.md:3 tax gone -"]);
    repo.sh("git commit -q --amend -m other; git reflog expire --expire=now --all; git gc -q --prune=now");
    assert_eq!(results(&repo, "")[0]["subject"], "other");
    repo.sh("test -s .intel/drift.bin; echo damage > .intel/drift.bin");
    check(&repo, &["guide.md:3 tax gone -"]);
}

#[test]
fn a_missing_blob_is_a_gap_until_it_is_back() {
    let repo = guide();
    repo.write("src/t.py", KEEP);
    commit(&repo);
    let object = repo.sh("git rev-parse HEAD~:src/t.py | sed 's|..|.git/objects/&/|'");
    repo.sh(&format!("mv {} ../object", object.trim()));
    let answer = repo.ask("drift");
    assert_eq!(answer["data"]["total"], 0);
    assert_eq!(answer["gaps"][0]["kind"], "history");
    repo.sh(&format!("mv ../object {}", object.trim()));
    check(&repo, &["guide.md:3 tax gone -"]);
}

#[test]
fn a_folder_without_git_is_refused() {
    let output = Repo::plain("//- guide.md\nCall `tax`.\n").run("drift");
    assert!(!output.status.success());
    assert_contains(
        String::from_utf8_lossy(&output.stdout),
        "not in a git repository",
    );
}

#[test]
fn a_sphinx_mention_is_read_with_its_role_and_its_module() {
    let repo = Repo::new(&format!(
        "//- shop/__init__.py\n//- shop/rates.py\n{TAX}\n{KEEP}//- shop/old.py\nOLD = 1\n\
         //- shop/door.py\nclass Door:\n    def open(self):\n        pass\n\
         //- docs/guide.rst\nGuide\n=====\n\n.. currentmodule:: shop.rates\n\n\
         Call :func:`tax`.\n\nSee :mod:`shop.old`.\n\nFiles come from :func:`open`.\n"
    ));
    repo.write("shop/rates.py", KEEP);
    repo.write("shop/door.py", "class Door:\n    pass\n");
    repo.sh("git rm -q shop/old.py");
    commit(&repo);
    let expected = [
        "docs/guide.rst:8 shop.old gone -",
        "docs/guide.rst:6 tax gone -",
    ];
    check(&repo, &expected);
}

#[test]
fn an_asciidoc_page_drifts_too() {
    let repo = Repo::new(&format!(
        "//- src/t.py\n{TAX}\n{KEEP}//- guide.adoc\n= Guide\n\nCall `+tax+` first.\n"
    ));
    repo.write("src/t.py", KEEP);
    commit(&repo);
    check(&repo, &["guide.adoc:3 tax gone -"]);
}

#[test]
fn names_that_are_not_examined_give_gaps() {
    let repo = guide();
    assert_eq!(repo.ask("drift")["gaps"], json!([]));
    for number in 0..9 {
        repo.write(&format!("src/m{number}.py"), format!("{KEEP}print(1)\n"));
    }
    repo.write("more.md", "Call `keep`, and then `print`.\n");
    commit(&repo);
    let gaps = &repo.ask("drift")["gaps"];
    let hint_of = |kind: &str| {
        let mut all = gaps.as_array().unwrap().iter();
        all.find(|gap| gap["kind"] == kind).unwrap()["hint"].to_string()
    };
    assert_contains(hint_of("limit"), "`print`");
    assert_contains(hint_of("unresolved"), "`keep`");
}

#[test]
fn a_closed_issue_of_a_tracker_is_a_record_of_the_past() {
    let issue = |id: &str, status: &str| json!({"id": id, "title": "Rates", "status": status, "description": "- [x] Add `tax`"});
    let repo = Repo::new(&format!(
        "//- src/t.py\n{TAX}\n{KEEP}//- .beads/issues.jsonl\n{}\n{}\n",
        issue("s-1", "closed"),
        issue("s-2", "open")
    ));
    repo.write("src/t.py", KEEP);
    commit(&repo);
    let lines: Vec<_> = results(&repo, "")
        .iter()
        .map(|found| found["line"].clone())
        .collect();
    assert_eq!(lines, [2]);
}

#[test]
fn a_shallow_clone_is_refused() {
    let repo = guide();
    repo.write("src/t.py", KEEP);
    commit(&repo);
    repo.sh("git rev-parse HEAD > .git/shallow");
    let output = repo.run("drift");
    assert!(!output.status.success());
    assert_contains(String::from_utf8_lossy(&output.stdout), "--unshallow");
}
