//! The lightest set of arrows whose removal leaves no circle: a minimum feedback arc set.
//!
//! Finding one is NP-hard. Circles that share no weight give a lower bound, and a good order of the
//! nodes gives a cut. In real code the two often meet. If they don't, a search of bounded effort
//! closes the gap, or the cut is reported as only a good one.

use std::cmp::Reverse;

use super::arrows::Network;

/// The weight of an arrow that the search may not cut. All real ones together weigh less.
const KEPT: usize = 1 << 40;
/// Short circles are packed first, since they use up the fewest arrows.
const CIRCLE_LENGTHS: [usize; 4] = [2, 3, 5, usize::MAX];
/// With more nodes, a table of all their sets takes too much memory.
const MOST_NODES_IN_TABLE: usize = 20;
/// The search recurses.
const DEEPEST_SEARCH: usize = 400;

/// Arrows that leave no circle when they are gone.
pub(crate) struct Cut {
    /// For each arrow, whether it is one of them.
    pub is_cut: Vec<bool>,
    pub weight: usize,
    /// No cut is lighter than this. If it equals `weight`, this one is proven the lightest.
    pub at_least: usize,
}

/// Circles, each of which has taken from its arrows the weight of the lightest.
struct Packing {
    /// All that they have taken. Any cut weighs at least so much.
    weight: usize,
    circles: Vec<Vec<usize>>,
    /// What is left of each arrow's weight.
    left: Vec<usize>,
}

struct Solver<'a> {
    network: &'a mut Network,
    /// How many steps each stage may take.
    effort: usize,
    best: Cut,
}

/// The lightest cut that can be found with about `effort` steps for each stage. Of two arrows that
/// would do equally, it tends to spare the earlier.
pub(crate) fn lightest_cut(network: &mut Network, effort: usize) -> Cut {
    let weights: Vec<_> = network.arrows.iter().map(|arrow| arrow.weight).collect();
    let mut solver = Solver {
        best: Cut {
            is_cut: Vec::new(),
            weight: usize::MAX,
            at_least: 0,
        },
        network,
        effort,
    };
    solver.network.steps = 0;
    let packing = solver.pack(weights.clone());
    solver.best.at_least = packing.weight;
    solver.improve(packing.left.iter().map(|left| *left == 0).collect());
    if !solver.is_solved() {
        let mut order = solver.network.order_by_balance();
        solver.network.sift(&mut order);
        solver.improve(solver.network.backwards_in(&order));
    }
    if !solver.is_solved() && solver.try_everything(weights) {
        solver.best.at_least = solver.best.weight;
    }
    solver.best
}

