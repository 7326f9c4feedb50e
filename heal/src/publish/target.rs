//! The published graph, as one more thing for the entry to heal. Its input is a commit.
//!
//! The entry's lock holds on one machine only. Between machines the server decides: a publisher
//! begins only if no other has since it looked, and one that is displaced looks again.

use std::cell::RefCell;
use std::time::{Duration, Instant, SystemTime};

use graph::sqlite::Revision;
use history::{Ancestry, Repository};
use neo4j::{Lineage, Mirror, Publication, Server, ServerError, Standing};
use staleness::Class;

use super::PublishOptions;
use super::building::{Built, build};
use super::order::{Order, inheriting};
use super::outcome::{PublishError, PublishOutcome, PublishReport};
use crate::boundary::send_boundary;
use crate::entry::{Check, Comparison, Found, Job, Monitor, Outdated, Part, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::{CODE_FINGERPRINT, PLAN_FINGERPRINT};
use crate::mirror::{Connection, reporter};
use crate::progress::Phase;

/// How often other publishers may get in the way before this one gives up.
const ATTEMPTS: u32 = 12;
const PAUSE: Duration = Duration::from_millis(100);

type Ending = Result<PublishReport, PublishError>;

/// What the state of the server calls for.
enum Step {
    Finish(PublishReport),
    Send,
    /// A commit that ours may not displace is being published, unless its publisher has died.
    Wait,
}

pub(super) struct PublishTarget<'a> {
    connection: &'a Connection<'a>,
    server: &'a Server,
    repository: &'a Repository,
    options: PublishOptions<'a>,
    lineage: Lineage,
    committed_at: SystemTime,
    /// The entry reports only freshness, so the rest waits here.
    ending: RefCell<Option<Ending>>,
    warnings: RefCell<Vec<String>>,
}

/// The same commit is sent again by a version that builds another graph from it.
fn builder() -> String {
    format!("{CODE_FINGERPRINT} {PLAN_FINGERPRINT}")
}

