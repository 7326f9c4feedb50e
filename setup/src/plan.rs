//! Chooses the agents, drafts the change to each of their files, and saves the drafts.

use std::path::Path;

use crate::agent::Agent;
use crate::drafts::Drafts;
use crate::edit::Edit;
use crate::error::{FileError, Problem, SetupError};
use crate::parts::{self, Part};
use crate::report::{Action, ChosenAgent, FileChange, Mode, SetupReport};
use crate::{detection, disk};

/// What to do, and where.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The repository. Nothing outside it is written.
    pub root: &'a Path,
    /// The user's home folder, which shows which agents are installed.
    pub home: Option<&'a Path>,
    /// If empty, the agents that there are signs of, and for a removal all of them.
    pub agents: &'a [Agent],
    /// Whether to show, write or remove.
    pub mode: Mode,
}

/// Carries out `request`. If one file can't be edited, none is changed.
pub fn run(request: &Request<'_>) -> Result<SetupReport, SetupError> {
    let root = request.root.canonicalize().map_err(|error| {
        let path = request.root.to_string_lossy();
        SetupError::Files(vec![Problem::unreadable(error).in_file(&path)])
    })?;
    let mut agents = choose_agents(request);
    if agents.is_empty() {
        return Err(SetupError::NoAgent);
    }
    let mut plan = Plan {
        request,
        chosen: agents.iter().map(|agent| agent.name).collect(),
        drafts: Drafts::new(&root),
        changes: Vec::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    if request.mode == Mode::Remove {
        plan.disconnect();
    } else {
        plan.connect();
    }
    if !plan.errors.is_empty() {
        return Err(SetupError::Files(plan.errors));
    }
    if request.mode != Mode::Preview {
        plan.drafts.save()?;
    }
    let files: Vec<_> = plan.changes.into_iter().map(|(_, file)| file).collect();
    if request.agents.is_empty() {
        agents.retain(|agent| files.iter().any(|file| file.agents.contains(&agent.name)));
    }
    Ok(SetupReport {
        mode: request.mode,
        agents,
        files,
        warnings: plan.warnings,
    })
}

fn choose_agents(request: &Request<'_>) -> Vec<ChosenAgent> {
    let mut chosen = Vec::new();
    for &agent in Agent::all() {
        let mut found_by = None;
        let is_chosen = if !request.agents.is_empty() {
            request.agents.contains(&agent)
        } else if request.mode == Mode::Remove {
            true
        } else {
            found_by = detection::sign_of(agent, request.root, request.home);
            found_by.is_some()
        };
        if is_chosen {
            let next_step = agent.profile().next_step;
            chosen.push(ChosenAgent {
                name: agent,
                found_by,
                next_step: (request.mode != Mode::Remove).then(|| next_step.to_owned()),
            });
        }
    }
    chosen
}

/// The work so far. Nothing of it is on the disk.
struct Plan<'a> {
    request: &'a Request<'a>,
    chosen: Vec<Agent>,
    drafts: Drafts<'a>,
    changes: Vec<(Part, FileChange)>,
    errors: Vec<FileError>,
    warnings: Vec<String>,
}

