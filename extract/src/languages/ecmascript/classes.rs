//! Classes, interfaces and enums.

use graph::{EdgeKind, SymbolKind};

use super::functions::Naming;
use super::shapes::is_public_method;
use super::{BASE_CLASS, Storage, This, Walker, doc, is_function, plain_name, unwrapped};
use crate::builder::{Binding, Defined, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{CALL, Expr, ExprId, SETTER, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{field_if_kind, listed, listed_in, signature_end};
use crate::paths;
use crate::syntax::Node;

impl Walker {
    /// A class or interface. `whole` is the statement that holds it.
    pub(super) fn class(
        &mut self,
        node: Node<'_>,
        name: Option<Node<'_>>,
        whole: Node<'_>,
    ) -> Defined {
        let kind = match node.kind() {
            "interface_declaration" => SymbolKind::Interface,
            _ => SymbolKind::Class,
        };
        let mut decorators: Vec<_> = node.fields("decorator").collect();
        if whole.kind() == "export_statement" {
            decorators.extend(whole.fields("decorator"));
        }
        let decorators = self.decorators(decorators);
        let body = node.field("body");
        let mut definition = Self::definition(name, kind, whole, body);
        if name.is_none() && whole.kind() != "export_statement" {
            definition.name = "<class>";
        }
        let class = self.out.define(definition);
        self.decorate(class.owner, &decorators);
        for decorator in &decorators.nodes {
            self.angular_decorator(*decorator, &class);
        }
        if node.has("abstract") {
            self.out.declare_abstract(&class.id);
        }
        let outer_owner = self.out.symbols.set_owner(class.owner);
        let initialized = self.initialized.take();
        self.out.scopes.enter(ScopeKind::Block);
        if let Some(own_name) = field_if_kind(node, "class", "name") {
            self.out
                .scopes
                .bind(own_name.text(), Spaces::ALL, class.expr, Binding::Hoisted);
        }
        if let Some(name) = name {
            self.constructors.insert(name.text().into(), class.clone());
        }
        let generics = self.type_parameters(node);
        self.out.declare_generics(generics);
        let bases = self.heritage(node, &class);
        if let Some(body) = body {
            if kind == SymbolKind::Class && paths::extension(&self.out.path).contains("ts") {
                let names = body
                    .children()
                    .map(|member| text::name(member.field_text("name")));
                self.closed_classes
                    .insert(class.id.clone(), names.collect());
            }
            self.members(body, &class, &bases);
            if kind == SymbolKind::Interface {
                self.declare_shape(body, &class);
            }
        }
        self.out.scopes.leave();
        self.initialized = initialized;
        self.out.symbols.set_owner(outer_owner);
        class
    }

    /// Notes what a class extends and implements, and returns those types.
    fn heritage(&mut self, node: Node<'_>, class: &Defined) -> Vec<ExprId> {
        let clauses = listed_in(node, "class_heritage");
        let mut bases = Vec::new();
        for clause in clauses.chain(node.child_of_kind("extends_type_clause")) {
            let mut found = Vec::new();
            let kind = match clause.kind() {
                "implements_clause" => EdgeKind::Implements,
                _ => EdgeKind::Extends,
            };
            if let "implements_clause" | "extends_type_clause" = clause.kind() {
                for base in clause.children() {
                    found.push((self.type_path(base), Space::Type));
                }
            } else {
                let written = clause.field("value").unwrap_or(clause);
                let base = self.named(written);
                let base = self.with_type_arguments(base, clause);
                self.out.describe(&class.id, Slot::Static, BASE_CLASS, base);
                if !has_constructor(node) {
                    // The implicit constructor calls that of the base.
                    self.out.call(base, "", Space::Value, clause.line());
                }
                found.push((base, Space::Value));
                for inner in self.mixed_in(written) {
                    found.push((inner, Space::Value));
                }
            }
            for (base, space) in found {
                self.out.refer(kind, base, space, clause.line());
                self.out.describe(&class.id, Slot::Bases, "", base);
                bases.push(base);
            }
        }
        bases
    }

    /// What else a class inherits from if it extends a call, as in `Timed(Named(Base))`. A mixin
    /// extends the class that it is given.
    fn mixed_in(&mut self, mut written: Node<'_>) -> Vec<ExprId> {
        let mut bases = Vec::new();
        while written.kind() == "call_expression"
            && let Some(argument) = listed(written, "arguments").next()
        {
            if let Some(mixin) = field_if_kind(argument, "call_expression", "function")
                && mixin.kind() == "identifier"
            {
                let mixin = self.named(mixin);
                bases.push(self.out.result(mixin, Vec::new()));
            } else if argument.kind() == "identifier"
                && argument.text().starts_with(char::is_uppercase)
            {
                let base = self.named(argument);
                // The mixin's body isn't checked, so this base is only inferred.
                bases.push(self.out.local(base));
            }
            written = argument;
        }
        bases
    }

    /// Walks the body of a class, an interface or an object type.
    pub(super) fn members(&mut self, body: Node<'_>, class: &Defined, bases: &[ExprId]) {
        let instance = self.instance_of(class);
        let itself = This {
            value: class.expr,
            assigns_to: None,
            ..instance
        };
        let outer_this = self.this.clone();
        let mut waiting = Vec::new();
        for member in body.children() {
            let is_static = member.has("static") || member.kind() == "class_static_block";
            self.this = if is_static {
                itself.clone()
            } else {
                instance.clone()
            };
            if member.kind() == "decorator" {
                waiting.push(member);
                continue;
            }
            // A method's decorators stand beside it in TypeScript's grammar.
            let first_decorator = waiting.first().copied();
            waiting.extend(member.fields("decorator"));
            let decorators = self.decorators(std::mem::take(&mut waiting));
            let name = member.field("name").or(member.field("property"));
            self.visit_all(name.filter(|name| name.kind() == "computed_property_name"));
            let defined = match member.kind() {
                "class_static_block" | "ERROR" => {
                    self.visit_all(member.children());
                    None
                }
                "index_signature" | "call_signature" | "construct_signature" => {
                    let function = self.value_of_type(Some(member));
                    self.out.describe(&class.id, Slot::Member, CALL, function);
                    None
                }
                _ => match name {
                    Some(name) => {
                        let name = plain_name(name).unwrap_or(name);
                        Some((name, self.member(member, name)))
                    }
                    None => None,
                },
            };
            let Some((name, defined)) = defined else {
                continue;
            };
            self.decorate(defined.owner, &decorators);
            if is_left_to_implementers(member, body) {
                self.out.declare_abstract(&defined.id);
            }
            if let Some(decorator) = first_decorator {
                self.out
                    .symbols
                    .start_at(defined.owner, decorator.line(), doc(decorator));
            }
            let slot = if is_static {
                Slot::Static
            } else {
                Slot::Member
            };
            let ending = if member.has("set") { SETTER } else { "" };
            let key = [name.text(), ending].concat();
            self.out
                .declare(&class.id, slot, &key, Spaces::VALUE, defined.expr);
            if key == "constructor" {
                continue;
            }
            let outer_owner = self.out.symbols.set_owner(defined.owner);
            if defined.is_new {
                self.note_overrides(&key, bases, slot, name.line());
            }
            if is_public_method(member) {
                self.declare_arity(&defined.id, member);
                self.out.may_satisfy(class.expr, &key, name.line());
            }
            self.out.symbols.set_owner(outer_owner);
        }
        self.visit_all(waiting);
        self.this = outer_this;
    }

    fn member(&mut self, member: Node<'_>, name: Node<'_>) -> Defined {
        let value = member.field("value");
        let declared = self.value_of_type(member.field("type"));
        let function = match value.map(unwrapped) {
            None if member.field("parameters").is_some() => Some(member),
            value => value.filter(|value| is_function(*value)),
        };
        if let Some(function) = function {
            let asserted = value.map_or(ExprId::UNKNOWN, |value| self.assertions_around(value));
            self.expected = self.out.first([declared, asserted]);
            let naming = Naming::method(name, member, self.this.clone());
            return self.named_function(function, naming);
        }
        let body = signature_end(member, value);
        let definition = Self::definition(Some(name), SymbolKind::Field, member, body);
        let field = self.out.define(definition);
        let mut held = declared;
        if let Some(value) = value {
            let start = self.out.mark();
            let given = self.value_as(declared, value, Storage::Stored);
            self.out
                .give_initialiser(start, std::slice::from_ref(&field));
            match member.field("type") {
                Some(_) => self.store(field.expr, given, value),
                None => held = given,
            }
        }
        self.out.describe(&field.id, Slot::Holds, "", held);
        field
    }

    /// Notes that the current owner overrides what `bases` have under `name` in the same `slot`.
    fn note_overrides(&mut self, name: &str, bases: &[ExprId], slot: Slot, line: u32) {
        for base in bases {
            let holder = if slot == Slot::Static {
                *base
            } else {
                self.out.expr(Expr::Receiver(*base))
            };
            let inherited = self.out.member(holder, name);
            self.out
                .refer(EdgeKind::Overrides, inherited, Space::Value, line);
        }
    }

    pub(super) fn enumeration(&mut self, node: Node<'_>, whole: Node<'_>) -> Defined {
        let name = node.field("name");
        let body = node.field("body");
        let defined = self
            .out
            .define(Self::definition(name, SymbolKind::Enum, whole, body));
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        for member in body.into_iter().flat_map(Node::children) {
            if let Some(name) = plain_name(member.field("name").unwrap_or(member)) {
                let definition = Self::definition(Some(name), SymbolKind::Variant, member, None);
                let variant = self.out.define(definition);
                self.out.declare(
                    &defined.id,
                    Slot::Static,
                    name.text(),
                    Spaces::ALL,
                    variant.expr,
                );
            }
            self.visit_field(member, "value");
        }
        self.out.symbols.set_owner(outer_owner);
        defined
    }
}

fn is_left_to_implementers(member: Node<'_>, body: Node<'_>) -> bool {
    let is_declared_only = body.kind() != "class_body" || member.has("abstract");
    is_declared_only && !member.has("?")
}

fn has_constructor(class: Node<'_>) -> bool {
    listed(class, "body").any(|member| member.field_text("name") == "constructor")
}
