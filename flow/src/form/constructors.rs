//! The shorthands with which a lowering puts forms together.

use graph::flow::{Slot, last_name};

use super::{Call, Choice, Condition, Form, Jump, Loop, Pattern, SUBJECT, Span, Test, Try};

/// The most bytes of a callee's dotted name that are kept.
const LONGEST_CALLEE: usize = 200;
/// What a loop takes its items from.
const ITEMS: &str = "<items>";

impl Form {
    /// The value of the variable `name`.
    pub fn read(name: &str) -> Self {
        Self::Read(name.into())
    }

    /// The field `name` of this.
    pub fn member(self, name: &str) -> Self {
        Self::Field(Box::new(self.without_pointers()), name.into())
    }

    /// This without the `*` and `&` around it.
    fn without_pointers(self) -> Self {
        match self {
            Self::Pointee(inner) | Self::Address(inner) => inner.without_pointers(),
            _ => self,
        }
    }

    /// What this points at.
    pub fn pointee(self) -> Self {
        Self::Pointee(Box::new(self))
    }

    /// A pointer to this.
    pub fn address(self) -> Self {
        Self::Address(Box::new(self))
    }

    /// Any item of this.
    pub fn item(self) -> Self {
        Self::Item(vec![self])
    }

    /// Something made from this alone.
    pub fn derived(self) -> Self {
        Self::Combine(vec![self])
    }

    /// This as a statement. A jump is one already.
    pub fn statement(self, span: Span) -> Self {
        match self {
            Self::Jump(..) => self,
            _ => Self::Statement(span, Box::new(self)),
        }
    }

    /// This as a part of a statement, with a node of its own.
    pub fn expression(self, span: Span) -> Self {
        Self::Expression(span, Box::new(self))
    }

    /// This in a scope of its own.
    pub fn scoped(self) -> Self {
        Self::Scope(Vec::new(), Box::new(self))
    }

    /// The assignment of this to `pattern`.
    pub fn assigned_to(self, pattern: Pattern) -> Self {
        Self::Assign(pattern, Box::new(self))
    }

    /// What a write to this changes, without its indexes and calls. Those run once, and copies of
    /// them would double with each level of nesting.
    pub fn as_place(&self) -> Self {
        match self {
            Self::Read(_) | Self::Path(_) => self.clone(),
            Self::Field(base, name) => base.as_place().member(name),
            Self::Pointee(pointer) => pointer.as_place().pointee(),
            Self::Address(place) => place.as_place().address(),
            Self::Combine(parts) | Self::Item(parts) => parts
                .first()
                .map_or(Self::Nothing, |holder| holder.as_place().item()),
            _ => Self::Nothing,
        }
    }

    /// A jump that leaves with this as its value.
    pub fn jump(self, span: Span, jump: Jump) -> Self {
        Self::Jump(span, jump, Box::new(self))
    }

    /// The items of a tuple or list.
    pub fn tuple(items: Vec<Self>) -> Self {
        let fields = items
            .into_iter()
            .enumerate()
            .map(|(position, item)| (Some(position.to_string().into()), item));
        Self::Record(fields.collect())
    }

    /// A choice whose arms don't run on into each other.
    pub fn choice(arms: Vec<(Option<Condition>, Self)>) -> Self {
        Self::Choice(Choice {
            arms,
            falls_through: false,
        })
    }

    /// A `switch` on this, whose arms run on into each other until a `break`.
    pub fn switch(self, head: Span, arms: Vec<(Option<Condition>, Self)>) -> Self {
        let choice = Self::Choice(Choice {
            arms,
            falls_through: true,
        });
        self.kept_as(SUBJECT, head, Self::Breakable(None, Box::new(choice)))
    }

    /// `body`, with this kept under `name` for it.
    pub fn kept_as(self, name: &str, span: Span, body: Self) -> Self {
        let kept = self
            .assigned_to(Pattern::Declare(name.into()))
            .expression(span);
        Self::Sequence(vec![kept, body]).scoped()
    }

    /// `repeated`, with `pattern` bound to each item of this, which is written at `span`.
    pub fn for_each(self, span: Option<Span>, pattern: Pattern, repeated: Loop) -> Self {
        let head = repeated.head.clone();
        let condition = Self::read(ITEMS).item().matching(head.clone(), pattern);
        let repeated = Loop {
            condition,
            ..repeated
        };
        self.kept_as(ITEMS, span.unwrap_or(head), repeated.into())
    }

    /// The condition that this is true.
    pub fn tested(self, span: Span) -> Condition {
        self.matching(span, Pattern::Ignore)
    }

    /// The condition that this matches `pattern`.
    pub fn matching(self, span: Span, pattern: Pattern) -> Condition {
        Condition::Test(Box::new(Test {
            span,
            value: self,
            pattern,
            is_certain: false,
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
        let callee = self.without_pointers();
        let dotted = callee.dotted();
        let written = dotted[..dotted.floor_char_boundary(LONGEST_CALLEE)].into();
        let first = match callee {
            Self::Field(receiver, _) => (Slot::Receiver, *receiver),
            callee => (Slot::Callee, callee),
        };
        arguments.insert(0, first);
        Self::Call(Box::new(Call {
            written,
            line,
            arguments,
        }))
    }

    /// This call, as one of the inherited method itself, which no override can stand in for.
    pub fn on_base(mut self) -> Self {
        if let Self::Call(call) = &mut self {
            call.written = format!("super.{}", last_name(&call.written)).into();
        }
        self
    }
}

impl From<Loop> for Form {
    fn from(repeated: Loop) -> Self {
        Self::Loop(Box::new(repeated))
    }
}

impl From<Try> for Form {
    fn from(attempt: Try) -> Self {
        Self::Try(Box::new(attempt))
    }
}
