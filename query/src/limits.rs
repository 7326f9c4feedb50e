//! How large a request may be. It is checked before any heal, so a refusal is quick.

use crate::{Command, Request, SearchFilter, Unavailable};

/// In bytes. Longer than any real name, path, glob or question.
const LONGEST_TEXT: usize = 4096;
const LONGEST_CYPHER: usize = 64 << 10;
/// A hook may name every file that a large commit touches.
const MOST_NAMES: usize = 100_000;
/// Each glob is compiled, and each repository opened.
const MOST_CHOICES: usize = 1000;
const DEEPEST_WALK: usize = 10_000;

type Checked = Result<(), Unavailable>;

fn within(what: &str, given: &str, limit: usize) -> Checked {
    if given.len() <= limit {
        return Ok(());
    }
    Err(Unavailable::usage(
        format!("the {what} is too long: it has {} bytes", given.len()),
        format!("shorten it to at most {limit}"),
    ))
}

fn text(what: &str, given: &str) -> Checked {
    within(what, given, LONGEST_TEXT)
}

fn list(what: &str, given: &[String], limit: usize) -> Checked {
    if given.len() > limit {
        return Err(Unavailable::usage(
            format!("{} values for the {what} are too many", given.len()),
            format!("give at most {limit} at once"),
        ));
    }
    given.iter().try_for_each(|one| text(what, one))
}

/// `usize::MAX` stands for no depth given: the walk then ends with the graph.
fn walk(depth: usize, globs: &[String]) -> Checked {
    if depth > DEEPEST_WALK && depth != usize::MAX {
        return Err(Unavailable::usage(
            format!("a depth of {depth} is too great"),
            format!("give at most {DEEPEST_WALK}; `impact` follows callers to their end"),
        ));
    }
    list("glob", globs, MOST_CHOICES)
}

fn choices(filter: &SearchFilter) -> Checked {
    list("kind", &filter.kinds, MOST_CHOICES)?;
    list("language", &filter.languages, MOST_CHOICES)?;
    list("glob", &filter.paths, MOST_CHOICES)
}

pub(crate) fn check(request: &Request) -> Checked {
    list("repository", &request.repos, MOST_CHOICES)?;
    match &request.command {
        Command::Status
        | Command::Refresh { .. }
        | Command::Verify
        | Command::Repos(_)
        | Command::Plans
        | Command::Stale(_) => Ok(()),
        Command::Symbols { text: given, .. } => text("text", given),
        Command::FileSymbols { fragment: path } | Command::Importers { path } => text("path", path),
        Command::Show { symbol }
        | Command::Cfg { symbol, .. }
        | Command::SymbolPlans { symbol } => text("symbol", symbol),
        Command::Callers(around)
        | Command::Callees(around)
        | Command::References(around)
        | Command::Implementations(around) => {
            text("symbol", &around.symbol).and(walk(around.depth, &around.paths))
        }
        Command::Impact(options) => list("symbol", &options.symbols, MOST_NAMES)
            .and(text(
                "revision",
                options.diff.as_deref().unwrap_or_default(),
            ))
            .and(walk(options.depth, &options.paths)),
        Command::Path(ends) => text("symbol", &ends.from).and(text("symbol", &ends.to)),
        Command::Cypher { query, parameters } => {
            within("query", query, LONGEST_CYPHER)?;
            (parameters.iter())
                .try_for_each(|(_, value)| within("parameter", value, LONGEST_CYPHER))
        }
        Command::Search(options) | Command::Ask(options) => {
            text("text", &options.text).and(choices(&options.filter))
        }
        Command::Similar { symbol, filter, .. } => text("symbol", symbol).and(choices(filter)),
        Command::Slice { place, .. } => text("place", place),
        Command::Flows(ends) => text("name", &ends.from)
            .and(text("name", &ends.to))
            .and(list("name", &ends.not_through, MOST_CHOICES)),
        Command::PlanStatus { plan }
        | Command::BugsFor { plan, .. }
        | Command::Dag { plan, .. } => text("plan", plan),
        Command::Blocks { id } => text("id", id),
        Command::Package { plan, section } => {
            text("plan", plan).and(text("section", section.as_deref().unwrap_or_default()))
        }
        Command::Touching { paths, since } => list("path", paths, MOST_NAMES)
            .and(text("revision", since.as_deref().unwrap_or_default())),
    }
}
