//! Follows values through calls, so that each call returns only to where it was made.
//!
//! What a function does with one way in is worked out once and reused for every call that takes
//! that way (Reps, Horwitz and Sagiv's tabulation). So recursion ends, and depth needs no limit.

use std::collections::{HashMap, HashSet};

use graph::Result;
use graph::flow::{ValueKind, Via};

use super::passing::{Fields, bindings};
use super::program::{At, File, Program};

/// The most states that one question may visit.
pub(super) const MOST_STATES: usize = 2_000_000;

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub is_forward: bool,
    /// Whether a test leads to what it decides.
    pub follows_control: bool,
    pub crosses_calls: bool,
    /// Calls that nothing passes through.
    pub is_barrier: &'a dyn Fn(At) -> bool,
    /// The values that are worth a visit.
    pub admits: &'a dyn Fn(At) -> bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub value: At,
    pub fields: Fields,
    /// The state by which the present function was entered. With none, it may return anywhere.
    entry: Option<usize>,
}

#[derive(Clone, Copy)]
enum Origin {
    Start,
    After(usize),
    /// Back in the function that was left at `caller`.
    Returned {
        caller: usize,
        exit: usize,
    },
}

/// Who went in by one entry, and where that led out.
#[derive(Default)]
struct Summary {
    calls: Vec<(usize, At)>,
    exits: Vec<usize>,
}

pub(super) struct Traversal<'a> {
    program: &'a Program<'a>,
    rules: Rules<'a>,
    /// In the order in which they were reached.
    pub states: Vec<State>,
    origins: Vec<Origin>,
    seen: HashSet<State>,
    entries: HashMap<(At, Fields), usize>,
    summaries: HashMap<usize, Summary>,
}

impl<'a> Traversal<'a> {
    /// Visits all that `starts` lead to, and takes the number of states from `budget`.
    pub fn run(
        program: &'a Program<'a>,
        rules: Rules<'a>,
        starts: &[At],
        budget: &mut usize,
    ) -> Result<Self> {
        let mut this = Self {
            program,
            rules,
            states: Vec::new(),
            origins: Vec::new(),
            seen: HashSet::new(),
            entries: HashMap::new(),
            summaries: HashMap::new(),
        };
        for &value in starts {
            this.reach(
                State {
                    value,
                    fields: Fields::ALL,
                    entry: None,
                },
                Origin::Start,
            );
        }
        let (mut next, mut functions) = (0, HashSet::new());
        while next < this.states.len() {
            if this.states.len() >= *budget {
                program.limits.borrow_mut().insert(format!(
                    "the search stopped after {MOST_STATES} steps; ask about something narrower"
                ));
                break;
            }
            let file = program.file(this.states[next].value);
            let function = file.owner(this.states[next].value);
            if functions.insert(function) {
                program.note_limits_of(function);
            }
            this.within_function(next, &file);
            this.across_calls(next, &file)?;
            next += 1;
        }
        *budget = budget.saturating_sub(this.states.len());
        Ok(this)
    }

    fn reach(&mut self, state: State, origin: Origin) {
        if (self.rules.admits)(state.value) && self.seen.insert(state.clone()) {
            self.states.push(state);
            self.origins.push(origin);
        }
    }

    fn follow(&mut self, from: usize, value: At, via: &Via, entry: Option<usize>, origin: Origin) {
        if let Some(fields) = self.states[from].fields.across(via, self.rules.is_forward) {
            self.reach(
                State {
                    value,
                    fields,
                    entry,
                },
                origin,
            );
        }
    }

    /// Whether the statement of a state really has a part in it.
    pub fn is_shown(&self, state: &State) -> bool {
        match &self.program.file(state.value).value(state.value).kind {
            ValueKind::FieldWrite(_, field) => state.fields.include(field),
            ValueKind::Result | ValueKind::Outer(_) | ValueKind::Global(_) => false,
            _ => true,
        }
    }

    fn within_function(&mut self, from: usize, file: &File) {
        let (
            &State {
                value: at, entry, ..
            },
            is_forward,
        ) = (&self.states[from], self.rules.is_forward);
        let (value, reversed, origin) = (file.value(at), file.reversed(at), Origin::After(from));
        for (next, via) in if is_forward {
            &reversed.outputs[at.index as usize]
        } else {
            &value.inputs
        } {
            self.follow(from, at.with(*next), via, entry, origin);
        }
        if self.rules.follows_control && self.is_shown(&self.states[from]) {
            let statements = if is_forward {
                &reversed.dependents[value.statement as usize]
            } else {
                &file.statement(at.with(value.statement)).controllers
            };
            for next in statements
                .iter()
                .flat_map(|statement| &reversed.values[*statement as usize])
            {
                self.follow(from, at.with(*next), &Via::Derive, entry, origin);
            }
        }
        let global = match &value.kind {
            ValueKind::Global(name) if is_forward => name,
            ValueKind::Outer(name) if !is_forward && at.unit != 0 && file.owner(at).index == 0 => {
                name
            }
            _ => return,
        };
        for &(unit, index) in file
            .global(global)
            .iter()
            .filter(|(unit, _)| self.rules.crosses_calls && (*unit != 0) == is_forward)
            .collect::<Vec<_>>()
        {
            self.follow(from, At { unit, index, ..at }, &Via::Copy, None, origin);
        }
    }

