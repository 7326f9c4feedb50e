//! `touching`, and which document edges count, which `stale` shares.

use std::collections::{BTreeMap, BTreeSet};

use extract::paths;
use graph::{DocumentEdge, EdgeClass, Layout, Name};
use history::{HistoryError, Repository};
use settings::Globs;

use super::PlanReader;
use super::results::Touch;
use crate::code::argument;
use crate::failure::{Failure, Result};
use crate::{Data, Unavailable};

/// In capitals these name changelogs. In lower case they could be about anything.
const CHANGELOGS: [&str; 4] = ["CHANGES", "HISTORY", "NEWS", "RELEASES"];

impl From<HistoryError> for Failure {
    fn from(error: HistoryError) -> Self {
        Unavailable::new(error.to_string(), error.hint()).into()
    }
}

impl PlanReader<'_> {
    /// Whether a pointer at a line of a page to a target is worth a reader's attention.
    pub(super) fn relevance(&self) -> Result<impl Fn(&str, u32, &str) -> bool> {
        let settings = self.workspace.settings();
        let compile = |globs| {
            Globs::new(globs)
                .map_err(|problem| Unavailable::new(problem, "correct the `stale` settings"))
        };
        let (archival, generated) = (
            compile(&settings.archival_pages)?,
            compile(&settings.generated_targets)?,
        );
        Ok(move |page: &str, line: u32, target: &str| {
            let stem = paths::without_extension(paths::file_name(page));
            let folded = stem.to_lowercase().replace(['_', '-'], "");
            let is_changelog = CHANGELOGS.contains(&stem)
                || folded.starts_with("changelog")
                || folded == "releasenotes"
                || page.starts_with(".changeset/");
            // A tagged work item is a plan of its own, and its folder is never finished.
            let is_finished =
                self.index
                    .at(page, line)
                    .is_some_and(|place| match place.plan.layout {
                        Layout::Tagged => place.section.is_some() && !place.is_open(),
                        _ => !place.plan.stage.is_open(),
                    });
            !(is_changelog || is_finished || archival.matches(page) || generated.matches(target))
        })
    }

    pub(super) fn touch(
        &self,
        page: &str,
        line: u32,
        target: &str,
        class: &'static str,
    ) -> Result<Touch> {
        let section = self.index.at(page, line).and_then(|place| place.section);
        Ok(Touch {
            referrer: page.to_owned(),
            line,
            target: target.to_owned(),
            class,
            section: section.map(|section| section.id.to_string()),
            mark: self.mark(page)?,
        })
    }

    pub fn touching(&self, given: &[String], since: Option<&str>) -> Result<Data> {
        let files = self.files_meant(given, since)?;
        // A page may declare a whole folder.
        let folders = files
            .iter()
            .flat_map(|path| paths::folders_above(path))
            .map(|folder| format!("{folder}/").into());
        let targets = Vec::from_iter(
            files
                .iter()
                .cloned()
                .chain(folders)
                .collect::<BTreeSet<Name>>(),
        );
        let edges = self.graph.document_edges(Some(&targets))?;
        let mentions = self.graph.mentions_of(&Vec::from_iter(files))?;

        // One pointer for each page, section and target. An edge comes first, and so wins.
        let of_edges = edges.iter().map(|edge: &DocumentEdge| {
            (&edge.referrer, edge.line, &edge.target, edge.class.name())
        });
        let in_plans = mentions
            .iter()
            .filter(|mention| self.index.at(&mention.path, mention.line).is_some());
        let of_mentions = in_plans.filter_map(|mention| {
            let target = mention.target.as_ref()?;
            let class = match target.is_file() {
                true if mention.text.starts_with(&*target.path) && target.path.contains('/') => {
                    EdgeClass::Prose.name()
                }
                true => "mention",
                false => EdgeClass::Symbol.name(),
            };
            Some((&mention.path, mention.line, &target.path, class))
        });
        let is_relevant = self.relevance()?;
        let mut pointers = BTreeMap::new();
        for (page, line, target, class) in of_edges.chain(of_mentions) {
            if is_relevant(page, line, target) {
                let section = self.index.at(page, line).and_then(|place| place.section);
                pointers
                    .entry((page, section.map(|section| section.line), target))
                    .or_insert((line, class));
            }
        }
        let list = self.page.cut(Vec::from_iter(pointers)).convert(|page| {
            let touch = |((page, _, target), (line, class)): ((&Name, _, &Name), _)| {
                self.touch(page, line, target, class)
            };
            page.into_iter().map(touch).collect()
        });
        list.map(Data::Touching)
    }

    /// The files that the request names. A folder stands for the targets in it.
    fn files_meant(&self, given: &[String], since: Option<&str>) -> Result<BTreeSet<Name>> {
        let root = &self.workspace.settings().root;
        if given.is_empty() && since.is_none() {
            return Err(Unavailable::usage(
                "no files were named",
                "give some paths, or --since REF",
            )
            .into());
        }
        let mut files = BTreeSet::new();
        if let Some(revision) = since {
            let changed =
                Repository::around(root)?.changed_since(argument("revision", revision)?)?;
            files.extend(changed.into_iter().map(Name::from));
        }
        let mut all_edges = None;
        for text in given {
            let path = paths::follow("", &self.path_from_root(argument("path", text)?))
                .unwrap_or_else(|| text.clone());
            if root.join(&path).is_file() {
                files.insert(path.into());
                continue;
            }
            let edges: &Vec<DocumentEdge> = match &mut all_edges {
                Some(edges) => edges,
                none => none.insert(self.graph.document_edges(None)?),
            };
            let (folder, ending) = (paths::child(&path, ""), format!("/{path}"));
            let is_meant = |edge: &&DocumentEdge| {
                edge.target == path
                    || edge.target.starts_with(&folder)
                    || (edge.exists && edge.target.ends_with(&ending))
            };
            let meant: Vec<_> = edges
                .iter()
                .filter(is_meant)
                .map(|edge| edge.target.clone())
                .collect();
            if meant.is_empty() && !root.join(&path).exists() {
                self.warn(format!("there is no file `{text}` under the root"));
            }
            files.extend(meant);
        }
        Ok(files)
    }
}
