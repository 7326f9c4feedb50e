//! The stored graph as one program: files are loaded as they are reached, and calls join them.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;
use std::time::SystemTime;

use graph::flow::{
    CallSite, FileFlow, Function, PlacedUnit, Statement, Value, ValueKind, Via, last_name,
};
use graph::sqlite::{CalledNames, FlowIndex};
use graph::{Name, NodeId, Result};
use heal::Healed;

use super::results::Step;
use crate::Mark;

const LONGEST_LINE: usize = 200;

/// A value, statement, call or function: which of these is up to its use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct At {
    pub file: u32,
    pub unit: u32,
    pub index: u32,
}

impl At {
    /// Another in the same unit.
    pub fn with(self, index: u32) -> Self {
        Self { index, ..self }
    }
}

/// A unit's edges read the other way.
#[derive(Default)]
pub(super) struct Reversed {
    /// For each value, those that it is an input of.
    pub outputs: Vec<Vec<(u32, Via)>>,
    /// For each statement.
    pub values: Vec<Vec<u32>>,
    /// For each statement, those whose running it decides.
    pub dependents: Vec<Vec<u32>>,
}

pub(super) struct File {
    pub path: Name,
    pub flow: FileFlow,
    indexed_at: SystemTime,
    reversed: Vec<OnceCell<Reversed>>,
    lines: OnceCell<Vec<usize>>,
    /// The values that stand for each variable at top level.
    globals: OnceCell<HashMap<Name, Vec<(u32, u32)>>>,
}

impl File {
    pub fn placed(&self, at: At) -> &PlacedUnit {
        &self.flow.units[at.unit as usize]
    }

    pub fn value(&self, at: At) -> &Value {
        &self.placed(at).unit.values[at.index as usize]
    }

    pub fn statement(&self, at: At) -> &Statement {
        &self.placed(at).unit.statements[at.index as usize]
    }

    pub fn call(&self, at: At) -> &CallSite {
        &self.placed(at).unit.calls[at.index as usize]
    }

    pub fn function(&self, at: At) -> &Function {
        &self.placed(at).unit.functions[at.index as usize]
    }

    /// The function that a value is in.
    pub fn owner(&self, value: At) -> At {
        value.with(
            self.statement(value.with(self.value(value).statement))
                .function,
        )
    }

    pub fn symbol(&self, function: At) -> Option<&Name> {
        self.placed(function).symbols[function.index as usize].as_ref()
    }

    pub fn reversed(&self, at: At) -> &Reversed {
        self.reversed[at.unit as usize].get_or_init(|| {
            let unit = &self.placed(at).unit;
            let per_statement = vec![Vec::new(); unit.statements.len()];
            let mut reversed = Reversed {
                outputs: vec![Vec::new(); unit.values.len()],
                values: per_statement.clone(),
                dependents: per_statement,
            };
            for (index, value) in (0..).zip(&unit.values) {
                reversed.values[value.statement as usize].push(index);
                value.inputs.iter().for_each(|(from, via)| {
                    reversed.outputs[*from as usize].push((index, via.clone()))
                });
            }
            for (index, statement) in (0..).zip(&unit.statements) {
                statement
                    .controllers
                    .iter()
                    .for_each(|controller| reversed.dependents[*controller as usize].push(index));
            }
            reversed
        })
    }

    /// The unit and position of the global `name`, and of each function's view of it.
    pub fn global(&self, name: &str) -> &[(u32, u32)] {
        let all = self.globals.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for (position, PlacedUnit { unit, .. }) in (0..).zip(&self.flow.units) {
                for (index, value) in (0..).zip(&unit.values) {
                    match &value.kind {
                        ValueKind::Outer(_)
                            if position == 0
                                || unit.statements[value.statement as usize].function != 0 => {}
                        ValueKind::Global(name) | ValueKind::Outer(name) => {
                            all.entry(name.clone()).or_default().push((position, index))
                        }
                        _ => {}
                    }
                }
            }
            all
        });
        all.get(name).map_or(&[], Vec::as_slice)
    }

    fn line(&self, line: u32) -> String {
        let source = &self.flow.source;
        let starts = self.lines.get_or_init(|| {
            [0].into_iter()
                .chain(source.match_indices('\n').map(|(at, _)| at + 1))
                .collect()
        });
        let rest = starts
            .get((line as usize).saturating_sub(1))
            .map_or("", |start| &source[*start..]);
        let text = rest.lines().next().unwrap_or_default().trim();
        text[..text.floor_char_boundary(LONGEST_LINE)].to_owned()
    }
}

