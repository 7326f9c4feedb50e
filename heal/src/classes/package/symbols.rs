//! The code that a section's open work names, with its source and neighbours.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use documents::WrittenName;
use graph::naming::{is_test, segments};
use graph::{CodeGraph, EdgeKind, Mention, Name, NodeId, Result, Symbol, paths};

use super::content::{MentionedSymbol, OpenItem, SymbolSource, UnresolvedMention};
use super::namesakes::{Choice, Clues, choose};
use super::open_work::{Bearing, OpenWork};
use super::truncation::{MOST_NEIGHBOURS, Truncation};

const MOST_SYMBOLS: usize = 1000;
const MOST_BACKGROUND_SYMBOLS: usize = 15;
/// Of a longer symbol, the lines that fit into this many bytes are stored.
const LONGEST_SOURCE: usize = 6000;
/// No more source is stored once there is this much.
const MOST_SOURCE_BYTES: usize = 256 << 10;
/// A mention lists no more candidates than this, so a list of this length may lack some.
const MOST_CANDIDATES: usize = 8;

/// A symbol that a section names.
pub(super) struct NamedSymbol {
    symbol: Symbol,
    is_background: bool,
    why: Option<&'static str>,
    /// The line that first names it.
    line: u32,
}

/// What a section's open work points at.
#[derive(Default)]
pub(super) struct NamedCode {
    /// Those of the open work come first.
    pub symbols: Vec<NamedSymbol>,
    /// The files and folders that the open work names, or that hold its symbols. Some repeat.
    pub files: Vec<Name>,
    /// The files and folders that the text around the open work names.
    pub background_files: Vec<Name>,
    pub unresolved: Vec<UnresolvedMention>,
}

/// Resolves names by what else the same item, subsection and section name.
struct Resolver<'a> {
    work: &'a OpenWork<'a>,
    by_item: BTreeMap<u32, Clues>,
    by_subsection: BTreeMap<u32, Clues>,
    of_section: Clues,
    namesakes: BTreeMap<Name, Vec<Symbol>>,
}

impl<'a> Resolver<'a> {
    fn new(work: &'a OpenWork<'a>, symbols: Vec<Symbol>) -> Self {
        let mut resolver = Self {
            work,
            by_item: BTreeMap::new(),
            by_subsection: BTreeMap::new(),
            of_section: Clues::default(),
            namesakes: BTreeMap::new(),
        };
        for symbol in symbols {
            let namesakes = resolver.namesakes.entry(symbol.name.clone()).or_default();
            namesakes.push(symbol);
        }
        for mention in work.mentions {
            for clues in resolver.scopes_mut(mention.line) {
                match &mention.target {
                    Some(target) => clues.add(target, &mention.text),
                    None => clues.add_name(&mention.text),
                }
            }
        }
        resolver
    }

    fn subsection_line(&self, line: u32) -> u32 {
        let subsection = self.work.text.subsection_at(line);
        subsection.map_or(0, |subsection| subsection.line)
    }

    fn scopes_mut(&mut self, line: u32) -> [&mut Clues; 3] {
        let subsection = self.subsection_line(line);
        [
            self.by_item
                .entry(self.work.start_of_item(line))
                .or_default(),
            self.by_subsection.entry(subsection).or_default(),
            &mut self.of_section,
        ]
    }

    /// The clues around `line`, nearest first.
    fn scopes(&self, line: u32) -> Vec<&Clues> {
        let start = self.work.start_of_item(line);
        let mut scopes = Vec::from_iter(self.by_item.get(&start));
        if let Some(item) = self.work.text.items.get(&start) {
            for (parent_line, _) in item.parents.iter().rev() {
                scopes.extend(self.by_item.get(parent_line));
            }
        }
        scopes.extend(self.by_subsection.get(&self.subsection_line(line)));
        scopes.push(&self.of_section);
        scopes
    }

    fn symbol(&self, written: &WrittenName, line: u32) -> Option<Choice> {
        let namesakes = self.namesakes.get(&last_name(written)?)?;
        choose(written, namesakes, &self.scopes(line))
    }

    /// The one of a path's candidates that the section also names in full.
    fn file(&self, mention: &Mention) -> Option<Name> {
        if mention.candidates.len() >= MOST_CANDIDATES {
            return None;
        }
        self.scopes(mention.line).into_iter().find_map(|clues| {
            let mut named = mention.candidates.clone();
            named.retain(|path| clues.has_file(path));
            match &named[..] {
                [only] => Some(only.into()),
                _ => None,
            }
        })
    }
}

