//! What linking finds besides edges: unresolved uses, other builds' targets, and routes' full paths.

use serde::{Deserialize, Serialize};

use crate::routes::Route;
use crate::{Name, NodeId, UnresolvedCall};

/// What is known of where an unresolved name comes from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// It stands alone, and no scope or import explains it.
    Name,
    /// It is a member of a value whose type is unknown, or lacks it.
    Member,
    /// It is a member of something from outside the repository, which ours may extend.
    Outside,
    /// It comes from a module that was not found. This is the last part of that module's name.
    Module(Name),
    /// A limit stopped the search, so it may mean more than its edges say.
    Limit,
    /// It is a request that fits no route. This is its method and what is known of its path.
    Url(Name),
    /// The same, where it goes to a host that is not the developer's own.
    OutboundUrl(Name),
}

/// A use of a name that is tied to no definition, and may mean one in the repository.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct UnresolvedUse {
    /// The node that holds it.
    pub from: NodeId,
    /// Its line.
    pub line: u32,
    /// The name that is used.
    pub name: Name,
    /// Whether the name is called, rather than read, written or passed on.
    pub is_call: bool,
    /// Where the name comes from.
    pub origin: Origin,
}

impl UnresolvedUse {
    /// A use of `name` that is no call.
    pub fn new(from: NodeId, line: u32, name: Name, origin: Origin) -> Self {
        Self {
            from,
            line,
            name,
            is_call: false,
            origin,
        }
    }
}

impl From<UnresolvedCall> for UnresolvedUse {
    /// Nothing is known of what such a call is made on.
    fn from(call: UnresolvedCall) -> Self {
        Self {
            is_call: true,
            ..Self::new(call.from, call.line, call.name, Origin::Member)
        }
    }
}

/// A use of a method on a value of a class that only inherits it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InheritedUse {
    /// Its line.
    pub line: u32,
    /// The method that its edge ends at.
    pub method: NodeId,
    /// The class of the value. Only what this class or an heir of it has can run.
    pub class: NodeId,
}

impl InheritedUse {
    /// A use of `method` on a value of `class`.
    pub fn new(line: u32, method: NodeId, class: NodeId) -> Self {
        Self {
            line,
            method,
            class,
        }
    }
}

/// When an import takes effect. The kinds that bind two files more tightly come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ImportKind {
    /// When its file is loaded.
    Eager,
    /// Later, if at all: it is inside a function, or is a dynamic `import()`.
    Deferred,
    /// Never, because only a type checker reads it.
    Types,
    /// It only says where a module lies, as Rust's `mod name;` does.
    Structural,
}

/// An import edge that is not [`ImportKind::Eager`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecialImport {
    /// Its line.
    pub line: u32,
    /// The imported file.
    pub path: Name,
    /// When it takes effect.
    pub kind: ImportKind,
}

impl SpecialImport {
    /// An import of the file at `path`.
    pub fn new(line: u32, path: Name, kind: ImportKind) -> Self {
        Self { line, path, kind }
    }
}

/// What linking one file found besides its [`crate::Links`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkDetails {
    /// Its unresolved uses, called or not, sorted.
    pub unresolved_uses: Vec<UnresolvedUse>,
    /// The targets of its edges that belong to another platform, `#if` branch or `cfg`, sorted.
    pub other_builds: Vec<NodeId>,
    /// Its uses of inherited methods, sorted. A line that also uses the method in another way has
    /// none for it.
    pub inherited_uses: Vec<InheritedUse>,
    /// The routes that it defines, with their full paths, sorted.
    pub routes: Vec<Route>,
    /// Its imports that don't take effect when it is loaded, sorted.
    pub special_imports: Vec<SpecialImport>,
    /// The packages from outside the repository that its links could rest on, sorted.
    pub wanted: Vec<Name>,
}
