//! The server's entry, in JSON and TOML as people write them.

use serde_json::json;
use setup::Agent::{ClaudeCode, Codex};
use setup::{Action, Mode};

use crate::support::{Repo, json_of, saved_forms};

const JSON_FILE: &str = ".mcp.json";
const TOML_FILE: &str = ".codex/config.toml";
const JSON_ENTRY: &str =
    r#""intel-query": {"type": "stdio", "command": "intel-query", "args": ["mcp", "--compact"]}"#;
const TOML_ENTRY: &str =
    r#"intel-query = { command = "intel-query", args = ["mcp", "--compact"] }"#;

const JSON_SAMPLES: &[&str] = &[
    "",
    "\n",
    "// no servers yet\n",
    "/* no servers yet */\n",
    "{}\n",
    "{ }\n",
    "{\n}\n",
    "{\n\n  // none\n\n}\n",
    "{\n  \"mcpServers\": {}\n}\n",
    "{\n  \"mcpServers\": {\n  }\n}\n",
    "{\n  \"mcpServers\": { /* none */ }\n}\n",
    "{\"mcpServers\":{}}\n",
    "{ \"mcpServers\": { } }\n",
    "{\"token\":\"hunter2\"}\n",
    "{\"mcpServers\":{\"db\":{\"env\":{\"KEY\":\"hunter2\"}}}}\n",
    "{ \"token\": \"hunter2\",\n  \"é\": 1e400 }\n",
    "// top\n{ // brace\n\n  /* a */ \"mcpServers\": { // hunter2\n    \"db\": {\"key\": \"hunter2\",}, // why\n\n  },\n}\n",
    "{ /* one\n  two */\n  \"token\": \"hunter2\"\n}\n",
    "{\n\"mcpServers\":\n{\n\"db\": {}\n, \"key\": \"hunter2\"\n}\n}\n",
    "{\n  \"other\": {\"mcpServers\": {\"intel-query\": 1}}\n}\n",
];

const TOML_SAMPLES: &[&str] = &[
    "",
    "# hunter2\n",
    "token = \"hunter2\" # why\n",
    "[mcp_servers]\n",
    "[mcp_servers.db]\n  key = \"hunter2\"\n\n# profiles\n[profiles.fast]\nmodel = 'é'\n",
    "[mcp_servers]\ndb = { key = \"hunter2\" }\n",
    "mcp_servers.db.key = \"hunter2\"\n",
    "mcp_servers = {}\n",
    "mcp_servers = { }\n",
    "mcp_servers = { db = { key = \"hunter2\" } } # why\n",
    "mcp_servers = {\n  db = { key = \"hunter2\" }, # why\n}\n",
    "mcp_servers = {\n}\n",
    "text = '''\n[mcp_servers.intel-query]\n'''\n",
];

#[test]
fn json_in_any_layout_gets_the_entry_and_comes_back_byte_for_byte() {
    for text in JSON_SAMPLES.iter().flat_map(|text| saved_forms(text)) {
        let written = Repo::new(&[(JSON_FILE, &text)]).round_trip(&[ClaudeCode], JSON_FILE);
        // serde_json has no number as large as the one that shows that values are not rewritten.
        let value = json_of(&written.replace("1e400", "1"));
        let arguments = &value["mcpServers"]["intel-query"]["args"];
        assert_eq!(*arguments, json!(["mcp", "--compact"]), "{written}");
    }
}

#[test]
fn toml_in_any_layout_gets_the_entry_and_comes_back_byte_for_byte() {
    for text in TOML_SAMPLES.iter().flat_map(|text| saved_forms(text)) {
        let written = Repo::new(&[(TOML_FILE, &text)]).round_trip(&[Codex], TOML_FILE);
        let document: toml_edit::DocumentMut = written.parse().unwrap();
        let command = &document["mcp_servers"]["intel-query"]["command"];
        assert_eq!(command.as_str(), Some("intel-query"), "{written}");
    }
}

