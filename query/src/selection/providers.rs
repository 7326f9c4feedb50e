//! The other repositories that a repository's tests run, where one of those has changed.

use std::collections::BTreeSet;

use graph::paths::folder_of;
use graph::reach::{Fact, Reason};
use graph::repository_paths::split;
use graph::sqlite::SqliteCodeGraph;
use graph::{Name, NodeId};

use crate::code::language_family;
use crate::diff::Changes;
use crate::failure::Result;
use crate::joined::{Joined, Member};

/// One such repository.
pub(super) struct Provider<'a> {
    pub member: &'a Member<'a>,
    pub store: &'a SqliteCodeGraph,
    pub changes: &'a Changes,
}

/// What leads from one repository into another. The repository of the tests has no name here.
#[derive(Default)]
pub(super) struct Crossings {
    pub rules: Vec<(Fact, Fact, Reason)>,
    /// Each repository with one that it has edges into.
    pub pairs: BTreeSet<(Option<Name>, Name)>,
}

/// It is empty for a repository that is asked alone.
#[derive(Default)]
pub(crate) struct Providers<'a> {
    pub(super) all: Vec<Provider<'a>>,
    pub(super) crossings: Crossings,
    /// The files at either end of the edges between them all.
    pub(super) ends: BTreeSet<&'a Name>,
}

/// `fact` of `repository`. Two repositories can have files at the same path.
pub(super) fn fact_in(repository: Option<&str>, fact: Fact) -> Fact {
    match repository {
        Some(name) => fact.about("\0in").about(name),
        None => fact,
    }
}

/// The fact that `node` is used, whose path may be qualified.
pub(super) fn use_of(node: &NodeId) -> Fact {
    match split(&node.path) {
        Some((name, path)) => fact_in(Some(name), Fact::symbol_used(path, &node.symbol)),
        None => Fact::used(node),
    }
}

impl Crossings {
    /// Lets a type that is in use run those of its methods that another repository's interface asks
    /// for. The types are those at `position`, which is known here as `repository`.
    fn add_dispatch(
        &mut self,
        joined: &Joined<'_>,
        position: usize,
        repository: Option<&str>,
    ) -> Result<()> {
        let graph = joined.members[position].code.view.nearest();
        let edges = joined.overrides_of(position)?;
        for method in BTreeSet::from_iter(edges.iter().map(|edge| &edge.from)) {
            let Some((_, path)) = split(&method.path) else {
                continue;
            };
            let Some((holder, _)) = method.symbol.rsplit_once('.') else {
                continue;
            };
            let mut holders = vec![NodeId::new(path, holder)];
            // A Go method may stand in another file of the package than its type.
            if language_family(path) == Some("go") {
                let namesakes = graph.symbols_named(&[holder.into()])?.into_iter();
                let is_beside = |other: &NodeId| folder_of(&other.path) == folder_of(path);
                holders.extend(namesakes.map(|symbol| symbol.id).filter(is_beside));
            }
            let then = fact_in(repository, Fact::symbol_used(path, &method.symbol));
            for holder in BTreeSet::from_iter(holders) {
                let when = fact_in(repository, Fact::used(&holder));
                self.rules.push((when, then, Reason::Implicit));
            }
        }
        Ok(())
    }
}

impl<'a> Providers<'a> {
    /// Whether the tests may run code of the repository `name`.
    pub fn include(&self, name: &Name) -> bool {
        self.all.iter().any(|provider| provider.member.name == name)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Those of the repository at `user`. `changes` has those of each member.
    pub fn of(joined: &'a Joined<'a>, user: usize, changes: &[&'a Changes]) -> Result<Self> {
        let mut providers = Self::if_one_changed(joined, user, changes)?;
        if changes[user].touch_code() || !providers.is_empty() {
            providers.crossings.add_dispatch(joined, user, None)?;
        }
        Ok(providers)
    }

    /// All the providers of `user` if one of them has changed, and else none.
    fn if_one_changed(
        joined: &'a Joined<'a>,
        user: usize,
        changes: &[&'a Changes],
    ) -> Result<Self> {
        let mut providers = Self::default();
        let has_changed = |position: &usize| changes[*position].touch_code();
        let mut others = (0..changes.len()).filter(|position| *position != user);
        if !others.any(|position| has_changed(&position))
            || !joined.possible_providers(user)?.iter().any(has_changed)
        {
            return Ok(providers);
        }
        let (positions, edges) = joined.providers(user)?;
        if !positions.iter().any(has_changed) {
            return Ok(providers);
        }
        for position in positions {
            let member = &joined.members[position];
            let crossings = &mut providers.crossings;
            crossings.add_dispatch(joined, position, Some(member.name))?;
            providers.all.extend(member.store().map(|store| Provider {
                member,
                store,
                changes: changes[position],
            }));
        }
        let home = joined.members[user].name;
        let placed = |node: &'a NodeId| {
            let (name, path) = split(&node.path)?;
            let plain = NodeId::new(path, node.symbol.clone());
            Some(((name != home).then_some(name), plain))
        };
        let crossings = &mut providers.crossings;
        for edge in edges {
            let Some(((source, from), (target, to))) = placed(&edge.from).zip(placed(&edge.to))
            else {
                continue;
            };
            for (when, then, reason) in extract::rules_of_crossing(&from, edge.kind, &to) {
                let rule = (fact_in(source, when), fact_in(target, then), reason);
                crossings.rules.push(rule);
            }
            if let Some(target) = target {
                let pair = (source.map(Name::from), target.into());
                crossings.pairs.insert(pair);
            }
            providers.ends.extend([&edge.from.path, &edge.to.path]);
        }
        Ok(providers)
    }
}
