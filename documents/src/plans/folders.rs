//! Where plans are, by convention and by setting.

use std::collections::BTreeMap;

use graph::{Layout, Name};

use super::{Outlines, one_file, section_files};
use crate::PLAN_JSON;
use graph::paths;

/// The ends of the paths of folders that hold plans.
const CONVENTIONS: [(&str, Option<Layout>); 6] = [
    (".kiro/specs", Some(Layout::Kiro)),
    ("openspec/changes", Some(Layout::OpenSpec)),
    ("superpowers/plans", Some(Layout::Superpowers)),
    ("specs", Some(Layout::SpecKit)),
    ("plan", Some(Layout::Tagged)),
    ("plans", None),
];
const ARCHIVES: [&str; 4] = ["completed", "archive", "archived", "done"];

/// The folders that hold plans.
#[derive(Debug)]
pub struct PlanFolders {
    configured: Vec<String>,
}

/// A plan, before it is read.
pub(super) struct Located {
    /// Its folder, or its file.
    pub location: Name,
    /// The file that showed it.
    pub path: Name,
    pub layout: Layout,
    pub is_archived: bool,
}

/// A folder of plans, the one layout that it holds if it is bound to one, and a path inside it.
type Container<'p> = (&'p str, Option<Layout>, &'p str);

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|folder| folder.starts_with(['.', '_']))
}

impl PlanFolders {
    /// The conventional folders, and the `configured` ones.
    pub fn new(configured: &[String]) -> Self {
        Self {
            configured: configured.to_vec(),
        }
    }

    /// Whether the document at `path` can be part of a plan.
    pub fn may_hold_a_plan(&self, path: &str) -> bool {
        self.containers(path).next().is_some()
    }

    /// The folders of plans that hold `path`, nearest first.
    fn containers<'p>(&self, path: &'p str) -> impl Iterator<Item = Container<'p>> {
        paths::folders_above(path).filter_map(move |folder| {
            let inside = path.get(folder.len() + 1..)?;
            let conventional = CONVENTIONS.iter().find(|(ending, _)| {
                let above = folder.strip_suffix(ending);
                above.is_some_and(|above| {
                    (above.is_empty() || above.ends_with('/')) && !is_hidden(above)
                })
            });
            let is_configured = self
                .configured
                .iter()
                .any(|configured| configured == folder);
            let layout = if is_configured { None } else { conventional?.1 };
            (!is_hidden(paths::folder_of(inside))).then_some((folder, layout, inside))
        })
    }

    /// The plans among `outlines`. Those in use come first, and so get the short names.
    pub(super) fn find(&self, outlines: &Outlines) -> Vec<Located> {
        let mut found = BTreeMap::<Name, (u8, Located)>::new();
        for path in outlines.keys() {
            let mut claims = self
                .containers(path)
                .filter_map(|container| claim(path, container, outlines));
            if let Some((strength, plan)) = claims.next()
                && found
                    .get(&plan.location)
                    .is_none_or(|(earlier, _)| *earlier < strength)
            {
                found.insert(plan.location.clone(), (strength, plan));
            }
        }
        // A folder inside a plan is part of it, unless it has sections of its own.
        let is_part_of_another = |strength: u8, location: &str| {
            strength < HAS_SECTIONS
                && paths::folders_above(location).any(|folder| found.contains_key(folder))
        };
        let parts: Vec<_> = found
            .iter()
            .filter(|(location, (strength, _))| is_part_of_another(*strength, location))
            .map(|(location, _)| location.clone())
            .collect();
        found.retain(|location, _| !parts.contains(location));
        let mut plans: Vec<_> = found.into_values().map(|(_, plan)| plan).collect();
        plans.sort_by_key(|plan| (plan.is_archived, plan.location.matches('/').count()));
        plans
    }
}

// How surely a file shows a layout. Of the files in one folder, the surest decides.
const HAS_AN_INDEX: u8 = 0;
const IS_ONE_FILE: u8 = 1;
const HAS_SECTIONS: u8 = 2;
const HAS_JSON: u8 = 3;

fn claim(
    path: &Name,
    (container, bound_layout, inside): Container<'_>,
    outlines: &Outlines,
) -> Option<(u8, Located)> {
    let outline = outlines.get(path)?;
    let (folder, file) = (
        paths::folder_of(path),
        paths::file_name(path).to_lowercase(),
    );
    let mut folders_inside = paths::folder_of(inside).split('/');
    let is_archived = folders_inside
        .clone()
        .any(|folder| ARCHIVES.contains(&folder));
    let is_loose = folders_inside.all(|folder| folder.is_empty() || ARCHIVES.contains(&folder));
    let is_tagged = outline
        .wrapper
        .as_ref()
        .is_some_and(|tag| matches!(&*tag.name, "work" | "spec" | "bug"))
        || matches!(inside.split_once('/'), Some(("work" | "bugs", _)))
            && bound_layout == Some(Layout::Tagged);
    let is_an_index = matches!(&*file, "index.md" | "readme.md" | "00-overview.md");

    let (strength, layout, location) = match bound_layout {
        None | Some(Layout::Tagged) if is_tagged && !is_loose => {
            let (location, layout) = (container.into(), Layout::Tagged);
            return Some((
                HAS_SECTIONS,
                Located {
                    location,
                    path: path.clone(),
                    layout,
                    is_archived: false,
                },
            ));
        }
        Some(Layout::Tagged) => return None,
        Some(Layout::Superpowers) if !is_an_index => (IS_ONE_FILE, Layout::Superpowers, &**path),
        Some(layout) if file == "tasks.md" && !is_loose => (IS_ONE_FILE, layout, folder),
        Some(_) => return None,
        None if file == PLAN_JSON => (HAS_JSON, Layout::Json, folder),
        None if section_files::is_section_file(&file) => {
            (HAS_SECTIONS, Layout::SectionFiles, folder)
        }
        None if is_an_index && !is_loose && file != "readme.md" => {
            (HAS_AN_INDEX, Layout::SectionFiles, folder)
        }
        None if is_an_index || file.starts_with(['_', '.']) => return None,
        None if is_loose => (IS_ONE_FILE, one_file::layout_of(outline), &**path),
        None if matches!(&*file, "tasks.md" | "plan.md") => {
            (IS_ONE_FILE, one_file::layout_of(outline), folder)
        }
        None => return None,
    };
    Some((
        strength,
        Located {
            location: location.into(),
            path: path.clone(),
            layout,
            is_archived,
        },
    ))
}
