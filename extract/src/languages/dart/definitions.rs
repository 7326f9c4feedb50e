//! Classes, mixins, enums, extensions, aliases, fields and top-level variables.

use graph::{EdgeKind, SymbolKind};

use super::functions::{is_of_instances, parts_of, signature_of};
use super::{FAMILY, Holder, UNNAMED, Walker};
use crate::builder::{Defined, Owner, text};
use crate::declaration::{Key, Slot};
use crate::facts::{CONSTRUCTOR, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Openness, Walk, listed, listed_in, signature_end};
use crate::syntax::Node;

fn types_in<'t>(nodes: impl Iterator<Item = Node<'t>>) -> Vec<Node<'t>> {
    nodes.filter(|node| node.kind() == "type").collect()
}

impl Walker {
    /// A class, mixin, enum or extension type.
    pub(super) fn class(&mut self, node: Node<'_>) {
        let kind = match node.kind() {
            "mixin_declaration" => SymbolKind::Trait,
            "enum_declaration" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let outer = std::mem::replace(&mut self.holder, Holder::NONE);
        let heritage = |this: &mut Self| {
            this.annotations(this.state.out.symbols.owner(), node);
            this.heritage(node);
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            let class = this.state.class_expr();
            let parameters = Self::type_parameters(node)
                .into_iter()
                .map(|(name, _)| this.state.out.name(name.text(), Space::Type))
                .collect();
            this.holder.made = this.state.out.applied(class, parameters);
            this.holder.this = this.state.this();
            if kind == SymbolKind::Enum {
                let values = this.state.out.built("List", vec![this.holder.this]);
                this.state.publish("values", Spaces::VALUE, values);
            }
            if let Some(field) = node.field("representation")
                && let Some(name) = field.field("name")
            {
                let value = this.value_of_type(field.field("type"));
                this.state.variable(name, SymbolKind::Field, field, value);
            }
            this.visit_all(listed(node, "body"));
        });
        self.holder = outer;
    }

    /// Notes the bases of `node` in the order in which members are looked for: the last mixin first,
    /// then the superclass or what a mixin is on, and then the interfaces.
    fn heritage(&mut self, node: Node<'_>) {
        let application = listed_in(node, "mixin_application_class").last();
        let clause = node.field("superclass").or(application).unwrap_or(node);
        for mixin in types_in(listed_in(clause, "mixins")).into_iter().rev() {
            self.base(EdgeKind::Extends, mixin);
        }
        for superclass in types_in(clause.children()) {
            self.holder.superclass = self.base(EdgeKind::Extends, superclass);
        }
        for interface in types_in(listed_in(application.unwrap_or(node), "interfaces")) {
            self.base(EdgeKind::Implements, interface);
        }
    }

    fn base(&mut self, edge: EdgeKind, written: Node<'_>) -> ExprId {
        let base = self.type_named(written);
        self.state.inherit(edge, base, written.line());
        base
    }

    /// An extension is a module of members, since it is no type and has no values.
    pub(super) fn extension(&mut self, node: Node<'_>) {
        let written = node.field("name");
        let name = written.map_or(UNNAMED, Node::text);
        let body = node.field("body");
        let kind = SymbolKind::Module;
        let extension = self
            .state
            .define_as(name, written.unwrap_or(node), kind, node, body);
        self.state.publish(name, Spaces::VALUE, extension.expr);
        let outer = self.holder;
        self.inside(&extension, node, Home::Class, |this| {
            let extended = this.extended_type(node);
            this.holder = Holder {
                this: this.state.out.instance(extended),
                extended,
                ..Holder::NONE
            };
            this.state.class = Some(Class {
                expr: extension.expr,
                name: text::name(name),
                id: Some(extension.id.clone()),
                container: None,
            });
            this.scoped(|this| {
                this.state.out.scopes.add_glob(extension.expr);
                this.visit_all(listed(node, "body"));
            });
        });
        self.holder = outer;
    }

    /// The type that the extension `node` is on. For one of its type parameters, that is the bound.
    fn extended_type(&mut self, node: Node<'_>) -> ExprId {
        let name = node.field_text("class").trim_end_matches('?');
        let mut parameters = Self::type_parameters(node).into_iter();
        match parameters.find(|(parameter, _)| parameter.text() == name) {
            Some((_, Some(bound))) => self.type_named(bound),
            Some((_, None)) => self.state.out.standard("Object", Vec::new()),
            None => self.optional_type(node.field("class")),
        }
    }

