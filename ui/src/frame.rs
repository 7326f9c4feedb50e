//! What every page has around its own content: the way to the others, and how far to trust it.

use maud::{DOCTYPE, Markup, html};
use query::{State, counted, explanation};

use crate::address::{self, Address};
use crate::asking::Caveats;
use crate::parts::text::{prose, text};

/// Each tab, its first view, and the other views that belong to it.
const TABS: [(&str, &str, &[&str]); 6] = [
    ("Map", "map", &["", "symbol", "tests"]),
    ("Routes", "routes", &[]),
    ("Changes", "changes", &[]),
    ("Plans", "plans", &["plan", "section"]),
    ("Docs", "drift", &["stale", "page"]),
    ("Clean-up", "unused", &["cycles"]),
];
/// More notes than this are folded away, so that they don't push the page off the screen.
const MOST_OPEN_NOTES: usize = 2;

/// The content of one page.
pub(crate) struct View {
    pub title: String,
    pub content: Markup,
    pub status: u16,
    /// Whether it may turn out differently with no edit, so that the browser should keep asking.
    pub is_passing: bool,
}

impl View {
    pub fn new(title: impl Into<String>, content: Markup) -> Self {
        Self {
            title: title.into(),
            content,
            status: 200,
            is_passing: false,
        }
    }
}

pub(crate) struct Frame<'a> {
    pub repository: &'a str,
    pub address: &'a Address,
    pub stamp: &'a str,
    pub caveats: &'a Caveats,
}

fn document(title: &str, body: &Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                title { (text(title)) }
                link rel="icon" href="/ui/icon.svg";
                link rel="stylesheet" href="/ui/style.css";
                script type="module" src="/ui/script.js" {}
            }
            body { (body) }
        }
    }
}

/// A page that says nothing of the repository.
pub(crate) fn bare(title: &str, content: &Markup) -> Markup {
    document(title, &html! { main { (content) } })
}

impl Frame<'_> {
    pub fn around(&self, view: &View) -> Markup {
        let is_passing = view.is_passing || self.stale_classes().next().is_some();
        let body = html! {
            a.skip href="#page" { "Skip to the content" }
            header.top {
                div.top-inner {
                    a.brand href=(address::ROOT) {
                        img src="/ui/icon.svg" alt="" width="24" height="24";
                        span { (text(self.repository)) }
                    }
                    (self.tabs())
                    (self.search_form())
                    (self.freshness())
                }
                div #lost .lost role="alert" hidden {
                    strong { "The server doesn't answer." }
                    " This page may be out of date. Start it again with "
                    code { "intel-query ui" } " or " code { "intel-query serve" }
                    ", and the page will catch up by itself."
                }
            }
            main #page tabindex="-1" data-stamp=(self.stamp) data-passing[is_passing] {
                (self.notes())
                (view.content)
            }
        };
        document(&format!("{} · {}", view.title, self.repository), &body)
    }

    fn tabs(&self) -> Markup {
        let view = self.address.view.as_str();
        html! {
            nav #tabs aria-label="Views" {
                @for (name, first, others) in TABS {
                    @let is_current = view == first || others.contains(&view);
                    a href=(Address::of(first).url()) aria-current=[is_current.then_some("page")] {
                        (name)
                    }
                }
            }
        }
    }

    fn search_form(&self) -> Markup {
        let mut question = "";
        if self.address.view == "search" {
            question = self.address.get("q");
        }
        html! {
            form.search action="/ui/search" role="search" {
                input #q type="search" name="q" value=(question) autocomplete="off" spellcheck="false"
                    aria-label="Search code, docs and plans" aria-keyshortcuts="/"
                    placeholder="Search code, docs and plans";
                kbd aria-hidden="true" { "/" }
            }
        }
    }

    /// What makes each class stale or missing, in words.
    fn stale_classes(&self) -> impl Iterator<Item = String> {
        let classes = self.caveats.freshness.iter();
        let stale = classes.filter(|(_, freshness)| freshness.state.is_stale());
        stale.map(|(class, freshness)| format!("{class}: {}", explanation(*class, freshness)))
    }

    fn freshness(&self) -> Markup {
        let classes = &self.caveats.freshness;
        let (tone, word) = if self.stale_classes().next().is_some() {
            ("warn", "Stale")
        } else if classes.is_empty() {
            ("plain", "No answer")
        } else if classes.values().any(|one| one.state == State::Unverified) {
            ("plain", "Unverified")
        } else {
            ("good", "Fresh")
        };
        let gaps = self.caveats.gaps.len();
        html! {
            div #freshness .freshness role="status" {
                span.pill.dotted.(tone) { (word) }
                @if gaps > 0 {
                    a.pill.warn href="#notes" { (counted(gaps, "gap")) }
                } @else if !classes.is_empty() {
                    span.pill.plain { "No gaps" }
                }
            }
        }
    }

    fn notes(&self) -> Markup {
        let stale: Vec<_> = self.stale_classes().collect();
        let Caveats { gaps, warnings, .. } = self.caveats;
        let count = stale.len() + gaps.len() + warnings.len();
        let list = html! {
            ul {
                @for reason in &stale { li { span.tag.warn { "stale" } span { (prose(reason)) } } }
                @for gap in gaps { li { span.tag.warn { "gap" } span { (prose(without_field(&gap.hint))) } } }
                @for warning in warnings { li { span.tag { "note" } span { (prose(warning)) } } }
            }
        };
        html! {
            @if count > MOST_OPEN_NOTES {
                details #notes .notes open[!stale.is_empty()] {
                    summary { (counted(count, "note")) " on what this page may lack" }
                    (list)
                }
            } @else if count > 0 {
                div #notes .notes { (list) }
            }
        }
    }
}

/// `hint` without its pointer to a field of the JSON, which a page shows as a list with a title.
fn without_field(hint: &str) -> &str {
    match hint.rsplit_once("; see ") {
        Some((start, "`unresolved`" | "`unresolved_calls`" | "`unread`")) => start,
        _ => hint,
    }
}
