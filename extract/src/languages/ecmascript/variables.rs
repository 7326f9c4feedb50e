//! Declarations, which bind names in a scope, and patterns.

use graph::{Name, SymbolKind};

use super::expressions::required_specifier;
use super::functions::Naming;
use super::{WHOLE_MODULE, Walker, is_function, plain_name, unwrapped};
use crate::builder::{Binding, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// A name that a declaration binds.
pub(super) type Declared = (Name, Spaces, ExprId);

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
                return Some(vec![self.bind(
                    node.first_child()?.text(),
                    Spaces::ALL,
                    target,
                )]);
            }
            "function_declaration" | "generator_function_declaration" | "function_signature" => {
                // As a type too, because `new` and `extends` can take a plain function.
                let is_constructor = name?.text().starts_with(char::is_uppercase);
                let spaces = if is_constructor {
                    Spaces::VALUE_AND_TYPE
                } else {
                    Spaces::VALUE
                };
                (
                    spaces,
                    self.named_function(node, Naming::function(name, whole)),
                )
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
        Some(vec![self.bind(
            name.map_or("", Node::text),
            spaces,
            defined.expr,
        )])
    }

    pub(super) fn bind(&mut self, name: &str, spaces: Spaces, value: ExprId) -> Declared {
        self.out.scopes.bind(name, spaces, value, Binding::Hoisted);
        (name.into(), spaces, value)
    }

    fn variables(&mut self, statement: Node<'_>, whole: Node<'_>) -> Vec<Declared> {
        let is_alone = statement.children().count() == 1;
        let kind = match statement.field_text("kind") {
            "const" => SymbolKind::Constant,
            _ => SymbolKind::Variable,
        };
        // `var` belongs to the whole function.
        let is_var = statement.kind() == "variable_declaration";
        let home =
            (self.out.scopes).home_of("", |scope, _| !is_var || *scope == ScopeKind::Function);
        let mut all = Vec::new();
        for declarator in statement.children() {
            let whole = if is_alone { whole } else { declarator };
            let has_type = declarator.field("type").is_some();
            let binding = if has_type {
                Binding::Declared
            } else {
                Binding::Hoisted
            };
            for (name, spaces, value) in self.declarator(declarator, kind, whole) {
                self.out
                    .scopes
                    .bind_in(home.unwrap_or(0), &name, spaces, value, binding);
                all.push((name, spaces, value));
            }
        }
        all
    }

    fn declarator(&mut self, node: Node<'_>, kind: SymbolKind, whole: Node<'_>) -> Vec<Declared> {
        let Some(pattern) = node.field("name") else {
            self.visit(node);
            return Vec::new();
        };
        let (value, name) = (node.field("value"), Name::from(pattern.text()));
        let is_simple = pattern.kind() == "identifier";
        if let Some(inner) = value.map(unwrapped).filter(|_| is_simple)
            && (is_function(inner) || inner.kind() == "class")
        {
            self.expected = self.value_of_type(node.field("type"));
            let (spaces, defined) = match inner.kind() {
                "class" => (
                    Spaces::VALUE_AND_TYPE,
                    self.class(inner, Some(pattern), whole),
                ),
                _ => {
                    let naming = Naming::function(Some(pattern), whole);
                    (Spaces::VALUE, self.named_function(inner, naming))
                }
            };
            return vec![(name, spaces, defined.expr)];
        }

        let is_import = value.is_some_and(is_required);
        let is_symbol = self.is_top_level && !is_import;
        let body = value.filter(|_| whole.line() != whole.end_line());
        let define = |this: &mut Self, name: Node<'_>| {
            this.out
                .define(Self::definition(Some(name), kind, whole, body))
        };
        let symbol = (is_symbol && is_simple).then(|| define(self, pattern));
        if let Some(symbol) = &symbol {
            self.variables.insert(name, symbol.id.clone());
            let mut chain = std::iter::successors(value, |link| link.field("right"));
            if chain.any(|link| link.field_text("left") == "module.exports") {
                self.out
                    .declare("", Slot::Export, WHOLE_MODULE, Spaces::ALL, symbol.expr);
            }
        }
        let initialized = self.initialized;
        self.initialized = symbol.as_ref().map(|symbol| symbol.owner).or(initialized);
        let mut held = value.map_or(ExprId::UNKNOWN, |value| self.kept_value(value));
        self.initialized = initialized;
        if let Some(declared) = node.field("type") {
            let declared = self.value_of_type(Some(declared));
            held = self.out.expr(Expr::First(vec![declared, held]));
        }

        let mut parts = Vec::new();
        self.destructure(pattern, held, &mut parts);
        let declare = |(name, held): (Node<'_>, ExprId)| {
            let (spaces, value) = if is_import {
                (Spaces::ALL, held)
            } else if is_symbol {
                let defined = symbol.clone().unwrap_or_else(|| define(self, name));
                self.out.describe(&defined.id, Slot::Holds, "", held);
                (Spaces::VALUE, defined.expr)
            } else {
                (Spaces::VALUE, self.out.local(held))
            };
            (name.text().into(), spaces, value)
        };
        parts.into_iter().map(declare).collect()
    }

    /// Collects the names in `pattern`, each with its part of `value`.
    fn destructure<'t>(
        &mut self,
        pattern: Node<'t>,
        value: ExprId,
        parts: &mut Vec<(Node<'t>, ExprId)>,
    ) {
        let (inner, value) = match pattern.kind() {
            "identifier" => return parts.push((pattern, value)),
            "shorthand_property_identifier_pattern" => {
                return parts.push((pattern, self.out.member(value, pattern.text())));
            }
            "pair_pattern" => {
                let key = pattern
                    .field("key")
                    .and_then(plain_name)
                    .map_or("", Node::text);
                (
                    Vec::from_iter(pattern.field("value")),
                    self.out.member(value, key),
                )
            }
            "assignment_pattern" | "object_assignment_pattern" => {
                self.visit_field(pattern, "right");
                (Vec::from_iter(pattern.field("left")), value)
            }
            "object_pattern" => (pattern.children().collect(), value),
            "array_pattern" => {
                let mut position = 0;
                for token in pattern.tokens() {
                    position += usize::from(token.kind() == ",");
                    let item = self.item_of(value, Some(position));
                    self.destructure(token, item, parts);
                }
                return;
            }
            _ => (pattern.children().collect(), ExprId::UNKNOWN),
        };
        for inner in inner {
            self.destructure(inner, value, parts);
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
        let options = [self.item_of(items, None), {
            let entries = self.out.chain(items, &["entries"]);
            self.item_of(entries, None)
        }];
        let item = if node.has("of") {
            self.out.first(options)
        } else {
            ExprId::UNKNOWN
        };
        for part in node.children().filter(|part| part.role() != "right") {
            match part.role() {
                "left" | "parameter" => self.bind_pattern(part, item, Binding::Hoisted),
                _ => drop(self.visit(part)),
            }
        }
    }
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
