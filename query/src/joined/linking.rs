//! The declarations of all the repositories, as the files of one are linked against them.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use extract::{Declarations, Declared, Neighbours, Offer};
use graph::{Name, StoreError};
use heal::StoredDeclarations;

use super::member::Member;
use super::packages::Packages;

pub(crate) struct Among<'a> {
    members: &'a [Member<'a>],
    packages: &'a Packages,
    home: usize,
    /// The repositories whose interfaces its types may satisfy, if those are more than its providers.
    relatives: Option<&'a BTreeSet<usize>>,
    stored: Vec<OnceCell<Option<StoredDeclarations<'a>>>>,
    /// A repository that is read in another state than its store's.
    replaced: Option<(usize, &'a dyn Declarations)>,
    /// The linker takes a failure for a miss, so the failure waits here.
    failure: OnceCell<StoreError>,
}

impl<'a> Among<'a> {
    pub(super) fn new(members: &'a [Member<'a>], packages: &'a Packages, home: usize) -> Self {
        Self {
            members,
            packages,
            home,
            relatives: None,
            stored: members.iter().map(|_| OnceCell::new()).collect(),
            replaced: None,
            failure: OnceCell::new(),
        }
    }

    /// The same, with these `declarations` for the repository at `position`.
    pub fn with(self, position: usize, declarations: &'a dyn Declarations) -> Self {
        Self {
            replaced: Some((position, declarations)),
            ..self
        }
    }

    /// The same, where the types of its files may satisfy the interfaces of `relatives`.
    pub(super) fn meeting(self, relatives: &'a BTreeSet<usize>) -> Self {
        Self {
            relatives: Some(relatives),
            ..self
        }
    }

    /// Fails if a read has. Nothing that was linked counts then.
    pub fn finish(self) -> graph::Result<()> {
        for stored in self.stored {
            if let Some(declarations) = stored.into_inner().flatten() {
                declarations.finish()?;
            }
        }
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn position_of(&self, repository: &str) -> Option<usize> {
        let mut members = self.members.iter();
        members.position(|member| member.name == repository)
    }

    fn lookup_at(&self, position: usize, key: u64) -> Vec<Declared> {
        if let Some((replaced, declarations)) = self.replaced
            && replaced == position
        {
            return declarations.lookup(key);
        }
        let open = || self.members[position].store().map(StoredDeclarations::new);
        match self.stored[position].get_or_init(open) {
            Some(declarations) => declarations.lookup(key),
            None => Vec::new(),
        }
    }
}

impl Declarations for Among<'_> {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        self.lookup_at(self.home, key)
    }

    fn neighbours(&self) -> Option<&dyn Neighbours> {
        Some(self)
    }
}

impl Neighbours for Among<'_> {
    fn home(&self) -> &Name {
        self.members[self.home].name
    }

    fn lookup_in(&self, repository: &str, key: u64) -> Vec<Declared> {
        match self.position_of(repository) {
            Some(position) => self.lookup_at(position, key),
            None => Vec::new(),
        }
    }

    fn all_providers(&self, user: &str) -> Vec<Name> {
        let providers = match (self.position_of(user), self.relatives) {
            (Some(user), Some(relatives)) if user == self.home => Some(relatives),
            (Some(user), _) => self.packages.providers_of(user).ok(),
            (None, _) => None,
        };
        let positions = providers.into_iter().flatten();
        positions
            .map(|position| self.members[*position].name.clone())
            .collect()
    }

    fn providers(&self, user: &str, wanted: &str) -> Vec<(Name, Offer)> {
        let Some(user) = self.position_of(user) else {
            return Vec::new();
        };
        let serving = self.packages.serving(self.members, user, wanted);
        let serving = serving.unwrap_or_else(|error| {
            self.failure.get_or_init(|| error);
            Vec::new()
        });
        let named =
            |(position, offer): (usize, Offer)| (self.members[position].name.clone(), offer);
        serving.into_iter().map(named).collect()
    }
}
