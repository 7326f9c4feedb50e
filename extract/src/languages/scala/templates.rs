//! Classes, traits, enums, objects and anonymous classes.

use graph::{EdgeKind, SymbolKind};

use super::companions::{Companions, PRIMARY_CONSTRUCTOR, is_case_class, is_concrete_class};
use super::{Walker, body_of, has_modifier, is_implicit_list, is_name, spelled};
use crate::builder::{Defined, text};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Parameter, Walk, listed_in};
use crate::syntax::Node;

/// A type that a template extends, and the lists of arguments that its constructor is given.
struct Parent<'t> {
    written: Node<'t>,
    arguments: Vec<Node<'t>>,
}

/// Adds what `part` of an `extends` clause, a `new` or a `given` says to `parents`.
fn add_parents<'t>(part: Node<'t>, parents: &mut Vec<Parent<'t>>) {
    match part.kind() {
        "extends_clause" | "compound_type" | "applied_constructor_type" => {
            for inner in part.children() {
                add_parents(inner, parents);
            }
        }
        "arguments" if let Some(last) = parents.last_mut() => last.arguments.push(part),
        "type_identifier"
        | "stable_type_identifier"
        | "generic_type"
        | "projected_type"
        | "annotated_type"
        | "function_type"
        | "tuple_type" => parents.push(Parent {
            written: part,
            arguments: Vec::new(),
        }),
        _ => {}
    }
}

