//! Source text to facts, and facts to edges.
//!
//! [`Extractor`] sees one file and leaves every name that it can't settle there unresolved.
//! [`Linker`] turns one file's facts into edges. It learns of other files only by looking up
//! their [`Declaration`]s, and records each key it asks for, so the caller knows exactly which
//! files to link again. Nothing here does I/O.

mod accessors;
mod blanked;
mod builder;
mod caps;
mod declaration;
mod digests;
mod distribution;
mod facts;
mod frameworks;
mod highlighting;
mod labels;
mod languages;
mod link;
mod linker;
mod lowering;
mod manifests;
mod npm_ranges;
mod project;
mod reach;
mod routing;
mod syntax;
pub mod text_files;
mod ties;

use std::ops::Range;

use graph::flow::FileFlow;
use graph::{FileGraph, Symbol};

pub use caps::Cap;
pub use declaration::{Declaration, Declared, key_of_shapes, key_of_unparsed, keys_of_shapes};
pub use digests::{Digests, SymbolDigest, TopStatement};
pub use distribution::{Offer, Required, names_serving};
pub use facts::Facts;
pub use highlighting::Syntax;
pub use labels::Label;
pub use languages::{
    FileKind, MARKDOWN, classify, grammar_of, has_flow, is_input, language_name, languages,
    unread_language,
};
pub use link::{
    Declarations, Duty, Failure, Linked, Neighbours, Promise, Site, name_of_capped_import,
};
pub use linker::{FullyLinked, Linker};
pub use manifests::{Manifests, Requirement, is_manifest};
pub use reach::{
    frameworks_run, has_implicit_receiver, is_constructor_name, rules_of_crossing, runs_on_load,
    script_language, value_made,
};
pub use ties::FileTies;

// These are defined in other crates, and are kept here for the programs that use these paths.
pub use documents::{
    Assembly, DocumentFacts, MentionResolver, Outline, PlanFolders, Pointers, embedded_text,
    extract_document, is_document, passage_units, symbol_units,
};
pub use flow::Analysis;
pub use graph::paths;

/// A digest of the code and grammars that decide what the stored graphs of code and of flow hold.
pub const FINGERPRINT: &str = fingerprint::Fingerprint::of(&[
    env!("FINGERPRINT"),
    documents::FINGERPRINT,
    flow::FINGERPRINT,
    graph::FINGERPRINT,
])
.as_str();

/// All that one file says.
#[derive(Debug)]
pub struct Extraction {
    /// What it offers to the linker, by key, sorted. This is the file's summary: it has no
    /// positions and no bodies.
    pub declarations: Vec<(u64, Vec<Declaration>)>,
    /// `None` for a project file, such as `Cargo.toml`.
    pub source: Option<SourceFacts>,
    /// Whether a syntax error or a limit may have left part of it out.
    pub is_partial: bool,
}

/// What a source file adds to the graph.
#[derive(Debug)]
pub struct SourceFacts {
    /// The language, in lower case.
    pub language: &'static str,
    /// Its definitions, in source order.
    pub symbols: Vec<Symbol>,
    /// Its references, to be linked.
    pub facts: Facts,
}

/// Extracts files, one after another. Use one for each thread.
#[derive(Default)]
pub struct Extractor {
    parser: syntax::Parser,
}

impl Extractor {
    /// Extracts the file at `path`. `None` if [`classify`] doesn't know it.
    pub fn extract(&mut self, path: &str, text: &str) -> Option<Extraction> {
        languages::extract(&mut self.parser, path, text, None)
    }

    /// The same, with the digests by which two versions of the file are compared.
    pub fn extract_to_compare(&mut self, path: &str, text: &str) -> Option<(Extraction, Digests)> {
        let mut digests = Digests::default();
        let extraction = languages::extract(&mut self.parser, path, text, Some(&mut digests))?;
        Some((extraction, digests))
    }

    /// The comments, literals, keywords and names of types in `text`, in order. There are none
    /// for a file that holds code inside another format, such as a notebook.
    pub fn highlight(&mut self, path: &str, text: &str) -> Vec<(Range<usize>, Syntax)> {
        let tree = languages::parse_as_written(&mut self.parser, path, text);
        tree.as_ref().map(highlighting::of_tree).unwrap_or_default()
    }

    /// Analyses the flow in `text`, which is the file that `graph` describes. A function whose text
    /// is the same in `earlier` is copied from there.
    pub fn analyse(
        &mut self,
        graph: &FileGraph,
        text: &str,
        earlier: Option<&FileFlow>,
    ) -> Analysis {
        let lowered = languages::lower(&mut self.parser, &graph.file.path, text);
        flow::analyse(lowered, graph, text, earlier)
    }
}

#[cfg(test)]
mod tests;
