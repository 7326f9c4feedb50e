//! `setup`. The `setup` crate edits the files.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;
use settings::Environment;
use setup::PROGRAM;
pub use setup::{Action, Agent, ChosenAgent, Content, FileChange, Mode, SetupReport};

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::Page;
use crate::report::{MergeRule, Report};
use crate::repositories::Repositories;
use crate::text::{BOLD, DIM, PLAIN, Writer, counted};
use crate::unavailable::Unavailable;

const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();

/// Connect coding agents to this repository; only shows the changes unless given --write
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct SetupCommand {
    /// An agent; may be repeated [default: those found in the repository or your home folder]
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    pub agent: Vec<Agent>,
    /// Make the changes, and keep all else in the files
    #[arg(long, conflicts_with = "remove")]
    pub write: bool,
    /// Take out what --write added; without --agent, for every agent
    #[arg(long)]
    pub remove: bool,
}

impl SetupCommand {
    fn mode(&self) -> Mode {
        if self.remove {
            Mode::Remove
        } else if self.write {
            Mode::Write
        } else {
            Mode::Preview
        }
    }
}

impl CommandDefinition for SetupCommand {
    const NAME: &'static str = "setup";
    const OFFERED: Offered = Offered::CommandLine;
    type Output = SetupReport;

    fn check_limits(&self) -> Checked {
        // The command line refuses this itself, but a caller of the library can set both.
        if self.write && self.remove {
            return Err(Unavailable::usage(
                "--write and --remove are opposites",
                "give one of them",
            ));
        }
        Ok(())
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn across(&self, _: &mut Repositories<'_>, _: Page) -> Result<Combined> {
        let reason = "`setup` changes the files of one checkout";
        Err(Unavailable::usage(reason, "name it with --root, not --repo").into())
    }

    fn run(&self, context: &Context<'_>) -> Result<SetupReport> {
        let environment = Environment::of_process();
        let outcome = setup::run(&setup::Request {
            root: &context.settings().root,
            home: environment.home.as_deref(),
            agents: &self.agent,
            mode: self.mode(),
        });
        let report = outcome.map_err(|error| Unavailable::new(error.to_string(), error.hint()))?;
        for warning in &report.warnings {
            context.session.warn(warning.clone());
        }
        if !self.remove && !is_on_path(&environment) {
            context.session.warn(format!(
                "`{PROGRAM}` is not on PATH, and agents start it by that name; add its folder to PATH"
            ));
        }
        Ok(report)
    }
}

fn is_on_path(environment: &Environment) -> bool {
    let Some(folders) = environment.variables.get("PATH") else {
        return false;
    };
    let has_program = |folder: PathBuf| {
        let metadata = folder.join(PROGRAM).metadata();
        metadata.is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    std::env::split_paths(folders).any(has_program)
}

impl Report for SetupReport {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        write_found_agents(out, &self.agents);
        for file in &self.files {
            out.blank_line();
            write_file(out, file, self.mode);
        }
        out.blank_line();
        out.line(&summary(self));
        if self.mode == Mode::Write {
            for agent in &self.agents {
                if let Some(step) = &agent.next_step {
                    out.put(BOLD, agent.name.title()).line(&format!(": {step}"));
                }
            }
        }
    }
}

fn write_found_agents(out: &mut Writer<'_>, agents: &[ChosenAgent]) {
    let mut found = Vec::new();
    for agent in agents {
        if let Some(sign) = &agent.found_by {
            found.push(format!("{} ({sign})", agent.name.name()));
        }
    }
    if !found.is_empty() {
        let found = found.join(", ");
        out.line(&format!("Found {found}. To choose, give --agent NAME."));
    }
}

fn write_file(out: &mut Writer<'_>, file: &FileChange, mode: Mode) {
    let verb = match file.action {
        Action::Create if mode == Mode::Preview => "would create",
        Action::Create => "created",
        Action::Update if mode == Mode::Preview => "would update",
        Action::Update => "updated",
        Action::Delete => "deleted",
        Action::Unchanged => "up to date",
        Action::Kept => "kept",
    };
    let titles: Vec<_> = file.agents.iter().map(|agent| agent.title()).collect();
    out.put(BOLD, verb).put(PLAIN, " ").path(&file.path);
    out.note(&format!("  {}", titles.join(", ")));
    for line in file.diff.as_deref().unwrap_or_default().lines() {
        let style = match line.chars().next() {
            Some('+') => ADDED,
            Some('-') => REMOVED,
            _ => DIM,
        };
        out.put(style, line).end();
    }
    if let Some(note) = &file.note {
        out.line(note);
    }
}

fn summary(report: &SetupReport) -> String {
    let files = || report.files.iter();
    let changed = files().filter(|file| file.diff.is_some()).count();
    let kept = files().filter(|file| file.action == Action::Kept).count();
    let mut summary = if report.files.is_empty() {
        "There is nothing to remove.".to_owned()
    } else if changed == 0 {
        "There is nothing to change.".to_owned()
    } else if report.mode == Mode::Preview {
        let files = counted(changed, "file");
        format!("Nothing was written. Add --write to change {files}.")
    } else {
        format!("Changed {}.", counted(changed, "file"))
    };
    if kept > 0 {
        summary += &format!(" Kept {}: see above.", counted(kept, "file"));
    }
    summary
}
