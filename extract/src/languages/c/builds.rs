//! Which `#if` branches a usual build for 64-bit Linux leaves out.

use graph::{EdgeKind, Name};

use super::Walker;
use super::platform::is_defined;
use crate::builder::text;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::languages::Visit;
use crate::link::{Item, Resolver};
use crate::syntax::Node;

/// Each file that may define the macro `name` in the usual build states so here.
fn macro_key(name: &str) -> Key<'_> {
    Key::shared(Slot::Macro, name, "c")
}

/// Whether `item` needs a macro that no file defines, so that only a build's options can.
pub(super) fn is_unlikely(resolver: &mut Resolver<'_>, item: &Item) -> bool {
    let needed = resolver.names(item, Slot::Needs);
    needed
        .iter()
        .any(|name| resolver.lookup(macro_key(name)).is_empty())
}

/// The first macro of the project that must be defined for `condition` to be as `wanted`.
fn needed_macro(condition: Node<'_>, wanted: bool) -> Option<Name> {
    match condition.kind() {
        // A name that starts so belongs to the compiler or the system.
        "identifier" if wanted && !condition.text().starts_with('_') => {
            Some(text::name(condition.text()))
        }
        "preproc_defined" | "parenthesized_expression" => {
            needed_macro(condition.first_child()?, wanted)
        }
        "unary_expression" if condition.has("!") => needed_macro(condition.first_child()?, !wanted),
        "binary_expression" if condition.has(if wanted { "&&" } else { "||" }) => condition
            .children()
            .find_map(|operand| needed_macro(operand, wanted)),
        _ => None,
    }
}

/// Whether `conditional` is an `#ifndef` that goes on to define its macro.
fn is_include_guard(conditional: Node<'_>) -> bool {
    let name = conditional.field_text("name");
    let first = conditional.children().nth(1);
    conditional.has("#ifndef") && first.is_some_and(|first| first.field_text("name") == name)
}

impl Walker {
    /// Whether the usual build defines the macro `name`, if that is known.
    fn is_defined(&self, name: &str) -> Option<bool> {
        if name == "__cplusplus" && self.is_cpp {
            return Some(true);
        }
        match self.macros.get(name) {
            Some(known) => *known,
            None => is_defined(name),
        }
    }

    /// Notes that the branch being walked defines the macro `name`.
    pub(super) fn note_macro(&mut self, name: &str, has_value: bool) {
        if !self.state.is_dormant {
            self.state.out.state(macro_key(name), Statement::Present);
        }
        let earlier = self.macros.get(name).copied();
        // The value may be 0, which makes `#if` and `#ifdef` differ.
        let known = if self.state.is_dormant {
            earlier.unwrap_or(is_defined(name).or(Some(false)))
        } else if self.is_optional || has_value {
            None
        } else {
            Some(true)
        };
        self.macros.insert(text::name(name), known);
    }

    /// Declares the macros that a build must define to have the symbol `id`.
    pub(super) fn declare_needs(&mut self, id: &str) {
        // The innermost says the most, and keeps a declaration small at any depth.
        if let Some(name) = self.needed_macros.last() {
            let needs = Statement::Names(vec![name.clone()]);
            self.state.out.state_of(id, Slot::Needs, needs);
        }
    }

    /// Whether `condition` holds, if the platform and this file decide that.
    fn holds(&self, condition: Node<'_>) -> Option<bool> {
        match condition.kind() {
            "number_literal" => Some(condition.text() != "0"),
            "identifier" => self.is_defined(condition.text()),
            "preproc_defined" | "parenthesized_expression" => self.holds(condition.first_child()?),
            "unary_expression" if condition.has("!") => {
                self.holds(condition.first_child()?).map(|holds| !holds)
            }
            "binary_expression" => {
                // One operand with this value decides the whole.
                let decisive = match condition.field_text("operator") {
                    "||" => true,
                    "&&" => false,
                    // What is not defined is 0, and so is of no later version.
                    ">" | ">=" => {
                        return self
                            .is_defined(condition.field_text("left"))
                            .filter(|is| !is);
                    }
                    _ => return None,
                };
                let operands = ["left", "right"].map(|side| self.holds(condition.field(side)?));
                if operands.contains(&Some(decisive)) {
                    return Some(decisive);
                }
                operands[0].and(operands[1])
            }
            _ => None,
        }
    }

    /// Walks every branch of the `#if`, `#ifdef` or `#elif` that `node` is.
    pub(super) fn conditional(&mut self, node: Node<'_>) {
        let condition = node.field("condition").or(node.field("name"));
        let is_negated = node.has("#ifndef") || node.has("#elifndef");
        let holds = condition.and_then(|condition| self.holds(condition));
        let is_taken = holds.map(|holds| holds != is_negated);
        let was_optional = self.is_optional;
        self.is_optional |= is_taken.is_none() && !is_include_guard(node);
        let was_dormant = self.state.is_dormant;
        let outer_branch = self.state.branch;
        let is_first = !node.kind().contains("elif");
        if is_first && node.field("alternative").is_some() {
            self.state.branch = Some(0);
        }
        let outer_needs = self.needed_macros.len();
        let open = if is_taken.is_none() { condition } else { None };
        let needed = |is_taken: bool| needed_macro(open?, is_taken != is_negated);
        self.needed_macros.extend(needed(true));
        for part in node.children() {
            match part.role() {
                "condition" | "name" => {
                    self.tested_macros(part);
                    continue;
                }
                "alternative" => {
                    self.needed_macros.truncate(outer_needs);
                    self.needed_macros.extend(needed(false));
                    self.state.is_dormant = was_dormant || is_taken == Some(true);
                    self.state.branch = self.state.branch.map(|branch| branch.saturating_add(1));
                }
                _ => self.state.is_dormant = was_dormant || is_taken == Some(false),
            }
            self.visit(part);
        }
        self.state.is_dormant = was_dormant;
        self.state.branch = outer_branch;
        self.is_optional = was_optional;
        self.needed_macros.truncate(outer_needs);
    }

    /// Notes the macros that `condition` tests. None of them need be defined.
    fn tested_macros(&mut self, condition: Node<'_>) {
        for part in condition.descendants().chain([condition]) {
            if part.kind() == "identifier" {
                let out = &mut self.state.out;
                let named = out.name(part.text(), Space::Value);
                out.guess(EdgeKind::References, named, Space::Value, part.line());
            }
        }
    }
}
