//! What `impact` answers.

use graph::{Symbol, SymbolKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::page::Matches;
use crate::report::{Extent, Join, MergeRule, Report, Tag, entry};
use crate::results::plans::{Mentioner, Touch};
use crate::results::relations::Call;
use crate::results::symbols::Hit;
use crate::text::{BOLD, Writer, counted};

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
    /// What calls or uses the change, nearest first.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The symbols that were named, or that the diff edits or adds: the first fifty.
    pub targets: Vec<Hit>,
    /// How many those are.
    pub target_count: usize,
    /// The symbols that the diff removes.
    pub deleted: Vec<Deleted>,
    /// How many those are.
    pub deleted_count: usize,
    /// The test code among the targets and results, nearest first.
    pub tests: Vec<Hit>,
    /// How much that is.
    pub test_count: usize,
    /// The pages outside plans that mention the change or its direct callers.
    pub docs: Vec<Touch>,
    /// How many those are.
    pub doc_count: usize,
    /// The plan sections that do, open ones first.
    pub plans: Vec<Mentioner>,
    /// How many those are.
    pub plan_count: usize,
    /// How many calls have the name of a target and are tied to nothing. They are not followed.
    pub unresolved_count: usize,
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
        if self.target_count + self.deleted_count == 0 {
            match &self.matches.suggestions {
                Some(names) => out.no_match(names),
                None => out.line("No code has changed."),
            }
        }
        let targets = (&*self.targets, self.target_count);
        write_section(out, "Changed", targets, |hit, out| hit.write(out).end());
        let deleted = (&*self.deleted, self.deleted_count);
        write_section(out, "Deleted", deleted, |old, out| out.line(&old.id));
        let callers = (&*self.matches.list.results, self.matches.list.total);
        write_section(out, "Depends on it", callers, |call, out| {
            call.write_symbol(out, true);
        });
        let tests = (&*self.tests, self.test_count);
        write_section(out, "Tests to run", tests, |hit, out| hit.write(out).end());
        let docs = (&*self.docs, self.doc_count);
        write_section(out, "Docs to reread", docs, |page, out| {
            page.write(out).end();
        });
        let plans = (&*self.plans, self.plan_count);
        write_section(out, "Plans to reread", plans, Mentioner::write);
        if self.unresolved_count > 0 {
            out.blank_line();
            let count = counted(self.unresolved_count, "call");
            out.note(&format!(
                "{count} by such a name could not be followed; `callers` lists them"
            ));
        }
    }
}

impl Tag for Impact {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.deleted.tag(repo);
        self.tests.tag(repo);
        self.docs.tag(repo);
        self.plans.tag(repo);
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
        self.unresolved_count += other.unresolved_count;
    }

    fn extent(&self) -> Extent {
        self.matches.extent()
    }
}
