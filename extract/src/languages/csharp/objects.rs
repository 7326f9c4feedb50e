//! Making objects, and taking them apart by patterns.

use super::vocabulary::OUT;
use super::{Walker, operands};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::{VisitValues, Walk, field_if_kind, listed, listed_in};
use crate::syntax::Node;

impl Walker {
    /// `new Class(…) { … }`
    pub(super) fn creation(&mut self, node: Node<'_>, class: ExprId) -> ExprId {
        let class = self.state.out.expr(Expr::AsType(class));
        let made = self.construct(class, node, listed_in(node, "argument_list"));
        for name in listed_in(node, "argument_list").filter_map(|argument| argument.field("name")) {
            self.state.guess_field(made, name.text(), name.line());
        }
        if let Some(entries) = node.child_of_kind("initializer_expression") {
            self.initialise(entries, made);
        }
        made
    }

    /// The `entries` in braces that set the members of `object`, or add to it.
    fn initialise(&mut self, entries: Node<'_>, object: ExprId) {
        self.visit_directives(entries);
        for entry in operands(entries) {
            let target = field_if_kind(entry, "assignment_expression", "left");
            let (Some(left), Some(right)) = (target, entry.field("right")) else {
                self.add_item(entry, object);
                continue;
            };
            let place = if left.kind() == "identifier" {
                self.state.member(object, Some(left))
            } else {
                self.visit_all(left.children());
                self.index(object, left.line())
            };
            if right.kind() == "initializer_expression" {
                self.initialise(right, place);
            } else {
                let value = self.visit_as(right, place);
                self.store(right, value, place);
            }
        }
    }

    /// An `entry` of a collection initialiser holds the arguments of a call of `Add`.
    fn add_item(&mut self, entry: Node<'_>, collection: ExprId) {
        let arguments = if entry.kind() == "initializer_expression" {
            operands(entry).collect()
        } else {
            vec![entry]
        };
        let methods = self.methods_on(collection, "Add");
        let (chosen, _) = self.pass_arguments(methods, arguments);
        let called = self.state.out.first([chosen, methods]);
        self.state
            .out
            .call_implicitly(called, Space::Method, entry.line());
    }

    /// `value with { Name = … }`
    pub(super) fn copy_with(&mut self, node: Node<'_>) -> ExprId {
        let value = self.visit_optional(operands(node).next());
        for entry in operands(node).skip(1) {
            self.state.member(value, entry.first_child());
            self.visit_all(entry.children().skip(1));
        }
        value
    }

    /// Notes the call of its base's constructor that `class` makes outside its own constructors.
    pub(super) fn construct_base(&mut self, class: Node<'_>) {
        let Some(bases) = class.child_of_kind("base_list") else {
            return;
        };
        let holder = bases
            .child_of_kind("primary_constructor_base_type")
            .unwrap_or(bases);
        if let Some(arguments) = holder.child_of_kind("argument_list") {
            let base = self.state.base();
            let constructors = self.state.out.member(base, CONSTRUCTOR);
            let (_, values) = self.choose_overload(constructors, arguments.children());
            self.state
                .call_unnamed(constructors, &values, arguments.line());
        } else if !listed(class, "body").any(|member| member.kind() == "constructor_declaration") {
            self.state.call_base_constructor(class.line());
        }
    }

    /// An `is` or a `switch`, whose first child is tested against the patterns in the others.
    pub(super) fn test_patterns(&mut self, node: Node<'_>) -> ExprId {
        let value = self.visit_optional(operands(node).next());
        self.visit_directives(node);
        self.match_against(operands(node).skip(1), value)
    }

    /// Returns the value of the first of `patterns` that has one, as the arm of a `switch` does.
    pub(super) fn match_against<'t>(
        &mut self,
        patterns: impl IntoIterator<Item = Node<'t>>,
        value: ExprId,
    ) -> ExprId {
        let outer = std::mem::replace(&mut self.matched, value);
        let mut first = ExprId::UNKNOWN;
        for pattern in patterns {
            let result = self.visit(pattern);
            first = first.known().unwrap_or(result);
        }
        self.matched = outer;
        first
    }

    /// `Type(a, b) { Name: c } name`
    pub(super) fn recursive_pattern(&mut self, node: Node<'_>) {
        let value = match node.field("type") {
            Some(written) => self.value_of_type(Some(written)),
            None => self.matched,
        };
        if let Some(parts) = node.child_of_kind("positional_pattern_clause") {
            self.call_deconstruct(parts, value);
            for (position, part) in parts.children().enumerate() {
                let field = self.state.field_at(value, position, part.line());
                self.match_against(part.children().last(), field);
            }
        }
        for part in listed_in(node, "property_pattern_clause") {
            let member = part
                .first_child()
                .map_or(ExprId::UNKNOWN, |path| self.member_path(value, path));
            self.match_against(part.children().skip(1), member);
        }
        self.state.local(node.field("name"), value);
    }

    /// A use of the member of `value` that `path`, such as `A.B`, leads to.
    fn member_path(&mut self, value: ExprId, path: Node<'_>) -> ExprId {
        let holder = match path.field("expression") {
            Some(start) => self.member_path(value, start),
            None => value,
        };
        self.state.member(holder, path.field("name").or(Some(path)))
    }

    /// Takes `value` apart into `names`, as in `var (a, b) = value`.
    pub(super) fn deconstruct(&mut self, names: Node<'_>, value: ExprId) {
        let names = names
            .child_of_kind("parenthesized_variable_designation")
            .unwrap_or(names);
        self.call_deconstruct(names, value);
        for (position, part) in names.children().enumerate() {
            let field = self.state.field_at(value, position, part.line());
            match part.kind() {
                "identifier" => self.state.local(Some(part), field),
                "parenthesized_variable_designation" => self.deconstruct(part, field),
                "argument" if let Some(declared) = part.child_of_kind("declaration_expression") => {
                    self.declare_variable(declared, field);
                }
                _ => self.visit_all([part]),
            }
        }
    }

    /// `Type name` or `var name`, in a pattern or an argument. It is given a value like `given`.
    pub(super) fn declare_variable(&mut self, node: Node<'_>, given: ExprId) -> ExprId {
        let declared = self.value_of_type(node.field("type"));
        let value = self.state.out.first([declared, given]);
        self.state.local(node.field("name"), value);
        if node.has("parenthesized_variable_designation") {
            self.deconstruct(node, value);
        }
        value
    }

    fn call_deconstruct(&mut self, parts: Node<'_>, value: ExprId) {
        let any = self.state.out.built(OUT, vec![ExprId::UNKNOWN]);
        let arguments = vec![any; parts.children().count()];
        self.state
            .call_method(value, "Deconstruct", &arguments, parts.line());
    }
}
