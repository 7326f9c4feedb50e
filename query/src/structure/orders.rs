//! Orders of a network's nodes in which few arrows lead backwards. Cutting those leaves no circle.

use std::cmp::Reverse;

use super::arrows::{Network, bottom_up};

/// An order is seldom improved by more rounds.
const MOST_ROUNDS: usize = 8;

impl Network {
    /// For each arrow, whether it leads backwards in `order`.
    pub(super) fn backwards_in(&self, order: &[usize]) -> Vec<bool> {
        let places = places_in(order);
        let arrows = self.arrows.iter();
        arrows
            .map(|arrow| places[arrow.from] > places[arrow.to])
            .collect()
    }

    /// An order in which the arrows that are not cut lead forwards, unless they form circles.
    pub(super) fn order_without(&self, is_cut: &[bool]) -> Vec<usize> {
        let arrows = self.arrows.iter().zip(is_cut);
        let kept = arrows
            .filter(|(_, is_cut)| !**is_cut)
            .map(|(arrow, _)| *arrow);
        bottom_up(self.node_count(), kept)
            .into_iter()
            .rev()
            .flatten()
            .collect()
    }

    /// The nodes that mostly use others, and then those that are mostly used.
    pub(super) fn order_by_balance(&self) -> Vec<usize> {
        let weight = |positions: &[usize]| -> usize {
            positions
                .iter()
                .map(|position| self.arrows[*position].weight)
                .sum()
        };
        let mut order = Vec::from_iter(0..self.node_count());
        order.sort_by_cached_key(|node| {
            let leaving = weight(&self.leaving[*node]);
            Reverse(leaving * 1000 / (leaving + weight(&self.entering[*node])))
        });
        order
    }

    /// Moves one node after another to its best place, until none has a better one.
    pub(super) fn sift(&self, order: &mut [usize]) {
        let mut places = places_in(order);
        for _ in 0..MOST_ROUNDS {
            let mut has_moved = false;
            for node in 0..order.len() {
                let now = places[node];
                let Some(better) = self.better_place(node, &places) else {
                    continue;
                };
                let moved = now.min(better)..now.max(better) + 1;
                if better < now {
                    order[moved.clone()].rotate_right(1);
                } else {
                    order[moved.clone()].rotate_left(1);
                }
                for place in moved {
                    places[order[place]] = place;
                }
                has_moved = true;
            }
            if !has_moved {
                return;
            }
        }
    }

    /// The place at which the least weight of the arrows of `node` leads backwards, if it isn't there.
    fn better_place(&self, node: usize, places: &[usize]) -> Option<usize> {
        // Each is a neighbour's place, and what it costs more to stand behind it than before it.
        let mut changes = Vec::new();
        for arrow in self.leaving[node]
            .iter()
            .map(|position| self.arrows[*position])
        {
            changes.push((places[arrow.to], arrow.weight.cast_signed()));
        }
        for arrow in self.entering[node]
            .iter()
            .map(|position| self.arrows[*position])
        {
            changes.push((places[arrow.from], -arrow.weight.cast_signed()));
        }
        changes.sort_unstable();
        let now = places[node];
        let mut cost = 0;
        let mut cost_now = 0;
        let mut best = (0, 0);
        for neighbour in changes.chunk_by(|a, b| a.0 == b.0) {
            let place = neighbour[0].0;
            cost += neighbour.iter().map(|(_, change)| change).sum::<isize>();
            if place < now {
                cost_now = cost;
            }
            if cost < best.0 {
                best = (cost, if place < now { place + 1 } else { place });
            }
        }
        (best.0 < cost_now).then_some(best.1)
    }

    /// The best order of all, found by trying every set of nodes as the start of one.
    pub(super) fn best_order(&self) -> Vec<usize> {
        let count = self.node_count();
        // For each set, the least weight that leads backwards in it, and the node that is then last.
        let mut best = vec![(usize::MAX, 0); 1 << count];
        best[0].0 = 0;
        for set in 1..best.len() {
            for last in (0..count).filter(|node| set & (1 << node) != 0) {
                let mut cost = best[set ^ (1 << last)].0;
                if cost >= best[set].0 {
                    continue;
                }
                for position in &self.leaving[last] {
                    let arrow = &self.arrows[*position];
                    cost += arrow.weight * ((set >> arrow.to) & 1);
                }
                if cost < best[set].0 {
                    best[set] = (cost, last);
                }
            }
        }
        let mut order = Vec::new();
        let mut set = best.len() - 1;
        while set != 0 {
            let last = best[set].1;
            order.push(last);
            set ^= 1 << last;
        }
        order.reverse();
        order
    }
}

fn places_in(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    for (place, node) in order.iter().enumerate() {
        places[*node] = place;
    }
    places
}
