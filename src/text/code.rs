//! Symbols, calls and uses as text.

use query::{Call, Calls, Confidence, Definition, Hit, Matches, Uses};

use super::writer::{BOLD, DIM, PLAIN, Writer, counted};

const TARGETS_SHOWN: usize = 10;
const LINES_SHOWN: usize = 5;
const UNRESOLVED_SHOWN: usize = 5;

/// `path:line  kind name`, without ending the line.
pub fn symbol<'w, 'a>(out: &'w mut Writer<'a>, hit: &Hit) -> &'w mut Writer<'a> {
    out.stale_tag(hit.mark.stale)
        .place(&hit.mark.path, hit.line);
    out.put(DIM, &format!("  {} ", hit.kind.name()))
        .put(BOLD, &hit.qualified_name)
}

pub fn ending<T>(out: &mut Writer<'_>, matches: &Matches<T>) {
    match matches.suggestions.as_deref() {
        Some(names) => no_match(out, names),
        None if matches.list.total == 0 => out.line("No results."),
        None => out.list_end(&matches.list),
    }
}

pub fn no_match(out: &mut Writer<'_>, suggestions: &[String]) {
    match suggestions {
        [] => out.line("Nothing has that name."),
        names => out.line(&format!(
            "Nothing has that name. Similar: {}",
            names.join(", ")
        )),
    }
}

pub fn symbols(out: &mut Writer<'_>, matches: &Matches<Hit>) {
    for hit in &matches.list.results {
        symbol(out, hit).end();
    }
    ending(out, matches);
}

pub fn definitions(out: &mut Writer<'_>, matches: &Matches<Definition>) {
    for definition in &matches.list.results {
        out.gap();
        symbol(out, &definition.hit).end();
        let has_doc_inside = definition
            .doc
            .lines()
            .all(|line| definition.source.contains(line));
        for line in definition.doc.lines().filter(|_| !has_doc_inside) {
            out.put(DIM, &format!("        {line}")).end();
        }
        for (number, line) in (definition.source_line..).zip(definition.source.lines()) {
            out.put(DIM, &format!("{number:>6}  ")).line(line);
        }
        if definition.source_truncated {
            out.put(
                DIM,
                &format!("        cut; it ends at line {}", definition.hit.end_line),
            )
            .end();
        }
    }
    ending(out, matches);
}

pub fn targets(out: &mut Writer<'_>, targets: &[Hit], count: usize) {
    for target in targets.iter().take(TARGETS_SHOWN) {
        symbol(out, target).end();
    }
    if count > TARGETS_SHOWN {
        let more = count - TARGETS_SHOWN;
        out.put(
            DIM,
            &format!("and {more} more; name one as Type.name or path:name"),
        )
        .end();
    }
    out.gap();
}

/// What qualifies a result, in brackets, and the end of its line.
fn remarks(out: &mut Writer<'_>, mut remarks: Vec<String>, confidence: Confidence, depth: usize) {
    remarks.extend((confidence == Confidence::Inferred).then(|| "inferred".to_owned()));
    remarks.extend((depth > 1).then(|| format!("depth {depth}")));
    if !remarks.is_empty() {
        out.put(DIM, &format!("  ({})", remarks.join(", ")));
    }
    out.end();
}

fn lines(out: &mut Writer<'_>, path: &str, numbers: &[u32], text: &[String], count: usize) {
    for (number, text) in numbers.iter().zip(text).take(LINES_SHOWN) {
        out.put(PLAIN, "    ")
            .place(path, *number)
            .line(&format!("  {text}"));
    }
    if count > LINES_SHOWN {
        out.put(DIM, &format!("    and {} more", count - LINES_SHOWN))
            .end();
    }
}

/// The symbol at the other end, on one line. Its distance is only worth giving with the way there.
pub fn caller(out: &mut Writer<'_>, call: &Call, shows_way: bool) {
    let via = shows_way.then(|| format!("via {}", call.via.join(" and ")));
    let through = call
        .dispatch
        .then(|| format!("dispatched through {}", call.through.join(" and ")));
    let depth = if shows_way { call.depth } else { 1 };
    remarks(
        symbol(out, &call.hit),
        via.into_iter().chain(through).collect(),
        call.confidence,
        depth,
    );
}

pub fn call(out: &mut Writer<'_>, call: &Call, shows_way: bool) {
    caller(out, call, shows_way);
    lines(
        out,
        &call.call_path,
        &call.call_lines,
        &call.call_text,
        call.call_count,
    );
}

pub fn calls(out: &mut Writer<'_>, calls: &Calls) {
    targets(out, &calls.targets, calls.target_count);
    for found in &calls.matches.list.results {
        call(out, found, calls.target_count > 1 || found.depth > 1);
    }
    ending(out, &calls.matches);
    if calls.unresolved_count > 0 {
        out.gap();
        let count = counted(calls.unresolved_count, "call");
        out.line(&format!("{count} could not be tied to a definition:"));
        for site in calls.unresolved.iter().take(UNRESOLVED_SHOWN) {
            out.put(PLAIN, "    ")
                .stale_tag(site.mark.stale)
                .place(&site.mark.path, site.line);
            out.line(&format!("  {}", site.text));
        }
        if calls.unresolved_count > UNRESOLVED_SHOWN {
            out.put(DIM, "    --json lists more").end();
        }
    }
}

pub fn uses(out: &mut Writer<'_>, uses: &Uses) {
    targets(out, &uses.targets, uses.target_count);
    for found in &uses.matches.list.results {
        let relations = found
            .relations
            .iter()
            .map(|kind| kind.name().to_owned())
            .collect();
        remarks(
            symbol(out, &found.hit),
            relations,
            found.confidence,
            found.depth,
        );
        lines(
            out,
            &found.use_path,
            &found.use_lines,
            &found.use_text,
            found.use_count,
        );
    }
    ending(out, &uses.matches);
}
