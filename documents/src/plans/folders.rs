//! Where plans are, by convention and by setting.

use std::collections::{BTreeMap, BTreeSet};

use graph::{Layout, Name};

use super::located::Located;
use super::tool::{PlanTool, is_backlog_folder, is_backlog_task, is_plan_data};
use super::{Outlines, one_file, section_files, taskmaster};
use crate::{Outline, PLAN_JSON};
use graph::paths;

/// The ends of the paths of folders that hold plans.
const CONVENTIONS: [(&str, Option<Layout>); 11] = [
    (".kiro/specs", Some(Layout::Kiro)),
    (".spec-workflow/specs", Some(Layout::Kiro)),
    (ARCHIVED_SPECS, Some(Layout::Kiro)),
    (".claude/specs", Some(Layout::Kiro)),
    ("backlog", Some(Layout::Tagged)),
    (".backlog", Some(Layout::Tagged)),
    ("openspec/changes", Some(Layout::OpenSpec)),
    ("superpowers/plans", Some(Layout::Superpowers)),
    ("specs", Some(Layout::SpecKit)),
    ("plan", Some(Layout::Tagged)),
    ("plans", None),
];
const ARCHIVED_SPECS: &str = ".spec-workflow/archive/specs";
const DATA_FILES: [&str; 3] = [
    ".taskmaster/tasks/tasks.json",
    "tasks/tasks.json",
    ".beads/issues.jsonl",
];
const ARCHIVES: [&str; 4] = ["completed", "archive", "archived", "done"];

/// The folders that hold plans.
#[derive(Debug)]
pub struct PlanFolders {
    configured: Vec<String>,
}

/// A folder of plans that holds some document.
struct Container<'p> {
    folder: &'p str,
    /// The one layout that the folder holds, if its convention has one.
    layout: Option<Layout>,
    /// The document's path from the folder.
    inside: &'p str,
}

/// How surely a file shows a layout, weakest first. Of the files in one folder, the surest decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    Index,
    OneFile,
    Sections,
    Json,
}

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
        if is_plan_data(path) {
            return true;
        }
        !crate::Format::excludes_plans(path) && self.containers(path).next().is_some()
    }

    /// The folders and files in which plans are looked for. All but the configured ones may be at
    /// any depth.
    pub fn places(&self) -> Vec<String> {
        let conventional = CONVENTIONS.iter().rev().map(|(folder, _)| *folder);
        let folders = self
            .configured
            .iter()
            .map(String::as_str)
            .chain(conventional);
        let folders = folders.map(|folder| format!("{folder}/"));
        folders.chain(DATA_FILES.map(str::to_owned)).collect()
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
            if is_hidden(paths::folder_of(inside)) {
                return None;
            }
            Some(Container {
                folder,
                layout,
                inside,
            })
        })
    }

    /// The plans among `outlines`. Those in use come first, and so get the short names.
    pub(super) fn find(&self, outlines: &Outlines) -> Vec<Located> {
        let mut found = BTreeMap::<Name, (Evidence, Located)>::new();
        for path in outlines.keys().filter(|path| !is_plan_data(path)) {
            let mut claims = self
                .containers(path)
                .filter_map(|container| claim(path, container, outlines));
            if let Some((evidence, plan)) = claims.next()
                && found
                    .get(&plan.location)
                    .is_none_or(|(earlier, _)| *earlier < evidence)
            {
                found.insert(plan.location.clone(), (evidence, plan));
            }
        }
        // A folder inside a plan is part of it, unless it has sections of its own.
        let is_part_of_another = |evidence: Evidence, location: &str| {
            evidence < Evidence::Sections
                && paths::folders_above(location).any(|folder| found.contains_key(folder))
        };
        let parts: Vec<_> = found
            .iter()
            .filter(|(location, (evidence, _))| is_part_of_another(*evidence, location))
            .map(|(location, _)| location.clone())
            .collect();
        found.retain(|location, _| !parts.contains(location));
        let mut plans: Vec<_> = found.into_values().map(|(_, plan)| plan).collect();
        plans.sort_by_key(|plan| (plan.is_archived, plan.location.matches('/').count()));
        // These come last, so that a tag never takes the name of a plan in Markdown.
        let mut in_data = Vec::new();
        for (path, outline) in outlines {
            in_data.extend(plans_in_data(path, outline));
        }
        in_data.sort_by_key(|plan| (!plan.path.starts_with('.'), plan.path.matches('/').count()));
        plans.extend(in_data);
        plans
    }
}

