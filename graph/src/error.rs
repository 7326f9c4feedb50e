//! How a store fails.

use rusqlite::ErrorCode;

/// The result of a store operation.
pub type Result<T> = std::result::Result<T, StoreError>;

/// A store could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    /// The stored bytes are provably wrong. Only this justifies replacing a store.
    #[error("the store is damaged ({0})")]
    Damaged(String),
    /// A server failed. A checkout can still be answered from its local store.
    #[error("{0}")]
    Server(String),
    /// Anything else: permissions, a full disk, a busy database.
    #[error("{0}")]
    Failed(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        let message = error.to_string();
        if is_damage(&error, &message) {
            Self::Damaged(message)
        } else {
            Self::Failed(message)
        }
    }
}

/// Whether `error`, whose text is `message`, proves that the stored bytes are wrong.
fn is_damage(error: &rusqlite::Error, message: &str) -> bool {
    use rusqlite::Error::{
        FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnIndex, InvalidColumnType,
        QueryReturnedNoRows, Utf8Error,
    };
    let is_corrupt = matches!(
        error.sqlite_error_code(),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
    );
    // Our statements fit our schema, so a store that they don't fit is not as we left it.
    let has_other_schema = ["no such table", "no such column", "unsupported file format"]
        .iter()
        .any(|symptom| message.contains(symptom));
    // Every row that we insist on is written with the row that points at it.
    let has_wrong_row = matches!(
        error,
        FromSqlConversionFailure(..)
            | IntegralValueOutOfRange(..)
            | InvalidColumnIndex(..)
            | InvalidColumnType(..)
            | QueryReturnedNoRows
            | Utf8Error(..)
    );
    is_corrupt || has_other_schema || has_wrong_row
}
