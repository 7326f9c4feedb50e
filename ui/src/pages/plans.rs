//! The plans, one plan's sections, and a section's package.

use maud::{Markup, html};
use query::commands::next::{Next, NextCommand, ReadySection};
use query::commands::package::PackageCommand;
use query::commands::plan_status::PlanStatusCommand;
use query::commands::plans::PlansCommand;
use query::content::{MentionedSymbol, OpenItem, SectionSummary};
use query::{List, Package, PlanStatus, PlanSummary, SectionPackage, SectionStatus, Stage};

use crate::address::{self, Address};
use crate::asking::{Asker, Result, page};
use crate::drawings::Node;
use crate::drawings::layers::{Arrow, DETAIL_LENGTH, LABEL_LENGTH, Layered};
use crate::frame::View;
use crate::parts::layout::{card, heading, list_card, nothing, progress};
use crate::parts::rows;
use crate::parts::text::{amount, markdown, number, prose, shortened, text};

const MOST_LISTED: usize = 1000;
const MOST_READY: usize = 20;
const MOST_DRAWN: usize = 120;
/// A page has more room than an agent's prompt.
const PACKAGE_BUDGET: usize = 30_000;

pub(super) async fn plans(asker: &Asker<'_>) -> Result<View> {
    let plans: List<PlanSummary> = asker
        .ask(PlansCommand::default(), page(0, MOST_LISTED))
        .await?;
    let title = heading(
        "Plans",
        &html! { "How far each has come, and what can start now." },
    );
    if plans.total == 0 {
        let advice = html! {
            "Put one in " code { "plans/" } ", or name their folders in " code { "intel.toml" } "."
        };
        return Ok(View::new(
            "Plans",
            html! { (title) (nothing("There are no plans", &advice)) },
        ));
    }
    let next: Next = asker
        .ask(NextCommand::default(), page(0, MOST_READY))
        .await?;
    let content = html! {
        (title)
        div.columns {
            (list_card("Plans", &plans.results, plans.total, plan_row))
            (ready(&next))
        }
    };
    Ok(View::new("Plans", content))
}

fn sections_done(plan: &PlanSummary) -> Markup {
    let total = plan.completed_sections + plan.open_sections;
    progress(plan.completed_sections, total, "sections complete")
}

fn plan_row(plan: &PlanSummary) -> Markup {
    html! {
        div.row {
            a.title href=(address::plan(&plan.plan)) { (text(&plan.title)) }
            (rows::stage_tag(plan.stage, &plan.status))
            @if plan.open_bugs > 0 { span.tag.bad { (amount(plan.open_bugs, "open bug")) } }
            (rows::stale_tag(&plan.mark))
            span.place { (text(&plan.plan)) }
        }
        (sections_done(plan))
    }
}

fn ready(next: &Next) -> Markup {
    let row = |section: &ReadySection| {
        html! { (rows::plan_part(&section.part)) p.why { (prose(&section.reason)) } }
    };
    let content = html! {
        ul.rows { @for section in &next.ready.results { li { (row(section)) } } }
        p.more {
            @if next.ready.results.len() < next.ready.total {
                "The best " (next.ready.results.len()) " are shown. "
            }
            (number(next.waiting)) " waiting for others, " (number(next.on_hold)) " on hold."
        }
    };
    card("Ready to start", Some(next.ready.total), &content)
}

pub(super) async fn plan(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let id = address.get("id");
    let status: PlanStatus = asker
        .ask(PlanStatusCommand::new(id), page(0, MOST_LISTED))
        .await?;
    let next: Next = asker
        .ask(NextCommand::new(id), page(0, MOST_LISTED))
        .await?;
    let plan = &status.summary;
    let lead = html! { (rows::stage_tag(plan.stage, &plan.status)) " " (rows::page_place(&plan.mark.path, 1)) };
    let content = html! {
        nav.crumbs aria-label="Plans" { a href="/ui/plans" { "Plans" } }
        (heading(&plan.title, &lead))
        (sections_done(plan))
        (drawing(&status.sections, &next))
        div.columns {
            (list_card("Sections", &status.sections, plan.section_count, section_row))
            (ready(&next))
        }
    };
    Ok(View::new(plan.title.clone(), content))
}

fn section_row(section: &SectionStatus) -> Markup {
    let done = section.item_count.saturating_sub(section.open_items);
    html! {
        (rows::plan_part(&section.part))
        @if section.item_count > 0 { (progress(done as usize, section.item_count as usize, "items done")) }
        @if !section.blocked_by.is_empty() {
            p.why {
                "Waits for "
                @for (position, id) in section.blocked_by.iter().enumerate() {
                    @if position > 0 { ", " }
                    a href=(address::section(id)) { (text(id)) }
                }
            }
        }
    }
}

/// For each section, the length of the longest chain of others that it depends on.
fn depths(count: usize, arrows: &[(usize, usize)]) -> Vec<usize> {
    let mut depths = vec![0; count];
    // No chain is longer than the list, and a circle of dependencies must end somewhere.
    for _ in 0..count {
        for (before, after) in arrows {
            depths[*after] = depths[*after].max(depths[*before] + 1).min(count);
        }
    }
    depths
}

