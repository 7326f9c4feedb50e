//! A directed graph as text for Graphviz or Mermaid.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

/// How a diagram is written: as plain text such as an indented tree, for Graphviz or for Mermaid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum DiagramFormat {
    #[default]
    Ascii,
    Dot,
    Mermaid,
}

/// `nodes` are labels. Each of `edges` has the positions of its ends, and a label that may be empty.
pub(crate) fn drawn<'a>(
    format: DiagramFormat,
    nodes: impl Iterator<Item = String>,
    edges: impl Iterator<Item = (usize, usize, &'a str)>,
) -> String {
    let nodes = nodes.map(|label| label.replace(char::is_control, " "));
    if format == DiagramFormat::Dot {
        for_graphviz(nodes, edges)
    } else {
        for_mermaid(nodes, edges)
    }
}

fn for_graphviz<'a>(
    nodes: impl Iterator<Item = String>,
    edges: impl Iterator<Item = (usize, usize, &'a str)>,
) -> String {
    let mut text = String::from("digraph g {\n  node [shape=box];\n");
    for (at, label) in nodes.enumerate() {
        // Graphviz reads entities in a label too.
        let label = label.replace('&', "&amp;");
        let label = label.replace('\\', "\\\\").replace('"', "\\\"");
        text += &format!("  n{at} [label=\"{label}\"];\n");
    }
    for (from, to, label) in edges {
        if label.is_empty() {
            text += &format!("  n{from} -> n{to};\n");
        } else {
            text += &format!("  n{from} -> n{to} [label=\"{label}\"];\n");
        }
    }
    text + "}\n"
}

fn for_mermaid<'a>(
    nodes: impl Iterator<Item = String>,
    edges: impl Iterator<Item = (usize, usize, &'a str)>,
) -> String {
    let mut text = String::from("flowchart TD\n");
    for (at, label) in nodes.enumerate() {
        let label: String = label.chars().map(mermaid_character).collect();
        text += &format!("  n{at}[\"{label}\"]\n");
    }
    for (from, to, label) in edges {
        if label.is_empty() {
            text += &format!("  n{from} --> n{to}\n");
        } else {
            text += &format!("  n{from} -->|{label}| n{to}\n");
        }
    }
    text
}

fn mermaid_character(character: char) -> String {
    match character {
        '"' | '#' | '<' | '>' | '&' | '`' | '%' | '$' | '\\' => {
            format!("#{};", u32::from(character))
        }
        _ => character.to_string(),
    }
}
