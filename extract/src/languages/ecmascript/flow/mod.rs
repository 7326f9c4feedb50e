//! TypeScript and JavaScript in the form for flow analysis: functions and statements.

mod expressions;

use flow::{Form, FunctionForm, Jump, Loop, Lowered, Pattern, THROWN, Try};
use graph::Name;
use graph::flow::{DEFAULT_EXPORT, ParameterKind};

use super::{is_function, plain_name, unwrapped};
use crate::lowering::{Lower, empty_function, head_of, items_of, span_of};
use crate::syntax::{Node, Parser};

/// The variable in which a function finds all that it was given.
const ARGUMENTS: &str = "arguments";

#[derive(Default)]
struct Lowering {
    out: Lowered,
    /// What `var` declares in the current function. `None` outside every function.
    hoisted: Option<Vec<Name>>,
    /// What `let` and `const` declare in the current block.
    declared: Vec<Name>,
    /// The label of the statement that comes next.
    label: Option<Name>,
    /// Whether the current function has read [`ARGUMENTS`].
    reads_arguments: bool,
}

/// How a pattern's names are bound.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    Assign,
    Var,
    Let,
    Parameter,
}

pub(super) fn lower(_: &mut Parser, root: Node<'_>) -> Lowered {
    let mut lowering = Lowering::default();
    lowering.out.top_level = lowering.statements(root.children());
    lowering.out
}

fn is_function_declaration(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "function_declaration" | "generator_function_declaration"
    )
}

