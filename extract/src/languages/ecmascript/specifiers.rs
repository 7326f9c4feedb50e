//! From an import's specifier to a file, as TypeScript, Node and bundlers go.

use super::conditions::Conditions;
use super::entry_points::{first_source, in_package, main_targets};
use super::files::{file_at, index_in};
use super::packages::{self, from_package, package_around};
use super::tsconfig::Project;
use super::{ES_MODULE, aliases};
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::distribution::Ecosystem;
use crate::languages::nearest;
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::AliasTarget;
use crate::syntax::Node;

/// Declares that the file loads `specifier` with `loader`, which is `require` or `import`. A package
/// may give each another file.
pub(super) fn note_loader(out: &mut Builder, specifier: Node<'_>, loader: &str) {
    if !specifier.text().starts_with('.') {
        let path = out.path.clone();
        let key = Key::new(&path, loader, Slot::Loader, specifier.text());
        out.state(key, Statement::Present);
    }
}

pub(super) fn resolve(resolver: &mut Resolver<'_>, from: &str, written: &str) -> Option<Item> {
    let specifier = written.split('?').next().unwrap_or(written);
    if matches!(specifier.split('/').next(), Some("." | "..")) {
        return relative(resolver, from, specifier);
    }
    let projects = Project::all_for(resolver, from);
    let is_require = is_require(resolver, from, written, projects.first());
    let plain = Conditions {
        is_require,
        ..Conditions::default()
    };
    let conditions = projects
        .first()
        .map_or(plain, |project| project.conditions(is_require));
    let import = Import { from, conditions };
    import.bare(resolver, specifier, &projects)
}

fn relative(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let place = paths::follow(paths::folder_of(from), specifier)?;
    let names_a_folder = specifier.ends_with(['/', '.']);
    if !names_a_folder && let Some(file) = file_at(resolver, from, &place) {
        return Some(file);
    }
    let conditions = Conditions {
        is_require: !is_es_module(resolver, &Item::file(from)),
        ..Conditions::default()
    };
    let import = Import { from, conditions };
    import.folder_at(resolver, &place).or_else(|| {
        let projects = Project::all_for(resolver, from);
        let mut twins = projects.iter().flat_map(|project| project.twins(&place));
        twins.find_map(|twin| import.module_at(resolver, &twin))
    })
}

pub(super) fn is_es_module(resolver: &mut Resolver<'_>, module: &Item) -> bool {
    let key = Key::new(&module.path, &module.id, Slot::Export, ES_MODULE);
    !resolver.lookup(key).is_empty()
}

/// Whether `require` loads `specifier` when the file at `from` runs.
fn is_require(
    resolver: &mut Resolver<'_>,
    from: &str,
    specifier: &str,
    project: Option<&Project>,
) -> bool {
    for loader in ["require", "import"] {
        if !resolver
            .lookup(Key::new(from, loader, Slot::Loader, specifier))
            .is_empty()
        {
            return loader == "require";
        }
    }
    match paths::extension(from) {
        "cts" => true,
        "ts" | "tsx" if project.is_some_and(Project::follows_package_type) => {
            let is_module = package_around(resolver, from)
                .and_then(|folder| from_package(resolver, folder, |own| Some(own.is_module)));
            is_module != Some(true)
        }
        _ => false,
    }
}

/// One import that is being resolved.
struct Import<'a> {
    from: &'a str,
    conditions: Conditions<'a>,
}

