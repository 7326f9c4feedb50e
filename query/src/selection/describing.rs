//! Turns chosen tests into nodes, and says why the doubtful ones are chosen.

use std::collections::HashMap;

use graph::reach::Reason;
use graph::repository_paths::text_shown_in;
use graph::{CodeGraph, Name, NodeId, Symbol};

use super::network::{Lists, NONE, Place, Rule};
use super::solution::Reached;
use super::{Cause, Chosen, Selection};
use crate::joined::Joined;

/// Names the nodes of a selection. Each file's symbols are read once, when they are first needed.
pub(crate) struct Describer<'a> {
    selection: &'a Selection,
    graph: &'a dyn CodeGraph,
    /// The repositories that the way to a change may lead through, if several are asked.
    joined: Option<&'a Joined<'a>>,
    ids: HashMap<u32, Vec<Name>>,
    /// The rules that each fact sets off, and what each batch of test files reaches. Only a
    /// doubtful test needs these.
    by_trigger: Option<Lists<u32>>,
    reached: HashMap<usize, Reached>,
}

impl Selection {
    pub fn describer<'a>(
        &'a self,
        graph: &'a dyn CodeGraph,
        joined: Option<&'a Joined<'a>>,
    ) -> Describer<'a> {
        Describer {
            selection: self,
            graph,
            joined,
            ids: HashMap::new(),
            by_trigger: None,
            reached: HashMap::new(),
        }
    }
}

impl Describer<'_> {
    pub fn node(&mut self, test: &Chosen) -> graph::Result<NodeId> {
        self.node_at(test.place)
    }

    pub fn path(&self, test: &Chosen) -> Name {
        self.selection.path_of(test.place).clone()
    }

    fn node_at(&mut self, place: Place) -> graph::Result<NodeId> {
        let path = self.selection.path_of(place);
        let Some(position) = (place.node as usize).checked_sub(1) else {
            return Ok(NodeId::file(path.clone()));
        };
        if !self.ids.contains_key(&place.file) {
            let symbols = self.symbols_in(path)?;
            let ids = symbols.into_iter().map(|symbol| symbol.id.symbol);
            self.ids.insert(place.file, ids.collect());
        }
        let id = self.ids.get(&place.file).and_then(|ids| ids.get(position));
        Ok(NodeId::new(path.clone(), id.cloned().unwrap_or_default()))
    }

    fn symbols_in(&self, path: &Name) -> graph::Result<Vec<Symbol>> {
        if let Some(joined) = self.joined
            && let Some((position, inner)) = joined.locate(path)
        {
            let graph = joined.members[position].code.view.nearest();
            return graph.symbols_in(&[inner.into()]);
        }
        self.graph.symbols_in(std::slice::from_ref(path))
    }

    /// Why `test` is chosen, unless it is certain.
    pub fn why(&mut self, test: &Chosen) -> graph::Result<Option<String>> {
        // Only the paths of other repositories are qualified here.
        Ok(self.reason(test)?.map(|why| text_shown_in("", &why)))
    }

    fn reason(&mut self, test: &Chosen) -> graph::Result<Option<String>> {
        let selection = self.selection;
        let found = match test.cause {
            Cause::Widening(at) => return Ok(Some(selection.widenings[at].why.clone())),
            Cause::Rules(found) if found.is_certain => return Ok(None),
            Cause::Rules(found) => found,
        };
        let Selection {
            network, solution, ..
        } = selection;
        let by_trigger = self.by_trigger.get_or_insert_with(|| {
            let triggers = network.rules.iter().map(|rule| rule.when);
            Lists::new(network.places.len(), triggers.zip(0..))
        });
        let reached = self
            .reached
            .entry(found.batch())
            .or_insert_with(|| solution.reached_by(found.batch()));
        let chain = solution.chain_from(&found, network, by_trigger, reached);
        let doubt = chain
            .last()
            .and_then(|rule| selection.doubts.get(&rule.then));
        // The doubtful step nearest to the change says the most about it.
        let step = chain
            .iter()
            .rposition(|rule| rule.reason != Reason::Certain);
        match (doubt, step) {
            (Some(doubt), _) => Ok(Some(doubt.clone())),
            (None, Some(step)) => self.explain(&chain, step, test.place).map(Some),
            (None, None) => Ok(Some(
                "another test in its file may run the changed code".to_owned(),
            )),
        }
    }

    /// The rule at `step` of `chain` in words. The chain starts at `test`.
    fn explain(&mut self, chain: &[Rule], step: usize, test: Place) -> graph::Result<String> {
        let places = &self.selection.network.places;
        let place_of = |fact: u32| Some(places[fact as usize]).filter(|place| place.file != NONE);
        let start = chain[..=step]
            .iter()
            .rposition(|rule| place_of(rule.when).is_some());
        let user = start.and_then(|start| place_of(chain[start].when));
        let used = chain[step..].iter().find_map(|rule| place_of(rule.then));
        // A name that a string spells is then matched like any other.
        let is_spelled = chain[start.unwrap_or(0)..=step]
            .iter()
            .any(|rule| rule.reason == Reason::Spelled);
        let user = self.node_at(user.unwrap_or(test))?;
        let used = self.node_at(used.unwrap_or(test))?;
        Ok(match chain[step].reason {
            _ if is_spelled => format!("`{user}` may find `{used}` by a name in a string"),
            Reason::Namesake => format!("`{user}` has an unresolved name that may mean `{used}`"),
            Reason::Implicit => {
                format!("it uses `{user}`, so the language or outside code may run `{used}`")
            }
            Reason::Registered => {
                format!("a decorator or annotation may hand `{used}` to a framework")
            }
            Reason::Loading => {
                format!("it loads `{used}`, whose top-level code may lead to the change")
            }
            Reason::Spawned => format!("`{user}` starts a process, which may run `{used}`"),
            Reason::Unreferenced => {
                format!("it uses `{user}`, and only reflection or outside code can run `{used}`")
            }
            _ => format!("it uses `{user}`, which brings `{used}` with it"),
        })
    }
}
