//! Connects coding agents to intel-query, by editing their files in a repository.
//!
//! An agent gets two parts: the server in its settings, and a skill or a block of instructions.
//! Each edit adds or cuts one stretch of text, so every other byte of a file stays. No record is
//! kept: what `setup` wrote is recognised in the files themselves, so it can be undone in any clone.
//!
//! ```
//! use setup::{Action, Agent, Mode, Request};
//!
//! let repository = tempfile::tempdir()?;
//! let report = setup::run(&Request {
//!     root: repository.path(),
//!     home: None,
//!     agents: &[Agent::Codex],
//!     mode: Mode::Preview,
//! })?;
//! assert_eq!(report.files[0].path, ".codex/config.toml");
//! assert_eq!(report.files[0].action, Action::Create);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agent;
mod detection;
mod disk;
mod drafts;
mod edit;
mod error;
mod formats;
mod lines;
mod parts;
mod plan;
mod report;

pub use agent::{Agent, PROGRAM};
pub use error::{FileError, SetupError};
pub use plan::{Request, run};
pub use report::{Action, ChosenAgent, Content, FileChange, Mode, SetupReport};
