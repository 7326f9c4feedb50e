//! `import` and `export` clauses.

use graph::EdgeKind;

use super::{Walker, is_name, spelled};
use crate::builder::Binding;
use crate::declaration::{Key, Slot};
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::common::{Home, namespace_path};
use crate::syntax::Node;

/// Whether a clause brings names into sight, or makes them members.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Clause {
    Import,
    Export,
}

impl Walker {
    pub(super) fn import_clause(&mut self, node: Node<'_>) {
        let clause = if node.kind() == "export_declaration" {
            Clause::Export
        } else {
            Clause::Import
        };
        let tokens: Vec<_> = node.tokens().skip(1).collect();
        for item in tokens.split(|token| token.kind() == ",") {
            let Some((last, path)) = item.split_last() else {
                continue;
            };
            let selectors = match last.kind() {
                "namespace_selectors" => last.children().collect(),
                _ => vec![*last],
            };
            let source = self.import_path(path);
            for selector in &selectors {
                self.selector(clause, source, *selector);
            }
            if selectors.iter().any(|one| matches!(one.text(), "_" | "*")) {
                // A glob is in sight of its own path, which is sound only if nothing else uses that.
                let source = self.import_path(path).unwrap_or(ExprId::UNKNOWN);
                self.take_all(clause, source);
                if clause == Clause::Import {
                    self.hide_renamed(&selectors);
                }
            }
        }
    }

    /// The package or value that an import takes names from. `None` if there is no path.
    fn import_path(&mut self, path: &[Node<'_>]) -> Option<ExprId> {
        let mut names = path.iter().copied().filter(is_name).map(spelled);
        let mut source = self.path_start(names.next()?);
        for name in names {
            source = self.state.out.member(source, name);
        }
        Some(source)
    }

    fn path_start(&mut self, name: &str) -> ExprId {
        match name {
            "_root_" => return self.state.namespace_named(""),
            "this" => return self.state.this(),
            _ => {}
        }
        // If each import of a package rested on all the others, a name would take exponential work.
        let is_bound = self
            .state
            .out
            .scopes
            .home_of(name, |_, binds| binds)
            .is_some();
        let is_top_level = self.state.home == Home::Namespace;
        if is_top_level && !is_bound && name.starts_with(char::is_lowercase) {
            return self.in_packages(name);
        }
        self.state.out.name(name, Space::Value)
    }

    fn selector(&mut self, clause: Clause, source: Option<ExprId>, selector: Node<'_>) {
        let line = selector.line();
        let name = selector.field("name").unwrap_or(selector);
        let alias = selector.field("alias").unwrap_or(name);
        if !is_name(&name) {
            // What is left is a wildcard, or a selector of givens, which no call names.
            let source = source.unwrap_or(ExprId::UNKNOWN);
            self.state
                .out
                .refer(EdgeKind::Imports, source, Space::Type, line);
            return;
        }
        let taken = match source {
            Some(source) => self.state.out.member(source, spelled(name)),
            None => self.path_start(spelled(name)),
        };
        if is_name(&alias) {
            self.state
                .out
                .refer(EdgeKind::Imports, taken, Space::Type, line);
            self.state.out.note_alias(taken, spelled(alias), line);
            self.take_one(clause, spelled(alias), taken);
        }
    }

    /// Keeps the wildcard among `selectors` from bringing the names that the others rename or hide.
    fn hide_renamed(&mut self, selectors: &[Node<'_>]) {
        for name in selectors.iter().filter_map(|one| one.field("name")) {
            let name = spelled(name);
            if !self.state.out.scopes.is_bound_here(name) {
                let own = self.state.this();
                let member = self.state.out.member(own, name);
                let in_package = self.in_packages(name);
                let unhidden = self.state.out.first([member, in_package]);
                self.take_one(Clause::Import, name, unhidden);
            }
        }
    }

    fn take_one(&mut self, clause: Clause, name: &str, taken: ExprId) {
        if clause == Clause::Export {
            return self.state.publish(name, Spaces::ALL, taken);
        }
        let scopes = &mut self.state.out.scopes;
        scopes.bind(name, Spaces::ALL, taken, Binding::Adding);
    }

    fn take_all(&mut self, clause: Clause, source: ExprId) {
        let source = self.as_term(source);
        if source == ExprId::UNKNOWN {
            return;
        }
        let state = &mut self.state;
        match (clause, state.home) {
            (Clause::Export, Home::Namespace) => {
                let package = namespace_path("scala", &state.namespace);
                let key = Key::of_file(&package, Slot::Globs);
                state.out.declare_under(key, Spaces::ALL, source);
            }
            (Clause::Export, _) => self.borrow_members(source),
            (Clause::Import, Home::Class) => {
                // The last glob is searched first, and a class's own members win over an import.
                let own = state.this();
                state.out.scopes.add_glob(source);
                state.out.scopes.add_glob(own);
            }
            (Clause::Import, _) => state.out.scopes.add_glob(source),
        }
    }

    /// Gives the present type those members of `source` that it lacks.
    pub(super) fn borrow_members(&mut self, source: ExprId) {
        let class = self.state.out.symbols.owner_id();
        self.state.out.describe(&class, Slot::Globs, "", source);
    }

    /// `path` as a term, even where the linker looks for a type. So it is never the companion class.
    pub(super) fn as_term(&mut self, path: ExprId) -> ExprId {
        // No type has this name, so nothing is unwrapped.
        self.state.out.unwrapped(path, "<term>")
    }
}
