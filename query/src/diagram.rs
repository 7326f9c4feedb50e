//! A directed graph as text for Graphviz or Mermaid.

use std::fmt::Write;

use crate::DiagramFormat;

/// `nodes` are labels. Each of `edges` has the positions of its ends, and a label that may be empty.
pub(crate) fn drawn<'a>(
    format: DiagramFormat,
    nodes: impl Iterator<Item = String>,
    edges: impl Iterator<Item = (usize, usize, &'a str)>,
) -> String {
    let is_dot = format == DiagramFormat::Dot;
    let mut text = String::from(if is_dot {
        "digraph g {\n  node [shape=box];\n"
    } else {
        "flowchart TD\n"
    });
    for (at, label) in nodes.enumerate() {
        let label = label.replace(char::is_control, " ");
        let _ = match is_dot {
            true => writeln!(
                text,
                "  n{at} [label=\"{}\"];",
                label.replace('\\', "\\\\").replace('"', "\\\"")
            ),
            false => writeln!(
                text,
                "  n{at}[\"{}\"]",
                String::from_iter(label.chars().map(mermaid_character))
            ),
        };
    }
    for (from, to, label) in edges {
        let _ = match (is_dot, label) {
            (true, "") => writeln!(text, "  n{from} -> n{to};"),
            (true, _) => writeln!(text, "  n{from} -> n{to} [label=\"{label}\"];"),
            (false, "") => writeln!(text, "  n{from} --> n{to}"),
            (false, _) => writeln!(text, "  n{from} -->|{label}| n{to}"),
        };
    }
    text + if is_dot { "}\n" } else { "" }
}

fn mermaid_character(character: char) -> String {
    match character {
        '"' | '#' | '<' | '>' | '&' | '`' => format!("#{};", u32::from(character)),
        _ => character.to_string(),
    }
}
