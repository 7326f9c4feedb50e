//! The entry's rules, on a class that only records what is asked of it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, SystemTime};

use graph::sqlite::Revision;
use settings::Settings;
use staleness::{Class, StaleReason};

use super::{Check, Comparison, Entry, Found, Job, Lock, Outdated, Refreshed, Target};
use crate::{Action, Demand, Freshness, HealError, State, Workspace};

struct Recorder {
    class: Class,
    workspace: Workspace,
    generation: Cell<Option<u64>>,
    is_stale: Cell<bool>,
    /// How long a refresh takes before it fails, if it does.
    fails_after: Cell<Option<Duration>>,
    /// For each refresh: whether there was something stored, and whether the lock was held.
    refreshes: RefCell<Vec<(bool, bool)>>,
    _folder: tempfile::TempDir,
}

impl Recorder {
    fn new(class: Class) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            class,
            workspace: Workspace::new(Settings::defaults(folder.path().to_owned())),
            generation: Cell::new(None),
            is_stale: Cell::new(false),
            fails_after: Cell::new(None),
            refreshes: RefCell::default(),
            _folder: folder,
        }
    }

    fn heal(&self, demand: Demand) -> Freshness {
        let no_worker = |_: &_, _: &_, _| false;
        let entry = Entry::new(&self.workspace, demand, no_worker);
        entry.heal(self, None).freshness
    }
}

impl Target for Recorder {
    type Stored = ();
    type Detail = ();
    type View = ();

    fn class(&self) -> Class {
        self.class
    }

    fn open(&self, _: Check) -> Result<Found<()>, HealError> {
        let revision = |generation| Revision {
            generation,
            ..Revision::bare(String::new(), SystemTime::UNIX_EPOCH)
        };
        Ok(match self.generation.get() {
            Some(generation) => Found::Stored((), revision(generation)),
            None => Found::Nothing,
        })
    }

    fn compare(&self, (): &(), _: Check) -> Result<Comparison<()>, HealError> {
        let outdated = self.is_stale.get().then_some(Outdated::OTHER_VERSION);
        Ok(Comparison::of_follower(outdated, Duration::ZERO))
    }

    fn refresh(&self, job: Job<'_, ()>) -> Result<Refreshed, HealError> {
        let lock = Lock::try_take(&self.workspace.state.file(self.class, "lock")).unwrap();
        self.refreshes
            .borrow_mut()
            .push((job.previous.is_some(), lock.is_none()));
        if let Some(delay) = self.fails_after.get() {
            std::thread::sleep(delay);
            return Err(HealError::Other("it broke".to_owned()));
        }
        self.generation
            .set(Some(self.generation.get().unwrap_or(0) + 1));
        self.is_stale.set(false);
        Ok(Refreshed::default())
    }

    fn view(&self, (): (), _: Option<()>) {}
}

#[test]
fn missing_and_stale_go_through_the_same_entry() {
    let class = Recorder::new(Class::Code);
    assert_eq!(class.heal(Demand::Query).action, Action::Generated);
    assert_eq!(class.heal(Demand::Query).action, Action::None);
    class.is_stale.set(true);
    let healed = class.heal(Demand::Query);
    assert_eq!(
        (healed.action, healed.state),
        (Action::Refreshed, State::Fresh)
    );
    assert_eq!(*class.refreshes.borrow(), [(false, true), (true, true)]);
}

#[test]
fn a_high_latency_class_is_never_refreshed_inline() {
    for costly in [Class::Embedding, Class::Cpg] {
        let class = Recorder::new(costly);
        assert_eq!(class.heal(Demand::Query).state, State::Missing);
        class.generation.set(Some(1));
        class.is_stale.set(true);
        let served = class.heal(Demand::Query);
        assert_eq!(
            (served.state, served.reason),
            (State::Stale, Some(StaleReason::HighLatency))
        );
        assert!(class.refreshes.borrow().is_empty());
        assert_eq!(
            class.heal(Demand::Refresh { force: false }).action,
            Action::Refreshed
        );
    }
}

#[test]
fn a_look_never_refreshes() {
    let class = Recorder::new(Class::Code);
    assert_eq!(class.heal(Demand::Look).state, State::Missing);
    class.generation.set(Some(1));
    class.is_stale.set(true);
    assert_eq!(
        class.heal(Demand::Look).reason,
        Some(StaleReason::RefreshDue)
    );
    assert!(class.refreshes.borrow().is_empty());
}

#[test]
fn only_a_slow_failure_is_remembered() {
    let class = Recorder::new(Class::Code);
    class.generation.set(Some(1));
    class.is_stale.set(true);
    for (delay, refreshes_so_far) in [(0, 1), (0, 2), (1010, 3), (0, 3)] {
        class.fails_after.set(Some(Duration::from_millis(delay)));
        let served = class.heal(Demand::Query);
        assert_eq!(served.reason, Some(StaleReason::RefreshFailed));
        assert_eq!(served.error.as_deref(), Some("it broke"));
        assert_eq!(class.refreshes.borrow().len(), refreshes_so_far);
    }
    class.fails_after.set(None);
    assert_eq!(
        class.heal(Demand::Refresh { force: false }).state,
        State::Fresh
    );
}
