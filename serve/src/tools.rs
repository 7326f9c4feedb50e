//! The operations that agents are offered, and when to use each.

use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};

use crate::Catalog;

pub(crate) const INSTRUCTIONS: &str = "Answers questions about this repository's code, plans and docs. Every \
    call sees all edits made before it, so there is nothing to index or wait for. If a reply begins by saying \
    that it is stale, pass that caveat on to the user. A symbol is named as name, Type.name, path:name or path:line.";

/// Few, because an agent pays for each description in every turn.
const DESCRIPTIONS: [(&str, &str); 15] = [
    (
        "search",
        "Find code and docs by words or meaning when you don't know a name, as in \"where do we retry requests\".",
    ),
    (
        "symbols",
        "Find definitions whose names contain a text. Use it to get the exact name and place of a symbol.",
    ),
    (
        "file-symbols",
        "Outline files: the definitions in each file whose path contains a fragment.",
    ),
    (
        "show",
        "Get one symbol's signature, doc comment and source without reading its whole file.",
    ),
    (
        "callers",
        "List what calls a symbol, with the line of each call. Check `unresolved` before you conclude that nothing does.",
    ),
    ("callees", "List what a symbol calls."),
    (
        "impact",
        "Find what a change touches: callers by distance, tests to run, docs and plans to reread. Give `symbol`, or `diff` = \"HEAD\" for your uncommitted edits.",
    ),
    (
        "references",
        "List every use of a type or value, not only calls. Use it before you rename or remove one.",
    ),
    (
        "implementations",
        "List what implements, extends or overrides a trait, interface, class or method.",
    ),
    (
        "touching",
        "List the docs and plan sections that point at some files, to update them with your change.",
    ),
    (
        "package",
        "Get what you need before working on a plan's section: its goal, open items, blockers and code.",
    ),
    (
        "slice",
        "List the statements that a line depends on, or with `forward` those that it affects.",
    ),
    (
        "flows",
        "Trace values from what one function returns into the arguments of another, step by step.",
    ),
    (
        "ask",
        "Answer a question about the repository in words, with numbered citations.",
    ),
    (
        "status",
        "Report how fresh each part of the graph is, and which files were skipped.",
    ),
];

pub(crate) fn tools(catalog: &dyn Catalog) -> Vec<Tool> {
    let tool = |(name, description): (&'static str, &'static str)| {
        let mut arguments = catalog
            .operations()
            .iter()
            .find(|operation| operation.name == name)?
            .arguments
            .clone();
        if let Some(properties) = arguments
            .get_mut("properties")
            .and_then(|properties| properties.as_object_mut())
        {
            properties.retain(|name, _| !matches!(&**name, "ttl" | "timeout" | "format"));
        }
        let annotations = ToolAnnotations::new().read_only(true).open_world(false);
        Some(Tool::new(name, description, Arc::new(arguments)).with_annotations(annotations))
    };
    DESCRIPTIONS.into_iter().filter_map(tool).collect()
}
