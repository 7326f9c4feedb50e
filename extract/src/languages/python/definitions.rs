//! Functions, classes and type aliases.

use graph::{EdgeKind, SymbolKind};

use super::{Body, Class, Context, Walker, last_name, string_content};
use crate::builder::{Binding, Definition, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// A function with no annotation is taken to return what its first few `return`s give.
const MOST_RETURNS: usize = 4;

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
        let declared = node
            .field("return_type")
            .map(|annotation| self.annotation(annotation));
        let given = Vec::from_iter(
            parameters
                .iter()
                .skip(usize::from(receiver.is_some()))
                .map(|(_, declared)| declared.unwrap_or(ExprId::UNKNOWN)),
        );
        // `def copy(self: T) -> T` is the older way to write `Self`.
        let own_type = node
            .field("parameters")
            .and_then(Node::first_child)
            .map(|first| first.field_text("type"))
            .filter(|own| receiver.is_some() && !own.is_empty());
        let returns_itself = own_type.is_some_and(|own| own == node.field_text("return_type"));
        let outer_returned = std::mem::take(&mut self.returned);
        self.function_body(node, parameters, receiver);
        let mut seen = std::mem::replace(&mut self.returned, outer_returned);
        seen.truncate(MOST_RETURNS);
        let returned = match (declared, &class) {
            (_, Some(class)) if returns_itself => {
                let own = self.out.type_parameter(SELF, class.expr);
                self.out.instance(own)
            }
            (Some(declared), _) => declared,
            // A decorator may return anything in its place.
            (None, _)
                if marks
                    .iter()
                    .any(|mark| !mark.ends_with("property") && !mark.ends_with("method")) =>
            {
                ExprId::UNKNOWN
            }
            (None, _) => self.out.expr(Expr::Either(seen)),
        };
        if defined.is_new {
            self.out.describe(
                &defined.id,
                if is_getter {
                    Slot::Holds
                } else {
                    Slot::Returns
                },
                "",
                returned,
            );
            if let Some(class) = class
                .as_ref()
                .filter(|_| name.text() == "__new__" && declared.is_some())
            {
                self.out.describe(&class.id, Slot::Returns, "", returned);
                self.out.declare_parameters(&class.id, given);
            } else if declared.is_some() {
                self.out.declare_parameters(&defined.id, given);
            }
        }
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
        let (outer, narrowed) = (self.context.clone(), std::mem::take(&mut self.narrowed));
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
        (self.context, self.narrowed) = (outer, narrowed);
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
        let (mut generics, mut bases) = (self.type_parameters(node), Vec::new());
        for argument in node
            .field("superclasses")
            .into_iter()
            .flat_map(Node::children)
        {
            let types = Vec::from_iter(argument.fields("subscript"));
            let base = self.named(
                argument
                    .field("value")
                    .filter(|_| !types.is_empty())
                    .unwrap_or(argument),
            );
            if generics.is_empty() || argument.field_text("value").ends_with("Generic") {
                generics = types.iter().map(|name| text::name(name.text())).collect();
            }
            let types = types
                .into_iter()
                .map(|argument| self.type_named(argument))
                .collect();
            let base = self.out.applied(base, types);
            self.out
                .refer(EdgeKind::Extends, base, Space::Value, argument.line());
            if argument.kind() != "keyword_argument" {
                self.out
                    .declare(&defined.id, Slot::Bases, "", Spaces::ALL, base);
            }
            bases.push(base);
        }

        self.out.declare_generics(generics);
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

    fn type_parameters(&mut self, definition: Node<'_>) -> Vec<graph::Name> {
        let mut names = Vec::new();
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
                self.out.bind_type_parameter(name.text(), bound);
                names.push(text::name(name.text()));
            }
        }
        names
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
