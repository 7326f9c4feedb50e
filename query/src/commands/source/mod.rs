//! `source`.

mod lines;
mod links;
mod spans;

use clap::Args;
use graph::{NodeId, StoreError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use lines::{SourceLine, Span, SpanKind};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::List;
use crate::report::{Lookup, MergeRule, Report};
use crate::results::symbols::Hit;
use crate::text::{DIM, PLAIN, Writer};

const LINES_BY_DEFAULT: usize = 1000;

/// Give the source of a symbol or file, highlighted, with the id that each name leads to
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
}

impl SourceCommand {
    /// Asks for the lines of `symbol`, which may be a file.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
        }
    }
}

/// The source of one symbol or file.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Source {
    /// Its lines as they were indexed: a thousand, unless a limit is given.
    #[serde(flatten)]
    pub lines: List<SourceLine>,
    /// The symbol or file: the first that the name matched.
    pub target: Hit,
    /// The others that it matched: the first fifty.
    pub others: Vec<Hit>,
    /// Its doc comment, or nothing.
    pub doc: String,
    /// The symbols that are written directly in it.
    pub members: Vec<Hit>,
}

impl CommandDefinition for SourceCommand {
    const NAME: &'static str = "source";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<Source>;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)
    }

    fn run(&self, context: &Context<'_>) -> Result<Lookup<Source>> {
        let code = context.code()?;
        let targets = code.targets(&self.symbol)?;
        let ids = targets.ids();
        let Some(id) = ids.first().cloned() else {
            return Ok(Lookup::NoMatch(code.no_match(&self.symbol, &targets)?));
        };
        let (mut others, _) = code.target_hits(ids)?;
        let target = others.remove(0);

        let graph = code.view.nearest();
        let missing = || StoreError::Damaged(format!("{id} belongs to no file"));
        let file = graph.file_graphs(std::slice::from_ref(&id.path))?.pop();
        let file = file.ok_or_else(missing)?;
        let text = graph.source(&id.path)?.unwrap_or_default();
        let own = file.symbols.iter().find(|symbol| symbol.id == id);
        let first_line = own.map_or(1, |symbol| symbol.start_line);
        let numbers = (first_line..=target.end_line).collect();
        let page = context.page.by_default(LINES_BY_DEFAULT).cut(numbers);
        let links = links::Links::of(&file);
        let lines = page.convert(|numbers| -> Result<_> {
            Ok(spans::lines_of(&id.path, &text, &numbers, &links))
        })?;

        let is_member = |parent: &str| NodeId::new(id.path.clone(), parent) == id;
        let mut members = file.symbols.clone();
        members.retain(|symbol| is_member(&symbol.parent));
        Ok(Lookup::Found(Source {
            lines,
            target,
            others,
            doc: own.map(|symbol| symbol.doc.clone()).unwrap_or_default(),
            members: code.symbol_hits(&members)?,
        }))
    }
}

impl Report for Source {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        self.target.write(out).end();
        for line in &self.lines.results {
            out.put(DIM, &format!("{:>6}  ", line.line));
            for span in &line.spans {
                out.put(PLAIN, &span.text);
            }
            let targets = line.spans.iter().filter_map(|span| span.target.as_deref());
            let targets = Vec::from_iter(targets).join(", ");
            if !targets.is_empty() {
                out.put(DIM, &format!("  -> {targets}"));
            }
            out.end();
        }
        out.page_end(self.lines.results.len(), self.lines.total);
    }
}
