//! `mod`, `use` and `extern crate`.

use graph::{EdgeKind, ImportKind, Name, SymbolKind};

use super::items::Item;
use super::{GATED_GLOBS, ROOT_OF_2015, Walker, identifier};
use crate::builder::{Binding, ScopeKind, text};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::paths;
use crate::syntax::Node;

/// The part of a `use` path that has been read, and its last name.
type Prefix<'t> = Option<(ExprId, &'t str)>;

/// The modules and types that a `use` passes through, each with its name and line.
type Passed<'t> = Vec<(ExprId, &'t str, u32)>;

impl Walker<'_> {
    fn current_module(&mut self) -> ExprId {
        self.out.expr(match self.modules.last() {
            Some((id, _)) => Expr::Symbol(id.clone(), SymbolKind::Module),
            None => Expr::Symbol(Name::default(), SymbolKind::File),
        })
    }

    /// Binds `name` for the item or `use` declaration `node`.
    pub(super) fn bind_item(&mut self, node: Node<'_>, name: &str, spaces: Spaces, value: ExprId) {
        // A definition's gates are checked where it is called. An import may lead outside the
        // repository, where there is no definition, so it carries its gates itself.
        let is_gated =
            !self.gates.is_empty() && matches!(node.kind(), "use_declaration" | "mod_item");
        let value = if is_gated {
            self.out.expr(Expr::Gated(value, self.nearest_gates()))
        } else {
            value
        };
        self.out.scopes.bind(name, spaces, value, Binding::Hoisted);
        self.export(node, name);
    }

    /// Lets glob imports from other modules take `name`, if `node` is public.
    fn export(&mut self, node: Node<'_>, name: &str) {
        if node.has("visibility_modifier") {
            self.state_of_module(Slot::Export, name);
        }
    }

    /// Declares that the current module has `name` in `slot`.
    fn state_of_module(&mut self, slot: Slot, name: &str) {
        let path = self.out.path.clone();
        let module = self.modules.last().map_or("", |(id, _)| id);
        self.out
            .state(Key::new(&path, module, slot, name), Statement::Present);
    }

    pub(super) fn module(&mut self, item: Item<'_, '_>) {
        let name = item.node.field("name").map_or("", identifier);
        let Some(body) = item.node.field("body") else {
            return self.file_module_of_each_build(name, item);
        };
        let Some(defined) = self.define(item, SymbolKind::Module) else {
            return;
        };
        self.bind_item(item.node, name, Spaces::TYPE, defined.expr);
        let parent = self.current_module();
        self.out.describe(&defined.id, Slot::Parent, "", parent);

        let folder = item
            .attributes
            .iter()
            .find_map(path_attribute)
            .unwrap_or(name);
        self.modules.push((defined.id.clone(), text::name(folder)));
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        self.out.scopes.enter(ScopeKind::Linked(defined.id.clone()));
        self.statements(body);
        self.out.declare_scope(&defined.id);
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        self.modules.pop();
    }

    /// `mod name;`, to which each `#[cfg_attr(…, path = "…")]` gives another file.
    fn file_module_of_each_build(&mut self, name: &str, item: Item<'_, '_>) {
        let mut usual_path = None;
        let mut conditions = Vec::new();
        for attribute in item.attributes {
            let Some(path) = path_attribute(attribute) else {
                continue;
            };
            match super::cfg::condition(*attribute) {
                Some(condition) => {
                    self.gates.push(condition.clone());
                    self.file_module(name, Some(path), item.node);
                    self.gates.pop();
                    conditions.push(condition.to_string());
                }
                None => usual_path = Some(path),
            }
        }
        let outer = self.gates.len();
        if !conditions.is_empty() {
            self.gates.push(super::cfg::none_of(&conditions));
        }
        self.file_module(name, usual_path, item.node);
        self.gates.truncate(outer);
    }

    fn file_module(&mut self, name: &str, written_path: Option<&str>, node: Node<'_>) {
        let own_path = self.out.path.clone();
        let beside = paths::folder_of(&own_path);
        let below = paths::without_extension(&own_path);
        // Whether this file is a crate's root, which keeps its modules beside it, can't be told
        // from here. Then there is no folder named after it, and the second choice applies.
        let folders = match paths::file_name(below) {
            "mod" | "lib" | "main" => vec![beside],
            _ if written_path.is_some() && self.modules.is_empty() => vec![beside],
            _ => vec![below, beside],
        };
        let inline: String = self
            .modules
            .iter()
            .map(|(_, name)| format!("{name}/"))
            .collect();
        let choices = match written_path {
            Some(path) => vec![path.to_owned()],
            None => vec![format!("{name}.rs"), format!("{name}/mod.rs")],
        };
        let mut files = Vec::new();
        for folder in folders {
            for file in &choices {
                files.extend(paths::follow(folder, &format!("{inline}{file}")));
            }
        }

        let options = files
            .iter()
            .map(|file| self.out.expr(Expr::Import(file.into())))
            .collect();
        let module = self.out.expr(Expr::First(options));
        let parent = self.current_module();
        for file in &files {
            self.out
                .attach(Key::shared(Slot::Parent, file, ""), module, 0, parent);
            self.note_gate(&format!("mod {file}"));
        }
        self.bind_item(node, name, Spaces::TYPE, module);
        let start = self.out.mark();
        self.out
            .refer(EdgeKind::Imports, module, Space::Type, node.line());
        self.out.classify_imports(start, ImportKind::Structural);
    }

    pub(super) fn extern_crate(&mut self, node: Node<'_>) {
        if let (Some(name), Some(alias)) = (node.field("name"), node.field("alias")) {
            let original = if name.text() == "self" {
                "crate"
            } else {
                identifier(name)
            };
            let library = self.out.name(original, Space::Type);
            self.bind_item(node, identifier(alias), Spaces::TYPE, library);
        }
    }

    pub(super) fn use_declaration(&mut self, node: Node<'_>) {
        let mut passed = Vec::new();
        if let Some(tree) = node.field("argument") {
            self.use_tree(node, tree, None, &mut passed);
        }
        // The `use` breaks if one of these goes, too. They come last, because the start of a glob's
        // path is itself looked up through that glob, and only the whole path can cut that circle.
        for (holder, name, line) in passed {
            if !is_fixed_start(name) {
                self.out.import_name(holder, name, line);
            }
        }
    }

    fn use_tree<'t>(
        &mut self,
        whole: Node<'_>,
        node: Node<'t>,
        prefix: Prefix<'t>,
        passed: &mut Passed<'t>,
    ) {
        let (path, alias) = match node.kind() {
            "use_list" => {
                for tree in node.children() {
                    self.use_tree(whole, tree, prefix, passed);
                }
                return;
            }
            "scoped_use_list" => {
                let prefix = self.use_prefix(node, prefix, passed);
                for list in node.fields("list") {
                    self.use_tree(whole, list, prefix, passed);
                }
                return;
            }
            "use_wildcard" => (node.first_child(), None),
            "use_as_clause" => (node.field("path"), node.field("alias").map(identifier)),
            _ => (Some(node), None),
        };
        let Some((imported, name)) = self.use_path(path, prefix, passed) else {
            return;
        };
        self.out
            .refer(EdgeKind::Imports, imported, Space::Type, node.line());
        if node.kind() == "use_wildcard" {
            self.export(whole, "*");
            if !self.gates.is_empty() {
                self.state_of_module(Slot::Dormant, GATED_GLOBS);
            }
            return self.out.scopes.add_glob(imported);
        }
        if let Some(alias) = alias {
            self.renames.insert(text::name(alias), text::name(name));
            self.out.note_alias(imported, alias, node.line());
        }
        let is_module_only = path.is_some_and(|path| path.kind() == "self");
        let spaces = if is_module_only {
            Spaces::TYPE
        } else {
            Spaces::ALL
        };
        self.bind_item(whole, alias.unwrap_or(name), spaces, imported);
    }

    /// Reads the path before the last `::` of `node`.
    fn use_prefix<'t>(
        &mut self,
        node: Node<'t>,
        prefix: Prefix<'t>,
        passed: &mut Passed<'t>,
    ) -> Prefix<'t> {
        let (holder, name) = self.use_path(node.field("path"), prefix, passed)?;
        passed.push((holder, name, node.line()));
        Some((holder, name))
    }

    fn use_path<'t>(
        &mut self,
        node: Option<Node<'t>>,
        prefix: Prefix<'t>,
        passed: &mut Passed<'t>,
    ) -> Prefix<'t> {
        let Some(node) = node else {
            return prefix;
        };
        let name = identifier(node);
        match (node.kind(), prefix) {
            ("scoped_identifier", _) => {
                let prefix = self.use_prefix(node, prefix, passed);
                self.use_path(node.field("name"), prefix, passed)
            }
            ("self", Some(_)) => prefix,
            (_, Some((base, _))) => Some((self.path(base, name), name)),
            (_, None) => Some((self.use_start(name), name)),
        }
    }

    /// What the first name of a `use` path means. Only the manifest tells the edition.
    fn use_start(&mut self, name: &str) -> ExprId {
        let in_scope = self.out.name(name, Space::Type);
        if is_fixed_start(name) {
            return in_scope;
        }
        let root = self.out.expr(Expr::Import(ROOT_OF_2015.into()));
        let in_root = self.path(root, name);
        self.out.first([in_root, in_scope])
    }
}

/// Whether a path that starts with `name` does so at the same place in every crate and edition.
fn is_fixed_start(name: &str) -> bool {
    matches!(name, "crate" | "self" | "super" | "std" | "core")
}

/// The file named by `#[path = "…"]`, also inside a `cfg_attr`.
fn path_attribute<'t>(attribute: &Node<'t>) -> Option<&'t str> {
    let mut parts = attribute.descendants();
    parts.find(|part| part.kind() == "identifier" && part.text() == "path")?;
    parts
        .find(|part| part.kind() == "string_content")
        .map(Node::text)
}
