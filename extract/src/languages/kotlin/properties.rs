//! Properties, their accessors, and the parameters of a primary constructor.

use std::rc::Rc;

use graph::SymbolKind;

use super::{Walker, declared_type, extended_type, has_modifier};
use crate::builder::{Defined, text};
use crate::declaration::Slot;
use crate::facts::{CONSTRUCTOR, ExprId, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Parameter, Walk, generated_id, listed_in, signature_end};
use crate::syntax::Node;

fn is_accessor(part: &Node<'_>) -> bool {
    matches!(part.kind(), "getter" | "setter")
}

fn is_variable(part: &Node<'_>) -> bool {
    part.kind().ends_with("variable_declaration")
}

/// What stands after the `=` or `by` of the property `node`.
fn initialiser(node: Node<'_>) -> Option<Node<'_>> {
    let mut after_variable = node
        .children()
        .skip_while(|part| !is_variable(part))
        .skip(1);
    after_variable.find(|part| !is_accessor(part) && part.kind() != "type_constraints")
}

/// A property, as far as its own declaration says.
pub(super) struct Property<'t> {
    pub node: Node<'t>,
    pub name: Node<'t>,
    pub value: ExprId,
    /// A value of the type that it extends, if it is an extension.
    pub receiver: Option<ExprId>,
}

impl Walker {
    pub(super) fn property_declaration(&mut self, node: Node<'_>) {
        let Some(variable) = node.children().find(is_variable) else {
            return self.visit_all(node.children());
        };
        match variable.child_of_kind("identifier") {
            Some(name) if self.state.home != Home::Scope => {
                self.with_own_names(|this| this.scoped(|this| this.property(node, variable, name)));
            }
            _ => self.local_variable(node, variable),
        }
    }

    fn local_variable(&mut self, node: Node<'_>, variable: Node<'_>) {
        self.visit_all(node.child_of_kind("modifiers"));
        let value = self.initialised_value(node, variable);
        match variable.child_of_kind("identifier") {
            Some(name) => self.bind_local(name.text(), value),
            None => self.destructure(variable, value),
        }
        // A call on the next line may have been read as an accessor.
        self.visit_all(node.children().filter(is_accessor));
    }

    /// Walks the initialiser of `node`. Returns a value of the type of its `variable`.
    fn initialised_value(&mut self, node: Node<'_>, variable: Node<'_>) -> ExprId {
        let written = declared_type(variable);
        let declared = self.value_of_type(written);
        let given = match initialiser(node) {
            Some(delegate) if delegate.kind() == "property_delegate" => self.delegate(delegate),
            Some(value) => self.visit_as(value, declared),
            None => ExprId::UNKNOWN,
        };
        if written.is_some() { declared } else { given }
    }

    /// The property `node` of a class or a package, whose name and type are in `variable`.
    fn property(&mut self, node: Node<'_>, variable: Node<'_>, name: Node<'_>) {
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        for (parameter, bound) in Self::type_parameters(node) {
            let bound = self.optional_type(bound);
            self.state.out.bind_type_parameter(parameter.text(), bound);
        }
        let receiver = self.enter_extension(extended_type(node), name.text());
        let mut value = self.initialised_value(node, variable);

        let before_accessors = self.state.out.mark();
        let mut kind = SymbolKind::Field;
        for accessor in node.children().filter(is_accessor) {
            if let Some(body) = accessor.child_of_kind("function_body") {
                kind = SymbolKind::Property;
                let given = self.accessor(accessor, body, value);
                if accessor.kind() == "getter" && value == ExprId::UNKNOWN {
                    value = given;
                }
            }
        }
        let Some(defined) = self.state.variable(name, kind, node, value) else {
            return;
        };
        self.state
            .out
            .give_references(before_accessors, defined.owner);
        let property = Property {
            node,
            name,
            value,
            receiver,
        };
        self.describe_property(&property, &defined);
        self.state.out.give_initialiser(start, &[defined]);
    }

    /// Walks an accessor of a property that holds `value`, and returns what it gives.
    fn accessor(&mut self, node: Node<'_>, body: Node<'_>, value: ExprId) -> ExprId {
        let parameters = std::mem::take(&mut self.constructor_parameters);
        let given = self.in_block(|this| {
            this.bind_local("field", value);
            if let Some(parameter) = node.child_of_kind("identifier") {
                this.bind_local(parameter.text(), value);
            }
            let declared = this.value_of_type(declared_type(node));
            let given = this.visit(body);
            this.state.out.first([declared, given])
        });
        self.constructor_parameters = parameters;
        given
    }

    fn describe_property(&mut self, property: &Property<'_>, defined: &Defined) {
        let Property { node, name, .. } = *property;
        self.annotate(defined.owner, node);
        self.declare_signature(&defined.id, node, &[]);
        if let Some(receiver) = property.receiver {
            self.state
                .out
                .declare_parameters(&defined.id, vec![receiver]);
        }
        if has_modifier(node, "override") {
            self.state
                .override_property(defined, name.text(), name.line());
        }
        self.offer_property(property, defined);
    }

    /// Defines a field for each parameter of `constructor`, which is the primary one of `class`.
    pub(super) fn primary_constructor(&mut self, class: Node<'_>, constructor: Node<'_>) {
        self.visit_all(constructor.child_of_kind("modifiers"));
        let parameters: Vec<_> = listed_in(constructor, "class_parameters")
            .filter_map(|parameter| self.constructor_parameter(parameter))
            .collect();
        let names = parameters.iter().filter_map(|parameter| parameter.name);
        self.state
            .declare_positions(names.map(|name| text::name(name.text())).collect());

        let generics = Self::type_parameters(class).into_iter();
        let generics = generics.map(|(name, _)| self.class_named(None, name.text()));
        let generics = generics.collect();
        let own_type = self.state.class_expr();
        let own_type = self.state.out.applied(own_type, generics);
        let made = self.state.out.instance(own_type);
        let class_id = self.state.out.symbols.owner_id();
        let id = generated_id(&class_id, CONSTRUCTOR);
        self.declare_signature(&id, constructor, &parameters);
        let generated = self
            .state
            .generated_function(&class_id, CONSTRUCTOR, &parameters, made);
        self.state.publish(CONSTRUCTOR, Spaces::METHOD, generated);
    }

    fn constructor_parameter<'t>(&mut self, node: Node<'t>) -> Option<Parameter<'t>> {
        let declared = self.value_of_type(declared_type(node));
        let name = node.child_of_kind("identifier")?;
        let parameter = Parameter {
            is_optional: node.has("="),
            takes_rest: has_modifier(node, "vararg"),
            ..Parameter::new(Some(name), declared)
        };
        let value = self.parameter_value(&parameter);
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        if let Some(default) = node.children().last()
            && parameter.is_optional
        {
            self.visit_as(default, declared);
        }
        let head_end = signature_end(node, node.child_of_kind("="));
        let field = self.state.define(name, SymbolKind::Field, node, head_end);
        self.state.out.describe(&field.id, Slot::Holds, "", value);
        Rc::make_mut(&mut self.constructor_parameters).insert(text::name(name.text()), field.expr);
        // Without `val` or `var` it is no member, and only initialisers see it.
        if node.has("val") || node.has("var") {
            self.state.publish(name.text(), Spaces::VALUE, field.expr);
            let property = Property {
                node,
                name,
                value,
                receiver: None,
            };
            self.describe_property(&property, &field);
        }
        self.state.out.give_initialiser(start, &[field]);
        Some(parameter)
    }
}
