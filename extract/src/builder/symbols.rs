//! A file's definitions, and their ids.

use std::ops::Range;

use graph::{Name, NodeId, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::text;
use crate::caps::{Cap, CapHits};
use crate::facts::ExprId;
use crate::syntax::Node;

/// A symbol, counting from 1, or 0 for the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner(pub u32);

/// A symbol to add.
pub(crate) struct Definition<'a> {
    pub name: &'a str,
    pub kind: SymbolKind,
    pub start_line: u32,
    pub line: u32,
    pub end_line: u32,
    /// Its bytes in the file, unless it was parsed from a copy, as a macro's input is.
    pub bytes: Option<Range<usize>>,
    /// The source text before the body.
    pub head: String,
    pub doc: String,
    /// A type that it belongs to without being written inside it.
    pub container: Option<&'a Container>,
    /// It has no body, and the next definition of its name is the same symbol.
    pub is_overload: bool,
}

impl<'a> Definition<'a> {
    /// A definition named by `name` that spans `whole`, and has no doc.
    pub fn new(name: Node<'a>, kind: SymbolKind, whole: Node<'a>, head: String) -> Self {
        Self {
            name: name.text(),
            kind,
            start_line: whole.line(),
            line: name.line(),
            end_line: whole.end_line(),
            bytes: whole.range_in_file(),
            head,
            doc: String::new(),
            container: None,
            is_overload: false,
        }
    }
}

/// The type of a Rust `impl` block, or the constructor of a prototype's method.
#[derive(Clone)]
pub(crate) struct Container {
    /// For qualified names.
    pub name: Name,
    /// For ids. It also names the trait, so that adding an `impl` moves no other's ids.
    pub label: Name,
}

/// A symbol that was added. The id is empty if it was left out.
#[derive(Clone)]
pub(crate) struct Defined {
    pub id: Name,
    pub owner: Owner,
    pub expr: ExprId,
    /// False if it continues an overload.
    pub is_new: bool,
}

/// Where a symbol stands.
pub(crate) struct Place {
    pub parent: Owner,
    /// See [`Definition::bytes`].
    pub bytes: Option<Range<usize>>,
}

pub(crate) struct Symbols {
    path: Name,
    module: String,
    separator: &'static str,
    pub all: Vec<Symbol>,
    /// There is one for each symbol.
    pub places: Vec<Place>,
    times_used: FxHashMap<Name, u32>,
    owner: Owner,
    /// The id, before numbering, of an overload that the next definition may continue.
    open_overload: Option<(Name, Owner)>,
}

impl Symbols {
    pub fn new(path: &str, module: String, separator: &'static str) -> Self {
        Self {
            path: path.into(),
            module,
            separator,
            all: Vec::new(),
            places: Vec::new(),
            times_used: FxHashMap::default(),
            owner: Owner::default(),
            open_overload: None,
        }
    }

    /// Has qualified names start with `module` from here on.
    pub fn set_module(&mut self, module: &str) {
        self.module = module.replace('.', self.separator);
    }

    /// The symbol that new symbols and references belong to.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// Makes `owner` current, and returns the one to restore afterwards.
    pub fn set_owner(&mut self, owner: Owner) -> Owner {
        std::mem::replace(&mut self.owner, owner)
    }

    pub fn get(&self, owner: Owner) -> Option<&Symbol> {
        self.all.get((owner.0 as usize).checked_sub(1)?)
    }

    /// Whether `owner` is a class, or the like.
    pub fn is_type(&self, owner: Owner) -> bool {
        self.get(owner).is_some_and(|symbol| symbol.kind.is_type())
    }

    pub fn owner_kind(&self) -> Option<SymbolKind> {
        self.get(self.owner).map(|owner| owner.kind)
    }

    pub fn owner_id(&self) -> Name {
        self.get(self.owner)
            .map(|owner| owner.id.symbol.clone())
            .unwrap_or_default()
    }

    /// The name of the current owner. It is empty for the file.
    pub fn owner_name(&self) -> &str {
        self.get(self.owner).map_or("", |owner| &owner.name)
    }

    /// Extends a symbol upward over decorators that stand beside it, and their doc comment.
    pub fn start_at(&mut self, owner: Owner, line: u32, doc: String) {
        if let Some(index) = (owner.0 as usize).checked_sub(1)
            && let Some(symbol) = self.all.get_mut(index)
        {
            symbol.start_line = symbol.start_line.min(line);
            if symbol.doc.is_empty() {
                symbol.doc = doc;
            }
        }
    }

    /// `base`, numbered if it was used before.
    pub fn unique_id(&mut self, base: Name) -> Name {
        let times = self.times_used.entry(base.clone()).or_default();
        *times += 1;
        match *times {
            1 => base,
            times => format!("{base}~{times}").into(),
        }
    }

    /// The last symbol to start by `line`, if it reaches that far. Otherwise the file.
    pub(super) fn owner_at(&self, line: u32) -> Owner {
        let started = self.all.partition_point(|symbol| symbol.line <= line);
        match self.all[..started].last() {
            Some(symbol) if symbol.end_line >= line => Owner(started as u32),
            _ => Owner(0),
        }
    }

    pub(super) fn define(&mut self, definition: Definition<'_>, hits: &CapHits) -> Defined {
        let name = text::name(definition.name);
        let parent = self.owner_id();
        if hits.exceeds(Cap::IdLength, parent.len()) || name.is_empty() {
            return Defined {
                id: Name::default(),
                owner: self.owner,
                expr: ExprId::UNKNOWN,
                is_new: false,
            };
        }
        let container = definition.container;
        let label = container.map_or("", |container| &container.label);
        // `~` marks a duplicate, and a quoted JavaScript name could hold one.
        let base: Name = join([&parent, label, &name], ".").replace('~', "-").into();
        let continued = self.open_overload.take().filter(|(open, _)| *open == base);
        let owner = match &continued {
            Some((_, owner)) => *owner,
            None => {
                let outer = self
                    .get(self.owner)
                    .map_or(&self.module, |owner| &owner.qualified_name);
                let container = container.map_or("", |container| &container.name);
                let qualified_name = join([outer, container, &name], self.separator);
                let id = self.unique_id(base.clone());
                self.all.push(Symbol {
                    id: NodeId::new(self.path.clone(), id),
                    name,
                    qualified_name,
                    kind: definition.kind,
                    parent,
                    start_line: definition.start_line.min(definition.line),
                    line: definition.line,
                    end_line: 0,
                    signature: String::new(),
                    doc: String::new(),
                });
                self.places.push(Place {
                    parent: self.owner,
                    bytes: definition.bytes.clone(),
                });
                Owner(self.all.len() as u32)
            }
        };
        self.open_overload = definition.is_overload.then_some((base, owner));
        let index = owner.0 as usize - 1;
        if let (Some(known), Some(more)) = (&mut self.places[index].bytes, definition.bytes) {
            known.end = known.end.max(more.end);
        }
        let symbol = &mut self.all[index];
        symbol.end_line = definition.end_line.max(symbol.line);
        symbol.signature = text::signature(&definition.head);
        if !definition.doc.is_empty() {
            symbol.doc = definition.doc;
        }
        Defined {
            id: symbol.id.symbol.clone(),
            owner,
            expr: ExprId::UNKNOWN,
            is_new: continued.is_none(),
        }
    }
}

fn join(parts: [&str; 3], separator: &str) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(separator)
}
