//! The one small form that every language is lowered to for flow analysis.

mod constructors;

use graph::Name;
pub use graph::flow::THROWN;
use graph::flow::{ParameterKind, Slot};

/// The most bytes of a statement's text that are kept.
const LONGEST_CODE: usize = 120;

/// A piece of source text.
#[derive(Clone, Debug)]
pub struct Span {
    /// Its first line.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The start of its first line.
    pub code: Name,
}

impl Span {
    /// The first line of `text`, which has the number `line`.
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
pub enum Form {
    /// A constant.
    #[default]
    Nothing,
    /// The value of a variable.
    Read(Name),
    /// A dotted name that no variable of the function can hide, as `config::KEY` is in Rust.
    Path(Name),
    /// A field of a value.
    Field(Box<Form>, Name),
    /// Anything that is computed from its parts, and may fail.
    Combine(Vec<Form>),
    /// Something inside its first part, which the other parts pick.
    Item(Vec<Form>),
    /// What a pointer points at. It is read as the pointer is, but a write to it goes through.
    Pointee(Box<Form>),
    /// A pointer to a place. It is read as the place is.
    Address(Box<Form>),
    /// Values under the names of fields. One with no name gives all of its own fields.
    Record(Vec<(Option<Name>, Form)>),
    /// One after another; the value is the last one's.
    Sequence(Vec<Form>),
    /// Its declarations end with it. The names are declared at its start.
    Scope(Vec<Name>, Box<Form>),
    /// A node of the control-flow graph.
    Statement(Span, Box<Form>),
    /// A node for a part of a statement, which keeps its value.
    Expression(Span, Box<Form>),
    /// Binds the pattern to the value.
    Assign(Pattern, Box<Form>),
    /// A call.
    Call(Box<Call>),
    /// A function as a value.
    Closure(Box<FunctionForm>),
    /// An `if`, `match` or `switch`.
    Choice(Choice),
    /// Runs the form only if the condition comes out so. The value may also be the condition's.
    ShortCircuit(Condition, bool, Box<Form>),
    /// Runs the form, which leaves, unless the condition holds. What it binds stays.
    Guard(Condition, Box<Form>),
    /// A loop.
    Loop(Box<Loop>),
    /// What a `break` with this label leaves, or if there is none, a plain `break`.
    Breakable(Option<Name>, Box<Form>),
    /// Leaves with a value.
    Jump(Span, Jump, Box<Form>),
    /// Where a `goto` leads.
    Label(Span, Name),
    /// Adds to what the function returns, and goes on.
    Yield(Box<Form>),
    /// Code with handlers for its failures.
    Try(Box<Try>),
}

/// A way to leave the code at hand.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    /// To the end of the loop or block with this label, or of the nearest.
    Break(Option<Name>),
    /// To the next round of the loop with this label, or of the nearest.
    Continue(Option<Name>),
    /// To a label.
    Goto(Name),
    /// Out of the function.
    Return,
    /// To the nearest handler.
    Throw,
}

/// What a `match` or `switch` is about. Names in angle brackets can't clash with a program's.
pub const SUBJECT: &str = "<subject>";

/// What decides a branch.
#[derive(Clone, Debug)]
pub enum Condition {
    /// It always holds.
    Always,
    /// One test.
    Test(Box<Test>),
    /// The opposite of a condition.
    Not(Box<Condition>),
    /// The second is tested only if the first holds.
    And(Box<[Condition; 2]>),
    /// The second is tested only if the first fails.
    Or(Box<[Condition; 2]>),
}

/// A value that is tested, or matched against a pattern.
#[derive(Clone, Debug)]
pub struct Test {
    /// Where it is written.
    pub span: Span,
    /// What is tested.
    pub value: Form,
    /// Bound to the value if the test holds.
    pub pattern: Pattern,
    /// It can't fail, as the last arm of an exhaustive match.
    pub is_certain: bool,
}

/// What a value is bound to.
#[derive(Clone, Debug, Default)]
pub enum Pattern {
    /// Binds nothing.
    #[default]
    Ignore,
    /// A new variable.
    Declare(Name),
    /// A variable, a field, or else something that holds the value from now on.
    Place(Box<Form>),
    /// This field of this variable, which is a struct of its own and refers to no other.
    OwnField(Name, Name),
    /// What a class gives a field to start with, as `Class.field`.
    Initial(Name),
    /// Each part gets that field, or with no name anything in the value.
    Parts(Vec<(Option<Name>, Pattern)>),
    /// Each gets the whole value.
    All(Vec<Pattern>),
    /// A pattern, and what it gets if the value is missing.
    Default(Box<(Pattern, Form)>),
}

