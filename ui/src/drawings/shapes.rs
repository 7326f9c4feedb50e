//! The boxes and curves that every drawing is made of.

use maud::{Markup, html};

use crate::parts::text::text;

/// A box of a drawing.
#[derive(Clone, Default)]
pub(crate) struct Node {
    /// This and the detail must be short enough for the box.
    pub label: String,
    pub detail: String,
    /// All that the label leaves out.
    pub tooltip: String,
    pub link: String,
    /// A class that colours it.
    pub tone: &'static str,
    /// How much of a bar along its foot is filled, from 0 to 1.
    pub share: Option<f64>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Place {
    pub fn middle(self) -> f64 {
        self.x + self.width / 2.0
    }
}

/// A number with no more digits than a screen can show.
pub(super) fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// `node` at `place`. The script knows it by its `number`.
pub(super) fn node(node: &Node, number: usize, place: Place) -> Markup {
    const INSET: f64 = 12.0;
    let Place {
        x,
        y,
        width,
        height,
    } = place;
    let left = rounded(x + INSET);
    html! {
        a.node.(node.tone) href=(node.link) data-node=(number) {
            title { (text(&node.tooltip)) }
            rect.box x=(rounded(x)) y=(y) width=(width) height=(height) rx="9" {}
            text.label x=(left) y=(y + 21.0) { (node.label) }
            text.detail x=(left) y=(y + 37.0) { (node.detail) }
            @if let Some(share) = node.share {
                @let room = width - 2.0 * INSET;
                @let top = y + height - 11.0;
                rect.track x=(left) y=(top) width=(room) height="3" rx="1.5" {}
                rect.bar x=(left) y=(top) width=(rounded(room * share.clamp(0.0, 1.0))) height="3" rx="1.5" {}
            }
        }
    }
}

pub(super) type Point = (f64, f64);

/// A curve through its start, two control points and its end.
pub(super) fn curve([(x, y), rest @ ..]: [Point; 4]) -> String {
    format!("M{} {}{}", rounded(x), rounded(y), curve_on(rest))
}

/// The same from where a path has come to.
pub(super) fn curve_on(points: [Point; 3]) -> String {
    let points = points.map(|(x, y)| format!("{} {}", rounded(x), rounded(y)));
    format!("C{}", points.join(" "))
}

/// A drawing of this size. In a narrow window it scrolls, because smaller text could not be read.
pub(super) fn canvas(label: &str, width: f64, height: f64, content: &Markup) -> Markup {
    html! {
        div.drawing tabindex="0" role="group" aria-label=(label) {
            svg viewBox={ "0 0 " (width) " " (height) } width=(width) height=(height) {
                defs {
                    @for name in ["arrow", "arrow-lit", "arrow-upward"] {
                        marker id=(name) viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8"
                            markerUnits="userSpaceOnUse" orient="auto" { path d="M0 0.5L8 4L0 7.5z" {} }
                    }
                }
                (content)
            }
        }
    }
}