impl Lowering {
    /// Functions come first, as they can be called before they are written.
    fn statements<'t>(&mut self, nodes: impl Iterator<Item = Node<'t>>) -> Form {
        let (functions, others): (Vec<_>, _) =
            nodes.partition(|node| is_function_declaration(*node));
        self.sequence(functions.into_iter().chain(others))
    }

    fn in_block(&mut self, lower: impl FnOnce(&mut Self) -> Form) -> Form {
        let outer = std::mem::take(&mut self.declared);
        let form = lower(self);
        Form::Scope(std::mem::replace(&mut self.declared, outer), Box::new(form))
    }

    /// `None` if `node` is an expression.
    fn statement(&mut self, node: Node<'_>) -> Option<Form> {
        let span = || span_of(node);
        let label = self.label.take();
        let jump_label = || node.field("label").map(|label| label.text().into());
        Some(match node.kind() {
            "statement_block" => self.in_block(|this| this.statements(node.children())),
            "else_clause" | "finally_clause" | "class_static_block" => self.lower_inner(node),
            "internal_module" | "module" => self.lower_field(node, "body"),
            "expression_statement" => self.lower_inner(node).statement(span()),
            "export_statement" => match node.field("declaration") {
                Some(declaration) => self.lower(declaration),
                None if node.field("value").is_none() => Form::Nothing.statement(span()),
                None => self
                    .named_value(node.field("value"))
                    .assigned_to(Pattern::place(Form::read(DEFAULT_EXPORT)))
                    .statement(span()),
            },
            "lexical_declaration" | "variable_declaration" => {
                let binding = if node.has("var") {
                    Binding::Var
                } else {
                    Binding::Let
                };
                let each = node
                    .children()
                    .map(|declarator| self.declarator(declarator, binding));
                Form::Sequence(each.collect()).statement(span())
            }
            _ if is_function_declaration(node) => match self.named_value(Some(node)) {
                Form::Nothing => Form::Nothing,
                closure => closure
                    .assigned_to(self.pattern(node.field("name"), Binding::Var))
                    .statement(head_of(node)),
            },
            "class_declaration" | "abstract_class_declaration" => {
                self.class(node).statement(head_of(node))
            }
            "if_statement" => self.if_else(node),
            "while_statement" | "do_statement" => {
                let condition = self.loop_condition(node.field("condition"));
                Form::from(Loop {
                    condition,
                    tests_first: node.kind() != "do_statement",
                    ..self.endless_loop(node, label)
                })
            }
            "for_statement" => self.in_block(|this| this.counting_loop(node, label)),
            "for_in_statement" => {
                let binding = match node.field_text("kind") {
                    "" => Binding::Assign,
                    "var" => Binding::Var,
                    _ => Binding::Parameter,
                };
                let items = self.lower_field(node, "right");
                let pattern = self.pattern(node.field("left"), binding);
                let repeated = self.endless_loop(node, label);
                items.for_each(node.field("right").map(span_of), pattern, repeated)
            }
            "labeled_statement" => {
                self.label = jump_label();
                Form::Breakable(jump_label(), Box::new(self.lower_field(node, "body")))
            }
            "switch_statement" => self.in_block(|this| this.switch(node)),
            "try_statement" => self.attempt(node),
            "return_statement" => self.lower_inner(node).jump(span(), Jump::Return),
            "throw_statement" => self.lower_inner(node).jump(span(), Jump::Throw),
            "break_statement" => Form::Nothing.jump(span(), Jump::Break(jump_label())),
            "continue_statement" => Form::Nothing.jump(span(), Jump::Continue(jump_label())),
            "import_statement" => {
                let names = node.child_of_kind("import_clause");
                self.note_imports(names, node.field("source"));
                Form::Nothing
            }
            "interface_declaration"
            | "type_alias_declaration"
            | "enum_declaration"
            | "ambient_declaration"
            | "function_signature" => Form::Nothing,
            _ => return None,
        })
    }

    fn operand_or_statement(&mut self, node: Option<Node<'_>>) -> Form {
        node.and_then(|node| self.statement(node))
            .unwrap_or_else(|| self.operand(node.filter(|node| node.text() != ";")))
    }

    /// `for (start; condition; step)`
    fn counting_loop(&mut self, node: Node<'_>, label: Option<Name>) -> Form {
        let start = self.operand_or_statement(node.field("initializer"));
        let written_condition = node.field("condition").filter(|part| part.text() != ";");
        let condition = self.loop_condition(written_condition);
        let step = self.operand(node.field("increment"));
        let repeated = Loop {
            condition,
            step,
            ..self.endless_loop(node, label)
        };
        Form::Sequence(vec![start, repeated.into()])
    }

    fn attempt(&mut self, node: Node<'_>) -> Form {
        let body = self.lower_field(node, "body");
        let catch = node.field("handler").map(|clause| self.handler(clause));
        let finally = node.field("finalizer").map(|clause| self.lower(clause));
        Form::from(Try {
            body,
            catch,
            finally,
            ..Try::default()
        })
    }

    fn handler(&mut self, clause: Node<'_>) -> Form {
        let pattern = self.pattern(clause.field("parameter"), Binding::Parameter);
        let caught = Form::read(THROWN)
            .assigned_to(pattern)
            .statement(head_of(clause));
        Form::Sequence(vec![caught, self.lower_field(clause, "body")]).scoped()
    }

    fn switch(&mut self, node: Node<'_>) -> Form {
        let subject = self.lower_field(node, "value");
        let mut arms = Vec::new();
        for case in items_of(node, "body") {
            let test = self.case_test(head_of(case), case.fields("value"));
            arms.push((test, self.statements(case.fields("body"))));
        }
        subject.switch(head_of(node), arms)
    }

    fn declarator(&mut self, node: Node<'_>, binding: Binding) -> Form {
        let name = node.field("name");
        let value = node.field("value");
        if let Some(call) = value
            && call.field_text("function") == "require"
        {
            self.note_imports(name, items_of(call, "arguments").next());
        }
        let pattern = self.pattern(name, binding);
        match value {
            None if binding == Binding::Var => Form::Nothing,
            _ => self.named_value(value).assigned_to(pattern),
        }
    }

    /// Notes what the names in an import clause, or the pattern of a `require`, stand for.
    fn note_imports(&mut self, names: Option<Node<'_>>, source: Option<Node<'_>>) {
        let Some((names, module)) = names.zip(source.and_then(plain_name)) else {
            return;
        };
        let module = module.text().rsplit(['/', ':']).next().unwrap_or_default();
        for part in [names].into_iter().chain(names.descendants()) {
            let (alias, member) = match part.kind() {
                "import_specifier" => (
                    part.field("alias").or(part.field("name")),
                    part.field("name"),
                ),
                "pair_pattern" => (part.field("value"), part.field("key")),
                "shorthand_property_identifier_pattern" => (Some(part), Some(part)),
                "namespace_import" => (part.first_child(), None),
                "identifier" if part.range() == names.range() || part.role().is_empty() => {
                    (Some(part), None)
                }
                _ => continue,
            };
            let Some(alias) = alias else { continue };
            let full = match member {
                Some(member) => format!("{module}.{}", member.text()).into(),
                None => module.into(),
            };
            self.out.aliases.push((alias.text().into(), full));
        }
        // A default import stands for a CommonJS module as a whole, and else for one of its exports.
        if names.kind() == "import_clause"
            && let Some(alias) = names.child_of_kind("identifier")
        {
            let full = format!("{module}.{DEFAULT_EXPORT}");
            self.out.aliases.push((alias.text().into(), full.into()));
        }
    }

    /// A value that is being given a name. A function there is a unit of its own, if no other
    /// holds it.
    fn named_value(&mut self, node: Option<Node<'_>>) -> Form {
        let is_callable = |node: &Node<'_>| {
            is_function(*node)
                || is_function_declaration(*node)
                || node.kind() == "method_definition"
        };
        let Some(node) = node.map(unwrapped).filter(is_callable) else {
            return self.lower_optional(node);
        };
        let function = self.function(node);
        if self.hoisted.is_some() {
            return Form::Closure(Box::new(function));
        }
        self.out.add_unit(node.text(), function);
        Form::Nothing
    }

    fn class(&mut self, node: Node<'_>) -> Form {
        let members = items_of(node, "body").map(|member| match member.kind() {
            "method_definition" => self.named_value(Some(member)),
            "class_static_block" => self.lower(member),
            _ => self.class_field(node.field_text("name"), member),
        });
        Form::Sequence(members.chain([Form::Nothing]).collect())
    }

    fn class_field(&mut self, class: &str, field: Node<'_>) -> Form {
        let name = field.field("name").or(field.field("property"));
        match (name, self.named_value(field.field("value"))) {
            (_, Form::Nothing) => Form::Nothing,
            (None, value) => value,
            (Some(name), value) => value
                .assigned_to(Pattern::initial(class, name.text()))
                .statement(span_of(field)),
        }
    }

    /// `None` for TypeScript's `this`, which only gives the receiver a type.
    fn parameter(&mut self, node: Node<'_>) -> Option<(ParameterKind, Pattern)> {
        let name = node.field("pattern").unwrap_or(node);
        let mut pattern = self.pattern(Some(name), Binding::Parameter);
        let is_also_a_field = node.has("accessibility_modifier") || node.has("readonly");
        if is_also_a_field {
            let field = Pattern::place(Form::read("this").member(name.text()));
            pattern = Pattern::All(vec![pattern, field]);
        }
        let default = node.field("value").map(|value| self.lower(value));
        let kind = match name.kind() {
            "this" => return None,
            "rest_pattern" => ParameterKind::Rest,
            _ => ParameterKind::Positional,
        };
        Some((kind, pattern.or_default(default)))
    }

    fn function(&mut self, node: Node<'_>) -> FunctionForm {
        let mut function = empty_function(node);
        function.is_constructor = function.name == "constructor";
        // A function expression goes by the name that it is assigned to.
        if is_function(node) {
            function.name = Name::default();
        }
        let outer = self.hoisted.replace(Vec::new());
        if node.kind() != "arrow_function" {
            function
                .parameters
                .push((ParameterKind::Receiver, Pattern::Declare("this".into())));
        }
        for parameter in items_of(node, "parameters").chain(node.field("parameter")) {
            function.parameters.extend(self.parameter(parameter));
        }
        let outer_reads_arguments = std::mem::take(&mut self.reads_arguments);
        function.body = self.operand_or_statement(node.field("body"));
        function.locals = std::mem::replace(&mut self.hoisted, outer).unwrap_or_default();
        // An arrow function reads those of the function around it.
        if node.kind() != "arrow_function" && std::mem::take(&mut self.reads_arguments) {
            declare_arguments(&mut function);
        }
        self.reads_arguments |= outer_reads_arguments;
        function
    }
}

/// Gives `function` the variable [`ARGUMENTS`], with its parameters and all that is passed after them.
fn declare_arguments(function: &mut FunctionForm) {
    function.locals.push(ARGUMENTS.into());
    let all = || Pattern::place(Form::read(ARGUMENTS).item());
    for (kind, pattern) in &mut function.parameters {
        if *kind != ParameterKind::Receiver {
            *pattern = Pattern::All(vec![std::mem::take(pattern), all()]);
        }
    }
    function.parameters.push((ParameterKind::Rest, all()));
}
