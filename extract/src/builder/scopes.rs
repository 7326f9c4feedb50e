//! Lexical scopes: which bindings a use of a name can see.

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::text;
use crate::caps::{Cap, CapHits};
use crate::facts::{ExprId, Space, Spaces};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// Runs in line with the code around it.
    Block,
    /// Runs later, so it sees outer names as they end up. Python's locals hide outer names even
    /// before they are bound.
    Function,
    /// A Python class body, whose names the functions in it don't see.
    Class,
    /// A module, by its id, whose names only the linker can look up. It sees nothing outside.
    Linked(Name),
}

/// How a binding relates to others of its name in its scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    /// Visible in the whole scope, beside the others.
    Hoisted,
    /// Visible from here on, in place of earlier ones wherever it surely ran.
    Replacing,
    /// Visible from here on, beside earlier ones.
    Adding,
    /// Has a declared type, which holds whatever is assigned later.
    Declared,
}

/// A use of a name, to be resolved when the whole file is known.
#[derive(Clone, Debug)]
pub(super) struct Use {
    pub name: Name,
    pub space: Space,
    scope: usize,
    moment: u32,
}

/// What a use may mean.
#[derive(Default)]
pub(super) struct Resolution {
    /// The glob imports of the scopes that were passed on the way, nearest first.
    pub globs: Vec<ExprId>,
    pub bound_to: Vec<ExprId>,
    /// The module to look in, if the search reached one that only the linker can search.
    pub linked_module: Option<Name>,
    /// Whether a cap may have left a meaning out.
    pub is_capped: bool,
}

/// The bindings of a name that can be in force at some moment, in source order.
#[derive(Default)]
pub(super) struct InForce {
    pub bindings: Vec<(Spaces, ExprId)>,
    /// Whether a cap kept some from being examined.
    pub is_capped: bool,
}

struct Bound {
    spaces: Spaces,
    value: ExprId,
    binding: Binding,
    moment: u32,
    branch: usize,
}

struct Scope {
    kind: ScopeKind,
    parent: Option<usize>,
    /// The branch that the scope began in. What is bound there surely runs.
    branch: usize,
    names: FxHashMap<Name, Vec<Bound>>,
    /// Names that Python's `global` or `nonlocal` keeps from being bound here.
    outer_names: FxHashSet<Name>,
    globs: Vec<ExprId>,
}

pub(crate) struct Scopes {
    scopes: Vec<Scope>,
    current: usize,
    /// Counts bindings and branch ends, to put uses and bindings in order.
    moment: u32,
    /// The moment at which each branch ended.
    branch_ends: Vec<u32>,
    branch: usize,
}

impl Scopes {
    pub fn new(top: ScopeKind) -> Self {
        let mut scopes = Self {
            scopes: Vec::new(),
            current: 0,
            moment: 0,
            branch_ends: vec![u32::MAX],
            branch: 0,
        };
        scopes.enter(top);
        scopes
    }

    pub fn enter(&mut self, kind: ScopeKind) {
        self.scopes.push(Scope {
            kind,
            parent: (!self.scopes.is_empty()).then_some(self.current),
            branch: self.branch,
            names: FxHashMap::default(),
            outer_names: FxHashSet::default(),
            globs: Vec::new(),
        });
        self.current = self.scopes.len() - 1;
    }

    pub fn leave(&mut self) {
        self.current = self.scopes[self.current].parent.unwrap_or(0);
    }

    /// Begins code that may not run. Pass the result to [`Scopes::leave_branch`].
    pub fn enter_branch(&mut self) -> usize {
        self.branch_ends.push(u32::MAX);
        std::mem::replace(&mut self.branch, self.branch_ends.len() - 1)
    }

    pub fn leave_branch(&mut self, outer: usize) {
        self.branch_ends[self.branch] = self.moment;
        self.moment += 1;
        self.branch = outer;
    }

    pub fn bind(&mut self, name: &str, spaces: Spaces, value: ExprId, binding: Binding) {
        self.bind_in(self.current, name, spaces, value, binding);
    }

    /// The nearest scope that `is_home` accepts, given its kind and whether it binds `name`.
    pub fn home_of(&self, name: &str, is_home: impl Fn(&ScopeKind, bool) -> bool) -> Option<usize> {
        self.chain(self.current).find(|&index| {
            let scope = &self.scopes[index];
            is_home(&scope.kind, scope.names.contains_key(name))
        })
    }

    pub fn bind_in(
        &mut self,
        scope: usize,
        name: &str,
        spaces: Spaces,
        value: ExprId,
        binding: Binding,
    ) {
        let name = text::name(name);
        let scope = &mut self.scopes[scope];
        if !scope.outer_names.contains(&name) {
            self.moment += 1;
            scope.names.entry(name).or_default().push(Bound {
                spaces,
                value,
                binding,
                moment: self.moment,
                branch: self.branch,
            });
        }
    }

    /// Whether a variable or parameter of this name has been bound around here.
    pub fn is_local(&self, name: &str) -> bool {
        self.chain(self.current).any(|scope| {
            let bindings = self.scopes[scope].names.get(name);
            let first = bindings.and_then(|all| all.first());
            first.is_some_and(|bound| bound.binding == Binding::Replacing)
        })
    }

    /// Whether a function is around here. A file's own scope is none, whatever its kind.
    pub fn is_in_function(&self) -> bool {
        let mut around = self.chain(self.current).map(|scope| &self.scopes[scope]);
        around.any(|scope| scope.kind == ScopeKind::Function && scope.parent.is_some())
    }

