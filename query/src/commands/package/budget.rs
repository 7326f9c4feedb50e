//! Chooses what of a package fits a size. Sizes are those of the Markdown itself, so none is a guess.

use std::collections::{BTreeMap, BTreeSet};

use heal::Package;
use heal::content::MentionedSymbol;

use super::markdown::write_package;
use crate::page::Page;
use crate::results::search::SearchHit;
use crate::text::Writer;

/// The parts that say where the work stands may take one in this many bytes before the items do.
const ORIENTATION_SHARE: usize = 10;
/// An entry that doesn't fit ends its list if less than one in this many bytes is free. If more is
/// free, then the entry is large, and those after it are tried.
const FULL_SHARE: usize = 20;
/// Each entry that is passed over costs a search.
const MOST_PASSED_OVER: usize = 16;

/// All that the Markdown of a package is written from.
pub(super) struct Contents {
    pub package: Package,
    pub similar: Option<Vec<SearchHit>>,
}

/// A list whose entries are kept or cut one by one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Goal,
    Blockers,
    Related,
    Items,
    Criteria,
    Symbols,
    /// The callers and tests of each symbol.
    Users,
    Sources,
    Callees,
    Unresolved,
    Files,
    Docs,
    Similar,
    Sections,
}

/// The positions of the entries that are kept.
#[derive(Clone, Default)]
struct Selection(BTreeSet<(Part, usize)>);

struct Fitter<'a> {
    whole: &'a Contents,
    kept: Selection,
    bytes: usize,
}

/// As much of `whole` as takes at most `bytes`, with the rest counted in `cut`.
pub(super) fn fit(whole: Contents, bytes: usize) -> Contents {
    if whole.size() <= bytes {
        return whole;
    }
    let package = &whole.package;
    let mut fitter = Fitter {
        whole: &whole,
        kept: Selection::default(),
        bytes,
    };
    let orientation = [
        (Part::Blockers, package.blockers.len()),
        (Part::Goal, 1),
        (Part::Related, package.related.as_ref().map_or(0, Vec::len)),
    ];
    let mut named = Vec::new();
    let mut background = Vec::new();
    for (position, symbol) in package.symbols.iter().enumerate() {
        if symbol.background {
            background.push(position);
        } else {
            named.push(position);
        }
    }

    fitter.bytes = bytes.min(fitter.size() + bytes / ORIENTATION_SHARE);
    for (part, count) in orientation {
        fitter.add_list(part, count);
    }
    fitter.bytes = bytes;
    let has_items = fitter.add_list(Part::Items, package.open_items.len());
    let has_symbols = fitter.add(Part::Symbols, &named);
    // Nothing else may stand where an open item or a symbol that one names is missing.
    if has_items && has_symbols {
        for (part, count) in orientation {
            fitter.add_list(part, count);
        }
        fitter.add_list(Part::Criteria, package.success_criteria.len());
        let has_users = fitter.add(Part::Users, &named);
        fitter.add_list(Part::Unresolved, package.unresolved.len());
        fitter.add_list(Part::Files, package.files.len());
        if has_users {
            fitter.add(Part::Sources, &shortest_first(&package.symbols, &named));
            fitter.add(Part::Callees, &named);
            fitter.add(Part::Symbols, &background);
            fitter.add_list(Part::Docs, package.docs.len());
            fitter.add_list(Part::Similar, whole.similar.as_ref().map_or(0, Vec::len));
            fitter.add_list(Part::Sections, package.related_sections.len());
            fitter.add(Part::Users, &background);
            fitter.add(Part::Callees, &background);
        }
    }
    whole.select(&fitter.kept)
}

/// `positions` in the order that gives the most symbols their source.
fn shortest_first(symbols: &[MentionedSymbol], positions: &[usize]) -> Vec<usize> {
    let mut positions = positions.to_vec();
    positions.sort_by_key(|position| {
        let source = symbols[*position].source.as_ref();
        source.map_or(0, |source| source.text.len())
    });
    positions
}

