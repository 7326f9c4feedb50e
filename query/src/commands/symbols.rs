//! `symbols`.

use clap::Args;
use graph::naming::segments;
use graph::{Symbol, SymbolKind};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::{lower_case, sort_by_place};
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, not_blank};
use crate::page::Matches;
use crate::results::symbols::Hit;
use crate::values;

/// Find symbols whose names contain a text, ignoring case
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SymbolsCommand {
    /// Part of a name
    pub text: String,
    /// Only symbols of this kind
    #[arg(long, value_parser = values::one_of(SymbolKind::ALL, SymbolKind::name))]
    #[serde(default, deserialize_with = "values::parsed")]
    pub kind: Option<SymbolKind>,
}

impl SymbolsCommand {
    /// Asks for the symbols of any kind that have `text` in their names.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            kind: None,
        }
    }
}

impl CommandDefinition for SymbolsCommand {
    const NAME: &'static str = "symbols";
    const OFFERED: Offered = Offered::Tool(
        "Find definitions whose names contain a text. Use it to get the exact name and place of a \
         symbol.",
    );
    type Output = Matches<Hit>;

    fn check_limits(&self) -> Checked {
        limits::text("text", &self.text)
    }

    fn run(&self, context: &Context<'_>) -> Result<Matches<Hit>> {
        let code = context.code()?;
        let text = not_blank("text", &self.text)?;
        let folded = text.to_lowercase();
        // `Type.name` looks for `name` among the members of `Type`.
        let mut qualifiers = segments(&folded);
        let wanted = qualifiers.pop().unwrap_or(&folded);
        let mut buffer = String::new();
        let mut has_wanted = |name: &str| lower_case(name, &mut buffer).contains(wanted);
        let names = code.graph.symbol_names_with(&[wanted], &mut has_wanted)?;
        let mut symbols = code.graph.symbols_named(&names)?;
        if let Some(kind) = self.kind {
            symbols.retain(|symbol| symbol.kind == kind);
        }
        for qualifier in qualifiers {
            symbols.retain(|symbol| symbol.qualified_name.to_lowercase().contains(qualifier));
        }
        sort_by_place(&mut symbols);
        symbols.sort_by_cached_key(|symbol| Rank::of(symbol, text, wanted));
        if symbols.is_empty() {
            code.note_cut_definitions(segments(text).pop().unwrap_or(text))?;
        }
        let suggestions = code.suggestions_unless(&symbols, text)?;
        code.symbol_matches(symbols, suggestions)
    }
}

/// The best match sorts first. Each field counts only where those before it are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    differs: bool,
    differs_beyond_case: bool,
    starts_otherwise: bool,
    length: usize,
    is_minor: bool,
}

impl Rank {
    /// `wanted` is the last name in `text`, in lower case.
    fn of(symbol: &Symbol, text: &str, wanted: &str) -> Self {
        let name = symbol.name.to_lowercase();
        Self {
            differs: symbol.name != text,
            differs_beyond_case: name != wanted,
            starts_otherwise: !name.starts_with(wanted),
            length: name.len(),
            is_minor: !symbol.kind.is_function() && !symbol.kind.is_type(),
        }
    }
}
