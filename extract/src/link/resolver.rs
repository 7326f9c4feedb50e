//! The state of linking one file: recorded lookups, remembered answers, and limits on work.

use std::collections::BTreeSet;
use std::rc::Rc;

use graph::repository_paths::split;
use graph::{Name, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Declarations, Item, Neighbours, Prelude, Value, Values};
use crate::Declared;
use crate::caps::{Cap, CapHits};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Choice, ExprId, Space};
use crate::project::ProjectFact;

/// Standard types, each with the members that it leaves to whatever implements it.
pub(crate) type RequiredMembers = &'static [(&'static str, &'static [&'static str])];

/// A language's own way to choose among overloads, in place of the scores that others share.
pub(crate) trait OverloadRules {
    /// Those of `candidates` that a call with the arguments `given` means.
    fn choose(&self, resolver: &mut Resolver<'_>, candidates: Values, given: &[Values]) -> Values;

    /// Whether `function` could be called with the arguments `given`.
    fn can_take(&self, resolver: &mut Resolver<'_>, function: Value, given: &[Values]) -> bool;

    /// Whether the number of arguments sorts the candidates out first, and settles a call that
    /// it leaves one for.
    fn goes_by_count_first(&self) -> bool {
        false
    }
}

/// What differs between languages in linking.
pub(crate) trait Rules: Sync {
    fn prelude(&self) -> &'static Prelude;

    /// The namespace that the name of a call is looked up in.
    fn call_space(&self) -> Space {
        Space::Value
    }

    fn overload_rules(&self) -> Option<&dyn OverloadRules> {
        None
    }

    /// What an [`Expr::MethodsAt`] means. The language's walker decides what `site` holds.
    fn methods_at(
        &self,
        resolver: &mut Resolver<'_>,
        receivers: Values,
        _site: &[Value],
        name: &str,
    ) -> Values {
        resolver.members(receivers, name, self.call_space())
    }

    /// The other definitions of the type `class`, whose bases are its bases too.
    fn other_parts(&self, _resolver: &mut Resolver<'_>, _class: &Item) -> Vec<Item> {
        Vec::new()
    }

    /// Whether an overload that needs no default argument wins over all that do.
    fn avoids_default_arguments(&self) -> bool {
        false
    }

    /// Whether a type can get members outside its own definition.
    fn has_detached_members(&self) -> bool {
        false
    }

    /// What such members of the type `type_name` are filed under, in the file at `path`.
    fn holder_key(&self, _path: &str, type_name: &str) -> Name {
        type_name.into()
    }

    /// The interface methods that the method `name` of `class` implements by its shape; with an
    /// empty name, the interfaces. `None` leaves that to the rule which goes by names and counts.
    fn implemented(
        &self,
        _resolver: &mut Resolver<'_>,
        _class: &Item,
        _name: &str,
    ) -> Option<Vec<Item>> {
        None
    }

    /// Whether an import may name a namespace or a definition, and so means their files.
    fn imports_names(&self) -> bool {
        false
    }

    /// Whether looking for a member can run code, as Rust's `Deref` does.
    fn has_coercions(&self) -> bool {
        false
    }

    /// The methods that run on the way from `value` to its member `name`.
    fn coercions(&self, _resolver: &mut Resolver<'_>, _value: &Value, _name: &str) -> Values {
        Vec::new()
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

    /// Whether an edge to another build's definition says so even if the usual build has none.
    fn marks_all_other_builds(&self) -> bool {
        false
    }

    /// Whether the usual build most likely leaves `item` out. That counts only beside a rival.
    fn is_unlikely(&self, _resolver: &mut Resolver<'_>, _item: &Item) -> bool {
        false
    }

    /// How much the file being linked prefers what the file at `path` adds to a namespace.
    fn nearness(&self, resolver: &mut Resolver<'_>, path: &Name) -> usize {
        crate::paths::closeness(resolver.path, path)
    }

    /// Each method that `class` inherits, with a method that it overrides only because `class` has
    /// the shape of an interface.
    fn promoted_overrides(&self, _resolver: &mut Resolver<'_>, _class: &Item) -> Vec<(Item, Item)> {
        Vec::new()
    }

    /// What the standard library's types leave to those that implement them.
    fn required_members(&self) -> RequiredMembers {
        &[]
    }

    /// Whether a type lists its superclass among its interfaces, with nothing to tell them apart.
    fn lists_bases_alike(&self) -> bool {
        false
    }

    /// Those of `candidates` that arguments with these `labels` mean. `argument` works one out.
    fn choose<'r>(
        &self,
        _resolver: &mut Resolver<'r>,
        candidates: Values,
        _choice: Choice,
        _labels: &[&str],
        _argument: &mut dyn FnMut(&mut Resolver<'r>, usize) -> Values,
    ) -> Values {
        candidates
    }

    /// The module that `specifier` names in the file at `from`.
    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item>;

    /// That module, and any that a build may take in its place.
    fn modules(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Values {
        Vec::from_iter(self.import(resolver, from, specifier).map(Value::from))
    }

    /// The files that `specifier` takes in the file being linked, if it is a pattern.
    fn files_fitting(&self, _resolver: &mut Resolver<'_>, _specifier: &str) -> Option<Vec<Name>> {
        None
    }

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

    /// Corrects what was `found` as the member `name` of `holder`, which may be a module.
    fn amend_members(
        &self,
        _resolver: &mut Resolver<'_>,
        _holder: &Value,
        _name: &str,
        _space: Space,
        found: Values,
    ) -> Values {
        found
    }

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

/// Gives the rules of the language of the file at a path.
pub(crate) type RulesByPath = fn(&str) -> Option<&'static dyn Rules>;

/// Decoded declarations by key and language, since each language has a prelude of its own.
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
    /// The interfaces that a type satisfies without naming them.
    Satisfied(Item),
    /// A question about the files of another repository.
    In(Name, Box<Question>),
}

/// What has been worked out about routers while one file is linked.
#[derive(Default)]
pub(super) struct KnownRouters {
    /// The mounts under each key, by the router that they mount.
    pub mounts: FxHashMap<u64, Rc<FxHashMap<NodeId, Vec<Mounting>>>>,
    /// The full paths of each route, and whether a cap may have left one out.
    pub paths: FxHashMap<NodeId, (Rc<[String]>, bool)>,
}

/// That a router is mounted on another.
pub(super) struct Mounting {
    /// The file that says so.
    pub path: Name,
    pub parent: Option<Item>,
    pub prefix: String,
    pub replaces_prefix: bool,
}

/// What was met on the way to an answer, and qualifies it.
#[derive(Clone, Copy, Default)]
pub(super) struct Caveats {
    /// A limit may have left meanings out.
    pub is_capped: bool,
    /// A declaration was passed over because it belongs to another build.
    pub has_other_build: bool,
    /// Another file binds the name by an import that leads nowhere.
    pub has_dangling_import: bool,
}

impl Caveats {
    fn add(&mut self, other: Self) {
        self.is_capped |= other.is_capped;
        self.has_other_build |= other.has_other_build;
        self.has_dangling_import |= other.has_dangling_import;
    }
}

pub(crate) struct Resolver<'a> {
    declarations: &'a dyn Declarations,
    cache: &'a mut Cache,
    pub(super) rules: &'static dyn Rules,
    rules_by_path: RulesByPath,
    /// The file being linked, as the repository that is being visited sees it.
    pub path: &'a Name,
    pub(super) linked_path: &'a Name,
    pub(super) neighbours: Option<&'a dyn Neighbours>,
    /// The other repository in which the work is being done, if any.
    pub(super) visited: Option<Name>,
    /// The packages that were looked for outside the repository.
    pub(super) wanted: FxHashSet<Name>,
    /// Each package that leads to no source, with the repository that provides it.
    pub(super) sourceless: BTreeSet<(Name, Name)>,
    lookups: FxHashSet<u64>,
    answers: FxHashMap<Question, (Values, Caveats)>,
    /// Those of the innermost open question, or else of the reference.
    pub(super) caveats: Caveats,
    /// Whether the declarations of every build count.
    pub sees_all_builds: bool,
    open: Vec<Question>,
    /// How many declared terms are being evaluated, one inside the other.
    pub(super) open_terms: usize,
    /// The outermost open question that an inner one has run into. Answers given below it lack
    /// what it will turn out to be, and are not remembered.
    outermost_cycle: usize,
    /// The steps that the reference has taken.
    steps: usize,
    pub(super) hits: CapHits,
    pub(super) routers: KnownRouters,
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
            rules_by_path: |_| None,
            path,
            linked_path: path,
            neighbours: declarations.neighbours(),
            visited: None,
            wanted: FxHashSet::default(),
            sourceless: BTreeSet::new(),
            lookups: FxHashSet::default(),
            answers: FxHashMap::default(),
            caveats: Caveats::default(),
            sees_all_builds: false,
            open: Vec::new(),
            open_terms: 0,
            outermost_cycle: usize::MAX,
            steps: 0,
            hits: CapHits::default(),
            routers: KnownRouters::default(),
        }
    }

    /// Lets it read the declarations of other languages, as a request for a route has to.
    pub(super) fn across_languages(self, rules_by_path: RulesByPath) -> Self {
        Self {
            rules_by_path,
            ..self
        }
    }

    /// Does `work` by the rules of the file at `path`, and with steps of its own.
    pub(super) fn as_in_file<T>(&mut self, path: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let rules = (self.rules_by_path)(path).unwrap_or(self.rules);
        let own_rules = std::mem::replace(&mut self.rules, rules);
        let own_steps = std::mem::take(&mut self.steps);
        let result = work(self);
        self.rules = own_rules;
        self.steps = own_steps;
        result
    }

    /// Begins the work on one reference, or on one of any number of candidates for it.
    pub fn refuel(&mut self) {
        self.steps = 0;
        self.caveats = Caveats::default();
    }

    /// The file being linked.
    pub fn linked_file(&self) -> Item {
        Item::file(self.path.clone())
    }

    /// From now on the declarations of every build count.
    pub(super) fn see_all_builds(&mut self) {
        self.sees_all_builds = true;
        self.answers.clear();
    }

    /// Asks whether to pass over a declaration that belongs to another build. If so, the reference
    /// is linked a second time, with every build in sight.
    pub fn skip_other_build(&mut self) -> bool {
        self.caveats.has_other_build = true;
        !self.sees_all_builds
    }

    /// Whether `count` is past `cap`. If so, the reference is marked as one that may mean more.
    #[must_use]
    pub fn exceeds(&mut self, cap: Cap, count: usize) -> bool {
        let is_hit = self.hits.exceeds(cap, count);
        self.caveats.is_capped |= is_hit;
        is_hit
    }

    /// Takes one step. Returns false once the reference has had its share.
    pub fn step(&mut self) -> bool {
        self.steps += 1;
        !self.exceeds(Cap::Steps, self.steps)
    }

    pub(super) fn into_lookups(self) -> Vec<u64> {
        let mut lookups: Vec<_> = self.lookups.into_iter().collect();
        lookups.sort_unstable();
        lookups
    }

    /// What is declared under `key`, by file path. Every read of another file passes through here.
    pub fn lookup(&mut self, key: Key<'_>) -> Rc<[Declared]> {
        if let Some((repository, path)) = split(key.path) {
            return self.lookup_in(repository, Key { path, ..key });
        }
        if self.neighbours.is_some() && key.path.is_empty() && key.slot.spans_repositories() {
            return self.lookup_with_providers(key);
        }
        let declared = self.lookup_here(key);
        if declared.is_empty()
            && let Some(provided) = self.lookup_in_providers(key)
        {
            return provided;
        }
        declared
    }

    /// What the repository that is being visited, or else the file's own, declares under `key`.
    pub(super) fn lookup_here(&mut self, key: Key<'_>) -> Rc<[Declared]> {
        let hash = key.hash();
        let prelude = self.rules.prelude();
        let is_standard = key.path == prelude.path;
        let is_recorded = match self.neighbours {
            // The store has the record of the file's own repository.
            Some(_) => self.visited.is_some(),
            // A file is linked again whenever it changes, so its own keys need no record.
            None => key.path != self.path,
        };
        if is_recorded && !is_standard {
            self.lookups.insert(hash);
        }
        let cached_as = match &self.visited {
            Some(repository) => xxh3_64_with_seed(repository.as_bytes(), hash),
            None => hash,
        };
        let declared = self
            .cache
            .entry((cached_as, prelude.path))
            .or_insert_with(|| {
                let mut declared = match (self.neighbours, &self.visited) {
                    _ if is_standard => Vec::new(),
                    (Some(neighbours), Some(repository)) => neighbours.lookup_in(repository, hash),
                    _ => self.declarations.lookup(hash),
                };
                declared.sort_by(|left, right| left.0.cmp(&right.0));
                let is_shared = key.path.is_empty() || key.path.starts_with(super::NO_FILE);
                if is_standard || is_shared {
                    for declaration in prelude.lookup(hash) {
                        declared.push((prelude.path.into(), declaration.clone()));
                    }
                }
                declared.into()
            });
        Rc::clone(declared)
    }

    pub fn is_dormant(&mut self, item: &Item) -> bool {
        if let Some(is_dormant) = self.is_dormant_where_defined(item) {
            return is_dormant;
        }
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
        let question = self.in_visited_repository(question);
        if let Some((known, caveats)) = self.answers.get(&question) {
            self.caveats.add(*caveats);
            return known.clone();
        }
        if self.exceeds(Cap::QuestionDepth, self.open.len() + 1) {
            return Vec::new();
        }
        if self.note_cycle(&question) || !self.step() {
            return Vec::new();
        }
        let outer_caveats = std::mem::take(&mut self.caveats);
        let depth = self.open.len();
        let outer_cycle = std::mem::replace(&mut self.outermost_cycle, usize::MAX);
        self.open.push(question.clone());
        let values = answer(self);
        self.open.pop();
        let cap = values.last().map_or(Cap::Meanings, Value::cap_on_meanings);
        self.caveats.is_capped |= self.hits.exceeds(cap, values.len());
        // Out of fuel, even a poor answer is kept: the next reference would only run out again.
        if self.outermost_cycle >= depth || self.exceeds(Cap::Steps, self.steps) {
            self.answers
                .insert(question, (values.clone(), self.caveats));
        }
        self.caveats.add(outer_caveats);
        self.outermost_cycle = self.outermost_cycle.min(outer_cycle);
        values
    }

    /// Two repositories may have files at the same path, so a question must say which it is about.
    pub(super) fn in_visited_repository(&self, question: Question) -> Question {
        match &self.visited {
            Some(repository) => Question::In(repository.clone(), Box::new(question)),
            None => question,
        }
    }

    /// Notes it if `question` is being answered already, and returns whether it is.
    pub(super) fn note_cycle(&mut self, question: &Question) -> bool {
        let position = self.open.iter().position(|open| open == question);
        self.outermost_cycle = self.outermost_cycle.min(position.unwrap_or(usize::MAX));
        position.is_some()
    }
}
