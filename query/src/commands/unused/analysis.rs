//! Works out why each symbol stays, from the cheapest evidence to the dearest.

use std::collections::{BTreeMap, BTreeSet};

use extract::text_files::words_of;
use graph::naming::is_test_path;
use graph::sqlite::SqliteCodeGraph;
use graph::{CodeGraph, Edge, EdgeKind, Name, NodeId, SymbolKind};

use super::inventory::{Inventory, Item};
use super::lines::{Lines, is_impl_of};
use super::liveness::{Level, Liveness};
use super::mentions::{Form, Leftovers, Search, Searched};
use super::{affixes, libraries, modules, roots, texts};
use crate::code::Reader;
use crate::failure::Result;
use crate::roles::Role;

/// What other repositories add to the question about one.
#[derive(Default)]
pub(super) struct Outside<'a> {
    /// The symbols that they use, each with the path of a file that does.
    pub uses: Vec<(NodeId, &'a str)>,
    /// The stores of those that import from it.
    pub stores: Vec<&'a SqliteCodeGraph>,
}

pub(super) struct Analysis<'i> {
    pub inventory: &'i Inventory,
    pub liveness: Liveness,
    /// The edges between symbols that may be listed, each as its target and its user.
    pub uses: BTreeSet<(usize, usize)>,
    pub leftovers: Leftovers,
}

/// What an edge gives at best.
fn level_of_use(is_in_test: bool) -> Level {
    if is_in_test {
        Level::Tests
    } else {
        Level::Used
    }
}

/// What a name in some text gives at best.
fn level_of_mention(is_in_test: bool) -> Level {
    if is_in_test {
        Level::NamedInTests
    } else {
        Level::Unresolved
    }
}

impl<'i> Analysis<'i> {
    /// If `trusts_libraries`, the public interface of a library is a root.
    pub fn run(
        code: &Reader<'_>,
        inventory: &'i Inventory,
        outside: &Outside<'_>,
        trusts_libraries: bool,
    ) -> Result<Self> {
        let store = code.store()?;
        let mut is_library = vec![false; inventory.files.len()];
        if trusts_libraries {
            is_library = libraries::find(code, store, inventory)?;
        }
        let mut analysis = Self {
            inventory,
            liveness: roots::run_from_roots(inventory, &is_library),
            uses: BTreeSet::new(),
            leftovers: Leftovers::new(),
        };
        for (target, path) in &outside.uses {
            if let Some(fact) = inventory.fact_of(target) {
                analysis
                    .liveness
                    .keep(None, fact, level_of_use(is_test_path(path)));
            }
        }
        let orphans = modules::keep_loaded(inventory, &mut analysis.liveness);
        analysis.read_definitions(store)?;
        analysis.follow_edges(code, store)?;

        let search = Search::new(inventory, &mut analysis.liveness, &orphans)?;
        if search.names.is_empty() {
            return Ok(analysis);
        }
        analysis.search_sources(store, &search)?;
        for store in &outside.stores {
            analysis.search_other_repository(store, &search)?;
        }
        analysis.search_unread_files(code, &search)?;
        affixes::keep_families(inventory, &mut analysis.liveness);
        for path in store.partial_files(usize::MAX)? {
            let file = inventory.file_at(&path);
            for item in file.map_or(&[][..], |file| inventory.items_in(file)) {
                analysis.liveness.keep(None, item.fact, Level::Unread);
            }
        }
        Ok(analysis)
    }

    /// Whether `item` would be listed, as things stand.
    fn is_open(&self, item: &Item) -> bool {
        !item.is_test && self.liveness.level(item.fact) > Level::Unresolved
    }

    fn read_definitions(&mut self, store: &SqliteCodeGraph) -> Result<()> {
        let inventory = self.inventory;
        for file in &inventory.files {
            if inventory
                .items_in(file)
                .iter()
                .any(|item| self.is_open(item))
            {
                let text = store.source(&file.path)?.unwrap_or_default();
                texts::keep_definitions(inventory, &mut self.liveness, file, &text);
            }
        }
        Ok(())
    }

    /// The rules say what may run. Edges add what must be there to compile, and what tests use.
    fn follow_edges(&mut self, code: &Reader<'_>, store: &SqliteCodeGraph) -> Result<()> {
        let inventory = self.inventory;
        let open = inventory.items.iter().filter(|item| self.is_open(item));
        let open: Vec<_> = open.map(|item| item.symbol.id.clone()).collect();
        let edges = store.edges_into(&open, EdgeKind::ALL)?;
        let rust_files = edges.iter().map(|edge| &edge.path);
        let sources = code.sources(rust_files.filter(|path| path.ends_with(".rs")))?;
        for edge in &edges {
            let Some(target) = inventory.item_at(&edge.to) else {
                continue;
            };
            let symbol = &inventory.items[target].symbol;
            let user = inventory.item_at(&edge.from);
            let is_of_module =
                user.is_none_or(|user| inventory.items[user].symbol.kind == SymbolKind::Module);
            if is_of_module && is_impl_of(&sources.line(&edge.path, edge.line), &symbol.name) {
                let lines = self.leftovers.entry(target).or_default();
                lines.push((edge.path.clone(), edge.line));
                continue;
            }
            if merely_fits(edge) {
                continue;
            }
            let when = user.map(|user| inventory.items[user].fact);
            let fact = inventory.items[target].fact;
            let level = level_of_use(inventory.is_test_file(&edge.path));
            self.liveness.keep(when, fact, level);
            self.uses.extend(user.map(|user| (target, user)));
        }
        // No rule leads here from a method among the tests, since those rules were not read.
        for edge in store.edges_from(&open, EdgeKind::Overrides)? {
            if inventory.is_test_file(&edge.to.path)
                && let Some(at) = inventory.item_at(&edge.from)
            {
                let item = &inventory.items[at];
                let anchor = inventory.anchor_of(item);
                self.liveness.keep(anchor, item.fact, Level::Tests);
            }
        }
        Ok(())
    }

