//! The rules of what code outside the repository may use by itself. No test sets them off.

use graph::SymbolKind;
use graph::reach::{Fact, Reason};

use super::definitions::is_registered;
use super::outline::Outline;
use super::rule_set::{RuleSet, fact};

/// The fact that frameworks run, and look for what is meant for them.
pub fn frameworks_run() -> Fact {
    Fact::of_kind("frameworks")
}

/// The fact that a value is made of the type whose use is `used`.
pub fn value_made(used: Fact) -> Fact {
    fact::made(used)
}

pub(super) fn add_rules(outline: &Outline<'_>, rules: &mut RuleSet) {
    for node in outline.symbols() {
        if !outline.is_defined_on_load(node) {
            continue;
        }
        let used = rules.used(node.owner);
        let may_be_found = node.kind == SymbolKind::Class && node.extends_outside;
        if may_be_found || is_registered(node) {
            rules.add(frameworks_run(), used, Reason::Registered);
        } else if node.has_annotation(&["Override", "override"]) {
            rules.add_if(frameworks_run(), node.holder, used, Reason::Implicit);
        }
    }
}
