//! The state of linking one file: recorded lookups, remembered answers, and limits on work.

use std::rc::Rc;

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declarations, Item, Prelude, Value, Values, merge};
use crate::Declared;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space};
use crate::project::ProjectFact;

/// Steps allowed for one reference. A count and not a time, so that every run stops alike.
const FUEL_PER_REFERENCE: u32 = 20_000;
const DEEPEST_QUESTION: usize = 100;

/// What differs between languages in linking.
pub(crate) trait Rules: Sync {
    fn prelude(&self) -> &'static Prelude;

    /// The namespace that the name of a call is looked up in.
    fn call_space(&self) -> Space {
        Space::Value
    }

    /// Whether a type can get members outside its own definition.
    fn has_detached_members(&self) -> bool {
        false
    }

    /// Whether an import may name a namespace or a definition, and so means their files.
    fn imports_names(&self) -> bool {
        false
    }

    /// Whether one of the gates of an [`Expr::Gated`] in the file at `path` is shut.
    fn is_shut(&self, _resolver: &mut Resolver<'_>, _path: &str, _gates: &[Name]) -> bool {
        false
    }

    /// Whether a usual build for 64-bit Linux leaves `item` out.
    fn is_dormant(&self, resolver: &mut Resolver<'_>, item: &Item) -> bool {
        !resolver
            .lookup(Key::of_file(&item.path, Slot::Dormant))
            .is_empty()
    }

    /// The module that `specifier` names in the file at `from`.
    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item>;

    /// What `module.name` means.
    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values;

    /// What `value.name` means, where `value` is no module.
    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values;

    /// What a bare `name` means inside `module`.
    fn free_name(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        self.module_member(resolver, module, name, space)
    }

    /// Whether importing everything from `module` brings `name` to `importer`, if the module has it.
    fn glob_brings(
        &self,
        _resolver: &mut Resolver<'_>,
        _importer: &Item,
        _module: &Item,
        _name: &str,
    ) -> bool {
        true
    }
}

/// Whether `value` is of the type `pattern`, as far as its type arguments are known.
fn could_be(pattern: &Value, value: &Value) -> bool {
    let differ = |(wanted, given): (&Values, &Values)| match (&wanted[..], &given[..]) {
        ([wanted], [given]) => {
            wanted.item != given.item
                && !wanted.item.is_type_parameter()
                && !given.item.is_type_parameter()
        }
        _ => false,
    };
    pattern.item == value.item
        && !pattern
            .arguments()
            .iter()
            .zip(value.arguments())
            .any(differ)
}

/// By key and language, since each language has a prelude of its own.
pub(crate) type Cache = FxHashMap<(u64, &'static str), Rc<[Declared]>>;

/// Something whose answer is remembered while one file is linked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    /// One of the file's own expressions.
    Expression(ExprId, Space),
    /// The declaration at a position under a key.
    Declaration(u64, usize, Space),
    Import(Name, Name),
    /// What a module has under a name.
    ModuleMember(Item, Name, Space),
    /// What a variable or alias stands for in the end.
    Holds(Item),
    /// A type and its bases, in the order that members are looked for.
    Lineage(Item),
}

