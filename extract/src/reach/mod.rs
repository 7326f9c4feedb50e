//! Says, for one linked file, what may run once something else has.
//!
//! The edges give the certain rules. The others err on the safe side where edges can't be had, and
//! each has the [`graph::reach::Reason`] that a user is shown.

mod crossings;
mod definitions;
mod dialect;
mod outline;
mod outside;
mod rule_set;
mod test_cases;
mod uses;

use graph::Name;
use graph::reach::Reach;

pub use crossings::rules_of_crossing;
pub use dialect::{has_implicit_receiver, is_constructor_name, runs_on_load, script_language};
pub use outside::{frameworks_run, value_made};

use crate::facts::Facts;
use crate::link::LinkedFile;

/// The rules of the file at `path`, which is written in `language`.
pub(crate) fn rules_of(language: &str, path: &Name, facts: &Facts, linked: &LinkedFile) -> Reach {
    let outline = outline::Outline::new(dialect::of(language), path, facts, linked);
    let cases = test_cases::find(&outline);
    let mut rules = rule_set::RuleSet::new(path, facts);
    uses::add_rules(&outline, &mut rules);
    definitions::add_rules(&outline, &cases, &mut rules);
    test_cases::add_rules(&outline, &cases, &mut rules);
    outside::add_rules(&outline, &mut rules);
    rules.finish()
}
