//! Headings, cards, figures and the links between the pages of a list.

use maud::{Markup, html};

use super::text::{number, text};
use crate::address::{self, Address};

/// A page's title, with a line under it.
pub(crate) fn heading(title: &str, lead: &Markup) -> Markup {
    html! { div.heading { h1 { (text(title)) } p.lead { (lead) } } }
}

/// The folders that lead to `path`, each as a link to its map.
pub(crate) fn folders_above(path: &str) -> Markup {
    html! {
        nav.crumbs aria-label="Folders" {
            a href=(address::map("")) { "Map" }
            @for (end, _) in path.match_indices('/') {
                @let folder = &path[..end];
                span aria-hidden="true" { "/" }
                a href=(address::map(folder)) { (text(folder.rsplit('/').next().unwrap_or(folder))) }
            }
        }
    }
}

/// A box with a title and perhaps a count.
pub(crate) fn card(title: &str, count: Option<usize>, content: &Markup) -> Markup {
    html! {
        section.card {
            h2 { (title) @if let Some(count) = count { " " span.count { (number(count)) } } }
            (content)
        }
    }
}

/// A card that lists `shown` of `total` entries. There is none for an empty list.
pub(crate) fn list_card<T>(
    title: &str,
    shown: &[T],
    total: usize,
    row: impl Fn(&T) -> Markup,
) -> Markup {
    let content = html! {
        ul.rows { @for entry in shown { li { (row(entry)) } } }
        @if shown.len() < total {
            p.more { (number(shown.len())) " of " (number(total)) " shown" }
        }
    };
    html! { @if total > 0 { (card(title, Some(total), &content)) } }
}

/// What a page says where it has nothing to list, and what the reader can do.
pub(crate) fn nothing(title: &str, advice: &Markup) -> Markup {
    html! { section.card.nothing { h2 { (title) } p { (advice) } } }
}

/// Large numbers side by side. Each has its label, and a class that colours it unless it is zero.
pub(crate) fn figures(all: &[(&str, usize, &str)]) -> Markup {
    html! {
        dl.figures {
            @for (label, count, tone) in all {
                div class=[(*count > 0).then_some(tone)] { dt { (label) } dd { (number(*count)) } }
            }
        }
    }
}

/// Links to the views that share a tab.
pub(crate) fn sub_tabs(current: &Address, views: &[(&str, &str)]) -> Markup {
    html! {
        nav.sub-tabs aria-label="Lists" {
            @for (name, view) in views {
                a href=(Address::of(view).url()) aria-current=[(current.view == *view).then_some("page")] {
                    (name)
                }
            }
        }
    }
}

/// Links to the pages before and after this one, of a list of `total` entries that shows `step`
/// at once. The `parameter` says how many to pass over.
pub(crate) fn pager(current: &Address, parameter: &str, step: usize, total: usize) -> Markup {
    let start = current.number(parameter);
    let end = total.min(start.saturating_add(step));
    let at = |start: usize| match start {
        0 => current.with(parameter, "").url(),
        _ => current.with(parameter, &start.to_string()).url(),
    };
    html! {
        @if start > 0 || end < total {
            div.pager {
                @if start > 0 { a.button href=(at(start.min(total).saturating_sub(step))) { "Previous" } }
                @if start < total { span { (number(start + 1)) "–" (number(end)) " of " (number(total)) } }
                @if end < total { a.button href=(at(end)) { "Next" } }
            }
        }
    }
}

/// A shell command with a button that copies it.
pub(crate) fn command(line: &str) -> Markup {
    html! {
        div.command {
            pre tabindex="0" { code { (text(line)) } }
            button.button type="button" data-copy=(line) { "Copy" }
        }
    }
}

/// How much of something is done.
pub(crate) fn progress(done: usize, total: usize, noun: &str) -> Markup {
    let words = format!("{} of {} {noun}", number(done), number(total));
    html! {
        div.progress {
            progress value=(done) max=(total.max(1)) aria-label=(words) {}
            span aria-hidden="true" { (words) }
        }
    }
}
