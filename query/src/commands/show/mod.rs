//! `show`.

mod whole_files;

use clap::Args;
use graph::Symbol;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use whole_files::{file_definitions, page_definition};

use crate::code::Reader;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::Matches;
use crate::report::{MergeRule, Report, entry};
use crate::results::symbols::Hit;
use crate::text::{DIM, Writer, prefix};

const LONGEST_SOURCE: usize = 24_000;

/// Show a symbol's signature, doc comment and source
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ShowCommand {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
}

impl ShowCommand {
    /// Asks for the text of `symbol`.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
        }
    }
}

/// A symbol with its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Definition {
    /// The symbol. A page or a passage has the kind `file`.
    #[serde(flatten)]
    pub hit: Hit,
    /// Its doc comment, or nothing.
    pub doc: String,
    /// Its text as it was indexed, with its decorators.
    pub source: String,
    /// The line at which `source` starts.
    pub source_line: u32,
    /// Whether `source` was cut.
    pub source_truncated: bool,
}

entry!(Definition, hit.mark.repo);

impl CommandDefinition for ShowCommand {
    const NAME: &'static str = "show";
    const OFFERED: Offered = Offered::Tool(
        "Get one symbol's signature, doc comment and source without reading its whole file.",
    );
    type Output = Matches<Definition>;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)
    }

    fn run(&self, context: &Context<'_>) -> Result<Matches<Definition>> {
        let code = context.code()?;
        let targets = code.targets(&self.symbol)?;
        let symbols = targets.symbols;
        if symbols.is_empty() {
            let mut others = file_definitions(&code, &targets.files)?;
            if others.is_empty() {
                others.extend(page_definition(context, self.symbol.trim())?);
            }
            if !others.is_empty() {
                return Ok(Matches {
                    list: context.page.cut(others),
                    suggestions: None,
                });
            }
        }
        let suggestions = code.suggestions_unless(&symbols, &self.symbol)?;
        let page = context.page.cut(symbols);
        let list = page.convert(|symbols| definitions(&code, symbols))?;
        Ok(Matches { list, suggestions })
    }
}

fn definitions(code: &Reader<'_>, symbols: Vec<Symbol>) -> Result<Vec<Definition>> {
    let sources = code.sources(symbols.iter().map(|symbol| &symbol.id.path))?;
    let hits = code.symbol_hits(&symbols)?;
    let mut definitions = Vec::new();
    for (symbol, hit) in symbols.into_iter().zip(hits) {
        let lines = sources.lines(&symbol.id.path, symbol.start_line, symbol.end_line);
        definitions.push(Definition::new(
            hit,
            symbol.doc,
            symbol.start_line,
            lines.join("\n"),
        ));
    }
    Ok(definitions)
}

impl Definition {
    /// The definition of `hit`, whose `source` starts at `source_line`. A long one is cut.
    fn new(hit: Hit, doc: String, source_line: u32, mut source: String) -> Self {
        let source_truncated = source.len() > LONGEST_SOURCE;
        if source_truncated {
            let kept = prefix(&source, LONGEST_SOURCE);
            source.truncate(kept.rfind('\n').unwrap_or(kept.len()));
        }
        Self {
            hit,
            doc,
            source,
            source_line,
            source_truncated,
        }
    }

    /// The lines of its doc comment, unless its source has them.
    fn doc_outside(&self) -> Vec<&str> {
        let lines: Vec<_> = self.doc.lines().collect();
        if lines.iter().all(|line| self.source.contains(line)) {
            return Vec::new();
        }
        lines
    }

    fn write(&self, out: &mut Writer<'_>) {
        self.hit.write(out).end();
        for line in self.doc_outside() {
            out.note(&format!("        {line}"));
        }
        for (number, line) in (self.source_line..).zip(self.source.lines()) {
            out.put(DIM, &format!("{number:>6}  ")).line(line);
        }
        if self.source_truncated {
            let end = self.hit.end_line;
            out.note(&format!("        cut; it ends at line {end}"));
        }
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        self.hit.write_terse(out);
        for line in self.doc_outside() {
            out.line(&format!("\t{line}"));
        }
        for (number, line) in (self.source_line..).zip(self.source.lines()) {
            out.line(&format!("{number}\t{line}"));
        }
        if self.source_truncated {
            out.line(&format!("… cut; it ends at line {}", self.hit.end_line));
        }
    }
}

impl Report for Matches<Definition> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for definition in &self.list.results {
            out.blank_line();
            definition.write(out);
        }
        out.matches_end(self);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        for definition in &self.list.results {
            definition.write_terse(out);
        }
        out.terse_list_end(&self.list, self.suggestions.as_deref());
    }
}
