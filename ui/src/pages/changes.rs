//! What the work tree or a branch changes and breaks, and the tests to run.

use maud::{Markup, html};
use query::commands::affected_tests::{AffectedTests, AffectedTestsCommand};
use query::commands::impact::ImpactCommand;
use query::{Broken, Change, ChangeKind, Impact, Page, Subject};

use crate::address::{self, Address};
use crate::asking::{Asker, Result, Trouble, page};
use crate::frame::View;
use crate::parts::layout::{card, command, figures, heading, list_card, nothing, pager};
use crate::parts::rows;
use crate::parts::text::{amount, prose, short_name, text};

const ROWS_PER_PAGE: usize = 40;

pub(super) async fn changes(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let base = address.get("base").trim();
    let revision = if base.is_empty() { "HEAD" } else { base };
    let shown = page(address.number("offset"), ROWS_PER_PAGE);
    let tests = AffectedTestsCommand::new(Subject::of_diff(revision));
    let (impact, tests) = tokio::join!(
        asker.ask::<Impact>(ImpactCommand::of_diff(revision), shown),
        asker.ask::<AffectedTests>(tests, Page::default()),
    );
    let lead = html! {
        @if base.is_empty() { "What is not committed yet." }
        @else if base.contains("..") { "The commits of " code { (text(base)) } "." }
        @else { "All since this branch left " code { (text(base)) } ", committed or not." }
    };
    // The form stays, so that a revision that is mistyped can be mended.
    let findings = match (impact, tests) {
        (Ok(impact), Ok(tests)) => findings(address, &impact, &tests),
        (Err(Trouble::Unavailable(why)), _) if !base.is_empty() => {
            nothing("This can't be compared", &prose(&why.to_string()))
        }
        (Err(trouble), _) | (_, Err(trouble)) => return Err(trouble),
    };
    let content = html! {
        (heading("Changes", &lead))
        form.fields action="/ui/changes" {
            label for="base" { "Compare with" }
            input #base name="base" value=(base) placeholder="main, or A..B" spellcheck="false";
            button.button { "Compare" }
            @if !base.is_empty() { a href="/ui/changes" { "Only the work tree" } }
        }
        (findings)
    };
    Ok(View::new("Changes", content))
}

fn findings(address: &Address, impact: &Impact, tests: &AffectedTests) -> Markup {
    let dependents = &impact.matches.list;
    let test_count = tests.matches.list.total;
    if impact.change_count
        + impact.broken_count
        + impact.unread_count
        + dependents.total
        + test_count
        == 0
    {
        let advice = html! { "Edit a file, and this page follows. To see a whole branch, compare with its base." };
        return nothing("No code has changed", &advice);
    }
    let longest = [
        impact.change_count,
        impact.broken_count,
        impact.untested_count,
        dependents.total,
    ];
    html! {
        (figures(&[
            ("Changed symbols", impact.change_count, "plain"),
            ("Broken uses", impact.broken_count, "bad"),
            ("Dependents", dependents.total, "plain"),
            ("Test files", test_count, "plain"),
            ("Untested changes", impact.untested_count, "warn"),
        ]))
        div.alarming { (list_card("Broken", &impact.broken, impact.broken_count, broken)) }
        (commands(tests))
        div.columns {
            div {
                (list_card("Changed", &impact.changes, impact.change_count, change))
                (list_card("Depends on it", &dependents.results, dependents.total, rows::dependent))
            }
            div {
                (list_card("No test reaches", &impact.untested, impact.untested_count, rows::symbol))
                (test_files(tests, ROWS_PER_PAGE))
                (list_card("Docs to reread", &impact.docs, impact.doc_count, rows::doc))
                (list_card("Plans to reread", &impact.plans, impact.plan_count, rows::mentioner))
                (list_card("Unresolved uses", &impact.unresolved, impact.unresolved_count, rows::unresolved))
                (list_card("Unread files", &impact.unread, impact.unread_count, rows::unread))
            }
        }
        (pager(address, "offset", ROWS_PER_PAGE, longest.into_iter().max().unwrap_or(0)))
    }
}

fn broken(broken: &Broken) -> Markup {
    html! {
        div.row { span { (prose(&broken.why)) } (rows::place(&broken.path, broken.line)) }
        (rows::quote(&broken.text))
    }
}

fn change(change: &Change) -> Markup {
    let tone = match change.change {
        ChangeKind::Added => "good",
        ChangeKind::Deleted => "bad",
        ChangeKind::Body => "busy",
        ChangeKind::Cosmetic => "faint",
        _ => "warn",
    };
    let name = text(short_name(&change.id, &change.path));
    let is_gone = change.change == ChangeKind::Deleted;
    html! {
        div.row {
            (rows::kind_icon(change.kind))
            @if is_gone { del.name { (name) } } @else { a.name href=(address::symbol(&change.id)) { (name) } }
            span.tag.(tone) { (change.change.name()) }
            @if is_gone { span.place { (text(&change.path)) } } @else { (rows::place(&change.path, change.line)) }
        }
        @if let Some(was) = &change.was { p.why { "It was " code { (text(was)) } } }
    }
}

fn commands(tests: &AffectedTests) -> Markup {
    let lines = html! { @for one in &tests.commands { (command(&one.shell_line())) } };
    html! { @if !tests.commands.is_empty() { (card("Run the tests", None, &lines)) } }
}

fn test_files(tests: &AffectedTests, most: usize) -> Markup {
    let files = &tests.matches.list.results;
    list_card(
        "Test files",
        &files[..files.len().min(most)],
        files.len(),
        rows::test_file,
    )
}

/// The tests that a change to one symbol can affect.
pub(super) async fn tests(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let id = address.get("id");
    let question = AffectedTestsCommand::new(Subject::of_symbol(id));
    let tests: AffectedTests = asker.ask(question, Page::default()).await?;
    if let Some(names) = tests.matches.suggestions {
        return Err(Trouble::NoMatch(names));
    }
    let lead = html! {
        (tests.matches.list.total) " of " (amount(tests.test_file_count, "test file")) " can reach "
        a href=(address::symbol(id)) { (text(id)) } "."
    };
    let content =
        html! { (heading("Tests", &lead)) (commands(&tests)) (test_files(&tests, usize::MAX)) };
    Ok(View::new(format!("Tests of {id}"), content))
}
