//! Numbered lines, each with an address.

use maud::{Markup, html};
use query::commands::source::{SourceLine, Span, SpanKind};

use super::text::text;
use crate::address;

fn class_of(kind: SpanKind) -> Option<&'static str> {
    Some(match kind {
        SpanKind::Comment => "c",
        SpanKind::String => "s",
        SpanKind::Literal => "n",
        SpanKind::Keyword => "k",
        SpanKind::Type => "t",
        SpanKind::Call => "f",
        SpanKind::Definition => "d",
        _ => return None,
    })
}

fn span(span: &Span) -> Markup {
    let class = span.kind.and_then(class_of);
    let words = text(&span.text);
    html! {
        @if let Some(target) = &span.target {
            a class=[class] href=(address::symbol(target)) title=(target) { (words) }
        } @else if let Some(class) = class {
            span class=(class) { (words) }
        } @else {
            (words)
        }
    }
}

/// The style sheet draws the number, so that it is not copied with the text.
fn line(number: u32, content: &Markup) -> Markup {
    html! { span.line id={ "L" (number) } data-line=(number) { (content) "\n" } }
}

fn block(class: &str, label: &str, lines: &Markup) -> Markup {
    html! { pre.source.(class) tabindex="0" role="group" aria-label=(label) { code { (lines) } } }
}

/// Highlighted source, whose names are links.
pub(crate) fn source(lines: &[SourceLine]) -> Markup {
    let spans = |one: &SourceLine| html! { @for part in &one.spans { (span(part)) } };
    block(
        "",
        "Source",
        &html! { @for one in lines { (line(one.line, &spans(one))) } },
    )
}

/// The text of a page, from the line `first` on. Long lines wrap.
pub(crate) fn plain_text<'a>(first: u32, lines: impl Iterator<Item = &'a str>) -> Markup {
    let numbered =
        html! { @for (number, one) in (first..).zip(lines) { (line(number, &text(one))) } };
    block("wrapped", "Text", &numbered)
}
