//! Searches the sources for the names of what seems unused.
//!
//! A name that no definition, edge, import or comment accounts for is taken for a use. So a use that
//! the linker has missed, in a macro, a string or a part that could not be parsed, still counts.

use std::collections::BTreeMap;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use graph::{Confidence, EdgeKind, FileGraph, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::affixes::{is_appended, is_completed, prefix_of, suffix_of};
use super::conventions::word_of;
use super::inventory::{Inventory, Item, SourceFile};
use super::lines::{Lines, is_comment, is_doctest, is_prototype_of};
use super::liveness::{Level, Liveness};
use super::modules::{keep_exports, stem_of};
use crate::code::{is_whole_word, last_name};
use crate::failure::Result;
use crate::unavailable::Unavailable;

/// Up to this many names, the fastest automaton is worth its memory.
const MOST_NAMES_IN_A_TABLE: usize = 5000;

/// For each symbol, the lines outside it that only declare it, and have to go with it.
pub(super) type Leftovers = BTreeMap<usize, Vec<(Name, u32)>>;

/// What a text is the name of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    Symbol,
    File,
    /// It is the start of some symbols' names.
    Prefix,
    /// It is their end.
    Suffix,
}

/// A name that is searched for.
pub(super) struct Sought<'i> {
    pub text: &'i str,
    pub form: Form,
    /// PHP takes the names of functions and classes in any case.
    ignores_case: bool,
    /// The fact that something unexplained has this name.
    pub fact: u32,
    /// The symbols that have it. There are none if it is the name of a file.
    items: Vec<usize>,
}

pub(super) struct Search<'i> {
    inventory: &'i Inventory,
    pub names: Vec<Sought<'i>>,
    automaton: AhoCorasick,
}

/// The places of one file that have a sought name: each is its position, and a byte's offset.
pub(super) type Places = Vec<(usize, usize)>;

/// A file whose text has been searched.
pub(super) struct Searched<'a> {
    pub graph: &'a FileGraph,
    pub text: &'a str,
    pub lines: &'a Lines<'a>,
    /// What a mention in it gives at best.
    pub level: Level,
    /// Whether the inventory has its symbols.
    pub is_in_inventory: bool,
}

