//! The commands about control and data flow.

use clap::{Subcommand, ValueEnum};
use query::{Command, DiagramFormat, FlowOptions};

use crate::arguments::NAMING;

#[derive(Clone, Copy, ValueEnum)]
pub enum Drawing {
    Text,
    Dot,
    Mermaid,
}

impl From<Drawing> for DiagramFormat {
    fn from(drawing: Drawing) -> Self {
        match drawing {
            Drawing::Text => Self::Ascii,
            Drawing::Dot => Self::Dot,
            Drawing::Mermaid => Self::Mermaid,
        }
    }
}

#[derive(Subcommand)]
pub enum FlowVerb {
    /// Show a function's control-flow graph
    Cfg {
        #[arg(help = NAMING)]
        symbol: String,
        /// How to write it
        #[arg(long, default_value = "text")]
        format: Drawing,
    },
    /// List the statements that a line depends on, or that depend on it
    Slice {
        #[arg(value_name = "PATH:LINE")]
        place: String,
        /// List what the line affects
        #[arg(long)]
        forward: bool,
        /// Follow no call into or out of a function
        #[arg(long)]
        local: bool,
    },
    /// Trace what one function returns into the arguments of another
    Flows {
        /// A symbol, or an outside name such as `input`
        #[arg(long, value_name = "NAME")]
        from: String,
        /// A symbol, or an outside name such as `os.system`
        #[arg(long, value_name = "NAME")]
        to: String,
        /// Leave out what passes through a call of this; may be repeated
        #[arg(long, value_name = "NAME")]
        not_through: Vec<String>,
    },
}

impl From<FlowVerb> for Command {
    fn from(verb: FlowVerb) -> Self {
        match verb {
            FlowVerb::Cfg { symbol, format } => Self::Cfg {
                symbol,
                format: format.into(),
            },
            FlowVerb::Slice {
                place,
                forward,
                local,
            } => Self::Slice {
                place,
                is_forward: forward,
                is_local: local,
            },
            FlowVerb::Flows {
                from,
                to,
                not_through,
            } => Self::Flows(FlowOptions {
                from,
                to,
                not_through,
            }),
        }
    }
}
