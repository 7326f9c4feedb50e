//! Files that are one component, such as those of Vue, Svelte and Astro.

use graph::{EdgeKind, SymbolKind};

use super::helpers::Helper;
use super::options::Instance;
use super::templates::View;
use super::{ES_MODULE, Walker, registry, unwrapped};
use crate::builder::{Defined, Definition};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::languages::embedded::markers;
use crate::languages::embedded::names::pascal_case;
use crate::paths;
use crate::syntax::Node;

/// The name of the symbol that a file with nothing but a template has.
const TEMPLATE: &str = "template";

impl Walker {
    /// Walks the translation of a component, which is a function that spans its file.
    pub(super) fn component_file(&mut self, root: Node<'_>) {
        let path = self.out.path.clone();
        let name = component_name(&path);
        let component = self.define_whole_file(&name, root);
        self.view = Some(View::of_component(&path, &name, &component));
        if paths::extension(&path) == "vue" {
            self.register_by_file_name(&name, &component);
        }
        let file = self.out.symbols.owner();
        for statement in root.children() {
            match statement.text().trim_end_matches(';') {
                markers::SETUP => self.start_script(true),
                markers::MODULE => self.start_script(false),
                _ if statement.kind() == "export_statement" && statement.has("default") => {
                    self.default_export(statement, &component);
                }
                _ => {
                    if self.is_in_setup && statement.kind() != "import_statement" {
                        self.out.symbols.set_owner(component.owner);
                    }
                    self.visit(statement);
                    self.out.symbols.set_owner(file);
                }
            }
        }
    }

    /// Walks the translation of an Angular template, whose names are members of its component.
    pub(super) fn template_file(&mut self, root: Node<'_>) {
        let template = self.define_whole_file(TEMPLATE, root);
        let host = self.registered(&registry::host(&self.out.path));
        let instance = self.out.expr(Expr::Receiver(host));
        self.view = Some(View::of_members(template.owner, instance));
        self.visit_all(root.children());
    }

    /// Defines the function `name`, which is all of the file and its default export.
    fn define_whole_file(&mut self, name: &str, root: Node<'_>) -> Defined {
        let defined = self.out.define(Definition {
            name,
            start_line: 1,
            line: 1,
            ..Definition::new(root, SymbolKind::Function, root, format!("<{name}>"))
        });
        let path = self.out.path.clone();
        let marker = Key::new(&path, "", Slot::Export, ES_MODULE);
        self.out.state(marker, Statement::Present);
        self.out
            .declare("", Slot::Export, "default", Spaces::ALL, defined.expr);
        defined
    }

    fn start_script(&mut self, is_setup: bool) {
        self.is_in_setup = is_setup;
        if let Some(view) = &mut self.view {
            view.sees_scripts |= is_setup;
        }
    }

    /// Nuxt and its like make each file under `components` known, with and without its folders.
    fn register_by_file_name(&mut self, name: &str, component: &Defined) {
        let path = format!("/{}", self.out.path);
        let Some((_, inside)) = path.rsplit_once("/components/") else {
            return;
        };
        self.register(&registry::tag(name), component.expr);
        let folders = pascal_case(paths::folder_of(inside));
        if !name.starts_with(&folders) {
            self.register(&registry::tag(&(folders + name)), component.expr);
        }
    }

    /// Takes what a script exports by default as the members of `component`.
    fn default_export(&mut self, statement: Node<'_>, component: &Defined) {
        let instance = Instance {
            id: component.id.clone(),
            value: self.out.expr(Expr::Receiver(component.expr)),
            owner: component.owner,
        };
        if let Some(view) = &mut self.view {
            view.instance = instance.value;
        }
        if let Some(declaration) = statement.field("declaration") {
            for declared in self.declaration(declaration, statement).unwrap_or_default() {
                self.take_members_of(declared.value, component, statement.line());
            }
            return;
        }
        let Some(value) = statement.field("value") else {
            return;
        };
        let file = self.out.symbols.set_owner(component.owner);
        if let Some(options) = self.options_in(unwrapped(value)) {
            self.options(options, &instance);
        } else {
            let exported = self.visit(value);
            self.take_members_of(exported, component, statement.line());
        }
        self.out.symbols.set_owner(file);
    }

    /// The object of options that `value` is, or gives to a function such as `defineComponent`.
    fn options_in<'t>(&mut self, value: Node<'t>) -> Option<Node<'t>> {
        if value.kind() == "object" {
            return Some(value);
        }
        let function = value.field("function")?;
        let options = listed(value, "arguments").next()?;
        if self.helper_of(function) != Some(Helper::Component) || options.kind() != "object" {
            return None;
        }
        self.callee(function);
        Some(options)
    }

    /// Gives `component` the members of `source`, which is a class or another component.
    fn take_members_of(&mut self, source: ExprId, component: &Defined, line: u32) {
        let of_class = self.out.instance(source);
        self.spread_into(&component.id, of_class);
        self.spread_into(&component.id, source);
        let outer_owner = self.out.symbols.set_owner(component.owner);
        self.out
            .guess(EdgeKind::References, source, Space::Value, line);
        self.out.symbols.set_owner(outer_owner);
    }
}

/// `MyCard` for `my-card.vue`, and for `my-card/index.vue`.
fn component_name(path: &str) -> String {
    let stem = paths::without_extension(paths::file_name(path));
    let folder = paths::file_name(paths::folder_of(path));
    let is_index = stem == "index" && !matches!(folder, "" | "pages");
    let name = pascal_case(if is_index { folder } else { stem });
    if name.is_empty() {
        return "default".to_owned();
    }
    name
}
