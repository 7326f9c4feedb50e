//! Declarations, which bind names in a scope, and patterns.

use graph::{EdgeKind, Name, SymbolKind};

use super::expressions::required_specifier;
use super::functions::Naming;
use super::patterns::Source;
use super::{Storage, WHOLE_MODULE, Walker, is_function, unwrapped};
use crate::builder::{Binding, Defined, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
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
                let path = node.children().nth(1)?;
                let target = self.named(path);
                let name = path.field("property").unwrap_or(path);
                self.out.import_name(target, name.text(), name.line());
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
                if statement.kind() == "using_declaration" {
                    self.dispose(declared.value, statement);
                }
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
        let start = self.out.mark();
        let declared = self.value_of_type(node.field("type"));
        if is_simple
            && let Some(value) = value
            && let inner = unwrapped(value)
            && (is_function(inner) || inner.kind() == "class")
        {
            let asserted = self.assertions_around(value);
            let expected = self.out.first([declared, asserted]);
            let (spaces, defined) = self.function_or_class(inner, expected, pattern, whole);
            let bound = Declared::new(pattern.text(), spaces, defined.expr);
            self.out.give_initialiser(start, &[defined]);
            return vec![bound];
        }

        if is_simple
            && !self.is_top_level
            && let Some(callback) = value.and_then(|value| self.wrapped_callback(value))
        {
            let (spaces, defined) = self.function_or_class(callback, declared, pattern, whole);
            return vec![Declared::new(pattern.text(), spaces, defined.expr)];
        }

        let is_import = value.is_some_and(is_required);
        // What a component's script takes apart has its symbol where it comes from.
        let is_symbol = self.is_top_level && !is_import && (is_simple || !self.is_in_setup);
        let is_handed_over = value.is_some_and(|value| self.is_handed_over(pattern, value));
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
        let given = match value {
            Some(value) if is_import => self.imported_value(value),
            Some(value) => self.value_as(declared, value, Storage::Stored),
            None => ExprId::UNKNOWN,
        };
        self.initialized = initialized;
        if let Some((symbol, value)) = symbol.as_ref().zip(value)
            && declared != ExprId::UNKNOWN
        {
            // The declared type hides the value, so a call would not find it.
            self.store(symbol.expr, given, value);
        }
        if let Some(value) = value {
            self.register_group(pattern.text(), value, given);
        }
        let held = self.out.first([declared, given]);

        let source = if is_import {
            Source::Module
        } else {
            Source::Value
        };
        let mut parts = Vec::new();
        self.destructure(pattern, held, source, &mut parts);
        let mut all = Vec::new();
        let mut symbols = Vec::new();
        for (name, held) in parts {
            let declared = if is_import {
                Declared::new(name.text(), Spaces::ALL, held)
            } else if is_symbol {
                let defined = symbol.clone().unwrap_or_else(|| define(self, name));
                self.out.describe(&defined.id, Slot::Holds, "", held);
                symbols.push(defined.clone());
                Declared::new(name.text(), Spaces::VALUE, defined.expr)
            } else if is_handed_over {
                self.handed_over.insert(name.text().into());
                let held = self.out.expr(Expr::HandedOver(held));
                Declared::new(name.text(), Spaces::VALUE, self.out.local(held))
            } else {
                Declared::new(name.text(), Spaces::VALUE, self.out.local(held))
            };
            all.push(declared);
        }
        if !self.is_in_setup {
            self.out.give_initialiser(start, &symbols);
        } else if let Some((variable, value)) = symbol.zip(value) {
            self.note_setup_variable(&variable, value);
        }
        all
    }

    /// A component runs the initialisers in its script itself, and so keeps their calls. A
    /// variable owns only the functions there, which may run though nothing names it.
    fn note_setup_variable(&mut self, variable: &Defined, value: Node<'_>) {
        let helper = value
            .field("function")
            .and_then(|callee| self.helper_of(callee));
        if helper.is_none() && value.descendants().any(is_function) {
            self.out.guess(
                EdgeKind::References,
                variable.expr,
                Space::Value,
                value.line(),
            );
        }
    }

    /// Defines the function or class expression `value` under the `name` of its variable.
    fn function_or_class(
        &mut self,
        value: Node<'_>,
        expected: ExprId,
        name: Node<'_>,
        whole: Node<'_>,
    ) -> (Spaces, Defined) {
        if value.kind() == "class" {
            return (Spaces::VALUE_AND_TYPE, self.class(value, Some(name), whole));
        }
        self.expected = expected;
        let function = self.named_function(value, Naming::function(Some(name), whole));
        (Spaces::VALUE, function)
    }

    /// Notes the call that ends the life of `resource`, which the `using` in `statement` binds.
    pub(super) fn dispose(&mut self, resource: ExprId, statement: Node<'_>) {
        // `await using` takes either method.
        for method in ["[Symbol.dispose]", "[Symbol.asyncDispose]"] {
            self.out
                .call_member_implicitly(resource, method, statement.line());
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
