//! Control and data flow. Each language is lowered to one [`Form`], so each analysis is written once.
//!
//! `build` turns a form into nodes and values, `reaching` and `dependence` analyse them, and `tie`
//! joins the result to the code graph. Nothing here knows a syntax tree, or does I/O.

mod build;
mod dependence;
mod form;
mod lowered;
mod node;
mod reaching;
mod tie;

use graph::flow::{FileFlow, PlacedUnit, Unit};
use graph::{FileGraph, Name};
use rustc_hash::FxHashMap;

pub use form::{
    Call, Choice, Condition, Form, FunctionForm, Jump, Loop, Pattern, SUBJECT, Span, THROWN, Test,
    Try,
};
pub use lowered::Lowered;

/// A digest of the code and libraries that decide what an analysis gives.
pub const FINGERPRINT: &str =
    fingerprint::Fingerprint::of(&[env!("FINGERPRINT"), graph::FINGERPRINT]).as_str();

/// A file's flow, and what it took.
#[derive(Debug)]
pub struct Analysis {
    /// The file's part of the graph.
    pub flow: FileFlow,
    /// How many functions were analysed, and not copied from an earlier analysis.
    pub analysed_functions: usize,
}

/// Analyses `lowered`, which is the form of `text`, the file that `graph` describes. A function
/// whose text is the same in `earlier` is copied from there.
pub fn analyse(
    lowered: Lowered,
    graph: &FileGraph,
    text: &str,
    earlier: Option<&FileFlow>,
) -> Analysis {
    let reusable = earlier.map(reusable_units).unwrap_or_default();
    let end_line = graph.file.line_count.max(1);
    let top_level = FunctionForm {
        body: lowered.top_level,
        ..FunctionForm::new(Name::default(), Span::starting(1, ""), end_line)
    };
    let mut flow = FileFlow {
        source: text.to_owned(),
        aliases: lowered.aliases,
        units: Vec::new(),
        is_partial: lowered.is_partial,
    };
    let mut analysed_functions = 0;
    for (key, function) in std::iter::once((0, top_level)).chain(lowered.units) {
        let is_top_level = flow.units.is_empty();
        let unit = match reusable.get(&key) {
            Some(&unit) => unit.clone(),
            None => {
                let unit = build::unit(&function, is_top_level);
                analysed_functions += unit.functions.len() - usize::from(is_top_level);
                unit
            }
        };
        flow.units.push(PlacedUnit {
            key,
            first_line: function.head.line,
            unit,
            symbols: Vec::new(),
            callees: Vec::new(),
        });
    }
    tie::to_code_graph(&mut flow, graph);
    Analysis {
        flow,
        analysed_functions,
    }
}

/// The units of `flow` by their keys. The first is the top level, whose key says nothing of its text.
fn reusable_units(flow: &FileFlow) -> FxHashMap<u64, &Unit> {
    let functions = flow.units.iter().skip(1);
    functions.map(|placed| (placed.key, &placed.unit)).collect()
}
