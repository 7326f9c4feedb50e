//! Plans and stale pages as text.

use query::{
    Blocks, BugEntry, Link, List, Mentioner, PlanPart, PlanStatus, PlanSummary, StaleReport,
    SymbolPlans, Touch,
};

use super::code;
use super::writer::{BOLD, DIM, PLAIN, Writer, counted};

const COMMITS_SHOWN: usize = 5;

/// `path:line  id title [status]`, without ending the line.
fn part<'w, 'a>(out: &'w mut Writer<'a>, part: &PlanPart) -> &'w mut Writer<'a> {
    out.stale_tag(part.mark.stale)
        .place(&part.mark.path, part.line);
    out.put(BOLD, &format!("  {} ", part.id))
        .put(PLAIN, &part.title)
        .put(DIM, &format!(" [{}]", part.status))
}

fn list_or<T>(out: &mut Writer<'_>, list: &List<T>, if_empty: &str) {
    match list.total {
        0 => out.line(if_empty),
        _ => out.list_end(list),
    }
}

fn summary(out: &mut Writer<'_>, plan: &PlanSummary) {
    out.stale_tag(plan.mark.stale)
        .place(&plan.mark.path, 1)
        .put(BOLD, &format!("  {}", plan.name));
    out.put(DIM, &format!(" [{}]", plan.status)).end();
    out.line(&format!(
        "    {} of {} complete, {} open; {}; {} open of {}",
        plan.completed_sections,
        counted(plan.section_count, "section"),
        plan.open_sections,
        counted(plan.blocker_count, "blocker"),
        plan.open_bugs,
        counted(plan.bug_count, "bug"),
    ));
}

pub fn list(out: &mut Writer<'_>, plans: &List<PlanSummary>) {
    plans.results.iter().for_each(|plan| summary(out, plan));
    list_or(
        out,
        plans,
        "No plans were found. For an unusual folder, set `plans.dirs` in intel.toml.",
    );
}

pub fn status(out: &mut Writer<'_>, status: &PlanStatus) {
    summary(out, &status.summary);
    let mentions = status.resolved_mentions + status.unresolved_mentions;
    out.line(&format!(
        "    {} of {} of code resolved",
        status.resolved_mentions,
        counted(mentions, "mention")
    ));
    out.gap();
    for section in &status.sections {
        part(out, &section.part);
        if section.open_items > 0 {
            out.put(
                PLAIN,
                &format!("  {} of {} open", section.open_items, section.item_count),
            );
        }
        if !section.blocked_by.is_empty() {
            out.put(
                PLAIN,
                &format!("  blocked by {}", section.blocked_by.join(", ")),
            );
        }
        out.end();
    }
    out.page_end(status.sections.len(), status.summary.section_count);
}

pub fn blocks(out: &mut Writer<'_>, blocks: &Blocks) {
    part(out, &blocks.target).end();
    let mut chain = |heading: &str, links: &[Link], total| {
        out.gap();
        out.line(&format!(
            "{heading}{}",
            if total == 0 { " nothing." } else { ":" }
        ));
        for link in links {
            part(out.put(PLAIN, "    "), &link.part);
            out.put(
                DIM,
                &if link.depth > 1 {
                    format!("  (via {})", link.via)
                } else {
                    String::new()
                },
            )
            .end();
        }
        out.page_end(links.len(), total);
    };
    chain(
        "It waits for",
        &blocks.blockers.results,
        blocks.blockers.total,
    );
    chain("It holds up", &blocks.dependents, blocks.dependent_count);
    if !blocks.hints.is_empty() {
        out.gap();
        out.line(&format!(
            "The item would go better after {}",
            blocks.hints.join(", ")
        ));
    }
}

pub fn bugs(out: &mut Writer<'_>, bugs: &List<BugEntry>) {
    for bug in &bugs.results {
        out.stale_tag(bug.mark.stale)
            .place(&bug.mark.path, bug.line)
            .put(BOLD, &format!("  {} ", bug.id));
        let marks = format!("{} {}", bug.status, bug.severity);
        out.put(DIM, &format!("[{}] ", marks.trim_end()))
            .line(&bug.title);
    }
    list_or(out, bugs, "No bugs.");
}

pub fn mentioner(out: &mut Writer<'_>, mentioner: &Mentioner) {
    part(out, &mentioner.part).line(&format!("  `{}`", mentioner.text));
}

pub fn symbol_plans(out: &mut Writer<'_>, found: &SymbolPlans) {
    code::targets(out, &found.targets, found.target_count);
    found
        .matches
        .list
        .results
        .iter()
        .for_each(|result| mentioner(out, result));
    code::ending(out, &found.matches);
    if found.unresolved_count > 0 {
        out.gap();
        out.line("These use the name, but it is ambiguous or not built yet:");
        found
            .unresolved
            .iter()
            .for_each(|result| mentioner(out, result));
        out.page_end(found.unresolved.len(), found.unresolved_count);
    }
}

pub fn touch<'w, 'a>(out: &'w mut Writer<'a>, touch: &Touch) -> &'w mut Writer<'a> {
    out.stale_tag(touch.mark.stale)
        .place(&touch.referrer, touch.line)
        .put(PLAIN, " -> ")
        .path(&touch.target);
    let section = touch
        .section
        .as_ref()
        .map(|id| format!(", {id}"))
        .unwrap_or_default();
    out.put(DIM, &format!("  ({}{section})", touch.class))
}

pub fn touching(out: &mut Writer<'_>, touches: &List<Touch>) {
    touches
        .results
        .iter()
        .for_each(|found| touch(out, found).end());
    list_or(out, touches, "No page or open plan points at those files.");
}

pub fn stale(out: &mut Writer<'_>, report: &StaleReport) {
    for page in &report.list.results {
        let verdict = if page.broken {
            "broken: the file is gone".to_owned()
        } else {
            counted(page.score, "commit")
        };
        touch(out, &page.touch)
            .put(BOLD, &format!("  {verdict}"))
            .end();
        for commit in page.commits.iter().take(COMMITS_SHOWN) {
            out.put(
                DIM,
                &format!("    {:.8} {:.10} ", commit.sha, commit.at.to_string()),
            )
            .line(&commit.subject);
        }
        if page.score > COMMITS_SHOWN {
            out.put(DIM, &format!("    and {} more", page.score - COMMITS_SHOWN))
                .end();
        }
    }
    list_or(out, &report.list, "Nothing to list.");
    out.gap();
    out.line("Base rates, stale of all edges:");
    for (class, rate) in &report.base_rates {
        out.line(&format!(
            "    {:<15}{} of {} ({:.0}%)",
            class.name(),
            rate.stale,
            rate.edges,
            rate.rate * 100.0
        ));
    }
}
