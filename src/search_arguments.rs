//! The flags of `search`, `ask` and `similar`.

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use query::{SearchFilter, SearchMode, SearchOptions, SymbolKind, TextUnit};

#[derive(Args)]
pub struct Retrieval {
    /// Which retrievers to use
    #[arg(long, default_value = "hybrid")]
    mode: Mode,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Args)]
pub struct Filter {
    /// Only this kind of symbol, or `doc` for passages; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = kinds())]
    kind: Vec<String>,
    /// Only this language; may be repeated
    #[arg(long, value_delimiter = ',', value_parser = PossibleValuesParser::new(query::languages()))]
    lang: Vec<String>,
    /// Only files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mode {
    Lexical,
    Vector,
    Hybrid,
}

fn kinds() -> PossibleValuesParser {
    PossibleValuesParser::new(
        SymbolKind::ALL
            .iter()
            .map(|kind| kind.name())
            .chain([TextUnit::PASSAGE]),
    )
}

impl Retrieval {
    pub fn of(self, words: &[String]) -> SearchOptions {
        SearchOptions {
            text: words.join(" "),
            mode: match self.mode {
                Mode::Lexical => SearchMode::Lexical,
                Mode::Vector => SearchMode::Vector,
                Mode::Hybrid => SearchMode::Hybrid,
            },
            filter: self.filter.into(),
        }
    }
}

impl From<Filter> for SearchFilter {
    fn from(filter: Filter) -> Self {
        Self {
            kinds: filter.kind,
            languages: filter.lang,
            paths: filter.path,
        }
    }
}
