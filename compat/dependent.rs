//! A program that depends on every crate by its short name. scripts/release/check-crates.sh runs it.

use std::any::type_name;

fn main() {
    let names = [
        type_name::<documents::Outline>(),
        type_name::<extract::Extractor>(),
        type_name::<fingerprint::Fingerprint>(),
        type_name::<flow::Analysis>(),
        type_name::<graph::Symbol>(),
        type_name::<heal::Workspace>(),
        type_name::<history::History>(),
        type_name::<models::Endpoint>(),
        type_name::<neo4j::Server>(),
        type_name::<query::Service>(),
        type_name::<ranking::Question>(),
        type_name::<serve::Server>(),
        type_name::<settings::Settings>(),
        type_name::<setup::Agent>(),
        type_name::<staleness::Class>(),
        type_name::<tui::App>(),
    ];
    println!("{names:#?}");

    // The types of one crate fit the functions of another.
    let settings = settings::Settings::defaults(std::env::temp_dir());
    query::Service::new(heal::Workspace::new(settings));
}
