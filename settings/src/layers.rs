//! Reads the four layers and applies them, weakest first.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::Path;

use toml::de::{DeTable, DeValue};

use crate::inputs::{Environment, Flags};
use crate::keys::KEYS;
use crate::value::Value;
use crate::{PROJECT_FILE, Settings, SettingsError, root};

const LARGEST_SETTINGS_FILE: u64 = 1 << 20;

/// Who wrote a settings file. A project's file comes with a clone, and is trusted less.
#[derive(Clone, Copy, PartialEq)]
enum Author {
    User,
    Project,
}

impl Settings {
    /// Finds the root and applies every layer.
    pub fn load(flags: &Flags, environment: &Environment) -> Result<Self, SettingsError> {
        let mut settings = Self::defaults(root::find(flags.root.as_deref(), environment)?);
        if let Some(file) = &environment.user_file {
            settings.apply_file(file, Author::User)?;
        }
        let listed = settings
            .repos
            .iter()
            .find(|(_, path)| **path == settings.root);
        if let Some((name, _)) = listed {
            settings.name = name.clone();
        }
        settings.apply_file(&settings.root.join(PROJECT_FILE), Author::Project)?;
        settings.apply_variables(&environment.variables);
        if let Some(folder) = &flags.state_dir {
            settings.state_dir = Some(environment.current_dir.join(folder));
        }
        if let Some(ttl) = flags.ttl {
            settings.set_ttl(ttl);
        }
        if let Some(timeout) = flags.timeout {
            settings.timeout = timeout;
            settings.timeout_is_firm = true;
            settings.bounds_first_build = true;
        }
        Ok(settings)
    }

    /// Like [`Settings::load`], for a request that may be about other repositories only, and so can
    /// be made from a folder that is no root.
    pub fn load_anywhere(flags: &Flags, environment: &Environment) -> Result<Self, SettingsError> {
        match Self::load(flags, environment) {
            Err(SettingsError::BroadRoot { path }) => {
                let flags = Flags {
                    root: Some(path),
                    ..flags.clone()
                };
                let settings = Self::load(&flags, environment)?;
                Ok(Self {
                    has_checkout: false,
                    ..settings
                })
            }
            loaded => loaded,
        }
    }

    fn apply_variables(&mut self, variables: &BTreeMap<String, String>) {
        for key in KEYS.iter() {
            for name in key.variables() {
                let Some(text) = variables.get(&name).filter(|text| !text.is_empty()) else {
                    continue;
                };
                if let Err(problem) = (key.apply)(self, &Value::Variable(text.clone())) {
                    let warning = format!("{name} is not applied: {problem}");
                    self.environment_warnings.push(warning);
                }
            }
        }
    }

    fn apply_file(&mut self, file: &Path, author: Author) -> Result<(), SettingsError> {
        let inside = (author == Author::Project).then_some(&*self.root);
        let text = read_text(file, inside).map_err(|error| SettingsError::Unreadable {
            file: file.to_owned(),
            cause: error.to_string(),
        })?;
        let line_at = |offset| text.bytes().take(offset).filter(|&b| b == b'\n').count() + 1;
        let invalid = |offset, problem| SettingsError::Invalid {
            file: file.to_owned(),
            line: line_at(offset),
            problem,
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line_at(offset) - 1).unwrap_or_default();
            let problem = match line.split_once('=') {
                Some((key, _)) => format!("{}: {}", key.trim(), error.message()),
                None => error.message().to_owned(),
            };
            invalid(offset, problem)
        })?;
        let mut entries = BTreeMap::new();
        flatten("", table.get_ref(), &mut entries);

        let mut unapplied = Vec::new();
        for key in KEYS.iter() {
            let Some((offset, value)) = entries.remove(&key.name) else {
                continue;
            };
            if author == Author::Project && !key.open_to_projects {
                let advice = format!("set {}, or put it in your user settings", key.variable());
                let problem = format!("a project may not set `{}`; {advice}", key.name);
                unapplied.push((offset, problem));
            } else if let Err(problem) = (key.apply)(self, &value) {
                return Err(invalid(offset, format!("{}: {problem}", key.name)));
            }
        }
        for (name, (offset, value)) in entries {
            match name.strip_prefix("repos.") {
                Some(repo) if author == Author::User => {
                    let path = value
                        .text()
                        .map_err(|problem| invalid(offset, format!("{name}: {problem}")))?;
                    self.repos
                        .insert(repo.to_owned(), file.with_file_name(path));
                }
                Some(_) => unapplied.push((
                    offset,
                    "a project may not list repositories; use `intel-query repos add`".to_owned(),
                )),
                None => unapplied.push((offset, unknown_key(&name))),
            }
        }
        unapplied.sort();
        for (offset, problem) in unapplied {
            let warning = format!("{}:{}: {problem}", file.display(), line_at(offset));
            self.file_warnings.push(warning);
        }
        Ok(())
    }
}

/// The warning for a key that does not exist, with the nearest one that does.
fn unknown_key(name: &str) -> String {
    let likeness = |key: &&str| {
        let part_is_equal = key
            .split('.')
            .any(|part| name.rsplit('.').next() == Some(part));
        strsim::normalized_levenshtein(key, &name.to_lowercase()) + f64::from(part_is_equal) / 2.0
    };
    let names = KEYS.iter().map(|key| key.name.as_str());
    let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest.filter(|key| likeness(key) > 0.6) {
        Some(key) => format!("unknown key `{name}` is not applied; did you mean `{key}`?"),
        None => format!("unknown key `{name}` is not applied"),
    }
}

/// Collects each value under its dotted key, with the offset of that key.
fn flatten(prefix: &str, table: &DeTable<'_>, entries: &mut BTreeMap<String, (usize, Value)>) {
    for (key, value) in table {
        let name = format!("{prefix}{}", key.get_ref());
        match value.get_ref() {
            DeValue::Table(inner) if KEYS.iter().all(|key| key.name != name) => {
                flatten(&format!("{name}."), inner, entries);
            }
            value => {
                entries.insert(name, (key.span().start, Value::from_toml(value)));
            }
        }
    }
}

/// The text of `file`, empty if there is none. A link must stay `inside` the given folder.
pub(crate) fn read_text(file: &Path, inside: Option<&Path>) -> io::Result<String> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let metadata = match fs::metadata(file) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(String::new()),
        other => other?,
    };
    if !metadata.is_file() || metadata.len() > LARGEST_SETTINGS_FILE {
        return Err(io::Error::other("it is not a plain file of at most 1 MiB"));
    }
    if let Some(root) = inside
        && !fs::canonicalize(file)?.starts_with(root)
    {
        return Err(io::Error::other("it is a link that leaves the root"));
    }
    let text = staleness::decode_text(&fs::read(file)?);
    // Text pasted from a web page has no-break spaces, which TOML refuses.
    Ok(text.replace('\u{a0}', " "))
}
