//! Questions about control and data flow.

mod control;
mod passing;
mod paths;
mod program;
pub(crate) mod results;
mod traversal;

use std::collections::BTreeMap;

use graph::flow::StatementKind;
use heal::{Healer, Workspace};
use staleness::Class;

use crate::code::{Reader, argument, split_line};
use crate::failure::{Result, view_of};
use crate::{Answer, Data, Matches, Page, Unavailable};
use program::Program;
use results::FlowAnswer;
use traversal::{MOST_STATES, Rules, Traversal};

const MOST_LIMITS: usize = 10;

/// Reads one state of the code property graph for one request. Only names go through the code graph.
pub(crate) struct FlowReader<'a> {
    code: &'a Reader<'a>,
    program: Program<'a>,
    page: Page,
}

pub(crate) fn answer(
    workspace: &Workspace,
    healer: &Healer<'_>,
    page: Page,
    ask: &dyn Fn(&FlowReader<'_>) -> Result<Data>,
) -> Result<Answer> {
    let code = healer.code();
    let reader = Reader::new(workspace, &code, page)?;
    let cpg = healer.cpg(&code);
    let data = ask(&FlowReader {
        code: &reader,
        program: Program::new(view_of(Class::Cpg, &cpg)?, &cpg),
        page,
    })?;
    let warnings = [code.warnings.clone(), cpg.warnings, reader.into_warnings()].concat();
    Ok(Answer::new(
        data,
        BTreeMap::from([(Class::Code, code.freshness), (Class::Cpg, cpg.freshness)]),
        warnings,
    ))
}

impl FlowReader<'_> {
    fn finish<T>(&self, list: crate::List<T>, suggestions: Option<Vec<String>>) -> FlowAnswer<T> {
        let mut limits = Vec::from_iter(self.program.limits.take().into_iter().rev());
        if let more @ 1.. = limits.len().saturating_sub(MOST_LIMITS) {
            limits.splice(MOST_LIMITS.., [format!("and {more} more")]);
        }
        FlowAnswer {
            matches: Matches { list, suggestions },
            limits,
            diagram: None,
        }
    }

    fn warn_of_absence(&self, what: &str, path: &str) {
        self.code.warn(match extract::has_flow(path) {
            true => format!("the cpg has no {what}"),
            false => format!("the cpg doesn't cover the language of {path}"),
        });
    }

    pub fn slice(&self, place: &str, is_forward: bool, is_local: bool) -> Result<Data> {
        let refusal = || {
            Unavailable::usage(
                format!("`{place}` is not a path and a line"),
                "write it as in src/app.py:12",
            )
        };
        let (path, line) = split_line(argument("place", place)?).ok_or_else(refusal)?;
        let (program, mut paths, mut starts) =
            (&self.program, self.code.files_named(path)?, Vec::new());
        // A file that is gone may still have been analysed.
        let given = self.code.relative_path(path).into();
        if paths.is_empty() && program.load(&given)?.is_some() {
            paths.push(given);
        }
        for path in &paths {
            let mut around = program.all_in(path, |placed| placed.unit.statements.len())?;
            let distance = |at: &program::At| {
                let (file, step) = (program.file(*at), program.step(*at, None));
                let is_code = !file.statement(*at).code.is_empty()
                    && file.statement(*at).kind != StatementKind::Exit;
                line.checked_sub(step.line)
                    .filter(|_| is_code && line <= step.end_line)
            };
            let nearest = around.iter().filter_map(distance).min();
            around.retain(|at| nearest.is_some() && distance(at) == nearest);
            if around.is_empty() {
                self.warn_of_absence(&format!("statement at {path}:{line}"), path);
            }
            for at in around {
                starts.extend(
                    program.file(at).reversed(at).values[at.index as usize]
                        .iter()
                        .map(|value| at.with(*value)),
                );
            }
        }
        let rules = Rules {
            is_forward,
            follows_control: true,
            crosses_calls: !is_local,
            is_barrier: &|_| false,
            admits: &|_| true,
        };
        let traversal = Traversal::run(program, rules, &starts, &mut { MOST_STATES })?;
        let mut lines = BTreeMap::new();
        for state in traversal
            .states
            .iter()
            .filter(|state| traversal.is_shown(state))
        {
            let (file, at) = (program.file(state.value), state.value);
            let statement = at.with(file.value(at).statement);
            let line = file.placed(at).first_line + file.statement(statement).line;
            lines
                .entry((!paths.contains(&file.path), file.path.clone(), line))
                .or_insert(statement);
        }
        let list = self
            .page
            .cut(lines.into_values().collect())
            .convert(|page| {
                Result::Ok(page.into_iter().map(|at| program.step(at, None)).collect())
            })?;
        let suggestions = paths
            .is_empty()
            .then(|| self.code.suggest_paths(path))
            .transpose()?;
        Ok(Data::Slice(self.finish(list, suggestions)))
    }
}
