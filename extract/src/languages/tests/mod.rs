//! Checks the names of fields and node kinds in the walkers and lowerings against the grammars.
//!
//! A misspelt name compiles, and then never matches. So this test parses the crate's own source,
//! and finds each string that is given to `Node::field` and its like, or compared with
//! `Node::kind` or `Node::role`. It follows variables, constants, arrays and the parameters of
//! helpers, so a new helper or language needs no entry here.

mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::LANGUAGES;
use crate::syntax::Grammar;
use search::{Meaning, Parameters, Use, items, parse_rust, search};

/// The files of Rust at or under `path`, with the macros that hold code written as plain calls
/// and arrays, since the parser doesn't look into a macro.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.ends_with("tests") || path.ends_with("tests.rs") {
        return Vec::new();
    }
    if path.is_dir() {
        let entries = fs::read_dir(path).unwrap();
        return entries
            .flat_map(|entry| sources(&entry.unwrap().path()))
            .collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Vec::new();
    }
    let text = fs::read_to_string(path)
        .unwrap()
        .replace("vec![", "[")
        .replace("matches!(", "matches(")
        .replace("format!(", "format(");
    vec![(path.to_owned(), text)]
}

/// The grammars of each module, from the rows of [`LANGUAGES`] as they are written.
fn grammars_by_module() -> BTreeMap<String, Vec<&'static Grammar>> {
    let tree = parse_rust(include_str!("../mod.rs"));
    let table = tree
        .root()
        .unwrap()
        .children()
        .find(|item| item.field_text("name") == "LANGUAGES");
    let rows: Vec<_> = items(table.unwrap().field("value")).collect();
    assert_eq!(rows.len(), LANGUAGES.len());
    let mut grammars = BTreeMap::<String, Vec<&Grammar>>::new();
    for (row, language) in rows.into_iter().zip(LANGUAGES) {
        let (module, _) = row.text().trim_start_matches('&').split_once("::").unwrap();
        grammars
            .entry(module.to_owned())
            .or_default()
            .push(language.grammar);
    }
    grammars
}

/// Whether a node in a tree of `grammar` can have `name` as its role or kind.
fn grammar_has(grammar: &Grammar, meaning: Meaning, name: &str) -> bool {
    let language = &grammar.language;
    let mut kinds = (0..language.node_kind_count() as u16)
        .filter(|id| language.node_kind_is_visible(*id))
        .filter_map(|id| language.node_kind_for_id(id));
    // The empty name stands for no field, or for no node.
    match meaning {
        Meaning::Field => name.is_empty() || language.field_id_for_name(name).is_some(),
        Meaning::Kind => matches!(name, "" | "ERROR") || kinds.any(|kind| kind == name),
        Meaning::PartOfKind => kinds.any(|kind| kind.contains(name)),
    }
}

/// A line for each of `uses` that none of `grammars` has.
fn unknown_names(uses: &BTreeSet<Use>, grammars: &[&Grammar]) -> Vec<String> {
    let is_known = |used: &Use| {
        grammars
            .iter()
            .any(|grammar| grammar_has(grammar, used.meaning, &used.name))
    };
    uses.iter()
        .filter(|used| !is_known(used))
        .map(|used| {
            format!(
                "{}:{}: no {:?} `{}`",
                used.file.display(),
                used.line,
                used.meaning,
                used.name
            )
        })
        .collect()
}

/// The crate's source, apart by language. What belongs to no one language has the empty key.
fn sources_by_module(
    modules: &BTreeMap<String, Vec<&Grammar>>,
) -> BTreeMap<String, Vec<(PathBuf, String)>> {
    let mut by_module = BTreeMap::<String, Vec<_>>::new();
    // Cargo runs a test in the folder of its crate.
    for (path, text) in sources(Path::new("src")) {
        let without_extension = path.with_extension("");
        let module = modules
            .keys()
            .find(|module| without_extension.starts_with(Path::new("src/languages").join(module)));
        by_module
            .entry(module.cloned().unwrap_or_default())
            .or_default()
            .push((path, text));
    }
    by_module
}

#[test]
fn every_field_and_kind_is_in_its_grammar() {
    let grammars = grammars_by_module();
    let sources = sources_by_module(&grammars);

    // Shared code may name what any grammar has. Its helpers are open to every language.
    let shared = search(&sources[""], &Parameters::new());
    let all_grammars: Vec<_> = grammars.values().flatten().copied().collect();
    let mut unknown = unknown_names(&shared.uses, &all_grammars);

    for (module, grammars) in &grammars {
        let uses = search(&sources[module], &shared.parameters).uses;
        assert!(!uses.is_empty(), "no names were found in `{module}`");
        unknown.extend(unknown_names(&uses, grammars));
    }
    assert!(unknown.is_empty(), "\n{}", unknown.join("\n"));
}

#[test]
fn a_misspelt_name_is_found_wherever_it_stands() {
    let walker = r#"
        impl Decorators { fn has(&self, name: &str) {} }
        const KINDS: [&str; 2] = ["block", "bad_01"];
        fn helper(&mut self, node: Node, name: &str) { self.visit_field(node, name); }
        fn walk(&mut self, node: Node) {
            node.field("body");
            node.field("bad_02");
            node.fields("bad_03");
            node.field_text(if node.has("bad_04") { "name" } else { "bad_05" });
            self.helper(node, "bad_06");
            self.lower_field(node, "bad_07");
            ["left", "bad_08"].map(|side| node.field(side));
            for kind in ["call", "bad_09"] { node.child_of_kind(kind); }
            KINDS.contains(&node.kind());
            node.role() == "bad_10";
            node.kind().ends_with("_statement") || node.kind().ends_with("bad_14");
            if let "call" | "bad_15" = node.kind() {}
            decorators.has("any decorator");
            matches(node.kind(), "call" | "bad_11");
            let kind = node.kind();
            match kind { "call" | "bad_12" if node.text() == "any text" => "any result" }
            match (node.text(), node.role()) { ("any text", "bad_13") => {} }
        }"#;
    let grammars = grammars_by_module();
    let shared = search(&sources_by_module(&grammars)[""], &Parameters::new());
    let uses = search(
        &[("walker.rs".into(), walker.to_owned())],
        &shared.parameters,
    )
    .uses;

    let unknown = unknown_names(&uses, &grammars["python"]);
    assert_eq!(
        unknown.len(),
        walker.matches("bad_").count(),
        "{unknown:#?}"
    );
    assert!(
        unknown.iter().all(|line| line.contains("`bad_")),
        "{unknown:#?}"
    );
}
