//! Every key, and how its value is applied.

use std::path::Path;

use staleness::Class;

use crate::value::Value;
use crate::{Backend, Globs, Secret, Settings};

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

    /// The variables that set it, weakest first. Neo4j's own tools use the short ones.
    pub fn variables(&self) -> Vec<String> {
        let own = self.variable();
        let short = own
            .strip_prefix("INTEL_QUERY_")
            .filter(|name| name.starts_with("NEO4J_"));
        let older = (self.name == "neo4j.password").then_some("NEO4J_PASS");
        older
            .into_iter()
            .chain(short)
            .chain([&*own])
            .map(str::to_owned)
            .collect()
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
            "neo4j" => Backend::Neo4j,
            other => {
                return Err(format!(
                    "`{other}` is not a back end; use \"sqlite\" or \"neo4j\""
                ));
            }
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
    Key::open("neo4j.uri", |settings, value| {
        value
            .text()
            .map(|uri| settings.neo4j.uri = Some(Secret::new(uri)))
    })
    .private(),
    Key::open("neo4j.user", |settings, value| {
        value
            .text()
            .map(|user| user.clone_into(&mut settings.neo4j.user))
    })
    .private(),
    Key::open("neo4j.password", |settings, value| {
        value
            .exact_text()
            .map(|text| settings.neo4j.password = Secret::new(text))
    })
    .private(),
    Key::open("neo4j.database", |settings, value| {
        value
            .text()
            .map(|name| settings.neo4j.database = Some(name.to_owned()))
    })
    .private(),
    Key::open("embedding.model", |to, value| {
        to.embedding.set_model(value.text()?)
    })
    .private(),
    Key::open("embedding.endpoint", |to, value| {
        to.embedding.set_endpoint(value.text()?)
    })
    .private(),
    Key::open("embedding.api_key", |to, value| {
        value
            .text()
            .map(|key| to.embedding.api_key = Some(Secret::new(key)))
    })
    .private(),
    Key::open("ask.model", |to, value| to.ask.set_model(value.text()?)).private(),
    Key::open("ask.endpoint", |to, value| {
        to.ask.set_endpoint(value.text()?)
    })
    .private(),
    Key::open("ask.api_key", |to, value| {
        value
            .text()
            .map(|key| to.ask.api_key = Some(Secret::new(key)))
    })
    .private(),
    Key::open("ask.timeout", |to, value| {
        value.duration().map(|timeout| to.ask_timeout = timeout)
    }),
    Key::open("serve.token", |to, value| {
        value
            .text()
            .map(|token| to.serve_token = Some(Secret::new(token)))
    })
    .private(),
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
