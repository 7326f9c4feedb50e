//! The steps that are the same in the walk of each language with classes and namespaces.

use graph::{EdgeKind, Name, SymbolKind};

use super::kit::{Class, Home, Kit};
use super::nodes::VisitValues;
use crate::builder::{Defined, ScopeKind, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

/// Arguments and parameters past this many play no part in choosing an overload.
const MOST_ARGUMENTS: usize = 32;

/// Where a type's members may be defined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::languages) enum Openness {
    /// All are in its one definition.
    Closed,
    /// Other definitions may add more, as for a Ruby class or a partial class in C#.
    Open,
}

pub(in crate::languages) struct Parameter<'t> {
    pub name: Option<Node<'t>>,
    pub value: ExprId,
    pub is_optional: bool,
    pub takes_rest: bool,
}

impl<'t> Parameter<'t> {
    pub fn new(name: Option<Node<'t>>, value: ExprId) -> Self {
        Self {
            name,
            value,
            is_optional: false,
            takes_rest: false,
        }
    }
}

/// A language's walk, and the steps that are the same in each.
pub(in crate::languages) trait Walk: Visit + Sized {
    fn kit(&mut self) -> &mut Kit;

    /// The type that `node` writes. Notes every use in it.
    fn type_named(&mut self, node: Node<'_>) -> ExprId;

    /// The name of each of the type parameters of `node`, and the node of its bound.
    fn type_parameters<'t>(_node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        Vec::new()
    }

