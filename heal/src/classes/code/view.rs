//! What a reader gets of the `code` class.

use std::borrow::Cow;
use std::collections::BTreeSet;

use graph::CodeGraph;
use graph::sqlite::SqliteCodeGraph;
use neo4j::ServerGraph;
use staleness::Manifest;

use crate::boundary::BoundarySummary;
use crate::classes::file_store::{Survey, manifest_last_seen};
use crate::classes::location::Location;

/// One state of the code graph, as the heal entry returned it.
pub struct CodeView {
    pub(in crate::classes) location: Location<SqliteCodeGraph>,
    pub(super) survey: Option<Survey>,
}

impl CodeView {
    pub(in crate::classes) fn remote(server: ServerGraph) -> Self {
        Self {
            location: Location::Remote(server),
            survey: None,
        }
    }

    /// The graph.
    pub fn graph(&self) -> &dyn CodeGraph {
        match &self.location {
            Location::Checkout {
                local,
                mirror: None,
            } => local,
            Location::Checkout {
                mirror: Some(server),
                ..
            }
            | Location::Remote(server) => server,
        }
    }

    /// The same graph from the local store, if there is one: for bulk that needn't cross a network.
    pub fn nearest(&self) -> &dyn CodeGraph {
        match self.location.local() {
            Some(local) => local,
            None => self.graph(),
        }
    }

    /// The local store, which also has what is not sent to a server.
    pub fn local(&self) -> Option<&SqliteCodeGraph> {
        self.location.local()
    }

    /// For a repository with no checkout: what the server says of its boundary, if anything.
    pub fn boundary_on_server(&self) -> graph::Result<Option<BoundarySummary>> {
        let Location::Remote(server) = &self.location else {
            return Ok(None);
        };
        // One that a later version wrote in another form is as good as none.
        let summary = server.boundary()?;
        Ok(summary.and_then(|text| serde_json::from_str(&text).ok()))
    }

    /// The files that hold code and are too large or look binary, each with its size. A file or
    /// folder that may not be read has no size.
    pub fn skipped_files(&self) -> graph::Result<Vec<(graph::Name, Option<u64>)>> {
        let Some(local) = self.location.local() else {
            return Ok(Vec::new());
        };
        let mut files = local.skipped_files()?;
        // Such a file is no input, so it can come and go without a refresh.
        let changed = self
            .survey
            .iter()
            .flat_map(|survey| survey.scan.folders_to_store());
        for (path, folder) in changed {
            files.retain(|(file, _)| graph::paths::folder_of(file) != path);
            let now = folder
                .into_iter()
                .flat_map(|folder| folder.skipped_files(path));
            files.extend(now.map(|(file, size)| (file.into(), size)));
        }
        files.sort_unstable();
        Ok(files)
    }

    /// The first `most` files of which a syntax error or a limit may have left part out.
    pub fn partial_files(&self, most: usize) -> graph::Result<Vec<graph::Name>> {
        match self.location.local() {
            Some(local) => local.partial_files(most),
            None => Ok(Vec::new()),
        }
    }

    /// The files in which `name` stands at a place that could not be parsed.
    pub fn files_with_unparsed(&self, name: &str) -> graph::Result<BTreeSet<graph::Name>> {
        match self.location.local() {
            Some(local) => local.files_declaring(extract::key_of_unparsed(name)),
            None => Ok(BTreeSet::new()),
        }
    }

    /// The files of the work tree as last seen, with those that were skipped or can't be read.
    pub fn manifest(&self) -> graph::Result<Cow<'_, Manifest>> {
        let stored = self.location.local().map(|local| &*local.0);
        manifest_last_seen(self.survey.as_ref(), stored)
    }
}
