//! Finds a file's tests, and adds the rules of their runner: set-up, fixtures and inherited tests.

use graph::naming::{is_test_file, is_test_path};
use graph::reach::Reason;
use graph::{EdgeKind, SymbolKind};
use rustc_hash::FxHashSet;

use super::outline::{Node, Outline};
use super::rule_set::{RuleSet, fact};
use crate::paths;

const TEST_ANNOTATIONS: &[&str] = &[
    "test",
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Fact",
    "Theory",
    "SkippableFact",
    "TestMethod",
    "DataTestMethod",
    "TestCase",
    "TestCaseSource",
    "rstest",
    "test_case",
    "quickcheck",
    "proptest",
    "wasm_bindgen_test",
    "traced_test",
];
/// The starts of annotations that have a method run before or after tests.
const SET_UP_ANNOTATIONS: &[&str] = &[
    "autouse",
    "before",
    "after",
    "Before",
    "After",
    "SetUp",
    "TearDown",
    "OneTime",
    "TestInitialize",
    "TestCleanup",
    "ClassInitialize",
    "ClassCleanup",
    "DataProvider",
    "Parameters",
];
/// The starts of the names of such methods, in lower case and without underscores.
const SET_UP_NAMES: &[&str] = &[
    "setup",
    "teardown",
    "asyncsetup",
    "asyncteardown",
    "pytest",
    "loadtests",
    "testmain",
    "initializeasync",
    "dispose",
];
/// The functions with which a script declares its tests.
const DECLARING_CALLS: [&str; 7] = [
    "describe", "it", "test", "suite", "context", "specify", "Describe",
];
/// A file that is named like a test and has one of these words only helps others.
const HELPER_WORDS: [&str; 8] = [
    "helper", "util", "conftest", "support", "setup", "config", "fixture", "base",
];

/// The tests of one file.
pub(super) struct Cases {
    /// For each node, whether it is a function that is written as a test.
    functions: Vec<bool>,
    /// Whether a runner takes the file up. If not, its tests run only where they are inherited.
    is_collected: bool,
    /// Whether the file is one test as a whole, because its tests are no symbols.
    is_one_test: bool,
}

impl Cases {
    pub fn is_test_function(&self, owner: u32) -> bool {
        self.functions.get(owner as usize) == Some(&true)
    }
}

pub(super) fn find(outline: &Outline<'_>) -> Cases {
    let file_name = paths::file_name(outline.path);
    let is_test_code = is_test_path(outline.path);
    let is_test = |node: &Node<'_>| {
        let is_annotated = !matches!(outline.dialect.name, "python" | "javascript" | "typescript")
            && node.has_annotation(TEST_ANNOTATIONS);
        node.kind.is_function() && (is_annotated || is_test_code && is_named_as_test(outline, node))
    };
    let functions: Vec<_> = outline.nodes.iter().map(is_test).collect();
    let mut tests = outline
        .nodes
        .iter()
        .filter(|node| functions[node.owner as usize]);
    let has_functions = tests.clone().next().is_some();

    let lower_name = file_name.to_lowercase();
    let is_helper = HELPER_WORDS.iter().any(|word| lower_name.contains(word));
    // Swift's tests are always symbols, and Dart's runner starts nothing but a `main`.
    let goes_by_file_name = !matches!(outline.dialect.name, "swift" | "dart");
    let is_named_for_tests =
        is_test_file(file_name) && !is_lone_tests_module(outline) && goes_by_file_name;
    let is_collected = if outline.dialect.name == "python" {
        let stands_alone = |test: &Node<'_>| {
            test.holder.is_none() || outline.node(test.parent).name.starts_with("Test")
        };
        has_functions && (file_name.starts_with("test") || is_named_for_tests)
            || tests.any(stands_alone)
    } else {
        has_functions
    };
    let is_one_test = !has_functions
        && is_test_code
        && (is_named_for_tests && !is_helper || declares_tests(outline));
    Cases {
        functions,
        is_collected,
        is_one_test,
    }
}

/// Whether this is a `tests.py` outside any folder of tests. Django runs only its classes.
fn is_lone_tests_module(outline: &Outline<'_>) -> bool {
    let folder = paths::folder_of(outline.path);
    paths::file_name(outline.path) == "tests.py" && !is_test_path(&paths::child(folder, "a"))
}

fn is_named_as_test(outline: &Outline<'_>, function: &Node<'_>) -> bool {
    let name = function.name;
    if !outline.is_defined_on_load(function) {
        return false;
    }
    match outline.dialect.name {
        "python" => {
            name.starts_with("test")
                && !function.has_annotation(&["fixture"])
                && paths::file_name(outline.path) != "conftest.py"
                && (function.is_member || !is_lone_tests_module(outline))
        }
        "swift" => {
            let takes_nothing = function.arity == Some((0, 0));
            function.is_member && name.starts_with("test") && takes_nothing
        }
        "go" => {
            let starts = ["Test", "Example", "Fuzz", "Benchmark"];
            outline.path.ends_with("_test.go")
                && starts.iter().any(|start| name.starts_with(start))
                && name != "TestMain"
        }
        "java" | "kotlin" | "php" | "ruby" => {
            let is_in_test_file = is_test_file(paths::file_name(outline.path));
            function.is_member && name.starts_with("test") && is_in_test_file
        }
        // LuaUnit runs these. A plain function of such a name may be a helper of a busted spec.
        "lua" => function.is_member && name.starts_with("test"),
        _ => false,
    }
}

