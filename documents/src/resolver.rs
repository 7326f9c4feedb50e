//! Resolves what documents point at, against the files and symbols that exist.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use graph::naming::{best_qualified_among, is_test, segments};
use graph::{DocumentEdge, DocumentLinks, EdgeClass, Mention, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::Pointers;
use super::hint::{Hint, Hints, Referent};
use super::mention::{self, Spelling};
use graph::paths;

const MOST_CANDIDATES: usize = 8;

/// The file that makes a folder a Python package.
const PACKAGE_FILE: &str = "__init__.py";

/// What is put before and after the name of a class to name its base class.
const BASE_CLASS_AFFIXES: [(&str, &str); 3] = [("Base", ""), ("Abstract", ""), ("", "Base")];

/// What mentions can mean. Links depend on these paths and on the symbols' ids and
/// kinds, never on lines.
pub struct MentionResolver {
    /// Every file, and every folder with a slash at its end, by its last name.
    places: FxHashMap<String, Vec<String>>,
    symbols: FxHashMap<Name, Vec<Symbol>>,
}

impl Pointers {
    /// The last name of each symbol that the document may mean.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        let names = self
            .mentions
            .iter()
            .filter_map(|(_, text)| mention::parse(text)?.name);
        names.filter_map(|name| segments(name).pop().map(Name::from))
    }

    /// Only the mention `text` at `line`, with what its markup says of it, such as its module.
    pub fn narrowed_to(&self, line: u32, text: &str) -> Self {
        let hint = self.hints.get(line, text);
        let hinted = hint.map(|hint| (line, text.to_owned(), hint.clone()));
        Self {
            mentions: vec![(line, text.to_owned())],
            hints: Hints::new(Vec::from_iter(hinted)),
            ..Self::default()
        }
    }

    /// What the markup says of the mention `text` at `line`, as a key. `None` if it says nothing.
    pub fn markup_of(&self, line: u32, text: &str) -> Option<impl Hash> {
        self.hints.get(line, text)
    }

    /// The last name of each file or folder that linking the document at `page` may look for.
    pub fn place_names(&self, page: &str) -> Vec<String> {
        let mut places = Vec::new();
        for pointer in &self.files {
            places.extend_from_slice(&pointer.choices);
        }
        for (line, text) in &self.mentions {
            if referent_of(self.hints.get(*line, text)) == Some(Referent::Module) {
                places.extend(module_files(text));
            }
            if let Some(written) = mention::parse(text).and_then(|spelling| spelling.path) {
                places.push(written.to_owned());
                places.extend(exact_choices(page, written));
            }
        }
        let names = places.iter().map(|place| last_name(place).to_owned());
        names.collect()
    }
}

fn referent_of(hint: Option<&Hint>) -> Option<Referent> {
    hint.map(|hint| hint.referent)
}

/// The paths that `written` is from the root and from `page`.
fn exact_choices(page: &str, written: &str) -> impl Iterator<Item = String> {
    let from_root = paths::follow("", written.trim_start_matches('/'));
    let from_page = paths::follow(paths::folder_of(page), written);
    from_root.into_iter().chain(from_page)
}

/// The files that the Python module `name` may be, from a folder that modules are imported from.
fn module_files(name: &str) -> [String; 2] {
    let path = name.replace('.', "/");
    [format!("{path}.py"), format!("{path}/{PACKAGE_FILE}")]
}

/// If `wanted` starts at the package of all `symbols`, keeps those in its least nested modules,
/// because those are the ones that a package re-exports.
fn keep_nearest_to_package(symbols: &mut Vec<&Symbol>, wanted: &[&str]) {
    let is_in_package =
        |symbol: &&Symbol| segments(&symbol.qualified_name).first() == wanted.first();
    if wanted.len() < 2 || !symbols.iter().all(is_in_package) {
        return;
    }
    let depth = |symbol: &&Symbol| segments(&symbol.qualified_name).len();
    let least = symbols.iter().map(depth).min();
    symbols.retain(|symbol| Some(depth(symbol)) == least);
}

pub(crate) fn last_name(place: &str) -> &str {
    paths::file_name(place.trim_end_matches('/'))
}

