//! JSON Schemas of what we print, generated from the types that print it.

use std::sync::LazyLock;

use schemars::Schema;

use crate::envelope::Envelope;
use crate::list::{CommandEntry, command_list, schema_of};

/// The commands that share one schema.
struct Family {
    first: &'static CommandEntry,
    names: Vec<&'static str>,
}

static FAMILIES: LazyLock<Vec<Family>> = LazyLock::new(|| {
    let mut families = Vec::<Family>::new();
    for entry in command_list() {
        let shares_schema =
            |family: &&mut Family| family.first.schema_name() == entry.schema_name();
        match families.iter_mut().find(shares_schema) {
            Some(family) => family.names.push(entry.name()),
            None => families.push(Family {
                first: entry,
                names: vec![entry.name()],
            }),
        }
    }
    families
});

/// Each schema with its name, and the commands whose `data` it describes.
pub fn schemas() -> Vec<(&'static str, &'static [&'static str], Schema)> {
    let mut all: Vec<(_, &[_], _)> = vec![
        ("envelope", &[], schema_of::<Envelope>()),
        ("export", &[], schema_of::<graph::export::Line>()),
        (
            "export-plan",
            &[],
            schema_of::<graph::plan_export::PlanRecord>(),
        ),
        ("sidecar", &[], schema_of::<heal::Sidecar>()),
    ];
    for Family { first, names } in FAMILIES.iter() {
        all.push((first.schema_name(), names, first.output_schema()));
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_that_share_a_schema_have_the_same_output() {
        for family in FAMILIES.iter() {
            for name in &family.names {
                let own = CommandEntry::named(name).unwrap().output_schema();
                assert_eq!(own, family.first.output_schema(), "{name}");
            }
        }
    }
}
