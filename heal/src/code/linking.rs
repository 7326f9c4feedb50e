//! The second half of a code refresh: link each file that changed, or read something that did.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use extract::{Declaration, Declarations, Declared, Facts, Linker};
use graph::sqlite::{Blob, CodeWriter, PackedLinks};
use graph::{Name, StoreError};
use staleness::parallel;

use crate::target::Pace;
use crate::{HealError, Phase};

/// From this many files on, loading every declaration at once beats asking the store for each.
const MANY_FILES: usize = 150;

/// The store, shared by the linking threads.
struct Shared<'a> {
    writer: Mutex<&'a mut CodeWriter>,
    /// Every declaration, sorted by key, if they were loaded.
    loaded: Option<Vec<(u64, Name, Blob)>>,
    /// The linker takes a failed lookup for a miss, so the failure waits here and ends the refresh.
    failure: OnceLock<StoreError>,
}

impl<'a> Shared<'a> {
    fn writer(&self) -> MutexGuard<'_, &'a mut CodeWriter> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn try_lookup(&self, key: u64) -> graph::Result<Vec<Declared>> {
        let mut found = Vec::new();
        let mut add = |path: &Name, blob: &Blob| {
            let declarations = blob.unpack::<Vec<Declaration>>()?.into_iter();
            found.extend(declarations.map(|declaration| (path.clone(), declaration)));
            Ok::<(), StoreError>(())
        };
        if let Some(loaded) = &self.loaded {
            let from_key = &loaded[loaded.partition_point(|row| row.0 < key)..];
            let mut rows = from_key.iter().take_while(|row| row.0 == key);
            rows.try_for_each(|(_, path, blob)| add(path, blob))?;
        } else {
            let rows = self.writer().declarations(key)?;
            rows.iter().try_for_each(|(path, blob)| add(path, blob))?;
        }
        Ok(found)
    }

    fn link(&self, linker: &mut Linker<'_>, path: &Name) -> graph::Result<PackedLinks> {
        let stored = self.writer().facts(path)?;
        let lacks_facts = || StoreError::Damaged(format!("{path} has no facts"));
        let facts: Facts = stored.ok_or_else(lacks_facts)?.unpack()?;
        let linked = linker.link(path, &facts);
        PackedLinks::new(path, &linked.links, &linked.lookups)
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
pub(super) fn link_affected(writer: &mut CodeWriter, pace: Pace<'_>) -> Result<usize, HealError> {
    let paths = writer.files_to_link()?;
    pace.progress.begin(Phase::Linking, paths.len());
    let shared = Shared {
        loaded: (paths.len() >= MANY_FILES)
            .then(|| writer.all_declarations())
            .transpose()?,
        writer: Mutex::new(writer),
        failure: OnceLock::new(),
    };
    parallel::for_each(
        &paths,
        || Linker::new(&shared),
        |linker, path| shared.link(linker, path),
        |path, links| {
            shared.writer().put_links(path, &links?)?;
            pace.step()
        },
    )?;
    match shared.failure.into_inner() {
        Some(error) => Err(error.into()),
        None => Ok(paths.len()),
    }
}
