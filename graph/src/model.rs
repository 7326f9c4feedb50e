//! The nodes and edges of the code graph.

use std::fmt;
use std::time::SystemTime;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A string that is cheap to clone.
pub type Name = smol_str::SmolStr;

/// A file, or a symbol in it. It holds no line, so it survives edits that move code.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId {
    /// The file's path from the root.
    pub path: Name,
    /// The symbol's id within the file, such as `Invoice.total`. Empty for the file itself.
    pub symbol: Name,
}

impl NodeId {
    /// The symbol `symbol` of the file at `path`.
    pub fn new(path: impl Into<Name>, symbol: impl Into<Name>) -> Self {
        Self {
            path: path.into(),
            symbol: symbol.into(),
        }
    }

    /// The file at `path`.
    pub fn file(path: impl Into<Name>) -> Self {
        Self::new(path, "")
    }

    /// The node that is written as `id`, in the file at `path`. A path may itself hold a `#`, so
    /// an id can't be taken apart without it.
    pub fn parse(path: &str, id: &str) -> Self {
        let after_path = id.strip_prefix(path).unwrap_or_default();
        let symbol = after_path.strip_prefix('#').unwrap_or_default();
        Self::new(path, symbol)
    }

    /// Whether this is a file rather than a symbol.
    pub fn is_file(&self) -> bool {
        self.symbol.is_empty()
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_file() {
            formatter.write_str(&self.path)
        } else {
            write!(formatter, "{}#{}", self.path, self.symbol)
        }
    }
}

/// An indexed source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path from the root.
    pub path: Name,
    /// Its language, in lower case.
    pub language: Name,
    /// How many lines it has.
    pub line_count: u32,
    /// When it was last parsed.
    pub indexed_at: SystemTime,
}

/// Declares a plain enum whose variants have one name in flags, JSON and stores.
macro_rules! named_enum {
    ($(#[$meta:meta])* $type:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)+ }) => {
        $(#[$meta])*
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
            JsonSchema,
        )]
        pub enum $type {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)+
        }

        impl $type {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name used in flags, JSON and stores.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl std::str::FromStr for $type {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($name => Ok(Self::$variant),)+
                    _ => Err(format!("use one of {}", [$($name),+].join(", "))),
                }
            }
        }
    };
}

pub(crate) use named_enum;

named_enum! {
    /// What sort of thing a node is.
    SymbolKind {
        /// A free or nested function.
        Function = "function",
        /// A function of a class, trait, interface, `impl` block or object.
        Method = "method",
        /// A class.
        Class = "class",
        /// A struct or union.
        Struct = "struct",
        /// An enum.
        Enum = "enum",
        /// A Rust trait.
        Trait = "trait",
        /// An interface.
        Interface = "interface",
        /// A type alias or associated type.
        Type = "type",
        /// A macro.
        Macro = "macro",
        /// A module or namespace written inside a file.
        Module = "module",
        /// A constant.
        Constant = "constant",
        /// A variable at the top of a module.
        Variable = "variable",
        /// A member of an enum.
        Variant = "variant",
        /// A getter or setter.
        Property = "property",
        /// A field of a class, struct or interface.
        Field = "field",
        /// A file: the caller of a call at top level.
        File = "file",
    }
}

impl SymbolKind {
    /// Whether it has a body that runs when it is called.
    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    /// Whether values can be of this type.
    pub fn is_type(self) -> bool {
        use SymbolKind::{Class, Enum, Interface, Struct, Trait};
        matches!(self, Class | Struct | Enum | Trait | Interface)
    }
}

/// A definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    /// Its identity.
    pub id: NodeId,
    /// Its name as written.
    pub name: Name,
    /// Its name after those of its module and parents.
    pub qualified_name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The id within the file of the symbol that holds it; empty at top level.
    pub parent: Name,
    /// The line of its first decorator or attribute, else `line`.
    pub start_line: u32,
    /// The line of its name, from 1.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its head, on one line.
    pub signature: String,
    /// Its doc comment, without the comment marks.
    pub doc: String,
}

named_enum! {
    /// How two nodes are related.
    EdgeKind {
        /// Calls or constructs it.
        Calls = "calls",
        /// A file imports another.
        Imports = "imports",
        /// Names a type or value, other than to call it.
        References = "references",
        /// Has it as a base class, or as a base trait or interface.
        Extends = "extends",
        /// Implements the trait or interface.
        Implements = "implements",
        /// Replaces or implements the method.
        Overrides = "overrides",
    }
}

named_enum! {
    /// How an edge was found.
    Confidence {
        /// By scopes, imports and inheritance alone.
        Exact = "exact",
        /// Through the type of a value, or as one of several possible targets.
        Inferred = "inferred",
    }
}

/// A resolved reference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edge {
    /// The node that refers.
    pub from: NodeId,
    /// The file that holds the reference, and so owns the edge. It is the file of `from`, except
    /// where a Rust `impl` block stands apart from its type.
    pub path: Name,
    /// The line of the reference in that file.
    pub line: u32,
    /// The relation.
    pub kind: EdgeKind,
    /// The node referred to.
    pub to: NodeId,
    /// How it was found.
    pub confidence: Confidence,
}

/// A call that could not be tied to a definition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct UnresolvedCall {
    /// The node that calls.
    pub from: NodeId,
    /// The line of the call.
    pub line: u32,
    /// The last name of the called expression.
    pub name: Name,
}

/// What linking one file gave, sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Links {
    /// Its resolved references.
    pub edges: Vec<Edge>,
    /// Its other calls.
    pub unresolved: Vec<UnresolvedCall>,
}
