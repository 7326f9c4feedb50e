//! Joins a file's functions to their symbols, and its calls to their edges, as these stand now.

use graph::flow::{Callees, FileFlow, last_name};
use graph::{EdgeKind, FileGraph, NodeId, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) fn to_code_graph(flow: &mut FileFlow, graph: &FileGraph) {
    let mut ending_at = FxHashMap::<u32, Vec<&Symbol>>::default();
    for symbol in graph
        .symbols
        .iter()
        .filter(|symbol| symbol.kind.is_function() || symbol.kind == SymbolKind::Property)
    {
        ending_at.entry(symbol.end_line).or_default().push(symbol);
    }
    let mut edges = FxHashMap::<u32, Vec<&NodeId>>::default();
    for edge in graph
        .links
        .edges
        .iter()
        .filter(|edge| edge.kind == EdgeKind::Calls)
    {
        edges.entry(edge.line).or_default().push(&edge.to);
    }
    let unresolved: FxHashSet<_> = graph
        .links
        .unresolved
        .iter()
        .map(|call| (call.line, &*call.name))
        .collect();

    for (position, placed) in flow.units.iter_mut().enumerate().rev() {
        let (unit, line) = (&placed.unit, |offset: u32| placed.first_line + offset);
        let symbol_of = |(at, function): (usize, &graph::flow::Function)| {
            let [first, last] = [function.entry, function.exit]
                .map(|statement| line(unit.statements[statement as usize].line));
            let candidates = ending_at
                .get_mut(&last)
                .filter(|_| (position, at) != (0, 0))?;
            let fits = |symbol: &&Symbol| {
                symbol.start_line <= first
                    && (function.name.is_empty()
                        || function.name.trim_start_matches("r#") == symbol.name)
            };
            // Units are taken last first, and the functions in one outermost first.
            let found = if at == 0 {
                candidates.iter().rposition(fits)
            } else {
                candidates.iter().position(fits)
            };
            Some(candidates.remove(found?).id.symbol.clone())
        };
        placed.symbols = unit.functions.iter().enumerate().map(symbol_of).collect();

        let written: FxHashSet<_> = unit
            .calls
            .iter()
            .map(|call| (call.line, call.name()))
            .collect();
        let callees_of = |call: &graph::flow::CallSite| {
            let on_line = || edges.get(&line(call.line)).into_iter().flatten().copied();
            let is_open = unresolved.contains(&(line(call.line), call.name()));
            let mut known = Vec::from_iter(
                on_line()
                    .filter(|to| last_name(&to.symbol) == call.name())
                    .cloned(),
            );
            // Edges have lines and no columns. One that no call on its line is named for belongs to an alias.
            if known.is_empty() && !is_open && !call.name().is_empty() {
                known.extend(
                    on_line()
                        .filter(|to| !written.contains(&(call.line, last_name(&to.symbol))))
                        .cloned(),
                );
            }
            Callees {
                is_open: is_open || known.is_empty(),
                known,
            }
        };
        placed.callees = unit.calls.iter().map(callees_of).collect();
    }
}
