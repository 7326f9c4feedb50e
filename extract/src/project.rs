//! What project files, such as `Cargo.toml`, say about where imports lead.
//!
//! Declarations store these types. Each language reads and uses its own.

use serde::{Deserialize, Serialize};

/// What a project file says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ProjectFact {
    Cargo(Manifest),
    Npm(Package),
    TsConfig(TsConfig),
    /// The module path of a `go.mod`.
    GoModule(String),
}

/// A `Cargo.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The package's name and its library's, with `_` for `-`. Empty for a bare workspace.
    pub names: Vec<String>,
    /// The library's root file, which need not exist.
    pub lib_root: Option<String>,
    /// Its default features with those that they turn on, or if it has none, all that it lists.
    pub features: Vec<String>,
    pub dependencies: Vec<Dependency>,
    pub workspace_dependencies: Vec<Dependency>,
}

/// A dependency in a `Cargo.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Dependency {
    /// Its name in code.
    pub name: String,
    pub package: String,
    /// Its `Cargo.toml`, if it is given by a path inside the root.
    pub manifest: Option<String>,
    pub is_inherited: bool,
}

/// Patterns with at most one `*`, each with the paths that it may lead to.
pub(crate) type PathMap = Vec<(String, Vec<String>)>;

/// A `package.json`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Package {
    pub name: String,
    /// `exports` by subpath, such as `./util`, and `imports`, such as `#util`.
    pub subpaths: PathMap,
    pub entry_points: Vec<String>,
}

/// A `tsconfig.json`, or a file that one extends.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TsConfig {
    pub extends: Vec<String>,
    pub references: Vec<String>,
    pub base_url: Option<String>,
    pub paths: Option<PathMap>,
}
