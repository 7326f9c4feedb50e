//! Follows values through calls, so that each call returns only to where it was made.
//!
//! What a function does with one way in is worked out once and reused for every call that takes
//! that way (Reps, Horwitz and Sagiv's tabulation). So recursion ends, and depth needs no limit.
//!
//! A state is named by its position in the list of states, which only grows.

use std::collections::{HashMap, HashSet};

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::file::{At, File};
use super::passing::{Fields, bindings};
use super::program::Program;

/// The most states that one question may visit.
pub(crate) const MOST_STATES: usize = 2_000_000;

/// Which edges a traversal follows.
#[derive(Clone, Copy)]
pub(crate) struct Rules<'a> {
    pub is_forward: bool,
    /// Whether a test leads to what it decides.
    pub follows_control: bool,
    pub crosses_calls: bool,
    /// Picks the calls that nothing passes through.
    pub is_barrier: &'a dyn Fn(At) -> bool,
    /// Picks the values that are worth a visit.
    pub admits: &'a dyn Fn(At) -> bool,
}

/// A value that was reached.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub value: At,
    fields: Fields,
    /// The state by which the present function was entered. With none, it may return anywhere.
    entry: Option<usize>,
}

/// How a state was first reached.
#[derive(Clone, Copy)]
enum Origin {
    Start,
    After(usize),
    /// It is back in the function that was left at `caller`.
    Returned {
        caller: usize,
        exit: usize,
    },
}

/// Who went in by one entry, and where that led out.
#[derive(Default)]
struct Summary {
    /// Each state that went in, with the call that it took.
    calls: Vec<(usize, At)>,
    exits: Vec<usize>,
}

/// An edge between a call and a function that it reaches.
struct Crossing {
    at_call: At,
    in_function: At,
    via: Via,
}

pub(crate) struct Traversal<'a> {
    program: &'a Program<'a>,
    rules: Rules<'a>,
    /// They are in the order in which they were reached.
    pub states: Vec<State>,
    /// There is one for each state.
    origins: Vec<Origin>,
    seen: HashSet<State>,
    /// The state for each way into a function.
    entries: HashMap<(At, Fields), usize>,
    /// The summary of each of those states.
    summaries: HashMap<usize, Summary>,
}

impl<'a> Traversal<'a> {
    /// Visits all that `starts` lead to, but stops once it has `budget` states.
    pub fn run(
        program: &'a Program<'a>,
        rules: Rules<'a>,
        starts: &[At],
        budget: usize,
    ) -> Result<Self> {
        let mut traversal = Self {
            program,
            rules,
            states: Vec::new(),
            origins: Vec::new(),
            seen: HashSet::new(),
            entries: HashMap::new(),
            summaries: HashMap::new(),
        };
        for &value in starts {
            let start = State {
                value,
                fields: Fields::ALL,
                entry: None,
            };
            traversal.reach(start, Origin::Start);
        }
        traversal.visit_all(budget)?;
        Ok(traversal)
    }

    fn visit_all(&mut self, budget: usize) -> Result<()> {
        let mut functions = HashSet::new();
        let mut next = 0;
        while let Some(&State { value, .. }) = self.states.get(next) {
            if self.states.len() >= budget {
                self.program.note_limit(format!(
                    "the search stopped after {MOST_STATES} steps; ask about something narrower"
                ));
                break;
            }
            let file = self.program.file(value);
            let function = file.owner(value);
            if functions.insert(function) {
                self.program.note_limits_of(function);
            }
            self.follow_data(next, &file);
            if self.rules.follows_control {
                self.follow_control(next, &file);
            }
            if self.rules.crosses_calls {
                self.follow_global(next, &file);
            }
            self.follow_calls(next, &file)?;
            next += 1;
        }
        Ok(())
    }

    fn reach(&mut self, state: State, origin: Origin) {
        if (self.rules.admits)(state.value) && self.seen.insert(state.clone()) {
            self.states.push(state);
            self.origins.push(origin);
        }
    }

