//! One entry of a list, for each kind of result.

use maud::{Markup, html};
use query::commands::affected_tests::TestFile;
use query::{
    Call, Confidence, EdgeKind, Hit, Mark, Mentioner, PlanPart, Stage, SymbolKind, Touch, Unread,
    UnresolvedSite, Use,
};

use super::text::{prose, short_name, text};
use crate::address;

/// A letter that says what kind of symbol follows.
pub(crate) fn kind_icon(kind: SymbolKind) -> Markup {
    let (tone, letter) = match kind {
        SymbolKind::File => ("file", "▤"),
        SymbolKind::Method => ("function", "m"),
        SymbolKind::Function | SymbolKind::Macro => ("function", "f"),
        SymbolKind::Type | SymbolKind::Module => ("type", "T"),
        _ if kind.is_type() => ("type", "T"),
        _ => ("value", "v"),
    };
    html! { span.icon.(tone) role="img" aria-label=(kind.name()) title=(kind.name()) { (letter) } }
}

pub(crate) fn stale_tag(mark: &Mark) -> Markup {
    html! { @if mark.stale { span.tag.warn { "stale" } } }
}

/// `path:line`, as a link to that line of source.
pub(crate) fn place(path: &str, line: u32) -> Markup {
    html! { a.place href=(address::source_line(path, line)) { (text(path)) ":" (line) } }
}

/// The same for a page or plan.
pub(crate) fn page_place(path: &str, line: u32) -> Markup {
    html! { a.place href=(address::page_line(path, line)) { (text(path)) ":" (line) } }
}

/// A line of a file, as it is quoted under an entry.
pub(crate) fn quote(line: &str) -> Markup {
    html! { @if !line.is_empty() { code.quote { (text(line)) } } }
}

/// A symbol's name as a link, and after it `tags` and `place`.
fn named(hit: &Hit, tags: &Markup, place: &Markup) -> Markup {
    html! {
        div.row {
            (kind_icon(hit.kind))
            a.name href=(address::symbol(&hit.id)) { (text(short_name(&hit.id, &hit.mark.path))) }
            (tags)
            @if hit.possible { span.tag { "possible" } }
            (stale_tag(&hit.mark))
            (place)
        }
        @if let Some(why) = &hit.why { p.why { (prose(why)) } }
    }
}

/// A symbol, with `tags` after its name.
pub(crate) fn tagged_symbol(hit: &Hit, tags: &Markup) -> Markup {
    named(hit, tags, &place(&hit.mark.path, hit.line))
}

pub(crate) fn symbol(hit: &Hit) -> Markup {
    tagged_symbol(hit, &html! {})
}

fn inferred_tag(confidence: Confidence) -> Markup {
    html! {
        @if confidence == Confidence::Inferred {
            span.tag.faint title="This rests on the type of a value" { "inferred" }
        }
    }
}

/// What uses something, with the line of its first use.
pub(crate) fn user(found: &Use) -> Markup {
    let tags = html! {
        @for relation in found.relations.iter().filter(|kind| **kind != EdgeKind::Calls) {
            span.tag { (relation.name()) }
        }
        (inferred_tag(found.confidence))
    };
    let line = found.use_lines.first().copied().unwrap_or(found.hit.line);
    html! {
        (named(&found.hit, &tags, &place(&found.use_path, line)))
        (quote(found.use_text.first().map_or("", String::as_str)))
    }
}

pub(crate) fn callee(call: &Call) -> Markup {
    tagged_symbol(&call.hit, &inferred_tag(call.confidence))
}

/// What depends on a change, with how far from it that is.
pub(crate) fn dependent(call: &Call) -> Markup {
    let distance = html! { @if call.depth > 1 { span.tag.faint { (call.depth) " steps" } } };
    tagged_symbol(&call.hit, &distance)
}

pub(crate) fn test_file(file: &TestFile) -> Markup {
    let cases = super::text::amount(file.case_count, "case");
    tagged_symbol(&file.hit, &html! { span.tag.faint { (cases) } })
}

pub(crate) fn doc(page: &Touch) -> Markup {
    html! {
        div.row {
            span.icon.file aria-hidden="true" { "¶" }
            a.name href=(address::page_line(&page.referrer, page.line)) { (text(&page.referrer)) }
            (stale_tag(&page.mark))
            span.place { "line " (page.line) }
        }
    }
}

/// A plan's or section's status, coloured by its stage.
pub(crate) fn stage_tag(stage: Stage, status: &str) -> Markup {
    let tone = match stage {
        Stage::Complete => "good",
        Stage::InProgress => "busy",
        Stage::NotStarted | Stage::Dropped => "",
    };
    let status = if status.is_empty() {
        stage.name()
    } else {
        status
    };
    html! { span.tag.(tone) { (text(status)) } }
}

pub(crate) fn plan_part(part: &PlanPart) -> Markup {
    html! {
        div.row {
            a.title href=(address::section(&part.id)) { (text(&part.title)) }
            (stage_tag(part.stage, &part.status))
            (stale_tag(&part.mark))
            span.place { (text(&part.id)) }
        }
    }
}

pub(crate) fn mentioner(found: &Mentioner) -> Markup {
    plan_part(&found.part)
}

pub(crate) fn unresolved(site: &UnresolvedSite) -> Markup {
    html! { div.row { (place(&site.mark.path, site.line)) } (quote(&site.text)) }
}

/// Such a file is not kept, so it has no page.
pub(crate) fn unread(file: &Unread) -> Markup {
    html! {
        div.row { span.place { (text(&file.path)) ":" (file.line) } }
        (quote(&file.text))
        p.why { (prose(&file.reason)) }
    }
}
