//! The arguments of the commands that follow calls.

use std::num::NonZeroUsize;

use clap::{Args, Subcommand};
use query::{CallView, ChainOptions, Command, ImpactOptions};

use crate::arguments::{NAMING, at_least_one};
use crate::flow_arguments::Drawing;

#[derive(Args)]
pub struct View {
    /// Leave out test code, and calls that pass through it
    #[arg(long)]
    no_tests: bool,
    /// How to write it
    #[arg(long, default_value = "text")]
    format: Drawing,
}

impl From<View> for CallView {
    fn from(view: View) -> Self {
        Self {
            skips_tests: view.no_tests,
            format: view.format.into(),
        }
    }
}

#[derive(Subcommand)]
pub enum CallVerb {
    /// List the callers, tests, docs and plans that a change touches
    Impact {
        #[arg(help = NAMING)]
        symbol: Vec<String>,
        /// Take the changes since the branch left REF, committed or not; HEAD for the uncommitted ones
        #[arg(long, value_name = "REF", num_args = 0..=1, default_missing_value = "HEAD")]
        diff: Option<String>,
        /// Follow calls at most this many steps [default: all]
        #[arg(long, value_name = "N", value_parser = at_least_one)]
        depth: Option<NonZeroUsize>,
        /// Only results in files that match this glob; may be repeated
        #[arg(long, value_name = "GLOB")]
        path: Vec<String>,
        #[command(flatten)]
        view: View,
    },
    /// Show the shortest chain of calls from one symbol to another
    Path {
        /// The symbol that the chain starts in
        from: String,
        /// The symbol that it ends at
        to: String,
        #[command(flatten)]
        view: View,
    },
}

impl From<CallVerb> for Command {
    fn from(verb: CallVerb) -> Self {
        match verb {
            CallVerb::Impact {
                symbol,
                diff,
                depth,
                path,
                view,
            } => Self::Impact(ImpactOptions {
                symbols: symbol,
                diff,
                depth: depth.map_or(usize::MAX, NonZeroUsize::get),
                paths: path,
                view: view.into(),
            }),
            CallVerb::Path { from, to, view } => Self::Path(ChainOptions {
                from,
                to,
                view: view.into(),
            }),
        }
    }
}
