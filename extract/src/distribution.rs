//! What a manifest publishes and requires. Edges across repositories are tied by these.

use std::collections::BTreeMap;

use graph::Name;
use serde::{Deserialize, Serialize};

/// A family of packages, with its own kind of manifest and of version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Ecosystem {
    Cargo,
    Go,
    Maven,
    Npm,
    Python,
}

impl Ecosystem {
    /// The name by which a file wants, and a repository offers, what code imports as `name`.
    pub fn import_name(self, name: &str) -> Name {
        let prefix = match self {
            Self::Cargo => "cargo:",
            Self::Go => "go:",
            Self::Maven => "maven:",
            Self::Npm => "npm:",
            Self::Python => "python:",
        };
        [prefix, name].concat().into()
    }
}

/// The package that one manifest describes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Distribution {
    pub ecosystem: Ecosystem,
    /// It is spelled as requirements spell it, and is empty if the manifest names no package.
    pub name: String,
    /// It is empty if the manifest doesn't say, and may be a `${variable}`.
    pub version: String,
    /// The packages of which only some versions will do.
    pub requirements: Vec<(String, Required)>,
    /// What variables stand for, here and in the manifests below.
    pub variables: BTreeMap<String, String>,
}

impl Distribution {
    pub fn new(ecosystem: Ecosystem, name: &str) -> Self {
        Self {
            ecosystem,
            name: name.to_owned(),
            version: String::new(),
            requirements: Vec::new(),
            variables: BTreeMap::new(),
        }
    }

    pub fn require(&mut self, package: &str, required: Required) {
        let (Required::Versions(text) | Required::Revision(text)) = &required;
        if !package.is_empty() && !matches!(text.trim(), "" | "*") {
            self.requirements.push((package.to_owned(), required));
        }
    }
}

/// Which states of a package will do.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Required {
    /// A version or a range, in the syntax of the package's ecosystem.
    Versions(String),
    /// A tag, branch or commit.
    Revision(String),
}

/// Something that code in other repositories can import from this one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// Its ecosystem and the name that it is imported by, such as `python:werkzeug`.
    pub name: Name,
    /// Its manifest, module or folder.
    pub(crate) place: Name,
    /// Whether it is a namespace, to which several repositories can add.
    pub is_portion: bool,
}

/// The names of the offers that can serve an import of `wanted`, best first. A Go package is
/// offered by the module whose path its own starts with.
pub fn names_serving(wanted: &str) -> impl Iterator<Item = &str> {
    let mut modules = Vec::new();
    if wanted.starts_with("go:") {
        modules.extend(wanted.rmatch_indices('/').map(|(end, _)| &wanted[..end]));
    }
    std::iter::once(wanted).chain(modules)
}
