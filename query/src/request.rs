//! What can be asked.

use graph::{EdgeClass, SymbolKind};
use staleness::Class;

use crate::Page;

/// One question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// What is asked.
    pub command: Command,
    /// Which part of a list to return.
    pub page: Page,
    /// The repositories to ask, by name. Empty for the current one.
    pub repos: Vec<String>,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self {
            command,
            page: Page::default(),
            repos: Vec::new(),
        }
    }
}

/// A walk along edges from a symbol.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traversal {
    /// `name`, `Type.name`, `Type::name`, `path:name`, `path:line`, or an id.
    pub symbol: String,
    /// How many edges to follow at most.
    pub depth: usize,
    /// If not empty, only results in files that match one of these globs are listed.
    pub paths: Vec<String>,
}

/// A change to the user's list of repositories.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum ReposChange {
    Add {
        name: String,
        path: std::path::PathBuf,
    },
    Remove {
        name: String,
    },
}

/// How a diagram is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagramFormat {
    /// An indented tree.
    Ascii,
    /// For Graphviz.
    Dot,
    /// For Mermaid.
    Mermaid,
}

/// Which stale pages to list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StaleOptions {
    /// If not empty, only edges of these classes.
    pub classes: Vec<EdgeClass>,
    /// The lowest score to list.
    pub min: usize,
    /// Count only the commits that touched the named symbol or lines.
    pub precise: bool,
}

/// The questions. Each is the command of the same name, and takes that command's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the command reference describes them")]
pub enum Command {
    Status,
    Refresh {
        classes: Vec<Class>,
        force: bool,
        take_over: bool,
    },
    Verify,
    Symbols {
        text: String,
        kind: Option<SymbolKind>,
    },
    FileSymbols {
        fragment: String,
    },
    Show {
        symbol: String,
    },
    Callers(Traversal),
    Callees(Traversal),
    References(Traversal),
    Implementations(Traversal),
    Importers {
        path: String,
    },
    Cypher {
        query: String,
        parameters: Vec<(String, String)>,
    },
    Repos(Option<ReposChange>),
    Plans,
    PlanStatus {
        plan: String,
    },
    Blocks {
        id: String,
    },
    BugsFor {
        plan: String,
        only_open: bool,
    },
    SymbolPlans {
        symbol: String,
    },
    Dag {
        plan: String,
        format: DiagramFormat,
    },
    Package {
        plan: String,
        section: Option<String>,
    },
    Stale(StaleOptions),
    Touching {
        paths: Vec<String>,
        since: Option<String>,
    },
}
