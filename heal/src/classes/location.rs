//! Where a view reads from.

use neo4j::ServerGraph;

pub(crate) enum Location<Local> {
    /// There is a checkout here. The server answers if it holds the same state as the local store.
    Checkout {
        local: Local,
        mirror: Option<ServerGraph>,
    },
    /// There is no checkout here.
    Remote(ServerGraph),
}

impl<Local> Location<Local> {
    pub fn of(local: Local) -> Self {
        Self::Checkout {
            local,
            mirror: None,
        }
    }

    pub fn local(&self) -> Option<&Local> {
        match self {
            Self::Checkout { local, .. } => Some(local),
            Self::Remote(_) => None,
        }
    }

    /// Has a checkout read from the server that `find` gives, if it gives one.
    pub fn mirror(&mut self, find: impl FnOnce(&Local) -> Option<ServerGraph>) {
        if let Self::Checkout { local, mirror } = self {
            *mirror = find(local);
        }
    }
}
