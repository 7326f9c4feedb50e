//! The compact server: a few tools with few arguments, whose replies are terse text.

use query::{Envelope, Page, Service, printable};
use rmcp::model::{CallToolResult, ContentBlock, Tool};
use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, operation_named};
use crate::reply::LARGEST_REPLY;
use crate::tools;

pub(crate) const INSTRUCTIONS: &str = "Answers from a graph of this repository that sees all your edits. Start with \
    `explore`. Any id in a reply, such as src/cart.py#Cart.total, works as `symbol`, and so do a name and path:line. \
    Numbers after an id are lines. A first line with STALE, GAP or WARNING says what the reply may lack; \
    without one, an empty list means that there is nothing.";

/// A command as a compact tool.
struct CompactTool {
    name: &'static str,
    description: &'static str,
    /// The arguments that are listed, with their descriptions. A call may give the others too.
    arguments: &'static [(&'static str, &'static str)],
}

const SYMBOL: (&str, &str) = ("symbol", "An id, a name, Type.name or path:line");
const PATH: (&str, &str) = ("path", "Only in files that match these globs");
const LIMIT: (&str, &str) = ("limit", "The most results");
const OFFSET: (&str, &str) = ("offset", "The results to pass over");
const DIFF: (&str, &str) = (
    "diff",
    "HEAD for your uncommitted edits, or a branch for all changes since it",
);

const TOOLS: [CompactTool; 8] = [
    CompactTool {
        name: "explore",
        description: "Start here, before grep or reading files. Give a question, names or a whole \
            bug report. Returns the source of the best symbols with line numbers, and their \
            callers, tests, docs and plan sections.",
        arguments: &[
            (
                "text",
                "Up to 64 kB. Keep stack traces, errors and code in it.",
            ),
            ("budget", "The most tokens in the reply; 4000 by default"),
            PATH,
            OFFSET,
        ],
    },
    CompactTool {
        name: "search",
        description: "List the ids of the symbols and doc passages that best match, without source.",
        arguments: &[("text", "Words, names or a question"), PATH, LIMIT, OFFSET],
    },
    CompactTool {
        name: "show",
        description: "Get the whole source of one symbol, passage or file.",
        arguments: &[SYMBOL],
    },
    CompactTool {
        name: "callers",
        description: "List what calls a symbol, and where it is passed or registered.",
        arguments: &[
            SYMBOL,
            ("depth", "The steps to follow; 1 by default"),
            ("no_tests", "Leave out tests"),
            PATH,
            LIMIT,
            OFFSET,
        ],
    },
    CompactTool {
        name: "references",
        description: "List every use of a type or value. Ask before you rename or remove one.",
        arguments: &[SYMBOL, PATH, LIMIT, OFFSET],
    },
    CompactTool {
        name: "impact",
        description: "List what a change breaks, and the callers, tests, docs and plans that it \
            touches. Give `symbol` or `diff`.",
        arguments: &[SYMBOL, DIFF, LIMIT, OFFSET],
    },
    CompactTool {
        name: "affected-tests",
        description: "Get the commands that run the tests which a change can affect. Give `symbol` \
            or `diff`.",
        arguments: &[SYMBOL, DIFF],
    },
    CompactTool {
        name: "package",
        description: "Get what you need to work on a plan's section: its open items, the code \
            that they name, and its blockers.",
        arguments: &[
            (
                "plan",
                "A plan's name, or a section's id such as billing#02",
            ),
            ("section", "The section, if `plan` doesn't name it"),
            ("budget", "The most tokens in the reply; 6000 by default"),
        ],
    },
];

pub(crate) fn has_tool(name: &str) -> bool {
    TOOLS.iter().any(|tool| tool.name == name)
}

pub(crate) fn tools(catalog: &dyn Catalog) -> Vec<Tool> {
    let mut listed = Vec::new();
    for tool in &TOOLS {
        let Some(operation) = operation_named(catalog, tool.name) else {
            continue;
        };
        let mut schema = operation.arguments.clone();
        if let Some(Value::Object(properties)) = schema.get_mut("properties") {
            let mut all = std::mem::take(properties);
            for (name, description) in tool.arguments {
                if let Some(Value::Object(mut property)) = all.remove(*name) {
                    property.insert("description".to_owned(), json!(description));
                    properties.insert((*name).to_owned(), property.into());
                }
            }
        }
        listed.push(tools::tool(tool.name, tool.description, schema));
    }
    listed
}

/// Has a search do without vectors where there are none. It would otherwise warn of that in every
/// reply, though the agent never asked for them.
pub(crate) fn choose_mode(name: &str, arguments: &mut Map<String, Value>, service: &Service) {
    if name == "search" && !service.has_vectors() {
        arguments.entry("mode").or_insert("lexical".into());
    }
}

/// The reply to a call that asked for `page`.
pub(crate) fn reply(envelope: &Envelope, page: Page) -> CallToolResult {
    match envelope {
        Envelope::Ok(answer) => {
            let text = answer.to_terse_text(page, LARGEST_REPLY);
            CallToolResult::success(vec![ContentBlock::text(text)])
        }
        Envelope::Unavailable(why) => {
            let text = format!("{}\nNext: {}", printable(&why.reason), printable(&why.hint));
            CallToolResult::error(vec![ContentBlock::text(text)])
        }
    }
}
