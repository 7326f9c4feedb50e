//! What files tell the linker about themselves: values under keys.
//!
//! This is the only way that one file's content reaches another's edges. Comparing a file's
//! declarations before and after an edit therefore gives exactly the keys that changed.

use std::collections::BTreeMap;

use graph::Name;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::distribution::Distribution;
use crate::facts::{Spaces, Term};
use crate::project::ProjectFact;
use crate::routing::Routing;

/// What a key says about its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// The file is there.
    Exists,
    /// A name bound in a module, or a member of a type's instances.
    Member,
    /// A member of the type itself, in languages that keep those apart.
    Static,
    /// An attribute that a method assigns to its receiver.
    Assigned,
    /// A name that a module exports.
    Export,
    /// The modules from which a module takes every name.
    Globs,
    /// A type's bases, in order.
    Bases,
    /// What calling a function gives.
    Returns,
    /// A function's parameters, as a tuple.
    Parameters,
    /// How many arguments it takes.
    Arity,
    /// What the choice among C# overloads needs to know of a method or a type.
    Signature,
    /// The full name of a partial C# type. Shared: those parts of such a type that name bases.
    Parts,
    /// The labels by which a call names a function's parameters.
    Labels,
    /// The words, such as `private`, that say from where a Swift definition can be reached.
    Modifiers,
    /// The names of a type's or function's type parameters.
    Generics,
    /// A build for 64-bit Linux leaves it out.
    Dormant,
    /// Which branch of an `#if` with several it stands in, as both ends of a range.
    Branch,
    /// What a variable, field or alias stands for.
    Holds,
    /// The names of a type's own methods and properties.
    Methods,
    /// A pytest fixture that a file or class offers under a name.
    Fixture,
    /// The names of a type's fields, in the order in which a literal or a pattern lists them.
    Fields,
    /// The text of a constant that may be a part of a URL.
    Text,
    /// What a router or a controller puts before the paths of its routes.
    Prefix,
    /// A route. Shared: the routes whose own paths have a last literal segment.
    Route,
    /// Shared: the routes of a name.
    RouteName,
    /// The mounts of a file's own routers. Shared: those of other files' routers.
    Mount,
    /// What a project file says.
    Project,
    /// The module that declares a module, or the namespace of a C++ class.
    Parent,
    /// The parts of a Dart library.
    LibraryParts,
    /// The prefixes of its imports.
    Prefixes,
    /// Shared: a folder holds Python files.
    PythonFolder,
    /// Shared: the Python packages of a name.
    PythonPackage,
    /// Shared: the Python files below a folder of a name, which may be part of a namespace package.
    PythonPortion,
    /// Shared: what the project files in a folder say about Python.
    PythonProject,
    /// The imports of a Python file that may lead through a package around it.
    PythonOwnPackage,
    /// The folders that a Python file has added to `sys.path` when it imports a name.
    PythonSearchPath,
    /// Shared: the aliases that the configs of bundlers and the like give to the files of a folder.
    PathAliases,
    /// Whether a file loads a specifier with `require` or with `import()`.
    Loader,
    /// Shared: the files of the Go packages of a name.
    GoPackage,
    /// The paths that a Go file imports without giving them names.
    UnnamedImports,
    /// Shared: the npm packages of a name.
    NpmPackage,
    /// Shared: the components, directives and pipes that markup finds under a name.
    Registered,
    /// Shared: the `go.mod` files of a module path.
    GoModule,
    /// Shared: the interfaces that a type can satisfy without naming them, and that have a method of a name.
    /// Of an interface: the names of its methods that are not optional.
    Requirement,
    /// Shared: the `pubspec.yaml` files of a package name.
    DartPackage,
    /// Shared: the folders of the Swift targets of a name. Of a manifest: the target in a folder.
    SwiftTarget,
    /// Shared: the headers and scripts of a file name.
    FileName,
    /// The headers that a C or C++ file includes, as it writes them.
    Includes,
    /// Shared: the C and C++ prototypes of a name. Of a symbol: it has no body.
    Prototype,
    /// The macros that a build must define to have it.
    Needs,
    /// It is a C++ method that can be called on a constant.
    Const,
    /// Shared: the crates of a name.
    Crate,
    /// Shared: the `macro_rules!` macros of a name, or those of C.
    Macro,
    /// Shared: the items of `impl` blocks, by the names of the type and the item.
    ImplItem,
    /// Shared: the traits implemented for the types of a name.
    ImplTrait,
    /// Shared: the files in which a name stands where parsing failed. Only queries look it up.
    Unparsed,
    /// It is a member that implementers must define, or a class that may leave such members out.
    Abstract,
    /// How a Go method's signature is written, or the type that a Go alias stands for.
    Spelling,
    /// Shared: the Go aliases whose first type has a name.
    Alias,
    /// It is a Go type that is defined as another, whose methods it doesn't get.
    Redefinition,
    /// Shared: the ECMAScript modules or Dart files that export a name.
    Exporter,
    /// The modules from which a module takes every name, by the last part of their specifiers.
    GlobByName,
    /// How a Kotlin function or property may be used.
    KotlinSignature,
    /// Shared: React Native's files for single platforms, by the path that imports them.
    PlatformFile,
    /// Shared: the ECMAScript files and components in a folder, at any depth.
    ScriptsBelow,
    /// Shared: what each manifest publishes and requires. Only queries look it up.
    Distributions,
    /// Shared: the files that have a label. Only queries look it up.
    Label,
    /// Shared: the namespaces to which a file adds for other repositories, by the names of their
    /// offers. Only queries look it up.
    Portions,
    /// Shared: the keys under which types look for the interfaces of a file. Only queries look it up.
    Shapes,
}