    /// Makes `member` one of the type that the present extension is on, if there is one.
    pub(super) fn extend(&mut self, name: &str, member: &Defined) {
        if self.state.home == Home::Class && self.holder.extended != ExprId::UNKNOWN {
            let name = text::name(name);
            let key = Key::shared(Slot::ImplItem, FAMILY, &name);
            self.state
                .out
                .attach(key, self.holder.extended, 0, member.expr);
        }
    }

    /// `typedef Name = Type;`, or the older `typedef Result Name(…);`
    pub(super) fn alias(&mut self, node: Node<'_>) {
        let Some(name) = node.child_of_kind("type_identifier") else {
            return;
        };
        let alias = self
            .state
            .define_as(name.text(), name, SymbolKind::Type, node, None);
        self.state
            .publish(name.text(), Spaces::VALUE_AND_TYPE, alias.expr);
        self.inside(&alias, node, Home::Scope, |this| {
            let mut meant = this.optional_type(node.child_of_kind("type"));
            if node.has("formal_parameter_list") {
                meant = this.function_type_of(node, meant);
            }
            this.state.out.describe(&alias.id, Slot::Holds, "", meant);
        });
    }

    pub(super) fn enum_entry(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let Some(entry) = self
            .state
            .variable(name, SymbolKind::Variant, node, self.holder.this)
        else {
            return;
        };
        let start = self.state.out.mark();
        let mut names = node.children().filter(|part| part.kind() == "identifier");
        let constructor = names.nth(1).map_or(CONSTRUCTOR, Node::text);
        self.call_constructor(self.state.class_expr(), constructor, node);
        self.state.out.give_initialiser(start, &[entry]);
    }

    /// A member or a top-level definition that is no type.
    pub(super) fn declaration(&mut self, node: Node<'_>) {
        if let Some(signature) = signature_of(node) {
            return self.callable(node, signature);
        }
        let parts = parts_of(node);
        let written = parts.iter().copied().find(|part| part.kind() == "type");
        let lists = parts.iter().filter(|part| part.kind().ends_with("_list"));
        let overrides = self.state.home == Home::Class && is_of_instances(node);
        let kind = if parts.iter().any(|part| part.kind() == "const") {
            SymbolKind::Constant
        } else if self.state.home == Home::Class {
            SymbolKind::Field
        } else {
            SymbolKind::Variable
        };
        for variable in lists.flat_map(|list| list.children()) {
            let name = variable.field("name").unwrap_or(variable);
            let initialiser = variable.field("value");
            let end = signature_end(node, initialiser);
            let defined = self.state.define_as(name.text(), name, kind, node, end);
            self.state.publish(name.text(), Spaces::VALUE, defined.expr);
            if overrides {
                self.state
                    .override_property(&defined, name.text(), name.line());
            }
            let start = self.state.out.mark();
            self.annotations(defined.owner, node);
            let value = self.variable_value(written, initialiser);
            self.state.out.describe(&defined.id, Slot::Holds, "", value);
            self.state.out.give_initialiser(start, &[defined]);
        }
    }

    /// What a variable holds: a value of its `written` type, else its initialiser.
    pub(super) fn variable_value(
        &mut self,
        written: Option<Node<'_>>,
        initialiser: Option<Node<'_>>,
    ) -> ExprId {
        let declared = self.value_of_type(written);
        let given = self.optional_value(initialiser, declared);
        if written.is_some() { declared } else { given }
    }

    /// Walks the annotations of `node`, which defines `owner`.
    pub(super) fn annotations(&mut self, owner: Owner, node: Node<'_>) {
        for annotation in parts_of(node)
            .into_iter()
            .filter(|part| part.kind() == "annotation")
        {
            let mut names = annotation.field_text("name").split('.');
            let mut name = names.next().unwrap_or_default();
            let mut named = self.state.out.name(name, Space::Value);
            for member in names {
                self.state.note_use(named, Space::Value, annotation);
                named = self.state.out.member(named, member);
                name = member;
            }
            self.state.note_use(named, Space::Value, annotation);
            self.state.out.annotate(owner, name);
            self.visit_all(listed_in(annotation, "annotation_arguments"));
        }
    }
}
