//! Links files among repositories, and keeps their edges.
//!
//! A file's edges rest on its own facts and on declarations alone. So they are kept under a digest
//! of the declarations of every repository that they can reach, and hold for as long as that does.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::SystemTime;

use extract::{Facts, FileTies, Linker};
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, File, Name, StoreError};
use serde::{Deserialize, Serialize};
use staleness::Digest;

use super::linking::Among;
use super::member::Member;
use super::packages::Packages;

#[derive(Default, Serialize, Deserialize)]
struct Kept {
    /// A digest of all else that the edges rest on.
    basis: String,
    /// Each file has the time at which it was parsed.
    files: BTreeMap<Name, (SystemTime, FileTies)>,
}

/// Some files of one repository, to be linked among others.
pub(super) struct Work<'a> {
    pub members: &'a [Member<'a>],
    pub packages: &'a Packages,
    pub user: usize,
    /// The repositories that their edges can reach.
    pub others: &'a BTreeSet<usize>,
    pub purpose: Purpose,
}

/// Which of a file's edges are wanted.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    Imports,
    Shapes,
}

impl Work<'_> {
    /// The ties of the files at `paths`. Only those that are not kept are linked.
    pub fn ties_of(
        &self,
        store: &SqliteCodeGraph,
        paths: BTreeSet<Name>,
    ) -> graph::Result<BTreeMap<Name, FileTies>> {
        let basis = self.basis()?;
        let place = self.place();
        let mut earlier = BTreeMap::new();
        if let Some(kept) = history::kept::load::<Kept>(&place)
            && kept.basis == basis
        {
            earlier = kept.files;
        }
        let mut kept = Kept {
            basis,
            files: BTreeMap::new(),
        };
        let mut unlinked = Vec::new();
        for file in store.files(&Vec::from_iter(paths))? {
            match earlier.remove(&file.path) {
                Some(entry) if entry.0 == file.indexed_at => {
                    kept.files.insert(file.path, entry);
                }
                _ => unlinked.push(file),
            }
        }
        if !unlinked.is_empty() {
            let repository = self.members[self.user].name;
            tracing::debug!(%repository, files = unlinked.len(), "linking among repositories");
            let among = Among::new(self.members, self.packages, self.user).meeting(self.others);
            let outcome = self.link(store, &among, unlinked, &mut kept);
            among.finish()?;
            // Work that was stopped is kept too, so that the next try gets further.
            history::kept::save(&place, &kept);
            outcome?;
        }
        let files = kept.files.into_iter();
        Ok(files.map(|(path, (_, ties))| (path, ties)).collect())
    }

    /// A digest of the declarations that the files can reach, and of who provides what.
    fn basis(&self) -> graph::Result<String> {
        let mut involved = vec![self.user];
        involved.extend(self.others);
        // The order in which repositories are named matters only where it decides who provides.
        involved.sort_by_key(|position| self.members[*position].name);
        let mut basis = heal::CODE_FINGERPRINT.to_owned();
        for position in involved {
            basis += self.packages.state_of(self.members, position)?;
        }
        Ok(Digest::of(basis.as_bytes()).to_string())
    }

    /// Repositories with no checkout share the state folder of the one that asks.
    fn place(&self) -> PathBuf {
        let member = &self.members[self.user];
        let name = Digest::of(member.name.as_bytes());
        let folder = member.code.workspace().state_folder();
        match self.purpose {
            Purpose::Imports => folder.join(format!("ties-{name}.bin")),
            Purpose::Shapes => folder.join(format!("shapes-{name}.bin")),
        }
    }

    fn link(
        &self,
        store: &SqliteCodeGraph,
        among: &Among<'_>,
        files: Vec<File>,
        kept: &mut Kept,
    ) -> graph::Result<()> {
        let mut linker = Linker::new(among);
        for file in files {
            crate::stopping::check()?;
            let facts = facts_of(store, &file.path)?;
            let ties = match self.purpose {
                Purpose::Imports => linker.ties(&file.path, &facts),
                Purpose::Shapes => linker.ties(&file.path, &facts.into_shapes()),
            };
            kept.files.insert(file.path, (file.indexed_at, ties));
        }
        Ok(())
    }
}

/// The facts of the source file at `path`.
pub(crate) fn facts_of(store: &SqliteCodeGraph, path: &str) -> graph::Result<Facts> {
    let lacks_facts = || StoreError::Damaged(format!("{path} has no facts"));
    store.facts(path)?.ok_or_else(lacks_facts)?.unpack()
}
