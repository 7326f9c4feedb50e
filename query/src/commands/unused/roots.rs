//! What stays whether or not any code names it, and which of the rules of reach count.

use graph::SymbolKind;
use graph::reach::{Fact, Reason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::{can_go, fits_any, has_keyword, is_visible};
use super::inventory::{Inventory, Item};
use super::liveness::{Level, Liveness};
use crate::selection::network::{NONE, Rule};

/// No program in these finds a type by reflection, or calls a method that it hasn't declared.
const WITHOUT_REFLECTION: [&str; 4] = ["c", "cpp", "go", "rust"];

/// An application offers such classes to plugins that live elsewhere.
const PLUGIN_BASES: [&str; 3] = ["*Plugin", "*Extension", "*Addon"];

/// Marks the symbols that could be deleted alone.
pub(super) fn mark_what_can_go(inventory: &mut Inventory) {
    for at in 0..inventory.items.len() {
        let item = &inventory.items[at];
        inventory.items[at].can_go = !item.is_test && can_go(inventory, item);
    }
    // One statement may define several values or types, and they can only go together.
    let mut last_children = FxHashMap::default();
    for at in 0..inventory.items.len() {
        let item = &inventory.items[at];
        if let Some(before) = last_children.insert((item.file, item.parent), at)
            && !item.symbol.kind.is_function()
            && inventory.items[before].symbol.end_line >= item.symbol.line
        {
            inventory.items[before].can_go = false;
            inventory.items[at].can_go = false;
        }
    }
}

/// Runs the rules from all that stays in any case. `is_library` has an entry for each file.
pub(super) fn run_from_roots(inventory: &Inventory, is_library: &[bool]) -> Liveness {
    let network = &inventory.network;
    let weighed = |rule: &Rule| Some((*rule, level_of(inventory, rule)?));
    let rules: Vec<_> = network.rules.iter().filter_map(weighed).collect();
    let mut liveness = Liveness::new(network.places.len(), &rules);
    // Any file may be run or compiled, so all that its top level names must stay.
    for file in &inventory.files {
        liveness.keep(None, file.fact, Level::Used);
    }
    for (fact, place) in (0..).zip(&network.places) {
        let file = inventory.files.get(place.file as usize);
        if file.is_some_and(|file| !file.is_own) {
            liveness.keep(None, fact, Level::Used);
        }
    }
    let entries = inventory.entries.iter();
    for fact in entries.filter_map(|entry| inventory.fact_of(&entry.node)) {
        liveness.keep(None, fact, Level::Used);
    }
    if let Some(frameworks) = network.position(extract::frameworks_run()) {
        liveness.keep(None, frameworks, Level::Used);
    }
    for item in &inventory.items {
        let anchor = inventory.anchor_of(item);
        if item.is_test {
            liveness.keep(None, item.fact, Level::Tests);
        } else if !item.can_go {
            liveness.keep(anchor, item.fact, Level::Used);
        }
    }
    for item in &inventory.items {
        let language = &inventory.file_of(item).language;
        if item.can_go && is_library[item.file] && is_visible(item, language) {
            liveness.keep(inventory.anchor_of(item), item.fact, Level::Public);
        }
    }
    keep_twins_together(inventory, &mut liveness);
    keep_members_for_outside_callers(inventory, &mut liveness);
    liveness
}

/// The best level that `rule` can give, unless it doesn't count here.
fn level_of(inventory: &Inventory, rule: &Rule) -> Option<Level> {
    let item = |fact| Some(&inventory.items[inventory.item_of(fact)?]);
    match rule.reason {
        Reason::Certain if may_be_impl_header(inventory, rule) => None,
        // An outside base can call any method of its subclass but a private one.
        Reason::Implicit
            if item(rule.when).is_none()
                && item(rule.then).is_some_and(|method| is_private_on_jvm(inventory, method)) =>
        {
            None
        }
        Reason::Namesake | Reason::Spelled => Some(Level::Unresolved),
        Reason::Unreferenced => {
            let target = item(rule.then)?;
            let language = &*inventory.file_of(target).language;
            let counts = if target.symbol.kind.is_type() {
                !WITHOUT_REFLECTION.contains(&language)
            } else {
                // This rule would keep every method of a script. Its name is searched for instead.
                !extract::runs_on_load(language)
            };
            counts.then_some(Level::Used)
        }
        // A test's annotation is no framework's.
        Reason::Registered if item(rule.then).is_some_and(|item| item.is_test) => None,
        _ => Some(Level::Used),
    }
}

/// Elsewhere, frameworks such as Unity do call private methods by their names.
fn is_private_on_jvm(inventory: &Inventory, item: &Item) -> bool {
    let is_on_jvm = matches!(&*inventory.file_of(item).language, "java" | "kotlin");
    let is_constructor = |holder: usize| {
        [&*inventory.items[holder].symbol.name, "constructor"].contains(&&*item.symbol.name)
    };
    is_on_jvm
        && item.holder.is_some_and(|holder| !is_constructor(holder))
        && has_keyword(&item.symbol, &["private"])
}

/// Whether `rule` leads from a Rust module to a type. If it is no `impl`, its edge restores it.
fn may_be_impl_header(inventory: &Inventory, rule: &Rule) -> bool {
    let Some(target) = inventory.item_of(rule.then) else {
        return false;
    };
    let target = &inventory.items[target];
    if !target.symbol.kind.is_type() || inventory.file_of(target).language != "rust" {
        return false;
    }
    match inventory.item_of(rule.when) {
        Some(user) => inventory.items[user].symbol.kind == SymbolKind::Module,
        None => inventory.network.places[rule.when as usize].file != NONE,
    }
}

/// Overloads, a getter and its setter, and the versions for several platforms share a full name.
/// An edge may have chosen the wrong one.
fn keep_twins_together(inventory: &Inventory, liveness: &mut Liveness) {
    let mut firsts = FxHashMap::default();
    for item in inventory.items.iter().filter(|item| item.can_go) {
        let first = *firsts
            .entry(&item.symbol.qualified_name)
            .or_insert(item.fact);
        if first != item.fact {
            liveness.keep(Some(first), item.fact, Level::Unresolved);
            liveness.keep(Some(item.fact), first, Level::Unresolved);
        }
    }
}

/// A class whose methods the repository doesn't call is there to be handed to outside code, as a
/// middleware or a listener is. That code may call any of them.
fn keep_members_for_outside_callers(inventory: &Inventory, liveness: &mut Liveness) {
    let is_plain_method = |item: &Item| {
        let name = &item.symbol.name;
        item.symbol.kind == SymbolKind::Method
            && !name.starts_with("__")
            && !extract::is_constructor_name(&inventory.file_of(item).language, name)
    };
    let mut called = FxHashSet::default();
    let mut results = vec![false; inventory.network.places.len()];
    let rules = inventory.network.rules.iter();
    for rule in rules.filter(|rule| rule.reason == Reason::Certain) {
        results[rule.then as usize] = true;
        if let Some(target) = inventory.item_of(rule.then)
            && let Some(class) = inventory.items[target].holder
            && is_plain_method(&inventory.items[target])
        {
            let user = inventory.item_of(rule.when);
            if user.is_none_or(|user| inventory.items[user].holder != Some(class)) {
                called.insert(class);
            }
        }
    }
    for item in &inventory.items {
        if let Some(class) = item.holder
            && is_plain_method(item)
            && liveness.level(item.fact) <= Level::Unresolved
        {
            let made = extract::value_made(Fact::used(&inventory.items[class].symbol.id));
            let made = inventory.network.position(made);
            if made.is_some_and(|made| results[made as usize]) {
                called.insert(class);
            }
        }
    }
    for item in inventory.items.iter().filter(|item| item.can_go) {
        let language = &*inventory.file_of(item).language;
        let is_for_others = |class: usize| {
            !called.contains(&class) || fits_any(&inventory.items[class].symbol.name, &PLUGIN_BASES)
        };
        if item.holder.is_some_and(is_for_others)
            && !WITHOUT_REFLECTION.contains(&language)
            && is_visible(item, language)
        {
            liveness.keep(inventory.anchor_of(item), item.fact, Level::Used);
        }
    }
}
