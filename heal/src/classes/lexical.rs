//! The full-text index. It is derived from the `code` and `plan` stores, waits for the first
//! search, and then follows them inline.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use documents::Format;
use graph::sqlite::{
    Addition, FILES_PER_BLOCK, LEXICAL_SCHEMA, LexicalIndex, LexicalWriter, PackedUnits, Revision,
    Snapshot, SqliteCodeGraph, SqlitePlanGraph, Transaction,
};
use graph::terms::Vocabulary;
use graph::{CodeGraph, Name, PlanGraph, Symbol};
use serde::{Deserialize, Serialize};
use staleness::{Class, Work, parallel};

use crate::entry::{Check, Comparison, Found, Job, Monitor, Outdated, Part, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::PLAN_FINGERPRINT;
use crate::progress::Phase;
use crate::state::StateFolder;
use crate::stores::{basis_of, written_basis};
use crate::workspace::Workspace;

/// A guess for a few files. More are handed to a worker at the deadline.
const USUAL_COST: Duration = Duration::from_millis(50);

impl Workspace {
    fn lexical_path(&self) -> PathBuf {
        self.state.store(Part::Lexical.name(Class::Plan))
    }

    pub(crate) fn has_built_lexical_index(&self) -> bool {
        self.lexical_path().exists()
    }
}

pub(super) struct LexicalTarget<'a> {
    path: PathBuf,
    state: StateFolder,
    code: &'a SqliteCodeGraph,
    plan: &'a SqlitePlanGraph,
}

/// The head and the time of the last refresh of each of the two classes.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
struct Basis(Vec<(String, i64)>);

/// A file to index.
struct Input {
    path: Name,
    language: Name,
    is_page: bool,
    /// When it was last parsed.
    stamp: i64,
}

/// A file to index, with what it holds.
struct Content<'a> {
    input: &'a Input,
    text: String,
    symbols: Vec<Symbol>,
}

impl Content<'_> {
    fn pack(&self, vocabulary: &mut Vocabulary) -> graph::Result<PackedUnits> {
        let path = &self.input.path;
        let units = if self.input.is_page {
            documents::passage_units(path, &self.text)
        } else {
            documents::searched_units(path, &self.text, &self.symbols)
        };
        PackedUnits::with_vocabulary(units, vocabulary)
    }
}

fn stamp_of(time: SystemTime) -> i64 {
    let age = time.duration_since(SystemTime::UNIX_EPOCH);
    age.map_or(0, |age| age.as_nanos() as i64)
}

fn is_from_this_version(stored: &Revision) -> bool {
    stored.extractor == PLAN_FINGERPRINT
}

impl<'a> LexicalTarget<'a> {
    pub fn new(
        workspace: &Workspace,
        code: &'a SqliteCodeGraph,
        plan: &'a SqlitePlanGraph,
    ) -> Self {
        Self {
            path: workspace.lexical_path(),
            state: workspace.state.clone(),
            code,
            plan,
        }
    }

    /// It differs after any refresh of the two classes.
    fn basis(&self) -> Basis {
        let sources = [self.code.0.revision(), self.plan.0.revision()];
        let states = sources.map(|source| (source.head.clone(), stamp_of(source.indexed_at)));
        Basis(states.into())
    }

    fn inputs(&self) -> graph::Result<Vec<Input>> {
        let mut inputs = Vec::new();
        for file in self.code.all_files()? {
            inputs.push(Input {
                path: file.path,
                language: file.language,
                is_page: false,
                stamp: stamp_of(file.indexed_at),
            });
        }
        for page in self.plan.documents()? {
            if let Some(format) = Format::of(&page.path) {
                inputs.push(Input {
                    path: page.path,
                    language: format.name().into(),
                    is_page: true,
                    stamp: stamp_of(page.indexed_at),
                });
            }
        }
        Ok(inputs)
    }

    fn content<'i>(&self, input: &'i Input) -> graph::Result<Content<'i>> {
        let path = &input.path;
        if input.is_page {
            return Ok(Content {
                input,
                text: self.plan.source(path)?,
                symbols: Vec::new(),
            });
        }
        Ok(Content {
            input,
            text: self.code.source(path)?.unwrap_or_default(),
            symbols: self.code.symbols_in(std::slice::from_ref(path))?,
        })
    }

    fn add(
        &self,
        writer: &LexicalWriter,
        inputs: &[Input],
        monitor: Monitor<'_>,
    ) -> Result<(), HealError> {
        let mut contents = Vec::new();
        for input in inputs {
            contents.push(self.content(input).map_err(HealError::of_dependency)?);
        }
        let mut packed = Vec::new();
        parallel::for_each(
            &contents,
            Vocabulary::default,
            |vocabulary, content| content.pack(vocabulary),
            |content, units| {
                packed.push((content.input, units?));
                monitor.step()
            },
        )?;
        let mut additions = Vec::new();
        for (input, units) in &packed {
            additions.push(Addition {
                path: &input.path,
                language: &input.language,
                stamp: input.stamp,
                units,
            });
        }
        Ok(writer.add_all(&additions)?)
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

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        Found::at(&self.path, &LEXICAL_SCHEMA, check)?.if_trusted(&self.state)
    }

    fn compare(&self, stored: &Self::Stored, _: Check) -> Result<Comparison<()>, HealError> {
        let outdated = if !is_from_this_version(stored.revision()) {
            Some(Outdated::OTHER_VERSION)
        } else if !self.rests_on_views_in_use(stored.revision()) {
            Some(Outdated::because("the graph has been refreshed"))
        } else {
            None
        };
        Ok(Comparison::of_follower(outdated, USUAL_COST))
    }

    fn rests_on_views_in_use(&self, stored: &Revision) -> bool {
        self.basis() == basis_of(stored)
    }

    fn discard(&self) -> Result<(), HealError> {
        Ok(Transaction::discard_damaged(&self.path)?)
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let transaction = if job.previous.is_some_and(is_from_this_version) {
            Transaction::begin(&self.path)?
        } else {
            Transaction::begin_empty(&self.path, &LEXICAL_SCHEMA)?
        };
        let writer = LexicalWriter(transaction);
        let mut to_remove = writer.stamps()?;
        let mut to_add = Vec::new();
        for input in self.inputs().map_err(HealError::of_dependency)? {
            if to_remove.remove(&input.path) != Some(input.stamp) {
                to_add.push(input);
            }
        }
        let to_remove: Vec<&str> = to_remove.keys().map(|path| &**path).collect();
        for round in to_remove.chunks(FILES_PER_BLOCK) {
            writer.remove_all(round)?;
            job.monitor.step()?;
        }
        job.monitor.progress.begin(Phase::Extracting, to_add.len());
        for round in to_add.chunks(FILES_PER_BLOCK) {
            self.add(&writer, round, job.monitor)?;
        }
        writer.0.commit(&Revision {
            extractor: PLAN_FINGERPRINT.to_owned(),
            basis: written_basis(&self.basis())?,
            ..Revision::bare(String::new(), SystemTime::now())
        })?;
        Ok(Refreshed::from(Work {
            extracted_files: to_add.len(),
            ..Work::default()
        }))
    }

    fn view(&self, stored: Self::Stored, _: Option<()>) -> LexicalIndex {
        LexicalIndex(stored)
    }
}
