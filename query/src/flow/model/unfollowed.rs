//! The places where a value may go on, or come from, in a way that the graph has no edge for.

use graph::flow::{Slot, ValueKind, Via, last_name};
use graph::paths::without_extension;
use graph::{Edge, EdgeKind, Name, NodeId, Result, Symbol, SymbolKind};

use super::Model;
use super::outside::is_reflective_set;
use crate::flow::file::{At, File};
use crate::flow::language::Language;
use crate::flow::library::Qualifier;
use crate::results::flow::UnfollowedReason as Reason;

/// Statements that start so only hand a name to other files, whose uses of it are followed.
const IMPORTS_AND_EXPORTS: [&str; 6] = [
    "export",
    "module.exports",
    "import ",
    "from ",
    "__all__",
    "use ",
];

/// A place where the search could not go on.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unfollowed {
    pub statement: At,
    /// It is counted from the start of the unit.
    pub line: u32,
    pub name: Name,
    pub reason: Reason,
}

impl Unfollowed {
    /// The place of the statement that `value` is in.
    fn at_value(file: &File, value: At, name: &str, reason: Reason) -> Self {
        let statement = file.statement_of(value);
        Self {
            statement,
            line: file.statement(statement).line,
            name: name.into(),
            reason,
        }
    }

    fn at_call(file: &File, call: At, reason: Reason) -> Self {
        let site = file.call(call);
        Self {
            line: site.line,
            ..Self::at_value(file, call.with(site.value), site.name(), reason)
        }
    }
}

