//! Calls and other uses as results.

use graph::{Confidence, EdgeKind};
use schemars::JsonSchema;
use serde::Serialize;

use super::gaps::{Unread, UnresolvedSite, write_terse_unseen, write_unread, write_unresolved};
use super::symbols::{Hit, write_targets, write_terse_targets};
use crate::page::{Matches, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::text::{BOLD, DIM, PLAIN, Writer};

const LINES_SHOWN: usize = 5;

/// A caller or callee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Call {
    /// The symbol at the other end.
    #[serde(flatten)]
    pub hit: Hit,
    /// The file that the calls are written in.
    pub call_path: String,
    /// The lines of the calls: the first hundred.
    pub call_lines: Vec<u32>,
    /// The text of those lines.
    pub call_text: Vec<String>,
    /// How many lines have such a call.
    pub call_count: usize,
    /// How the surest of the calls was resolved.
    pub confidence: Confidence,
    /// How many calls away from a target it is.
    pub depth: usize,
    /// The ids of the symbols, one step nearer to the target, that it was reached from.
    pub via: Vec<String>,
    /// Whether it only calls a trait's, interface's or base class's method, and so may run another
    /// implementation.
    pub dispatch: bool,
    /// The ids of such methods that it calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub through: Vec<String>,
    /// The definition that is called belongs to another platform, `#if` branch or `cfg`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub other_build: bool,
}

/// The callers or callees of a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Calls {
    /// One result for each symbol.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The definitions that the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// For `callers`: where a target is passed, stored or registered rather than called. This list
    /// and those below are paged like the results.
    pub other_uses: Vec<Use>,
    /// How many of those there are.
    pub other_use_count: usize,
    /// For `callers`, the uses of that name that are tied to nothing; for `callees`, the calls that
    /// the targets make and that are tied to nothing.
    pub unresolved: Vec<UnresolvedSite>,
    /// How many of those there are.
    pub unresolved_count: usize,
    /// The files that have the name in them, and that the graph doesn't describe.
    pub unread: Vec<Unread>,
    /// How many of those there are.
    pub unread_count: usize,
    /// With `--format`, the results as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

/// A symbol or file that uses, implements or imports something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Use {
    /// The symbol or file.
    #[serde(flatten)]
    pub hit: Hit,
    /// How it relates to the target.
    pub relations: Vec<EdgeKind>,
    /// The file that the uses are written in.
    pub use_path: String,
    /// The lines of the uses: the first hundred.
    pub use_lines: Vec<u32>,
    /// The text of those lines.
    pub use_text: Vec<String>,
    /// How many lines have such a use.
    pub use_count: usize,
    /// How the surest of the uses was resolved.
    pub confidence: Confidence,
    /// How many steps away from a target it is.
    pub depth: usize,
}

/// The references, implementations or importers of something.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Uses {
    /// One result for each symbol or file.
    #[serde(flatten)]
    pub matches: Matches<Use>,
    /// What the name or path matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// The uses of that name that are tied to nothing. This list and the next are paged like the
    /// results.
    pub unresolved: Vec<UnresolvedSite>,
    /// How many of those there are.
    pub unresolved_count: usize,
    /// The files that have the name in them, and that the graph doesn't describe.
    pub unread: Vec<Unread>,
    /// How many of those there are.
    pub unread_count: usize,
}

entry!(Call, hit.mark.repo);
entry!(Use, hit.mark.repo);

/// Writes what qualifies a result, in brackets, and ends its line.
fn write_remarks(
    out: &mut Writer<'_>,
    mut remarks: Vec<String>,
    confidence: Confidence,
    depth: usize,
) {
    if confidence == Confidence::Inferred {
        remarks.push("inferred".to_owned());
    }
    if depth > 1 {
        remarks.push(format!("depth {depth}"));
    }
    if !remarks.is_empty() {
        out.put(DIM, &format!("  ({})", remarks.join(", ")));
    }
    out.end();
}

fn write_lines(out: &mut Writer<'_>, path: &str, numbers: &[u32], text: &[String], count: usize) {
    for (number, text) in numbers.iter().zip(text).take(LINES_SHOWN) {
        out.put(PLAIN, "    ")
            .place(path, *number)
            .line(&format!("  {text}"));
    }
    if count > LINES_SHOWN {
        out.note(&format!("    and {} more", count - LINES_SHOWN));
    }
}

/// Writes a user of something in the terse form: its id, its `remarks`, the lines of its uses, and
/// the text of the first.
fn write_terse_user(
    out: &mut Writer<'_>,
    hit: &Hit,
    remarks: &[String],
    (path, numbers, count): (&str, &[u32], usize),
    text: &[String],
) {
    let mut lines: Vec<_> = numbers
        .iter()
        .take(LINES_SHOWN)
        .map(u32::to_string)
        .collect();
    if count > lines.len() {
        lines.push(format!("+{}", count - lines.len()));
    }
    let mut place = lines.join(",");
    if path != hit.mark.path {
        place = format!("{path}:{place}");
    }
    if !remarks.is_empty() {
        place = format!("({}) {place}", remarks.join(", "));
    }
    let quote = text.first().map_or("", String::as_str);
    out.entry(hit.mark.stale, &hit.id, &place, quote).end();
}

