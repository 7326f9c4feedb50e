//! Types, extensions, functions, aliases and the cases of enums.

use graph::{EdgeKind, Name, SymbolKind};

use super::types::{constraints, is_type, type_in, type_parameters};
use super::{
    PAYLOAD, PRIVATE, PUBLIC, REQUIREMENT, STATIC, Surroundings, Walker, holder_key, unquoted,
};
use crate::builder::{Container, Defined, Owner, text};
use crate::declaration::{Key, Label, Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, Choice, Expr, ExprId, SELF, Space, Spaces, TUPLE};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Openness, Parameter, Walk, listed, listed_in};
use crate::syntax::Node;

/// The attributes and modifiers of `node`. Those of a local definition have no node around them.
fn modifiers(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let list = node
        .first_child()
        .filter(|first| first.kind() == "modifiers");
    let words = list.unwrap_or(node).children();
    words.take_while(|word| word.kind() == "attribute" || word.kind().ends_with("_modifier"))
}

fn has_modifier(node: Node<'_>, words: &[&str]) -> bool {
    modifiers(node).any(|modifier| words.contains(&modifier.text()))
}

fn is_private(node: Node<'_>) -> bool {
    has_modifier(node, &["private", "fileprivate"])
}

fn is_static(node: Node<'_>) -> bool {
    has_modifier(node, &["static", "class"])
        || node.kind() == "function_declaration" && node.has("class")
}

/// The name of the type `node` as an extension is known by: `Outer.Inner`, without type arguments.
fn extended_name(node: Node<'_>) -> String {
    match node.kind() {
        "array_type" => "Array".to_owned(),
        "dictionary_type" => "Dictionary".to_owned(),
        _ => {
            let names = node
                .children()
                .filter(|part| part.kind() == "type_identifier");
            names.map(Node::text).collect::<Vec<_>>().join(".")
        }
    }
}

/// The name of the function `node`, and the member name that it is found under.
fn name_and_key(node: Node<'_>) -> Option<(Node<'_>, &str)> {
    let name = match node.kind() {
        "init_declaration" => return Some((node.field("name")?, CONSTRUCTOR)),
        "deinit_declaration" => node.child_of_kind("deinit")?,
        "subscript_declaration" => node.child_of_kind("subscript")?,
        _ => node.field("name")?,
    };
    Some((name, unquoted(name)))
}

/// The label of `parameter`. That of a subscript has none unless it is written apart.
fn label_of(parameter: Node<'_>, function: Node<'_>) -> Name {
    let written = match parameter.field("external_name") {
        None if function.kind() != "subscript_declaration" => parameter.field("name"),
        label => label,
    };
    match written.map(unquoted) {
        None | Some("_") => Name::default(),
        Some(label) => text::name(label),
    }
}

