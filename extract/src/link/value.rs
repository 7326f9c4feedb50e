//! What an expression can turn out to mean.

use std::rc::Rc;

use graph::repository_paths::split;
use graph::{Name, NodeId, SymbolKind};

use crate::caps::{Cap, has_room_for_meaning};
use crate::facts::{GENERATED, Qualifier};

/// Starts the path of what is in no file of the repository: no file's path has this character.
pub(crate) const NO_FILE: char = '\0';
const TYPE_PARAMETERS: &str = "\0";

/// Something that can have members: a symbol, an object literal, a file or a folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub path: Name,
    /// The id within the file; empty for a file or folder.
    pub id: Name,
    pub kind: SymbolKind,
}

impl Item {
    pub fn new(path: impl Into<Name>, id: impl Into<Name>, kind: SymbolKind) -> Self {
        Self {
            path: path.into(),
            id: id.into(),
            kind,
        }
    }

    pub fn file(path: impl Into<Name>) -> Self {
        Self::new(path, "", SymbolKind::File)
    }

    /// A module that has no file, such as a Python namespace package.
    pub fn folder(path: impl Into<Name>) -> Self {
        Self::new(path, "", SymbolKind::Module)
    }

    /// The module `id` of the file at `path`, or that file if `id` is empty.
    pub fn module(path: &Name, id: &Name) -> Self {
        if id.is_empty() {
            Self::file(path.clone())
        } else {
            Self::new(path.clone(), id.clone(), SymbolKind::Module)
        }
    }

    pub fn type_parameter(name: &Name) -> Self {
        Self::new(TYPE_PARAMETERS, name.clone(), SymbolKind::Interface)
    }

    pub fn is_type_parameter(&self) -> bool {
        self.path == TYPE_PARAMETERS
    }

    /// Whether the repository defines it, or one that it is linked among.
    pub fn is_ours(&self) -> bool {
        !self.path.starts_with(NO_FILE)
    }

    pub fn is_standard(&self, name: &str) -> bool {
        self.id == name && !self.is_ours() && !self.is_type_parameter()
    }

    pub fn is_module(&self) -> bool {
        matches!(self.kind, SymbolKind::File | SymbolKind::Module)
    }

    /// Whether it is a package or namespace, which any file can add to.
    pub fn is_namespace(&self) -> bool {
        let plain_path = || split(&self.path).map_or(&*self.path, |(_, inner)| inner);
        self.is_folder() && plain_path().starts_with(NO_FILE)
    }

    pub fn is_folder(&self) -> bool {
        self.kind == SymbolKind::Module && self.id.is_empty()
    }

    /// The name that its definition has.
    pub fn name(&self) -> &str {
        graph::flow::last_name(&self.id)
    }

    pub fn node(&self) -> NodeId {
        match self.id.split_once(GENERATED) {
            Some((origin, _)) => NodeId::new(self.path.clone(), origin),
            None => NodeId::new(self.path.clone(), self.id.clone()),
        }
    }

    /// Whether a compiler makes it. Its node is then that of the symbol that it is made from.
    pub fn is_generated(&self) -> bool {
        self.id.contains(GENERATED)
    }
}

/// How a value relates to its item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    Itself,
    Instance,
    /// An instance, with the item's own members passed over.
    Super,
}

#[derive(Clone, Debug)]
pub(crate) struct Value {
    pub item: Item,
    pub form: Form,
    /// Whether it was reached through the type or content of a value.
    pub is_inferred: bool,
    /// For a method: how far from the call it was found. Nearer ones are tried first.
    pub distance: u8,
    /// See [`Qualifier`].
    pub is_const: bool,
    pub is_pointer: bool,
    /// Its type arguments, as instances. A type parameter has one: its bounds.
    pub arguments: Option<Rc<[Values]>>,
    /// For a member: what the type parameters in its declaration stand for.
    pub bindings: Option<Rc<Bindings>>,
}

pub(crate) type Bindings = Vec<(Name, Values)>;

impl Value {
    pub fn arguments(&self) -> &[Values] {
        self.arguments.as_deref().unwrap_or_default()
    }

    pub fn argument(&self, position: usize) -> Values {
        self.arguments().get(position).cloned().unwrap_or_default()
    }

    pub fn with_arguments(self, arguments: Vec<Values>) -> Self {
        Self {
            arguments: (!arguments.is_empty()).then(|| arguments.into()),
            ..self
        }
    }

    pub fn in_form(self, form: Form) -> Self {
        Self { form, ..self }
    }

    /// Whether it is a variable, field or alias, which stands for something else.
    pub fn is_indirect(&self) -> bool {
        use SymbolKind::{Constant, Field, Property, Type, Variable, Variant};
        self.form == Form::Itself
            && matches!(
                self.item.kind,
                Constant | Variable | Field | Property | Variant | Type
            )
    }

    pub fn is_function(&self) -> bool {
        self.form == Form::Itself && self.item.kind.is_function()
    }

    /// Whether it is a definition itself, and not a file, a folder or an instance.
    pub fn is_symbol(&self) -> bool {
        self.form == Form::Itself && !self.item.id.is_empty()
    }

    /// The cap on a list that ends with it. Overloads are many, until a call chooses among them.
    pub fn cap_on_meanings(&self) -> Cap {
        if self.item.kind == SymbolKind::Method && self.form == Form::Itself {
            Cap::Overloads
        } else {
            Cap::Meanings
        }
    }

    pub fn qualified(mut self, qualifier: Qualifier) -> Self {
        match qualifier {
            Qualifier::Const => self.is_const = true,
            Qualifier::Pointer => self.is_pointer = true,
            Qualifier::Pointee => self.is_pointer = false,
        }
        self
    }

    pub fn inferred_if(mut self, is_inferred: bool) -> Self {
        self.is_inferred |= is_inferred;
        self
    }
}

impl From<Item> for Value {
    fn from(item: Item) -> Self {
        Self {
            item,
            form: Form::Itself,
            is_inferred: false,
            distance: 0,
            is_const: false,
            is_pointer: false,
            arguments: None,
            bindings: None,
        }
    }
}

/// The possible meanings of an expression. Empty if it is unknown or outside the repository.
pub(crate) type Values = Vec<Value>;

/// Adds those of `more` that `values` lacks.
pub(crate) fn merge(mut values: Values, more: impl IntoIterator<Item = Value>) -> Values {
    for value in more {
        let is_new = !values
            .iter()
            .any(|old| old.item == value.item && old.form == value.form);
        if is_new && has_room_for_meaning(value.cap_on_meanings(), values.len()) {
            values.push(value);
        }
    }
    values
}
