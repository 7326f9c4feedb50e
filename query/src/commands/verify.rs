//! `verify`: the stored graph against one built aside from nothing.

use std::collections::BTreeSet;

use clap::Args;
use graph::export::{all_paths, records};
use graph::plan_export::all_records;
use graph::sqlite::{FlowIndex, SqliteCodeGraph};
use graph::{CodeGraph, FileGraph, Name, PlanGraph};
use heal::{Demand, ReadOptions, Session, State, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use staleness::Class;

use super::drift;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::{Failure, Result, fresh_view_of};
use crate::limits::Checked;
use crate::page::Page;
use crate::plans::PlanReader;
use crate::report::{MergeRule, Report};
use crate::text::{DIM, Writer, counted};
use crate::unavailable::Unavailable;

/// How many files are compared at once.
const BATCH: usize = 200;

/// Rebuild the graph aside and compare it with the stored one
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct VerifyCommand {}

/// Whether the stored graph equals a rebuilt one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Verification {
    /// Whether there is no difference.
    pub equal: bool,
    /// The records that only one side has. Paged like a list.
    pub differences: Vec<Difference>,
    /// How many there are.
    pub difference_count: usize,
}

/// A record that only one of the two graphs has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Difference {
    /// The graph that has it.
    pub only_in: Side,
    /// A line of the export, an unresolved call, a class's head, a finding of `drift`, or the name of
    /// a file or section whose `cpg` or package differs.
    pub record: Value,
}

/// One of the two graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The one that queries read.
    Stored,
    /// The one built aside.
    Rebuilt,
}

