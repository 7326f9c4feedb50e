//! The files that are no tests, with their symbols and their rules of reach.

use std::ops::Range;

use graph::reach::{Fact, Reason};
use graph::{CodeGraph, Name, NodeId, StoreError, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use crate::code::Reader;
use crate::entry_points::{Entry, entry_points};
use crate::failure::Result;
use crate::roles::{Role, Roles};
use crate::selection::network::Network;

pub(super) struct SourceFile {
    pub path: Name,
    /// The language of its code, which for a component is that of its script.
    pub language: Name,
    /// The fact that it is loaded.
    pub fact: u32,
    /// The positions of its symbols in [`Inventory::items`].
    pub items: Range<usize>,
    /// Whether it is neither vendored nor generated. If it is either, its symbols are not read.
    pub is_own: bool,
}

/// A symbol. Other symbols are named by their positions in [`Inventory::items`].
pub(super) struct Item {
    pub symbol: Symbol,
    /// The fact that it is used.
    pub fact: u32,
    /// Its position in [`Inventory::files`].
    pub file: usize,
    /// The symbol that it is written in.
    pub parent: Option<usize>,
    /// The type that it is a member of, wherever that is written.
    pub holder: Option<usize>,
    /// Whether it is among tests that stand in a file of other code.
    pub is_test: bool,
    /// Whether it could be deleted alone. If not, it stays for as long as its anchor does.
    pub can_go: bool,
}

pub(super) struct Inventory {
    pub roles: Roles,
    pub entries: Vec<Entry>,
    pub network: Network,
    /// These are in the order of [`Network::paths`].
    pub files: Vec<SourceFile>,
    /// These are sorted by path, and then in source order.
    pub items: Vec<Item>,
    /// For each fact, the symbol whose use it is.
    items_by_fact: Vec<Option<u32>>,
}

impl Inventory {
    /// Test files are most of many repositories, and all of them stay, so their rules are not read.
    pub fn read(code: &Reader<'_>) -> Result<Self> {
        let store = code.store()?;
        let roles = Roles::read(code)?;
        let is_no_test = |path: &str| roles.of(path) != Some(Role::Test);
        let network = Network::of(store.packed_reach(is_no_test)?)?;
        let files = store.files(&network.paths)?;
        if files.len() != network.paths.len() {
            return Err(StoreError::Damaged("some rules belong to no file".to_owned()).into());
        }
        let mut inventory = Self {
            items_by_fact: vec![None; network.places.len()],
            entries: entry_points(code, &roles)?,
            roles,
            network,
            files: Vec::new(),
            items: Vec::new(),
        };
        for file in files {
            let is_own = inventory.roles.of(&file.path) == Some(Role::Own);
            let mut symbols = Vec::new();
            if is_own {
                symbols = store.symbols_in(std::slice::from_ref(&file.path))?;
            }
            inventory.add_file(file, symbols, is_own)?;
        }
        inventory.find_holders();
        inventory.find_tests();
        Ok(inventory)
    }

    fn add_file(&mut self, file: graph::File, symbols: Vec<Symbol>, is_own: bool) -> Result<()> {
        let first = self.items.len();
        let no_rules = || StoreError::Damaged(format!("the rules of {} lack a symbol", file.path));
        let mut positions = FxHashMap::default();
        for mut symbol in symbols {
            let fact = self.fact_of(&symbol.id).ok_or_else(no_rules)?;
            self.items_by_fact[fact as usize] = Some(self.items.len() as u32);
            let parent = positions.get(&symbol.parent).copied();
            positions.insert(symbol.id.symbol.clone(), self.items.len());
            symbol.doc = String::new();
            self.items.push(Item {
                symbol,
                fact,
                file: self.files.len(),
                parent,
                holder: None,
                is_test: false,
                can_go: false,
            });
        }
        let loaded = self.fact_of(&NodeId::file(file.path.clone()));
        self.files.push(SourceFile {
            fact: loaded.ok_or_else(no_rules)?,
            language: extract::script_language(&file.language).into(),
            path: file.path,
            items: first..self.items.len(),
            is_own,
        });
        Ok(())
    }

    /// A member may be written apart from its type. Its name means it only if that type is in use.
    fn find_holders(&mut self) {
        for at in 0..self.items.len() {
            let is_type = |parent: &usize| self.items[*parent].symbol.kind.is_type();
            self.items[at].holder = self.items[at].parent.filter(is_type);
        }
        for rule in &self.network.rules {
            if rule.reason == Reason::Namesake
                && let Some(holder) = self.item_of(rule.and)
                && let Some(member) = self.item_of(rule.then)
                && self.items[holder].symbol.kind.is_type()
            {
                self.items[member].holder = Some(holder);
            }
        }
    }

    fn find_tests(&mut self) {
        for case in &self.network.cases {
            let file = &self.files[case.place.file as usize];
            if let Some(index) = (case.place.node as usize).checked_sub(1)
                && let Some(test) = file.items.clone().nth(index)
            {
                let around = self.items[test].parent.unwrap_or(test);
                self.items[around].is_test = true;
            }
        }
        // A parent comes before its children.
        for at in 0..self.items.len() {
            let item = &self.items[at];
            let is_named_so = item.symbol.kind == SymbolKind::Module
                && matches!(&*item.symbol.name, "test" | "tests");
            if is_named_so || item.parent.is_some_and(|parent| self.items[parent].is_test) {
                self.items[at].is_test = true;
            }
        }
    }

    /// The fact that `node` is used, if some rule is about it.
    pub fn fact_of(&self, node: &NodeId) -> Option<u32> {
        self.network.position(Fact::used(node))
    }

    /// The symbol whose use `fact` is.
    pub fn item_of(&self, fact: u32) -> Option<usize> {
        let position = (*self.items_by_fact.get(fact as usize)?)?;
        Some(position as usize)
    }

    pub fn item_at(&self, node: &NodeId) -> Option<usize> {
        self.item_of(self.fact_of(node)?)
    }

    pub fn file_at(&self, path: &str) -> Option<&SourceFile> {
        let found = self.files.binary_search_by(|file| (*file.path).cmp(path));
        self.files.get(found.ok()?)
    }

    pub fn is_test_file(&self, path: &str) -> bool {
        self.roles.of(path) == Some(Role::Test)
    }

    pub fn file_of(&self, item: &Item) -> &SourceFile {
        &self.files[item.file]
    }

    pub fn items_in(&self, file: &SourceFile) -> &[Item] {
        &self.items[file.items.clone()]
    }

    /// The use of what `item` belongs to. A symbol at top level has no anchor.
    pub fn anchor_of(&self, item: &Item) -> Option<u32> {
        Some(self.items[item.holder.or(item.parent)?].fact)
    }
}
