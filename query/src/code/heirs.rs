//! Rules out the overrides of sibling classes, where a method is used on one heir of its class.

use std::collections::HashMap;
use std::rc::Rc;

use graph::{Edge, EdgeKind, InheritedUse, Name, NodeId, Symbol, SymbolKind};
use rustc_hash::FxHashSet;

use super::walkable::Walkable;

/// What one walk has learned of classes and their heirs.
pub(super) struct Heirs<'a> {
    graph: &'a dyn Walkable,
    uses_by_file: HashMap<Name, Vec<InheritedUse>>,
    /// Each class with all that inherit from it.
    families: HashMap<NodeId, Rc<FxHashSet<NodeId>>>,
    classes_by_method: HashMap<NodeId, Rc<[NodeId]>>,
}

impl<'a> Heirs<'a> {
    pub fn new(graph: &'a dyn Walkable) -> Self {
        Self {
            graph,
            uses_by_file: HashMap::new(),
            families: HashMap::new(),
            classes_by_method: HashMap::new(),
        }
    }

    /// The classes that `edge` uses its method on. It is empty if that may be any heir of the
    /// method's own class.
    pub fn receivers_of(&mut self, edge: &Edge) -> graph::Result<Vec<NodeId>> {
        if !self.uses_by_file.contains_key(&edge.path) {
            let uses = self.graph.inherited_uses(&edge.path)?;
            self.uses_by_file.insert(edge.path.clone(), uses);
        }
        let uses = &self.uses_by_file[&edge.path];
        let wanted = (edge.line, &edge.to);
        let first = uses.partition_point(|used| (used.line, &used.method) < wanted);
        let on_line = uses[first..]
            .iter()
            .take_while(|used| (used.line, &used.method) == wanted);
        Ok(on_line.map(|used| used.class.clone()).collect())
    }

    /// Whether a value of one of `receivers` may have `method`. That takes a class which is, or
    /// inherits from, both the receiver and the method's class.
    pub fn may_have(&mut self, receivers: &[NodeId], method: &NodeId) -> graph::Result<bool> {
        if receivers.is_empty() {
            return Ok(true);
        }
        let classes = self.classes_of(method)?;
        for class in classes.iter() {
            let with_method = self.family(class)?;
            for receiver in receivers {
                if !self.family(receiver)?.is_disjoint(&with_method) {
                    return Ok(true);
                }
            }
        }
        Ok(classes.is_empty())
    }

    /// The class that defines `method`, or all of its name. It is empty if `method` is not of a
    /// class, as a function that is stored in a field is not.
    fn classes_of(&mut self, method: &NodeId) -> graph::Result<Rc<[NodeId]>> {
        if let Some(known) = self.classes_by_method.get(method) {
            return Ok(Rc::clone(known));
        }
        let mut holders = Vec::new();
        if let Some((holder, _)) = method.symbol.rsplit_once('.') {
            holders = self
                .graph
                .symbols(&[NodeId::new(method.path.clone(), holder)])?;
            // A method may be written outside its class, and a class may be written in parts.
            let is_in_parts = matches!(
                extract::language_name(&method.path),
                Some("csharp" | "ruby")
            );
            if holders.is_empty() || is_in_parts {
                let name = holder.rsplit('.').next().unwrap_or_default();
                holders = self.graph.symbols_named(&[name.into()])?;
            }
        }
        let is_class =
            |holder: &Symbol| matches!(holder.kind, SymbolKind::Class | SymbolKind::Struct);
        let classes = holders.into_iter().filter(is_class);
        let classes: Rc<[NodeId]> = classes.map(|class| class.id).collect();
        self.classes_by_method
            .insert(method.clone(), Rc::clone(&classes));
        Ok(classes)
    }

    fn family(&mut self, class: &NodeId) -> graph::Result<Rc<FxHashSet<NodeId>>> {
        if let Some(known) = self.families.get(class) {
            return Ok(Rc::clone(known));
        }
        let mut family = FxHashSet::from_iter([class.clone()]);
        let mut level = vec![class.clone()];
        while !level.is_empty() {
            let edges = self
                .graph
                .edges_into(&level, &[EdgeKind::Extends, EdgeKind::Implements])?;
            let heirs = edges.into_iter().map(|edge| edge.from);
            level = heirs.filter(|heir| family.insert(heir.clone())).collect();
        }
        let family = Rc::new(family);
        self.families.insert(class.clone(), Rc::clone(&family));
        Ok(family)
    }
}
