//! What questions about flow ask of the code graph: how the definitions of different files relate.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::slice;

use graph::{CodeGraph, Edge, EdgeKind, Links, Name, NodeId, Result, Symbol};

use super::memo::Memo;

/// The code graph, with the answers that it has given to one request.
pub(super) struct Symbols<'a> {
    graph: &'a dyn CodeGraph,
    outlines: Memo<Name, Rc<BTreeMap<Name, Symbol>>>,
    links: Memo<Name, Rc<Links>>,
    namesakes: Memo<Name, Rc<[Symbol]>>,
    overriders: Memo<NodeId, Rc<BTreeSet<NodeId>>>,
}

impl<'a> Symbols<'a> {
    pub fn new(graph: &'a dyn CodeGraph) -> Self {
        Self {
            graph,
            outlines: Memo::default(),
            links: Memo::default(),
            namesakes: Memo::default(),
            overriders: Memo::default(),
        }
    }

    /// The symbols of the file at `path`, by their ids within it.
    pub fn outline(&self, path: &Name) -> Result<Rc<BTreeMap<Name, Symbol>>> {
        self.outlines.get(path, || {
            let symbols = self.graph.symbols_in(slice::from_ref(path))?;
            let by_id = symbols.into_iter().map(|it| (it.id.symbol.clone(), it));
            Ok(Rc::new(by_id.collect()))
        })
    }

    pub fn get(&self, id: &NodeId) -> Result<Option<Symbol>> {
        Ok(self.outline(&id.path)?.get(&id.symbol).cloned())
    }

    /// The symbol that holds `symbol`, if that is in the same file.
    pub fn parent(&self, symbol: &Symbol) -> Result<Option<Symbol>> {
        Ok(self.outline(&symbol.id.path)?.get(&symbol.parent).cloned())
    }

    /// The edges and unresolved calls of the file at `path`.
    pub fn links(&self, path: &Name) -> Result<Rc<Links>> {
        self.links.get(path, || {
            let file = self.graph.file_graphs(slice::from_ref(path))?.pop();
            Ok(Rc::new(file.map(|file| file.links).unwrap_or_default()))
        })
    }

    pub fn named(&self, name: &str) -> Result<Rc<[Symbol]>> {
        let name = Name::from(name);
        self.namesakes.get(&name, || {
            let mut symbols = self.graph.symbols_named(slice::from_ref(&name))?;
            symbols.sort_by(|a, b| a.id.cmp(&b.id));
            Ok(symbols.into())
        })
    }

    /// The edges of `kinds` that end at `targets`, sorted.
    pub fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> Result<Vec<Edge>> {
        let mut edges = self.graph.edges_into(targets, kinds)?;
        edges.sort();
        Ok(edges)
    }

    /// The methods that override or implement `method`, however far down.
    pub fn overriders(&self, method: &NodeId) -> Result<Rc<BTreeSet<NodeId>>> {
        self.overriders.get(method, || {
            Ok(Rc::new(self.all_below(method, EdgeKind::Overrides)?))
        })
    }

    /// The classes that extend `class`, however far down.
    pub fn subclasses(&self, class: &NodeId) -> Result<BTreeSet<NodeId>> {
        self.all_below(class, EdgeKind::Extends)
    }

    fn all_below(&self, top: &NodeId, kind: EdgeKind) -> Result<BTreeSet<NodeId>> {
        let mut found = BTreeSet::new();
        let mut level = vec![top.clone()];
        while !level.is_empty() {
            for edge in self
                .graph
                .edges_into(&std::mem::take(&mut level), &[kind])?
            {
                if edge.from != *top && found.insert(edge.from.clone()) {
                    level.push(edge.from);
                }
            }
        }
        Ok(found)
    }

    /// The classes that `class` extends, the nearest first.
    pub fn bases(&self, class: &NodeId) -> Result<Vec<NodeId>> {
        let mut seen = HashSet::from([class.clone()]);
        let mut bases = Vec::new();
        let mut level = vec![class.clone()];
        while !level.is_empty() {
            let mut edges = self.graph.edges_from(&level, EdgeKind::Extends)?;
            edges.sort();
            level = edges.into_iter().map(|edge| edge.to).collect();
            level.retain(|base| seen.insert(base.clone()));
            bases.extend(level.iter().cloned());
        }
        Ok(bases)
    }
}
