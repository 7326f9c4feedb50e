//! What names mean: in questions, in documents, and for telling tests from other code.

use crate::{NodeId, Symbol};

/// The parts of a name that is qualified with `.` or `::`.
pub fn segments(qualified: &str) -> Vec<&str> {
    let parts = qualified
        .strip_prefix("crate::")
        .unwrap_or(qualified)
        .split(['.', ':']);
    parts.filter(|part| !part.is_empty()).collect()
}

/// The symbols whose qualified names end with `wanted`. Failing that, those that have its parts
/// in order, which is how a re-export such as `db.Model` relates to `db.base.Model`.
pub fn best_qualified(symbols: Vec<Symbol>, wanted: &[&str]) -> Vec<Symbol> {
    let (exact, mut others): (Vec<_>, _) = symbols
        .into_iter()
        .partition(|symbol| segments(&symbol.qualified_name).ends_with(wanted));
    if !exact.is_empty() {
        return exact;
    }
    others.retain(|symbol| {
        let mut parts = segments(&symbol.qualified_name).into_iter();
        wanted
            .iter()
            .all(|wanted| parts.any(|part| part == *wanted))
    });
    others
}

/// Whether `file` is named like `CartTest.java`.
fn is_test_class(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(stem, extension)| {
        matches!(extension, "java" | "kt" | "cs" | "php")
            && (stem.ends_with("Test") || stem.ends_with("Tests"))
    })
}

/// Whether `node` is test code, going by the conventions for paths and names.
pub fn is_test(node: &NodeId) -> bool {
    let (folders, file) = node.path.rsplit_once('/').unwrap_or(("", &node.path));
    folders.split('/').any(is_test_folder)
        || is_test_file(file)
        || node.symbol.split('.').any(is_test_name)
}

fn is_test_folder(folder: &str) -> bool {
    matches!(folder, "test" | "tests" | "__tests__" | "Tests") || folder.ends_with(".Tests")
}

fn is_test_file(file: &str) -> bool {
    let marks_tests = |word: &str| matches!(word, "test" | "tests" | "spec" | "conftest");
    is_test_class(file) || file.split(['.', '_', '-']).any(marks_tests)
}

fn is_test_name(name: &str) -> bool {
    name == "tests" || name.starts_with("test_")
}
