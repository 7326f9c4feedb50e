//! What a command's work is given.

use std::cell::OnceCell;
use std::path::Path;
use std::time::Instant;

use graph::Name;
use heal::{Answered, ReadOptions, Session, Workspace};
use settings::{Environment, Settings};

use crate::code::Reader;
use crate::failure::{Failure, Result};
use crate::flow::FlowReader;
use crate::page::Page;
use crate::plans::PlanReader;
use crate::stopping;
use crate::unavailable::Unavailable;

/// One repository, for one request.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub(crate) workspace: &'a Workspace,
    /// The user's settings file, if there is a place for one.
    pub(crate) user_file: Option<&'a Path>,
    /// What the settings were loaded with, if that is known.
    pub(crate) environment: Option<&'a Environment>,
    /// When the request began. All repositories share its timeout.
    pub(crate) started: Instant,
}

impl Scope<'_> {
    /// Runs `work` in a session.
    pub(crate) fn read<T>(
        self,
        mut options: ReadOptions,
        page: Page,
        work: impl Fn(&Context<'_>) -> Result<T>,
    ) -> std::result::Result<Answered<T>, Unavailable> {
        options.started = Some(self.started);
        stopping::within(self.workspace.settings().work_timeout, || {
            let answered = self.workspace.read(options, |session| {
                work(&Context {
                    session,
                    page,
                    user_file: self.user_file,
                    environment: self.environment,
                })
            });
            Ok(answered?)
        })
    }
}

/// A session, and the page that is wanted. Its readers heal what they need.
pub struct Context<'a> {
    pub(crate) session: &'a Session<'a>,
    pub(crate) page: Page,
    pub(crate) user_file: Option<&'a Path>,
    pub(crate) environment: Option<&'a Environment>,
}

/// One of the repositories that are read together.
pub struct Asked<'a> {
    pub(crate) name: Name,
    pub(crate) context: Context<'a>,
    /// Why it is left out, if it is.
    pub(crate) failure: OnceCell<Unavailable>,
}

impl Asked<'_> {
    /// What was `read` in it. If it can't answer, it is left out and the others still do.
    pub(crate) fn or_leave_out<T>(&self, read: Result<T>) -> Result<Option<T>> {
        match read {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Unavailable(why)) if !why.is_usage_error => {
                self.failure.get_or_init(|| why);
                Ok(None)
            }
            Err(failure) => Err(failure),
        }
    }
}

impl<'a> Context<'a> {
    pub(crate) fn settings(&self) -> &'a Settings {
        self.session.workspace().settings()
    }

    pub(crate) fn code(&self) -> Result<Reader<'a>> {
        Reader::new(self.session, self.page)
    }

    pub(crate) fn flow(&self) -> Result<FlowReader<'a>> {
        FlowReader::new(self.session, self.page)
    }

    /// Has `ask` answer from the plans and documents.
    pub(crate) fn with_plans<T>(
        &self,
        ask: impl FnOnce(&PlanReader<'_>) -> Result<T>,
    ) -> Result<T> {
        PlanReader::with(self.session, self.page, ask)
    }
}
