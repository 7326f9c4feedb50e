//! What `impact` answers.

use graph::{Symbol, SymbolKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::Reader;
use crate::diff::{BrokenSite, Changes, SymbolChange};
use crate::failure::Result;
use crate::page::{List, Matches, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::results::changes::{Broken, Change, ChangeKind};
use crate::results::gaps::{
    Unread, UnresolvedSite, write_terse_unseen, write_unread, write_unresolved,
};
use crate::results::plans::{Mentioner, Touch};
use crate::results::relations::Call;
use crate::results::symbols::Hit;
use crate::text::{BOLD, DIM, PLAIN, Writer, code_span};

/// A symbol that a diff removes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Deleted {
    /// The id that it had.
    pub id: String,
    /// Its name.
    pub name: String,
    /// What it was.
    pub kind: SymbolKind,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

/// What a change touches. Each list is paged like the results, and has its own count.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Impact {
    /// What calls or uses the change: the certain ones, nearest first, and then the possible ones.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The symbols that were named, or that the diff edits or adds: the first fifty.
    pub targets: Vec<Hit>,
    /// How many those are.
    pub target_count: usize,
    /// Each symbol that the diff changes, with what it does to it.
    pub changes: Vec<Change>,
    /// How many those are.
    pub change_count: usize,
    /// The uses that worked before the diff and no longer do.
    pub broken: Vec<Broken>,
    /// How many those are.
    pub broken_count: usize,
    /// The symbols that the diff edits or adds, and that no test can reach.
    pub untested: Vec<Hit>,
    /// How many those are.
    pub untested_count: usize,
    /// The symbols that are gone under their old id: deleted, renamed or moved.
    pub deleted: Vec<Deleted>,
    /// How many those are.
    pub deleted_count: usize,
    /// The test cases that the change can affect, certain ones first. A file stands for cases that
    /// are no symbols, and a class for those that it inherits.
    pub tests: Vec<Hit>,
    /// How many those are.
    pub test_count: usize,
    /// The pages outside plans that mention the change or its direct callers.
    pub docs: Vec<Touch>,
    /// How many those are.
    pub doc_count: usize,
    /// The plan sections that do, open ones first.
    pub plans: Vec<Mentioner>,
    /// How many those are.
    pub plan_count: usize,
    /// The uses that have the name of a target and are tied to nothing. The likely ones are
    /// followed, to `possible` results.
    pub unresolved: Vec<UnresolvedSite>,
    /// How many those are.
    pub unresolved_count: usize,
    /// The changed files that can't be read as code, and then those that have a target's name.
    pub unread: Vec<Unread>,
    /// How many those are.
    pub unread_count: usize,
    /// With `--format markdown`, a summary for a pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    /// With `--format`, the results as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

entry!(Deleted, repo);

impl Deleted {
    pub(super) fn new(symbol: &Symbol) -> Self {
        Self {
            id: symbol.id.to_string(),
            name: symbol.name.to_string(),
            kind: symbol.kind,
            repo: None,
        }
    }
}

/// One page of the symbols that a diff changes.
pub(super) fn change_list(code: &Reader<'_>, changes: &Changes) -> List<Change> {
    let describe = |change: &SymbolChange| {
        let symbol = change.after.as_ref().or(change.before.as_ref())?;
        let mut was = None;
        if matches!(change.kind, ChangeKind::Renamed | ChangeKind::Moved) {
            was = change.before.as_ref().map(|old| old.id.to_string());
        }
        Some(Change {
            id: symbol.id.to_string(),
            name: symbol.name.to_string(),
            kind: symbol.kind,
            path: symbol.id.path.to_string(),
            line: symbol.line,
            change: change.kind,
            was,
            repo: None,
        })
    };
    code.page
        .cut(changes.symbols.iter().filter_map(describe).collect())
}

/// One page of the uses that a diff breaks.
pub(super) fn broken_list(code: &Reader<'_>, changes: &Changes) -> Result<List<Broken>> {
    let page = code.page.cut(changes.broken.iter().collect());
    page.convert(|page| {
        let sources = code.sources(page.iter().map(|broken| &broken.site.from.path))?;
        let describe = |broken: &&BrokenSite| {
            let BrokenSite { site, meant, now } = broken;
            Broken {
                path: site.from.path.to_string(),
                line: site.line,
                text: sources.line(&site.from.path, site.line),
                name: site.name.to_string(),
                user: site.from.to_string(),
                why: match now {
                    None => format!("`{meant}` is deleted"),
                    Some(now) if now != meant => format!("`{meant}` is now `{now}`"),
                    Some(_) => format!("`{meant}` can no longer be reached by this name"),
                },
                repo: None,
            }
        };
        Ok(page.iter().map(describe).collect())
    })
}

fn write_change(change: &Change, out: &mut Writer<'_>) {
    out.place(&change.path, change.line)
        .put(DIM, &format!("  {} ", change.kind.name()))
        .put(BOLD, &change.name);
    match &change.was {
        Some(was) => out.note(&format!("  ({}, was {was})", change.change.name())),
        None => out.note(&format!("  ({})", change.change.name())),
    }
}

fn write_broken(broken: &Broken, out: &mut Writer<'_>) {
    out.place(&broken.path, broken.line)
        .put(PLAIN, &format!("  {}", broken.text))
        .note(&format!("  ({})", broken.why));
}

fn write_hit(hit: &Hit, out: &mut Writer<'_>) {
    hit.end_with_doubt(hit.write(out));
}

/// Writes `items`, one page of `total`, under `title`. An empty list gets no title.
fn write_section<T>(
    out: &mut Writer<'_>,
    title: &str,
    (items, total): (&[T], usize),
    write: fn(&T, &mut Writer<'_>),
) {
    if total == 0 {
        return;
    }
    out.blank_line();
    out.put(BOLD, title).end();
    for item in items {
        write(item, out);
    }
    out.page_end(items.len(), total);
}

impl Report for Impact {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        if let Some(diagram) = &self.diagram {
            return out.lines(diagram);
        }
        if let Some(markdown) = &self.markdown {
            return out.lines(markdown);
        }
        if self.target_count + self.change_count + self.matches.list.total == 0 {
            match &self.matches.suggestions {
                Some(names) => out.no_match(names),
                None => out.line("No code has changed."),
            }
        }
        if self.change_count == 0 {
            write_section(
                out,
                "Changed",
                (&*self.targets, self.target_count),
                write_hit,
            );
        }
        write_section(
            out,
            "Changed",
            (&*self.changes, self.change_count),
            write_change,
        );
        write_section(
            out,
            "Broken",
            (&*self.broken, self.broken_count),
            write_broken,
        );
        let callers = (&*self.matches.list.results, self.matches.list.total);
        write_section(out, "Depends on it", callers, |call, out| {
            call.write_symbol(out, true);
        });
        let tests = (&*self.tests, self.test_count);
        write_section(out, "Tests to run", tests, write_hit);
        let untested = (&*self.untested, self.untested_count);
        write_section(out, "No test reaches", untested, write_hit);
        let docs = (&*self.docs, self.doc_count);
        write_section(out, "Docs to reread", docs, |page, out| {
            page.write(out).end();
        });
        let plans = (&*self.plans, self.plan_count);
        write_section(out, "Plans to reread", plans, Mentioner::write);
        write_unresolved(out, &self.unresolved, self.unresolved_count);
        write_unread(out, &self.unread, self.unread_count);
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        if let Some(names) = &self.matches.suggestions {
            return out.no_match(names);
        }
        let list = &self.matches.list;
        if self.target_count + self.change_count + list.total == 0 {
            out.line("No code has changed.");
        }
        if self.change_count == 0 {
            out.terse_section(
                "changed",
                &self.targets,
                self.target_count,
                Hit::write_terse,
            );
        }
        out.terse_section(
            "changed",
            &self.changes,
            self.change_count,
            |change, out| {
                out.line(&format!("{} {}", change.id, change.change.name()));
            },
        );
        out.terse_section("broken", &self.broken, self.broken_count, |broken, out| {
            out.line(&format!("{}:{} {}", broken.path, broken.line, broken.why));
        });
        out.terse_section("depends on it", &list.results, list.total, |call, out| {
            call.write_terse(out, false);
        });
        out.terse_section("tests", &self.tests, self.test_count, Hit::write_terse);
        out.terse_section(
            "untested",
            &self.untested,
            self.untested_count,
            Hit::write_terse,
        );
        out.terse_section("docs", &self.docs, self.doc_count, |page, out| {
            let place = format!("{}:{}", page.referrer, page.line);
            out.entry(page.mark.stale, &place, "", "").end();
        });
        out.terse_section("plans", &self.plans, self.plan_count, |mentioner, out| {
            let part = &mentioner.part;
            out.entry(part.mark.stale, &part.id, &part.status, "").end();
        });
        let unresolved = (&*self.unresolved, self.unresolved_count);
        write_terse_unseen(out, unresolved, (&self.unread, self.unread_count));
    }
}

impl Tag for Impact {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.changes.tag(repo);
        self.broken.tag(repo);
        self.untested.tag(repo);
        self.unresolved.tag(repo);
        self.unread.tag(repo);
        self.deleted.tag(repo);
        self.tests.tag(repo);
        self.docs.tag(repo);
        self.plans.tag(repo);
        if let Some(summary) = &mut self.markdown {
            let title = format!("## Impact in {}", code_span(repo));
            *summary = summary.replacen("## Impact", &title, 1);
        }
    }
}

impl Join for Impact {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
        self.deleted.extend(other.deleted);
        self.deleted_count += other.deleted_count;
        self.tests.extend(other.tests);
        self.test_count += other.test_count;
        self.docs.extend(other.docs);
        self.doc_count += other.doc_count;
        self.plans.extend(other.plans);
        self.plan_count += other.plan_count;
        self.changes.extend(other.changes);
        self.change_count += other.change_count;
        self.broken.extend(other.broken);
        self.broken_count += other.broken_count;
        self.untested.extend(other.untested);
        self.untested_count += other.untested_count;
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
        self.unread.extend(other.unread);
        self.unread_count += other.unread_count;
        if let (Some(summary), Some(more)) = (&mut self.markdown, other.markdown) {
            *summary += &format!("\n{more}");
        }
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
        pager.cut("deleted", &mut self.deleted, self.deleted_count);
        pager.cut("tests", &mut self.tests, self.test_count);
        pager.cut("docs", &mut self.docs, self.doc_count);
        pager.cut("plans", &mut self.plans, self.plan_count);
        pager.cut("changes", &mut self.changes, self.change_count);
        pager.cut("broken", &mut self.broken, self.broken_count);
        pager.cut("untested", &mut self.untested, self.untested_count);
        pager.cut("unresolved", &mut self.unresolved, self.unresolved_count);
        pager.cut("unread", &mut self.unread, self.unread_count);
    }
}
