//! The full-text index. It is derived from the `code` and `plan` stores, waits for the first
//! search, and then follows them inline.

use std::time::{Duration, SystemTime};

use extract::MARKDOWN;
use graph::sqlite::{
    LEXICAL_SCHEMA, LexicalIndex, LexicalWriter, PackedUnits, Revision, Snapshot, SqliteCodeGraph,
    SqlitePlanGraph, Transaction,
};
use graph::{CodeGraph, Name, PlanGraph};
use staleness::{Class, parallel};

use crate::target::{Comparison, Found, Job, Part, Refreshed, SOME_TIME_AGO, Target};
use crate::{HealError, Healer, Phase, Work};

/// A guess for a few files. More are handed to a worker at the deadline.
const USUAL_COST: Duration = Duration::from_millis(50);
const FILES_PER_ROUND: usize = 200;

pub(crate) struct LexicalTarget<'a> {
    pub healer: &'a Healer<'a>,
    pub code: &'a SqliteCodeGraph,
    pub plan: &'a SqlitePlanGraph,
}

/// A file to index: its path, its language, and when it was last parsed.
type Input = (Name, Name, i64);

impl LexicalTarget<'_> {
    fn path(&self) -> std::path::PathBuf {
        self.healer
            .workspace
            .state
            .file(Part::Lexical.name(Class::Plan), "db")
    }

    /// Differs after any refresh of the two classes.
    fn basis(&self) -> String {
        let sources = [self.code.0.revision(), self.plan.0.revision()];
        format!(
            "{:?}",
            sources.map(|revision| (&revision.head, revision.indexed_at))
        )
    }

    fn inputs(&self) -> graph::Result<Vec<Input>> {
        let stamp = |at: SystemTime| {
            at.duration_since(SystemTime::UNIX_EPOCH)
                .map_or(0, |age| age.as_nanos() as i64)
        };
        let files = self
            .code
            .all_files()?
            .into_iter()
            .map(|file| (file.path, file.language, stamp(file.indexed_at)));
        let pages = self
            .plan
            .documents()?
            .into_iter()
            .filter(|page| !page.path.ends_with(".json"));
        Ok(files
            .chain(pages.map(|page| (page.path, MARKDOWN.into(), stamp(page.indexed_at))))
            .collect())
    }

    fn text_and_symbols(
        &self,
        (path, language, _): &Input,
    ) -> graph::Result<(String, Vec<graph::Symbol>)> {
        Ok(match &**language {
            MARKDOWN => (self.plan.source(path)?, Vec::new()),
            _ => (
                self.code.source(path)?.unwrap_or_default(),
                self.code.symbols_in(std::slice::from_ref(path))?,
            ),
        })
    }
}

impl Target for LexicalTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = ();
    type View = LexicalIndex;

    fn class(&self) -> Class {
        Class::Plan
    }

    fn part(&self) -> Part {
        Part::Lexical
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError> {
        self.healer.open_store(&self.path(), &LEXICAL_SCHEMA)
    }

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<()>, HealError> {
        Ok(Comparison {
            changes: Vec::new(),
            outdated_since: (!self.rests_on_views_in_use(stored.revision()))
                .then_some(SOME_TIME_AGO),
            cost: USUAL_COST,
            is_untidy: false,
            detail: (),
        })
    }

    fn rests_on_views_in_use(&self, stored: &Revision) -> bool {
        stored.basis == self.basis()
    }

    fn discard(&self) -> Result<(), HealError> {
        Ok(Transaction::discard_damaged(&self.path())?)
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let writer = LexicalWriter(match job.previous {
            Some(_) => Transaction::begin(&self.path())?,
            None => Transaction::begin_empty(&self.path(), &LEXICAL_SCHEMA)?,
        });
        let (mut outdated, mut inputs) = (
            writer.stamps()?,
            self.inputs().map_err(HealError::of_dependency)?,
        );
        inputs.retain(|(path, _, stamp)| {
            outdated.get(path) != Some(stamp) || outdated.remove(path).is_none()
        });
        for path in outdated.keys() {
            writer.remove(path)?;
            job.pace.step()?;
        }
        job.pace.progress.begin(Phase::Extracting, inputs.len());
        for round in inputs.chunks(FILES_PER_ROUND) {
            let texts = round
                .iter()
                .map(|input| Ok((input, self.text_and_symbols(input)?)));
            parallel::for_each(
                &texts
                    .collect::<graph::Result<Vec<_>>>()
                    .map_err(HealError::of_dependency)?,
                || (),
                |(), ((path, language, _), (text, symbols))| {
                    PackedUnits::new(match &**language {
                        MARKDOWN => extract::passage_units(path, text),
                        _ => extract::symbol_units(text, symbols),
                    })
                },
                |((path, language, stamp), _), units| {
                    writer.add(path, language, *stamp, &units?)?;
                    job.pace.step()
                },
            )?;
        }
        writer.0.commit(&Revision {
            basis: self.basis(),
            ..Revision::bare(String::new(), SystemTime::now())
        })?;
        Ok(Refreshed {
            work: Work {
                extracted_files: inputs.len(),
                ..Work::default()
            },
            warning: None,
        })
    }

    fn view(&self, stored: Self::Stored, _: Option<()>) -> LexicalIndex {
        LexicalIndex(stored)
    }
}
