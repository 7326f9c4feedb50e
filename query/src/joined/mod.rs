//! Several repositories as one graph, in which edges lead from one into another.
//!
//! No store has such an edge, so each repository heals alone. They are worked out from the states
//! that one request reads, and only for the repositories that its walk can reach. In the joined
//! graph every path is qualified (see [`graph::repository_paths`]).

mod imports;
mod kept;
mod linking;
mod member;
mod packages;
mod requests;
mod shapes;
mod versions;
mod walking;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use extract::FileTies;
use graph::naming::is_test_path;
use graph::repository_paths::split;
use graph::routes::{OUTBOUND_REQUEST, Route, UNTIED_REQUEST, split_route};
use graph::{Edge, EdgeKind, Name, NodeId, Symbol, UnresolvedUse};
use heal::GapKind;

pub(crate) use kept::facts_of;
pub(crate) use member::Member;

use crate::code::{Reached, Reader, Targets};
use crate::context::Asked;
use crate::failure::Result;
use crate::text::counted;
use linking::Among;
use member::filled;
use packages::{Packages, reachable};

/// Repositories that are read together. Each is known by its position.
pub(crate) struct Joined<'a> {
    pub members: Vec<Member<'a>>,
    packages: OnceCell<Packages>,
    imports: Vec<OnceCell<Imports>>,
    routes: Vec<OnceCell<Vec<Route>>>,
    requests: Vec<OnceCell<Ties>>,
    shapes: Vec<OnceCell<Ties>>,
}

/// What one repository's gaps have to cover of an answer's subject in the others.
#[derive(Default)]
pub(crate) struct Elsewhere<'s> {
    names: Vec<&'s str>,
    /// Its uses that are tied to nothing, and may mean that subject.
    unresolved: Vec<UnresolvedUse>,
}

impl<'s> Elsewhere<'s> {
    pub fn use_count(&self) -> usize {
        self.unresolved.len()
    }

    /// Adds its uses to the repository's own `unresolved` ones, and returns all the names to look for.
    pub fn add_to(
        self,
        mut names: Vec<&'s str>,
        unresolved: &mut Vec<UnresolvedUse>,
    ) -> Vec<&'s str> {
        unresolved.extend(self.unresolved);
        names.extend(self.names);
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// The edges that lead out of one repository, sorted by where they end.
#[derive(Default)]
struct Ties(Vec<Edge>);

/// What one repository's imports lead to in others.
struct Imports {
    ties: Ties,
    files: BTreeMap<Name, FileTies>,
}

impl Ties {
    fn new<'e>(user: &Member<'_>, edges: impl IntoIterator<Item = &'e Edge>) -> Self {
        let mut edges: Vec<_> = edges.into_iter().map(|edge| user.edge(edge)).collect();
        edges.sort_by(|left, right| left.to.cmp(&right.to));
        Self(edges)
    }

    fn ending_at(&self, target: &NodeId) -> &[Edge] {
        let first = self.0.partition_point(|edge| edge.to < *target);
        let count = self.0[first..].partition_point(|edge| edge.to == *target);
        &self.0[first..first + count]
    }
}

/// Notes the packages that the `files` of `user` import, and whose source their provider hides.
fn note_sourceless(user: &Member<'_>, files: &BTreeMap<Name, FileTies>) {
    let mut counts = BTreeMap::<_, usize>::new();
    for sourceless in files.values().flat_map(|file| &file.sourceless) {
        *counts.entry(sourceless).or_default() += 1;
    }
    for ((package, provider), count) in counts {
        let hint = format!(
            "in {}, an import of `{package}` leads to no source in `{provider}`, so uses through it \
             are missing; name its source in the `source` field or in `exports`",
            counted(count, "file")
        );
        user.code.note_gap(GapKind::Unresolved, count, hint);
    }
}

impl<'a> Joined<'a> {
    pub fn new(members: Vec<Member<'a>>) -> Self {
        Self {
            packages: OnceCell::new(),
            imports: members.iter().map(|_| OnceCell::new()).collect(),
            routes: members.iter().map(|_| OnceCell::new()).collect(),
            requests: members.iter().map(|_| OnceCell::new()).collect(),
            shapes: members.iter().map(|_| OnceCell::new()).collect(),
            members,
        }
    }

