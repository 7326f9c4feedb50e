//! Follows values through calls, so that each call returns only to where it was made.
//!
//! What a function does with one way in is worked out once and reused for every call that takes
//! that way (Reps, Horwitz and Sagiv's tabulation). So recursion ends, and depth needs no limit.
//!
//! A state is named by its position in the list of states, which only grows.

mod calls;
mod coverage;
mod frontier;
mod variables;
mod writes;

use std::collections::{HashMap, HashSet};

use graph::Result;
use graph::flow::{THROWN, ValueKind, Via};
use rustc_hash::{FxHashMap, FxHashSet};

use super::file::{At, File};
use super::model::Model;
use super::passing::Fields;
use super::program::Program;
use coverage::Coverage;
use frontier::Frontier;
use variables::Passage;
use writes::WriteSearch;

/// The most steps that one pass of a search may take.
pub(crate) const MOST_STATES: usize = 2_000_000;

/// Reading the clock costs about as much as a step.
const STATES_PER_CHECK: usize = 64;

/// Coming to a value again costs much less than going on from it.
const ARRIVALS_PER_STEP: usize = 16;

/// Past this many entries of other functions, a value may return anywhere, which loses no flow.
const MOST_OUTER_ENTRIES: usize = 4;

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
    /// Those calls, each with the entry of its state. Nothing else decides where an exit leads.
    returns: HashSet<(At, Option<usize>)>,
    exits: Vec<usize>,
}

pub(crate) struct Traversal<'a> {
    program: &'a Program<'a>,
    model: &'a Model<'a>,
    rules: Rules<'a>,
    /// They are in the order in which they were reached.
    pub states: Vec<State>,
    /// There is one for each state.
    origins: Vec<Origin>,
    /// What has been followed from each value, under each entry.
    seen: Coverage<(At, Option<usize>)>,
    /// The state for each way into a function.
    entries: HashMap<(At, Fields), usize>,
    /// The summary of each of those states.
    summaries: HashMap<usize, Summary>,
    /// The entries of other functions under which each value has been reached.
    outer_entries: FxHashMap<At, Vec<usize>>,
    passages: Coverage<Passage>,
    writes: WriteSearch,
    frontier: Frontier,
    /// How many implementations it has tried beyond the first of each call.
    dispatches: usize,
    /// How often it has come to a value, for the first time or not.
    arrivals: usize,
    /// Whether it stopped at its budget.
    pub is_cut: bool,
}

impl<'a> Traversal<'a> {
    /// Visits all that `starts` lead to, but stops once it has taken `budget` steps.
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
            seen: Coverage::default(),
            entries: HashMap::new(),
            summaries: HashMap::new(),
            outer_entries: FxHashMap::default(),
            passages: Coverage::default(),
            writes: WriteSearch::default(),
            frontier: Frontier::default(),
            dispatches: 0,
            arrivals: 0,
            is_cut: false,
        };
        for &value in starts {
            traversal.reach_whole(value, None, Origin::Start)?;
        }
        traversal.visit_all(budget)?;
        Ok(traversal)
    }

    /// How much of its budget it has used. Many calls of a method with many implementations make
    /// few states and much work, as do values with many edges, so those count too.
    pub fn steps(&self) -> usize {
        self.states.len() + self.dispatches + self.arrivals / ARRIVALS_PER_STEP
    }

    fn visit_all(&mut self, budget: usize) -> Result<()> {
        let mut next = 0;
        while let Some(&State { value, .. }) = self.states.get(next) {
            if self.steps() >= budget {
                self.is_cut = true;
                break;
            }
            if next % STATES_PER_CHECK == 0 {
                crate::stopping::check()?;
            }
            let file = self.program.file(value);
            let function = file.owner(value);
            if self.frontier.visited.insert(function) {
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
        self.arrivals += 1;
        if !(self.rules.admits)(state.value) {
            return;
        }
        let value = state.value;
        let entry = state.entry.filter(|&entry| self.keeps_entry(value, entry));
        if let Some(fields) = self.seen.add((value, entry), state.fields) {
            self.states.push(State {
                value,
                fields,
                entry,
            });
            self.origins.push(origin);
        }
    }

    /// Whether `value` is still followed apart for `entry`. Closures that share a variable lead
    /// into each other, so each could be visited once for every way into any of them.
    fn keeps_entry(&mut self, value: At, entry: usize) -> bool {
        let Some(way_in) = self.states.get(entry) else {
            return true;
        };
        let file = self.program.file(value);
        if way_in.value.file == value.file && file.owner(way_in.value) == file.owner(value) {
            return true;
        }
        let kept = self.outer_entries.entry(value).or_default();
        if kept.len() < MOST_OUTER_ENTRIES && !kept.contains(&entry) {
            kept.push(entry);
        }
        kept.contains(&entry)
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

    /// Reaches all that running the statement of `value` gives that value.
    fn reach_whole(&mut self, value: At, entry: Option<usize>, origin: Origin) -> Result<()> {
        let state = |fields| State {
            value,
            fields,
            entry,
        };
        match &self.program.file(value).value(value).kind {
            ValueKind::Effect(_) => {
                for fields in self.writes.fields_written(self.model, value)?.iter() {
                    self.reach(state(fields.clone()), origin);
                }
            }
            kind if kind.is_link() => {}
            _ => self.reach(state(Fields::ALL), origin),
        }
        Ok(())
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
            // Going back from a receiver, it is of no interest who else has a result.
            if is_forward || !matches!(file.value(end).kind, ValueKind::Shared(_)) {
                self.frontier.edges.insert((end, via.clone()));
            }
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
            && !self.writes.may_write(self.model, next, &fields)?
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
        let entry = state.entry;
        let statement = file.statement_of(state.value);
        let others = if self.rules.is_forward {
            file.dependents(statement)
        } else {
            &file.statement(statement).controllers
        };
        for other in others {
            for value in file.values_in(statement.with(*other)) {
                self.reach_whole(value, entry, Origin::After(from))?;
            }
        }
        Ok(())
    }

    /// The values that it reached.
    pub fn into_values(self) -> FxHashSet<At> {
        self.states.into_iter().map(|state| state.value).collect()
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
