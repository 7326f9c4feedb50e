//! Checkouts that are partial, shallow or sparse, have submodules, or have unusual settings.

use serde_json::Value;

use crate::support::{REFUND, Repo, SHOP, assert_contains, column, refusal};

const GUIDE: &str = "//- guide.md\n---\ndocuments: [sub/lib.py, sub/other.py]\n---\n";

/// Clones `repo` with these `options`, and goes on in the clone.
fn clone(repo: &mut Repo, options: &str) {
    repo.sh(&format!(
        "git config uploadpack.allowFilter true; git clone -q {options} \"file://$PWD\" ../clone"
    ));
    repo.root = repo.root.with_file_name("clone");
}

/// The last command that `hint` has in backticks.
fn command_in(hint: &str) -> &str {
    hint.rsplit('`').nth(1).unwrap()
}

fn changes(answer: &Value) -> Vec<String> {
    let changes = &answer["data"]["changes"];
    let described = column(changes, "change")
        .into_iter()
        .zip(column(changes, "id"));
    described
        .map(|(change, id)| format!("{change} {id}"))
        .collect()
}

/// A repository whose `bill` calls `tax` in its submodule `sub`.
fn with_submodule() -> Repo {
    let repo = Repo::new(&format!(
        "{GUIDE}//- app.py\nfrom sub.lib import tax\ndef bill(): tax(1)\n"
    ));
    repo.write_all("//- ../inner/lib.py\ndef tax(n): return n\n//- ../inner/other.py\nx = 1\n");
    repo.sh(
        "(cd ../inner; git init -q; git add -A; git commit -qm first)
         git -c protocol.file.allow=always submodule -q add ../inner sub
         echo >>guide.md; git commit -qam added",
    );
    repo
}

#[test]
fn a_diff_follows_an_edit_inside_a_submodule_and_a_move_of_it() {
    let repo = with_submodule();
    repo.write("sub/lib.py", "def tax(n): return n * 2\n");
    for (step, flags) in [
        (":", "--diff"),
        ("git -C sub commit -qam double", "--diff"),
        ("git add sub", "--staged"),
        ("git commit -qm moved", "--diff HEAD~1"),
        ("echo 'def tax(n): pass' >sub/lib.py", "--diff HEAD~1..HEAD"),
    ] {
        repo.sh(step);
        let answer = repo.ask(&format!("impact {flags}"));
        assert_eq!(changes(&answer), ["body sub/lib.py#tax"], "{step}");
        assert_eq!(
            column(&answer["data"]["results"], "name"),
            ["bill"],
            "{step}"
        );
        assert!(column(&answer["gaps"], "kind").is_empty(), "{answer}");
    }
}

#[test]
fn a_page_goes_stale_with_the_file_in_a_submodule_that_it_points_at() {
    let repo = with_submodule();
    assert!(repo.fresh("stale", "target").is_empty());
    repo.sh("echo '#' >>sub/lib.py; git -C sub commit -qam edited");
    assert_eq!(repo.fresh("stale", "target"), ["sub/lib.py"]);
    repo.sh("git commit -qam moved");
    assert_eq!(repo.fresh("stale", "target"), ["sub/lib.py"]);
    repo.sh("echo >>guide.md; git commit -qam reread");
    assert!(repo.fresh("stale", "target").is_empty());
}

#[test]
fn a_submodule_that_lacks_its_earlier_commit_gives_a_gap() {
    let repo = with_submodule();
    repo.sh("(cd sub; git checkout -q --orphan new; git commit -qm new
              git for-each-ref --format='delete %(refname)' | grep -v /new | git update-ref --no-deref --stdin
              git reflog expire --expire=now --all; git gc -q --prune=now)
         git commit -qam moved");
    for question in ["impact --diff HEAD~1", "stale"] {
        assert_contains(
            repo.ask(question)["gaps"].to_string(),
            "the submodule sub lacks",
        );
    }
}

