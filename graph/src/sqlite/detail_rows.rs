//! The form in which a file's [`LinkDetails`] are stored. Its text is borrowed, like that of links.

use serde::{Deserialize, Serialize};

use crate::routes::Route;
use crate::{InheritedUse, LinkDetails, Name, NodeId, Origin, SpecialImport, UnresolvedUse};

/// The start of [`DetailRows`]. It can be read alone, which spares decoding the many uses.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct DetailHead {
    pub other_builds: Vec<NodeId>,
    pub inherited_uses: Vec<InheritedUse>,
    pub routes: Vec<Route>,
    pub special_imports: Vec<SpecialImport>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DetailRows<'a> {
    head: DetailHead,
    /// The id of each symbol that has unresolved uses, with those.
    #[serde(borrow)]
    uses: Vec<(&'a str, Vec<UseRow<'a>>)>,
}

#[derive(Serialize, Deserialize)]
struct UseRow<'a> {
    name: &'a str,
    line: u32,
    is_call: bool,
    origin: Origin,
}

impl<'a> DetailRows<'a> {
    pub fn new(details: &'a LinkDetails) -> Self {
        let row = |used: &'a UnresolvedUse| UseRow {
            name: &used.name,
            line: used.line,
            is_call: used.is_call,
            origin: used.origin.clone(),
        };
        let mut uses = Vec::new();
        for group in details.unresolved_uses.chunk_by(|a, b| a.from == b.from) {
            uses.push((&*group[0].from.symbol, group.iter().map(row).collect()));
        }
        let head = DetailHead {
            other_builds: details.other_builds.clone(),
            inherited_uses: details.inherited_uses.clone(),
            routes: details.routes.clone(),
            special_imports: details.special_imports.clone(),
        };
        Self { head, uses }
    }

    /// Adds the uses of `name` to `found`. They are those of the file at `path`.
    pub fn collect_uses(&self, path: &Name, name: &str, found: &mut Vec<UnresolvedUse>) {
        for (symbol, rows) in &self.uses {
            for row in rows.iter().filter(|row| row.name == name) {
                found.push(UnresolvedUse {
                    from: NodeId::new(path.clone(), *symbol),
                    line: row.line,
                    name: name.into(),
                    is_call: row.is_call,
                    origin: row.origin.clone(),
                });
            }
        }
    }
}
