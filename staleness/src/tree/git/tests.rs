//! Repositories that real git made, and what git itself says of them.

use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;
use std::{fs, thread};

use super::WorkTree;

/// A folder that holds a repository `main`, with one commit on its branch `trunk`.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new() -> Self {
        Self::with_hash("sha1")
    }

    fn with_hash(hash: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.sh(&format!(
            "git init -q -b trunk --object-format={hash} main
             git -C main commit -q --allow-empty -m first"
        ));
        sandbox
    }

    #[track_caller]
    fn sh(&self, script: &str) -> String {
        let output = Command::new("sh")
            .args(["-ec", script])
            .current_dir(self.0.path())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env("GIT_AUTHOR_NAME", "Test")
            .env("GIT_AUTHOR_EMAIL", "test@example.com")
            .env("GIT_COMMITTER_NAME", "Test")
            .env("GIT_COMMITTER_EMAIL", "test@example.com")
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn path(&self, folder: &str) -> PathBuf {
        fs::canonicalize(self.0.path().join(folder)).unwrap()
    }

    #[track_caller]
    fn work_tree(&self, folder: &str) -> WorkTree {
        WorkTree::enclosing(&self.path(folder)).unwrap()
    }

    /// Runs `script`, and expects the top and the commit that git gives for `folder`.
    #[track_caller]
    fn check(&self, script: &str, folder: &str) -> WorkTree {
        self.sh(script);
        let work_tree = self.work_tree(folder);
        let top = self.sh(&format!("git -C {folder} rev-parse --show-toplevel"));
        let commit = self.sh(&format!("git -C {folder} rev-parse HEAD"));
        assert_eq!(work_tree.top(), PathBuf::from(top), "after {script}");
        assert_eq!(work_tree.head_commit(), Some(commit), "after {script}");
        work_tree
    }
}

#[test]
fn head_is_followed_through_loose_packed_and_symbolic_refs() {
    for hash in ["sha1", "sha256"] {
        let sandbox = Sandbox::with_hash(hash);
        for script in [
            "git tag -a -m tag v1; git branch aside; git branch zenith",
            "git pack-refs --all",
            "git commit -q --allow-empty -m 'newer than the packed ref'",
            "git symbolic-ref refs/heads/alias refs/heads/aside; git symbolic-ref HEAD refs/heads/alias",
            "git checkout -q -b feature/caf\u{e9} trunk",
            "git pack-refs --all",
            "git checkout -q --detach",
        ] {
            sandbox.check(&format!("cd main; {script}"), "main");
        }
    }
}

#[test]
fn an_unborn_branch_has_no_commit() {
    let sandbox = Sandbox::new();
    sandbox.sh("git init -q empty; cd main; git pack-refs --all; git checkout -q --orphan new");
    assert_eq!(sandbox.work_tree("empty").head_commit(), None);
    assert_eq!(sandbox.work_tree("main").head_commit(), None);
}

#[test]
fn the_nearest_repository_is_found_from_below() {
    let sandbox = Sandbox::new();
    let work_tree = sandbox.check("mkdir -p main/a/.git main/a/b", "main/a/b");
    assert!(!work_tree.is_linked());
    assert_eq!(work_tree.main_top(), None);
}

#[test]
fn a_linked_work_tree_has_its_own_head_and_knows_the_main_checkout() {
    let sandbox = Sandbox::new();
    let script =
        "git -C main worktree add -q ../linked; git -C linked commit -q --allow-empty -m own";
    let linked = sandbox.check(script, "linked");
    assert!(linked.is_linked());
    assert_eq!(linked.main_top(), Some(sandbox.path("main")));
    sandbox.check("git -C main pack-refs --all", "linked");

    let script = "git clone -q --bare main bare.git; git -C bare.git worktree add -q ../of-bare";
    assert_eq!(sandbox.check(script, "of-bare").main_top(), None);
}

#[test]
fn a_submodule_is_a_work_tree_of_its_own() {
    let sandbox = Sandbox::new();
    let script = "git clone -q main library; git -C library commit -q --allow-empty -m own
                  git -C main -c protocol.file.allow=always submodule -q add ../library";
    let submodule = sandbox.check(script, "main/library");
    assert!(!submodule.is_linked());
    assert_eq!(submodule.main_top(), None);
}

#[test]
fn a_shallow_clone_is_noticed() {
    let sandbox = Sandbox::new();
    let script = "git -C main commit -q --allow-empty -m second
                  git clone -q --depth 1 \"file://$PWD/main\" shallow";
    assert!(sandbox.check(script, "shallow").is_shallow());
    assert!(!sandbox.work_tree("main").is_shallow());
}

#[test]
fn reading_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.sh("git -C main pack-refs --all; find main -exec touch -t 200001010000 {} +");
    let work_tree = sandbox.work_tree("main");
    assert!(work_tree.head_commit().is_some());
    work_tree.record(work_tree.top());
    assert_eq!(sandbox.sh("find main -mtime -1"), "");
}

#[test]
fn damaged_refs_give_no_commit() {
    for script in [
        "echo nonsense >HEAD",
        ": >refs/heads/trunk",
        "echo 'ref: refs/heads/trunk' >refs/heads/trunk",
        "echo 'ref: refs/heads/.invalid' >HEAD",
        "rm refs/heads/trunk; echo 'abc refs/heads/trunk' >packed-refs",
        "rm refs/heads/trunk; printf '# pack-refs with: sorted \\nabc' >packed-refs",
    ] {
        let sandbox = Sandbox::new();
        sandbox.sh(&format!("cd main/.git; {script}"));
        assert_eq!(sandbox.work_tree("main").head_commit(), None, "{script}");
    }
}

#[test]
fn a_named_pipe_in_place_of_any_file_blocks_nothing() {
    for file in [
        ".git",
        ".git/HEAD",
        ".git/commondir",
        ".git/config",
        ".git/packed-refs",
        ".git/refs/heads/trunk",
    ] {
        let sandbox = Sandbox::new();
        sandbox.sh(&format!(
            "cd main; git pack-refs --all; rm -rf {file}; mkfifo {file}"
        ));
        let top = sandbox.path("main");
        let (done, is_done) = mpsc::channel();
        thread::spawn(move || {
            if let Some(work_tree) = WorkTree::at(&top) {
                work_tree.head_commit();
                work_tree.record(&top);
            }
            done.send(())
        });
        let outcome = is_done.recv_timeout(Duration::from_secs(30));
        assert!(outcome.is_ok(), "{file}");
    }
}
