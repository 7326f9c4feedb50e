//! Finds the files of a repository in which an agent's two parts belong.

use crate::agent::{Agent, Guidance, Syntax};
use crate::disk;
use crate::drafts::Drafts;
use crate::edit::Edit;
use crate::error::Problem;
use crate::formats::{block, json, skill, toml};
use crate::report::Content;

/// One thing that `setup` puts in one file.
pub(crate) struct Part {
    /// The path from the root, as the agent knows it.
    pub path: String,
    /// The same with links followed.
    pub real_path: String,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Server(Syntax),
    Skill,
    Block,
}

impl Part {
    fn new(path: &str, kind: Kind, drafts: &Drafts<'_>) -> Self {
        Self {
            path: path.to_owned(),
            real_path: drafts.real_path(path),
            kind,
        }
    }

    pub fn content(&self) -> Content {
        match self.kind {
            Kind::Server(_) => Content::Server,
            Kind::Skill => Content::Skill,
            Kind::Block => Content::Instructions,
        }
    }

    /// Whether both are the same text in the same file.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.real_path == other.real_path
            && self.content() == other.content()
            && self.key() == other.key()
    }

    fn key(&self) -> Option<&'static str> {
        match self.kind {
            Kind::Server(Syntax::Json { key, .. }) => Some(key),
            Kind::Server(Syntax::Toml) => Some(toml::KEY),
            Kind::Skill | Kind::Block => None,
        }
    }

    /// Whether its file has it, edited or not. A faulty file counts if it names us.
    pub fn is_present(&self, drafts: &mut Drafts<'_>) -> bool {
        let draft = drafts.open(&self.path);
        match draft.and_then(|draft| self.remove_from(draft.text())) {
            Ok(Edit::Nothing) => false,
            Ok(Edit::Keep(_) | Edit::Change(_)) => true,
            Err(_) => disk::may_name_us(&drafts.root.join(&self.path)),
        }
    }

    pub fn add_to(&self, text: Option<&str>) -> Result<Edit, Problem> {
        match self.kind {
            Kind::Server(Syntax::Json { key, entry }) => json::add(text, key, &entry()),
            Kind::Server(Syntax::Toml) => toml::add(text),
            Kind::Skill => Ok(skill::add(text)),
            Kind::Block => block::add(text),
        }
    }

    pub fn remove_from(&self, text: Option<&str>) -> Result<Edit, Problem> {
        let Some(text) = text else {
            return Ok(Edit::Nothing);
        };
        match self.kind {
            Kind::Server(Syntax::Json { key, entry }) => json::remove(text, key, &entry()),
            Kind::Server(Syntax::Toml) => toml::remove(text),
            Kind::Skill => Ok(skill::remove(text)),
            Kind::Block => block::remove(text),
        }
    }
}

/// The server and the guidance of `agent`, in the files that it reads now.
pub(crate) fn current(agent: Agent, drafts: &mut Drafts<'_>) -> Vec<Part> {
    let mut servers = server_places(agent, drafts);
    // An entry that is there already must not be added to a second file.
    servers.sort_by_cached_key(|part| (!part.is_present(drafts), !drafts.exists(&part.path)));
    let mut guidance = guidance_places(agent, drafts);
    guidance.sort_by_cached_key(|part| !drafts.exists(&part.path));
    servers.truncate(1);
    guidance.truncate(1);
    servers.append(&mut guidance);
    servers
}

/// Every place where a part of `agent` can be, because the choice may have been another before.
pub(crate) fn possible(agent: Agent, drafts: &mut Drafts<'_>) -> Vec<Part> {
    let mut parts = server_places(agent, drafts);
    parts.append(&mut guidance_places(agent, drafts));
    if let Guidance::Block(usual_files) = agent.profile().guidance {
        for path in usual_files {
            if !parts.iter().any(|part| part.path == *path) {
                parts.push(Part::new(path, Kind::Block, drafts));
            }
        }
    }
    parts
}

/// Whether the settings of `agent` have an entry of our name, whoever wrote it.
pub(crate) fn is_connected(agent: Agent, drafts: &mut Drafts<'_>) -> bool {
    let places = server_places(agent, drafts);
    places.iter().any(|part| part.is_present(drafts))
}

fn server_places(agent: Agent, drafts: &Drafts<'_>) -> Vec<Part> {
    let places_of = |agent: &Agent| {
        let profile = agent.profile();
        let kind = Kind::Server(profile.syntax);
        let paths = profile.settings_files.iter();
        paths.map(move |path| Part::new(path, kind, drafts))
    };
    let mut places: Vec<_> = places_of(&agent).collect();
    // Where links make two agents share an entry, it is always the first agent's. That is Claude
    // Code if it is one of them, and its entry has no variable that only an editor knows.
    for place in &mut places {
        let mut all_places = Agent::all().iter().flat_map(places_of);
        if let Some(first) = all_places.find(|other| other.is_same_as(place)) {
            place.kind = first.kind;
        }
    }
    places
}

fn guidance_places(agent: Agent, drafts: &mut Drafts<'_>) -> Vec<Part> {
    let usual_files = match agent.profile().guidance {
        Guidance::Skill(path) => return vec![Part::new(path, Kind::Skill, drafts)],
        Guidance::Block(usual_files) => usual_files,
    };
    let mut files = Vec::new();
    if agent == Agent::Gemini {
        files = gemini_context_files(drafts);
    }
    if files.is_empty() {
        files.extend(usual_files.iter().copied().map(str::to_owned));
    }
    let in_file = |path: &String| Part::new(path, Kind::Block, drafts);
    files.iter().map(in_file).collect()
}

/// The Markdown files that the project's settings tell Gemini CLI to read in place of GEMINI.md.
fn gemini_context_files(drafts: &mut Drafts<'_>) -> Vec<String> {
    let mut names = Vec::new();
    for path in Agent::Gemini.profile().settings_files {
        // A fault in this file is reported when the server is added to it.
        if let Ok(draft) = drafts.open(path) {
            let text = draft.text().unwrap_or_default();
            names.extend(json::strings_at(text, "context", "fileName"));
        }
    }
    names.retain(|name| name.ends_with(".md") && !name.starts_with('/') && !name.contains(".."));
    names
}
