//! What initialisers and assignments use: fields, constructors, and the functions that they store.

use graph::Name;

use super::{
    DESTRUCTOR, OBJECT, Walker, declared_name, function_declarator, has_layer, is_pointer,
    last_part, layers, may_be_class,
};
use crate::builder::{Defined, text};
use crate::facts::{CONSTRUCTOR, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, listed, listed_in};
use crate::syntax::Node;

/// What a list in braces fills.
#[derive(Clone, Copy)]
struct Target {
    /// Its value, or that of its items if it is an array.
    value: ExprId,
    /// How many levels of arrays it has.
    dimensions: usize,
    /// The nearest field that it is, or is a part of.
    field: ExprId,
}

/// The names in `[a, b]`, if `declarator` declares such.
pub(super) fn structured_binding(declarator: Option<Node<'_>>) -> Option<Node<'_>> {
    layers(declarator).find(|layer| layer.kind() == "structured_binding_declarator")
}

/// The arguments of `Type name(a, b)`, which the grammar reads as the parameters of a prototype.
pub(super) fn vexing_arguments(declarator: Node<'_>) -> Option<Vec<Node<'_>>> {
    let mut arguments = Vec::new();
    for parameter in listed(declarator, "parameters") {
        let written = parameter.field("type")?;
        if written.kind() != "type_identifier" || parameter.children().count() > 1 {
            return None;
        }
        arguments.push(written);
    }
    let is_plain = declarator.field("declarator")?.kind() == "identifier";
    (is_plain && !arguments.is_empty()).then_some(arguments)
}

pub(super) fn has_constructor(record: Node<'_>) -> bool {
    let class = record.field_text("name");
    listed(record, "body").any(|member| {
        let name = declared_name(member.field("declarator"));
        member.field("type").is_none() && name.is_some_and(|name| name.text() == class)
    })
}

/// The names of the fields that braces fill in a value of `record`. An anonymous member takes a
/// place and has an empty name.
pub(super) fn field_order(record: Node<'_>) -> Vec<Name> {
    let mut names = Vec::new();
    for member in listed(record, "body") {
        // The places of the fields after an `#if` depend on the build.
        if member.kind().starts_with("preproc_if") {
            break;
        }
        if member.kind() != "field_declaration" || member.has("storage_class_specifier") {
            continue;
        }
        let is_anonymous = member
            .field("type")
            .is_some_and(|written| written.field("name").is_none());
        if member.field("declarator").is_none() && is_anonymous {
            names.push(Name::default());
        }
        for declarator in member.fields("declarator") {
            if function_declarator(Some(declarator)).is_none() {
                names.push(text::name(
                    declared_name(Some(declarator)).map_or("", Node::text),
                ));
            }
        }
    }
    names
}

/// `given` without the casts, parentheses and `&` around it.
fn bare(mut given: Node<'_>) -> Node<'_> {
    while matches!(
        given.kind(),
        "cast_expression" | "parenthesized_expression" | "pointer_expression"
    ) && let Some(inner) = given.children().last()
    {
        given = inner;
    }
    given
}

impl Walker {
    /// Walks what initialises the variable that `declarator` of `node` declares, which is a value
    /// like `declared`. Returns what it is given.
    pub(super) fn initialiser(
        &mut self,
        node: Node<'_>,
        declarator: Node<'_>,
        declared: ExprId,
    ) -> ExprId {
        for layer in layers(Some(declarator)) {
            self.visit_field(layer, "size");
        }
        let is_object = self.is_cpp
            && may_be_class(node.field("type"))
            && !is_pointer(Some(declarator))
            && !has_layer(Some(declarator), "reference_declarator");
        let object = if is_object { declared } else { ExprId::UNKNOWN };
        let line = declarator.line();
        // The declaration in a condition has its value beside its declarator.
        let beside = node.field("default_value").or(node.field("value"));
        let given = match declarator.field("value").or(beside) {
            Some(list) if list.kind() == "initializer_list" => {
                self.braces(list, declared, Some(declarator));
                ExprId::UNKNOWN
            }
            Some(list) if list.kind() == "argument_list" => self.construct_in_place(object, list),
            Some(value) => self.visit(value),
            None => {
                let arguments = vexing_arguments(declarator).unwrap_or_default();
                let values: Vec<_> = arguments
                    .into_iter()
                    .map(|name| self.state.value_by_name(name))
                    .collect();
                self.state.call_method(object, CONSTRUCTOR, &values, line);
                ExprId::UNKNOWN
            }
        };
        if is_object {
            let made = self.state.out.first([declared, given]);
            self.state.call_method(made, DESTRUCTOR, &[], line);
        }
        given
    }

    /// Notes that `object` is made from the arguments in `list`.
    fn construct_in_place(&mut self, object: ExprId, list: Node<'_>) -> ExprId {
        let values: Vec<_> = list
            .children()
            .map(|argument| self.visit(argument))
            .collect();
        self.state
            .call_method(object, CONSTRUCTOR, &values, list.line());
        object
    }

    /// Walks the `list` in braces that makes `value`, or the array of such that `declarator` says.
    pub(super) fn braces(&mut self, list: Node<'_>, value: ExprId, declarator: Option<Node<'_>>) {
        let arrays = layers(declarator).filter(|layer| layer.kind().ends_with("array_declarator"));
        let holds_pointers = has_layer(declarator, "pointer_declarator");
        let target = Target {
            value: if holds_pointers {
                ExprId::UNKNOWN
            } else {
                value
            },
            dimensions: arrays.count(),
            field: ExprId::UNKNOWN,
        };
        self.fill(list, target);
    }

    fn fill(&mut self, list: Node<'_>, target: Target) {
        let mut values = Vec::new();
        let mut is_in_order = true;
        for (position, element) in list.children().enumerate() {
            let mut part = target;
            let mut given = Some(element);
            if element.kind() == "initializer_pair" {
                is_in_order = false;
                part = self.designated(element, target);
                given = element.field("value");
            } else if target.dimensions > 0 {
                part.dimensions -= 1;
            } else if is_in_order {
                part.value = self.state.field_at(target.value, position, element.line());
                part.field = self.state.out.first([part.value, target.field]);
            } else {
                part.value = ExprId::UNKNOWN;
            }
            values.push(given.map_or(ExprId::UNKNOWN, |given| {
                self.fill_part(given, part, target.dimensions == 0)
            }));
        }
        if self.is_cpp && target.dimensions == 0 && is_in_order {
            self.state
                .call_method(target.value, CONSTRUCTOR, &values, list.line());
        }
    }

    /// Walks what is `given` for `part`, and returns its value.
    fn fill_part(&mut self, given: Node<'_>, mut part: Target, is_field: bool) -> ExprId {
        if given.kind() != "initializer_list" {
            let value = self.visit(given);
            self.store(given, value, part.field);
            return value;
        }
        // The type of a field doesn't say whether it is an array, but rows in braces suggest so.
        if is_field && given.children().all(|row| row.kind() == "initializer_list") {
            part.dimensions = 1;
        }
        self.fill(given, part);
        ExprId::UNKNOWN
    }

    /// The part of `target` that the designators of `pair` lead to, as in `[1].name = …`.
    fn designated(&mut self, pair: Node<'_>, mut target: Target) -> Target {
        for designator in pair.fields("designator") {
            let name = match designator.kind() {
                "field_designator" => designator.first_child(),
                "field_identifier" => Some(designator),
                _ => {
                    self.visit(designator);
                    target.dimensions = target.dimensions.saturating_sub(1);
                    continue;
                }
            };
            let field = self.state.member(target.value, name);
            target = Target {
                value: field,
                dimensions: 0,
                field,
            };
        }
        target
    }

    /// Notes that `given`, whose value is `value`, is put into `place`, if it may name a function.
    pub(super) fn store(&mut self, given: Node<'_>, value: ExprId, place: ExprId) {
        if place == ExprId::UNKNOWN {
            return;
        }
        let name = bare(given);
        let function = match name.kind() {
            "qualified_identifier" => value,
            "identifier"
                if name.text().contains(char::is_lowercase) && !self.state.is_local(name) =>
            {
                self.state.out.name(name.text(), Space::Value)
            }
            _ => return,
        };
        self.state.out.store_function(function, place, given.line());
    }

    pub(super) fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else {
            return self.first_value(node);
        };
        let place = self.visit(left);
        let value = self.visit(right);
        let variable = match left.kind() {
            "subscript_expression" => left.field("argument").unwrap_or(left),
            _ => left,
        };
        if !self.state.is_local(variable) {
            self.store(right, value, place);
        }
        if self.is_cpp {
            self.call_operator(node, &[(left, place), (right, value)]);
        }
        place
    }

    /// Binds each of `names` to the field of `value` at its position.
    pub(super) fn destructure(&mut self, names: Node<'_>, value: ExprId) {
        for (position, name) in names.children().enumerate() {
            let field = self.state.field_at(value, position, name.line());
            self.state.local(Some(name), field);
        }
    }

    /// `: Base(a), member{b}`
    pub(super) fn member_initialisers(&mut self, list: Node<'_>) {
        let own = self.state.this();
        for initialiser in list.children() {
            let (Some(name), Some(arguments)) =
                (initialiser.first_child(), initialiser.children().last())
            else {
                continue;
            };
            let field = self.state.guess_field(own, name.text(), name.line());
            let object = self.state.out.member(own, &[OBJECT, name.text()].concat());
            let (base, _) = self.meaning_of_name(name, Space::Type);
            let base = self.state.out.instance(base);
            let made = self.state.out.first([object, base]);
            self.construct_in_place(made, arguments);
            if let Some(given) = arguments.first_child() {
                self.store(given, ExprId::UNKNOWN, field);
            }
        }
    }

    /// Notes that the `constructor` written at `node` runs that of its base, unless it seems to
    /// name one itself.
    pub(super) fn base_constructor(&mut self, node: Node<'_>, constructor: &Defined) {
        let mut named = listed_in(node, "field_initializer_list").filter_map(Node::first_child);
        if named.any(|name| last_part(name).text().starts_with(char::is_uppercase)) {
            return;
        }
        let outer = self.state.out.symbols.set_owner(constructor.owner);
        self.state.call_base_constructor(node.line());
        self.state.out.symbols.set_owner(outer);
    }
}
