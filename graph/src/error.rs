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
        use rusqlite::Error::{
            FromSqlConversionFailure, IntegralValueOutOfRange, InvalidColumnIndex,
            InvalidColumnType, QueryReturnedNoRows, Utf8Error,
        };
        let message = error.to_string();
        let is_damage = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => true,
            _ => {
                // Our statements fit our schema, and every row that we insist on is written with
                // the row that points at it.
                let lacks = ["no such table", "no such column", "unsupported file format"];
                lacks.iter().any(|lack| message.contains(lack))
                    || matches!(
                        error,
                        FromSqlConversionFailure(..)
                            | IntegralValueOutOfRange(..)
                            | InvalidColumnIndex(..)
                            | InvalidColumnType(..)
                            | QueryReturnedNoRows
                            | Utf8Error(..)
                    )
            }
        };
        if is_damage {
            Self::Damaged(message)
        } else {
            Self::Failed(message)
        }
    }
}