impl Model<'_> {
    /// The place of `call`, if it may run code of the repository's that is not followed.
    pub(in crate::flow) fn unfollowed_call(&self, call: At) -> Result<Option<Unfollowed>> {
        let file = self.program.file(call);
        let reason = self.doubt(call)?;
        Ok(reason.map(|reason| Unfollowed::at_call(&file, call, reason)))
    }

    fn doubt(&self, call: At) -> Result<Option<Reason>> {
        self.doubts.get(&call, || self.find_doubt(call))
    }

    fn find_doubt(&self, call: At) -> Result<Option<Reason>> {
        let file = self.program.file(call);
        let site = file.call(call);
        let targets = self.program.targets(call)?;
        if targets.obstacle.is_some() {
            return Ok(targets.obstacle);
        }
        if !targets.is_open || !file.callees(call).is_open {
            return Ok(None);
        }
        let called = self.called(call)?;
        if called.is_reflection() || is_reflective_set(&file.flow.source, &called, site) {
            return Ok(Some(Reason::Reflection));
        }
        if self.calls_a_value(call)? || self.passes_a_function(call)? {
            return Ok(Some(Reason::FunctionValue));
        }
        if self.may_be_ours(call)? {
            return Ok(Some(Reason::UnknownCallee));
        }
        Ok(None)
    }

    /// Whether `call` runs whatever function a variable, a field or an expression holds.
    fn calls_a_value(&self, call: At) -> Result<bool> {
        let file = self.program.file(call);
        let site = file.call(call);
        let called = self.called(call)?;
        if called.is_indirect() {
            let function = site.written.rsplit('.').nth(1).unwrap_or_default();
            let is_value = called.qualifier == Qualifier::Value;
            return Ok(is_value || self.names_a_function(&file, function)?);
        }
        match site.arguments.first() {
            Some((Slot::Callee, _)) if matches!(&*site.written, "super" | "this") => Ok(false),
            Some((Slot::Callee, _)) => self.starts_with_a_value(call),
            Some((Slot::Receiver, _)) if called.qualifier == Qualifier::Value => {
                // In Java and Rust, a field and a method of one name have nothing to do with each other.
                let has_own_namespace = matches!(called.language, Language::Java | Language::Rust);
                Ok(!has_own_namespace && file.stores_field(site.name()))
            }
            _ => Ok(false),
        }
    }

    /// Whether `call` is handed a function by name, to which it may hand its other arguments.
    fn passes_a_function(&self, call: At) -> Result<bool> {
        let file = self.program.file(call);
        for (slot, argument) in &file.call(call).arguments {
            if matches!(slot, Slot::Callee | Slot::Receiver) {
                continue;
            }
            for (input, via) in &file.value(call.with(*argument)).inputs {
                let input = file.before_changes(call.with(*input));
                let is_function = match (&file.value(input).kind, via) {
                    (_, Via::Load(name)) => self.names_a_function(&file, name)?,
                    (ValueKind::Outer(name) | ValueKind::Member(name), Via::Copy) => {
                        self.names_a_function(&file, name)?
                    }
                    (ValueKind::Variable(_), Via::Copy) => file.holds_a_closure(input),
                    _ => false,
                };
                if is_function {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether `file` uses a function of the repository's as a value, under the dotted `name`.
    fn names_a_function(&self, file: &File, name: &str) -> Result<bool> {
        let symbols = &self.program.symbols;
        let name = last_name(file.imported_as(name).unwrap_or(name));
        for edge in &symbols.links(&file.path)?.edges {
            if edge.kind != EdgeKind::References || last_name(&edge.to.symbol) != name {
                continue;
            }
            let target = symbols.get(&edge.to)?;
            if target.is_some_and(|target| target.kind.is_function()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `call` is tied to nothing, and the repository has something that it could mean.
    fn may_be_ours(&self, call: At) -> Result<bool> {
        let symbols = &self.program.symbols;
        let file = self.program.file(call);
        let site = file.call(call);
        // A call that is known to be the standard library's has no edge, but is not listed either.
        let line = file.placed(call).first_line + site.line;
        let has_moved = self.program.has_changed(&file.path);
        let links = symbols.links(&file.path)?;
        let mut unresolved = links.unresolved.iter();
        if !unresolved.any(|other| (has_moved || other.line == line) && other.name == site.name()) {
            return Ok(false);
        }
        let called = self.called(call)?;
        let is_on_a_value = called.qualifier == Qualifier::Value;
        for namesake in symbols.named(last_name(&called.name))?.iter() {
            if Language::of(&namesake.id.path) != called.language {
                continue;
            }
            let fits = if is_on_a_value {
                may_be_a_member(namesake, called.language)
            } else {
                may_be_named_by(namesake, &called.name)
            };
            if fits {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The places from which `function` may be called, though no call is tied to it there.
    pub(in crate::flow) fn unseen_callers(&self, function: At) -> Result<Vec<Unfollowed>> {
        let file = self.program.file(function);
        let mut places = Vec::new();
        let Some(symbol) = file.symbol(function) else {
            return Ok(places);
        };
        if file.function(function).is_constructor {
            return Ok(places);
        }
        let id = NodeId::new(file.path.clone(), symbol.clone());
        let Some(symbol) = self.program.symbols.get(&id)? else {
            return Ok(places);
        };
        let language = Language::of(&file.path);
        for call in self.program.calls_beside(&symbol.name)? {
            let caller = self.program.file(call);
            if caller.call(call).name() != symbol.name || !caller.callees(call).is_open {
                continue;
            }
            let called = self.called(call)?;
            let fits = match called.qualifier {
                Qualifier::Value => may_be_a_member(&symbol, language),
                _ => may_be_named_by(&symbol, &called.name),
            };
            if fits && called.language == language && self.may_be_ours(call)? {
                places.push(Unfollowed::at_call(&caller, call, Reason::UnknownCallee));
            }
        }
        // The uses of a property are followed as those of a field.
        if symbol.kind.is_function() {
            let symbols = &self.program.symbols;
            for edge in symbols.edges_into(&[id], &[EdgeKind::References])? {
                places.extend(self.use_as_value(&edge)?);
            }
        }
        Ok(places)
    }

    /// The place at which the reference `edge` takes a function as a value.
    fn use_as_value(&self, edge: &Edge) -> Result<Option<Unfollowed>> {
        let statements = self.program.statements_at(&edge.path, edge.line)?;
        let Some(&statement) = statements.first() else {
            return Ok(None);
        };
        let file = self.program.file(statement);
        let code = &file.statement(statement).code;
        if IMPORTS_AND_EXPORTS.iter().any(|it| code.starts_with(it)) && edge.from.is_file() {
            return Ok(None);
        }
        Ok(Some(Unfollowed {
            statement,
            line: edge.line.saturating_sub(file.placed(statement).first_line),
            name: last_name(&edge.to.symbol).into(),
            reason: Reason::FunctionValue,
        }))
    }

    /// The place of the edge `via` into `value`, if more may happen there than it says. It may use
    /// a property whose accessor calls something, or change a result that others have too.
    pub(in crate::flow) fn unfollowed_edge(
        &self,
        value: At,
        via: &Via,
    ) -> Result<Option<Unfollowed>> {
        let file = self.program.file(value);
        if let ValueKind::Shared(call) = file.value(value).kind {
            let call = value.with(call);
            if !self.sharing(call)?.has_other_holders {
                return Ok(None);
            }
            let name = file.call(call).name();
            return Ok(Some(Unfollowed::at_value(
                &file,
                value,
                name,
                Reason::SharedObject,
            )));
        }
        let (Via::Load(name) | Via::Store(name)) = via else {
            return Ok(None);
        };
        if !self.runs_unseen_code(value, via)? {
            return Ok(None);
        }
        Ok(Some(Unfollowed::at_value(
            &file,
            value,
            name,
            Reason::Accessor,
        )))
    }

    /// The place at which `value` is thrown, if it leaves its function for a caller to catch.
    pub(in crate::flow) fn uncaught(&self, value: At) -> Result<Option<Unfollowed>> {
        let file = self.program.file(value);
        let has_exceptions = matches!(
            Language::of(&file.path),
            Language::Python | Language::JavaScript | Language::Java
        );
        let is_caught = !file.outputs(value).is_empty();
        if !has_exceptions || is_caught || self.program.callers(file.owner(value))?.is_empty() {
            return Ok(None);
        }
        let place = Unfollowed::at_value(&file, value, "", Reason::Exception);
        Ok(Some(place))
    }
}

/// Whether a call on a value of unknown type could reach `symbol`.
fn may_be_a_member(symbol: &Symbol, language: Language) -> bool {
    match symbol.kind {
        SymbolKind::Method => true,
        SymbolKind::Field => !matches!(language, Language::Java | Language::Rust),
        // A module's functions are the members of an object, which can be passed around.
        SymbolKind::Function => language == Language::JavaScript && symbol.parent.is_empty(),
        _ => false,
    }
}

/// Whether the dotted `name`, which starts with no value, could stand for `symbol`.
fn may_be_named_by(symbol: &Symbol, name: &str) -> bool {
    let is_callable = symbol.kind.is_function() || symbol.kind.is_type();
    let Some(qualifier) = name.rsplit('.').nth(1) else {
        return is_callable && symbol.kind != SymbolKind::Method;
    };
    // In Rust, `Self` and a type parameter can stand for any type.
    let is_generic =
        qualifier == "Self" || (qualifier.len() == 1 && symbol.id.path.ends_with(".rs"));
    let mut places = without_extension(&symbol.id.path).rsplit('/').take(2);
    let is_its_module = symbol.parent.is_empty() && places.any(|place| place == qualifier);
    is_callable && (is_generic || is_its_module || last_name(&symbol.parent) == qualifier)
}
