//! JSON Schemas of what we print, generated from the types that print it.

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};

use crate::{Calls, Definition, Envelope, Hit, Matches, Refreshed, Status, Uses, Verification};

fn of<T: JsonSchema>() -> Schema {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    settings.into_generator().into_root_schema_for::<T>()
}

/// Each schema with its name, and the commands whose `data` it describes.
pub fn schemas() -> Vec<(&'static str, &'static [&'static str], Schema)> {
    vec![
        ("envelope", &[], of::<Envelope>()),
        ("export", &[], of::<graph::export::Record>()),
        ("status", &["status"], of::<Status>()),
        ("refresh", &["refresh"], of::<Refreshed>()),
        ("verify", &["verify"], of::<Verification>()),
        (
            "symbols",
            &["symbols", "file-symbols"],
            of::<Matches<Hit>>(),
        ),
        ("show", &["show"], of::<Matches<Definition>>()),
        ("calls", &["callers", "callees"], of::<Calls>()),
        (
            "uses",
            &["references", "implementations", "importers"],
            of::<Uses>(),
        ),
    ]
}
