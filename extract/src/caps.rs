//! Every bound that can make the graph lack a definition or an edge.
//!
//! The numbers are private. Code compares with one through [`CapHits`], which records the hit, so
//! no cap can be silent. What a cap cuts becomes unresolved uses with [`graph::Origin::Limit`].

use std::cell::Cell;
use std::fmt;

use graph::Name;
use serde::{Deserialize, Serialize};

/// A bound on what is extracted from a file, or on the work for one use of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cap {
    /// Walkers recurse, so deeper nodes are left out.
    SyntaxDepth,
    /// Sound code takes about one. Error recovery can take far more, and the parse is then given up.
    ParserSteps,
    /// Each level parses its text again.
    MacroDepth,
    /// Each branch is parsed with all that follow it.
    Branches,
    /// A file with more is a generated table.
    MacroConstants,
    /// An id repeats those of its parents.
    IdLength,
    /// Each part is a scope to look in.
    NamespaceDepth,
    /// Each variable gets a copy of what the initialiser refers to.
    SharedInitialiser,
    /// Each use evaluates them all.
    Alternatives,
    /// Each use evaluates them all.
    Operands,
    /// A position is stored in one byte.
    Position,
    /// Each use of the name examines them.
    Bindings,
    /// Each use of a name tries them all.
    Globs,
    /// Each is a name to look up itself.
    ScopesWithGlobs,
    /// Evaluating them recurses.
    ExpressionDepth,
    /// Each declaration copies what it needs, and a file's summary must stay linear.
    DeclarationSize,
    /// Meanings multiply along a chain of calls.
    Meanings,
    /// A call compares its arguments with each.
    Overloads,
    /// So many edges from one call would mostly be wrong.
    Namesakes,
    /// Ordering them is quadratic.
    Bases,
    /// A generic type can unfold without end.
    TypeArgumentDepth,
    /// They can form a circle.
    Derefs,
    /// `#[path]` can make a circle of them.
    ModuleDepth,
    /// Each import has an edge to each.
    ImportedFiles,
    /// Routers can be mounted in a circle, and many times over.
    Mounts,
    /// Each request that has the segment is compared with them all.
    Routes,
    /// Each call of the name tries them all.
    Extensions,
    /// Each constant can double the one before it.
    ConfigStrings,
    /// Each import tries them all.
    SearchFolders,
    /// Following them recurses.
    QuestionDepth,
    /// It is a count and not a time, so that every run stops alike.
    Steps,
}

impl Cap {
    /// Every cap.
    pub const ALL: &[Self] = &[
        Self::SyntaxDepth,
        Self::ParserSteps,
        Self::MacroDepth,
        Self::Branches,
        Self::MacroConstants,
        Self::IdLength,
        Self::NamespaceDepth,
        Self::SharedInitialiser,
        Self::Alternatives,
        Self::Operands,
        Self::Position,
        Self::Bindings,
        Self::Globs,
        Self::ScopesWithGlobs,
        Self::ExpressionDepth,
        Self::DeclarationSize,
        Self::Meanings,
        Self::Overloads,
        Self::Namesakes,
        Self::Bases,
        Self::TypeArgumentDepth,
        Self::Derefs,
        Self::ModuleDepth,
        Self::ImportedFiles,
        Self::Mounts,
        Self::Routes,
        Self::Extensions,
        Self::ConfigStrings,
        Self::SearchFolders,
        Self::QuestionDepth,
        Self::Steps,
    ];

    /// The most that it allows, and of what.
    fn bound(self) -> (usize, &'static str) {
        match self {
            Self::SyntaxDepth => (1500, "levels of nested syntax"),
            Self::ParserSteps => (50, "parser steps for each byte"),
            Self::MacroDepth => (8, "levels of nested Rust macro calls"),
            Self::Branches => (8, "branches of one C# `#if`"),
            Self::MacroConstants => (1000, "macro constants in a C or C++ file"),
            Self::IdLength => (1000, "bytes in the id of a definition that holds others"),
            Self::NamespaceDepth => (32, "parts in the name of a namespace"),
            Self::SharedInitialiser => (64, "variables that share an initialiser"),
            Self::Alternatives => (8, "values of one list, function result or variable"),
            Self::Operands => (32, "arguments or items that decide a type"),
            Self::Position => (255, "positions in a tuple, pattern or parameter list"),
            Self::Bindings => (64, "bindings of a name in one scope"),
            Self::Globs => (64, "wildcard imports in one scope"),
            Self::ScopesWithGlobs => (32, "nested classes and namespaces"),
            Self::ExpressionDepth => (80, "operands and locals in a chain"),
            Self::DeclarationSize => (200, "expressions in the type of a declaration"),
            Self::Meanings => (32, "meanings of one expression"),
            Self::Overloads => (200, "methods that one name may mean"),
            Self::Namesakes => (8, "equally near functions of one name"),
            Self::Bases => (64, "bases of a type"),
            Self::TypeArgumentDepth => (6, "levels of nested type arguments"),
            Self::Derefs => (6, "`Deref` impls in a chain"),
            Self::ModuleDepth => (64, "levels of nested Rust modules"),
            Self::ImportedFiles => (200, "files of an imported namespace or pattern"),
            Self::Routes => (1000, "routes whose last literal segment is the same"),
            Self::Extensions => (500, "C# extension methods of one name in a namespace"),
            Self::Mounts => (64, "mounts that lead to one router"),
            Self::ConfigStrings => (1_000_000, "bytes of strings that a bundler's config builds"),
            Self::SearchFolders => (64, "folders that a Python file may add to `sys.path`"),
            Self::QuestionDepth => (100, "declarations that one use leads through"),
            Self::Steps => (20_000, "steps to resolve one use"),
        }
    }

