//! Turns one file's facts into edges.
//!
//! The result depends only on those facts and on the declarations that are looked up. Nothing
//! that was worked out for one file is kept for the next, so the order of files can't matter.

mod builds;
mod calls;
mod coercions;
mod dispatch;
mod evaluate;
mod file;
mod generics;
mod import_kinds;
mod imports;
mod inheritance;
mod members;
mod misfits;
mod neighbours;
mod origin;
mod prelude;
mod promises;
mod receivers;
mod requests;
mod resolver;
mod routes;
mod search;
mod sites;
mod targets;
mod value;

use graph::{Links, Name};

pub(crate) use calls::NULL;
pub(crate) use file::{LinkedFile, Outcome, link_file};
pub use imports::name_of_capped_import;
pub(crate) use prelude::{PRELUDE_MODULE, Prelude};
pub(crate) use promises::promises_of;
pub use promises::{Duty, Promise};
pub(crate) use resolver::{
    Cache, OverloadRules, Question, RequiredMembers, Resolver, Rules, RulesByPath,
};
pub(crate) use search::{COMPANION, PARAMETER, RECEIVER, member_for_lambda};
pub(crate) use sites::sites_of;
pub use sites::{Failure, Site};
pub(crate) use value::{Bindings, Form, Item, NO_FILE, Value, Values, merge};

use crate::Declared;
use crate::distribution::Offer;

/// Where the linker looks up what files have declared.
pub trait Declarations {
    /// Everything declared under `key`. A file's declarations keep their order.
    fn lookup(&self, key: u64) -> Vec<Declared>;

    /// The other repositories into which imports may lead, if there are any.
    fn neighbours(&self) -> Option<&dyn Neighbours> {
        None
    }
}

/// The repositories that a file is linked among.
pub trait Neighbours {
    /// The name of the file's own.
    fn home(&self) -> &Name;

    /// Everything that `repository` declares under `key`.
    fn lookup_in(&self, repository: &str, key: u64) -> Vec<Declared>;

    /// The repositories besides `user` that can serve an import of `wanted`, best first.
    fn providers(&self, user: &str, wanted: &str) -> Vec<(Name, Offer)>;

    /// All the repositories into which the imports of `user` may lead, at any distance.
    fn all_providers(&self, user: &str) -> Vec<Name>;
}

/// What linking one file gave.
#[derive(Debug, Default)]
pub struct Linked {
    /// Its edges and unresolved calls.
    pub links: Links,
    /// Every key of another file that was looked up, found or not. The links hold for as long as
    /// the declarations under these keys do.
    pub lookups: Vec<u64>,
}
