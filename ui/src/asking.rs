//! Asks the commands for one page, and gathers how fresh and whole their answers are.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use query::{
    Answer, Class, Envelope, Freshness, Gap, NoMatch, Page, Request, Service, Unavailable,
};

/// What a page's answers say of themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Caveats {
    /// Of several answers, a stale one stands for a class.
    pub freshness: BTreeMap<Class, Freshness>,
    pub gaps: Vec<Gap>,
    pub warnings: Vec<String>,
}

/// Why there is no page to show.
#[derive(Debug)]
pub(crate) enum Trouble {
    Unavailable(Unavailable),
    /// The address names nothing. These names are like it.
    NoMatch(Vec<String>),
    NoSuchView,
}

pub(crate) type Result<T> = std::result::Result<T, Trouble>;

pub(crate) struct Asker<'a> {
    pub service: &'a Service,
    caveats: Mutex<Caveats>,
}

/// The entries of a list from `offset` on, and at most `limit`.
pub(crate) fn page(offset: usize, limit: usize) -> Page {
    Page {
        limit: Some(limit),
        offset,
    }
}

impl<'a> Asker<'a> {
    pub fn new(service: &'a Service) -> Self {
        Self {
            service,
            caveats: Mutex::default(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Caveats> {
        self.caveats.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// One `page` of the answer to `question`, whose data must be a `T`.
    pub async fn ask<T: Any + Clone>(&self, question: impl Into<Request>, page: Page) -> Result<T> {
        let mut request = question.into();
        request.page = page;
        let answer = match self.service.answer(request).await {
            Envelope::Ok(answer) => answer,
            Envelope::Unavailable(why) => return Err(Trouble::Unavailable(why)),
        };
        self.note(&answer);
        if let Some(data) = answer.data.get::<T>() {
            return Ok(data.clone());
        }
        let no_match = answer.data.get::<NoMatch>();
        let suggestions = no_match.and_then(|data| data.suggestions.clone());
        Err(Trouble::NoMatch(suggestions.unwrap_or_default()))
    }

    /// Keeps what `answer` says of itself.
    pub fn note<D>(&self, answer: &Answer<D>) {
        let mut caveats = self.lock();
        for (class, freshness) in &answer.freshness {
            staleness::keep_worst(&mut caveats.freshness, *class, freshness);
        }
        for gap in &answer.gaps {
            if !caveats.gaps.contains(gap) {
                caveats.gaps.push(gap.clone());
            }
        }
        for warning in &answer.warnings {
            if !caveats.warnings.contains(warning) {
                caveats.warnings.push(warning.clone());
            }
        }
    }

    pub fn into_caveats(self) -> Caveats {
        self.lock().clone()
    }
}