fn last_name(written: &WrittenName) -> Option<Name> {
    segments(&written.name).pop().map(Name::from)
}

impl NamedCode {
    pub fn find(code: &dyn CodeGraph, work: &OpenWork<'_>, items: &[OpenItem]) -> Result<Self> {
        let mut mentions = Vec::new();
        for mention in work.mentions {
            let bearing = work.bearing(mention.line);
            // With no open items, all that the section says is what there is to know.
            if items.is_empty() {
                mentions.push((mention, Bearing::Open));
            } else if bearing != Bearing::Finished {
                mentions.push((mention, bearing));
            }
        }
        // The items' text also has the names that stand in no code span of their own.
        let mut words = Vec::new();
        for item in items {
            for written in WrittenName::all_in(&item.text) {
                words.extend(written.owner().map(|owner| (item.line, owner)));
                words.push((item.line, written));
            }
        }

        let mut names = BTreeSet::from_iter(words.iter().filter_map(|(_, name)| last_name(name)));
        let mut targets = BTreeSet::new();
        for (mention, _) in &mentions {
            if let Some(target) = &mention.target {
                targets.insert(target.clone());
            } else if let Some(written) = WrittenName::of_mention(&mention.text) {
                names.extend(last_name(&written));
            }
        }
        let mut resolver = Resolver::new(work, code.symbols_named(&Vec::from_iter(names))?);
        for (line, written) in &words {
            for clues in resolver.scopes_mut(*line) {
                clues.add_name(&written.name);
            }
        }
        let mut symbol_by_id = BTreeMap::new();
        for symbol in code.symbols(&Vec::from_iter(targets))? {
            symbol_by_id.insert(symbol.id.clone(), symbol);
        }

        let mut named = Self::default();
        let mut mentioned = BTreeSet::new();
        for (mention, bearing) in mentions {
            let written = WrittenName::of_mention(&mention.text);
            let choice = match &mention.target {
                Some(target) => symbol_by_id.get(target).map(|symbol| Choice {
                    symbols: vec![symbol.clone()],
                    why: None,
                }),
                None => written
                    .as_ref()
                    .and_then(|name| resolver.symbol(name, mention.line)),
            };
            let target_path = mention.target.as_ref().map(|target| target.path.clone());
            if let Some(choice) = choice {
                named.add(choice, mention.line, bearing);
            } else if let Some(path) = target_path.or_else(|| resolver.file(mention)) {
                if bearing == Bearing::Open {
                    named.files.push(path);
                } else {
                    named.background_files.push(path);
                }
            } else if bearing == Bearing::Open {
                named.unresolved.push(UnresolvedMention {
                    text: mention.text.clone(),
                    line: mention.line,
                    candidates: mention.candidates.clone(),
                });
            }
            if let Some(written) = written {
                mentioned.insert((work.start_of_item(mention.line), written));
            }
        }
        for word in words.iter().filter(|word| !mentioned.contains(*word)) {
            let (line, written) = word;
            if let Some(choice) = resolver.symbol(written, *line) {
                named.add(choice, *line, Bearing::Open);
            }
        }
        named.put_in_order();
        Ok(named)
    }

    fn add(&mut self, choice: Choice, line: u32, bearing: Bearing) {
        for symbol in choice.symbols {
            if bearing == Bearing::Open {
                self.files.push(symbol.id.path.clone());
            }
            self.symbols.push(NamedSymbol {
                symbol,
                is_background: bearing != Bearing::Open,
                why: choice.why,
                line,
            });
        }
    }

    /// Sorts the symbols, and drops what repeats.
    fn put_in_order(&mut self) {
        let mut certain = BTreeSet::new();
        for named in self.symbols.iter().filter(|named| named.why.is_none()) {
            certain.insert(named.symbol.id.clone());
        }
        // Functions and types come first, because a bare word often happens to name some field.
        self.symbols.sort_by_key(|named| {
            let kind = named.symbol.kind;
            let is_minor = !kind.is_function() && !kind.is_type();
            (named.is_background, is_minor, named.line)
        });
        let mut seen = BTreeSet::new();
        self.symbols
            .retain(|named| seen.insert(named.symbol.id.clone()));
        for named in &mut self.symbols {
            if certain.contains(&named.symbol.id) {
                named.why = None;
            }
        }
        let mut seen = BTreeSet::new();
        self.unresolved
            .retain(|mention| seen.insert(mention.text.clone()));
    }
}

