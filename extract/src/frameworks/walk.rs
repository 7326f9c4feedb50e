//! Goes through a file, and follows strings, routers and clients through its variables.

use graph::SymbolKind;
use graph::routes::UNKNOWN_PART;

use super::shapes::{Call, Definition, Item, Part, Shape};
use super::tables::Receiver;
use super::values::{Argument, Base, Included, Invocation, Router, Text, Value};
use super::{Progress, Reader, Scope};
use crate::declaration::Slot;
use crate::facts::Space;
use crate::syntax::Node;

/// Functions that fill in the placeholders of a string, or only make a URL of it.
const FORMATTERS: [&str; 8] = [
    "format",
    "formatted",
    "Format",
    "Sprintf",
    "sprintf",
    "URI.create",
    "Uri",
    "URL",
];

/// `text` with an unknown part for each `%s` and the like. One in braces is that already.
fn with_placeholders<'t>(text: &Text<'t>) -> Text<'t> {
    text.map_literals(|literal| {
        let mut parts = literal.split('%');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let after_name = part
                .strip_prefix('(')
                .and_then(|named| named.split_once(')'));
            let mut rest = after_name.map_or(part, |(_, rest)| rest).chars();
            rest.next();
            filled += UNKNOWN_PART;
            filled += rest.as_str();
        }
        filled
    })
}

fn is_receiver(name: &str) -> bool {
    matches!(name, "self" | "this")
}