impl Fitter<'_> {
    fn size(&self) -> usize {
        self.whole.select(&self.kept).size()
    }

    fn add_list(&mut self, part: Part, count: usize) -> bool {
        self.add(part, &Vec::from_iter(0..count))
    }

    /// Keeps those of the entries at `positions` that fit, and returns whether all did.
    fn add(&mut self, part: Part, positions: &[usize]) -> bool {
        let mut rest = positions;
        for passed_over in 0..MOST_PASSED_OVER {
            let count = self.longest_run(part, rest);
            self.kept.add(part, &rest[..count]);
            if count == rest.len() {
                return passed_over == 0;
            }
            if self.size() + self.bytes / FULL_SHARE > self.bytes {
                break;
            }
            rest = &rest[count + 1..];
        }
        false
    }

    /// How many entries from the start of `positions` fit beside those that are kept.
    fn longest_run(&self, part: Part, positions: &[usize]) -> usize {
        let fits = |count: usize| {
            let mut kept = self.kept.clone();
            kept.add(part, &positions[..count]);
            self.whole.select(&kept).size() <= self.bytes
        };
        // A whole list can be shorter than most of it, because it needs no line on what was cut.
        if fits(positions.len()) {
            return positions.len();
        }
        let mut fitting = 0;
        let mut too_many = positions.len();
        while fitting + 1 < too_many {
            let middle = fitting.midpoint(too_many);
            if fits(middle) {
                fitting = middle;
            } else {
                too_many = middle;
            }
        }
        fitting
    }
}

impl Selection {
    fn add(&mut self, part: Part, positions: &[usize]) {
        let entries = positions.iter().map(|position| (part, *position));
        self.0.extend(entries);
    }

    fn has(&self, part: Part, position: usize) -> bool {
        self.0.contains(&(part, position))
    }
}

/// Copies what is selected, and counts the rest.
struct Copier<'a> {
    kept: &'a Selection,
    cut: BTreeMap<String, usize>,
}

impl Copier<'_> {
    fn count(&mut self, name: &str, left_out: usize) {
        if left_out > 0 {
            let count = self.cut.entry(name.to_owned()).or_default();
            *count = count.saturating_add(left_out);
        }
    }

    fn list<T: Clone>(&mut self, part: Part, name: &str, all: &[T]) -> Vec<T> {
        let mut copied = Vec::new();
        for (position, entry) in all.iter().enumerate() {
            if self.kept.has(part, position) {
                copied.push(entry.clone());
            }
        }
        self.count(name, all.len() - copied.len());
        copied
    }

    fn symbols(&mut self, all: &[MentionedSymbol]) -> Vec<MentionedSymbol> {
        let mut copied = Vec::new();
        for (position, symbol) in all.iter().enumerate() {
            if !self.kept.has(Part::Symbols, position) {
                let name = if symbol.background {
                    "background_symbols"
                } else {
                    "symbols"
                };
                self.count(name, 1);
                continue;
            }
            let mut symbol = symbol.clone();
            if !self.kept.has(Part::Users, position) {
                self.count("callers", std::mem::take(&mut symbol.callers).len());
                self.count("tests", std::mem::take(&mut symbol.tests).len());
            }
            if !self.kept.has(Part::Callees, position) {
                self.count("callees", std::mem::take(&mut symbol.callees).len());
            }
            if !self.kept.has(Part::Sources, position) && symbol.source.is_some() {
                symbol.source = None;
                self.count("sources", 1);
            }
            copied.push(symbol);
        }
        copied
    }
}

impl Contents {
    /// The bytes of its Markdown.
    pub fn size(&self) -> usize {
        let mut out = Writer::new(false, "", Page::default());
        write_package(&mut out, &self.package, self.similar.as_deref());
        out.into_text().len()
    }

    fn select(&self, kept: &Selection) -> Self {
        let whole = &self.package;
        let mut copier = Copier {
            kept,
            cut: whole.cut.clone(),
        };
        let mut goal = String::new();
        if kept.has(Part::Goal, 0) {
            goal.clone_from(&whole.goal);
        } else {
            copier.count("characters", whole.goal.chars().count());
        }
        let similar = self.similar.as_ref();
        let similar = similar.map(|hits| copier.list(Part::Similar, "similar", hits));
        let related = whole.related.as_ref();
        let package = Package {
            plan: whole.plan.clone(),
            section: whole.section.clone(),
            goal,
            success_criteria: copier.list(
                Part::Criteria,
                "success_criteria",
                &whole.success_criteria,
            ),
            open_items: copier.list(Part::Items, "open_items", &whole.open_items),
            blockers: copier.list(Part::Blockers, "blockers", &whole.blockers),
            finished: whole.finished.clone(),
            related: related.map(|documents| copier.list(Part::Related, "related", documents)),
            files: copier.list(Part::Files, "files", &whole.files),
            symbols: copier.symbols(&whole.symbols),
            docs: copier.list(Part::Docs, "docs", &whole.docs),
            related_sections: copier.list(
                Part::Sections,
                "related_sections",
                &whole.related_sections,
            ),
            unresolved: copier.list(Part::Unresolved, "unresolved", &whole.unresolved),
            cut: copier.cut,
        };
        Self { package, similar }
    }
}
