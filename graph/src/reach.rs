//! What may run once something else has run, as rules that know no language.
//!
//! Each file has rules over [`Fact`]s, such as "this function runs", "this class has instances" or
//! "a member of this name is used". All files' rules together say what each test can reach.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::NodeId;

/// Something that may come true while a test runs. It is a hash, so files need not know each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact(#[serde(with = "postcard::fixint::le")] u64);

impl Fact {
    /// The node is used: a function runs, a type has values, or a file is loaded.
    pub fn used(node: &NodeId) -> Self {
        Self::symbol_used(&node.path, &node.symbol)
    }

    /// The same for the symbol `id` of the file at `path`.
    pub fn symbol_used(path: &str, id: &str) -> Self {
        Self(0).about(path).about(id)
    }

    /// A fact of a kind that is not about a node, such as the use of a name.
    pub fn of_kind(kind: &str) -> Self {
        Self(1).about(kind)
    }

    /// A narrower fact, which `subject` tells apart from its siblings.
    pub fn about(self, subject: &str) -> Self {
        Self(xxh3_64_with_seed(subject.as_bytes(), self.0))
    }
}

/// Why one fact leads to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Reason {
    /// An edge of the graph, or a rule of the language or test runner that always holds.
    Certain,
    /// A use of a name is unresolved, and the symbol has that name.
    Namesake,
    /// A string spells the symbol's name, or the start of it.
    Spelled,
    /// The language, or code outside the repository, calls such a member of a type that is in use.
    Implicit,
    /// A decorator or annotation may hand the symbol to a framework.
    Registered,
    /// It runs when a file is loaded.
    Loading,
    /// The symbol is part of another that is used, or holds it.
    Enclosed,
    /// A test starts a process, which may be one of the repository's programs.
    Spawned,
    /// Only reflection or outside code can use the symbol. Such a rule counts only if nothing in the
    /// repository refers to what it leads to.
    Unreferenced,
}

/// `when` leads to `then`, if `and` holds too. Each is a position in [`Reach::facts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rule {
    /// What sets it off.
    pub when: u32,
    /// What must hold besides.
    pub and: Option<u32>,
    /// What follows.
    pub then: u32,
    /// Why.
    pub reason: Reason,
}

/// Something that a test runner starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestCase {
    /// The node that it is listed as: 0 for the file, else the position of its symbol, from 1.
    pub node: u32,
    /// The position of the fact that holds when it runs.
    pub fact: u32,
}

/// One file's rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reach {
    /// The first is that the file is used, and those of its symbols follow in source order.
    pub facts: Vec<Fact>,
    /// How many symbols the file has.
    pub symbol_count: u32,
    /// The rules, sorted.
    pub rules: Vec<Rule>,
    /// The file is a test file if it has one of these.
    pub tests: Vec<TestCase>,
}
