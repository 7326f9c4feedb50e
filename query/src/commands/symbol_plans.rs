//! `symbol-plans`.

use clap::Args;
use graph::naming::segments;
use graph::{Mention, NodeId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::{Matches, Pager};
use crate::plans::{PlanReader, written_name};
use crate::report::{Join, MergeRule, Report, Tag};
use crate::results::plans::Mentioner;
use crate::results::symbols::{Hit, write_targets};
use crate::text::Writer;

/// List the plan sections that mention a symbol or file
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SymbolPlansCommand {
    /// A symbol, or a file's path
    pub symbol: String,
}

/// The plans that mention a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct SymbolPlans {
    /// One result for each section, open ones first.
    #[serde(flatten)]
    pub matches: Matches<Mentioner>,
    /// The definitions that the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// The sections that use the name with no single meaning: it is ambiguous, not built yet, or
    /// gone. Paged like the results.
    pub unresolved: Vec<Mentioner>,
    /// How many those are.
    pub unresolved_count: usize,
}

impl SymbolPlansCommand {
    /// Asks which sections mention `symbol`, which may also be a file's path.
    pub fn new(symbol: impl Into<String>) -> Self {
        Self {
            symbol: symbol.into(),
        }
    }
}

impl CommandDefinition for SymbolPlansCommand {
    const NAME: &'static str = "symbol-plans";
    const OFFERED: Offered = Offered::Http;
    type Output = SymbolPlans;

    fn check_limits(&self) -> Checked {
        limits::text("symbol", &self.symbol)
    }

    fn run(&self, context: &Context<'_>) -> Result<SymbolPlans> {
        context.with_plans(|plans| symbol_plans(plans, &self.symbol))
    }
}

fn symbol_plans(plans: &PlanReader<'_>, text: &str) -> Result<SymbolPlans> {
    let ids = plans.code.targets(text)?.ids();
    let mentions = if ids.is_empty() {
        // Plans also mention files that hold no code.
        let file = NodeId::file(plans.path_from_root(text.trim()));
        mentions_of(plans, &[file])?
    } else {
        mentions_of(plans, &ids)?
    };
    let list = plans.mentioners(mentions)?;
    let unresolved = plans.mentioners(unresolved_mentions(plans, text, &ids)?)?;
    let suggestions = if ids.is_empty() && list.total == 0 {
        Some(plans.code.suggest_symbols(text)?)
    } else {
        None
    };
    let (targets, target_count) = plans.code.target_hits(ids)?;
    Ok(SymbolPlans {
        matches: Matches { list, suggestions },
        targets,
        target_count,
        unresolved: unresolved.results,
        unresolved_count: unresolved.total,
    })
}

/// The mentions of `ids`. A file stands for its symbols too.
fn mentions_of(plans: &PlanReader<'_>, ids: &[NodeId]) -> Result<Vec<Mention>> {
    let is_wanted = |target: &NodeId| {
        let covers_target = |id: &NodeId| id == target || (id.is_file() && id.path == target.path);
        ids.iter().any(covers_target)
    };
    let paths: Vec<_> = ids.iter().map(|id| id.path.clone()).collect();
    let mut mentions = plans.graph.mentions_of(&paths)?;
    mentions.retain(|mention| mention.target.as_ref().is_some_and(is_wanted));
    Ok(mentions)
}

/// The mentions with no single meaning that could mean one of `ids`, or are written like `text`.
fn unresolved_mentions(plans: &PlanReader<'_>, text: &str, ids: &[NodeId]) -> Result<Vec<Mention>> {
    let mut documents = Vec::new();
    for plan in plans.index.plans {
        documents.extend_from_slice(&plan.documents);
    }
    documents.sort();
    let ids: Vec<_> = ids.iter().map(NodeId::to_string).collect();
    let name = segments(text);
    let could_mean_it = |mention: &Mention| mention.candidates.iter().any(|id| ids.contains(id));
    let has_the_name =
        |mention: &Mention| !name.is_empty() && segments(written_name(mention)).ends_with(&name);
    let mut mentions = plans.graph.mentions_in(&documents)?;
    mentions.retain(|mention| mention.target.is_none());
    mentions.retain(|mention| could_mean_it(mention) || has_the_name(mention));
    Ok(mentions)
}

impl Tag for SymbolPlans {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.targets.tag(repo);
        self.unresolved.tag(repo);
    }
}

impl Join for SymbolPlans {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.targets.extend(other.targets);
        self.target_count += other.target_count;
        self.unresolved.extend(other.unresolved);
        self.unresolved_count += other.unresolved_count;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.matches.cut(pager);
        pager.cut("unresolved", &mut self.unresolved, self.unresolved_count);
    }
}

impl Report for SymbolPlans {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        write_targets(out, &self.targets, self.target_count);
        for mentioner in &self.matches.list.results {
            mentioner.write(out);
        }
        out.matches_end(&self.matches);
        if self.unresolved_count > 0 {
            out.blank_line();
            out.line("These use the name, but it is ambiguous or not built yet:");
            for mentioner in &self.unresolved {
                mentioner.write(out);
            }
            out.page_end(self.unresolved.len(), self.unresolved_count);
        }
    }
}
