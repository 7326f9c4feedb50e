//! Fixtures of several files in one string, each starting at a `//- path` line. A check lists all
//! the edges of its kinds, so it also says which must not exist. `?` marks an inferred edge.

mod aliases;
mod annotations;
mod bundlers;
mod c_names;
mod c_preprocessor;
mod c_uses;
mod components;
mod compounds;
mod csharp_inference;
mod csharp_overloads;
mod csharp_scopes;
mod csharp_uses;
mod dart;
mod deleted_names;
mod ecmascript;
mod ecmascript_imports;
mod file_languages;
mod go_interfaces;
mod go_uses;
mod hooks;
mod import_kinds;
mod imports;
mod inference;
mod java_uses;
mod jvm;
mod jvm_inference;
mod kotlin_calls;
mod kotlin_uses;
mod limits;
mod lua;
mod notebooks;
mod promises;
mod python;
mod python_search;
mod requests;
mod routes;
mod rust;
mod scala;
mod scoped_languages;
mod script_uses;
mod sites;
mod swift;
mod typed_languages;
mod unimported;
mod whole_ecmascript;
mod whole_rust;

use std::collections::{BTreeMap, BTreeSet};

use graph::{Confidence, EdgeKind, Name, Symbol};

use crate::{Declarations, Declared, Extraction, Extractor, Linker};

struct Project(Vec<(Name, Extraction)>);

struct Table(BTreeMap<u64, Vec<Declared>>);

impl Declarations for Table {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        self.0.get(&key).cloned().unwrap_or_default()
    }
}

impl Project {
    fn new(fixture: &str) -> Self {
        let mut extractor = Extractor::default();
        let files = fixture.split("//- ").skip(1).map(|file| {
            let (path, text) = file.split_once('\n').unwrap();
            (path.into(), extractor.extract(path, text).unwrap())
        });
        Self(files.collect())
    }

    fn symbols(&self) -> Vec<&Symbol> {
        let sources = self.0.iter().filter_map(|(_, file)| file.source.as_ref());
        sources.flat_map(|source| &source.symbols).collect()
    }

    fn table(&self) -> Table {
        let mut table = Table(BTreeMap::new());
        for (path, file) in &self.0 {
            for (key, declarations) in &file.declarations {
                let declared = declarations.iter().map(|one| (path.clone(), one.clone()));
                table.0.entry(*key).or_default().extend(declared);
            }
        }
        table
    }

    fn edges(&self, kinds: &[EdgeKind]) -> BTreeSet<String> {
        let table = self.table();
        let symbols: BTreeSet<_> = self
            .symbols()
            .into_iter()
            .map(|symbol| &symbol.id)
            .collect();
        let mut linker = Linker::new(&table);
        let mut found = BTreeSet::new();
        for (path, file) in &self.0 {
            let linked = file
                .source
                .iter()
                .map(|source| linker.link(path, &source.facts));
            for edge in linked.flat_map(|linked| linked.links.edges) {
                for end in [&edge.from, &edge.to] {
                    assert!(end.is_file() || symbols.contains(end), "no symbol {end}");
                }
                if kinds.contains(&edge.kind) {
                    let doubt = if edge.confidence == Confidence::Inferred {
                        "?"
                    } else {
                        ""
                    };
                    found.insert(format!(
                        "{} {} {}{doubt}",
                        edge.from,
                        edge.kind.name(),
                        edge.to
                    ));
                }
            }
        }
        found
    }
}

fn lines(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(|line| line.trim().to_owned())
        .filter(|line| !line.is_empty())
}

#[track_caller]
fn check(kinds: &[EdgeKind], fixture: &str, expected: &str) {
    let found = Project::new(fixture).edges(kinds);
    let expected = lines(expected).collect();
    let missing: Vec<_> = BTreeSet::difference(&expected, &found).collect();
    let extra: Vec<_> = found.difference(&expected).collect();
    assert!(
        found == expected,
        "missing: {missing:#?}\nextra: {extra:#?}"
    );
}

#[track_caller]
fn check_calls(fixture: &str, expected: &str) {
    check(&[EdgeKind::Calls], fixture, expected);
}

#[track_caller]
fn check_imports(fixture: &str, expected: &str) {
    check(&[EdgeKind::Imports], fixture, expected);
}

#[track_caller]
fn check_hierarchy(fixture: &str, expected: &str) {
    use EdgeKind::{Extends, Implements, Overrides};
    check(&[Extends, Implements, Overrides], fixture, expected);
}

/// Expects `lines kind qualified_name | signature | doc` for each symbol, in order.
#[track_caller]
fn check_symbols(fixture: &str, expected: &str) {
    let project = Project::new(fixture);
    let found = project.symbols().into_iter().map(|symbol| {
        let Symbol {
            line,
            end_line,
            qualified_name,
            signature,
            ..
        } = symbol;
        let kind = symbol.kind.name();
        let doc = symbol.doc.replace('\n', " / ");
        let text = format!("{line}-{end_line} {kind} {qualified_name} | {signature} | {doc}");
        text.trim_end_matches([' ', '|']).to_owned()
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        lines(expected).collect::<Vec<_>>()
    );
}

#[test]
fn no_edge_crosses_languages() {
    check_calls(
        "//- lib.py
def tax(): pass
//- lib.rs
pub fn tax() {}
//- app.ts
import { tax } from './lib';
tax();
//- app.py
import lib
lib.tax()",
        "app.py calls lib.py#tax",
    );
}

#[test]
fn a_summary_holds_no_bodies_or_positions() {
    let summary = |text: &str| {
        Extractor::default()
            .extract("a.py", text)
            .unwrap()
            .declarations
    };
    let before = summary("class A:\n  def m(self):\n    return 1\n");
    assert_eq!(
        before,
        summary("\n# moved\nclass A:\n  def m(self):\n    x = f()\n    x.g()\n")
    );
    assert_ne!(
        before,
        summary("class A:\n  def m(self):\n    self.x = A()\n")
    );
    assert_ne!(
        before,
        summary("class A:\n  def m(self) -> 'A':\n    return 1\n")
    );
}