pub(crate) struct Resolver<'a> {
    declarations: &'a dyn Declarations,
    cache: &'a mut Cache,
    pub(super) rules: &'static dyn Rules,
    /// The file being linked.
    pub(super) path: &'a Name,
    lookups: FxHashSet<u64>,
    answers: FxHashMap<Question, Values>,
    open: Vec<Question>,
    /// The outermost open question that an inner one has run into. Answers given below it lack
    /// what it will turn out to be, and are not remembered.
    outermost_cycle: usize,
    fuel: u32,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        declarations: &'a dyn Declarations,
        cache: &'a mut Cache,
        rules: &'static dyn Rules,
        path: &'a Name,
    ) -> Self {
        Self {
            declarations,
            cache,
            rules,
            path,
            lookups: FxHashSet::default(),
            answers: FxHashMap::default(),
            open: Vec::new(),
            outermost_cycle: usize::MAX,
            fuel: 0,
        }
    }

    pub(super) fn refuel(&mut self) {
        self.fuel = FUEL_PER_REFERENCE;
    }

    /// Takes one step. False once the reference has had its share.
    pub fn step(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    pub(super) fn into_lookups(self) -> Vec<u64> {
        let mut lookups: Vec<_> = self.lookups.into_iter().collect();
        lookups.sort_unstable();
        lookups
    }

    /// What is declared under `key`, by file path. Every read of another file passes through here.
    pub fn lookup(&mut self, key: Key<'_>) -> Rc<[Declared]> {
        let hash = key.hash();
        // A file is linked again whenever it changes, so its own keys need no record.
        let prelude = self.rules.prelude();
        let is_standard = key.path == prelude.path;
        if key.path != self.path && !is_standard {
            self.lookups.insert(hash);
        }
        let declared = self.cache.entry((hash, prelude.path)).or_insert_with(|| {
            let mut declared = if is_standard {
                Vec::new()
            } else {
                self.declarations.lookup(hash)
            };
            declared.sort_by(|left, right| left.0.cmp(&right.0));
            if is_standard || key.path.is_empty() || key.path.starts_with(super::NO_FILE) {
                declared.extend(
                    prelude
                        .lookup(hash)
                        .iter()
                        .map(|declaration| (prelude.path.into(), declaration.clone())),
                );
            }
            declared.into()
        });
        Rc::clone(declared)
    }

    pub fn is_dormant(&mut self, item: &Item) -> bool {
        let rules = self.rules;
        rules.is_dormant(self, item)
    }

    /// The source file at `path`, if there is one.
    pub fn file(&mut self, path: &str) -> Option<Item> {
        let exists = !path.is_empty() && !self.lookup(Key::of_file(path, Slot::Exists)).is_empty();
        exists.then(|| Item::file(path))
    }

    /// What `read` takes from the project file at `path`.
    pub fn project_file<T>(
        &mut self,
        path: &str,
        read: impl Fn(&ProjectFact) -> Option<T>,
    ) -> Option<T> {
        let declared = self.lookup(Key::of_file(path, Slot::Project));
        declared
            .iter()
            .find_map(|(_, declaration)| match &declaration.0 {
                Statement::Project(fact) => read(fact),
                _ => None,
            })
    }

    /// Answers `question` once. One that depends on itself is unknown at the inner occurrence.
    pub fn ask(&mut self, question: Question, answer: impl FnOnce(&mut Self) -> Values) -> Values {
        if let Some(known) = self.answers.get(&question) {
            return known.clone();
        }
        if self.runs_into(&question) || self.open.len() >= DEEPEST_QUESTION || !self.step() {
            return Vec::new();
        }
        let depth = self.open.len();
        let outer_cycle = std::mem::replace(&mut self.outermost_cycle, usize::MAX);
        self.open.push(question.clone());
        let values = answer(self);
        self.open.pop();
        // Out of fuel, even a poor answer is kept: the next reference would only run out again.
        if self.outermost_cycle >= depth || self.fuel == 0 {
            self.answers.insert(question, values.clone());
        }
        self.outermost_cycle = self.outermost_cycle.min(outer_cycle);
        values
    }

    fn runs_into(&mut self, question: &Question) -> bool {
        let position = self.open.iter().position(|open| open == question);
        self.outermost_cycle = self.outermost_cycle.min(position.unwrap_or(usize::MAX));
        position.is_some()
    }

    /// What `item` declares for `name` in `slot`. `None` if it declares nothing in that namespace.
    pub fn declared(
        &mut self,
        item: &Item,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Option<Values> {
        let each = self.each_declared(item, slot, name, space);
        each.into_iter().reduce(merge)
    }

    /// The meaning of each declaration, in order. It stops at one that is being worked out, so a
    /// glob import can rest on earlier ones and no set of them can multiply the work.
    pub fn each_declared(
        &mut self,
        item: &Item,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Vec<Values> {
        let key = Key::new(&item.path, &item.id, slot, name);
        let mut each = Vec::new();
        let declared = self.lookup(key);
        let passed_over = self.passed_over(item, &declared, space);
        for (position, (path, declaration)) in declared
            .iter()
            .enumerate()
            .filter(|(position, _)| passed_over.get(*position) != Some(&true))
        {
            if let Statement::Means(spaces, term) = &declaration.0
                && spaces.contains(space)
            {
                let question = Question::Declaration(key.hash(), position, space);
                if self.runs_into(&question) {
                    break;
                }
                each.push(self.ask(question, |this| this.evaluate_term(path, term, space)));
            }
        }
        each
    }

    /// For each of several declarations of a name in `item`, whether others are meant from this file:
    /// in a namespace the nearest, and among imports those that are built.
    fn passed_over(&mut self, item: &Item, declared: &[Declared], space: Space) -> Vec<bool> {
        if declared.len() < 2 {
            return Vec::new();
        }
        let (rules, own_path) = (self.rules, self.path);
        let rank = |(path, declaration): &Declared| match &declaration.0 {
            Statement::Means(spaces, _) if !spaces.contains(space) => 0,
            Statement::Means(_, term)
                if item.is_namespace() && matches!(term.0.last(), Some(Expr::Import(_))) =>
            {
                1
            }
            _ if item.is_namespace() && space != Space::Method => {
                1 + crate::paths::closeness(own_path, path)
            }
            Statement::Means(_, term) if let Some(Expr::Gated(_, gates)) = term.0.last() => {
                2 - usize::from(rules.is_shut(self, path, gates))
            }
            _ => 2,
        };
        let ranks = Vec::from_iter(declared.iter().map(rank));
        let best = ranks.iter().max().copied();
        ranks.into_iter().map(|rank| Some(rank) != best).collect()
    }

    /// What `class` itself has under `name`, wherever that was written.
    pub fn own_members(
        &mut self,
        class: &Value,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Option<Values> {
        let declared = self.declared(&class.item, slot, name, space);
        if !self.rules.has_detached_members() || !class.item.is_ours() {
            return declared;
        }
        let detached = self.attached(
            Key::shared(Slot::ImplItem, class.item.name(), name),
            class,
            space,
        );
        let (mut found, calls) = (
            detached.map(|(_, found)| found).unwrap_or_default(),
            self.rules.call_space(),
        );
        found.retain(|one| calls == Space::Value || one.is_function() == (space == calls));
        if found.is_empty() {
            declared
        } else {
            Some(merge(declared.unwrap_or_default(), found))
        }
    }

    /// What is attached to `value` under the shared `key`, at the best rank, and that rank.
    pub fn attached(&mut self, key: Key<'_>, value: &Value, space: Space) -> Option<(u8, Values)> {
        let mut best: Option<(u8, Values)> = None;
        for (position, (path, declaration)) in self.lookup(key).iter().enumerate() {
            let Statement::Attached { to, rank, term } = &declaration.0 else {
                continue;
            };
            let question = Question::Declaration(key.hash(), position, Space::Type);
            let subjects = self.ask(question, |this| {
                let subjects = this.evaluate_term(path, to, Space::Type);
                this.settle(subjects)
            });
            if let Some(subject) = subjects.iter().find(|subject| could_be(subject, value)) {
                let mut values = self.evaluate_term(path, term, space);
                if !value.item.is_module() {
                    let mut bindings = Vec::new();
                    self.unify(
                        std::slice::from_ref(subject),
                        std::slice::from_ref(value),
                        &mut bindings,
                        0,
                    );
                    values = self.seen_from(value, values, bindings);
                }
                match &mut best {
                    Some((best_rank, _)) if *best_rank < *rank => {}
                    Some((best_rank, found)) if best_rank == rank => found.extend(values),
                    _ => best = Some((*rank, values)),
                }
            }
        }
        best
    }

    /// What `name` means in the first module that `module` takes every name from.
    pub fn through_globs(&mut self, module: &Item, name: &str, space: Space) -> Values {
        for sources in self.each_declared(module, Slot::Globs, "", Space::Type) {
            let found = self.glob_member(module, sources, name, space);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}
