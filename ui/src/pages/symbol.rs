//! A symbol or a source file: its source, and all that is one step from it.

use maud::{Markup, html};
use query::commands::neighbours::{Group, Neighbours, NeighboursCommand};
use query::commands::source::{Source, SourceCommand};
use query::{Hit, List, SymbolKind};

use crate::address::{self, Address, LINES_PER_PAGE};
use crate::asking::{Asker, Result, page};
use crate::drawings::Node;
use crate::drawings::neighbourhood::{self, DETAIL_LENGTH, LABEL_LENGTH, MOST_BOXES};
use crate::frame::View;
use crate::parts::layout::{card, folders_above, list_card, pager};
use crate::parts::text::{amount, prose, short_name, shortened, shortened_path, text};
use crate::parts::{code, rows};

const ROWS_PER_PAGE: usize = 15;

pub(super) async fn symbol(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let id = address.get("id");
    let lines = page(address.number("skip"), LINES_PER_PAGE);
    let source: Source = asker.ask(SourceCommand::new(id), lines).await?;
    // A name may match several symbols, and the page is about one.
    let mut question = NeighboursCommand::new(&source.target.id);
    question.within = Some(address.get("within").to_owned());
    let shown = page(address.number("offset"), ROWS_PER_PAGE);
    let around: Neighbours = asker.ask(question, shown).await?;
    let target = &source.target;
    let name = short_name(&target.id, &target.mark.path);
    let longest = [around.users.total, around.callees.total, around.tests.total];
    let longest = longest.into_iter().chain([
        around.docs.total,
        around.plans.total,
        around.unresolved.total,
        around.unresolved_calls.total,
    ]);
    let content = html! {
        (head(&source, name))
        (list_card("The name also matches", &source.others, source.others.len(), rows::symbol))
        @if !address.get("within").is_empty() {
            p.filter {
                "Only the code in " code { (text(address.get("within"))) } " is shown. "
                a href=(address::symbol(id)) { "Show all" }
            }
        }
        // A file's own page is mostly opened to read it, and often at one line.
        @if target.kind != SymbolKind::File { (drawing(address, target, &around)) }
        div.columns.reading {
            div {
                section.card.flush {
                    h2 { "Source " span.count { (amount(source.lines.total, "line")) } }
                    (code::source(&source.lines.results))
                    (pager(address, "skip", LINES_PER_PAGE, source.lines.total))
                }
            }
            div #lists {
                (lists(target, &around))
                (pager(address, "offset", ROWS_PER_PAGE, longest.max().unwrap_or(0)))
                (members(&source.members))
            }
        }
    };
    Ok(View::new(name, content))
}

fn head(source: &Source, name: &str) -> Markup {
    let target = &source.target;
    let path = &target.mark.path;
    html! {
        (folders_above(path))
        div.heading {
            h1.symbol { (rows::kind_icon(target.kind)) (text(name)) (rows::stale_tag(&target.mark)) }
            p.lead {
                @if target.kind == SymbolKind::File {
                    (text(path))
                } @else {
                    (target.kind.name()) " in "
                    a href=(address::source_line(path, target.line)) { (text(path)) ":" (target.line) }
                }
            }
            @if let Some(summary) = source.doc.split("\n\n").next().filter(|doc| !doc.is_empty()) {
                p.doc { (prose(&summary.replace('\n', " "))) }
            }
        }
    }
}

fn list<T>(title: &str, entries: &List<T>, row: impl Fn(&T) -> Markup) -> Markup {
    // A later page has nothing left of a short list.
    let is_passed = entries.results.is_empty();
    html! { @if !is_passed { (list_card(title, &entries.results, entries.total, row)) } }
}

