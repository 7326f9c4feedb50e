//! The code property graph: the statements of each function, and the values that pass between them.
//!
//! Statements, values, calls and functions refer to each other by their position in their [`Unit`].

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::named_enum;
use crate::{Name, NodeId};

/// The variable that holds what was last thrown. Names in angle brackets are made up by the
/// analysis, and can't clash with a program's.
pub const THROWN: &str = "<thrown>";
/// The variable that holds the `module.exports` of a JavaScript module.
pub const EXPORTS: &str = "exports";
/// The variable that holds its `export default`.
pub const DEFAULT_EXPORT: &str = "default";

/// One file's part of the graph.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileFlow {
    /// The text that was analysed.
    pub source: String,
    /// What imported names stand for, such as `os.system` for `run`.
    pub aliases: Vec<(Name, Name)>,
    /// The code at top level comes first.
    pub units: Vec<PlacedUnit>,
    /// Whether a syntax error or a limit may have left part of it out.
    pub is_partial: bool,
}

/// A unit, with all that depends on more than its own text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlacedUnit {
    /// A hash of its text. An equal key means an equal unit.
    pub key: u64,
    /// The line that its own lines count from.
    pub first_line: u32,
    /// The analysis.
    pub unit: Unit,
    /// For each function, the id of its symbol within the file, if it is one.
    pub symbols: Vec<Option<Name>>,
    /// For each call, what the code graph tied it to.
    pub callees: Vec<Callees>,
}

/// What a call may reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Callees {
    /// Definitions in the repository.
    pub known: Vec<NodeId>,
    /// Whether it may reach something else as well.
    pub is_open: bool,
}

/// An outermost function with those inside it, or a file's code at top level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unit {
    /// Outer ones first.
    pub functions: Vec<Function>,
    /// Those of one function lie together, from its entry to its exit.
    pub statements: Vec<Statement>,
    /// All values.
    pub values: Vec<Value>,
    /// All calls.
    pub calls: Vec<CallSite>,
}

/// A function, method or closure.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Empty if it has none.
    pub name: Name,
    /// Its first statement.
    pub entry: u32,
    /// Its last statement.
    pub exit: u32,
    /// In the order of its signature.
    pub parameters: Vec<Parameter>,
    /// The value that it returns. A constructor returns its receiver.
    pub result: u32,
    /// Whether calling its class calls it.
    pub is_constructor: bool,
    /// Whether it was too large to analyse to its end.
    pub is_cut: bool,
}

/// A parameter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Parameter {
    /// Empty for a pattern.
    pub name: Name,
    /// Which arguments it takes.
    pub kind: ParameterKind,
    /// What the caller passes.
    pub value: u32,
}

/// Which arguments a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ParameterKind {
    /// The receiver, and only that: `this`, or `cls`.
    Receiver,
    /// The receiver, or the first argument of a call through the type.
    ExplicitReceiver,
    /// By position or by name.
    Positional,
    /// By name only.
    Keyword,
    /// The positions that are left.
    Rest,
    /// The names that are left.
    KeywordRest,
}

named_enum! {
    /// What a node of a control-flow graph is.
    StatementKind {
        /// Where the function starts, and its parameters are bound.
        Entry = "entry",
        /// Where it ends.
        Exit = "exit",
        /// A whole statement, or the head of a compound one.
        Statement = "statement",
        /// A part of a statement that may not run, or that runs before a branch.
        Expression = "expression",
        /// A test with more than one way on.
        Condition = "condition",
    }
}

named_enum! {
    /// When control takes an edge.
    Branch {
        /// In the normal course.
        Next = "next",
        /// If the test holds.
        True = "true",
        /// If it doesn't.
        False = "false",
        /// If the statement fails.
        Exception = "exception",
    }
}

/// A node of a control-flow graph.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// The function that it is in.
    pub function: u32,
    /// What it is.
    pub kind: StatementKind,
    /// From the unit's first line, which is 0.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// The start of its text.
    pub code: Name,
    /// What may run next.
    pub successors: Vec<(u32, Branch)>,
    /// The statements that decide whether it runs.
    pub controllers: Vec<u32>,
}

/// Something that is computed in a statement.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Value {
    /// The statement.
    pub statement: u32,
    /// What it is.
    pub kind: ValueKind,
    /// What it is made from. A use of a variable stands here as the definitions that reach it.
    pub inputs: Vec<(u32, Via)>,
}

