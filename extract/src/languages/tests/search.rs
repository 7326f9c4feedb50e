//! Finds the strings in Rust source that stand for fields and node kinds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::languages::language_of;
use crate::syntax::{Node, Parser, Tree};

/// What a string names in a grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Meaning {
    Field,
    Kind,
    /// A piece of the name of a kind, as given to `ends_with`.
    PartOfKind,
}

/// A parameter that takes such a name, by its function's name and its position after `self`.
pub(super) type Parameters = BTreeSet<(String, usize, Meaning)>;

/// A string in the source that must be a name in a grammar.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    pub file: PathBuf,
    pub line: u32,
    pub meaning: Meaning,
    pub name: String,
}

/// What has been found so far in some files.
#[derive(Default)]
pub(super) struct Findings {
    pub parameters: Parameters,
    pub uses: BTreeSet<Use>,
}

/// A search through one function.
struct Search<'a> {
    file: &'a Path,
    root: Node<'a>,
    function: Node<'a>,
    findings: &'a mut Findings,
}

impl<'a> Search<'a> {
    fn run(&mut self) {
        for node in self.function.descendants() {
            match node.kind() {
                "call_expression" => self.call(node),
                "binary_expression" if node.has("==") || node.has("!=") => {
                    self.compare(node.field("left"), node.field("right"));
                    self.compare(node.field("right"), node.field("left"));
                }
                "let_condition" => self.compare(node.field("value"), node.field("pattern")),
                "match_expression" => {
                    for arm in items(node.field("body")) {
                        let pattern = arm.field("pattern").and_then(Node::first_child);
                        self.compare(node.field("value"), pattern);
                    }
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, call: Node<'a>) {
        let arguments: Vec<_> = items(call.field("arguments")).collect();
        let callee = callee_name(call);
        match (callee, &arguments[..]) {
            ("matches", [value, pattern, ..]) => self.compare(Some(*value), Some(*pattern)),
            ("contains" | "starts_with" | "ends_with", [part])
                if self.is_called_on_a_kind(call) =>
            {
                self.expect(*part, Meaning::PartOfKind)
            }
            ("contains", [value]) => self.compare(Some(*value), receiver(call)),
            _ => {}
        }
        if self.calls_a_namesake(call) {
            return;
        }
        for (function, position, meaning) in self.findings.parameters.clone() {
            if function == callee
                && let Some(argument) = arguments.get(position)
            {
                self.expect(*argument, meaning);
            }
        }
    }

    fn is_called_on_a_kind(&self, call: Node<'a>) -> bool {
        receiver(call).and_then(|value| self.meaning_of(value)) == Some(Meaning::Kind)
    }

    /// Whether `call` is made on a variable that is named after a type in this file, as `decorators`
    /// is after `Decorators`, and that type has such a method. It only shares a name with a helper.
    fn calls_a_namesake(&self, call: Node<'a>) -> bool {
        let Some(variable) = receiver(call) else {
            return false;
        };
        let type_name = variable.text().replace('_', "");
        self.root
            .children()
            .filter(|item| {
                item.kind() == "impl_item"
                    && item.field_text("type").eq_ignore_ascii_case(&type_name)
            })
            .flat_map(|item| items(item.field("body")))
            .any(|method| method.field_text("name") == callee_name(call))
    }

    /// Notes the names in `other`, if `value` is a node's kind or role.
    fn compare(&mut self, value: Option<Node<'a>>, other: Option<Node<'a>>) {
        let (Some(value), Some(other)) = (value, other) else {
            return;
        };
        if value.kind() != "tuple_expression" {
            if let Some(meaning) = self.meaning_of(value) {
                self.expect(other, meaning);
            }
        } else if other.kind().starts_with("tuple_") {
            let parts = other
                .tokens()
                .filter(|part| !matches!(part.kind(), "(" | "," | ")"));
            for (value, part) in value.children().zip(parts) {
                self.compare(Some(value), Some(part));
            }
        } else {
            for alternative in other.children() {
                self.compare(Some(value), Some(alternative));
            }
        }
    }

    /// Whether `value` is a node's kind or role.
    fn meaning_of(&self, value: Node<'a>) -> Option<Meaning> {
        match value.kind() {
            "reference_expression" => self.meaning_of(value.field("value")?),
            "identifier" => match self.local_value(value) {
                Some(local) => self.meaning_of(local),
                None => {
                    let mut parameters = items(self.function.field("parameters"));
                    let is_kind = value.text() == "kind"
                        && parameters.any(|parameter| parameter.text() == "kind: &str");
                    is_kind.then_some(Meaning::Kind)
                }
            },
            "call_expression" => {
                let last_argument = items(value.field("arguments")).last().map(Node::text);
                match (callee_name(value), last_argument) {
                    ("kind", None) | ("map" | "map_or", Some("Node::kind")) => Some(Meaning::Kind),
                    ("role", None) | ("map" | "map_or", Some("Node::role")) => Some(Meaning::Field),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Notes that each string that `value` can be must have this `meaning`.
    fn expect(&mut self, value: Node<'a>, meaning: Meaning) {
        let parts: Vec<_> = match value.kind() {
            "string_literal" => {
                let quoted = value.text();
                self.findings.uses.insert(Use {
                    file: self.file.to_owned(),
                    line: value.line(),
                    meaning,
                    name: quoted[1..quoted.len() - 1].replace("\\\"", "\""),
                });
                return;
            }
            "identifier" => return self.expect_variable(value, meaning),
            "if_expression" => value
                .fields("consequence")
                .chain(value.fields("alternative"))
                .collect(),
            "match_expression" => items(value.field("body"))
                .filter_map(|arm| arm.field("value"))
                .collect(),
            "block" => value.children().last().into_iter().collect(),
            "call_expression" => match callee_name(value) {
                "iter" | "into_iter" | "copied" => receiver(value).into_iter().collect(),
                "Some" => items(value.field("arguments")).collect(),
                _ => Vec::new(),
            },
            "array_expression"
            | "binary_expression"
            | "captured_pattern"
            | "else_clause"
            | "expression_statement"
            | "or_pattern"
            | "parenthesized_expression"
            | "reference_expression"
            | "tuple_struct_pattern"
            | "unary_expression" => value.children().collect(),
            _ => Vec::new(),
        };
        for part in parts {
            self.expect(part, meaning);
        }
    }

    fn expect_variable(&mut self, variable: Node<'a>, meaning: Meaning) {
        if let Some(value) = self.local_value(variable) {
            return self.expect(value, meaning);
        }
        let position = items(self.function.field("parameters"))
            .filter(|parameter| parameter.kind() == "parameter")
            .position(|parameter| parameter.field_text("pattern") == variable.text());
        if let Some(position) = position {
            let function = self.function.field_text("name").to_owned();
            self.findings
                .parameters
                .insert((function, position, meaning));
            return;
        }
        let constant = self
            .root
            .descendants()
            .find(|item| item.kind() == "const_item" && item.field_text("name") == variable.text());
        if let Some(value) = constant.and_then(|constant| constant.field("value")) {
            self.expect(value, meaning);
        }
    }

    /// The value that the nearest `let` gives `variable`, or the list that a loop or a closure
    /// takes it from.
    fn local_value(&self, variable: Node<'a>) -> Option<Node<'a>> {
        let name = variable.text();
        let start = variable.range().start;
        let is_around =
            |node: Option<Node<'_>>| node.is_some_and(|node| node.range().contains(&start));
        let source = |node: Node<'a>| match node.kind() {
            "let_declaration"
                if node.field_text("pattern") == name && node.range().end <= start =>
            {
                node.field("value")
            }
            "for_expression"
                if node.field_text("pattern") == name && is_around(node.field("body")) =>
            {
                node.field("value")
            }
            "call_expression" => {
                let closure = items(node.field("arguments")).last()?;
                let parameter = items(closure.field("parameters")).next()?;
                let is_bound_here =
                    parameter.text().trim_start_matches('&') == name && is_around(Some(closure));
                if is_bound_here { receiver(node) } else { None }
            }
            _ => None,
        };
        self.function.descendants().filter_map(source).last()
    }
}

pub(super) fn items(list: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    list.into_iter().flat_map(Node::children)
}

/// The last name of what `call` calls.
fn callee_name(call: Node<'_>) -> &str {
    let callee = call.field_text("function");
    callee.rsplit(['.', ':']).next().unwrap_or(callee)
}

/// What a method is called on.
fn receiver(call: Node<'_>) -> Option<Node<'_>> {
    call.field("function")?.field("value")
}

pub(super) fn parse_rust(text: &str) -> Tree<'_> {
    let rust = language_of("a.rs").unwrap();
    Parser::default().parse(rust.grammar, text, 1)
}

/// Searches `sources` until no more helpers turn up, starting from the `known` ones.
pub(super) fn search(sources: &[(PathBuf, String)], known: &Parameters) -> Findings {
    let trees: Vec<_> = sources.iter().map(|(_, text)| parse_rust(text)).collect();
    let mut findings = Findings {
        parameters: known.clone(),
        uses: BTreeSet::new(),
    };
    loop {
        let helpers_before = findings.parameters.len();
        for ((file, _), tree) in sources.iter().zip(&trees) {
            let root = tree.root().unwrap();
            for function in root
                .descendants()
                .filter(|node| node.kind() == "function_item")
            {
                Search {
                    file,
                    root,
                    function,
                    findings: &mut findings,
                }
                .run();
            }
        }
        if findings.parameters.len() == helpers_before {
            return findings;
        }
    }
}