/// The plans in the file at `path`, if it is a tracker's.
fn plans_in_data(path: &Name, outline: &Outline) -> Vec<Located> {
    let Some(tool) = PlanTool::of_data(path) else {
        return Vec::new();
    };
    let plan = |tag| Located {
        location: path.clone(),
        path: path.clone(),
        layout: Layout::Json,
        is_archived: false,
        tag,
    };
    if tool == PlanTool::Beads {
        return vec![plan(None)];
    }
    if !taskmaster::is_own(path, outline) {
        return Vec::new();
    }
    let tags = taskmaster::tags(&outline.data);
    let names: BTreeSet<_> = tags.into_iter().map(|(name, _)| name.to_owned()).collect();
    if names.is_empty() {
        // A file that can't be read is still a plan, so that its problem is told.
        return vec![plan(None)];
    }
    names.into_iter().map(Some).map(plan).collect()
}

/// The folder of the OpenSpec change that holds `folder`, which lies in `changes`.
fn change_holding<'p>(folder: &'p str, changes: &str) -> &'p str {
    let is_inside = |above: &&str| above.len() > changes.len();
    let is_change = |above: &&str| !ARCHIVES.contains(&paths::file_name(above));
    let above = paths::folders_above(folder).filter(is_inside);
    above.filter(is_change).last().unwrap_or(folder)
}

/// The plan in `container` that the document at `path` shows, if it shows one.
fn claim(
    path: &Name,
    container: Container<'_>,
    outlines: &Outlines,
) -> Option<(Evidence, Located)> {
    let inside = container.inside;
    let outline = outlines.get(path)?;
    let folder = paths::folder_of(path);
    let file = paths::file_name(path).to_lowercase();
    let mut folders_inside = paths::folder_of(inside).split('/');
    let is_archived = folders_inside
        .clone()
        .any(|folder| ARCHIVES.contains(&folder))
        || container.folder.ends_with(ARCHIVED_SPECS);
    let is_loose = folders_inside.all(|folder| folder.is_empty() || ARCHIVES.contains(&folder));
    let has_tag = outline
        .wrapper
        .as_ref()
        .is_some_and(|tag| matches!(&*tag.name, "work" | "spec" | "bug"));
    let is_among_tagged = container.layout == Some(Layout::Tagged)
        && matches!(inside.split_once('/'), Some(("work" | "bugs", _)));
    let is_task = matches!(container.layout, None | Some(Layout::Tagged))
        && is_backlog_task(container.folder, path);
    if container.layout.is_some() && is_backlog_folder(container.folder) && !is_task {
        return None;
    }
    let is_tagged = has_tag || is_among_tagged;
    let is_an_index = matches!(&*file, "index.md" | "readme.md" | "00-overview.md");

    let (evidence, layout, location) = match container.layout {
        None | Some(Layout::Tagged) if is_task || (is_tagged && !is_loose) => {
            let plan = Located {
                location: container.folder.into(),
                path: path.clone(),
                layout: Layout::Tagged,
                is_archived: false,
                tag: None,
            };
            return Some((Evidence::Sections, plan));
        }
        Some(Layout::Tagged) => return None,
        Some(Layout::Superpowers) if !is_an_index => {
            (Evidence::OneFile, Layout::Superpowers, &**path)
        }
        Some(Layout::OpenSpec) if file == "tasks.md" && !is_loose => {
            let change = change_holding(folder, container.folder);
            // The change's own list is its main file, if it has one.
            let evidence = if change == folder {
                Evidence::OneFile
            } else {
                Evidence::Index
            };
            (evidence, Layout::OpenSpec, change)
        }
        Some(layout) if file == "tasks.md" && !is_loose => (Evidence::OneFile, layout, folder),
        Some(_) => return None,
        None if file == PLAN_JSON => (Evidence::Json, Layout::Json, folder),
        None if section_files::is_section_file(&file) => {
            (Evidence::Sections, Layout::SectionFiles, folder)
        }
        None if is_an_index && !is_loose && file != "readme.md" => {
            (Evidence::Index, Layout::SectionFiles, folder)
        }
        None if is_an_index || file.starts_with(['_', '.']) => return None,
        None if is_loose => (Evidence::OneFile, one_file::layout_of(outline), &**path),
        None if matches!(&*file, "tasks.md" | "plan.md") => {
            (Evidence::OneFile, one_file::layout_of(outline), folder)
        }
        None => return None,
    };
    let plan = Located {
        location: location.into(),
        path: path.clone(),
        layout,
        is_archived,
        tag: None,
    };
    Some((evidence, plan))
}