impl<'t> Reader<'t, '_> {
    /// Reads all of `node`, and returns what it is known to be.
    pub(super) fn value_of(&mut self, node: Node<'t>) -> Value<'t> {
        match (self.shape_of)(node) {
            Shape::Name(name) => return self.bound_value(name.text()),
            Shape::Member { base, name } if is_receiver(base.text()) => {
                let mut scopes = self.scopes.iter().rev();
                let assigned = scopes
                    .clone()
                    .find_map(|scope| scope.names.get(node.text()));
                let class = scopes.find(|scope| !scope.is_function);
                let field = class.and_then(|class| class.names.get(name.text()));
                return assigned.or(field).cloned().unwrap_or_default();
            }
            Shape::Member { base, .. } => {
                // `router.urls` stands for its router.
                if let router @ Value::Router(_) = self.value_of(base) {
                    return router;
                }
            }
            Shape::Call(call) => return self.call(node, call),
            Shape::Text(parts) => return Value::Text(self.text_of(parts)),
            Shape::Sum(left, right) => return self.sum(left, right),
            Shape::Format(template) => {
                if let Value::Text(text) = self.value_of(template) {
                    return Value::Text(with_placeholders(&text));
                }
            }
            Shape::Items(items) => {
                let items = items.into_iter().map(|item| self.argument(item));
                return Value::Items(items.collect());
            }
            Shape::Assignment { name, value, adds } => return self.assign(name, value, adds),
            Shape::Definition(definition) => {
                self.definition(node, definition, None);
                return Value::Closure;
            }
            Shape::Wrapper(inner) => return self.value_of(inner),
            Shape::Annotation => {}
            Shape::Other => {
                for child in node.children() {
                    self.value_of(child);
                }
            }
        }
        Value::Unknown
    }

    fn bound_value(&self, name: &str) -> Value<'t> {
        // A function doesn't see the names in the body of its class.
        let Some((innermost, outer)) = self.scopes.split_last() else {
            return Value::Unknown;
        };
        let functions = outer.iter().rev().filter(|scope| scope.is_function);
        let mut visible = [innermost]
            .into_iter()
            .chain(functions)
            .chain(outer.first());
        let found = visible.find_map(|scope| scope.names.get(name));
        found.cloned().unwrap_or_default()
    }

    fn bind(&mut self, name: &'t str, value: Value<'t>) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.names.insert(name, value);
        }
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.scopes.iter().any(|scope| scope.is_function)
    }

    fn text_of(&mut self, parts: Vec<Part<'t>>) -> Text<'t> {
        let mut text = Text::default();
        for part in parts {
            match part {
                Part::Literal(literal) => text.push_literal(literal),
                Part::Value(node) => {
                    let value = self.value_of(node);
                    text.push_value(node, value);
                }
            }
        }
        text
    }

    fn sum(&mut self, left: Node<'t>, right: Node<'t>) -> Value<'t> {
        let left = self.argument(Item::plain(left));
        let right = self.argument(Item::plain(right));
        match (&left.value, &right.value) {
            (Value::NamedUrl, _) | (_, Value::NamedUrl) => Value::NamedUrl,
            (Value::Text(_), _) | (_, Value::Text(_)) => {
                let mut text = left.text();
                text.append(right.text());
                Value::Text(text)
            }
            // Lists of routes are added up.
            (Value::Router(_), _) => left.value,
            (_, Value::Router(_)) => right.value,
            _ => Value::Unknown,
        }
    }

    fn argument(&mut self, item: Item<'t>) -> Argument<'t> {
        Argument {
            key: item.key,
            node: item.node,
            value: self.value_of(item.node),
        }
    }

    fn assign(&mut self, name: Node<'t>, given: Node<'t>, adds: bool) -> Value<'t> {
        let mut value = if self.scopes.len() == 1 && self.has_lists_of_routes() {
            self.list_of_routes(name, given)
        } else {
            self.value_of(given)
        };
        if adds {
            let Value::Text(mut text) = self.bound_value(name.text()) else {
                return Value::Unknown;
            };
            text.push_value(given, value);
            value = Value::Text(text);
        }
        match &value {
            Value::Text(text) | Value::Client(text) if !adds => self.declare_constant(name, text),
            Value::Router(router) => self.name_router(name, router),
            Value::Text(_) | Value::Client(_) | Value::NamedUrl => {}
            // A list could double with each assignment, and none is needed by its name.
            _ => value = Value::Unknown,
        }
        self.bind(name.text(), value.clone());
        self.bind_attribute(name.text(), &value);
        value
    }

    /// Lets the other methods of a class see the first URL or client that one stores as `name`.
    fn bind_attribute(&mut self, name: &'t str, value: &Value<'t>) {
        let is_attribute = name
            .split_once('.')
            .is_some_and(|(base, _)| is_receiver(base));
        let mut scopes = self.scopes.iter_mut().rev();
        if is_attribute
            && !matches!(value, Value::Unknown | Value::Router(_))
            && let Some(class) = scopes.find(|scope| !scope.is_function)
        {
            class.names.entry(name).or_insert_with(|| value.clone());
        }
    }

    fn has_lists_of_routes(&self) -> bool {
        let mut frameworks = self.frameworks.iter();
        frameworks.any(|framework| framework.receiver == Receiver::Bare)
    }

    /// Reads `given`, whose routes belong to the variable `name` that it is assigned to.
    fn list_of_routes(&mut self, name: Node<'t>, given: Node<'t>) -> Value<'t> {
        let variable = self.out.name(name.text(), Space::Value);
        let list = Router::on(Base::Other(vec![variable]));
        let outer_group = self.group.replace(list.clone());
        let value = self.value_of(given);
        self.group = outer_group;
        // This is `urlpatterns = router.urls`.
        if let Value::Router(router) = &value
            && let Base::Own(position) = router.base
            && self.routers[position].is_variable
        {
            self.mount(&list, &Text::default(), Included::Own(position));
        }
        value
    }

    /// Lets other files use `name`, a constant or a client, in their URLs, if it may be a part of one.
    fn declare_constant(&mut self, name: Node<'t>, text: &Text<'t>) {
        let shown = text.shown();
        let is_path = shown.contains('/') || name.text().contains("PREFIX");
        if !is_path || shown.contains(char::is_whitespace) || self.is_in_function() {
            return;
        }
        if let Some(constant) = self.defined_at(name) {
            let id = self.id_of(constant);
            let text = self.text_expr(text);
            self.out.describe(&id, Slot::Text, "", text);
        }
    }

    /// Notes that other files reach `router` as the variable `name`, if that is a symbol.
    fn name_router(&mut self, name: Node<'t>, router: &Router<'t>) {
        if let Base::Own(position) = router.base
            && router.prefix.0.is_empty()
            && !self.routers[position].is_variable
            && let Some(variable) = self.defined_at(name)
            && self.kind_of(variable) != SymbolKind::Function
        {
            self.routers[position].holder = variable;
            self.routers[position].is_variable = true;
        }
    }

    /// Reads a class or a function. A closure of a group is given that `group`.
    fn definition(
        &mut self,
        node: Node<'t>,
        definition: Definition<'t>,
        group: Option<Router<'t>>,
    ) {
        let mut annotations = Vec::new();
        for (annotation, call) in definition.annotations {
            let (invocation, closures) = self.invocation(annotation, call);
            self.read_closures(closures, None);
            annotations.push(Invocation {
                is_decorator: true,
                ..invocation
            });
        }
        let outer_controller = self.controller.clone();
        if let Some(name) = definition.name {
            self.read_annotations(name, definition.is_class, &annotations);
        }
        self.scopes.push(Scope {
            is_function: !definition.is_class,
            ..Scope::default()
        });
        if let Some(parameters) = definition.parameters {
            self.bind_parameters(parameters, group.clone());
        }
        let outer_group = self.group.clone();
        if group.is_some() {
            self.group = group;
        }
        for child in node.children() {
            self.value_of(child);
        }
        self.group = outer_group;
        self.scopes.pop();
        self.controller = outer_controller;
    }

    fn bind_parameters(&mut self, list: Node<'t>, mut group: Option<Router<'t>>) {
        let mut parameters: Vec<_> = list.children().collect();
        if parameters.is_empty() {
            parameters.push(list);
        }
        for parameter in parameters {
            let name = parameter.field("name").or(parameter.field("pattern"));
            let name = name.or(parameter.first_child()).unwrap_or(parameter);
            let written_type = parameter.field_text("type");
            let mut router_types = self.frameworks.iter().flat_map(|one| one.router_types);
            let value = if let Some(group) = group.take() {
                group.into()
            } else if router_types.any(|router_type| written_type.contains(router_type)) {
                self.router_of_holder(parameter).into()
            } else {
                Value::Unknown
            };
            self.bind(name.text(), value);
        }
    }

    /// Reads the parts of `call`, but for its closures. What those mean depends on the call.
    fn invocation(
        &mut self,
        node: Node<'t>,
        call: Call<'t>,
    ) -> (Invocation<'t>, Vec<(Node<'t>, Definition<'t>)>) {
        let receiver = call.receiver.map(|node| self.argument(Item::plain(node)));
        let mut arguments = Vec::with_capacity(call.arguments.len());
        let mut closures = Vec::new();
        for item in call.arguments {
            if let Shape::Definition(closure) = (self.shape_of)(item.node) {
                closures.push((item.node, closure));
                arguments.push(Argument {
                    key: item.key,
                    node: item.node,
                    value: Value::Closure,
                });
            } else {
                arguments.push(self.argument(item));
            }
        }
        let invocation = Invocation {
            node,
            name: call.name,
            receiver,
            arguments,
            is_decorator: false,
        };
        (invocation, closures)
    }

    fn read_closures(
        &mut self,
        closures: Vec<(Node<'t>, Definition<'t>)>,
        group: Option<Router<'t>>,
    ) {
        for (node, closure) in closures {
            self.definition(node, closure, group.clone());
        }
    }

    fn call(&mut self, node: Node<'t>, call: Call<'t>) -> Value<'t> {
        let earlier = Progress {
            routes: self.routes.len(),
            mounts: self.mounts.len(),
        };
        let (call, closures) = self.invocation(node, call);
        if let Some((value, group)) = self.framework_call(&call, earlier) {
            self.read_closures(closures, group);
            return value;
        }
        self.read_closures(closures, None);
        if FORMATTERS
            .iter()
            .any(|formatter| self.is_call_of(&call, formatter))
        {
            let template = call.receiver.iter().chain(call.arguments.first());
            if let Some(template) = template.into_iter().find(|given| given.is_text()) {
                return Value::Text(with_placeholders(&template.text()));
            }
        }
        if let Some(value) = self.client_call(&call) {
            return value;
        }
        self.other_call(call)
    }
}
