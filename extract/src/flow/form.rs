//! The one small form that every language is lowered to for flow analysis.

use graph::Name;
use graph::flow::{ParameterKind, Slot};

use crate::syntax::Node;

const LONGEST_CODE: usize = 120;

/// Methods that put their arguments into their receiver, or reorder it.
const MUTATORS: &[&str] = &[
    "add",
    "addAll",
    "append",
    "appendleft",
    "extend",
    "extend_from_slice",
    "insert",
    "push",
    "push_back",
    "push_front",
    "push_str",
    "put",
    "putAll",
    "reverse",
    "set",
    "setdefault",
    "shift",
    "sort",
    "splice",
    "unshift",
    "update",
];

/// A piece of source text.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub line: u32,
    pub end_line: u32,
    pub code: Name,
}

impl Span {
    pub fn of(node: Node<'_>) -> Self {
        Self {
            end_line: node.end_line(),
            ..Self::starting(node.line(), node.text())
        }
    }

    /// `node` up to its `body`.
    pub fn head(node: Node<'_>, body: Option<Node<'_>>) -> Self {
        let length = body.map(|body| body.range().start.saturating_sub(node.range().start));
        let text = length
            .and_then(|length| node.text().get(..length))
            .unwrap_or(node.text());
        let before_body = node
            .tokens()
            .take_while(|token| body.is_none_or(|body| token.range().end <= body.range().start));
        Self {
            end_line: before_body.last().map_or(node.line(), Node::end_line),
            ..Self::starting(node.line(), text)
        }
    }

    pub fn starting(line: u32, text: &str) -> Self {
        let start = &text[..text.floor_char_boundary(LONGEST_CODE)];
        Self {
            line,
            end_line: line,
            code: start.lines().next().unwrap_or_default().trim_end().into(),
        }
    }
}

