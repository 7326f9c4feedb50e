//! Every key, and how its value is applied.

use std::sync::LazyLock;

use staleness::Class;

use crate::value::Value;
use crate::{Backend, Globs, Secret, Settings, Temperature};

/// The largest `max_file_size`. Positions in a file are 32 bits wide, and its tree is in memory.
const LARGEST_FILE: u64 = 256 << 20;

/// Checks a value and puts it into the settings, or says what is wrong with it.
type Apply = dyn Fn(&mut Settings, &Value) -> Result<(), String> + Send + Sync;

pub(crate) struct Key {
    pub name: String,
    /// Whether `intel.toml` may set it. That file comes with a clone, and is not trusted.
    pub open_to_projects: bool,
    pub apply: Box<Apply>,
}

impl Key {
    /// A key that every layer may set.
    fn open(
        name: &str,
        apply: impl Fn(&mut Settings, &Value) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.to_owned(),
            open_to_projects: true,
            apply: Box::new(apply),
        }
    }

    /// A key that a project's file may not set.
    fn private(name: &str, apply: fn(&mut Settings, &Value) -> Result<(), String>) -> Self {
        Self {
            open_to_projects: false,
            ..Self::open(name, apply)
        }
    }

    /// The variables that set it, weakest first. Neo4j's own tools use the short ones.
    pub fn variables(&self) -> Vec<String> {
        let own = self.variable();
        let mut variables = Vec::new();
        if self.name == "neo4j.password" {
            variables.push("NEO4J_PASS".to_owned());
        }
        if let Some(short) = own.strip_prefix("INTEL_QUERY_")
            && short.starts_with("NEO4J_")
        {
            variables.push(short.to_owned());
        }
        variables.push(own);
        variables
    }

    pub fn variable(&self) -> String {
        format!("INTEL_QUERY_{}", self.name.replace('.', "_").to_uppercase())
    }
}

/// Every key, in the order of application.
pub(crate) static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let mut keys = ttl_keys();
    keys.extend(query_keys());
    keys.extend(content_keys());
    keys.extend(neo4j_keys());
    keys.extend(model_keys());
    keys.extend(host_keys());
    keys
});

/// `freshness_ttl` comes first, because it clears the class TTLs of weaker layers.
fn ttl_keys() -> Vec<Key> {
    let mut keys = vec![Key::open("freshness_ttl", |settings, value| {
        settings.set_ttl(value.duration()?);
        Ok(())
    })];
    for class in Class::EVERY {
        let name = format!("ttl.{}", class.name());
        keys.push(Key::open(&name, move |settings, value| {
            settings.class_ttls.insert(class, value.duration()?);
            Ok(())
        }));
    }
    keys
}

/// The keys that say how a query is answered.
fn query_keys() -> Vec<Key> {
    vec![
        Key::open("timeout", |settings, value| {
            settings.timeout = value.duration()?;
            Ok(())
        }),
        Key::open("work_timeout", |settings, value| {
            settings.work_timeout = value.duration()?;
            Ok(())
        }),
        Key::open("background", |settings, value| {
            settings.background = value.boolean()?;
            Ok(())
        }),
        Key::open("search.stale_threshold_days", |settings, value| {
            settings.stale_threshold_days = value.count()?;
            Ok(())
        }),
        Key::open("backend", |settings, value| {
            settings.backend = backend(value)?;
            Ok(())
        }),
    ]
}

/// The keys that describe the repository and its files.
fn content_keys() -> Vec<Key> {
    vec![
        Key::open("name", |settings, value| {
            settings.name = value.text()?.to_owned();
            Ok(())
        }),
        Key::open("include", |settings, value| {
            settings.include = globs(value)?;
            Ok(())
        }),
        Key::open("exclude", |settings, value| {
            settings.exclude = globs(value)?;
            Ok(())
        }),
        Key::open("max_file_size", |settings, value| {
            settings.max_file_size = file_size(value)?;
            Ok(())
        }),
        Key::open("plans.dirs", |settings, value| {
            settings.plan_dirs = inner_folders(value)?;
            Ok(())
        }),
        Key::open("packages.beside_plans", |settings, value| {
            settings.packages_beside_plans = value.boolean()?;
            Ok(())
        }),
        Key::open("stale.archival", |settings, value| {
            settings.archival_pages = globs(value)?;
            Ok(())
        }),
        Key::open("stale.generated", |settings, value| {
            settings.generated_targets = globs(value)?;
            Ok(())
        }),
    ]
}

