//! Code that nothing reaches, and circles of imports.

use maud::{Markup, html};
use query::commands::cycles::{CutImport, Cycle, Cycles, CyclesCommand};
use query::commands::unused::{Unused, UnusedCommand, UnusedSymbol};

use crate::address::{self, Address};
use crate::asking::{Asker, Result, page};
use crate::frame::View;
use crate::parts::layout::{heading, list_card, nothing, pager, sub_tabs};
use crate::parts::rows;
use crate::parts::text::{amount, short_name, text};

const SYMBOLS_PER_PAGE: usize = 100;
const CYCLES_PER_PAGE: usize = 20;
const CUTS_SHOWN: usize = 25;
const USERS_SHOWN: usize = 3;

fn head(address: &Address, lead: &str) -> Markup {
    html! {
        (heading("Clean-up", &html! { (lead) }))
        (sub_tabs(address, &[("Unused code", "unused"), ("Cycles", "cycles")]))
    }
}

pub(super) async fn unused(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let shown = page(address.number("offset"), SYMBOLS_PER_PAGE);
    let found: Unused = asker.ask(UnusedCommand::default(), shown).await?;
    let longest = found.list.total.max(found.only_tests_total);
    let content = html! {
        (head(address, "What nothing reaches from an entry point, a route, a test or a public interface."))
        @if found.list.total == 0 {
            (nothing("No unused code was found", &html! { "Whatever might be in use is left out." }))
        }
        (list_card("Unused", &found.list.results, found.list.total, unused_symbol))
        (list_card("Used only by tests", &found.only_tests, found.only_tests_total, unused_symbol))
        (pager(address, "offset", SYMBOLS_PER_PAGE, longest))
        @if found.public_count > 0 {
            p.faint {
                "A library's public interface alone reaches " (amount(found.public_count, "symbol"))
                ". " code { "intel-query unused --public" } " lists those too."
            }
        }
    };
    Ok(View::new("Unused code", content))
}

fn unused_symbol(symbol: &UnusedSymbol) -> Markup {
    let others = symbol.used_by.len().saturating_sub(USERS_SHOWN);
    html! {
        (rows::symbol(&symbol.hit))
        @if !symbol.used_by.is_empty() {
            p.why {
                "Delete it with "
                @for (position, id) in symbol.used_by.iter().take(USERS_SHOWN).enumerate() {
                    @if position > 0 { ", " }
                    @let path = id.split('#').next().unwrap_or(id);
                    a href=(address::symbol(id)) { (text(short_name(id, path))) }
                }
                @if others > 0 { " and " (amount(others, "other")) }
            }
        }
        @for line in &symbol.leftovers {
            p.why { "Its name is also at " (rows::place(&line.path, line.line)) }
        }
    }
}

pub(super) async fn cycles(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let mut question = CyclesCommand::default();
    question.parts = !address.get("parts").is_empty();
    question.types = !address.get("types").is_empty();
    question.deferred = !address.get("deferred").is_empty();
    let shown = page(address.number("offset"), CYCLES_PER_PAGE);
    let found: Cycles = asker.ask(question, shown).await?;
    let list = &found.matches.list;
    let noun = if address.get("parts").is_empty() {
        "file"
    } else {
        "part"
    };
    let choices = [
        ("parts", "Between parts"),
        ("types", "Count imports of types alone"),
        ("deferred", "Count imports inside functions"),
    ];
    let content = html! {
        (head(address, "Circles of imports, each with the fewest imports to cut."))
        form.fields action="/ui/cycles" {
            @for (name, words) in choices {
                label { input type="checkbox" name=(name) checked[!address.get(name).is_empty()]; " " (words) }
            }
            button.button { "Show" }
        }
        @if list.total == 0 {
            (nothing("There is no circle", &html! { "No " (noun) " imports itself by way of others." }))
        }
        @for one in &list.results { (cycle(one, noun)) }
        (pager(address, "offset", CYCLES_PER_PAGE, list.total))
    };
    Ok(View::new("Cycles", content))
}

fn cycle(cycle: &Cycle, noun: &str) -> Markup {
    let mut title = format!(
        "{} in a circle: imports to cut",
        amount(cycle.members.len(), noun)
    );
    if !cycle.is_fewest {
        title += &format!(" (as few as {} may do)", cycle.at_least);
    }
    let shown = &cycle.cut[..cycle.cut.len().min(CUTS_SHOWN)];
    list_card(&title, shown, cycle.cut.len(), cut)
}

fn cut(import: &CutImport) -> Markup {
    let path = &import.mark.path;
    html! {
        div.row {
            a.name href=(address::source_line(path, import.line)) { (text(path)) ":" (import.line) }
            (rows::stale_tag(&import.mark))
        }
        (rows::quote(&import.text))
        p.why {
            @for member in &import.circle { (text(member)) " → " }
            (text(import.circle.first().map_or("", String::as_str)))
        }
    }
}
