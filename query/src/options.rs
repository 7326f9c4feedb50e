//! The arguments that several commands share.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use graph::{SymbolKind, TextUnit};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use crate::diagram::DiagramFormat;
use crate::limits::{self, Checked, MOST_CHOICES};
use crate::values;

/// How a result is written: as text, or drawn for Graphviz or Mermaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum Drawing {
    #[default]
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

impl From<DiagramFormat> for Drawing {
    fn from(format: DiagramFormat) -> Self {
        match format {
            DiagramFormat::Ascii => Self::Text,
            DiagramFormat::Dot => Self::Dot,
            DiagramFormat::Mermaid => Self::Mermaid,
        }
    }
}

/// Which calls are shown, and how.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct View {
    /// Leave out test code, and calls that pass through it
    #[arg(long)]
    pub no_tests: bool,
    /// How to write it
    #[arg(long, default_value = "text")]
    pub format: Drawing,
}

/// A walk along calls from a symbol.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CallWalk {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    pub symbol: String,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    #[serde(default)]
    pub path: Vec<String>,
    /// Follow calls this many steps [default: 1]
    #[arg(long, value_name = "N", value_parser = values::at_least_one)]
    #[serde(default, deserialize_with = "values::depth")]
    pub depth: Option<usize>,
    /// Which calls are shown, and how.
    #[command(flatten)]
    #[serde(flatten)]
    pub view: View,
}

impl CallWalk {
    pub(crate) fn new(symbol: String) -> Self {
        Self {
            symbol,
            ..Self::default()
        }
    }

    pub(crate) fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)?;
        limits::walk(self.depth, &self.path)
    }
}

/// Which retrievers a search uses: words only, meaning only, or both. A hybrid search uses words
/// only where there are no vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum SearchMode {
    Lexical,
    Vector,
    #[default]
    Hybrid,
}

/// Which symbols and passages count. An empty list admits everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SearchFilter {
    /// Only this kind of symbol, or `doc` for passages; may be repeated
    #[arg(long = "kind", value_name = "KIND", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(kinds()))]
    #[serde(rename = "kind", deserialize_with = "known_kinds")]
    #[schemars(extend("items" = {"type": "string", "enum": kinds()}))]
    pub kinds: Vec<String>,
    /// Only this language; may be repeated
    #[arg(long = "lang", value_name = "LANG", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(languages()))]
    #[serde(rename = "lang", deserialize_with = "known_languages")]
    #[schemars(extend("items" = {"type": "string", "enum": languages()}))]
    pub languages: Vec<String>,
    /// Only files that match this glob; may be repeated
    #[arg(long = "path", value_name = "GLOB")]
    #[serde(rename = "path")]
    pub paths: Vec<String>,
}

impl SearchFilter {
    pub(crate) fn check_limits(&self) -> Checked {
        limits::list("kind", &self.kinds, MOST_CHOICES)?;
        limits::list("language", &self.languages, MOST_CHOICES)?;
        limits::list("glob", &self.paths, MOST_CHOICES)
    }
}

fn kinds() -> Vec<&'static str> {
    let of_symbols = SymbolKind::ALL.iter().map(|kind| kind.name());
    of_symbols.chain([TextUnit::PASSAGE]).collect()
}

fn languages() -> Vec<&'static str> {
    extract::languages().into_iter().collect()
}

fn known_kinds<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    values::among(json, &kinds())
}

fn known_languages<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    values::among(json, &languages())
}
