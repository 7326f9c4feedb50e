//! JSON Schemas of what we print, generated from the types that print it.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use crate::plans::results::{
    Blocks, BugEntry, Dag, PackageEntry, PlanStatus, PlanSummary, SectionPackage, StaleReport,
    SymbolPlans, Touch,
};
use crate::{
    Calls, Definition, Envelope, Hit, List, Matches, Refreshed, Status, Uses, Verification,
};

/// What a name that matches no plan or section gives.
type NoMatch = Matches<()>;

/// One of two shapes.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "{First}_or_{Second}")]
#[expect(dead_code, reason = "it exists for its schema")]
enum Either<First, Second> {
    First(First),
    Second(Second),
}

fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    settings.into_generator().into_root_schema_for::<T>()
}

/// Each schema with its name, and the commands whose `data` it describes.
pub fn schemas() -> Vec<(&'static str, &'static [&'static str], Schema)> {
    vec![
        ("envelope", &[], of::<Envelope>()),
        ("export", &[], of::<graph::export::Record>()),
        ("export-plan", &[], of::<graph::plan_export::PlanRecord>()),
        ("sidecar", &[], of::<heal::Sidecar>()),
        ("plans", &["plans"], of::<List<PlanSummary>>()),
        (
            "plan-status",
            &["plan-status"],
            of::<Either<PlanStatus, NoMatch>>(),
        ),
        ("blocks", &["blocks"], of::<Either<Blocks, NoMatch>>()),
        (
            "bugs-for",
            &["bugs-for"],
            of::<Either<List<BugEntry>, NoMatch>>(),
        ),
        ("symbol-plans", &["symbol-plans"], of::<SymbolPlans>()),
        ("dag-ascii", &["dag-ascii"], of::<Either<Dag, NoMatch>>()),
        (
            "package",
            &["package"],
            of::<Either<SectionPackage, Either<List<PackageEntry>, NoMatch>>>(),
        ),
        ("stale", &["stale"], of::<StaleReport>()),
        ("touching", &["touching"], of::<List<Touch>>()),
        (
            "search",
            &["search", "similar"],
            of::<crate::SearchResults>(),
        ),
        ("ask", &["ask"], of::<crate::Explanation>()),
        (
            "cfg",
            &["cfg"],
            of::<crate::FlowAnswer<crate::ControlNode>>(),
        ),
        ("slice", &["slice"], of::<crate::FlowAnswer<crate::Step>>()),
        ("flows", &["flows"], of::<crate::FlowAnswer<crate::Flow>>()),
        ("cypher", &["cypher"], of::<crate::Table>()),
        ("repos", &["repos"], of::<List<crate::RepoEntry>>()),
        ("status", &["status"], of::<Status>()),
        ("refresh", &["refresh"], of::<Refreshed>()),
        ("verify", &["verify"], of::<Verification>()),
        (
            "symbols",
            &["symbols", "file-symbols"],
            of::<Matches<Hit>>(),
        ),
        ("show", &["show"], of::<Matches<Definition>>()),
        ("calls", &["callers", "callees"], of::<Calls>()),
        ("impact", &["impact"], of::<crate::Impact>()),
        ("path", &["path"], of::<crate::Chain>()),
        (
            "uses",
            &["references", "implementations", "importers"],
            of::<Uses>(),
        ),
    ]
}
