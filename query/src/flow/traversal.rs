//! Follows values through calls, so that each call returns only to where it was made.
//!
//! What a function does with one way in is worked out once and reused for every call that takes
//! that way (Reps, Horwitz and Sagiv's tabulation). So recursion ends, and depth needs no limit.
//!
//! A state is named by its position in the list of states, which only grows.

use std::collections::{BTreeSet, HashMap, HashSet};

use graph::Result;
use graph::flow::{THROWN, ValueKind, Via};

use super::file::{At, File};
use super::model::{ChangeSearch, Model, Unfollowed, Variable};
use super::passing::Fields;
use super::program::{Crossing, Program};
use crate::results::flow::UnfollowedReason;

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

/// Where a traversal came to something that it may not have all the edges of.
#[derive(Default)]
struct Frontier {
    calls: BTreeSet<At>,
    /// The functions that it left for all of their callers.
    functions: BTreeSet<At>,
    /// The values that a property's edge leads into, with that edge.
    properties: BTreeSet<(At, Via)>,
    thrown: BTreeSet<At>,
}

/// A variable that has been gone through, with all that decides where that leads.
#[derive(PartialEq, Eq, Hash)]
struct Passage {
    variable: Variable,
    fields: Fields,
    /// The file whose code at top level it was entered from.
    top_level: Option<u32>,
}

pub(crate) struct Traversal<'a> {
    program: &'a Program<'a>,
    model: &'a Model<'a>,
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
    passages: HashSet<Passage>,
    changes: ChangeSearch,
    frontier: Frontier,
    /// Whether it stopped at its budget.
    pub is_cut: bool,
}

impl<'a> Traversal<'a> {
    /// Visits all that `starts` lead to, but stops once it has `budget` states.
    pub fn run(
        model: &'a Model<'a>,
        rules: Rules<'a>,
        starts: &[At],
        budget: usize,
    ) -> Result<Self> {
        let mut traversal = Self {
            program: model.program,
            model,
            rules,
            states: Vec::new(),
            origins: Vec::new(),
            seen: HashSet::new(),
            entries: HashMap::new(),
            summaries: HashMap::new(),
            passages: HashSet::new(),
            changes: ChangeSearch::default(),
            frontier: Frontier::default(),
            is_cut: false,
        };
        for &value in starts {
            if !traversal.is_computed(value)? {
                continue;
            }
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
                self.is_cut = true;
                break;
            }
            let file = self.program.file(value);
            let function = file.owner(value);
            if functions.insert(function) {
                self.program.note_limits_of(function);
            }
            self.follow_data(next, &file)?;
            if self.rules.follows_control {
                self.follow_control(next, &file)?;
            }
            if self.rules.crosses_calls {
                self.follow_variables(next, &file)?;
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
            kind => !kind.is_link(),
        }
    }

    /// Whether running the statement of `value` really gives that value.
    fn is_computed(&mut self, value: At) -> Result<bool> {
        match &self.program.file(value).value(value).kind {
            ValueKind::Effect(_) => self.changes.may_change(self.model, value, &Fields::ALL),
            kind => Ok(!kind.is_link()),
        }
    }

    fn follow_data(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let is_forward = self.rules.is_forward;
        let edges = if is_forward {
            file.outputs(at)
        } else {
            &file.value(at).inputs
        };
        for (next, via) in edges {
            let next = at.with(*next);
            let end = if is_forward { next } else { at };
            let Some(ways) = self.model.edges_for(end, via)? else {
                self.follow_edge(from, file, next, via)?;
                continue;
            };
            self.frontier.properties.insert((end, via.clone()));
            for way in ways.iter() {
                self.follow_edge(from, file, next, way)?;
            }
        }
        if is_forward && matches!(&file.value(at).kind, ValueKind::Variable(name) if name == THROWN)
        {
            self.frontier.thrown.insert(at);
        }
        Ok(())
    }

    /// Follows an edge in a unit. A slice shows all that it reaches, so it skips a call that
    /// changes nothing of what is followed.
    fn follow_edge(&mut self, from: usize, file: &File, next: At, via: &Via) -> Result<()> {
        if self.rules.follows_control
            && let ValueKind::Effect(_) = file.value(next).kind
            && let Some(fields) = self.states[from].fields.across(via, self.rules.is_forward)
            && !self.changes.may_change(self.model, next, &fields)?
        {
            return Ok(());
        }
        self.follow_locally(from, next, via);
        Ok(())
    }

    fn follow_control(&mut self, from: usize, file: &File) -> Result<()> {
        let state = &self.states[from];
        if !self.is_shown(state) {
            return Ok(());
        }
        let statement = file.statement_of(state.value);
        let others = if self.rules.is_forward {
            file.dependents(statement)
        } else {
            &file.statement(statement).controllers
        };
        for other in others {
            for value in file.values_in(statement.with(*other)) {
                if self.is_computed(value)? {
                    self.follow_locally(from, value, &Via::Derive);
                }
            }
        }
        Ok(())
    }

