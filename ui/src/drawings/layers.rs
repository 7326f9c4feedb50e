//! Boxes in rows, with arrows from each to those that it depends on.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::shapes::{Node, Place, canvas, curve, node};

const BOX_WIDTH: f64 = 164.0;
const BOX_HEIGHT: f64 = 56.0;
const GAP: f64 = 16.0;
const GAP_BETWEEN_LAYERS: f64 = 40.0;
const MARGIN: f64 = 16.0;
const BOXES_PER_ROW: usize = 6;
/// Each sweep moves the boxes of a row towards those that they are joined to.
const SWEEPS: usize = 4;

/// How many characters fit into a box's label, and into its detail.
pub(crate) const LABEL_LENGTH: usize = 19;
pub(crate) const DETAIL_LENGTH: usize = 25;

/// An arrow between two boxes, given by their positions.
pub(crate) struct Arrow {
    pub from: usize,
    pub to: usize,
    /// How much it stands for, from 0 to 1.
    pub weight: f64,
    /// If not, it shows only while one of its boxes is pointed at or has the focus.
    pub is_shown: bool,
    /// Whether it runs against the layers.
    pub is_upward: bool,
}

/// `nodes`, each with its layer. The highest layer is at the top.
pub(crate) fn draw(label: &str, nodes: &[(Node, usize)], arrows: &[Arrow]) -> Markup {
    let layers: BTreeSet<_> = nodes.iter().map(|(_, layer)| *layer).collect();
    let in_layer = |layer: &usize| (0..nodes.len()).filter(|at| nodes[*at].1 == *layer).collect();
    let mut rows: Vec<Vec<usize>> = layers.iter().rev().map(in_layer).collect();
    let widest = rows.iter().map(Vec::len).max().unwrap_or(1).min(BOXES_PER_ROW);
    let width = 2.0 * MARGIN + row_width(widest);
    let mut places = vec![Place::default(); nodes.len()];
    let mut height = arrange(&rows, width, &mut places);
    for _ in 0..SWEEPS {
        for position in 0..rows.len() {
            let pull = |node: usize| pull_on(node, arrows, &places);
            // Rows that wrap keep their members, so the first ones stay in the first row.
            for row in rows[position].chunks_mut(BOXES_PER_ROW) {
                row.sort_by(|left, right| pull(*left).total_cmp(&pull(*right)));
            }
            height = arrange(&rows, width, &mut places);
        }
    }
    let content = html! {
        @for arrow in arrows {
            path.edge.upward[arrow.is_upward].quiet[!arrow.is_shown]
                d=(path_of(places[arrow.from], places[arrow.to]))
                stroke-width=(format!("{:.1}", 1.0 + 2.0 * arrow.weight))
                data-from=(arrow.from) data-to=(arrow.to) {}
        }
        @for number in rows.iter().flatten() { (node(&nodes[*number].0, *number, places[*number])) }
    };
    canvas(label, width, height, &content)
}

fn row_width(count: usize) -> f64 {
    count as f64 * (BOX_WIDTH + GAP) - GAP
}

/// Gives each box its place, and returns the height of them all.
fn arrange(rows: &[Vec<usize>], width: f64, places: &mut [Place]) -> f64 {
    let mut top = MARGIN;
    let mut bottom = top;
    for layer in rows {
        for row in layer.chunks(BOXES_PER_ROW) {
            let left = (width - row_width(row.len())) / 2.0;
            for (column, node) in row.iter().enumerate() {
                places[*node] = Place {
                    x: left + column as f64 * (BOX_WIDTH + GAP),
                    y: top,
                    width: BOX_WIDTH,
                    height: BOX_HEIGHT,
                };
            }
            bottom = top + BOX_HEIGHT;
            top = bottom + GAP;
        }
        top = bottom + GAP_BETWEEN_LAYERS;
    }
    bottom + MARGIN
}

/// The mean of the middles of `node` and of the boxes that a shown arrow joins it to.
fn pull_on(node: usize, arrows: &[Arrow], places: &[Place]) -> f64 {
    let mut middles = vec![places[node].middle()];
    for arrow in arrows.iter().filter(|arrow| arrow.is_shown) {
        if arrow.from == node {
            middles.push(places[arrow.to].middle());
        } else if arrow.to == node {
            middles.push(places[arrow.from].middle());
        }
    }
    middles.iter().sum::<f64>() / middles.len() as f64
}

fn path_of(from: Place, to: Place) -> String {
    // Arrows leave and arrive on the side that faces the other box, so that they don't pile up.
    let lean = ((to.middle() - from.middle()) / 9.0).clamp(-60.0, 60.0);
    let start_x = from.middle() + lean;
    let end_x = to.middle() - lean;
    let (start_y, end_y, leaving, arriving) = if to.y > from.y {
        let reach = (to.y - from.y - from.height) / 2.0;
        (from.y + from.height, to.y, reach, -reach)
    } else if to.y < from.y {
        let reach = (from.y - to.y - to.height) / 2.0;
        (from.y, to.y + to.height, -reach, reach)
    } else {
        (from.y + from.height, to.y + to.height, GAP, GAP)
    };
    curve([
        (start_x, start_y),
        (start_x, start_y + leaving),
        (end_x, end_y + arriving),
        (end_x, end_y),
    ])
}
