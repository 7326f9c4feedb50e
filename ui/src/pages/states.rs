//! What stands in place of a page that can't be shown: what is happening, and what to do.

use maud::{Markup, html};
use query::Phase;

use crate::activity::Step;
use crate::address::{self, Address};
use crate::asking::Trouble;
use crate::frame::View;
use crate::parts::layout::progress;
use crate::parts::text::{prose, text};

fn notice(title: &str, content: &Markup) -> Markup {
    html! { section.card.notice { h1 { (title) } (content) } }
}

pub(crate) fn building(step: Option<Step>) -> View {
    const TITLE: &str = "Building the graph";
    let content = html! {
        p { "This is done once. The page will appear by itself, and later edits take only a moment." }
        @match step {
            Some(Step { phase: Phase::Extracting, done, total }) => (progress(done, total, "files read")),
            Some(Step { phase: Phase::Linking, done, total }) => (progress(done, total, "files linked")),
            Some(Step { phase: Phase::Sending, done, total }) => (progress(done, total, "files sent to the server")),
            _ => div.progress { progress aria-label="Looking for files" {} },
        }
    };
    View {
        is_passing: true,
        ..View::new(TITLE, notice(TITLE, &content))
    }
}

pub(crate) fn working() -> View {
    const TITLE: &str = "Working on it";
    let content = html! {
        p { "The page will appear by itself. It takes longer after large changes, for a first search, and when the history is first read." }
        div.progress { progress aria-label="Working" {} }
    };
    View {
        is_passing: true,
        ..View::new(TITLE, notice(TITLE, &content))
    }
}

pub(crate) fn trouble(address: &Address, trouble: Trouble) -> View {
    let to_map = html! { a href=(address::ROOT) { "map" } };
    let (status, title, content) = match trouble {
        Trouble::Unavailable(why) => {
            let content = html! {
                p { (prose(&sentence(&why.reason))) }
                p { strong { "What to do: " } (prose(&why.hint)) "." }
            };
            let status = if why.is_usage_error { 400 } else { 503 };
            (status, "This can't be shown", content)
        }
        Trouble::NoMatch(names) => {
            let wanted = [address.get("id"), address.get("path")].concat();
            let content = html! {
                p { "Nothing is called " code { (text(&wanted)) } ". It may have been renamed or deleted." }
                @if !names.is_empty() {
                    ul.rows { @for name in &names { li { a.name href=(address::search(name)) { (text(name)) } } } }
                }
                p { "Search for it, or go to the " (to_map) "." }
            };
            (404, "Not found", content)
        }
        Trouble::NoSuchView => {
            let content =
                html! { p { "There is no page at this address. Go to the " (to_map) "." } };
            (404, "Not found", content)
        }
    };
    View {
        status,
        is_passing: status == 503,
        ..View::new(title, notice(title, &content))
    }
}

/// A reason as a sentence of its own.
fn sentence(reason: &str) -> String {
    let mut letters = reason.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).chain(['.']).collect()
}

pub(crate) fn sign_in(next: &str, was_wrong: bool) -> Markup {
    let content = html! {
        p { "This server asks for its token: the setting " code { "serve.token" } " of whoever started it." }
        @if was_wrong { p.wrong role="alert" { "That is not the token." } }
        form.fields method="post" action=(address::SIGN_IN) {
            input type="hidden" name="next" value=(next);
            label for="token" { "Token" }
            input #token type="password" name="token" autocomplete="current-password" required autofocus;
            button.button.main { "Sign in" }
        }
    };
    notice("Sign in", &content)
}