    /// The code of the repositories that are `asked`. One that has none to read is left out.
    pub fn open(asked: &'a [Asked<'a>]) -> Result<Self> {
        let mut members = Vec::new();
        for one in asked {
            if let Some(code) = one.or_leave_out(one.context.code())? {
                members.push(Member::new(one, code));
            }
        }
        Ok(Self::new(members))
    }

    /// What `read` gives for each repository.
    pub fn each<T>(&self, read: impl Fn(&Reader<'a>) -> Result<T>) -> Result<Vec<T>> {
        let members = self.members.iter();
        members.map(|member| read(&member.code)).collect()
    }

    /// The position of the repository that the qualified `path` is in, and the plain path.
    pub fn locate<'p>(&self, path: &'p str) -> Option<(usize, &'p str)> {
        let (repository, inner) = split(path)?;
        let mut members = self.members.iter();
        let position = members.position(|member| member.name == repository)?;
        Some((position, inner))
    }

    /// `nodes` by the positions of their repositories, with plain paths.
    fn by_member(&self, nodes: &[NodeId]) -> BTreeMap<usize, Vec<NodeId>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for node in nodes {
            if let Some((position, path)) = self.locate(&node.path) {
                let plain = NodeId::new(path, node.symbol.clone());
                groups.entry(position).or_default().push(plain);
            }
        }
        groups
    }

    /// What a walk has reached in each repository, as an answer about that one writes it.
    pub fn share_out(&self, reached: Vec<Reached>) -> Vec<Vec<Reached>> {
        let mut shares: Vec<Vec<Reached>> = self.members.iter().map(|_| Vec::new()).collect();
        for found in reached {
            if let Some((position, _)) = self.locate(&found.node.path) {
                shares[position].push(found);
            }
        }
        for (share, member) in shares.iter_mut().zip(&self.members) {
            Reached::show_in(member.name, share);
        }
        shares
    }

    fn packages(&self) -> graph::Result<&Packages> {
        filled(&self.packages, || Packages::new(&self.members))
    }

    /// The repositories whose imports may lead into `provider`.
    pub fn users_of(&self, provider: usize) -> graph::Result<Vec<usize>> {
        let packages = self.packages()?;
        let mut users = Vec::new();
        for user in 0..self.members.len() {
            if packages.providers_of(user)?.contains(&provider) {
                users.push(user);
            }
        }
        Ok(users)
    }

    /// The declarations that the files of `user` are linked against.
    pub fn among(&self, user: usize) -> graph::Result<Among<'_>> {
        Ok(Among::new(&self.members, self.packages()?, user))
    }

    fn imports(&self, user: usize) -> graph::Result<&Imports> {
        filled(&self.imports[user], || {
            let packages = self.packages()?;
            let files = imports::ties_of(&self.members, packages, user)?;
            let member = &self.members[user];
            for (path, file) in &files {
                member.code.settle_uses(path, file.uses.iter().cloned());
            }
            let ties = Ties::new(member, files.values().flat_map(|file| &file.edges));
            let ends = ties.0.iter().filter_map(|edge| self.locate(&edge.to.path));
            for provider in BTreeSet::from_iter(ends.map(|(position, _)| position)) {
                for difference in packages.differences(&self.members, user, provider)? {
                    member.code.warn(difference);
                }
            }
            note_sourceless(member, &files);
            Ok(Imports { ties, files })
        })
    }

    /// The edges that lead from `user` into other repositories through its imports.
    pub fn imports_of(&self, user: usize) -> graph::Result<&[Edge]> {
        Ok(&self.imports(user)?.ties.0)
    }

    /// The files of `user` whose links rest on one of `keys` in another repository.
    pub fn files_looking_up(&self, user: usize, keys: &[u64]) -> graph::Result<Vec<&Name>> {
        let mut found = Vec::new();
        for (path, file) in &self.imports(user)?.files {
            if keys
                .iter()
                .any(|key| file.lookups.binary_search(key).is_ok())
            {
                found.push(path);
            }
        }
        Ok(found)
    }

    /// The edges that the shapes of the types of `user` give, besides those of its imports.
    fn shapes(&self, user: usize) -> graph::Result<&Ties> {
        filled(&self.shapes[user], || {
            let edges = shapes::ties_of(&self.members, self.packages()?, user)?;
            let mut ties = Ties::new(&self.members[user], &edges);
            if !edges.is_empty() {
                let imported = &self.imports(user)?.ties;
                ties.0
                    .retain(|edge| !imported.ending_at(&edge.to).contains(edge));
            }
            Ok(ties)
        })
    }

    /// The edges by which the methods of `user` may be run through another repository's interface,
    /// of which their own files know nothing.
    pub fn overrides_of(&self, user: usize) -> graph::Result<Vec<&Edge>> {
        let mut has_shapes = false;
        for relative in self.packages()?.relatives_of(user)? {
            has_shapes |= self.members[relative].summary()?.has_shapes;
        }
        if !has_shapes {
            return Ok(Vec::new());
        }
        let edges = self.imports_of(user)?.iter().chain(&self.shapes(user)?.0);
        let overrides = edges.filter(|edge| edge.kind == EdgeKind::Overrides);
        Ok(overrides.collect())
    }

    fn routes(&self, position: usize) -> graph::Result<&Vec<Route>> {
        let member = &self.members[position];
        filled(&self.routes[position], || requests::public_routes(member))
    }

    /// The repositories whose routes `user` may request.
    fn servers_for(&self, user: usize) -> graph::Result<Vec<usize>> {
        let mut servers = Vec::new();
        if self.members[user].summary()?.has_requests {
            for (position, member) in self.members.iter().enumerate() {
                if position != user && member.summary()?.has_routes {
                    servers.push(position);
                }
            }
        }
        Ok(servers)
    }

    fn requests(&self, user: usize) -> graph::Result<&Ties> {
        filled(&self.requests[user], || {
            let mut routes = Vec::new();
            for server in self.servers_for(user)? {
                routes.extend(self.routes(server)?);
            }
            if routes.is_empty() {
                return Ok(Ties::default());
            }
            let member = &self.members[user];
            let edges = requests::ties_of(member, &routes)?;
            for edge in &edges {
                let settled = [(edge.line, UNTIED_REQUEST.into())];
                member.code.settle_uses(&edge.path, settled);
            }
            Ok(Ties::new(member, &edges))
        })
    }

    /// The repositories into which the code of `user` may lead, by imports and requests.
    pub fn possible_providers(&self, user: usize) -> graph::Result<BTreeSet<usize>> {
        reachable(user, |position| {
            let mut next = self.servers_for(position)?;
            next.extend(self.packages()?.providers_of(position)?);
            Ok(next)
        })
    }

    /// The repositories into which it does lead, and all the edges on the way.
    pub fn providers(&self, user: usize) -> graph::Result<(BTreeSet<usize>, Vec<&Edge>)> {
        let mut edges = Vec::new();
        let providers = reachable(user, |position| {
            let leaving = self.imports(position)?.ties.0.iter();
            let leaving = leaving.chain(&self.requests(position)?.0);
            edges.extend(leaving.clone());
            let ends = leaving.filter_map(|edge| self.locate(&edge.to.path));
            Ok(ends.map(|(provider, _)| provider).collect())
        })?;
        Ok((providers, edges))
    }

    /// The nodes and the symbols that a name has matched, given its `targets` in each repository.
    pub fn all_targets(&self, targets: &[Targets]) -> (Vec<NodeId>, Vec<Symbol>) {
        let mut nodes = Vec::new();
        let mut symbols = Vec::new();
        for (member, own) in self.members.iter().zip(targets) {
            nodes.extend(member.nodes(&own.ids()));
            symbols.extend(own.symbols.iter().map(|one| member.symbol(one.clone())));
        }
        (nodes, symbols)
    }

    /// What the repository at `position` may hide about those of the `targets`, and of the symbols
    /// that a walk has `passed`, which belong to others.
    pub fn elsewhere<'s>(
        &self,
        position: usize,
        targets: &'s [Symbol],
        passed: &[Symbol],
    ) -> Result<Elsewhere<'s>> {
        let other_owner = |symbol: &Symbol| {
            let (owner, _) = self.locate(&symbol.id.path)?;
            (owner != position).then_some(owner)
        };
        let mut others = Vec::new();
        let mut routes = Vec::new();
        for symbol in targets.iter().chain(passed) {
            let Some(owner) = other_owner(symbol) else {
                continue;
            };
            let Some((method, path)) = split_route(&symbol.name) else {
                others.push(symbol.clone());
                continue;
            };
            if is_test_path(&symbol.id.path) {
                continue;
            }
            let count = routes.len();
            let known = self.routes(owner)?.iter();
            routes.extend(known.filter(|route| route.id == symbol.id).cloned());
            // Of a route that a diff removes, only the path in its name is left.
            if routes.len() == count {
                routes.push(Route::new(symbol.id.clone(), method, path.to_owned()));
            }
        }
        let code = &self.members[position].code;
        let mut unresolved = code.unresolved_uses(&others, None)?;
        if !routes.is_empty() {
            for name in [UNTIED_REQUEST, OUTBOUND_REQUEST] {
                unresolved.extend(code.requests_that_may_fit(name, &routes)?);
            }
        }
        let foreign = targets.iter().filter(|one| other_owner(one).is_some());
        Ok(Elsewhere {
            names: foreign.map(|symbol| &*symbol.name).collect(),
            unresolved,
        })
    }
}
