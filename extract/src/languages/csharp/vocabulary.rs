//! The names by which the walker tells the linker what the shared expressions can't say.
//!
//! No code can spell a name in angle brackets.

use crate::link::NO_FILE;

// These are the names of members.

pub const INDEXER: &str = "[]";
/// Starts the name under which a namespace has an extension method. As the owner of a shared
/// key: some namespace has one of the key's name.
pub const EXTENSION: &str = "<extension>";
/// Starts the name under which a type has an explicit implementation of an interface's member.
pub const EXPLICIT: &str = "<explicit>";
/// A value's type.
pub const TYPE_OF: &str = "<type>";
/// What `foreach` takes from a value.
pub const ITEM: &str = "<item>";
/// What `await` makes of a value.
pub const AWAITED: &str = "<awaited>";
/// `Nullable` of a type, if that is a value type.
pub const AS_NULLABLE: &str = "<nullable>";
/// Of a tuple of operands: what a built-in operator makes of them.
pub const ARITHMETIC: &str = "<arithmetic>";

// These are the names in `Slot::Signature`.

/// A type's implicit conversion operators, each as a function.
pub const CONVERSIONS: &str = "<implicit>";
/// The `in` or `out` of each of an interface's type parameters.
pub const VARIANCE: &str = "<variance>";
/// As the owner of a shared key: some type has an instance method of the key's name.
pub const INSTANCE_METHOD: &str = "<instance method>";

// These are standard types.

pub const ARRAY: &str = "ArrayOf`1";
pub const BOOLEAN: &str = "Boolean";
pub const STRING: &str = "String";
pub const VOID: &str = "<void>";
/// The bound that `where T : class` gives.
pub const REFERENCE_TYPE: &str = "<class>";
/// Starts the name of a tuple or an anonymous type. The names of its parts follow, with commas.
pub const RECORD: &str = "<record>";
/// A collection expression, which holds its first item.
pub const COLLECTION: &str = "<collection>";
/// What fits any type: `default`, a bare `new()` or `out var`.
pub const TYPELESS: &str = "<typeless>";

// These are standard types that only an argument has.

/// An integer literal, which also fits smaller types.
pub const INTEGER: &str = "<integer>";
/// A lambda. It holds its result, and then its parameters as far as they declare types.
pub const LAMBDA: &str = "<lambda>";
/// A lambda whose body could be a statement, so that it need not give a result.
pub const STATEMENT_LAMBDA: &str = "<statement lambda>";
/// The result of an async lambda, which holds what its body gives.
pub const ASYNC_RESULT: &str = "<async>";
/// Starts the name of what holds a named argument. The parameter's name follows.
pub const NAMED: &str = "<named>";
/// Starts the name of a value of unknown type. The name of the type that it may have follows.
pub const HINT: &str = "<hint>";
/// Holds an argument that is passed by `ref`.
pub const REF: &str = "<ref>";
/// Holds an argument that is passed by `out`.
pub const OUT: &str = "<out>";
/// Holds an argument. The choice then gives the type of its parameter, and not the overload.
pub const ASKED: &str = "<asked>";
/// Holds a method, as the only argument. The choice then gives what that method overrides.
pub const OVERRIDER: &str = "<overrider>";

/// The name of the type parameter that stands for a type which could not be worked out.
pub const UNKNOWN_TYPE: &str = "?";

/// The family of C#'s namespaces, and the owner of its shared keys.
pub const FAMILY: &str = "csharp";

/// The path of the module that has all that the file at `path` sees inside `namespace`.
pub fn scope_path(path: &str, namespace: &str) -> String {
    format!("{NO_FILE}{FAMILY}{NO_FILE}{path}{NO_FILE}{namespace}")
}

/// The file and the namespace of a [`scope_path`].
pub fn split_scope_path(scope: &str) -> Option<(&str, &str)> {
    let rest = scope.strip_prefix(NO_FILE)?.strip_prefix(FAMILY)?;
    rest.strip_prefix(NO_FILE)?.rsplit_once(NO_FILE)
}

/// The syntax doesn't tell a class from an interface, but the convention for names does.
pub fn looks_like_an_interface(name: &str) -> bool {
    let mut letters = name.chars();
    letters.next() == Some('I')
        && letters.next().is_some_and(char::is_uppercase)
        && !name.ends_with("Exception")
}
