//! What a repository's manifests offer to other repositories, and require of them.

mod python_offers;
mod versions;

use std::collections::BTreeSet;

use graph::Name;
use graph::naming::{is_test_folder, is_test_path};

use crate::declaration::{Key, Slot, Statement};
use crate::distribution::{Distribution, Ecosystem, Offer, Required};
use crate::link::Declarations;
use crate::paths;
use crate::project::ProjectFact;

/// Folders whose manifests describe samples or copies, and not what the repository publishes.
const UNPUBLISHED_FOLDERS: [&str; 6] = [
    "__fixtures__",
    "example",
    "examples",
    "fixtures",
    "node_modules",
    "vendor",
];

/// All the manifests of one repository.
#[derive(Debug, Default)]
pub struct Manifests(Vec<(Name, Distribution)>);

/// That one repository requires a package which another publishes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirement {
    /// The manifest that requires it.
    pub manifest: Name,
    /// Its name.
    pub package: String,
    /// What will do.
    pub required: Required,
    /// The version that its own manifest gives, if any.
    pub version: Option<String>,
    ecosystem: Ecosystem,
}

impl Requirement {
    /// Whether `version` will do. It won't if a revision is required, which only git can judge.
    pub fn admits(&self, version: &str) -> bool {
        match &self.required {
            Required::Versions(range) => versions::is_in_range(self.ecosystem, version, range),
            Required::Revision(_) => false,
        }
    }
}

fn is_sample(path: &str) -> bool {
    // A Java package may well be called `example`, so only the folders above `src` count.
    let mut folders = path.split('/').take_while(|folder| *folder != "src");
    folders.any(|folder| UNPUBLISHED_FOLDERS.contains(&folder))
}

/// A package may be called `test`. One that lies below such a folder is a test's sample.
fn is_published(manifest: &str) -> bool {
    let mut above = paths::folder_of(paths::folder_of(manifest)).split('/');
    !is_sample(manifest) && !above.any(is_test_folder)
}

/// Whether the file at `path` is a manifest that says what a repository publishes.
pub fn is_manifest(path: &str) -> bool {
    const NAMES: [&str; 6] = [
        "Cargo.toml",
        "go.mod",
        "package.json",
        "pom.xml",
        "pyproject.toml",
        "setup.cfg",
    ];
    NAMES.contains(&paths::file_name(path)) && is_published(path)
}

impl Manifests {
    /// Those that `declarations` come from.
    pub fn read(declarations: &dyn Declarations) -> Self {
        let mut manifests = Vec::new();
        for (path, declaration) in declarations.lookup(Key::of_distributions().hash()) {
            if let Statement::Distribution(distribution) = declaration.0 {
                manifests.push((path, *distribution));
            }
        }
        manifests.sort_by(|left, right| left.0.cmp(&right.0));
        Self(manifests)
    }

    fn published(&self) -> impl Iterator<Item = &(Name, Distribution)> {
        self.0.iter().filter(|(path, _)| is_published(path))
    }

    /// What the repository offers, sorted by name. `sources` are the sorted paths of its Python files.
    pub fn offers(&self, declarations: &dyn Declarations, sources: &[Name]) -> Vec<Offer> {
        let mut offers = portions(declarations);
        let is_python = |(_, one): &(Name, Distribution)| one.ecosystem == Ecosystem::Python;
        let mut python = self.published().filter(|manifest| is_python(manifest));
        if !python.any(|(path, one)| python_offers::is_project(path, one)) {
            // Such a repository is put on the path by hand, or is a submodule.
            offers.extend(python_offers::of(declarations, "", "", sources));
        }
        for (path, distribution) in self.published() {
            let mut offer = |name: &str, place: &str| {
                if !name.is_empty() {
                    offers.push(Offer {
                        name: distribution.ecosystem.import_name(name),
                        place: place.into(),
                        is_portion: false,
                    });
                }
            };
            match distribution.ecosystem {
                Ecosystem::Cargo => {
                    offer(&distribution.name, path);
                    offer(&library_name(declarations, path), path);
                }
                Ecosystem::Go | Ecosystem::Npm => offer(&distribution.name, paths::folder_of(path)),
                Ecosystem::Python if python_offers::is_project(path, distribution) => {
                    let folder = paths::folder_of(path);
                    offers.extend(python_offers::of(
                        declarations,
                        folder,
                        &distribution.name,
                        sources,
                    ));
                }
                Ecosystem::Python | Ecosystem::Maven => {}
            }
        }
        // Of several projects with one name, the one nearest to the root is the published one.
        offers
            .sort_by_cached_key(|offer| (offer.name.clone(), offer.place.len(), offer.is_portion));
        offers.dedup_by(|later, kept| later.name == kept.name);
        offers
    }

