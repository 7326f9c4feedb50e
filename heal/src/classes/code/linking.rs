//! The second half of a code refresh: link each file that changed, or read something that did.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use extract::{Declaration, Declarations, Declared, Facts, Linker};
use graph::sqlite::{Blob, CodeWriter, DeclarationTable, Linking, PackedLinks};
use graph::{Name, StoreError};
use staleness::parallel;

use crate::entry::Monitor;
use crate::error::HealError;
use crate::progress::Phase;

/// Threads take files in batches, so that they seldom wait for the store, and still share the work evenly.
const LARGEST_BATCH: usize = 16;
const FEWEST_BATCHES: usize = 64;

/// The store, shared by the linking threads.
struct Shared<'a> {
    writer: Mutex<&'a mut CodeWriter>,
    loaded: Option<Arc<DeclarationTable>>,
    /// The linker takes a failed lookup for a miss, so the failure waits here and ends the refresh.
    failure: OnceLock<StoreError>,
}

impl<'a> Shared<'a> {
    fn writer(&self) -> MutexGuard<'_, &'a mut CodeWriter> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_lookup(&self, key: u64) -> graph::Result<Vec<Declared>> {
        let mut found = Vec::new();
        let mut add = |path: &Name, declarations: Vec<Declaration>| {
            found.extend(declarations.into_iter().map(|one| (path.clone(), one)));
        };
        if let Some(loaded) = &self.loaded {
            for row in loaded.get(key) {
                let (path, declarations) = row?;
                add(path, declarations);
            }
        } else {
            let rows = self.writer().declarations(key)?;
            for (path, blob) in rows {
                add(&path, blob.unpack()?);
            }
        }
        Ok(found)
    }

    fn link(&self, linker: &mut Linker<'_>, paths: &[Name]) -> graph::Result<Vec<PackedLinks>> {
        let stored = {
            let writer = self.writer();
            Vec::from_iter(paths.iter().map(|path| writer.facts(path)))
        };
        let link = |(path, stored): (&Name, graph::Result<Option<Blob>>)| {
            let lacks_facts = || StoreError::Damaged(format!("{path} has no facts"));
            let facts: Facts = stored?.ok_or_else(lacks_facts)?.unpack()?;
            let full = linker.link_in_full(path, &facts);
            let packed = PackedLinks::new(&full.linked.links, &full.linked.lookups)?;
            packed.with_details(&full.details, &full.reach)
        };
        paths.iter().zip(stored).map(link).collect()
    }
}

impl Declarations for Shared<'_> {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        self.try_lookup(key).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            Vec::new()
        })
    }
}

/// Links the files that `writer` asks for, and returns how many they were.
pub(super) fn link_affected(
    writer: &mut CodeWriter,
    monitor: Monitor<'_>,
) -> Result<usize, HealError> {
    let Linking {
        paths,
        declarations,
    } = writer.files_to_link()?;
    monitor.progress.begin(Phase::Linking, paths.len());
    let shared = Shared {
        loaded: declarations,
        writer: Mutex::new(writer),
        failure: OnceLock::new(),
    };
    let batch_size = (paths.len() / FEWEST_BATCHES).clamp(1, LARGEST_BATCH);
    let batches: Vec<_> = paths.chunks(batch_size).collect();
    parallel::for_each(
        &batches,
        || Linker::new(&shared),
        |linker, batch| shared.link(linker, batch),
        |batch, links| -> Result<(), HealError> {
            for (path, links) in batch.iter().zip(links?) {
                shared.writer().put_links(path, &links)?;
                monitor.step()?;
            }
            Ok(())
        },
    )?;
    match shared.failure.into_inner() {
        Some(error) => Err(error.into()),
        None => Ok(paths.len()),
    }
}
