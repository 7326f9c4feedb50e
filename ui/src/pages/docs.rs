//! Lines that have drifted, pages that have fallen behind, and the text of a page.

use maud::{Markup, html};
use query::commands::drift::{Drift, DriftCommand, DriftKind};
use query::commands::stale::StaleCommand;
use query::{List, StalePage, StaleReport, Unavailable};

use crate::address::{Address, LINES_PER_PAGE};
use crate::asking::{Asker, Result, Trouble, page as entries};
use crate::frame::View;
use crate::parts::layout::{card, heading, nothing, pager, sub_tabs};
use crate::parts::text::{amount, text};
use crate::parts::{code, rows};

const ROWS_PER_PAGE: usize = 50;
const COMMITS_SHOWN: usize = 3;
const SHORT_HASH: usize = 8;

fn head(address: &Address, lead: &str) -> Markup {
    html! {
        (heading("Docs", &html! { (lead) }))
        (sub_tabs(address, &[("Drift", "drift"), ("Stale pages", "stale")]))
    }
}

fn commit(hash: &str, subject: &str) -> Markup {
    html! { p.commit { code title=(hash) { (hash.get(..SHORT_HASH).unwrap_or(hash)) } " " (text(subject)) } }
}

pub(super) async fn drift(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let shown = entries(address.number("offset"), ROWS_PER_PAGE);
    let found: List<Drift> = asker.ask(DriftCommand::default(), shown).await?;
    let list = html! {
        ul.rows { @for one in &found.results { li { (drifted(one)) } } }
        (pager(address, "offset", ROWS_PER_PAGE, found.total))
    };
    let content = html! {
        (head(address, "Lines whose code has gone, moved or changed since they were written."))
        @if found.total == 0 {
            (nothing("Nothing has drifted", &html! { "Each mention that could be checked still holds." }))
        } @else {
            (card("Drifted lines", Some(found.total), &list))
        }
    };
    Ok(View::new("Drift", content))
}

fn drifted(drift: &Drift) -> Markup {
    let (tone, kind) = match drift.kind {
        DriftKind::Gone => ("bad", "gone"),
        DriftKind::TickedButGone => ("bad", "ticked, but gone"),
        DriftKind::Renamed => ("warn", "renamed"),
        DriftKind::Moved => ("warn", "moved"),
        DriftKind::Signature => ("busy", "new signature"),
        DriftKind::OpenButBuilt => ("good", "open, but built"),
        _ => ("", "drifted"),
    };
    html! {
        div.row {
            span.name { (text(&drift.mention)) }
            span.tag.(tone) { (kind) }
            @if let Some(now) = &drift.now { span.faint { "now " code { (text(now)) } } }
            (rows::stale_tag(&drift.mark))
            (rows::page_place(&drift.referrer, drift.line))
        }
        (rows::quote(&drift.text))
        @if let Some((old, new)) = drift.old_signature.as_ref().zip(drift.new_signature.as_ref()) {
            del.quote { (text(old)) }
            ins.quote { (text(new)) }
        }
        @match &drift.commit {
            Some(hash) => (commit(hash, drift.subject.as_deref().unwrap_or_default())),
            None => p.commit { "Not committed yet" },
        }
    }
}

pub(super) async fn stale(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let mut question = StaleCommand::default();
    question.by_page = true;
    let shown = entries(address.number("offset"), ROWS_PER_PAGE);
    let pages = asker.ask::<StaleReport>(question, shown).await?.list;
    let list = html! {
        ul.rows { @for one in &pages.results { li { (stale_page(one)) } } }
        (pager(address, "offset", ROWS_PER_PAGE, pages.total))
    };
    let content = html! {
        (head(address, "Pages whose code has had commits since they were last edited."))
        @if pages.total == 0 {
            (nothing("No page has fallen behind", &html! { "A page is listed once the code that it points at moves on without it." }))
        } @else {
            (card("Stale pages", Some(pages.total), &list))
        }
    };
    Ok(View::new("Stale pages", content))
}

fn stale_page(page: &StalePage) -> Markup {
    let touch = &page.touch;
    let others = page.edges.len().saturating_sub(1);
    html! {
        div.row {
            a.name href=(crate::address::page_line(&touch.referrer, touch.line)) {
                (text(&touch.referrer)) ":" (touch.line)
            }
            @if page.broken { span.tag.bad { "broken" } }
            @if page.score > 0 { span.tag.warn { (amount(page.score, "commit")) " behind" } }
            (rows::stale_tag(&touch.mark))
        }
        p.why {
            "It points at " code { (text(&touch.target)) }
            @if others > 0 { ", and at " (amount(others, "other stale target")) }
        }
        @for one in page.commits.iter().take(COMMITS_SHOWN) { (commit(&one.sha, &one.subject)) }
    }
}

/// A page or plan as it is written, so that a line of it can be pointed at.
pub(super) async fn page(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let path = address.get("path");
    let service = asker.service.clone();
    let wanted = path.to_owned();
    let read = tokio::task::spawn_blocking(move || service.indexed_page(&wanted)).await;
    let crashed = |error| Unavailable::new(format!("internal error: {error}"), "please report it");
    let answer = read
        .map_err(crashed)
        .flatten()
        .map_err(Trouble::Unavailable)?;
    asker.note(&answer);
    if answer.data.is_empty() {
        return Err(Trouble::NoMatch(Vec::new()));
    }
    let total = answer.data.lines().count();
    let skipped = address.number("skip").min(total);
    let lines = answer.data.lines().skip(skipped).take(LINES_PER_PAGE);
    let name = path.rsplit('/').next().unwrap_or(path);
    let content = html! {
        (heading(name, &text(path)))
        section.card.flush {
            h2 { "Text " span.count { (amount(total, "line")) } }
            (code::plain_text(skipped as u32 + 1, lines))
            (pager(address, "skip", LINES_PER_PAGE, total))
        }
    };
    Ok(View::new(name, content))
}
