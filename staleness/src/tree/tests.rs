//! Scans of real folders. Every rescan is also compared with a first walk.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{Manifest, Role, Scan, Selector};

struct PythonFiles;

impl Selector for PythonFiles {
    fn role(&self, path: &str) -> Option<Role> {
        path.ends_with(".py").then_some(Role::Read)
    }

    fn enters(&self, _: &str) -> bool {
        true
    }

    fn is_input(&self, _: &str, _: &[u8]) -> bool {
        true
    }

    fn size_limit(&self) -> u64 {
        100
    }
}

struct Tree {
    folder: tempfile::TempDir,
    manifest: Manifest,
}

impl Tree {
    fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            manifest: Manifest::default(),
        }
    }

    /// Runs `script`, and expects these changes under `root`; a deletion has a leading `-`.
    #[track_caller]
    fn check_under(&mut self, root: &str, script: &str, expected: &[&str]) -> Scan {
        let status = Command::new("sh")
            .args(["-ec", script])
            .current_dir(self.folder.path())
            .env("GIT_CONFIG_GLOBAL", "/dev/null")
            .status()
            .unwrap();
        assert!(status.success(), "{script}");
        // A clock tick passes, so that the stamps are not doubtful and the next scan relies on them.
        std::thread::sleep(std::time::Duration::from_millis(30));
        let root = fs::canonicalize(self.folder.path().join(root)).unwrap();
        let scan = Scan::run(&root, self.manifest.clone(), &PythonFiles).unwrap();
        let changes = scan.changes().into_iter();
        let changes: Vec<_> = changes
            .map(|change| {
                let sign = if change.is_deleted { "-" } else { "" };
                format!("{sign}{}", change.path)
            })
            .collect();
        assert_eq!(changes, expected, "after {script}");
        self.manifest = scan.manifest().clone();
        assert_eq!(self.manifest, first_walk(&root), "after {script}");
        scan
    }

    #[track_caller]
    fn check(&mut self, script: &str, expected: &[&str]) -> Scan {
        self.check_under("", script, expected)
    }
}

fn first_walk(root: &Path) -> Manifest {
    let scan = Scan::run(root, Manifest::default(), &PythonFiles).unwrap();
    scan.manifest().clone()
}

#[test]
fn content_decides_what_changed() {
    let mut tree = Tree::new();
    tree.check(
        "mkdir -p a/b; echo 1 >a/b/x.py; echo 1 >y.py",
        &["a/b/x.py", "y.py"],
    );
    let head = tree.manifest.head();
    tree.check("touch a/b/x.py; echo 1 >y.py; echo 1 >notes.txt", &[]);
    assert_eq!(tree.manifest.head(), head);
    tree.check("cp -p y.py old; echo 2 >y.py; touch -r old y.py", &["y.py"]);
    assert_ne!(tree.manifest.head(), head);
    tree.check("mv a c", &["-a/b/x.py", "c/b/x.py"]);
    tree.check("rm -r c/b; echo 1 >c/b", &["-c/b/x.py"]);
    tree.check(
        "rm y.py; mkdir y.py; echo 1 >y.py/z.py",
        &["-y.py", "y.py/z.py"],
    );
    tree.check("mv y.py d; ln -s d y.py", &["d/z.py", "-y.py/z.py"]);
}

#[test]
fn an_untouched_tree_needs_no_write() {
    let mut tree = Tree::new();
    tree.check("git init -q; echo 1 >a.py; git add .", &["a.py"]);
    assert_eq!(tree.check("true", &[]).folders_to_store().count(), 0);
    assert!(!tree.check("touch a.py", &[]).is_worth_storing());
    assert!(tree.check("seq 100 >big.py", &[]).is_worth_storing());
}

#[test]
fn every_source_of_ignore_rules_is_an_input() {
    let mut tree = Tree::new();
    tree.check(
        "git init -q; mkdir -p ui/gen/deep; echo 1 >ui/gen/deep/a.py",
        &["ui/gen/deep/a.py"],
    );
    tree.check("echo gen/ >ui/.gitignore", &["-ui/gen/deep/a.py"]);
    tree.check("git add -f ui/gen", &["ui/gen/deep/a.py"]);
    tree.check("echo 1 >ui/gen/deep/b.py", &[]);
    tree.check("git add -f ui/gen", &["ui/gen/deep/b.py"]);
    tree.check(
        "git rm -qr --cached ui/gen",
        &["-ui/gen/deep/a.py", "-ui/gen/deep/b.py"],
    );
    tree.check("echo a.py >ui/.gitignore", &["ui/gen/deep/b.py"]);
    tree.check("echo b.py >>.git/info/exclude", &["-ui/gen/deep/b.py"]);
    tree.check("echo '!b.py' >ui/gen/.gitignore", &["ui/gen/deep/b.py"]);
    tree.check(
        "echo deep >list; git config core.excludesFile list",
        &["-ui/gen/deep/b.py"],
    );
}

#[test]
fn a_root_below_the_work_tree_inherits_its_rules() {
    let mut tree = Tree::new();
    let script = "git init -q; mkdir -p a/b; echo 1 >a/b/x.py; echo 1 >a/b/y.py";
    tree.check_under("a/b", script, &["x.py", "y.py"]);
    tree.check_under("a/b", "echo /b/y.py >a/.gitignore", &["-y.py"]);
    tree.check_under("a/b", "git add -f a/b/y.py", &["y.py"]);
    tree.check_under("a/b", "echo a >.gitignore", &[]);
}

#[test]
fn a_folder_follows_its_repository() {
    let mut tree = Tree::new();
    tree.check("git init -q; mkdir lib; echo 1 >lib/a.py", &["lib/a.py"]);
    tree.check("git init -q lib", &["-lib/a.py"]);
    let gitlink = "git update-index --add --cacheinfo 160000,$(git hash-object lib/a.py),lib";
    tree.check(gitlink, &["lib/a.py"]);
    tree.check("git rm -qf --cached lib", &["-lib/a.py"]);
    tree.check("rm -rf lib/.git", &["lib/a.py"]);
}

#[test]
fn kept_answers_of_the_index_serve_only_old_names_and_an_unchanged_index() {
    let mut tree = Tree::new();
    let script = "git init -q; mkdir a; echo a >.gitignore; echo 1 >a/x.py; echo 1 >a/y.py";
    tree.check(
        &format!("{script}; git add -f a/x.py a/y.py; rm a/y.py"),
        &["a/x.py"],
    );
    tree.check("echo 2 >a/x.py", &["a/x.py"]);
    tree.check("echo 1 >a/y.py; echo 1 >a/z.py", &["a/y.py"]);
    tree.check(
        "echo 3 >a/x.py; git add -f a/z.py; git rm -qf --cached a/x.py",
        &["-a/x.py", "a/z.py"],
    );
}