#[test]
fn a_missing_blob_is_a_gap_whose_command_fetches_it() {
    let mut repo = Repo::new(SHOP);
    repo.sh("git rm -q lib.py; git commit -qm deleted");
    clone(&mut repo, "--filter=blob:none");
    let gap = repo.ask("impact --diff HEAD~1")["gaps"][0].take();
    assert_eq!(gap["kind"], "history");
    repo.sh(command_in(gap["hint"].as_str().unwrap()));
    assert_eq!(
        changes(&repo.ask("impact --diff HEAD~1")),
        ["deleted lib.py#tax"]
    );
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_neither_deleted_nor_broken() {
    let repo = Repo::new(&format!(
        "{GUIDE}//- sub/lib.py\n{REFUND}//- sub/other.py\n"
    ));
    repo.sh(
        "echo '    pass' >>sub/lib.py; git commit -qam edited; git sparse-checkout set --cone docs",
    );
    let impact = repo.ask("impact --diff HEAD~1");
    assert!(changes(&impact).is_empty(), "{impact}");
    assert_eq!(column(&impact["data"]["unread"], "path"), ["sub/lib.py"]);
    let stale = repo.ask("stale");
    assert_eq!(column(&stale["data"]["results"], "broken"), ["false"]);
    for answer in [impact, stale] {
        assert_contains(answer["gaps"].to_string(), "sparse");
    }
}

#[test]
fn no_program_of_the_repositorys_is_run() {
    let repo = Repo::new(&format!(
        "{SHOP}{GUIDE}//- .gitattributes\n*.py filter=x.y diff=x\n"
    ));
    repo.sh(
        "printf '#!/bin/sh\\ntouch ../ran; cat\\n' >../program; chmod +x ../program
         cp ../program .git/hooks/post-index-change
         git config include.path more; git config -f .git/more filter.x.y.clean \"$PWD/../program\"
         git config filter.x.y.required true; git config diff.x.textconv \"$PWD/../program\"
         sed -i.old s/tax.1/tax\\(2/ app.py; rm app.py.old; touch -t 200001010000 lib.py",
    );
    assert_eq!(changes(&repo.ask("impact --diff")), ["body app.py#bill"]);
    for question in [
        "impact --staged",
        "impact --diff HEAD..HEAD",
        "stale",
        "touching --since main",
    ] {
        repo.ask(question);
    }
    assert!(!repo.outside().join("ran").exists());
    repo.sh("git status -s; test -e ../ran");
}

#[test]
fn a_clone_without_the_history_that_is_needed_is_told_its_cure() {
    let branched = || {
        let repo = Repo::new(&format!("{SHOP}{GUIDE}"));
        repo.sh("git checkout -qb topic; echo '#' >>lib.py; git commit -qam edited");
        repo
    };
    let mut shallow = branched();
    clone(&mut shallow, "--depth 1 --no-single-branch");
    for question in ["impact --diff origin/main", "touching --since origin/main"] {
        assert_contains(refusal(&shallow.run(question), 1), "git fetch --unshallow");
    }

    let mut treeless = branched();
    clone(&mut treeless, "--filter=tree:0");
    treeless.sh(command_in(&refusal(&treeless.run("stale"), 1)));
    treeless.ask("stale");

    let mut foreign = branched().with("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    assert_contains(refusal(&foreign.run("stale"), 1), "safe.directory");
    foreign = foreign.with("PATH", "/nowhere");
    assert_contains(refusal(&foreign.run("stale"), 1), "git is installed");
}

#[test]
fn an_ignore_file_counts_wherever_gits_settings_name_it() {
    let repo = Repo::new(SHOP);
    repo.write("refund.py", REFUND);
    repo.sh(
        "echo refund.py >~/ignore; git config -f ~/more core.excludesFile '~/ignore'
         git remote add origin https://example.invalid/shop",
    );
    for setting in [
        "git config --global include.path more",
        "git config --global \"includeIf.gitdir:$PWD/.path\" '~/more'",
        "git config --global includeIf.onbranch:main.path more",
        "git config --global 'includeIf.hasconfig:remote.*.url:https://example.invalid/*.path' more",
        "git config extensions.worktreeConfig true; cp ~/more .git/config.worktree",
    ] {
        repo.sh("git config --global includeIf.onbranch:other.path more");
        assert_eq!(repo.names("callers tax"), ["bill", "refund"], "{setting}");
        repo.sh(&format!("{setting}; git check-ignore -q refund.py"));
        assert_eq!(repo.names("callers tax"), ["bill"], "{setting}");
        repo.sh("rm ~/.gitconfig");
    }
}
