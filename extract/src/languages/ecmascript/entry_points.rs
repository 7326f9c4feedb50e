//! From a subpath of a package to its source, though `package.json` mostly names built files.

use super::conditions::Conditions;
use super::files::module_at;
use super::packages::from_package;
use super::tsconfig::Project;
use crate::link::{Item, Resolver};
use crate::paths;

/// Folders that builds write to. Unless a config says better, their files stand for those in `src`.
const OUTPUT_FOLDERS: [&str; 5] = ["dist", "lib", "build", "out", "esm"];
/// The configs that a package is usually built with.
const BUILD_CONFIGS: [&str; 5] = [
    "tsconfig.build.json",
    "tsconfig.json",
    "tsconfig.lib.json",
    "tsconfig.esm.json",
    "tsconfig.cjs.json",
];

/// The module that the file at `from` gets for `subpath` of the package in `folder`.
pub(super) fn in_package(
    resolver: &mut Resolver<'_>,
    from: &str,
    folder: &str,
    subpath: &str,
    conditions: Conditions<'_>,
) -> Option<Item> {
    let exported = from_package(resolver, folder, |package| {
        Some(conditions.targets(package, subpath))
    });
    // A folder that is linked by its path needs no `package.json`.
    let mut targets = exported.unwrap_or(Some(Vec::new()))?;
    let in_src = format!("src/{subpath}");
    if targets.is_empty() {
        if subpath == "." {
            targets = main_targets(resolver, folder, conditions);
        }
        targets.extend([subpath.to_owned(), in_src]);
    } else if targets.iter().any(|target| is_script(target)) {
        // `exports` overrules `main`. What is left are guesses at the source of a bundle.
        if subpath == "." {
            targets.extend(from_package(resolver, folder, |package| {
                package.entry_points.get("source").cloned()
            }));
        }
        targets.extend([in_src, subpath.to_owned()]);
    }
    first_source(resolver, from, folder, &targets)
}

/// What the fields such as `main` name in the package in `folder`, best first.
pub(super) fn main_targets(
    resolver: &mut Resolver<'_>,
    folder: &str,
    conditions: Conditions<'_>,
) -> Vec<String> {
    let fields = if conditions.is_require {
        ["source", "main", "module", "types", "typings"]
    } else {
        ["source", "module", "main", "types", "typings"]
    };
    let targets = from_package(resolver, folder, |package| {
        let named = fields
            .iter()
            .filter_map(|field| package.entry_points.get(*field));
        Some(named.cloned().collect())
    });
    targets.unwrap_or_default()
}

/// The module behind the first of `targets` that has one, in the package in `folder`.
pub(super) fn first_source(
    resolver: &mut Resolver<'_>,
    from: &str,
    folder: &str,
    targets: &[String],
) -> Option<Item> {
    if targets.is_empty() {
        return None;
    }
    let builds = builds_of(resolver, folder);
    targets.iter().find_map(|target| {
        let place = paths::follow(folder, target)?;
        let built = as_script(&place);
        let mut places: Vec<_> = builds
            .iter()
            .filter_map(|build| build.source_of(&built))
            .collect();
        places.extend(usual_sources(target).filter_map(|source| paths::follow(folder, &source)));
        places.push(place);
        places
            .iter()
            .find_map(|place| module_at(resolver, from, place))
    })
}

/// Whether `target` is code, and not a style sheet or data.
fn is_script(target: &str) -> bool {
    matches!(
        paths::extension(target),
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts"
    )
}

fn builds_of(resolver: &mut Resolver<'_>, folder: &str) -> Vec<Project> {
    let mut builds = Vec::new();
    for name in BUILD_CONFIGS {
        let Some(project) = Project::load(resolver, &paths::child(folder, name)) else {
            continue;
        };
        let beside: Vec<_> = project
            .references()
            .filter(|path| paths::folder_of(path) == folder)
            .collect();
        builds.push(project);
        builds.extend(
            beside
                .iter()
                .filter_map(|path| Project::load(resolver, path)),
        );
    }
    builds
}

/// The script that is built beside a declaration file. Any other path stays as it is.
fn as_script(path: &str) -> String {
    for (declaration, script) in [(".d.ts", ".js"), (".d.mts", ".mjs"), (".d.cts", ".cjs")] {
        if let Some(stem) = path.strip_suffix(declaration) {
            return [stem, script].concat();
        }
    }
    path.to_owned()
}

/// The places under `src` that a built file such as `dist/esm/util.d.ts` may come from.
fn usual_sources(target: &str) -> impl Iterator<Item = String> {
    let built = target.trim_start_matches("./").split_once('/');
    let inside = built.filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder));
    let stem = inside.map(|(_, inside)| paths::without_extension(inside).trim_end_matches(".d"));
    let suffixes = std::iter::successors(stem, |rest| Some(rest.split_once('/')?.1));
    suffixes.take(2).map(|rest| format!("src/{rest}"))
}
