//! Search, and the list of routes.

use maud::{Markup, html};
use query::commands::routes::{RouteEntry, RoutesCommand};
use query::commands::search::SearchCommand;
use query::commands::symbols::SymbolsCommand;
use query::{Hit, List, Matches, SearchHit, SearchMode, SearchResults, SymbolKind};

use crate::address::{self, Address};
use crate::asking::{Asker, Result, page};
use crate::frame::View;
use crate::parts::layout::{card, heading, list_card, nothing, pager};
use crate::parts::rows;
use crate::parts::text::{short_name, text};

const HITS_PER_PAGE: usize = 20;
const MOST_NAMES: usize = 12;
const ROUTES_PER_PAGE: usize = 200;

pub(super) async fn search(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let question = address.get("q").trim();
    if question.is_empty() {
        let lead = html! { "Type a name, a question or an error message into the box above." };
        return Ok(View::new("Search", heading("Search", &lead)));
    }
    let mut command = SearchCommand::new(question);
    if !asker.service.has_vectors() {
        command.mode = SearchMode::Lexical;
    }
    let ranked = asker.ask::<SearchResults>(command, page(address.number("offset"), HITS_PER_PAGE));
    let hits = ranked.await?.list;
    // A part of a name is no word, so only a search of the names finds it.
    let mut names = None;
    if !question.contains(char::is_whitespace) {
        let named = asker.ask::<Matches<Hit>>(SymbolsCommand::new(question), page(0, MOST_NAMES));
        names = Some(named.await?.list).filter(|names| names.total > 0);
    }
    let best = html! {
        ul.rows { @for hit in &hits.results { li { (search_hit(hit)) } } }
        (pager(address, "offset", HITS_PER_PAGE, hits.total))
    };
    let content = html! {
        (heading("Search", &html! { "For “" (text(question)) "”" }))
        @if hits.total == 0 && names.is_none() {
            (nothing("Nothing matches", &html! { "Try other words, or a part of a name." }))
        }
        div.columns {
            @if hits.total > 0 { (card("Best matches", None, &best)) }
            @if let Some(names) = &names { (list_card("Names", &names.results, names.total, rows::symbol)) }
        }
    };
    Ok(View::new(format!("Search for {question}"), content))
}

fn search_hit(hit: &SearchHit) -> Markup {
    let path = &hit.mark.path;
    html! {
        div.row {
            @if let Some(headings) = &hit.heading_path {
                span.icon.file aria-hidden="true" { "¶" }
                a.title href=(address::page_line(path, hit.line)) {
                    (text(headings.last().unwrap_or(&hit.name)))
                }
                (rows::stale_tag(&hit.mark))
                (rows::page_place(path, hit.line))
            } @else {
                (rows::kind_icon(hit.kind.parse().unwrap_or(SymbolKind::File)))
                a.name href=(address::symbol(&hit.id)) { (text(short_name(&hit.id, path))) }
                (rows::stale_tag(&hit.mark))
                (rows::place(path, hit.line))
            }
        }
        (rows::quote(hit.snippet.lines().next().unwrap_or_default()))
    }
}

pub(super) async fn routes(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let filter = address.get("text").trim();
    let mut command = RoutesCommand::default();
    command.text = (!filter.is_empty()).then(|| filter.to_owned());
    let shown = page(address.number("offset"), ROUTES_PER_PAGE);
    let routes: List<RouteEntry> = asker.ask(command, shown).await?;
    let list = html! {
        ul.rows { @for route in &routes.results { li { (route_row(route)) } } }
        (pager(address, "offset", ROUTES_PER_PAGE, routes.total))
    };
    let content = html! {
        (heading("Routes", &html! { "Each leads to its handler, and to the code and tests that request it." }))
        form.fields action="/ui/routes" {
            label for="text" { "Only those with" }
            input #text name="text" value=(filter) placeholder="/users" spellcheck="false";
            button.button { "Filter" }
        }
        @if routes.total > 0 {
            (card("Routes", Some(routes.total), &list))
        } @else if filter.is_empty() {
            (nothing("No routes were found", &html! { "The manual's page on routes names the frameworks that are read." }))
        } @else {
            (nothing("No route matches", &html! { "Try a shorter part of its path." }))
        }
    };
    Ok(View::new("Routes", content))
}

fn route_row(route: &RouteEntry) -> Markup {
    let (method, path) = route.route.split_once(' ').unwrap_or(("", &route.route));
    let tone = match method {
        "GET" => "good",
        "DELETE" => "bad",
        "POST" | "PUT" | "PATCH" => "busy",
        _ => "",
    };
    html! {
        div.row {
            span.tag.method.(tone) { (text(method)) }
            a.name href=(address::symbol(&route.id)) { (text(path)) }
            @if let Some((name, id)) = route.handler.as_ref().zip(route.handler_id.as_ref()) {
                span.faint aria-hidden="true" { "→" }
                a.handler href=(address::symbol(id)) { (text(name)) }
            }
            (rows::stale_tag(&route.mark))
            (rows::place(&route.mark.path, route.line))
        }
    }
}
