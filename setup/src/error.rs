//! Why `setup` stopped.

use std::io;

use crate::agent::Agent;

/// Why `setup` stopped. No message quotes a file, because settings can hold secrets.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// No agent was named, and none was found.
    #[error("neither this repository nor your home folder shows a sign of an agent")]
    NoAgent,
    /// These files can't be edited safely or can't be written, so all files are as they were.
    #[error("{}; no file was changed", listed(.0))]
    Files(Vec<FileError>),
    /// A write failed, and so did putting back the files that were written before it.
    #[error("{error}; these files were changed already: {}", .changed.join(", "))]
    Interrupted {
        /// The write that failed.
        error: FileError,
        /// The paths that are not as they were.
        changed: Vec<String>,
    },
}

impl SetupError {
    /// The next step.
    pub fn hint(&self) -> String {
        match self {
            Self::NoAgent => {
                let names: Vec<_> = Agent::all().iter().map(|agent| agent.name()).collect();
                format!("name one with --agent: {}", names.join(", "))
            }
            Self::Files(errors) => {
                let mut hints = Vec::new();
                for error in errors {
                    if !hints.contains(&error.hint.as_str()) {
                        hints.push(&error.hint);
                    }
                }
                let hints = hints.join("; ");
                format!("{hints}; then run this again, or choose other agents with --agent")
            }
            Self::Interrupted { error, .. } => format!("{}; then run this again", error.hint),
        }
    }
}

fn listed(errors: &[FileError]) -> String {
    let messages: Vec<_> = errors.iter().map(FileError::to_string).collect();
    messages.join("; ")
}

/// What is wrong with one file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct FileError {
    /// The path from the root, with `:line:column` if the fault is at one place.
    pub place: String,
    /// What is wrong.
    pub cause: String,
    /// The next step.
    pub hint: String,
}

/// A [`FileError`] that doesn't know its file yet.
#[derive(Debug)]
pub(crate) struct Problem {
    line_and_column: Option<(usize, usize)>,
    cause: String,
    hint: String,
}

impl Problem {
    pub fn new(cause: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            line_and_column: None,
            cause: cause.into(),
            hint: hint.into(),
        }
    }

    /// Places it at the byte `offset` of `text`.
    pub fn at(mut self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        self.line_and_column = Some((line, column));
        self
    }

    pub fn in_file(self, path: &str) -> FileError {
        let place = match self.line_and_column {
            Some((line, column)) => format!("{path}:{line}:{column}"),
            None => path.to_owned(),
        };
        FileError {
            place,
            cause: self.cause,
            hint: self.hint,
        }
    }

    pub fn unreadable(error: io::Error) -> Self {
        let hint = "check the permissions and links of the file and its folders";
        Self::new(format!("can't be read: {error}"), hint)
    }

    pub fn unwritable(error: io::Error) -> Self {
        let hint = "check that you may write to its folder, and that the disk has room";
        Self::new(format!("can't be written: {error}"), hint)
    }
}