    pub fn is_bound_here(&self, name: &str) -> bool {
        self.scopes[self.current].names.contains_key(name)
    }

    /// Keeps `name` from being bound in the current scope, as Python's `global` does.
    pub fn keep_outer(&mut self, name: &str) {
        self.scopes[self.current]
            .outer_names
            .insert(text::name(name));
    }

    /// Makes every name of `module` visible here.
    pub fn add_glob(&mut self, module: ExprId) {
        self.scopes[self.current].globs.push(module);
    }

    pub fn clear_globs(&mut self) {
        self.scopes[self.current].globs.clear();
    }

    pub(super) fn globs(&self) -> &[ExprId] {
        &self.scopes[self.current].globs
    }

    pub(super) fn use_here(&self, name: Name, space: Space) -> Use {
        Use {
            name,
            space,
            scope: self.current,
            moment: self.moment,
        }
    }

    /// The bindings of the current scope that can be in force when it ends.
    pub(super) fn final_bindings(&self, hits: &CapHits) -> Vec<(Name, InForce)> {
        let scope = &self.scopes[self.current];
        let names = scope.names.iter();
        names
            .map(|(name, all)| (name.clone(), self.in_force(scope, all, None, None, hits)))
            .collect()
    }

    /// The scope `innermost` and those around it, from the inside out.
    fn chain(&self, innermost: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(innermost), |&index| self.scopes[index].parent)
    }

    pub(super) fn resolve(&self, used: &Use, hits: &CapHits) -> Resolution {
        let resolution = self.resolve_at(used, Some(used.moment), hits);
        let is_unbound = resolution.bound_to.is_empty() && resolution.linked_module.is_none();
        // A type may be named before it is defined.
        if is_unbound && used.space == Space::Type {
            return self.resolve_at(used, None, hits);
        }
        resolution
    }

    /// Resolves `used` at `moment`, or as the scopes end up.
    fn resolve_at(&self, used: &Use, mut moment: Option<u32>, hits: &CapHits) -> Resolution {
        let mut resolution = Resolution::default();
        let mut scopes_with_globs = 0;
        for scope in self.chain(used.scope).map(|index| &self.scopes[index]) {
            match &scope.kind {
                ScopeKind::Linked(module) => {
                    resolution.linked_module = Some(module.clone());
                    break;
                }
                ScopeKind::Class if moment.is_none() => continue,
                _ => {}
            }
            if let Some(all) = scope.names.get(&used.name) {
                let in_force = self.in_force(scope, all, Some(used.space), moment, hits);
                resolution.is_capped |= in_force.is_capped;
                resolution.bound_to = in_force.bindings.iter().map(|(_, value)| *value).collect();
                let hides = scope.kind == ScopeKind::Function
                    && all
                        .first()
                        .is_some_and(|bound| bound.spaces.contains(used.space));
                if hides || !resolution.bound_to.is_empty() {
                    break;
                }
            }
            scopes_with_globs += usize::from(!scope.globs.is_empty());
            if hits.exceeds(Cap::ScopesWithGlobs, scopes_with_globs) {
                resolution.is_capped = true;
                break;
            }
            for (count, glob) in (1..).zip(scope.globs.iter().rev()) {
                if hits.exceeds(Cap::Globs, count) {
                    resolution.is_capped = true;
                    break;
                }
                resolution.globs.push(*glob);
            }
            if scope.kind == ScopeKind::Function {
                moment = None;
            }
        }
        if hits.exceeds(Cap::Alternatives, resolution.bound_to.len()) {
            resolution.is_capped = true;
            resolution.bound_to = vec![ExprId::UNKNOWN];
        }
        resolution
    }

    /// Which of a name's bindings can be in force at `moment`, or when the scope ends.
    fn in_force(
        &self,
        scope: &Scope,
        all: &[Bound],
        space: Option<Space>,
        moment: Option<u32>,
        hits: &CapHits,
    ) -> InForce {
        let fits = |bound: &&Bound| space.is_none_or(|space| bound.spaces.contains(space));
        let mut in_force = InForce::default();
        let (first_few, _) = hits.split(Cap::Bindings, all);
        let mut first_few = first_few.iter().filter(fits);
        if let Some(declared) = first_few.find(|bound| bound.binding == Binding::Declared) {
            in_force.bindings.push((declared.spaces, declared.value));
            return in_force;
        }
        let made = moment.map_or(all.len(), |now| {
            all.partition_point(|bound| bound.moment <= now)
        });
        let (earlier, later) = all.split_at(made);
        let mut is_settled = false;
        for (count, bound) in (1..).zip(earlier.iter().rev()) {
            if hits.exceeds(Cap::Bindings, count) {
                in_force.is_capped = true;
                break;
            }
            if !fits(&bound) {
                continue;
            }
            in_force.bindings.push((bound.spaces, bound.value));
            let surely_ran = bound.branch == scope.branch
                || moment.is_some_and(|now| now <= self.branch_ends[bound.branch]);
            is_settled = bound.binding == Binding::Replacing && surely_ran;
            if is_settled {
                break;
            }
        }
        if !is_settled {
            let (examined, rest) = hits.split(Cap::Bindings, later);
            in_force.is_capped |= !rest.is_empty();
            let hoisted = examined
                .iter()
                .filter(fits)
                .filter(|bound| bound.binding == Binding::Hoisted);
            in_force
                .bindings
                .splice(..0, hoisted.map(|bound| (bound.spaces, bound.value)));
        }
        in_force.bindings.reverse();
        in_force
    }
}