/// What a call reaches.
#[derive(Default)]
pub(super) struct Targets {
    pub functions: Vec<At>,
    /// Whether it may also reach something that we have no body of.
    pub is_open: bool,
}

pub(super) struct Program<'a> {
    index: &'a FlowIndex,
    healed: &'a Healed<FlowIndex>,
    files: RefCell<Vec<Rc<File>>>,
    positions: RefCell<HashMap<Name, Option<u32>>>,
    called_names: OnceCell<CalledNames>,
    targets: RefCell<HashMap<At, Rc<Targets>>>,
    callers: RefCell<HashMap<At, Rc<[At]>>>,
    pub limits: RefCell<BTreeSet<String>>,
}

impl<'a> Program<'a> {
    pub fn new(index: &'a FlowIndex, healed: &'a Healed<FlowIndex>) -> Self {
        Self {
            index,
            healed,
            files: RefCell::default(),
            positions: RefCell::default(),
            called_names: OnceCell::new(),
            targets: RefCell::default(),
            callers: RefCell::default(),
            limits: RefCell::default(),
        }
    }

    /// The code at top level of the file at `path`, if that was analysed.
    pub fn load(&self, path: &Name) -> Result<Option<At>> {
        let mut positions = self.positions.borrow_mut();
        if !positions.contains_key(path) {
            let position = self.index.file(path)?.map(|(flow, indexed_at)| {
                let (mut files, reversed) = (
                    self.files.borrow_mut(),
                    flow.units.iter().map(|_| OnceCell::new()).collect(),
                );
                files.push(Rc::new(File {
                    path: path.clone(),
                    flow,
                    indexed_at,
                    reversed,
                    lines: OnceCell::new(),
                    globals: OnceCell::new(),
                }));
                files.len() as u32 - 1
            });
            positions.insert(path.clone(), position);
        }
        Ok(positions[path].map(|file| At {
            file,
            unit: 0,
            index: 0,
        }))
    }

    pub fn file(&self, at: At) -> Rc<File> {
        Rc::clone(&self.files.borrow()[at.file as usize])
    }

    /// Each of the `count`ed things in the file at `path`.
    pub fn all_in(&self, path: &Name, count: impl Fn(&PlacedUnit) -> usize) -> Result<Vec<At>> {
        let Some(top) = self.load(path)? else {
            return Ok(Vec::new());
        };
        let file = self.file(top);
        Ok((0..)
            .zip(&file.flow.units)
            .flat_map(|(unit, placed)| {
                (0..count(placed) as u32).map(move |index| At { unit, index, ..top })
            })
            .collect())
    }

    /// The function of the symbol `id`, or its constructor.
    pub fn function_of(&self, id: &NodeId) -> Result<Option<At>> {
        let Some(top) = self.load(&id.path)? else {
            return Ok(None);
        };
        let file = self.file(top);
        let is_meant = |function: &At| {
            file.symbol(*function).is_some_and(|own| {
                *own == id.symbol
                    || (file.function(*function).is_constructor
                        && own
                            .rsplit_once('.')
                            .is_some_and(|(class, _)| class == id.symbol))
            })
        };
        Ok(if id.is_file() {
            Some(top)
        } else {
            self.all_in(&id.path, |placed| placed.symbols.len())?
                .into_iter()
                .find(is_meant)
        })
    }

