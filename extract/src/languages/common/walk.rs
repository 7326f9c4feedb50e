//! The steps that are the same in the walk of each language with classes and namespaces.

use graph::{EdgeKind, Name, SymbolKind};

use super::nodes::VisitValues;
use super::state::{Class, Home, WalkerState};
use crate::builder::{Defined, ScopeKind, text};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::{Slot, Statement};
use crate::facts::{CALL, CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::syntax::Node;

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
    /// Whether an argument becomes a value of an interface by its shape alone.
    const CONVERTS_ARGUMENTS: bool = false;

    fn state(&mut self) -> &mut WalkerState;

    /// The type that `node` writes. Notes every use in it.
    fn type_named(&mut self, node: Node<'_>) -> ExprId;

    /// The name of each of the type parameters of `node`, and the node of its bound.
    fn type_parameters<'t>(_node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        Vec::new()
    }

    /// What the type `name`, which `node` defines, is looked up by.
    fn type_key(_node: Node<'_>, name: &Name) -> Name {
        name.clone()
    }

    /// The parameters and the declared result of the function `node`.
    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId);

    /// Whether this file's functions are told apart by their arguments, if its language family has
    /// overloads at all.
    fn compares_arguments(&self) -> bool {
        true
    }

    fn optional_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.type_named(node))
    }

    fn value_of_type(&mut self, node: Option<Node<'_>>) -> ExprId {
        let named = self.optional_type(node);
        self.state().out.instance(named)
    }

    /// `generic` with the types that are the children of `list`.
    fn with_types(&mut self, generic: ExprId, list: Option<Node<'_>>) -> ExprId {
        let types = list
            .into_iter()
            .flat_map(Node::children)
            .map(|argument| self.type_named(argument))
            .collect();
        self.state().out.applied(generic, types)
    }

    fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.state().out.scopes.enter(ScopeKind::Block);
        let result = walk(self);
        self.state().out.scopes.leave();
        result
    }

    /// Runs `walk` with `parameters` in sight, for what stands between them and the body.
    fn with_parameters(&mut self, parameters: &[Parameter<'_>], walk: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            for parameter in parameters {
                let value = if parameter.takes_rest {
                    ExprId::UNKNOWN
                } else {
                    parameter.value
                };
                this.state().local(parameter.name, value);
            }
            walk(this);
        });
    }

    /// Runs `walk` inside the namespace `name`.
    fn in_namespace(&mut self, name: &str, walk: impl FnOnce(&mut Self)) {
        let outer = self.state().namespace.clone();
        self.scoped(|this| {
            this.state().enter_namespace(name);
            walk(this);
        });
        self.state().set_namespace(&outer);
    }

    /// Runs `walk` inside `defined`, which is written at `node`, with its type parameters bound.
    fn inside(
        &mut self,
        defined: &Defined,
        node: Node<'_>,
        home: Home,
        walk: impl FnOnce(&mut Self),
    ) {
        let state = self.state();
        let outer_owner = state.out.symbols.set_owner(defined.owner);
        let outer_home = std::mem::replace(&mut state.home, home);
        let outer_class = state.class.clone();
        self.scoped(|this| {
            let mut names = Vec::new();
            for (name, bound) in Self::type_parameters(node) {
                let bound = this.optional_type(bound);
                this.state().out.bind_type_parameter(name.text(), bound);
                names.push(text::name(name.text()));
            }
            this.state().out.declare_generics(names);
            walk(this);
        });
        let state = self.state();
        state.out.symbols.set_owner(outer_owner);
        state.home = outer_home;
        state.class = outer_class;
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
        let written = Self::type_name(node);
        let body = node.field("body").or_else(|| {
            node.children()
                .find(|child| child.kind().ends_with("_body"))
        });
        let name: Name = match written {
            Some(name) => text::name(name.text()),
            None => "<anonymous>".into(),
        };
        let state = self.state();
        let defined = state.define_as(&name, written.unwrap_or(node), kind, node, body);
        let mut class = Class {
            expr: defined.expr,
            name,
            id: Some(defined.id.clone()),
            container: None,
        };
        if written.is_some() {
            let key = Self::type_key(node, &class.name);
            state.publish(&key, Spaces::VALUE_AND_TYPE, defined.expr);
            if openness == Openness::Open {
                class.expr = state.out.name(&key, Space::Type);
                class.id = None;
            }
        }
        self.inside(&defined, node, Home::Class, |this| {
            heritage(this);
            this.scoped(|this| {
                let state = this.state();
                state.class = Some(class);
                let own = state.this();
                state.out.scopes.add_glob(own);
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
        let compares_arguments = self.compares_arguments();
        let state = self.state();
        let is_method = state.home == Home::Class;
        let has_overloads = state.rules.has_overloads;
        let kind = if is_method {
            SymbolKind::Method
        } else {
            SymbolKind::Function
        };
        let spaces = if state.rules.has_function_values {
            Spaces::VALUE_AND_METHOD
        } else if has_overloads {
            Spaces::METHOD
        } else {
            Spaces::VALUE
        };
        let defined = state.define_as(Self::function_name(name), name, kind, node, body);
        state.publish(key, spaces, defined.expr);
        if let Some(branch) = state.branch
            && compares_arguments
        {
            state
                .out
                .state_of(&defined.id, Slot::Branch, Statement::Range(branch, branch));
        }
        self.inside(&defined, node, Home::Scope, |this| {
            let (parameters, returned) = this.signature(node);
            let values: Vec<_> = parameters
                .iter()
                .take(MOST_COMPARED_ARGUMENTS)
                .map(|parameter| parameter.value)
                .collect();
            let state = this.state();
            state.out.describe(&defined.id, Slot::Returns, "", returned);
            if (has_overloads && compares_arguments) || is_method {
                state
                    .out
                    .state_of(&defined.id, Slot::Arity, arity(&parameters));
            }
            let is_generic = !Self::type_parameters(node).is_empty();
            if compares_arguments && (has_overloads || is_generic || Self::CONVERTS_ARGUMENTS) {
                state.out.declare_parameters(&defined.id, values.clone());
            }
            if is_method && key != CONSTRUCTOR && Self::overrides(node) {
                let base = state.base();
                let mut overridden = state.out.member(base, key);
                if has_overloads {
                    overridden = state.out.expr(Expr::Overload(overridden, values));
                }
                state
                    .out
                    .refer(EdgeKind::Overrides, overridden, Space::Value, name.line());
            }
            for parameter in parameters {
                let value = if parameter.takes_rest {
                    ExprId::UNKNOWN
                } else {
                    parameter.value
                };
                state.local(parameter.name, value);
            }
            this.visit_all(body);
        });
        defined
    }

    /// The name in the definition of the type `node`.
    fn type_name(node: Node<'_>) -> Option<Node<'_>> {
        node.field("name")
            .map(|name| name.field("name").unwrap_or(name))
    }

    /// The name of the symbol of a function whose name is written as `name`.
    fn function_name(name: Node<'_>) -> &str {
        name.text().trim_start_matches('$')
    }

    /// Whether the method `node` replaces one of its name in a base, if there is one.
    fn overrides(_node: Node<'_>) -> bool {
        true
    }

    /// Lets lambdas stand for the present type, as calls of `method`.
    fn make_callable(&mut self, method: &Defined) {
        self.state().publish(CALL, Spaces::METHOD, method.expr);
    }

    /// An anonymous function. A parameter with no declared type gets the one that its caller gives.
    fn lambda(&mut self, parameters: Vec<Parameter<'_>>, body: Option<Node<'_>>) -> ExprId {
        let expected = std::mem::replace(&mut self.state().expected, ExprId::UNKNOWN);
        let outer = std::mem::replace(&mut self.state().home, Home::Scope);
        let result = self.scoped(|this| {
            for (position, parameter) in parameters.into_iter().enumerate() {
                let given = this.state().out.taken(expected, position);
                let value = this.state().out.first([parameter.value, given]);
                this.state().local(parameter.name, value);
            }
            this.visit_optional(body)
        });
        self.state().home = outer;
        self.state().out.closure(result)
    }

    /// Visits the `arguments` of a call of `callee`. Returns the overload that they choose, and
    /// their values.
    fn choose_overload<'t>(
        &mut self,
        callee: ExprId,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> (ExprId, Vec<ExprId>) {
        let mut values = Vec::new();
        for argument in arguments {
            if is_typed_by_target(argument)
                || argument.first_child().is_some_and(is_typed_by_target)
            {
                self.state().expected = self.state().out.taken(callee, values.len());
            }
            values.push(self.visit(argument));
        }
        if self.compares_arguments() {
            values.truncate(MOST_COMPARED_ARGUMENTS);
        } else {
            values.clear();
        }
        let state = self.state();
        if !state.rules.has_overloads {
            return (callee, values);
        }
        let overload = state.out.expr(Expr::Overload(callee, values.clone()));
        (overload, values)
    }

    /// Notes a call of `callee`, whose last name is `name`, and returns its result.
    fn call<'t>(
        &mut self,
        callee: ExprId,
        name: Node<'_>,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> ExprId {
        let (callee, values) = self.choose_overload(callee, arguments);
        let out = &mut self.state().out;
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
        let constructors = self.state().out.member(class, CONSTRUCTOR);
        let (constructor, _) = self.choose_overload(constructors, arguments);
        let state = self.state();
        let callee = state.out.first([constructor, class]);
        state.out.call(callee, "", Space::Value, name.line());
        state.out.instance(class)
    }
}

/// Whether `node` takes its type from where it stands, as a lambda or a bare `new()` does.
fn is_typed_by_target(node: Node<'_>) -> bool {
    node.kind().contains("lambda") || node.kind() == "implicit_object_creation_expression"
}

/// The least and the most arguments that a function with these parameters takes.
pub(in crate::languages) fn arity(parameters: &[Parameter<'_>]) -> Statement {
    let capped = |count: usize| count.min(MOST_COMPARED_ARGUMENTS) as u8;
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
