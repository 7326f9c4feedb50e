//! `impl` blocks and `derive`, which add to a type that may be defined anywhere in the crate.

use graph::{EdgeKind, Name, SymbolKind};

use super::{Holder, Walker, identifier};
use crate::builder::{Container, ScopeKind, text};
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Space};
use crate::syntax::Node;

/// The rank of an item in an `impl` block with no trait, which hides those of traits.
pub(super) const INHERENT: u8 = 0;
const OF_A_TRAIT: u8 = 1;
const OF_A_TRAIT_FOR_A_REFERENCE: u8 = 2;

/// Stands for the type's name in `impl<T: Bound> Trait for T`.
pub(super) const EVERY_TYPE: &str = "*";

#[derive(Clone)]
pub(super) struct Impl {
    pub container: Container,
    implemented: ExprId,
    rank: u8,
}

impl Walker<'_> {
    pub(super) fn impl_block(&mut self, node: Node<'_>) {
        let Some(subject) = node.field("type") else {
            return;
        };
        self.out.scopes.enter(ScopeKind::Block);
        self.generics(node);
        let self_type = self.type_named(subject);
        let outer_self = std::mem::replace(&mut self.self_type, self_type);

        let is_own_parameter = |parameter: Node<'_>| parameter.field_text("name") == subject.text();
        let is_blanket = node
            .field("type_parameters")
            .is_some_and(|list| list.children().any(is_own_parameter));
        let written = text::name(type_name(subject));
        let name = self.renames.get(&written).cloned().unwrap_or(written);
        let mut block = Impl {
            container: Container {
                label: name.clone(),
                name,
            },
            implemented: ExprId::UNKNOWN,
            rank: INHERENT,
        };
        if let Some(implemented) = node.field("trait")
            && !node.has("!")
        {
            block.implemented = self.type_path(implemented);
            block.rank = match subject.kind() {
                "reference_type" => OF_A_TRAIT_FOR_A_REFERENCE,
                _ => OF_A_TRAIT,
            };
            let spelled: String = text::name(implemented.text()).split_whitespace().collect();
            block.container.label = format!("{}[{spelled}]", block.container.name).into();
            if is_blanket {
                self.out.attach(
                    Key::shared(Slot::ImplTrait, EVERY_TYPE, ""),
                    self_type,
                    OF_A_TRAIT,
                    block.implemented,
                );
            }
            self.implement(&block.container.name, block.implemented, implemented.line());
        }
        let outer_holder = std::mem::replace(&mut self.holder, Holder::Impl(block));
        if let Some(body) = node.field("body") {
            self.statements(body);
        }
        self.holder = outer_holder;
        self.self_type = outer_self;
        self.out.scopes.leave();
    }

    /// Notes that `Self`, which is named `type_name`, implements a trait.
    fn implement(&mut self, type_name: &str, implemented: ExprId, line: u32) {
        let subject = self.self_type;
        self.out.refer_from(
            subject,
            EdgeKind::Implements,
            implemented,
            Space::Type,
            line,
        );
        let key = Key::shared(Slot::ImplTrait, type_name, "");
        self.out.attach(key, subject, OF_A_TRAIT, implemented);
    }

    /// Makes an item of `block` reachable from its type. The item is the current owner.
    pub(super) fn impl_member(
        &mut self,
        block: &Impl,
        name: Node<'_>,
        kind: SymbolKind,
        item: ExprId,
    ) {
        let item_name: Name = text::name(identifier(name));
        let key = Key::shared(Slot::ImplItem, &block.container.name, &item_name);
        self.out.attach(key, self.self_type, block.rank, item);
        if kind == SymbolKind::Method {
            let declared = self.out.expr(Expr::Path(block.implemented, item_name));
            self.out
                .refer(EdgeKind::Overrides, declared, Space::Value, name.line());
        }
    }

    /// Notes the traits of a `#[derive(…)]` on `Self`, which is named `type_name`.
    pub(super) fn derives(&mut self, attribute: Node<'_>, type_name: &str) {
        let after_start = attribute.text().strip_prefix("#[derive(");
        let Some(list) = after_start.and_then(|rest| rest.strip_suffix(")]")) else {
            return;
        };
        for path in list.split(',') {
            let mut names = path.split("::").map(str::trim);
            let mut derived = self.out.name(names.next().unwrap_or_default(), Space::Type);
            for name in names {
                derived = self.path(derived, name);
            }
            self.implement(type_name, derived, attribute.line());
        }
    }
}

/// The last name of a type, without references and generic arguments.
pub(super) fn type_name(mut node: Node<'_>) -> &str {
    loop {
        let inner = match node.kind() {
            "scoped_type_identifier" | "scoped_identifier" => node.field("name"),
            "reference_type" | "pointer_type" | "generic_type" => node.field("type"),
            "dynamic_type" => node.field("trait"),
            "bounded_type" => node.first_child(),
            "array_type" => return "Vec",
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return identifier(node),
        }
    }
}