/// The ids around one symbol.
#[derive(Default)]
struct Neighbours {
    callers: BTreeSet<NodeId>,
    callees: BTreeSet<NodeId>,
    tests: BTreeSet<NodeId>,
}

fn neighbours_of(code: &dyn CodeGraph, ids: &[NodeId]) -> Result<BTreeMap<NodeId, Neighbours>> {
    let mut all = BTreeMap::<NodeId, Neighbours>::new();
    for edge in code.edges_into(ids, &[EdgeKind::Calls, EdgeKind::References])? {
        let neighbours = all.entry(edge.to).or_default();
        if is_test(&edge.from) {
            neighbours.tests.insert(edge.from);
        } else if edge.kind == EdgeKind::Calls {
            neighbours.callers.insert(edge.from);
        }
    }
    for edge in code.calls_from(ids)?.edges {
        all.entry(edge.from).or_default().callees.insert(edge.to);
    }
    Ok(all)
}

/// Reads the source of symbols, until the package has enough.
struct SourceReader<'a> {
    code: &'a dyn CodeGraph,
    files: BTreeMap<Name, String>,
    bytes: usize,
}

impl SourceReader<'_> {
    fn read(&mut self, symbol: &Symbol) -> Result<Option<SymbolSource>> {
        if self.bytes > MOST_SOURCE_BYTES {
            return Ok(None);
        }
        let path = &symbol.id.path;
        if !self.files.contains_key(path) {
            let text = self.code.source(path)?.unwrap_or_default();
            self.files.insert(path.clone(), text);
        }
        let lines = self.files[path].lines().take(symbol.end_line as usize);
        let lines = lines.skip(symbol.start_line.saturating_sub(1) as usize);
        let mut text = String::new();
        let mut more_lines = 0;
        for line in lines {
            if more_lines > 0 || text.len() + line.len() > LONGEST_SOURCE {
                more_lines += 1;
            } else {
                text += line;
                text.push('\n');
            }
        }
        if text.is_empty() {
            return Ok(None);
        }
        self.bytes += text.len();
        Ok(Some(SymbolSource {
            line: symbol.start_line,
            text,
            more_lines,
        }))
    }
}

pub(super) fn describe_symbols(
    code: &dyn CodeGraph,
    symbols: Vec<NamedSymbol>,
    cut: &mut Truncation,
) -> Result<Vec<MentionedSymbol>> {
    let (background, named): (Vec<_>, Vec<_>) =
        symbols.into_iter().partition(|named| named.is_background);
    let mut symbols = cut.keep("symbols", MOST_SYMBOLS, named);
    symbols.extend(cut.keep("background_symbols", MOST_BACKGROUND_SYMBOLS, background));
    let ids: Vec<_> = symbols
        .iter()
        .map(|named| named.symbol.id.clone())
        .collect();
    let mut all_neighbours = neighbours_of(code, &ids)?;
    let mut sources = SourceReader {
        code,
        files: BTreeMap::new(),
        bytes: 0,
    };
    let mut described = Vec::new();
    for named in symbols {
        let symbol = named.symbol;
        let mut source = None;
        if !named.is_background {
            source = sources.read(&symbol)?;
            cut.count("sources", usize::from(source.is_none()));
        }
        let neighbours = all_neighbours.remove(&symbol.id).unwrap_or_default();
        let mut keep = |list, ids: BTreeSet<NodeId>| {
            // Those nearest to the symbol are likeliest to be about it.
            let mut ids = Vec::from_iter(ids);
            ids.sort_by_key(|id| Reverse(paths::closeness(&id.path, &symbol.id.path)));
            cut.keep(list, MOST_NEIGHBOURS, ids.iter().map(ToString::to_string))
        };
        described.push(MentionedSymbol {
            callers: keep("callers", neighbours.callers),
            callees: keep("callees", neighbours.callees),
            tests: keep("tests", neighbours.tests),
            id: symbol.id.to_string(),
            name: symbol.name.to_string(),
            kind: symbol.kind,
            path: symbol.id.path.to_string(),
            line: symbol.line,
            signature: symbol.signature,
            source,
            background: named.is_background,
            why: named.why.map(str::to_owned),
        });
    }
    Ok(described)
}
