//! Questions about plans and documents.

mod dependencies;
mod diagram;
mod impact;
mod mentions;
mod overview;
mod packages;
pub(crate) mod results;
mod stale;
mod touching;
mod unread;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use graph::{Name, Place, Plan, PlanGraph, PlanIndex, StoreError};
use heal::{CodeView, Freshness, Healed, Healer, PlanView, Workspace};
use staleness::Class;

use crate::code::{argument, most_alike, relative_path};
use crate::failure::{Result, view_of};
use crate::{Answer, Data, Mark, Matches, Page, Unavailable};
use results::PlanPart;

const MOST_PROBLEMS: usize = 20;

/// Reads one healed state of the plan graph for one request.
pub(crate) struct PlanReader<'a> {
    workspace: &'a Workspace,
    healer: &'a Healer<'a>,
    code: &'a Healed<CodeView>,
    healed: &'a Healed<PlanView>,
    graph: &'a dyn PlanGraph,
    index: PlanIndex<'a>,
    indexed_at: HashMap<Name, SystemTime>,
    page: Page,
    warnings: RefCell<Vec<String>>,
    /// The freshness of what else the answer drew on, such as packages.
    others: RefCell<BTreeMap<Class, Freshness>>,
}

/// Heals the plan class, and has `ask` answer from it.
pub(crate) fn answer(
    workspace: &Workspace,
    healer: &Healer<'_>,
    page: Page,
    ask: &dyn Fn(&PlanReader<'_>) -> Result<Data>,
) -> Result<Answer> {
    let code = healer.code();
    view_of(Class::Code, &code)?;
    let healed = healer.plan(&code);
    let graph = view_of(Class::Plan, &healed)?.graph();
    let plans = graph.plans()?;
    let reader = PlanReader {
        workspace,
        healer,
        code: &code,
        healed: &healed,
        graph,
        index: PlanIndex::new(&plans),
        indexed_at: graph
            .documents()?
            .into_iter()
            .map(|doc| (doc.path, doc.indexed_at))
            .collect(),
        page,
        warnings: RefCell::new([&code.warnings[..], &healed.warnings].concat()),
        others: RefCell::default(),
    };
    let data = ask(&reader)?;
    let mut freshness = BTreeMap::from([
        (Class::Code, code.freshness.clone()),
        (Class::Plan, healed.freshness.clone()),
    ]);
    freshness.extend(reader.others.take());
    Ok(Answer::new(data, freshness, reader.warnings.take()))
}

impl<'a> PlanReader<'a> {
    fn warn(&self, warning: String) {
        self.warnings.borrow_mut().push(warning);
    }

    fn mark(&self, path: &str) -> Result<Mark> {
        let missing = || StoreError::Damaged(format!("a record belongs to no document: {path}"));
        Ok(Mark::new(
            path,
            *self.indexed_at.get(path).ok_or_else(missing)?,
            self.healed,
        ))
    }

    fn part(&self, place: Place<'_>) -> Result<PlanPart> {
        let (path, line) = place.position();
        self.part_at(place, path, line)
    }

    fn part_at(&self, place: Place<'_>, path: &str, line: u32) -> Result<PlanPart> {
        let mut mark = self.mark(path)?;
        if place.plan.layout == graph::Layout::Json {
            // The status is in `plan.json`, and the text elsewhere.
            mark.also_resting_on(self.healed.change_of(&place.plan.path));
        }
        Ok(PlanPart {
            id: place.id().to_string(),
            plan: place.plan.name.to_string(),
            section: place.section.map(|section| section.key.clone()),
            title: place.title().to_owned(),
            status: place.status().to_owned(),
            stage: place.stage(),
            line,
            mark,
        })
    }

    fn path_from_root(&self, text: &str) -> String {
        relative_path(&self.workspace.settings().root, text)
    }

    fn plan_named(&self, text: &str) -> Result<Option<&'a Plan>> {
        let text = self.path_from_root(argument("plan", text)?);
        match self.index.plans_named(&text)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => Err(ambiguous(&text, several.iter().map(|plan| &*plan.location))),
        }
    }

    /// Has `ask` answer about the plan that `text` names, if there is one.
    fn about_plan(&self, text: &str, ask: impl FnOnce(&'a Plan) -> Result<Data>) -> Result<Data> {
        let plan = self.plan_named(text)?;
        self.warn_of_problems(plan)?;
        match plan {
            Some(plan) => ask(plan),
            None => Ok(self.no_match(text, self.index.plans.iter().map(|plan| &plan.name))),
        }
    }

    /// The plan or section that `text` names: as `PLAN#ID`, by a path, or by an id alone.
    fn place_named(&self, text: &str) -> Result<Option<Place<'a>>> {
        let text = self.path_from_root(argument("id", text)?);
        let section_in = |plan: &'a Plan, key: &str| {
            Some(Place {
                plan,
                section: Some(plan.section_named(key)?),
            })
        };
        if let Some(exact) = self.index.get(&text) {
            return Ok(Some(exact));
        }
        if let Some((plan, key)) = text.rsplit_once('#').filter(|(plan, _)| !plan.is_empty()) {
            return Ok(self
                .plan_named(plan)?
                .and_then(|plan| section_in(plan, key)));
        }
        let sections: Vec<_> = self
            .index
            .plans
            .iter()
            .filter_map(|plan| section_in(plan, &text))
            .collect();
        match (self.plan_named(&text)?, &sections[..]) {
            (Some(plan), _) => Ok(Some(Place {
                plan,
                section: None,
            })),
            (None, [] | [_]) => Ok(sections.first().copied()),
            (None, several) => Err(ambiguous(&text, several.iter().map(|place| &**place.id()))),
        }
    }

    fn no_match(&self, text: &str, names: impl Iterator<Item = &'a Name> + Clone) -> Data {
        if self.index.plans.is_empty() {
            self.warn("no plans were found; if they are in an unusual folder, add it to `plans.dirs` in intel.toml".to_owned());
        }
        let mut suggestions = most_alike(text, names.clone(), |name| name);
        if suggestions.is_empty() {
            suggestions = names.take(5).map(ToString::to_string).collect();
        }
        Data::NoMatch(Matches {
            list: self.page.cut(Vec::new()),
            suggestions: Some(suggestions),
        })
    }
}

fn ambiguous<'n>(text: &str, meanings: impl Iterator<Item = &'n str>) -> crate::failure::Failure {
    let hint = format!(
        "name one of {}",
        meanings.take(10).collect::<Vec<_>>().join(", ")
    );
    Unavailable::usage(format!("`{text}` names several things"), hint).into()
}
