//! What every query returns.

use std::collections::BTreeMap;
use std::fmt::Write;

use heal::{Freshness, State};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::Class;

use crate::plans::results::{
    Blocks, BugEntry, Dag, PackageEntry, PlanStatus, PlanSummary, SectionPackage, StaleReport,
    SymbolPlans, Touch,
};
use crate::{
    Across, Calls, Definition, Hit, List, Matches, Refreshed, RepoEntry, SearchResults, Status,
    Table, Uses, Verification,
};

/// The version of the envelope and its results. Adding a field doesn't change it.
pub const SCHEMA_VERSION: u32 = 1;

/// An answer, or why there is none.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Envelope {
    /// An answer, which may be stale or empty.
    Ok(Box<Answer>),
    /// No answer.
    Unavailable(Unavailable),
}

/// An answer, and how fresh it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Answer {
    /// What was asked for. Each command has a schema of its own.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub data: Data,
    /// The version of this format.
    pub schema_version: u32,
    /// Whether a class in `freshness` is stale or missing.
    pub stale: bool,
    /// Each class that the answer drew on.
    pub freshness: BTreeMap<Class, Freshness>,
    /// Across repositories: the detail for each. `freshness` then has the worst of them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub repos: BTreeMap<String, BTreeMap<Class, Freshness>>,
    /// What else the reader should know.
    pub warnings: Vec<String>,
}

impl Answer {
    pub(crate) fn new(
        data: Data,
        freshness: BTreeMap<Class, Freshness>,
        warnings: Vec<String>,
    ) -> Self {
        let is_flagged = |class: &Freshness| matches!(class.state, State::Stale | State::Missing);
        Self {
            data,
            schema_version: SCHEMA_VERSION,
            stale: freshness.values().any(is_flagged),
            freshness,
            repos: BTreeMap::new(),
            warnings,
        }
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Unavailable {
    /// The cause.
    pub reason: String,
    /// The next step.
    pub hint: String,
    /// Whether the request itself was at fault.
    #[serde(skip)]
    pub is_usage_error: bool,
}

impl Unavailable {
    /// A sound request that can't be answered now.
    pub fn new(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            hint: hint.into(),
            is_usage_error: false,
        }
    }

    /// A request that is wrong as it stands.
    pub fn usage(reason: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            is_usage_error: true,
            ..Self::new(reason, hint)
        }
    }
}

impl From<settings::SettingsError> for Unavailable {
    fn from(error: settings::SettingsError) -> Self {
        Self::new(error.to_string(), error.hint())
    }
}

impl From<heal::ServerTrouble> for Unavailable {
    fn from(trouble: heal::ServerTrouble) -> Self {
        Self::new(trouble.reason, trouble.hint)
    }
}

/// The `data` of each command.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant's type describes it")]
pub enum Data {
    Status(Status),
    Refreshed(Refreshed),
    Verification(Verification),
    Symbols(Matches<Hit>),
    Definitions(Matches<Definition>),
    Calls(Calls),
    Chain(Box<crate::Chain>),
    Impact(Box<crate::Impact>),
    Uses(Uses),
    Search(SearchResults),
    Explanation(crate::Explanation),
    ControlFlow(crate::FlowAnswer<crate::ControlNode>),
    Slice(crate::FlowAnswer<crate::Step>),
    Flows(crate::FlowAnswer<crate::Flow>),
    Table(Table),
    Repos(List<RepoEntry>),
    Across(Across),
    /// The name of a plan or section matched nothing.
    NoMatch(Matches<()>),
    Plans(List<PlanSummary>),
    PlanStatus(PlanStatus),
    Blocks(Blocks),
    Bugs(List<BugEntry>),
    SymbolPlans(SymbolPlans),
    Dag(Dag),
    Package(Box<SectionPackage>),
    Packages(List<PackageEntry>),
    Stale(StaleReport),
    Touching(List<Touch>),
}

/// `value` as one line of JSON, with no character in it that a terminal would act on.
pub fn json_line(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)?;
    // serde_json escapes only the first 32 control characters.
    if !json.contains(char::is_control) {
        return Ok(json);
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character.is_control() {
            true => drop(write!(escaped, "\\u{:04x}", u32::from(character))),
            false => escaped.push(character),
        }
    }
    Ok(escaped)
}
