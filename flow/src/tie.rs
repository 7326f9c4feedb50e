//! Joins a file's functions to their symbols, and its calls to their edges, as these stand now.

use graph::flow::{CallSite, Callees, FileFlow, PlacedUnit, Unit, Via, last_name};
use graph::{EdgeKind, FileGraph, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

/// Fills in the symbols and callees of each unit of `flow`.
pub(crate) fn to_code_graph(flow: &mut FileFlow, graph: &FileGraph) {
    let mut symbols = FreeSymbols::new(graph);
    let calls = Calls::new(graph, &flow.aliases);
    for (position, placed) in flow.units.iter_mut().enumerate().rev() {
        let is_top_level = position == 0;
        placed.symbols = (0..placed.unit.functions.len())
            .map(|function| {
                // The top level itself is no symbol, though closures in it may be.
                if is_top_level && function == 0 {
                    None
                } else {
                    symbols.take(placed, function)
                }
            })
            .collect();
        placed.callees = calls.callees_in(placed);
    }
}

/// The symbols that no function has been tied to yet, by their last line.
struct FreeSymbols<'a>(FxHashMap<u32, Vec<&'a Symbol>>);

impl<'a> FreeSymbols<'a> {
    fn new(graph: &'a FileGraph) -> Self {
        let mut ending_at = FxHashMap::<u32, Vec<&Symbol>>::default();
        for symbol in &graph.symbols {
            if symbol.kind.is_function() || symbol.kind == SymbolKind::Property {
                ending_at.entry(symbol.end_line).or_default().push(symbol);
            }
        }
        Self(ending_at)
    }

    /// Takes the symbol of the function at `position` in `placed`, and returns its id.
    fn take(&mut self, placed: &PlacedUnit, position: usize) -> Option<Name> {
        let function = &placed.unit.functions[position];
        let line_of =
            |statement: u32| placed.first_line + placed.unit.statements[statement as usize].line;
        let first_line = line_of(function.entry);
        let candidates = self.0.get_mut(&line_of(function.exit))?;
        let fits = |symbol: &&Symbol| {
            let name_fits =
                function.name.is_empty() || function.name.trim_start_matches("r#") == symbol.name;
            symbol.start_line <= first_line && name_fits
        };
        // Units are taken last first, and the functions in one outermost first.
        let found = if position == 0 {
            candidates.iter().rposition(fits)?
        } else {
            candidates.iter().position(fits)?
        };
        Some(candidates.remove(found).id.symbol.clone())
    }
}

/// What the code graph knows of a file's calls.
struct Calls<'a> {
    targets_by_line: FxHashMap<u32, Vec<&'a NodeId>>,
    /// The same, by their last names too. A minified file has all its calls on one line.
    targets_by_name: FxHashMap<(u32, &'a str), Vec<&'a NodeId>>,
    /// The line and name of each call that has no edge.
    unresolved: FxHashSet<(u32, &'a str)>,
    /// Each name that an import binds, with the name that it has where it is defined.
    imported: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Calls<'a> {
    fn new(graph: &'a FileGraph, aliases: &'a [(Name, Name)]) -> Self {
        let mut targets_by_line = FxHashMap::<u32, Vec<&NodeId>>::default();
        let mut targets_by_name = FxHashMap::<_, Vec<&NodeId>>::default();
        for edge in &graph.links.edges {
            if edge.kind == EdgeKind::Calls {
                targets_by_line.entry(edge.line).or_default().push(&edge.to);
                let key = (edge.line, last_name(&edge.to.symbol));
                targets_by_name.entry(key).or_default().push(&edge.to);
            }
        }
        let unresolved = graph.links.unresolved.iter();
        Self {
            targets_by_line,
            targets_by_name,
            unresolved: unresolved.map(|call| (call.line, &*call.name)).collect(),
            imported: aliases
                .iter()
                .map(|(alias, full)| (&**alias, last_name(full)))
                .collect(),
        }
    }

    /// The callees of each call in `placed`.
    fn callees_in(&self, placed: &PlacedUnit) -> Vec<Callees> {
        let calls = &placed.unit.calls;
        let written: FxHashSet<_> = calls.iter().map(|call| (call.line, call.name())).collect();
        let fields = fields_used(&placed.unit);
        let callees_of = |call: &CallSite| {
            let line = placed.first_line + call.line;
            let targets = || {
                self.targets_by_line
                    .get(&line)
                    .into_iter()
                    .flatten()
                    .copied()
            };
            let is_unresolved = self.unresolved.contains(&(line, call.name()));
            let namesakes = self.targets_by_name.get(&(line, call.name()));
            let namesakes = namesakes.into_iter().flatten().copied();
            let mut known: Vec<_> = namesakes.cloned().collect();
            // Edges have lines and no columns. An edge that no call on its line is named for belongs
            // to an alias.
            if known.is_empty() && !is_unresolved && !call.name().is_empty() {
                let aliased = targets().filter(|to| {
                    let name = last_name(&to.symbol);
                    if self.imported.contains(&(call.name(), name)) {
                        return true;
                    }
                    // An operator or a property is called with no call to show for it.
                    let is_implicit = is_operator(&to.path, name) || fields.contains(name);
                    !is_implicit && !written.contains(&(call.line, name))
                });
                known.extend(aliased.cloned());
            }
            Callees {
                is_open: is_unresolved || known.is_empty(),
                known,
            }
        };
        calls.iter().map(callees_of).collect()
    }
}

/// The methods of Rust's operator traits. Those of `+=` and its like add `_assign`.
const RUST_OPERATORS: &str = "add sub mul div rem neg not bitand bitor bitxor shl shr eq ne \
    partial_cmp index index_mut deref deref_mut into_iter next fmt drop";

/// Whether the method `name` in the file at `path` is one that syntax other than a call runs.
fn is_operator(path: &str, name: &str) -> bool {
    if path.ends_with(".rs") {
        let name = name.trim_end_matches("_assign");
        return RUST_OPERATORS.split(' ').any(|operator| operator == name);
    }
    let is_special = name.starts_with("__") && name.ends_with("__");
    is_special && !matches!(name, "__init__" | "__new__" | "__call__")
}

/// The names of the fields that `unit` reads or writes.
fn fields_used(unit: &Unit) -> FxHashSet<&str> {
    let mut fields = FxHashSet::default();
    for (_, via) in unit.values.iter().flat_map(|value| &value.inputs) {
        if let Via::Load(field) | Via::Store(field) = via {
            fields.insert(field.as_str());
        }
    }
    fields
}
