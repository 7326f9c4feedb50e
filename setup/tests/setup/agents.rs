//! Which agents are chosen, which files each gets, and the files that they share.

use std::fs;

use serde_json::json;
use setup::Agent::{ClaudeCode, Codex, Cursor, Gemini, Opencode, Vscode};
use setup::{Agent, Mode, SetupError};

use crate::support::{Repo, SKILL, json_of};

#[test]
fn each_agent_gets_the_entry_that_its_docs_describe() {
    let repo = Repo::new(&[]);
    repo.run(Mode::Write, Agent::all());
    let arguments = ["mcp", "--compact"];
    let with_root = ["mcp", "--compact", "--root", "${workspaceFolder}"];
    let stdio = |args: &[&str]| json!({"type": "stdio", "command": "intel-query", "args": args});
    let untyped = json!({"command": "intel-query", "args": arguments});
    let local = json!({"type": "local", "command": ["intel-query", "mcp", "--compact"]});
    for (path, key, entry) in [
        (".mcp.json", "mcpServers", stdio(&arguments)),
        (".cursor/mcp.json", "mcpServers", stdio(&with_root)),
        (".vscode/mcp.json", "servers", stdio(&with_root)),
        (".gemini/settings.json", "mcpServers", untyped),
        ("opencode.json", "mcp", local),
    ] {
        let written: serde_json::Value = serde_json::from_str(&repo.read(path)).unwrap();
        assert_eq!(written, json!({key: {"intel-query": entry}}));
    }
    assert_eq!(
        repo.read(".codex/config.toml"),
        "[mcp_servers.intel-query]\ncommand = \"intel-query\"\nargs = [\"mcp\", \"--compact\"]\n"
    );
    assert!(repo.read(SKILL).starts_with("---\nname: intel-query\n"));
    for path in ["AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"] {
        assert_eq!(repo.read(path).matches("## intel-query").count(), 1);
    }
}

#[test]
fn a_removal_deletes_the_files_and_folders_that_were_made_and_no_others() {
    let repo = Repo::new(&[(".github/CODEOWNERS", ""), (".claude/skills/a/b", "")]);
    repo.round_trip(Agent::all(), "AGENTS.md");
    Repo::new(&[]).round_trip(Agent::all(), "AGENTS.md");
}

#[test]
fn an_agent_has_one_name_in_flags_json_and_messages() {
    for agent in Agent::all() {
        assert_eq!(json!(agent), agent.name());
        assert_eq!(clap::ValueEnum::from_str(agent.name(), false), Ok(*agent));
    }
}

#[test]
fn with_no_name_the_signs_in_the_repository_and_at_home_choose() {
    let repo = Repo::new(&[("AGENTS.md", "Be brief.\n")]);
    let outcome = repo.try_run(Mode::Write, &[]);
    assert!(matches!(outcome, Err(SetupError::NoAgent)));

    repo.write("CLAUDE.md", "Be brief.\n");
    fs::create_dir(repo.home.join(".codex")).unwrap();
    let agents = repo.run(Mode::Preview, &[]).agents;
    let signs = agents.iter().map(|one| (one.name, one.found_by.as_deref()));
    assert_eq!(
        signs.collect::<Vec<_>>(),
        [(ClaudeCode, Some("CLAUDE.md")), (Codex, Some("~/.codex"))]
    );
    repo.round_trip(&[], "AGENTS.md");
}

#[test]
fn a_removal_with_no_name_takes_out_everything_and_passes_over_faulty_files_of_others() {
    let repo = Repo::new(&[(".vscode/mcp.json", "{oops")]);
    let before = repo.snapshot();
    repo.run(Mode::Write, &[Codex, Gemini]);
    let report = repo.run(Mode::Remove, &[]);
    assert_eq!(repo.snapshot(), before);
    let names: Vec<_> = report.agents.iter().map(|agent| agent.name).collect();
    assert_eq!(names, [Codex, Gemini]);
    assert!(report.warnings[0].starts_with(".vscode/mcp.json:1:"));

    repo.write(".vscode/mcp.json", "{\"intel-query\"");
    assert!(repo.try_run(Mode::Remove, &[]).is_err());
}