    /// The parameters and the declared result of the function `node`.
    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId);

    /// Whether this file's functions are told apart by their arguments, if its language family has
    /// overloads at all.
    fn weighs_arguments(&self) -> bool {
        true
    }

    fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
    }

    fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        self.kit().out.instance(named)
    }

    /// `generic` with the types that are the children of `list`.
    fn with_types(&mut self, generic: ExprId, list: Option<Node<'_>>) -> ExprId {
        let types = list
            .into_iter()
            .flat_map(Node::children)
            .map(|argument| self.type_named(argument))
            .collect();
        self.kit().out.applied(generic, types)
    }

    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.kit().out.scopes.enter(ScopeKind::Block);
        let result = walk(self);
        self.kit().out.scopes.leave();
        result
    }

    /// Runs `walk` inside the namespace `name`.
    fn in_namespace(&mut self, name: &str, walk: impl FnOnce(&mut Self)) {
        let outer = self.kit().namespace.clone();
        self.scoped(|this| {
            this.kit().enter_namespace(name);
            walk(this);
        });
        self.kit().set_namespace(&outer);
    }

    /// Runs `walk` inside `defined`, which is written at `node`, with its type parameters bound.
    fn inside(
        &mut self,
        defined: &Defined,
        node: Node<'_>,
        home: Home,
        walk: impl FnOnce(&mut Self),
    ) {
        let kit = self.kit();
        let outer_owner = kit.out.symbols.set_owner(defined.owner);
        let outer_home = std::mem::replace(&mut kit.home, home);
        let outer_class = kit.class.clone();
        self.scoped(|this| {
            let mut names = Vec::new();
            for (name, bound) in Self::type_parameters(node) {
                let bound = this.optional_type(bound);
                this.kit().out.bind_type_parameter(name.text(), bound);
                names.push(text::name(name.text()));
            }
            this.kit().out.declare_generics(names);
            walk(this);
        });
        let kit = self.kit();
        kit.out.symbols.set_owner(outer_owner);
        kit.home = outer_home;
        kit.class = outer_class;
    }

    /// Defines the type `node` and runs `heritage` and then `members` inside it. Its members are
    /// visible there without `this`.
    fn type_definition(
        &mut self,
        node: Node<'_>,
        kind: SymbolKind,
        openness: Openness,
        heritage: impl FnOnce(&mut Self),
        members: impl FnOnce(&mut Self),
    ) -> ExprId {
        let written = node
            .field("name")
            .map(|name| name.field("name").unwrap_or(name));
        let body = node.field("body").or_else(|| {
            node.children()
                .find(|child| child.kind().ends_with("_body"))
        });
        let name: Name = match written {
            Some(name) => text::name(name.text()),
            None => "<anonymous>".into(),
        };
        let kit = self.kit();
        let defined = kit.define_as(&name, written.unwrap_or(node), kind, node, body);
        let mut class = Class {
            expr: defined.expr,
            name,
            id: Some(defined.id.clone()),
            container: None,
        };
        if written.is_some() {
            kit.publish(&class.name, Spaces::VALUE_AND_TYPE, defined.expr);
            if openness == Openness::Open {
                class.expr = kit.out.name(&class.name, Space::Type);
                class.id = None;
            }
        }
        self.inside(&defined, node, Home::Class, |this| {
            heritage(this);
            this.scoped(|this| {
                let kit = this.kit();
                kit.class = Some(class);
                let own = kit.this();
                kit.out.scopes.add_glob(own);
                members(this);
            });
        });
        defined.expr
    }

    /// Defines the function or method `node`, under the member name `key`, and walks `body`.
    fn function<'t>(
        &mut self,
        node: Node<'t>,
        name: Node<'t>,
        key: &str,
        body: Option<Node<'t>>,
    ) -> Defined {
        let weighs_arguments = self.weighs_arguments();
        let kit = self.kit();
        let is_method = kit.home == Home::Class;
        let has_overloads = kit.rules.has_overloads;
        let kind = if is_method {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };
        let spaces = if has_overloads {
            Spaces::METHOD
        } else {
            Spaces::VALUE
        };
        let defined = kit.define(name, kind, node, body);
        kit.publish(key, spaces, defined.expr);
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, returned) = this.signature(node);
            let values: Vec<_> = parameters
                .iter()
                .take(MOST_ARGUMENTS)
                .map(|parameter| parameter.value)
                .collect();
            let kit = this.kit();
            kit.out.describe(&defined.id, Slot::Returns, "", returned);
            if (has_overloads && weighs_arguments) || is_method {
                kit.out
                    .state_of(&defined.id, Slot::Arity, arity(&parameters));
            }
            if weighs_arguments && (has_overloads || !Self::type_parameters(node).is_empty()) {
                kit.out.declare_parameters(&defined.id, values.clone());
            }
            if is_method && key != CONSTRUCTOR && Self::overrides(node) {
                let base = kit.base();
                let mut overridden = kit.out.member(base, key);
                if has_overloads {
                    overridden = kit.out.expr(Expr::Overload(overridden, values));
                }
                kit.out
                    .refer(EdgeKind::Overrides, overridden, Space::Value, name.line());
            }
            for parameter in parameters {
                let value = if parameter.takes_rest {
                    ExprId::UNKNOWN
                } else {
                    parameter.value
                };
                kit.local(parameter.name, value);
            }
            this.visit_all(body);
        });
        defined
    }

    /// Whether the method `node` replaces one of its name in a base, if there is one.
    fn overrides(_node: Node<'_>) -> bool {
        true
    }

    /// Lets lambdas stand for the present type, as calls of `method`.
    fn make_callable(&mut self, method: &Defined) {
        self.kit().publish(CALL, Spaces::METHOD, method.expr);
    }

    /// An anonymous function. A parameter with no declared type gets the one that its caller gives.
    fn lambda(&mut self, parameters: Vec<Parameter<'_>>, body: Option<Node<'_>>) -> ExprId {
        let expected = std::mem::replace(&mut self.kit().expected, ExprId::UNKNOWN);
        let outer = std::mem::replace(&mut self.kit().home, Home::Scope);
        let result = self.scoped(|this| {
            for (position, parameter) in parameters.into_iter().enumerate() {
                let given = this.kit().out.taken(expected, position);
                let value = this.kit().out.first([parameter.value, given]);
                this.kit().local(parameter.name, value);
            }
            this.visit_optional(body)
        });
        self.kit().home = outer;
        self.kit().out.closure(result)
    }

    /// Visits the `arguments` of a call of `callee`. Returns the overload that they choose, and
    /// their values.
    fn choose<'t>(
        &mut self,
        callee: ExprId,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> (ExprId, Vec<ExprId>) {
        let mut values = Vec::new();
        for argument in arguments {
            if is_lambda(argument) || argument.first_child().is_some_and(is_lambda) {
                self.kit().expected = self.kit().out.taken(callee, values.len());
            }
            values.push(self.visit(argument));
        }
        if self.weighs_arguments() {
            values.truncate(MOST_ARGUMENTS);
        } else {
            values.clear();
        }
        let kit = self.kit();
        if !kit.rules.has_overloads {
            return (callee, values);
        }
        let overload = kit.out.expr(Expr::Overload(callee, values.clone()));
        (overload, values)
    }

    /// Notes a call of `callee`, whose last name is `name`, and returns its result.
    fn call<'t>(
        &mut self,
        callee: ExprId,
        name: Node<'_>,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> ExprId {
        let (callee, values) = self.choose(callee, arguments);
        let out = &mut self.kit().out;
        out.call(callee, name.text(), Space::Value, name.line());
        out.result(callee, values)
    }

    /// Notes a call of the constructor of `class`, or of the class if it has none, and returns the
    /// new value.
    fn construct<'t>(
        &mut self,
        class: ExprId,
        name: Node<'_>,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> ExprId {
        let constructors = self.kit().out.member(class, CONSTRUCTOR);
        let (constructor, _) = self.choose(constructors, arguments);
        let kit = self.kit();
        let callee = kit.out.first([constructor, class]);
        kit.out.call(callee, "", Space::Value, name.line());
        kit.out.instance(class)
    }
}

fn is_lambda(node: Node<'_>) -> bool {
    node.kind().contains("lambda")
}

/// The least and the most arguments that a function with these parameters takes.
fn arity(parameters: &[Parameter<'_>]) -> Statement {
    let capped = |count: usize| count.min(MOST_ARGUMENTS) as u8;
    let required = parameters
        .iter()
        .filter(|parameter| !parameter.is_optional && !parameter.takes_rest);
    let takes_rest = parameters.iter().any(|parameter| parameter.takes_rest);
    let most = if takes_rest {
        u8::MAX
    } else {
        capped(parameters.len())
    };
    Statement::Range(capped(required.count()), most)
}
