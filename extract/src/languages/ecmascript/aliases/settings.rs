//! The settings of a config that bear on imports, in one form for scripts and for JSON.

use serde_json::Value;

use crate::languages::ecmascript::project::{entries, strings};

/// The keys of those settings, in any tool and at any depth.
pub(super) const KEYS: [&str; 10] = [
    "alias",
    "entries",
    "moduleNameMapper",
    "modules",
    "modulePaths",
    "moduleDirectories",
    "root",
    "rootDir",
    "srcDir",
    "lib",
];

pub(super) struct Setting {
    pub key: &'static str,
    /// A string or a list of strings is one entry without a name.
    pub entries: Vec<Entry>,
    /// Whether it stands under `test`, as Vitest's do.
    pub is_under_test: bool,
}

#[derive(Clone, Default)]
pub(super) struct Entry {
    pub name: String,
    /// Whether the name is written as a regular expression's literal.
    pub is_regex: bool,
    pub values: Vec<String>,
}

impl Entry {
    pub fn new(name: impl Into<String>, values: Vec<String>) -> Self {
        Self {
            name: name.into(),
            is_regex: false,
            values,
        }
    }
}

pub(super) fn known_key(name: &str) -> Option<&'static str> {
    KEYS.into_iter().find(|key| *key == name)
}

pub(super) fn in_json(json: &Value) -> Vec<Setting> {
    let items = json.as_array().into_iter().flatten();
    let mut settings: Vec<_> = items.flat_map(in_json).collect();
    for (name, value) in entries(json) {
        let Some(key) = known_key(name) else {
            settings.extend(in_json(value));
            continue;
        };
        let entries = match value {
            Value::Object(map) => map
                .iter()
                .map(|(name, to)| Entry::new(name, strings(to)))
                .collect(),
            _ => vec![Entry::new("", strings(value))],
        };
        settings.push(Setting {
            key,
            entries,
            is_under_test: false,
        });
    }
    settings
}
