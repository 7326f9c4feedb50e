//! Document edges, `stale` and `touching`, on real histories.

use std::cell::Cell;

use serde_json::json;

use crate::support::{Repo, answer, assert_contains, column, refusal};

const START: u64 = 1_700_000_000;

/// A repository whose commits are an hour apart.
struct DatedRepo {
    repo: Repo,
    /// The author date of the last commit, in seconds since 1970.
    clock: Cell<u64>,
}

impl DatedRepo {
    fn new(fixture: &str) -> Self {
        let dated = Self {
            repo: Repo::plain(fixture),
            clock: Cell::new(START),
        };
        dated.commit("git init -q -b main", "first");
        dated
    }

    fn commit(&self, script: &str, subject: &str) {
        self.clock.set(self.clock.get() + 3600);
        let date = format!("export GIT_AUTHOR_DATE='{} +0000'", self.clock.get());
        self.repo.sh(&format!(
            "{date}; {script}; git add -A; git commit -q --allow-empty -m '{subject}'"
        ));
    }

    /// `referrer target score` for each result.
    fn ranking(&self, flags: &str) -> Vec<String> {
        let answer = self.repo.ask(&format!("stale {flags}"));
        let results = &answer["data"]["results"];
        let pages = column(results, "referrer");
        let targets = column(results, "target");
        let scores = column(results, "score");
        (0..pages.len())
            .map(|at| format!("{} {} {}", pages[at], targets[at], scores[at]))
            .collect()
    }
}

const GUIDE: &str =
    "//- src/a.py\nx = 0\n//- src/b.py\nx = 0\n//- guide.md\nSee `src/a.py` and `src/b.py`.\n";