/// One way in which a page points at a file.
struct FileReference {
    target: String,
    class: EdgeClass,
    line: u32,
    symbol: Option<Name>,
    range: Option<(u32, u32)>,
}

impl FileReference {
    fn to(node: &NodeId, class: EdgeClass, line: u32) -> Self {
        Self {
            target: node.path.to_string(),
            class,
            line,
            symbol: (!node.is_file()).then(|| node.symbol.clone()),
            range: None,
        }
    }
}

/// Adds the `node` that the include at `line` shows, in place of the whole file that holds it.
fn add_included(references: &mut Vec<FileReference>, node: &NodeId, line: u32) {
    let included = FileReference::to(node, EdgeClass::Embedded, line);
    let mut earlier = references.iter_mut();
    match earlier.find(|whole| whole.line == line && whole.target == included.target) {
        Some(whole) => *whole = included,
        None => references.push(included),
    }
}

impl MentionResolver {
    /// `symbols` must hold all those that have one of the documents' [`Pointers::names`].
    pub fn new(files: Vec<String>, symbols: Vec<Symbol>) -> Self {
        let folders: BTreeSet<_> = files
            .iter()
            .flat_map(|path| paths::folders_above(path))
            .collect();
        let folders: Vec<_> = folders
            .into_iter()
            .filter(|folder| !folder.is_empty())
            .map(|folder| format!("{folder}/"))
            .collect();
        let mut resolver = Self {
            places: FxHashMap::default(),
            symbols: FxHashMap::default(),
        };
        for place in files.into_iter().chain(folders) {
            resolver
                .places
                .entry(last_name(&place).to_owned())
                .or_default()
                .push(place);
        }
        for symbol in symbols {
            // Only names are compared, and the rest would be copied for every mention.
            let symbol = Symbol {
                signature: String::new(),
                doc: String::new(),
                ..symbol
            };
            resolver
                .symbols
                .entry(symbol.name.clone())
                .or_default()
                .push(symbol);
        }
        // Every list of meanings is then sorted already.
        for namesakes in resolver.symbols.values_mut() {
            namesakes.sort_by(|left, right| left.id.cmp(&right.id));
        }
        resolver
    }

    /// Links the document at `path`.
    pub fn link(&self, path: &Name, pointers: &Pointers) -> DocumentLinks {
        let mut references = Vec::new();
        for pointer in &pointers.files {
            let existing = pointer
                .choices
                .iter()
                .find_map(|choice| self.place_at(choice));
            if let Some(target) = existing.or(pointer.choices.first()) {
                references.push(FileReference {
                    target: target.clone(),
                    class: pointer.class,
                    line: pointer.line,
                    symbol: None,
                    range: pointer.range,
                });
            }
        }
        let mut links = DocumentLinks::default();
        let mut known = FxHashMap::<(&str, Option<&Hint>), Vec<NodeId>>::default();
        for (line, text) in &pointers.mentions {
            let spelling = mention::parse(text).unwrap_or_default();
            let hint = pointers.hints.get(*line, text);
            let meanings = known
                .entry((text, hint))
                .or_insert_with(|| self.meanings(path, &spelling, hint));
            let target = match &meanings[..] {
                [only] => Some(only.clone()),
                _ => None,
            };
            match (referent_of(hint), &target) {
                (Some(Referent::Included), Some(node)) => {
                    add_included(&mut references, node, *line)
                }
                (Some(Referent::Module), Some(node)) => {
                    references.push(FileReference::to(node, EdgeClass::Symbol, *line));
                }
                (Some(Referent::Included | Referent::Module), None) => {}
                _ => references.extend(self.mention_reference(path, &spelling, meanings, *line)),
            }
            let candidates = match target {
                Some(_) => Vec::new(),
                None => meanings
                    .iter()
                    .take(MOST_CANDIDATES)
                    .map(ToString::to_string)
                    .collect(),
            };
            links.mentions.push(Mention {
                path: path.clone(),
                line: *line,
                text: text.clone(),
                candidates,
                target,
            });
        }
        if !pointers.is_generated {
            links.edges = self.edges(path, references);
        }
        links
    }

