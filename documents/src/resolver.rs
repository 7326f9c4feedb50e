//! Resolves what documents point at, against the files and symbols that exist.

use std::collections::{BTreeMap, BTreeSet};

use graph::naming::{best_qualified, segments};
use graph::{DocumentEdge, DocumentLinks, EdgeClass, Mention, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::Pointers;
use super::mention::{self, Spelling};
use graph::paths;

const MOST_CANDIDATES: usize = 8;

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
}

fn last_name(place: &str) -> &str {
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
        let mut known = FxHashMap::<&str, Vec<NodeId>>::default();
        for (line, text) in &pointers.mentions {
            let spelling = mention::parse(text).unwrap_or_default();
            let meanings = known
                .entry(text)
                .or_insert_with(|| self.meanings(path, &spelling));
            let target = match &meanings[..] {
                [only] => Some(only.clone()),
                _ => None,
            };
            references.extend(self.mention_reference(path, &spelling, meanings, *line));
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
        let from_root = paths::follow("", written.trim_start_matches('/'));
        let choices = [from_root, paths::follow(paths::folder_of(page), written)];
        choices
            .iter()
            .flatten()
            .find_map(|choice| self.place_at(choice))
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

    /// The symbols, files or folders that a mention on `page` may mean, sorted.
    fn meanings(&self, page: &str, spelling: &Spelling<'_>) -> Vec<NodeId> {
        let places = match spelling.path {
            Some(path) => self.places(page, path),
            None => Vec::new(),
        };
        let mut meanings = match spelling.name {
            Some(name) if spelling.is_in_path => self.symbols_named(name, Some(&places)),
            Some(name) if places.is_empty() => self.symbols_named(name, None),
            _ => places
                .into_iter()
                .map(|place| NodeId::file(&**place))
                .collect(),
        };
        meanings.sort();
        meanings
    }

    /// The symbols that fit the qualified `name` best, in `files` if those are given.
    fn symbols_named(&self, name: &str, files: Option<&[&String]>) -> Vec<NodeId> {
        let wanted = segments(name);
        let namesakes = wanted.last().and_then(|last| self.symbols.get(*last));
        let is_in_files = |symbol: &&Symbol| {
            files.is_none_or(|files| files.iter().any(|file| **file == symbol.id.path))
        };
        let candidates = namesakes.into_iter().flatten().filter(is_in_files);
        let mut found = best_qualified(candidates.cloned().collect(), &wanted);
        // A field and its getter are one thing to a reader.
        if let [first, second] = &found[..]
            && first.qualified_name == second.qualified_name
            && first.kind != second.kind
        {
            found.retain(|symbol| symbol.kind != SymbolKind::Field);
        }
        found.into_iter().map(|symbol| symbol.id).collect()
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
            .any(|reference| reference.class <= EdgeClass::Embedded && reference.range.is_none());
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