#[test]
fn mangled_settings_are_refused_or_come_back_byte_for_byte() {
    let pieces = [
        "{", "}", ",", "\"", "\n", "\r\n", " ", "\t", "//", "/**/", "#", "é", "\u{a0}",
    ];
    let seeds = std::env::var("RANDOM_EDIT_SEEDS").map_or(2, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for (agent, path, samples) in [
        (ClaudeCode, JSON_FILE, JSON_SAMPLES),
        (Codex, TOML_FILE, TOML_SAMPLES),
    ] {
        for _ in 0..seeds * 100 {
            let mut text = random.choice(samples).unwrap().to_string();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.usize(..2));
                text.replace_range(start..end, random.choice(pieces).unwrap());
            }
            let repo = Repo::new(&[(path, &text)]);
            if repo.try_run(Mode::Preview, &[agent]).is_ok() {
                repo.round_trip(&[agent], path);
            } else {
                repo.assert_refused(agent, path);
            }
        }
    }
}

#[test]
fn the_entry_follows_the_indentation_and_line_breaks_of_its_neighbours() {
    let text = "{\r\n\t\"mcpServers\": {\r\n\t\t\"db\": {}\r\n\t}\r\n}";
    let expected = r#"{
	"mcpServers": {
		"intel-query": {
			"type": "stdio",
			"command": "intel-query",
			"args": [
				"mcp",
				"--compact"
			]
		},
		"db": {}
	}
}"#;
    let repo = Repo::new(&[(JSON_FILE, text)]);
    let written = repo.round_trip(&[ClaudeCode], JSON_FILE);
    assert_eq!(written, expected.replace('\n', "\r\n"));
    let diff = repo.run(Mode::Preview, &[ClaudeCode]).files.remove(0).diff;
    let start = "@@ line 3 @@\n+\t\t\"intel-query\": {\n";
    assert!(diff.unwrap().starts_with(start));
}

#[test]
fn an_entry_that_was_moved_is_cut_with_its_comma_and_no_comment() {
    for (servers, expected) in [
        ("\"a\": 1, ENTRY", "\"a\": 1"),
        ("\"a\": 1, ENTRY, \"b\": 2", "\"a\": 1, \"b\": 2"),
        ("\n\"a\": 1, // a, b\nENTRY\n", "\n\"a\": 1 // a, b\n"),
        ("\nENTRY /* , */,\n\"b\": 2", "\n /* , */\n\"b\": 2"),
        ("\n// ours\nENTRY,\n", "\n// ours\n"),
    ] {
        let file = |servers: &str| format!("{{\"mcpServers\": {{{servers}}}}}");
        let repo = Repo::new(&[(JSON_FILE, &file(&servers.replace("ENTRY", JSON_ENTRY)))]);
        repo.run(Mode::Remove, &[ClaudeCode]);
        assert_eq!(repo.read(JSON_FILE), file(expected));
    }
    let text = format!("mcp_servers = {{ a = {{}}, {TOML_ENTRY} }}");
    let repo = Repo::new(&[(TOML_FILE, &text)]);
    repo.run(Mode::Remove, &[Codex]);
    assert_eq!(repo.read(TOML_FILE), "mcp_servers = { a = {} }");
}

#[test]
fn what_the_user_adds_later_outlives_a_removal() {
    let repo = Repo::new(&[]);
    repo.run(Mode::Write, &[ClaudeCode, Codex]);
    let with_key = repo.read(JSON_FILE).replacen('{', "{\n  \"a\": 1,", 1);
    repo.write(JSON_FILE, with_key);
    repo.write(TOML_FILE, repo.read(TOML_FILE) + "\n# mine\n[tui]\n");
    repo.run(Mode::Remove, &[]);
    assert_eq!(repo.read(JSON_FILE), "{\n  \"a\": 1\n}\n");
    assert_eq!(repo.read(TOML_FILE), "# mine\n[tui]\n");
}

