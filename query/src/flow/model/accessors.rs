//! Properties: fields whose reads and writes run a method, and end at other fields.
//!
//! The type of an object is often not known, so a property counts wherever its name is used.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use graph::flow::{ValueKind, Via};
use graph::{Name, NodeId, Result, SymbolKind};

use super::Model;
use crate::flow::file::{At, File};
use crate::flow::language::Language;

/// The getters and setters that have one name.
#[derive(Default)]
pub(super) struct Accessors {
    /// What a read of the name stands for, if it has getters.
    reads: Option<Rc<[Via]>>,
    /// What a write to the name stands for, if it has setters.
    writes: Option<Rc<[Via]>>,
    /// The getters that call something, and so do more than `reads` says.
    calling_getters: HashSet<NodeId>,
    has_calling_setter: bool,
}

fn has_properties(file: &File) -> bool {
    matches!(
        Language::of(&file.path),
        Language::Python | Language::JavaScript
    )
}

impl Model<'_> {
    /// The edges that stand for `via` into `value`, if its field may be a property.
    pub(super) fn through_accessors(&self, value: At, via: &Via) -> Result<Option<Rc<[Via]>>> {
        let (Via::Load(name) | Via::Store(name)) = via else {
            return Ok(None);
        };
        if !has_properties(&self.program.file(value)) {
            return Ok(None);
        }
        // Python's `__dict__` holds all the other fields.
        if name == "__dict__" {
            return Ok(Some(Rc::new([Via::Derive])));
        }
        let accessors = self.accessors(name)?;
        Ok(match via {
            Via::Load(_) => accessors.reads.clone(),
            _ => accessors.writes.clone(),
        })
    }

    /// Whether `via` into `value` may run an accessor that calls something.
    pub(super) fn runs_unseen_code(&self, value: At, via: &Via) -> Result<bool> {
        let file = self.program.file(value);
        match via {
            Via::Store(name) => {
                let is_assignment = matches!(file.value(value).kind, ValueKind::FieldWrite(..));
                Ok(is_assignment && self.accessors(name)?.has_calling_setter)
            }
            Via::Load(name) => {
                let getters = &self.accessors(name)?.calling_getters;
                if getters.is_empty() {
                    return Ok(false);
                }
                // Getters are common, so only one that this statement is known to use counts.
                let lines = file.lines_of(file.statement_of(value));
                let links = self.program.symbols.links(&file.path)?;
                let mut edges = links.edges.iter();
                Ok(edges.any(|edge| lines.contains(&edge.line) && getters.contains(&edge.to)))
            }
            _ => Ok(false),
        }
    }

    fn accessors(&self, name: &Name) -> Result<Rc<Accessors>> {
        self.accessors.get(name, || {
            let mut accessors = Accessors::default();
            let mut reads = BTreeSet::new();
            let mut writes = BTreeSet::new();
            for symbol in self.program.symbols.named(name)?.iter() {
                if symbol.kind != SymbolKind::Property {
                    continue;
                }
                let Some(function) = self.program.function_of(&symbol.id)? else {
                    continue;
                };
                let file = self.program.file(function);
                let has_calls = !file.placed(function).unit.calls.is_empty();
                if file.function(function).parameters.len() > 1 {
                    writes.insert(Via::Store(name.clone()));
                    writes.extend(fields_written(&file, function));
                    accessors.has_calling_setter |= has_calls;
                } else {
                    reads.insert(Via::Load(name.clone()));
                    reads.extend(fields_read(&file, function));
                    if has_calls {
                        accessors.calling_getters.insert(symbol.id.clone());
                    }
                }
            }
            accessors.reads = (!reads.is_empty()).then(|| reads.into_iter().collect());
            accessors.writes = (!writes.is_empty()).then(|| writes.into_iter().collect());
            Ok(Rc::new(accessors))
        })
    }
}

/// The edges by which `getter` reads fields of its receiver.
fn fields_read(file: &File, getter: At) -> Vec<Via> {
    let mut loads = Vec::new();
    let mut pending = Vec::from_iter(file.receiver(getter));
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
            continue;
        }
        for (output, via) in file.outputs(value) {
            match via {
                Via::Copy | Via::Except(_) => pending.push(value.with(*output)),
                Via::Load(_) => loads.push(via.clone()),
                Via::Derive | Via::Store(_) => {}
            }
        }
    }
    loads
}

/// The edges by which `setter` writes fields of its receiver.
fn fields_written(file: &File, setter: At) -> Vec<Via> {
    let receiver = file.receiver(setter);
    let Some(written) = receiver.and_then(|receiver| file.written(setter, receiver.index)) else {
        return Vec::new();
    };
    let vias = file.value(written).inputs.iter().map(|(_, via)| via);
    let stores = vias.filter(|via| matches!(via, Via::Store(_)));
    stores.cloned().collect()
}