#[test]
fn each_class_of_edge_is_found_and_the_most_precise_wins() {
    let files = "abcdefghijkl"
        .chars()
        .map(|name| format!("//- src/{name}.py\ndef in_{name}(): pass\ndef shared(): pass\n"));
    let repo = Repo::plain(
        &(files.collect::<String>()
            + r#"//- docs/page.md
---
documents: [src/a.py]
---
`src/a.py` and `in_b`, `src/b.py` {% snippet path="src/c.py" lines="1-2" /%}

- [the code](../src/d.py): what it does
- [bare](../src/e.py)

| Where | What |
| --- | --- |
| [f](/src/f.py#L1) | More |

A [link](../src/e.py), `in_g()`, `shared`, `h.py`, `src/none.py`, `{% snippet path="src/k.py" /%}`.

```
`src/k.py` {% snippet path="src/k.py" /%}
{{#include ../src/i.py:2:3}}
--8<-- "src/j.py"
--8<--
src/h.py
--8<--
```
//- docs/api.md
<!-- Auto-generated. Do not edit. -->
`src/l.py`
//- CHANGELOG.md
`src/l.py`
//- plans/completed/p/section-01-x.md
`src/l.py`
//- plans/q/section-01-x.md
`l.py`
"#),
    );
    let results = &repo.ask("touching src")["data"]["results"];
    let found: Vec<_> = column(results, "target")
        .iter()
        .zip(column(results, "class"))
        .map(|(target, class)| format!("{} {class}", &target[4..5]))
        .collect();
    let expected = [
        "a declared",
        "b prose",
        "c embedded",
        "d described-link",
        "f described-link",
        "g symbol",
        "h embedded",
        "i embedded",
        "j embedded",
        "n prose",
        "l mention",
    ];
    assert_eq!(found, expected);
    assert_eq!(repo.fresh("touching src/l.py", "section"), ["q#01"]);
    repo.write(
        "intel.toml",
        "[stale]\narchival = ['plans/']\ngenerated = ['src/[b-z]*']",
    );
    assert_eq!(repo.fresh("touching src", "line"), ["2"]);
}

#[test]
fn the_score_is_the_commits_to_the_target_since_the_page_changed() {
    let dated = DatedRepo::new(GUIDE);
    assert!(dated.ranking("").is_empty());
    dated.commit("echo 1 >>src/a.py; echo 1 >>src/b.py", "both");
    dated.commit("echo 2 >>src/b.py", "only b");
    assert_eq!(
        dated.ranking(""),
        ["guide.md src/b.py 2", "guide.md src/a.py 1"]
    );
    for flags in ["--top 1", "--min 2"] {
        assert_eq!(dated.ranking(flags), ["guide.md src/b.py 2"]);
    }
    assert!(dated.ranking("--class symbol").is_empty());
    let data = &dated.repo.ask("stale --human --format json")["data"];
    assert_eq!(
        column(&data["results"][0]["commits"], "subject"),
        ["only b", "both"]
    );
    assert_eq!(
        data["base_rates"]["prose"],
        json!({"edges": 2, "stale": 2, "rate": 1.0})
    );
    let text = dated.repo.text("stale --format text");
    assert_contains(&text, "only b");
    assert_contains(&text, "2 of 2 (100%)");

    dated.repo.sh("echo >>guide.md");
    assert!(
        dated.ranking("").is_empty(),
        "a page with uncommitted edits has just changed"
    );
    dated.commit("true", "the page");
    dated.clock.set(START);
    dated.commit("echo 3 >>src/a.py", "written long ago, and rebased");
    assert!(dated.ranking("").is_empty(), "author time counts");
}

#[test]
fn commits_that_a_merge_discarded_count_and_merges_do_not() {
    let dated = DatedRepo::new(&GUIDE.replace("//- ", "//- sub/"));
    dated.commit(
        "git checkout -qb side; echo 1 >>sub/src/a.py",
        "on the side",
    );
    dated.commit("git checkout -q main; echo 1 >>other", "elsewhere");
    dated.commit("git merge -q -s ours --no-commit side 2>&1", "merge");
    assert!(
        !dated
            .repo
            .sh("git log --format=%s -- sub")
            .contains("on the side"),
        "a pathspec drops it"
    );
    dated.commit("git checkout -qb second; echo 2 >>other", "more");
    dated.commit(
        "git checkout -q main; git merge -q --no-ff --no-commit second 2>&1; echo 1 >>sub/src/b.py",
        "a merge that edits",
    );
    assert_eq!(dated.ranking("--root sub"), ["guide.md src/a.py 1"]);
}

#[test]
fn history_is_read_in_one_pass_kept_and_extended() {
    let dated = DatedRepo::new(
        "//- src/caf\u{e9} \"x\".py\n//- src/\u{65e5}.py\n//- \u{e9}.md\n`src/\u{65e5}.py`\n",
    );
    let spy = format!(
        "#!/bin/sh\necho \"$@\" >>../calls\nexec {} \"$@\"\n",
        dated.repo.sh("command -v git").trim()
    );
    dated.repo.write("../spy", spy);
    dated
        .repo
        .sh("mkdir ../bin; cp ../spy ../bin/git; chmod +x ../bin/git");
    let logs = || {
        dated.repo.sh(": >../calls; PATH=$PWD/../bin:$PATH \"$BINARY\" stale >/dev/null; grep ' log ' ../calls || true")
    };
    dated.commit("echo 1 >>src/\u{65e5}.py", "one");
    let first = logs();
    assert_eq!(first.lines().count(), 1, "{first}");
    assert_contains(&first, "--name-only --full-history");
    assert!(first.ends_with(" --\n"), "{first}");
    assert_eq!(logs(), "");
    dated.commit("echo 2 >>src/\u{65e5}.py", "two");
    assert_contains(logs(), "..");
    assert_eq!(dated.ranking(""), ["\u{e9}.md src/\u{65e5}.py 2"]);
    dated.commit(
        "git reset -q --hard HEAD~2; echo 3 >>src/\u{65e5}.py",
        "rewritten",
    );
    assert_eq!(dated.ranking(""), ["\u{e9}.md src/\u{65e5}.py 1"]);
}

#[test]
fn a_deleted_target_comes_first_as_broken() {
    let dated = DatedRepo::new(&format!("{GUIDE}`src/never.py`\n"));
    dated.commit("echo 1 >>src/b.py", "one");
    dated.commit("echo 2 >>src/b.py", "two");
    dated.repo.sh("rm src/a.py");
    for _uncommitted_then_committed in 0..2 {
        let results = &dated.repo.ask("stale --min 2")["data"]["results"];
        assert_eq!(column(results, "target"), ["src/a.py", "src/b.py"]);
        assert_eq!(column(results, "broken"), ["true", "false"]);
        dated.commit("true", "delete");
    }
}

#[test]
fn precise_counts_only_commits_to_the_named_symbol_or_lines() {
    let dated = DatedRepo::new(
        "//- src/a.py\ndef one():\n    return 1\ndef two():\n    return 2\n//- symbol.md\n`two`\n//- lines.md\n`src/a.py:1-2`\n//- whole.md\n`src/a.py`\n",
    );
    let edit =
        |script: &str| dated.commit(&format!("{script} src/a.py >new; mv new src/a.py"), "edit");
    edit("printf '# moved\\n\\n\\n\\n' | cat -");
    edit("sed 's/return 2/return 22/'");
    edit("sed 's/return 1/return 11/'");
    edit("sed 's/return 11/return 111/'");
    assert_eq!(
        dated.ranking("--precise"),
        [
            "whole.md src/a.py 4",
            "lines.md src/a.py 2",
            "symbol.md src/a.py 1"
        ]
    );
}

#[test]
fn a_partial_clone_is_read_without_fetching_blobs() {
    let dated = DatedRepo::new("//- src/a.py\ndef f(): pass\n//- guide.md\n`f`\n");
    dated.commit("echo '#' >>src/a.py", "one");
    dated.commit("mv src/a.py src/b.py; echo '#' >>src/b.py", "two");
    dated.commit("echo '#' >>src/b.py", "three");
    dated.repo.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none \"file://$PWD\" ../partial");
    let objects = || dated.repo.sh("find ../partial/.git/objects -type f | sort");
    let before = objects();
    assert_eq!(dated.ranking("--root ../partial"), ["guide.md src/b.py 2"]);
    assert_contains(
        dated.repo.ask("stale --root ../partial --precise")["warnings"][0]
            .as_str()
            .unwrap(),
        "whole file",
    );
    assert_eq!(objects(), before);
}

#[test]
fn without_full_history_stale_is_unavailable_and_touching_still_works() {
    let dated = DatedRepo::new(GUIDE);
    dated.commit("echo 1 >>src/a.py", "one");
    dated.repo.sh("git clone -q --depth 1 \"file://$PWD\" ../shallow; mkdir ../plain; cp -r src guide.md ../plain");
    for root in ["../shallow", "../plain"] {
        let why = refusal(&dated.repo.run(&format!("stale --root {root}")), 1);
        assert_contains(&why, "git fetch --unshallow");
        assert_contains(&why, "fetch-depth: 0");
        let mut without_git = dated
            .repo
            .program(&format!("touching src/a.py --root {root}"));
        assert_eq!(
            answer(&without_git.env("PATH", "").output().unwrap())["data"]["total"],
            1
        );
    }
}

#[test]
fn touching_since_covers_commits_deletions_and_the_work_tree() {
    let dated = DatedRepo::new(&format!("{GUIDE}`src/c.py`\n//- src/c.py\n"));
    dated.commit("git checkout -qb topic; rm src/a.py", "on the branch");
    dated.commit("git checkout -q main; echo 1 >>src/c.py", "on main, later");
    dated.repo.sh("git checkout -q topic; echo 1 >>src/b.py");
    assert_eq!(
        dated.repo.fresh("touching --since main", "target"),
        ["src/a.py", "src/b.py"]
    );
    assert_contains(
        refusal(&dated.repo.run("touching --since nowhere"), 1),
        "`nowhere`",
    );
}

#[test]
fn a_declared_folder_can_break_and_a_typo_is_a_warning() {
    let dated =
        DatedRepo::new("//- old/a.py\n//- docs/history.md\n---\ndocuments: [old/, typo.py]\n---\n");
    dated.commit("rm -r old", "gone");
    assert_eq!(dated.ranking(""), ["docs/history.md old/ 1"]);
    assert!(
        dated.repo.ask("stale")["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("docs/history.md:2: `typo.py`")
    );
}

#[test]
fn renames_are_followed_and_a_renamed_page_keeps_its_score() {
    let body = "def tax(amount):\n    rate = 20\n    return amount * rate / 100\n";
    let dated = DatedRepo::new(&format!(
        "//- src/a.py\n{body}//- path.md\n`src/a.py`\n//- name.md\nSee `tax`.\n"
    ));
    dated.commit("echo '#' >>src/a.py", "before");
    dated.commit("mv src/a.py src/b.py; echo '#' >>src/b.py", "first rename");
    dated.commit("mv src/b.py src/c.py", "second rename");
    dated.commit("echo '#' >>src/c.py", "after");
    dated.commit("mv name.md guide.md", "the page is renamed");
    for _learned_then_kept in 0..2 {
        assert_eq!(
            dated.ranking(""),
            ["path.md src/a.py 4", "guide.md src/c.py 4"]
        );
    }
    assert_contains(
        dated.repo.text("--human stale"),
        "broken: it is now src/c.py",
    );
    dated.commit("mv guide.md new.md; echo 'Ok.' >>new.md", "and edited");
    dated.repo.write(".intel/renames.bin", "garbage");
    assert_eq!(dated.ranking(""), ["path.md src/a.py 4"]);
}

#[test]
fn by_page_lists_each_page_once_with_its_edges() {
    let dated = DatedRepo::new(&format!("{GUIDE}//- other.md\n`src/a.py`\n"));
    dated.commit("echo 1 >>src/a.py; echo 1 >>src/b.py", "both");
    dated.commit("echo 2 >>src/b.py", "only b");
    let data = crate::interface::assert_valid(&dated.repo, "stale --by-page")["data"].take();
    assert_eq!(
        column(&data["results"], "referrer"),
        ["guide.md", "other.md"]
    );
    assert_eq!(column(&data["results"][0]["edges"], "score"), ["2", "1"]);
    assert_contains(
        dated.repo.text("--human stale --by-page"),
        "guide.md\n    line 1 -> src/b.py  2 commits\n    line 1 -> src/a.py  1 commit\n",
    );
}

#[test]
fn records_of_the_past_are_left_out_and_counted() {
    let plan = "## 1. Done\n- [x] `src/a.py` `src/b.py`\n## 2. Open\n- [ ] `src/a.py`\n";
    let dated = DatedRepo::new(&format!(
        "//- src/a.py\n//- src/b.py\n//- docs/adr/1-why.md\n`src/a.py`\n\
         //- audit-2024-03-01.md\n`src/a.py`\n//- plans/2024-03-01-work.md\n{plan}"
    ));
    dated.commit("echo 1 >>src/a.py; echo 1 >>src/b.py", "both");
    assert_eq!(dated.ranking(""), ["plans/2024-03-01-work.md src/a.py 1"]);
    assert_eq!(dated.repo.fresh("stale", "line"), ["4"]);
    assert_contains(
        dated.repo.text("--human stale"),
        "the past: 3 edges of 3 pages",
    );
    assert_eq!(dated.ranking("--with-past").len(), 4);
    // A decision is still worth reading before a change.
    assert_contains(dated.repo.text("touching src/a.py"), "docs/adr/1-why.md");
}

#[test]
fn a_page_whose_symbol_is_gone_stays_as_broken() {
    let dated = DatedRepo::new(
        "//- src/t.py\ndef sales_tax():\n    pass\ndef keep():\n    pass\n//- guide.md\nCall `sales_tax`.\n",
    );
    dated.commit("sed -i.old 1,2d src/t.py; rm src/t.py.old", "drop it");
    assert_eq!(dated.ranking(""), ["guide.md src/t.py 1"]);
    assert_contains(
        dated.repo.text("--human stale"),
        "broken: `sales_tax` is gone",
    );
    dated.commit("echo More. >>guide.md", "an unrelated edit");
    assert_eq!(dated.repo.fresh("stale", "symbol"), ["sales_tax"]);
}
