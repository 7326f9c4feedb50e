//! Which `tsconfig.json` a file belongs to, and what that says once `extends` is followed.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::conditions::Conditions;
use super::packages::{self, from_package};
use super::project::CONFIG_DIR;
use super::wildcards::best_fit;
use crate::languages::places::{fits_glob, inside};
use crate::link::{Item, Question, Resolver, Value};
use crate::paths;
use crate::project::{ProjectFact, TsConfig};

/// A config, with all that it inherits.
pub(super) struct Project {
    pub folder: String,
    config: TsConfig,
}

impl Project {
    pub fn load(resolver: &mut Resolver<'_>, path: &str) -> Option<Self> {
        let mut config = config_at(resolver, path)?;
        let mut waiting = bases(resolver, path, &config);
        let mut seen = FxHashSet::default();
        // The last of a list is the strongest, and comes off the stack first.
        while let Some(base_path) = waiting.pop() {
            // Configs can extend each other in a circle.
            if seen.insert(base_path.clone())
                && let Some(base) = config_at(resolver, &base_path)
            {
                waiting.extend(bases(resolver, &base_path, &base));
                config = inherit(config, base);
            }
        }
        let folder = paths::folder_of(path).to_owned();
        Some(Self { folder, config })
    }

    /// The projects whose options may hold for `file`. There are several only if none includes it.
    pub fn all_for(resolver: &mut Resolver<'_>, file: &str) -> Vec<Self> {
        // No specifier has this character, so the question is no import's.
        let question = Question::Import(file.into(), "\0tsconfig".into());
        let configs = resolver.ask(question, |resolver| {
            let paths = configs_for(resolver, file).into_iter();
            paths.map(|path| Value::from(Item::file(path))).collect()
        });
        let paths = configs.iter().map(|config| &config.item.path);
        paths
            .filter_map(|path| Self::load(resolver, path))
            .collect()
    }

    /// The paths of the configs that it refers to.
    pub fn references(&self) -> impl Iterator<Item = String> {
        self.config
            .references
            .iter()
            .map(|place| match paths::extension(place) {
                "json" => place.clone(),
                _ => paths::child(place, "tsconfig.json"),
            })
    }

    fn expand(&self, place: &str) -> Option<String> {
        match place.strip_prefix(CONFIG_DIR) {
            Some(rest) => paths::follow(&self.folder, rest.trim_start_matches('/')),
            None => Some(place.to_owned()),
        }
    }

    fn expand_all(&self, places: Option<&Vec<String>>) -> Vec<String> {
        let places = places.into_iter().flatten();
        places.filter_map(|place| self.expand(place)).collect()
    }

    /// Its `include`, which is its whole folder if it has no `files` either.
    fn included(&self) -> Vec<String> {
        if self.config.include.is_none() && self.config.files.is_none() {
            return vec![self.folder.clone()];
        }
        self.expand_all(self.config.include.as_ref())
    }

    fn includes(&self, file: &str) -> bool {
        let covers = |glob: &String| {
            // Only a glob whose last part is a plain name takes in a whole folder.
            let may_be_folder = !paths::file_name(glob).contains('*');
            fits_glob(glob, file) || (may_be_folder && fits_glob(&format!("{glob}/**"), file))
        };
        let files = self.expand_all(self.config.files.as_ref());
        let excluded = self.expand_all(self.config.exclude.as_ref());
        let is_excluded = excluded
            .iter()
            .any(|glob| fits_glob(&format!("{glob}/**"), file));
        files.iter().any(|listed| listed == file)
            || (self.included().iter().any(covers) && !is_excluded)
    }

    /// The paths that a bare `specifier` may stand for, likeliest first.
    pub fn places(&self, specifier: &str) -> Vec<String> {
        let base_url = self
            .config
            .base_url
            .as_ref()
            .and_then(|base| self.expand(base));
        let mut places = Vec::new();
        if let Some((folder, map)) = &self.config.paths
            && let Some((targets, wildcard)) = best_fit(map, specifier)
        {
            for target in targets {
                let target = target.replace('*', wildcard);
                if target.starts_with(CONFIG_DIR) {
                    places.extend(self.expand(&target));
                } else {
                    places.extend(paths::follow(base_url.as_ref().unwrap_or(folder), &target));
                }
            }
        }
        if let Some(base) = &base_url {
            places.extend(paths::follow(base, specifier));
        }
        places
    }

    /// The same place in each of the `rootDirs`, which count as one folder.
    pub fn twins(&self, place: &str) -> Vec<String> {
        let roots = self.expand_all(self.config.root_dirs.as_ref());
        let rests = roots.iter().filter_map(|root| inside(root, place));
        let Some(rest) = rests.min_by_key(|rest| rest.len()) else {
            return Vec::new();
        };
        roots
            .iter()
            .filter_map(|root| paths::follow(root, rest))
            .collect()
    }

    /// Where the source of the file at `built` lies, if this project writes that file.
    pub fn source_of(&self, built: &str) -> Option<String> {
        let outputs = [&self.config.out_dir, &self.config.declaration_dir];
        let mut outputs = outputs.into_iter().flatten();
        let rest = outputs.find_map(|output| inside(&self.expand(output)?, built))?;
        paths::follow(&self.source_root()?, rest)
    }

