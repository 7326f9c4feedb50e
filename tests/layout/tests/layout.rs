//! Holds the workspace to the rules, and shows on small crates that each rule can fail.

#![allow(clippy::unwrap_used)]

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use layout::{dense_idioms, module_cycles};
use tempfile::TempDir;

fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn report(findings: &[impl Display]) -> String {
    findings.iter().map(|found| format!("{found}\n")).collect()
}

#[test]
fn the_workspace_has_no_module_cycles() {
    let cycles = module_cycles(&workspace_root()).unwrap();
    assert!(
        cycles.is_empty(),
        "Move what these modules share into a module of its own:\n\n{}",
        report(&cycles)
    );
}

#[test]
fn the_workspace_has_no_dense_idioms() {
    let idioms = dense_idioms(&workspace_root()).unwrap();
    assert!(idioms.is_empty(), "\n{}", report(&idioms));
}

/// Writes a workspace with the one member `tea`, whose `src` holds `files`.
fn workspace(files: &[(&str, &str)]) -> TempDir {
    let root = TempDir::new().unwrap();
    let manifest = "[workspace]\nmembers = [\"tea\"]";
    fs::write(root.path().join("Cargo.toml"), manifest).unwrap();
    for (name, text) in files {
        let path = root.path().join("tea/src").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

#[track_caller]
fn check_cycles(source: &str, expected: &[&str]) {
    let root = workspace(&[("lib.rs", source)]);
    let cycles = module_cycles(root.path()).unwrap();
    let found: Vec<_> = cycles.iter().map(|cycle| cycle.modules.join(" ")).collect();
    assert_eq!(found, expected, "{source}");
}

/// Checks a crate in which `a` uses `b`, so that any use of `a` in the body of `b` closes a cycle.
#[track_caller]
fn check_body_of_b(body: &str, expected: &[&str]) {
    let source = format!(
        "pub use a::{{A, A as Renamed, Made}};
         pub use a::inner::*;
         pub struct Root;
         mod a {{
             use crate::b::B;
             pub struct A;
             make!(Made);
             pub use std::fmt::Debug;
             pub mod inner {{ pub struct Inner; }}
         }}
         mod b {{ pub struct B; {body} }}"
    );
    check_cycles(&source, expected);
}

#[test]
fn every_way_to_name_a_sibling_counts() {
    for body in [
        "use crate::a::A;",
        "use super::{a::{self}};",
        "use crate::a::*;",
        "fn f() { use crate::a::A; }",
        "fn f() { crate::a::A::new(); }",
        "fn f(_: Vec<super::a::A>) {}",
        "fn f() { matches!(x, crate::a::A { .. } if y); }",
        "mod below { use super::super::a::A; }",
        "#[cfg(not(test))] use crate::a::A;",
    ] {
        check_body_of_b(body, &["a b"]);
    }
}

#[test]
fn a_name_counts_for_the_module_that_defines_it() {
    for body in [
        "use crate::A;",
        "use crate::Renamed;",
        "use crate::Made;",
        "use crate::Inner;",
        "use super::*; fn f(_: Inner) {}",
    ] {
        check_body_of_b(body, &["a b"]);
    }
    check_body_of_b("use crate::a::Debug;", &[]);
}

#[test]
fn a_child_may_use_the_items_of_its_parent() {
    check_body_of_b("use crate::Root;", &[]);
    check_body_of_b("use super::*; fn f(a: Root) { a; }", &[]);
}

#[test]
fn test_code_is_left_out() {
    for body in [
        "#[cfg(test)] mod tests { use crate::A; }",
        "#[cfg(all(unix, test))] mod in_a_file;",
        "#[cfg(test)] use crate::A;",
        "impl B { #[cfg(test)] fn f(_: crate::A) {} }",
    ] {
        check_body_of_b(body, &[]);
    }
}

#[test]
fn long_cycles_and_nested_ones_are_found() {
    check_cycles(
        "mod a { use crate::b; } mod b { use crate::c; } mod c { use crate::a; }
         mod d { use crate::a; mod x { use super::y; } mod y { use super::x; } }",
        &["a b c", "d::x d::y"],
    );
}

#[test]
fn globs_that_import_each_other_end_the_search() {
    check_cycles(
        "mod a { pub use crate::b::*; fn f(_: Unknown) {} } mod b { pub use crate::a::*; }",
        &["a b"],
    );
}

#[test]
fn a_report_lists_the_imports_that_form_the_cycle() {
    let root = workspace(&[
        ("lib.rs", "mod cup; mod pot; pub use cup::Cup;"),
        ("cup.rs", "pub struct Cup;\nuse crate::pot::Pot;"),
        ("pot/mod.rs", "mod spout; pub struct Pot;"),
        ("pot/spout.rs", "use crate::Cup;\nfn pour(_: Cup) {}"),
    ]);
    assert_eq!(
        report(&module_cycles(root.path()).unwrap()),
        "tea/src/lib.rs: cycle of cup, pot
  cup -> pot
    tea/src/cup.rs:2 uses pot::Pot
  pot -> cup
    tea/src/pot/spout.rs:1 uses cup::Cup

"
    );
}

#[test]
fn source_that_cannot_be_read_is_an_error() {
    for (files, named) in [
        (("lib.rs", "mod gone;"), "gone/mod.rs"),
        (("lib.rs", "\nfn {}"), "tea/src/lib.rs:2"),
        (("other.rs", ""), "`tea` has neither"),
    ] {
        let error = module_cycles(workspace(&[files]).path()).unwrap_err();
        assert!(error.to_string().contains(named), "{error}");
    }
}

fn lines_with_idioms(statement: &str) -> Vec<usize> {
    let root = workspace(&[("lib.rs", &format!("fn f() {{\n{statement}\n}}"))]);
    let idioms = dense_idioms(root.path()).unwrap();
    idioms.iter().map(|idiom| idiom.line).collect()
}

#[test]
fn dense_idioms_are_found() {
    for statement in [
        "let (a, b) = (1, 2);",
        "let (a, b): (u8, u8) = (1, 2);",
        "(p.x, p.y) = (1, 2);",
        "match () { () if a => 1, () => 2 }",
        "match a { true => 1, false => 2 }",
        "match a { true => 1, _ => 2 }",
        "a.filter(|_| b);",
        "a.filter(|()| b);",
        "a.filter(|_unused| b);",
        "a.extend(b.then(|| 1));",
        "a.extend(b.then_some(1));",
        "assert!(a.filter(|_| b).is_some());",
    ] {
        assert_eq!(lines_with_idioms(statement), [2], "{statement}");
    }
}

#[test]
fn their_plain_relatives_pass() {
    for statement in [
        "let (a, b) = pair();",
        "let pair = (1, 2);",
        "let (Some(a), Some(b)) = (x, y) else { return };",
        "match (a, b) { (true, false) => 1, _ => 2 }",
        "a.filter(|(_, b)| *b);",
        "a.extend(b.iter().filter_map(|c| c.then_some(1)));",
        "let text = \"let (a, b) = (1, 2);\";",
    ] {
        assert!(lines_with_idioms(statement).is_empty(), "{statement}");
    }
}