    pub fn targets(&self, call: At) -> Result<Rc<Targets>> {
        if let Some(known) = self.targets.borrow().get(&call) {
            return Ok(Rc::clone(known));
        }
        let file = self.file(call);
        let mut targets = Targets {
            functions: file
                .call(call)
                .closures
                .iter()
                .map(|function| call.with(*function))
                .collect(),
            is_open: false,
        };
        if targets.functions.is_empty() {
            let callees = &file.placed(call).callees[call.index as usize];
            targets.is_open = callees.is_open;
            for id in &callees.known {
                // A signature has an entry and an exit, and nothing between.
                let has_body = |at: &At| {
                    self.file(*at).function(*at).exit > self.file(*at).function(*at).entry + 1
                        || self.file(*at).function(*at).is_constructor
                };
                match self.function_of(id)?.filter(has_body) {
                    Some(function) => targets.functions.push(function),
                    None => targets.is_open = true,
                }
            }
        }
        Ok(Rc::clone(
            self.targets
                .borrow_mut()
                .entry(call)
                .or_insert(Rc::new(targets)),
        ))
    }

    /// The calls in the files that call something named `name`.
    pub fn calls_beside(&self, name: &str) -> Result<Vec<At>> {
        let called = match self.called_names.get() {
            Some(called) => called,
            None => {
                let read = self.index.called_names()?;
                self.called_names.get_or_init(|| read)
            }
        };
        let each = called
            .files_calling(name)
            .map(|path| self.all_in(path, |placed| placed.callees.len()));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn callers(&self, function: At) -> Result<Rc<[At]>> {
        if let Some(known) = self.callers.borrow().get(&function) {
            return Ok(Rc::clone(known));
        }
        let file = self.file(function);
        let own_calls = (0..).zip(&file.placed(function).unit.calls);
        let mut callers = Vec::from_iter(
            own_calls
                .filter(|(_, call)| call.closures.contains(&function.index))
                .map(|(index, _)| function.with(index)),
        );
        let own = file.symbol(function).map(Name::as_str);
        let class = own
            .filter(|_| file.function(function).is_constructor)
            .and_then(|own| Some(own.rsplit_once('.')?.0));
        for id in own.into_iter().chain(class) {
            for call in self.calls_beside(last_name(id))? {
                let other = self.file(call);
                let is_tied = other.placed(call).callees[call.index as usize]
                    .known
                    .iter()
                    .any(|to| to.symbol == id && to.path == file.path);
                callers.extend((is_tied && other.call(call).closures.is_empty()).then_some(call));
            }
        }
        Ok(Rc::clone(
            self.callers
                .borrow_mut()
                .entry(function)
                .or_insert(callers.into()),
        ))
    }

    /// States it if `function` was not analysed whole.
    pub fn note_limits_of(&self, function: At) {
        let file = self.file(function);
        if file.function(function).is_cut {
            let line = self
                .step(function.with(file.function(function).entry), None)
                .line;
            self.limits.borrow_mut().insert(format!(
                "the function at {}:{line} is too large, and only its start was analysed",
                file.path
            ));
        }
        if file.flow.is_partial {
            self.limits.borrow_mut().insert(format!(
                "{} was read in part, because of a syntax error or a limit",
                file.path
            ));
        }
    }

    /// The step for a statement, or for one `line` of it, counted as in its unit.
    pub fn step(&self, at: At, line: Option<u32>) -> Step {
        let file = self.file(at);
        let (placed, statement) = (file.placed(at), file.statement(at));
        let line = placed.first_line + line.unwrap_or(statement.line);
        let symbol = file
            .symbol(at.with(statement.function))
            .or(file.symbol(at.with(0)));
        Step {
            line,
            end_line: line.max(placed.first_line + statement.end_line),
            code: file.line(line),
            function: NodeId::new(file.path.clone(), symbol.cloned().unwrap_or_default())
                .to_string(),
            mark: Mark::new(&file.path, file.indexed_at, self.healed),
        }
    }
}
