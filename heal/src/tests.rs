//! The entry's rules, on a class that only records what is asked of it.

use std::cell::{Cell, RefCell};
use std::time::{Duration, SystemTime};

use graph::sqlite::Revision;
use settings::Settings;
use staleness::{Class, StaleReason};

use crate::lock::Lock;
use crate::target::{Comparison, Found, Job, Refreshed, Target};
use crate::{Action, Demand, Freshness, HealError, State, Work, Workspace};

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
        self.workspace.healer(demand).heal(self, None).freshness
    }
}

impl Target for Recorder {
    type Stored = ();
    type Detail = ();
    type View = ();

    fn class(&self) -> Class {
        self.class
    }

    fn open(&self) -> Result<Found<()>, HealError> {
        let revision = |generation| Revision {
            generation,
            ..Revision::bare(String::new(), SystemTime::UNIX_EPOCH)
        };
        Ok((self.generation.get())
            .map_or(Found::Nothing, |stored| Found::Stored((), revision(stored))))
    }

    fn compare(&self, (): &()) -> Result<Comparison<()>, HealError> {
        Ok(Comparison {
            changes: Vec::new(),
            outdated_since: self.is_stale.get().then_some(SystemTime::UNIX_EPOCH),
            cost: Duration::ZERO,
            is_untidy: false,
            detail: (),
        })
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
        Ok(Refreshed {
            work: Work::default(),
            warning: None,
        })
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

#[test]
fn a_class_that_has_moved_ahead_of_the_code_in_use_is_flagged() {
    let folder = tempfile::tempdir().unwrap();
    let workspace = Workspace::new(Settings::defaults(folder.path().to_owned()));
    let write_and_refresh = |text| {
        std::fs::write(folder.path().join("a.py"), text).unwrap();
        let other = workspace.healer(Demand::Refresh { force: false });
        other.classes(&[Class::Cpg]);
    };
    write_and_refresh("def old(): pass");
    let healer = workspace.healer(Demand::Query);
    let code = healer.code();
    assert_eq!(healer.cpg(&code).freshness.state, State::Fresh);
    write_and_refresh("def new(): pass");
    assert_eq!(healer.cpg(&code).freshness.state, State::Stale);
    assert_eq!(healer.cpg(&healer.code()).freshness.state, State::Fresh);
}
