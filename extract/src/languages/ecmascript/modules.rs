//! `import`, `export` and namespaces.

use graph::{EdgeKind, ImportKind, Name, SymbolKind};

use super::expressions::required_specifier;
use super::helpers::Import;
use super::specifiers::note_loader;
use super::{ES_MODULE, WHOLE_MODULE, Walker, plain_name};
use crate::builder::{Defined, ScopeKind, text};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed_in;
use crate::syntax::Node;

impl Walker {
    /// The module that `specifier` names, noted as imported.
    pub(super) fn imported_module(&mut self, specifier: Node<'_>) -> ExprId {
        self.module_named(specifier.text(), specifier.line())
    }

    pub(super) fn module_named(&mut self, specifier: &str, line: u32) -> ExprId {
        let module = self.out.expr(Expr::Import(specifier.into()));
        self.out
            .refer(EdgeKind::Imports, module, Space::Value, line);
        module
    }

    /// Declares that the file is an ES module, if it is. It then has no default export unless it
    /// says so.
    pub(super) fn note_module_kind(&mut self, root: Node<'_>) {
        let path = self.out.path.clone();
        // A declaration file may describe a CommonJS module in the same words.
        let is_declaration_file = path.ends_with(".d.ts") || path.ends_with(".d.cts");
        if !is_declaration_file && (root.has("export_statement") || root.has("import_statement")) {
            self.out.state(
                Key::new(&path, "", Slot::Export, ES_MODULE),
                Statement::Present,
            );
        }
    }

    /// The export `name` of `module`, noted as imported.
    pub(super) fn imported_name(&mut self, module: ExprId, name: Node<'_>) -> ExprId {
        let imported = self.out.member(module, name.text());
        self.out.import_name(imported, name.text(), name.line());
        imported
    }

    /// What a declaration such as `const x = require("…").x` imports.
    pub(super) fn imported_value(&mut self, node: Node<'_>) -> ExprId {
        if let Some(specifier) = required_specifier(node) {
            let module = self.module_loaded_by(specifier, node.field_text("function"));
            return self.required(module);
        }
        let inner = node
            .first_child()
            .map_or(ExprId::UNKNOWN, |inner| self.imported_value(inner));
        match node.field("property") {
            Some(name) => self.imported_name(inner, name),
            None => inner,
        }
    }

    /// The module that a call of `loader` names, noted as imported.
    fn module_loaded_by(&mut self, specifier: Node<'_>, loader: &str) -> ExprId {
        note_loader(&mut self.out, specifier, loader);
        let start = self.out.mark();
        let module = self.imported_module(specifier);
        if loader == "import" {
            self.out.classify_imports(start, ImportKind::Deferred);
        }
        module
    }

    /// The module that `loader`, which is `require` or `import`, gives in the middle of an
    /// expression. Whoever is handed it may use its main export.
    pub(super) fn loaded_module(&mut self, specifier: Node<'_>, loader: Node<'_>) -> ExprId {
        let module = self.module_loaded_by(specifier, loader.text());
        let is_import = loader.text() == "import";
        let main = if is_import { "default" } else { WHOLE_MODULE };
        let main = self.out.member(module, main);
        self.out
            .guess(EdgeKind::References, main, Space::Value, specifier.line());
        let loaded = self.required(module);
        if is_import {
            return self.out.built("Promise", vec![loaded]);
        }
        loaded
    }

    pub(super) fn own_module(&mut self) -> ExprId {
        self.out
            .expr(Expr::Symbol(Name::default(), SymbolKind::File))
    }

    fn source_of(&mut self, statement: Node<'_>) -> Option<ExprId> {
        let specifier = plain_name(statement.field("source")?)?;
        let start = self.out.mark();
        let module = self.imported_module(specifier);
        // A statement is hoisted, also out of the function that a component's script becomes.
        let kind = if takes_only_types(statement) {
            ImportKind::Types
        } else {
            ImportKind::Eager
        };
        self.out.classify_imports(start, kind);
        Some(module)
    }

    /// The module that `specifier` names in a type, noted as imported.
    pub(super) fn module_in_type(&mut self, specifier: &str, line: u32) -> ExprId {
        let start = self.out.mark();
        let module = self.module_named(specifier, line);
        self.out.classify_imports(start, ImportKind::Types);
        module
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        if let Some(clause) = node.child_of_kind("import_require_clause") {
            if let Some(specifier) = clause.field("source").and_then(plain_name) {
                note_loader(&mut self.out, specifier, "require");
            }
            let module = self.source_of(clause).unwrap_or(ExprId::UNKNOWN);
            let value = self.required(module);
            let name = clause.first_child().map_or("", Node::text);
            self.bind(name, Spaces::ALL, value);
            return;
        }
        let module = self.source_of(node).unwrap_or(ExprId::UNKNOWN);
        let mut names = Vec::new();
        for part in listed_in(node, "import_clause") {
            match part.kind() {
                "identifier" => {
                    let default = self.out.member(module, "default");
                    self.out.import_name(default, part.text(), part.line());
                    self.bind(part.text(), Spaces::ALL, default);
                    self.remember_import(node, part.text(), part.text());
                    names.push(part.text().into());
                }
                "namespace_import" => {
                    let name = part.first_child().map_or("", Node::text);
                    self.bind(name, Spaces::ALL, module);
                    self.remember_import(node, name, name);
                    names.push(name.into());
                }
                _ => {
                    for (original, local) in part.children().filter_map(specifier_names) {
                        let imported = self.imported_name(module, original);
                        self.out.note_alias(imported, local, original.line());
                        self.bind(local, Spaces::ALL, imported);
                        self.remember_import(node, original.text(), local);
                        names.push(local.into());
                    }
                }
            }
        }
        self.imported_names.push((module, names));
    }