    /// `rootDir`, which is otherwise the deepest folder that holds all inputs.
    fn source_root(&self) -> Option<String> {
        if let Some(root) = &self.config.root_dir {
            return self.expand(root);
        }
        if self.config.is_composite == Some(true) {
            return Some(self.folder.clone());
        }
        let mut inputs = self.included();
        inputs.extend(self.expand_all(self.config.files.as_ref()));
        // Neither declarations nor data are written out.
        inputs.retain(|input| !input.ends_with(".d.ts") && !input.ends_with(".json"));
        let first = inputs.first()?;
        let is_folder = |folder: &&str| {
            !folder.contains('*') && !folder.ends_with(".ts") && !folder.ends_with(".tsx")
        };
        let root = std::iter::once(&**first)
            .chain(paths::folders_above(first))
            .filter(is_folder)
            .find(|folder| inputs.iter().all(|input| inside(folder, input).is_some()))?;
        Some(root.to_owned())
    }

    /// Whether a TypeScript file's `import` statements become calls of `require`, in a package
    /// that isn't of the type `module`.
    pub fn follows_package_type(&self) -> bool {
        let module = self.config.module.as_deref().unwrap_or_default();
        module.starts_with("node") || module == "commonjs"
    }

    pub fn conditions(&self, is_require: bool) -> Conditions<'_> {
        Conditions {
            is_require,
            is_for_bundler: self.config.resolution.as_deref() == Some("bundler"),
            custom: self.config.custom_conditions.as_deref().unwrap_or_default(),
        }
    }
}

fn inherit(own: TsConfig, base: TsConfig) -> TsConfig {
    TsConfig {
        extends: own.extends,
        references: own.references,
        files: own.files.or(base.files),
        include: own.include.or(base.include),
        exclude: own.exclude.or(base.exclude),
        base_url: own.base_url.or(base.base_url),
        paths: own.paths.or(base.paths),
        root_dirs: own.root_dirs.or(base.root_dirs),
        root_dir: own.root_dir.or(base.root_dir),
        out_dir: own.out_dir.or(base.out_dir),
        declaration_dir: own.declaration_dir.or(base.declaration_dir),
        is_composite: own.is_composite.or(base.is_composite),
        module: own.module.or(base.module),
        resolution: own.resolution.or(base.resolution),
        custom_conditions: own.custom_conditions.or(base.custom_conditions),
    }
}

/// The config that includes `file`, found as an editor does. A file that none includes is most often
/// a test or is imported by one that is included, so it gets those that are nearest.
fn configs_for(resolver: &mut Resolver<'_>, file: &str) -> Vec<String> {
    let names = |folder| ["tsconfig.json", "jsconfig.json"].map(|name| paths::child(folder, name));
    let mut configs = Vec::new();
    for path in paths::folders_above(file).flat_map(names) {
        let Some(project) = Project::load(resolver, &path) else {
            continue;
        };
        if let Some(owner) = owner_among(resolver, &path, &project, file) {
            configs.push(owner);
            break;
        }
        if configs.is_empty() {
            let is_beside = |other: &String| paths::folder_of(other) == project.folder;
            configs.push(path);
            configs.extend(project.references().filter(is_beside));
        }
    }
    configs
}

/// The config that includes `file`, of `project` at `path` and all that it leads to by references.
fn owner_among(
    resolver: &mut Resolver<'_>,
    path: &str,
    project: &Project,
    file: &str,
) -> Option<String> {
    let is_included = project.includes(file);
    let mut waiting: VecDeque<_> = project.references().collect();
    let mut seen = FxHashSet::default();
    // A referenced project keeps its own files. The packages beside this one have none in here.
    while let Some(other) = waiting.pop_front() {
        let is_elsewhere = is_included && inside(paths::folder_of(&other), file).is_none();
        if !is_elsewhere
            && seen.insert(other.clone())
            && let Some(referenced) = Project::load(resolver, &other)
        {
            if referenced.includes(file) {
                return Some(other);
            }
            waiting.extend(referenced.references());
        }
    }
    is_included.then(|| path.to_owned())
}

/// The paths of those configs that the one at `path` extends, and that the repository has.
fn bases(resolver: &mut Resolver<'_>, path: &str, config: &TsConfig) -> Vec<String> {
    let specifiers = config.extends.iter();
    specifiers
        .filter_map(|base| base_path(resolver, path, base))
        .collect()
}

fn base_path(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<String> {
    let mut folder = paths::folder_of(from).to_owned();
    let mut targets = vec![specifier.to_owned()];
    // A path into `node_modules` may lead to a package of the workspace.
    let installed = specifier.rsplit_once("node_modules/").map(|(_, rest)| rest);
    if !specifier.starts_with('.') || installed.is_some() {
        let (name, subpath) = packages::split(installed.unwrap_or(specifier));
        folder = packages::folder_of(resolver, from, name)?;
        let conditions = Conditions {
            is_require: true,
            ..Conditions::default()
        };
        targets = from_package(resolver, &folder, |package| {
            conditions.targets(package, &subpath)
        })?;
        targets.push(subpath);
    }
    targets
        .iter()
        .filter_map(|target| paths::follow(&folder, target))
        .flat_map(|place| {
            [
                place.clone(),
                format!("{place}.json"),
                paths::child(&place, "tsconfig.json"),
            ]
        })
        .find(|path| {
            resolver
                .project_file(path, |fact| as_config(fact).map(|_| ()))
                .is_some()
        })
}

fn config_at(resolver: &mut Resolver<'_>, path: &str) -> Option<TsConfig> {
    resolver.project_file(path, |fact| as_config(fact).cloned())
}

fn as_config(fact: &ProjectFact) -> Option<&TsConfig> {
    match fact {
        ProjectFact::TsConfig(config) => Some(config),
        _ => None,
    }
}
