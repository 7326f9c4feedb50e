//! Calls that may reach something which we have no body of, and what is taken to happen there.

use std::rc::Rc;

use graph::Result;
use graph::flow::{CallSite, Slot, ValueKind};

use super::Model;
use crate::flow::file::At;
use crate::flow::language::Language;
use crate::flow::library::{Called, Change, Qualifier, may_read_scope};

impl Model<'_> {
    /// What the name of `call` tells.
    pub(super) fn called(&self, call: At) -> Result<Rc<Called>> {
        self.called.get(&call, || {
            let file = self.program.file(call);
            let site = file.call(call);
            let qualifier = if site.receiver().is_none() {
                Qualifier::None
            } else if self.starts_with_a_value(call)? {
                Qualifier::Value
            } else {
                Qualifier::Outside
            };
            Ok(Rc::new(Called {
                language: Language::of(&file.path),
                name: file.flow.spelled_out(site),
                qualifier,
            }))
        })
    }

    /// Whether what is called starts with an expression, or with a variable of the repository's.
    pub(super) fn starts_with_a_value(&self, call: At) -> Result<bool> {
        let file = self.program.file(call);
        let written = &file.call(call).written;
        let first = written.split('.').next().unwrap_or_default();
        if matches!(first, "" | "this" | "self" | "super") {
            return Ok(true);
        }
        if file.imported_as(first).is_none() && file.assigns(call, first) {
            return Ok(true);
        }
        let ties = self.ties(call)?;
        let ends = written.match_indices('.').map(|(end, _)| end);
        let mut prefixes = ends.chain([written.len()]).map(|end| &written[..end]);
        Ok(prefixes.any(|prefix| ties.defined_names.contains(prefix)))
    }

    /// Each argument that a library's function of this name writes into another, with the effect
    /// on that other.
    pub(in crate::flow) fn library_writes(&self, call: At) -> Result<Vec<(At, At)>> {
        let file = self.program.file(call);
        let mut writes = Vec::new();
        if file.effects(call).next().is_none() {
            return Ok(writes);
        }
        let called = self.called(call)?;
        let site = file.call(call);
        let mut change = called.change();
        if is_reflective_set(&file.flow.source, &called, site) {
            change = Some(Change::Fills(0));
        }
        let Some(change) = change else {
            return Ok(writes);
        };
        for effect in file.effects(call) {
            let ValueKind::Effect(target) = file.value(effect).kind else {
                continue;
            };
            if !is_changed(site, target, change) {
                continue;
            }
            for &(_, argument) in &site.arguments {
                if argument != target || change == Change::Reorders {
                    writes.push((call.with(argument), effect));
                }
            }
        }
        Ok(writes)
    }

    /// Whether a library's function of the name of `call` has that call's `effect`.
    pub(in crate::flow) fn is_library_write(&self, call: At, effect: At) -> Result<bool> {
        let writes = self.library_writes(call)?;
        Ok(writes.iter().any(|(_, written)| *written == effect))
    }

    /// The calls in `function` that can read variables which they are not handed.
    pub(in crate::flow) fn calls_reading_scope(&self, function: At) -> Result<Vec<At>> {
        let file = self.program.file(function);
        let mut calls = Vec::new();
        for (index, site) in (0..).zip(&file.placed(function).unit.calls) {
            let call = function.with(index);
            if may_read_scope(&site.written)
                && file.owner(call.with(site.value)) == function
                && self.called(call)?.is_reflection()
            {
                calls.push(call);
            }
        }
        Ok(calls)
    }
}

/// Whether `site` is Java's `Field.set(object, value)`. Only the file around it tells that from
/// a list's method.
pub(super) fn is_reflective_set(source: &str, called: &Called, site: &CallSite) -> bool {
    let receiver = site.written.rsplit('.').nth(1).unwrap_or_default();
    if called.language != Language::Java || site.name() != "set" || site.arguments.len() != 3 {
        return false;
    }
    if receiver.is_empty() {
        return source.contains("Field(\"");
    }
    source.contains(&format!("Field {receiver}"))
}

/// Whether `change` is one to the argument of `site` that has the value `argument`.
fn is_changed(site: &CallSite, argument: u32, change: Change) -> bool {
    let is_receiver = site.receiver() == Some(argument);
    let position = site
        .arguments
        .iter()
        .filter(|(slot, _)| *slot == Slot::Positional)
        .position(|(_, value)| *value == argument);
    match change {
        Change::Stores | Change::Reorders => is_receiver,
        Change::Fills(wanted) => position == Some(wanted),
        Change::FillsFrom(first) => position.is_some_and(|position| position >= first),
    }
}
