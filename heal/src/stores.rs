//! Where a view reads from.

use neo4j::ServerGraph;

pub(crate) enum Stores<Local> {
    Local(Local),
    /// The server holds the same state as the local store, and answers.
    Mirrored(Local, ServerGraph),
    /// There is no checkout here.
    Remote(ServerGraph),
}

impl<Local> Stores<Local> {
    pub fn local(&self) -> Option<&Local> {
        match self {
            Self::Local(local) | Self::Mirrored(local, _) => Some(local),
            Self::Remote(_) => None,
        }
    }

    pub fn mirrored_on(self, server: Option<ServerGraph>) -> Self {
        match (self, server) {
            (Self::Local(local), Some(server)) => Self::Mirrored(local, server),
            (stores, _) => stores,
        }
    }
}
