//! Variables that outlive a call: those at top level, and the fields that a class declares.
//!
//! The order in which functions run is not known, so each store to one reaches each view of it.

mod names;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use graph::flow::{DEFAULT_EXPORT, EXPORTS, Via, last_name};
use graph::{EdgeKind, Name, NodeId, Result, Symbol, SymbolKind};

use super::Model;
use crate::flow::file::At;
use crate::flow::language::Language;
use names::Names;

/// A variable, by the file that defines it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::flow) struct Variable {
    path: Name,
    /// For a field of a class, it is `Class.field`.
    name: Name,
}

/// A value that writes to a variable, or sees it.
#[derive(Clone)]
pub(in crate::flow) struct Tie {
    pub value: At,
    pub variable: Variable,
    /// The edge from a store to the variable, or from the variable to a view.
    pub via: Via,
}

/// Ties, to be looked up from either end.
#[derive(Default)]
struct Ties {
    by_value: HashMap<At, Vec<Tie>>,
    by_variable: HashMap<Variable, Vec<Tie>>,
}

impl Ties {
    fn add(&mut self, tie: Tie) {
        let of_variable = self.by_variable.entry(tie.variable.clone()).or_default();
        of_variable.push(tie.clone());
        self.by_value.entry(tie.value).or_default().push(tie);
    }

    fn to_variable(&self, variable: &Variable) -> &[Tie] {
        self.by_variable.get(variable).map_or(&[], Vec::as_slice)
    }
}

/// The values of one file that are tied to variables.
#[derive(Default)]
pub(super) struct FileTies {
    stores: Ties,
    views: Ties,
    /// The names, as they are written here, that stand for a variable which the repository defines.
    pub defined_names: HashSet<Name>,
}

/// The values in all files that are tied to one variable.
pub(super) struct Uses {
    stores: Rc<[Tie]>,
    views: Rc<[Tie]>,
}

impl Model<'_> {
    pub(super) fn ties(&self, at: At) -> Result<Rc<FileTies>> {
        self.ties.get(&at.file, || {
            let file = self.program.file(at);
            let links = self.program.symbols.links(&file.path)?;
            Ok(Rc::new(Names::new(self, &file, &links).tie_all(at.file)?))
        })
    }

    /// The variables that `value` writes to if `is_store`, and else those that it sees.
    pub(in crate::flow) fn variables_of(&self, value: At, is_store: bool) -> Result<Vec<Tie>> {
        let ties = self.ties(value)?;
        let of_kind = if is_store { &ties.stores } else { &ties.views };
        Ok(of_kind.by_value.get(&value).cloned().unwrap_or_default())
    }

    /// The values that see `variable`.
    pub(in crate::flow) fn views_of(&self, variable: &Variable) -> Result<Rc<[Tie]>> {
        Ok(Rc::clone(&self.uses(variable)?.views))
    }

    /// The values that write to `variable`.
    pub(in crate::flow) fn stores_to(&self, variable: &Variable) -> Result<Rc<[Tie]>> {
        Ok(Rc::clone(&self.uses(variable)?.stores))
    }

    fn uses(&self, variable: &Variable) -> Result<Rc<Uses>> {
        self.uses.get(variable, || {
            let mut stores = Vec::new();
            let mut views = Vec::new();
            for path in self.files_using(variable)? {
                if let Some(top) = self.program.load(&path)? {
                    let ties = self.ties(top)?;
                    stores.extend_from_slice(ties.stores.to_variable(variable));
                    views.extend_from_slice(ties.views.to_variable(variable));
                }
            }
            Ok(Rc::new(Uses {
                stores: stores.into(),
                views: views.into(),
            }))
        })
    }

    fn files_using(&self, variable: &Variable) -> Result<BTreeSet<Name>> {
        let symbols = &self.program.symbols;
        let mut targets = Vec::new();
        let mut classes = Vec::new();
        for symbol in symbols.outline(&variable.path)?.values() {
            if symbol.name != last_name(&variable.name) {
                continue;
            }
            if self.variable_for(symbol)?.as_ref() == Some(variable) {
                targets.push(symbol.id.clone());
                if variable.name.contains('.') {
                    classes.push(NodeId::new(variable.path.clone(), symbol.parent.clone()));
                }
            }
        }
        if variable.name == EXPORTS || variable.name == DEFAULT_EXPORT {
            targets.push(NodeId::file(variable.path.clone()));
        }
        let mut edges = symbols.edges_into(&targets, &[EdgeKind::References, EdgeKind::Imports])?;
        edges.extend(symbols.edges_into(&classes, &[EdgeKind::Calls])?);
        let mut paths: BTreeSet<_> = edges.into_iter().map(|edge| edge.path).collect();
        paths.insert(variable.path.clone());
        Ok(paths)
    }

    /// The variable that `symbol` is, if it is one.
    fn variable_for(&self, symbol: &Symbol) -> Result<Option<Variable>> {
        use SymbolKind::{Constant, Field};
        if !matches!(symbol.kind, SymbolKind::Variable | Constant | Field) {
            return Ok(None);
        }
        let path = symbol.id.path.clone();
        let has_classes = matches!(
            Language::of(&path),
            Language::Python | Language::JavaScript | Language::Java
        );
        let name = match self.program.symbols.parent(symbol)? {
            Some(class) if has_classes && class.kind.is_type() => {
                format!("{}.{}", class.name, symbol.name).into()
            }
            _ if symbol.kind == Field => return Ok(None),
            _ => symbol.name.clone(),
        };
        Ok(Some(Variable { path, name }))
    }
}
