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
    /// The TTL for this request, in place of the settings'.
    pub ttl: Option<std::time::Duration>,
    /// The same for the timeout.
    pub timeout: Option<std::time::Duration>,
}

impl From<Command> for Request {
    fn from(command: Command) -> Self {
        Self {
            command,
            page: Page::default(),
            repos: Vec::new(),
            ttl: None,
            timeout: None,
        }
    }
}

/// A walk along edges from a symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Traversal {
    /// `name`, `Type.name`, `Type::name`, `path:name`, `path:line`, or an id.
    pub symbol: String,
    /// How many edges to follow at most.
    pub depth: usize,
    /// If not empty, only results in files that match one of these globs are listed.
    pub paths: Vec<String>,
    /// For `callers` and `callees`.
    pub view: CallView,
}

/// Which calls are shown, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CallView {
    /// Leave out test code, and what is reached only through it.
    pub skips_tests: bool,
    /// The diagram to add, if it is not [`DiagramFormat::Ascii`].
    pub format: DiagramFormat,
}

/// The ends of a chain of calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChainOptions {
    /// The symbol that it starts in.
    pub from: String,
    /// The symbol that it ends at.
    pub to: String,
    /// Which calls count.
    pub view: CallView,
}

/// A change whose reach is asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ImpactOptions {
    /// Symbols or files that are taken as changed.
    pub symbols: Vec<String>,
    /// Adds what has changed since the branch left this revision, committed or not.
    pub diff: Option<String>,
    /// How many calls to follow at most.
    pub depth: usize,
    /// If not empty, only results in files that match one of these globs are listed.
    pub paths: Vec<String>,
    /// Which calls count.
    pub view: CallView,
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

/// Which retrievers a search uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SearchMode {
    /// Words only.
    Lexical,
    /// Meaning only.
    Vector,
    /// Both, or words only where there are no vectors.
    #[default]
    Hybrid,
}

/// A search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchOptions {
    /// What to look for. Any of its words may match, and none is an operator.
    pub text: String,
    /// Which retrievers to use.
    pub mode: SearchMode,
    /// Where to look.
    pub filter: SearchFilter,
}

/// Which symbols and passages count. An empty list admits everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchFilter {
    /// Kinds of symbols, or `doc`.
    pub kinds: Vec<String>,
    /// Languages, or `markdown`.
    pub languages: Vec<String>,
    /// Globs.
    pub paths: Vec<String>,
}

/// The ends of a flow. Each is a symbol, or a name as it is written in calls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlowOptions {
    /// Flows start at what its calls return.
    pub from: String,
    /// They end in an argument of its calls.
    pub to: String,
    /// Their calls end a flow.
    pub not_through: Vec<String>,
}

/// How a diagram is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DiagramFormat {
    /// Plain text, such as an indented tree.
    #[default]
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
    Impact(ImpactOptions),
    Path(ChainOptions),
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
    Search(SearchOptions),
    Ask(SearchOptions),
    Similar {
        symbol: String,
        filter: SearchFilter,
        /// Leave it out. The service fills it in when it asks several repositories.
        example: Option<Box<crate::Example>>,
    },
    Cfg {
        symbol: String,
        format: DiagramFormat,
    },
    Slice {
        place: String,
        is_forward: bool,
        is_local: bool,
    },
    Flows(FlowOptions),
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
