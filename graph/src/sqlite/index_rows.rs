//! Puts many small rows into an index table. Running a statement costs more than a row does, so
//! each one carries many.

use std::ops::Range;

use rusqlite::Connection;
use rusqlite::types::ValueRef;

use crate::Result;

const ROWS_PER_STATEMENT: usize = 64;

/// Inserts the `row` for each of `positions`. Sorted rows go in several times faster.
pub(super) fn insert<'a, const COLUMNS: usize>(
    connection: &Connection,
    table: &str,
    mut positions: Range<usize>,
    row: impl Fn(usize) -> [ValueRef<'a>; COLUMNS],
) -> Result<()> {
    let one_row = format!("({})", ["?"; COLUMNS].join(","));
    for rows in [ROWS_PER_STATEMENT, 1] {
        if positions.len() < rows {
            continue;
        }
        // `OR FAIL` spares each statement a journal of its own. A failure ends the transaction.
        let text = format!(
            "INSERT OR FAIL INTO {table} VALUES {}",
            vec![&*one_row; rows].join(",")
        );
        let mut statement = connection.prepare_cached(&text)?;
        while positions.len() >= rows {
            let values = positions.by_ref().take(rows).flat_map(&row);
            for (parameter, value) in (1..).zip(values) {
                statement.raw_bind_parameter(parameter, value)?;
            }
            statement.raw_execute()?;
        }
    }
    Ok(())
}