impl<'i> Search<'i> {
    /// Seeks the symbols that nothing keeps yet, and the files that nothing imports.
    pub fn new(
        inventory: &'i Inventory,
        liveness: &mut Liveness,
        orphans: &[&'i SourceFile],
    ) -> Result<Self> {
        let mut by_word = BTreeMap::<_, Vec<_>>::new();
        for (at, item) in inventory.items.iter().enumerate() {
            // The variants of a C enum are named without their type.
            let stands_alone = item.symbol.kind == SymbolKind::Variant
                && matches!(&*inventory.file_of(item).language, "c" | "cpp");
            if (item.can_go || stands_alone)
                && liveness.level(item.fact) > Level::Unresolved
                && let Some(word) = word_of(&item.symbol)
            {
                for key in forms_of(word, item, &inventory.file_of(item).language) {
                    by_word.entry(key).or_default().push(at);
                }
            }
        }
        let mut names = Vec::new();
        for ((text, form), items) in by_word {
            let fact = liveness.add_fact();
            for item in items.iter().map(|at| &inventory.items[*at]) {
                let needed = value_needed(inventory, item).unwrap_or(fact);
                liveness.keep_if_both([fact, needed], item.fact, Level::Unresolved);
            }
            let is_php = |at: &usize| inventory.file_of(&inventory.items[*at]).language == "php";
            let ignores_case = form == Form::Symbol && items.iter().any(is_php);
            names.push(Sought {
                text,
                form,
                ignores_case,
                fact,
                items,
            });
        }
        for file in orphans {
            let mut items = inventory.items_in(file).iter();
            if items.any(|item| liveness.level(item.fact) > Level::Unresolved) {
                let fact = liveness.add_fact();
                keep_exports(inventory, liveness, file, (Some(fact), Level::Unresolved));
                names.push(Sought {
                    text: stem_of(&file.path),
                    form: Form::File,
                    ignores_case: false,
                    fact,
                    items: Vec::new(),
                });
            }
        }
        names.retain(|name| !name.text.is_empty());

        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(names.iter().any(|name| name.ignores_case));
        if names.len() <= MOST_NAMES_IN_A_TABLE {
            builder.kind(Some(AhoCorasickKind::DFA));
        }
        let too_many = |error| {
            Unavailable::new(
                format!("there are too many names to search for: {error}"),
                "leave some folders out with `exclude`",
            )
        };
        let automaton = builder.build(names.iter().map(|name| name.text));
        Ok(Self {
            inventory,
            automaton: automaton.map_err(too_many)?,
            names,
        })
    }

    /// The places in `text` whose names a mention at `level` could still keep, sorted.
    pub fn places_in(&self, text: &str, liveness: &Liveness, level: Level) -> Places {
        let mut places = Vec::new();
        for found in self.automaton.find_overlapping_iter(text) {
            let position = found.pattern().as_usize();
            let name = &self.names[position];
            let is_spelled_so = name.ignores_case || text[found.range()] == *name.text;
            if !is_spelled_so || liveness.level(name.fact) <= level {
                continue;
            }
            let before = &text[..found.start()];
            let after = &text[found.end()..];
            let counts = match name.form {
                Form::Symbol => is_whole_word(text, found.start(), found.len()),
                // A test is taken to use only the symbols that it names in full.
                _ if level >= Level::Tests => false,
                Form::File => is_whole_word(text, found.start(), found.len()),
                Form::Prefix => is_completed(before, name.text, after),
                Form::Suffix => is_appended(before, name.text, after),
            };
            if counts {
                places.push((position, found.start()));
            }
        }
        places.sort_unstable();
        places
    }

    /// Keeps what the unexplained ones of `places` may mean.
    pub fn follow(
        &self,
        file: &Searched<'_>,
        places: &Places,
        liveness: &mut Liveness,
        leftovers: &mut Leftovers,
    ) {
        let language = extract::script_language(&file.graph.file.language);
        let accounts = Accounts::of(file.graph, language);
        for of_name in places.chunk_by(|a, b| a.0 == b.0) {
            let name = &self.names[of_name[0].0];
            let line_of = |(_, offset): &(usize, usize)| file.lines.number_at(*offset);
            for on_line in of_name.chunk_by(|a, b| line_of(a) == line_of(b)) {
                let (_, offset) = on_line[0];
                let line = file.lines.number_at(offset);
                if is_comment(file.lines.get(line), language)
                    || on_line.len() <= accounts.count(line, name.text)
                {
                    continue;
                }
                let owners = accounts.owners_of(line);
                let goes_on = file.text[offset + name.text.len()..].starts_with(['.', ':']);
                if !goes_on && file.lines.is_import(line) && accounts.used_names.contains(name.text)
                {
                    for at in &name.items {
                        if accounts
                            .targets
                            .contains(&self.inventory.items[*at].symbol.id)
                        {
                            add_leftover(leftovers, *at, file, line);
                        }
                    }
                } else if owners.is_empty() && self.is_prototype(file, line, name) {
                    for at in &name.items {
                        add_leftover(leftovers, *at, file, line);
                    }
                } else if is_doctest(file.lines.get(line)) {
                    liveness.keep(None, name.fact, Level::NamedInTests);
                } else {
                    self.mention(file, owners, name, liveness);
                }
            }
        }
    }

    fn is_prototype(&self, file: &Searched<'_>, line: u32, name: &Sought<'_>) -> bool {
        let is_function = |at: &usize| self.inventory.items[*at].symbol.kind.is_function();
        file.is_in_inventory
            && name.form == Form::Symbol
            && matches!(&*file.graph.file.language, "c" | "cpp")
            && name.items.iter().all(is_function)
            && is_prototype_of(file.lines.get(line), name.text)
    }

    fn mention(
        &self,
        file: &Searched<'_>,
        owners: &[&Symbol],
        name: &Sought<'_>,
        liveness: &mut Liveness,
    ) {
        if owners.is_empty() || !file.is_in_inventory {
            return liveness.keep(None, name.fact, file.level);
        }
        for owner in owners {
            let owner = self.inventory.item_at(&owner.id);
            let owner = owner.map(|at| &self.inventory.items[at]);
            if owner.is_some_and(|owner| owner.is_test) {
                liveness.keep(None, name.fact, Level::NamedInTests);
            } else {
                liveness.keep(owner.map(|owner| owner.fact), name.fact, file.level);
            }
        }
    }
}

/// The texts by which code may mean `item`, whose name is `word`.
fn forms_of<'w>(word: &'w str, item: &Item, language: &str) -> Vec<(&'w str, Form)> {
    let mut forms = vec![(word, Form::Symbol)];
    let can_be_computed = extract::runs_on_load(language) || matches!(language, "c" | "cpp");
    let kind = item.symbol.kind;
    if can_be_computed && (kind.is_function() || kind == SymbolKind::Class) {
        forms.extend(prefix_of(word).map(|prefix| (prefix, Form::Prefix)));
        forms.extend(suffix_of(word).map(|suffix| (suffix, Form::Suffix)));
    }
    forms
}

