//! What a session promises, on real stores.

use std::cell::Cell;

use graph::StoreError;
use settings::Settings;
use staleness::{Action, Class, Demand, State};

use crate::{Answered, Gap, GapKind, Gathering, HealError, ReadOptions, Session, Workspace};

struct Scratch {
    folder: tempfile::TempDir,
    workspace: Workspace,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::new(Settings::defaults(folder.path().to_owned()));
        let scratch = Self { folder, workspace };
        scratch.write("def old(): pass");
        scratch
    }

    fn write(&self, text: &str) {
        std::fs::write(self.folder.path().join("a.py"), text).unwrap();
    }

    fn read<T>(&self, demand: Demand, read: impl Fn(&Session<'_>) -> T) -> Answered<T> {
        let read = |session: &Session<'_>| Ok::<_, HealError>(read(session));
        self.workspace.read(demand, read).unwrap()
    }

    fn refresh_cpg(&self) {
        let demand = Demand::Refresh { force: false };
        let answered = self.read(demand, |session| session.refresh(&[Class::Cpg]));
        assert!(!answered.receipt().is_stale());
    }
}

fn damage() -> HealError {
    StoreError::Damaged("a record is garbled".to_owned()).into()
}

#[test]
fn a_class_is_healed_once_and_the_receipt_has_what_it_depends_on() {
    let scratch = Scratch::new();
    let answered = scratch.read(Demand::Query, |session| {
        let before = session.plan().freshness.clone();
        scratch.write("def new(): pass");
        assert_eq!(session.plan().freshness, before);
    });
    let freshness = answered.receipt().freshness();
    assert_eq!(
        Vec::from_iter(freshness.keys()),
        [&Class::Code, &Class::Plan]
    );
    assert_eq!(freshness[&Class::Code].action, Action::Generated);
}

#[test]
fn a_missing_class_makes_the_answer_stale_unless_it_is_left_out() {
    let scratch = Scratch::new();
    let drawn_on = scratch.read(Demand::Query, |session| session.heal(Class::Cpg).state);
    assert_eq!(*drawn_on.value(), State::Missing);
    assert!(drawn_on.receipt().is_stale());
    let done_without = scratch.read(Demand::Query, |session| {
        session.cpg();
        session.leave_out(Class::Cpg);
    });
    assert!(!done_without.receipt().is_stale());
}

#[test]
fn a_retry_keeps_the_warnings_of_heals_and_drops_the_notes_of_the_failed_try() {
    let scratch = Scratch::new();
    scratch.refresh_cpg();
    std::fs::write(scratch.folder.path().join(".intel/code.db"), "").unwrap();
    let mut tries = 0;
    let answered = scratch.workspace.read(Demand::Query, |session| {
        tries += 1;
        session.code();
        session.warn(format!("try {tries}"));
        session.note_gap(Gap::new(GapKind::Limit, tries, "a cap was hit"));
        if tries == 1 { Err(damage()) } else { Ok(()) }
    });
    let (_, receipt) = answered.unwrap().into_parts();
    let [rebuilt, own] = receipt.warnings() else {
        panic!("{receipt:?}");
    };
    assert!(rebuilt.contains("the code store was damaged"), "{rebuilt}");
    assert_eq!(own, "try 2");
    assert_eq!(
        receipt.gaps(),
        [Gap::new(GapKind::Limit, 2, "a cap was hit")]
    );
}

#[test]
fn only_damage_is_retried_and_only_where_the_read_may_be_repeated() {
    let scratch = Scratch::new();
    let tries_of = |options: ReadOptions, error: fn() -> HealError| {
        let tries = Cell::new(0);
        let result = scratch.workspace.read(options, |_| {
            tries.set(tries.get() + 1);
            Err::<(), _>(error())
        });
        assert!(result.is_err());
        tries.get()
    };
    let mut options = ReadOptions::from(Demand::Query);
    assert_eq!(tries_of(options, damage), 3);
    assert_eq!(tries_of(options, || HealError::OutOfTime), 1);
    options.is_repeatable = false;
    assert_eq!(tries_of(options, damage), 1);
}

#[test]
fn a_class_that_has_moved_ahead_of_the_code_in_use_is_flagged() {
    let scratch = Scratch::new();
    let state_of_cpg = || scratch.read(Demand::Query, |session| session.cpg().freshness.state);
    scratch.refresh_cpg();
    assert_eq!(*state_of_cpg().value(), State::Fresh);
    let overtaken = scratch.read(Demand::Query, |session| {
        session.code();
        scratch.write("def new(): pass");
        scratch.refresh_cpg();
        session.cpg().freshness.state
    });
    assert_eq!(*overtaken.value(), State::Stale);
    assert_eq!(*state_of_cpg().value(), State::Fresh);
}

#[test]
fn a_gathering_names_the_repository_of_each_warning_and_gap() {
    let scratch = Scratch::new();
    let mut gathering = Gathering::default();
    gathering.include(
        "shop",
        scratch.read(Demand::Query, |session| {
            session.code();
            session.warn("mind this");
            session.note_gap(Gap::new(GapKind::Unread, 7, "7 files"));
        }),
    );
    gathering.leave_out("other", "it is gone", "clone it");
    let (_, receipt) = gathering.finish(()).into_parts();
    assert!(receipt.is_stale());
    assert_eq!(
        receipt.repositories()["shop"][&Class::Code].state,
        State::Fresh
    );
    assert_eq!(
        receipt.warnings(),
        ["shop: mind this", "other is left out: it is gone; clone it"]
    );
    assert_eq!(
        receipt.gaps(),
        [Gap::new(GapKind::Unread, 7, "shop: 7 files")]
    );
}
