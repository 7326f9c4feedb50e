//! The stored graph as one program: files are loaded as they are reached, and calls join them.

mod calls;
mod crossings;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use graph::flow::{PlacedUnit, StatementKind, last_name};
use graph::sqlite::{CalledNames, FlowIndex};
use graph::{CodeGraph, Name, NodeId, Result};
use heal::Healed;

use super::file::{At, File};
use super::memo::Memo;
use super::symbols::Symbols;
use crate::results::flow::Step;
use crate::results::mark::Mark;
use calls::Targets;
pub(super) use crossings::Crossing;

/// The files that one request has reached, and what it has found out about their calls.
pub(crate) struct Program<'a> {
    index: &'a FlowIndex,
    healed: &'a Healed<FlowIndex>,
    files: RefCell<Vec<Rc<File>>>,
    /// The number of each file that was asked for, or `None` if it was not analysed.
    numbers: RefCell<HashMap<Name, Option<u32>>>,
    called_names: OnceCell<CalledNames>,
    pub(super) symbols: Symbols<'a>,
    /// For each file, the first function that each symbol stands for.
    functions: Memo<Name, Rc<HashMap<Name, At>>>,
    /// For each file, its calls by the last names of their known callees.
    calls_by_callee: Memo<Name, Rc<HashMap<Name, Vec<At>>>>,
    targets: Memo<At, Rc<Targets>>,
    callers: Memo<At, Rc<[At]>>,
    /// Both are by the call and the function.
    ways_in: Memo<(At, At), Rc<[Crossing]>>,
    ways_out: Memo<(At, At), Rc<[Crossing]>>,
    limits: RefCell<BTreeSet<String>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(
        index: &'a FlowIndex,
        healed: &'a Healed<FlowIndex>,
        code: &'a dyn CodeGraph,
    ) -> Self {
        Self {
            index,
            healed,
            files: RefCell::default(),
            numbers: RefCell::default(),
            called_names: OnceCell::new(),
            symbols: Symbols::new(code),
            functions: Memo::default(),
            calls_by_callee: Memo::default(),
            targets: Memo::default(),
            callers: Memo::default(),
            ways_in: Memo::default(),
            ways_out: Memo::default(),
            limits: RefCell::default(),
        }
    }

    /// The code at top level of the file at `path`, if that was analysed.
    pub fn load(&self, path: &Name) -> Result<Option<At>> {
        let top_level = |file| At {
            file,
            unit: 0,
            index: 0,
        };
        if let Some(known) = self.numbers.borrow().get(path) {
            return Ok(known.map(top_level));
        }
        let mut number = None;
        if let Some((flow, indexed_at)) = self.index.file(path)? {
            let mut files = self.files.borrow_mut();
            number = Some(files.len() as u32);
            files.push(Rc::new(File::new(path.clone(), flow, indexed_at)));
        }
        self.numbers.borrow_mut().insert(path.clone(), number);
        Ok(number.map(top_level))
    }

    /// The file that `at` is in. It is loaded, because only [`Self::load`] numbers files.
    pub fn file(&self, at: At) -> Rc<File> {
        Rc::clone(&self.files.borrow()[at.file as usize])
    }

    /// Whether the file at `path` has changed since it was analysed.
    pub(super) fn has_changed(&self, path: &str) -> bool {
        self.healed.change_of(path).is_some()
    }

    /// Of the statements that span `line` in the file at `path`, those that start nearest to it.
    pub fn statements_at(&self, path: &Name, line: u32) -> Result<Vec<At>> {
        let mut by_first_line = BTreeMap::<u32, Vec<At>>::new();
        for at in self.all_in(path, |placed| placed.unit.statements.len())? {
            let file = self.file(at);
            let statement = file.statement(at);
            if statement.code.is_empty() || statement.kind == StatementKind::Exit {
                continue;
            }
            let lines = file.lines_of(at);
            if lines.contains(&line) {
                by_first_line.entry(*lines.start()).or_default().push(at);
            }
        }
        Ok(by_first_line.into_values().next_back().unwrap_or_default())
    }

    fn functions_in(&self, path: &Name) -> Result<Vec<At>> {
        self.all_in(path, |placed| placed.symbols.len())
    }

    fn calls_in(&self, path: &Name) -> Result<Vec<At>> {
        self.all_in(path, |placed| placed.callees.len())
    }

    /// The positions in the file at `path` of one kind of thing, given how many a unit has.
    fn all_in(&self, path: &Name, count: fn(&PlacedUnit) -> usize) -> Result<Vec<At>> {
        let Some(top) = self.load(path)? else {
            return Ok(Vec::new());
        };
        let mut all = Vec::new();
        for (unit, placed) in (0..).zip(&self.file(top).flow.units) {
            for index in 0..count(placed) as u32 {
                all.push(At { unit, index, ..top });
            }
        }
        Ok(all)
    }

    /// The function of the symbol `id`, or its constructor.
    pub fn function_of(&self, id: &NodeId) -> Result<Option<At>> {
        if id.is_file() {
            return self.load(&id.path);
        }
        let index = || self.functions_by_symbol(&id.path).map(Rc::new);
        let functions = self.functions.get(&id.path, index)?;
        Ok(functions.get(&id.symbol).copied())
    }

    fn functions_by_symbol(&self, path: &Name) -> Result<HashMap<Name, At>> {
        let mut functions = HashMap::new();
        for function in self.functions_in(path)? {
            let file = self.file(function);
            let class = file.constructed_class(function).map(Name::from);
            for symbol in file.symbol(function).cloned().into_iter().chain(class) {
                functions.entry(symbol).or_insert(function);
            }
        }
        Ok(functions)
    }

    /// The calls that the code graph ties to something named `name`.
    fn calls_tied_to(&self, name: &str) -> Result<Vec<At>> {
        let mut calls = Vec::new();
        for path in self.called_names()?.files_calling(name) {
            let index = || self.index_calls(path).map(Rc::new);
            let by_callee = self.calls_by_callee.get(path, index)?;
            calls.extend(by_callee.get(name).into_iter().flatten());
        }
        Ok(calls)
    }

    fn index_calls(&self, path: &Name) -> Result<HashMap<Name, Vec<At>>> {
        let mut by_callee = HashMap::<Name, Vec<At>>::new();
        for call in self.calls_in(path)? {
            for callee in &self.file(call).callees(call).known {
                let name = last_name(&callee.symbol).into();
                let calls = by_callee.entry(name).or_default();
                if calls.last() != Some(&call) {
                    calls.push(call);
                }
            }
        }
        Ok(by_callee)
    }

    /// All the calls in the files that call something named `name`.
    pub fn calls_beside(&self, name: &str) -> Result<Vec<At>> {
        let mut calls = Vec::new();
        for path in self.called_names()?.files_calling(name) {
            calls.extend(self.calls_in(path)?);
        }
        Ok(calls)
    }

    fn called_names(&self) -> Result<&CalledNames> {
        if let Some(known) = self.called_names.get() {
            return Ok(known);
        }
        let read = self.index.called_names()?;
        Ok(self.called_names.get_or_init(|| read))
    }

    /// Records a limit that may have left results out.
    pub fn note_limit(&self, limit: String) {
        self.limits.borrow_mut().insert(limit);
    }

    /// Records a limit if `function` was not analysed whole.
    pub fn note_limits_of(&self, function: At) {
        let file = self.file(function);
        let path = &file.path;
        if file.function(function).is_cut {
            let line = file.line_of(function.with(file.function(function).entry));
            self.note_limit(format!(
                "the function at {path}:{line} is too large, and was analysed only in part"
            ));
        }
        if file.flow.is_partial {
            self.note_limit(format!(
                "{path} was read in part, because of a syntax error or a limit"
            ));
        }
    }

    pub(super) fn take_limits(&self) -> BTreeSet<String> {
        self.limits.take()
    }

    /// The step for `statement`.
    pub fn step(&self, statement: At) -> Step {
        self.step_at_line(statement, self.file(statement).statement(statement).line)
    }

    /// The step for one line of the statement `at`, counted from the start of its unit.
    pub fn step_at_line(&self, at: At, line_in_unit: u32) -> Step {
        let file = self.file(at);
        let statement = file.statement(at);
        let first_line = file.placed(at).first_line;
        let line = first_line + line_in_unit;
        // A function without a name goes by that of the outermost one in its unit.
        let own_symbol = file.symbol(at.with(statement.function));
        let symbol = own_symbol.or(file.symbol(at.with(0)));
        let function = NodeId::new(file.path.clone(), symbol.cloned().unwrap_or_default());
        Step {
            line,
            end_line: line.max(first_line + statement.end_line),
            code: file.line_text(line),
            function: function.to_string(),
            mark: Mark::new(&file.path, file.indexed_at, self.healed),
        }
    }
}