impl Plan<'_> {
    fn connect(&mut self) {
        for agent in self.chosen.clone() {
            for part in parts::current(agent, &mut self.drafts) {
                if self.join_earlier_change(agent, &part) {
                    continue;
                }
                match self.add(&part) {
                    Ok(file) => self.record(agent, part, file),
                    Err(problem) => self.fail(problem.in_file(&part.path)),
                }
            }
        }
        self.warn_of_hidden_instructions();
    }

    fn disconnect(&mut self) {
        // Drafting a removal changes who is connected, so that is found out first.
        let mut connected = Agent::all().to_vec();
        connected.retain(|agent| parts::is_connected(*agent, &mut self.drafts));
        // Two parts in one file come out in the opposite order to the one they went in.
        for agent in self.chosen.clone().into_iter().rev() {
            for part in parts::possible(agent, &mut self.drafts).into_iter().rev() {
                if self.join_earlier_change(agent, &part) {
                    continue;
                }
                match self.remove(&part) {
                    Ok(file) if file.action == Action::Unchanged => {}
                    Ok(file) => self.record(agent, part, file),
                    Err(problem) => self.fail_to_remove(&part, problem),
                }
            }
        }
        self.changes.reverse();
        self.errors.reverse();
        for (_, file) in &mut self.changes {
            file.agents.reverse();
            // An agent that could read a shared file, but never had the server, is not worth naming.
            if file.agents.iter().any(|agent| connected.contains(agent)) {
                file.agents.retain(|agent| connected.contains(agent));
            }
        }
    }

    fn add(&mut self, part: &Part) -> Result<FileChange, Problem> {
        let edit = part.add_to(self.drafts.open(&part.path)?.text())?;
        self.apply(part, edit)
    }

    fn remove(&mut self, part: &Part) -> Result<FileChange, Problem> {
        let mut edit = part.remove_from(self.drafts.open(&part.path)?.text())?;
        if matches!(edit, Edit::Change(_))
            && let Some(other) = self.other_reader(part)
        {
            edit = Edit::Keep(format!(
                "{} still uses it. To remove it for both, give `--agent {}` too.",
                other.title(),
                other.name()
            ));
        }
        self.apply(part, edit)
    }

    /// An agent that was not chosen, has both of its parts, and shares `part`.
    fn other_reader(&mut self, part: &Part) -> Option<Agent> {
        for &agent in Agent::all() {
            if self.chosen.contains(&agent) {
                continue;
            }
            let needed = parts::current(agent, &mut self.drafts);
            let shares_it = needed.iter().any(|own| own.is_same_as(part));
            if shares_it && needed.iter().all(|own| own.is_present(&mut self.drafts)) {
                return Some(agent);
            }
        }
        None
    }

    fn apply(&mut self, part: &Part, edit: Edit) -> Result<FileChange, Problem> {
        let mut file = FileChange {
            path: part.real_path.clone(),
            agents: Vec::new(),
            content: part.content(),
            action: Action::Unchanged,
            diff: None,
            note: None,
        };
        match edit {
            Edit::Nothing => {}
            Edit::Keep(note) => {
                file.action = Action::Kept;
                file.note = Some(note);
            }
            Edit::Change(change) => {
                let draft = self.drafts.open(&part.path)?;
                file.action = match (draft.text(), &change.text) {
                    (None, _) => Action::Create,
                    (_, None) => Action::Delete,
                    _ => Action::Update,
                };
                file.diff = Some(change.diff);
                draft.set_text(change.text)?;
            }
        }
        Ok(file)
    }

    fn record(&mut self, agent: Agent, part: Part, mut file: FileChange) {
        file.agents.push(agent);
        self.changes.push((part, file));
    }

    /// Names `agent` in the change that was drafted for the same `part`. False if there is none.
    fn join_earlier_change(&mut self, agent: Agent, part: &Part) -> bool {
        let mut changes = self.changes.iter_mut();
        let Some((_, file)) = changes.find(|(earlier, _)| earlier.is_same_as(part)) else {
            return false;
        };
        if !file.agents.contains(&agent) {
            file.agents.push(agent);
        }
        true
    }

    fn fail(&mut self, error: FileError) {
        if !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    /// A faulty file that has nothing of ours, and whose agent nobody named, stops no removal.
    fn fail_to_remove(&mut self, part: &Part, problem: Problem) {
        let error = problem.in_file(&part.path);
        let was_named = !self.request.agents.is_empty();
        if was_named || disk::may_name_us(&self.drafts.root.join(&part.path)) {
            return self.fail(error);
        }
        let warning = format!("{error}; it doesn't name intel-query, so it was passed over");
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Codex and opencode read only one file of instructions in a folder.
    fn warn_of_hidden_instructions(&mut self) {
        let root = self.drafts.root;
        let has_text = |path| root.join(path).metadata().is_ok_and(|file| file.len() > 0);
        if self.chosen.contains(&Agent::Codex) && has_text("AGENTS.override.md") {
            let warning = "Codex reads AGENTS.override.md in place of AGENTS.md; copy the \
                           intel-query block into it";
            self.warnings.push(warning.to_owned());
        }
        let creates_agents_file =
            !root.join("AGENTS.md").exists() && self.drafts.exists("AGENTS.md");
        let uses_opencode = self.chosen.contains(&Agent::Opencode)
            || detection::sign_of(Agent::Opencode, root, self.request.home).is_some();
        if creates_agents_file && uses_opencode && has_text("CLAUDE.md") {
            let warning = "opencode stops reading CLAUDE.md once there is an AGENTS.md; list \
                           CLAUDE.md under `instructions` in its settings";
            self.warnings.push(warning.to_owned());
        }
    }
}