/// What a value is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueKind {
    /// An expression.
    Part,
    /// A definition of this variable.
    Variable(Name),
    /// This variable, after a write to this field of it.
    FieldWrite(Name, Name),
    /// What a caller passes.
    Parameter,
    /// What is passed to this call.
    Argument(u32),
    /// What this call returns.
    Call(u32),
    /// What the function returns.
    Result,
    /// This function, as a value.
    Closure(u32),
    /// A variable of the code around the function.
    Outer(Name),
    /// A variable as the code at top level leaves it.
    Global(Name),
    /// What a call writes into the argument with this value. A call's effects follow its own value.
    Effect(u32),
    /// What the function writes into what is passed for the parameter with this value.
    Written(u32),
    /// This variable, after something may have been added to its object.
    Changed(Name),
    /// A change on its way out to what holds the changed object.
    Carried,
    /// A change to the result of this call, as a change to its receiver.
    Shared(u32),
    /// A dotted name that starts outside the function, such as `config.KEY`.
    Member(Name),
    /// What is written to this name, which starts outside the function.
    Stored(Name),
    /// What a class gives a field to start with, as `Class.field`.
    Initial(Name),
}

impl ValueKind {
    /// Whether it writes to a variable that other functions can see.
    pub fn is_store(&self) -> bool {
        matches!(self, Self::Global(_) | Self::Stored(_) | Self::Initial(_))
    }

    /// Whether it only leads to or from other values, so that its statement has no part in it.
    pub fn is_link(&self) -> bool {
        matches!(
            self,
            Self::Written(_)
                | Self::Changed(_)
                | Self::Carried
                | Self::Shared(_)
                | Self::Member(_)
                | Self::Stored(_)
                | Self::Initial(_)
        )
    }
}

/// How an input becomes part of a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Via {
    /// As it is, with its fields.
    Copy,
    /// In any way.
    Derive,
    /// Its field of this name is the value.
    Load(Name),
    /// It is the value's field of this name.
    Store(Name),
    /// As it is, but for this field.
    Except(Name),
}

/// A call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallSite {
    /// The names before the brackets, with dots between: `os.system`. A start that is no name is empty.
    pub written: Name,
    /// The line of the last name.
    pub line: u32,
    /// What it returns.
    pub value: u32,
    /// What it passes.
    pub arguments: Vec<(Slot, u32)>,
    /// The closures of this unit that it calls.
    pub closures: Vec<u32>,
}

impl CallSite {
    /// The last name.
    pub fn name(&self) -> &str {
        self.written.rsplit('.').next().unwrap_or_default()
    }

    /// The value that stands before the dot.
    pub fn receiver(&self) -> Option<u32> {
        match self.arguments.first()? {
            (Slot::Receiver, value) => Some(*value),
            _ => None,
        }
    }
}

/// How an argument is passed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Slot {
    /// It is what is called.
    Callee,
    /// It stands before the dot.
    Receiver,
    /// In order.
    Positional,
    /// Under this name.
    Keyword(Name),
    /// Its items fill positions.
    Spread,
    /// Its entries fill names.
    KeywordSpread,
}

impl FileFlow {
    /// The names in `call`, with an imported first one spelled out.
    pub fn spelled_out(&self, call: &CallSite) -> String {
        let first = call.written.split('.').next().unwrap_or_default();
        match self.aliases.iter().find(|(alias, _)| alias == first) {
            Some((_, full)) => format!("{full}{}", &call.written[first.len()..]),
            None => call.written.to_string(),
        }
    }

    /// The names under which its calls are looked up: as written, as imported, and as defined.
    pub fn called_names(&self) -> BTreeSet<Name> {
        let mut names = BTreeSet::new();
        for (_, full_name) in &self.aliases {
            names.insert(last_name(full_name).into());
        }
        for placed in &self.units {
            for call in &placed.unit.calls {
                names.insert(call.name().into());
            }
            for callee in placed.callees.iter().flat_map(|callees| &callees.known) {
                names.insert(last_name(&callee.symbol).into());
            }
        }
        names
    }
}

/// The last name in a dotted name or an id.
pub fn last_name(id: &str) -> &str {
    let last = id.rsplit('.').next().unwrap_or_default();
    // A duplicate's id ends in `~` and a number.
    last.split('~').next().unwrap_or_default()
}
