//! Every key, and how its value is applied.

use std::path::Path;

use staleness::Class;

use crate::value::Value;
use crate::{Backend, Globs, Settings};

/// The largest `max_file_size`. Positions in a file are 32 bits wide, and its tree is in memory.
const LARGEST_FILE: u64 = 256 << 20;

pub(crate) struct Key {
    pub name: &'static str,
    /// Whether `intel.toml` may set it. That file comes with a clone, and is not trusted.
    pub open_to_projects: bool,
    pub apply: fn(&mut Settings, &Value) -> Result<(), String>,
}

impl Key {
    const fn open(
        name: &'static str,
        apply: fn(&mut Settings, &Value) -> Result<(), String>,
    ) -> Self {
        Self {
            name,
            open_to_projects: true,
            apply,
        }
    }

    const fn private(mut self) -> Self {
        self.open_to_projects = false;
        self
    }

    pub fn variable(&self) -> String {
        format!("INTEL_QUERY_{}", self.name.replace('.', "_").to_uppercase())
    }
}

/// In the order of application: `freshness_ttl` clears the class TTLs of weaker layers.
pub(crate) const KEYS: &[Key] = &[
    Key::open("freshness_ttl", |settings, value| {
        value.duration().map(|ttl| settings.set_ttl(ttl))
    }),
    Key::open("ttl.code", |to, value| class_ttl(to, Class::Code, value)),
    Key::open("ttl.plan", |to, value| class_ttl(to, Class::Plan, value)),
    Key::open("ttl.embedding", |to, value| {
        class_ttl(to, Class::Embedding, value)
    }),
    Key::open("ttl.cpg", |to, value| class_ttl(to, Class::Cpg, value)),
    Key::open("timeout", |settings, value| {
        value.duration().map(|timeout| settings.timeout = timeout)
    }),
    Key::open("background", |settings, value| {
        value.boolean().map(|allowed| settings.background = allowed)
    }),
    Key::open("search.stale_threshold_days", |settings, value| {
        value
            .count()
            .map(|days| settings.stale_threshold_days = days)
    }),
    Key::open("backend", |settings, value| {
        settings.backend = match &*value.text()?.to_ascii_lowercase() {
            "sqlite" => Backend::Sqlite,
            other => return Err(format!("`{other}` is not a back end; use \"sqlite\"")),
        };
        Ok(())
    }),
    Key::open("name", |settings, value| {
        value.text().map(|name| name.clone_into(&mut settings.name))
    }),
    Key::open("include", |settings, value| {
        globs(value).map(|globs| settings.include = globs)
    }),
    Key::open("exclude", |settings, value| {
        globs(value).map(|globs| settings.exclude = globs)
    }),
    Key::open("max_file_size", |settings, value| {
        settings.max_file_size = Some(value.size()?)
            .filter(|size| (1..=LARGEST_FILE).contains(size))
            .ok_or("it must be between 1 byte and 256MiB")?;
        Ok(())
    }),
    Key::open("ttl.package", |to, value| {
        class_ttl(to, Class::Package, value)
    }),
    Key::open("plans.dirs", |settings, value| {
        settings.plan_dirs = value
            .list()?
            .iter()
            .map(|dir| inner_folder(dir))
            .collect::<Result<_, _>>()?;
        Ok(())
    }),
    Key::open("packages.beside_plans", |settings, value| {
        value
            .boolean()
            .map(|beside| settings.packages_beside_plans = beside)
    }),
    Key::open("stale.archival", |settings, value| {
        globs(value).map(|globs| settings.archival_pages = globs)
    }),
    Key::open("stale.generated", |settings, value| {
        globs(value).map(|globs| settings.generated_targets = globs)
    }),
    Key::open("state_dir", |settings, value| {
        settings.state_dir = Some(settings.root.join(Path::new(value.text()?)));
        Ok(())
    })
    .private(),
];

fn class_ttl(settings: &mut Settings, class: Class, value: &Value) -> Result<(), String> {
    settings.class_ttls.insert(class, value.duration()?);
    Ok(())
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