    /// Reaches `value` from the state `from`, if anything that it follows gets across `via`.
    fn follow(&mut self, from: usize, value: At, via: &Via, entry: Option<usize>, origin: Origin) {
        let Some(fields) = self.states[from].fields.across(via, self.rules.is_forward) else {
            return;
        };
        let state = State {
            value,
            fields,
            entry,
        };
        self.reach(state, origin);
    }

    /// The same, along an edge that stays in the function.
    fn follow_locally(&mut self, from: usize, value: At, via: &Via) {
        let entry = self.states[from].entry;
        self.follow(from, value, via, entry, Origin::After(from));
    }

    /// Whether the statement of a state really has a part in it.
    pub fn is_shown(&self, state: &State) -> bool {
        match &self.program.file(state.value).value(state.value).kind {
            ValueKind::FieldWrite(_, field) => state.fields.include(field),
            ValueKind::Result | ValueKind::Outer(_) | ValueKind::Global(_) => false,
            _ => true,
        }
    }

    fn follow_data(&mut self, from: usize, file: &File) {
        let at = self.states[from].value;
        let edges = if self.rules.is_forward {
            file.outputs(at)
        } else {
            &file.value(at).inputs
        };
        for (next, via) in edges {
            self.follow_locally(from, at.with(*next), via);
        }
    }

    fn follow_control(&mut self, from: usize, file: &File) {
        let state = &self.states[from];
        if !self.is_shown(state) {
            return;
        }
        let statement = file.statement_of(state.value);
        let others = if self.rules.is_forward {
            file.dependents(statement)
        } else {
            &file.statement(statement).controllers
        };
        for other in others {
            for value in file.values_in(statement.with(*other)) {
                self.follow_locally(from, value, &Via::Derive);
            }
        }
    }

    /// Goes between a variable at top level and the functions that read it.
    fn follow_global(&mut self, from: usize, file: &File) {
        let at = self.states[from].value;
        let is_forward = self.rules.is_forward;
        let name = match &file.value(at).kind {
            ValueKind::Global(name) if is_forward => name,
            ValueKind::Outer(name) if !is_forward && at.unit != 0 && file.owner(at).index == 0 => {
                name
            }
            _ => return,
        };
        for &(unit, index) in file.global(name) {
            let is_in_a_function = unit != 0;
            if is_in_a_function == is_forward {
                let value = At { unit, index, ..at };
                self.follow(from, value, &Via::Copy, None, Origin::After(from));
            }
        }
    }

    fn follow_calls(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let Rules {
            is_forward,
            crosses_calls,
            ..
        } = self.rules;
        match file.value(at).kind {
            ValueKind::Argument(call) if is_forward => self.enter(from, file, at.with(call)),
            ValueKind::Call(call) if !is_forward => self.enter(from, file, at.with(call)),
            ValueKind::Result if is_forward && crosses_calls => self.leave(from, file.owner(at)),
            ValueKind::Parameter if !is_forward && crosses_calls => {
                self.leave(from, file.owner(at))
            }
            _ => Ok(()),
        }
    }

    /// The edge from the result of `function` to `call`, or else those from the arguments of `call`.
    fn crossings(&self, call: At, function: At, by_result: bool) -> Vec<Crossing> {
        let caller_file = self.program.file(call);
        let callee_file = self.program.file(function);
        let site = caller_file.call(call);
        let callee = callee_file.function(function);
        if by_result {
            return vec![Crossing {
                at_call: call.with(site.value),
                in_function: function.with(callee.result),
                via: Via::Copy,
            }];
        }
        let id = callee_file.symbol(function).map_or("", |id| id);
        let mut crossings = Vec::new();
        for binding in bindings(site, callee, id) {
            crossings.push(Crossing {
                at_call: call.with(binding.argument),
                in_function: function.with(binding.parameter),
                via: binding.via,
            });
        }
        crossings
    }

