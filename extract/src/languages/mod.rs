//! The languages we read. Each is one module, and one row in [`LANGUAGES`].

mod bash;
mod c;
mod common;
mod csharp;
mod dart;
mod ecmascript;
mod embedded;
mod go;
mod java;
mod kotlin;
mod lua;
mod php;
mod places;
mod project_files;
mod python;
mod ruby;
mod rust;
mod scala;
mod shebang;
mod swift;

use flow::Lowered;

pub(crate) use embedded::without_outputs;

use crate::builder::Builder;
use crate::digests::{Digests, digests_of};
use crate::facts::ExprId;
use crate::link::Rules;
use crate::reach::script_language;
use crate::syntax::{LazyGrammar, Node, Parser};
use crate::{Extraction, frameworks, labels, paths};

/// One grammar, and how to read files written in it.
struct Language {
    name: &'static str,
    extensions: &'static [&'static str],
    grammar: &'static LazyGrammar,
    /// Walks a file, given its path and its root node. There is none if parsing was given up.
    walk: fn(&mut Parser, &str, Option<Node<'_>>) -> Builder,
    rules: &'static dyn Rules,
    /// Lowers a file for flow analysis, given its root node.
    lower: Option<fn(&mut Parser, Node<'_>) -> Lowered>,
}

impl Language {
    fn grammar_for(&self, path: &str, text: &str) -> &'static LazyGrammar {
        c::header_grammar(path, text).unwrap_or(self.grammar)
    }
}

/// A language's walk over its syntax.
trait Visit {
    /// Notes all that `node` defines and refers to, and returns its value.
    fn visit(&mut self, node: Node<'_>) -> ExprId;

    fn visit_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        for node in nodes {
            self.visit(node);
        }
    }

    fn visit_field(&mut self, node: Node<'_>, field: &str) -> ExprId {
        node.field(field)
            .map_or(ExprId::UNKNOWN, |child| self.visit(child))
    }
}

static LANGUAGES: [&Language; 23] = [
    &python::PYTHON,
    &python::NOTEBOOK,
    &rust::RUST,
    &ecmascript::TYPESCRIPT,
    &ecmascript::TSX,
    &ecmascript::JAVASCRIPT,
    &ecmascript::VUE,
    &ecmascript::SVELTE,
    &ecmascript::ASTRO,
    &ecmascript::ANGULAR,
    &go::GO,
    &java::JAVA,
    &c::C,
    &c::CPP,
    &csharp::C_SHARP,
    &swift::SWIFT,
    &dart::DART,
    &ruby::RUBY,
    &php::PHP,
    &kotlin::KOTLIN,
    &scala::SCALA,
    &lua::LUA,
    &bash::BASH,
];

/// Languages that we recognise and don't read, so that an empty answer can say why it may be.
const UNREAD_LANGUAGES: &[(&str, &[&str])] = &[
    ("Elixir", &["ex", "exs"]),
    ("Haskell", &["hs"]),
    ("Objective-C", &["m", "mm"]),
    ("OCaml", &["ml"]),
    ("Perl", &["pl", "pm"]),
    ("Zig", &["zig"]),
];

/// What a file is to the code class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// Code in a language that we read.
    Source,
    /// A file that may say how imports resolve, such as `Cargo.toml`.
    Project,
}

/// The language of a Markdown page.
pub const MARKDOWN: &str = documents::Format::Markdown.name();

/// The names of all the languages that are read, those of pages included.
pub fn languages() -> std::collections::BTreeSet<&'static str> {
    LANGUAGES
        .iter()
        .map(|language| language.name)
        .chain(documents::Format::ALL.map(documents::Format::name))
        .collect()
}

/// The name of the language that the file at `path` is read as, going by its name.
pub fn language_name(path: &str) -> Option<&'static str> {
    language_of(path).map(|language| language.name)
}

fn language_of(path: &str) -> Option<&'static Language> {
    if path.ends_with(".component.html") {
        return Some(&ecmascript::ANGULAR);
    }
    if matches!(paths::file_name(path), "Rakefile" | "Gemfile") {
        return Some(&ruby::RUBY);
    }
    language_with(paths::extension(path))
}

/// The language of a file whose name doesn't tell it, such as a script with a `#!` line.
fn language_by_content(path: &str, text: &str) -> Option<&'static Language> {
    match paths::extension(path) {
        "" => language_with(shebang::extension_for(text)?),
        "html" if embedded::is_angular_template(text) => Some(&ecmascript::ANGULAR),
        _ => None,
    }
}

fn language_with(extension: &str) -> Option<&'static Language> {
    LANGUAGES
        .into_iter()
        .find(|language| language.extensions.contains(&extension))
}

pub(crate) fn rules_for(path: &str) -> Option<&'static dyn Rules> {
    language_of(path).map(|language| language.rules)
}

