//! The code property graph in a derived store: a record for each file, and the names that it calls.

use std::time::SystemTime;

use rusqlite::params;
use xxhash_rust::xxh3::xxh3_64;

use super::derived::{BULK, checked_bulk};
use super::names::name_at;
use super::{Blob, FileStamp, Snapshot, Transaction};
use crate::flow::FileFlow;
use crate::{Name, Result};

/// One file's part, ready to store.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct PackedFlow {
    record: Vec<u8>,
    /// The hashes of the called names, end to end.
    called: Vec<u8>,
}

const HASH_SIZE: usize = 4;

fn hash_of(name: &str) -> [u8; HASH_SIZE] {
    (xxh3_64(name.as_bytes()) as u32).to_le_bytes()
}

impl PackedFlow {
    /// Packs `flow`.
    pub fn new(flow: &FileFlow) -> Result<Self> {
        Ok(Self {
            record: Blob::pack(flow)?.as_bytes().to_vec(),
            called: flow
                .called_names()
                .iter()
                .flat_map(|name| hash_of(name))
                .collect(),
        })
    }
}

impl Transaction {
    /// In a derived store: writes the part of the file at `path`.
    pub fn put_flow(&self, path: &str, stamp: &FileStamp, flow: PackedFlow) -> Result<()> {
        self.put_record(path, stamp, &flow.record.into())?;
        self.put_bulk(path, flow.called.len() / HASH_SIZE, &flow.called)
    }
}

/// The graph in a snapshot that was opened with [`super::DERIVED_SCHEMA`].
#[derive(Debug)]
pub struct FlowIndex(pub Box<Snapshot>);

/// Which files call which names.
#[derive(Debug)]
pub struct CalledNames(Vec<(Name, Vec<u8>)>);

impl CalledNames {
    /// The files that may call something of this name, in path order.
    pub fn files_calling(&self, name: &str) -> impl Iterator<Item = &Name> + use<'_> {
        let hash = hash_of(name);
        self.0
            .iter()
            .filter(move |(_, called)| called.as_chunks().0.contains(&hash))
            .map(|(path, _)| path)
    }
}

impl FlowIndex {
    /// The part of the file at `path`, and when it was analysed.
    pub fn file(&self, path: &str) -> Result<Option<(FileFlow, SystemTime)>> {
        self.0.record(path)
    }

    /// Reads which files call which names.
    pub fn called_names(&self) -> Result<CalledNames> {
        let mut select = self.0.connection.prepare(BULK)?;
        let mut rows = select.query(params![])?;
        let mut all = Vec::new();
        while let Some(row) = rows.next()? {
            let path = name_at(row, 0)?;
            let (_, hashes) = checked_bulk(row)?;
            all.push((path, hashes.to_vec()));
        }
        all.sort_unstable();
        Ok(CalledNames(all))
    }
}
