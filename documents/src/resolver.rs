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
struct Pointing {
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
            .filter(|f| !f.is_empty())
            .map(|f| format!("{f}/"))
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
        let mut pointings = Vec::new();
        for pointer in &pointers.files {
            let existing = pointer
                .choices
                .iter()
                .find_map(|choice| self.place_at(choice));
            if let Some(target) = existing.or(pointer.choices.first()) {
                let (class, line, range) = (pointer.class, pointer.line, pointer.range);
                pointings.push(Pointing {
                    target: target.clone(),
                    class,
                    line,
                    symbol: None,
                    range,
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
            pointings.extend(self.pointing(path, &spelling, meanings, *line));
            let candidates = meanings
                .iter()
                .take(MOST_CANDIDATES)
                .filter(|_| target.is_none());
            links.mentions.push(Mention {
                path: path.clone(),
                line: *line,
                text: text.clone(),
                candidates: candidates.map(ToString::to_string).collect(),
                target,
            });
        }
        if !pointers.is_generated {
            links.edges = self.edges(path, pointings);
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

    fn meanings(&self, page: &str, spelling: &Spelling<'_>) -> Vec<NodeId> {
        let places = spelling
            .path
            .map(|path| self.places(page, path))
            .unwrap_or_default();
        let mut meanings: Vec<_> = match spelling
            .name
            .filter(|_| spelling.is_in_path || places.is_empty())
        {
            Some(name) => {
                let wanted = segments(name);
                let namesakes = wanted
                    .last()
                    .and_then(|last| self.symbols.get(*last))
                    .into_iter()
                    .flatten();
                let is_in_place = |symbol: &&Symbol| {
                    !spelling.is_in_path || places.iter().any(|place| **place == symbol.id.path)
                };
                let mut found =
                    best_qualified(namesakes.filter(is_in_place).cloned().collect(), &wanted);
                // A field and its getter are one thing to a reader.
                if let [first, second] = &found[..]
                    && first.qualified_name == second.qualified_name
                    && first.kind != second.kind
                {
                    found.retain(|symbol| symbol.kind != SymbolKind::Field);
                }
                found.into_iter().map(|symbol| symbol.id).collect()
            }
            None => places
                .into_iter()
                .map(|place| NodeId::file(&**place))
                .collect(),
        };
        meanings.sort();
        meanings
    }

    fn pointing(
        &self,
        page: &str,
        spelling: &Spelling<'_>,
        meanings: &[NodeId],
        line: u32,
    ) -> Option<Pointing> {
        let symbol = match meanings {
            [only] if !only.is_file() => Some(only),
            _ => None,
        };
        let written = spelling.path.filter(|path| path.contains('/'));
        let (class, target) = match (
            written.and_then(|path| self.exact_place(page, path)),
            symbol,
        ) {
            (Some(exact), _) => (EdgeClass::Prose, exact.clone()),
            (None, Some(symbol)) => (EdgeClass::Symbol, symbol.path.to_string()),
            // It may be a file that has been deleted.
            (None, None) if meanings.is_empty() => (EdgeClass::Prose, paths::follow("", written?)?),
            (None, None) => return None,
        };
        let symbol = symbol.map(|symbol| symbol.symbol.clone());
        Some(Pointing {
            target,
            class,
            line,
            symbol,
            range: spelling.range,
        })
    }

    fn edges(&self, page: &Name, mut pointings: Vec<Pointing>) -> Vec<DocumentEdge> {
        // A folder changes all the time, so it counts only where the page declares it.
        pointings.retain(|p| {
            p.target != *page && (p.class == EdgeClass::Declared || !p.target.ends_with('/'))
        });
        pointings.sort_by_key(|pointing| (pointing.class, pointing.line));
        let mut by_target = BTreeMap::<_, Vec<_>>::new();
        for pointing in &pointings {
            by_target
                .entry(&pointing.target)
                .or_default()
                .push(pointing);
        }
        let edge = |(target, all): (&String, Vec<&Pointing>)| {
            let takes_the_whole_file = all
                .iter()
                .any(|p| p.class <= EdgeClass::Embedded && p.range.is_none());
            let parts = || all.iter().filter(|_| !takes_the_whole_file);
            DocumentEdge {
                referrer: page.clone(),
                line: all[0].line,
                target: target.into(),
                class: all[0].class,
                exists: self.place_at(target).is_some(),
                symbols: Vec::from_iter(
                    parts()
                        .filter_map(|p| p.symbol.clone())
                        .collect::<BTreeSet<_>>(),
                ),
                ranges: Vec::from_iter(parts().filter_map(|p| p.range).collect::<BTreeSet<_>>()),
            }
        };
        by_target.into_iter().map(edge).collect()
    }
}
