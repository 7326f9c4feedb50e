//! How parts depend on each other, and the layers that follow from it.
//!
//! Real parts use each other in circles. The fewest uses that explain those are called upward, and
//! the rest decide the layers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graph::paths::{file_name, folder_of};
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

pub(super) struct Layers {
    /// Each piece's layer, unless it is set apart.
    pub of_pieces: Vec<Option<usize>>,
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
        let arrows = arrows_between(code, area, pieces, links)?;
        let mut is_upward = vec![false; arrows.len()];
        for tangle in tangles(pieces.len(), &arrows) {
            let mut network = Network::new(tangle.iter().map(|position| arrows[*position]));
            let cut = lightest_cut(&mut network, EFFORT);
            for (position, is_cut) in tangle.into_iter().zip(cut.is_cut) {
                is_upward[position] = is_cut;
            }
        }
        let downward = arrows
            .iter()
            .zip(&is_upward)
            .filter(|(_, is_upward)| !**is_upward);
        let heights = heights(
            pieces.len(),
            &Vec::from_iter(downward.map(|(arrow, _)| *arrow)),
        );

        let mut dependencies = Vec::from_iter(arrows.iter().map(|arrow| Dependency {
            from: pieces[arrow.from].path.to_owned(),
            to: pieces[arrow.to].path.to_owned(),
            count: arrow.weight,
            is_upward: heights[arrow.from] <= heights[arrow.to],
        }));
        dependencies.sort_by_key(|dependency| Reverse(dependency.count));
        let layer =
            |(piece, height): (&Piece<'_>, usize)| (piece.role == area.role).then_some(height);
        Ok(Self {
            of_pieces: pieces.iter().zip(heights).map(layer).collect(),
            dependencies,
        })
    }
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

/// An arrow weighs as many as the pairs of files of which one depends on the other.
fn arrows_between(
    code: &Reader<'_>,
    area: &Area<'_>,
    pieces: &[Piece<'_>],
    links: &[FileLinks],
) -> Result<Vec<Arrow>> {
    let files = area.roles.files();
    let mut piece_of = vec![None; files.len()];
    for (position, piece) in pieces.iter().enumerate() {
        if piece.role == area.role {
            for file in &piece.files {
                piece_of[*file] = Some(position);
            }
        }
    }
    let mut weights = BTreeMap::<_, usize>::new();
    for file in links {
        let Some(from) = piece_of[file.from] else {
            continue;
        };
        for link in &file.links {
            if let Some(to) = piece_of[link.to]
                && to != from
                && is_dependency(code, &files[file.from], &files[link.to], link)?
            {
                *weights.entry((from, to)).or_default() += 1;
            }
        }
    }
    let arrows = weights.into_iter();
    Ok(arrows
        .map(|((from, to), weight)| Arrow { from, to, weight })
        .collect())
}

fn is_dependency(code: &Reader<'_>, from: &File, to: &File, link: &Link) -> Result<bool> {
    if link.uses > 0 {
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
