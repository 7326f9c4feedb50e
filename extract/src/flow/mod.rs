//! Control and data flow. Each language is lowered to one [`form`], and each analysis is written once.
//!
//! [`build`] turns a form into nodes and values, [`reaching`] and [`dependence`] analyse them, and
//! [`tie`] joins the result to the code graph.

mod build;
mod control;
mod dependence;
pub(crate) mod form;
pub(crate) mod lowering;
mod reaching;
mod tie;
mod values;

use graph::FileGraph;
use graph::flow::{FileFlow, PlacedUnit};
use rustc_hash::FxHashMap;

use crate::{Extractor, languages};
use form::{FunctionForm, Span};

/// A file's flow, and what it took.
#[derive(Debug)]
pub struct Analysis {
    /// The file's part of the graph.
    pub flow: FileFlow,
    /// How many functions were analysed, and not taken over.
    pub analysed_functions: usize,
}

impl Extractor {
    /// Analyses the file that `graph` is of. Functions whose text is the same in `earlier` are taken over.
    pub fn analyse(
        &mut self,
        graph: &FileGraph,
        text: &str,
        earlier: Option<&FileFlow>,
    ) -> Analysis {
        let (lowered, is_partial) = languages::lower(&mut self.parser, &graph.file.path, text);
        let earlier = earlier
            .into_iter()
            .flat_map(|flow| flow.units.iter().skip(1));
        let known: FxHashMap<_, _> = earlier.map(|placed| (placed.key, &placed.unit)).collect();
        let top_level = FunctionForm {
            name: Default::default(),
            head: Span::starting(1, ""),
            end_line: graph.file.line_count.max(1),
            parameters: Vec::new(),
            locals: Vec::new(),
            body: lowered.top_level,
            is_constructor: false,
            binds_late: true,
        };
        let mut flow = FileFlow {
            source: text.to_owned(),
            aliases: lowered.aliases,
            units: Vec::new(),
            is_partial,
        };
        let mut analysed_functions = 0;
        for (key, function) in [(0, top_level)].into_iter().chain(lowered.units) {
            let is_top_level = flow.units.is_empty();
            let unit = known.get(&key).copied().cloned().unwrap_or_else(|| {
                let unit = build::unit(&function, is_top_level);
                analysed_functions += unit.functions.len() - usize::from(is_top_level);
                unit
            });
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
}
