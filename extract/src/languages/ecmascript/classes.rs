//! Classes, interfaces and enums.

use graph::{EdgeKind, SymbolKind};

use super::functions::Naming;
use super::{BASE_CLASS, This, Walker, doc, is_function, plain_name, unwrapped};
use crate::builder::{Binding, Defined, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{CALL, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{field_if_kind, listed_in, signature_end};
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
        self.visit_all(node.fields("decorator"));
        let body = node.field("body");
        let mut definition = Self::definition(name, kind, whole, body);
        if name.is_none() && whole.kind() != "export_statement" {
            definition.name = "<class>";
        }
        let class = self.out.define(definition);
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
            self.members(body, &class, &bases);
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
                let base = self.named(clause.field("value").unwrap_or(clause));
                let base = self.with_type_arguments(base, clause);
                self.out.describe(&class.id, Slot::Static, BASE_CLASS, base);
                found.push((base, Space::Value));
            }
            for (base, space) in found {
                self.out.refer(kind, base, space, clause.line());
                self.out.describe(&class.id, Slot::Bases, "", base);
                bases.push(base);
            }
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
        let mut first_decorator = None;
        for member in body.children() {
            let is_static = member.has("static") || member.kind() == "class_static_block";
            self.this = if is_static {
                itself.clone()
            } else {
                instance.clone()
            };
            self.visit_all(member.fields("decorator"));
            let name = member.field("name").or(member.field("property"));
            let defined = match member.kind() {
                "decorator" => {
                    first_decorator.get_or_insert(member);
                    self.visit(member);
                    continue;
                }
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
            let first_decorator = first_decorator.take();
            let Some((name, defined)) = defined else {
                continue;
            };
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
            if !member.has("set") {
                self.out
                    .declare(&class.id, slot, name.text(), Spaces::VALUE, defined.expr);
            }
            if defined.is_new && name.text() != "constructor" {
                self.note_overrides(&defined, name, bases, slot);
            }
        }
        self.this = outer_this;
    }

    fn member(&mut self, member: Node<'_>, name: Node<'_>) -> Defined {
        let function = match member.field("value").map(unwrapped) {
            None if member.field("parameters").is_some() => Some(member),
            value => value.filter(|value| is_function(*value)),
        };
        if let Some(function) = function {
            let mut naming = Naming::method(name, member, self.this.clone());
            if member.has("get") || member.has("set") {
                naming.kind = SymbolKind::Property;
            }
            return self.named_function(function, naming);
        }
        let value = member.field("value");
        let body = signature_end(member, value);
        let definition = Self::definition(Some(name), SymbolKind::Field, member, body);
        let field = self.out.define(definition);
        let mut held = value.map_or(ExprId::UNKNOWN, |value| self.stored_value(value));
        if let Some(declared) = member.field("type") {
            held = self.value_of_type(Some(declared));
        }
        self.out.describe(&field.id, Slot::Holds, "", held);
        field
    }

    /// Notes that `member` overrides what `bases` have under its `name` in the same `slot`.
    fn note_overrides(&mut self, member: &Defined, name: Node<'_>, bases: &[ExprId], slot: Slot) {
        let outer_owner = self.out.symbols.set_owner(member.owner);
        for base in bases {
            let holder = if slot == Slot::Static {
                *base
            } else {
                self.out.expr(Expr::Receiver(*base))
            };
            let inherited = self.out.member(holder, name.text());
            self.out
                .refer(EdgeKind::Overrides, inherited, Space::Value, name.line());
        }
        self.out.symbols.set_owner(outer_owner);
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
