//! `verify`: the stored graph against one built aside from nothing.

use std::collections::{BTreeMap, BTreeSet};

use graph::export::{all_paths, records};
use graph::plan_export::all_records;
use graph::sqlite::FlowIndex;
use graph::{CodeGraph, FileGraph, Name, PlanGraph};
use heal::{CodeView, Demand, Healed, Healer, PlanView, State, Workspace};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};
use staleness::Class;

use crate::failure::{Result, not_ready, view_of};
use crate::{Answer, Data, Page, Unavailable};

/// How often to start over because files changed during the rebuild.
const ATTEMPTS: usize = 3;
/// Files compared at once.
const BATCH: usize = 200;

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
    /// A line of the export, an unresolved call, a class's head, or a file whose `cpg` differs.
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

pub(crate) fn compare_with_rebuild(
    workspace: &Workspace,
    healer: &Healer<'_>,
    page: Page,
) -> Result<Answer> {
    let scratch = tempfile::tempdir().map_err(|error| {
        Unavailable::new(
            format!("no room for a rebuild: {error}"),
            "set TMPDIR to a writable folder",
        )
    })?;
    let aside = workspace.with_state_in(scratch.path());
    for _ in 0..ATTEMPTS {
        let stored = heal_both(healer);
        let rebuilt = heal_both(&aside.healer(Demand::Refresh { force: true }));
        let code = [
            fresh(Class::Code, &stored.0)?,
            fresh(Class::Code, &rebuilt.0)?,
        ];
        let plans = [
            fresh(Class::Plan, &stored.1)?,
            fresh(Class::Plan, &rebuilt.1)?,
        ];
        let heads = [&stored, &rebuilt].map(|(code, plan)| {
            vec![json!({"type": "head", "code": code.freshness.head, "plan": plan.freshness.head})]
        });
        // Unequal heads are a finding, unless the files really changed meanwhile.
        if heads[0] != heads[1]
            && heal_both(&workspace.healer(Demand::Look)).1.freshness.state != State::Fresh
        {
            continue;
        }
        let [stored_heads, rebuilt_heads] = heads;
        let mut differences = one_sided(stored_heads, rebuilt_heads);
        differences.extend(code_differences(code[0].graph(), code[1].graph())?);
        differences.extend(one_sided(
            plan_records(plans[0].graph())?,
            plan_records(plans[1].graph())?,
        ));
        let cpg = workspace.healer(Demand::Look).cpg(&stored.0);
        if let Some(index) = cpg
            .view
            .as_ref()
            .filter(|_| cpg.freshness.state == State::Fresh)
        {
            let other = aside
                .healer(Demand::Refresh { force: true })
                .cpg(&rebuilt.0);
            differences.extend(flow_differences(index, fresh(Class::Cpg, &other)?)?);
        }
        let differences = page.cut(differences);
        let verification = Verification {
            equal: differences.total == 0,
            differences: differences.results,
            difference_count: differences.total,
        };
        let (code, plan) = stored;
        let freshness =
            BTreeMap::from([(Class::Code, code.freshness), (Class::Plan, plan.freshness)]);
        return Ok(Answer::new(
            Data::Verification(verification),
            freshness,
            [code.warnings, plan.warnings].concat(),
        ));
    }
    Err(Unavailable::new(
        "files kept changing during the rebuild",
        "try again when they rest",
    )
    .into())
}

fn heal_both(healer: &Healer<'_>) -> (Healed<CodeView>, Healed<PlanView>) {
    let code = healer.code();
    let plan = healer.plan(&code);
    (code, plan)
}

/// The export, and the parts of document edges that it leaves out.
fn plan_records(graph: &dyn PlanGraph) -> Result<Vec<Value>> {
    let exported = all_records(graph)?.into_iter().map(|record| json!(record));
    Ok(exported
        .chain(
            graph
                .document_edges(None)?
                .into_iter()
                .map(|edge| json!(edge)),
        )
        .collect())
}

/// The view of `healed`, which must be fresh.
pub(crate) fn fresh<View>(class: Class, healed: &Healed<View>) -> Result<&View> {
    match healed.freshness.state {
        State::Fresh => view_of(class, healed),
        _ => Err(not_ready(class, &healed.freshness).into()),
    }
}

fn code_differences(stored: &dyn CodeGraph, rebuilt: &dyn CodeGraph) -> Result<Vec<Difference>> {
    let paths: BTreeSet<Name> = all_paths(stored)?
        .into_iter()
        .chain(all_paths(rebuilt)?)
        .collect();
    let mut differences = Vec::new();
    for batch in Vec::from_iter(paths).chunks(BATCH) {
        let (stored, rebuilt) = (stored.file_graphs(batch)?, rebuilt.file_graphs(batch)?);
        let is_equal = |(left, right): (&FileGraph, &FileGraph)| {
            (&left.file.path, &left.symbols, &left.links)
                == (&right.file.path, &right.symbols, &right.links)
        };
        if stored.len() != rebuilt.len() || !stored.iter().zip(&rebuilt).all(is_equal) {
            differences.extend(one_sided(as_records(stored), as_records(rebuilt)));
        }
    }
    Ok(differences)
}

fn flow_differences(stored: &FlowIndex, rebuilt: &FlowIndex) -> Result<Vec<Difference>> {
    let paths: BTreeSet<_> = stored
        .0
        .stamps()?
        .into_keys()
        .chain(rebuilt.0.stamps()?.into_keys())
        .collect();
    let mut differences = Vec::new();
    for path in paths {
        let [ours, theirs] =
            [stored.file(&path)?, rebuilt.file(&path)?].map(|found| found.map(|(flow, _)| flow));
        if ours != theirs {
            let only_in = if ours.is_some() {
                Side::Stored
            } else {
                Side::Rebuilt
            };
            differences.push(Difference {
                only_in,
                record: json!({"type": "cpg", "path": &*path}),
            });
        }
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

fn one_sided(stored: Vec<Value>, rebuilt: Vec<Value>) -> Vec<Difference> {
    let only = |only_in, these: &[Value], those: &[Value]| {
        let those: BTreeSet<_> = those.iter().map(Value::to_string).collect();
        let unmatched = these
            .iter()
            .filter(|record| !those.contains(&record.to_string()));
        unmatched
            .cloned()
            .map(|record| Difference { only_in, record })
            .collect::<Vec<_>>()
    };
    [
        only(Side::Stored, &stored, &rebuilt),
        only(Side::Rebuilt, &rebuilt, &stored),
    ]
    .concat()
}
