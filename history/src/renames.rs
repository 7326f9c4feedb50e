//! Follows files through renames.
//!
//! Finding a rename needs the files' content, which is slow and which a partial clone lacks. So the
//! scan of the log looks for none, and git is asked only about the commits that add or delete a file
//! that is followed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{Commit, History, HistoryError, Repository};

/// The version of the kept renames. Those of another version are found again.
const FORMAT_VERSION: u32 = 1;
/// Each takes 41 bytes of a command line.
const COMMITS_PER_CALL: usize = 500;

#[derive(Debug, Serialize, Deserialize)]
struct Rename {
    from: String,
    to: String,
    /// Whether the content stayed the same.
    is_pure: bool,
}

/// The renames in the commits that have been asked about. A commit never changes, so they are kept.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Renames {
    version: u32,
    prefix: String,
    by_commit: BTreeMap<String, Vec<Rename>>,
}

/// One file's commits, under all the names that it has had.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Lineage<'h> {
    /// They are newest first.
    pub commits: Vec<&'h Commit>,
    /// The newest of them that did more than rename it.
    pub last_edit: Option<&'h Commit>,
    /// Its latest name, if its last commit renamed it.
    pub now: Option<String>,
}

/// Traces lineages as far as the known renames allow.
struct Tracer<'h, 'r> {
    history: &'h History,
    renames: &'r Renames,
    /// The commits that would have to be looked into to get further.
    unknown: BTreeSet<&'h str>,
}

fn position_of(commit: &&Commit) -> usize {
    commit.moment().1
}

impl<'h, 'r> Tracer<'h, 'r> {
    fn rename_in(
        &mut self,
        commit: &'h Commit,
        is_it: impl Fn(&Rename) -> bool,
    ) -> Option<&'r Rename> {
        let Some(renames) = self.renames.by_commit.get(&commit.sha) else {
            self.unknown.insert(&commit.sha);
            return None;
        };
        renames.iter().find(|rename| is_it(rename))
    }

    /// Each step goes strictly back or strictly forward in the log, so names in a circle end too.
    fn lineage(&mut self, path: &str, is_gone: bool) -> Lineage<'h> {
        let own = self.history.commits_to(path);
        let mut lineage = Lineage {
            commits: own.clone(),
            ..Lineage::default()
        };
        let mut pure_renames = Vec::new();

        let mut name = path;
        let mut first = own.iter().copied().min_by_key(position_of);
        while let Some(commit) = first
            && let Some(rename) = self.rename_in(commit, |rename| rename.to == name)
        {
            if rename.is_pure {
                pure_renames.push(commit);
            }
            name = &rename.from;
            let mut earlier = self.history.commits_to(name);
            earlier.retain(|other| position_of(other) < position_of(&commit));
            first = earlier.iter().copied().min_by_key(position_of);
            lineage.commits.extend(earlier);
        }

        let mut name = path;
        let mut last = own.iter().copied().max_by_key(position_of);
        while is_gone
            && let Some(commit) = last
            && let Some(rename) = self.rename_in(commit, |rename| rename.from == name)
        {
            name = &rename.to;
            let mut later = self.history.commits_to(name);
            later.retain(|other| position_of(other) > position_of(&commit));
            last = later.iter().copied().max_by_key(position_of);
            lineage.commits.extend(later);
            lineage.now = Some(name.to_owned());
        }

        lineage
            .commits
            .sort_by_key(|commit| Reverse(commit.moment()));
        lineage.commits.dedup();
        let mut commits = lineage.commits.iter().copied();
        lineage.last_edit = commits.find(|commit| !pure_renames.contains(commit));
        lineage
    }
}

impl History {
    /// The lineage of each of `paths`, which come with whether they are gone. What git says of
    /// renames is kept in the file `kept`, if that can be written.
    pub fn lineages<'p>(
        &self,
        repository: &Repository,
        kept: &Path,
        paths: &BTreeMap<&'p str, bool>,
    ) -> Result<BTreeMap<&'p str, Lineage<'_>>, HistoryError> {
        let mut renames = Renames::load(kept, &repository.prefix).unwrap_or_default();
        let mut has_learned = false;
        loop {
            let mut tracer = Tracer {
                history: self,
                renames: &renames,
                unknown: BTreeSet::new(),
            };
            let mut lineages = BTreeMap::new();
            for (path, is_gone) in paths {
                lineages.insert(*path, tracer.lineage(path, *is_gone));
            }
            let unknown = Vec::from_iter(tracer.unknown);
            if unknown.is_empty() {
                if has_learned {
                    renames.keep(kept, &repository.prefix);
                }
                return Ok(lineages);
            }
            for commits in unknown.chunks(COMMITS_PER_CALL) {
                renames.learn(repository, commits)?;
            }
            has_learned = true;
        }
    }
}

impl Renames {
    fn load(kept: &Path, prefix: &str) -> Option<Self> {
        let renames: Self = crate::kept::load(kept)?;
        (renames.version == FORMAT_VERSION && renames.prefix == prefix).then_some(renames)
    }

    fn keep(mut self, kept: &Path, prefix: &str) {
        self.version = FORMAT_VERSION;
        self.prefix = prefix.to_owned();
        crate::kept::save(kept, &self);
    }

    /// Asks git what each of `commits` renamed.
    fn learn(&mut self, repository: &Repository, commits: &[&str]) -> Result<(), HistoryError> {
        let show = |similarity| {
            let options = [
                "show",
                similarity,
                "--ignore-missing",
                "--diff-filter=R",
                "--name-status",
                "--no-ext-diff",
                "--no-textconv",
                "--no-color",
                "-z",
                "--format=%x00%H",
            ];
            repository.run(&[&options[..], commits, &["--"]].concat())
        };
        // Without the files' content, git can still tell that two have the same.
        let output = show("-M50%").or_else(|_| show("-M100%"))?;
        for commit in commits {
            self.by_commit.insert((*commit).to_owned(), Vec::new());
        }
        self.read(&output, &repository.prefix);
        Ok(())
    }

    /// Reads hashes, each followed by a status and two paths for each rename.
    fn read(&mut self, output: &str, prefix: &str) {
        let mut fields = output.split('\0');
        let mut commit = "";
        while let Some(field) = fields.next() {
            let field = field.trim();
            let Some(similarity) = field.strip_prefix('R') else {
                if !field.is_empty() {
                    commit = field;
                }
                continue;
            };
            let from = fields.next().and_then(|path| path.strip_prefix(prefix));
            let to = fields.next().and_then(|path| path.strip_prefix(prefix));
            if let Some((from, to)) = from.zip(to)
                && let Some(renames) = self.by_commit.get_mut(commit)
            {
                renames.push(Rename {
                    from: from.to_owned(),
                    to: to.to_owned(),
                    is_pure: similarity == "100",
                });
            }
        }
    }
}
