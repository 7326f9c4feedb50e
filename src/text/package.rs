//! A section's package as Markdown.

use query::content::{MentionedSymbol, SectionSummary};
use query::{List, PackageChange, PackageEntry, SectionPackage};

use super::writer::{BOLD, DIM, Writer};

fn outcome(change: PackageChange) -> &'static str {
    match change {
        PackageChange::Nothing => "not rewritten",
        PackageChange::Stamp => "only the stamp changed",
        PackageChange::Content => "the content changed",
    }
}

fn quoted(names: &[String]) -> String {
    names
        .iter()
        .map(|name| format!("`{name}`"))
        .collect::<Vec<_>>()
        .join(", ")
}

fn section(section: &SectionSummary) -> String {
    format!("`{}` {} ({})", section.id, section.title, section.status)
}

/// A heading and its lines, unless there are none.
fn part(out: &mut Writer<'_>, heading: &str, lines: impl IntoIterator<Item = String>) {
    let mut lines = lines.into_iter().peekable();
    if lines.peek().is_some() {
        out.gap();
        out.put(BOLD, &format!("## {heading}")).end();
        out.end();
        lines.for_each(|line| out.line(&line));
    }
}

fn symbol(symbol: &MentionedSymbol) -> impl Iterator<Item = String> {
    let neighbours = [
        ("Called by", &symbol.callers),
        ("Calls", &symbol.callees),
        ("Tests", &symbol.tests),
    ];
    let listed = neighbours.into_iter().filter(|(_, ids)| !ids.is_empty());
    let head = format!(
        "- `{}` at {}:{}",
        symbol.signature, symbol.path, symbol.line
    );
    [head]
        .into_iter()
        .chain(listed.map(|(label, ids)| format!("  - {label}: {}", quoted(ids))))
}

pub fn markdown(out: &mut Writer<'_>, healed: &SectionPackage) {
    let package = &healed.package;
    out.put(
        BOLD,
        &format!("# {}: {}", package.section.id, package.section.title),
    )
    .end();
    out.end();
    out.line(&format!(
        "Status: {}. Text: {}",
        package.section.status, package.section.path
    ));
    part(out, "Goal", package.goal.lines().map(str::to_owned));
    part(
        out,
        "Success criteria",
        package
            .success_criteria
            .iter()
            .map(|text| format!("- {}", text.replace('\n', " "))),
    );
    part(
        out,
        "Open items",
        package
            .open_items
            .iter()
            .map(|item| format!("- [ ] {} (line {})", item.text, item.line)),
    );
    part(
        out,
        "Blockers",
        package
            .blockers
            .iter()
            .map(|blocker| format!("- {}", section(blocker))),
    );
    part(
        out,
        "Files",
        package.files.iter().map(|path| format!("- `{path}`")),
    );
    part(out, "Symbols", package.symbols.iter().flat_map(symbol));
    part(
        out,
        "Docs on the same code",
        package
            .docs
            .iter()
            .map(|doc| format!("- {}:{}: {}", doc.path, doc.line, quoted(&doc.shared))),
    );
    let similar = healed.similar.iter().flatten();
    part(
        out,
        "Similar code",
        similar.map(|hit| {
            format!(
                "- `{}` at {}{}:{}",
                hit.snippet,
                if hit.mark.stale { "[stale] " } else { "" },
                hit.mark.path,
                hit.line
            )
        }),
    );
    let related = package.related_sections.iter();
    part(
        out,
        "Sections on the same code",
        related.map(|other| format!("- {}: {}", section(&other.section), quoted(&other.shared))),
    );
    part(
        out,
        "Unresolved mentions",
        package
            .unresolved
            .iter()
            .map(|mention| match &mention.candidates[..] {
                [] => format!(
                    "- `{}` (line {}): not built yet, or gone",
                    mention.text, mention.line
                ),
                candidates => format!(
                    "- `{}` (line {}): one of {}",
                    mention.text,
                    mention.line,
                    quoted(candidates)
                ),
            }),
    );
    part(
        out,
        "Cut for size",
        package
            .cut
            .iter()
            .map(|(list, count)| format!("- {count} more {}", list.replace('_', " "))),
    );
    out.gap();
    out.put(
        DIM,
        &format!(
            "Sidecar `{}`: {}.",
            healed.sidecar.path,
            outcome(healed.sidecar.changed)
        ),
    )
    .end();
}

pub fn list(out: &mut Writer<'_>, packages: &List<PackageEntry>) {
    for entry in &packages.results {
        out.stale_tag(entry.stale)
            .path(&entry.sidecar.path)
            .put(BOLD, &format!("  {}", entry.id));
        out.put(DIM, &format!("  {}", outcome(entry.sidecar.changed)))
            .end();
    }
    match packages.total {
        0 => out.line("The plan has no open sections."),
        _ => out.list_end(packages),
    }
}
