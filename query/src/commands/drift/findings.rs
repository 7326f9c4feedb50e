//! Goes through the pages, and gathers the verdicts on their mentions.

use std::collections::BTreeSet;

use documents::{Format, Pointers, extract_document};
use graph::{Mention, Name, NodeId, Stage, Symbol};
use heal::GapKind;
use history::{BlobReader, HistoryError, Repository, Timeline};
use rustc_hash::FxHashMap;
use staleness::Class;
use staleness::cancellation::is_cancelled;

use super::blame::Line;
use super::claims::{self, Items};
use super::judge::{Certainty, Claim, Verdict};
use super::kept::{KEPT_FILE, Kept};
use super::meaning::Spelling;
use super::past::Past;
use super::report::DriftKind;
use crate::failure::{Result, view_of};
use crate::plans::PlanReader;
use crate::text::counted;
use crate::unavailable::Unavailable;

/// A mention that has drifted.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub page: Name,
    pub line: u32,
    /// As it is written.
    pub mention: String,
    pub kind: DriftKind,
    /// What it meant. The path is that of the file that held it.
    pub was: NodeId,
    /// Where that is now.
    pub now: Option<NodeId>,
    /// The hash and subject of the commit that did it. `None` if that is uncommitted.
    pub commit: Option<(String, String)>,
    /// The old and the new head of a function.
    pub heads: Option<(String, String)>,
    /// The text of the line.
    pub text: String,
    /// Whether the mention still leads to something.
    pub still_resolves: bool,
    pub(super) certainty: Certainty,
}

/// What a search for drift gave.
pub(crate) struct Found {
    /// The surest come first.
    pub findings: Vec<Finding>,
    /// The names that so many files have that their past was not examined.
    pub widespread_names: BTreeSet<String>,
    /// The mentions that have several meanings today, and were not examined.
    pub ambiguous_mentions: BTreeSet<String>,
}

/// All drift. With `since`, only that from the changes after that revision.
pub(crate) fn find(plans: &PlanReader<'_>, since: Option<&str>) -> Result<Found> {
    let repository = Repository::around(&plans.settings().root)?;
    let size_limit = plans.settings().max_file_size;
    let file = plans.session.workspace().state_folder().join(KEPT_FILE);
    let mut kept = Kept::load(&file, size_limit);
    let has_new_commits = match kept.scan.extend(&repository) {
        Err(HistoryError::Git(reason)) => {
            tracing::debug!("the log is scanned from its start: {reason}");
            kept = Kept::empty(size_limit);
            kept.scan.extend(&repository)?
        }
        outcome => outcome?,
    };
    let base = match since {
        Some(revision) => repository.fork_point(revision)?,
        None => None,
    };
    let timeline = Timeline::new(kept.scan, &repository)?;
    let reader = BlobReader::new(&repository, &timeline, size_limit);
    let mut past = Past::new(&timeline, reader, kept.learned);
    let outcome = judge_pages(plans, &mut past, base.as_deref());
    note_gaps(plans, &repository, &past)?;

    // What was learned is saved even if the request was cancelled, so the next one goes on from there.
    if has_new_commits || past.has_learned {
        kept.learned = past.into_learned();
        kept.scan = timeline.into_scan();
        history::kept::save(&file, &kept);
    }
    outcome
}

fn order(finding: &Finding) -> impl Ord {
    let place = (&finding.page, finding.line);
    (finding.certainty, place, &finding.was, finding.kind)
}

fn note_gaps(plans: &PlanReader<'_>, repository: &Repository, past: &Past<'_>) -> Result<()> {
    let missing = past.missing.len();
    let hint = format!(
        "{} can't be read, so some drift may be missed; in a partial clone, \
         run `git fetch --refetch --no-filter`",
        counted(missing, "file version")
    );
    plans.code.note_gap(GapKind::History, missing, hint);
    let hint = "this checkout is sparse, so the pages that it leaves out are not examined; \
                run `git sparse-checkout disable`";
    let left_out = repository.left_out()?.len();
    plans
        .code
        .note_gap(GapKind::History, left_out, hint.to_owned());
    Ok(())
}

