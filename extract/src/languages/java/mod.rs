//! Java: packages, types and their members.

mod annotations;
mod expressions;
mod flow;
mod lombok;
mod pom;
mod records;

use graph::{EdgeKind, SymbolKind};

pub(super) use pom::read_pom;

use super::common::{
    Home, NamespaceRules, Openness, Parameter, Walk, WalkerState, listed, listed_in,
};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::link::{Prelude, RequiredMembers};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_java::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.java", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    required_members: REQUIRED_MEMBERS,
    ..NamespaceRules::new(&PRELUDE)
};

/// A method is left out if its type has a namesake that needn't be overridden.
const REQUIRED_MEMBERS: RequiredMembers = &[
    ("AbstractCollection", &["iterator", "size"]),
    ("AbstractList", &["get", "size"]),
    ("AbstractMap", &["entrySet"]),
    ("AbstractSet", &["iterator", "size"]),
    ("Appendable", &["append"]),
    ("AutoCloseable", &["close"]),
    ("BiConsumer", &["accept"]),
    ("BiFunction", &["apply"]),
    ("Callable", &["call"]),
    ("CharSequence", &["charAt", "length", "subSequence"]),
    ("Closeable", &["close"]),
    ("Comparable", &["compareTo"]),
    ("Comparator", &["compare"]),
    ("Consumer", &["accept"]),
    ("Entry", &["getKey", "getValue", "setValue"]),
    ("Executor", &["execute"]),
    ("Flushable", &["flush"]),
    ("Function", &["apply"]),
    ("InvocationHandler", &["invoke"]),
    ("Iterable", &["iterator"]),
    ("Iterator", &["hasNext", "next"]),
    (
        "Number",
        &["doubleValue", "floatValue", "intValue", "longValue"],
    ),
    ("Predicate", &["test"]),
    ("Reader", &["close"]),
    ("Runnable", &["run"]),
    ("Supplier", &["get"]),
    ("Writer", &["close", "flush"]),
];

pub(super) static JAVA: Language = Language {
    name: "java",
    extensions: &["java"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: Some(flow::lower),
};

struct Walker {
    state: WalkerState,
    /// The components of the record that is being walked, which its compact constructor takes.
    components: Vec<records::Component>,
    /// The value that the innermost `switch` tests.
    switched: ExprId,
    /// The fields of the class that is being walked, if the file uses Lombok.
    lombok_fields: Option<Vec<lombok::Field>>,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "jvm", ".", &RULES),
        components: Vec::new(),
        switched: ExprId::UNKNOWN,
        lombok_fields: root.is_some_and(lombok::is_used_in).then(Vec::new),
    };
    let state = &mut walker.state;
    let parts = || root.into_iter().flat_map(Node::children);
    let package = parts()
        .find(|part| part.kind() == "package_declaration")
        .and_then(|package| package.children().last())
        .map_or("", Node::text);
    state.set_namespace(package);
    state.join_namespace();
    for import in parts().filter(|part| part.kind() == "import_declaration") {
        let name = import.first_child().map_or("", Node::text);
        let alias = if import.has("asterisk") {
            None
        } else {
            name.rsplit('.').next()
        };
        state.import(name, alias, import.line());
        name_imported_class(state, name, alias.is_some(), import.line());
    }
    // The file's own package is added last, so that it hides what `import *` brings.
    state.use_namespace(package);
    state.out.scopes.enter(ScopeKind::Block);
    for part in parts() {
        match part.kind() {
            "package_declaration" => walker.visit_all(annotations::among(part)),
            "import_declaration" => {}
            _ => {
                walker.visit(part);
            }
        }
    }
    walker.state.out
}

/// Notes the class that an import of `dotted` takes one member from, or else all of them.
fn name_imported_class(state: &mut WalkerState, dotted: &str, takes_one: bool, line: u32) {
    let holder = match dotted.rsplit_once('.') {
        Some((holder, _)) if takes_one => holder,
        _ => dotted,
    };
    let name = holder.rsplit('.').next().unwrap_or_default();
    if name.starts_with(char::is_uppercase) {
        let class = state.qualified(holder);
        state.out.import_name(class, name, line);
    }
}

