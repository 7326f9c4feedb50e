//! `impact` and `path` as text.

use query::{Chain, Impact, counted};

use super::writer::{BOLD, DIM, Writer};
use super::{code, plans};

pub fn chain(out: &mut Writer<'_>, chain: &Chain) {
    for step in &chain.matches.list.results {
        code::call(out, step, false);
    }
    match &chain.end {
        Some(end) => code::symbol(out, end).end(),
        None if chain.matches.suggestions.is_some() => code::ending(out, &chain.matches),
        None => out.line("No chain of resolved calls leads there."),
    }
}

fn section<T>(
    out: &mut Writer<'_>,
    title: &str,
    items: &[T],
    total: usize,
    write: impl Fn(&mut Writer<'_>, &T),
) {
    if total > 0 {
        out.gap();
        out.put(BOLD, title).end();
        items.iter().for_each(|item| write(out, item));
        out.page_end(items.len(), total);
    }
}

pub fn impact(out: &mut Writer<'_>, impact: &Impact) {
    if impact.target_count + impact.deleted_count == 0 {
        match impact.matches.suggestions {
            Some(_) => code::ending(out, &impact.matches),
            None => out.line("No code has changed."),
        }
    }
    section(
        out,
        "Changed",
        &impact.targets,
        impact.target_count,
        |out, hit| code::symbol(out, hit).end(),
    );
    section(
        out,
        "Deleted",
        &impact.deleted,
        impact.deleted_count,
        |out, old| out.line(&old.id),
    );
    let callers = &impact.matches.list;
    section(
        out,
        "Depends on it",
        &callers.results,
        callers.total,
        |out, call| code::caller(out, call, true),
    );
    section(
        out,
        "Tests to run",
        &impact.tests,
        impact.test_count,
        |out, hit| code::symbol(out, hit).end(),
    );
    section(
        out,
        "Docs to reread",
        &impact.docs,
        impact.doc_count,
        |out, page| plans::touch(out, page).end(),
    );
    section(
        out,
        "Plans to reread",
        &impact.plans,
        impact.plan_count,
        plans::mentioner,
    );
    if impact.unresolved_count > 0 {
        out.gap();
        let count = counted(impact.unresolved_count, "call");
        out.put(
            DIM,
            &format!("{count} by such a name could not be followed; `callers` lists them"),
        )
        .end();
    }
}