/// The rules of the language `name`.
pub(crate) fn rules_named(name: &str) -> Option<&'static dyn Rules> {
    let language = LANGUAGES.iter().find(|language| language.name == name);
    language.map(|language| language.rules)
}

/// What the file at `path` is, going by its name.
pub fn classify(path: &str) -> Option<FileKind> {
    if language_of(path).is_some() {
        return Some(FileKind::Source);
    }
    project_files::has_known_name(path).then_some(FileKind::Project)
}

/// Whether a file that [`classify`] knows really matters. Of some, only the content tells.
pub fn is_input(path: &str, bytes: &[u8]) -> bool {
    project_files::matters(path, bytes)
}

/// The language of the file at `path`, if it is one that we don't read.
pub fn unread_language(path: &str) -> Option<&'static str> {
    let extension = paths::extension(path);
    let known = UNREAD_LANGUAGES
        .iter()
        .find(|(_, all)| all.contains(&extension));
    known.map(|(name, _)| *name)
}

/// Extracts the file at `path`, and fills in `digests` if they are wanted.
pub(crate) fn extract(
    parser: &mut Parser,
    path: &str,
    text: &str,
    digests: Option<&mut Digests>,
) -> Option<Extraction> {
    let Some(language) = language_of(path).or_else(|| language_by_content(path, text)) else {
        return classify(path).map(|_| project_files::extract(path, text));
    };
    let translation = embedded::translate(path, text);
    let grammar = match &translation {
        Some(translation) if translation.has_jsx => ecmascript::TSX.grammar,
        _ => language.grammar_for(path, text),
    };
    let mut tree = match &translation {
        Some(translation) => translation.parse(parser, grammar),
        None => parser.parse(grammar, text, 1),
    };
    tree.is_file = true;
    let mut builder = (language.walk)(parser, path, tree.root());
    builder.note_faults_of(&tree);
    labels::declare(&mut builder, text, tree.root());
    if let Some(translation) = &translation {
        translation.note_unread(&mut builder);
    }
    if let Some(root) = tree.root() {
        let syntax = match script_language(language.name) {
            "typescript" => "javascript",
            name => name,
        };
        frameworks::read(syntax, language.rules.prelude().path, root, &mut builder);
    }
    if let Some(digests) = digests {
        *digests = digests_of(language.name, text, &tree, &builder.symbols);
    }
    Some(builder.finish(language.name))
}

/// The tree of a source file, unless it must be translated to be parsed.
pub(crate) fn parse_as_written<'text>(
    parser: &mut Parser,
    path: &str,
    text: &'text str,
) -> Option<crate::syntax::Tree<'text>> {
    let language = language_of(path).or_else(|| language_by_content(path, text))?;
    if embedded::translate(path, text).is_some() {
        return None;
    }
    Some(parser.parse(language.grammar_for(path, text), text, 1))
}

/// The tree-sitter grammar that the source file at `path` is parsed with.
pub fn grammar_of(path: &str, text: &str) -> Option<&'static tree_sitter::Language> {
    language_of(path).map(|language| &language.grammar_for(path, text).language)
}

/// Whether the `cpg` class covers the file at `path`.
pub fn has_flow(path: &str) -> bool {
    language_of(path).is_some_and(|language| language.lower.is_some())
}

/// The file in the form for flow analysis. It is empty if its language has no lowering.
pub(crate) fn lower(parser: &mut Parser, path: &str, text: &str) -> Lowered {
    let Some(language) = language_of(path) else {
        return Lowered::default();
    };
    let Some(lower) = language.lower else {
        return Lowered::default();
    };
    let tree = parser.parse(language.grammar_for(path, text), text, 1);
    let mut lowered = match tree.root() {
        Some(root) => lower(parser, root),
        None => Lowered::default(),
    };
    lowered.is_partial |= tree.is_partial;
    lowered
}

/// The dotted name of the module at `path`, without a leading `src` or a last part of `index_name`.
fn dotted_module_name(path: &str, index_name: &str) -> String {
    let stem = paths::without_extension(path.strip_prefix("src/").unwrap_or(path));
    let is_index = paths::file_name(stem) == index_name && stem.contains('/');
    let module_path = if is_index {
        paths::folder_of(stem)
    } else {
        stem
    };
    module_path.replace('/', ".")
}

/// Of several files that offer one name, the one that shares the most folders with `from`. A tie
/// is no answer.
fn nearest<'a>(from: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut ranked: Vec<_> = candidates
        .map(|path| (paths::closeness(from, path), path))
        .collect();
    ranked.sort_unstable();
    match ranked[..] {
        [.., (second, _), (first, _)] if first == second => None,
        [.., (_, path)] => Some(path),
        [] => None,
    }
}

#[cfg(test)]
mod tests;
