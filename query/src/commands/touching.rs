//! `touching`.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use extract::paths;
use graph::{DocumentEdge, EdgeClass, Mention, Name, NodeId};
use history::Repository;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, MOST_NAMES, not_blank};
use crate::page::List;
use crate::plans::PlanReader;
use crate::report::{MergeRule, Report};
use crate::results::plans::Touch;
use crate::text::Writer;
use crate::unavailable::Unavailable;

/// List the pages and plan sections that point at some files
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct TouchingCommand {
    /// Files or folders
    #[arg(required_unless_present = "since")]
    pub paths: Vec<String>,
    /// The files changed since this branch left REF, committed or not
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
}

impl TouchingCommand {
    /// Asks what points at the files or folders in `paths`.
    pub fn new(paths: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    /// The files that the arguments name. A folder stands for the targets in it.
    fn files_meant(&self, plans: &PlanReader<'_>) -> Result<BTreeSet<Name>> {
        if self.paths.is_empty() && self.since.is_none() {
            let hint = "give some paths, or --since REF";
            return Err(Unavailable::usage("no files were named", hint).into());
        }
        let root = &plans.settings().root;
        let mut files = BTreeSet::new();
        if let Some(revision) = &self.since {
            let repository = Repository::around(root)?;
            let changed = repository.changed_since(not_blank("revision", revision)?)?;
            files.extend(changed.into_iter().map(Name::from));
        }
        let mut not_files = Vec::new();
        for text in &self.paths {
            let from_root = plans.path_from_root(not_blank("path", text)?);
            let path = paths::follow("", &from_root).unwrap_or_else(|| text.clone());
            if root.join(&path).is_file() {
                files.insert(path.into());
            } else {
                not_files.push((text, path));
            }
        }
        if not_files.is_empty() {
            return Ok(files);
        }
        let edges = plans.graph.document_edges(None)?;
        for (text, path) in not_files {
            let targets = targets_meant(&edges, &path);
            if targets.is_empty() && !root.join(&path).exists() {
                plans.warn(format!("there is no file `{text}` under the root"));
            }
            files.extend(targets);
        }
        Ok(files)
    }
}

impl CommandDefinition for TouchingCommand {
    const NAME: &'static str = "touching";
    const OFFERED: Offered = Offered::Tool(
        "List the docs and plan sections that point at some files, to update them with your change.",
    );
    type Output = List<Touch>;

    fn check_limits(&self) -> Checked {
        limits::list("path", &self.paths, MOST_NAMES)?;
        limits::text("revision", self.since.as_deref().unwrap_or_default())
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<List<Touch>> {
        context.with_plans(|plans| touches(plans, self.files_meant(plans)?))
    }
}

/// The targets of `edges` that are at `path`, are in that folder, or end with it.
fn targets_meant(edges: &[DocumentEdge], path: &str) -> Vec<Name> {
    let folder = paths::child(path, "");
    let ending = format!("/{path}");
    let mut targets = Vec::new();
    for edge in edges {
        let is_meant = edge.target == path
            || edge.target.starts_with(&folder)
            || (edge.exists && edge.target.ends_with(&ending));
        if is_meant {
            targets.push(edge.target.clone());
        }
    }
    targets
}

/// A line of a page that points at a file.
struct Pointer {
    page: Name,
    line: u32,
    target: Name,
    class: &'static str,
}

/// One result for each page, section and target. The first pointer of each stands for the rest.
fn touches(plans: &PlanReader<'_>, files: BTreeSet<Name>) -> Result<List<Touch>> {
    let pointers = pointers_at(plans, files)?;
    let relevance = plans.relevance()?;
    let mut distinct = BTreeMap::new();
    for pointer in &pointers {
        if !relevance.admits(&pointer.page, pointer.line, &pointer.target) {
            continue;
        }
        let place = plans.index.at(&pointer.page, pointer.line);
        let section = place.and_then(|place| place.section);
        let section_line = section.map(|section| section.line);
        let key = (&pointer.page, section_line, &pointer.target);
        distinct.entry(key).or_insert(pointer);
    }
    let touch = |pointer: &Pointer| {
        plans.touch(&pointer.page, pointer.line, &pointer.target, pointer.class)
    };
    let list = plans.page.cut(distinct.into_values().collect());
    list.convert(|shown| shown.into_iter().map(touch).collect())
}

/// The edges to `files`, and after them the mentions of those files in plans.
fn pointers_at(plans: &PlanReader<'_>, files: BTreeSet<Name>) -> Result<Vec<Pointer>> {
    // A page may declare a whole folder.
    let mut targets = files.clone();
    for folder in files.iter().flat_map(|path| paths::folders_above(path)) {
        targets.insert(format!("{folder}/").into());
    }
    let targets = Vec::from_iter(targets);
    let mut pointers = Vec::new();
    for edge in plans.graph.document_edges(Some(&targets))? {
        pointers.push(Pointer {
            page: edge.referrer,
            line: edge.line,
            target: edge.target,
            class: edge.class.name(),
        });
    }
    for mention in plans.graph.mentions_of(&Vec::from_iter(files))? {
        let is_in_a_plan = plans.index.at(&mention.path, mention.line).is_some();
        if is_in_a_plan && let Some(target) = &mention.target {
            pointers.push(Pointer {
                page: mention.path.clone(),
                line: mention.line,
                target: target.path.clone(),
                class: class_of(&mention, target),
            });
        }
    }
    Ok(pointers)
}

fn class_of(mention: &Mention, target: &NodeId) -> &'static str {
    if !target.is_file() {
        return EdgeClass::Symbol.name();
    }
    let is_whole_path = mention.text.starts_with(target.path.as_str()) && target.path.contains('/');
    if is_whole_path {
        EdgeClass::Prose.name()
    } else {
        "mention"
    }
}

impl Report for List<Touch> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for touch in &self.results {
            touch.write(out).end();
        }
        out.list_end_or(self, "No page or open plan points at those files.");
    }
}
