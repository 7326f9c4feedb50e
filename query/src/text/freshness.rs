//! How fresh and how whole an answer is, as text.

use std::collections::BTreeMap;

use heal::{Gap, PublishedCommit};
use staleness::{Action, Class, Freshness, State};

use super::wording::{counted, explanation};
use super::writer::{BOLD, DIM, PLAIN, Writer};

/// One line on why an answer is stale and what to do, if it is.
pub(crate) fn write_caveat(out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
    let first_in = |state| classes.iter().find(|(_, class)| class.state == state);
    // A class that is stale only through the one before it would say the same again.
    if let Some((class, freshness)) = first_in(State::Stale) {
        out.blank_line();
        out.stale_tag(true)
            .line(&format!("{class}: {}", explanation(*class, freshness)));
    } else if first_in(State::Unverified).is_some() {
        out.blank_line();
        out.note(
            "Unverified: this is the server's graph, compared with no checkout. A [stale] result is \
             old; `publish`, or `refresh --force` in the checkout that owns it, clears that.",
        );
    }
}

/// Why an answer is stale or can't be checked, what it may lack, and its `warnings`, each in a few
/// words.
pub(crate) fn terse_caveats(
    classes: &BTreeMap<Class, Freshness>,
    gaps: &[Gap],
    warnings: &[String],
) -> Vec<String> {
    let mut caveats = Vec::new();
    let first_in = |state| classes.iter().find(|(_, class)| class.state == state);
    if let Some((class, freshness)) = first_in(State::Stale).or(first_in(State::Missing)) {
        let words = state_in_words(*class, freshness);
        caveats.push(format!("STALE {class}, so tell the user: {words}"));
    } else if first_in(State::Unverified).is_some() {
        caveats.push("UNVERIFIED: there is no checkout here".to_owned());
    }
    for gap in gaps {
        caveats.push(format!("GAP: {}", gap.hint));
    }
    for warning in warnings {
        caveats.push(format!("WARNING: {warning}"));
    }
    caveats
}

/// One line for each class.
pub(crate) fn write_classes(out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
    for (class, freshness) in classes {
        out.put(BOLD, &format!("{:<11}", class.name()))
            .stale_tag(freshness.state == State::Stale)
            .put(PLAIN, &state_in_words(*class, freshness));
        if let Some((generation, at)) = freshness.generation.zip(freshness.indexed_at) {
            out.put(DIM, &format!("  (generation {generation}, indexed {at})"));
        }
        out.end();
    }
}

fn state_in_words(class: Class, freshness: &Freshness) -> String {
    let words = match (freshness.state, freshness.action) {
        (State::Fresh, Action::None) => "fresh",
        (State::Fresh, Action::Refreshed) => "fresh, just refreshed",
        (State::Fresh, Action::Generated) => "fresh, just built",
        (State::Unverified, _) => "unverified: there is no checkout here",
        (State::Stale, _) => return explanation(class, freshness),
        (State::Missing, _) => match (&freshness.error, freshness.reason) {
            (Some(error), _) => return format!("missing: {error}"),
            (None, Some(_)) => "missing: another process is building it",
            (None, None) => "missing",
        },
    };
    words.to_owned()
}

/// One line for each published repository.
pub(crate) fn write_published(out: &mut Writer<'_>, published: &BTreeMap<String, PublishedCommit>) {
    if !published.is_empty() {
        out.blank_line();
    }
    for (name, commit) in published {
        out.note(&commit_in_words(name, commit));
    }
}

/// Which commit of the repository `name` the server has, and how old it is.
pub(crate) fn commit_in_words(name: &str, published: &PublishedCommit) -> String {
    let hash = &published.commit;
    let short = hash.get(..12).unwrap_or(hash);
    let since_publish = published.published_at.0.elapsed().unwrap_or_default();
    format!(
        "{name} on the server: commit {short}, {} old, published {} ago",
        span_in_words(published.age_seconds),
        span_in_words(since_publish.as_secs())
    )
}

fn span_in_words(seconds: u64) -> String {
    let units = [(24 * 3600, "day"), (3600, "hour"), (60, "minute")];
    let fitting = units.into_iter().find(|(length, _)| seconds >= 2 * length);
    let (length, unit) = fitting.unwrap_or((1, "second"));
    counted((seconds / length) as usize, unit)
}

/// One line for each gap.
pub(crate) fn write_gaps(out: &mut Writer<'_>, gaps: &[Gap]) {
    if !gaps.is_empty() {
        out.blank_line();
    }
    for gap in gaps {
        out.put(BOLD, &format!("[gap: {}] ", gap.kind.name()))
            .line(&gap.hint);
    }
}
