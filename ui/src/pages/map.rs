//! The overview as a drawing, down through folders to a file.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use maud::{Markup, html};
use query::commands::overview::{Dependency, Overview, OverviewCommand, Part, Role};

use crate::address::{self, Address};
use crate::asking::{Asker, Result, Trouble, page};
use crate::drawings::Node;
use crate::drawings::layers::{Arrow, DETAIL_LENGTH, LABEL_LENGTH, Layered};
use crate::frame::View;
use crate::parts::layout::{card, folders_above, heading, list_card, nothing};
use crate::parts::rows;
use crate::parts::text::{amount, number, prose, shortened, text};

/// A folder with more parts has its largest drawn, and all of them listed.
const MOST_DRAWN: usize = 36;
const MOST_LISTED: usize = 500;

pub(super) async fn map(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let path = address.get("path");
    let question = OverviewCommand::new((!path.is_empty()).then(|| path.to_owned()));
    let overview: Overview = asker.ask(question, page(0, MOST_LISTED)).await?;
    if let Some(names) = overview.suggestions {
        return Err(Trouble::NoMatch(names));
    }
    let name = match path.rsplit('/').next() {
        Some(folder) if !folder.is_empty() => folder,
        _ => &asker.service.settings().name,
    };
    let files = overview.parts.iter().map(|part| part.files).sum();
    let lines = overview.parts.iter().map(|part| part.lines).sum();
    let lead = html! {
        @if let Some(summary) = &overview.summary { (prose(summary)) " " }
        span.pill.size { (amount(files, "file")) " · " (amount(lines, "line")) }
    };
    let content = html! {
        @if !path.is_empty() { (folders_above(path)) }
        (heading(name, &lead))
        @if overview.parts.is_empty() {
            (nothing("There is no code here yet", &html! {
                "Add a source file, and it appears by itself. If there is one, "
                code { "intel-query status" } " says why it is not read."
            }))
        } @else {
            (map_and_lists(&overview))
        }
    };
    Ok(View::new(format!("Map of {name}"), content))
}

fn map_and_lists(overview: &Overview) -> Markup {
    let parts = overview.parts.iter();
    let (own, aside): (Vec<_>, Vec<_>) = parts.partition(|part| part.role == Role::Own);
    let (figure, is_narrow) = drawing(&own, &overview.dependencies);
    let lists = html! {
        (parts_table("Parts", &own))
        (parts_table("Set apart", &aside))
        @if overview.part_count > overview.parts.len() {
            p.more { (number(overview.parts.len())) " of " (amount(overview.part_count, "part")) " shown" }
        }
    };
    html! {
        @if is_narrow {
            div.columns { div { (figure) (ways_in(overview)) } div { (lists) } }
        } @else {
            (figure)
            div.columns { div { (lists) } div { (ways_in(overview)) } }
        }
    }
}

fn link_to(part: &Part) -> String {
    if part.is_file {
        address::symbol(&part.path)
    } else {
        address::map(&part.path)
    }
}

fn size_of(part: &Part) -> String {
    if part.is_file {
        return amount(part.lines, "line");
    }
    format!(
        "{} · {}",
        amount(part.files, "file"),
        amount(part.lines, "line")
    )
}

