//! Which folder of the repository a package's name stands for, as npm, Yarn and pnpm install it.

use crate::declaration::{Key, Slot};
use crate::languages::nearest;
use crate::languages::places::{fits_glob, inside, nearest_namesake};
use crate::link::Resolver;
use crate::npm_ranges::satisfies;
use crate::paths;
use crate::project::{Package, ProjectFact, Source, Workspace};

const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";
/// The files that can make a folder the root of a workspace. Of several, the first counts.
const WORKSPACE_FILES: [&str; 3] = [PNPM_WORKSPACE, "package.json", "lerna.json"];

/// The modules of Node that need no `node:` before their names.
const BUILT_IN_MODULES: &str = "assert async_hooks buffer child_process cluster console constants \
    crypto dgram diagnostics_channel dns domain events fs http http2 https inspector module net os \
    path perf_hooks process punycode querystring readline repl stream string_decoder timers tls tty \
    url util v8 vm wasi worker_threads zlib";

/// The name of the package in `specifier`, and the subpath, such as `.` or `./util`.
pub(super) fn split(specifier: &str) -> (&str, String) {
    // The name of a scoped package, `@scope/name`, has a slash of its own.
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    let name_end = specifier.match_indices('/').nth(slashes_in_name);
    let (name, rest) = specifier.split_at(name_end.map_or(specifier.len(), |(end, _)| end));
    (name, format!(".{rest}"))
}

/// What `read` takes from the `package.json` in `folder`.
pub(super) fn from_package<T>(
    resolver: &mut Resolver<'_>,
    folder: &str,
    read: impl Fn(&Package) -> Option<T>,
) -> Option<T> {
    resolver.project_file(&paths::child(folder, "package.json"), |fact| match fact {
        ProjectFact::Npm(package) => read(package),
        _ => None,
    })
}

/// The folder of the nearest `package.json` above `file`.
pub(super) fn package_around<'a>(resolver: &mut Resolver<'_>, file: &'a str) -> Option<&'a str> {
    paths::folders_above(file).find(|folder| from_package(resolver, folder, |_| Some(())).is_some())
}

