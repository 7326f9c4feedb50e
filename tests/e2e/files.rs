//! Which files are read, and how.

use std::fmt::Display;

use crate::support::{Repo, SHOP, answer, assert_contains, code, column, refusal};

const FOUND: &str = "def found(): pass\n";

fn each_defining_found(paths: &[impl Display]) -> String {
    paths
        .iter()
        .map(|path| format!("//- {path}\n{FOUND}"))
        .collect()
}

fn paths(repo: &Repo) -> Vec<String> {
    repo.fresh("symbols found", "path")
}

fn skipped(repo: &Repo) -> Vec<String> {
    let list = &repo.ask("status")["data"]["skipped"];
    let pairs = column(list, "path").into_iter().zip(column(list, "reason"));
    pairs
        .map(|(path, reason)| format!("{path} {reason}"))
        .collect()
}

#[test]
fn ignore_rules_apply_except_to_tracked_files() {
    let repo = Repo::indexed(&format!(
        "//- ui/.gitignore\ngen/\n//- ui/gen/a.py\n{FOUND}"
    ));
    assert!(paths(&repo).is_empty());
    repo.write("ui/.gitignore", "");
    assert_eq!(paths(&repo), ["ui/gen/a.py"]);
    repo.sh("git add ui/gen; echo gen/ >ui/.gitignore; cp ui/gen/a.py ui/gen/b.py");
    assert_eq!(paths(&repo), ["ui/gen/a.py"]);
    repo.sh("cp ui/gen/a.py mine.py; mkdir -p ~/.config/git; echo mine.py >~/.config/git/ignore");
    assert_eq!(paths(&repo), ["ui/gen/a.py"]);
}

#[test]
fn a_folders_name_alone_skips_nothing() {
    let names = [".hidden", "build", "coverage", "node_modules", "target"];
    let files = names.map(|name| format!("src/{name}/a.py"));
    let repo = Repo::new(&each_defining_found(&files));
    assert_eq!(paths(&repo), files);
}

#[test]
fn include_and_exclude_choose_files_and_a_change_to_them_heals() {
    let repo = Repo::indexed(&each_defining_found(&["a.py", "src/b.py", "src/gen/c.py"]));
    repo.write("intel.toml", "include = ['src']\nexclude = ['gen/']");
    assert_eq!(paths(&repo), ["src/b.py"]);
    repo.write("intel.toml", "");
    assert_eq!(paths(&repo), ["a.py", "src/b.py", "src/gen/c.py"]);
}

#[test]
fn each_file_counts_once_under_the_root_it_belongs_to() {
    let repo = Repo::new(&format!("//- own.py\n{FOUND}"));
    repo.sh(
        "git clone -q . ../origin; git clone -q . clone; git worktree add -q tree -b other
         git -c protocol.file.allow=always submodule -q add \"$PWD/../origin\" module",
    );
    assert_eq!(paths(&repo), ["module/own.py", "own.py"]);
    assert_eq!(
        skipped(&repo),
        ["clone other_repository", "tree other_repository"]
    );
    for inner in ["clone", "tree", "module"] {
        let mut inside = repo.program("symbols found");
        let answer = answer(&inside.current_dir(repo.root.join(inner)).output().unwrap());
        assert_eq!(column(&answer["data"]["results"], "path"), ["own.py"]);
        assert!(code(&answer)["git_sha"].is_string());
        assert!(repo.root.join(inner).join(".intel").exists());
    }
}

#[test]
fn a_folder_with_no_git_is_a_root_and_holds_its_clones() {
    let repo = Repo::plain(&format!(
        "//- .gitignore\nout\n//- out/a.py\n{FOUND}//- clone/a.py\n{FOUND}"
    ));
    repo.sh("git init -q clone");
    assert_eq!(paths(&repo), ["clone/a.py"]);
}

#[test]
fn links_and_pipes_are_never_followed() {
    let repo = Repo::new(&format!("//- src/real.py\n{FOUND}"));
    repo.sh(
        "cp src/real.py ../outside.py; ln -s ../outside.py out.py; ln -s .. up; ln -s src alias
         ln -s src/real.py same.py; ln -s loop.py loop.py; ln -s nowhere gone.py; mkfifo a.py",
    );
    assert_eq!(paths(&repo), ["src/real.py"]);
    let expected = [
        "a.py not_a_file",
        "gone.py symlink",
        "loop.py symlink",
        "out.py symlink",
        "same.py symlink",
    ];
    assert_eq!(skipped(&repo), expected);
}

