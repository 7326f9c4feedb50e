//! Packages as text. That of one section is Markdown.

use heal::PackageChange;
use heal::content::{
    MentionedSymbol, OpenItem, RelatedDoc, RelatedSection, SectionSummary, UnresolvedMention,
};

use super::{PackageEntry, SectionPackage};
use crate::page::List;
use crate::report::{MergeRule, Report};
use crate::results::search::SearchHit;
use crate::text::{BOLD, Writer, code_span};

impl Report for List<PackageEntry> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for entry in &self.results {
            out.stale_tag(entry.stale)
                .path(&entry.sidecar.path)
                .put(BOLD, &format!("  {}", entry.id))
                .note(&format!("  {}", outcome(entry.sidecar.changed)));
        }
        out.list_end_or(self, "The plan has no open sections.");
    }
}

impl Report for SectionPackage {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        let package = &self.package;
        let section = &package.section;
        let title = format!("# {}: {}", section.id, section.title);
        out.put(BOLD, &title).end();
        out.blank_line();
        out.line(&format!(
            "Status: {}. Text: {}",
            section.status, section.path
        ));

        write_part(out, "Goal", package.goal.lines().map(str::to_owned));
        let criteria = package.success_criteria.iter();
        let criteria = criteria.map(|text| format!("- {}", text.replace('\n', " ")));
        write_part(out, "Success criteria", criteria);
        write_part(out, "Open items", package.open_items.iter().map(item_line));
        write_part(out, "Blockers", package.blockers.iter().map(section_line));
        let files = package
            .files
            .iter()
            .map(|path| format!("- {}", code_span(path)));
        write_part(out, "Files", files);
        let symbols = package.symbols.iter().flat_map(symbol_lines);
        write_part(out, "Symbols", symbols);
        let docs = package.docs.iter().map(doc_line);
        write_part(out, "Docs on the same code", docs);
        if let Some(similar) = &self.similar {
            write_part(out, "Similar code", similar.iter().map(similar_line));
        }
        let related = package.related_sections.iter().map(related_line);
        write_part(out, "Sections on the same code", related);
        let unresolved = package.unresolved.iter().map(unresolved_line);
        write_part(out, "Unresolved mentions", unresolved);
        let cut = package.cut.iter();
        let cut = cut.map(|(list, count)| format!("- {count} more {}", list.replace('_', " ")));
        write_part(out, "Cut for size", cut);

        out.blank_line();
        let outcome = outcome(self.sidecar.changed);
        let path = code_span(&self.sidecar.path);
        out.note(&format!("Sidecar {path}: {outcome}."));
    }
}

/// Writes a heading and its lines, unless there are none.
fn write_part(out: &mut Writer<'_>, heading: &str, lines: impl Iterator<Item = String>) {
    let mut lines = lines.peekable();
    if lines.peek().is_none() {
        return;
    }
    out.blank_line();
    out.put(BOLD, &format!("## {heading}")).end();
    out.blank_line();
    for line in lines {
        out.line(&line);
    }
}

fn outcome(change: PackageChange) -> &'static str {
    match change {
        PackageChange::Nothing => "not rewritten",
        PackageChange::Stamp => "only the stamp changed",
        PackageChange::Content => "the content changed",
    }
}

fn quoted(names: &[String]) -> String {
    let each: Vec<_> = names.iter().map(|name| code_span(name)).collect();
    each.join(", ")
}

fn item_line(item: &OpenItem) -> String {
    format!("- [ ] {} (line {})", item.text, item.line)
}

fn section_line(section: &SectionSummary) -> String {
    format!(
        "- {} {} ({})",
        code_span(&section.id),
        section.title,
        section.status
    )
}

fn symbol_lines(symbol: &MentionedSymbol) -> Vec<String> {
    let head = format!(
        "- {} at {}:{}",
        code_span(&symbol.signature),
        symbol.path,
        symbol.line
    );
    let mut lines = vec![head];
    for (label, ids) in [
        ("Called by", &symbol.callers),
        ("Calls", &symbol.callees),
        ("Tests", &symbol.tests),
    ] {
        if !ids.is_empty() {
            lines.push(format!("  - {label}: {}", quoted(ids)));
        }
    }
    lines
}

fn doc_line(doc: &RelatedDoc) -> String {
    format!("- {}:{}: {}", doc.path, doc.line, quoted(&doc.shared))
}

fn similar_line(hit: &SearchHit) -> String {
    let tag = if hit.mark.stale { "[stale] " } else { "" };
    format!(
        "- {} at {tag}{}:{}",
        code_span(&hit.snippet),
        hit.mark.path,
        hit.line
    )
}

fn related_line(related: &RelatedSection) -> String {
    let section = section_line(&related.section);
    format!("{section}: {}", quoted(&related.shared))
}

fn unresolved_line(mention: &UnresolvedMention) -> String {
    let meaning = if mention.candidates.is_empty() {
        "not built yet, or gone".to_owned()
    } else {
        format!("one of {}", quoted(&mention.candidates))
    };
    format!(
        "- {} (line {}): {meaning}",
        code_span(&mention.text),
        mention.line
    )
}
