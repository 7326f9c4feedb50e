//! The public items of `extract`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use extract::{
    Analysis, Assembly, Declaration, Declarations, Declared, DocumentFacts, Extraction, Extractor,
    FINGERPRINT, Facts, FileKind, Linked, Linker, MARKDOWN, MentionResolver, Outline, PlanFolders,
    Pointers, SourceFacts, classify, embedded_text, extract_document, grammar_of, has_flow,
    is_document, is_input, key_of_unparsed, language_name, languages, passage_units, paths,
    symbol_units, unread_language,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checks::{any, implements, unit_variants};

fn functions_and_constants() {
    let _: Vec<(graph::Plan, Vec<graph::WorkItem>)> = any::<Assembly>();
    let _: (graph::Name, Declaration) = any::<Declared>();
    let _: &str = FINGERPRINT;
    let _: &str = MARKDOWN;
    let _: fn(&str) -> Option<FileKind> = classify;
    let _: fn(&graph::TextUnit) -> String = embedded_text;
    let _: fn(&str, &str) -> DocumentFacts = extract_document;
    let _: fn(&str, &str) -> Option<&'static tree_sitter::Language> = grammar_of;
    let _: fn(&str) -> bool = has_flow;
    let _: fn(&str) -> bool = is_document;
    let _: fn(&str, &[u8]) -> bool = is_input;
    let _: fn(&str) -> u64 = key_of_unparsed;
    let _: fn(&str) -> Option<&'static str> = language_name;
    let _: fn() -> BTreeSet<&'static str> = languages;
    let _: fn(&str, &str) -> Vec<graph::TextUnit> = passage_units;
    let _: fn(&str, &[graph::Symbol]) -> Vec<graph::TextUnit> = symbol_units;
    let _: fn(&str) -> Option<&'static str> = unread_language;
}

fn paths_functions_and_constants() {
    let _: fn(&str, &str) -> String = paths::child;
    let _: fn(&str, &str) -> usize = paths::closeness;
    let _: fn(&str) -> &str = paths::extension;
    let _: fn(&str) -> &str = paths::file_name;
    let _: fn(&str) -> &str = paths::folder_of;
    let _: fn(&str, &str) -> Option<String> = paths::follow;
    let _: fn(&str) -> &str = paths::without_extension;
}

fn call_paths_folders_above(path: &str) -> impl Iterator<Item = &str> {
    paths::folders_above(path)
}

fn analysis_type(it: Analysis) {
    implements!(Analysis: Debug, Send, Sync);
    let _: graph::flow::FileFlow = it.flow;
    let _: usize = it.analysed_functions;
}

fn declaration_type() {
    implements!(Declaration: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
}

struct OutsideDeclarations;

impl Declarations for OutsideDeclarations {
    fn lookup(&self, _: u64) -> Vec<Declared> {
        any()
    }
}

fn declarations() {
    let _: &dyn Declarations = &OutsideDeclarations;
}

fn document_facts_type(it: DocumentFacts) {
    implements!(DocumentFacts: Debug, Default, Send, Sync);
    let _: String = it.title;
    let _: Outline = it.outline;
    let _: Pointers = it.pointers;
}

fn extraction_type(it: Extraction) {
    implements!(Extraction: Debug, Send, Sync);
    let _: Vec<(u64, Vec<Declaration>)> = it.declarations;
    let _: Option<SourceFacts> = it.source;
    let _: bool = it.is_partial;
}

fn extractor_type() {
    implements!(Extractor: Default, Send, Sync);
    let _: fn(&mut Extractor, &graph::FileGraph, &str, Option<&graph::flow::FileFlow>) -> Analysis =
        Extractor::analyse;
    let _: fn(&mut Extractor, &str, &str) -> Option<Extraction> = Extractor::extract;
}

fn facts_type() {
    implements!(Facts: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
}

fn file_kind_type() {
    implements!(FileKind: Copy, Debug, Eq, Send, Sync);
    unit_variants!(FileKind: Source, Project);
}

fn linked_type(it: Linked) {
    implements!(Linked: Debug, Default, Send, Sync);
    let _: graph::Links = it.links;
    let _: Vec<u64> = it.lookups;
}

fn linker_type<'a>() {
    let _: fn(&'a dyn Declarations) -> Linker<'a> = Linker::new;
    let _: fn(&mut Linker<'a>, &graph::Name, &Facts) -> Linked = Linker::link;
}

fn mention_resolver_type() {
    implements!(MentionResolver: Send, Sync);
    let _: fn(Vec<String>, Vec<graph::Symbol>) -> MentionResolver = MentionResolver::new;
    let _: fn(&MentionResolver, &graph::Name, &Pointers) -> graph::DocumentLinks =
        MentionResolver::link;
}

fn outline_type() {
    implements!(Outline: Debug, Default, Serialize, DeserializeOwned, Send, Sync);
}

fn plan_folders_type() {
    implements!(PlanFolders: Debug, Send, Sync);
    let _: fn(&[String]) -> PlanFolders = PlanFolders::new;
    let _: fn(&PlanFolders, &str) -> bool = PlanFolders::may_hold_a_plan;
    let _: fn(&PlanFolders, &BTreeMap<graph::Name, Outline>) -> Assembly = PlanFolders::assemble;
}

fn pointers_type() {
    implements!(Pointers: Debug, Default, Serialize, DeserializeOwned, Send, Sync);
}

fn call_pointers_names(it: &Pointers) -> impl Iterator<Item = graph::Name> {
    Pointers::names(it)
}

fn source_facts_type(it: SourceFacts) {
    implements!(SourceFacts: Debug, Send, Sync);
    let _: &'static str = it.language;
    let _: Vec<graph::Symbol> = it.symbols;
    let _: Facts = it.facts;
}