#[test]
fn oversized_and_binary_files_are_listed_and_not_retried() {
    let repo = Repo::indexed("//- intel.toml\nmax_file_size = '1KB'\n");
    repo.write("big.py", FOUND.repeat(100));
    repo.write("binary.py", b"def found(): pass\n\0\0");
    for _ in 0..2 {
        let answer = repo.ask("symbols found");
        assert_eq!(answer["data"]["total"], 0);
        assert_eq!(code(&answer)["action"], "none");
    }
    assert_eq!(skipped(&repo), ["big.py too_large", "binary.py binary"]);
    repo.write("big.py", FOUND);
    assert_eq!(paths(&repo), ["big.py"]);
}

#[test]
fn every_encoding_gives_the_same_graph() {
    let text = "# caf\u{e9}\nx = '\u{e9}\u{e9}'; y = 1\ndef na\u{ef}ve():\n    '''d\u{e9}j\u{e0}'''\n    na\u{ef}ve()\n";
    let path = "a \"quoted\" folder/\u{65e5}\u{672c}'s.py";
    let marked = format!("\u{feff}{text}");
    let repo = Repo::new(&format!("//- {path}\n{text}"));
    let clean = repo.text("export");
    assert_eq!(repo.fresh("callers na\u{ef}ve", "path"), [path]);
    for bytes in [
        text.chars().map(|character| character as u8).collect(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r\n").into_bytes(),
    ] {
        repo.write(path, bytes);
        assert_eq!(repo.text("export"), clean);
    }
}

#[test]
fn monstrous_files_overflow_nothing_and_leave_the_others_alone() {
    let repo = Repo::new(SHOP);
    let nested = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    repo.write(
        "deep.py",
        format!("x = {}\ndef after(): pass\n", nested("f(", ")")),
    );
    repo.write("deep.js", nested("function f(){", "}"));
    repo.write("deep.rs", format!("fn f() {{ {} }}", nested("m!(x,", ")")));
    repo.write("tsconfig.json", nested("[", "]"));
    repo.write("Cargo.toml", format!("a = {}", nested("[", "]")));
    repo.write("chain.ts", format!("a{};", ".b()".repeat(20_000)));
    repo.write(
        "line.py",
        format!("def wide(): return '{}'", "x".repeat(1 << 20)),
    );
    assert_eq!(repo.names("callers tax"), ["bill"]);
    assert_eq!(repo.names("symbols after"), ["after"]);
    assert!(repo.text("show wide").len() < 50_000);
    assert_eq!(repo.ask("status")["data"]["partial_count"], 6);
}

#[test]
fn a_home_folder_or_the_top_is_refused_unless_it_is_the_root() {
    let repo = Repo::plain("");
    for folder in [repo.home(), "/".into()] {
        let output = repo.program("status").current_dir(folder).output().unwrap();
        assert_contains(refusal(&output, 1), "--root");
    }
    let mut named = repo.program("symbols x --root .");
    answer(&named.current_dir(repo.home()).output().unwrap());
}

#[test]
fn a_name_that_could_not_be_parsed_is_warned_of_among_any_number_of_broken_files() {
    let repo = Repo::new(SHOP);
    for number in 0..40 {
        repo.write(&format!("broken{number}.py"), "def broken(:\n");
    }
    repo.write("last.c", "int f(void) { return 1 tax tax 2; }\n");
    let warnings = || repo.ask("callers tax")["warnings"].to_string();
    assert!(warnings().contains("last.c"), "{}", warnings());
    repo.write("last.c", "int f(void) { return 1 2; }\n");
    assert_eq!(warnings(), "[]");
}

#[test]
fn no_answer_quotes_a_hidden_project_file() {
    let repo = Repo::new("//- .npmrc\n_authToken=swordfish\n//- a.js\nfunction swordfish() {}\n");
    assert_eq!(repo.ask("callers swordfish")["data"]["unread_count"], 0);
}
