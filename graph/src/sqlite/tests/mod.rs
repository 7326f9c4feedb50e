//! Stores whose pages are damaged.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use rusqlite::Connection;

use super::{Opened, Revision, Schema, Snapshot, Transaction};
use crate::{Result, StoreError};

const PAGE: usize = 512;
static NUMBERS: Schema = Schema {
    version: 1,
    page_size: PAGE as u32,
    tables: "CREATE TABLE numbers (text TEXT);
                 INSERT INTO numbers VALUES ('1'), (hex(zeroblob(600)))",
    blobs: &[],
};

fn build(path: &Path) -> Result<()> {
    let revision = Revision::bare("head".to_owned(), SystemTime::UNIX_EPOCH);
    Transaction::begin_empty(path, &NUMBERS)?.commit(&revision)
}

fn check(path: &Path) -> Result<()> {
    match Snapshot::open(path, &NUMBERS)? {
        Opened::Ready(snapshot) => snapshot.check_integrity(),
        other => Err(StoreError::Failed(format!("{other:?}"))),
    }
}

fn is_damage(outcome: Result<()>) -> bool {
    matches!(outcome, Err(StoreError::Damaged(_)))
}

#[test]
fn a_flipped_bit_anywhere_is_damage_that_a_reset_removes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("numbers.db");
    build(&path).unwrap();
    let sound = fs::read(&path).unwrap();
    for at in (0..100).chain((100..sound.len()).step_by(97)) {
        let mut garbled = sound.clone();
        garbled[at] ^= 1 << (at % 8);
        Transaction::remove_store(&path).unwrap();
        fs::write(&path, garbled).unwrap();
        assert!(is_damage(check(&path)), "{at}: {:?}", check(&path));
        Transaction::discard_damaged(&path).unwrap();
        build(&path).unwrap();
        check(&path).unwrap();
    }
}

#[test]
fn a_page_in_the_wrong_place_is_damage() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("numbers.db");
    build(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    // One empty index's root is copied over another's. SQLite itself can't tell them apart.
    let pages = Vec::from_iter(bytes.chunks(PAGE).map(|page| page[..8].to_vec()));
    let mut empty = (0..pages.len()).filter(|at| pages[*at][..5] == [10, 0, 0, 0, 0]);
    let from = empty.next().unwrap() * PAGE;
    let to = empty.next().unwrap() * PAGE;
    bytes.copy_within(from..from + PAGE, to);
    fs::write(&path, bytes).unwrap();
    assert!(is_damage(check(&path)));
}

#[test]
fn a_database_with_no_room_for_checksums_is_replaced_before_it_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("numbers.db");
    // While this is open, every page is in the log, where none is checked.
    let plain = Connection::open(&path).unwrap();
    plain
        .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE other (a)")
        .unwrap();
    assert!(is_damage(build(&path)));
    Transaction::discard_damaged(&path).unwrap();
    build(&path).unwrap();
    check(&path).unwrap();
}
