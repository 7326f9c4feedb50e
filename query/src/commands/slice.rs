//! `slice`: the statements that a line depends on, or that depend on it.

use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use graph::Name;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::split_line;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::flow::FlowReader;
use crate::flow::file::At;
use crate::flow::model::Model;
use crate::flow::program::Program;
use crate::flow::traversal::{MOST_STATES, Rules, Traversal};
use crate::limits::{self, Checked, not_blank};
use crate::report::{MergeRule, Report};
use crate::results::flow::{FlowAnswer, Step};
use crate::text::Writer;
use crate::unavailable::Unavailable;

/// List the statements that a line depends on, or that depend on it
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SliceCommand {
    /// The line, as in `src/app.py:12`.
    #[arg(value_name = "PATH:LINE", help = None)]
    #[schemars(description = "")]
    pub place: String,
    /// List what the line affects
    #[arg(long)]
    #[serde(default)]
    pub forward: bool,
    /// Follow no call into or out of a function
    #[arg(long)]
    #[serde(default)]
    pub local: bool,
}

impl SliceCommand {
    /// Asks for what the line at `place`, such as `src/app.py:12`, depends on.
    pub fn new(place: impl Into<String>) -> Self {
        Self {
            place: place.into(),
            ..Self::default()
        }
    }

    fn path_and_line(&self) -> std::result::Result<(&str, u32), Unavailable> {
        split_line(not_blank("place", &self.place)?).ok_or_else(|| {
            Unavailable::usage(
                format!("`{}` is not a path and a line", self.place),
                "write it as in src/app.py:12",
            )
        })
    }
}

impl CommandDefinition for SliceCommand {
    const NAME: &'static str = "slice";
    const OFFERED: Offered = Offered::Tool(
        "List the statements that a line depends on, or with `forward` those that it affects.",
    );
    type Output = FlowAnswer<Step>;

    fn check_limits(&self) -> Checked {
        limits::text("place", &self.place)
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        let reader = context.flow()?;
        let program = &reader.program;
        let (given_path, line) = self.path_and_line()?;
        let paths = files_named(&reader, given_path)?;
        let mut starts = Vec::new();
        for path in &paths {
            let statements = program.statements_at(path, line)?;
            if statements.is_empty() {
                reader.warn_of_absence(&format!("statement at {path}:{line}"), path);
            }
            for statement in statements {
                starts.extend(program.file(statement).values_in(statement));
            }
        }
        let rules = Rules {
            is_forward: self.forward,
            follows_control: true,
            crosses_calls: !self.local,
            is_barrier: &|_| false,
            admits: &|_| true,
        };
        let model = Model::new(program);
        let traversal = Traversal::run(&model, rules, &starts, MOST_STATES)?;
        if traversal.is_cut {
            reader.note_cut_search();
        }
        let statements = reader.page.cut(one_per_line(program, &traversal, &paths));
        let list = statements.convert(|page| -> Result<_> {
            Ok(page.into_iter().map(|at| program.step(at)).collect())
        })?;
        let mut suggestions = None;
        if paths.is_empty() {
            suggestions = Some(reader.code.suggest_paths(given_path)?);
        }
        let mut answer = reader.finish(list, suggestions);
        reader.add_unfollowed(&mut answer, traversal.unfollowed(&BTreeSet::new())?);
        Ok(answer)
    }
}

fn files_named(reader: &FlowReader<'_>, path: &str) -> Result<Vec<Name>> {
    let mut paths = reader.code.files_named(path)?;
    if paths.is_empty() {
        // A file that is gone may still have been analysed.
        let given = reader.code.relative_path(path).into();
        if reader.program.load(&given)?.is_some() {
            paths.push(given);
        }
    }
    Ok(paths)
}

/// The first statement reached on each line, by file and line. The files that were asked about,
/// `paths`, come first.
fn one_per_line(program: &Program<'_>, traversal: &Traversal<'_>, paths: &[Name]) -> Vec<At> {
    let mut by_place = BTreeMap::new();
    for state in &traversal.states {
        if !traversal.is_shown(state) {
            continue;
        }
        let file = program.file(state.value);
        let statement = file.statement_of(state.value);
        let is_elsewhere = !paths.contains(&file.path);
        let place = (is_elsewhere, file.path.clone(), file.line_of(statement));
        by_place.entry(place).or_insert(statement);
    }
    by_place.into_values().collect()
}

impl Report for FlowAnswer<Step> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for step in &self.matches.list.results {
            step.write(out);
        }
        self.write_end(out);
    }
}
