//! Chooses the hits to show, shares the budget among them, and puts the text together.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use graph::{Edge, Name, NodeId, Symbol};
use ranking::LineMatcher;

use super::excerpt::{Outline, Source};
use super::{NAMED_HITS, Shown, lists, surroundings};
use crate::failure::Result;
use crate::plans::PlanReader;
use crate::search::{Found, Search};
use crate::text::printable;

/// A hit that scores this much below the best is seldom wanted, so it gets no room.
const WEAKEST_HIT: f64 = 6.0;
/// A report's best hit is often only where the fault shows, so this much more is allowed there.
const MORE_FOR_A_REPORT: f64 = 5.0;
/// The lists get at most one byte in this many.
const LISTS_SHARE: usize = 4;
/// The note on what is left out gets at most one byte in this many.
const NOTE_SHARE: usize = 16;
/// The shortest such note has room in this many bytes.
const SHORTEST_NOTE: usize = 160;
const NOTHING_FOUND: &str = "Nothing matches. Try other words, or a wider filter.\n";

/// How much to show.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub bytes: usize,
    /// The most hits.
    pub count: usize,
    pub stops_at_weak_hits: bool,
    /// How many better hits were passed over.
    pub offset: usize,
}

/// A hit whose source is to be shown.
struct Piece<'a> {
    found: &'a Found,
    heading: String,
    source: Source,
}

/// The text for `search`, and the hits whose source is in it.
pub(super) fn lay_out(
    search: &Search<'_>,
    plans: &PlanReader<'_>,
    wanted: Wanted,
) -> Result<(String, Vec<Shown>)> {
    if search.total == 0 {
        return Ok((NOTHING_FOUND.to_owned(), Vec::new()));
    }
    if search.found.is_empty() {
        let text = format!("All {} matches are before this offset.\n", search.total);
        return Ok((text, Vec::new()));
    }
    let note_room = (wanted.bytes / NOTE_SHARE).max(SHORTEST_NOTE);
    let room = wanted.bytes.saturating_sub(note_room);

    let mut chosen = &search.found[..strong_hit_count(search, wanted)];
    let (mut pieces, mut calls) = pieces_of(chosen, search, plans)?;
    // Hits are cut with each other in mind, so fewer of them are cut anew.
    while fitting_count(&pieces, room) < chosen.len() {
        chosen = &chosen[..fitting_count(&pieces, room)];
        (pieces, calls) = pieces_of(chosen, search, plans)?;
    }

    let listings = surroundings::listings(search, plans, &nodes_of(chosen), &calls)?;
    let spare = room - pieces.iter().map(Piece::least_size).sum::<usize>();
    let (lists, lacks_a_list) = lists::print(&listings, spare.min(room / LISTS_SHARE));
    let (mut text, shown) = print_sources(&pieces, room - lists.len());
    text += &lists;
    text += &note(
        search,
        &shown,
        lacks_a_list,
        wanted,
        wanted.bytes - text.len(),
    );
    Ok((text.trim_start().to_owned(), shown))
}

fn strong_hit_count(search: &Search<'_>, wanted: Wanted) -> usize {
    let found = &search.found;
    let length = f64::from(search.question.length());
    let weakest = found[0].hit.score - WEAKEST_HIT - MORE_FOR_A_REPORT * length;
    let is_strong = |found: &&Found| !wanted.stops_at_weak_hits || found.hit.score >= weakest;
    found
        .iter()
        .take(wanted.count)
        .take_while(is_strong)
        .count()
}

/// How many of the first `pieces` have room for at least one line each.
fn fitting_count(pieces: &[Piece<'_>], room: usize) -> usize {
    let mut used = 0;
    let fits = |piece: &&Piece<'_>| {
        used += piece.least_size();
        used <= room
    };
    pieces.iter().take_while(fits).count()
}

fn nodes_of(chosen: &[Found]) -> Vec<NodeId> {
    let nodes = chosen.iter().filter_map(|found| found.ranked.node());
    nodes.collect()
}

/// A piece for each of `chosen`, and the calls among them.
fn pieces_of<'a>(
    chosen: &'a [Found],
    search: &Search<'_>,
    plans: &PlanReader<'_>,
) -> Result<(Vec<Piece<'a>>, Vec<Edge>)> {
    let nodes = nodes_of(chosen);
    let calls = surroundings::calls_among(&plans.code, &nodes)?;
    let mut files = BTreeMap::<&Name, (String, Vec<Symbol>)>::new();
    let mut matcher = LineMatcher::new(&search.question);
    let mut pieces = Vec::new();
    for found in chosen {
        crate::stopping::check()?;
        let path = &found.ranked.path;
        let (text, symbols) = match files.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let graph = search.corpus.code_graph()?;
                let symbols = graph.symbols_in(std::slice::from_ref(path))?;
                new.insert((search.corpus.source(path)?, symbols))
            }
        };
        let outline = outline_of(found, symbols, &nodes, &calls);
        let hit = &found.hit;
        let tag = if hit.mark.stale { " [stale]" } else { "" };
        pieces.push(Piece {
            found,
            heading: format!("### {} ({}){tag}\n", printable(&hit.id), hit.kind),
            source: Source::new(text, &outline, &mut matcher),
        });
    }
    Ok((pieces, calls))
}

