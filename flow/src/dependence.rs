//! Control dependence, from post-dominators.

use petgraph::algo::dominators;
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
    let (node, exit) = (NodeIndex::<u32>::new, NodeIndex::new(nodes.len() - 1));
    let mut reversed = DiGraph::<(), ()>::new();
    for _ in nodes {
        reversed.add_node(());
    }
    for (at, from) in nodes.iter().enumerate() {
        reversed.extend_with_edges(from.choices().map(|next| (node(next), node(at))));
    }
    // An endless loop has no post-dominator, so its head gets a way out.
    let mut search = Dfs::new(&reversed, exit);
    let heads = nodes
        .iter()
        .enumerate()
        .flat_map(|(at, from)| from.choices().filter(move |next| *next <= at));
    for head in Vec::from_iter(heads).into_iter().rev() {
        while search.next(&reversed).is_some() {}
        if !search.discovered.contains(head) {
            reversed.add_edge(exit, node(head), ());
            search.move_to(node(head));
        }
    }
    let post_dominators = dominators::simple_fast(&reversed, exit);
    let parent = |at: &usize| {
        post_dominators
            .immediate_dominator(node(*at))
            .map(NodeIndex::index)
    };
    for at in branching() {
        for next in nodes[at].choices() {
            for dependent in std::iter::successors(Some(next), parent)
                .take_while(|step| Some(*step) != parent(&at))
            {
                if all[dependent].last() != Some(&at) {
                    all[dependent].push(at);
                }
            }
        }
    }
    all
}
