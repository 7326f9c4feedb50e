//! Declarations, which bind names in a scope, and patterns.

use graph::{Name, SymbolKind};

use super::expressions::required_specifier;
use super::functions::Naming;
use super::{WHOLE_MODULE, Walker, is_function, plain_name, unwrapped};
use crate::builder::{Binding, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::signature_end;
use crate::syntax::Node;

/// A name that a declaration binds.
pub(super) struct Declared {
    pub name: Name,
    pub spaces: Spaces,
    pub value: ExprId,
}

impl Declared {
    fn new(name: &str, spaces: Spaces, value: ExprId) -> Self {
        Self {
            name: name.into(),
            spaces,
            value,
        }
    }
}

impl Walker {
    /// Walks `node` if it is a declaration, and returns what it binds. `whole` is the statement
    /// that holds it, such as an `export`.
    pub(super) fn declaration(&mut self, node: Node<'_>, whole: Node<'_>) -> Option<Vec<Declared>> {
        let name = node.field("name");
        let (spaces, defined) = match node.kind() {
            "lexical_declaration" | "variable_declaration" | "using_declaration" => {
                return Some(self.variables(node, whole));
            }
            "ambient_declaration" => return self.declaration(node.first_child()?, whole),
            "import_alias" => {
                let target = self.named(node.children().nth(1)?);
                let alias = node.first_child()?.text();
                return Some(vec![self.bind(alias, Spaces::ALL, target)]);
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                // A constructor is bound as a type too, because `new` and `extends` can take a
                // plain function.
                let is_constructor = name?.text().starts_with(char::is_uppercase);
                let spaces = if is_constructor {
                    Spaces::VALUE_AND_TYPE
                } else {
                    Spaces::VALUE
                };
                let naming = Naming::function(name, whole);
                (spaces, self.named_function(node, naming))
            }
            "class_declaration" | "abstract_class_declaration" => {
                (Spaces::VALUE_AND_TYPE, self.class(node, name, whole))
            }
            "interface_declaration" => (Spaces::TYPE, self.class(node, name, whole)),
            "type_alias_declaration" => (Spaces::TYPE, self.type_alias(node, whole)),
            "enum_declaration" => (Spaces::VALUE_AND_TYPE, self.enumeration(node, whole)),
            "internal_module" | "module" => (Spaces::VALUE_AND_TYPE, self.namespace(node, whole)),
            _ => return None,
        };
        let name = name.map_or("", Node::text);
        Some(vec![self.bind(name, spaces, defined.expr)])
    }

    pub(super) fn bind(&mut self, name: &str, spaces: Spaces, value: ExprId) -> Declared {
        self.out.scopes.bind(name, spaces, value, Binding::Hoisted);
        Declared::new(name, spaces, value)
    }

    fn variables(&mut self, statement: Node<'_>, whole: Node<'_>) -> Vec<Declared> {
        let is_alone = statement.children().count() == 1;
        let kind = match statement.field_text("kind") {
            "const" => SymbolKind::Constant,
            _ => SymbolKind::Variable,
        };
        // `var` belongs to the whole function.
        let is_var = statement.kind() == "variable_declaration";
        let is_home = |scope: &ScopeKind, _| !is_var || *scope == ScopeKind::Function;
        let home = self.out.scopes.home_of("", is_home).unwrap_or(0);
        let mut all = Vec::new();
        for declarator in statement.children() {
            let whole = if is_alone { whole } else { declarator };
            let has_type = declarator.field("type").is_some();
            let binding = if has_type {
                Binding::Declared
            } else {
                Binding::Hoisted
            };
            for declared in self.declarator(declarator, kind, whole) {
                self.out.scopes.bind_in(
                    home,
                    &declared.name,
                    declared.spaces,
                    declared.value,
                    binding,
                );
                all.push(declared);
            }
        }
        all
    }

    fn declarator(&mut self, node: Node<'_>, kind: SymbolKind, whole: Node<'_>) -> Vec<Declared> {
        let Some(pattern) = node.field("name") else {
            self.visit(node);
            return Vec::new();
        };
        let value = node.field("value");
        let is_simple = pattern.kind() == "identifier";
        if is_simple
            && let Some(inner) = value.map(unwrapped)
            && (is_function(inner) || inner.kind() == "class")
        {
            self.expected = self.value_of_type(node.field("type"));
            return vec![self.function_or_class(inner, pattern, whole)];
        }

        let is_import = value.is_some_and(is_required);
        let is_symbol = self.is_top_level && !is_import;
        let body = signature_end(whole, value);
        let define = |this: &mut Self, name: Node<'_>| {
            this.out
                .define(Self::definition(Some(name), kind, whole, body))
        };
        // A plain variable is defined before its value is walked, because it owns the functions
        // there.
        let mut symbol = None;
        if is_symbol && is_simple {
            let defined = define(self, pattern);
            self.variables
                .insert(pattern.text().into(), defined.id.clone());
            if assigns_module_exports(value) {
                self.out
                    .declare("", Slot::Export, WHOLE_MODULE, Spaces::ALL, defined.expr);
            }
            symbol = Some(defined);
        }
        let initialized = self.initialized;
        if let Some(symbol) = &symbol {
            self.initialized = Some(symbol.owner);
        }
        let mut held = value.map_or(ExprId::UNKNOWN, |value| self.stored_value(value));
        self.initialized = initialized;
        if let Some(declared) = node.field("type") {
            let declared = self.value_of_type(Some(declared));
            held = self.out.expr(Expr::First(vec![declared, held]));
        }

        let mut parts = Vec::new();
        self.destructure(pattern, held, &mut parts);
        let mut all = Vec::new();
        for (name, held) in parts {
            let declared = if is_import {
                Declared::new(name.text(), Spaces::ALL, held)
            } else if is_symbol {
                let defined = symbol.clone().unwrap_or_else(|| define(self, name));
                self.out.describe(&defined.id, Slot::Holds, "", held);
                Declared::new(name.text(), Spaces::VALUE, defined.expr)
            } else {
                Declared::new(name.text(), Spaces::VALUE, self.out.local(held))
            };
            all.push(declared);
        }
        all
    }

    /// Defines the function or class expression `value` under the `name` of its variable.
    fn function_or_class(&mut self, value: Node<'_>, name: Node<'_>, whole: Node<'_>) -> Declared {
        if value.kind() == "class" {
            let class = self.class(value, Some(name), whole);
            return Declared::new(name.text(), Spaces::VALUE_AND_TYPE, class.expr);
        }
        let function = self.named_function(value, Naming::function(Some(name), whole));
        Declared::new(name.text(), Spaces::VALUE, function.expr)
    }

    /// Collects the names in `pattern`, each with its part of `value`.
    fn destructure<'t>(
        &mut self,
        pattern: Node<'t>,
        value: ExprId,
        parts: &mut Vec<(Node<'t>, ExprId)>,
    ) {
        match pattern.kind() {
            "identifier" => parts.push((pattern, value)),
            "shorthand_property_identifier_pattern" => {
                let property = self.out.member(value, pattern.text());
                parts.push((pattern, property));
            }
            "pair_pattern" => {
                let key = pattern.field("key").and_then(plain_name);
                let property = self.out.member(value, key.map_or("", Node::text));
                if let Some(inner) = pattern.field("value") {
                    self.destructure(inner, property, parts);
                }
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.visit_field(pattern, "right");
                if let Some(inner) = pattern.field("left") {
                    self.destructure(inner, value, parts);
                }
            }
            "object_pattern" => {
                for inner in pattern.children() {
                    self.destructure(inner, value, parts);
                }
            }
            "array_pattern" => {
                // Commas give the position, because a pattern may leave holes.
                let mut position = 0;
                for token in pattern.tokens() {
                    position += usize::from(token.kind() == ",");
                    let item = self.item_of(value, Some(position));
                    self.destructure(token, item, parts);
                }
            }
            _ => {
                for inner in pattern.children() {
                    self.destructure(inner, ExprId::UNKNOWN, parts);
                }
            }
        }
    }

    pub(super) fn bind_pattern(&mut self, pattern: Node<'_>, value: ExprId, binding: Binding) {
        let mut parts = Vec::new();
        self.destructure(pattern, value, &mut parts);
        for (name, value) in parts {
            self.out
                .bind_local(name.text(), Spaces::VALUE, value, binding);
        }
    }

    pub(super) fn loop_or_catch(&mut self, node: Node<'_>) {
        let items = self.visit_field(node, "right");
        let element = self.item_of(items, None);
        let entries = self.out.chain(items, &["entries"]);
        let entry = self.item_of(entries, None);
        let item = if node.has("of") {
            self.out.first([element, entry])
        } else {
            ExprId::UNKNOWN
        };
        for part in node.children().filter(|part| part.role() != "right") {
            match part.role() {
                "left" | "parameter" => self.bind_pattern(part, item, Binding::Hoisted),
                _ => {
                    self.visit(part);
                }
            }
        }
    }
}

/// Whether `value` is a chain of assignments, one of which is to `module.exports`.
fn assigns_module_exports(value: Option<Node<'_>>) -> bool {
    let mut chain = std::iter::successors(value, |link| link.field("right"));
    chain.any(|link| link.field_text("left") == "module.exports")
}

/// Whether `value` is a required or imported module, or a property of one.
fn is_required(mut value: Node<'_>) -> bool {
    while let "member_expression" | "await_expression" | "parenthesized_expression" = value.kind()
        && let Some(inner) = value.first_child()
    {
        value = inner;
    }
    value.kind() == "call_expression" && required_specifier(value).is_some()
}
