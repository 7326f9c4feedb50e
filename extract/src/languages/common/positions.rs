//! Fields that a literal or a pattern uses by their position.

use graph::Name;

use super::rules::FIELD_AT;
use super::state::WalkerState;
use crate::declaration::{Slot, Statement};
use crate::facts::ExprId;

impl WalkerState {
    /// Declares the order of the present type's fields.
    pub fn declare_positions(&mut self, names: Vec<Name>) {
        if !names.is_empty() {
            let class = self.out.symbols.owner_id();
            self.out
                .state_of(&class, Slot::Fields, Statement::Names(names));
        }
    }

    /// A use of the field of `holder` at `position`. The rows of a table share their holder, and
    /// only the first is noted.
    pub fn field_at(&mut self, holder: ExprId, position: usize, line: u32) -> ExprId {
        if holder == ExprId::UNKNOWN {
            return ExprId::UNKNOWN;
        }
        if let Some(field) = self.used_positions.get(&(holder, position)) {
            return *field;
        }
        let field = self.guess_field(holder, &format!("{FIELD_AT}{position}"), line);
        self.used_positions.insert((holder, position), field);
        field
    }
}
