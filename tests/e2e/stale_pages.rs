//! Document edges, `stale` and `touching`, on real histories.

use std::cell::Cell;

use serde_json::json;

use crate::support::{Repo, answer, column, refusal};

/// A repository whose commits are an hour apart.
struct Story(Repo, Cell<u64>);

impl Story {
    fn new(fixture: &str) -> Self {
        let story = Self(Repo::plain(fixture), Cell::new(1_700_000_000));
        story.commit("git init -q -b main", "first");
        story
    }

    fn commit(&self, script: &str, subject: &str) {
        self.1.set(self.1.get() + 3600);
        let date = format!("export GIT_AUTHOR_DATE='{} +0000'", self.1.get());
        self.0.sh(&format!(
            "{date}; {script}; git add -A; git commit -q --allow-empty -m '{subject}'"
        ));
    }

    /// `referrer target score` for each result.
    fn ranking(&self, flags: &str) -> Vec<String> {
        let answer = self.0.ask(&format!("stale {flags}"));
        let [pages, targets, scores] =
            ["referrer", "target", "score"].map(|field| column(&answer["data"]["results"], field));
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
    let story = Story::new(GUIDE);
    assert!(story.ranking("").is_empty());
    story.commit("echo 1 >>src/a.py; echo 1 >>src/b.py", "both");
    story.commit("echo 2 >>src/b.py", "only b");
    assert_eq!(
        story.ranking(""),
        ["guide.md src/b.py 2", "guide.md src/a.py 1"]
    );
    for flags in ["--top 1", "--min 2"] {
        assert_eq!(story.ranking(flags), ["guide.md src/b.py 2"]);
    }
    assert!(story.ranking("--class symbol").is_empty());
    let data = &story.0.ask("stale --human --format json")["data"];
    assert_eq!(
        column(&data["results"][0]["commits"], "subject"),
        ["only b", "both"]
    );
    assert_eq!(
        data["base_rates"]["prose"],
        json!({"edges": 2, "stale": 2, "rate": 1.0})
    );
    let text = story.0.text("stale --format text");
    assert!(
        text.contains("only b") && text.contains("2 of 2 (100%)"),
        "{text}"
    );

    story.0.sh("echo >>guide.md");
    assert!(
        story.ranking("").is_empty(),
        "a page with uncommitted edits has just changed"
    );
    story.commit("true", "the page");
    story.1.set(1_700_000_000);
    story.commit("echo 3 >>src/a.py", "written long ago, and rebased");
    assert!(story.ranking("").is_empty(), "author time counts");
}

#[test]
fn commits_that_a_merge_discarded_count_and_merges_do_not() {
    let story = Story::new(&GUIDE.replace("//- ", "//- sub/"));
    story.commit(
        "git checkout -qb side; echo 1 >>sub/src/a.py",
        "on the side",
    );
    story.commit("git checkout -q main; echo 1 >>other", "elsewhere");
    story.commit("git merge -q -s ours --no-commit side 2>&1", "merge");
    assert!(
        !story
            .0
            .sh("git log --format=%s -- sub")
            .contains("on the side"),
        "a pathspec drops it"
    );
    story.commit("git checkout -qb second; echo 2 >>other", "more");
    story.commit(
        "git checkout -q main; git merge -q --no-ff --no-commit second 2>&1; echo 1 >>sub/src/b.py",
        "a merge that edits",
    );
    assert_eq!(story.ranking("--root sub"), ["guide.md src/a.py 1"]);
}

#[test]
fn history_is_read_in_one_pass_kept_and_extended() {
    let story = Story::new(
        "//- src/caf\u{e9} \"x\".py\n//- src/\u{65e5}.py\n//- \u{e9}.md\n`src/\u{65e5}.py`\n",
    );
    let spy = format!(
        "#!/bin/sh\necho \"$@\" >>../calls\nexec {} \"$@\"\n",
        story.0.sh("command -v git").trim()
    );
    story.0.write("../spy", spy);
    story
        .0
        .sh("mkdir ../bin; cp ../spy ../bin/git; chmod +x ../bin/git");
    let logs = || {
        story.0.sh(": >../calls; PATH=$PWD/../bin:$PATH \"$BINARY\" stale >/dev/null; grep ' log ' ../calls || true")
    };
    story.commit("echo 1 >>src/\u{65e5}.py", "one");
    let first = logs();
    assert!(
        first.lines().count() == 1
            && first.contains("--name-only --full-history")
            && first.ends_with(" --\n"),
        "{first}"
    );
    assert_eq!(logs(), "");
    story.commit("echo 2 >>src/\u{65e5}.py", "two");
    assert!(logs().contains(".."));
    assert_eq!(story.ranking(""), ["\u{e9}.md src/\u{65e5}.py 2"]);
    story.commit(
        "git reset -q --hard HEAD~2; echo 3 >>src/\u{65e5}.py",
        "rewritten",
    );
    assert_eq!(story.ranking(""), ["\u{e9}.md src/\u{65e5}.py 1"]);
}

#[test]
fn a_deleted_target_comes_first_as_broken() {
    let story = Story::new(&format!("{GUIDE}`src/never.py`\n"));
    story.commit("echo 1 >>src/b.py", "one");
    story.commit("echo 2 >>src/b.py", "two");
    story.0.sh("rm src/a.py");
    for _uncommitted_then_committed in 0..2 {
        let results = &story.0.ask("stale --min 2")["data"]["results"];
        assert_eq!(column(results, "target"), ["src/a.py", "src/b.py"]);
        assert_eq!(column(results, "broken"), ["true", "false"]);
        story.commit("true", "delete");
    }
}

#[test]
fn precise_counts_only_commits_to_the_named_symbol_or_lines() {
    let story = Story::new(
        "//- src/a.py\ndef one():\n    return 1\ndef two():\n    return 2\n//- symbol.md\n`two`\n//- lines.md\n`src/a.py:1-2`\n//- whole.md\n`src/a.py`\n",
    );
    let edit =
        |script: &str| story.commit(&format!("{script} src/a.py >new; mv new src/a.py"), "edit");
    edit("printf '# moved\\n\\n\\n\\n' | cat -");
    edit("sed 's/return 2/return 22/'");
    edit("sed 's/return 1/return 11/'");
    edit("sed 's/return 11/return 111/'");
    assert_eq!(
        story.ranking("--precise"),
        [
            "whole.md src/a.py 4",
            "lines.md src/a.py 2",
            "symbol.md src/a.py 1"
        ]
    );
}

#[test]
fn a_partial_clone_is_read_without_fetching_blobs() {
    let story = Story::new("//- src/a.py\ndef f(): pass\n//- guide.md\n`f`\n");
    story.commit("echo '#' >>src/a.py", "one");
    story.commit("mv src/a.py src/b.py; echo '#' >>src/b.py", "two");
    story.commit("echo '#' >>src/b.py", "three");
    story.0.sh("git config uploadpack.allowFilter true; git clone -q --filter=blob:none \"file://$PWD\" ../partial");
    let objects = || story.0.sh("find ../partial/.git/objects -type f | sort");
    let before = objects();
    assert_eq!(story.ranking("--root ../partial"), ["guide.md src/b.py 2"]);
    assert!(
        story.0.ask("stale --root ../partial --precise")["warnings"][0]
            .as_str()
            .unwrap()
            .contains("whole file")
    );
    assert_eq!(objects(), before);
}

#[test]
fn without_full_history_stale_is_unavailable_and_touching_still_works() {
    let story = Story::new(GUIDE);
    story.commit("echo 1 >>src/a.py", "one");
    story.0.sh("git clone -q --depth 1 \"file://$PWD\" ../shallow; mkdir ../plain; cp -r src guide.md ../plain");
    for root in ["../shallow", "../plain"] {
        let why = refusal(&story.0.run(&format!("stale --root {root}")), 1);
        assert!(
            why.contains("git fetch --unshallow") && why.contains("fetch-depth: 0"),
            "{why}"
        );
        let mut without_git = story.0.program(&format!("touching src/a.py --root {root}"));
        assert_eq!(
            answer(&without_git.env("PATH", "").output().unwrap())["data"]["total"],
            1
        );
    }
}

#[test]
fn touching_since_covers_commits_deletions_and_the_work_tree() {
    let story = Story::new(&format!("{GUIDE}`src/c.py`\n//- src/c.py\n"));
    story.commit("git checkout -qb topic; rm src/a.py", "on the branch");
    story.commit("git checkout -q main; echo 1 >>src/c.py", "on main, later");
    story.0.sh("git checkout -q topic; echo 1 >>src/b.py");
    assert_eq!(
        story.0.fresh("touching --since main", "target"),
        ["src/a.py", "src/b.py"]
    );
    assert!(refusal(&story.0.run("touching --since nowhere"), 1).contains("`nowhere`"));
}

#[test]
fn a_declared_folder_can_break_and_a_typo_is_a_warning() {
    let story =
        Story::new("//- old/a.py\n//- docs/history.md\n---\ndocuments: [old/, typo.py]\n---\n");
    story.commit("rm -r old", "gone");
    assert_eq!(story.ranking(""), ["docs/history.md old/ 1"]);
    assert!(
        story.0.ask("stale")["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("docs/history.md:2: `typo.py`")
    );
}