/// A statement or expression. Each has a value, which may be made from nothing.
#[derive(Clone, Debug, Default)]
pub(crate) enum Form {
    /// A constant.
    #[default]
    Nothing,
    Read(Name),
    Field(Box<Form>, Name),
    /// Anything that is computed from its parts, and may fail.
    Combine(Vec<Form>),
    /// Values under the names of fields. One with no name gives all of its own fields.
    Record(Vec<(Option<Name>, Form)>),
    /// One after another; the value is the last one's.
    Sequence(Vec<Form>),
    /// Its declarations end with it. The names are declared at its start.
    Scope(Vec<Name>, Box<Form>),
    /// A node of the control-flow graph.
    Statement(Span, Box<Form>),
    /// The same for a part of a statement.
    Expression(Span, Box<Form>),
    Assign(Pattern, Box<Form>),
    Call(Box<Call>),
    Closure(Box<FunctionForm>),
    Choice(Choice),
    /// Runs the form only if the condition comes out so. The value may also be the condition's.
    ShortCircuit(Condition, bool, Box<Form>),
    /// Runs the form, which leaves, unless the condition holds. What it binds stays.
    Guard(Condition, Box<Form>),
    Loop(Box<Loop>),
    /// What a `break` with this label leaves, or if there is none, a plain `break`.
    Breakable(Option<Name>, Box<Form>),
    Jump(Span, Jump, Box<Form>),
    /// Where a `goto` leads.
    Label(Span, Name),
    /// Adds to what the function returns, and goes on.
    Yield(Box<Form>),
    Try(Box<Try>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Jump {
    Break(Option<Name>),
    Continue(Option<Name>),
    Goto(Name),
    Return,
    Throw,
}

/// What was last thrown. Names in angle brackets are ours, and can't clash with a program's.
pub(crate) const THROWN: &str = "<thrown>";
/// What a `match` or `switch` is about.
pub(crate) const SUBJECT: &str = "<subject>";

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Always,
    Test(Box<Test>),
    Not(Box<Condition>),
    And(Box<[Condition; 2]>),
    Or(Box<[Condition; 2]>),
}

#[derive(Clone, Debug)]
pub(crate) struct Test {
    pub span: Span,
    pub value: Form,
    /// Bound to the value if the test holds.
    pub pattern: Pattern,
    /// It can't fail, as the last arm of an exhaustive match.
    pub is_certain: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Pattern {
    #[default]
    Ignore,
    /// A new variable.
    Declare(Name),
    /// A variable, a field, or else something that holds the value from now on.
    Place(Box<Form>),
    /// Each part gets that field, or with no name anything in the value.
    Parts(Vec<(Option<Name>, Pattern)>),
    /// Each gets the whole value.
    All(Vec<Pattern>),
    Default(Box<(Pattern, Form)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub written: Name,
    pub line: u32,
    pub arguments: Vec<(Slot, Form)>,
}

/// The first arm whose condition holds. One with none runs if no other does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Choice {
    pub arms: Vec<(Option<Condition>, Form)>,
    /// Whether an arm runs on into the next.
    pub falls_through: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub label: Option<Name>,
    pub head: Span,
    pub condition: Condition,
    pub tests_first: bool,
    pub body: Form,
    pub step: Form,
    /// Runs when the condition ends the loop.
    pub otherwise: Form,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Try {
    pub body: Form,
    pub catch: Option<Form>,
    /// Runs after a body that did not fail.
    pub otherwise: Form,
    pub finally: Option<Form>,
    /// Its `finally` is no code of the program's, so a failure that leads there decides nothing.
    pub is_quiet: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct FunctionForm {
    pub name: Name,
    pub head: Span,
    pub end_line: u32,
    pub parameters: Vec<(ParameterKind, Pattern)>,
    /// Variables that are its own throughout.
    pub locals: Vec<Name>,
    /// Its value is returned.
    pub body: Form,
    pub is_constructor: bool,
    /// Whether it sees what is assigned to the variables around it after it was made.
    pub binds_late: bool,
}

impl FunctionForm {
    /// The function `node`, with nothing in it yet.
    pub fn new(node: Node<'_>) -> Self {
        Self {
            name: crate::builder::text::name(node.field_text("name")),
            head: Span::head(node, node.field("body")),
            end_line: node.end_line(),
            parameters: Vec::new(),
            locals: Vec::new(),
            body: Form::Nothing,
            is_constructor: false,
            binds_late: true,
        }
    }
}

impl Form {
    pub fn read(name: &str) -> Self {
        Self::Read(name.into())
    }

    pub fn field(self, name: &str) -> Self {
        Self::Field(Box::new(self), name.into())
    }

    /// Something made from this alone, such as an item of it.
    pub fn derived(self) -> Self {
        Self::Combine(vec![self])
    }

    pub fn statement(self, span: Span) -> Self {
        match self {
            Self::Jump(..) => self,
            _ => Self::Statement(span, Box::new(self)),
        }
    }

    pub fn expression(self, node: Node<'_>) -> Self {
        Self::Expression(Span::of(node), Box::new(self))
    }

    pub fn scoped(self) -> Self {
        Self::Scope(Vec::new(), Box::new(self))
    }

    pub fn assigned_to(self, pattern: Pattern) -> Self {
        Self::Assign(pattern, Box::new(self))
    }

    /// What a write to this changes, without its indexes and calls. Those run once, and copies of
    /// them would double with each level of nesting.
    pub fn as_place(&self) -> Self {
        match self {
            Self::Read(_) => self.clone(),
            Self::Field(base, name) => base.as_place().field(name),
            Self::Combine(parts) => parts
                .first()
                .map_or(Self::Nothing, |holder| holder.as_place().derived()),
            _ => Self::Nothing,
        }
    }

    pub fn jump(self, span: Span, jump: Jump) -> Self {
        Self::Jump(span, jump, Box::new(self))
    }

    /// The items of a tuple or list.
    pub fn tuple(items: Vec<Self>) -> Self {
        Self::Record(
            items
                .into_iter()
                .enumerate()
                .map(|(at, item)| (Some(at.to_string().into()), item))
                .collect(),
        )
    }

    pub fn choice(arms: Vec<(Option<Condition>, Self)>) -> Self {
        Self::Choice(Choice {
            arms,
            falls_through: false,
        })
    }

    /// A `switch` on this, written at `node`, whose arms run on into each other until a `break`.
    pub fn switch(self, node: Node<'_>, arms: Vec<(Option<Condition>, Self)>) -> Self {
        let choice = Self::Choice(Choice {
            arms,
            falls_through: true,
        });
        self.kept_as(
            SUBJECT,
            Span::head(node, node.field("body")),
            Self::Breakable(None, Box::new(choice)),
        )
    }

    /// `body`, with this kept under `name` for it.
    pub fn kept_as(self, name: &str, span: Span, body: Self) -> Self {
        let kept = Self::Expression(
            span,
            Box::new(self.assigned_to(Pattern::Declare(name.into()))),
        );
        Self::Sequence(vec![kept, body]).scoped()
    }

    /// `repeated`, with `pattern` bound to each item of this, which is written at `node`.
    pub fn for_each(self, node: Option<Node<'_>>, pattern: Pattern, repeated: Loop) -> Self {
        let head = repeated.head.clone();
        let condition = Self::read("<items>")
            .derived()
            .matching(head.clone(), pattern, false);
        self.kept_as(
            "<items>",
            node.map_or(head, Span::of),
            Self::Loop(Box::new(Loop {
                condition,
                ..repeated
            })),
        )
    }

    pub fn tested(self, span: Span) -> Condition {
        self.matching(span, Pattern::Ignore, false)
    }

    pub fn matching(self, span: Span, pattern: Pattern, is_certain: bool) -> Condition {
        Condition::Test(Box::new(Test {
            span,
            value: self,
            pattern,
            is_certain,
        }))
    }

    /// The names in a chain of fields, with dots between.
    fn dotted(&self) -> String {
        match self {
            Self::Read(name) => name.to_string(),
            Self::Field(base, name) => format!("{}.{name}", base.dotted()),
            _ => String::new(),
        }
    }

    /// A call of this, whose last name is on `line`.
    pub fn called(self, line: u32, mut arguments: Vec<(Slot, Self)>) -> Self {
        let written = crate::builder::text::name(&self.dotted());
        arguments.insert(
            0,
            match self {
                Self::Field(receiver, _) => (Slot::Receiver, *receiver),
                callee => (Slot::Callee, callee),
            },
        );
        Self::Call(Box::new(Call {
            written,
            line,
            arguments,
        }))
    }
}

impl Call {
    /// The place that it changes, if it is a method such as `push`.
    pub fn mutated(&self) -> Option<&Form> {
        let is_mutator = self
            .written
            .rsplit('.')
            .next()
            .is_some_and(|name| MUTATORS.contains(&name));
        self.arguments
            .first()
            .filter(|(slot, _)| is_mutator && *slot == Slot::Receiver)
            .map(|(_, place)| place)
    }
}

impl Pattern {
    pub fn place(form: Form) -> Self {
        Self::Place(Box::new(form))
    }

    /// The items of a tuple. From one that `takes_rest` on, positions are not known.
    pub fn tuple(items: Vec<(bool, Self)>) -> Self {
        let known = items
            .iter()
            .position(|(takes_rest, _)| *takes_rest)
            .unwrap_or(usize::MAX);
        Self::Parts(
            items
                .into_iter()
                .enumerate()
                .map(|(at, (_, item))| ((at < known).then(|| at.to_string().into()), item))
                .collect(),
        )
    }

    pub fn or_default(self, default: Option<Form>) -> Self {
        match default {
            Some(default) => Self::Default(Box::new((self, default))),
            None => self,
        }
    }

    /// The one variable that it binds, if it is that simple.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Declare(name) => Some(name),
            Self::Default(inner) => inner.0.name(),
            _ => None,
        }
    }
}

impl Condition {
    pub fn and(self, other: Option<Self>) -> Self {
        match other {
            Some(other) => Self::And(Box::new([self, other])),
            None => self,
        }
    }
}

impl Loop {
    /// One that only a jump ends.
    pub fn new(head: Span, body: Form) -> Self {
        Self {
            label: None,
            head,
            condition: Condition::Always,
            tests_first: true,
            body,
            step: Form::Nothing,
            otherwise: Form::Nothing,
        }
    }
}
