//! The `cpg` class: control and data flow.

use std::path::{Path, PathBuf};

use extract::Extractor;
use graph::flow::FileFlow;
use graph::sqlite::{
    Cache, CacheKey, FileStamp, FlowIndex, PackedFlow, Revision, Snapshot, SqliteCodeGraph,
    Transaction,
};
use graph::{CodeGraph, FileGraph, Name, StoreError};
use staleness::{Class, Digest, parallel};

use crate::derived::{Basis, DerivedStore, Stamps, content_stamps};
use crate::target::{Comparison, Found, Job, Refreshed, Target};
use crate::{HealError, Healer, Phase, Work};

/// Each round is kept when it ends, so a build that is killed loses at most this many files.
const FILES_PER_ROUND: usize = 200;

pub(crate) struct CpgTarget<'a>(DerivedStore<'a>);

/// A file's record depends on its text, and on what its calls are tied to.
fn inputs(code: &SqliteCodeGraph) -> graph::Result<Stamps> {
    let mut stamps = content_stamps(&code.0, extract::has_flow)?;
    for (path, [_, links]) in code.digests()? {
        if let Some(stamp) = stamps.get_mut(&path) {
            stamp
                .iter_mut()
                .zip(links.to_le_bytes())
                .for_each(|(byte, other)| *byte ^= other);
        }
    }
    Ok(stamps)
}

fn draft_key(path: &str, stamp: &FileStamp) -> CacheKey {
    Digest::of(&[extract::FINGERPRINT.as_bytes(), stamp, path.as_bytes()].concat()).0
}

struct Input {
    key: CacheKey,
    graph: FileGraph,
    text: String,
    earlier: Option<FileFlow>,
}

impl<'a> CpgTarget<'a> {
    pub fn new(healer: &'a Healer<'a>, heads_in_use: Vec<String>) -> Self {
        Self(DerivedStore {
            healer,
            class: Class::Cpg,
            heads_in_use,
        })
    }

    fn code(&self) -> Result<SqliteCodeGraph, HealError> {
        self.0.source(Class::Code).map(SqliteCodeGraph)
    }

    fn drafts_path(&self) -> PathBuf {
        self.0.healer.workspace.state.file("cpg-drafts", "db")
    }

    fn build(&self, job: &Job<'_, Basis>, drafts_path: &Path) -> Result<Work, HealError> {
        let code = self.code()?;
        let backlog = self.0.backlog(
            job.previous,
            Basis::of(&[&code.0]),
            inputs(&code).map_err(HealError::of_dependency)?,
        )?;
        let earlier = match (!backlog.starts_empty).then(|| self.0.open()).transpose()? {
            Some(Found::Stored(stored, _)) => Some(FlowIndex(stored)),
            _ => None,
        };
        // A few files are done again sooner than they are kept.
        let mut drafts = if backlog.to_make.len() > FILES_PER_ROUND {
            Cache::open(drafts_path)?
        } else {
            Cache::in_memory()?
        };
        let (mut extracted_files, mut analysed_functions) = (0, 0);
        job.pace
            .progress
            .begin(Phase::Analysing, backlog.to_make.len());
        for round in backlog.to_make.chunks(FILES_PER_ROUND) {
            let (mut inputs, mut made) = (Vec::new(), Vec::new());
            for (path, stamp) in round {
                let key = draft_key(path, stamp);
                if drafts.get::<PackedFlow>(&key)?.is_none() {
                    let (graph, text) = read(&code, path).map_err(HealError::of_dependency)?;
                    let earlier = earlier
                        .as_ref()
                        .map(|index| index.file(path))
                        .transpose()?
                        .flatten();
                    inputs.push(Input {
                        key,
                        graph,
                        text,
                        earlier: earlier.map(|(flow, _)| flow),
                    });
                }
            }
            job.pace.progress.advance_by(round.len() - inputs.len());
            parallel::for_each(
                &inputs,
                Extractor::default,
                |extractor, input| {
                    let analysis =
                        extractor.analyse(&input.graph, &input.text, input.earlier.as_ref());
                    (PackedFlow::new(&analysis.flow), analysis.analysed_functions)
                },
                |input, (packed, count)| {
                    made.push((input.key, packed?));
                    analysed_functions += count;
                    job.pace.step()
                },
            )?;
            extracted_files += made.len();
            drafts.put(made.into_iter())?;
        }
        drop((code, earlier));
        self.0.commit(&backlog, job.previous, "", |transaction| {
            for (path, stamp) in &backlog.to_make {
                let lost =
                    || StoreError::Failed("a record was lost as soon as it was stored".to_owned());
                transaction.put_flow(
                    path,
                    stamp,
                    drafts.get(&draft_key(path, stamp))?.ok_or_else(lost)?,
                )?;
            }
            Ok(())
        })?;
        Ok(Work {
            extracted_files,
            analysed_functions: Some(analysed_functions),
            ..Work::default()
        })
    }
}

fn read(code: &SqliteCodeGraph, path: &Name) -> graph::Result<(FileGraph, String)> {
    let found = code
        .file_graphs(std::slice::from_ref(path))?
        .pop()
        .zip(code.source(path)?);
    found.ok_or_else(|| StoreError::Damaged(format!("{path} is listed and has no records")))
}

impl Target for CpgTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Basis;
    type View = FlowIndex;

    fn class(&self) -> Class {
        Class::Cpg
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError> {
        Ok(match self.0.open()? {
            // Another version's records may not even decode.
            Found::Stored(_, revision) if revision.extractor != extract::FINGERPRINT => {
                Found::OtherFormat
            }
            found => found,
        })
    }

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Basis>, HealError> {
        let code = self.code()?;
        self.0.compare(stored, &[&code.0], || inputs(&code))
    }

    fn discard(&self) -> Result<(), HealError> {
        self.0.discard()
    }

    fn refresh(&self, job: Job<'_, Basis>) -> Result<Refreshed, HealError> {
        let drafts = self.drafts_path();
        if drafts.exists() && (self.0.is_forced() || Cache::is_damaged(&drafts)) {
            Transaction::remove_store(&drafts)?;
        }
        let work = self.build(&job, &drafts)?;
        drop(Transaction::remove_store(&drafts));
        Ok(Refreshed {
            work,
            warning: None,
        })
    }

    fn tidy(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        self.0.tidy(stored, basis)
    }

    fn view(&self, stored: Self::Stored, _: Option<Basis>) -> FlowIndex {
        FlowIndex(stored)
    }
}
