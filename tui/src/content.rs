//! Runs a job's query, and turns its answer into rows.

use std::collections::BTreeMap;

use query::{
    Answer, Class, Command, Data, Envelope, Freshness, Hit, Mark, Page, Request, SearchOptions,
    Service, State, Traversal, Unavailable,
};

const MOST_ROWS: usize = 200;

/// The titles of the tabs about a hit. The constants below are their positions.
pub(crate) const TABS: [&str; 5] = ["Source", "Callers", "Callees", "Docs", "Plans"];
pub(crate) const SOURCE_TAB: usize = 0;
const CALLERS_TAB: usize = 1;
const CALLEES_TAB: usize = 2;
const DOCS_TAB: usize = 3;
const PLANS_TAB: usize = 4;

/// A query that a part of the screen is waiting for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    /// The bar of classes.
    Status,
    /// The hits for a text.
    Search(String),
    /// One tab about a hit.
    Inspect(Box<Row>, usize),
    /// The answer to a question.
    Ask(String),
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file's path from the root.
    pub path: String,
    /// The line's number, counting from 1.
    pub line: u32,
}

/// Something that can be selected and opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(crate) place: Place,
    pub(crate) text: String,
    pub(crate) is_stale: bool,
    /// The id, if this is a hit that is a symbol.
    symbol: Option<String>,
    end_line: u32,
    /// The definition to step into, if this is a caller or a callee.
    pub(crate) definition: Option<Box<Row>>,
}

impl Row {
    fn new(mark: &Mark, line: u32, text: String) -> Self {
        Self {
            place: Place {
                path: mark.path.clone(),
                line,
            },
            text,
            is_stale: mark.stale,
            symbol: None,
            end_line: line,
            definition: None,
        }
    }

    /// The row of a caller or callee, which opens at `line`.
    fn of_call(hit: &Hit, line: u32) -> Self {
        let mut definition = Self::new(&hit.mark, hit.line, hit.name.clone());
        definition.symbol = Some(hit.id.clone());
        let mut row = Self::new(&hit.mark, line, hit.qualified_name.clone());
        row.definition = Some(Box::new(definition));
        row
    }
}

/// What a part of the screen shows.
#[derive(Default)]
pub struct Content {
    pub(crate) rows: Vec<Row>,
    /// An answer in words, or why there are no rows.
    pub(crate) prose: String,
    pub(crate) warning: Option<String>,
    pub(crate) is_stale: bool,
    pub(crate) freshness: BTreeMap<Class, Freshness>,
}

impl Content {
    fn of_refusal(why: &Unavailable) -> Self {
        Self {
            prose: format!("{}; {}", why.reason, why.hint),
            ..Self::default()
        }
    }
}

/// The lines of `text`, the first of which is `hit`'s line `first`.
fn numbered(hit: &Row, text: &str, first: u32) -> Vec<Row> {
    let row = |(line, text): (u32, &str)| Row {
        place: Place {
            line,
            ..hit.place.clone()
        },
        text: text.replace('\t', "    "),
        is_stale: false,
        symbol: None,
        end_line: line,
        definition: None,
    };
    (first..).zip(text.lines()).map(row).collect()
}

/// The lines of a hit that is no symbol.
fn passage_content(service: &Service, passage: &Row) -> Content {
    let page = match service.indexed_page(&passage.place.path) {
        Ok(page) => page,
        Err(why) => return Content::of_refusal(&why),
    };
    let mut rows = numbered(passage, &page.data, 1);
    let lines = passage.place.line..=passage.end_line;
    rows.retain(|row| lines.contains(&row.place.line));
    Content {
        rows,
        is_stale: page.stale,
        ..Content::default()
    }
}