    /// The file or folder at exactly `path`.
    fn place_at(&self, path: &str) -> Option<&String> {
        let mut namesakes = self.places.get(last_name(path))?.iter();
        namesakes.find(|place| place.trim_end_matches('/') == path.trim_end_matches('/'))
    }

    /// What `written` is from the root or from `page`.
    fn exact_place(&self, page: &str, written: &str) -> Option<&String> {
        exact_choices(page, written).find_map(|choice| self.place_at(&choice))
    }

    /// The exact place, else all those whose paths end with `written`.
    fn places(&self, page: &str, written: &str) -> Vec<&String> {
        if let Some(exact) = self.exact_place(page, written) {
            return vec![exact];
        }
        let tail = written
            .trim_start_matches(".../")
            .trim_start_matches("./")
            .trim_end_matches('/');
        let ending = format!("/{tail}");
        let namesakes = self.places.get(last_name(written)).into_iter().flatten();
        namesakes
            .filter(|place| place.trim_end_matches('/').ends_with(&ending))
            .collect()
    }

    /// The symbols, files or folders that a mention on `page` may mean, sorted. Of many symbols,
    /// only the first few are given.
    fn meanings(&self, page: &str, spelling: &Spelling<'_>, hint: Option<&Hint>) -> Vec<NodeId> {
        let is_module = referent_of(hint) == Some(Referent::Module);
        let places = match (spelling.name, spelling.path) {
            (Some(name), _) if is_module => self.modules(name),
            (_, Some(path)) => self.places(page, path),
            _ => Vec::new(),
        };
        let symbols = match (spelling.name, hint) {
            (Some(name), _) if spelling.is_in_path => {
                let is_in_places =
                    |symbol: &Symbol| places.iter().any(|file| **file == symbol.id.path);
                self.symbols_named(&segments(name), is_in_places)
            }
            (Some(name), None) if places.is_empty() => {
                self.symbols_named(&segments(name), |_| true)
            }
            (Some(name), Some(hint)) if places.is_empty() && !is_module => {
                self.hinted_symbols(name, hint)
            }
            _ => {
                let files = places.into_iter().map(|place| NodeId::file(&**place));
                let mut files = Vec::from_iter(files);
                files.sort();
                return files;
            }
        };
        let first_few = symbols.into_iter().take(MOST_CANDIDATES);
        first_few.map(|symbol| symbol.id.clone()).collect()
    }

    /// The files that the Python module `name` may be.
    fn modules(&self, name: &str) -> Vec<&String> {
        let mut found = Vec::new();
        for file in module_files(name) {
            for place in self.places.get(last_name(&file)).into_iter().flatten() {
                // Inside a package, `json.py` is not the module `json`.
                if let Some(above) = place.strip_suffix(&file)
                    && (above.is_empty() || above.ends_with('/'))
                    && self.place_at(&format!("{above}{PACKAGE_FILE}")).is_none()
                {
                    found.push(place);
                }
            }
        }
        found
    }

