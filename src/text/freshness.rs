//! The state of the graph as text.

use std::collections::BTreeMap;

use query::{
    Action, Class, Freshness, Side, State, Status, Verification, explanation, why_skipped,
};

use super::writer::{BOLD, DIM, PLAIN, Writer, counted};

/// One line on why an answer is stale and what to do, if it is.
pub fn caveat(out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
    // A class that is stale only through the one before it would say the same again.
    if let Some((class, freshness)) = classes.iter().find(|(_, f)| f.state == State::Stale) {
        out.gap();
        out.stale_tag(true)
            .line(&format!("{class}: {}", explanation(*class, freshness)));
    } else if classes
        .values()
        .any(|class| class.state == State::Unverified)
    {
        out.gap();
        out.put(DIM, "Unverified: there is no checkout here. A [stale] result is old; only `refresh --force` in its checkout clears that.").end();
    }
}

pub fn classes(out: &mut Writer<'_>, classes: &BTreeMap<Class, Freshness>) {
    for (class, freshness) in classes {
        out.put(BOLD, &format!("{:<11}", class.name()));
        let built = freshness.generation.zip(freshness.indexed_at);
        let built = built.map(|(generation, at)| format!("generation {generation}, indexed {at}"));
        match (freshness.state, freshness.action) {
            (State::Fresh, Action::None) => out.put(PLAIN, "fresh"),
            (State::Fresh, Action::Refreshed) => out.put(PLAIN, "fresh, just refreshed"),
            (State::Fresh, Action::Generated) => out.put(PLAIN, "fresh, just built"),
            (State::Unverified, _) => out.put(PLAIN, "unverified: there is no checkout here"),
            (State::Stale, _) => out
                .stale_tag(true)
                .put(PLAIN, &explanation(*class, freshness)),
            (State::Missing, _) => out.put(
                PLAIN,
                &match (&freshness.error, freshness.reason) {
                    (Some(error), _) => format!("missing: {error}"),
                    (None, Some(_)) => "missing: another process is building it".to_owned(),
                    (None, None) => "missing".to_owned(),
                },
            ),
        };
        out.put(
            DIM,
            &built
                .map(|built| format!("  ({built})"))
                .unwrap_or_default(),
        )
        .end();
    }
}

pub fn status(out: &mut Writer<'_>, status: &Status) {
    out.put(BOLD, &status.name)
        .line(&format!("  {}", status.root));
    out.put(
        DIM,
        &format!("{}, state in {}", status.backend, status.state_dir),
    )
    .end();
    if let Some(watcher) = &status.watcher {
        out.line(&match &watcher.reason {
            Some(reason) => {
                format!("A resident process is running, but every query sweeps: {reason}")
            }
            None if watcher.overflows > 0 => format!(
                "A resident process watches {}; it swept after {}",
                counted(watcher.folders, "folder"),
                counted(watcher.overflows as usize, "overflow")
            ),
            None => format!(
                "A resident process watches {}",
                counted(watcher.folders, "folder")
            ),
        });
    }
    out.gap();
    classes(out, &status.freshness);
    out.gap();
    let counts = status.counts;
    let sizes = [
        (counts.files, "file"),
        (counts.symbols, "symbol"),
        (counts.edges, "edge"),
        (counts.unresolved_calls, "unresolved call"),
    ];
    out.line(
        &sizes
            .map(|(count, noun)| counted(count as usize, noun))
            .join(", "),
    );
    let plans = status.plan_counts;
    let sizes = [
        (plans.documents, "document"),
        (plans.plans, "plan"),
        (plans.sections, "section"),
    ];
    out.line(&sizes.map(|(count, noun)| counted(count, noun)).join(", "));
    if !status.unread_languages.is_empty() {
        let unread = status.unread_languages.iter();
        let unread: Vec<_> = unread
            .map(|(name, count)| format!("{count} {name}"))
            .collect();
        out.line(&format!(
            "Files in languages that are not read: {}",
            unread.join(", ")
        ));
    }
    if status.skipped_count > 0 {
        out.gap();
        out.line("Skipped:");
        for skipped in &status.skipped {
            out.put(PLAIN, "    ")
                .path(&skipped.path)
                .line(&format!("  {}", why_skipped(skipped.reason)));
        }
        out.page_end(status.skipped.len(), status.skipped_count);
    }
    if status.partial_count > 0 {
        out.gap();
        out.line("Read in part, because of a syntax error or a limit:");
        for path in &status.partial {
            out.put(PLAIN, "    ").path(path).end();
        }
        out.page_end(status.partial.len(), status.partial_count);
    }
}

pub fn verification(out: &mut Writer<'_>, verification: &Verification) {
    if verification.equal {
        return out.line("The stored graph equals a rebuilt one.");
    }
    for difference in &verification.differences {
        let side = if difference.only_in == Side::Stored {
            "stored "
        } else {
            "rebuilt"
        };
        out.put(DIM, &format!("only {side} "))
            .line(&difference.record.to_string());
    }
    out.page_end(
        verification.differences.len(),
        verification.difference_count,
    );
    let count = counted(verification.difference_count, "record");
    out.line(&format!(
        "{count} differ. Run `intel-query refresh --force`, and please report this."
    ));
}
