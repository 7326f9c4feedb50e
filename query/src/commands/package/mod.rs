//! `package`.

mod budget;
mod markdown;
mod text;

use std::time::UNIX_EPOCH;

use clap::Args;
use graph::{NodeId, Plan, Section};
use heal::{Freshness, HealedPackage, Package, PackageChange, Session, State, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use staleness::Class;

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::{Result, not_ready};
use crate::limits::{self, BYTES_PER_TOKEN, Checked};
use crate::page::List;
use crate::plans::PlanReader;
use crate::report::{AnyReport, Lookup, Output, entry};
use crate::results::search::SearchHit;
use crate::search::neighbours::near_any;
use budget::Contents;

const DEFAULT_BUDGET: usize = 6000;

/// Get what you need before working on a section
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PackageCommand {
    /// The plan's name or path
    pub plan: String,
    /// The section's id [default: every open section]
    #[serde(default)]
    pub section: Option<String>,
    /// The most tokens in a section's package as text, at four bytes a token [default: 6000]
    #[arg(long, value_name = "TOKENS")]
    #[serde(default)]
    pub budget: Option<usize>,
}

/// The package of one section, or a list of those of a plan.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Packages {
    /// A section was named.
    One(Box<SectionPackage>),
    /// Only a plan was named, so each of its open sections has an entry.
    Open(List<PackageEntry>),
}

/// One section's package.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SectionPackage {
    /// Its file.
    #[serde(flatten)]
    pub sidecar: SidecarReport,
    /// As much of the stored package as fits the budget.
    pub package: Package,
    /// Code that is like the symbols it mentions, if there are vectors. The sidecar leaves it out,
    /// as its stamp doesn't cover them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similar: Option<Vec<SearchHit>>,
    /// The budget in tokens, which the text form is within.
    pub budget: usize,
}

/// The package of one of a plan's open sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PackageEntry {
    /// The section's id.
    pub id: String,
    /// Its file.
    #[serde(flatten)]
    pub sidecar: SidecarReport,
    /// Whether it is fresh.
    pub state: State,
    /// The same, as a flag.
    pub stale: bool,
    /// When it was written.
    pub indexed_at: Timestamp,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

/// A sidecar, and what this call did to it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct SidecarReport {
    /// The sidecar file: from the root if it is inside, else absolute.
    pub path: String,
    /// The head of the graph that it was made from.
    pub generated_at_sha: String,
    /// Whether this call changed its content, only its stamp, or nothing.
    pub changed: PackageChange,
}

entry!(PackageEntry, repo);

impl Output for Packages {
    const IS_JOINED: bool = true;

    fn into_report(self) -> Box<dyn AnyReport> {
        match self {
            Self::One(package) => package,
            Self::Open(entries) => Box::new(entries),
        }
    }
}

impl PackageCommand {
    /// Asks for the packages of all open sections of `plan`, or for one if it reads `PLAN#ID`.
    pub fn new(plan: impl Into<String>) -> Self {
        Self {
            plan: plan.into(),
            ..Self::default()
        }
    }

    fn budget(&self) -> usize {
        self.budget.unwrap_or(DEFAULT_BUDGET)
    }

    fn packages(&self, plans: &PlanReader<'_>) -> Result<Lookup<Packages>> {
        // The first argument alone can name a section.
        if self.section.is_none()
            && let Some(place) = plans.place_named(&self.plan)?
            && let Some(section) = place.section
        {
            plans.warn_of_problems([place.plan])?;
            return one_package(plans, place.plan, section, self.budget()).map(Lookup::Found);
        }
        let plan = match plans.look_up_plan(&self.plan)? {
            Lookup::Found(plan) => plan,
            Lookup::NoMatch(no_match) => return Ok(Lookup::NoMatch(no_match)),
        };
        let Some(given) = &self.section else {
            return open_packages(plans, plan).map(Lookup::Found);
        };
        let id = plans.path_from_root(given);
        let key = id.strip_prefix(&format!("{}#", plan.name)).unwrap_or(&id);
        let Some(section) = plan.section_named(key) else {
            plans.warn(format!("the plan `{}` has no section `{id}`", plan.name));
            let ids = plan.sections.iter().map(|section| &section.id);
            return Ok(Lookup::NoMatch(plans.no_match(&id, ids)));
        };
        one_package(plans, plan, section, self.budget()).map(Lookup::Found)
    }
}

