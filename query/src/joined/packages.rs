//! Which repository provides the packages that another imports.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};

use extract::{Offer, names_serving};
use graph::Name;
use graph::sqlite::SqliteCodeGraph;

use super::member::{Member, filled};
use super::versions::differences;

/// How the repositories depend on each other. Each is known by its position among the members.
pub(super) struct Packages {
    /// The repositories that offer each name.
    offering: HashMap<Name, Vec<usize>>,
    /// For each repository, those that offer something which it imports.
    direct: Vec<BTreeSet<usize>>,
    /// For each repository, those and theirs in turn. A value's type can come from any of them.
    indirect: Vec<OnceCell<BTreeSet<usize>>>,
    /// For each repository, what [`Self::state_of`] gives.
    states: Vec<OnceCell<String>>,
    /// For a user and a provider, how the versions that are required differ from those that are there.
    differences: RefCell<HashMap<(usize, usize), Vec<String>>>,
}

/// All that `next` leads to from `start` in one or more steps, but for `start` itself.
pub(super) fn reachable(
    start: usize,
    mut next: impl FnMut(usize) -> graph::Result<Vec<usize>>,
) -> graph::Result<BTreeSet<usize>> {
    let mut found = BTreeSet::from([start]);
    let mut waiting = vec![start];
    while let Some(position) = waiting.pop() {
        waiting.extend(next(position)?.into_iter().filter(|one| found.insert(*one)));
    }
    found.remove(&start);
    Ok(found)
}

impl Packages {
    pub fn new(members: &[Member<'_>]) -> graph::Result<Self> {
        let mut packages = Self {
            offering: HashMap::new(),
            direct: Vec::new(),
            indirect: vec![OnceCell::new(); members.len()],
            states: vec![OnceCell::new(); members.len()],
            differences: RefCell::default(),
        };
        for (position, member) in members.iter().enumerate() {
            member.note_unread_manifests()?;
            for name in &member.summary()?.offered {
                let offering = packages.offering.entry(name.clone()).or_default();
                offering.push(position);
            }
        }
        for (user, member) in members.iter().enumerate() {
            let wanted = member.summary()?.wanted.iter();
            let offers = wanted.flat_map(|wanted| packages.candidates(user, wanted));
            let providers = offers.map(|(provider, _)| provider).collect();
            packages.direct.push(providers);
        }
        Ok(packages)
    }

    /// The repositories besides `user` that may serve an import of `wanted`, with their offers' names.
    fn candidates<'w>(&self, user: usize, wanted: &'w str) -> Vec<(usize, &'w str)> {
        let mut found = Vec::new();
        for name in names_serving(wanted) {
            let offering = self.offering.get(name).into_iter().flatten();
            let others = offering.filter(|provider| **provider != user);
            found.extend(others.map(|provider| (*provider, name)));
        }
        found
    }

    /// The repositories into which the edges of `user` may lead.
    pub fn providers_of(&self, user: usize) -> graph::Result<&BTreeSet<usize>> {
        filled(&self.indirect[user], || {
            reachable(user, |one| Ok(self.direct[one].iter().copied().collect()))
        })
    }

    /// The others that can be in one program with `position`: its providers, its users, and theirs.
    pub fn relatives_of(&self, position: usize) -> graph::Result<BTreeSet<usize>> {
        let mut relatives = BTreeSet::new();
        for user in 0..self.direct.len() {
            let providers = self.providers_of(user)?;
            if user == position || providers.contains(&position) {
                relatives.insert(user);
                relatives.extend(providers);
            }
        }
        relatives.remove(&position);
        Ok(relatives)
    }

    /// The repositories that serve an import of `wanted` in `user`, best first.
    pub fn serving(
        &self,
        members: &[Member<'_>],
        user: usize,
        wanted: &str,
    ) -> graph::Result<Vec<(usize, Offer)>> {
        let mut serving = Vec::new();
        for (provider, name) in self.candidates(user, wanted) {
            let offers = &members[provider].boundary()?.offers;
            if let Ok(position) = offers.binary_search_by(|offer| offer.name.as_str().cmp(name)) {
                serving.push((provider, offers[position].clone()));
            }
        }
        let mut chosen = Vec::new();
        for rivals in serving.chunk_by(|left, right| left.1.name == right.1.name) {
            if rivals.len() == 1 || rivals.iter().all(|(_, offer)| offer.is_portion) {
                chosen.extend_from_slice(rivals);
            } else {
                chosen.push(self.choose(members, user, rivals)?);
            }
        }
        Ok(chosen)
    }

    /// A text that changes with the declarations at `position`, and with who serves its imports.
    pub fn state_of(&self, members: &[Member<'_>], position: usize) -> graph::Result<&String> {
        filled(&self.states[position], || {
            let member = &members[position];
            let digest = member.store().map(SqliteCodeGraph::declarations_digest);
            let mut state = format!("\n{:?} {:?}", member.name, digest.transpose()?);
            for wanted in &member.summary()?.wanted {
                for (provider, offer) in self.serving(members, position, wanted)? {
                    state += &format!(" {wanted:?} {:?} {offer:?}", members[provider].name);
                }
            }
            Ok(state)
        })
    }

    /// Of several repositories that publish one package, the first with a version that will do.
    fn choose(
        &self,
        members: &[Member<'_>],
        user: usize,
        rivals: &[(usize, Offer)],
    ) -> graph::Result<(usize, Offer)> {
        let mut chosen = &rivals[0];
        for rival in rivals {
            if self.differences(members, user, rival.0)?.is_empty() {
                chosen = rival;
                break;
            }
        }
        let (provider, offer) = chosen;
        let names: Vec<_> = rivals
            .iter()
            .map(|(one, _)| &**members[*one].name)
            .collect();
        let package = offer.name.split_once(':').unwrap_or_default().1;
        members[user].code.warn(format!(
            "`{package}` is provided by each of {}, and edges lead into `{}`; leave that out of \
             --repo to follow another",
            names.join(", "),
            members[*provider].name
        ));
        Ok(chosen.clone())
    }

    /// In words, each way in which `provider` is not what `user` requires.
    pub fn differences(
        &self,
        members: &[Member<'_>],
        user: usize,
        provider: usize,
    ) -> graph::Result<Vec<String>> {
        if let Some(known) = self.differences.borrow().get(&(user, provider)) {
            return Ok(known.clone());
        }
        let found = differences(&members[user], &members[provider])?;
        let mut known = self.differences.borrow_mut();
        known.insert((user, provider), found.clone());
        Ok(found)
    }
}
