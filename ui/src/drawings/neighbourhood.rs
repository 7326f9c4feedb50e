//! One symbol in the middle, with what uses it on the left and what it calls on the right.

use maud::{Markup, html};

use super::shapes::{Node, Place, canvas, curve, node};

const BOX_WIDTH: f64 = 236.0;
const BOX_HEIGHT: f64 = 46.0;
const GAP: f64 = 8.0;
const GAP_BETWEEN_COLUMNS: f64 = 96.0;
const MARGIN: f64 = 12.0;

/// A side with more entries is drawn by folder, so that a hub stays readable.
pub(crate) const MOST_BOXES: usize = 7;
/// How many characters fit into a box's label, and into its detail.
pub(crate) const LABEL_LENGTH: usize = 28;
pub(crate) const DETAIL_LENGTH: usize = 36;

pub(crate) fn draw(users: &[Node], subject: &Node, callees: &[Node]) -> Markup {
    let span_of = |count: usize| count as f64 * (BOX_HEIGHT + GAP) - GAP;
    let height = 2.0 * MARGIN + span_of(users.len().max(callees.len()).max(1));
    let columns: Vec<_> = [users, std::slice::from_ref(subject), callees]
        .into_iter()
        .filter(|nodes| !nodes.is_empty())
        .collect();
    let mut placed = Vec::new();
    for (column, nodes) in columns.iter().enumerate() {
        let top = (height - span_of(nodes.len())) / 2.0;
        for (row, one) in nodes.iter().enumerate() {
            let place = Place {
                x: MARGIN + column as f64 * (BOX_WIDTH + GAP_BETWEEN_COLUMNS),
                y: top + row as f64 * (BOX_HEIGHT + GAP),
                width: BOX_WIDTH,
                height: BOX_HEIGHT,
            };
            placed.push((one, place));
        }
    }
    let middle = users.len();
    let arriving = (0..middle).map(|user| (user, middle));
    let leaving = (middle + 1..placed.len()).map(|callee| (middle, callee));
    let content = html! {
        @for (from, to) in arriving.chain(leaving) {
            path.edge d=(path_of(placed[from].1, placed[to].1)) stroke-width="1.3" data-from=(from) data-to=(to) {}
        }
        @for (number, (one, place)) in placed.iter().enumerate() { (node(one, number, *place)) }
    };
    let width = columns.len() as f64 * (BOX_WIDTH + GAP_BETWEEN_COLUMNS) - GAP_BETWEEN_COLUMNS;
    canvas(
        "What uses it, and what it calls",
        width + 2.0 * MARGIN,
        height,
        &content,
    )
}

fn path_of(from: Place, to: Place) -> String {
    let start = (from.x + from.width, from.y + from.height / 2.0);
    let end = (to.x, to.y + to.height / 2.0);
    let halfway = f64::midpoint(start.0, end.0);
    curve([start, (halfway, start.1), (halfway, end.1), end])
}
