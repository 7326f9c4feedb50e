//! Namespaces and `using` directives.

use graph::EdgeKind;

use super::Walker;
use super::projects::{Origin, usings_key};
use super::vocabulary::scope_path;
use crate::builder::{ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::common::Walk;
use crate::link::NO_FILE;
use crate::paths;
use crate::syntax::Node;

impl Walker {
    pub(super) fn is_in_prelude(&self) -> bool {
        self.state.out.path.starts_with(NO_FILE)
    }

    /// The module that has all that is in sight in the present namespace.
    pub(super) fn scope(&mut self) -> ExprId {
        let path = scope_path(&self.state.out.path, &self.state.namespace);
        self.state.out.expr(Expr::Import(path.into()))
    }

    /// Leaves the names of the present namespace to the linker, which knows the project's `using`s.
    pub(super) fn open_scope(&mut self) {
        let scope = self.scope();
        self.state.out.scopes.clear_globs();
        self.state.out.scopes.add_glob(scope);
    }

    pub(super) fn namespace(&mut self, node: Node<'_>) {
        self.in_namespace(node.field_text("name"), |this| {
            this.open_scope();
            this.declarations(node.field("body"));
        });
    }

    pub(super) fn file_scoped_namespace(&mut self, node: Node<'_>) {
        self.state.out.scopes.enter(ScopeKind::Block);
        self.state.enter_namespace(node.field_text("name"));
        self.open_scope();
        self.visit_by_build(node.children().skip(1));
    }

    pub(super) fn using(&mut self, node: Node<'_>) {
        let Some(target) = node.children().last() else {
            return;
        };
        let namespace = self.state.namespace.clone();
        self.state
            .out
            .scopes
            .enter(ScopeKind::Linked(namespace.as_str().into()));
        let mut used = self.used_name(target);
        self.state.out.scopes.leave();

        let outside = self.state.namespace_named(target.text());
        let imported = self.state.out.first([used, outside]);
        self.state
            .out
            .refer(EdgeKind::Imports, imported, Space::Type, node.line());

        let alias = text::name(node.field_text("name"));
        if !alias.is_empty() {
            self.state.out.note_alias(used, &alias, node.line());
            let outside = self.outside_type(super::plain_type_name(target.text()), Vec::new());
            used = self.state.out.first([used, outside]);
        }
        let out = &mut self.state.out;
        if !node.has("global") {
            return out.declare(&namespace, Slot::Globs, &alias, Spaces::ALL, used);
        }
        // Any of these may be the folder of its project.
        for folder in paths::folders_above(&out.path.clone()) {
            out.declare_under(
                usings_key(Origin::Project, folder, &alias),
                Spaces::ALL,
                used,
            );
        }
    }

    /// The namespace or type that a `using` names. Its `imports` edge is the only use of it.
    fn used_name(&mut self, node: Node<'_>) -> ExprId {
        match (node.field("qualifier"), node.field("name")) {
            (Some(qualifier), Some(name)) if name.kind() == "identifier" => {
                let outer = self.used_name(qualifier);
                self.state
                    .out
                    .expr(Expr::Path(outer, text::name(name.text())))
            }
            _ if node.kind() == "identifier" => self.state.out.name(node.text(), Space::Type),
            _ => self.type_named(node),
        }
    }
}
