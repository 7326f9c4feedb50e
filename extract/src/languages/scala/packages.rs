//! Package clauses, package objects, and the names that a file adds to its package.

use graph::SymbolKind;

use super::companions::Companions;
use super::{Walker, spelled};
use crate::builder::{Binding, ScopeKind, text};
use crate::caps::Cap;
use crate::declaration::{Key, Slot};
use crate::facts::{ExprId, Spaces};
use crate::languages::common::{Home, Walk, listed, namespace_path};
use crate::link::{NO_FILE, PRELUDE_MODULE};
use crate::syntax::Node;

/// The package of a file without a package clause. No other package sees its members.
const EMPTY_PACKAGE: &str = "<empty>";

impl Walker {
    pub(super) fn file(&mut self, root: Node<'_>) {
        let prelude = self.state.out.standard(PRELUDE_MODULE, Vec::new());
        self.state.out.scopes.add_glob(prelude);
        let top = self.state.use_namespace("");
        self.packages.push(top);
        if !root.has("package_clause") && !self.is_prelude() {
            self.state.namespace = EMPTY_PACKAGE.to_owned();
            self.open_package();
        }
        self.state.out.scopes.enter(ScopeKind::Block);
        self.statements(root.children(), ExprId::UNKNOWN);
    }

    fn is_prelude(&self) -> bool {
        self.state.out.path.starts_with(NO_FILE)
    }

    /// Enters a scope that sees the present package, and inside it one for imports.
    fn open_package(&mut self) {
        self.state.out.scopes.enter(ScopeKind::Block);
        let package = self.state.use_namespace(&self.state.namespace.clone());
        self.packages.push(package);
        self.state.out.scopes.enter(ScopeKind::Block);
    }

    fn close_package(&mut self) {
        self.state.out.scopes.leave();
        self.state.out.scopes.leave();
        self.packages.pop();
    }

    /// Makes `name`, inside the present package, the present one.
    fn descend_to(&mut self, name: &str) {
        if self.state.namespace == EMPTY_PACKAGE {
            self.state.set_namespace("");
        }
        // `package a.b` doesn't show the members of `a`, so the scope that would is dropped.
        self.scoped(|this| this.state.enter_namespace(name));
        self.state.join_namespace();
    }

    pub(super) fn package_clause(&mut self, node: Node<'_>) {
        let depth = self.packages.len();
        if self.state.out.leaves_out(Cap::NamespaceDepth, depth, node) {
            return;
        }
        let outer = self.state.namespace.clone();
        let parts: Vec<_> = listed(node, "name").map(spelled).collect();
        self.descend_to(&parts.join("."));
        self.open_package();
        // Without a body, the clause holds for the rest of the file.
        let Some(body) = node.field("body") else {
            return;
        };
        self.statements(body.children(), ExprId::UNKNOWN);
        while self.packages.len() > depth {
            self.close_package();
        }
        self.state.set_namespace(&outer);
    }

    /// `package object name`, which lends its members to the package of that name.
    pub(super) fn package_object(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return;
        };
        let object = self.define_template(spelled(name), name, SymbolKind::Class, node);
        let outer = self.state.namespace.clone();
        self.descend_to(spelled(name));
        let package = namespace_path("scala", &self.state.namespace);
        let key = Key::of_file(&package, Slot::Globs);
        self.state.out.declare_under(key, Spaces::ALL, object.expr);
        self.open_package();
        self.template(&object, node, &Companions::default());
        self.close_package();
        self.state.set_namespace(&outer);
    }

    /// Makes `value` reachable as `name` from the present home.
    pub(super) fn publish(&mut self, name: &str, spaces: Spaces, value: ExprId) {
        self.state.publish(name, spaces, value);
        if self.state.home != Home::Namespace || self.is_prelude() {
            return;
        }
        // A definition in the file itself wins over its wildcard imports. One in another file of
        // the package doesn't.
        let package = self.state.namespace.clone();
        let is_type = spaces == Spaces::TYPE;
        let entry = (package.clone(), text::name(name), is_type);
        if self.top_level_names.insert(entry) {
            let bound_in = if is_type {
                Spaces::TYPE
            } else {
                Spaces::VALUE_AND_METHOD
            };
            let package = self.state.namespace_named(&package);
            let out = &mut self.state.out;
            let member = out.member(package, name);
            out.scopes.bind(name, bound_in, member, Binding::Hoisted);
        }
    }

    /// What `name` means in the packages around here, the root included.
    pub(super) fn in_packages(&mut self, name: &str) -> ExprId {
        let out = &mut self.state.out;
        let packages = self.packages.iter().rev();
        let options: Vec<_> = packages.map(|package| out.member(*package, name)).collect();
        out.first(options)
    }
}