    /// Each file that hits the cap has an unresolved use of this name, which no code can spell.
    pub fn record_name(self) -> Name {
        format!("limit {self:?}").into()
    }

    /// The record's bit in [`CapHits`].
    fn bit(self) -> u64 {
        1 << self as u32
    }
}

impl fmt::Display for Cap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, what) = self.bound();
        write!(formatter, "{most} {what}")
    }
}

/// Whether a list of meanings may grow. It gets one too many, so that the resolver sees the hit.
pub(crate) fn has_room_for_meaning(cap: Cap, count: usize) -> bool {
    count <= cap.bound().0
}

/// The caps that one file has hit.
#[derive(Debug, Default)]
pub(crate) struct CapHits(Cell<u64>);

impl CapHits {
    /// Whether `count` is more than `cap` allows. If so, the hit is recorded.
    #[must_use]
    pub fn exceeds(&self, cap: Cap, count: usize) -> bool {
        let is_hit = count > cap.bound().0;
        if is_hit {
            self.0.set(self.0.get() | cap.bit());
        }
        is_hit
    }

    /// As many of `items` as `cap` allows, and the rest.
    pub fn split<'a, T>(&self, cap: Cap, items: &'a [T]) -> (&'a [T], &'a [T]) {
        if self.exceeds(cap, items.len()) {
            items.split_at(cap.bound().0)
        } else {
            (items, &[])
        }
    }

    /// Adds the hits of `other`.
    pub fn add(&self, other: &Self) {
        self.0.set(self.0.get() | other.0.get());
    }

    pub fn to_vec(&self) -> Vec<Cap> {
        let all = Cap::ALL.iter().copied();
        all.filter(|cap| self.0.get() & cap.bit() != 0).collect()
    }
}

/// Bounds that lose no definition and no edge, and so need no record.
pub(crate) mod lossless {
    /// Names, signatures and doc comments are stored up to these many bytes.
    pub const LONGEST_NAME: usize = 200;
    pub const LONGEST_SIGNATURE: usize = 400;
    pub const LONGEST_DOC: usize = 4000;
    /// A signature is made from this many bytes at most.
    pub const LONGEST_HEAD: usize = 4000;
    /// A text file with more words has no index, and is searched by each query.
    pub const MOST_WORDS: usize = 20_000;
    /// Outputs make a notebook large, and are dropped. A larger one is skipped, which is a gap.
    pub const LARGEST_NOTEBOOK: u64 = 64 << 20;
    /// Further arguments play no part in choosing an overload, so more overloads are kept.
    pub const MOST_COMPARED_ARGUMENTS: usize = 32;
    /// A C# type with more parts fits any other, as an unknown type does.
    pub const LARGEST_COMPARED_TYPE: usize = 200;
    /// The JVM allows no more parameters, so further arguments can only go to a `vararg`.
    pub const MOST_JVM_PARAMETERS: usize = 255;
    /// A Go type that is nested deeper, or an alias that leads on further, matches any type.
    pub const DEEPEST_GO_TYPE: usize = 32;
    pub const DEEPEST_GO_ALIAS: usize = 16;
    /// A pattern of files whose braces give more is taken to fit its whole folder.
    pub const MOST_SPELLINGS: usize = 64;
    /// What a URL has beyond these is unknown, which gives a gap.
    pub const LONGEST_URL_PIECE: usize = 400;
    pub const MOST_URL_PIECES: usize = 48;
    pub const DEEPEST_URL_CONSTANT: usize = 4;
    /// Linux opens no longer path, so no module is loaded from one.
    pub const LONGEST_PATH: usize = 4096;
    /// Under a longer `cfg` predicate, or under further gates, a Rust item counts as built.
    pub const LONGEST_PREDICATE: usize = 1000;
    pub const MOST_GATES: usize = 8;
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::Cap;

    #[test]
    fn the_manual_lists_every_cap() {
        let manual = fs::read_to_string("../docs/limits.md").unwrap();
        for cap in Cap::ALL {
            assert!(manual.contains(&format!("- {cap}\n")), "{cap}");
        }
    }

    fn assert_has_no_bound(folder: &Path) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                assert_has_no_bound(&path);
            } else if !path.ends_with("caps.rs") {
                let text = fs::read_to_string(&path).unwrap();
                for word in ["MOST", "MAX", "DEEPEST", "LONGEST", "LARGEST"] {
                    let is_bound = text.contains(&format!("const {word}_"));
                    assert!(!is_bound, "a bound in {} is no `Cap`", path.display());
                }
            }
        }
    }

    #[test]
    fn no_bound_is_defined_elsewhere() {
        assert_has_no_bound(Path::new("src"));
    }
}