fn judge_pages(plans: &PlanReader<'_>, past: &mut Past<'_>, base: Option<&str>) -> Result<Found> {
    let view = view_of(Class::Plan, plans.session.plan())?;
    let relevance = plans.relevance()?;
    let is_current = |mention: &Mention| !relevance.records_the_past(&mention.path, mention.line);
    let mut pages = claims::mentions_by_page(plans)?;
    pages.retain(|page, _| !relevance.is_archival_page(page));
    let mut ambiguous_mentions = BTreeSet::new();
    for (page, mentions) in &mut pages {
        mentions.retain(|mention| {
            is_current(mention) || claims::ticks_count(plans, page, mention.line)
        });
        for ambiguous in mentions.extract_if(.., |mention| !mention.candidates.is_empty()) {
            ambiguous_mentions.insert(ambiguous.text);
        }
    }
    pages.retain(|_, mentions| !mentions.is_empty());
    let symbols = symbols_meant(plans, pages.values().flatten())?;
    let items = Items::read(plans)?;
    let is_before_base = base.map(|base| past.timeline.ancestors_of(base));
    let is_old = |verdict: &Verdict| {
        is_before_base
            .as_ref()
            .is_some_and(|test| test(verdict.commit))
    };
    let base = base.and_then(|base| past.timeline.commit_with_hash(base));

    let mut findings = Vec::new();
    for (page, mentions) in &pages {
        // The first run can be long. Like a heal, it is not the query's own work, and has no clock.
        if is_cancelled() {
            return Err(Unavailable::new("the request was cancelled", "ask again").into());
        }
        let text = view.source(page)?;
        let pointers = marked_pointers(page, &text);
        let mut claims = claims_in(&text, pointers.as_ref(), mentions, &items);
        claims.retain(|claim| claim.stage == Some(Stage::Complete) || is_current(claim.mention));
        date_claims(past, page, &mut claims);
        for claim in &claims {
            let mut verdict = match &claim.mention.target {
                Some(target) => past.judge_resolved(claim, target, symbols.get(target)),
                None => past.judge_unresolved(claim),
            };
            // The name may have outlasted an old move, and have been lost only after the base.
            if let Some(base) = base
                && claim.mention.target.is_none()
                && verdict.as_ref().is_some_and(is_old)
            {
                verdict = past.judge_unresolved_since(claim, base);
            }
            if let Some(mut verdict) = verdict
                && !relevance.is_generated(&verdict.was.path)
                && !is_old(&verdict)
            {
                if claims::is_beside_a_plan(plans, page, claim.mention.line) {
                    verdict.certainty = Certainty::Possible;
                }
                findings.push(finding(past.timeline, claim, verdict));
            }
        }
    }
    past.forget_old_lines();
    findings.sort_by(|left, right| order(left).cmp(&order(right)));
    findings.dedup_by(|left, right| order(left) == order(right));
    Ok(Found {
        findings,
        widespread_names: std::mem::take(&mut past.widespread_names),
        ambiguous_mentions,
    })
}

/// What `page` points at, if its format can say more of a mention than how it is spelled.
fn marked_pointers(page: &str, text: &str) -> Option<Pointers> {
    if Format::of(page)? == Format::Markdown {
        return None;
    }
    Some(extract_document(page, text).pointers)
}

fn symbols_meant<'m>(
    plans: &PlanReader<'_>,
    mentions: impl Iterator<Item = &'m Mention>,
) -> Result<FxHashMap<NodeId, Symbol>> {
    let targets = mentions.filter_map(|mention| mention.target.clone());
    let ids: BTreeSet<_> = targets.filter(|node| !node.is_file()).collect();
    let mut by_id = FxHashMap::default();
    for symbol in plans.code.graph.symbols(&Vec::from_iter(ids))? {
        by_id.insert(symbol.id.clone(), symbol);
    }
    Ok(by_id)
}

/// The `mentions` of the page `text` that may have drifted, without their edits.
fn claims_in<'a>(
    text: &'a str,
    pointers: Option<&'a Pointers>,
    mentions: &'a [Mention],
    items: &Items,
) -> Vec<Claim<'a>> {
    let lines: Vec<_> = text.lines().collect();
    let mut claims = Vec::new();
    for mention in mentions {
        let Some(line) = lines.get((mention.line as usize).saturating_sub(1)) else {
            continue;
        };
        let stage = items.stage_at(&mention.path, &lines, mention.line);
        let names_a_present_file = mention.target.as_ref().is_some_and(NodeId::is_file);
        if stage == Some(Stage::Dropped)
            || (names_a_present_file && !stage.is_some_and(Stage::is_open))
        {
            continue;
        }
        claims.push(Claim {
            mention,
            spelling: Spelling::of(mention, pointers),
            line,
            stage,
            edits: Vec::new(),
        });
    }
    claims
}

/// Fills in the edits of `claims`, which are those of `page`.
fn date_claims(past: &mut Past<'_>, page: &str, claims: &mut [Claim<'_>]) {
    let mut lines = Vec::new();
    for claim in claims.iter() {
        lines.push(Line {
            text: claim.line,
            anchor: claim.spelling.anchor(),
        });
    }
    for (claim, edits) in claims.iter_mut().zip(past.blame(page, &lines)) {
        claim.edits = edits;
    }
}

fn finding(timeline: &Timeline, claim: &Claim<'_>, verdict: Verdict) -> Finding {
    let mut commit = None;
    if verdict.commit != timeline.tip() {
        let revision = timeline.revision(verdict.commit);
        commit = Some((revision.sha.clone(), revision.subject.clone()));
    }
    Finding {
        page: claim.mention.path.clone(),
        line: claim.mention.line,
        mention: claim.mention.text.clone(),
        kind: verdict.kind,
        was: verdict.was,
        now: verdict.now,
        commit,
        heads: verdict.heads,
        text: claim.line.trim().to_owned(),
        still_resolves: claim.mention.target.is_some(),
        certainty: verdict.certainty,
    }
}
