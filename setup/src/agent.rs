//! The agents, and where each of them looks in a repository.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// The program that agents start, which is also the name of its entry in their settings.
pub const PROGRAM: &str = "intel-query";
/// The arguments that start the compact server.
pub(crate) const ARGUMENTS: [&str; 2] = ["mcp", COMPACT_FLAG];
pub(crate) const COMPACT_FLAG: &str = "--compact";

/// A coding agent that can be connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Agent {
    /// Claude Code
    #[value(alias = "claude")]
    ClaudeCode,
    /// Codex
    #[value(alias = "codex-cli")]
    Codex,
    /// Cursor
    Cursor,
    /// VS Code, with GitHub Copilot
    #[value(aliases = ["vs-code", "code", "copilot"])]
    Vscode,
    /// Gemini CLI
    #[value(alias = "gemini-cli")]
    Gemini,
    /// opencode
    Opencode,
}

/// What there is to know about one agent.
pub(crate) struct Profile {
    pub name: &'static str,
    pub title: &'static str,
    /// The files that can list its servers. If none exists, the first is made.
    pub settings_files: &'static [&'static str],
    pub syntax: Syntax,
    pub guidance: Guidance,
    /// Paths in a repository that show that the agent is used there.
    pub repository_signs: &'static [&'static str],
    /// Paths in the home folder that show that the agent is installed.
    pub home_signs: &'static [&'static str],
    pub next_step: &'static str,
}

/// How a settings file lists servers.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// In the JSON object under `key`. `entry` makes our server's value.
    Json {
        key: &'static str,
        entry: fn() -> Value,
    },
    /// In Codex's TOML table.
    Toml,
}

/// How an agent learns when to use the tools.
#[derive(Clone, Copy)]
pub(crate) enum Guidance {
    /// From a skill at this path.
    Skill(&'static str),
    /// From a block in the first of these files that exists. If none does, the first is made.
    Block(&'static [&'static str]),
}

impl Agent {
    /// Every agent, in the order of reports.
    pub fn all() -> &'static [Self] {
        Self::value_variants()
    }

    /// Its name for `--agent`.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// The name that its makers give it.
    pub fn title(self) -> &'static str {
        self.profile().title
    }

    pub(crate) fn profile(self) -> &'static Profile {
        match self {
            Self::ClaudeCode => &CLAUDE_CODE,
            Self::Codex => &CODEX,
            Self::Cursor => &CURSOR,
            Self::Vscode => &VSCODE,
            Self::Gemini => &GEMINI,
            Self::Opencode => &OPENCODE,
        }
    }
}

const CLAUDE_CODE: Profile = Profile {
    name: "claude-code",
    title: "Claude Code",
    settings_files: &[".mcp.json"],
    syntax: Syntax::Json {
        key: "mcpServers",
        entry: || json!({"type": "stdio", "command": PROGRAM, "args": ARGUMENTS}),
    },
    guidance: Guidance::Skill(".claude/skills/intel-query/SKILL.md"),
    repository_signs: &[".claude", ".mcp.json", "CLAUDE.md"],
    home_signs: &[".claude", ".claude.json"],
    next_step: "Start it in this repository, and approve the server when it asks.",
};

const CODEX: Profile = Profile {
    name: "codex",
    title: "Codex",
    settings_files: &[".codex/config.toml"],
    syntax: Syntax::Toml,
    guidance: Guidance::Block(&["AGENTS.md"]),
    // Many agents read AGENTS.md, so that file is a sign of none.
    repository_signs: &[".codex"],
    home_signs: &[".codex"],
    next_step: "Start it in this repository, and trust the project: only then does it read .codex/.",
};

const CURSOR: Profile = Profile {
    name: "cursor",
    title: "Cursor",
    settings_files: &[".cursor/mcp.json"],
    syntax: Syntax::Json {
        key: "mcpServers",
        entry: editor_entry,
    },
    guidance: Guidance::Block(&["AGENTS.md"]),
    repository_signs: &[".cursor", ".cursorrules"],
    home_signs: &[".cursor"],
    next_step: "Open this folder, and check in its MCP settings that the server is on.",
};

const VSCODE: Profile = Profile {
    name: "vscode",
    title: "VS Code",
    settings_files: &[".vscode/mcp.json"],
    syntax: Syntax::Json {
        key: "servers",
        entry: editor_entry,
    },
    guidance: Guidance::Block(&[".github/copilot-instructions.md"]),
    repository_signs: &[".vscode", ".github/copilot-instructions.md"],
    home_signs: &[".vscode", ".vscode-server"],
    next_step: "Open this folder, and start the server from `MCP: List Servers`.",
};

const GEMINI: Profile = Profile {
    name: "gemini",
    title: "Gemini CLI",
    settings_files: &[".gemini/settings.json"],
    syntax: Syntax::Json {
        key: "mcpServers",
        entry: || json!({"command": PROGRAM, "args": ARGUMENTS}),
    },
    guidance: Guidance::Block(&["GEMINI.md"]),
    repository_signs: &[".gemini", "GEMINI.md"],
    home_signs: &[".gemini"],
    next_step: "Start it in this repository's root, and trust the folder if it asks.",
};

const OPENCODE: Profile = Profile {
    name: "opencode",
    title: "opencode",
    settings_files: &["opencode.json", "opencode.jsonc"],
    syntax: Syntax::Json {
        key: "mcp",
        entry: || json!({"type": "local", "command": ([&[PROGRAM][..], &ARGUMENTS].concat())}),
    },
    // It reads CLAUDE.md only where there is no AGENTS.md, so a new AGENTS.md would hide that file.
    guidance: Guidance::Block(&["AGENTS.md", "CLAUDE.md"]),
    repository_signs: &["opencode.json", "opencode.jsonc", ".opencode"],
    home_signs: &[".config/opencode", ".opencode"],
    next_step: "Start it in this repository.",
};

/// An editor may start a server in any folder, so its entry names the root.
fn editor_entry() -> Value {
    let arguments = [ARGUMENTS, ["--root", "${workspaceFolder}"]].concat();
    json!({"type": "stdio", "command": PROGRAM, "args": arguments})
}
