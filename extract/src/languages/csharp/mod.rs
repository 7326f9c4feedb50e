//! C#: namespaces, types and their members.

mod attributes;
mod branches;
mod expressions;
mod implicit;
mod objects;

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed, listed_in,
    namespace_path,
};
use super::{Language, Visit};
use crate::builder::{Binding, Builder, text};
use crate::declaration::{Key, Slot};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::link::{Form, Prelude, Resolver, Value, Values};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.cs", include_str!("prelude.txt"));
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    has_detached_members: true,
    has_function_values: true,
    has_other_builds: true,
    special_member,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static C_SHARP: Language = Language {
    name: "csharp",
    extensions: &["cs"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

struct Walker {
    state: WalkerState,
    /// A value of the type that the present function returns.
    returned: ExprId,
    /// The value that the present pattern is tested against.
    matched: ExprId,
    /// How many `#else` and `#elif` branches are being parsed, one inside the other.
    open_branches: usize,
}

const INDEXER: &str = "[]";
/// Starts the member name under which an extension method is asked for.
const EXTENSION: &str = "<extension>";
/// The member that gives a value's type.
const TYPE_OF: &str = "<type>";
/// The namespace that holds what `global using` makes visible.
const GLOBAL_USINGS: &str = "<global>";

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "csharp", ".", &RULES),
        returned: ExprId::UNKNOWN,
        matched: ExprId::UNKNOWN,
        open_branches: 0,
    };
    let global = walker.state.namespace_named(GLOBAL_USINGS);
    let global = walker.state.out.member(global, "*");
    walker.state.out.scopes.add_glob(global);
    walker.state.use_namespace("");
    walker.declarations(root);
    walker.state.out
}

/// The type of `value`, or the extension methods of a name for it or one of its bases.
fn special_member(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Option<Values> {
    if name == TYPE_OF {
        return Some(vec![value.clone().in_form(Form::Itself)]);
    }
    if !name.starts_with(EXTENSION) {
        return None;
    }
    for class in resolver.ancestors(value) {
        let key = Key::shared(Slot::ImplItem, class.item.name(), name);
        if let Some((_, methods)) = resolver.attached(key, &class, Space::Method) {
            return Some(methods);
        }
    }
    Some(Vec::new())
}

/// The last name of the written type `text`, without type arguments or a `?`.
fn plain_type_name(text: &str) -> &str {
    let qualified = text.split(['<', '?']).next().unwrap_or_default();
    qualified.rsplit('.').next().unwrap_or_default()
}

/// The type that a `where` clause of `node` gives as the bound of its type parameter `name`.
fn bound_of<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    let clause = node.children().find(|clause| {
        clause.kind() == "type_parameter_constraints_clause"
            && clause.first_child().map(Node::text) == Some(name)
    })?;
    clause
        .children()
        .find_map(|constraint| constraint.field("type"))
}

