//! Pairs the symbols before a diff with those after it, and names what happened to each.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use graph::{Name, NodeId, Symbol, SymbolKind};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::files::{ChangedFile, FileVersion};
use crate::results::changes::ChangeKind;

/// What happened to one symbol.
pub(crate) struct SymbolChange {
    pub kind: ChangeKind,
    pub before: Option<Symbol>,
    pub after: Option<Symbol>,
}

#[derive(Default)]
pub(super) struct Pairing {
    pub changes: Vec<SymbolChange>,
    /// The id after the diff of each node of a changed file that lives on.
    new_ids: FxHashMap<NodeId, Option<NodeId>>,
    /// The old name of each symbol that is deleted or renamed, by its old id.
    lost_names: HashMap<NodeId, Name>,
    /// The types whose values are built differently now, because their fields are.
    pub reshaped: Vec<NodeId>,
}

impl Pairing {
    /// What the node `old` is called after the diff. `None` if it is gone.
    pub fn new_id<'a>(&'a self, old: &'a NodeId) -> Option<&'a NodeId> {
        self.new_ids.get(old).map_or(Some(old), Option::as_ref)
    }

    /// Whether the symbol `old` was called `name`, and is now gone or called something else.
    pub fn loses_name(&self, old: &NodeId, name: &str) -> bool {
        self.lost_names.get(old).is_some_and(|lost| lost == name)
    }
}

/// A symbol in one version.
struct Entry<'a> {
    symbol: &'a Symbol,
    /// A digest of its own code.
    code: u64,
    /// The same with that of its members.
    whole: u64,
    /// A digest of its text as written, without its members'.
    text: u64,
    /// The position of its parent among the entries.
    parent: Option<usize>,
    /// The position of its other version.
    partner: Option<usize>,
}

fn digest(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn add_entries<'a>(version: &'a FileVersion, entries: &mut Vec<Entry<'a>>) {
    let first = entries.len();
    let symbols = version.symbols();
    let mut positions = HashMap::new();
    let mut line_owners = vec![None; version.text.lines().count()];
    for (symbol, digests) in symbols.iter().zip(&version.digests.symbols) {
        let start = (symbol.start_line as usize).saturating_sub(1);
        let end = line_owners.len().min(symbol.end_line as usize);
        // A member comes after its parent, and takes its lines from it.
        line_owners
            .get_mut(start..end)
            .unwrap_or_default()
            .fill(Some(entries.len()));
        positions.insert(&symbol.id.symbol, entries.len());
        entries.push(Entry {
            symbol,
            code: digests.code,
            whole: digests.code,
            text: digest(&symbol.doc),
            parent: positions.get(&symbol.parent).copied(),
            partner: None,
        });
    }
    for (line, owner) in version.text.lines().zip(line_owners) {
        if let Some(owner) = owner
            && !line.trim().is_empty()
        {
            entries[owner].text = digest((entries[owner].text, line));
        }
    }
    for at in (first..entries.len()).rev() {
        if let Some(parent) = entries[at].parent {
            let member = digest((&entries[at].symbol.name, entries[at].whole));
            entries[parent].whole = entries[parent].whole.wrapping_add(member);
        }
    }
}

/// The id without the number that tells overloads apart, which shifts when one comes or goes.
fn unnumbered(symbol: &Symbol) -> String {
    let parts = symbol
        .id
        .symbol
        .split('.')
        .map(|part| part.split('~').next().unwrap_or(part));
    parts.collect::<Vec<_>>().join(".")
}

/// The head of `symbol` without its layout, and for a variable without its value.
fn plain_signature(symbol: &Symbol) -> String {
    let mut head = symbol.signature.as_str();
    if !symbol.kind.is_function() && !symbol.kind.is_type() {
        head = head.split('=').next().unwrap_or(head);
    }
    let packed: String = head.split_whitespace().collect();
    packed.replace(",)", ")").replace('\'', "\"")
}

struct Versions<'a> {
    old: Vec<Entry<'a>>,
    new: Vec<Entry<'a>>,
}

