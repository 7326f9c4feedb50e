//! Looks for the writes behind a call's effect. Most calls write nothing, and belong in no slice.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use graph::Result;
use graph::flow::{ValueKind, Via};

use crate::flow::file::At;
use crate::flow::model::Model;
use crate::flow::passing::Fields;

/// What one traversal has found out about effects.
#[derive(Default)]
pub(super) struct WriteSearch {
    /// The changes from which no write can be reached.
    unwritten: HashSet<(At, Fields)>,
    /// Some from which one can.
    written: HashSet<(At, Fields)>,
    fields: HashMap<At, Rc<[Fields]>>,
    /// The calls that the search came to, which may reach something that it can't look into.
    pub open_calls: BTreeSet<At>,
}

impl WriteSearch {
    /// Whether `change` may write to `fields` of its object.
    pub fn may_write(&mut self, model: &Model<'_>, change: At, fields: &Fields) -> Result<bool> {
        let start = (change, fields.clone());
        let mut seen = HashSet::new();
        let mut pending = vec![start.clone()];
        while let Some(next) = pending.pop() {
            if self.unwritten.contains(&next) || !seen.insert(next.clone()) {
                continue;
            }
            if self.written.contains(&next) {
                self.written.insert(start);
                return Ok(true);
            }
            let (at, fields) = next;
            let Some(parts) = self.parts_of(model, at)? else {
                self.written.insert(start);
                return Ok(true);
            };
            for (part, via) in parts {
                pending.extend(fields.across(&via, false).map(|fields| (part, fields)));
            }
        }
        self.unwritten.extend(seen);
        Ok(false)
    }

    /// The fields of its argument that `effect` may write to.
    pub fn fields_written(&mut self, model: &Model<'_>, effect: At) -> Result<Rc<[Fields]>> {
        if let Some(known) = self.fields.get(&effect) {
            return Ok(Rc::clone(known));
        }
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(effect, Via::Copy)];
        while let Some((at, via)) = pending.pop() {
            let fields = match via {
                Via::Store(field) => Fields::Only(field),
                Via::Copy if !seen.insert(at) => continue,
                Via::Copy if let Some(parts) = self.parts_of(model, at)? => {
                    pending.extend(parts);
                    continue;
                }
                _ => Fields::ALL,
            };
            if found.contains(&fields) || !self.may_write(model, at, &Fields::ALL)? {
                continue;
            }
            if fields == Fields::ALL {
                found = vec![fields];
                break;
            }
            found.push(fields);
        }
        let found: Rc<[Fields]> = found.into();
        self.fields.insert(effect, Rc::clone(&found));
        Ok(found)
    }

    /// The changes that the change `at` is made from. `None` if it is a write itself.
    fn parts_of(&mut self, model: &Model<'_>, at: At) -> Result<Option<Vec<(At, Via)>>> {
        let file = model.program.file(at);
        let value = file.value(at);
        let mut parts = Vec::new();
        match (&value.kind, file.call_of(at)) {
            (ValueKind::Effect(_), Some(call)) => {
                let targets = model.program.targets(call)?;
                if targets.is_open {
                    self.open_calls.insert(call);
                    if model.is_library_write(call, at)? {
                        return Ok(None);
                    }
                }
                for &function in &targets.functions {
                    for crossing in model.program.ways_out(call, function).iter() {
                        if crossing.at_call == at {
                            parts.push((crossing.in_function, crossing.via.clone()));
                        }
                    }
                }
            }
            (ValueKind::Written(_) | ValueKind::Carried | ValueKind::Shared(_), _) => {
                for (input, via) in &value.inputs {
                    let input = at.with(*input);
                    match model.edges_for(at, via)? {
                        Some(ways) => parts.extend(ways.iter().map(|way| (input, way.clone()))),
                        None => parts.push((input, via.clone())),
                    }
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(parts))
    }
}