    /// What these manifests require of the packages that `provider` publishes.
    pub fn requirements_on(&self, provider: &Self) -> Vec<Requirement> {
        let mut found = Vec::new();
        for (path, own) in &self.0 {
            for (package, required) in &own.requirements {
                let is_named = |(_, other): &&(Name, Distribution)| {
                    other.ecosystem == own.ecosystem && other.name == *package
                };
                let Some((other_path, other)) = provider.published().find(is_named) else {
                    continue;
                };
                let required = match required {
                    Required::Versions(range) => self.expanded(path, range).map(Required::Versions),
                    Required::Revision(revision) if own.ecosystem == Ecosystem::Go => {
                        Some(Required::Revision(go_revision(other_path, revision)))
                    }
                    Required::Revision(_) => Some(required.clone()),
                };
                found.extend(required.map(|required| Requirement {
                    manifest: path.clone(),
                    package: package.clone(),
                    required,
                    version: provider.version_of(other_path, other),
                    ecosystem: own.ecosystem,
                }));
            }
        }
        found
    }

    /// A release tool puts the real version in place of 0.0.0.
    fn version_of(&self, path: &str, distribution: &Distribution) -> Option<String> {
        let version = self.expanded(path, &distribution.version)?;
        (!version.starts_with("0.0.0")).then_some(version)
    }

    /// `text` of the manifest at `path`, or what it stands for if it is a variable. `None` if that
    /// is empty or unknown.
    fn expanded(&self, path: &str, text: &str) -> Option<String> {
        let mut text = text;
        let mut seen = BTreeSet::new();
        while let Some(name) = text.strip_prefix("${") {
            let name = name.strip_suffix('}')?;
            if !seen.insert(name) {
                return None;
            }
            text = paths::folders_above(path).find_map(|folder| {
                let mut there = self.0.iter();
                there.find_map(|(other, distribution)| {
                    let value = distribution.variables.get(name)?;
                    (paths::folder_of(other) == folder).then_some(value)
                })
            })?;
        }
        (!text.is_empty() && !text.contains("${")).then(|| text.to_owned())
    }
}

/// The name by which code knows the library of the `Cargo.toml` at `path`.
fn library_name(declarations: &dyn Declarations, path: &str) -> String {
    for (_, declaration) in declarations.lookup(Key::of_file(path, Slot::Project).hash()) {
        if let Some(ProjectFact::Cargo(manifest)) = declaration.project_fact() {
            return manifest.lib_name.clone();
        }
    }
    String::new()
}

/// The namespaces that the files which are no tests add to, such as Java's packages. No manifest
/// lists these.
fn portions(declarations: &dyn Declarations) -> Vec<Offer> {
    let mut names = BTreeSet::new();
    for (path, declaration) in declarations.lookup(Key::of_portions().hash()) {
        if let Statement::Names(own) = declaration.0
            && !is_test_path(&path)
            && !is_sample(&path)
        {
            names.extend(own);
        }
    }
    let offer = |name| Offer {
        name,
        place: Name::default(),
        is_portion: true,
    };
    names.into_iter().map(offer).collect()
}

/// The commit or tag that `version` stands for, of the module whose `go.mod` is at `path`.
fn go_revision(path: &str, version: &str) -> String {
    const HASH_LENGTH: usize = 12;
    let version = version.trim_end_matches("+incompatible");
    if let Some((_, hash)) = version.rsplit_once('-')
        && hash.len() == HASH_LENGTH
        && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        return hash.to_owned();
    }
    // The tags of a module in a folder start with that, but for a folder of a major version.
    let mut folder = paths::folder_of(path);
    if version.split('.').next() == Some(paths::file_name(folder)) {
        folder = paths::folder_of(folder);
    }
    paths::child(folder, version)
}