/// Whether a file among the tests declares some by calls, or is a program of its own.
fn declares_tests(outline: &Outline<'_>) -> bool {
    match outline.dialect.name {
        "javascript" | "typescript" | "php" | "ruby" | "lua" => {
            outline.references().any(|(call, _)| {
                call.kind == EdgeKind::Calls
                    && !call.is_member
                    && !outline.node(call.owner).has_body()
                    && DECLARING_CALLS.contains(&&*call.name)
            })
        }
        "scala" => is_scala_suite(outline),
        "dart" => {
            let has_main = outline.symbols().iter().any(|symbol| symbol.name == "main");
            has_main && outline.path.ends_with("_test.dart")
        }
        "c" | "cpp" => outline.symbols().iter().any(|symbol| symbol.name == "main"),
        _ => false,
    }
}

/// Whether a Scala file has a class that is named like a suite, or extends one. ScalaTest, MUnit,
/// uTest and specs2 declare tests by calls in its body.
fn is_scala_suite(outline: &Outline<'_>) -> bool {
    const ENDINGS: [&str; 7] = [
        "Spec",
        "SpecLike",
        "Specification",
        "Suite",
        "SuiteLike",
        "SpecDefault",
        "Properties",
    ];
    let names_suite = |name: &str| ENDINGS.iter().any(|ending| name.ends_with(ending));
    outline.references().any(|(parent, _)| {
        let class = outline.node(parent.owner);
        parent.kind == EdgeKind::Extends
            && class.kind == SymbolKind::Class
            && (names_suite(class.name) || names_suite(&parent.name))
    })
}

fn is_set_up(function: &Node<'_>) -> bool {
    let starts = |text: &str, all: &[&str]| all.iter().any(|start| text.starts_with(start));
    let plain_name = function.name.to_lowercase().replace('_', "");
    let mut annotations = function.annotations.iter();
    starts(&plain_name, SET_UP_NAMES) || annotations.any(|name| starts(name, SET_UP_ANNOTATIONS))
}

pub(super) fn add_rules(outline: &Outline<'_>, cases: &Cases, rules: &mut RuleSet) {
    add_folder_rules(outline, cases, rules);
    let has_tests = cases.is_collected || cases.is_one_test;
    let tests = outline
        .symbols()
        .iter()
        .filter(|node| cases.is_test_function(node.owner));
    let holders: FxHashSet<_> = tests.map(|test| test.parent).collect();
    for node in outline.symbols() {
        let used = rules.used(node.owner);
        let scope = node.holder.unwrap_or(rules.used(node.parent));
        let is_test = cases.is_test_function(node.owner);
        if is_test && node.is_member {
            rules.add(fact::all_cases(scope), used, Reason::Certain);
        }
        if is_test && cases.is_collected {
            let started = rules.add_test(node.owner);
            rules.add(started, used, Reason::Certain);
            rules.add(started, fact::set_up(scope), Reason::Certain);
            rules.add(started, fact::set_up(rules.used(0)), Reason::Certain);
        }
        if node.kind.is_function() && !is_test && is_set_up(node) {
            rules.add(fact::set_up(scope), used, Reason::Certain);
        }
        if node.kind == SymbolKind::Class {
            add_class_rules(node, has_tests, holders.contains(&node.owner), rules);
        }
    }
    if cases.is_one_test {
        let started = rules.add_test(0);
        rules.add(started, rules.used(0), Reason::Certain);
        rules.add(started, fact::set_up(rules.used(0)), Reason::Certain);
        for node in outline.symbols() {
            rules.add(started, rules.used(node.owner), Reason::Enclosed);
        }
    }
}

fn add_class_rules(
    class: &Node<'_>,
    is_in_test_file: bool,
    has_own_tests: bool,
    rules: &mut RuleSet,
) {
    let used = rules.used(class.owner);
    for &base in &class.bases {
        rules.add(fact::set_up(used), fact::set_up(base), Reason::Certain);
        rules.add(
            fact::all_cases(used),
            fact::all_cases(base),
            Reason::Certain,
        );
    }
    if !is_in_test_file {
        return;
    }
    rules.add(fact::set_up(used), fact::made(used), Reason::Certain);
    rules.add(fact::set_up(used), used, Reason::Certain);
    if let Some(outer) = class.holder {
        rules.add(fact::set_up(used), fact::set_up(outer), Reason::Certain);
    }
    // The class stands for the tests that it inherits.
    if !class.bases.is_empty() {
        let started = rules.add_test(class.owner);
        // Its own tests would show all that its set-up reaches.
        if !has_own_tests {
            rules.add(started, fact::set_up(used), Reason::Certain);
            rules.add(started, fact::set_up(rules.used(0)), Reason::Certain);
        }
        for &base in &class.bases {
            rules.add(started, fact::all_cases(base), Reason::Certain);
        }
    }
}

/// A Go test is linked with its whole folder, and pytest loads each `conftest.py` above a test.
fn add_folder_rules(outline: &Outline<'_>, cases: &Cases, rules: &mut RuleSet) {
    let loaded = rules.used(0);
    let set_up = fact::set_up(loaded);
    let folder = fact::folder_set_up(paths::folder_of(outline.path));
    let has_tests = cases.is_collected || cases.is_one_test;
    let is_shared = match outline.dialect.name {
        "go" => true,
        "python" => paths::file_name(outline.path) == "conftest.py",
        _ => false,
    };
    if has_tests || is_shared {
        rules.add(set_up, loaded, Reason::Loading);
    }
    if outline.dialect.name == "go" && !outline.path.ends_with("_test.go") {
        return rules.add(folder, loaded, Reason::Loading);
    }
    if is_shared {
        rules.add(folder, set_up, Reason::Certain);
    }
    if has_tests && outline.dialect.name == "go" {
        rules.add(set_up, folder, Reason::Certain);
    }
    if has_tests && outline.dialect.name == "python" {
        for above in paths::folders_above(outline.path) {
            rules.add(set_up, fact::folder_set_up(above), Reason::Certain);
        }
    }
}