impl CommandDefinition for VerifyCommand {
    const NAME: &'static str = "verify";
    const OFFERED: Offered = Offered::Http;
    type Output = Verification;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn read_options(&self) -> ReadOptions {
        Demand::Fresh.into()
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Verification> {
        let scratch = tempfile::tempdir().map_err(|error| {
            let hint = "set TMPDIR to a writable folder";
            Unavailable::new(format!("no room for a rebuild: {error}"), hint)
        })?;
        let stored = context.session;
        let aside = stored.workspace().with_state_in(scratch.path());
        // A setback is the outer session's to retry, because the stored graph may be its cause.
        let mut options = ReadOptions::from(Demand::Refresh { force: true });
        options.is_repeatable = false;
        let compared = aside.read(options, |rebuilt| compare(stored, rebuilt))?;
        let (differences, _receipt_of_the_rebuild) = compared.into_parts();
        let differences = context.page.cut(differences);
        Ok(Verification {
            equal: differences.total == 0,
            differences: differences.results,
            difference_count: differences.total,
        })
    }
}

fn compare(stored: &Session<'_>, rebuilt: &Session<'_>) -> Result<Vec<Difference>> {
    let stored_heads = heads(stored);
    let rebuilt_heads = heads(rebuilt);
    // Unequal heads are a finding, unless the files really changed meanwhile.
    if stored_heads != rebuilt_heads && have_files_changed(stored.workspace())? {
        return Err(Failure::FilesChanged);
    }
    let mut differences = one_sided(&[stored_heads], &[rebuilt_heads]);
    for class in Class::EVERY {
        differences.extend(differences_in(class, stored, rebuilt)?);
    }
    differences.extend(drift_differences(stored, rebuilt)?);
    Ok(differences)
}

/// Compares the drift that follows from what was kept of history with that from a new scan.
fn drift_differences(stored: &Session<'_>, rebuilt: &Session<'_>) -> Result<Vec<Difference>> {
    let kept = stored.workspace().state_folder().join(drift::KEPT_FILE);
    // It is costly, so it is compared only if something was kept, and history can still be read.
    if !kept.exists() || !drift::has_history(stored.workspace()) {
        return Ok(Vec::new());
    }
    Ok(one_sided(
        &PlanReader::with(stored, Page::default(), drift::records)?,
        &PlanReader::with(rebuilt, Page::default(), drift::records)?,
    ))
}

/// Heals the cheap classes, and gives the state of the files that each was made from.
fn heads(session: &Session<'_>) -> Value {
    let mut record = Map::new();
    record.insert("type".to_owned(), "head".into());
    for class in Class::inline() {
        record.insert(class.name().to_owned(), json!(session.heal(class).head));
    }
    record.into()
}

fn have_files_changed(workspace: &Workspace) -> Result<bool> {
    let looked = workspace.read(Demand::Look, |session| -> Result<bool> {
        Ok(Class::inline().any(|class| session.heal(class).state != State::Fresh))
    })?;
    Ok(*looked.value())
}

fn differences_in(
    class: Class,
    stored: &Session<'_>,
    rebuilt: &Session<'_>,
) -> Result<Vec<Difference>> {
    match class {
        Class::Code => {
            let stored = fresh_view_of(class, stored.code())?;
            let rebuilt = fresh_view_of(class, rebuilt.code())?;
            let differences = code_differences(stored.graph(), rebuilt.graph())?;
            match (stored.local(), rebuilt.local()) {
                // These records follow the edges, so they would only repeat such a finding.
                (Some(stored), Some(rebuilt)) if differences.is_empty() => {
                    record_differences(stored, rebuilt)
                }
                _ => Ok(differences),
            }
        }
        Class::Plan => Ok(one_sided(
            &plan_records(fresh_view_of(class, stored.plan())?.graph())?,
            &plan_records(fresh_view_of(class, rebuilt.plan())?.graph())?,
        )),
        Class::Cpg => {
            // It is costly, so it is compared only if it is fresh already.
            stored.only_look_at(class);
            let Ok(index) = fresh_view_of(class, stored.cpg()) else {
                stored.leave_out(class);
                return Ok(Vec::new());
            };
            flow_differences(index, fresh_view_of(class, rebuilt.cpg())?)
        }
        Class::Package => PlanReader::with(stored, Page::default(), |plans| {
            package_differences(plans, rebuilt)
        }),
        // Vectors cost too much to compute again.
        Class::Embedding => Ok(Vec::new()),
    }
}

/// The sections whose sidecar counts as fresh, but is not what the rebuilt graph gives.
fn package_differences(stored: &PlanReader<'_>, rebuilt: &Session<'_>) -> Result<Vec<Difference>> {
    let index = &stored.index;
    let mut differences = Vec::new();
    for plan in index.plans {
        for section in &plan.sections {
            let Some(kept) = stored.session.kept_package(index, plan, section) else {
                continue;
            };
            if rebuilt.generate_package(index, plan, section)? != Some(kept) {
                differences.push(Difference {
                    only_in: Side::Stored,
                    record: json!({"type": "package", "section": &*section.id}),
                });
            }
        }
    }
    Ok(differences)
}

/// The export, and the parts of document edges that it leaves out.
fn plan_records(graph: &dyn PlanGraph) -> Result<Vec<Value>> {
    let mut all = Vec::new();
    for record in all_records(graph)? {
        all.push(json!(record));
    }
    for edge in graph.document_edges(None)? {
        all.push(json!(edge));
    }
    Ok(all)
}

fn code_differences(stored: &dyn CodeGraph, rebuilt: &dyn CodeGraph) -> Result<Vec<Difference>> {
    let mut paths = BTreeSet::<Name>::new();
    paths.extend(all_paths(stored)?);
    paths.extend(all_paths(rebuilt)?);
    let is_equal = |(left, right): (&FileGraph, &FileGraph)| {
        left.file.path == right.file.path
            && left.symbols == right.symbols
            && left.links == right.links
    };
    let mut differences = Vec::new();
    for batch in Vec::from_iter(paths).chunks(BATCH) {
        let stored = stored.file_graphs(batch)?;
        let rebuilt = rebuilt.file_graphs(batch)?;
        if stored.len() != rebuilt.len() || !stored.iter().zip(&rebuilt).all(is_equal) {
            differences.extend(one_sided(&as_records(stored), &as_records(rebuilt)));
        }
    }
    Ok(differences)
}

/// The files whose unresolved uses or rules of reach differ.
fn record_differences(
    stored: &SqliteCodeGraph,
    rebuilt: &SqliteCodeGraph,
) -> Result<Vec<Difference>> {
    let mut differences = Vec::new();
    for path in all_paths(stored)? {
        if stored.link_records(&path)? != rebuilt.link_records(&path)? {
            differences.push(Difference {
                only_in: Side::Stored,
                record: json!({"type": "reach", "path": &*path}),
            });
        }
    }
    Ok(differences)
}

fn flow_differences(stored: &FlowIndex, rebuilt: &FlowIndex) -> Result<Vec<Difference>> {
    let mut paths = BTreeSet::new();
    paths.extend(stored.0.stamps()?.into_keys());
    paths.extend(rebuilt.0.stamps()?.into_keys());
    let mut differences = Vec::new();
    for path in paths {
        let stored_flow = stored.file(&path)?.map(|(flow, _)| flow);
        let rebuilt_flow = rebuilt.file(&path)?.map(|(flow, _)| flow);
        if stored_flow == rebuilt_flow {
            continue;
        }
        let only_in = match stored_flow {
            Some(_) => Side::Stored,
            None => Side::Rebuilt,
        };
        let record = json!({"type": "cpg", "path": &*path});
        differences.push(Difference { only_in, record });
    }
    Ok(differences)
}

fn as_records(parts: Vec<FileGraph>) -> Vec<Value> {
    let mut all = Vec::new();
    for part in parts {
        all.extend(part.links.unresolved.iter().map(|call| {
            let from = call.from.to_string();
            json!({"type": "unresolved", "from": from, "name": &*call.name, "line": call.line})
        }));
        all.extend(records(part).map(|record| json!(record)));
    }
    all
}

/// The records that only one of the two has.
fn one_sided(stored: &[Value], rebuilt: &[Value]) -> Vec<Difference> {
    let sides = [
        (Side::Stored, stored, rebuilt),
        (Side::Rebuilt, rebuilt, stored),
    ];
    let mut differences = Vec::new();
    for (only_in, own, other) in sides {
        let other: BTreeSet<_> = other.iter().map(Value::to_string).collect();
        for record in own {
            if !other.contains(&record.to_string()) {
                let record = record.clone();
                differences.push(Difference { only_in, record });
            }
        }
    }
    differences
}

impl Report for Verification {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        if self.equal {
            return out.line("The stored graph equals a rebuilt one.");
        }
        for difference in &self.differences {
            let label = match difference.only_in {
                Side::Stored => "only stored  ",
                Side::Rebuilt => "only rebuilt ",
            };
            out.put(DIM, label).line(&difference.record.to_string());
        }
        out.page_end(self.differences.len(), self.difference_count);
        let count = counted(self.difference_count, "record");
        out.line(&format!(
            "{count} differ. Run `intel-query refresh --force`, and please report this."
        ));
    }
}
