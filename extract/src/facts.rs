//! What a file refers to, in one small form that every language is lowered to.

use graph::{EdgeKind, ImportKind, Name, SymbolKind};
use serde::{Deserialize, Serialize};

use crate::caps::Cap;

/// The position of an expression in its list. Operands come before the expressions that use them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ExprId(pub u32);

impl ExprId {
    /// Something we know nothing about. It is in no list.
    pub const UNKNOWN: Self = Self(0);

    /// `None` if this is [`Self::UNKNOWN`].
    pub fn known(self) -> Option<Self> {
        (self != Self::UNKNOWN).then_some(self)
    }

    pub fn at(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    pub fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}

/// A namespace. One name can mean a different thing in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Space {
    Value = 1,
    Type = 2,
    Macro = 4,
    /// What is called, in languages where a variable may share its name.
    Method = 8,
}

/// The namespaces in which a name is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Spaces(u8);

impl Spaces {
    pub const VALUE: Self = Self(Space::Value as u8);
    pub const TYPE: Self = Self(Space::Type as u8);
    pub const MACRO: Self = Self(Space::Macro as u8);
    pub const METHOD: Self = Self(Space::Method as u8);
    pub const VALUE_AND_TYPE: Self = Self(Self::VALUE.0 | Self::TYPE.0);
    pub const VALUE_AND_METHOD: Self = Self(Self::VALUE.0 | Self::METHOD.0);
    /// An import, which brings whatever the name means at its source.
    pub const ALL: Self = Self(Self::VALUE_AND_TYPE.0 | Self::MACRO.0 | Self::METHOD.0);

    pub fn contains(self, space: Space) -> bool {
        self.0 & space as u8 != 0
    }
}

/// The standard type of functions. Its first type argument is the result, and the parameters follow.
pub(crate) const FUNCTION: &str = "<function>";
/// The standard type of tuples and parameter lists.
pub(crate) const TUPLE: &str = "<tuple>";
/// The member that a value is called through, if it is no plain function.
pub(crate) const CALL: &str = "()";
/// The member that holds a type's constructors, in languages with overloads.
pub(crate) const CONSTRUCTOR: &str = "<new>";
/// Ends the name under which a setter is declared, where it is a symbol apart from its getter.
pub(crate) const SETTER: &str = "=";
/// Stands between a type's name and the number of its type parameters, where that tells types apart.
pub(crate) const ARITY_MARK: char = '`';
/// The type parameter that stands for a method's receiver.
pub(crate) const SELF: &str = "Self";

/// `name` without the number that follows an [`ARITY_MARK`].
pub(crate) fn without_arity(name: &str) -> &str {
    match name.rsplit_once(ARITY_MARK) {
        Some((written, arity)) if arity.parse::<usize>().is_ok() => written,
        _ => name,
    }
}

/// In an id, it follows the symbol that a generated member is tied to, as a getter is to its field.
pub(crate) const GENERATED: &str = "~<";

/// A name that means the nearest definition which fits how it is used, as in Kotlin.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Search {
    pub name: Name,
    /// What stands before the dot, known or not.
    pub receiver: Option<ExprId>,
    /// Where to look, nearest first.
    pub levels: Vec<(Level, ExprId)>,
    pub access: Access,
    pub arguments: Vec<(Passing, ExprId)>,
}

/// What a place of a [`Search`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Level {
    /// The value of a local variable that has the name.
    Variable,
    /// What the name is bound to, as by an import.
    Definitions,
    /// An implicit receiver.
    Receiver,
    /// A class around the use, for what needs no instance of it.
    Class,
    Namespace,
}

/// What is done with the name of a [`Search`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Access {
    Read,
    Write,
    Call,
    /// The syntax calls it by convention.
    Operator,
    /// It is taken as a function, with no arguments to choose an overload by.
    Reference,
}

/// How an argument finds its parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Passing {
    Position,
    Named(Name),
    /// It stands for any number of arguments, and its value is one of them.
    Spread,
    /// It is a lambda after the parentheses, which goes to the last parameter.
    Trailing,
}

impl Search {
    /// The same search over other operands.
    fn map_operands(&self, mut map: impl FnMut(ExprId) -> ExprId) -> Self {
        let mut search = self.clone();
        search.receiver = search.receiver.map(&mut map);
        for (_, place) in &mut search.levels {
            *place = map(*place);
        }
        for (_, value) in &mut search.arguments {
            *value = map(*value);
        }
        search
    }
}