impl<'a> Versions<'a> {
    /// Pairs unpaired entries with equal keys, in order. With `is_guess`, only where that is unique.
    fn pair_by<K: Ord>(&mut self, is_guess: bool, key: impl Fn(&Entry<'a>) -> K) {
        let mut groups = BTreeMap::<K, [Vec<usize>; 2]>::new();
        for (side, entries) in [&self.old, &self.new].into_iter().enumerate() {
            for (at, entry) in entries.iter().enumerate() {
                if entry.partner.is_none() {
                    groups.entry(key(entry)).or_default()[side].push(at);
                }
            }
        }
        for [old, new] in groups.into_values() {
            if is_guess && (old.len() > 1 || new.len() > 1) {
                continue;
            }
            for (old, new) in old.into_iter().zip(new) {
                self.join(old, new);
            }
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        self.old[old].partner = Some(new);
        self.new[new].partner = Some(old);
    }

    /// Pairs the members of each pair by their names. Parents come first, so one pass does.
    fn pair_members(&mut self) {
        let mut unpaired = HashMap::new();
        for (at, entry) in self.new.iter().enumerate().rev() {
            if let (None, Some(parent)) = (entry.partner, entry.parent) {
                let namesakes: &mut Vec<_> =
                    unpaired.entry((parent, &entry.symbol.name)).or_default();
                namesakes.push(at);
            }
        }
        for old in 0..self.old.len() {
            let entry = &self.old[old];
            let new_parent = entry.parent.and_then(|parent| self.old[parent].partner);
            if entry.partner.is_none()
                && let Some(parent) = new_parent
                && let Some(new) = unpaired
                    .get_mut(&(parent, &entry.symbol.name))
                    .and_then(Vec::pop)
            {
                self.join(old, new);
            }
        }
    }

    /// What happened to the pair, if anything.
    fn kind_of(&self, old: &Entry<'_>, new: &Entry<'_>) -> Option<ChangeKind> {
        let new_parent = old.parent.map(|parent| self.old[parent].partner);
        let has_same_parent = match new_parent {
            Some(parent) => parent.is_some() && parent == new.parent,
            None => new.parent.is_none() && old.symbol.id.path == new.symbol.id.path,
        };
        let holder = |symbol: &Symbol| {
            unnumbered(symbol)
                .rsplit_once('.')
                .map(|parts| parts.0.to_owned())
        };
        // A Rust or Go method names its type itself, and has no parent.
        let is_detached = old.parent.is_none() && holder(old.symbol) != holder(new.symbol);
        if old.symbol.name != new.symbol.name {
            Some(ChangeKind::Renamed)
        } else if !has_same_parent || is_detached {
            Some(ChangeKind::Moved)
        } else if old.code == new.code {
            (old.text != new.text).then_some(ChangeKind::Cosmetic)
        } else if plain_signature(old.symbol) != plain_signature(new.symbol) {
            Some(ChangeKind::Signature)
        } else {
            Some(ChangeKind::Body)
        }
    }

    /// The records, enums and the like whose list of fields or variants differs.
    fn reshaped(&self) -> Vec<NodeId> {
        let fields_by_parent = |entries: &[Entry<'a>]| {
            let mut fields = BTreeMap::<usize, Vec<_>>::new();
            for entry in entries {
                if let Some(parent) = entry.parent
                    && matches!(entry.symbol.kind, SymbolKind::Field | SymbolKind::Variant)
                {
                    fields.entry(parent).or_default().push(&entry.symbol.name);
                }
            }
            fields
        };
        let before = fields_by_parent(&self.old);
        let after = fields_by_parent(&self.new);
        let mut reshaped = Vec::new();
        for (at, entry) in self.new.iter().enumerate() {
            if let Some(old) = entry.partner
                && is_built_from_fields(entry.symbol)
                && before.get(&old) != after.get(&at)
            {
                reshaped.push(entry.symbol.id.clone());
            }
        }
        reshaped
    }
}

/// Whether code that makes or matches a value of this type depends on all of its fields. A
/// decorator or a base class may generate a class's constructor from them.
fn is_built_from_fields(symbol: &Symbol) -> bool {
    match symbol.kind {
        SymbolKind::Struct | SymbolKind::Enum | SymbolKind::Interface => true,
        SymbolKind::Class => symbol.start_line < symbol.line || symbol.signature.contains('('),
        _ => false,
    }
}

pub(super) fn pair(files: &[ChangedFile]) -> Pairing {
    let mut versions = Versions {
        old: Vec::new(),
        new: Vec::new(),
    };
    for file in files {
        if let Some(before) = &file.before {
            add_entries(before, &mut versions.old);
        }
        if let Some(after) = &file.after {
            add_entries(after, &mut versions.new);
        }
    }
    let place = |entry: &Entry<'_>| (entry.symbol.id.path.clone(), unnumbered(entry.symbol));
    versions.pair_by(false, |entry| (place(entry), entry.code));
    versions.pair_by(false, |entry| (place(entry), plain_signature(entry.symbol)));
    versions.pair_by(false, place);
    // What is left has been moved or renamed, if its code shows that.
    versions.pair_by(true, |entry| {
        (&entry.symbol.name, entry.symbol.kind, entry.whole)
    });
    versions.pair_by(true, |entry| {
        let symbol = entry.symbol;
        (&symbol.id.path, &symbol.parent, symbol.kind, entry.whole)
    });
    versions.pair_members();

    let mut pairing = Pairing {
        reshaped: versions.reshaped(),
        ..Pairing::default()
    };
    for old in &versions.old {
        let new = old.partner.map(|at| &versions.new[at]);
        pairing
            .new_ids
            .insert(old.symbol.id.clone(), new.map(|new| new.symbol.id.clone()));
        let kind = match new {
            Some(new) => versions.kind_of(old, new),
            None => Some(ChangeKind::Deleted),
        };
        if matches!(kind, Some(ChangeKind::Deleted | ChangeKind::Renamed)) {
            pairing
                .lost_names
                .insert(old.symbol.id.clone(), old.symbol.name.clone());
        }
        if let Some(kind) = kind {
            pairing.changes.push(SymbolChange {
                kind,
                before: Some(old.symbol.clone()),
                after: new.map(|new| new.symbol.clone()),
            });
        }
    }
    for new in versions.new.iter().filter(|new| new.partner.is_none()) {
        pairing.changes.push(SymbolChange {
            kind: ChangeKind::Added,
            before: None,
            after: Some(new.symbol.clone()),
        });
    }
    pair_files(files, &mut pairing);
    pairing.changes.sort_by_cached_key(|change| {
        let symbol = change.after.as_ref().or(change.before.as_ref());
        symbol.map(|symbol| (symbol.id.path.clone(), symbol.line))
    });
    pairing
}

/// A deleted file lives on in the file that its first surviving symbol went to.
fn pair_files(files: &[ChangedFile], pairing: &mut Pairing) {
    for file in files.iter().filter(|file| file.after.is_none()) {
        let mut symbols = file.before.iter().flat_map(FileVersion::symbols);
        let heir = symbols.find_map(|symbol| pairing.new_id(&symbol.id));
        let heir = heir.map(|symbol| NodeId::file(symbol.path.clone()));
        pairing
            .new_ids
            .insert(NodeId::file(file.path.clone()), heir);
    }
}
