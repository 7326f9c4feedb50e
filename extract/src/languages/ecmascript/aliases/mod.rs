//! The aliases of bundlers and test runners, as far as they can be read without running a config.

mod deno;
mod script;
mod settings;
mod strings;
mod tools;

use graph::naming::is_test_path;

use super::packages::{self, from_package};
use super::project::parse;
use super::wildcards::fit;
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::link::Resolver;
use crate::paths;
use crate::project::{AliasTarget, Aliases, ProjectFact, Source};
use crate::syntax::Node;
use tools::{Config, Tool};

/// Folders in which projects keep the configs for the folder above.
const CONFIG_FOLDERS: [&str; 5] = ["build", "config", "configs", "webpack", ".config"];

/// Whether the file at `path` is a tool's config in JSON.
pub(in crate::languages) fn holds_aliases(path: &str) -> bool {
    let is_json = paths::extension(path) == "json" || paths::file_name(path) == ".babelrc";
    deno::is_config(path) || (is_json && Tool::of_file(path).is_some())
}

/// The aliases in a tool's config in JSON, or in a `package.json`. `None` if `text` is not JSON.
pub(in crate::languages) fn read_aliases(path: &str, text: &str) -> Option<Vec<Aliases>> {
    let json = parse(text)?;
    let folder = paths::folder_of(path);
    if deno::is_config(path) {
        return Some(deno::aliases(folder, &json));
    }
    let read = |tool, json| Config::new(tool, folder, settings::in_json(json)).aliases();
    Some(match Tool::of_file(path) {
        Some(tool) => read(tool, &json),
        None => [
            read(Tool::Jest, &json["jest"]),
            read(Tool::Babel, &json["babel"]),
        ]
        .concat(),
    })
}

/// Declares the aliases in the script at `path`, if that is a tool's config.
pub(super) fn declare(out: &mut Builder, path: &str, root: Node<'_>) {
    let Some(tool) = Tool::of_file(path) else {
        return;
    };
    let own_folder = paths::folder_of(path);
    let mut folders = vec![own_folder];
    if CONFIG_FOLDERS.contains(&paths::file_name(own_folder)) {
        folders.push(paths::folder_of(own_folder));
    }
    for folder in folders {
        let settings = script::settings_in(root, path, folder, &out.hits);
        for list in Config::new(tool, folder, settings).aliases() {
            let statement = Statement::Project(Box::new(ProjectFact::Aliases(list)));
            out.state(Key::shared(Slot::PathAliases, folder, ""), statement);
        }
    }
}

/// What the configs around a file make of a specifier.
#[derive(Default)]
pub(super) struct Aliased<'a> {
    /// The folder that the configs behind `choices` are for.
    pub folder: &'a str,
    /// The targets from each list that has an alias for it.
    pub choices: Vec<Vec<AliasTarget>>,
    /// Folders in which to look for it as it is.
    pub roots: Vec<String>,
}

pub(super) fn apply<'a>(
    resolver: &mut Resolver<'_>,
    from: &'a str,
    specifier: &str,
) -> Aliased<'a> {
    let mut aliased = Aliased::default();
    for folder in paths::folders_above(from) {
        let mut has_build = false;
        let mut for_tests = Vec::new();
        for (path, declaration) in resolver
            .lookup(Key::shared(Slot::PathAliases, folder, ""))
            .iter()
        {
            let Some(ProjectFact::Aliases(list)) = declaration.project_fact() else {
                continue;
            };
            // A package that only happens to be called `config` has no say in the folder above.
            let home = paths::folder_of(path);
            if home != folder && from_package(resolver, home, |_| Some(())).is_some() {
                continue;
            }
            has_build |= !list.is_for_tests;
            aliased.roots.extend_from_slice(&list.roots);
            match targets(list, specifier) {
                Some(targets) if !list.is_for_tests => aliased.choices.push(targets),
                Some(targets)
                    if is_test_path(from) || is_shorthand(resolver, from, specifier, &targets) =>
                {
                    for_tests.push(targets);
                }
                _ => {}
            }
        }
        if aliased.choices.is_empty() {
            aliased.choices = for_tests;
        }
        // A project that is built by itself takes no aliases from those around it.
        let is_own_project = has_build && from_package(resolver, folder, |_| Some(())).is_some();
        if is_own_project || !aliased.choices.is_empty() {
            aliased.folder = folder;
            break;
        }
    }
    aliased
}

/// Whether a test runner's alias for `specifier` shortens a path. Others put a mock in a module's
/// place, which is not what code outside the tests means.
fn is_shorthand(
    resolver: &mut Resolver<'_>,
    from: &str,
    specifier: &str,
    targets: &[AliasTarget],
) -> bool {
    let (name, _) = packages::split(specifier);
    let source = packages::source_of(resolver, from, name);
    let is_ours = matches!(
        source,
        None | Some(Source::Folder(_) | Source::Workspace(_))
    );
    let is_mock = |target: &AliasTarget| match target {
        AliasTarget::Path(place) => is_test_path(place) || place.to_lowercase().contains("mock"),
        AliasTarget::Package(_) => true,
    };
    is_ours && !targets.iter().any(is_mock)
}

fn targets(list: &Aliases, specifier: &str) -> Option<Vec<AliasTarget>> {
    let mut patterns = list.patterns.iter();
    let (targets, rest) =
        patterns.find_map(|(pattern, to)| Some((to, fit(pattern, specifier)?)))?;
    let filled = targets.iter().filter_map(|target| match target {
        AliasTarget::Path(place) => {
            let place = place.replace('*', rest);
            paths::follow("", place.trim_start_matches('/')).map(AliasTarget::Path)
        }
        AliasTarget::Package(name) => Some(AliasTarget::Package(name.replace('*', rest))),
    });
    Some(filled.collect())
}
