//! The tables of the code class, and their keys.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Schema;
use crate::NodeId;

/// The schema of `code.db`.
pub static CODE_SCHEMA: Schema = Schema {
    version: 6,
    page_size: 4096,
    // `language` is null for a project file such as `Cargo.toml`, which only declares things, and
    // for a text file of which only the words are kept.
    tables: "
        CREATE TABLE files (
            id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT, line_count INTEGER,
            indexed_at INTEGER NOT NULL, is_partial INTEGER NOT NULL, symbols INTEGER NOT NULL,
            outline INTEGER NOT NULL, declared INTEGER NOT NULL,
            links_hash INTEGER NOT NULL DEFAULT 0,
            edges INTEGER NOT NULL DEFAULT 0, unresolved_calls INTEGER NOT NULL DEFAULT 0
        );
        CREATE INDEX partial_files ON files (path) WHERE is_partial;
        CREATE TABLE sources (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE symbols (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE facts (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE links (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE link_details (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE reach (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE wanted (file INTEGER, name TEXT, PRIMARY KEY (file, name)) WITHOUT ROWID;
        CREATE INDEX wanted_names ON wanted (name);
        CREATE TABLE skipped (
            folder TEXT, path TEXT, size INTEGER, PRIMARY KEY (folder, path)
        ) WITHOUT ROWID;
        CREATE TABLE declared_keys (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE posted_keys (file INTEGER PRIMARY KEY, value BLOB NOT NULL);
        CREATE TABLE names (name TEXT, file INTEGER, PRIMARY KEY (name, file)) WITHOUT ROWID;
        CREATE TABLE name_filters (file INTEGER PRIMARY KEY, filters BLOB NOT NULL);
        CREATE TABLE name_groups (id INTEGER PRIMARY KEY, names TEXT NOT NULL);
        CREATE TABLE postings (key INTEGER, file INTEGER, PRIMARY KEY (key, file)) WITHOUT ROWID;
        CREATE TABLE declarations (
            key INTEGER, file INTEGER, value BLOB NOT NULL, PRIMARY KEY (key, file)
        ) WITHOUT ROWID;",
    blobs: &[
        ("folders", "record"),
        (SOURCES, "value"),
        (SYMBOLS, "value"),
        (FACTS, "value"),
        (LINKS, "value"),
        (LINK_DETAILS, "value"),
        (REACH, "value"),
        (DECLARED_KEYS, "value"),
        (POSTED_KEYS, "value"),
        ("declarations", "value"),
    ],
};

/// The `id` of a row of `files`.
pub(crate) type FileRow = u32;

pub(crate) const SOURCES: &str = "sources";
pub(crate) const SYMBOLS: &str = "symbols";
pub(crate) const FACTS: &str = "facts";
pub(crate) const LINKS: &str = "links";
pub(crate) const LINK_DETAILS: &str = "link_details";
pub(crate) const REACH: &str = "reach";
/// The packages from outside the repository that the file's links could rest on.
pub(crate) const WANTED: &str = "wanted";
/// Each key that the file declares, with a hash of the value: its summary, for comparing.
pub(crate) const DECLARED_KEYS: &str = "declared_keys";
/// The file's rows in `postings`, so that they can be removed without a second index.
pub(crate) const POSTED_KEYS: &str = "posted_keys";

/// A key of `postings`, which says which files are worth opening for something. It is short: a
/// collision only costs opening, or linking, one file more.
pub(crate) type Posting = i32;

fn posting_of_node(node: &NodeId, seed: u64) -> Posting {
    let path = xxh3_64_with_seed(node.path.as_bytes(), seed);
    xxh3_64_with_seed(node.symbol.as_bytes(), path) as Posting
}

pub(crate) fn posting_of_target(target: &NodeId) -> Posting {
    posting_of_node(target, 1)
}

pub(crate) fn posting_of_unresolved(name: &str) -> Posting {
    xxh3_64_with_seed(name.as_bytes(), 2) as Posting
}

/// Each file that defines routes has this.
pub(crate) fn posting_of_routes() -> Posting {
    posting_of_unresolved("HTTP routes")
}

pub(crate) fn posting_of_lookup(key: u64) -> Posting {
    key as Posting
}

pub(crate) fn posting_of_word(word: &str) -> Posting {
    xxh3_64_with_seed(word.as_bytes(), 3) as Posting
}

/// Posted by a file that holds an override on behalf of `overrider`, which is in another file.
pub(crate) fn posting_of_overrider(overrider: &NodeId) -> Posting {
    posting_of_node(overrider, 4)
}
