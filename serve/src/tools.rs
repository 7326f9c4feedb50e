//! The operations that agents are offered as tools.

use std::sync::Arc;

use query::{Offered, command_list};
use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, operation_named};
use crate::roots;

pub(crate) const INSTRUCTIONS: &str = "Answers questions about this repository's code, plans and docs. Every \
    call sees all edits made before it, so there is nothing to index or wait for. If a reply begins by saying \
    that it is stale, pass that caveat on to the user. A symbol is named as name, Type.name, path:name or path:line. \
    Each reply names the `root` that it is about; if you work in another, such as a git worktree, give `root`.";

/// A call may give these, but an agent would pay for their descriptions in every turn.
const UNLISTED_ARGUMENTS: [&str; 4] = ["ttl", "timeout", "format", "explain"];

pub(crate) fn tools(catalog: &dyn Catalog) -> Vec<Tool> {
    let mut tools = Vec::new();
    for entry in command_list() {
        let Offered::Tool(description) = entry.offered() else {
            continue;
        };
        let Some(operation) = operation_named(catalog, entry.name()) else {
            continue;
        };
        let mut arguments = operation.arguments.clone();
        if let Some(Value::Object(properties)) = arguments.get_mut("properties") {
            properties.retain(|name, _| !UNLISTED_ARGUMENTS.contains(&name.as_str()));
        }
        tools.push(tool(entry.name(), description, arguments));
    }
    tools
}

/// The tool that takes the arguments in `schema`, and a root.
pub(crate) fn tool(
    name: &'static str,
    description: &'static str,
    mut schema: Map<String, Value>,
) -> Tool {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        let root = json!({"type": "string", "description": roots::DESCRIPTION});
        properties.insert(roots::ARGUMENT.to_owned(), root);
    }
    let annotations = ToolAnnotations::new().read_only(true).open_world(false);
    Tool::new(name, description, Arc::new(schema)).with_annotations(annotations)
}