/// The figure, and whether a list fits beside it.
fn drawing(parts: &[&Part], dependencies: &[Dependency]) -> (Markup, bool) {
    let mut positions: Vec<_> = (0..parts.len()).collect();
    positions.sort_by_key(|position| Reverse(parts[*position].lines));
    positions.truncate(MOST_DRAWN);
    positions.sort_unstable();
    let drawn: Vec<_> = positions.iter().map(|position| parts[*position]).collect();
    let Some(largest) = drawn.iter().map(|part| part.lines.max(1)).max() else {
        return (html! {}, false);
    };
    let node = |part: &&Part| {
        let node = Node {
            label: shortened(&part.name, LABEL_LENGTH),
            detail: shortened(&size_of(part), DETAIL_LENGTH),
            tooltip: format!(
                "{} {}",
                part.path,
                part.summary.as_deref().unwrap_or_default()
            ),
            link: link_to(part),
            tone: if part.is_file { "" } else { "folder" },
            share: Some(part.lines as f64 / largest as f64),
        };
        (node, part.layer.unwrap_or(0))
    };
    let nodes: Vec<_> = drawn.iter().map(node).collect();
    let arrows = arrows_between(&drawn, dependencies);
    let has_arrows = !arrows.is_empty();
    let layered = Layered::new(nodes, arrows);
    let figure = html! {
        figure.card {
            (layered.draw("The parts, in layers"))
            figcaption {
                @if drawn.len() < parts.len() {
                    "These are the " (drawn.len()) " largest of " (amount(parts.len(), "part")) ". "
                }
                @if !has_arrows {
                    "None of these parts depends on another."
                } @else {
                    "Only the main arrows are drawn. Point at a part to see all of its own; "
                    "a dashed one runs against the layers."
                }
            }
        }
    };
    (figure, layered.is_narrow())
}

/// Each of `parts` comes before those that it depends on.
fn arrows_between(parts: &[&Part], dependencies: &[Dependency]) -> Vec<Arrow> {
    let position = |path: &str| parts.iter().position(|part| part.path == path);
    let heaviest = dependencies.iter().map(|one| one.count).max().unwrap_or(1);
    let mut arrows = Vec::new();
    for dependency in dependencies {
        if let Some((from, to)) = position(&dependency.from).zip(position(&dependency.to)) {
            arrows.push(Arrow {
                from,
                to,
                weight: (dependency.count as f64 / heaviest.max(1) as f64).sqrt(),
                is_shown: false,
                is_upward: dependency.is_upward,
            });
        }
    }
    // The lowest parts come first, so that all they lead to is known when a higher one's turn comes.
    arrows.sort_by_key(|arrow| (Reverse(arrow.from), arrow.to));
    let mut reached = vec![BTreeSet::new(); parts.len()];
    let leads_down = |arrow: &Arrow| parts[arrow.from].layer > parts[arrow.to].layer;
    for arrow in arrows.iter_mut().filter(|arrow| leads_down(arrow)) {
        // All arrows at once would be a tangle, so one that a chain of others implies is hidden.
        arrow.is_shown = reached[arrow.from].insert(arrow.to);
        let further = reached[arrow.to].clone();
        reached[arrow.from].extend(further);
    }
    arrows
}

fn parts_table(title: &str, parts: &[&Part]) -> Markup {
    let row = |part: &Part| {
        html! {
            div.row {
                a.name href=(link_to(part)) { (text(&part.name)) }
                @match part.role {
                    Role::Test => span.tag { "tests" },
                    Role::Vendored => span.tag { "vendored" },
                    Role::Generated => span.tag { "generated" },
                    _ => {},
                }
                span.place { (text(&part.language)) " · " (size_of(part)) }
            }
            @if let Some(summary) = &part.summary {
                p.why { (prose(summary)) }
            } @else {
                @let names = if part.contents.len() > 1 { &part.contents } else { &part.symbols };
                p.why { code { (text(&names.join(", "))) } }
            }
        }
    };
    let list = html! { ul.rows { @for part in parts { li { (row(part)) } } } };
    html! { @if !parts.is_empty() { (card(title, Some(parts.len()), &list)) } }
}

fn ways_in(overview: &Overview) -> Markup {
    let hubs = &overview.hubs;
    html! {
        (list_card("Entry points", &overview.entry_points, overview.entry_point_count, |entry| {
            rows::tagged_symbol(&entry.hit, &html! { span.tag.faint { (prose(&entry.why)) } })
        }))
        (list_card("Most used", hubs, hubs.len(), |hub| {
            rows::tagged_symbol(&hub.hit, &html! { span.tag.faint { (amount(hub.users, "user")) } })
        }))
    }
}
