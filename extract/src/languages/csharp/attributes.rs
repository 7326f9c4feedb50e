//! Attributes, and the members that they and reflection name.

use super::{Walker, plain_type_name};
use crate::builder::Owner;
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, field_if_kind, listed, listed_in, unquoted};
use crate::syntax::Node;

/// What an attribute's name may leave out of that of its class.
const SUFFIX: &str = "Attribute";
/// Attributes whose strings name members of the same class.
const NAMING_MEMBERS: [&str; 4] = ["MemberData", "TestCaseSource", "ValueSource", "DynamicData"];

fn attributes_of(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let lists = node
        .children()
        .filter(|part| part.kind() == "attribute_list");
    lists
        .flat_map(Node::children)
        .filter(|part| part.kind() == "attribute")
}

fn short_name(attribute: Node<'_>) -> &str {
    plain_type_name(attribute.field_text("name")).trim_end_matches(SUFFIX)
}

impl Walker {
    /// Walks the attributes of `node`.
    pub(super) fn attributes(&mut self, node: Node<'_>) {
        self.visit_all(attributes_of(node));
    }

    /// Records the names of the attributes of `node`, which defines `owner`.
    pub(super) fn annotate(&mut self, owner: Owner, node: Node<'_>) {
        for attribute in attributes_of(node) {
            self.state.out.annotate(owner, short_name(attribute));
        }
    }

    pub(super) fn attribute(&mut self, node: Node<'_>) {
        let class = self.attribute_class(node);
        let made = self.state.out.instance(class);
        let mut values = Vec::new();
        for argument in listed_in(node, "attribute_argument_list") {
            let given = argument.children().last();
            let value = self.visit_optional(given);
            match argument.field("name") {
                Some(name) if argument.has("=") => {
                    self.state.guess_field(made, name.text(), name.line());
                }
                _ => values.push(value),
            }
            if let Some(given) = given
                && given.kind() == "string_literal"
                && NAMING_MEMBERS.contains(&short_name(node))
            {
                let own = self.state.this();
                self.state.guess_field(own, unquoted(given), given.line());
            }
        }
        self.state
            .call_method(made, CONSTRUCTOR, &values, node.line());
    }

    /// A use of the class of the attribute `node`, which is named with or without the suffix.
    fn attribute_class(&mut self, node: Node<'_>) -> ExprId {
        let Some(written) = node.field("name") else {
            return ExprId::UNKNOWN;
        };
        let outer = written
            .field("qualifier")
            .map(|outer| self.type_named(outer));
        self.with_types(ExprId::UNKNOWN, written.child_of_kind("type_argument_list"));
        let name = short_name(node);
        let options = [&[name, SUFFIX].concat(), name].map(|name| match outer {
            Some(outer) => self.state.out.expr(Expr::Path(outer, name.into())),
            None => self.state.out.name(name, Space::Type),
        });
        let class = self.state.out.first(options);
        self.state.note_use(class, Space::Type, written)
    }

    /// `nameof(a.b)`
    pub(super) fn name_of(&mut self, node: Node<'_>) {
        for argument in listed(node, "arguments") {
            self.visit(argument);
            self.state.out.string(plain_type_name(argument.text()));
        }
    }

    /// Notes what the `call` of `function`, whose last name is `name`, finds by reflection.
    pub(super) fn reflection(&mut self, call: Node<'_>, function: Node<'_>, name: &str) {
        if !matches!(
            name,
            "GetMethod" | "GetMethods" | "GetProperty" | "GetProperties" | "GetField"
        ) {
            return;
        }
        let reflected = match function.field("expression") {
            Some(own) if matches!(own.text(), "GetType()" | "this.GetType()") => self.state.this(),
            Some(class) => self.value_of_type(field_if_kind(class, "typeof_expression", "type")),
            None => return,
        };
        match listed(call, "arguments").next().and_then(Node::first_child) {
            Some(literal) if literal.kind() == "string_literal" => {
                self.state
                    .guess_field(reflected, unquoted(literal), literal.line());
            }
            _ => self.state.out.computed_member(reflected),
        }
    }
}
