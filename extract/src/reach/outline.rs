//! One linked file's symbols, with what its hints and bases say of each.

use graph::reach::Fact;
use graph::{EdgeKind, Name, SymbolKind};

use super::dialect::Dialect;
use crate::facts::{Facts, Hint, Reference, Usage};
use crate::link::{Item, LinkedFile, Outcome};

/// Outside bases that call no method of their subclasses but the special ones.
const INERT_BASES: [&str; 14] = [
    "object",
    "Object",
    "Generic",
    "Protocol",
    "ABC",
    "ABCMeta",
    "NamedTuple",
    "TypedDict",
    "Serializable",
    "Cloneable",
    "Sendable",
    "AnyObject",
    "Attribute",
    "Test",
];
/// The endings of more such names. A test runner's calls have rules of their own.
const INERT_ENDINGS: [&str; 4] = ["Error", "Exception", "Warning", "TestCase"];

/// A symbol, or the file itself.
pub(super) struct Node<'a> {
    /// 0 for the file, else its position from 1.
    pub owner: u32,
    pub name: &'a str,
    pub kind: SymbolKind,
    pub parent: u32,
    /// The use of the type that it is a member of.
    pub holder: Option<Fact>,
    /// Whether it is written as a member of something, known or not.
    pub is_member: bool,
    pub annotations: Vec<&'a str>,
    /// The names of the functions that it only makes members.
    pub installed: Vec<&'a str>,
    pub arity: Option<(u8, u8)>,
    /// The use of each of its bases in the repository.
    pub bases: Vec<Fact>,
    /// Whether it extends a type, or overrides a method, from outside the repository.
    pub extends_outside: bool,
}

pub(super) struct Outline<'a> {
    pub dialect: &'static Dialect,
    pub path: &'a Name,
    pub facts: &'a Facts,
    pub linked: &'a LinkedFile,
    /// The file comes first.
    pub nodes: Vec<Node<'a>>,
}

pub(super) fn use_of(item: &Item) -> Fact {
    Fact::used(&item.node())
}

/// The name that the symbol `id` was defined with.
fn own_name(id: &str) -> &str {
    let name = match id.rfind('[') {
        // A computed name, such as `[Symbol.iterator]`, has a dot of its own.
        Some(start) if id.ends_with(']') && id[..start].ends_with('.') => &id[start..],
        _ => id.rsplit('.').next().unwrap_or_default(),
    };
    name.split('~').next().unwrap_or_default()
}

impl<'a> Node<'a> {
    fn new(owner: u32, name: &'a str, kind: SymbolKind, parent: u32) -> Self {
        Self {
            owner,
            name,
            kind,
            parent,
            holder: None,
            is_member: matches!(kind, SymbolKind::Method | SymbolKind::Property),
            annotations: Vec::new(),
            installed: Vec::new(),
            arity: None,
            bases: Vec::new(),
            extends_outside: false,
        }
    }

    pub fn has_annotation(&self, names: &[&str]) -> bool {
        self.annotations.iter().any(|name| names.contains(name))
    }

    pub fn has_body(&self) -> bool {
        self.kind.is_function() || self.kind == SymbolKind::Property
    }
}

impl<'a> Outline<'a> {
    pub fn new(
        dialect: &'static Dialect,
        path: &'a Name,
        facts: &'a Facts,
        linked: &'a LinkedFile,
    ) -> Self {
        let mut nodes = vec![Node::new(0, "", SymbolKind::File, 0)];
        for (owner, symbol) in (1..).zip(&facts.owners) {
            let mut node = Node::new(owner, own_name(&symbol.id), symbol.kind, symbol.parent);
            node.arity = symbol.arity;
            if let Some(parent) = facts.owner(symbol.parent)
                && parent.kind.is_type()
            {
                node.holder = Some(Fact::symbol_used(path, &parent.id));
                node.is_member = true;
            }
            nodes.push(node);
        }
        let mut outline = Self {
            dialect,
            path,
            facts,
            linked,
            nodes,
        };
        outline.read_hints();
        outline.read_bases();
        outline
    }

    fn read_hints(&mut self) {
        for ((owner, hint), items) in self.facts.hints.iter().zip(&self.linked.hinted) {
            let Some(node) = self.nodes.get_mut(*owner as usize) else {
                continue;
            };
            match hint {
                Hint::Annotation(name) => node.annotations.push(name),
                Hint::Installs(name) => node.installed.push(name),
                Hint::Holder(_) => {
                    node.is_member = true;
                    // Of several candidates, no single one need be in use.
                    if let [holder] = &items[..] {
                        node.holder = Some(use_of(holder));
                    }
                }
                _ => {}
            }
        }
    }

    fn read_bases(&mut self) {
        for (reference, outcome) in self.references() {
            let Some(node) = self.nodes.get_mut(reference.owner as usize) else {
                continue;
            };
            let ours = outcome.targets.iter().filter(|base| base.item.is_ours());
            let is_outside = ours.clone().next().is_none();
            match reference.kind {
                // An interface that a type merely satisfies gives it nothing.
                _ if reference.usage == Usage::Structural => {}
                EdgeKind::Extends | EdgeKind::Implements if node.kind.is_type() => {
                    node.bases.extend(ours.map(|base| use_of(&base.item)));
                    let may_call = !self.dialect.names_overrides && !is_inert(&reference.name);
                    node.extends_outside |= is_outside && may_call;
                }
                EdgeKind::Overrides if self.dialect.name == "rust" => {
                    node.extends_outside |= is_outside && node.has_body();
                }
                _ => {}
            }
        }
    }

    pub fn references(&self) -> impl Iterator<Item = (&'a Reference, &'a Outcome)> + use<'a> {
        self.facts.references.iter().zip(&self.linked.outcomes)
    }

    pub fn symbols(&self) -> &[Node<'a>] {
        self.nodes.get(1..).unwrap_or_default()
    }

    /// The node at `owner`, or the file if there is none.
    pub fn node(&self, owner: u32) -> &Node<'a> {
        self.nodes.get(owner as usize).unwrap_or(&self.nodes[0])
    }

    /// Whether no function encloses `node`, so that it is defined when the file is loaded.
    pub fn is_defined_on_load(&self, node: &Node<'_>) -> bool {
        let mut parent = node.parent;
        // A parent comes before its children, so this ends.
        while parent != 0 {
            let outer = self.node(parent);
            if outer.has_body() {
                return false;
            }
            parent = outer.parent;
        }
        true
    }
}

fn is_inert(base: &str) -> bool {
    INERT_BASES.contains(&base) || INERT_ENDINGS.iter().any(|ending| base.ends_with(ending))
}
