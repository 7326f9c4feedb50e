//! One section's package as Markdown.

use graph::{Stage, paths};
use heal::Package;
use heal::content::{
    MentionedSymbol, OpenItem, PlanDocument, RelatedDoc, RelatedSection, SectionSummary,
    SymbolSource, UnresolvedMention,
};

use crate::results::search::SearchHit;
use crate::text::{BOLD, Writer, code_span, counted};

/// An ambiguous name is shown with this many of its meanings.
const MOST_CANDIDATES: usize = 3;

pub(super) fn write_package(
    out: &mut Writer<'_>,
    package: &Package,
    similar: Option<&[SearchHit]>,
) {
    let section = &package.section;
    let title = format!("# {}: {}", section.id, section.title);
    out.put(BOLD, &title).end();
    out.blank_line();
    out.line(&format!(
        "Status: {}. Text: {}",
        section.status, section.path
    ));
    if let Some(finished) = &package.finished
        && finished.items > 0
    {
        let total = counted(finished.total, "item");
        out.line(&format!("Finished: {} of {total}.", finished.items));
    }

    let goal = package.goal.lines().map(|line| format!("> {line}"));
    write_part(out, "Goal", goal);
    write_part(
        out,
        "Open items",
        item_lines(&package.open_items).into_iter(),
    );
    let criteria = package.success_criteria.iter();
    let criteria = criteria.map(|text| format!("- {}", text.replace('\n', " ")));
    write_part(out, "Success criteria", criteria);
    write_part(out, "Blockers", package.blockers.iter().map(section_line));
    let related = package.related.iter().flatten().map(document_line);
    write_part(out, "Related", related);

    let named = package.symbols.iter().filter(|symbol| !symbol.background);
    write_part(out, "Symbols", named.flat_map(symbol_lines));
    let unresolved = package.unresolved.iter().map(unresolved_line);
    write_part(out, "Unresolved mentions", unresolved);
    let files = package.files.iter();
    write_part(
        out,
        "Files",
        files.map(|path| format!("- {}", code_span(path))),
    );
    let background = package.symbols.iter().filter(|symbol| symbol.background);
    write_part(
        out,
        "Symbols in the text around",
        background.flat_map(symbol_lines),
    );
    write_part(
        out,
        "Docs on the same code",
        package.docs.iter().map(doc_line),
    );
    write_part(
        out,
        "Similar code",
        similar.into_iter().flatten().map(similar_line),
    );
    let sections = package.related_sections.iter().map(related_line);
    write_part(out, "Sections on the same code", sections);
    let cut = package.cut.iter();
    let cut = cut.map(|(list, count)| format!("- {count} more {}", list.replace('_', " ")));
    write_part(out, "Cut for size", cut);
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

/// The items in the order of the file, under their subsections and inside their parents.
fn item_lines(items: &[OpenItem]) -> Vec<String> {
    let mut items: Vec<_> = items.iter().collect();
    items.sort_by_key(|item| item.line);
    let mut lines = Vec::new();
    let mut subsection = None;
    // These are the lines in the file of the last item that was written, and of its parents.
    let mut written = Vec::new();
    for item in items {
        if item.subsection.as_ref() != subsection {
            subsection = item.subsection.as_ref();
            if !lines.is_empty() {
                lines.push(String::new());
            }
            lines.push(format!(
                "### {}",
                subsection.map_or("Other", String::as_str)
            ));
        }
        for (depth, parent) in item.parents.iter().enumerate() {
            if written.get(depth) != Some(&parent.line) {
                let head = item_head(parent.stage, parent.id.as_deref(), parent.line);
                add_bullet(&mut lines, depth, &head, &parent.text);
            }
        }
        let head = item_head(Some(item.stage), Some(&item.id), item.line);
        add_bullet(&mut lines, item.parents.len(), &head, &item.text);
        written = item.parents.iter().map(|parent| parent.line).collect();
        written.push(item.line);
    }
    lines
}

fn item_head(stage: Option<Stage>, id: Option<&str>, line: u32) -> String {
    let checkbox = match stage {
        None => "",
        Some(Stage::NotStarted) => "[ ] ",
        Some(Stage::InProgress) => "[-] ",
        Some(Stage::Complete | Stage::Dropped) => "[x] ",
    };
    match id {
        Some(id) if !id.is_empty() => format!("{checkbox}{} (line {line})", code_span(id)),
        _ => format!("{checkbox}(line {line})"),
    }
}

/// Every line of `text` is indented, so that no heading or open fence in it reaches past the bullet.
fn add_bullet(lines: &mut Vec<String>, depth: usize, head: &str, text: &str) {
    let margin = "  ".repeat(depth);
    let mut rest = text.lines();
    let first = rest.next().unwrap_or_default();
    lines.push(format!("{margin}- {head} {first}"));
    lines.extend(rest.map(|line| indented(&margin, line)));
}

/// `line` inside the bullet that stands at `margin`.
fn indented(margin: &str, line: &str) -> String {
    if line.is_empty() {
        return String::new();
    }
    format!("{margin}  {line}")
}

fn document_line(document: &PlanDocument) -> String {
    let path = code_span(&document.path);
    let line = format!("- {}: {path} {}", document.kind.name(), document.title);
    line.trim_end().to_owned()
}

fn symbol_lines(symbol: &MentionedSymbol) -> Vec<String> {
    let mut head = format!("- {} (line {})", code_span(&symbol.id), symbol.line);
    if symbol.source.is_none() && !symbol.signature.is_empty() {
        head += &format!(": {}", code_span(&symbol.signature));
    }
    let mut lines = vec![head];
    if let Some(why) = &symbol.why {
        lines.push(format!("  - One of several with this name: {why}"));
    }
    for (label, ids) in [
        ("Called by", &symbol.callers),
        ("Tests", &symbol.tests),
        ("Calls", &symbol.callees),
    ] {
        if !ids.is_empty() {
            lines.push(format!("  - {label}: {}", quoted(ids)));
        }
    }
    if let Some(source) = &symbol.source {
        lines.extend(source_lines(source, &symbol.path));
    }
    lines
}

/// The fence is longer than any run of backticks in the source, which therefore can't close it.
fn source_lines(source: &SymbolSource, path: &str) -> Vec<String> {
    let runs = source.text.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let language = paths::extension(path).replace(|c: char| !c.is_ascii_alphanumeric(), "");
    let mut lines = vec![format!("  {fence}{language}")];
    lines.extend(source.text.lines().map(|line| indented("", line)));
    lines.push(format!("  {fence}"));
    if source.more_lines > 0 {
        let rest = counted(source.more_lines, "more line");
        lines.push(format!("  `show` has {rest}."));
    }
    lines
}

fn quoted(names: &[String]) -> String {
    let each: Vec<_> = names.iter().map(|name| code_span(name)).collect();
    each.join(", ")
}

fn section_line(section: &SectionSummary) -> String {
    format!(
        "- {} {} ({})",
        code_span(&section.id),
        section.title,
        section.status
    )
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
    let candidates = &mention.candidates;
    let meaning = if candidates.is_empty() {
        "not found".to_owned()
    } else if candidates.len() > MOST_CANDIDATES {
        format!("{} or another", quoted(&candidates[..MOST_CANDIDATES]))
    } else {
        format!("one of {}", quoted(candidates))
    };
    format!(
        "- {} (line {}): {meaning}",
        code_span(&mention.text),
        mention.line
    )
}
