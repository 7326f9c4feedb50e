//! The literal arguments of `setup(…)` in a `setup.py`.

use super::project::{Layout, distribution_name};
use super::{last_name, string_content};
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::languages::common::listed;
use crate::paths;
use crate::project::ProjectFact;
use crate::syntax::Node;

/// Declares what the script at `path` says about its project, if it sets one up.
pub(super) fn declare(out: &mut Builder, path: &str, root: Node<'_>) {
    let Some(call) = root.descendants().find(|node| is_setup_call(*node)) else {
        return;
    };
    let mut layout = Layout::of_file(path);
    for argument in listed(call, "arguments") {
        let Some(value) = argument.field("value") else {
            continue;
        };
        match argument.field_text("name") {
            "name" => layout.project.name = distribution_name(literal(value).unwrap_or_default()),
            "version" => {
                layout.distribution.version = literal(value).unwrap_or_default().to_owned();
            }
            "install_requires" => {
                for requirement in value.children().filter_map(literal) {
                    layout.add_dependency(requirement);
                }
            }
            "package_dir" => {
                for pair in value.children() {
                    if let Some(package) = pair.field("key").and_then(literal)
                        && let Some(place) = pair.field("value").and_then(literal)
                    {
                        layout.add_package(package, place);
                    }
                }
            }
            _ => {}
        }
    }
    let key = Key::shared(Slot::PythonProject, paths::folder_of(path), "");
    let (project, distribution) = layout.finish();
    let fact = ProjectFact::Python(project);
    out.state(key, Statement::Project(Box::new(fact)));
    let published = Statement::Distribution(Box::new(distribution));
    out.state(Key::of_distributions(), published);
}

fn is_setup_call(node: Node<'_>) -> bool {
    let name = node.field("function").and_then(last_name);
    name.is_some_and(|name| name.text() == "setup")
}

/// The text of a plain string, which may be empty.
fn literal(node: Node<'_>) -> Option<&str> {
    if matches!(node.text(), "''" | "\"\"") {
        return Some("");
    }
    string_content(node).map(Node::text)
}
