//! Which commits to a file really touched a symbol or a range of lines in it.

use std::collections::{BTreeMap, HashMap};
use std::convert::Infallible;
use std::ops::Range;
use std::rc::Rc;

use extract::Extractor;
use graph::{DocumentEdge, Name};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};
use staleness::{decode_text, parallel};

use crate::objects::Objects;
use crate::{Commit, Repository};

/// The commits to an edge's target, to be narrowed to those that touched what the edge names.
#[derive(Debug)]
pub struct Question<'a> {
    /// The edge.
    pub edge: &'a DocumentEdge,
    /// The page's last commit. Line numbers are those of the target as it was then.
    pub page_commit: &'a Commit,
    /// The later commits to the target.
    pub commits: Vec<&'a Commit>,
}

/// Narrows each question's commits. Returns how many questions were left as they were, because a
/// version of their file could not be read, as in a partial clone.
pub fn narrow(repository: &Repository, questions: &mut [&mut Question<'_>]) -> usize {
    let submodules = repository.submodules().unwrap_or_default();
    let mut unanswered = 0;
    let mut by_target = BTreeMap::<&Name, Vec<usize>>::new();
    for (position, question) in questions.iter().enumerate() {
        let edge = question.edge;
        let names_a_part = !edge.symbols.is_empty() || !edge.ranges.is_empty();
        if !names_a_part || question.commits.is_empty() {
            continue;
        }
        // The versions of such a file are not this repository's.
        if submodules
            .iter()
            .any(|submodule| submodule.inner_path(&edge.target).is_some())
        {
            unanswered += 1;
        } else {
            by_target.entry(&edge.target).or_default().push(position);
        }
    }
    let mut verdicts = Vec::new();
    let Ok(()) = parallel::for_each(
        &Vec::from_iter(by_target),
        || (Objects::of(repository), Extractor::default()),
        |(objects, extractor), (target, positions)| {
            let mut file = FileHistory {
                objects,
                extractor,
                path: target,
                by_revision: HashMap::new(),
                by_object: HashMap::new(),
            };
            let mut found = Vec::new();
            for &position in positions {
                found.push((position, file.touching(questions[position])));
            }
            found
        },
        |_, found| {
            verdicts.extend(found);
            Ok::<(), Infallible>(())
        },
    );
    for (position, verdict) in verdicts {
        match verdict {
            Some(touched) => {
                let mut touched = touched.into_iter();
                questions[position]
                    .commits
                    .retain(|_| touched.next().unwrap_or(true));
            }
            None => unanswered += 1,
        }
    }
    unanswered
}

/// One version of a file. It is empty where the file didn't exist.
#[derive(Default)]
struct Version {
    lines: Vec<String>,
    symbols: HashMap<Name, Range<usize>>,
}

impl Version {
    fn text_of(&self, symbol: &Name) -> Option<&[String]> {
        self.lines.get(self.symbols.get(symbol)?.clone())
    }

    fn diff(&self, newer: &Self) -> Vec<DiffOp> {
        capture_diff_slices(Algorithm::Myers, &self.lines, &newer.lines)
    }
}

struct FileHistory<'a, 'r> {
    objects: &'a mut Objects<'r>,
    extractor: &'a mut Extractor,
    path: &'a str,
    by_revision: HashMap<String, Rc<Version>>,
    by_object: HashMap<String, Rc<Version>>,
}

impl FileHistory<'_, '_> {
    fn at(&mut self, revision: &str) -> Option<Rc<Version>> {
        if let Some(known) = self.by_revision.get(revision) {
            return Some(Rc::clone(known));
        }
        let name = format!("{revision}:{}{}", self.objects.repository.prefix, self.path);
        let (id, bytes) = self.objects.read(&name).ok()?.unwrap_or_default();
        let version = self.by_object.entry(id).or_insert_with(|| {
            let text = decode_text(&bytes);
            let source = self
                .extractor
                .extract(self.path, &text)
                .and_then(|file| file.source);
            let symbols = source.into_iter().flat_map(|source| source.symbols);
            Rc::new(Version {
                symbols: symbols
                    .map(|symbol| {
                        let lines = symbol.start_line as usize - 1..symbol.end_line as usize;
                        (symbol.id.symbol, lines)
                    })
                    .collect(),
                lines: text.lines().map(str::to_owned).collect(),
            })
        });
        self.by_revision
            .insert(revision.to_owned(), Rc::clone(version));
        Some(Rc::clone(version))
    }

    /// For each commit of `question`, whether it touched what the edge names.
    fn touching(&mut self, question: &Question<'_>) -> Option<Vec<bool>> {
        let edge = question.edge;
        let when_written = if edge.ranges.is_empty() {
            Rc::default()
        } else {
            self.at(&question.page_commit.sha)?
        };
        let touches = |commit: &&Commit| {
            let before = self.at(&format!("{}^", commit.sha))?;
            let after = self.at(&commit.sha)?;
            // The log says that this commit touched the file, so one of the two must be there.
            if before.lines.is_empty() && after.lines.is_empty() {
                return None;
            }
            let touches_a_range = || {
                let drift = when_written.diff(&before);
                let change = before.diff(&after);
                edge.ranges.iter().any(|&(first, last)| {
                    let as_written = (first as usize).saturating_sub(1)..last as usize;
                    is_touched(&carried_over(as_written, &drift), &change)
                })
            };
            let touches_a_symbol = edge
                .symbols
                .iter()
                .any(|id| before.text_of(id) != after.text_of(id));
            Some(touches_a_symbol || (!edge.ranges.is_empty() && touches_a_range()))
        };
        question.commits.iter().map(touches).collect()
    }
}

/// Where the lines of `range` are after `changes`. Replaced lines become their replacement.
fn carried_over(range: Range<usize>, changes: &[DiffOp]) -> Range<usize> {
    let mut parts = changes.iter().filter_map(|change| {
        let (tag, old, new) = change.as_tag_tuple();
        let shared = old.start.max(range.start)..old.end.min(range.end);
        match tag {
            _ if shared.is_empty() => None,
            DiffTag::Equal => {
                Some(new.start + shared.start - old.start..new.start + shared.end - old.start)
            }
            _ => Some(new),
        }
    });
    match parts.next() {
        Some(first) => first.start..parts.next_back().map_or(first.end, |last| last.end),
        None => range,
    }
}

/// Whether `changes` alter a line of `range`, or insert between two of them.
fn is_touched(range: &Range<usize>, changes: &[DiffOp]) -> bool {
    let altered = changes
        .iter()
        .filter(|change| change.tag() != DiffTag::Equal);
    altered
        .map(DiffOp::old_range)
        .any(|old| old.start < range.end && range.start < old.end)
}