fn parents_of(node: Node<'_>) -> Vec<Parent<'_>> {
    let mut parents = Vec::new();
    for part in node.children() {
        add_parents(part, &mut parents);
    }
    parents
}

impl Walker {
    pub(super) fn define_template(
        &mut self,
        spelling: &str,
        name: Node<'_>,
        kind: SymbolKind,
        node: Node<'_>,
    ) -> Defined {
        self.define(spelling, name, kind, node, body_of(node))
    }

    pub(super) fn class(&mut self, node: Node<'_>, companions: &Companions<'_>) {
        let Some(written) = node.field("name") else {
            return self.visit_all(node.children());
        };
        let name = spelled(written);
        let kind = match node.kind() {
            "trait_definition" => SymbolKind::Trait,
            "enum_definition" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let class = self.define_template(name, written, kind, node);
        self.publish(name, Spaces::TYPE, class.expr);
        // The class stands in for a companion that is not written.
        if !companions.has_object(name) {
            if is_case_class(node) || kind == SymbolKind::Enum {
                self.publish(name, Spaces::VALUE, class.expr);
            }
            if is_concrete_class(node) {
                let constructors = self.member_of_type(class.expr, CONSTRUCTOR);
                self.publish(name, Spaces::METHOD, constructors);
            }
        }
        self.template(&class, node, companions);
    }

    pub(super) fn object(&mut self, node: Node<'_>, companions: &Companions<'_>) {
        match node.field("name") {
            Some(name) => self.singleton(spelled(name), name, node, companions),
            None => self.visit_all(node.children()),
        }
    }

    /// Defines an object, or a `given` with a body.
    pub(super) fn singleton(
        &mut self,
        spelling: &str,
        name: Node<'_>,
        node: Node<'_>,
        companions: &Companions<'_>,
    ) {
        let object = self.define_template(spelling, name, SymbolKind::Class, node);
        self.publish(spelling, Spaces::VALUE_AND_METHOD, object.expr);
        // Calling an object gives what its `apply` does, and no value of its own class.
        let out = &mut self.state.out;
        out.declare(&object.id, Slot::Returns, "", Spaces::ALL, ExprId::UNKNOWN);
        self.template(&object, node, companions);
    }

    /// `new Class(…)`, perhaps with more parents or a body.
    pub(super) fn instance_creation(&mut self, node: Node<'_>) -> ExprId {
        if let [parent] = &parents_of(node)[..]
            && body_of(node).is_none()
        {
            let class = self.type_named(parent.written);
            let made = self.call_constructor(class, &parent.arguments, node.line());
            let instance = self.state.out.instance(class);
            if parent.written.kind() == "generic_type" {
                return instance;
            }
            // The arguments may tell the type arguments.
            return self.state.out.first([made, instance]);
        }
        let class = self.define_template("<anonymous>", node, SymbolKind::Class, node);
        let out = &mut self.state.out;
        out.guess(EdgeKind::References, class.expr, Space::Type, node.line());
        self.template(&class, node, &Companions::default());
        self.state.out.instance(class.expr)
    }

    /// Walks all of `node` but its name, inside `defined`.
    pub(super) fn template(
        &mut self,
        defined: &Defined,
        node: Node<'_>,
        companions: &Companions<'_>,
    ) {
        let outer_extended = self.extended.take();
        let enclosing = self.state.class_expr();
        self.inside(defined, node, Home::Scope, |this| {
            this.annotations(defined, node);
            this.context_bounds(node);
            this.visit_all(node.child_of_kind("derives_clause"));
            let lists = this.parameter_lists(node);
            this.heritage(node, enclosing);
            this.state.home = Home::Class;
            this.state.class = Some(Class {
                expr: defined.expr,
                name: text::name(node.field_text("name")),
                id: Some(defined.id.clone()),
                container: None,
            });
            if let Some(class) = companions.class_of(node) {
                this.complete_companion(node, class);
            }
            if node.kind() != "object_definition" {
                this.primary_constructor(defined, node, lists);
            }
            this.scoped(|this| this.template_body(node));
        });
        self.extended = outer_extended;
    }

    fn template_body(&mut self, node: Node<'_>) {
        let own = self.state.this();
        self.state.out.scopes.add_glob(own);
        self.constructor_fields(node);
        if has_modifier(node, "implicit") {
            let wrapped = listed_in(node, "class_parameters").next();
            self.extended = wrapped.map(|wrapped| self.extended_type(node, wrapped));
        }
        let members = body_of(node).into_iter().flat_map(Node::children);
        self.statements(members, ExprId::UNKNOWN);
    }

    /// Notes the parents of `node`. A case of an enum that names none extends `enclosing`.
    fn heritage(&mut self, node: Node<'_>, enclosing: ExprId) {
        let mut bases = Vec::new();
        for parent in parents_of(node) {
            let base = self.type_named(parent.written);
            let line = parent.written.line();
            let kind = if bases.is_empty() || node.kind() == "trait_definition" {
                EdgeKind::Extends
            } else {
                EdgeKind::Implements
            };
            self.state.out.refer(kind, base, Space::Type, line);
            if !parent.arguments.is_empty() {
                self.call_constructor(base, &parent.arguments, line);
            }
            bases.push(base);
        }
        if bases.is_empty() && node.kind() == "full_enum_case" {
            self.state
                .inherit(EdgeKind::Extends, enclosing, node.line());
        }
        // A member is looked for in the last parent first.
        let class = self.state.out.symbols.owner_id();
        for base in bases.into_iter().rev() {
            self.state.out.describe(&class, Slot::Bases, "", base);
        }
    }

    /// Declares `class` itself as a function, so that it competes with other constructors.
    fn primary_constructor(
        &mut self,
        class: &Defined,
        node: Node<'_>,
        lists: Vec<Vec<Parameter<'_>>>,
    ) {
        let out = &mut self.state.out;
        let names = Self::type_parameters(node).into_iter();
        let arguments = names.map(|(name, _)| out.name(name.text(), Space::Type));
        let arguments = arguments.collect();
        let generic = out.applied(class.expr, arguments);
        let made = out.instance(generic);
        let result = self.after_first_list(&lists, made);
        self.state
            .out
            .describe(&class.id, Slot::Returns, "", result);
        self.declare_parameters(class, lists);
        let constructor = self.state.out.symbol_as(class, SymbolKind::Method);
        self.publish(CONSTRUCTOR, Spaces::METHOD, constructor);
        if is_case_class(node) {
            self.publish(PRIMARY_CONSTRUCTOR, Spaces::METHOD, constructor);
        }
    }

    /// Defines the class parameters that are members. The others are locals of the whole body.
    fn constructor_fields(&mut self, node: Node<'_>) {
        let mut positions = Vec::new();
        for (at, list) in node.fields("class_parameters").enumerate() {
            let is_of_case = at == 0 && is_case_class(node) && !is_implicit_list(list);
            for parameter in list.children() {
                let Some(name) = parameter.field("name") else {
                    continue;
                };
                let value = self.parameter_value(parameter);
                if is_of_case {
                    positions.push(text::name(spelled(name)));
                }
                if is_of_case || parameter.has("val") || parameter.has("var") {
                    let field = self.field(spelled(name), name, parameter);
                    self.state.out.describe(&field.id, Slot::Holds, "", value);
                } else {
                    self.local(name, value);
                }
            }
        }
        self.state.declare_positions(positions);
    }

    /// `case Name` in an enum.
    pub(super) fn enum_value(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let kind = SymbolKind::Variant;
        let variant = self.define(spelled(name), name, kind, node, None);
        self.publish(spelled(name), Spaces::VALUE, variant.expr);
        let value = self.state.this();
        self.state.out.describe(&variant.id, Slot::Holds, "", value);
        self.inside(&variant, node, Home::Scope, |this| {
            for parent in parents_of(node) {
                let class = this.type_named(parent.written);
                this.call_constructor(class, &parent.arguments, node.line());
            }
        });
    }

    /// `self: Other =>`, which names `this` and gives it the members of another type.
    pub(super) fn self_type(&mut self, node: Node<'_>) {
        let mut parts = node.children();
        if let Some(name) = parts.next().filter(is_name) {
            let own = self.state.this();
            self.local(name, own);
        }
        let required = self.value_of_type(parts.next());
        self.borrow_members(required);
    }
}