impl Slot {
    /// Whether what a repository's providers share under it holds for its own types too.
    pub fn spans_repositories(self) -> bool {
        matches!(
            self,
            Self::ImplItem | Self::ImplTrait | Self::Requirement | Self::Alias
        )
    }
}

/// The address of a declaration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'a> {
    /// The one file that may declare it. Empty for a shared key, which any file may.
    pub path: &'a str,
    pub owner: &'a str,
    pub slot: Slot,
    pub name: &'a str,
}

impl<'a> Key<'a> {
    pub fn new(path: &'a str, owner: &'a str, slot: Slot, name: &'a str) -> Self {
        Self {
            path,
            owner,
            slot,
            name,
        }
    }

    pub fn of_file(path: &'a str, slot: Slot) -> Self {
        Self::new(path, "", slot, "")
    }

    pub fn shared(slot: Slot, owner: &'a str, name: &'a str) -> Self {
        Self::new("", owner, slot, name)
    }

    pub fn of_distributions() -> Self {
        Self::shared(Slot::Distributions, "", "")
    }

    pub fn of_portions() -> Self {
        Self::shared(Slot::Portions, "", "")
    }

    pub fn of_shapes() -> Self {
        Self::shared(Slot::Shapes, "", "")
    }

    pub fn hash(self) -> u64 {
        let mut hash = self.slot as u64;
        for part in [self.path, self.owner, self.name] {
            hash = xxh3_64_with_seed(part.as_bytes(), hash);
        }
        hash
    }
}

/// The key that a file declares if `name` stands in it at a place that could not be parsed.
pub fn key_of_unparsed(name: &str) -> u64 {
    Key::shared(Slot::Unparsed, name, "").hash()
}

/// The key that a file declares if a type can satisfy one of its interfaces without naming it.
pub fn key_of_shapes() -> u64 {
    Key::of_shapes().hash()
}

