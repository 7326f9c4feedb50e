//! How parts depend on each other, and the layers that follow from it.
//!
//! Real parts use each other in circles. The fewest uses that explain those are called upward, and
//! the rest decide the layers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graph::paths::{extension, file_name, folder_of};
use graph::{File, ImportKind};

use super::report::Dependency;
use crate::code::Reader;
use crate::failure::Result;
use crate::structure::{
    Area, Arrow, FileLinks, Link, Network, Piece, bottom_up, is_inside_module, lightest_cut,
    needs_imports, tangles,
};

/// Layers need a good cut, and no proof that it is the best.
const EFFORT: usize = 200_000;
/// A tangle gives nearly each part a height of its own, and so many layers would say nothing.
const MOST_LAYERS: usize = 7;

pub(super) struct Layers {
    /// Each piece's layer, unless it is set apart.
    pub of_pieces: Vec<Option<usize>>,
    /// For each piece, the longest chain of dependencies below it. This orders a layer.
    pub heights: Vec<usize>,
    /// The strongest come first.
    pub dependencies: Vec<Dependency>,
}

impl Layers {
    pub fn of(
        code: &Reader<'_>,
        area: &Area<'_>,
        pieces: &[Piece<'_>],
        links: &[FileLinks],
    ) -> Result<Self> {
        let mut counted = arrows_between(code, area, pieces, links)?;
        counted.sort_by_key(|(arrow, count)| Reverse((*count, arrow.weight)));
        let arrows: Vec<_> = counted.iter().map(|(arrow, _)| *arrow).collect();
        let heights = heights(pieces.len(), &without_circles(pieces.len(), &arrows));
        let layers = layers_of_heights(&heights, &arrows);

        let dependency = |(arrow, count): (Arrow, usize)| Dependency {
            from: pieces[arrow.from].path.to_owned(),
            to: pieces[arrow.to].path.to_owned(),
            count,
            is_upward: heights[arrow.from] <= heights[arrow.to],
        };
        let layer = |(piece, height): (&Piece<'_>, &usize)| {
            (piece.role == area.role).then_some(layers[*height])
        };
        Ok(Self {
            of_pieces: pieces.iter().zip(&heights).map(layer).collect(),
            dependencies: counted.into_iter().map(dependency).collect(),
            heights,
        })
    }
}

/// The `arrows` that are left when the lightest that close circles are gone.
fn without_circles(node_count: usize, arrows: &[Arrow]) -> Vec<Arrow> {
    let mut kept: Vec<_> = arrows.iter().copied().map(Some).collect();
    for tangle in tangles(node_count, arrows) {
        let mut network = Network::new(tangle.iter().map(|position| arrows[*position]));
        let cut = lightest_cut(&mut network, EFFORT);
        for (position, is_cut) in tangle.into_iter().zip(cut.is_cut) {
            if is_cut {
                kept[position] = None;
            }
        }
    }
    kept.into_iter().flatten().collect()
}

/// The layer of each height. While there are too many, the two neighbours whose order has the
/// least evidence become one. The lowest stays alone, so that it depends on nothing.
fn layers_of_heights(heights: &[usize], arrows: &[Arrow]) -> Vec<usize> {
    let top = heights.iter().copied().max().unwrap_or(0);
    let mut layers = Vec::from_iter(0..=top);
    while layers[top] >= MOST_LAYERS {
        let mut sizes = vec![0; layers[top] + 1];
        for height in heights {
            sizes[layers[*height]] += 1;
        }
        // For each layer, how much more the next one uses it than it uses that.
        let mut evidence = vec![0; sizes.len()];
        for arrow in arrows {
            let from = layers[heights[arrow.from]];
            let to = layers[heights[arrow.to]];
            if from == to + 1 {
                evidence[to] += arrow.weight.cast_signed();
            } else if to == from + 1 {
                evidence[from] -= arrow.weight.cast_signed();
            }
        }
        let cost = |lower: &usize| evidence[*lower].max(1) * (sizes[*lower] + sizes[lower + 1]);
        let lower = (1..layers[top]).min_by_key(cost).unwrap_or(1);
        for layer in layers.iter_mut().filter(|layer| **layer > lower) {
            *layer -= 1;
        }
    }
    layers
}

/// For each node, the length of the longest way down from it. The `arrows` form no circle.
fn heights(node_count: usize, arrows: &[Arrow]) -> Vec<usize> {
    let mut below = vec![Vec::new(); node_count];
    for arrow in arrows {
        below[arrow.from].push(arrow.to);
    }
    let mut heights = vec![0; node_count];
    for node in bottom_up(node_count, arrows.iter().copied())
        .into_iter()
        .flatten()
    {
        heights[node] = below[node]
            .iter()
            .map(|to| heights[*to] + 1)
            .max()
            .unwrap_or(0);
    }
    heights
}

/// Each arrow, with the number of pairs of files behind it. A pair with many uses weighs more.
fn arrows_between(
    code: &Reader<'_>,
    area: &Area<'_>,
    pieces: &[Piece<'_>],
    links: &[FileLinks],
) -> Result<Vec<(Arrow, usize)>> {
    let files = area.roles.files();
    let mut piece_of = vec![None; files.len()];
    for (position, piece) in pieces.iter().enumerate() {
        if piece.role == area.role {
            for file in &piece.files {
                piece_of[*file] = Some(position);
            }
        }
    }
    let mut weights = BTreeMap::<_, (usize, usize)>::new();
    for file in links {
        let Some(from) = piece_of[file.from] else {
            continue;
        };
        for link in &file.links {
            if let Some(to) = piece_of[link.to]
                && to != from
                && is_dependency(code, &files[file.from], &files[link.to], link)?
            {
                let (weight, count) = weights.entry((from, to)).or_default();
                *weight += 2 + (1 + link.uses).ilog2() as usize;
                *count += 1;
            }
        }
    }
    let arrows = weights.into_iter();
    Ok(arrows
        .map(|((from, to), (weight, count))| (Arrow { from, to, weight }, count))
        .collect())
}

fn is_dependency(code: &Reader<'_>, from: &File, to: &File, link: &Link) -> Result<bool> {
    // A header only promises what a source file defines.
    let is_promise = matches!(extension(&from.path), "h" | "hh" | "hpp" | "hxx")
        && matches!(extension(&to.path), "c" | "cc" | "cpp" | "cxx");
    if link.uses > 0 && !is_promise {
        return Ok(true);
    }
    if link.import_lines.is_empty() {
        return Ok(false);
    }
    if !needs_imports(&from.language) {
        // A crate may do no more with another than to hand its names on.
        return Ok(file_name(&to.path) == "lib.rs" && !is_inside_module(&from.path, &to.path));
    }
    let is_own_package =
        file_name(&to.path) == "__init__.py" && from.path.starts_with(folder_of(&to.path));
    if !is_own_package {
        return Ok(true);
    }
    // `from . import sibling` needs nothing of the package itself.
    let mut passing = code.store()?.special_imports(&from.path)?;
    passing.retain(|import| import.path == to.path && import.kind == ImportKind::Structural);
    Ok(passing.len() < link.import_lines.len())
}