    /// The imports of the scripts that have open symbols, by the files that hold them.
    fn open_imports(&self, store: &SqliteCodeGraph) -> Result<BTreeMap<Name, Vec<Edge>>> {
        let mut targets = Vec::new();
        for file in &self.inventory.files {
            let mut items = self.inventory.items_in(file).iter();
            if modules::needs_imports(&file.language)
                && items.any(|item| item.parent.is_none() && self.is_open(item))
            {
                targets.push(NodeId::file(file.path.clone()));
            }
        }
        let mut imports = BTreeMap::<_, Vec<_>>::new();
        for edge in store.edges_into(&targets, &[EdgeKind::Imports])? {
            imports.entry(edge.path.clone()).or_default().push(edge);
        }
        Ok(imports)
    }

    fn search_sources(&mut self, store: &SqliteCodeGraph, search: &Search<'_>) -> Result<()> {
        let imports = self.open_imports(store)?;
        let roles = &self.inventory.roles;
        // What other code keeps need not be looked for in the tests. Vendored code is older than ours.
        for role in [Role::Own, Role::Generated, Role::Test] {
            let files = roles.files().iter().enumerate();
            for (_, file) in files.filter(|(number, _)| roles.at(*number) == role) {
                let text = store.source(&file.path)?.unwrap_or_default();
                if let Some(imports) = imports.get(&file.path) {
                    self.follow_imports(imports, &text);
                }
                self.search_file(store, search, (&file.path, Some(role)), &text)?;
            }
        }
        Ok(())
    }

    fn search_other_repository(
        &mut self,
        store: &SqliteCodeGraph,
        search: &Search<'_>,
    ) -> Result<()> {
        for file in store.all_files()? {
            let text = store.source(&file.path)?.unwrap_or_default();
            self.search_file(store, search, (&file.path, None), &text)?;
        }
        Ok(())
    }

    /// A file of another repository has no `role`.
    fn search_file(
        &mut self,
        store: &SqliteCodeGraph,
        search: &Search<'_>,
        (path, role): (&Name, Option<Role>),
        text: &str,
    ) -> Result<()> {
        let is_test = role.map_or_else(|| is_test_path(path), |role| role == Role::Test);
        let level = level_of_mention(is_test);
        let places = search.places_in(text, &self.liveness, level);
        if places.is_empty() {
            return Ok(());
        }
        for graph in store.file_graphs(std::slice::from_ref(path))? {
            let file = Searched {
                graph: &graph,
                text,
                lines: &Lines::new(text),
                level,
                is_in_inventory: role == Some(Role::Own),
            };
            search.follow(&file, &places, &mut self.liveness, &mut self.leftovers);
        }
        Ok(())
    }

    /// Keeps what the `imports` of one file, whose `text` this is, take without naming it.
    fn follow_imports(&mut self, imports: &[Edge], text: &str) {
        let inventory = self.inventory;
        let lines = Lines::new(text);
        for import in imports {
            let level = level_of_mention(inventory.is_test_file(&import.path));
            let liveness = &mut self.liveness;
            texts::keep_passed_module(inventory, liveness, (import, level), text, &lines);

            let file = inventory.file_at(&import.to.path);
            let Some(export) = file.and_then(|file| texts::default_export(inventory, file)) else {
                continue;
            };
            let line = lines.get(import.line);
            if line.starts_with("import {") && !line.contains("default") {
                continue;
            }
            let mut uses = self.uses.range((export, 0)..(export + 1, 0));
            let is_used_here =
                uses.any(|(_, user)| inventory.items[*user].symbol.id.path == import.path);
            if line.starts_with("import ") && is_used_here {
                let lines = self.leftovers.entry(export).or_default();
                lines.push((import.path.clone(), import.line));
            } else {
                liveness.keep(None, inventory.items[export].fact, level);
            }
        }
    }

    fn search_unread_files(&mut self, code: &Reader<'_>, search: &Search<'_>) -> Result<()> {
        let mut names: Vec<_> = search.names.iter().collect();
        names.retain(|name| matches!(name.form, Form::Symbol | Form::File));
        names.retain(|name| self.liveness.level(name.fact) > Level::Unread);
        let words: Vec<_> = names.iter().flat_map(|name| words_of(name.text)).collect();
        let found = code.words_in_unread_files(&words)?;
        for name in names {
            // The name of a file may have several words.
            if words_of(name.text).iter().all(|word| found.contains(word)) {
                self.liveness.keep(None, name.fact, Level::Unread);
            }
        }
        Ok(())
    }
}

/// Whether `edge` only says that a Go type has the methods of an interface, which it doesn't need.
fn merely_fits(edge: &Edge) -> bool {
    matches!(edge.kind, EdgeKind::Implements | EdgeKind::Overrides) && edge.path.ends_with(".go")
}