impl Job {
    fn command(&self) -> Option<Command> {
        let words = |text: &String| SearchOptions {
            text: text.clone(),
            ..SearchOptions::default()
        };
        Some(match self {
            Self::Status => Command::Status,
            Self::Search(text) => Command::Search(words(text)),
            Self::Ask(question) => Command::Ask(words(question)),
            Self::Inspect(hit, tab) => {
                let walk = |symbol| Traversal {
                    symbol,
                    depth: 1,
                    ..Traversal::default()
                };
                match (*tab, hit.symbol.clone()) {
                    (SOURCE_TAB, Some(symbol)) => Command::Show { symbol },
                    (CALLERS_TAB, Some(symbol)) => Command::Callers(walk(symbol)),
                    (CALLEES_TAB, Some(symbol)) => Command::Callees(walk(symbol)),
                    (DOCS_TAB, _) => Command::Touching {
                        paths: vec![hit.place.path.clone()],
                        since: None,
                    },
                    (PLANS_TAB, symbol) => Command::SymbolPlans {
                        symbol: symbol.unwrap_or_else(|| hit.place.path.clone()),
                    },
                    _ => return None,
                }
            }
        })
    }

    /// Asks `service`.
    pub fn run(&self, service: &Service) -> Content {
        let Some(command) = self.command() else {
            return match self {
                Self::Inspect(passage, SOURCE_TAB) => passage_content(service, passage),
                _ => Content::default(),
            };
        };
        let limit = match self {
            Self::Search(_) | Self::Inspect(..) => Some(MOST_ROWS),
            Self::Status | Self::Ask(_) => None,
        };
        let request = Request {
            page: Page { limit, offset: 0 },
            ..command.into()
        };
        match service.answer_blocking(&request) {
            Envelope::Ok(answer) => self.content_of(*answer),
            Envelope::Unavailable(why) => Content::of_refusal(&why),
        }
    }

    fn content_of(&self, answer: Answer) -> Content {
        let mut prose = String::new();
        let mut rows = Vec::new();
        match (answer.data, self) {
            (Data::Search(found), _) => {
                for hit in &found.list.results {
                    let mut row = Row::new(&hit.mark, hit.line, hit.name.clone());
                    row.end_line = hit.end_line;
                    if hit.qualified_name.is_some() {
                        row.symbol = Some(hit.id.clone());
                    }
                    rows.push(row);
                }
            }
            (Data::Definitions(found), Self::Inspect(hit, _)) => {
                if let Some(definition) = found.list.results.first() {
                    rows = numbered(hit, &definition.source, definition.source_line);
                }
            }
            (Data::Calls(calls), Self::Inspect(_, tab)) => {
                for call in &calls.matches.list.results {
                    // A caller opens at its call, and a callee at its definition.
                    let line = match call.call_lines.first() {
                        Some(line) if *tab == CALLERS_TAB => *line,
                        _ => call.hit.line,
                    };
                    rows.push(Row::of_call(&call.hit, line));
                }
            }
            (Data::Touching(found), _) => {
                for touch in found.results.iter().filter(|touch| touch.section.is_none()) {
                    rows.push(Row::new(&touch.mark, touch.line, touch.class.to_owned()));
                }
            }
            (Data::SymbolPlans(found), _) => {
                for planned in &found.matches.list.results {
                    let part = &planned.part;
                    let text = format!("{} {} ({})", part.id, part.title, part.status);
                    rows.push(Row::new(&part.mark, part.line, text));
                }
            }
            (Data::Explanation(explanation), _) => {
                prose = explanation.answer;
                for citation in &explanation.citations {
                    let text = format!("[{}] {}", citation.marker, citation.title);
                    rows.push(Row::new(&citation.mark, citation.line, text));
                }
            }
            _ => {}
        }
        let stale_class = answer
            .freshness
            .iter()
            .find(|(_, freshness)| freshness.state == State::Stale);
        let caveat = stale_class.map(|(class, freshness)| {
            format!("{class}: {}", query::explanation(*class, freshness))
        });
        let hints: Vec<_> = answer.gaps.iter().map(|gap| &*gap.hint).collect();
        let gaps = (!hints.is_empty()).then(|| format!("[gap] {}", hints.join(" · ")));
        Content {
            rows,
            prose,
            is_stale: caveat.is_some(),
            warning: caveat.or(answer.warnings.into_iter().next_back()).or(gaps),
            freshness: answer.freshness,
        }
    }
}
