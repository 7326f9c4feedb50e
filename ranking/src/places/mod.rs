//! The evidence from the places that a question points at: paths, modules and stack frames.

mod files;
mod reading;

use graph::sqlite::UnitKind;
use graph::{Result, SymbolKind};

use crate::evidence::Evidence;
use crate::question::Question;
use crate::units::Units;
use files::FileFinder;
use reading::{Place, places_in};

/// A name that more files share points at none of them.
const MOST_NAMESAKES: usize = 8;
/// A module is often named only to import from it.
const MODULE_SHARE: f32 = 0.3;
/// What the outermost frame of a long trace is worth, beside the innermost.
const OUTER_FRAME_SHARE: f32 = 0.3;

/// A unit that a place means.
struct Frame {
    file: usize,
    unit: usize,
    line: Option<u32>,
    /// It is 1, or less if other files fit as well.
    certainty: f32,
}

/// Notes the files and units that `question` points at.
pub(crate) fn note_places(
    question: &Question<'_>,
    units: &mut Units<'_>,
    evidence: &mut Evidence,
) -> Result<()> {
    let places = places_in(question.text);
    if places.is_empty() {
        return Ok(());
    }
    let finder = FileFinder::new(units.catalog);
    let mut frames = Vec::new();
    for place in places {
        let mut files = finder.at_path(&place.token.replace('\\', "/"));
        let is_path = !files.is_empty();
        if !is_path {
            files = finder.of_module(place.token);
        }
        if files.len() > MOST_NAMESAKES {
            continue;
        }
        let certainty = (files.len() as f32).recip();
        let mut of_place = Vec::new();
        for file in files {
            if is_path && let Some(unit) = unit_at(&place, file, units)? {
                of_place.push(Frame {
                    file,
                    unit,
                    line: place.line,
                    certainty,
                });
                continue;
            }
            let share = if is_path { 1.0 } else { MODULE_SHARE };
            let of_file = &mut evidence.files[file];
            of_file.named = of_file.named.max(certainty * share);
        }
        if !of_place.is_empty() {
            frames.push(of_place);
        }
    }
    // Python prints the innermost frame last, and other languages print it first.
    if question.text.contains("most recent call last") || question.text.contains("File \"") {
        frames.reverse();
    }
    for (depth, of_place) in (1..).zip(frames) {
        let share = OUTER_FRAME_SHARE + (1.0 - OUTER_FRAME_SHARE) / depth as f32;
        for frame in of_place {
            let of_unit = evidence.of_unit(frame.file, frame.unit);
            of_unit.frame = of_unit.frame.max(frame.certainty * share);
            of_unit.frame_line = of_unit.frame_line.or(frame.line);
        }
    }
    Ok(())
}

/// The unit of `file` that `place` means, if it means more than the file. A function's name counts
/// for more than a line, because the report may be of another version.
fn unit_at(place: &Place<'_>, file: usize, units: &mut Units<'_>) -> Result<Option<usize>> {
    let shapes = &units.catalog.units;
    let line = place.line.unwrap_or(0);
    let mut named: Option<(u32, usize)> = None;
    let mut spanning = None;
    for (unit, details) in units.of_file(file)? {
        let distance = details.line.saturating_sub(line) + line.saturating_sub(details.end_line);
        if distance == 0 {
            spanning = Some(unit);
        }
        let is_nearer = named.is_none_or(|(nearest, _)| distance <= nearest);
        if is_nearer && can_run(shapes[unit].kind) && place.names.contains(&&*details.name) {
            named = Some((distance, unit));
        }
    }
    Ok(named.map(|(_, unit)| unit).or(spanning))
}

fn can_run(kind: UnitKind) -> bool {
    matches!(kind, UnitKind::Code(kind) if kind.is_function() || kind == SymbolKind::Property)
}
