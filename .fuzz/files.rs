//! Reads an input as a repository, each file starting at a `//- path` line, and builds every class's
//! content from it. Besides a panic, anything that a store or a query relies on is a finding.
#![no_main]

use std::collections::{BTreeMap, BTreeSet};
use std::time::SystemTime;

use documents::{MentionResolver, PlanFolders};
use extract::{Declarations, Declared, Extractor, Linker};
use graph::{File, FileGraph, Name, Symbol};

type Files<'a> = BTreeMap<Name, &'a str>;

#[derive(Default)]
struct Table(BTreeMap<u64, Vec<Declared>>);

impl Declarations for Table {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        self.0.get(&key).cloned().unwrap_or_default()
    }
}

/// Whether a sweep could list it.
fn is_path(path: &str) -> bool {
    !path.contains('\0') && path.split('/').all(|part| !matches!(part, "" | "." | ".."))
}

fn build_code(files: &Files<'_>) -> Vec<Symbol> {
    let mut extractor = Extractor::default();
    let mut table = Table::default();
    let mut sources = vec![];
    for (path, text) in files {
        let Some(file) = extractor.extract(path, text) else {
            continue;
        };
        for (key, declarations) in file.declarations {
            let declared = declarations.into_iter().map(|one| (path.clone(), one));
            table.0.entry(key).or_default().extend(declared);
        }
        sources.extend(file.source.map(|source| (path, *text, source)));
    }
    let symbols: Vec<_> = sources
        .iter()
        .flat_map(|(_, _, source)| source.symbols.clone())
        .collect();
    let ids = BTreeSet::from_iter(symbols.iter().map(|symbol| &symbol.id));
    assert_eq!(ids.len(), symbols.len(), "two symbols share an id");

    let mut linker = Linker::new(&table);
    for (path, text, source) in sources {
        let links = linker.link(path, &source.facts).links;
        // A heal links a file alone, and a rebuild after many others.
        assert_eq!(links, Linker::new(&table).link(path, &source.facts).links);
        let ends = links.edges.iter().flat_map(|edge| [&edge.from, &edge.to]);
        for end in ends.chain(links.unresolved.iter().map(|call| &call.from)) {
            let is_file = end.is_file() && files.contains_key(&end.path);
            assert!(is_file || ids.contains(end), "an edge ends at no {end}");
        }
        for unit in documents::symbol_units(text, &source.symbols) {
            documents::embedded_text(&unit);
        }
        if extract::has_flow(path) {
            let file = File {
                path: path.clone(),
                language: source.language.into(),
                line_count: text.lines().count() as u32,
                indexed_at: SystemTime::UNIX_EPOCH,
            };
            let graph = FileGraph {
                file,
                symbols: source.symbols,
                links,
            };
            extractor.analyse(&graph, text, None);
        }
    }
    symbols
}

fn build_plans(files: &Files<'_>, symbols: Vec<Symbol>) {
    let paths = files.keys().map(Name::to_string).collect();
    let resolver = MentionResolver::new(paths, symbols);
    let folders = PlanFolders::new(&[]);
    let mut outlines = BTreeMap::new();
    for (path, text) in files
        .iter()
        .filter(|(path, _)| documents::is_document(path))
    {
        let facts = documents::extract_document(path, text);
        std::hint::black_box(facts.pointers.names().count());
        resolver.link(path, &facts.pointers);
        let passages = documents::passage_units(path, text);
        let ids = BTreeSet::from_iter(passages.iter().map(|unit| &unit.id));
        assert_eq!(ids.len(), passages.len(), "two passages share an id");
        if folders.may_hold_a_plan(path) {
            outlines.insert(path.clone(), facts.outline);
        }
    }
    folders.assemble(&outlines);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let files = text.split("//- ").filter_map(|file| file.split_once('\n'));
    let files = files.filter(|(path, _)| is_path(path));
    let files = Files::from_iter(files.map(|(path, text)| (path.into(), text)));
    build_plans(&files, build_code(&files));
});
