//! Drawings, as SVG with no styles of its own. Each box is a link.

pub(crate) mod layers;
pub(crate) mod neighbourhood;
mod routing;
mod shapes;

pub(crate) use shapes::Node;
