//! Runs a job's query, and turns its answer into rows.

use std::collections::BTreeMap;

use query::{
    Answer, Class, Command, Data, Envelope, Freshness, Mark, Page, Request, SearchOptions, Service,
    State, Traversal,
};

use crate::Job;

const MOST_ROWS: usize = 200;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: u32,
}

/// Something that can be selected and opened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub(crate) place: Place,
    pub(crate) text: String,
    pub(crate) is_stale: bool,
    /// For a hit: its id if it is a symbol, and its last line.
    symbol: Option<String>,
    end_line: u32,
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
        }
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
    };
    (first..).zip(text.lines()).map(row).collect()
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
                match (tab, hit.symbol.clone()) {
                    (0, Some(symbol)) => Command::Show { symbol },
                    (1, Some(symbol)) => Command::Callers(walk(symbol)),
                    (2, Some(symbol)) => Command::Callees(walk(symbol)),
                    (3, _) => Command::Touching {
                        paths: vec![hit.place.path.clone()],
                        since: None,
                    },
                    (4, symbol) => Command::SymbolPlans {
                        symbol: symbol.unwrap_or_else(|| hit.place.path.clone()),
                    },
                    _ => return None,
                }
            }
        })
    }

    /// Asks `service`.
    pub fn run(&self, service: &Service) -> Content {
        let limit = matches!(self, Self::Search(_) | Self::Inspect(..)).then_some(MOST_ROWS);
        let request = self.command().map(|command| Request {
            page: Page { limit, offset: 0 },
            ..command.into()
        });
        match (
            request.map(|request| service.answer_blocking(&request)),
            self,
        ) {
            (Some(Envelope::Ok(answer)), _) => self.content_of(*answer),
            (Some(Envelope::Unavailable(why)), _) => Content {
                prose: format!("{}; {}", why.reason, why.hint),
                ..Content::default()
            },
            (None, Self::Inspect(passage, 0)) => {
                let page = std::fs::read(service.settings().root.join(&passage.place.path))
                    .unwrap_or_default();
                let mut rows = numbered(passage, &String::from_utf8_lossy(&page), 1);
                rows.retain(|row| {
                    (passage.place.line..=passage.end_line).contains(&row.place.line)
                });
                Content {
                    rows,
                    ..Content::default()
                }
            }
            (None, _) => Content::default(),
        }
    }

    fn content_of(&self, answer: Answer) -> Content {
        let mut prose = String::new();
        let rows = match (answer.data, self) {
            (Data::Search(found), _) => Vec::from_iter(found.list.results.iter().map(|hit| Row {
                symbol: hit.qualified_name.is_some().then(|| hit.id.clone()),
                end_line: hit.end_line,
                ..Row::new(&hit.mark, hit.line, hit.name.clone())
            })),
            (Data::Definitions(found), Self::Inspect(hit, _)) => found
                .list
                .results
                .first()
                .map(|one| numbered(hit, &one.source, one.source_line))
                .unwrap_or_default(),
            (Data::Calls(calls), Self::Inspect(_, tab)) => {
                Vec::from_iter(calls.matches.list.results.iter().map(|call| {
                    let line = call
                        .call_lines
                        .first()
                        .copied()
                        .filter(|_| *tab == 1)
                        .unwrap_or(call.hit.line);
                    Row::new(&call.hit.mark, line, call.hit.qualified_name.clone())
                }))
            }
            (Data::Touching(found), _) => Vec::from_iter(
                found
                    .results
                    .iter()
                    .filter(|touch| touch.section.is_none())
                    .map(|touch| Row::new(&touch.mark, touch.line, touch.class.to_owned())),
            ),
            (Data::SymbolPlans(found), _) => {
                Vec::from_iter(found.matches.list.results.iter().map(|one| {
                    Row::new(
                        &one.part.mark,
                        one.part.line,
                        format!("{} {} ({})", one.part.id, one.part.title, one.part.status),
                    )
                }))
            }
            (Data::Explanation(explanation), _) => {
                prose = explanation.answer;
                Vec::from_iter(explanation.citations.iter().map(|citation| {
                    Row::new(
                        &citation.mark,
                        citation.line,
                        format!("[{}] {}", citation.marker, citation.title),
                    )
                }))
            }
            _ => Vec::new(),
        };
        let caveat = answer
            .freshness
            .iter()
            .find(|(_, freshness)| freshness.state == State::Stale);
        let caveat = caveat.map(|(class, freshness)| {
            format!("{class}: {}", query::explanation(*class, freshness))
        });
        Content {
            rows,
            prose,
            is_stale: caveat.is_some(),
            warning: caveat.or(answer.warnings.into_iter().next_back()),
            freshness: answer.freshness,
        }
    }
}
