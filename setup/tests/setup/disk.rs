//! Encodings, links, modes, and things that are no files.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use setup::Agent::{ClaudeCode, Codex, Gemini};
use setup::Mode;

use crate::support::{Repo, SKILL};

#[test]
fn a_file_that_is_not_utf8_is_refused() {
    for (bytes, message) in [
        (&b"\xff\xfe{\0}\0"[..], ".mcp.json: UTF-16"),
        (b"{\0}\0", ".mcp.json:1:2: a NUL byte"),
        (b"{}\n// caf\xe9", ".mcp.json:2:7: not UTF-8"),
    ] {
        let repo = Repo::new(&[]);
        repo.write(".mcp.json", bytes);
        repo.assert_refused(ClaudeCode, message);
    }
}

#[test]
fn a_file_keeps_its_mode() {
    for mode in [0o600, 0o666, 0o755] {
        let repo = Repo::new(&[(".mcp.json", "{}")]);
        let path = repo.root.join(".mcp.json");
        fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
        repo.round_trip(&[ClaudeCode], ".mcp.json");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_read_only_file_is_refused_only_if_it_has_to_change() {
    let repo = Repo::new(&[]);
    repo.run(Mode::Write, &[Codex]);
    let read_only = Permissions::from_mode(0o444);
    fs::set_permissions(repo.root.join("AGENTS.md"), read_only).unwrap();
    let before = repo.snapshot();
    repo.run(Mode::Write, &[Codex]);
    let error = repo.try_run(Mode::Remove, &[Codex]).unwrap_err();
    assert!(error.to_string().starts_with("AGENTS.md: read-only"));
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_link_that_leaves_the_work_tree_is_refused() {
    for (link, target) in [
        ("GEMINI.md", "../home/notes.md"),
        ("GEMINI.md", "../home/missing.md"),
        ("GEMINI.md", ".git/config"),
        (".gemini", "../home"),
    ] {
        let repo = Repo::new(&[("../home/notes.md", "hunter2"), (".git/config", "")]);
        repo.link(link, target);
        repo.assert_refused(Gemini, link);
        let error = repo.try_run(Mode::Write, &[Gemini]).unwrap_err();
        assert!(error.to_string().contains("leads out of the work tree"));
    }
}

#[test]
fn links_within_the_repository_are_followed_and_stay_links() {
    let repo = Repo::new(&[("shared/skills/other/SKILL.md", "")]);
    repo.link(".claude/skills", "../shared/skills");
    repo.link("GEMINI.md", "AGENTS.md");
    assert!(repo.round_trip(&[ClaudeCode], SKILL).contains("name:"));
    assert!(repo.round_trip(&[Gemini], "AGENTS.md").contains("explore"));
}

#[test]
fn what_is_no_readable_file_is_refused() {
    let repo = Repo::new(&[(".mcp.json/a", ""), (".codex", "")]);
    repo.link("GEMINI.md", "GEMINI.md");
    repo.assert_refused(ClaudeCode, ".mcp.json: not a regular file");
    repo.assert_refused(Codex, ".codex/config.toml: `.codex` is a file");
    repo.assert_refused(Gemini, "GEMINI.md: can't be read");
}

#[test]
fn a_huge_file_is_refused() {
    let repo = Repo::new(&[]);
    let file = fs::File::create(repo.root.join("GEMINI.md")).unwrap();
    file.set_len(1 << 30).unwrap();
    let error = repo.try_run(Mode::Write, &[Gemini]).unwrap_err();
    assert!(error.to_string().starts_with("GEMINI.md: larger than"));
}
