//! What the questions about control and data flow share.

pub(crate) mod file;
mod language;
mod library;
mod memo;
pub(crate) mod model;
mod passing;
pub(crate) mod program;
mod symbols;
pub(crate) mod traversal;

use heal::{Gap, GapKind, Session};
use staleness::Class;

use model::Unfollowed;
use program::Program;

use crate::code::Reader;
use crate::failure::{Result, view_of};
use crate::page::{List, Matches, Page};
use crate::results::flow::{FlowAnswer, UnfollowedPlace};
use crate::text::counted;

const MOST_LIMITS: usize = 10;

/// Reads one state of the code property graph for one request. Names, and how the definitions of
/// different files relate, come from the code graph.
pub(crate) struct FlowReader<'a> {
    session: &'a Session<'a>,
    pub code: Reader<'a>,
    pub program: Program<'a>,
    pub page: Page,
}

impl<'a> FlowReader<'a> {
    pub fn new(session: &'a Session<'a>, page: Page) -> Result<Self> {
        let code = Reader::new(session, page)?;
        let cpg = session.cpg();
        let index = view_of(Class::Cpg, cpg)?;
        Ok(Self {
            session,
            program: Program::new(index, cpg, code.graph),
            code,
            page,
        })
    }

    /// The answer with `list`, and the limits that were hit on the way to it.
    pub fn finish<T>(&self, list: List<T>, suggestions: Option<Vec<String>>) -> FlowAnswer<T> {
        let mut limits: Vec<_> = self.program.take_limits().into_iter().rev().collect();
        if !limits.is_empty() {
            let count = counted(limits.len(), "limit");
            let hint = format!("{count} may have left results out; see `limits`");
            let gap = Gap::new(GapKind::Limit, limits.len(), hint);
            self.session.note_gap(gap);
        }
        if limits.len() > MOST_LIMITS {
            let more = limits.len() - MOST_LIMITS;
            limits.truncate(MOST_LIMITS);
            limits.push(format!("and {more} more"));
        }
        FlowAnswer {
            matches: Matches { list, suggestions },
            limits,
            unresolved: Vec::new(),
            unresolved_count: 0,
            diagram: None,
        }
    }

    /// Adds the places where a value could not be followed to `answer`, and notes their gap.
    pub fn add_unfollowed<T>(&self, answer: &mut FlowAnswer<T>, unfollowed: Vec<Unfollowed>) {
        let mut places = Vec::new();
        for place in unfollowed {
            let step = self.program.step_at_line(place.statement, place.line);
            places.push(UnfollowedPlace {
                name: place.name.to_string(),
                reason: place.reason,
                line: step.line,
                text: step.code,
                function: step.function,
                mark: step.mark,
            });
        }
        let key =
            |it: &UnfollowedPlace| (it.reason, it.mark.path.clone(), it.line, it.name.clone());
        places.sort_by_cached_key(key);
        places.dedup();
        if !places.is_empty() {
            let count = counted(places.len(), "place");
            let hint = format!("the value could not be followed at {count}; see `unresolved`");
            let gap = Gap::new(GapKind::Unresolved, places.len(), hint);
            self.session.note_gap(gap);
        }
        let page = self.page.cut(places);
        answer.unresolved = page.results;
        answer.unresolved_count = page.total;
    }

    /// Records that a search stopped before it had visited everything.
    pub fn note_cut_search(&self) {
        self.program.note_limit(format!(
            "the search stopped after {} steps; ask about something narrower",
            traversal::MOST_STATES
        ));
    }

    /// Says why the file at `path` has no `what`.
    pub fn warn_of_absence(&self, what: &str, path: &str) {
        let warning = if extract::has_flow(path) {
            format!("the cpg has no {what}")
        } else {
            format!("the cpg doesn't cover the language of {path}")
        };
        self.code.warn(warning);
    }
}