/// Where the nearest `package.json` above `from` that knows `name` gets it from.
pub(super) fn source_of(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Source> {
    paths::folders_above(from).find_map(|folder| {
        from_package(resolver, folder, |package| {
            match package.dependencies.get(name) {
                Some(source) => Some(source.clone()),
                None => (package.name == name).then(|| Source::Folder(folder.to_owned())),
            }
        })
    })
}

/// The folder of the package that the file at `from` calls `name`, if that is in the repository.
pub(super) fn folder_of(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<String> {
    if name.is_empty() {
        return None;
    }
    let mut source = source_of(resolver, from, name);
    if matches!(
        source,
        Some(Source::Range(_) | Source::Alias { .. } | Source::Outside)
    ) {
        source = override_of(resolver, from, name).or(source);
    }
    match source {
        Some(Source::Folder(folder)) => Some(folder),
        Some(Source::Workspace(name)) => member_or_namesake(resolver, from, &name),
        Some(Source::Range(range)) => {
            let (root, folder) = member_in_range(resolver, from, name, &range)?;
            let is_pnpm = from_workspace(resolver, root, &[PNPM_WORKSPACE], |_| Some(())).is_some();
            (!is_pnpm || pnpm_links_ranges(resolver, root)).then_some(folder)
        }
        Some(Source::Alias { name, range }) => {
            let (root, folder) = member_in_range(resolver, from, &name, &range)?;
            pnpm_links_ranges(resolver, root).then_some(folder)
        }
        Some(Source::Peer) => member(resolver, from, name).map(|(_, folder)| folder),
        Some(Source::Outside) => None,
        None if is_built_in(name) => None,
        None => member_or_namesake(resolver, from, name),
    }
}

/// The name in the registry of what the file at `from` calls `name`. `None` if it comes with Node.
pub(super) fn published_name(
    resolver: &mut Resolver<'_>,
    from: &str,
    name: &str,
) -> Option<String> {
    match source_of(resolver, from, name) {
        Some(Source::Alias { name, .. }) => Some(name),
        None if is_built_in(name) || name.contains(':') => None,
        _ => Some(name.to_owned()),
    }
}

fn is_built_in(name: &str) -> bool {
    BUILT_IN_MODULES.split(' ').any(|module| module == name)
}

fn from_workspace<T>(
    resolver: &mut Resolver<'_>,
    root: &str,
    files: &[&str],
    read: impl Fn(&Workspace) -> Option<T>,
) -> Option<T> {
    files.iter().find_map(|name| {
        resolver.project_file(&paths::child(root, name), |fact| match fact {
            ProjectFact::Workspace(workspace) => read(workspace),
            ProjectFact::Npm(package) => read(&package.workspace),
            _ => None,
        })
    })
}

fn override_of(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Source> {
    paths::folders_above(from).find_map(|root| {
        from_workspace(resolver, root, &WORKSPACE_FILES, |workspace| {
            workspace.overrides.get(name).cloned()
        })
    })
}

fn member_globs(resolver: &mut Resolver<'_>, root: &str) -> Option<Vec<String>> {
    from_workspace(resolver, root, &WORKSPACE_FILES, |workspace| {
        (!workspace.members.is_empty()).then(|| workspace.members.clone())
    })
}

/// Whether pnpm is set to take the own packages of the workspace at `root` for plain ranges.
fn pnpm_links_ranges(resolver: &mut Resolver<'_>, root: &str) -> bool {
    let settings = [PNPM_WORKSPACE, ".npmrc", "package.json"];
    from_workspace(resolver, root, &settings, |workspace| {
        workspace.links_ranges
    }) == Some(true)
}

fn member_in_range<'a>(
    resolver: &mut Resolver<'_>,
    from: &'a str,
    name: &str,
    range: &str,
) -> Option<(&'a str, String)> {
    let (root, folder) = member(resolver, from, name)?;
    let version = from_package(resolver, &folder, |package| Some(package.version.clone()))?;
    satisfies(&version, range).then_some((root, folder))
}

/// The root of a workspace around `from` that has a package called `name`, and that package's folder.
fn member<'a>(resolver: &mut Resolver<'_>, from: &'a str, name: &str) -> Option<(&'a str, String)> {
    let namesakes = resolver.lookup(Key::shared(Slot::NpmPackage, name, ""));
    if namesakes.is_empty() {
        return None;
    }
    paths::folders_above(from).find_map(|root| {
        let globs = member_globs(resolver, root)?;
        let members = namesakes.iter().map(|(path, _)| &**path).filter(|path| {
            inside(root, paths::folder_of(path)).is_some_and(|folder| is_member(&globs, folder))
        });
        Some((root, paths::folder_of(nearest(from, members)?).to_owned()))
    })
}

/// Whether `globs` take in `folder`. The workspace's root is always in it.
fn is_member(globs: &[String], folder: &str) -> bool {
    let fits = |glob: &str| {
        let glob = glob.trim_start_matches("./");
        let choice = glob.split_once('{').and_then(|(before, rest)| {
            let (options, after) = rest.split_once('}')?;
            Some((before, options, after))
        });
        let (before, options, after) = choice.unwrap_or((glob, "", ""));
        let mut options = options.split(',');
        options.any(|option| fits_glob(&[before, option, after].concat(), folder))
    };
    let mut exceptions = globs.iter().filter_map(|glob| glob.strip_prefix('!'));
    folder.is_empty() || (globs.iter().any(|glob| fits(glob)) && !exceptions.any(fits))
}

/// Outside any workspace that we can read, a package is taken to be linked in some other way.
fn member_or_namesake(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<String> {
    let namesakes = resolver.lookup(Key::shared(Slot::NpmPackage, name, ""));
    if namesakes.is_empty() {
        return None;
    }
    if paths::folders_above(from).any(|root| member_globs(resolver, root).is_some()) {
        return member(resolver, from, name).map(|(_, folder)| folder);
    }
    let manifest = nearest_namesake(from, namesakes.iter().map(|(path, _)| &**path))?;
    Some(paths::folder_of(manifest).to_owned())
}
