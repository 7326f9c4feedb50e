//! From an import's specifier to a file, as TypeScript and bundlers go.

use rustc_hash::FxHashSet;

use super::project::{PathMap, mapped};
use super::{Package, TsConfig};
use crate::declaration::{Key, Slot};
use crate::languages::nearest;
use crate::link::{Item, Resolver};
use crate::paths;
use crate::project::ProjectFact;

const ENDINGS: [&str; 8] = [
    ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".d.ts", ".vue",
];
/// Folders that builds write to. Their files stand for those under `src`.
const OUTPUT_FOLDERS: [&str; 5] = ["dist", "lib", "build", "out", "esm"];

pub(super) fn resolve(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let specifier = specifier.split('?').next().unwrap_or(specifier);
    if specifier.starts_with('.') {
        let place = paths::follow(paths::folder_of(from), specifier)?;
        let names_a_folder = specifier.ends_with(['/', '.']);
        if !names_a_folder && let Some(file) = file_at(resolver, from, &place) {
            return Some(file);
        }
        return index_in(resolver, from, &place)
            .or_else(|| in_package(resolver, from, &place, "."));
    }
    through_tsconfig(resolver, from, specifier).or_else(|| {
        let (folder, subpath) = package_for(resolver, from, specifier)?;
        in_package(resolver, from, &folder, &subpath)
    })
}

fn module_at(resolver: &mut Resolver<'_>, from: &str, place: &str) -> Option<Item> {
    file_at(resolver, from, place).or_else(|| index_in(resolver, from, place))
}

fn index_in(resolver: &mut Resolver<'_>, from: &str, folder: &str) -> Option<Item> {
    file_at(resolver, from, &paths::child(folder, "index"))
}

fn file_at(resolver: &mut Resolver<'_>, from: &str, place: &str) -> Option<Item> {
    let stem = paths::without_extension(place);
    let (stem, endings): (_, &[&str]) = match paths::extension(place) {
        "ts" | "tsx" | "mts" | "cts" => (place, &[""]),
        "vue" | "svelte" | "astro" | "html" if let Some(file) = resolver.file(place) => {
            return Some(file);
        }
        "js" | "jsx" => (stem, &[".ts", ".tsx", ".js", ".jsx", ".d.ts"]),
        "mjs" => (stem, &[".mts", ".mjs", ".d.mts"]),
        "cjs" => (stem, &[".cts", ".cjs", ".d.cts"]),
        _ => (place, &ENDINGS),
    };
    let mut endings = endings.to_vec();
    // JavaScript takes the JavaScript file where there is one, and TypeScript its source.
    if paths::extension(from).contains("js") {
        endings.sort_by_key(|ending| !ending.contains("js"));
    }
    endings
        .into_iter()
        .find_map(|ending| resolver.file(&[stem, ending].concat()))
}

/// `baseUrl` and `paths` after inheritance, each with the folder of the config that set it.
#[derive(Default)]
struct Options {
    base_url: Option<String>,
    paths: Option<(String, PathMap)>,
}

impl Options {
    /// The paths that `specifier` may stand for, likeliest first.
    fn places(&self, specifier: &str) -> Vec<String> {
        let mut places = Vec::new();
        if let Some((folder, map)) = &self.paths {
            let base = self.base_url.as_ref().unwrap_or(folder);
            for target in mapped(map, specifier) {
                places.extend(paths::follow(base, &target));
            }
        }
        if let Some(base) = &self.base_url {
            places.extend(paths::follow(base, specifier));
        }
        places
    }
}

fn through_tsconfig(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let names = |folder| ["tsconfig.json", "jsconfig.json"].map(|name| paths::child(folder, name));
    let mut candidates = paths::folders_above(from).flat_map(names);
    let (path, config) = candidates.find_map(|path| config_at(resolver, path))?;
    // A config may only list others beside it, which hold the options.
    let folder = paths::folder_of(&path);
    let listed = config
        .references
        .iter()
        .filter_map(|listed| paths::follow(folder, listed))
        .filter(|listed| listed.ends_with(".json"));
    for path in std::iter::once(path.clone()).chain(listed) {
        for place in inherited_options(resolver, path).places(specifier) {
            if let Some(module) = module_at(resolver, from, &place) {
                return Some(module);
            }
        }
    }
    None
}

