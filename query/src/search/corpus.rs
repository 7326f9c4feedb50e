//! The source files and pages that a search runs over.

use std::collections::HashMap;
use std::time::SystemTime;

use graph::sqlite::{LexicalIndex, UnitKind, VectorIndex};
use graph::{CodeGraph, Name, StoreError};
use heal::{CodeView, Healed, PlanView, Session, State};
use ranking::LineMatcher;
use staleness::Class;

use super::ranked::Ranked;
use super::text;
use crate::failure::{Result, view_of};
use crate::results::mark::Mark;
use crate::results::search::SearchHit;

/// The healed classes that hold what a search can find.
pub(crate) struct Corpus<'a> {
    code: &'a Healed<CodeView>,
    plan: &'a Healed<PlanView>,
    lexical: &'a Healed<LexicalIndex>,
    /// It is set only if its vectors were used.
    pub(super) embedding: Option<&'a Healed<VectorIndex>>,
    /// When each page was indexed.
    pages: HashMap<Name, SystemTime>,
    aged_before: Option<SystemTime>,
}

impl<'a> Corpus<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> Result<Self> {
        let code = session.code();
        // Without code there is no answer, so nothing else is worth healing.
        view_of(Class::Code, code)?;
        let plan = session.plan();
        let mut pages = HashMap::new();
        for page in view_of(Class::Plan, plan)?.graph().documents()? {
            pages.insert(page.path, page.indexed_at);
        }
        let settings = session.workspace().settings();
        Ok(Self {
            code,
            plan,
            lexical: session.lexical(),
            embedding: None,
            pages,
            aged_before: settings.aged_before(SystemTime::now()),
        })
    }

    pub(super) fn lexical_index(&self) -> Result<&'a LexicalIndex> {
        view_of(Class::Plan, self.lexical)
    }

    pub fn code_graph(&self) -> Result<&'a dyn CodeGraph> {
        Ok(view_of(Class::Code, self.code)?.nearest())
    }

    /// The text of the page or source file at `path`, as it was indexed.
    pub fn source(&self, path: &str) -> Result<String> {
        if self.pages.contains_key(path) {
            return Ok(view_of(Class::Plan, self.plan)?.source(path)?);
        }
        Ok(self.code_graph()?.source(path)?.unwrap_or_default())
    }

    /// The mark of a result from the page or source file at `path`, if there is one.
    pub fn mark(&self, path: &Name) -> Result<Option<Mark>> {
        let change = self.embedding.and_then(|healed| healed.change_of(path));
        if let Some(indexed_at) = self.pages.get(path) {
            let mut mark = Mark::new(path, *indexed_at, self.plan);
            mark.also_resting_on(change);
            return Ok(Some(mark.aging(self.aged_before)));
        }
        let Some(file) = self.code_graph()?.files(std::slice::from_ref(path))?.pop() else {
            return Ok(None);
        };
        let mut mark = Mark::new(path, file.indexed_at, self.code);
        mark.also_resting_on(change);
        Ok(Some(mark))
    }

    /// The result for `ranked`, unless its file is gone.
    pub(super) fn hit(
        &self,
        rank: usize,
        ranked: &Ranked,
        matcher: &mut LineMatcher<'_>,
    ) -> Result<Option<SearchHit>> {
        let Some(mark) = self.mark(&ranked.path)? else {
            // Only an index that could not be healed has files that are gone.
            if self.lexical.freshness.state == State::Fresh {
                let damage = format!("{} is indexed and unknown", ranked.path);
                return Err(StoreError::Damaged(damage).into());
            }
            return Ok(None);
        };
        let details = ranked.details.clone();
        let first = ranked.pointed_line.unwrap_or(details.line);
        let last = ranked.pointed_line.unwrap_or(details.end_line);
        let mut hit = SearchHit {
            id: details.id,
            repo: None,
            rank,
            score: ranked.score,
            kind: ranked.kind.name().to_owned(),
            name: details.name,
            qualified_name: None,
            heading_path: None,
            line: details.line,
            end_line: details.end_line,
            snippet: text::snippet(&self.source(&ranked.path)?, first, last, matcher),
            retrieval: ranked.retrieval.clone(),
            mark,
        };
        if ranked.kind == UnitKind::Passage {
            hit.heading_path = Some(details.context);
        } else {
            hit.qualified_name = details.context.into_iter().next_back();
        }
        Ok(Some(hit))
    }
}
