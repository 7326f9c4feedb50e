//! Functions, types, traits and constants.

use graph::{EdgeKind, SymbolKind};

use super::attributes::defined_macro;
use super::{Holder, Walker, identifier};
use crate::builder::{Defined, Definition, ScopeKind, text};
use crate::caps::lossless::MOST_GATES;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, SELF, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{listed, signature_end};
use crate::syntax::Node;

/// An item, and the attributes before it.
#[derive(Clone, Copy)]
pub(super) struct Item<'a, 't> {
    pub node: Node<'t>,
    pub attributes: &'a [Node<'t>],
}

/// Calls `visit` with each child of `list` that is no attribute.
fn for_each_item<'t>(list: Node<'t>, mut visit: impl FnMut(Item<'_, 't>)) {
    let mut attributes = Vec::new();
    for node in list.children() {
        if node.kind() == "attribute_item" {
            attributes.push(node);
        } else {
            let attributes = &std::mem::take(&mut attributes);
            visit(Item { node, attributes });
        }
    }
}

impl Walker<'_> {
    /// Walks the items and statements of `list`, and returns the value of the last.
    pub(super) fn statements(&mut self, list: Node<'_>) -> ExprId {
        let mut last = ExprId::UNKNOWN;
        for_each_item(list, |item| {
            let outer = self.gates.len();
            for attribute in item.attributes {
                self.gates.extend(super::cfg::predicate(*attribute));
            }
            last = self.item(item);
            self.gates.truncate(outer);
        });
        last
    }

    fn item(&mut self, item: Item<'_, '_>) -> ExprId {
        match item.node.kind() {
            "function_item" | "function_signature_item" => self.function(item),
            "struct_item" | "union_item" => self.data_type(item, SymbolKind::Struct),
            "enum_item" => self.data_type(item, SymbolKind::Enum),
            "trait_item" => self.trait_item(item),
            "impl_item" => self.impl_block(item.node),
            "type_item" | "associated_type" => self.type_alias(item),
            "const_item" => self.constant(item, SymbolKind::Constant),
            "static_item" => self.constant(item, SymbolKind::Variable),
            "mod_item" => self.module(item),
            "macro_definition" => self.macro_definition(item),
            "use_declaration" => self.use_declaration(item.node),
            "extern_crate_declaration" => self.extern_crate(item.node),
            "foreign_mod_item" => {
                if let Some(body) = item.node.field("body") {
                    self.statements(body);
                }
            }
            "inner_attribute_item" => {}
            "ERROR" => {
                self.statements(item.node);
            }
            _ => return self.visit(item.node),
        }
        ExprId::UNKNOWN
    }

    /// Adds the symbol of `item`, without binding its name.
    pub(super) fn define(&mut self, item: Item<'_, '_>, kind: SymbolKind) -> Option<Defined> {
        let Item { node, attributes } = item;
        let name = node.field("name").filter(|name| name.text() != "_")?;
        let body = match kind {
            SymbolKind::Macro => node
                .tokens()
                .find(|token| matches!(token.kind(), "{" | "(")),
            SymbolKind::Constant | SymbolKind::Variable => signature_end(node, node.field("value")),
            _ => node
                .field("body")
                .filter(|body| !body.text().starts_with('(')),
        };
        let container = match &self.holder {
            Holder::Impl(block) => Some(&block.container),
            _ => None,
        };
        let defined = self.out.define(Definition {
            name: identifier(name),
            start_line: attributes.first().unwrap_or(&node).line(),
            doc: doc(attributes.iter().chain([&node])),
            container,
            ..Definition::new(name, kind, node, node.head(body))
        });
        self.note_gate(&defined.id);
        self.annotate(defined.owner, attributes);
        Some(defined)
    }

    /// Declares what may leave `owner` out.
    pub(super) fn note_gate(&mut self, owner: &str) {
        if !self.gates.is_empty() {
            self.out
                .state_of(owner, Slot::Dormant, Statement::Names(self.nearest_gates()));
        }
    }

    pub(super) fn nearest_gates(&self) -> Vec<graph::Name> {
        self.gates.iter().rev().take(MOST_GATES).cloned().collect()
    }

    /// Adds the symbol of `item` and makes it reachable, then runs `inside` within it.
    fn member(
        &mut self,
        item: Item<'_, '_>,
        kind: SymbolKind,
        spaces: Spaces,
        inside: impl FnOnce(&mut Self, &Defined),
    ) {
        let (Some(defined), Some(name)) = (self.define(item, kind), item.node.field("name")) else {
            return self.visit_all(item.node.fields("value"));
        };
        let holder = std::mem::replace(&mut self.holder, Holder::Scope);
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        match &holder {
            Holder::Scope => {
                self.bind_item(item.node, identifier(name), spaces, defined.expr);
            }
            Holder::Trait(id) => {
                self.out
                    .declare(id, Slot::Member, identifier(name), spaces, defined.expr);
                let mut defaults = ["body", "value"].into_iter();
                if defaults.all(|part| item.node.field(part).is_none()) {
                    self.out.declare_abstract(&defined.id);
                }
            }
            Holder::Impl(block) => self.impl_member(block, name, kind, defined.expr),
        }
        self.out.scopes.enter(ScopeKind::Block);
        let generics = self.generics(item.node);
        self.out.declare_generics(generics);
        inside(self, &defined);
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        self.holder = holder;
    }

    fn function(&mut self, item: Item<'_, '_>) {
        let kind = match self.holder {
            Holder::Scope => SymbolKind::Function,
            _ => SymbolKind::Method,
        };
        let outer_borrowed = std::mem::take(&mut self.borrowed);
        let mut function = ExprId::UNKNOWN;
        self.member(item, kind, Spaces::VALUE, |this, defined| {
            function = defined.expr;
            this.attribute_uses(item.attributes);
            this.ask_for_fixtures(item.node, item.attributes);
            let parameters = this.parameters(item.node, ExprId::UNKNOWN);
            this.out.declare_parameters(&defined.id, parameters);
            let returned = this.value_of_type(item.node.field("return_type"));
            this.out.describe(&defined.id, Slot::Returns, "", returned);
            this.returning(returned, |this| this.visit_field(item.node, "body"));
        });
        self.borrowed = outer_borrowed;
        if let Some(name) = defined_macro(item.node, item.attributes) {
            self.bind_item(item.node, name, Spaces::MACRO, function);
        }
    }

    fn data_type(&mut self, item: Item<'_, '_>, kind: SymbolKind) {
        let body = item.node.field("body");
        let is_constructor = body.is_none_or(|body| body.kind().starts_with("ordered"));
        let spaces = if is_constructor {
            Spaces::VALUE_AND_TYPE
        } else {
            Spaces::TYPE
        };
        self.member(item, kind, spaces, |this, defined| {
            let parameters = listed(item.node, "type_parameters")
                .filter(|parameter| parameter.kind() == "type_parameter")
                .map(|parameter| this.out.name(parameter.field_text("name"), Space::Type))
                .collect();
            let own = this.out.applied(defined.expr, parameters);
            let outer_self = std::mem::replace(&mut this.self_type, own);
            this.attribute_uses(item.attributes);
            for attribute in item.attributes {
                this.derives(*attribute, item.node.field("name").map_or("", identifier));
            }
            if let Some(body) = body {
                let fields = this.tuple_fields(body, &defined.id, "");
                if !fields.is_empty() {
                    this.inner_attribute_uses(body);
                    let built = this.out.instance(own);
                    this.out.describe(&defined.id, Slot::Returns, "", built);
                    this.out.declare_parameters(&defined.id, fields);
                }
                this.fields(body, defined);
            }
            this.self_type = outer_self;
        });
    }

    /// Declares the numbered fields in `list` as members of `holder`, and returns them.
    fn tuple_fields(&mut self, list: Node<'_>, holder: &str, prefix: &str) -> Vec<ExprId> {
        let held: Vec<_> = list
            .fields("type")
            .map(|field| self.value_of_type(Some(field)))
            .collect();
        for (position, held) in held.iter().enumerate() {
            self.out
                .describe(holder, Slot::Member, &format!("{prefix}.{position}"), *held);
        }
        held
    }

    /// Walks the named fields of a struct, or the variants of an enum.
    fn fields(&mut self, list: Node<'_>, holder: &Defined) {
        for_each_item(list, |item| {
            let name = item.node.field("name").map_or("", identifier);
            let (kind, name) = match item.node.kind() {
                "field_declaration" => (SymbolKind::Field, field_name(name)),
                "enum_variant" => (SymbolKind::Variant, name.to_owned()),
                _ => return,
            };
            let Some(defined) = self.define(item, kind) else {
                return;
            };
            self.out.declare(
                &holder.id,
                Slot::Member,
                &name,
                Spaces::VALUE_AND_TYPE,
                defined.expr,
            );
            let held = match kind {
                SymbolKind::Field => self.value_of_type(item.node.field("type")),
                _ => self.out.expr(Expr::Instance(self.self_type)),
            };
            self.out.describe(&defined.id, Slot::Holds, "", held);
            let start = self.out.mark();
            self.attribute_uses(item.attributes);
            self.visit_field(item.node, "value");
            self.out
                .give_initialiser(start, std::slice::from_ref(&defined));
            if let Some(body) = item.node.field("body") {
                self.inner_attribute_uses(body);
                self.variant_fields(body, &name, &defined, holder);
            }
        });
    }

    /// Declares the fields in the `body` of the variant `name` as members of its enum.
    fn variant_fields(&mut self, body: Node<'_>, name: &str, variant: &Defined, holder: &Defined) {
        let prefix = field_name(name);
        let fields = self.tuple_fields(body, &holder.id, &prefix);
        self.out.declare_parameters(&variant.id, fields);
        for field in body.children() {
            if field.kind() == "field_declaration" {
                let held = self.value_of_type(field.field("type"));
                let member = format!("{prefix}.{}", field.field_text("name"));
                self.out.describe(&holder.id, Slot::Member, &member, held);
            }
        }
    }

    fn trait_item(&mut self, item: Item<'_, '_>) {
        self.member(item, SymbolKind::Trait, Spaces::TYPE, |this, defined| {
            for bound in listed(item.node, "bounds") {
                let base = this.type_path(bound);
                this.out
                    .refer(EdgeKind::Extends, base, Space::Type, bound.line());
                this.out.describe(&defined.id, Slot::Bases, "", base);
            }
            let implementor = this.out.type_parameter(SELF, defined.expr);
            let outer_self = std::mem::replace(&mut this.self_type, implementor);
            this.holder = Holder::Trait(defined.id.clone());
            if let Some(body) = item.node.field("body") {
                this.statements(body);
            }
            this.self_type = outer_self;
        });
    }

    fn type_alias(&mut self, item: Item<'_, '_>) {
        self.member(item, SymbolKind::Type, Spaces::TYPE, |this, defined| {
            let aliased = item.node.field("type").or(item.node.field("bounds"));
            let aliased = this.optional_type(aliased);
            this.out.describe(&defined.id, Slot::Holds, "", aliased);
        });
    }

    fn constant(&mut self, item: Item<'_, '_>, kind: SymbolKind) {
        let outer_owner = self.out.symbols.owner();
        self.member(item, kind, Spaces::VALUE, |this, defined| {
            let mut held = this.value_of_type(item.node.field("type"));
            let is_thread_local = this
                .gates
                .iter()
                .any(|gate| gate.ends_with("thread_local!"));
            if is_thread_local {
                held = this.out.built("LocalKey", vec![held]);
            }
            this.out.describe(&defined.id, Slot::Holds, "", held);
            // Items in the value belong to what is around it, and only its uses to the constant.
            this.out.symbols.set_owner(outer_owner);
            let start = this.out.mark();
            this.visit_field(item.node, "value");
            this.store(defined.expr, item.node.field("value"));
            this.out
                .give_initialiser(start, std::slice::from_ref(defined));
        });
    }

    fn macro_definition(&mut self, item: Item<'_, '_>) {
        let name = item.node.field("name").map_or("", identifier);
        self.member(item, SymbolKind::Macro, Spaces::MACRO, |this, defined| {
            // Macros such as `cfg_unix! { … }` put a `cfg` on each item that they are given.
            let predicate = item
                .node
                .descendants()
                .filter(|tokens| tokens.kind() == "token_tree")
                .find_map(super::cfg::predicate);
            if let Some(predicate) = predicate {
                let key = Key::shared(Slot::Dormant, name, "");
                this.out.state(key, Statement::Names(vec![predicate]));
            }
            this.macro_bodies(item.node);
            let key = Key::shared(Slot::Macro, name, "");
            this.out
                .state(key, Statement::Names(vec![defined.id.clone()]));
        });
    }
}

/// The name under which a field is declared and looked up: apart from methods, which may share it.
pub(super) fn field_name(name: &str) -> String {
    format!(".{name}")
}

/// The doc comments above any of `nodes`.
fn doc<'a>(nodes: impl Iterator<Item = &'a Node<'a>>) -> String {
    let mut lines = Vec::new();
    for comment in nodes.flat_map(|node| node.comments_above()) {
        match comment.strip_prefix("///") {
            Some(line) if !line.starts_with('/') => lines.push(line.trim_end().to_owned()),
            _ => lines.extend(text::block_doc(comment)),
        }
    }
    text::doc(&format!("\n{}", lines.join("\n")))
}
