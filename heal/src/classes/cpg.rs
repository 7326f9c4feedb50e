//! The `cpg` class: control and data flow.

use std::path::Path;

use extract::Extractor;
use graph::flow::FileFlow;
use graph::sqlite::{
    Cache, CacheKey, FileStamp, FlowIndex, PackedFlow, Revision, Snapshot, SqliteCodeGraph,
    Transaction,
};
use graph::{CodeGraph, FileGraph, Name, StoreError};
use staleness::{Class, Digest, Work, parallel};

use super::derived::{Backlog, Basis, DerivedStore, Heads, Stamps, content_stamps};
use crate::entry::{Check, Comparison, Found, Job, Monitor, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::CODE_FINGERPRINT;
use crate::progress::Phase;
use crate::workspace::Workspace;

/// Each round is kept when it ends, so a build that is killed loses at most this many files.
const FILES_PER_ROUND: usize = 200;

pub(super) struct CpgTarget<'a> {
    store: DerivedStore<'a>,
}

/// A file's record depends on its text, and on what its calls are tied to.
fn inputs(code: &SqliteCodeGraph) -> graph::Result<Stamps> {
    let mut stamps = content_stamps(&code.0, extract::has_flow)?;
    for (path, [_, links]) in code.digests()? {
        if let Some(stamp) = stamps.get_mut(&path) {
            for (byte, other) in stamp.iter_mut().zip(links.to_le_bytes()) {
                *byte ^= other;
            }
        }
    }
    Ok(stamps)
}

fn draft_key(path: &str, stamp: &FileStamp) -> CacheKey {
    Digest::of(&[CODE_FINGERPRINT.as_bytes(), stamp, path.as_bytes()].concat()).0
}

/// One file to analyse.
struct Input {
    key: CacheKey,
    graph: FileGraph,
    text: String,
    earlier: Option<FileFlow>,
}

impl Input {
    fn read(
        code: &SqliteCodeGraph,
        earlier: Option<&FlowIndex>,
        path: &Name,
        key: CacheKey,
    ) -> Result<Self, HealError> {
        let (graph, text) = graph_and_text(code, path).map_err(HealError::of_dependency)?;
        let earlier = match earlier {
            Some(index) => index.file(path)?.map(|(flow, _)| flow),
            None => None,
        };
        Ok(Self {
            key,
            graph,
            text,
            earlier,
        })
    }
}

fn graph_and_text(code: &SqliteCodeGraph, path: &Name) -> graph::Result<(FileGraph, String)> {
    let graph = code.file_graphs(std::slice::from_ref(path))?.pop();
    let found = graph.zip(code.source(path)?);
    found.ok_or_else(|| StoreError::Damaged(format!("{path} is listed and has no records")))
}

/// Analyses `inputs` into `drafts`, and returns how many functions were new.
fn analyse(inputs: &[Input], drafts: &mut Cache, monitor: Monitor<'_>) -> Result<usize, HealError> {
    let mut made = Vec::new();
    let mut analysed_functions = 0;
    parallel::for_each(
        inputs,
        Extractor::default,
        |extractor, input| {
            let analysis = extractor.analyse(&input.graph, &input.text, input.earlier.as_ref());
            (PackedFlow::new(&analysis.flow), analysis.analysed_functions)
        },
        |input, (packed, count)| {
            made.push((input.key, packed?));
            analysed_functions += count;
            monitor.step()
        },
    )?;
    drafts.put(made.into_iter())?;
    Ok(analysed_functions)
}

impl<'a> CpgTarget<'a> {
    pub fn new(workspace: &'a Workspace, heads_in_use: Heads) -> Self {
        let store = DerivedStore {
            workspace,
            class: Class::Cpg,
            fingerprint: CODE_FINGERPRINT.to_owned(),
            heads_in_use,
        };
        Self { store }
    }

    fn code(&self) -> Result<SqliteCodeGraph, HealError> {
        self.store.source(Class::Code).map(SqliteCodeGraph)
    }

    /// Makes a draft of each record that is missing or outdated.
    fn draft(
        &self,
        job: &Job<'_, Basis>,
        drafts_path: &Path,
    ) -> Result<(Backlog, Cache, Work), HealError> {
        let code = self.code()?;
        let basis = Basis::of(&[(Class::Code, &code.0)]);
        let stamps = inputs(&code).map_err(HealError::of_dependency)?;
        let backlog = self.store.backlog(job, basis, stamps)?;
        let earlier = self.store.reusable(job)?.map(FlowIndex);
        // A few files are analysed again sooner than they are kept on disk.
        let mut drafts = if backlog.to_make.len() > FILES_PER_ROUND {
            Cache::open(drafts_path)?
        } else {
            Cache::in_memory()?
        };
        let progress = job.monitor.progress;
        progress.begin(Phase::Analysing, backlog.to_make.len());
        let mut extracted_files = 0;
        let mut analysed_functions = 0;
        for round in backlog.to_make.chunks(FILES_PER_ROUND) {
            let mut inputs = Vec::new();
            for (path, stamp) in round {
                let key = draft_key(path, stamp);
                if drafts.get::<PackedFlow>(&key)?.is_none() {
                    inputs.push(Input::read(&code, earlier.as_ref(), path, key)?);
                }
            }
            progress.advance_by(round.len() - inputs.len());
            analysed_functions += analyse(&inputs, &mut drafts, job.monitor)?;
            extracted_files += inputs.len();
        }
        let work = Work {
            extracted_files,
            analysed_functions: Some(analysed_functions),
            ..Work::default()
        };
        Ok((backlog, drafts, work))
    }

    fn build(&self, job: &Job<'_, Basis>, drafts_path: &Path) -> Result<Work, HealError> {
        let (backlog, drafts, work) = self.draft(job, drafts_path)?;
        let lost = || StoreError::Failed("a record was lost as soon as it was stored".to_owned());
        self.store
            .commit(&backlog, job.previous, "", |transaction| {
                for (path, stamp) in &backlog.to_make {
                    let flow = drafts.get(&draft_key(path, stamp))?.ok_or_else(lost)?;
                    transaction.put_flow(path, stamp, flow)?;
                }
                Ok(())
            })?;
        Ok(work)
    }
}

impl Target for CpgTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Basis;
    type View = FlowIndex;

    fn class(&self) -> Class {
        Class::Cpg
    }

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        Ok(match self.store.open(check)? {
            // Another version's records may not even decode.
            Found::Stored(_, revision) if self.store.is_from_other_version(&revision) => {
                Found::OtherFormat
            }
            found => found,
        })
    }

    fn compare(&self, stored: &Self::Stored, _: Check) -> Result<Comparison<Basis>, HealError> {
        let code = self.code()?;
        self.store
            .compare(stored, &[(Class::Code, &code.0)], || inputs(&code))
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, job: Job<'_, Basis>) -> Result<Refreshed, HealError> {
        let drafts = self.store.workspace.state.store("cpg-drafts");
        if drafts.exists() && (job.is_forced || Cache::is_damaged(&drafts)) {
            Transaction::remove_store(&drafts)?;
        }
        let work = self.build(&job, &drafts)?;
        if let Err(error) = Transaction::remove_store(&drafts) {
            tracing::debug!(%error, "the drafts of the cpg are left behind");
        }
        Ok(work.into())
    }

    fn store_new_keys(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        self.store.store_new_heads(stored, basis)
    }

    fn view(&self, stored: Self::Stored, _: Option<Basis>) -> FlowIndex {
        FlowIndex(stored)
    }
}
