//! The code graph of another version of the files, such as a commit's.

use std::time::SystemTime;

use extract::Extractor;
use graph::StoreError;
use graph::sqlite::{CODE_SCHEMA, CodeWriter, SqliteCodeGraph, Transaction};
use staleness::{Class, Selector, decode_text};
use tempfile::TempDir;

use super::inputs::{CodeSelector, pack};
use super::linking::link_affected;
use super::view::CodeView;
use crate::classes::file_store::Bounds;
use crate::classes::location::Location;
use crate::entry::Monitor;
use crate::error::HealError;
use crate::stores::open_at;
use crate::workspace::Workspace;

/// A copy of a code graph with some files replaced. It is deleted when it is dropped.
pub struct CodeVariant {
    /// The graph.
    pub view: CodeView,
    _folder: TempDir,
}

impl CodeVariant {
    /// `graph` as it would be if each of `files` had these bytes, or with none, were absent.
    pub fn new(
        workspace: &Workspace,
        graph: &SqliteCodeGraph,
        files: impl IntoIterator<Item = (String, Option<Vec<u8>>)>,
    ) -> Result<Self, HealError> {
        let folder = TempDir::new().map_err(|error| StoreError::Failed(error.to_string()))?;
        let store = folder.path().join("code.db");
        let transaction = Transaction::begin_empty(&store, &CODE_SCHEMA)?;
        transaction.copy_from(&graph.0)?;
        let mut writer = CodeWriter::new(transaction)?;
        let selector = CodeSelector(Bounds::of(workspace)?);
        let mut extractor = Extractor::default();
        for (path, bytes) in files {
            let mut packed = None;
            if let Some(bytes) = bytes
                && selector.role(&path).is_some()
                && bytes.len() as u64 <= selector.size_limit_of(&path)
            {
                packed = pack(&mut extractor, &path, &decode_text(&bytes))?;
            }
            match packed {
                Some(packed) => writer.put_file(&path, packed, SystemTime::now())?,
                None => writer.remove_file(&path)?,
            }
        }
        let monitor = Monitor {
            deadline: None,
            progress: &(),
        };
        link_affected(&mut writer, monitor)?;
        writer.finish()?.commit(graph.0.revision())?;

        let missing = || StoreError::Failed("a temporary store is gone".to_owned());
        let snapshot = open_at(&store, Class::Code)?.ok_or_else(missing)?;
        Ok(Self {
            view: CodeView {
                location: Location::of(SqliteCodeGraph(snapshot)),
                survey: None,
            },
            _folder: folder,
        })
    }
}