    /// The symbols that fit `name` in the first scope of `hint` that has any, or else anywhere.
    fn hinted_symbols(&self, name: &str, hint: &Hint) -> Vec<&Symbol> {
        let written = segments(name);
        let admits = |symbol: &Symbol| hint.referent.admits(symbol.kind, written.len() > 1);
        // A bare member could be any class's, so its depth says nothing.
        let is_bare_member = hint.referent == Referent::Symbol && written.len() == 1;
        for scope in hint.scopes.iter().map(String::as_str).chain([""]) {
            let wanted = [&segments(scope)[..], &written].concat();
            let mut found = self.symbols_named(&wanted, admits);
            if found.is_empty() {
                found = self.inherited_members(&wanted);
            }
            // A manual describes the product, whose names its tests often reuse.
            if found.len() > 1 && found.iter().any(|symbol| !is_test(&symbol.id)) {
                found.retain(|symbol| !is_test(&symbol.id));
            }
            if found.len() > 1 && !is_bare_member {
                keep_nearest_to_package(&mut found, &wanted);
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The members that fit `wanted` in a base class that is named after its class, as `BaseForm` is
    /// after `Form`. Links must not depend on signatures, so the real bases are unknown here.
    fn inherited_members(&self, wanted: &[&str]) -> Vec<&Symbol> {
        let [module @ .., class, member] = wanted else {
            return Vec::new();
        };
        if !class.starts_with(char::is_uppercase) {
            return Vec::new();
        }
        for (prefix, suffix) in BASE_CLASS_AFFIXES {
            let base = format!("{prefix}{class}{suffix}");
            let found = self.symbols_named(&[module, &[&base, member]].concat(), |_| true);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// Of the symbols that `admits` passes, those that fit the qualified name `wanted` best.
    fn symbols_named(&self, wanted: &[&str], admits: impl Fn(&Symbol) -> bool) -> Vec<&Symbol> {
        let namesakes = wanted.last().and_then(|last| self.symbols.get(*last));
        // Most namesakes lack the qualifier, and looking for it costs less than splitting them.
        let qualifier = wanted.iter().rev().nth(1).copied().unwrap_or_default();
        let may_fit =
            |symbol: &&Symbol| symbol.qualified_name.contains(qualifier) && admits(symbol);
        let candidates = namesakes.into_iter().flatten().filter(may_fit);
        let mut found = best_qualified_among(candidates, wanted);
        // A field and its getter are one thing to a reader.
        if let [first, second] = &found[..]
            && first.qualified_name == second.qualified_name
            && first.kind != second.kind
        {
            found.retain(|symbol| symbol.kind != SymbolKind::Field);
        }
        found
    }

    fn mention_reference(
        &self,
        page: &str,
        spelling: &Spelling<'_>,
        meanings: &[NodeId],
        line: u32,
    ) -> Option<FileReference> {
        let symbol = match meanings {
            [only] if !only.is_file() => Some(only),
            _ => None,
        };
        let written = spelling.path.filter(|path| path.contains('/'));
        let exact = written.and_then(|path| self.exact_place(page, path));
        let (class, target) = match (exact, symbol) {
            (Some(exact), _) => (EdgeClass::Prose, exact.clone()),
            (None, Some(symbol)) => (EdgeClass::Symbol, symbol.path.to_string()),
            // It may be a file that has been deleted.
            (None, None) if meanings.is_empty() => (EdgeClass::Prose, paths::follow("", written?)?),
            (None, None) => return None,
        };
        let symbol = symbol.map(|symbol| symbol.symbol.clone());
        Some(FileReference {
            target,
            class,
            line,
            symbol,
            range: spelling.range,
        })
    }

    fn edges(&self, page: &Name, mut references: Vec<FileReference>) -> Vec<DocumentEdge> {
        // A folder changes all the time, so it counts only where the page declares it.
        references.retain(|reference| {
            let is_folder = reference.target.ends_with('/');
            reference.target != *page && (reference.class == EdgeClass::Declared || !is_folder)
        });
        references.sort_by_key(|reference| (reference.class, reference.line));
        let mut by_target = BTreeMap::<_, Vec<_>>::new();
        for reference in &references {
            by_target
                .entry(&reference.target)
                .or_default()
                .push(reference);
        }
        by_target
            .values()
            .map(|references| self.edge(page, references))
            .collect()
    }

    /// The one edge for `references`, which have one target and start with the strongest.
    fn edge(&self, page: &Name, references: &[&FileReference]) -> DocumentEdge {
        let strongest = references[0];
        let takes_the_whole_file = references
            .iter()
            .filter(|reference| reference.class <= EdgeClass::Embedded)
            .any(|reference| reference.range.is_none() && reference.symbol.is_none());
        let mut symbols = BTreeSet::new();
        let mut ranges = BTreeSet::new();
        if !takes_the_whole_file {
            for reference in references {
                symbols.extend(reference.symbol.clone());
                ranges.extend(reference.range);
            }
        }
        DocumentEdge {
            referrer: page.clone(),
            line: strongest.line,
            target: (&strongest.target).into(),
            class: strongest.class,
            exists: self.place_at(&strongest.target).is_some(),
            symbols: symbols.into_iter().collect(),
            ranges: ranges.into_iter().collect(),
        }
    }
}
