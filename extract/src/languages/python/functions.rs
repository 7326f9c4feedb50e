//! Functions, methods and lambdas.

use graph::{EdgeKind, SymbolKind};

use super::definitions::{docstring, head};
use super::{Body, Class, Walker, decorators, last_name};
use crate::builder::{Binding, Definition, Owner, ScopeKind};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, SETTER, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

struct Parameter<'t> {
    name: Node<'t>,
    /// What its annotation says that it holds.
    declared: Option<ExprId>,
    /// What a test runner passes for it.
    given: ExprId,
}

/// The last name of each of a function's decorators.
struct Decorators<'t>(Vec<&'t str>);

impl<'t> Decorators<'t> {
    fn of(whole: Node<'t>) -> Self {
        Self(
            decorators(whole)
                .filter_map(last_name)
                .map(Node::text)
                .collect(),
        )
    }

    fn include(&self, name: &str) -> bool {
        self.0.contains(&name)
    }

    fn make_a_getter(&self) -> bool {
        self.0.iter().any(|name| name.ends_with("property"))
    }

    /// Whether one of them may put anything at all in the function's place.
    fn may_replace_function(&self) -> bool {
        self.0
            .iter()
            .any(|name| !name.ends_with("property") && !name.ends_with("method"))
    }
}

impl Walker<'_> {
    /// Defines the function `node`. `whole` is `node` with its decorators.
    pub(super) fn function(&mut self, node: Node<'_>, whole: Node<'_>) -> Option<Owner> {
        let Some(name) = node.field("name") else {
            self.visit_all(node.children());
            return None;
        };
        let decorators = Decorators::of(whole);
        let class = match self.context.body {
            Body::Class => self.context.class.clone(),
            Body::Module | Body::Function => None,
        };
        let is_accessor = decorators.include("setter") || decorators.include("deleter");
        let is_getter = decorators.make_a_getter();
        let kind = match class {
            Some(_) if is_getter || is_accessor => SymbolKind::Property,
            Some(_) => SymbolKind::Method,
            None => SymbolKind::Function,
        };
        let defined = self.out.define(Definition {
            doc: docstring(node),
            is_overload: decorators.include("overload"),
            ..Definition::new(name, kind, whole, head(node))
        });
        let outer_owner = self.out.symbols.set_owner(defined.owner);
        let mut receiver = None;
        if let Some(class) = &class {
            self.note_overrides(class, name);
            if !self.is_test(name.text()) {
                self.out.may_satisfy(class.expr, name.text(), name.line());
            }
            receiver = self.receiver(class, name.text(), &decorators);
        }

        // Defaults and annotations are evaluated outside the function, where its name isn't yet.
        self.out.scopes.enter(ScopeKind::Block);
        self.type_parameters(node);
        let mut parameters = self.parameters(node);
        let is_fixture = self.declare_fixture(&defined, name.text(), whole);
        if is_fixture || self.is_test(name.text()) {
            for parameter in parameters.iter_mut().skip(usize::from(receiver.is_some())) {
                parameter.given = self.ask_for_fixture(name.text(), parameter.name);
            }
        }
        let declared = self.optional_annotation(node.field("return_type"));
        let passed_by_callers = parameters.iter().skip(usize::from(receiver.is_some()));
        let parameter_values: Vec<_> = passed_by_callers
            .map(|parameter| parameter.declared.unwrap_or(ExprId::UNKNOWN))
            .collect();

        let outer_returned = std::mem::take(&mut self.returned);
        let was_fixture = std::mem::replace(&mut self.context.is_fixture, is_fixture);
        self.function_body(node, parameters, receiver);
        self.context.is_fixture = was_fixture;
        let seen = std::mem::replace(&mut self.returned, outer_returned);
        let returned = if let Some(class) = &class
            && receiver.is_some()
            && returns_type_of_first_parameter(node)
        {
            let own = self.out.type_parameter(SELF, class.expr);
            self.out.instance(own)
        } else if is_fixture {
            let seen = self.out.any_of(seen);
            self.out.first([seen, declared.unwrap_or(ExprId::UNKNOWN)])
        } else if let Some(declared) = declared {
            declared
        } else if decorators.may_replace_function() {
            ExprId::UNKNOWN
        } else {
            self.out.any_of(seen)
        };

        if defined.is_new {
            let slot = if is_getter {
                Slot::Holds
            } else {
                Slot::Returns
            };
            self.out.describe(&defined.id, slot, "", returned);
        }
        if defined.is_new && declared.is_some() {
            match &class {
                // The signature of `__new__` is that of a call of the class.
                Some(class) if name.text() == "__new__" => {
                    self.out.describe(&class.id, Slot::Returns, "", returned);
                    self.out.declare_parameters(&class.id, parameter_values);
                }
                _ => self.out.declare_parameters(&defined.id, parameter_values),
            }
        }
        self.out.scopes.leave();
        self.out.symbols.set_owner(outer_owner);
        match &class {
            Some(class) if is_accessor => {
                let setter = [name.text(), SETTER].concat();
                self.out
                    .declare(&class.id, Slot::Member, &setter, Spaces::ALL, defined.expr);
            }
            _ if is_accessor => {}
            _ => self.bind(name.text(), defined.expr),
        }
        Some(defined.owner)
    }

    /// Notes that the method `name` overrides any of that name in the bases of `class`.
    fn note_overrides(&mut self, class: &Class, name: Node<'_>) {
        for base in &class.bases {
            let inherited = self.out.member(*base, name.text());
            self.out
                .refer(EdgeKind::Overrides, inherited, Space::Value, name.line());
        }
    }

    /// What the method `name` gets as its first parameter, unless it is static.
    fn receiver(
        &mut self,
        class: &Class,
        name: &str,
        decorators: &Decorators<'_>,
    ) -> Option<ExprId> {
        if decorators.include("staticmethod") {
            return None;
        }
        let takes_class = decorators.include("classmethod")
            || matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
        if takes_class {
            return Some(class.expr);
        }
        Some(self.out.expr(Expr::Receiver(class.expr)))
    }

    pub(super) fn lambda(&mut self, node: Node<'_>) {
        let parameters = self.parameters(node);
        self.function_body(node, parameters, None);
    }

    fn parameters<'t>(&mut self, function: Node<'t>) -> Vec<Parameter<'t>> {
        let mut parameters = Vec::new();
        for parameter in listed(function, "parameters") {
            let annotated = self.optional_annotation(parameter.field("type"));
            self.visit_field(parameter, "value");
            // The annotation of `*args` or `**kwargs` is that of one item.
            let is_variadic = parameter.text().starts_with('*');
            let declared = if is_variadic { None } else { annotated };
            let mut parts = std::iter::once(parameter).chain(parameter.descendants());
            if let Some(name) = parts.find(|part| part.kind() == "identifier") {
                parameters.push(Parameter {
                    name,
                    declared,
                    given: ExprId::UNKNOWN,
                });
            }
        }
        parameters
    }

    fn function_body(
        &mut self,
        function: Node<'_>,
        parameters: Vec<Parameter<'_>>,
        receiver: Option<ExprId>,
    ) {
        let outer_context = self.context.clone();
        let outer_narrowed = std::mem::take(&mut self.narrowed);
        self.context.body = Body::Function;
        self.out.scopes.enter(ScopeKind::Function);
        let mut parameters = parameters.into_iter();
        if let Some(receiver) = receiver
            && !function.field_text("parameters").starts_with("(*")
            && let Some(first) = parameters.next()
        {
            self.context.receiver = Some(first.name.text().into());
            self.bind(first.name.text(), receiver);
        }
        for Parameter {
            name,
            declared,
            given,
        } in parameters
        {
            match declared {
                Some(declared) => self.bind_local(name.text(), declared, Binding::Declared),
                None => self.bind_local(name.text(), given, Binding::Replacing),
            }
        }
        self.body(function);
        self.out.scopes.leave();
        self.context = outer_context;
        self.narrowed = outer_narrowed;
    }
}

/// Whether `function` is like `def copy(self: T) -> T`, which is the older way to write `Self`.
fn returns_type_of_first_parameter(function: Node<'_>) -> bool {
    let Some(first) = listed(function, "parameters").next() else {
        return false;
    };
    let own_type = first.field_text("type");
    !own_type.is_empty() && own_type == function.field_text("return_type")
}