/// The syntax doesn't tell a base class from an interface, but the convention for names does.
fn looks_like_an_interface(name: &str) -> bool {
    name.strip_prefix('I')
        .is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

/// The namespaces of a field or property of the type `written`. A delegate is called like a method.
fn spaces_for(written: Option<Node<'_>>) -> Spaces {
    let may_be_delegate = written.is_some_and(|written| {
        !matches!(written.kind(), "predefined_type" | "array_type")
            && !looks_like_an_interface(written.text())
    });
    if may_be_delegate {
        Spaces::VALUE_AND_METHOD
    } else {
        Spaces::VALUE
    }
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.tokens()
        .any(|token| token.role().is_empty() && token.text() == word)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" => self.state.type_by_name(node),
            "predefined_type" => self.state.out.standard(node.text(), Vec::new()),
            "generic_name"
                if let Some(name @ ("Func" | "Action")) = node.first_child().map(Node::text) =>
            {
                let mut types: Vec<_> = listed_in(node, "type_argument_list")
                    .map(|argument| self.type_named(argument))
                    .collect();
                let result = match name {
                    "Func" => types.pop().unwrap_or(ExprId::UNKNOWN),
                    _ => ExprId::UNKNOWN,
                };
                self.state.out.function_type(result, types)
            }
            "generic_name" => {
                let generic = self.optional_type(node.first_child());
                self.with_types(generic, node.child_of_kind("type_argument_list"))
            }
            "qualified_name" if let Some(name) = node.field("name") => {
                let outer = self.optional_type(node.field("qualifier"));
                let last_name = name.first_child().unwrap_or(name).text();
                let named = self.state.out.expr(Expr::Path(outer, last_name.into()));
                let named = self.state.note_use(named, Space::Type, node);
                self.with_types(named, name.child_of_kind("type_argument_list"))
            }
            "array_type" => {
                let item = self.optional_type(node.field("type"));
                self.state.out.standard("List", vec![item])
            }
            "tuple_type" => {
                for element in node.children() {
                    self.type_named(element);
                }
                ExprId::UNKNOWN
            }
            _ => self.optional_type(node.field("type").or(node.field("name"))),
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        listed_in(node, "type_parameter_list")
            .filter_map(|parameter| parameter.field("name"))
            .map(|name| (name, bound_of(node, name.text())))
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.attributes(node);
        self.annotate(self.state.out.symbols.owner(), node);
        for clause in node
            .children()
            .filter(|part| part.kind() == "type_parameter_constraints_clause")
        {
            for constraint in clause.children() {
                self.optional_type(constraint.field("type"));
            }
        }
        let mut parameters = Vec::new();
        let list = node
            .field("parameters")
            .or(node.child_of_kind("parameter_list"));
        for parameter in list.into_iter().flat_map(Node::children) {
            if parameter.kind() != "parameter" {
                continue;
            }
            let value = self.value_of_type(parameter.field("type"));
            // These are its attributes and its default.
            self.visit_all(parameter.children().filter(|part| part.role().is_empty()));
            if has_modifier(parameter, "this") {
                // The receiver of an extension method is no argument of its calls.
                self.state.local(parameter.field("name"), value);
                continue;
            }
            parameters.push(Parameter {
                is_optional: parameter.has("="),
                takes_rest: has_modifier(parameter, "params"),
                ..Parameter::new(parameter.field("name"), value)
            });
        }
        // The grammar puts the name of a `params` array directly into the list.
        if let Some(rest) = list.and_then(|list| list.field("name")) {
            parameters.push(Parameter {
                takes_rest: true,
                ..Parameter::new(Some(rest), ExprId::UNKNOWN)
            });
        }
        if let Some(initializer) = node.child_of_kind("constructor_initializer") {
            self.with_parameters(&parameters, |this| this.visit_all([initializer]));
        } else if node.kind() == "constructor_declaration" && !has_modifier(node, "static") {
            self.state.call_base_constructor(node.line());
        }
        self.returned = self.value_of_type(node.field("returns").or(node.field("type")));
        (parameters, self.returned)
    }

    fn overrides(node: Node<'_>) -> bool {
        !["static", "new", "private"]
            .iter()
            .any(|word| has_modifier(node, word))
    }
}

impl Walker {
    fn using(&mut self, node: Node<'_>) {
        let Some(target) = node.children().last() else {
            return;
        };
        let alias = node.field("name").map(Node::text);
        self.state.import(target.text(), alias, node.line());
        if node.has("global") && alias.is_none() {
            let namespace = self.state.namespace_named(target.text());
            let path = namespace_path("csharp", GLOBAL_USINGS);
            let key = Key::new(&path, "", Slot::Member, "*");
            self.state.out.declare_under(key, Spaces::ALL, namespace);
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            "interface_declaration" => SymbolKind::Interface,
            "enum_declaration" => SymbolKind::Enum,
            "struct_declaration" => SymbolKind::Struct,
            _ => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| {
            for base in listed_in(node, "base_list") {
                let edge = if kind != SymbolKind::Interface && looks_like_an_interface(base.text())
                {
                    EdgeKind::Implements
                } else {
                    EdgeKind::Extends
                };
                let named = this.type_named(base);
                this.state.inherit(edge, named, base.line());
            }
        };
        let openness = if has_modifier(node, "partial") {
            Openness::Open
        } else {
            Openness::Closed
        };
        self.state.join_namespace();
        self.type_definition(node, kind, openness, heritage, |this| {
            // The parameters of a primary constructor count as fields.
            let (parameters, _) = this.signature(node);
            let mut names = Vec::new();
            for parameter in parameters {
                if let Some(name) = parameter.name {
                    this.state
                        .variable(name, SymbolKind::Field, name, parameter.value);
                    names.push(text::name(name.text()));
                }
            }
            if node.kind() == "record_declaration" {
                this.state.declare_positions(names);
            }
            this.construct_base(node);
            this.declarations(node.field("body"));
        });
    }

    fn method(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name").or(node.field("operator")) else {
            return self.visit_all(node.field("body"));
        };
        let key = if node.kind() == "constructor_declaration" {
            CONSTRUCTOR
        } else {
            name.text()
        };
        let outer = self.returned;
        let method = self.function(node, name, key, node.field("body"));
        self.returned = outer;
        if let Some(first) = listed(node, "parameters").next()
            && has_modifier(first, "this")
            && let Some(extended) = first.field("type")
        {
            self.attach_extension(plain_type_name(extended.text()), key, method.expr);
        }
    }