fn add_leftover(leftovers: &mut Leftovers, item: usize, file: &Searched<'_>, line: u32) {
    let lines = leftovers.entry(item).or_default();
    lines.push((file.graph.file.path.clone(), line));
}

/// The use of the type without which the name of `item` can't mean it. An extension has none.
fn value_needed(inventory: &Inventory, item: &Item) -> Option<u32> {
    let holder = &inventory.items[item.holder?];
    let extends = item.symbol.signature.contains("(this ")
        || holder.symbol.signature.starts_with("extension");
    (item.can_go && !extends).then_some(holder.fact)
}

/// For each line from 0, the symbols that a word on it may be a part of.
fn owners_by_line(graph: &FileGraph) -> Vec<Vec<&Symbol>> {
    let mut owners = vec![Vec::<&Symbol>::new(); graph.file.line_count as usize + 1];
    // An inner symbol comes later, and takes the line unless the outer one starts or ends there.
    for symbol in &graph.symbols {
        for line in symbol.start_line..=symbol.end_line {
            let Some(owners) = owners.get_mut(line as usize) else {
                break;
            };
            if let Some(last) = owners.last()
                && last.line < line
                && (last.end_line > line || last.id.symbol == symbol.parent)
            {
                owners.pop();
            }
            owners.push(symbol);
        }
    }
    owners
}

/// The words of a file whose meanings the graph knows.
struct Accounts<'g> {
    counts: FxHashMap<(u32, &'g str), usize>,
    owners: Vec<Vec<&'g Symbol>>,
    /// The symbols of other files that it uses.
    targets: FxHashSet<&'g NodeId>,
    /// Their names.
    used_names: FxHashSet<&'g str>,
}

impl<'g> Accounts<'g> {
    fn of(graph: &'g FileGraph, language: &str) -> Self {
        let mut counts = FxHashMap::default();
        for symbol in &graph.symbols {
            if let Some(word) = word_of(symbol) {
                *counts.entry((symbol.line, word)).or_default() += 1;
            }
        }
        // In a script, a value may also be of a type that was not inferred.
        let trusts_types = !extract::runs_on_load(language);
        let mut meanings = Vec::new();
        for edge in &graph.links.edges {
            let is_written = !matches!(edge.kind, EdgeKind::Overrides | EdgeKind::Imports);
            // A module that Ruby mixes in as it runs may call the methods of any class.
            let may_mean_more = language == "ruby" && edge.kind == EdgeKind::Calls;
            if is_written
                && !may_mean_more
                && (trusts_types || edge.confidence == Confidence::Exact)
            {
                meanings.push((edge.line, &edge.to));
            }
        }
        meanings.sort_unstable();
        meanings.dedup();
        for (line, target) in meanings {
            *counts.entry((line, last_name(target))).or_default() += 1;
        }
        let targets = graph.links.edges.iter().map(|edge| &edge.to);
        let targets: FxHashSet<_> = targets.filter(|to| to.path != graph.file.path).collect();
        Self {
            counts,
            owners: owners_by_line(graph),
            used_names: targets.iter().map(|to| last_name(to)).collect(),
            targets,
        }
    }

    /// How many times `word` is defined on `line`, or tied to a definition there.
    fn count(&self, line: u32, word: &str) -> usize {
        self.counts.get(&(line, word)).copied().unwrap_or_default()
    }

    fn owners_of(&self, line: u32) -> &[&'g Symbol] {
        self.owners.get(line as usize).map_or(&[], Vec::as_slice)
    }
}
