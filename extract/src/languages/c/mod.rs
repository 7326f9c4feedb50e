//! C and C++, which share a walk and their global names. A prototype is no symbol, so a call leads
//! to the function's body.

mod builds;
mod declarations;
mod expressions;
mod files;
mod flow;
mod hidden;
mod initialisers;
mod macros;
mod namespaces;
mod operators;
mod overloads;
mod platform;
mod qualifiers;
mod repair;
mod tokens;
mod visibility;

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::common::{NamespaceRules, Parameter, Walk, WalkerState};
use super::{Language, Visit};
use crate::builder::{Builder, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{Expr, ExprId, Space};
use crate::link::{PRELUDE_MODULE, Prelude};
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static C_GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_c::LANGUAGE).blanking(repair::repaired_c));
static CPP_GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE).blanking(repair::repaired_cpp));
static PRELUDE: Prelude = Prelude::new("\0prelude.cpp", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    has_detached_members: true,
    has_function_values: true,
    has_other_builds: true,
    marks_all_other_builds: true,
    amend_members: visibility::amend_members,
    is_unlikely: builds::is_unlikely,
    nearness: visibility::nearness,
    overload_rules: Some(&overloads::Conversions),
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static C: Language = Language {
    name: "c",
    extensions: &["c", "h"],
    grammar: &C_GRAMMAR,
    walk,
    rules: &RULES,
    lower: Some(flow::lower),
};

pub(super) static CPP: Language = Language {
    name: "cpp",
    extensions: files::CPP_EXTENSIONS,
    grammar: &CPP_GRAMMAR,
    lower: None,
    ..C
};

const FAMILY: &str = "c";
/// The member that holds a class's destructor.
const DESTRUCTOR: &str = "<drop>";
/// Starts a second name of each field or global that is an object and not a pointer to one. A
/// pointer counts as what it points at, but has none of its operators or constructors.
const OBJECT: &str = "<object>";

struct Walker {
    state: WalkerState,
    /// C has no overloads, so its calls and functions need no types of arguments.
    is_cpp: bool,
    is_header: bool,
    /// How many macro constants have been met.
    constants: usize,
    /// The names that were last declared as pointers or arrays.
    pointers: FxHashSet<Name>,
    /// The headers that the file includes, as it writes them.
    includes: Vec<Name>,
    /// Whether the usual build has each macro that the file defines, if that is known.
    macros: FxHashMap<Name, Option<bool>>,
    /// Whether it is up to the project if what is being walked is built.
    is_optional: bool,
    /// The project's macros that a build must define to have what is being walked.
    needed_macros: Vec<Name>,
    /// How many of the pieces that the grammar was not shown have been read.
    read_pieces: usize,
    /// How many blocks of statements are around what is being walked.
    blocks: usize,
}

/// C++'s grammar, if the file is a `.h` that is written in it.
pub(super) fn header_grammar(path: &str, text: &str) -> Option<&'static LazyGrammar> {
    if paths::extension(path) == "h" && files::looks_like_cpp(text) {
        Some(&CPP_GRAMMAR)
    } else {
        None
    }
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let extension = paths::extension(path);
    let is_cpp = CPP.extensions.contains(&extension)
        || root.is_some_and(|root| header_grammar(path, root.text()).is_some());
    let mut walker = Walker {
        state: WalkerState::new(path, FAMILY, "::", &RULES),
        is_cpp,
        is_header: files::is_header(path),
        constants: 0,
        pointers: FxHashSet::default(),
        includes: Vec::new(),
        macros: FxHashMap::default(),
        is_optional: false,
        needed_macros: Vec::new(),
        read_pieces: 0,
        blocks: 0,
    };
    if platform::is_for_another_platform(path) {
        walker
            .state
            .out
            .state_of("", Slot::Dormant, Statement::Present);
    }
    walker.state.use_namespace("");
    if let Some(root) = root {
        walker.visit_all(root.children());
        walker.read_hidden(root, usize::MAX);
    }
    walker.finish_includes();
    walker.state.out
}