fn drawing(sections: &[SectionStatus], next: &Next) -> Markup {
    let mut pairs = Vec::new();
    for (after, section) in sections.iter().enumerate() {
        let position = |id: &String| sections.iter().position(|other| other.part.id == *id);
        pairs.extend(
            section
                .depends_on
                .iter()
                .filter_map(position)
                .map(|before| (before, after)),
        );
    }
    if pairs.is_empty() || sections.len() > MOST_DRAWN {
        return html! {};
    }
    let depths = depths(sections.len(), &pairs);
    let mut nodes = Vec::new();
    for (section, depth) in sections.iter().zip(&depths) {
        let is_ready = next
            .ready
            .results
            .iter()
            .any(|ready| ready.part.id == section.part.id);
        nodes.push((section_node(section, is_ready), sections.len() - depth));
    }
    let arrow = |(from, to): (usize, usize)| Arrow {
        from,
        to,
        weight: 0.1,
        is_shown: depths[to] == depths[from] + 1,
        is_upward: depths[to] <= depths[from],
    };
    let arrows: Vec<_> = pairs.into_iter().map(arrow).collect();
    html! {
        figure.card {
            (Layered::new(nodes, arrows).draw("The sections, in the order of their dependencies"))
            figcaption { "Each section comes after those that lead to it. Point at one to see all its arrows." }
        }
    }
}

fn section_node(section: &SectionStatus, is_ready: bool) -> Node {
    let part = &section.part;
    let (tone, state) = match part.stage {
        Stage::Complete => ("done", "complete"),
        Stage::Dropped => ("rest", "dropped"),
        _ if is_ready => ("ready", "ready"),
        _ => ("", "waiting"),
    };
    let done = section.item_count.saturating_sub(section.open_items);
    let key = part.section.as_deref().unwrap_or_default();
    Node {
        label: shortened(&part.title, LABEL_LENGTH),
        detail: shortened(&format!("{state} · {key}"), DETAIL_LENGTH),
        tooltip: part.title.clone(),
        link: address::section(&part.id),
        tone,
        share: Some(f64::from(done) / f64::from(section.item_count.max(1))),
    }
}

pub(super) async fn section(asker: &Asker<'_>, address: &Address) -> Result<View> {
    let id = address.get("id");
    let (plan, key) = id.rsplit_once('#').unwrap_or((id, ""));
    let mut question = PackageCommand::new(plan);
    question.section = Some(key.to_owned());
    question.budget = Some(PACKAGE_BUDGET);
    let found: SectionPackage = asker.ask(question, page(0, MOST_LISTED)).await?;
    let package = &found.package;
    let section = &package.section;
    let lead =
        html! { span.tag { (text(&section.status)) } " " (rows::page_place(&section.path, 1)) };
    let content = html! {
        nav.crumbs aria-label="Plans" {
            a href="/ui/plans" { "Plans" }
            span aria-hidden="true" { "/" }
            a href=(address::plan(plan)) { (text(plan)) }
        }
        (heading(&section.title, &lead))
        @if !package.goal.is_empty() { p.doc { (markdown(&package.goal)) } }
        (package_parts(package))
    };
    Ok(View::new(section.title.clone(), content))
}

fn package_parts(package: &Package) -> Markup {
    let path = &package.section.path;
    // The package says how many entries of each list it has had to leave out.
    let total = |list: &str, shown: usize| shown + package.cut.get(list).copied().unwrap_or(0);
    let items = &package.open_items;
    let criteria = &package.success_criteria;
    let related = &package.related_sections;
    html! {
        div.columns {
            div {
                @if items.is_empty() { (nothing("No item is open", &html! { "Its page has what was done." })) }
                (list_card("Open items", items, total("open_items", items.len()), |item| open_item(path, item)))
                (list_card("Success criteria", criteria, criteria.len(), |criterion| markdown(criterion)))
                (list_card("Code", &package.symbols, total("symbols", package.symbols.len()), mentioned))
            }
            div {
                (list_card("Waits for", &package.blockers, package.blockers.len(), other_section))
                (list_card("Files", &package.files, total("files", package.files.len()), |file| mentioned_file(file)))
                (list_card("Docs", &package.docs, total("docs", package.docs.len()), |doc| {
                    rows::page_place(&doc.path, doc.line)
                }))
                (list_card("Related sections", related, total("related_sections", related.len()), |other| {
                    other_section(&other.section)
                }))
                (list_card("Names that match no one symbol", &package.unresolved, total("unresolved", package.unresolved.len()), |mention| {
                    html! { div.row {
                        a.name href=(address::search(&mention.text)) { (text(&mention.text)) }
                        a.place href=(address::page_line(path, mention.line)) { "line " (mention.line) }
                    } }
                }))
            }
        }
    }
}

fn open_item(path: &str, item: &OpenItem) -> Markup {
    html! {
        div.item {
            span.box aria-hidden="true" {}
            p { (markdown(&item.text)) }
            a.place href=(address::page_line(path, item.line)) { "line " (item.line) }
        }
    }
}

fn mentioned(symbol: &MentionedSymbol) -> Markup {
    html! {
        div.row {
            (rows::kind_icon(symbol.kind))
            a.name href=(address::symbol(&symbol.id)) { (text(&symbol.name)) }
            (rows::place(&symbol.path, symbol.line))
        }
        (rows::quote(&symbol.signature))
    }
}

/// Only source files have pages, so the name leads to a search.
fn mentioned_file(path: &str) -> Markup {
    html! { a.handler href=(address::search(path)) { (text(path)) } }
}

fn other_section(section: &SectionSummary) -> Markup {
    html! {
        div.row {
            a.title href=(address::section(&section.id)) { (text(&section.title)) }
            span.tag { (text(&section.status)) }
            span.place { (text(&section.id)) }
        }
    }
}
