//! Boxes in rows, with arrows from each to those that it depends on.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::routing::{self, Row};
use super::shapes::{Node, Place, canvas, node};

const BOX_WIDTH: f64 = 168.0;
const BOX_HEIGHT: f64 = 56.0;
const GAP: f64 = 22.0;
const GAP_BETWEEN_ROWS: f64 = 36.0;
const MARGIN: f64 = 24.0;
const BOXES_PER_ROW: usize = 6;
/// A drawing with no longer rows leaves room for a list beside it.
const BOXES_PER_NARROW_ROW: usize = 3;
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

/// Boxes in layers, and the arrows between them.
pub(crate) struct Layered {
    nodes: Vec<Node>,
    arrows: Vec<Arrow>,
    /// The positions of the boxes in each row, from the top.
    rows: Vec<Vec<usize>>,
}

impl Layered {
    /// Each of `nodes` comes with its layer. The highest layer is at the top.
    pub fn new(nodes: Vec<(Node, usize)>, arrows: Vec<Arrow>) -> Self {
        let (nodes, layer_of): (Vec<_>, Vec<_>) = nodes.into_iter().unzip();
        let mut layers = Vec::new();
        for layer in BTreeSet::from_iter(&layer_of).into_iter().rev() {
            let members = (0..nodes.len()).filter(|node| layer_of[*node] == *layer);
            let mut members: Vec<_> = members.collect();
            // If the layer wraps, each box is then in the row that its arrows are nearest to.
            members.sort_by_key(|node| {
                let shown = || arrows.iter().filter(|arrow| arrow.is_shown);
                let has_leaving = shown().any(|arrow| arrow.from == *node);
                let has_arriving = shown().any(|arrow| arrow.to == *node);
                (has_leaving, !has_arriving)
            });
            layers.push(members);
        }
        // One long layer, such as the lowest, should not make a deep drawing wide and empty.
        let long_layers = layers
            .iter()
            .filter(|layer| layer.len() > BOXES_PER_NARROW_ROW);
        let is_deep = nodes.len() <= 2 * layers.len() && long_layers.count() <= 1;
        let length = if is_deep {
            BOXES_PER_NARROW_ROW
        } else {
            BOXES_PER_ROW
        };
        let rows = layers.iter().flat_map(|layer| layer.chunks(length));
        let rows = rows.map(<[usize]>::to_vec).collect();
        let mut layered = Self {
            nodes,
            arrows,
            rows,
        };
        layered.untangle();
        layered
    }

    pub fn is_narrow(&self) -> bool {
        self.longest_row() <= BOXES_PER_NARROW_ROW
    }

    pub fn draw(&self, label: &str) -> Markup {
        let places = self.places();
        let boxes_of = |row: &Vec<usize>| Row(row.iter().map(|node| places[*node]).collect());
        let rows: Vec<_> = self.rows.iter().map(boxes_of).collect();
        let content = html! {
            @for arrow in &self.arrows {
                path.edge.upward[arrow.is_upward].quiet[!arrow.is_shown]
                    d=(routing::path(places[arrow.from], places[arrow.to], &rows, GAP))
                    stroke-width=(format!("{:.1}", 1.0 + 1.5 * arrow.weight))
                    data-from=(arrow.from) data-to=(arrow.to) {}
            }
            @for number in self.rows.iter().flatten() {
                (node(&self.nodes[*number], *number, places[*number]))
            }
        };
        let height = top_of(self.rows.len()) - GAP_BETWEEN_ROWS + MARGIN;
        canvas(label, self.width(), height, &content)
    }

    fn longest_row(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or(1)
    }

    fn width(&self) -> f64 {
        2.0 * MARGIN + row_width(self.longest_row())
    }

    /// The place of each box. Every row is centred.
    fn places(&self) -> Vec<Place> {
        let mut places = vec![Place::default(); self.nodes.len()];
        for (number, row) in self.rows.iter().enumerate() {
            let left = (self.width() - row_width(row.len())) / 2.0;
            for (column, node) in row.iter().enumerate() {
                places[*node] = Place {
                    x: left + column as f64 * (BOX_WIDTH + GAP),
                    y: top_of(number),
                    width: BOX_WIDTH,
                    height: BOX_HEIGHT,
                };
            }
        }
        places
    }

    fn untangle(&mut self) {
        for _ in 0..SWEEPS {
            for number in 0..self.rows.len() {
                let places = self.places();
                let pull = |node: usize| pull_on(node, &self.arrows, &places);
                self.rows[number].sort_by(|left, right| pull(*left).total_cmp(&pull(*right)));
            }
        }
    }
}

fn row_width(count: usize) -> f64 {
    count as f64 * (BOX_WIDTH + GAP) - GAP
}

fn top_of(row: usize) -> f64 {
    MARGIN + row as f64 * (BOX_HEIGHT + GAP_BETWEEN_ROWS)
}

/// The mean of the middles of the boxes that a shown arrow joins `node` to, or else its own.
fn pull_on(node: usize, arrows: &[Arrow], places: &[Place]) -> f64 {
    let mut middles = Vec::new();
    for arrow in arrows.iter().filter(|arrow| arrow.is_shown) {
        if arrow.from == node {
            middles.push(places[arrow.to].middle());
        } else if arrow.to == node {
            middles.push(places[arrow.from].middle());
        }
    }
    if middles.is_empty() {
        return places[node].middle();
    }
    middles.iter().sum::<f64>() / middles.len() as f64
}
