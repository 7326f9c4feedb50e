//! Scala 2 and 3. It shares its packages with no other language.
//!
//! A term is declared both as a value and as what is called, so that a `val` hides a `def` of an
//! outer scope. Types have a namespace of their own, which keeps a class apart from its companion.

mod calls;
mod closures;
mod companions;
mod currying;
mod extensions;
mod imports;
mod members;
mod packages;
mod patterns;
mod rules;
mod templates;
mod types;

use graph::{Name, SymbolKind};
use rustc_hash::FxHashSet;

use super::common::{Home, Parameter, VisitValues, Walk, WalkerState, unquoted};
use super::{Language, Visit};
use crate::builder::{Builder, Defined, Definition, text};
use crate::facts::{Expr, ExprId, Space, TUPLE};
use crate::link::NULL;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use closures::Placeholders;
use companions::Companions;

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_scala::LANGUAGE));

pub(super) static SCALA: Language = Language {
    name: "scala",
    extensions: &["scala", "sc"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::ScalaRules,
    lower: None,
};

struct Walker {
    state: WalkerState,
    /// The packages whose members are in sight, outermost first.
    packages: Vec<ExprId>,
    /// The top-level names that are bound: each with its package, and whether it is a type.
    top_level_names: FxHashSet<(String, Name, bool)>,
    /// The type that the methods being defined are added to, in an extension or implicit class.
    extended: Option<ExprId>,
    placeholders: Placeholders,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "scala", ".", &rules::NAMESPACES),
        packages: Vec::new(),
        top_level_names: FxHashSet::default(),
        extended: None,
        placeholders: Placeholders::new(ExprId::UNKNOWN),
    };
    if let Some(root) = root {
        walker.file(root);
    }
    walker.state.out
}

/// The name that `node` spells, without the backticks that let it be any text.
fn spelled(node: Node<'_>) -> &str {
    node.text().trim_matches('`')
}

fn is_name(node: &Node<'_>) -> bool {
    matches!(node.kind(), "identifier" | "operator_identifier")
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    let modifiers = node.child_of_kind("modifiers");
    modifiers.is_some_and(|all| all.tokens().any(|modifier| modifier.text() == word))
}

fn body_of(node: Node<'_>) -> Option<Node<'_>> {
    let kinds = ["template_body", "with_template_body", "enum_body"];
    node.children().find(|part| kinds.contains(&part.kind()))
}

/// Whether the compiler fills in the parameters of `list`.
fn is_implicit_list(list: Node<'_>) -> bool {
    list.has("implicit") || list.has("using")
}

/// The line of the last token of `node`. An indented block itself reaches up to the next statement.
fn last_line(mut node: Node<'_>) -> u32 {
    // The closing quotes of a string are no token.
    while !matches!(node.kind(), "string" | "interpolated_string")
        && let Some(last) = node
            .tokens()
            .filter(|token| !token.range().is_empty())
            .last()
    {
        node = last;
    }
    node.end_line()
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.written_type(node)
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        types::type_parameters_of(node)
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let (lists, result) = self.method_body(node);
        (lists.into_iter().next().unwrap_or_default(), result)
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "operator_identifier" => self.term(node),
            "field_expression" | "stable_identifier" => self.selection(node),
            "call_expression" => self.application(node),
            "generic_function" => self.type_application(node),
            "infix_expression" => self.infix(node),
            "prefix_expression" => self.prefix(node),
            "postfix_expression" => self.selection(node),
            "assignment_expression" => self.assignment(node),
            "instance_expression" => self.instance_creation(node),
            "wildcard" => self.placeholder(),
            "block"
            | "indented_block"
            | "lambda_expression"
            | "case_block"
            | "indented_cases"
            | "parenthesized_expression" => self.value(node, ExprId::UNKNOWN),
            "match_expression" => {
                let matched = self.visit_field(node, "value");
                self.cases(node.field("body"), matched)
            }
            "catch_clause" if node.field("pattern").is_some() => self.case(node, ExprId::UNKNOWN),
            "for_expression" => self.comprehension(node),
            "if_expression" => {
                self.visit_all(node.fields("condition"));
                let consequence = self.visit_field(node, "consequence");
                let alternative = self.visit_field(node, "alternative");
                self.state.out.any_of(vec![consequence, alternative])
            }
            "try_expression" => self.first_value(node),
            "tuple_expression" => {
                let values = node.children().map(|item| self.visit(item)).collect();
                self.state.out.built(TUPLE, values)
            }
            "ascription_expression" => {
                self.visit_optional(node.first_child());
                self.value_of_type(node.children().nth(1))
            }
            "string" => {
                self.state.note_string(unquoted(node));
                self.literal("String")
            }
            "interpolated_string_expression" => self.interpolation(node),
            "integer_literal" if node.text().ends_with(['L', 'l']) => self.literal("long"),
            "integer_literal" => self.literal("int"),
            "floating_point_literal" if node.text().ends_with(['F', 'f']) => self.literal("float"),
            "floating_point_literal" => self.literal("double"),
            "boolean_literal" => self.literal("boolean"),
            "character_literal" => self.literal("char"),
            "null_literal" => self.literal(NULL),
            "type_identifier" | "stable_type_identifier" | "generic_type" => {
                self.type_named(node);
                ExprId::UNKNOWN
            }
            _ => {
                self.definition(node, &Companions::default());
                ExprId::UNKNOWN
            }
        }
    }
}

