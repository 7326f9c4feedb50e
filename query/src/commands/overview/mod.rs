//! `overview`.

mod entrances;
mod hubs;
mod layers;
mod report;
mod summary;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

pub use crate::roles::Role;
pub use report::{Dependency, EntryPoint, Hub, Overview, Part, Share};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::diagram::drawn;
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::options::Drawing;
use crate::page::{List, Page};
use crate::roles::Roles;
use crate::structure::{Area, Piece, divide, note_gaps, read_links};
use hubs::Users;
use layers::Layers;
use summary::Summaries;

/// So many main parts fit on two screens beside the rest.
const MAIN_PARTS: usize = 24;
const PARTS_SET_APART: usize = 8;
const MOST_CONTENTS: usize = 6;

/// Show the parts of the repository or of a folder, their layers, entry points and most used symbols
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct OverviewCommand {
    /// A folder or file, by its path or the end of it [default: the whole repository]
    pub path: Option<String>,
    /// How to write it
    #[arg(long, default_value = "text")]
    pub format: Drawing,
}

impl OverviewCommand {
    /// Asks for the overview of the folder or file at `path`, or else of the repository.
    pub fn new(path: Option<String>) -> Self {
        Self {
            path,
            format: Drawing::Text,
        }
    }
}

impl CommandDefinition for OverviewCommand {
    const NAME: &'static str = "overview";
    const OFFERED: Offered = Offered::Tool(
        "Start here in an unfamiliar repository: its parts in layers, what each is, the entry \
         points and the most used symbols. Give a part's path to look inside it.",
    );
    type Output = Overview;

    fn check_limits(&self) -> Checked {
        limits::text("path", self.path.as_deref().unwrap_or_default())
    }

    fn run(&self, context: &Context<'_>) -> Result<Overview> {
        let code = context.code()?;
        let roles = Roles::read(&code)?;
        let area = Area::named(&code, &roles, self.path.as_deref())?;
        let main_files = area.main_files();
        note_gaps(&code, &area, &main_files)?;

        let pieces = page_of(&area, divide(&area), code.page);
        let mut is_main = vec![false; roles.files().len()];
        for file in &main_files {
            is_main[*file] = true;
        }
        // A symbol's users may be anywhere in the repository.
        let users =
            (0..is_main.len()).filter(|file| is_main[*file] || roles.at(*file) == Role::Own);
        let links = read_links(&code, &roles, &Vec::from_iter(users), |file| is_main[file])?;
        let layers = Layers::of(&code, &area, &pieces.results, &links)?;
        let users = Users::count(&links);

        let summaries = Summaries::new(&code, &area);
        let summary = summaries.of_area(&main_files, &pieces.results)?;
        let mut ranked = Vec::new();
        for (position, piece) in pieces.results.iter().enumerate() {
            let mut part = part_of(&area, piece, layers.of_pieces[position]);
            if piece.role == area.role {
                part.symbols = users.most_used_in(&piece.files);
                part.summary = summaries.of_piece(piece)?;
            }
            ranked.push(((part.layer, layers.heights[position], part.lines), part));
        }
        ranked.sort_by_key(|(rank, _)| Reverse(*rank));
        let parts: Vec<_> = ranked.into_iter().map(|(_, part)| part).collect();
        let entry_points = entrances::of(&code, &area)?;
        Ok(Overview {
            diagram: diagram_of(self.format, &parts, &layers.dependencies),
            summary,
            shares: shares_of(&area),
            parts,
            part_count: pieces.total,
            dependencies: layers.dependencies,
            entry_points: entry_points.results,
            entry_point_count: entry_points.total,
            hubs: users.hubs(&code, &roles)?,
            path: area.path.clone(),
            suggestions: area.suggestions.clone(),
        })
    }
}

/// One page of `pieces`. The first has the largest of both the main parts and the others.
fn page_of<'a>(area: &Area<'_>, mut pieces: Vec<Piece<'a>>, page: Page) -> List<Piece<'a>> {
    // A folder says more of a repository's shape than a file of its size does.
    pieces.sort_by_key(|piece| Reverse(piece.lines * if piece.is_file { 1 } else { 4 }));
    let (mut main, mut apart): (Vec<_>, Vec<_>) = pieces
        .into_iter()
        .partition(|piece| piece.role == area.role);
    let more_main = main.split_off(main.len().min(MAIN_PARTS));
    let more_apart = apart.split_off(apart.len().min(PARTS_SET_APART));
    let page = page.by_default((main.len() + apart.len()).max(1));
    let all = [main, apart, more_main, more_apart].into_iter().flatten();
    page.cut(all.collect())
}

fn part_of(area: &Area<'_>, piece: &Piece<'_>, layer: Option<usize>) -> Part {
    let mut contents = Vec::new();
    if !piece.is_file {
        contents = piece.contents(area);
        contents.truncate(MOST_CONTENTS);
    }
    Part {
        path: piece.path.to_owned(),
        name: piece.name.clone(),
        is_file: piece.is_file,
        role: piece.role,
        layer,
        files: piece.files.len(),
        lines: piece.lines,
        language: languages_of(area.roles, &piece.files)
            .into_iter()
            .next()
            .unwrap_or_default(),
        summary: None,
        contents,
        symbols: Vec::new(),
    }
}

/// The languages that have a twentieth of the lines of `files`, the most written first.
fn languages_of(roles: &Roles, files: &[usize]) -> Vec<String> {
    let mut lines = BTreeMap::<&str, usize>::new();
    for file in files.iter().map(|file| &roles.files()[*file]) {
        *lines.entry(&file.language).or_default() += file.line_count as usize;
    }
    let total: usize = lines.values().sum();
    let mut languages = Vec::from_iter(lines);
    languages.retain(|(_, lines)| lines * 20 >= total);
    languages.sort_by_key(|(_, lines)| Reverse(*lines));
    languages
        .into_iter()
        .map(|(language, _)| language.to_owned())
        .collect()
}

fn shares_of(area: &Area<'_>) -> Vec<Share> {
    let mut by_role = BTreeMap::<_, Vec<usize>>::new();
    for &file in &area.files {
        let role = area.roles.at(file);
        by_role
            .entry((role != area.role, role))
            .or_default()
            .push(file);
    }
    let mut shares = Vec::new();
    for ((_, role), files) in by_role {
        let lines = files
            .iter()
            .map(|file| area.roles.files()[*file].line_count as usize);
        shares.push(Share {
            role,
            files: files.len(),
            lines: lines.sum(),
            languages: languages_of(area.roles, &files),
        });
    }
    shares
}

/// The parts that are in layers, with an arrow for each dependency. `None` for plain text.
fn diagram_of(format: Drawing, parts: &[Part], dependencies: &[Dependency]) -> Option<String> {
    if format == Drawing::Text {
        return None;
    }
    let parts: Vec<_> = parts.iter().filter(|part| part.layer.is_some()).collect();
    let positions: BTreeMap<_, _> = parts.iter().map(|part| &part.path).zip(0..).collect();
    let mut arrows = Vec::new();
    for dependency in dependencies {
        let direction = if dependency.is_upward { " upward" } else { "" };
        let label = format!("{}{direction}", dependency.count);
        arrows.push((
            *positions.get(&dependency.from)?,
            *positions.get(&dependency.to)?,
            label,
        ));
    }
    let labels = parts.iter().map(|part| part.name.clone());
    let arrows = arrows
        .iter()
        .map(|(from, to, label)| (*from, *to, label.as_str()));
    Some(drawn(format.into(), labels, arrows))
}