    /// Makes `method` reachable as the extension method `name` of the type `type_name`.
    fn attach_extension(&mut self, type_name: &str, name: &str, method: ExprId) {
        let out = &mut self.state.out;
        let named = out.name(type_name, Space::Type);
        let external = out.standard(type_name, Vec::new());
        let extended = out.first([named, external]);
        let member = format!("{EXTENSION}{name}");
        out.attach(
            Key::shared(Slot::ImplItem, type_name, &member),
            extended,
            0,
            method,
        );
    }

    /// A property, an indexer, or an event with accessors.
    fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name").or(node.child_of_kind("this")) else {
            return;
        };
        let body = node.field("accessors").or(node.field("value"));
        let defined = self.state.define(name, SymbolKind::Property, node, body);
        let key = node.field("name").map_or(INDEXER, Node::text);
        self.state
            .publish(key, spaces_for(node.field("type")), defined.expr);
        if Self::overrides(node) {
            self.state.override_property(&defined, key, name.line());
        }
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, value) = this.signature(node);
            this.state.out.describe(&defined.id, Slot::Holds, "", value);
            for parameter in parameters {
                this.state.local(parameter.name, parameter.value);
            }
            for accessor in listed(node, "accessors") {
                this.attributes(accessor);
                this.scoped(|this| {
                    if accessor.field_text("name") != "get" {
                        this.state.out.bind_local(
                            "value",
                            Spaces::VALUE,
                            value,
                            Binding::Replacing,
                        );
                    }
                    this.visit_field(accessor, "body");
                });
            }
            if let Some(given) = node.field("value") {
                this.visit_as(given, value);
            }
        });
    }

    /// The variables of `declaration`, which stands in `whole`.
    fn variables(&mut self, declaration: Node<'_>, whole: Node<'_>) {
        let class = self.optional_type(declaration.field("type"));
        let declared = self.state.out.instance(class);
        let before_attributes = self.state.out.mark();
        self.attributes(whole);
        let after_attributes = self.state.out.mark();
        for declarator in declaration.children().filter(|part| part.role() != "type") {
            let start = self.state.out.mark();
            let written = declarator.children().nth(1);
            let given = match written {
                Some(new) if new.kind() == "implicit_object_creation_expression" => {
                    self.creation(new, class)
                }
                value => self.visit_optional(value),
            };
            let Some(name) = declarator.field("name") else {
                continue;
            };
            let value = self.state.out.first([declared, given]);
            if self.state.home != Home::Class {
                self.state.local(Some(name), value);
                continue;
            }
            let spaces = spaces_for(declaration.field("type"));
            let Some(field) = self
                .state
                .variable_in(spaces, name, SymbolKind::Field, whole, value)
            else {
                continue;
            };
            if let Some(written) = written {
                self.store(written, given, field.expr);
            }
            let owner = field.owner;
            self.annotate(owner, whole);
            self.state.out.give_initialiser(start, &[field]);
            self.state
                .out
                .share_decorators(before_attributes, after_attributes, owner);
        }
    }

    fn enum_member(&mut self, node: Node<'_>, name: Node<'_>) {
        let start = self.state.out.mark();
        self.attributes(node);
        self.visit_field(node, "value");
        let value = self.state.this();
        if let Some(variant) = self.state.variable(name, SymbolKind::Variant, node, value) {
            self.annotate(variant.owner, node);
            self.state.out.give_initialiser(start, &[variant]);
        }
    }
}