impl Walker {
    /// A class, struct, enum, actor or protocol.
    pub(super) fn nominal_type(&mut self, node: Node<'_>) {
        let kind = match node.field_text("declaration_kind") {
            "struct" => SymbolKind::Struct,
            "enum" => SymbolKind::Enum,
            "protocol" => SymbolKind::Interface,
            _ => SymbolKind::Class,
        };
        let outer = self.surroundings;
        let edge = if kind == SymbolKind::Interface {
            EdgeKind::Extends
        } else {
            EdgeKind::Implements
        };
        let heritage = |this: &mut Self| {
            this.declare_modifiers(&this.state.out.symbols.owner_id(), node);
            this.attributes(this.state.out.symbols.owner(), node);
            for (base, line) in this.bases(node) {
                this.state.inherit(edge, base, line);
            }
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            this.surroundings = Surroundings::NONE;
            if kind == SymbolKind::Interface {
                this.surroundings.modifier = Some(REQUIREMENT);
            }
            this.share_type_parameters(node, kind);
            this.visit_all(listed(node, "body"));
        });
        self.surroundings = outer;
    }

    /// Makes the type parameters of `node` its members, because its extensions name them too.
    fn share_type_parameters(&mut self, node: Node<'_>, kind: SymbolKind) {
        let mut parameters = Vec::new();
        for (name, _) in type_parameters(node) {
            let parameter = self.state.out.name(name.text(), Space::Type);
            self.state
                .publish(name.text(), Spaces::VALUE_AND_TYPE, parameter);
            parameters.push(parameter);
        }
        // An initialiser that a subclass inherits makes that subclass.
        let has_heirs = kind == SymbolKind::Class && !has_modifier(node, &["final"]);
        if !parameters.is_empty() && !has_heirs {
            let class = self.state.class_expr();
            self.surroundings.made = self.state.out.applied(class, parameters);
        }
    }

    /// The types after the colon of `node`, each with its line.
    fn bases(&mut self, node: Node<'_>) -> Vec<(ExprId, u32)> {
        node.children()
            .filter(|part| part.kind() == "inheritance_specifier")
            .filter_map(type_in)
            .map(|base| (self.type_named(base), base.line()))
            .collect()
    }

    /// An extension is no symbol. Its members are named after the type that it extends.
    pub(super) fn extension(&mut self, node: Node<'_>) {
        let Some(written) = node.field("name") else {
            return;
        };
        let extended = self.type_named(written);
        let full_name = text::name(&extended_name(written));
        let holder = holder_key(full_name.rsplit('.').next().unwrap_or_default());
        for (base, line) in self.bases(node) {
            let out = &mut self.state.out;
            out.refer_from(extended, EdgeKind::Implements, base, Space::Type, line);
            out.attach(Key::shared(Slot::ImplTrait, &holder, ""), extended, 0, base);
        }
        let class = Class {
            container: Some(Container {
                name: full_name.clone(),
                label: full_name,
            }),
            ..Class::of_detached_member(extended, holder.into())
        };
        let outer_class = self.state.class.replace(class);
        let outer_home = std::mem::replace(&mut self.state.home, Home::Class);
        let outer = std::mem::replace(&mut self.surroundings, Surroundings::NONE);
        if is_private(node) {
            self.surroundings.modifier = Some(PRIVATE);
        }
        self.scoped(|this| {
            this.constrain(node);
            let own = this.state.this();
            this.state.out.scopes.add_glob(own);
            this.visit_all(listed(node, "body"));
        });
        self.surroundings = outer;
        self.state.home = outer_home;
        self.state.class = outer_class;
    }

    /// Applies the `where` clause of the extension `node`.
    fn constrain(&mut self, node: Node<'_>) {
        let bounds: Vec<_> = constraints(node)
            .map(|(name, bound)| (name.text(), self.type_named(bound)))
            .collect();
        for (name, bound) in bounds {
            if name == SELF {
                self.surroundings.self_bound = self.state.out.instance(bound);
                self.state.out.scopes.add_glob(self.surroundings.self_bound);
            } else {
                self.state.out.bind_type_parameter(name, bound);
            }
        }
    }

    /// A function, method, initialiser or subscript.
    pub(super) fn callable(&mut self, node: Node<'_>) {
        let Some((name, key)) = name_and_key(node) else {
            return;
        };
        let body = node
            .field("body")
            .or(node.child_of_kind("computed_property"));
        let outer = self.returned;
        let function = self.function(node, name, key, body);
        self.returned = outer;
        self.declare_modifiers(&function.id, node);
        if key == "callAsFunction" {
            self.state.publish(CALL, Spaces::VALUE, function.expr);
        }
    }

    pub(super) fn function_signature<'t>(
        &mut self,
        node: Node<'t>,
    ) -> (Vec<Parameter<'t>>, ExprId) {
        self.attributes(self.state.out.symbols.owner(), node);
        self.prefer_static_members(node);
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut labels = Vec::<Label>::new();
        for part in node.children() {
            if part.kind() == "parameter" {
                let parameter = self.parameter(part);
                labels.push(Label {
                    name: label_of(part, node),
                    is_optional: false,
                    takes_rest: parameter.takes_rest,
                });
                parameters.push(parameter);
            } else if part.role() == "default_value"
                && let Some(parameter) = parameters.last_mut()
                && let Some(label) = labels.last_mut()
            {
                parameter.is_optional = true;
                label.is_optional = true;
                self.value(part, parameter.value);
            }
        }
        let values: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
        self.note_override(node, &labels, &values);
        self.state.declare_labels(labels, values);
        self.returned = if node.kind() == "init_declaration" {
            let own_type = self.own_type();
            let made = self.surroundings.made.known().unwrap_or(own_type);
            self.state.out.instance(made)
        } else {
            self.value_of_type(type_in(node))
        };
        (parameters, self.returned)
    }

    fn parameter<'t>(&mut self, node: Node<'t>) -> Parameter<'t> {
        let mut value = self.value_of_type(type_in(node));
        // Callers pass what the closure gives.
        if listed_in(node, "parameter_modifiers").any(|word| word.text() == "@autoclosure") {
            value = self.state.out.held(value, 0);
        }
        Parameter {
            takes_rest: node.has("..."),
            ..Parameter::new(node.field("name"), value)
        }
    }

    /// In a static member, a bare name means another static one before one of the instances.
    pub(super) fn prefer_static_members(&mut self, member: Node<'_>) {
        if is_static(member) {
            let class = self.state.class_expr();
            self.state.out.scopes.add_glob(class);
        }
    }

    /// Notes that the present function replaces or implements one with the same parameters.
    fn note_override(&mut self, node: Node<'_>, labels: &[Label], values: &[ExprId]) {
        let Some((name, key)) = name_and_key(node) else {
            return;
        };
        let is_method = self.state.out.symbols.owner_kind() == Some(SymbolKind::Method);
        if !is_method || key == CONSTRUCTOR || node.kind() == "deinit_declaration" {
            return;
        }
        let base = self.state.base();
        let out = &mut self.state.out;
        let namesakes = out.member(base, key);
        let labels = labels.iter().map(|label| label.name.clone());
        let parameters = labels.zip(values.iter().copied()).collect();
        let overridden = out.expr(Expr::Labelled(namesakes, Choice::Overridden, parameters));
        out.refer(EdgeKind::Overrides, overridden, Space::Value, name.line());
    }

    /// A `typealias`, or an `associatedtype`, which stands for its bound.
    pub(super) fn alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child_of_kind("type_identifier") else {
            return;
        };
        let alias = self.state.define(name, SymbolKind::Type, node, None);
        self.state
            .publish(name.text(), Spaces::VALUE_AND_TYPE, alias.expr);
        self.declare_modifiers(&alias.id, node);
        self.inside(&alias, node, Home::Scope, |this| {
            let meant = this.optional_type(node.children().find(is_type));
            this.state.out.describe(&alias.id, Slot::Holds, "", meant);
        });
    }

    /// `case a, b(Int)`
    pub(super) fn cases(&mut self, node: Node<'_>) {
        let mut last = None;
        for part in node.children() {
            if part.role() == "name" {
                last = Some((part, self.case(node, part)));
            } else if part.role() == "data_contents"
                && let Some((name, case)) = &last
            {
                self.inside(case, part, Home::Class, |this| this.payload(*name, part));
            }
        }
    }

    fn case(&mut self, node: Node<'_>, name: Node<'_>) -> Defined {
        let state = &mut self.state;
        let case = state.define_as(unquoted(name), name, SymbolKind::Variant, node, None);
        let own = state.this();
        state.out.describe(&case.id, Slot::Holds, "", own);
        state.publish(unquoted(name), Spaces::VALUE, case.expr);
        case
    }

    fn payload(&mut self, name: Node<'_>, list: Node<'_>) {
        let values = list
            .children()
            .filter(is_type)
            .map(|written| self.value_of_type(Some(written)))
            .collect();
        let tuple = self.state.out.built(TUPLE, values);
        let member = format!("{PAYLOAD}{}", unquoted(name));
        self.state.publish(&member, Spaces::VALUE, tuple);
    }

    /// Declares from where the symbol `id`, which `node` defines, can be reached.
    pub(super) fn declare_modifiers(&mut self, id: &str, node: Node<'_>) {
        let mut words: Vec<Name> = Vec::from_iter(self.surroundings.modifier.map(Name::from));
        if is_private(node) {
            words.push(PRIVATE.into());
        }
        if has_modifier(node, &["public", "open", "package"]) {
            words.push(PUBLIC.into());
        }
        if is_static(node) {
            words.push(STATIC.into());
        }
        if !words.is_empty() && !id.is_empty() {
            let modifiers = Statement::Names(words);
            self.state.out.state_of(id, Slot::Modifiers, modifiers);
        }
    }

    /// Walks the attributes of `node`, which defines `owner`. Those of the language itself are in
    /// lower case, and only some of them let other code call the definition.
    pub(super) fn attributes(&mut self, owner: Owner, node: Node<'_>) {
        for attribute in modifiers(node).filter(|part| part.kind() == "attribute") {
            let Some(written) = attribute.first_child() else {
                continue;
            };
            let name = written.text();
            let is_custom = name.starts_with(char::is_uppercase);
            if is_custom || matches!(name, "objc" | "main") {
                self.state.out.annotate(owner, name);
            }
            if is_custom {
                let class = self.type_named(written);
                self.attribute_arguments(class, attribute);
            }
        }
    }
}