impl Solver<'_> {
    fn is_solved(&self) -> bool {
        self.best.weight == self.best.at_least
    }

    fn is_exhausted(&self) -> bool {
        self.network.steps > self.effort
    }

    fn weight_of(&self, is_cut: &[bool]) -> usize {
        let arrows = self.network.arrows.iter().zip(is_cut);
        arrows
            .filter(|(_, is_cut)| **is_cut)
            .map(|(arrow, _)| arrow.weight)
            .sum()
    }

    /// Keeps `is_cut`, which leaves no circle, if it is the lightest so far. Says whether it is.
    fn offer(&mut self, is_cut: Vec<bool>) -> bool {
        let weight = self.weight_of(&is_cut);
        if weight >= self.best.weight {
            return false;
        }
        self.best.is_cut = is_cut;
        self.best.weight = weight;
        true
    }

    /// Makes a light cut out of any choice of arrows.
    fn improve(&mut self, mut is_cut: Vec<bool>) {
        self.network.steps = 0;
        let mut weight = usize::MAX;
        loop {
            self.spare_needless(&mut is_cut);
            let mut order = self.network.order_without(&is_cut);
            self.network.sift(&mut order);
            is_cut = self.network.backwards_in(&order);
            let now = self.weight_of(&is_cut);
            if now >= weight || now == self.best.at_least || self.is_exhausted() {
                break;
            }
            weight = now;
        }
        self.offer(is_cut);
    }

    /// Takes back each cut of an arrow that closes no circle, the heaviest first.
    fn spare_needless(&mut self, is_cut: &mut [bool]) {
        let mut cut: Vec<_> = (0..is_cut.len()).filter(|arrow| is_cut[*arrow]).collect();
        cut.sort_by_key(|arrow| Reverse(self.network.arrows[*arrow].weight));
        for arrow in cut {
            if self.is_exhausted() {
                return;
            }
            is_cut[arrow] = self
                .network
                .way_back(arrow, |other| !is_cut[other])
                .is_some();
        }
    }

    /// Packs circles of the arrows that have a weight, until none is left or the effort is spent.
    fn pack(&mut self, weights: Vec<usize>) -> Packing {
        let mut packing = Packing {
            weight: 0,
            circles: Vec::new(),
            left: weights,
        };
        // A hub's arrows lie on many circles, so the other nodes get their turn first.
        let network = &*self.network;
        let mut nodes = Vec::from_iter(0..network.node_count());
        nodes.sort_by_key(|node| network.leaving[*node].len() * network.entering[*node].len());
        for longest in CIRCLE_LENGTHS {
            for &node in &nodes {
                while !self.is_exhausted() && packing.weight < KEPT / 2 {
                    let left = &mut packing.left;
                    let has_weight = |arrow: usize| left[arrow] > 0;
                    let Some(circle) = self.network.shortest_way(node, node, longest, has_weight)
                    else {
                        break;
                    };
                    let taken = circle.iter().map(|arrow| left[*arrow]).min().unwrap_or(0);
                    for arrow in &circle {
                        left[*arrow] -= taken;
                    }
                    packing.weight += taken;
                    packing.circles.push(circle);
                }
            }
        }
        packing
    }

    /// Finds the lightest cut of all, and says whether the effort was enough for that.
    fn try_everything(&mut self, mut weights: Vec<usize>) -> bool {
        let nodes = self.network.node_count();
        if nodes <= MOST_NODES_IN_TABLE && weights.len() << nodes <= self.effort * 4 {
            let order = self.network.best_order();
            self.offer(self.network.backwards_in(&order));
            return true;
        }
        self.keep_dominated(&mut weights);
        self.network.steps = 0;
        self.search(weights, 0, 0)
    }

    /// If a node has one way in, cutting that does all that cutting a way out would. So those that
    /// are no lighter need not be tried. The same holds the other way round.
    fn keep_dominated(&self, weights: &mut [usize]) {
        let sides = self.network.entering.iter().zip(&self.network.leaving);
        for (one_side, other_side) in sides.flat_map(|(a, b)| [(a, b), (b, a)]) {
            let [only] = one_side[..] else {
                continue;
            };
            for &other in other_side {
                if weights[only] <= weights[other] {
                    weights[other] = KEPT;
                }
            }
        }
    }

    /// Branch and bound. In `weights`, the arrows that are cut at the cost of `spent` have 0. It
    /// says whether it has seen every way to go on.
    fn search(&mut self, mut weights: Vec<usize>, spent: usize, depth: usize) -> bool {
        let packing = self.pack(weights.clone());
        let bound = spent + packing.weight;
        if bound >= self.best.weight {
            return true;
        }
        if self.is_exhausted() || depth > DEEPEST_SEARCH {
            return false;
        }
        // To cut an arrow costs what the circles have left of it, on top of the bound.
        for (weight, left) in weights.iter_mut().zip(&packing.left) {
            if *weight > 0 && bound + left >= self.best.weight {
                *weight = KEPT;
            }
        }
        let choices_in = |circle: &Vec<usize>| {
            Vec::from_iter(
                circle
                    .iter()
                    .copied()
                    .filter(|arrow| weights[*arrow] < KEPT),
            )
        };
        let Some(choices) = packing.circles.iter().map(choices_in).min_by_key(Vec::len) else {
            self.offer(weights.iter().map(|weight| *weight == 0).collect());
            return true;
        };
        for arrow in choices {
            let cost = std::mem::replace(&mut weights[arrow], 0);
            if !self.search(weights.clone(), spent + cost, depth + 1) {
                return false;
            }
            weights[arrow] = KEPT;
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::structure::arrows::{Arrow, tangles};

    /// The same arrows for the same `seed`.
    fn random_arrows(seed: u64, nodes: usize, percent: usize, heaviest: usize) -> Vec<Arrow> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut arrows = Vec::new();
        for from in 0..nodes {
            for to in (0..nodes).filter(|to| *to != from) {
                if random.usize(0..100) < percent {
                    let weight = random.usize(1..=heaviest);
                    arrows.push(Arrow { from, to, weight });
                }
            }
        }
        arrows
    }

    fn leaves_no_circle(nodes: usize, arrows: &[Arrow], is_cut: impl Fn(usize) -> bool) -> bool {
        let kept = (0..arrows.len()).filter(|arrow| !is_cut(*arrow));
        tangles(nodes, &Vec::from_iter(kept.map(|arrow| arrows[arrow]))).is_empty()
    }

    #[test]
    fn a_small_cut_is_as_light_as_the_best_of_all_subsets() {
        for seed in 0..60 {
            let mut arrows = random_arrows(seed, 5, 50, 3);
            arrows.truncate(10);
            let weight_of = |set: &usize| -> usize {
                let chosen = (0..arrows.len()).filter(|arrow| set & (1 << arrow) != 0);
                chosen.map(|arrow| arrows[arrow].weight).sum()
            };
            let mut sets = Vec::from_iter(0..1_usize << arrows.len());
            sets.sort_by_cached_key(weight_of);
            let is_cut =
                |set: &&usize| leaves_no_circle(5, &arrows, |arrow| *set & (1 << arrow) != 0);
            let lightest = weight_of(sets.iter().find(is_cut).unwrap());

            let cut = lightest_cut(&mut Network::new(arrows.iter().copied()), 100_000);
            assert_eq!([cut.weight, cut.at_least], [lightest; 2], "seed {seed}");
            assert!(leaves_no_circle(5, &arrows, |arrow| cut.is_cut[arrow]));
        }
    }

    #[test]
    fn the_search_alone_finds_what_the_table_of_all_sets_does() {
        for seed in 0..120 {
            let arrows = random_arrows(seed, 10, 15 + seed as usize % 25, 1 + seed as usize % 4);
            let mut network = Network::new(arrows.iter().copied());
            let by_table = network.backwards_in(&network.best_order());
            let mut weights: Vec<_> = arrows.iter().map(|arrow| arrow.weight).collect();
            let mut solver = Solver {
                network: &mut network,
                effort: usize::MAX,
                best: Cut {
                    is_cut: vec![true; arrows.len()],
                    weight: weights.iter().sum(),
                    at_least: 0,
                },
            };
            solver.keep_dominated(&mut weights);
            assert!(solver.search(weights, 0, 0));
            assert_eq!(
                solver.best.weight,
                solver.weight_of(&by_table),
                "seed {seed}"
            );
            assert!(leaves_no_circle(10, &arrows, |arrow| solver.best.is_cut[arrow]));
        }
    }

    #[test]
    fn with_too_little_effort_a_cut_still_works_and_is_not_called_the_lightest() {
        let arrows = random_arrows(1, 60, 30, 1);
        for effort in [0, 1000, 100_000] {
            let cut = lightest_cut(&mut Network::new(arrows.iter().copied()), effort);
            assert!(leaves_no_circle(60, &arrows, |arrow| cut.is_cut[arrow]));
            assert!(cut.at_least < cut.weight && cut.weight < arrows.len() / 2);
        }
    }
}
