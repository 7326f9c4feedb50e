//! Control dependence, from post-dominators.

use petgraph::algo::dominators::{self, Dominators};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use crate::node::Node;

/// For each of `nodes`, those that decide whether it runs. The last node is the exit.
pub(crate) fn controllers(nodes: &[Node], is_live: &[bool]) -> Vec<Vec<usize>> {
    let mut all = vec![Vec::new(); nodes.len()];
    let branching =
        || (0..nodes.len()).filter(|&at| is_live[at] && nodes[at].choices().count() > 1);
    if branching().next().is_none() {
        return all;
    }
    let post_dominators = post_dominators(nodes);
    let parent = |at: &usize| {
        post_dominators
            .immediate_dominator(NodeIndex::new(*at))
            .map(NodeIndex::index)
    };
    for at in branching() {
        // A node decides all that is on the way from one of its successors to where they meet.
        let meeting = parent(&at);
        for next in nodes[at].choices() {
            let way = std::iter::successors(Some(next), parent);
            for dependent in way.take_while(|step| Some(*step) != meeting) {
                if all[dependent].last() != Some(&at) {
                    all[dependent].push(at);
                }
            }
        }
    }
    all
}

/// The dominators in the reversed graph, from the exit.
fn post_dominators(nodes: &[Node]) -> Dominators<NodeIndex> {
    let exit = NodeIndex::new(nodes.len() - 1);
    let mut reversed = DiGraph::<(), ()>::new();
    for _ in nodes {
        reversed.add_node(());
    }
    let mut loop_heads = Vec::new();
    for (at, node) in nodes.iter().enumerate() {
        for next in node.choices() {
            reversed.add_edge(NodeIndex::new(next), NodeIndex::new(at), ());
            if next <= at {
                loop_heads.push(next);
            }
        }
    }
    // An endless loop has no post-dominator, so its head gets a way out.
    let mut search = Dfs::new(&reversed, exit);
    for head in loop_heads.into_iter().rev() {
        while search.next(&reversed).is_some() {}
        if !search.discovered.contains(head) {
            reversed.add_edge(exit, NodeIndex::new(head), ());
            search.move_to(NodeIndex::new(head));
        }
    }
    dominators::simple_fast(&reversed, exit)
}
