//! Globs over paths, read the way `.gitignore` reads them.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::Settings;

/// A set of globs. One with no slash before its end matches at any depth, and one that matches a
/// folder matches all that is in it.
#[derive(Clone, Debug)]
pub struct Globs(GlobSet);

impl Globs {
    /// Compiles `patterns`, or says which is wrong.
    pub fn new(patterns: &[impl AsRef<str>]) -> Result<Self, String> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let written = pattern.as_ref();
            if written.starts_with('!') {
                return Err(format!("`{written}`: a glob can't be negated here"));
            }
            let trimmed = written.trim().trim_end_matches('/');
            let anchored = match trimmed.strip_prefix("./").or(trimmed.strip_prefix('/')) {
                Some(rest) => rest.to_owned(),
                None if trimmed == "." => "**".to_owned(),
                None if trimmed.contains('/') => trimmed.to_owned(),
                None => format!("**/{trimmed}"),
            };
            for glob in [format!("{anchored}/**"), anchored] {
                let glob = GlobBuilder::new(&glob).literal_separator(true).build();
                set.add(glob.map_err(|error| format!("`{written}`: {}", error.kind()))?);
            }
        }
        set.build().map(Self).map_err(|error| error.to_string())
    }

    /// Whether a glob matches `path`, which is relative to the root.
    pub fn matches(&self, path: &str) -> bool {
        self.0.is_match(path)
    }
}

/// The `include` and `exclude` settings, compiled.
#[derive(Clone, Debug)]
pub struct PathFilter {
    include: Globs,
    exclude: Globs,
}

impl PathFilter {
    /// Compiles the globs of `settings`.
    pub fn new(settings: &Settings) -> Result<Self, String> {
        Ok(Self {
            include: Globs::new(&settings.include)?,
            exclude: Globs::new(&settings.exclude)?,
        })
    }

    /// Whether `exclude` covers the file or folder at `path`.
    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    /// Whether the file at `path` is indexed.
    pub fn admits(&self, path: &str) -> bool {
        (self.include.0.is_empty() || self.include.matches(path)) && !self.excludes(path)
    }
}
