//! Search hits and answers as text.

use query::{Explanation, Mark, SearchResults, StaleCause};

use super::writer::{BOLD, DIM, PLAIN, Writer};

pub fn hits(out: &mut Writer<'_>, found: &SearchResults) {
    let hits = &found.list.results;
    if hits.iter().any(|hit| hit.repo.is_some()) {
        out.leave_current_folder();
    }
    for hit in hits {
        if let Some(repo) = &hit.repo {
            out.put(DIM, &format!("{repo}  "));
        }
        out.stale_tag(hit.mark.stale)
            .place(&hit.mark.path, hit.line)
            .put(DIM, &format!("  {} ", hit.kind));
        out.put(BOLD, &hit.title()).end();
        out.line(&format!("    {}", hit.snippet));
    }
    match (&found.suggestions, found.list.total) {
        (Some(names), _) => super::code::no_match(out, names),
        (_, 0) => out.line("Nothing was found."),
        _ => out.list_end(&found.list),
    }
    note_on_age(out, hits.iter().map(|hit| &hit.mark));
}

pub fn explanation(out: &mut Writer<'_>, explanation: &Explanation) {
    explanation.answer.lines().for_each(|line| out.line(line));
    if !explanation.citations.is_empty() {
        out.gap();
    }
    for citation in &explanation.citations {
        out.put(PLAIN, &format!("[{}] ", citation.marker))
            .stale_tag(citation.mark.stale)
            .place(&citation.mark.path, citation.line);
        out.put(DIM, &format!("  {}", citation.title)).end();
    }
    note_on_age(
        out,
        explanation.citations.iter().map(|citation| &citation.mark),
    );
}

fn note_on_age<'a>(out: &mut Writer<'_>, mut marks: impl Iterator<Item = &'a Mark>) {
    if marks.any(|mark| mark.stale_reason == Some(StaleCause::Age)) {
        out.gap();
        out.stale_tag(true).line("marks pages that were last processed long ago; only `intel-query refresh --force` clears that");
    }
}
