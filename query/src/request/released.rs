//! Requests as version 0.1 spelled them, and the command that each stands for. The list is closed.

use graph::{EdgeClass, SymbolKind};
use staleness::Class;

use super::DefinedCommand;
use crate::commands::repos::ReposAction;
use crate::commands::{
    ask, blocks, bugs_for, callees, callers, cfg, cypher, dag_ascii, file_symbols, flows, impact,
    implementations, importers, package, path, plan_status, plans, references, refresh, repos,
    search, show, similar, slice, stale, status, symbol_plans, symbols, touching, verify,
};
use crate::diagram::DiagramFormat;
use crate::options::{CallWalk, SearchFilter, SearchMode, View};
use crate::search::neighbours::Example;
use crate::subject::Subject;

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

/// Any command. Make one from a type in [`commands`](crate::commands), with `into()`.
///
/// The named variants are the commands of version 0.1. New commands get no variant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the command reference describes them")]
pub enum Command {
    Defined(DefinedCommand),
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
        example: Option<Box<Example>>,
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

impl From<CallView> for View {
    fn from(view: CallView) -> Self {
        Self {
            no_tests: view.skips_tests,
            format: view.format.into(),
        }
    }
}

impl From<Traversal> for CallWalk {
    fn from(walk: Traversal) -> Self {
        Self {
            symbol: walk.symbol,
            path: walk.paths,
            depth: Some(walk.depth),
            view: walk.view.into(),
        }
    }
}

impl From<ReposChange> for ReposAction {
    fn from(change: ReposChange) -> Self {
        match change {
            ReposChange::Add { name, path } => Self::Add { name, path },
            ReposChange::Remove { name } => Self::Remove { name },
        }
    }
}

impl Command {
    /// The command that it is, or stands for.
    pub fn into_defined(self) -> DefinedCommand {
        match self {
            Self::Defined(defined) => defined,
            Self::Status => DefinedCommand::new(status::StatusCommand {}),
            Self::Refresh {
                classes,
                force,
                take_over,
            } => DefinedCommand::new(refresh::RefreshCommand {
                class: classes,
                all: false,
                force,
                take_over,
            }),
            Self::Verify => DefinedCommand::new(verify::VerifyCommand {}),
            Self::Symbols { text, kind } => {
                DefinedCommand::new(symbols::SymbolsCommand { text, kind })
            }
            Self::FileSymbols { fragment } => {
                DefinedCommand::new(file_symbols::FileSymbolsCommand { fragment })
            }
            Self::Show { symbol } => DefinedCommand::new(show::ShowCommand { symbol }),
            Self::Callers(walk) => {
                DefinedCommand::new(callers::CallersCommand { walk: walk.into() })
            }
            Self::Callees(walk) => {
                DefinedCommand::new(callees::CalleesCommand { walk: walk.into() })
            }
            Self::Impact(options) => DefinedCommand::new(impact::ImpactCommand {
                subject: Subject {
                    symbol: options.symbols,
                    diff: options.diff,
                    staged: false,
                },
                depth: Some(options.depth),
                path: options.paths,
                no_tests: View::from(options.view).no_tests,
                format: View::from(options.view).format.into(),
            }),
            Self::Path(options) => DefinedCommand::new(path::PathCommand {
                from: options.from,
                to: options.to,
                view: options.view.into(),
            }),
            Self::References(walk) => DefinedCommand::new(references::ReferencesCommand {
                symbol: walk.symbol,
                path: walk.paths,
                depth: Some(walk.depth),
            }),
            Self::Implementations(walk) => {
                DefinedCommand::new(implementations::ImplementationsCommand {
                    symbol: walk.symbol,
                    path: walk.paths,
                    depth: Some(walk.depth),
                })
            }
            Self::Importers { path } => DefinedCommand::new(importers::ImportersCommand { path }),
            Self::Cypher { query, parameters } => DefinedCommand::new(cypher::CypherCommand {
                query,
                param: parameters,
            }),
            Self::Repos(change) => DefinedCommand::new(repos::ReposCommand {
                action: change.map(ReposAction::from),
            }),
            Self::Search(options) => DefinedCommand::new(search::SearchCommand {
                text: vec![options.text],
                mode: options.mode,
                filter: options.filter,
                explain: false,
            }),
            Self::Ask(options) => DefinedCommand::new(ask::AskCommand {
                question: vec![options.text],
                mode: options.mode,
                filter: options.filter,
            }),
            Self::Similar {
                symbol,
                filter,
                example,
            } => DefinedCommand::new(similar::SimilarCommand {
                symbol,
                filter,
                example,
            }),
            Self::Cfg { symbol, format } => DefinedCommand::new(cfg::CfgCommand { symbol, format }),
            Self::Slice {
                place,
                is_forward,
                is_local,
            } => DefinedCommand::new(slice::SliceCommand {
                place,
                forward: is_forward,
                local: is_local,
            }),
            Self::Flows(options) => DefinedCommand::new(flows::FlowsCommand {
                from: options.from,
                to: options.to,
                not_through: options.not_through,
            }),
            Self::Plans => DefinedCommand::new(plans::PlansCommand {}),
            Self::PlanStatus { plan } => {
                DefinedCommand::new(plan_status::PlanStatusCommand { plan })
            }
            Self::Blocks { id } => DefinedCommand::new(blocks::BlocksCommand { id }),
            Self::BugsFor { plan, only_open } => DefinedCommand::new(bugs_for::BugsForCommand {
                plan,
                open: only_open,
            }),
            Self::SymbolPlans { symbol } => {
                DefinedCommand::new(symbol_plans::SymbolPlansCommand { symbol })
            }
            Self::Dag { plan, format } => {
                DefinedCommand::new(dag_ascii::DagAsciiCommand { plan, format })
            }
            Self::Package { plan, section } => DefinedCommand::new(package::PackageCommand {
                plan,
                section,
                budget: None,
            }),
            Self::Stale(options) => DefinedCommand::new(stale::StaleCommand {
                class: options.classes,
                min: options.min,
                precise: options.precise,
                format: None,
                ..stale::StaleCommand::default()
            }),
            Self::Touching { paths, since } => {
                DefinedCommand::new(touching::TouchingCommand { paths, since })
            }
        }
    }
}
