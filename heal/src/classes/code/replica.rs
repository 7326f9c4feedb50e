//! A local code store of a repository that is only on the server, built from the text there.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use extract::Extractor;
use graph::Name;
use graph::sqlite::{
    CODE_SCHEMA, CodeWriter, Provenance, Revision, Snapshot, SqliteCodeGraph, Transaction,
};
use staleness::{Class, Work, parallel};

use super::inputs::pack;
use super::linking::link_affected;
use super::view::CodeView;
use crate::classes::file_store::successor_of;
use crate::classes::location::Location;
use crate::entry::{Check, Comparison, Found, Job, Monitor, Outdated, Part, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::CODE_FINGERPRINT;
use crate::mirror::{Connection, Original, Texts, fetch_texts};
use crate::progress::Phase;
use crate::stores::open_at;

/// A guess for a difference. One that turns out larger is handed to a worker at the deadline.
const USUAL_COST: Duration = Duration::from_millis(100);

pub(in crate::classes) struct ReplicaTarget<'a> {
    connection: Connection<'a>,
    original: Original,
    path: PathBuf,
}

impl<'a> ReplicaTarget<'a> {
    pub fn new(connection: Connection<'a>, original: Original) -> Self {
        let workspace = connection.workspace;
        let name = Part::Replica.file_stem(Class::Code, workspace.settings());
        Self {
            path: workspace.state.store(name),
            connection,
            original,
        }
    }

    fn wanted(&self) -> Result<&Revision, HealError> {
        let original = self.original.as_ref();
        original.map_err(|cause| HealError::Other(cause.clone()))
    }

    /// The path of each file in the store, with the digest of its text.
    fn held_texts(&self) -> graph::Result<HashMap<Name, Option<String>>> {
        let mut held = HashMap::new();
        if let Some(store) = open_at(&self.path, Class::Code)? {
            let store = SqliteCodeGraph(store);
            for path in store.stored_paths()? {
                let digest = store.kept_text(&path)?.as_deref().map(neo4j::text_digest);
                held.insert(path, digest);
            }
        }
        Ok(held)
    }
}

fn put_files(
    writer: &mut CodeWriter,
    texts: &Texts,
    monitor: Monitor<'_>,
) -> Result<(), HealError> {
    for path in &texts.gone {
        writer.remove_file(path)?;
    }
    let progress = monitor.progress;
    progress.begin(Phase::Extracting, texts.changed.len());
    parallel::for_each(
        &texts.changed,
        Extractor::default,
        |extractor, (path, text)| pack(extractor, path, text),
        |(path, _), packed| {
            match packed? {
                Some(packed) => writer.put_file(path, packed, texts.revision.indexed_at)?,
                None => writer.remove_file(path)?,
            }
            monitor.step()
        },
    )
}

impl Target for ReplicaTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = ();
    type View = CodeView;

    fn class(&self) -> Class {
        Class::Code
    }

    fn part(&self) -> Part {
        Part::Replica
    }

    /// The state folder is the asking workspace's, and may have come with a clone.
    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        let found = Found::at(&self.path, &CODE_SCHEMA, check)?;
        if let Found::Stored(store, _) = &found
            && store.provenance()? != Provenance::Here
        {
            return Ok(Found::Foreign);
        }
        Ok(found)
    }

    fn compare(&self, stored: &Self::Stored, _: Check) -> Result<Comparison<()>, HealError> {
        let wanted = self.wanted()?;
        let stored = stored.revision();
        if stored.extractor != CODE_FINGERPRINT {
            let outdated = Some(Outdated::OTHER_VERSION);
            return Ok(Comparison::of_follower(outdated, Duration::MAX));
        }
        let mut outdated = None;
        if stored.head != wanted.head || stored.basis != wanted.basis {
            outdated = Some(Outdated::because("the server has other files"));
        }
        Ok(Comparison::of_follower(outdated, USUAL_COST))
    }

    fn discard(&self) -> Result<(), HealError> {
        Ok(Transaction::discard_damaged(&self.path)?)
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        self.wanted()?;
        let is_ours = |previous: &Revision| previous.extractor == CODE_FINGERPRINT;
        let keeps_store = job.comparison.is_some() && job.previous.is_some_and(is_ours);
        let mut held = HashMap::new();
        if keeps_store {
            held = self.held_texts()?;
        }
        let texts = fetch_texts(&self.connection, &held, job.monitor)?;

        let transaction = if keeps_store {
            Transaction::begin(&self.path)?
        } else {
            Transaction::begin_empty(&self.path, &CODE_SCHEMA)?
        };
        let mut writer = CodeWriter::new(transaction)?;
        put_files(&mut writer, &texts, job.monitor)?;
        let linked_files = link_affected(&mut writer, job.monitor)?;
        writer.finish()?.commit(&Revision {
            serial: successor_of(job.previous).serial,
            extractor: CODE_FINGERPRINT.to_owned(),
            ..texts.revision
        })?;
        if job.monitor.deadline.is_none() {
            self.connection.deadline.restart();
        }
        Ok(Refreshed::from(Work {
            extracted_files: texts.changed.len(),
            linked_files,
            ..Work::default()
        }))
    }

    fn view(&self, stored: Self::Stored, _: Option<()>) -> CodeView {
        CodeView {
            location: Location::of(SqliteCodeGraph(stored)),
            survey: None,
        }
    }
}