    /// The edges between `call` and `function`, as (value at the call, value in the function).
    fn crossings(&self, call: At, function: At, by_result: bool) -> Vec<(At, At, Via)> {
        let (outer, inner) = (self.program.file(call), self.program.file(function));
        if by_result {
            return vec![(
                call.with(outer.call(call).value),
                function.with(inner.function(function).result),
                Via::Copy,
            )];
        }
        let bound = bindings(
            outer.call(call),
            inner.function(function),
            inner.symbol(function).map_or("", |id| id),
        );
        bound
            .into_iter()
            .map(|(argument, parameter, via)| (call.with(argument), function.with(parameter), via))
            .collect()
    }

    fn across_calls(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        match (&file.value(at).kind, self.rules.is_forward) {
            (ValueKind::Argument(call), true) | (ValueKind::Call(call), false) => {
                self.enter(from, file, at.with(*call))
            }
            (ValueKind::Result, true) | (ValueKind::Parameter, false)
                if self.rules.crosses_calls =>
            {
                self.leave(from, file.owner(at))
            }
            _ => Ok(()),
        }
    }

    fn enter(&mut self, from: usize, file: &File, call: At) -> Result<()> {
        if (self.rules.is_barrier)(call) {
            return Ok(());
        }
        let (
            &State {
                value: at, entry, ..
            },
            is_forward,
        ) = (&self.states[from], self.rules.is_forward);
        let (targets, site) = (self.program.targets(call)?, file.call(call));
        if targets.is_open || !self.rules.crosses_calls {
            let others = if is_forward {
                vec![site.value]
            } else {
                site.arguments.iter().map(|(_, value)| *value).collect()
            };
            others.into_iter().for_each(|other| {
                self.follow(
                    from,
                    at.with(other),
                    &Via::Derive,
                    entry,
                    Origin::After(from),
                )
            });
        }
        for &function in targets
            .functions
            .iter()
            .filter(|_| self.rules.crosses_calls)
            .collect::<Vec<_>>()
        {
            for (_, value, via) in self
                .crossings(call, function, !is_forward)
                .into_iter()
                .filter(|(outer, ..)| *outer == at)
            {
                let Some(fields) = self.states[from]
                    .fields
                    .across(&via, is_forward)
                    .filter(|_| (self.rules.admits)(value))
                else {
                    continue;
                };
                let entry = *self
                    .entries
                    .entry((value, fields.clone()))
                    .or_insert(self.states.len());
                self.reach(
                    State {
                        value,
                        fields,
                        entry: Some(entry),
                    },
                    Origin::After(from),
                );
                let summary = self.summaries.entry(entry).or_default();
                summary.calls.push((from, call));
                for exit in summary.exits.clone() {
                    self.come_back(
                        exit,
                        call,
                        self.states[from].entry,
                        Origin::Returned { caller: from, exit },
                    );
                }
            }
        }
        Ok(())
    }

    fn leave(&mut self, exit: usize, function: At) -> Result<()> {
        let entry = self.states[exit].entry;
        // A closure is also reached through what it captures, with no call to return to.
        if let Some(entry) = entry
            && self
                .program
                .file(self.states[entry].value)
                .owner(self.states[entry].value)
                == function
        {
            let summary = self.summaries.entry(entry).or_default();
            summary.exits.push(exit);
            for (caller, call) in summary.calls.clone() {
                self.come_back(
                    exit,
                    call,
                    self.states[caller].entry,
                    Origin::Returned { caller, exit },
                );
            }
            return Ok(());
        }
        for &call in self.program.callers(function)?.iter() {
            if !(self.rules.is_barrier)(call) {
                self.come_back(
                    exit,
                    call,
                    entry.filter(|_| call.with(0) == function.with(0)),
                    Origin::After(exit),
                );
            }
        }
        Ok(())
    }

    fn come_back(&mut self, exit: usize, call: At, entry: Option<usize>, origin: Origin) {
        let at = self.states[exit].value;
        let crossings =
            self.crossings(call, self.program.file(at).owner(at), self.rules.is_forward);
        for (value, _, via) in crossings.into_iter().filter(|(_, inner, _)| *inner == at) {
            self.follow(exit, value, &via, entry, origin);
        }
    }

    /// The states from a start to the state `end`, or the last `longest` of them.
    pub fn path_to(&self, end: usize, longest: usize) -> Vec<&State> {
        let (mut path, mut callers, mut next) = (Vec::new(), Vec::new(), Some(end));
        while let Some(at) = next.filter(|_| path.len() < longest) {
            path.push(&self.states[at]);
            next = match self.origins[at] {
                Origin::Start => None,
                // An entry remembers its first caller, which need not be this path's.
                Origin::After(before) if self.states[at].entry == Some(at) => {
                    callers.pop().or(Some(before))
                }
                Origin::After(before) => Some(before),
                Origin::Returned { caller, exit } => {
                    callers.push(caller);
                    Some(exit)
                }
            };
        }
        path.reverse();
        path
    }
}
