//! The top-level modules that installing a Python project gives. Its manifest seldom lists them.

use graph::Name;
use graph::naming::is_test_path;

use crate::declaration::{Key, Slot};
use crate::distribution::{Distribution, Ecosystem, Offer};
use crate::link::Declarations;
use crate::paths;
use crate::project::ProjectFact;

/// Folders beside a project's package that aren't installed, even if they are packages too.
const UNINSTALLED_FOLDERS: [&str; 7] = [
    "benchmarks",
    "doc",
    "docs",
    "example",
    "examples",
    "scripts",
    "tools",
];

/// A `setup.py` may compute its name. Any other file without one only holds settings.
pub(super) fn is_project(manifest: &str, distribution: &Distribution) -> bool {
    !distribution.name.is_empty() || paths::file_name(manifest) == "setup.py"
}

/// What the `project` of this name in `folder` offers. `sources` are sorted.
pub(super) fn of(
    declarations: &dyn Declarations,
    folder: &str,
    project: &str,
    sources: &[Name],
) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut roots = vec![folder.to_owned(), paths::child(folder, "src")];
    let key = Key::shared(Slot::PythonProject, folder, "");
    for (_, declaration) in declarations.lookup(key.hash()) {
        let Some(ProjectFact::Python(layout)) = declaration.project_fact() else {
            continue;
        };
        for (package, place) in &layout.package_folders {
            if package.is_empty() {
                roots.push(place.clone());
            } else if !package.contains('/') {
                offers.push(offer(package, place, false));
            }
        }
    }
    for root in roots {
        let start = paths::child(&root, "");
        let first = sources.partition_point(|path| path.as_str() < start.as_str());
        for path in &sources[first..] {
            let Some(inner) = path.strip_prefix(&start) else {
                break;
            };
            if let Some((top, is_portion)) = top_module(inner, project, root == folder)
                && !is_test_path(path)
            {
                offers.push(offer(top, &paths::child(&root, top), is_portion));
            }
        }
    }
    offers
}

/// The top-level module that the file at `path`, from a folder of modules, shows there to be, and
/// whether it is a namespace. Beside a manifest lies much else, so less counts there.
fn top_module<'a>(path: &'a str, project: &str, is_beside: bool) -> Option<(&'a str, bool)> {
    let module = path.strip_suffix(".py").or(path.strip_suffix(".pyi"))?;
    let (top, rest) = module.split_once('/').unwrap_or((module, ""));
    let is_named_alike = project.split('_').next() == Some(top) || project == top;
    if rest == "__init__" {
        let is_installed = is_named_alike || !UNINSTALLED_FOLDERS.contains(&top);
        return is_installed.then_some((top, false));
    }
    let is_installed = is_named_alike || !is_beside;
    is_installed.then_some((top, !rest.is_empty()))
}

fn offer(module: &str, place: &str, is_portion: bool) -> Offer {
    Offer {
        name: Ecosystem::Python.import_name(module),
        place: place.into(),
        is_portion,
    }
}