impl CommandDefinition for PackageCommand {
    const NAME: &'static str = "package";
    const OFFERED: Offered = Offered::Tool(
        "Get what you need before working on a plan's section: its goal, open items, blockers \
         and code.",
    );
    type Output = Lookup<Packages>;

    fn check_limits(&self) -> Checked {
        limits::budget(self.budget())?;
        limits::text("plan", &self.plan)?;
        limits::text("section", self.section.as_deref().unwrap_or_default())
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| self.packages(plans))
    }
}

fn one_package(
    plans: &PlanReader<'_>,
    plan: &Plan,
    section: &Section,
    budget: usize,
) -> Result<Packages> {
    let (healed, _) = heal_package(plans, plan, section)?;
    let sidecar = sidecar_report(plans, &healed);
    let whole = Contents {
        similar: similar_code(plans.session, &healed.sidecar.package)?,
        package: healed.sidecar.package,
    };
    let footer = text::footer_size(&sidecar.path);
    let fitted = budget::fit(whole, (budget * BYTES_PER_TOKEN).saturating_sub(footer));
    let tokens = (fitted.size() + footer).div_ceil(BYTES_PER_TOKEN);
    if tokens > budget {
        plans.warn(format!(
            "the title and the note on what was cut take {tokens} tokens; raise --budget"
        ));
    }
    Ok(Packages::One(Box::new(SectionPackage {
        sidecar,
        package: fitted.package,
        similar: fitted.similar,
        budget,
    })))
}

/// Heals the package of every open section, whichever page is listed.
fn open_packages(plans: &PlanReader<'_>, plan: &Plan) -> Result<Packages> {
    let mut entries = Vec::new();
    for section in &plan.sections {
        if !section.stage.is_open() {
            continue;
        }
        let (healed, freshness) = heal_package(plans, plan, section)?;
        entries.push(PackageEntry {
            id: section.id.to_string(),
            sidecar: sidecar_report(plans, &healed),
            state: freshness.state,
            stale: freshness.state.is_stale(),
            indexed_at: freshness.indexed_at.unwrap_or(Timestamp(UNIX_EPOCH)),
            repo: None,
        });
    }
    Ok(Packages::Open(plans.page.cut(entries)))
}

fn heal_package(
    plans: &PlanReader<'_>,
    plan: &Plan,
    section: &Section,
) -> Result<(HealedPackage, Freshness)> {
    let healed = plans.session.package(&plans.index, plan, section);
    let Some(package) = healed.view else {
        return Err(not_ready(Class::Package, &healed.freshness).into());
    };
    Ok((package, healed.freshness))
}

fn sidecar_report(plans: &PlanReader<'_>, healed: &HealedPackage) -> SidecarReport {
    let inside_root = healed.path.strip_prefix(&plans.settings().root);
    SidecarReport {
        path: inside_root.unwrap_or(&healed.path).display().to_string(),
        generated_at_sha: healed.sidecar.generated_at_sha.clone(),
        changed: healed.change,
    }
}

/// Code that is like the symbols of `package`, if there are vectors.
fn similar_code(session: &Session<'_>, package: &Package) -> Result<Option<Vec<SearchHit>>> {
    if session.embedding().view.is_none() {
        // A package is whole without similar code, so missing vectors don't make it stale.
        session.leave_out(Class::Embedding);
        return Ok(None);
    }
    let mut ids = Vec::new();
    for symbol in &package.symbols {
        // An id is the path, one separator, and the id within the file.
        let id_in_file = symbol.id.get(symbol.path.len() + 1..).unwrap_or_default();
        ids.push(NodeId::new(symbol.path.as_str(), id_in_file));
    }
    near_any(session, &ids).map(Some)
}