#[test]
fn a_shared_block_stays_until_its_last_agent_goes() {
    let repo = Repo::new(&[("AGENTS.md", "Be brief.\n")]);
    let before = repo.snapshot();
    let report = repo.run(Mode::Write, &[Opencode, Codex, Cursor, Codex]);
    assert_eq!(report.files[1].agents, [Codex, Cursor, Opencode]);
    repo.assert_kept(Mode::Remove, Codex, "AGENTS.md", "--agent cursor");
    assert!(!repo.has(".codex"));
    repo.assert_kept(Mode::Remove, Cursor, "AGENTS.md", "--agent opencode");
    repo.run(Mode::Remove, &[Opencode]);
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn a_block_that_a_link_shares_is_written_once_and_stays_for_the_other_agent() {
    let repo = Repo::new(&[("AGENTS.md", "Be brief.\n")]);
    repo.link("CLAUDE.md", "AGENTS.md");
    repo.link("GEMINI.md", "CLAUDE.md");
    let text = repo.round_trip(Agent::all(), "GEMINI.md");
    assert_eq!(text.matches("intel-query:begin").count(), 1);
    repo.run(Mode::Write, &[Codex, Gemini]);
    repo.assert_kept(Mode::Remove, Gemini, "AGENTS.md", "--agent codex");
}

#[test]
fn settings_that_a_link_shares_get_an_entry_that_each_agent_can_read() {
    let repo = Repo::new(&[(".mcp.json", "{\n  \"mcpServers\": {}\n}\n")]);
    repo.link(".cursor/mcp.json", "../.mcp.json");
    repo.link(".vscode/mcp.json", "../.mcp.json");
    let written = json_of(&repo.round_trip(&[Cursor], ".mcp.json"));
    let arguments = &written["mcpServers"]["intel-query"]["args"];
    assert_eq!(*arguments, json!(["mcp", "--compact"]));
    let written = json_of(&repo.round_trip(&[ClaudeCode, Cursor, Vscode], ".mcp.json"));
    assert!(written["servers"]["intel-query"].is_object());

    repo.run(Mode::Write, &[ClaudeCode, Cursor]);
    repo.assert_kept(Mode::Remove, Cursor, ".mcp.json", "--agent claude-code");
}

#[test]
fn opencode_gets_the_files_that_it_reads_already() {
    let repo = Repo::new(&[("opencode.jsonc", "{}"), ("CLAUDE.md", "Be brief.\n")]);
    let report = repo.run(Mode::Preview, &[Opencode]);
    let paths: Vec<_> = report.files.iter().map(|file| &file.path).collect();
    assert_eq!(paths, ["opencode.jsonc", "CLAUDE.md"]);

    repo.run(Mode::Write, &[Opencode]);
    repo.write("opencode.json", "{}");
    repo.run(Mode::Write, &[Opencode]);
    assert_eq!(repo.read("opencode.json"), "{}");

    repo.write("AGENTS.md", "");
    repo.run(Mode::Remove, &[Opencode]);
    assert_eq!(repo.read("CLAUDE.md"), "Be brief.\n");
}

#[test]
fn gemini_gets_the_block_in_the_file_that_its_settings_name() {
    for names in [r#""AGENTS.md""#, r#"["../a.md", "NONE.md", "AGENTS.md"]"#] {
        let settings = format!(r#"{{"context": {{"fileName": {names}}}}}"#);
        let repo = Repo::new(&[(".gemini/settings.json", &settings), ("AGENTS.md", "")]);
        let text = repo.round_trip(&[Gemini], "AGENTS.md");
        assert!(text.contains("explore"));
    }
}

#[test]
fn instructions_that_an_agent_would_not_read_get_a_warning() {
    let repo = Repo::new(&[("AGENTS.override.md", "a"), ("CLAUDE.md", "b")]);
    let warnings = repo.run(Mode::Preview, &[Codex, Opencode]).warnings;
    assert!(warnings[0].starts_with("Codex reads AGENTS.override.md"));
    assert!(warnings[1].starts_with("opencode stops reading CLAUDE.md"));
    assert!(repo.run(Mode::Preview, &[Opencode]).warnings.is_empty());
}