fn has_modifier(node: Node<'_>, modifier: &str) -> bool {
    node.child_of_kind("modifiers")
        .is_some_and(|modifiers| modifiers.has(modifier))
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.visit_all(annotations::among(node));
        match node.kind() {
            "type_identifier" | "identifier" => self.state.type_by_name(node),
            "scoped_type_identifier" | "scoped_identifier" => {
                let Some(name) = node.children().last() else {
                    return ExprId::UNKNOWN;
                };
                let outer = self.optional_type(node.first_child());
                let nested = self.state.out.expr(Expr::Path(outer, name.text().into()));
                let in_package = self.state.qualified(node.text());
                let named = self.state.out.first([nested, in_package]);
                self.state.note_use(named, Space::Type, node);
                let external = self.state.out.standard(name.text(), Vec::new());
                self.state.out.first([named, external])
            }
            "generic_type" => {
                let generic = self.optional_type(node.first_child());
                self.with_types(generic, node.child_of_kind("type_arguments"))
            }
            "array_type" => {
                let item = self.optional_type(node.field("element"));
                self.state.out.standard("<array>", vec![item])
            }
            "integral_type" | "floating_point_type" | "boolean_type" => {
                self.state.out.standard(node.text(), Vec::new())
            }
            "type_bound" | "catch_type" => {
                let options = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                self.state.out.expr(Expr::Either(options))
            }
            _ => match node.children().last() {
                Some(inner) if inner.kind() != "super" && !inner.kind().ends_with("annotation") => {
                    self.type_named(inner)
                }
                _ => ExprId::UNKNOWN,
            },
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        listed(node, "type_parameters")
            .filter_map(|parameter| {
                let name = parameter.child_of_kind("type_identifier")?;
                Some((name, parameter.child_of_kind("type_bound")))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.annotations_of_owner(node);
        if node.kind() == "compact_constructor_declaration" {
            return (self.compact_parameters(), ExprId::UNKNOWN);
        }
        // An annotation's element may have a default.
        self.visit_field(node, "value");
        for thrown in listed_in(node, "throws") {
            self.type_named(thrown);
        }
        let parameters = listed(node, "parameters")
            .filter(|parameter| parameter.kind() != "receiver_parameter")
            .map(|parameter| self.parameter(parameter))
            .collect();
        (parameters, self.value_of_type(node.field("type")))
    }

    fn overrides(node: Node<'_>) -> bool {
        !has_modifier(node, "static") && !has_modifier(node, "private")
    }
}

impl Walker {
    fn parameter<'t>(&mut self, node: Node<'t>) -> Parameter<'t> {
        self.visit_all(node.child_of_kind("modifiers"));
        match node.kind() {
            "identifier" => Parameter::new(Some(node), ExprId::UNKNOWN),
            "spread_parameter" => {
                let declarator = node.child_of_kind("variable_declarator");
                let name = declarator.and_then(|declarator| declarator.field("name"));
                let written_type = node.children().find(|part| part.kind() != "modifiers");
                Parameter {
                    takes_rest: true,
                    ..Parameter::new(name, self.value_of_type(written_type))
                }
            }
            _ => Parameter::new(node.field("name"), self.declared_value(node)),
        }
    }

    /// Whether the variable `node` takes the type of its value, as `var` and Lombok's `val` do.
    fn infers_type(&self, node: Node<'_>) -> bool {
        match node.field_text("type") {
            "var" | "lombok.var" | "lombok.val" => true,
            "val" => self.lombok_fields.is_some(),
            _ => false,
        }
    }

    /// A value of the type that `node` declares, unless that is inferred.
    fn declared_value(&mut self, node: Node<'_>) -> ExprId {
        if self.infers_type(node) {
            return ExprId::UNKNOWN;
        }
        self.value_of_type(node.field("type"))
    }

    /// Notes the annotations of the type `node`, and what it extends and implements.
    fn heritage(&mut self, node: Node<'_>) {
        self.annotations_of_owner(node);
        self.visit_all(node.field("permits"));
        for clause in node.children() {
            if !matches!(
                clause.kind(),
                "superclass" | "super_interfaces" | "extends_interfaces"
            ) {
                continue;
            }
            let kind = if clause.has("implements") {
                EdgeKind::Implements
            } else {
                EdgeKind::Extends
            };
            let bases = clause.child_of_kind("type_list").unwrap_or(clause);
            for base in bases.children() {
                let named = self.type_named(base);
                self.state.inherit(kind, named, base.line());
            }
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            "interface_declaration" | "annotation_type_declaration" => SymbolKind::Interface,
            "enum_declaration" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| this.heritage(node);
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            if has_modifier(node, "abstract") {
                let id = this.state.out.symbols.owner_id();
                this.state.out.declare_abstract(&id);
            }
            let outer_fields = this.lombok_fields.as_mut().map(std::mem::take);
            let components = this.components(node);
            let outer = std::mem::replace(&mut this.components, components);
            let has_constructor =
                listed(node, "body").any(|member| member.kind() == "constructor_declaration");
            if node.has("superclass") && !has_constructor {
                this.state.call_base_constructor(node.line());
            }
            this.visit_all(listed(node, "body"));
            this.components = outer;
            if let Some(fields) = std::mem::replace(&mut this.lombok_fields, outer_fields) {
                this.generate_members(node, &fields);
            }
        });
    }

    /// The class with no name that `node` makes from `base`, if it has a body.
    fn anonymous_class(&mut self, node: Node<'_>, base: ExprId) {
        if let Some(body) = node.child_of_kind("class_body") {
            self.type_definition(
                body,
                SymbolKind::Class,
                Openness::Closed,
                |this| this.state.inherit(EdgeKind::Extends, base, node.line()),
                |this| {
                    // Its fields are not those of the class around it.
                    let outer_fields = this.lombok_fields.as_mut().map(std::mem::take);
                    this.visit_all(body.children());
                    this.lombok_fields = outer_fields;
                },
            );
        }
    }

    fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let key = if node.kind().contains("constructor") {
            CONSTRUCTOR
        } else {
            name.text()
        };
        let method = self.function(node, name, key, node.field("body"));
        self.generate_builder_for(node, &method);
        if node.field("body").is_none() {
            self.make_callable(&method);
            if !has_modifier(node, "native") {
                self.state.out.declare_abstract(&method.id);
            }
        }
        let delegates =
            listed(node, "body").any(|first| first.kind() == "explicit_constructor_invocation");
        if node.kind() == "constructor_declaration" && !delegates {
            let outer = self.state.out.symbols.set_owner(method.owner);
            self.state.call_base_constructor(name.line());
            self.state.out.symbols.set_owner(outer);
        }
    }

    fn variables(&mut self, node: Node<'_>) {
        let declared = self.declared_value(node);
        let before_annotations = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        let after_annotations = self.state.out.mark();
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else {
                continue;
            };
            let start = self.state.out.mark();
            self.state.expected = declared;
            let given = self.visit_field(declarator, "value");
            self.state.expected = ExprId::UNKNOWN;
            let value = if self.infers_type(node) {
                given
            } else {
                declared
            };
            if node.kind() == "local_variable_declaration" {
                self.state.local(Some(name), value);
            } else if let Some(field) = self.state.variable(name, SymbolKind::Field, node, value) {
                self.annotate(field.owner, node);
                self.note_lombok_field(&field, node, declarator, value);
                let owner = field.owner;
                self.state.out.give_initialiser(start, &[field]);
                self.state
                    .out
                    .share_decorators(before_annotations, after_annotations, owner);
            }
        }
    }

    fn enum_constant(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field("name"), &self.state.class) else {
            return;
        };
        let class = class.expr;
        let defined = self
            .state
            .define(name, SymbolKind::Variant, node, node.field("body"));
        let value = self.state.out.instance(class);
        self.state.out.describe(&defined.id, Slot::Holds, "", value);
        self.state.publish(name.text(), Spaces::VALUE, defined.expr);
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        self.annotate(defined.owner, node);
        let constructors = self.state.out.member(class, CONSTRUCTOR);
        let (_, arguments) = self.choose_overload(constructors, listed(node, "arguments"));
        self.state
            .call_unnamed(constructors, &arguments, name.line());
        self.state
            .out
            .give_initialiser(start, std::slice::from_ref(&defined));
        self.inside(&defined, name, Home::Scope, |this| {
            this.anonymous_class(node, class)
        });
    }
}