#[test]
fn a_file_that_we_made_is_deleted_even_after_git_or_a_formatter_changed_it() {
    let repo = Repo::new(&[]);
    let before = repo.snapshot();
    let report = repo.run(Mode::Write, &[ClaudeCode, Codex]);
    repo.write(JSON_FILE, repo.read(JSON_FILE).replace("  ", "\t"));
    for file in report.files {
        repo.write(&file.path, repo.read(&file.path).replace('\n', "\r\n"));
    }
    repo.run(Mode::Remove, &[]);
    assert_eq!(repo.snapshot(), before);
}

#[test]
fn an_entry_made_by_hand_is_never_changed() {
    let json = r#"{"mcpServers": {"intel-query": {"command": "/opt/iq", "args": ["mcp"],
        "env": {"KEY": "hunter2"}}}}"#;
    let toml = "[mcp_servers.\"intel-query\"]\ncommand = \"intel-query\"\nargs = [\"mcp\"]\n\
        [mcp_servers.intel-query.env]\nKEY = \"hunter2\"\n";
    for (agent, path, text) in [(ClaudeCode, JSON_FILE, json), (Codex, TOML_FILE, toml)] {
        let repo = Repo::new(&[(path, text)]);
        repo.assert_kept(Mode::Write, agent, path, "without `--compact`");
        repo.assert_kept(Mode::Remove, agent, path, "Delete the entry");

        repo.write(path, text.replace("\"mcp\"]", "\"mcp\", \"--compact\"]"));
        let report = repo.run(Mode::Write, &[agent]);
        assert_eq!(report.files[0].action, Action::Unchanged);
        repo.assert_kept(Mode::Remove, agent, path, "Delete the entry");
    }
}

#[test]
fn a_comment_inside_our_entry_keeps_it() {
    for (agent, path, comment) in [(ClaudeCode, JSON_FILE, "//"), (Codex, TOML_FILE, "#")] {
        let repo = Repo::new(&[]);
        repo.run(Mode::Write, &[agent]);
        let with_comment = format!("{comment} hunter2\n\"mcp\"");
        repo.write(path, repo.read(path).replace("\"mcp\"", &with_comment));
        repo.assert_kept(Mode::Remove, agent, path, "by hand");
    }
}

#[test]
fn faulty_json_is_refused_with_its_place() {
    for (text, message) in [
        ("{\n  \"a\": \"hunter2\" \"b\": 1}", "2:17: not valid JSON"),
        ("{\"a\": hunter2}", "1:7: not valid JSON"),
        ("{'a': 1}", "1:2: not valid JSON"),
        ("{} {}", "1:4: not valid JSON"),
        (&"[".repeat(100_000), "1:513: not valid JSON"),
        ("[]", "1:1: the top level is not an object"),
        (
            "{\"mcpServers\": []}",
            "1:16: `mcpServers` is not an object",
        ),
        ("{\"mcpServers\": null}", "1:16: `mcpServers` is not an"),
        (
            "{\"mcpServers\": {},\n\"mcpServers\": {}}",
            "2:1: `mcpServers` is there twice",
        ),
    ] {
        let repo = Repo::new(&[(JSON_FILE, text)]);
        repo.assert_refused(ClaudeCode, &format!("{JSON_FILE}:{message}"));
    }
}

#[test]
fn faulty_toml_is_refused_with_its_place() {
    for (text, message) in [
        ("a = 1\nkey = hunter2\n", "2:7: not valid TOML"),
        ("[a]\n[a]\n", "2:2: not valid TOML"),
        ("mcp_servers = 1\n", "1:15: `mcp_servers` is not a table"),
        ("[[mcp_servers]]\n", "1:1: `mcp_servers` is not a table"),
    ] {
        let repo = Repo::new(&[(TOML_FILE, text)]);
        repo.assert_refused(Codex, &format!("{TOML_FILE}:{message}"));
    }
}

#[test]
fn every_faulty_file_is_named_at_once() {
    let repo = Repo::new(&[(JSON_FILE, "["), (TOML_FILE, "[")]);
    let error = repo.try_run(Mode::Write, &[ClaudeCode, Codex]).unwrap_err();
    let message = error.to_string();
    assert!(message.contains(JSON_FILE) && message.contains(TOML_FILE));
    assert_eq!(error.hint().matches("correct the syntax").count(), 1);
}