impl Import<'_> {
    fn bare(
        &self,
        resolver: &mut Resolver<'_>,
        specifier: &str,
        projects: &[Project],
    ) -> Option<Item> {
        let aliased = aliases::apply(resolver, self.from, specifier);
        // The nearer config counts, and of two in one folder the compiler's.
        let counts = |project: &&Project| {
            aliased.choices.is_empty() || project.folder.len() >= aliased.folder.len()
        };
        let projects = projects.iter().filter(counts);
        if let Some(module) = self.through_projects(resolver, specifier, projects) {
            return Some(module);
        }
        let mut modules = Vec::new();
        for targets in &aliased.choices {
            modules.extend(targets.iter().find_map(|target| match target {
                AliasTarget::Path(place) => self.module_at(resolver, place),
                AliasTarget::Package(other) => self.package(resolver, other),
            }));
        }
        let mut targets = aliased.choices.iter().flatten();
        let is_renamed = targets.any(|target| matches!(target, AliasTarget::Package(_)));
        if !modules.is_empty() || is_renamed {
            return self.nearest_of(modules);
        }
        let mut in_roots = aliased
            .roots
            .iter()
            .filter_map(|root| paths::follow(root, specifier));
        if let Some(module) = in_roots.find_map(|place| self.module_at(resolver, &place)) {
            return Some(module);
        }
        if specifier.starts_with('#') {
            return self.private_subpath(resolver, specifier);
        }
        self.package(resolver, specifier)
    }

    /// What `paths` or `baseUrl` give in the first of `projects` that knows `specifier`. Those in one
    /// folder are equals.
    fn through_projects<'p>(
        &self,
        resolver: &mut Resolver<'_>,
        specifier: &str,
        projects: impl Iterator<Item = &'p Project>,
    ) -> Option<Item> {
        let projects: Vec<_> = projects.collect();
        for equals in projects.chunk_by(|left, right| left.folder == right.folder) {
            let mut modules = Vec::new();
            for project in equals {
                let places = project.places(specifier);
                modules.extend(
                    places
                        .iter()
                        .find_map(|place| self.module_at(resolver, place)),
                );
            }
            if !modules.is_empty() {
                return self.nearest_of(modules);
            }
        }
        None
    }

    /// Of what several configs give, the module that is nearest to the importing file.
    fn nearest_of(&self, mut modules: Vec<Item>) -> Option<Item> {
        modules.sort_by(|left, right| left.path.cmp(&right.path));
        modules.dedup();
        nearest(self.from, modules.iter().map(|module| &*module.path)).map(Item::file)
    }

    fn module_at(&self, resolver: &mut Resolver<'_>, place: &str) -> Option<Item> {
        file_at(resolver, self.from, place).or_else(|| self.folder_at(resolver, place))
    }

    /// What a path to `folder` means: its package's `main`, or else its index.
    fn folder_at(&self, resolver: &mut Resolver<'_>, folder: &str) -> Option<Item> {
        let targets = main_targets(resolver, folder, self.conditions);
        first_source(resolver, self.from, folder, &targets)
            .or_else(|| index_in(resolver, self.from, folder))
            .or_else(|| {
                from_package(resolver, folder, |_| Some(()))?;
                in_package(resolver, self.from, folder, ".", self.conditions)
            })
    }

    fn package(&self, resolver: &mut Resolver<'_>, specifier: &str) -> Option<Item> {
        let (name, subpath) = packages::split(specifier);
        if let Some(folder) = packages::folder_of(resolver, self.from, name) {
            return in_package(resolver, self.from, &folder, &subpath, self.conditions);
        }
        let name = packages::published_name(resolver, self.from, name)?;
        let module = resolver.provided(Ecosystem::Npm, &name, |provider, offer| {
            // Of the importing file, only its extension means anything in another repository.
            let from = paths::child(&offer.place, paths::file_name(self.from));
            in_package(provider, &from, &offer.place, &subpath, self.conditions)
        });
        // A style sheet or a picture has no source to find.
        if module.is_none() && matches!(paths::extension(&subpath), "" | "js" | "mjs" | "cjs") {
            resolver.note_if_provided(Ecosystem::Npm, &name);
        }
        module
    }

    /// A specifier such as `#util`, by the `imports` of the package around the file.
    fn private_subpath(&self, resolver: &mut Resolver<'_>, specifier: &str) -> Option<Item> {
        let folder = package_around(resolver, self.from)?;
        let targets = from_package(resolver, folder, |own| {
            self.conditions.targets(own, specifier)
        })?;
        match targets.first() {
            Some(other) if !other.starts_with('.') => self.package(resolver, other),
            _ => first_source(resolver, self.from, folder, &targets),
        }
    }
}