fn neo4j_keys() -> Vec<Key> {
    vec![
        Key::private("neo4j.uri", |settings, value| {
            settings.neo4j.uri = Some(Secret::new(value.text()?));
            Ok(())
        }),
        Key::private("neo4j.user", |settings, value| {
            settings.neo4j.user = value.text()?.to_owned();
            Ok(())
        }),
        Key::private("neo4j.password", |settings, value| {
            settings.neo4j.password = Secret::new(value.exact_text()?);
            Ok(())
        }),
        Key::private("neo4j.database", |settings, value| {
            settings.neo4j.database = Some(value.text()?.to_owned());
            Ok(())
        }),
    ]
}

fn model_keys() -> Vec<Key> {
    vec![
        Key::private("embedding.model", |settings, value| {
            settings.embedding.set_model(value.text()?)
        }),
        Key::private("embedding.endpoint", |settings, value| {
            settings.embedding.set_endpoint(value.text()?)
        }),
        Key::private("embedding.api_key", |settings, value| {
            settings.embedding.api_key = Some(Secret::new(value.text()?));
            Ok(())
        }),
        Key::private("embedding.query_prefix", |settings, value| {
            settings.query_prefix = Some(value.exact_text()?.to_owned());
            Ok(())
        }),
        Key::private("embedding.document_prefix", |settings, value| {
            settings.document_prefix = Some(value.exact_text()?.to_owned());
            Ok(())
        }),
        Key::private("ask.temperature", |settings, value| {
            settings.ask_temperature = Some(Temperature::parse(value.text()?)?);
            Ok(())
        }),
        Key::private("ask.max_tokens", |settings, value| {
            settings.ask_max_tokens = Some(value.count()?);
            Ok(())
        }),
        Key::private("ask.model", |settings, value| {
            settings.ask.set_model(value.text()?)
        }),
        Key::private("ask.endpoint", |settings, value| {
            settings.ask.set_endpoint(value.text()?)
        }),
        Key::private("ask.api_key", |settings, value| {
            settings.ask.api_key = Some(Secret::new(value.text()?));
            Ok(())
        }),
        Key::open("ask.timeout", |settings, value| {
            settings.ask_timeout = value.duration()?;
            Ok(())
        }),
    ]
}

/// The keys that belong to this machine.
fn host_keys() -> Vec<Key> {
    vec![
        Key::private("serve.token", |settings, value| {
            settings.serve_token = Some(Secret::new(value.text()?));
            Ok(())
        }),
        Key::private("state_dir", |settings, value| {
            settings.state_dir = Some(settings.root.join(value.text()?));
            Ok(())
        }),
    ]
}

fn backend(value: &Value) -> Result<Backend, String> {
    match &*value.text()?.to_ascii_lowercase() {
        "sqlite" => Ok(Backend::Sqlite),
        "neo4j" => Ok(Backend::Neo4j),
        other => Err(format!(
            "`{other}` is not a back end; use \"sqlite\" or \"neo4j\""
        )),
    }
}

fn file_size(value: &Value) -> Result<u64, String> {
    let size = value.size()?;
    if !(1..=LARGEST_FILE).contains(&size) {
        return Err("it must be between 1 byte and 256MiB".to_owned());
    }
    Ok(size)
}

fn inner_folders(value: &Value) -> Result<Vec<String>, String> {
    value
        .list()?
        .iter()
        .map(|path| inner_folder(path))
        .collect()
}

/// `path` with forward slashes only between its parts, if it names a folder below the root.
fn inner_folder(path: &str) -> Result<String, String> {
    let parts: Vec<_> = path
        .trim()
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    if parts.is_empty() || parts.contains(&"..") || path.starts_with('/') {
        return Err(format!("`{path}` is not a folder below the root"));
    }
    Ok(parts.join("/"))
}

fn globs(value: &Value) -> Result<Vec<String>, String> {
    let patterns = value.list()?;
    Globs::new(&patterns)?;
    Ok(patterns)
}