    /// Keeps where `local` comes from, by which the functions of frameworks are known.
    fn remember_import(&mut self, statement: Node<'_>, original: &str, local: &str) {
        let specifier = statement.field_text("source").trim_matches(['"', '\'']);
        let import = Import {
            specifier: text::name(specifier),
            name: original.into(),
        };
        self.imports.insert(local.into(), import);
    }

    /// What `require` gives for `module`: the value it exports as a whole, and its named exports.
    pub(super) fn required(&mut self, module: ExprId) -> ExprId {
        let whole = self.out.member(module, WHOLE_MODULE);
        self.out.expr(Expr::Either(vec![whole, module]))
    }

    pub(super) fn export(&mut self, node: Node<'_>) {
        let source = self.source_of(node);
        if let Some(declaration) = node.field("declaration") {
            for declared in self.declaration(declaration, node).unwrap_or_default() {
                let name = if node.has("default") {
                    "default"
                } else {
                    &declared.name
                };
                self.add_export(name, declared.spaces, declared.value);
            }
        } else if let Some(clause) = node.child_of_kind("export_clause") {
            for (original, exported) in clause.children().filter_map(specifier_names) {
                match source {
                    Some(module) => {
                        let value = self.imported_name(module, original);
                        self.out.note_alias(value, exported, original.line());
                        self.add_export(exported, Spaces::ALL, value);
                    }
                    None => self.export_name(original, exported),
                }
            }
        } else if let Some(module) = source {
            match node
                .child_of_kind("namespace_export")
                .and_then(Node::first_child)
            {
                Some(name) => self.add_export(name.text(), Spaces::ALL, module),
                None => self.export_all(node, module),
            }
        } else if !node.has("as")
            && let Some(value) = node.children().last()
        {
            let exported = if node.has("=") {
                WHOLE_MODULE
            } else {
                "default"
            };
            if value.kind() == "identifier" {
                return self.export_name(value, exported);
            }
            let value = if node.has("=") {
                self.exported_whole(value, node)
            } else {
                self.exported_value(value, value.field("name"), node)
            };
            self.add_export(exported, Spaces::ALL, value);
        }
    }

    /// Exports what `local` means as a value, and what it means as a type.
    fn export_name(&mut self, local: Node<'_>, exported: &str) {
        let as_value = self.out.name(local.text(), Space::Value);
        self.add_export(exported, Spaces::VALUE, as_value);
        let as_type = self.out.name(local.text(), Space::Type);
        self.add_export(exported, Spaces::TYPE, as_type);
        let either = self.out.expr(Expr::Either(vec![as_value, as_type]));
        self.out.import_name(either, local.text(), local.line());
    }

    /// Exports every name of `module`, which the `export *` at `node` names.
    fn export_all(&mut self, node: Node<'_>, module: ExprId) {
        let specifier = node.field_text("source").trim_matches(['"', '\'']);
        let stem = super::barrels::stem(specifier);
        self.out.describe(&self.namespace, Slot::Globs, "", module);
        self.out
            .describe(&self.namespace, Slot::GlobByName, stem, module);
    }

    fn add_export(&mut self, name: &str, spaces: Spaces, value: ExprId) {
        if self.namespace.is_empty() {
            self.offer_auto_import(name, value);
        }
        if let Some(group) = self.group_of_file() {
            self.register_in_group(&group, name, value);
        }
        // `export *` never hands a default export on.
        if name != "default" {
            self.out
                .state(Key::shared(Slot::Exporter, name, ""), Statement::Present);
        }
        self.out
            .declare(&self.namespace.clone(), Slot::Export, name, spaces, value);
    }

    pub(super) fn namespace(&mut self, node: Node<'_>, whole: Node<'_>) -> Defined {
        let name = node.field("name").and_then(plain_name);
        let body = node.field("body");
        let defined = self
            .out
            .define(Self::definition(name, SymbolKind::Module, whole, body));
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        let outer_namespace = std::mem::replace(&mut self.namespace, defined.id.clone());
        self.out.scopes.enter(ScopeKind::Function);
        self.visit_all(body.into_iter().flat_map(Node::children));
        self.out.scopes.leave();
        self.namespace = outer_namespace;
        self.out.symbols.set_owner(outer_owner);
        defined
    }
}

/// The two names of `original as renamed`, which are the same if there is no `as`.
fn specifier_names(specifier: Node<'_>) -> Option<(Node<'_>, &str)> {
    let name_in = |field| specifier.field(field).and_then(plain_name);
    let original = name_in("name")?;
    Some((original, name_in("alias").unwrap_or(original).text()))
}

/// Whether an `import` or `export … from` says `type` of all that it takes.
fn takes_only_types(statement: Node<'_>) -> bool {
    let is_of_types = |node: Node<'_>| node.has("type") || node.has("typeof");
    if is_of_types(statement) {
        return true;
    }
    // A default import stands before the list.
    let list = match statement.child_of_kind("import_clause") {
        Some(clause) => clause.first_child(),
        None => statement.child_of_kind("export_clause"),
    };
    list.is_some_and(|list| list.first_child().is_some() && list.children().all(is_of_types))
}