impl Call {
    /// Writes it as a line of the terse form, with the text of its first call if it `quotes`.
    pub(crate) fn write_terse(&self, out: &mut Writer<'_>, quotes: bool) {
        let mut remarks = Vec::new();
        if self.depth > 1 {
            remarks.push(format!("depth {}", self.depth));
        }
        if self.hit.possible || self.dispatch {
            remarks.push("possible".to_owned());
        }
        if self.other_build {
            remarks.push("other build".to_owned());
        }
        let lines = (&*self.call_path, &*self.call_lines, self.call_count);
        let text = if quotes { &*self.call_text } else { &[] };
        write_terse_user(out, &self.hit, &remarks, lines, text);
    }

    /// Writes the symbol at the other end, on one line. Its distance is only worth giving with the
    /// way there.
    pub(crate) fn write_symbol(&self, out: &mut Writer<'_>, shows_way: bool) {
        let mut remarks = Vec::new();
        if shows_way {
            remarks.push(format!("via {}", self.via.join(" and ")));
        }
        if self.dispatch {
            remarks.push(format!("dispatched through {}", self.through.join(" and ")));
        }
        if self.other_build {
            remarks.push("other build".to_owned());
        }
        if let Some(why) = &self.hit.why {
            remarks.push(format!("possible: {why}"));
        }
        let depth = if shows_way { self.depth } else { 1 };
        write_remarks(self.hit.write(out), remarks, self.confidence, depth);
    }

    /// Writes the symbol, and the lines of its calls.
    pub(crate) fn write(&self, out: &mut Writer<'_>, shows_way: bool) {
        self.write_symbol(out, shows_way);
        let path = &self.call_path;
        write_lines(
            out,
            path,
            &self.call_lines,
            &self.call_text,
            self.call_count,
        );
    }
}

impl Use {
    fn write_terse(&self, out: &mut Writer<'_>) {
        let lines = (&*self.use_path, &*self.use_lines, self.use_count);
        write_terse_user(out, &self.hit, &[], lines, &self.use_text);
    }

    pub(crate) fn write(&self, out: &mut Writer<'_>) {
        let relations = self.relations.iter().map(|kind| kind.name().to_owned());
        write_remarks(
            self.hit.write(out),
            relations.collect(),
            self.confidence,
            self.depth,
        );
        write_lines(
            out,
            &self.use_path,
            &self.use_lines,
            &self.use_text,
            self.use_count,
        );
    }
}

impl Report for Calls {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram {
            return out.lines(diagram);
        }
        write_targets(out, &self.targets, self.target_count);
        for call in &self.matches.list.results {
            call.write(out, self.target_count > 1 || call.depth > 1);
        }
        out.matches_end(&self.matches);
        if self.other_use_count > 0 {
            out.blank_line();
            out.put(BOLD, "Other uses").end();
            for found in &self.other_uses {
                found.write(out);
            }
            out.page_end(self.other_uses.len(), self.other_use_count);
        }
        write_unresolved(out, &self.unresolved, self.unresolved_count);
        write_unread(out, &self.unread, self.unread_count);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        write_terse_targets(out, &self.targets, self.target_count);
        for call in &self.matches.list.results {
            call.write_terse(out, true);
        }
        out.terse_list_end(&self.matches.list, self.matches.suggestions.as_deref());
        let others = &self.other_uses;
        out.terse_section("other uses", others, self.other_use_count, Use::write_terse);
        let unresolved = (&*self.unresolved, self.unresolved_count);
        write_terse_unseen(out, unresolved, (&self.unread, self.unread_count));
    }
}

impl Tag for Calls {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.other_uses.tag(repo);
        self.unresolved.tag(repo);
        self.unread.tag(repo);
    }
}

impl Join for Calls {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
        self.other_uses.extend(other.other_uses);
        self.other_use_count += other.other_use_count;
        self.unread.extend(other.unread);
        self.unread_count += other.unread_count;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
        pager.cut("other_uses", &mut self.other_uses, self.other_use_count);
        pager.cut("unresolved", &mut self.unresolved, self.unresolved_count);
        pager.cut("unread", &mut self.unread, self.unread_count);
    }
}

impl Report for Uses {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        write_targets(out, &self.targets, self.target_count);
        for found in &self.matches.list.results {
            found.write(out);
        }
        out.matches_end(&self.matches);
        write_unresolved(out, &self.unresolved, self.unresolved_count);
        write_unread(out, &self.unread, self.unread_count);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        write_terse_targets(out, &self.targets, self.target_count);
        for found in &self.matches.list.results {
            found.write_terse(out);
        }
        out.terse_list_end(&self.matches.list, self.matches.suggestions.as_deref());
        let unresolved = (&*self.unresolved, self.unresolved_count);
        write_terse_unseen(out, unresolved, (&self.unread, self.unread_count));
    }
}

impl Tag for Uses {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.unresolved.tag(repo);
        self.unread.tag(repo);
    }
}

impl Join for Uses {
    fn append(&mut self, other: Self) {
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
        self.unread.extend(other.unread);
        self.unread_count += other.unread_count;
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
        pager.cut("unresolved", &mut self.unresolved, self.unresolved_count);
        pager.cut("unread", &mut self.unread, self.unread_count);
    }
}
