//! Which plan or section a name means.

use documents::PlanFolders;
use graph::{Name, Place, Plan};

use super::PlanReader;
use crate::code::{most_alike, relative_path};
use crate::failure::{Failure, Result};
use crate::limits::not_blank;
use crate::page::Matches;
use crate::report::{Lookup, NoMatch};
use crate::unavailable::Unavailable;

/// How many names are suggested when none is like the one given.
const ARBITRARY_SUGGESTIONS: usize = 5;
const MEANINGS_SHOWN: usize = 10;

impl<'a> PlanReader<'a> {
    /// `text` without the root before it.
    pub fn path_from_root(&self, text: &str) -> String {
        relative_path(&self.settings().root, text)
    }

    fn plan_named(&self, text: &str) -> Result<Option<&'a Plan>> {
        let text = self.path_from_root(not_blank("plan", text)?);
        let plans = self.index.plans_named(&text);
        if plans.len() > 1 {
            // The plans of one file differ only by name.
            let share_a_file = plans[0].location == plans[1].location;
            let meanings = plans.iter().map(|plan| {
                if share_a_file {
                    &plan.name
                } else {
                    &plan.location
                }
            });
            return Err(ambiguous(&text, meanings));
        }
        Ok(plans.first().copied())
    }

    /// The plan that `text` names. It warns of what could not be read in that plan.
    pub fn look_up_plan(&self, text: &str) -> Result<Lookup<&'a Plan>> {
        let plan = self.plan_named(text)?;
        self.warn_of_problems(plan)?;
        let Some(plan) = plan else {
            let names = self.index.plans.iter().map(|plan| &plan.name);
            let no_match = self.no_match(text, names);
            self.warn(format!("there is no plan `{text}`"));
            return Ok(Lookup::NoMatch(no_match));
        };
        Ok(Lookup::Found(plan))
    }

    /// Has `ask` answer about the plan that `text` names, if there is one.
    pub fn about_plan<T>(
        &self,
        text: &str,
        ask: impl FnOnce(&'a Plan) -> Result<T>,
    ) -> Result<Lookup<T>> {
        match self.look_up_plan(text)? {
            Lookup::Found(plan) => ask(plan).map(Lookup::Found),
            Lookup::NoMatch(no_match) => Ok(Lookup::NoMatch(no_match)),
        }
    }

    /// The plan or section that `text` names: as `PLAN#ID`, by a path, or by an id alone.
    pub fn place_named(&self, text: &str) -> Result<Option<Place<'a>>> {
        let text = self.path_from_root(not_blank("id", text)?);
        if let Some(exact) = self.index.get(&text) {
            return Ok(Some(exact));
        }
        if let Some((plan_name, key)) = text.rsplit_once('#')
            && !plan_name.is_empty()
        {
            let plan = self.plan_named(plan_name)?;
            return Ok(plan.and_then(|plan| section_in(plan, key)));
        }
        if let Some(plan) = self.plan_named(&text)? {
            return Ok(Some(Place {
                plan,
                section: None,
            }));
        }
        let plans = self.index.plans.iter();
        let sections: Vec<_> = plans.filter_map(|plan| section_in(plan, &text)).collect();
        if sections.len() > 1 {
            return Err(ambiguous(&text, sections.iter().map(Place::id)));
        }
        Ok(sections.first().copied())
    }

    /// Says where we looked, if no plan was found.
    pub fn warn_if_there_are_none(&self) {
        if self.index.plans.is_empty() {
            let places = PlanFolders::new(&self.settings().plan_dirs).places();
            self.warn(format!(
                "no plans were found in {}; if they are in an unusual folder, \
                 add it to `plans.dirs` in intel.toml",
                places.join(", ")
            ));
        }
    }

    /// The answer that `text` is none of `names`.
    pub fn no_match(&self, text: &str, names: impl Iterator<Item = &'a Name> + Clone) -> NoMatch {
        self.warn_if_there_are_none();
        let mut suggestions = most_alike(text, names.clone(), |name| name);
        if suggestions.is_empty() {
            let first_names = names.take(ARBITRARY_SUGGESTIONS);
            suggestions = first_names.map(ToString::to_string).collect();
        }
        Matches {
            list: self.page.cut(Vec::new()),
            suggestions: Some(suggestions),
        }
    }
}

fn section_in<'a>(plan: &'a Plan, key: &str) -> Option<Place<'a>> {
    let section = plan.section_named(key)?;
    Some(Place {
        plan,
        section: Some(section),
    })
}

fn ambiguous<'n>(text: &str, meanings: impl Iterator<Item = &'n Name>) -> Failure {
    let shown: Vec<_> = meanings.take(MEANINGS_SHOWN).map(Name::as_str).collect();
    let hint = format!("name one of {}", shown.join(", "));
    Unavailable::usage(format!("`{text}` names several things"), hint).into()
}
