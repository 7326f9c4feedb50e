//! Everything but `def` and `class` that binds a name: imports, assignments and patterns.

use graph::{EdgeKind, Name, SymbolKind};

use super::{Body, Walker, string_content};
use crate::builder::{Binding, Definition};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, signature_end};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn bind(&mut self, name: &str, value: ExprId) {
        self.out
            .scopes
            .bind(name, Spaces::ALL, value, Binding::Replacing);
    }

    pub(super) fn bind_local(&mut self, name: &str, value: ExprId, binding: Binding) {
        self.out.bind_local(name, Spaces::ALL, value, binding);
    }

    /// The module named by `node`, noted as imported.
    fn imported_module(&mut self, node: Node<'_>) -> ExprId {
        let specifier: String = node.text().split([' ', '\\', '\n', '\t']).collect();
        let module = self.out.expr(Expr::Import(specifier.into()));
        self.out
            .refer(EdgeKind::Imports, module, Space::Value, node.line());
        module
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        for item in node.fields("name") {
            let module = self.imported_module(item.field("name").unwrap_or(item));
            if let Some(alias) = item.field("alias") {
                self.bind(alias.text(), module);
            } else if let Some(top) = item.first_child() {
                let package = self.out.expr(Expr::Import(top.text().into()));
                self.bind(top.text(), package);
            }
        }
    }

    pub(super) fn import_from(&mut self, node: Node<'_>) {
        let Some(module) = node.field("module_name") else {
            return;
        };
        let module = self.imported_module(module);
        if node.has("wildcard_import") {
            self.out.scopes.add_glob(module);
        }
        for item in node.fields("name") {
            let name = item.field("name").unwrap_or(item).text();
            let imported = self.out.member(module, name);
            // The imported name may be a submodule.
            self.out
                .refer(EdgeKind::Imports, imported, Space::Value, node.line());
            let alias = item.field("alias").map_or(name, Node::text);
            self.out.note_alias(imported, alias, item.line());
            self.bind(alias, imported);
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let start = self.out.mark();
        let assigned = self.assign_chain(node);
        let variables = std::mem::take(&mut self.initialised);
        self.out.give_initialiser(start, &variables);
        assigned
    }

    /// Walks `a = b = value`, or a shorter chain.
    fn assign_chain(&mut self, node: Node<'_>) -> ExprId {
        let declared = self.optional_annotation(node.field("type"));
        let assigned = match node.field("right") {
            Some(rest) if rest.kind() == "assignment" => self.assign_chain(rest),
            value => self.visit_optional(value),
        };
        let Some(target) = node.field("left") else {
            return assigned;
        };
        if self.is_export_list(target) {
            self.exported_names = node.field("right").and_then(literal_names);
        }
        match declared {
            Some(declared) => {
                // `Alias: TypeAlias = Other` and `x: Final = Other()` declare nothing of use.
                let says_nothing = ["TypeAlias", "Final", "ClassVar"]
                    .iter()
                    .any(|marker| node.field_text("type").ends_with(marker));
                let value = if says_nothing { assigned } else { declared };
                self.assign(target, value, node, Binding::Declared);
            }
            None => self.assign(target, assigned, node, Binding::Replacing),
        }
        assigned
    }

    pub(super) fn augmented_assignment(&mut self, node: Node<'_>) {
        if node
            .field("left")
            .is_some_and(|target| self.is_export_list(target))
        {
            let more = node.field("right").and_then(literal_names);
            self.exported_names = match (self.exported_names.take(), more) {
                (Some(names), Some(more)) => Some([names, more].concat()),
                _ => None,
            };
        }
        self.operate_in_place(node);
    }

    fn is_export_list(&self, target: Node<'_>) -> bool {
        self.context.body == Body::Module && target.text() == "__all__"
    }

    pub(super) fn assign_field(&mut self, node: Node<'_>, field: &str, value: ExprId) {
        if let Some(target) = node.field(field) {
            self.assign(target, value, node, Binding::Replacing);
        }
    }

    fn assign(&mut self, target: Node<'_>, value: ExprId, whole: Node<'_>, binding: Binding) {
        self.widen(target);
        match target.kind() {
            "identifier" if whole.kind() == "assignment" && self.context.body != Body::Function => {
                self.variable(target, value, whole);
            }
            "identifier" => self.bind_local(target.text(), value, binding),
            "attribute" => {
                let object = self.visit_field(target, "object");
                if let Some(name) = target.field("attribute") {
                    self.out.assign_member(object, name.text(), name.line());
                }
                if let Some(class) = &self.context.class
                    && self.context.receiver.as_deref() == Some(target.field_text("object"))
                {
                    let class = class.id.clone();
                    let held = self.out.expr(Expr::Local(value));
                    let name = target.field_text("attribute");
                    self.out
                        .declare(&class, Slot::Assigned, name, Spaces::ALL, held);
                }
            }
            "as_pattern_target" | "parenthesized_expression" => {
                for inner in target.children() {
                    self.assign(inner, value, whole, binding);
                }
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "list_splat_pattern" | "tuple"
            | "list" | "list_splat" => {
                let has_rest = target.children().any(|part| part.text().starts_with('*'))
                    || target.text().starts_with('*');
                let tuple = if has_rest { ExprId::UNKNOWN } else { value };
                for (position, part) in target.children().enumerate() {
                    let held = self.out.held(tuple, position);
                    self.assign(part, held, whole, binding);
                }
            }
            "subscript" => {
                self.subscript(target, "__setitem__");
            }
            _ => {
                self.visit(target);
            }
        }
    }

    /// An assignment in a module or class body. The first one defines a symbol.
    fn variable(&mut self, name: Node<'_>, value: ExprId, assignment: Node<'_>) {
        let key = (self.out.symbols.owner_id(), Name::from(name.text()));
        if let Some(variable) = self.variables.get(&key).cloned() {
            self.out.describe(&variable.id, Slot::Holds, "", value);
            return self.initialised.push(variable);
        }
        if self.out.scopes.is_bound_here(name.text()) {
            // The name has a definition already, as in `f = wrap(f)`, or in `f = None` after an
            // import that failed.
            return self.bind_local(name.text(), value, Binding::Adding);
        }
        let kind = match self.context.body {
            Body::Class => SymbolKind::Field,
            _ if name.text().contains(char::is_lowercase) => SymbolKind::Variable,
            _ => SymbolKind::Constant,
        };
        let head = assignment.head(signature_end(assignment, assignment.field("right")));
        let defined = self
            .out
            .define(Definition::new(name, kind, assignment, head));
        self.out.describe(&defined.id, Slot::Holds, "", value);
        self.bind(name.text(), defined.expr);
        self.variables.insert(key, defined.clone());
        self.initialised.push(defined);
    }

    /// `manager` or `manager as name`, after `with`
    pub(super) fn with_item(&mut self, node: Node<'_>, is_async: bool) {
        let written = match node.kind() {
            "as_pattern" => node.first_child(),
            _ => Some(node),
        };
        let manager = self.visit_optional(written);
        let methods = if is_async {
            ["__aenter__", "__aexit__"]
        } else {
            ["__enter__", "__exit__"]
        };
        for method in methods {
            self.out
                .call_member_implicitly(manager, method, node.line());
        }
        let entered = self.out.chain(manager, &["__enter__"]);
        let entered_async = self.out.chain(manager, &["__aenter__"]);
        let value = self.out.first([entered, entered_async]);
        self.assign_field(node, "alias", value);
    }

    /// `except Class as name`
    pub(super) fn caught_exception(&mut self, node: Node<'_>) {
        let class = self.visit_optional(node.first_child());
        let caught = self.out.expr(Expr::Instance(class));
        self.assign_field(node, "alias", caught);
    }

    pub(super) fn case_pattern(&mut self, node: Node<'_>) {
        let is_class = node.kind() == "class_pattern";
        let skipped_keyword = usize::from(node.kind() == "keyword_pattern");
        let mut class = ExprId::UNKNOWN;
        for part in node.children().skip(skipped_keyword) {
            match part.kind() {
                "dotted_name" if is_class || part.has(".") => {
                    let mut names = part.children().map(Node::text);
                    let first = names.next().unwrap_or_default();
                    let mut named = self.out.name(first, Space::Value);
                    for name in names {
                        named = self.out.member(named, name);
                    }
                    self.out
                        .refer(EdgeKind::References, named, Space::Value, part.line());
                    class = named;
                }
                "case_pattern" if is_class => {
                    let keyword = part.child_of_kind("keyword_pattern");
                    if let Some(name) = keyword.and_then(Node::first_child) {
                        let field = self.out.member(class, name.text());
                        self.out
                            .refer_by_name(field, name.text(), Space::Value, name.line());
                    }
                    self.case_pattern(part);
                }
                "dotted_name" | "identifier" => {
                    self.bind_local(part.text(), ExprId::UNKNOWN, Binding::Replacing);
                }
                _ => self.case_pattern(part),
            }
        }
    }
}

/// The strings of a list or tuple that holds nothing else.
fn literal_names(list: Node<'_>) -> Option<Vec<Name>> {
    if !matches!(list.kind(), "list" | "tuple" | "expression_list") {
        return None;
    }
    list.children()
        .map(|item| Some(string_content(item)?.text().into()))
        .collect()
}