/// Which functions of a name are wanted, where arguments have labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Choice {
    /// All that the labels allow.
    Possible,
    /// The one that the labels and the types of the arguments settle.
    Best,
    /// The one whose parameters are exactly these, and which a method therefore overrides.
    Overridden,
}

/// What C++ says of a value besides its type. It chooses among overloads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Qualifier {
    /// It is constant, or what it points at is.
    Const,
    Pointer,
    /// It is what a pointer points at.
    Pointee,
}

/// How a value or type is reached. Local names are already replaced by what they are bound to.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Expr {
    /// A definition in this file, by its id.
    Symbol(Name, SymbolKind),
    /// An object literal in this file, by the id under which its members are declared.
    Object(Name),
    /// A name that only the linker can look up, and the id of the module that it is used in.
    Free { module: Name, name: Name },
    /// The module that a specifier names, from this file.
    Import(Name),
    /// `value.name`
    Member(ExprId, Name),
    /// `Type::name` or `module::name`: the base is looked up as a type.
    Path(ExprId, Name),
    /// `name`, if importing everything from the module brings it.
    Glob(ExprId, Name),
    /// The methods that `receiver.name(…)` may mean at `site`, even if the receiver is unknown.
    MethodsAt {
        receiver: ExprId,
        site: ExprId,
        name: Name,
    },
    /// What calling the operand with these arguments returns.
    Call(ExprId, Vec<ExprId>),
    /// Those of the operand's functions that fit these arguments best.
    Overload(ExprId, Vec<ExprId>),
    /// The definitions that fit a use of a name best.
    Search(Box<Search>),
    /// The operand, unless it means several definitions that a compiler would choose among.
    Unique(ExprId),
    /// Those of the operand's functions that the language chooses for these labelled arguments.
    Labelled(ExprId, Choice, Vec<(Name, ExprId)>),
    /// What the operand, a function, takes at this position.
    Taken(ExprId, u8),
    /// A type of the standard library, whether or not the prelude describes it.
    Standard(Name),
    /// A value of such a type that holds these values, such as a tuple.
    Built(Name, Vec<ExprId>),
    /// A generic type or function, with these type arguments.
    Applied(ExprId, Vec<ExprId>),
    /// The operand, looked up as a type wherever it stands.
    AsType(ExprId),
    /// The operand, known or not, in a build that passes these gates.
    Gated(ExprId, Vec<Name>),
    /// A type parameter, and its bounds if it has any.
    Parameter(Name, ExprId),
    /// A value of the operand's type argument at this position.
    Held(ExprId, u8),
    /// What the operand holds if it is of this standard type, else the operand.
    Unwrapped(ExprId, Name),
    /// Some value of the operand, a type.
    Instance(ExprId),
    /// `self` or `this` in a method of the operand.
    Receiver(ExprId),
    /// `super` in a method of the operand.
    Super(ExprId),
    /// The operand, with this said of it.
    Qualified(ExprId, Qualifier),
    /// A local variable or type parameter that stands for the operand.
    Local(ExprId),
    /// The operand, which a hook or a factory has returned. A local that holds it is its name.
    HandedOver(ExprId),
    /// The operand, known or not, and perhaps more that a limit left out.
    Capped(ExprId),
    /// Any of these.
    Either(Vec<ExprId>),
    /// The first of these that means something.
    First(Vec<ExprId>),
    /// A string that may be a part of a URL. It means no definition.
    Text(Vec<Piece>),
    /// The routes that a request goes to. `base` is its client's base URL. It and `url` are texts.
    Request {
        method: Name,
        base: ExprId,
        url: ExprId,
    },
    /// The routes that have this name, from which a framework makes their URLs.
    RouteNamed(Name),
}

/// A part of a string.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Piece {
    Literal(Name),
    /// It is known only if it is a constant whose text is declared.
    Value(ExprId),
}

