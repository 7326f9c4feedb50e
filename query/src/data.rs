//! The `data` of any command.

use std::any::Any;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::commands::ask::Explanation;
use crate::commands::blocks::Blocks;
use crate::commands::bugs_for::BugEntry;
use crate::commands::cfg::ControlNode;
use crate::commands::cypher::Table;
use crate::commands::dag_ascii::Dag;
use crate::commands::flows::Flow;
use crate::commands::impact::Impact;
use crate::commands::package::{PackageEntry, SectionPackage};
use crate::commands::path::Chain;
use crate::commands::plan_status::PlanStatus;
use crate::commands::refresh::Refreshed;
use crate::commands::repos::RepoEntry;
use crate::commands::show::Definition;
use crate::commands::stale::StaleReport;
use crate::commands::status::Status;
use crate::commands::symbol_plans::SymbolPlans;
use crate::commands::verify::Verification;
use crate::definition::Combined;
use crate::page::{List, Matches};
use crate::report::{AnyReport, NoMatch};
use crate::results::flow::{FlowAnswer, Step};
use crate::results::plans::{PlanSummary, Touch};
use crate::results::relations::{Calls, Uses};
use crate::results::search::SearchResults;
use crate::results::symbols::Hit;

/// Declares [`Data`] with a variant for each shape that version 0.1 had. The list is closed: a new
/// shape needs no line here.
macro_rules! released_shapes {
    ($($variant:ident($held:ty) = $report:ty,)+) => {
        /// The `data` of any command. [`Data::get`] gives it in its own type.
        #[derive(Clone, Debug, Serialize)]
        #[serde(untagged)]
        #[allow(missing_docs, reason = "each variant's type describes it")]
        pub enum Data {
            $($variant($held),)+
            Across(Across),
            /// A shape that has no variant of its own.
            Other(OtherData),
        }

        impl Data {
            pub(crate) fn of(report: Box<dyn AnyReport>) -> Self {
                let any: &dyn Any = &*report;
                $(
                    if let Some(report) = any.downcast_ref::<$report>() {
                        return Self::$variant(report.clone().into());
                    }
                )+
                Self::Other(OtherData(report.into()))
            }

            /// `None` for the data of several repositories.
            pub(crate) fn report(&self) -> Option<&dyn AnyReport> {
                match self {
                    $(Self::$variant(held) => {
                        let report: &$report = held;
                        Some(report)
                    })+
                    Self::Other(other) => Some(&*other.0),
                    Self::Across(_) => None,
                }
            }
        }
    };
}

released_shapes! {
    Status(Status) = Status,
    Refreshed(Refreshed) = Refreshed,
    Verification(Verification) = Verification,
    Symbols(Matches<Hit>) = Matches<Hit>,
    Definitions(Matches<Definition>) = Matches<Definition>,
    Calls(Calls) = Calls,
    Chain(Box<Chain>) = Chain,
    Impact(Box<Impact>) = Impact,
    Uses(Uses) = Uses,
    Search(SearchResults) = SearchResults,
    Explanation(Explanation) = Explanation,
    ControlFlow(FlowAnswer<ControlNode>) = FlowAnswer<ControlNode>,
    Slice(FlowAnswer<Step>) = FlowAnswer<Step>,
    Flows(FlowAnswer<Flow>) = FlowAnswer<Flow>,
    Table(Table) = Table,
    Repos(List<RepoEntry>) = List<RepoEntry>,
    NoMatch(NoMatch) = NoMatch,
    Plans(List<PlanSummary>) = List<PlanSummary>,
    PlanStatus(PlanStatus) = PlanStatus,
    Blocks(Blocks) = Blocks,
    Bugs(List<BugEntry>) = List<BugEntry>,
    SymbolPlans(SymbolPlans) = SymbolPlans,
    Dag(Dag) = Dag,
    Package(Box<SectionPackage>) = SectionPackage,
    Packages(List<PackageEntry>) = List<PackageEntry>,
    Stale(StaleReport) = StaleReport,
    Touching(List<Touch>) = List<Touch>,
}

impl Data {
    /// The data as a `T`, if that is its type.
    pub fn get<T: Any>(&self) -> Option<&T> {
        let report: &dyn Any = self.report()?;
        report.downcast_ref()
    }
}

impl From<Combined> for Data {
    fn from(combined: Combined) -> Self {
        match combined {
            Combined::One(report) => Self::of(report),
            Combined::Each(each) => {
                let convert = |(repo, report)| (repo, Self::of(report));
                Self::Across(Across(each.into_iter().map(convert).collect()))
            }
        }
    }
}

/// Data of a shape that [`Data`] has no variant for.
#[derive(Clone, Debug)]
pub struct OtherData(Arc<dyn AnyReport>);

impl Serialize for OtherData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

/// The data of each repository, by name. In JSON they are merged, by the rule of their type.
#[derive(Clone, Debug)]
pub struct Across(pub Vec<(String, Data)>);

/// One repository's data, as an entry of a list.
#[derive(Serialize)]
struct InRepository<'a> {
    #[serde(flatten)]
    report: &'a dyn AnyReport,
    repo: &'a str,
}

impl Across {
    /// A repository in which the name matched nothing counts only if it did so in all.
    fn reports(&self) -> Vec<(&str, &dyn AnyReport)> {
        let is_no_match = |data: &Data| matches!(data, Data::NoMatch(_));
        let has_a_match = self.0.iter().any(|(_, data)| !is_no_match(data));
        let mut reports = Vec::new();
        for (repo, data) in &self.0 {
            if has_a_match && is_no_match(data) {
                continue;
            }
            if let Some(report) = data.report() {
                reports.push((repo.as_str(), report));
            }
        }
        reports
    }
}

impl Serialize for Across {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reports = self.reports();
        if let Some((_, first)) = reports.first()
            && let Some(joined) = first.joined(&reports)
        {
            return joined.serialize(serializer);
        }
        let entry = |(repo, report)| InRepository { report, repo };
        let entries: Vec<_> = reports.into_iter().map(entry).collect();
        if self.0.len() == 1
            && let [only] = entries.as_slice()
        {
            return only.serialize(serializer);
        }
        let list = List {
            total: entries.len(),
            results: entries,
            truncated: false,
        };
        list.serialize(serializer)
    }
}
