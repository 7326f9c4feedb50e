//! What project files, such as `Cargo.toml`, say about where imports lead.
//!
//! Declarations store these types. Each language reads and uses its own. Paths start at the
//! repository's root, unless a field says otherwise.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

/// What a project file says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum ProjectFact {
    Cargo(Manifest),
    Npm(Package),
    /// A `pnpm-workspace.yaml`, a `lerna.json` or an `.npmrc`.
    Workspace(Workspace),
    TsConfig(TsConfig),
    Aliases(Aliases),
    Go(GoModule),
    Python(PythonProject),
}

/// A `Cargo.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// The name of its library in code. Empty for a bare workspace.
    pub lib_name: String,
    /// The library's root file, which need not exist.
    pub lib_root: Option<String>,
    /// Whether its edition is 2015. `None` if it takes the edition of its workspace.
    pub is_2015: Option<bool>,
    /// Its default features with those that they turn on, or if it has none, all that it lists.
    pub features: Vec<String>,
    pub dependencies: Dependencies,
    pub workspace: Option<CargoWorkspace>,
    /// What `[patch]` and `[replace]` put in place of packages from elsewhere.
    pub patches: Vec<Dependency>,
}

/// The `[workspace]` table of a `Cargo.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct CargoWorkspace {
    pub is_2015: bool,
    pub dependencies: Dependencies,
}

/// Dependencies by their keys, with `_` for `-`.
pub(crate) type Dependencies = BTreeMap<String, Dependency>;

/// A dependency in a `Cargo.toml`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Dependency {
    /// The package's name, with `_` for `-`.
    pub package: String,
    /// Its `Cargo.toml`, if it is given by a path inside the root.
    pub manifest: Option<String>,
    pub is_inherited: bool,
}

/// Patterns with at most one `*`, each with what it leads to.
pub(crate) type PathMap<T> = Vec<(String, T)>;

/// A `package.json`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Package {
    pub name: String,
    pub version: String,
    /// Whether it has `"type": "module"`.
    pub is_module: bool,
    /// `exports` by subpath, such as `./util`, and `imports`, such as `#util`.
    pub subpaths: PathMap<Export>,
    /// The fields such as `main`, by name. Their paths start at the package.
    pub entry_points: BTreeMap<String, String>,
    pub dependencies: BTreeMap<String, Source>,
    pub workspace: Workspace,
}

/// A value in `exports` or `imports`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Export {
    /// A path from the package, or in `imports` another package.
    Target(String),
    /// Choices in order, each under a condition. An array's are all under `default`.
    Conditional(Vec<(String, Export)>),
    /// `null`, which hides the subpath.
    Hidden,
}

/// Where an npm dependency comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Source {
    Folder(String),
    /// The workspace's package of this name.
    Workspace(String),
    /// The registry, unless the workspace has a version in this range and links it.
    Range(String),
    /// `npm:name@range`: the registry's package of that name, unless pnpm links the workspace's.
    Alias {
        name: String,
        range: String,
    },
    /// Whatever the package that depends on this one has.
    Peer,
    /// A tag, a catalog, a URL or an archive.
    Outside,
}

/// Which packages are installed together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Workspace {
    /// Globs of their folders, from the file's own. One that starts with `!` takes some out.
    pub members: Vec<String>,
    /// Whether pnpm takes a member for a plain range of versions, if the file says.
    pub links_ranges: Option<bool>,
    /// What takes the place of a dependency in all of them.
    pub overrides: BTreeMap<String, Source>,
}

/// A `tsconfig.json`, or a file that one extends. A path may start with `${configDir}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TsConfig {
    /// The specifiers of its bases, as they are written.
    pub extends: Vec<String>,
    pub references: Vec<String>,
    pub files: Option<Vec<String>>,
    pub include: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
    pub base_url: Option<String>,
    /// The config's folder, and targets that start there unless there is a `baseUrl`.
    pub paths: Option<(String, PathMap<Vec<String>>)>,
    pub root_dirs: Option<Vec<String>>,
    pub root_dir: Option<String>,
    pub out_dir: Option<String>,
    pub declaration_dir: Option<String>,
    pub is_composite: Option<bool>,
    /// `module`, in lower case.
    pub module: Option<String>,
    /// `moduleResolution`, in lower case.
    pub resolution: Option<String>,
    pub custom_conditions: Option<Vec<String>>,
}

/// One list of aliases in the config of a bundler, a compiler or a test runner.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Aliases {
    /// The first pattern that fits counts.
    pub patterns: PathMap<Vec<AliasTarget>>,
    /// Folders in which any bare specifier is looked for.
    pub roots: Vec<String>,
    /// Whether it holds only while tests run.
    pub is_for_tests: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum AliasTarget {
    Path(String),
    /// Another bare specifier.
    Package(String),
}

/// A `go.mod` or a `go.work`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct GoModule {
    /// The module path. Empty for a `go.work`.
    pub path: String,
    pub required: BTreeSet<String>,
    /// The replaced modules, each with its folder if that is in the repository.
    pub replaced: BTreeMap<String, Option<String>>,
    /// The folders of a workspace's modules.
    pub used: BTreeSet<String>,
}

/// A `pyproject.toml`, a `setup.py` or the like.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct PythonProject {
    /// Its name and those of its dependencies are in lower case, with `_` between words.
    pub name: String,
    pub dependencies: BTreeSet<String>,
    /// Packages, with `/` for dots, each with its folder. The empty name stands for all of them.
    pub package_folders: Vec<(String, String)>,
}
