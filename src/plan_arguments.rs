//! The commands about plans and documents.

use clap::{Subcommand, ValueEnum};
use query::{Command, DiagramFormat, EdgeClass, StaleOptions};

use crate::arguments::one_of;

const PLAN: &str = "The plan's name or path";

#[derive(Subcommand)]
pub enum PlanVerb {
    /// List the plans, and how far each is
    Plans,
    /// Show a plan's sections, blockers and bugs in figures
    PlanStatus {
        #[arg(help = PLAN)]
        plan: String,
    },
    /// List what blocks a section, and what it blocks
    Blocks {
        /// PLAN#ID, a section's path, or the id of a section, work item, bug or plan
        id: String,
    },
    /// List a plan's bugs
    BugsFor {
        #[arg(help = PLAN)]
        plan: String,
        /// Leave out those that are fixed
        #[arg(long)]
        open: bool,
    },
    /// List the plan sections that mention a symbol or file
    SymbolPlans {
        /// A symbol, or a file's path
        symbol: String,
    },
    /// Draw a plan's dependencies
    DagAscii {
        #[arg(help = PLAN)]
        plan: String,
        /// The kind of picture
        #[arg(long, default_value = "ascii")]
        format: Diagram,
    },
    /// Get what you need before working on a section
    Package {
        #[arg(help = PLAN)]
        plan: String,
        /// The section's id [default: every open section]
        section: Option<String>,
    },
    /// Rank pages by the commits to what they point at since they last changed
    Stale {
        /// Only pointers of this class; may be repeated
        #[arg(long, value_parser = one_of(EdgeClass::ALL, EdgeClass::name), value_delimiter = ',')]
        class: Vec<EdgeClass>,
        /// The fewest commits worth listing
        #[arg(long, value_name = "N", default_value = "1")]
        min: usize,
        /// Count only commits that touched the named symbol or lines
        #[arg(long)]
        precise: bool,
        /// The same as --human or --json
        #[arg(long)]
        format: Option<Report>,
    },
    /// List the pages and plan sections that point at some files
    Touching {
        /// Files or folders
        #[arg(required_unless_present = "since")]
        paths: Vec<String>,
        /// The files changed since this branch left REF, committed or not
        #[arg(long, value_name = "REF")]
        since: Option<String>,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Diagram {
    Ascii,
    Dot,
    Mermaid,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Report {
    Text,
    Json,
}

impl PlanVerb {
    /// Whether the command's own flags choose JSON or text.
    pub fn asks_for_json(&self) -> Option<bool> {
        match self {
            Self::Stale { format, .. } => format.map(|format| format == Report::Json),
            _ => None,
        }
    }

    pub fn into_command(self) -> Command {
        match self {
            Self::Plans => Command::Plans,
            Self::PlanStatus { plan } => Command::PlanStatus { plan },
            Self::Blocks { id } => Command::Blocks { id },
            Self::BugsFor { plan, open } => Command::BugsFor {
                plan,
                only_open: open,
            },
            Self::SymbolPlans { symbol } => Command::SymbolPlans { symbol },
            Self::DagAscii { plan, format } => Command::Dag {
                plan,
                format: match format {
                    Diagram::Ascii => DiagramFormat::Ascii,
                    Diagram::Dot => DiagramFormat::Dot,
                    Diagram::Mermaid => DiagramFormat::Mermaid,
                },
            },
            Self::Package { plan, section } => Command::Package { plan, section },
            Self::Stale {
                class,
                min,
                precise,
                ..
            } => Command::Stale(StaleOptions {
                classes: class,
                min,
                precise,
            }),
            Self::Touching { paths, since } => Command::Touching { paths, since },
        }
    }
}
