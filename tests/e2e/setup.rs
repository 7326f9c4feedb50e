//! `setup` as a command. The `setup` crate's own tests have the many forms of files.

use std::path::Path;

use serde_json::json;

use crate::interface::assert_valid;
use crate::support::{BINARY, Repo, SHOP, answer, assert_contains, column, refusal};

const SETTINGS: &str = r#"//- .mcp.json
{
  // The team's servers.
  "mcpServers": {
    "db": { "command": "db", "env": { "TOKEN": "hunter2" } }
  }
}
//- AGENTS.md
Be brief.
"#;
const EVERY_AGENT: &str =
    "--agent claude,codex --agent Cursor --agent copilot --agent gemini-cli --agent opencode";

/// What differs from the commit, with ignored files.
fn changes(repo: &Repo) -> String {
    repo.sh("git status --porcelain --ignored")
}

#[test]
fn a_preview_shows_a_diff_without_secrets_and_writes_nothing() {
    let repo = Repo::new(SETTINGS);
    let text = repo.text("setup --human");
    let start = "\
Found claude-code (.mcp.json). To choose, give --agent NAME.

would update .mcp.json  Claude Code
@@ line 4 @@
+    \"intel-query\": {
";
    assert!(text.starts_with(start), "{text}");
    assert!(text.ends_with("\nNothing was written. Add --write to change 2 files.\n"));
    assert!(!text.contains("hunter2"));
    assert_eq!(changes(&repo), "");
}

#[test]
fn writing_can_be_repeated_and_undone_and_builds_no_graph() {
    let repo = Repo::new(&format!("{SHOP}{SETTINGS}"));
    let written = assert_valid(&repo, &format!("setup {EVERY_AGENT} --write"));
    assert_eq!(written["freshness"], json!({}));
    assert_eq!(written["data"]["mode"], "write");
    assert_eq!(
        column(&written["data"]["agents"], "name").join(" "),
        "claude-code codex cursor vscode gemini opencode"
    );
    assert!(!repo.root.join(".intel").exists());

    let again = assert_valid(&repo, "setup --write");
    assert_eq!(column(&again["data"]["files"], "action"), ["unchanged"; 10]);

    assert_valid(&repo, "setup --remove");
    assert_eq!(changes(&repo), "");
    assert_eq!(repo.sh("git clean -nd; ls -A \"$HOME\""), "");
    let text = repo.text("setup --remove --human");
    assert_eq!(text, "There is nothing to remove.\n");
}

#[test]
fn from_a_subfolder_it_writes_at_the_root_and_gives_the_next_step() {
    let repo = Repo::new("//- src/a.py\n");
    let text = repo.sh("cd src; \"$BINARY\" setup --agent codex --write --human");
    assert_contains(&text, "created ../.codex/config.toml  Codex\n");
    assert_contains(&text, "Changed 2 files.\nCodex: Start it");
    assert_eq!(changes(&repo), "?? .codex/\n?? AGENTS.md\n");
}

#[test]
fn a_file_that_does_not_parse_is_named_and_nothing_is_written() {
    let repo = Repo::new("//- .cursor/mcp.json\n{\n  \"token\": hunter2\n}\n");
    let why = refusal(&repo.run(&format!("setup {EVERY_AGENT} --write")), 1);
    assert_contains(&why, ".cursor/mcp.json:2:12: not valid JSON");
    assert!(!why.contains("hunter2"));
    assert_eq!(changes(&repo), "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_puts_back_the_files_before_it() {
    let repo = Repo::new(&format!("{SETTINGS}//- .vscode/settings.json\n{{}}\n"));
    repo.sh("chmod a-w .vscode");
    let mut command = repo.unprivileged(&format!("setup {EVERY_AGENT} --write"));
    let why = refusal(&command.output().unwrap(), 1);
    assert_contains(&why, ".vscode/mcp.json: can't be written");
    assert_contains(&why, "no file was changed");
    assert_eq!(changes(&repo), "");
    assert_eq!(repo.sh("git clean -nd"), "");
}

#[test]
fn a_request_that_is_unclear_is_refused_with_the_next_step() {
    let repo = Repo::new(SHOP);
    repo.ask("repos add shop .");
    for (arguments, code, words) in [
        ("--write", 1, "name one with --agent: claude-code, codex"),
        ("--agent emacs", 2, "claude-code, codex"),
        ("--write --remove", 2, "cannot be used with"),
        ("--agent codex --write --repo shop", 2, "--root, not --repo"),
    ] {
        let output = repo.run(&format!("setup {arguments}"));
        assert_contains(refusal(&output, code), words);
    }
    assert_eq!(changes(&repo), "");
}

#[test]
fn it_warns_if_agents_would_not_find_the_program() {
    let repo = Repo::new(SETTINGS);
    let warnings_with = |path: &Path| {
        let output = repo.program("setup").env("PATH", path).output().unwrap();
        answer(&output)["warnings"].to_string()
    };
    assert_contains(warnings_with(&repo.home()), "is not on PATH");
    let folder = Path::new(BINARY).parent().unwrap();
    assert_eq!(warnings_with(folder), "[]");
}