impl Expr {
    /// The same expression over other operands. `None` if it is then unknown.
    pub fn map_operands(&self, mut map: impl FnMut(ExprId) -> ExprId) -> Option<Self> {
        let mut known = |id: &ExprId| map(*id).known();
        // An unknown argument keeps its place.
        macro_rules! each {
            ($ids:expr) => {
                $ids.iter()
                    .map(|id| known(id).unwrap_or(ExprId::UNKNOWN))
                    .collect()
            };
        }
        Some(match self {
            Self::Symbol(..)
            | Self::Object(_)
            | Self::Free { .. }
            | Self::Import(_)
            | Self::RouteNamed(_)
            | Self::Standard(_) => self.clone(),
            Self::Text(pieces) => {
                let map_piece = |piece: &Piece| match piece {
                    Piece::Literal(_) => piece.clone(),
                    Piece::Value(id) => Piece::Value(known(id).unwrap_or(ExprId::UNKNOWN)),
                };
                Self::Text(pieces.iter().map(map_piece).collect())
            }
            Self::Request { method, base, url } => Self::Request {
                method: method.clone(),
                base: known(base)?,
                url: known(url)?,
            },
            Self::Member(base, name) => Self::Member(known(base)?, name.clone()),
            Self::Path(base, name) => Self::Path(known(base)?, name.clone()),
            Self::Glob(base, name) => Self::Glob(known(base)?, name.clone()),
            Self::MethodsAt {
                receiver,
                site,
                name,
            } => Self::MethodsAt {
                receiver: known(receiver).unwrap_or(ExprId::UNKNOWN),
                site: known(site)?,
                name: name.clone(),
            },
            Self::Call(callee, arguments) => Self::Call(known(callee)?, each!(arguments)),
            Self::Overload(callee, arguments) => Self::Overload(known(callee)?, each!(arguments)),
            Self::Labelled(callee, choice, arguments) => {
                let callee = known(callee)?;
                let arguments = arguments
                    .iter()
                    .map(|(label, id)| (label.clone(), known(id).unwrap_or(ExprId::UNKNOWN)));
                Self::Labelled(callee, *choice, arguments.collect())
            }
            Self::Applied(generic, arguments) => Self::Applied(known(generic)?, each!(arguments)),
            Self::Built(name, values) => Self::Built(name.clone(), each!(values)),
            Self::Taken(function, position) => Self::Taken(known(function)?, *position),
            Self::Held(holder, position) => Self::Held(known(holder)?, *position),
            Self::Unwrapped(wrapper, name) => Self::Unwrapped(known(wrapper)?, name.clone()),
            Self::AsType(inner) => Self::AsType(known(inner)?),
            Self::Search(search) => {
                let operand = |id| known(&id).unwrap_or(ExprId::UNKNOWN);
                Self::Search(Box::new(search.map_operands(operand)))
            }
            Self::Unique(inner) => Self::Unique(known(inner)?),
            Self::Gated(inner, gates) => {
                Self::Gated(known(inner).unwrap_or(ExprId::UNKNOWN), gates.clone())
            }
            Self::Parameter(name, bounds) => {
                Self::Parameter(name.clone(), known(bounds).unwrap_or(ExprId::UNKNOWN))
            }
            Self::Instance(operand) => Self::Instance(known(operand)?),
            Self::Receiver(operand) => Self::Receiver(known(operand)?),
            Self::Super(operand) => Self::Super(known(operand)?),
            Self::Qualified(operand, qualifier) => Self::Qualified(known(operand)?, *qualifier),
            Self::Local(operand) => Self::Local(known(operand)?),
            Self::HandedOver(operand) => Self::HandedOver(known(operand)?),
            Self::Capped(operand) => Self::Capped(known(operand).unwrap_or(ExprId::UNKNOWN)),
            Self::Either(options) | Self::First(options) => {
                let options: Vec<_> = options.iter().filter_map(known).collect();
                if options.is_empty() {
                    return None;
                }
                match self {
                    Self::Either(_) => Self::Either(options),
                    _ => Self::First(options),
                }
            }
        })
    }
}

/// An expression that stands alone: the last of the list, or unknown if that is empty.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Term(pub Vec<Expr>);

impl Term {
    pub fn root(&self) -> ExprId {
        ExprId(self.0.len() as u32)
    }
}