    fn enter(&mut self, from: usize, file: &File, call: At) -> Result<()> {
        if (self.rules.is_barrier)(call) {
            return Ok(());
        }
        let targets = self.program.targets(call)?;
        if targets.is_open || !self.rules.crosses_calls {
            self.step_over(from, file, call);
        }
        if !self.rules.crosses_calls {
            return Ok(());
        }
        let at = self.states[from].value;
        for &function in &targets.functions {
            for crossing in self.crossings(call, function, !self.rules.is_forward) {
                if crossing.at_call == at {
                    self.step_into(from, call, &crossing);
                }
            }
        }
        Ok(())
    }

    /// Without a body to look at, the result of a call is taken to derive from every argument.
    fn step_over(&mut self, from: usize, file: &File, call: At) {
        let site = file.call(call);
        if self.rules.is_forward {
            self.follow_locally(from, call.with(site.value), &Via::Derive);
            return;
        }
        for (_, argument) in &site.arguments {
            self.follow_locally(from, call.with(*argument), &Via::Derive);
        }
    }

    /// Goes in by `crossing`, and comes back by each exit that this way in is known to lead to.
    fn step_into(&mut self, caller: usize, call: At, crossing: &Crossing) {
        let value = crossing.in_function;
        let followed = &self.states[caller].fields;
        let Some(fields) = followed.across(&crossing.via, self.rules.is_forward) else {
            return;
        };
        if !(self.rules.admits)(value) {
            return;
        }
        // A new way in is its own entry, so it gets the position that its state is about to have.
        let way_in = (value, fields.clone());
        let entry = *self.entries.entry(way_in).or_insert(self.states.len());
        let state = State {
            value,
            fields,
            entry: Some(entry),
        };
        self.reach(state, Origin::After(caller));
        let summary = self.summaries.entry(entry).or_default();
        summary.calls.push((caller, call));
        for exit in summary.exits.clone() {
            self.return_to_caller(exit, caller, call);
        }
    }

    fn leave(&mut self, exit: usize, function: At) -> Result<()> {
        let entry = self.states[exit].entry;
        // A closure is also reached through what it captures, with no call to return to.
        if let Some(entry) = entry
            && self.function_of(entry) == function
        {
            let summary = self.summaries.entry(entry).or_default();
            summary.exits.push(exit);
            for (caller, call) in summary.calls.clone() {
                self.return_to_caller(exit, caller, call);
            }
            return Ok(());
        }
        for &call in self.program.callers(function)?.iter() {
            if (self.rules.is_barrier)(call) {
                continue;
            }
            // The entry is that of a function around the closure, so it holds only in their unit.
            let is_in_same_unit = call.file == function.file && call.unit == function.unit;
            let entry = if is_in_same_unit { entry } else { None };
            self.come_back(exit, call, entry, Origin::After(exit));
        }
        Ok(())
    }

    /// The function that a state is in.
    fn function_of(&self, state: usize) -> At {
        let value = self.states[state].value;
        self.program.file(value).owner(value)
    }

    fn return_to_caller(&mut self, exit: usize, caller: usize, call: At) {
        let entry = self.states[caller].entry;
        self.come_back(exit, call, entry, Origin::Returned { caller, exit });
    }

    fn come_back(&mut self, exit: usize, call: At, entry: Option<usize>, origin: Origin) {
        let at = self.states[exit].value;
        for crossing in self.crossings(call, self.function_of(exit), self.rules.is_forward) {
            if crossing.in_function == at {
                self.follow(exit, crossing.at_call, &crossing.via, entry, origin);
            }
        }
    }

    /// The states from a start to the state `end`, or the last `longest` of them.
    pub fn path_to(&self, end: usize, longest: usize) -> Vec<&State> {
        let mut path = Vec::new();
        let mut callers = Vec::new();
        let mut at = end;
        while path.len() < longest {
            let state = &self.states[at];
            path.push(state);
            at = match self.origins[at] {
                Origin::Start => break,
                // An entry remembers its first caller, which need not be this path's.
                Origin::After(before) if state.entry == Some(at) => callers.pop().unwrap_or(before),
                Origin::After(before) => before,
                Origin::Returned { caller, exit } => {
                    callers.push(caller);
                    exit
                }
            };
        }
        path.reverse();
        path
    }
}