fn lists(target: &Hit, around: &Neighbours) -> Markup {
    let is_file = target.kind == SymbolKind::File;
    let users = if is_file { "Imported by" } else { "Used by" };
    let all_tests = Address::of("tests").with("id", &target.id).url();
    let tests = html! {
        ul.rows { @for test in &around.tests.results { li { (rows::user(test)) } } }
        p.more {
            @if around.tests.total == 0 { "No test uses it directly. " }
            a href=(all_tests) { "All the tests that can reach it" }
        }
    };
    html! {
        @if around.users.total == 0 {
            (card(users, Some(0), &html! { p.more { "No use outside tests is known." } }))
        }
        (list(users, &around.users, rows::user))
        (list("Calls", &around.callees, rows::callee))
        (card("Tests", Some(around.tests.total), &tests))
        (list("Docs", &around.docs, rows::doc))
        (list("Plans", &around.plans, rows::mentioner))
        (list("Unresolved uses of the name", &around.unresolved, rows::unresolved))
        (list("Unresolved calls", &around.unresolved_calls, rows::unresolved))
        (list("Unread files with the name", &around.unread, rows::unread))
    }
}

fn members(members: &[Hit]) -> Markup {
    list_card("Defines", members, members.len(), |member| {
        html! {
            div.row {
                (rows::kind_icon(member.kind))
                a.name href=(address::symbol(&member.id)) { (text(&member.name)) }
                span.place { "line " (member.line) }
            }
        }
    })
}

fn node_of(hit: &Hit) -> Node {
    Node {
        label: shortened_path(short_name(&hit.id, &hit.mark.path), LABEL_LENGTH),
        detail: shortened_path(&hit.mark.path, DETAIL_LENGTH),
        tooltip: hit.id.clone(),
        link: address::symbol(&hit.id),
        ..Node::default()
    }
}

/// A box for each of `hits` if they are all of a short list, and else one for each folder.
fn side(
    address: &Address,
    hits: Vec<&Hit>,
    total: usize,
    groups: &[Group],
    noun: &str,
) -> Vec<Node> {
    let is_one_file = groups.len() == 1;
    if hits.len() == total && total <= MOST_BOXES {
        return hits.into_iter().map(node_of).collect();
    }
    let first_page = address.with("offset", "");
    let mut nodes = Vec::new();
    let mut drawn = 0;
    if is_one_file {
        nodes.extend(hits.into_iter().take(MOST_BOXES - 1).map(node_of));
        drawn = nodes.len();
    } else {
        let kept = if groups.len() > MOST_BOXES {
            MOST_BOXES - 1
        } else {
            MOST_BOXES
        };
        for group in groups.iter().take(kept) {
            drawn += group.count;
            nodes.push(Node {
                label: shortened_path(&group.path, LABEL_LENGTH),
                detail: amount(group.count, noun),
                tooltip: group.path.clone(),
                link: first_page.with("within", &group.path).url(),
                tone: "folder",
                share: None,
            });
        }
    }
    if drawn < total {
        nodes.push(Node {
            label: format!("{} more", total - drawn),
            detail: "They are in the list below".to_owned(),
            tooltip: amount(total - drawn, noun),
            link: format!("{}#lists", address.url()),
            tone: "rest",
            share: None,
        });
    }
    nodes
}

fn drawing(address: &Address, target: &Hit, around: &Neighbours) -> Markup {
    let users = around.users.results.iter().map(|user| &user.hit).collect();
    let users = side(
        address,
        users,
        around.users.total,
        &around.user_groups,
        "user",
    );
    let callees = around
        .callees
        .results
        .iter()
        .map(|call| &call.hit)
        .collect();
    let callees = side(
        address,
        callees,
        around.callees.total,
        &around.callee_groups,
        "callee",
    );
    let subject = Node {
        label: shortened(&target.name, LABEL_LENGTH),
        tone: "subject",
        ..node_of(target)
    };
    html! {
        @if !users.is_empty() || !callees.is_empty() {
            figure.card { (neighbourhood::draw(&users, &subject, &callees)) }
        }
    }
}