impl Walker {
    /// Walks the statements of a block or a body. Returns the value of the last, which may be a
    /// lambda like `expected`.
    fn statements<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'t>>,
        expected: ExprId,
    ) -> ExprId {
        let nodes: Vec<_> = nodes.into_iter().collect();
        let companions = Companions::among(&nodes);
        let mut last = ExprId::UNKNOWN;
        for (count, node) in (1..).zip(&nodes) {
            if companions::may_have_companion(*node) {
                self.definition(*node, &companions);
                last = ExprId::UNKNOWN;
            } else if count == nodes.len() {
                last = self.expression(*node, expected);
            } else {
                self.expression(*node, ExprId::UNKNOWN);
            }
        }
        last
    }

    /// Walks `node`, which has no value.
    fn definition(&mut self, node: Node<'_>, companions: &Companions<'_>) {
        match node.kind() {
            "package_clause" => self.package_clause(node),
            "package_object" => self.package_object(node),
            "import_declaration" | "export_declaration" => self.import_clause(node),
            "class_definition" | "trait_definition" | "enum_definition" | "full_enum_case" => {
                self.class(node, companions);
            }
            "object_definition" => self.object(node, companions),
            "simple_enum_case" => self.enum_value(node),
            "given_definition" => self.given(node),
            "extension_definition" => self.extension(node),
            "function_definition" | "function_declaration" => self.method(node),
            "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
                self.variables(node);
            }
            "type_definition" => self.type_member(node),
            "self_type" => self.self_type(node),
            "end_marker" | "modifiers" => {}
            _ => self.visit_all(node.children()),
        }
    }

    /// Adds a symbol that spans `whole`, and whose signature ends before `body`.
    fn define(
        &mut self,
        spelling: &str,
        name: Node<'_>,
        kind: SymbolKind,
        whole: Node<'_>,
        body: Option<Node<'_>>,
    ) -> Defined {
        self.state.out.define(Definition {
            name: spelling,
            end_line: last_line(whole),
            doc: text::comment_doc(&whole.comments_above()),
            ..Definition::new(name, kind, whole, whole.head(body))
        })
    }

    /// Runs `walk` in a scope whose definitions are local.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let home = std::mem::replace(&mut self.state.home, Home::Scope);
        let extended = self.extended.take();
        let result = self.scoped(walk);
        self.state.home = home;
        self.extended = extended;
        result
    }

    /// A use of the term that `node` names.
    fn term(&mut self, node: Node<'_>) -> ExprId {
        match node.text() {
            "this" => self.state.this(),
            "super" => self.state.base(),
            "_root_" => self.state.namespace_named(""),
            _ => {
                let named = self.state.out.name(spelled(node), Space::Value);
                self.state.note_use(named, Space::Value, node)
            }
        }
    }

    /// `holder.name`
    fn selection(&mut self, node: Node<'_>) -> ExprId {
        let mut parts = node.children();
        let Some((holder, name)) = parts.next().zip(parts.next()) else {
            return self.first_value(node);
        };
        if matches!(name.text(), "this" | "super") {
            let class = self.state.out.name(spelled(holder), Space::Type);
            return self.state.out.expr(match name.text() {
                "this" => Expr::Receiver(class),
                _ => Expr::Super(class),
            });
        }
        let holder = self.visit(holder);
        let out = &mut self.state.out;
        let member = out.member(holder, spelled(name));
        // The linker takes a missing member of an outside type for a field, and doesn't list it.
        // Here it may be a call of Java's, so it falls back to a member of an unknown value.
        let of_unknown = out.member(member, spelled(name));
        let used = out.first([member, of_unknown]);
        out.refer_by_name(used, spelled(name), Space::Value, name.line());
        member
    }

    /// A value of the standard type `name`.
    fn literal(&mut self, name: &str) -> ExprId {
        self.state.out.built(name, Vec::new())
    }

    /// `s"a $b"`. Any other interpolator is a method of `StringContext`.
    fn interpolation(&mut self, node: Node<'_>) -> ExprId {
        self.visit_all(node.child_of_kind("interpolated_string"));
        let interpolator = node.field_text("interpolator");
        if matches!(interpolator, "s" | "f" | "raw") {
            return self.literal("String");
        }
        let context = self.literal("StringContext");
        self.state
            .call_method(context, interpolator, &[], node.line())
    }
}
