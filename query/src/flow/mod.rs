//! What the questions about control and data flow share.

pub(crate) mod file;
mod passing;
pub(crate) mod program;
pub(crate) mod traversal;

use heal::Session;
use staleness::Class;

use program::Program;

use crate::code::Reader;
use crate::failure::{Result, view_of};
use crate::page::{List, Matches, Page};
use crate::results::flow::FlowAnswer;

const MOST_LIMITS: usize = 10;

/// Reads one state of the code property graph for one request. Only names go through the code graph.
pub(crate) struct FlowReader<'a> {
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
            code,
            program: Program::new(index, cpg),
            page,
        })
    }

    /// The answer with `list`, and the limits that were hit on the way to it.
    pub fn finish<T>(&self, list: List<T>, suggestions: Option<Vec<String>>) -> FlowAnswer<T> {
        let mut limits: Vec<_> = self.program.take_limits().into_iter().rev().collect();
        if limits.len() > MOST_LIMITS {
            let more = limits.len() - MOST_LIMITS;
            limits.truncate(MOST_LIMITS);
            limits.push(format!("and {more} more"));
        }
        FlowAnswer {
            matches: Matches { list, suggestions },
            limits,
            diagram: None,
        }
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