/// `declarator` and those inside it, down to the name.
fn layers(declarator: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(declarator, |outer| match outer.kind() {
        "parenthesized_declarator" | "reference_declarator" | "variadic_declarator" => {
            outer.children().last()
        }
        "attributed_declarator" => outer.first_child(),
        _ => outer.field("declarator"),
    })
}

/// The name that `declarator` declares, perhaps with its scope.
fn declared_name(declarator: Option<Node<'_>>) -> Option<Node<'_>> {
    layers(declarator)
        .last()
        .filter(|last| !last.kind().ends_with("declarator"))
}

/// The declarator with the parameters, if `declarator` declares a function and not a pointer to
/// one.
fn function_declarator(declarator: Option<Node<'_>>) -> Option<Node<'_>> {
    layers(declarator)
        .filter(|layer| layer.kind().ends_with("declarator"))
        .last()
        .filter(|last| last.kind() == "function_declarator")
}

fn has_layer(declarator: Option<Node<'_>>, ending: &str) -> bool {
    layers(declarator).any(|layer| layer.kind().ends_with(ending))
}

/// Whether `declarator` declares a pointer or an array.
fn is_pointer(declarator: Option<Node<'_>>) -> bool {
    has_layer(declarator, "pointer_declarator") || has_layer(declarator, "array_declarator")
}

/// Whether the type `written` may be a class.
fn may_be_class(written: Option<Node<'_>>) -> bool {
    written.is_some_and(|written| {
        !matches!(
            written.kind(),
            "primitive_type" | "sized_type_specifier" | "enum_specifier"
        )
    })
}

/// The last part of the name `a::b::last`, with its template arguments.
fn last_part(mut name: Node<'_>) -> Node<'_> {
    while name.kind() == "qualified_identifier"
        && let Some(rest) = name.field("name")
    {
        name = rest;
    }
    name
}

/// What follows the keyword in `template get<T>`, or else `name` itself.
fn without_template_keyword(name: Node<'_>) -> Node<'_> {
    match name.first_child() {
        Some(inner) if name.kind() == "dependent_name" => inner,
        _ => name,
    }
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" if node.text() == overloads::VA_LIST => {
                self.state.out.standard(overloads::VA_LIST, Vec::new())
            }
            "type_identifier" | "namespace_identifier" | "identifier" => {
                let named = self.state.out.name(node.text(), Space::Type);
                self.state.note_use(named, Space::Type, node)
            }
            "primitive_type" | "sized_type_specifier" if self.is_cpp => {
                let name = overloads::primitive_name(node.text());
                self.state.out.standard(&name, Vec::new())
            }
            "template_type" => {
                let generic = self.optional_type(node.field("name"));
                self.with_types(generic, node.field("arguments"))
            }
            "qualified_identifier" => {
                let (named, name) = self.scoped_name(node, Space::Type);
                if node.field_text("scope") != "std" {
                    return named;
                }
                // Overloads are told apart even by types that the prelude doesn't describe.
                let outside = self.state.out.standard(name.text(), Vec::new());
                self.state.out.first([named, outside])
            }
            "dependent_type" => self.optional_type(node.first_child()),
            "struct_specifier" | "union_specifier" | "class_specifier" | "enum_specifier" => {
                match node.field("body") {
                    Some(_) => self.record(node),
                    None => self.optional_type(node.field("name")),
                }
            }
            "type_descriptor" => self.optional_type(node.field("type")),
            _ => ExprId::UNKNOWN,
        }
    }

    fn type_name(node: Node<'_>) -> Option<Node<'_>> {
        std::iter::successors(node.field("name"), |name| name.field("name")).last()
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let list = match node.sibling_before() {
            Some(list) if list.kind() == "template_parameter_list" => list,
            _ => return Vec::new(),
        };
        list.children()
            .filter(|parameter| parameter.kind().contains("type_parameter"))
            .filter_map(|parameter| parameter.child_of_kind("type_identifier"))
            .map(|name| (name, None))
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let declarator = layers(node.field("declarator"))
            .filter(|layer| layer.field("parameters").is_some())
            .last();
        let list = declarator.and_then(|declarator| declarator.field("parameters"));
        let mut parameters = Vec::new();
        for token in list.into_iter().flat_map(Node::tokens) {
            if !matches!(token.text(), "(" | "," | ")" | "void") {
                parameters.push(self.parameter(token));
            }
        }
        if let Some(initialisers) = node.child_of_kind("field_initializer_list") {
            self.with_parameters(&parameters, |this| this.member_initialisers(initialisers));
        }
        let trailing = declarator
            .and_then(|declarator| declarator.child_of_kind("trailing_return_type"))
            .and_then(Node::first_child);
        let written = trailing.unwrap_or(node);
        let returned = self.value_of_type(written.field("type"));
        let returned = self.as_declared(returned, written, written.field("declarator"));
        (parameters, returned)
    }

    fn compares_arguments(&self) -> bool {
        self.is_cpp
    }
}

impl Walker {
    fn parameter<'t>(&mut self, node: Node<'t>) -> Parameter<'t> {
        let declarator = node.field("declarator");
        let value = self.value_of_type(node.field("type"));
        let mut value = self.as_declared(value, node, declarator);
        if has_layer(declarator, "function_declarator") {
            value = ExprId::UNKNOWN;
        }
        self.note_pointer(declarator, is_pointer(declarator));
        self.visit_field(node, "default_value");
        Parameter {
            // A default may be written on a prototype, which we don't see from here.
            is_optional: true,
            takes_rest: node.text().contains("..."),
            ..Parameter::new(declared_name(node.field("declarator")), value)
        }
    }

    /// Remembers whether the name that `declarator` declares is a pointer.
    fn note_pointer(&mut self, declarator: Option<Node<'_>>, is_pointer: bool) {
        let Some(name) = declared_name(declarator) else {
            return;
        };
        if is_pointer {
            self.pointers.insert(text::name(name.text()));
        } else {
            self.pointers.remove(name.text());
        }
    }

    /// A use of `a::b::name`. Returns what it means, and its last name.
    fn scoped_name<'t>(&mut self, node: Node<'t>, space: Space) -> (ExprId, Node<'t>) {
        let (named, name) = self.meaning_of_name(node, space);
        self.state.note_use(named, space, name);
        (named, name)
    }

    /// What `a::b::name` means, and its last name.
    fn meaning_of_name<'t>(&mut self, mut node: Node<'t>, space: Space) -> (ExprId, Node<'t>) {
        let mut scope = None;
        loop {
            let is_qualified = node.kind() == "qualified_identifier";
            let part = if is_qualified {
                node.field("scope")
            } else {
                Some(node)
            };
            let part = part.map(without_template_keyword);
            let name = part.map(|part| part.field("name").unwrap_or(part));
            let named = match (scope, name) {
                (_, None) => self.state.namespace_named(""),
                (None, Some(name)) if name.text() == "std" => {
                    self.state.out.standard(PRELUDE_MODULE, Vec::new())
                }
                (None, Some(name)) if is_qualified => self.state.out.name(name.text(), Space::Type),
                (None, Some(name)) => self.state.out.name(name.text(), space),
                (Some(scope), Some(name)) => self
                    .state
                    .out
                    .expr(Expr::Path(scope, text::name(name.text()))),
            };
            let named = self.with_types(named, part.and_then(|part| part.field("arguments")));
            if is_qualified && let Some(rest) = node.field("name") {
                scope = Some(named);
                node = rest;
                continue;
            }
            return (named, name.unwrap_or(node));
        }
    }
}
