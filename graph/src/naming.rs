//! What names mean: in questions, in documents, and for telling tests from other code.

use std::borrow::Borrow;

use crate::{NodeId, Symbol};

/// The parts of a name that is qualified with `.` or `::`.
pub fn segments(qualified: &str) -> Vec<&str> {
    each_segment(qualified).collect()
}

fn each_segment(qualified: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts = qualified
        .strip_prefix("crate::")
        .unwrap_or(qualified)
        .split(['.', ':']);
    parts.filter(|part| !part.is_empty())
}

/// The symbols whose qualified names end with `wanted`. Failing that, those that have its parts
/// in order, which is how a re-export such as `db.Model` relates to `db.base.Model`.
pub fn best_qualified(symbols: Vec<Symbol>, wanted: &[&str]) -> Vec<Symbol> {
    best_qualified_among(symbols, wanted)
}

/// [`best_qualified`] for symbols that may be borrowed.
pub fn best_qualified_among<S: Borrow<Symbol>>(
    symbols: impl IntoIterator<Item = S>,
    wanted: &[&str],
) -> Vec<S> {
    let (exact, mut others): (Vec<S>, _) = symbols.into_iter().partition(|symbol| {
        let mut parts = each_segment(&symbol.borrow().qualified_name).rev();
        let mut wanted = wanted.iter().rev();
        wanted.all(|wanted| parts.next() == Some(wanted))
    });
    if !exact.is_empty() {
        return exact;
    }
    others.retain(|symbol| {
        let mut parts = each_segment(&symbol.borrow().qualified_name);
        wanted
            .iter()
            .all(|wanted| parts.any(|part| part == *wanted))
    });
    others
}

/// Whether `file` is named like `CartTest.java`.
fn is_test_class(file: &str) -> bool {
    const ENDINGS: [&str; 4] = ["Test", "Tests", "TestCase", "IT"];
    file.rsplit_once('.').is_some_and(|(stem, extension)| {
        matches!(extension, "java" | "kt" | "cs" | "php" | "swift" | "scala")
            && ENDINGS.iter().any(|ending| stem.ends_with(ending))
    })
}

/// Whether `node` is test code, going by the conventions for paths and names.
pub fn is_test(node: &NodeId) -> bool {
    is_test_path(&node.path) || is_test_symbol(&node.symbol)
}

/// Whether the symbol with this id within its file, or one around it, is named as a test.
pub fn is_test_symbol(symbol: &str) -> bool {
    symbol.split('.').any(is_test_name)
}

/// Whether the file at `path` is a test, or is kept with tests.
pub fn is_test_path(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(is_test_folder) || is_test_file(file)
}

/// Whether a folder of this name holds tests, or their data.
pub fn is_test_folder(folder: &str) -> bool {
    let is_usual = matches!(
        folder,
        "test" | "tests" | "__tests__" | "e2e" | "cypress" | "testdata" | "unittests"
    );
    let is_of_flutter = matches!(folder, "integration_test" | "test_driver");
    // These are .NET's projects, such as `Shop.UnitTests`, and Gradle's source sets.
    is_usual || is_of_flutter || folder.ends_with("Tests") || folder.ends_with("Test")
}

/// Whether a file of this name is a test, wherever it lies.
pub fn is_test_file(file: &str) -> bool {
    let marks_tests =
        |word: &str| matches!(word, "test" | "tests" | "spec" | "conftest" | "unittest");
    is_test_class(file) || file.contains(".cy.") || file.split(['.', '_', '-']).any(marks_tests)
}

fn is_test_name(name: &str) -> bool {
    name == "tests" || name.starts_with("test_")
}
