//! Reads old versions of files, and remembers what they define.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::rc::Rc;

use extract::{Extractor, FileKind};
use graph::{Name, NodeId};
use history::{BlobId, BlobReader, CommitId, FileChange, Timeline};
use rustc_hash::{FxHashMap, FxHashSet};
use staleness::parallel;

use super::kept::{Definition, Learned};
use super::words::{WordFilter, digest, likeness};
use crate::code::last_name;

/// As for git, a file was renamed if half of it lives on.
const LEAST_LIKENESS: f64 = 0.5;

/// One version of a file: its path and its content.
pub(super) type FileVersion<'a> = (&'a str, BlobId);

/// One version of a source file.
pub(super) struct Source<'a> {
    pub file: FileVersion<'a>,
    /// `None` if it can't be read.
    pub words: Option<WordFilter>,
}

/// The repository's past, read on demand.
pub(super) struct Past<'a> {
    pub timeline: &'a Timeline,
    pub learned: Learned,
    /// Whether `learned` has gained something that is worth saving.
    pub has_learned: bool,
    /// The versions that git could not give.
    pub missing: FxHashSet<BlobId>,
    /// How many reads have failed. An answer is not remembered if this rose while it was worked out.
    pub failed_reads: usize,
    /// The changes in the work tree.
    pub uncommitted: Rc<[(&'a str, FileChange)]>,
    /// How many of today's files have a name, by its digest.
    pub present_names: FxHashMap<u64, usize>,
    /// The names whose earlier meaning was not looked for, because so many files have them.
    pub widespread_names: BTreeSet<String>,
    /// Every path that ever was, by each of its parts. It is filled when it is first needed.
    pub paths_by_part: FxHashMap<&'a str, Vec<&'a str>>,
    /// The keys in `learned.edits` of the lines as they are today.
    pub present_lines: FxHashSet<(CommitId, u64)>,
    reader: BlobReader<'a>,
    outlines: FxHashMap<(BlobId, Name), Rc<[Definition]>>,
    sources: FxHashMap<CommitId, Rc<[Source<'a>]>>,
}

pub(super) fn is_source(path: &str) -> bool {
    extract::classify(path) == Some(FileKind::Source)
}

/// `text` without the layout that a formatter may change.
pub(super) fn squeezed(text: &str) -> String {
    let packed: String = text.split_ascii_whitespace().collect();
    packed.replace(",)", ")").replace('\'', "\"")
}

impl<'a> Past<'a> {
    pub fn new(timeline: &'a Timeline, reader: BlobReader<'a>, learned: Learned) -> Self {
        Self {
            timeline,
            learned,
            has_learned: false,
            missing: FxHashSet::default(),
            failed_reads: 0,
            uncommitted: timeline.changes_in(timeline.tip()).into(),
            present_names: FxHashMap::default(),
            widespread_names: BTreeSet::new(),
            paths_by_part: FxHashMap::default(),
            present_lines: FxHashSet::default(),
            reader,
            outlines: FxHashMap::default(),
            sources: FxHashMap::default(),
        }
    }

    /// Drops the edits of lines that no page has any more. All pages must have been blamed.
    pub fn forget_old_lines(&mut self) {
        self.learned
            .edits
            .retain(|key, _| self.present_lines.contains(key));
    }

    /// What has been learned, without what is about uncommitted files.
    pub fn into_learned(self) -> Learned {
        let mut learned = self.learned;
        let is_committed = |blob: &BlobId| self.timeline.is_committed(*blob);
        learned.words.retain(|blob, _| is_committed(blob));
        learned.definitions.retain(|key, _| is_committed(&key.0));
        learned.heads.retain(|key, _| is_committed(&key.0));
        learned
    }

    /// Whether to remember an answer about `commit` that was begun at `failed_reads`.
    pub fn should_remember(&mut self, commit: CommitId, failed_reads: usize) -> bool {
        let is_lasting = commit != self.timeline.tip() && failed_reads == self.failed_reads;
        self.has_learned |= is_lasting;
        is_lasting
    }

    pub fn text(&mut self, blob: BlobId) -> Option<String> {
        if !self.missing.contains(&blob)
            && let Some(text) = self.reader.text(blob)
        {
            return Some(text);
        }
        self.missing.insert(blob);
        self.failed_reads += 1;
        None
    }

    /// The words of `blob`. `None` if it can't be read.
    fn words(&mut self, blob: BlobId) -> Option<WordFilter> {
        if let Some(filter) = self.learned.words.get(&blob) {
            return Some(filter.clone());
        }
        let filter = WordFilter::of(&self.text(blob)?);
        self.has_learned |= self.timeline.is_committed(blob);
        self.learned.words.insert(blob, filter.clone());
        Some(filter)
    }

    /// Whether `blob` has the function head `signature`, whatever its layout. This needs no parse.
    pub fn has_head(&mut self, blob: BlobId, signature: &str) -> Option<bool> {
        let key = (blob, digest(signature));
        if let Some(known) = self.learned.heads.get(&key) {
            return Some(*known);
        }
        let text = self.text(blob)?;
        let has_head = text.contains(signature) || squeezed(&text).contains(&squeezed(signature));
        self.has_learned |= self.timeline.is_committed(blob);
        self.learned.heads.insert(key, has_head);
        Some(has_head)
    }

    /// The source files at `commit`.
    pub fn sources_at(&mut self, commit: CommitId) -> Rc<[Source<'a>]> {
        if let Some(known) = self.sources.get(&commit) {
            return Rc::clone(known);
        }
        let mut sources = Vec::new();
        for (path, blob) in self.timeline.files_at(commit) {
            if is_source(path) {
                sources.push(Source {
                    file: (path, blob),
                    words: self.words(blob),
                });
            }
        }
        Rc::clone(self.sources.entry(commit).or_insert(sources.into()))
    }

    /// All that `file` defines. `None` if it can't be read.
    pub fn outline(&mut self, (path, blob): FileVersion<'_>) -> Option<Rc<[Definition]>> {
        let key = (blob, Name::from(path));
        if let Some(known) = self.outlines.get(&key) {
            return Some(Rc::clone(known));
        }
        let outline: Rc<[Definition]> = parse(path, self.text(blob)?).into();
        self.outlines.insert(key, Rc::clone(&outline));
        Some(outline)
    }

    /// The symbols of `file` that are called `name`. `None` if it can't be read.
    pub fn definitions(&mut self, file: FileVersion<'_>, name: &str) -> Option<Vec<Definition>> {
        let (path, blob) = file;
        if !self.words(blob)?.may_have(digest(name)) {
            return Some(Vec::new());
        }
        let key = (blob, Name::from(path), Name::from(name));
        if let Some(known) = self.learned.definitions.get(&key) {
            return Some(known.clone());
        }
        let outline = self.outline(file)?;
        let namesakes = outline.iter().filter(|one| one.symbol.name == name);
        let namesakes: Vec<_> = namesakes.cloned().collect();
        self.has_learned |= self.timeline.is_committed(blob);
        self.learned.definitions.insert(key, namesakes.clone());
        Some(namesakes)
    }

    /// The symbol `node` as `blob` defines it, if it does and can be read.
    pub fn definition(&mut self, node: &NodeId, blob: BlobId) -> Option<Definition> {
        let namesakes = self.definitions((&node.path, blob), last_name(node))?;
        namesakes.into_iter().find(|one| one.symbol.id == *node)
    }

    /// Whether `node` is there when its file has the content `blob`. `None` if that is unknown.
    pub fn holds(&mut self, blob: Option<BlobId>, node: &NodeId) -> Option<bool> {
        let Some(blob) = blob else {
            return Some(false);
        };
        if node.is_file() {
            return Some(true);
        }
        let namesakes = self.definitions((&node.path, blob), last_name(node))?;
        Some(namesakes.iter().any(|one| one.symbol.id == *node))
    }

    /// Whether the file, folder or symbol `node` is there at `commit`. `None` if that is unknown.
    pub fn exists(&mut self, node: &NodeId, commit: CommitId) -> Option<bool> {
        let timeline = self.timeline;
        if node.path.ends_with('/') {
            let mut inside = timeline.paths(&node.path);
            return Some(inside.any(|path| timeline.blob_at(path, commit).is_some()));
        }
        self.holds(timeline.blob_at(&node.path, commit), node)
    }

    /// The one of `candidates` that is `file` under another path, if any is.
    pub fn counterpart<'c>(
        &mut self,
        file: FileVersion<'_>,
        candidates: &[FileVersion<'c>],
    ) -> Option<FileVersion<'c>> {
        let (path, blob) = file;
        let mut candidates = candidates.to_vec();
        // Of equal files, the one whose path ends most alike is meant.
        candidates.sort_by_key(|(other, _)| {
            let pairs = other.bytes().rev().zip(path.bytes().rev());
            std::cmp::Reverse(pairs.take_while(|(left, right)| left == right).count())
        });
        if let Some(same) = candidates.iter().find(|(_, other)| *other == blob) {
            return Some(*same);
        }
        candidates
            .retain(|(other, _)| graph::paths::extension(other) == graph::paths::extension(path));
        if candidates.is_empty() {
            return None;
        }
        let text = self.text(blob)?;
        let lines = distinct_lines(&text);
        let mut best = None;
        let mut to_beat = LEAST_LIKENESS.next_down();
        for candidate in candidates {
            let Some(other) = self.text(candidate.1) else {
                continue;
            };
            let likeness = likeness(&lines, &distinct_lines(&other));
            if likeness > to_beat {
                to_beat = likeness;
                best = Some(candidate);
            }
        }
        best
    }
}

/// The lines of `text` that are more than punctuation.
fn distinct_lines(text: &str) -> FxHashSet<&str> {
    let lines = text.lines().map(str::trim);
    lines.filter(|line| line.len() > 3).collect()
}

/// Parses on a worker, whose stack is deep enough for any file.
fn parse(path: &str, text: String) -> Vec<Definition> {
    let mut outline = Vec::new();
    let Ok(()) = parallel::for_each(
        &[text],
        Extractor::default,
        |extractor, text| definitions_in(extractor, path, text).unwrap_or_default(),
        |_, definitions| {
            outline = definitions;
            Ok::<(), Infallible>(())
        },
    );
    outline
}

fn definitions_in(extractor: &mut Extractor, path: &str, text: &str) -> Option<Vec<Definition>> {
    let (extraction, digests) = extractor.extract_to_compare(path, text)?;
    let symbols = extraction.source?.symbols;
    let mut of_members = FxHashMap::<Name, (u64, Vec<Name>)>::default();
    let mut definitions = Vec::new();
    // Members come after their parents, so this order has them summed up in time.
    for (mut symbol, own) in symbols.into_iter().zip(digests.symbols).rev() {
        let (members, mut words) = of_members.remove(&symbol.id.symbol).unwrap_or_default();
        let code = own.code.wrapping_add(members);
        words.extend(own.words);
        let (sum, names) = of_members.entry(symbol.parent.clone()).or_default();
        *sum = sum.wrapping_add(digest((&symbol.name, code)));
        names.push(symbol.name.clone());
        symbol.doc = String::new();
        definitions.push(Definition {
            symbol,
            code,
            words,
        });
    }
    definitions.reverse();
    Some(definitions)
}
