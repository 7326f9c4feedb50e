//! The way from one function to another through a variable that outlives calls.

use graph::Result;
use graph::flow::ValueKind;

use super::{Origin, State, Traversal};
use crate::flow::file::{At, File};
use crate::flow::model::Variable;

/// A variable that has been gone through, and from where.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Passage {
    variable: Variable,
    /// The file whose code at top level it was entered from.
    top_level: Option<u32>,
}

impl Traversal<'_> {
    /// Goes between the stores to a variable that outlives calls, and the views of it.
    pub(super) fn follow_variables(&mut self, from: usize, file: &File) -> Result<()> {
        let at = self.states[from].value;
        let is_forward = self.rules.is_forward;
        let may_be_tied = match &file.value(at).kind {
            ValueKind::Outer(_) | ValueKind::Member(_) => !is_forward,
            ValueKind::Variable(_) => !is_forward && at.unit == 0,
            ValueKind::Call(call) => !is_forward && !file.callees(at.with(*call)).known.is_empty(),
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
                top_level,
            };
            let Some(fields) = self.passages.add(passage, fields) else {
                continue;
            };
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
}
