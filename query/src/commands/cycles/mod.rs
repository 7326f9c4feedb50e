//! `cycles`.

mod imports;
mod report;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use graph::ImportKind;
use schemars::JsonSchema;
use serde::Deserialize;

pub use report::{CutImport, Cycle, Cycles, LeftOut, Timing};

use crate::code::Reader;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::Matches;
use crate::roles::Roles;
use crate::structure::{Area, Arrow, Network, lightest_cut, note_gaps};
use crate::unavailable::Unavailable;
use imports::{Grain, Import, Imports};

/// How many steps each stage of the search for one cycle's cut may take.
const EFFORT: usize = 4_000_000;

/// List circles of imports, each with the fewest imports to cut
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct CyclesCommand {
    /// Only circles within this folder, given by its path or the end of it
    pub path: Option<String>,
    /// Find circles between the parts that `overview` shows, not between files
    #[arg(long)]
    pub parts: bool,
    /// Find circles between folders, such as Java's packages, not between files
    #[arg(long)]
    pub folders: bool,
    /// Count imports of types alone too
    #[arg(long)]
    pub types: bool,
    /// Count imports inside functions, and dynamic ones, too
    #[arg(long)]
    pub deferred: bool,
    /// Count tests, vendored and generated files too
    #[arg(long)]
    pub all_files: bool,
}

impl CommandDefinition for CyclesCommand {
    const NAME: &'static str = "cycles";
    const OFFERED: Offered = Offered::Http;
    type Output = Cycles;

    fn check_limits(&self) -> Checked {
        if self.parts && self.folders {
            return Err(Unavailable::usage(
                "--parts and --folders are two ways to group files",
                "give one of them",
            ));
        }
        limits::text("path", self.path.as_deref().unwrap_or_default())
    }

    fn run(&self, context: &Context<'_>) -> Result<Cycles> {
        let code = context.code()?;
        let roles = Roles::read(&code)?;
        let area = Area::named(&code, &roles, self.path.as_deref())?;
        let files = if self.all_files {
            area.files.clone()
        } else {
            area.main_files()
        };
        note_gaps(&code, &area, &files)?;

        let mut imports = Imports::in_circles(&code, &area, &files, self.grain())?;
        let mut left_out = LeftOut::default();
        imports.all.retain(|import| match import.kind {
            ImportKind::Types if !self.types => {
                left_out.types += 1;
                false
            }
            ImportKind::Deferred if !self.deferred => {
                left_out.deferred += 1;
                false
            }
            _ => true,
        });
        let mut tangles = imports.tangles();
        tangles.sort_by_cached_key(|tangle| {
            let members = members_of(&imports, tangle);
            (Reverse(members.len()), members)
        });
        let describe = |tangle: &Vec<&Import>| self.describe(&code, &roles, &imports, tangle);
        let list = code.page.cut(tangles);
        let list = list.convert(|page| page.iter().map(describe).collect::<Result<_>>())?;
        Ok(Cycles {
            matches: Matches {
                list,
                suggestions: area.suggestions.clone(),
            },
            left_out,
        })
    }
}

/// The paths of the nodes that `tangle` joins, sorted.
fn members_of(imports: &Imports<'_>, tangle: &[&Import]) -> Vec<String> {
    let paths: BTreeSet<_> = tangle
        .iter()
        .map(|import| imports.nodes[import.from_node])
        .collect();
    paths.into_iter().map(str::to_owned).collect()
}

impl CyclesCommand {
    fn grain(&self) -> Grain {
        if self.parts {
            Grain::Parts
        } else if self.folders {
            Grain::Folders
        } else {
            Grain::Files
        }
    }

    fn describe(
        &self,
        code: &Reader<'_>,
        roles: &Roles,
        imports: &Imports<'_>,
        tangle: &[&Import],
    ) -> Result<Cycle> {
        let mut by_ends = BTreeMap::<_, Vec<&Import>>::new();
        for import in tangle {
            by_ends
                .entry((import.from_node, import.to_node))
                .or_default()
                .push(import);
        }
        // Of two cuts that are equally small, the one with fewer uses is the easier to make.
        let mut bundles = Vec::from_iter(by_ends.into_values());
        bundles
            .sort_by_key(|bundle| Reverse(bundle.iter().map(|import| import.uses).sum::<usize>()));
        let mut network = Network::new(bundles.iter().map(|bundle| Arrow {
            from: bundle[0].from_node,
            to: bundle[0].to_node,
            weight: bundle.len(),
        }));
        let cut = lightest_cut(&mut network, EFFORT);

        let mut chosen = Vec::new();
        for position in (0..bundles.len()).filter(|position| cut.is_cut[*position]) {
            let way_back = network.way_back(position, |other| !cut.is_cut[other]);
            let arrows = std::iter::once(position).chain(way_back.unwrap_or_default());
            let start_of = |arrow: usize| imports.nodes[bundles[arrow][0].from_node].to_owned();
            let circle: Vec<_> = arrows.map(start_of).collect();
            chosen.extend(
                bundles[position]
                    .iter()
                    .map(|import| (*import, circle.clone())),
            );
        }
        chosen.sort_by_key(|(import, _)| (import.from, import.line, import.to));

        let path_of = |import: &Import| &roles.files()[import.from].path;
        let paths = || chosen.iter().map(|(import, _)| path_of(import));
        let marks = code.files(paths())?;
        let sources = code.sources(paths())?;
        let mut cut_imports = Vec::new();
        for (import, circle) in chosen {
            cut_imports.push(CutImport {
                mark: marks.mark(path_of(import))?,
                line: import.line,
                text: sources.line(path_of(import), import.line),
                to: imports::imported_path(roles, import).to_owned(),
                timing: Timing::of(import.kind),
                circle,
            });
        }
        let files: BTreeSet<_> = tangle.iter().map(|import| path_of(import)).collect();
        Ok(Cycle {
            members: members_of(imports, tangle),
            stale: files
                .iter()
                .any(|path| code.healed.change_of(path).is_some()),
            files: files.into_iter().map(ToString::to_string).collect(),
            import_count: tangle.len(),
            cut: cut_imports,
            is_fewest: cut.at_least == cut.weight,
            at_least: cut.at_least,
            repo: None,
        })
    }
}