/// The keys under which a type looks for those interfaces of a repository that it can satisfy
/// without naming them, sorted.
pub fn keys_of_shapes(lookup: impl FnOnce(u64) -> Vec<Declared>) -> Vec<u64> {
    let mut keys = Vec::new();
    for (_, declaration) in lookup(key_of_shapes()) {
        if let Statement::Key(key) = declaration.0 {
            keys.push(key);
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// One value under a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Declaration(pub(crate) Statement);

impl Declaration {
    /// What it says, if it is the content of a project file.
    pub(crate) fn project_fact(&self) -> Option<&ProjectFact> {
        match &self.0 {
            Statement::Project(fact) => Some(fact),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Statement {
    /// The key itself says it all.
    Present,
    /// The key means this term, in these namespaces.
    Means(Spaces, Term),
    /// The key means `term` for whatever `to` resolves to. Shared keys hold only a spelling, which
    /// other things may have too. Of several, the lowest `rank` counts.
    Attached { to: Term, rank: u8, term: Term },
    /// The least and the most of something.
    Range(u8, u8),
    /// A list of names.
    Names(Vec<Name>),
    /// A function's parameters, as calls name them.
    Labels(Vec<Label>),
    /// A Dart import or export, which either `shows` only these names or hides them.
    Directive {
        uri: Name,
        shows: bool,
        names: Vec<Name>,
    },
    /// The content of a project file.
    Project(Box<ProjectFact>),
    /// A type as it is written.
    Spelled(Spelling),
    /// A route, or a mount of a router.
    Routing(Box<Routing<Term>>),
    /// How a C# method can be called.
    Signature(Box<Signature>),
    /// How a Kotlin function or property may be used.
    KotlinSignature(KotlinSignature),
    /// What a manifest publishes and requires.
    Distribution(Box<Distribution>),
    /// The hash of another key.
    Key(u64),
}

/// How a C# method can be called, apart from the types of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Signature {
    pub access: Access,
    pub is_static: bool,
    pub is_override: bool,
    /// The name of each parameter, and how it is passed.
    pub parameters: Vec<(Name, Passing)>,
}

/// Where a member can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Access {
    Private,
    Protected,
    /// Anywhere. A project can open its internal members to others, so those count too.
    Open,
}

/// How a parameter gets its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Passing {
    Required,
    Optional,
    /// It takes all further arguments, or one collection.
    Params,
    In,
    Ref,
    Out,
}

/// What decides whether a use can mean a definition, besides the types of its parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct KotlinSignature {
    /// Whether only its own file may use it.
    pub is_private: bool,
    /// Whether it has a receiver, whose type is listed before those of the parameters.
    pub is_extension: bool,
    pub parameters: Vec<(Name, Presence)>,
}

/// How many arguments a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Presence {
    Required,
    Optional,
    /// The `expect` declaration of its `actual` function may give it a default.
    Unstated,
    Rest,
}

/// How a call names one parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Label {
    /// It is empty if the argument has no label.
    pub name: Name,
    pub is_optional: bool,
    pub takes_rest: bool,
}

/// A type as it is written, for a language that compares types by their whole structure.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Spelling {
    /// A type that the language itself names.
    Predeclared(Name),
    /// A type of the file's own package, whose namespace has the path `package`.
    Local { package: Name, name: Name },
    /// A type of the package that the file imports as `package`.
    Imported { package: Name, name: Name },
    /// A type that is built from others, such as a pointer or a function.
    Compound(Name, Vec<Spelling>),
    /// A type parameter, or whatever else could be any type.
    Any,
}

/// A declaration, and the file that made it.
pub type Declared = (Name, Declaration);

/// Groups `statements` by key, keeping their order and dropping repeats.
pub(crate) fn group(
    statements: impl IntoIterator<Item = (u64, Statement)>,
) -> Vec<(u64, Vec<Declaration>)> {
    let mut grouped = BTreeMap::<u64, Vec<Declaration>>::new();
    for (key, statement) in statements {
        grouped.entry(key).or_default().push(Declaration(statement));
    }
    for values in grouped.values_mut().filter(|values| values.len() > 1) {
        let mut seen = FxHashSet::default();
        values.retain(|declaration| seen.insert(declaration.clone()));
    }
    grouped.into_iter().collect()
}