/// What a reference does, beyond the kind of its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Usage {
    /// It is written out, so it is reported if it stays unresolved.
    Written,
    /// It counts only if it resolves, because it repeats another reference.
    Unlisted,
    /// It counts only if it resolves, and is never exact. A name in a string is one.
    Guess,
    /// It calls a parameter or local variable, so its name is that of no definition.
    ThroughLocal,
    /// It is a name that an import or re-export binds. That can break, but makes no edge.
    Binding,
    /// Only its context says whether it names a definition, as with the key of an object literal.
    /// It can break, but isn't reported if it stays unresolved.
    Contextual,
    /// The syntax calls it, if it turns out to be a method.
    Implicit,
    /// It is a type in an annotation that makes no value of that type.
    Annotation,
    /// Its subject is a function that is stored in its target, a field or variable.
    StoredFunction,
    /// Its target is a type, which may implement interfaces that it doesn't name.
    Structural,
    /// Its subject is a value that stands in place of its target, which may be of an interface.
    Conversion,
    /// It is surely an HTTP request, so it is reported if it fits no route.
    Request,
    /// It is an import that gives a definition another name, or a use of that name. It has the
    /// definition's own name, and is only there to be reported if it stays unresolved.
    Renamed,
}

impl Usage {
    /// Whether a reference that is used so has a name that the linker looks for.
    pub fn names_its_target(self) -> bool {
        !matches!(
            self,
            Self::StoredFunction | Self::Structural | Self::Conversion | Self::Renamed
        )
    }
}

/// A place that may become an edge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Reference {
    pub kind: EdgeKind,
    pub usage: Usage,
    /// The symbol that holds it, counting from 1 in [`Facts::owners`]; 0 for the file.
    pub owner: u32,
    /// What the edge starts from, where that is not the owner: the type of a Rust `impl` block.
    pub subject: ExprId,
    pub target: ExprId,
    pub space: Space,
    pub line: u32,
    /// Its last name. A call that has none is never listed as unresolved.
    pub name: Name,
    /// Whether that name follows a dot, or the like.
    pub is_member: bool,
    /// Whether it is known to be a call without arguments.
    pub has_no_arguments: bool,
    /// When it takes effect, if it is an import.
    pub import_kind: ImportKind,
}

/// Something about a symbol that makes no edge, and still says what may run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Hint {
    /// It has a decorator, attribute or annotation with this last name.
    Annotation(Name),
    /// It is a member of this type, though it is written outside it.
    Holder(ExprId),
    /// It has a string that could be the name of a member.
    Spells(Name),
    /// It has a string that could be the start of such a name.
    SpellsPrefix(Name),
    /// It uses a member of this value, by a name that is computed.
    AnyMember(ExprId),
    /// It has a string that names this, which may be a module.
    Loads(ExprId),
    /// It makes a function of this name the member of that name, which runs nothing yet.
    Installs(Name),
}

/// What the linker needs to know of a symbol.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct OwnerFacts {
    pub id: Name,
    pub kind: SymbolKind,
    /// The symbol that it is written in, counted like [`Reference::owner`].
    pub parent: u32,
    /// The least and the most arguments that it takes, if it declares that.
    pub arity: Option<(u8, u8)>,
}

/// One file's references.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// The file's language, which its path may not tell.
    pub(crate) language: Name,
    /// The file's symbols, in source order.
    pub(crate) owners: Vec<OwnerFacts>,
    pub(crate) exprs: Vec<Expr>,
    pub(crate) references: Vec<Reference>,
    /// Each with the symbol that it is about, counted like [`Reference::owner`].
    pub(crate) hints: Vec<(u32, Hint)>,
    /// The caps that extracting the file has hit.
    pub(crate) caps_hit: Vec<Cap>,
}

impl Facts {
    /// Only those that bear on which interfaces the file's types satisfy. They link much faster.
    #[must_use]
    pub fn into_shapes(mut self) -> Self {
        // An embedded type lends its methods to the shape.
        self.references.retain(|reference| {
            reference.usage == Usage::Structural || reference.kind == EdgeKind::Extends
        });
        self.hints.clear();
        self
    }

    /// The expression `id`, unless that is unknown.
    pub(crate) fn expr(&self, id: ExprId) -> Option<&Expr> {
        self.exprs.get(id.index()?)
    }

    /// The symbol `owner`, unless that is the file.
    pub(crate) fn owner(&self, owner: u32) -> Option<&OwnerFacts> {
        self.owners.get((owner as usize).checked_sub(1)?)
    }

    /// The id of the symbol `owner`. It is empty for the file.
    pub(crate) fn owner_id(&self, owner: u32) -> Name {
        let symbol = self.owner(owner);
        symbol.map(|symbol| symbol.id.clone()).unwrap_or_default()
    }
}
