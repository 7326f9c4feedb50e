//! What a file's imports show about the package that it is in, where no `__init__.py` does.

use std::collections::BTreeMap;

use graph::Name;
use graph::naming::is_test_path;

use super::imported_modules;
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::paths;
use crate::syntax::Node;

/// Declares the imports of the file at `path` that may lead through a package around it. Those
/// under `try` or `if` show nothing, as a file that also runs as a script has them there.
pub(super) fn declare(out: &mut Builder, path: &str, root: Node<'_>) {
    // Python puts the folder of a script on its path, and pytest that of a test.
    let may_be_run = is_test_path(path) || root.children().any(is_main_guard);
    let is_around = |top: &str| paths::folder_of(path).split('/').any(|name| name == top);
    // One import for each start is enough, and keeps the list short.
    let mut evidence = BTreeMap::<&str, Name>::new();
    for statement in root.children() {
        for module in imported_modules(statement) {
            let dots = &module[..module.len() - module.trim_start_matches('.').len()];
            let top = module.split('.').next().unwrap_or_default();
            if !dots.is_empty() {
                evidence.insert(dots, dots.into());
            } else if !may_be_run && is_around(top) {
                evidence
                    .entry(top)
                    .or_insert_with(|| submodule(statement, module));
            }
        }
    }
    if !evidence.is_empty() {
        let imports = evidence.into_values().collect();
        out.state(key(path), Statement::Names(imports));
    }
}

/// What `statement` takes from the top-level package of `module`, with `/` for its dots.
fn submodule(statement: Node<'_>, module: &str) -> Name {
    if module.contains('.') || statement.kind() == "import_statement" {
        return module.replace('.', "/").into();
    }
    let item = statement.field("name");
    let name = item.map_or("", |item| item.field("name").unwrap_or(item).text());
    paths::child(module, name).into()
}

/// It lists the dots that the file's relative imports start with, and the modules of the others.
pub(super) fn key(path: &str) -> Key<'_> {
    Key::of_file(path, Slot::PythonOwnPackage)
}

fn is_main_guard(statement: Node<'_>) -> bool {
    statement.kind() == "if_statement" && statement.field_text("condition").contains("__main__")
}