/// A call.
#[derive(Clone, Debug)]
pub struct Call {
    /// The callee's names, with dots between.
    pub written: Name,
    /// The line of the callee's last name.
    pub line: u32,
    /// What is passed. The callee or receiver comes first, if it is a value.
    pub arguments: Vec<(Slot, Form)>,
}

/// The first arm whose condition holds. One with none runs if no other does.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The arms, in order.
    pub arms: Vec<(Option<Condition>, Form)>,
    /// Whether an arm runs on into the next.
    pub falls_through: bool,
}

/// A loop of any kind.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The name by which a jump can mean it.
    pub label: Option<Name>,
    /// Its text before the body.
    pub head: Span,
    /// It goes on while this holds.
    pub condition: Condition,
    /// Whether the condition is tested before the body, and not after it.
    pub tests_first: bool,
    /// What is repeated.
    pub body: Form,
    /// Runs after each round, even one that ends in `continue`.
    pub step: Form,
    /// Runs when the condition ends the loop.
    pub otherwise: Form,
}

/// Code with handlers for its failures.
#[derive(Clone, Debug, Default)]
pub struct Try {
    /// The code that may fail.
    pub body: Form,
    /// Runs if the body fails.
    pub catch: Option<Form>,
    /// Runs after a body that did not fail.
    pub otherwise: Form,
    /// Runs on every way out.
    pub finally: Option<Form>,
    /// Its `finally` is no code of the program's, so a failure that leads there decides nothing.
    pub is_quiet: bool,
}

/// A function or closure.
#[derive(Clone, Debug)]
pub struct FunctionForm {
    /// Its name, which is empty if it has none.
    pub name: Name,
    /// Its text before the body.
    pub head: Span,
    /// Its last line.
    pub end_line: u32,
    /// Its parameters, in order.
    pub parameters: Vec<(ParameterKind, Pattern)>,
    /// Variables that are its own throughout.
    pub locals: Vec<Name>,
    /// Its value is returned.
    pub body: Form,
    /// Whether it returns its first parameter, the new object.
    pub is_constructor: bool,
    /// Whether it sees what is assigned to the variables around it after it was made.
    pub binds_late: bool,
}

impl FunctionForm {
    /// A function with nothing in it yet.
    pub fn new(name: Name, head: Span, end_line: u32) -> Self {
        Self {
            name,
            head,
            end_line,
            parameters: Vec::new(),
            locals: Vec::new(),
            body: Form::Nothing,
            is_constructor: false,
            binds_late: true,
        }
    }
}

impl Pattern {
    /// The pattern that writes to `form`.
    pub fn place(form: Form) -> Self {
        Self::Place(Box::new(form))
    }

    /// The pattern for what `class` gives its `field` to start with.
    pub fn initial(class: &str, field: &str) -> Self {
        Self::Initial(format!("{class}.{field}").into())
    }

    /// The items of a tuple, each after whether it takes all the rest. From such an item on,
    /// positions are not known.
    pub fn tuple(items: Vec<(bool, Self)>) -> Self {
        let mut parts = Vec::with_capacity(items.len());
        let mut is_position_known = true;
        for (position, (takes_rest, item)) in items.into_iter().enumerate() {
            is_position_known &= !takes_rest;
            let field = is_position_known.then(|| position.to_string().into());
            parts.push((field, item));
        }
        Self::Parts(parts)
    }

    /// This with a default value, if there is one.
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
    /// This test, marked as one that can't fail if `is_certain`.
    pub fn certain_if(mut self, is_certain: bool) -> Self {
        if let Self::Test(test) = &mut self {
            test.is_certain = is_certain;
        }
        self
    }

    /// This and `other`, if there is one.
    pub fn and(self, other: Option<Self>) -> Self {
        match other {
            Some(other) => Self::And(Box::new([self, other])),
            None => self,
        }
    }
}

impl Loop {
    /// A loop that only a jump ends.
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
