//! What a repository offers to others and wants from them, as its code store says.

use std::cell::OnceCell;

use extract::{Declaration, Declarations, Declared, Manifests, Offer};
use graph::routes::{OUTBOUND_REQUEST, UNTIED_REQUEST};
use graph::sqlite::SqliteCodeGraph;
use graph::{Name, StoreError};
use neo4j::Mirror;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// The declarations in a store, for the linker.
pub struct StoredDeclarations<'a> {
    store: &'a SqliteCodeGraph,
    /// The linker takes a failed look-up for a miss, so the failure waits here.
    failure: OnceCell<StoreError>,
}

impl<'a> StoredDeclarations<'a> {
    /// Those in `store`.
    pub fn new(store: &'a SqliteCodeGraph) -> Self {
        Self {
            store,
            failure: OnceCell::new(),
        }
    }

    /// Fails if a look-up has. Nothing that was worked out from them counts then.
    pub fn finish(self) -> graph::Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn try_lookup(&self, key: u64) -> graph::Result<Vec<Declared>> {
        let mut found = Vec::new();
        for (path, blob) in self.store.declarations(key)? {
            let declarations: Vec<Declaration> = blob.unpack()?;
            found.extend(declarations.into_iter().map(|one| (path.clone(), one)));
        }
        Ok(found)
    }
}

impl Declarations for StoredDeclarations<'_> {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        self.try_lookup(key).unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            Vec::new()
        })
    }
}

/// What tells whether edges can lead from one repository into another. A server keeps it as JSON,
/// so that a reader needs a replica only of the repositories that a question can reach.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoundarySummary {
    /// The names of its offers, sorted.
    pub offered: Vec<Name>,
    /// What its code imports from outside, by such names.
    pub wanted: Vec<Name>,
    /// Whether it has HTTP routes.
    pub has_routes: bool,
    /// Whether it makes requests that fit none of those.
    pub has_requests: bool,
    /// Whether it has interfaces that a type can satisfy without naming them.
    pub has_shapes: bool,
}

/// Where one repository meets others.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Boundary {
    /// What its manifests say.
    pub manifests: Manifests,
    /// What others can import from it, sorted by name.
    pub offers: Vec<Offer>,
    /// The outline of this.
    pub summary: BoundarySummary,
}

impl Boundary {
    /// That of the repository in `store`.
    pub fn of(store: &SqliteCodeGraph) -> graph::Result<Self> {
        let declarations = StoredDeclarations::new(store);
        let manifests = Manifests::read(&declarations);
        let offers = manifests.offers(&declarations, &store.paths_in("python")?);
        declarations.finish()?;

        let untied = store.count_files_with_unresolved(UNTIED_REQUEST)?;
        let outbound = store.count_files_with_unresolved(OUTBOUND_REQUEST)?;
        let summary = BoundarySummary {
            offered: offers.iter().map(|offer| offer.name.clone()).collect(),
            wanted: store.wanted_packages()?,
            has_routes: store.has_routes()?,
            has_requests: untied + outbound > 0,
            has_shapes: store.is_declared(extract::key_of_shapes())?,
        };
        Ok(Self {
            manifests,
            offers,
            summary,
        })
    }

    /// Adds the offers of an `earlier` state that it no longer has, so that a diff finds their users.
    pub fn add_lost_offers(&mut self, earlier: Vec<Offer>) {
        self.offers.extend(earlier);
        self.offers
            .sort_by(|left, right| left.name.cmp(&right.name));
        self.offers.dedup_by(|later, kept| later.name == kept.name);
        self.summary.offered = self.offers.iter().map(|offer| offer.name.clone()).collect();
    }
}

/// Has `mirror` write the summary of the boundary of `code` with its stamp.
pub(crate) fn send_boundary(mirror: &Mirror<'_>, code: &SqliteCodeGraph) -> graph::Result<()> {
    mirror.set_boundary(json!(Boundary::of(code)?.summary).to_string());
    Ok(())
}