fn inherited_options(resolver: &mut Resolver<'_>, path: String) -> Options {
    let mut options = Options::default();
    let own_folder = paths::folder_of(&path).to_owned();
    let mut waiting = Vec::from_iter(config_at(resolver, path));
    let mut seen = FxHashSet::default();
    while let Some((path, config)) = waiting.pop() {
        // Configs can extend each other in a circle.
        if !seen.insert(path.clone()) {
            continue;
        }
        let folder = paths::folder_of(&path);
        // `${configDir}` is the folder of the config that the chain started from.
        let to_root = "../".repeat(paths::folders_above(&path).count() - 1);
        let expand = |text: &str| text.replace("${configDir}", &format!("{to_root}./{own_folder}"));
        if options.base_url.is_none() {
            options.base_url = config
                .base_url
                .and_then(|base| paths::follow(folder, &expand(&base)));
        }
        if options.paths.is_none()
            && let Some(mut map) = config.paths
        {
            for target in map.iter_mut().flat_map(|(_, targets)| targets) {
                *target = expand(target);
            }
            options.paths = Some((folder.to_owned(), map));
        }
        // The last of a list is the strongest, and comes off the stack first.
        for base in &config.extends {
            waiting.extend(base_config(resolver, &path, base));
        }
    }
    options
}

fn base_config(resolver: &mut Resolver<'_>, from: &str, base: &str) -> Option<(String, TsConfig)> {
    let place = if base.starts_with('.') {
        paths::follow(paths::folder_of(from), base)?
    } else {
        let (folder, subpath) = package_for(resolver, from, base)?;
        paths::follow(&folder, &subpath)?
    };
    let choices = [
        format!("{place}.json"),
        paths::child(&place, "tsconfig.json"),
    ];
    [place]
        .into_iter()
        .chain(choices)
        .find_map(|path| config_at(resolver, path))
}

fn config_at(resolver: &mut Resolver<'_>, path: String) -> Option<(String, TsConfig)> {
    let config = resolver.project_file(&path, |fact| match fact {
        ProjectFact::TsConfig(config) => Some(config.clone()),
        _ => None,
    });
    Some((path, config?))
}

fn package_at(resolver: &mut Resolver<'_>, folder: &str) -> Option<Package> {
    resolver.project_file(&paths::child(folder, "package.json"), |fact| match fact {
        ProjectFact::Npm(package) => Some(package.clone()),
        _ => None,
    })
}

/// The folder of the package in this repository that `specifier` names, and the subpath in it.
fn package_for(
    resolver: &mut Resolver<'_>,
    from: &str,
    specifier: &str,
) -> Option<(String, String)> {
    if specifier.starts_with('#') {
        let own = paths::folders_above(from).find(|folder| package_at(resolver, folder).is_some());
        return Some((own?.to_owned(), specifier.to_owned()));
    }
    // The name of a scoped package, `@scope/name`, has a slash of its own.
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    let name_end = specifier.match_indices('/').nth(slashes_in_name);
    let (name, rest) = specifier.split_at(name_end.map_or(specifier.len(), |(end, _)| end));
    let packages = resolver.lookup(Key::shared(Slot::NpmPackage, name, ""));
    let manifest = nearest(from, packages.iter().map(|(path, _)| &**path))?;
    Some((paths::folder_of(manifest).to_owned(), format!(".{rest}")))
}

fn in_package(
    resolver: &mut Resolver<'_>,
    from: &str,
    folder: &str,
    subpath: &str,
) -> Option<Item> {
    let package = package_at(resolver, folder)?;
    let mut targets = mapped(&package.subpaths, subpath);
    if subpath == "." {
        targets.extend(package.entry_points);
    }
    targets.extend([subpath.to_owned(), format!("src/{subpath}")]);
    let places = targets
        .iter()
        .flat_map(|target| sources_of(target).chain([target.clone()]));
    let mut places = places.filter_map(|place| paths::follow(folder, &place));
    places.find_map(|place| module_at(resolver, from, &place))
}

/// The places under `src` that a built file such as `dist/esm/util.d.ts` may come from.
fn sources_of(target: &str) -> impl Iterator<Item = String> {
    let built = target.trim_start_matches("./").split_once('/');
    let inside = built.filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder));
    let stem = inside.map(|(_, inside)| paths::without_extension(inside).trim_end_matches(".d"));
    let suffixes = std::iter::successors(stem, |rest| Some(rest.split_once('/')?.1));
    suffixes.take(2).map(|rest| format!("src/{rest}"))
}