impl<'a> PublishTarget<'a> {
    pub fn new(
        connection: &'a Connection<'a>,
        server: &'a Server,
        repository: &'a Repository,
        ancestry: &Ancestry,
        options: PublishOptions<'a>,
    ) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        // A commit that is dated in the future would keep out every later one.
        let times = [ancestry.committed_at, ancestry.authored_at];
        let times = times.map(|time| time.min(now.as_secs()));
        Self {
            connection,
            server,
            repository,
            options,
            lineage: Lineage {
                commit: ancestry.commit.clone(),
                times,
                earlier: ancestry.ancestors.clone(),
                is_cut_off: ancestry.is_cut_off,
            },
            committed_at: SystemTime::UNIX_EPOCH + Duration::from_secs(times[0]),
            ending: RefCell::default(),
            warnings: RefCell::default(),
        }
    }

    /// How the publish ended, if it got that far, and the warnings.
    pub fn into_ending(self) -> (Option<Ending>, Vec<String>) {
        (self.ending.into_inner(), self.warnings.into_inner())
    }

    fn repo(&self) -> &'a str {
        &self.connection.workspace.settings().name
    }

    fn failure(&self, error: &ServerError) -> PublishError {
        PublishError::of_server(self.connection.describe(error))
    }

    fn standing(&self) -> Result<Standing, PublishError> {
        let standing = self.server.standing(self.repo());
        standing.map_err(|error| self.failure(&error))
    }

    fn order_beside(&self, theirs: &Lineage) -> Order {
        Order::of(&self.lineage, theirs, |earlier, later| {
            self.repository.shows_descent(earlier, later)
        })
    }

    fn next_step(&self, standing: &Standing) -> Step {
        if self.options.is_forced {
            return Step::Send;
        }
        let commit = &self.lineage.commit;
        let finish =
            |outcome, reason| Step::Finish(PublishReport::of_nothing_sent(outcome, commit, reason));
        if let Some(whole) = &standing.whole
            && let Some(mut reason) = self.order_beside(whole).objection(&whole.commit)
        {
            if standing.begun.is_some() {
                reason += "; another publish over it is under way, or was cut off";
            }
            return finish(PublishOutcome::Skipped, reason);
        }
        if let Some(begun) = &standing.begun {
            return match self.order_beside(begun) {
                Order::Newer => Step::Send,
                _ => Step::Wait,
            };
        }
        let state = &standing.state;
        let is_whole = Class::inline().all(|class| state.stamp(class.name()).is_some());
        let is_ours = |found: Publication| found.commit == *commit && found.builder == builder();
        if is_whole && state.publication().is_some_and(is_ours) {
            let reason = "the server has this commit already".to_owned();
            return finish(PublishOutcome::Unchanged, reason);
        }
        Step::Send
    }

    /// Waits while the publisher in `standing` sends batches. Returns the standing in which it has
    /// been idle for `patience`, or `None` once it has ended or been displaced.
    fn await_idleness(
        &self,
        mut standing: Standing,
        patience: Duration,
    ) -> Result<Option<Standing>, PublishError> {
        let mut last_change = Instant::now();
        while last_change.elapsed() < patience {
            std::thread::sleep(PAUSE);
            let state = self.server.repo(self.repo());
            let state = state.map_err(|error| self.failure(&error))?;
            if state == standing.state {
                continue;
            }
            let latest = self.standing()?;
            if latest.begun != standing.begun {
                return Ok(None);
            }
            standing = latest;
            last_change = Instant::now();
        }
        Ok(Some(standing))
    }

    fn publish(&self, monitor: Monitor<'_>) -> Ending {
        let workspace = self.connection.workspace;
        let commit = &self.lineage.commit;
        let built = build(workspace, self.repository, commit, self.options.environment)?;
        for attempt in 1..=ATTEMPTS {
            let mut standing = self.standing()?;
            let only_if_idle = match self.next_step(&standing) {
                Step::Finish(report) => return Ok(report),
                Step::Send => false,
                Step::Wait => {
                    monitor.progress.begin(Phase::Waiting, 0);
                    // Two slow publishers could otherwise take each other for dead in turn.
                    let patience = workspace.settings().timeout.saturating_mul(attempt);
                    let Some(idle) = self.await_idleness(standing, patience)? else {
                        continue;
                    };
                    standing = idle;
                    true
                }
            };
            let sent = self.send(&built, &standing, only_if_idle, monitor);
            if let Some(report) = sent.map_err(|error| self.failure(&error))? {
                self.warnings.replace(built.warnings);
                return Ok(report);
            }
        }
        Err(PublishError::new(
            "other publishers kept getting in the way",
            "publish again when they have ended",
        ))
    }

    /// `None` if another publisher came first, or displaced this one.
    fn send(
        &self,
        built: &Built,
        standing: &Standing,
        only_if_idle: bool,
        monitor: Monitor<'_>,
    ) -> Result<Option<PublishReport>, ServerError> {
        let mut replaced: Vec<_> = standing.begun.iter().chain(&standing.whole).collect();
        replaced.retain(|other| matches!(self.order_beside(other), Order::Same | Order::Newer));
        let lineage = inheriting(&self.lineage, &replaced);
        let begun =
            Mirror::begin_publishing(self.server, self.repo(), standing, &lineage, only_if_idle)?;
        let Some(mirror) = begun else {
            return Ok(None);
        };

        let publication = Publication {
            commit: lineage.commit,
            committed_at: self.committed_at,
            published_at: SystemTime::now(),
            builder: builder(),
        };
        let last_stamp = standing.state.last_stamp(Class::Code.name());
        let generation = last_stamp.map_or(0, |stamp| stamp.generation) + 1;
        let write = || {
            // A checkout's mirror may have left plans whose edges into the code are gone.
            if self.options.is_forced || standing.whole.is_none() {
                mirror.distrust()?;
            }
            send_boundary(&mirror, &built.code)?;
            let graphs = (&built.code, &built.plans);
            mirror.publish(&publication, generation, graphs, &reporter(monitor))
        };
        match write() {
            Ok(sent) => Ok(Some(PublishReport {
                outcome: PublishOutcome::Sent,
                commit: publication.commit,
                reason: None,
                sent_files: sent.files,
                removed_files: sent.removed_files,
                sent_plan_parts: sent.plan_parts,
            })),
            Err(_) if mirror.is_displaced() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Keeps `error` with its hint, and gives the entry its cause.
    fn fail(&self, error: PublishError) -> HealError {
        let cause = HealError::Other(error.reason.clone());
        self.ending.replace(Some(Err(error)));
        cause
    }
}

impl Target for PublishTarget<'_> {
    type Stored = Standing;
    type Detail = ();
    type View = ();

    fn class(&self) -> Class {
        Class::Code
    }

    fn part(&self) -> Part {
        Part::Publication
    }

    fn is_detachable(&self) -> bool {
        false
    }

    fn open(&self, _: Check) -> Result<Found<Standing>, HealError> {
        let standing = match self.server.standing(self.repo()) {
            Ok(standing) => standing,
            Err(error) => return Err(HealError::Other(self.connection.describe(&error))),
        };
        let revision = match standing.state.stamp(Class::Code.name()) {
            Some(stamp) => Revision::bare(stamp.head + &stamp.fingerprint, stamp.indexed_at),
            None => Revision::bare(String::new(), SystemTime::UNIX_EPOCH),
        };
        Ok(Found::Stored(standing, revision))
    }

    fn compare(&self, stored: &Standing, _: Check) -> Result<Comparison<()>, HealError> {
        let Step::Finish(report) = self.next_step(stored) else {
            let outdated = Outdated::because("the server lacks this commit");
            return Ok(Comparison::of_follower(Some(outdated), Duration::MAX));
        };
        let comparison = Comparison {
            has_new_keys: report.outcome == PublishOutcome::Unchanged,
            ..Comparison::of_follower(None, Duration::ZERO)
        };
        self.ending.replace(Some(Ok(report)));
        Ok(comparison)
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let published = self.publish(job.monitor);
        let report = published.map_err(|error| self.fail(error))?;
        self.ending.replace(Some(Ok(report)));
        Ok(Refreshed::default())
    }

    /// A commit that is published again is vouched for anew, so that its results don't age.
    fn store_new_keys(&self, _: &Revision, (): &()) -> Result<(), HealError> {
        let commit = &self.lineage.commit;
        let renewed = self.server.renew_publication(self.repo(), commit);
        renewed.map_err(|error| HealError::Other(error.to_string()))
    }

    fn view(&self, _: Standing, _: Option<()>) {}
}