    /// Goes between the stores to a variable that outlives calls, and the views of it.
    fn follow_variables(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let is_forward = self.rules.is_forward;
        let may_be_tied = match &file.value(at).kind {
            ValueKind::Outer(_) | ValueKind::Member(_) => !is_forward,
            ValueKind::Variable(_) => !is_forward && at.unit == 0,
            ValueKind::Parameter => !is_forward && file.receiver(file.owner(at)) == Some(at),
            kind => is_forward && kind.is_store(),
        };
        if !may_be_tied {
            return Ok(());
        }
        for tie in self.model.variables_of(at, is_forward)? {
            let Some(fields) = self.states[from].fields.across(&tie.via, is_forward) else {
                continue;
            };
            let others = if is_forward {
                self.model.views_of(&tie.variable)?
            } else {
                self.model.stores_to(&tie.variable)?
            };
            let top_level = self.top_level_of(at);
            let passage = Passage {
                variable: tie.variable,
                fields: fields.clone(),
                top_level,
            };
            if !self.passages.insert(passage) {
                continue;
            }
            for other in others.iter() {
                // Within one file's code at top level, the order of the statements decides.
                if top_level.is_some() && top_level == self.top_level_of(other.value) {
                    continue;
                }
                if let Some(fields) = fields.across(&other.via, is_forward) {
                    let state = State {
                        value: other.value,
                        fields,
                        entry: None,
                    };
                    self.reach(state, Origin::After(from));
                }
            }
        }
        Ok(())
    }

    /// The file in whose code at top level `value` is. The body of a class doesn't count.
    fn top_level_of(&self, value: At) -> Option<u32> {
        let file = self.program.file(value);
        let is_in_a_class = matches!(file.value(value).kind, ValueKind::Initial(_));
        (file.is_at_top_level(value) && !is_in_a_class).then_some(value.file)
    }

    fn follow_calls(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let Rules {
            is_forward,
            crosses_calls,
            ..
        } = self.rules;
        let kind = &file.value(at).kind;
        if let Some(call) = file.call_of(at) {
            let is_way_in = matches!(kind, ValueKind::Argument(_));
            if is_way_in == is_forward {
                self.enter(from, file, call)?;
            }
            return Ok(());
        }
        let is_exit = match kind {
            ValueKind::Result | ValueKind::Written(_) => is_forward,
            ValueKind::Parameter => !is_forward,
            _ => false,
        };
        if is_exit && crosses_calls {
            self.leave(from, file.owner(at))?;
        }
        Ok(())
    }

    /// The edges between `call` and `function` that lead to the call if `is_leaving`, and else away
    /// from it, in the direction of the search.
    fn crossings(&self, call: At, function: At, is_leaving: bool) -> Vec<Crossing> {
        if is_leaving == self.rules.is_forward {
            self.program.ways_out(call, function)
        } else {
            self.program.ways_in(call, function)
        }
    }

    fn enter(&mut self, from: usize, file: &File, call: At) -> Result<()> {
        if (self.rules.is_barrier)(call) {
            return Ok(());
        }
        let targets = self.program.targets(call)?;
        if targets.is_open || targets.lacks_a_body {
            self.frontier.calls.insert(call);
        }
        if targets.is_open {
            let writes = self.model.library_writes(call)?;
            self.step_over(from, file, call, writes);
        }
        if !self.rules.crosses_calls {
            let writes = self.possible_writes(file, call)?;
            self.step_over(from, file, call, writes);
            return Ok(());
        }
        let at = self.states[from].value;
        for &function in &targets.functions {
            for crossing in self.crossings(call, function, false) {
                if crossing.at_call == at {
                    self.step_into(from, call, &crossing);
                }
            }
        }
        Ok(())
    }

    /// Each argument of `call`, with each effect on another that the call may have.
    fn possible_writes(&mut self, file: &File, call: At) -> Result<Vec<(At, At)>> {
        let mut writes = Vec::new();
        for effect in file.effects(call) {
            if !self.is_computed(effect)? {
                continue;
            }
            for (_, argument) in &file.call(call).arguments {
                if file.value(effect).kind != ValueKind::Effect(*argument) {
                    writes.push((call.with(*argument), effect));
                }
            }
        }
        Ok(writes)
    }

    /// Without a body to look at, the result of a call is taken to derive from every argument.
    /// `edges` lead from arguments to the call's effects.
    fn step_over(&mut self, from: usize, file: &File, call: At, mut edges: Vec<(At, At)>) {
        let site = file.call(call);
        for (_, argument) in &site.arguments {
            edges.push((call.with(*argument), call.with(site.value)));
        }
        let at = self.states[from].value;
        for (argument, outcome) in edges {
            if self.rules.is_forward && argument == at {
                self.follow_locally(from, outcome, &Via::Derive);
            }
            if !self.rules.is_forward && outcome == at {
                self.follow_locally(from, argument, &Via::Derive);
            }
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
        self.frontier.functions.insert(function);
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
        for crossing in self.crossings(call, self.function_of(exit), true) {
            if crossing.in_function == at {
                self.follow(exit, crossing.at_call, &crossing.via, entry, origin);
            }
        }
    }

    /// The calls that it came to, and that may run something which it could not look into.
    pub fn open_calls(&self) -> BTreeSet<At> {
        let mut calls = self.frontier.calls.clone();
        // Going forward, a call matters only if it is handed what is followed.
        if !self.rules.is_forward {
            calls.extend(&self.changes.open_calls);
        }
        calls
    }

    /// The places where what it followed may go on unseen. The calls `expected` don't count.
    pub fn unfollowed(&self, expected: &BTreeSet<At>) -> Result<Vec<Unfollowed>> {
        let mut places = Vec::new();
        for &call in self.open_calls().difference(expected) {
            places.extend(self.model.unfollowed_call(call)?);
        }
        if !self.rules.crosses_calls {
            places.retain(|place| place.reason == UnfollowedReason::Reflection);
            return Ok(places);
        }
        for &function in &self.frontier.functions {
            places.extend(self.model.unseen_callers(function)?);
        }
        for (value, via) in &self.frontier.properties {
            places.extend(self.model.unfollowed_accessor(*value, via)?);
        }
        for &value in &self.frontier.thrown {
            places.extend(self.model.uncaught(value)?);
        }
        Ok(places)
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
