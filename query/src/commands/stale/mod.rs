//! `stale`: pages ranked by how much their targets have changed since they did.

mod edges;
mod findings;
mod report;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, UNIX_EPOCH};

use clap::Args;
use graph::EdgeClass;
use heal::{GapKind, Timestamp};
use history::{Commit, History, Repository};
use schemars::JsonSchema;
use serde::Deserialize;

pub use report::{BaseRate, CommitEntry, PastCount, StalePage, StaleReport};

use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered, OutputForm};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::Page;
use crate::plans::PlanReader;
use crate::repositories::Repositories;
use crate::values;
use findings::Finding;

const DEFAULT_MIN: usize = 1;
const MOST_COMMITS: usize = 20;
/// The last second of the year 9999. An author can claim any time.
const LATEST_TIME: i64 = 253_402_300_799;

/// Rank pages by the commits to what they point at since they last changed
#[derive(Clone, Debug, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct StaleCommand {
    /// Only pointers of this class; may be repeated
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = values::one_of(EdgeClass::ALL, EdgeClass::name))]
    #[serde(deserialize_with = "values::comma_separated")]
    pub class: Vec<EdgeClass>,
    /// The fewest commits worth listing
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MIN)]
    pub min: usize,
    /// Count only commits that touched the named symbol or lines
    #[arg(long)]
    pub precise: bool,
    /// List each page once, with all its edges
    #[arg(long)]
    pub by_page: bool,
    /// Also list records of the past, such as decision records and finished sections
    #[arg(long)]
    pub with_past: bool,
    /// The same as --human or --json
    #[arg(long)]
    pub format: Option<OutputForm>,
}

impl Default for StaleCommand {
    fn default() -> Self {
        Self {
            class: Vec::new(),
            min: DEFAULT_MIN,
            precise: false,
            by_page: false,
            with_past: false,
            format: None,
        }
    }
}

impl CommandDefinition for StaleCommand {
    const NAME: &'static str = "stale";
    const OFFERED: Offered = Offered::Http;
    type Output = StaleReport;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn output_form(&self) -> Option<OutputForm> {
        self.format
    }

    fn run(&self, context: &Context<'_>) -> Result<StaleReport> {
        context.with_plans(|plans| self.rank_pages(plans))
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_in_turn(repositories, page.ranked())
    }
}

impl StaleCommand {
    fn rank_pages(&self, plans: &PlanReader<'_>) -> Result<StaleReport> {
        let repository = Repository::around(&plans.settings().root)?;
        let state = plans.session.workspace().state_folder();
        let mut history = History::read(&repository, &state.join("history.bin"))?;
        let uncommitted = repository.uncommitted(false)?;

        let lost = edges::lost_symbols(plans)?;
        let (edges, past) = edges::to_examine(plans, &lost, self.with_past)?;
        let ends = edges
            .iter()
            .flat_map(|edge| [&*edge.referrer, &*edge.target]);
        let unfollowed = history.follow_submodules(&repository, &Vec::from_iter(ends))?;
        plans.code.note_unfollowed(&unfollowed);
        let left_out = repository.left_out()?;
        let hint = "this checkout is sparse, so the pages that it leaves out are not ranked; \
                    run `git sparse-checkout disable`";
        plans
            .code
            .note_gap(GapKind::History, left_out.len(), hint.to_owned());
        let mut is_gone = BTreeMap::new();
        for edge in &edges {
            is_gone.insert(&*edge.referrer, false);
            is_gone.insert(&*edge.target, !edge.exists);
        }
        let lineages = history.lineages(&repository, &state.join("renames.bin"), &is_gone)?;
        let mut findings = findings::examine(plans, &edges, &lineages, &uncommitted, &left_out);
        for finding in &mut findings {
            let edge = finding.edge;
            finding.lost = lost.get(&(edge.referrer.clone(), edge.target.clone()));
        }
        if self.precise {
            findings::narrow(plans, &repository, &mut findings);
        }

        let base_rates = base_rates(&findings);
        findings.retain(|finding| self.is_listed(finding));
        findings.sort_by_key(|finding| {
            let is_intact = !finding.is_broken();
            (is_intact, Reverse(finding.score()), finding.edge.class)
        });
        let list = plans.page.ranked().cut(self.grouped(findings));
        let describe = |group: Vec<Finding<'_>>| self.describe(plans, &group);
        let list = list.convert(|shown| shown.into_iter().map(describe).collect())?;
        Ok(StaleReport {
            list,
            base_rates,
            past,
        })
    }

    /// The findings of each result, in the order of the first. No group is empty.
    fn grouped<'a>(&self, findings: Vec<Finding<'a>>) -> Vec<Vec<Finding<'a>>> {
        let mut groups: Vec<Vec<_>> = Vec::new();
        let mut group_of_page = HashMap::new();
        for finding in findings {
            let mut at = groups.len();
            if self.by_page {
                at = *group_of_page.entry(&finding.edge.referrer).or_insert(at);
            }
            match groups.get_mut(at) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        groups
    }

    fn describe(&self, plans: &PlanReader<'_>, group: &[Finding<'_>]) -> Result<StalePage> {
        let mut page = stale_page(plans, &group[0])?;
        if self.by_page {
            for finding in group {
                page.edges.push(stale_page(plans, finding)?);
            }
        }
        Ok(page)
    }

    fn is_listed(&self, finding: &Finding<'_>) -> bool {
        let has_the_class = self.class.is_empty() || self.class.contains(&finding.edge.class);
        has_the_class && (finding.is_broken() || finding.score() >= self.min)
    }
}

fn base_rates(findings: &[Finding<'_>]) -> BTreeMap<EdgeClass, BaseRate> {
    let mut rates = BTreeMap::new();
    for &class in EdgeClass::ALL {
        let of_class = findings
            .iter()
            .filter(|finding| finding.edge.class == class);
        let edges = of_class.clone().count();
        let stale = of_class.filter(|finding| finding.is_stale()).count();
        rates.insert(class, BaseRate::new(edges, stale));
    }
    rates
}

fn stale_page(plans: &PlanReader<'_>, finding: &Finding<'_>) -> Result<StalePage> {
    let edge = finding.edge;
    let now = match finding.lost {
        Some(lost) => lost.now.as_ref().map(ToString::to_string),
        None => finding.now.map(str::to_owned),
    };
    let newest = finding.commits().iter().take(MOST_COMMITS);
    Ok(StalePage {
        touch: plans.touch(&edge.referrer, edge.line, &edge.target, edge.class.name())?,
        score: finding.score(),
        broken: finding.is_broken(),
        commits: newest.copied().map(commit_entry).collect(),
        now,
        symbol: finding.lost.map(|lost| lost.mention.clone()),
        edges: Vec::new(),
    })
}

fn commit_entry(commit: &Commit) -> CommitEntry {
    let seconds = commit.at.clamp(0, LATEST_TIME).unsigned_abs();
    CommitEntry {
        sha: commit.sha.clone(),
        at: Timestamp(UNIX_EPOCH + Duration::from_secs(seconds)),
        subject: commit.subject.clone(),
    }
}