/// The outline of `found`, whose file has `symbols`. `shown` are all the nodes that are shown.
fn outline_of(found: &Found, symbols: &[Symbol], shown: &[NodeId], calls: &[Edge]) -> Outline {
    let mut outline = Outline {
        first: found.hit.line,
        name_line: found.hit.line,
        last: found.hit.end_line,
        pointed_line: found.ranked.pointed_line,
        ..Outline::default()
    };
    let Some(node) = found.ranked.node() else {
        return outline;
    };
    let own = symbols.iter().find(|symbol| symbol.id == node);
    if let Some(own) = own {
        outline.first = own.start_line;
        outline.doc_lines = own.doc.lines().map(|line| line.trim().to_owned()).collect();
    }
    let own_calls = calls.iter().filter(|call| call.from == node);
    outline.call_lines = own_calls.map(|call| call.line).collect();

    // A class or a file is shown as an outline, because its members are hits of their own.
    let is_outlined = own.is_none_or(|own| !own.kind.is_function());
    for inner in symbols {
        let is_inside = outline.name_line <= inner.start_line && inner.end_line <= outline.last;
        let is_member = inner.parent == node.symbol;
        let is_below = is_member || inner.parent.starts_with(&*node.symbol);
        if !is_inside || !is_below || inner.id == node {
            continue;
        }
        if is_member {
            outline.member_lines.insert(inner.line);
        }
        if shown.contains(&inner.id) || (is_outlined && inner.kind.is_function()) {
            outline.elsewhere.push(inner.line + 1..=inner.end_line);
        }
    }
    outline
}

impl Piece<'_> {
    fn file_heading(&self) -> String {
        format!("\n## {}\n", printable(&self.found.ranked.path))
    }

    /// The size of its headings, counted as if it were the first in its file.
    fn headings_size(&self) -> usize {
        self.file_heading().len() + self.heading.len()
    }

    fn least_size(&self) -> usize {
        self.headings_size() + self.source.least_size().min(self.source.whole_size())
    }
}

/// The bytes of `room` that each piece gets. A better one gets more, and what a short one doesn't
/// need goes to the others.
fn shares(pieces: &[Piece<'_>], room: usize) -> Vec<usize> {
    let mut shares: Vec<_> = pieces.iter().map(Piece::least_size).collect();
    let mut spare = room - shares.iter().sum::<usize>();
    let weight = |rank: usize| (rank as f64 + 2.0).recip();
    let mut lacks = Vec::new();
    for (rank, piece) in pieces.iter().enumerate() {
        let whole = piece.headings_size() + piece.source.whole_size();
        lacks.push((rank, whole - shares[rank]));
    }
    // Those that are soonest satisfied come first, so that all that they leave is passed on.
    let soonness = |(rank, lack): &(usize, usize)| *lack as f64 / weight(*rank);
    lacks.sort_by(|left, right| soonness(left).total_cmp(&soonness(right)));
    for (at, &(rank, lack)) in lacks.iter().enumerate() {
        let total: f64 = lacks[at..].iter().map(|(rank, _)| weight(*rank)).sum();
        let fair = (spare as f64 * weight(rank) / total) as usize;
        let given = lack.min(fair).min(spare);
        shares[rank] += given;
        spare -= given;
    }
    shares
}

/// The source of `pieces` within `room` bytes. Files come best first, and within one, lines in order.
fn print_sources(pieces: &[Piece<'_>], room: usize) -> (String, Vec<Shown>) {
    let mut excerpts = Vec::new();
    for (piece, share) in pieces.iter().zip(shares(pieces, room)) {
        excerpts.push(piece.source.excerpt(share - piece.headings_size()));
    }
    let path_of = |at: usize| &pieces[at].found.ranked.path;
    let mut order = Vec::from_iter(0..pieces.len());
    order.sort_by_key(|at| {
        let best_in_file = (0..pieces.len()).position(|other| path_of(other) == path_of(*at));
        (best_in_file, pieces[*at].found.hit.line)
    });
    let mut text = String::new();
    for of_file in order.chunk_by(|left, right| path_of(*left) == path_of(*right)) {
        text += &pieces[of_file[0]].file_heading();
        for at in of_file {
            text += &pieces[*at].heading;
            text += &excerpts[*at].text;
        }
    }

    let mut shown = Vec::new();
    for (piece, excerpt) in pieces.iter().zip(excerpts) {
        shown.push(Shown {
            hit: piece.found.hit.clone(),
            shown_lines: excerpt.parts,
            source_truncated: excerpt.is_cut,
        });
    }
    (text, shown)
}

/// Says within `room` bytes what is left out, and how to ask for it.
fn note(
    search: &Search<'_>,
    shown: &[Shown],
    lacks_a_list: bool,
    wanted: Wanted,
    room: usize,
) -> String {
    let mut lines = Vec::new();
    let next = wanted.offset.saturating_add(shown.len());
    if next < search.total {
        let more = search.total - next;
        lines.push(format!(
            "{more} lesser matches: ask with offset {next}, or `search`"
        ));
    }
    if shown.iter().any(|shown| shown.source_truncated) {
        lines.push("Lines marked …: `show ID`".to_owned());
    }
    if shown.is_empty() {
        lines.push("The best match: raise the budget".to_owned());
    } else if lacks_a_list {
        lines.push("Some lists: raise the budget".to_owned());
    }
    if !shown.is_empty() {
        lines.push("All callers and tests: `callers ID`, `affected-tests ID`".to_owned());
    }
    for found in search.found.iter().skip(shown.len()).take(NAMED_HITS) {
        lines.push(format!("Next: {}", printable(&found.hit.id)));
    }

    let mut note = "\n## Left out\n".to_owned();
    for line in &lines {
        if note.len() + line.len() >= room {
            break;
        }
        note += line;
        note.push('\n');
    }
    note
}
