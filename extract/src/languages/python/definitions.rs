//! Functions, classes and type aliases.

use graph::{EdgeKind, SymbolKind};

use super::{Body, Class, Context, Walker, last_name, string_content};
use crate::builder::{Binding, Definition, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn decorated(&mut self, node: Node<'_>) {
        for decorator in decorators(node) {
            match last_name(decorator).map(Node::text) {
                Some("setter" | "deleter" | "getter") => {}
                Some(_) => drop(self.callee(decorator)),
                None => drop(self.visit(decorator)),
            }
        }
        match node.field("definition") {
            Some(class) if class.kind() == "class_definition" => self.class(class, node),
            Some(function) => self.function(function, node),
            None => {}
        }
    }

    /// `whole` is `node` with its decorators.
    pub(super) fn function(&mut self, node: Node<'_>, whole: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.visit_all(node.children());
        };
        let marks: Vec<_> = decorators(whole)
            .filter_map(last_name)
            .map(Node::text)
            .collect();
        let class = self
            .context
            .class
            .clone()
            .filter(|_| self.context.body == Body::Class);
        let is_accessor = marks
            .iter()
            .any(|mark| matches!(*mark, "setter" | "deleter"));
        let is_getter = marks.iter().any(|mark| mark.ends_with("property"));
        let kind = match class {
            Some(_) if is_getter || is_accessor => SymbolKind::Property,
            Some(_) => SymbolKind::Method,
            None => SymbolKind::Function,
        };
        let defined = self.out.define(Definition {
            doc: docstring(node),
            is_overload: marks.contains(&"overload"),
            ..Definition::new(name, kind, whole, head(node))
        });
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        for base in class.iter().flat_map(|class| &class.bases) {
            let inherited = self.out.member(*base, name.text());
            self.out
                .refer(EdgeKind::Overrides, inherited, Space::Value, name.line());
        }

        let takes_class = marks.contains(&"classmethod")
            || matches!(
                name.text(),
                "__new__" | "__init_subclass__" | "__class_getitem__"
            );
        let receiver = match &class {
            Some(_) if marks.contains(&"staticmethod") => None,
            Some(class) if takes_class => Some(class.expr),
            Some(class) => Some(self.out.expr(Expr::Receiver(class.expr))),
            None => None,
        };
        // Defaults and annotations are evaluated outside the function, where its name isn't yet.
        self.out.scopes.enter(ScopeKind::Block);
        self.type_parameters(node);
        let parameters = self.parameters(node);
        if let Some(annotation) = node.field("return_type") {
            let returned = self.annotation(annotation);
            let slot = if is_getter {
                Slot::Holds
            } else {
                Slot::Returns
            };
            if defined.is_new {
                self.out.describe(&defined.id, slot, "", returned);
            }
        }
        self.function_body(node, parameters, receiver);
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        if !is_accessor {
            self.bind(name.text(), defined.expr);
        }
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) {
        let parameters = self.parameters(node);
        self.function_body(node, parameters, None);
    }

    /// Each parameter's name, and what its annotation says that it holds.
    fn parameters<'t>(&mut self, function: Node<'t>) -> Vec<(Node<'t>, Option<ExprId>)> {
        let mut parameters = Vec::new();
        for parameter in function
            .field("parameters")
            .into_iter()
            .flat_map(Node::children)
        {
            let declared = parameter
                .field("type")
                .map(|annotation| self.annotation(annotation));
            self.visit_field(parameter, "value");
            let mut parts = [parameter].into_iter().chain(parameter.descendants());
            let is_variadic = parameter.text().starts_with('*');
            if let Some(name) = parts.find(|part| part.kind() == "identifier") {
                parameters.push((name, declared.filter(|_| !is_variadic)));
            }
        }
        parameters
    }

    fn function_body(
        &mut self,
        function: Node<'_>,
        parameters: Vec<(Node<'_>, Option<ExprId>)>,
        receiver: Option<ExprId>,
    ) {
        let outer = self.context.clone();
        self.context.body = Body::Function;
        self.out.scopes.enter(ScopeKind::Function);
        let starts_variadic = function.field_text("parameters").starts_with("(*");
        let mut receiver = receiver.filter(|_| !starts_variadic);
        for (name, declared) in parameters {
            match (receiver.take(), declared) {
                (Some(receiver), _) => {
                    self.context.receiver = Some(name.text().into());
                    self.bind(name.text(), receiver);
                }
                (None, Some(declared)) => self.bind_local(name.text(), declared, Binding::Declared),
                (None, None) => self.bind_local(name.text(), ExprId::UNKNOWN, Binding::Replacing),
            }
        }
        self.body(function);
        self.out.scopes.leave();
        self.context = outer;
    }

    /// Walks a definition's body, which unlike other blocks is no branch.
    fn body(&mut self, definition: Node<'_>) {
        match definition.field("body") {
            Some(block) if block.kind() == "block" => self.visit_all(block.children()),
            expression => self.visit_all(expression),
        }
        self.visit_all(
            definition
                .children()
                .filter(|child| child.kind() == "ERROR"),
        );
    }

    pub(super) fn class(&mut self, node: Node<'_>, whole: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.visit_all(node.children());
        };
        let defined = self.out.define(Definition {
            doc: docstring(node),
            ..Definition::new(name, SymbolKind::Class, whole, head(node))
        });
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        self.out.scopes.enter(ScopeKind::Block);
        self.type_parameters(node);
        let mut bases = Vec::new();
        for argument in node
            .field("superclasses")
            .into_iter()
            .flat_map(Node::children)
        {
            let is_generic = argument.kind() == "subscript";
            self.visit_all(argument.fields("subscript"));
            let base = self.named(
                argument
                    .field("value")
                    .filter(|_| is_generic)
                    .unwrap_or(argument),
            );
            self.out
                .refer(EdgeKind::Extends, base, Space::Value, argument.line());
            if argument.kind() != "keyword_argument" {
                self.out
                    .declare(&defined.id, Slot::Bases, "", Spaces::ALL, base);
            }
            bases.push(base);
        }

        let class = Class {
            id: defined.id.clone(),
            expr: defined.expr,
            bases,
        };
        let inner = Context {
            body: Body::Class,
            class: Some(class),
            receiver: None,
        };
        let outer = std::mem::replace(&mut self.context, inner);
        self.out.scopes.enter(ScopeKind::Class);
        self.body(node);
        self.out.declare_scope(&defined.id);
        self.out.scopes.leave();
        self.out.scopes.leave();
        self.context = outer;
        self.out.symbols.set_owner(outer_owner);
        self.bind(name.text(), defined.expr);
    }

    /// `type Name[T] = …`
    pub(super) fn type_alias(&mut self, node: Node<'_>) {
        let mut parts = node.descendants();
        let Some(name) = parts.find(|part| part.kind() == "identifier") else {
            return;
        };
        let defined = self.out.define(Definition::new(
            name,
            SymbolKind::Type,
            node,
            node.head(None),
        ));
        self.bind(name.text(), defined.expr);
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        let aliased = node
            .field("right")
            .map_or(ExprId::UNKNOWN, |right| self.type_named(right));
        self.out.describe(&defined.id, Slot::Holds, "", aliased);
        self.out.symbols.set_owner(outer_owner);
    }

    fn type_parameters(&mut self, definition: Node<'_>) {
        for parameter in definition
            .field("type_parameters")
            .into_iter()
            .flat_map(Node::children)
        {
            let bound = parameter.child_of_kind("constrained_type");
            let bound = bound.and_then(|constrained| constrained.children().nth(1));
            let bound = bound.map_or(ExprId::UNKNOWN, |bound| self.type_named(bound));
            if let Some(name) = parameter
                .descendants()
                .find(|part| part.kind() == "identifier")
            {
                self.bind_local(name.text(), bound, Binding::Replacing);
            }
        }
    }
}

fn decorators(whole: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let decorators = whole.children().filter(|child| child.kind() == "decorator");
    decorators.filter_map(Node::first_child)
}

fn head(definition: Node<'_>) -> String {
    definition.head(definition.child_of_kind(":"))
}

fn docstring(definition: Node<'_>) -> String {
    let first = definition.field("body").and_then(Node::first_child);
    let statement = first.filter(|first| first.kind() == "expression_statement");
    let content = statement
        .and_then(Node::first_child)
        .and_then(string_content);
    content
        .map(|content| text::doc(content.text()))
        .unwrap_or_default()
}
