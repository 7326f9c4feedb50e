//! Reads paths and other names from the rows of any store.

use std::collections::BTreeSet;

use rusqlite::{Connection, Row, ToSql};

use crate::{Name, Result};

/// Runs `select` with each of `keys`, and gathers the first column.
pub(crate) fn paths_for(
    connection: &Connection,
    select: &str,
    keys: impl IntoIterator<Item = impl ToSql>,
) -> Result<BTreeSet<Name>> {
    let mut statement = connection.prepare_cached(select)?;
    let mut paths = BTreeSet::new();
    for key in keys {
        for path in statement.query_map([key], |row| name_at(row, 0))? {
            paths.insert(path?);
        }
    }
    Ok(paths)
}

/// The text in `column`, without a `String` in between.
pub(crate) fn name_at(row: &Row<'_>, column: usize) -> rusqlite::Result<Name> {
    Ok(row.get_ref(column)?.as_str()?.into())
}
