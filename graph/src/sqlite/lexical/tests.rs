//! The index against files that come, change and go.

use std::path::Path;
use std::time::SystemTime;

use super::*;
use crate::TextUnit;
use crate::sqlite::{Opened, Revision, Snapshot, Transaction};
use crate::terms::{Field, Term};

fn function(path: &str, name: &str, body: &str) -> TextUnit {
    TextUnit {
        id: format!("{path}#{name}"),
        kind: "function".to_owned(),
        name: name.to_owned(),
        context: vec![name.to_owned()],
        signature: String::new(),
        doc: String::new(),
        body: body.to_owned(),
        line: 3,
        end_line: 4,
    }
}

fn put(writer: &LexicalWriter, path: &str, body: &str) {
    let units = PackedUnits::new(vec![function(path, "run", body)]).unwrap();
    writer.add(path, "python", 0, &units).unwrap();
}

/// Applies `change` to the index at `path`, which is made if there is none.
fn changed(path: &Path, change: impl FnOnce(&LexicalWriter)) -> LexicalIndex {
    let transaction = if path.exists() {
        Transaction::begin(path)
    } else {
        Transaction::begin_empty(path, &LEXICAL_SCHEMA)
    };
    let writer = LexicalWriter(transaction.unwrap());
    change(&writer);
    let revision = Revision::bare(String::new(), SystemTime::now());
    writer.0.commit(&revision).unwrap();
    match Snapshot::open(path, &LEXICAL_SCHEMA).unwrap() {
        Opened::Ready(snapshot) => LexicalIndex(snapshot),
        other => panic!("{other:?}"),
    }
}

/// The path, field and count of each posting of `word`, sorted.
fn postings(index: &LexicalIndex, word: &str) -> Vec<(String, Field, u32)> {
    let catalog = index.catalog().unwrap();
    let mut found = Vec::new();
    for posting in index.postings(&catalog, Term::word(word)).unwrap() {
        let path = catalog.files[posting.file].path.to_string();
        found.push((path, posting.field, posting.count));
    }
    found.sort();
    found
}

#[test]
fn files_in_several_blocks_are_replaced_and_removed_without_a_trace() {
    let folder = tempfile::tempdir().unwrap();
    let store = folder.path().join("lexical.db");
    let paths: Vec<_> = (0..FILES_PER_BLOCK + 2)
        .map(|number| format!("f{number}.py"))
        .collect();
    let index = changed(&store, |writer| {
        for path in &paths {
            put(writer, path, "tax");
        }
    });
    assert_eq!(postings(&index, "tax").len(), paths.len());

    let (last, others) = paths.split_last().unwrap();
    let index = changed(&store, |writer| {
        let others: Vec<_> = others.iter().map(String::as_str).collect();
        writer.remove_all(&others).unwrap();
        put(writer, last, "refund");
        put(writer, "tax/new.py", "taxes taxed");
    });
    let new = || "tax/new.py".to_owned();
    assert_eq!(
        postings(&index, "tax"),
        [(new(), Field::Body, 2), (new(), Field::Folder, 1)]
    );
    assert_eq!(postings(&index, "refund"), [(last.clone(), Field::Body, 1)]);
    assert_eq!(postings(&index, "f0"), []);
}

#[test]
fn a_unit_is_found_by_its_words_and_by_an_id_whose_path_has_a_hash_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let index = changed(&folder.path().join("lexical.db"), |writer| {
        put(writer, "a.py", "tax");
        put(writer, "c#/b.py", "tax refund");
    });
    let matches = index.search(&["taxes".into(), "refund".into()]).unwrap();
    assert_eq!(matches.len(), 2);
    let best = index.unit(matches[0].0).unwrap();
    assert_eq!((&*best.path, best.line), ("c#/b.py", 3));
    assert_eq!(index.details(best.row).unwrap().0, "c#/b.py#run");
    assert_eq!(index.unit_named("c#/b.py#run").unwrap(), Some(best));
    assert_eq!(index.unit_named("c#/b.py#walk").unwrap(), None);
}
