//! Which functions a call may run, and which calls may run a function.

use std::rc::Rc;

use graph::flow::last_name;
use graph::{EdgeKind, NodeId, Result, SymbolKind};

use super::Program;
use crate::flow::file::{At, File};
use crate::flow::language::Language;
use crate::results::flow::UnfollowedReason;

/// What a call reaches.
#[derive(Default)]
pub(in crate::flow) struct Targets {
    pub functions: Vec<At>,
    /// Whether it may also reach something that we have no body of.
    pub is_open: bool,
    /// Why it can't be followed, if it may reach code of the repository's that is not among `functions`.
    pub obstacle: Option<UnfollowedReason>,
}

/// Whether an override can stand in for the method `id` at `call`.
fn is_dispatched(file: &File, call: At, id: &NodeId) -> bool {
    let Some(class) = id.symbol.rsplit('.').nth(1) else {
        return false;
    };
    let qualifier = file.call(call).written.rsplit('.').nth(1);
    // `Base.run(self)` names one method, but in Rust and Go that form is dispatched too.
    let is_through_type = qualifier == Some(class)
        && !matches!(Language::of(&file.path), Language::Rust | Language::Go);
    qualifier != Some("super") && !is_through_type
}

/// Whether the receiver of `call` is a variable that was given a closure, as a Java lambda is called.
fn is_on_a_closure(file: &File, call: At) -> bool {
    let Some(receiver) = file.call(call).receiver() else {
        return false;
    };
    let mut inputs = file.value(call.with(receiver)).inputs.iter();
    Language::of(&file.path) == Language::Java
        && inputs.any(|(input, _)| file.holds_a_closure(file.before_changes(call.with(*input))))
}

impl Program<'_> {
    pub(in crate::flow) fn targets(&self, call: At) -> Result<Rc<Targets>> {
        self.targets
            .get(&call, || Ok(Rc::new(self.find_targets(call)?)))
    }

    fn find_targets(&self, call: At) -> Result<Targets> {
        let file = self.file(call);
        let mut targets = Targets::default();
        let closures = &file.call(call).closures;
        if !closures.is_empty() {
            targets.functions = closures.iter().map(|index| call.with(*index)).collect();
            return Ok(targets);
        }
        let callees = file.callees(call);
        targets.is_open = callees.is_open;
        for id in &callees.known {
            self.add_target(id, &mut targets)?;
            if is_dispatched(&file, call, id) {
                for overrider in self.symbols.overriders(id)?.iter() {
                    self.add_target(overrider, &mut targets)?;
                }
            }
            if self.may_be_in_a_literal(id)? {
                targets
                    .obstacle
                    .get_or_insert(UnfollowedReason::UnknownCallee);
            }
        }
        if is_on_a_closure(&file, call) {
            targets.obstacle = Some(UnfollowedReason::FunctionValue);
        }
        targets.functions.sort_unstable();
        targets.functions.dedup();
        Ok(targets)
    }

    /// Adds what a call of the symbol `id` itself runs.
    fn add_target(&self, id: &NodeId, targets: &mut Targets) -> Result<()> {
        use SymbolKind::{
            Class, Constant, Enum, Field, Interface, Struct, Type, Variable, Variant,
        };
        let function = self.function_of(id)?;
        if self.is_in_a_protocol(id)? {
            targets.obstacle = Some(UnfollowedReason::NoBody);
        }
        if let Some(function) = function
            && self.has_body(function)
        {
            targets.functions.push(function);
            return Ok(());
        }
        // An abstract method never runs, and an empty override does nothing.
        let is_abstract = !self.symbols.overriders(id)?.is_empty();
        if is_abstract || (function.is_some() && self.overrides_something(id)?) {
            return Ok(());
        }
        // Any other empty function may stand in for one from outside.
        targets.is_open = true;
        if function.is_some() {
            return Ok(());
        }
        match self.symbols.get(id)?.map(|symbol| symbol.kind) {
            Some(Class) => targets.functions.extend(self.inherited_constructor(id)?),
            // These make a value of their arguments, and run no code.
            Some(Struct | Enum | Interface | Variant | Type) => {}
            Some(Variable | Constant | Field) => {
                targets.obstacle = Some(UnfollowedReason::FunctionValue);
            }
            _ => targets.obstacle = Some(UnfollowedReason::NoBody),
        }
        Ok(())
    }

    /// Whether `method` is that of a TypeScript interface, and an object literal has one of its name.
    /// Such an object implements the interface without saying so.
    fn may_be_in_a_literal(&self, method: &NodeId) -> Result<bool> {
        if Language::of(&method.path) != Language::JavaScript || self.function_of(method)?.is_some()
        {
            return Ok(false);
        }
        for namesake in self.symbols.named(last_name(&method.symbol))?.iter() {
            if !namesake.kind.is_function()
                || Language::of(&namesake.id.path) != Language::JavaScript
            {
                continue;
            }
            let holder = self.symbols.parent(namesake)?.map(|parent| parent.kind);
            let is_in_a_literal =
                matches!(holder, Some(SymbolKind::Variable | SymbolKind::Constant))
                    || (namesake.kind == SymbolKind::Method
                        && !holder.is_some_and(SymbolKind::is_type));
            if is_in_a_literal && !self.symbols.overriders(method)?.contains(&namesake.id) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn overrides_something(&self, method: &NodeId) -> Result<bool> {
        let links = self.symbols.links(&method.path)?;
        let mut edges = links.edges.iter();
        Ok(edges.any(|edge| edge.kind == EdgeKind::Overrides && edge.from == *method))
    }

    /// Whether `method` is that of a Python protocol, which classes implement without saying so.
    fn is_in_a_protocol(&self, method: &NodeId) -> Result<bool> {
        let Some((class, _)) = method.symbol.rsplit_once('.') else {
            return Ok(false);
        };
        if Language::of(&method.path) != Language::Python {
            return Ok(false);
        }
        let class = self.symbols.get(&NodeId::new(method.path.clone(), class))?;
        let signature = class.map(|class| class.signature).unwrap_or_default();
        let mut bases = signature.split(['(', ')', '[', ',', '.', ' ']).skip(2);
        Ok(bases.any(|base| base == "Protocol"))
    }

    /// The constructor of the nearest base of `class` that has one.
    fn inherited_constructor(&self, class: &NodeId) -> Result<Option<At>> {
        for base in self.symbols.bases(class)? {
            if let Some(constructor) = self.function_of(&base)? {
                return Ok(Some(constructor));
            }
        }
        Ok(None)
    }

    /// A mere signature has an entry and an exit, and nothing between them.
    fn has_body(&self, function: At) -> bool {
        let file = self.file(function);
        let function = file.function(function);
        function.exit > function.entry + 1 || function.is_constructor
    }

    /// The calls that may reach `function`.
    pub(in crate::flow) fn callers(&self, function: At) -> Result<Rc<[At]>> {
        self.callers
            .get(&function, || Ok(self.find_callers(function)?.into()))
    }

    fn find_callers(&self, function: At) -> Result<Vec<At>> {
        let file = self.file(function);
        let mut callers = Vec::new();
        for (index, call) in (0..).zip(&file.placed(function).unit.calls) {
            if call.closures.contains(&function.index) {
                callers.push(function.with(index));
            }
        }
        if let Some(symbol) = file.symbol(function) {
            callers.extend(self.calls_of(&NodeId::new(file.path.clone(), symbol.clone()))?);
        }
        if let Some(class) = file.constructed_class(function) {
            let class = NodeId::new(file.path.clone(), class);
            callers.extend(self.calls_of(&class)?);
            for subclass in self.symbols.subclasses(&class)? {
                let has_its_own = self.function_of(&subclass)?.is_some();
                if !has_its_own && self.inherited_constructor(&subclass)? == Some(function) {
                    callers.extend(self.calls_of(&subclass)?);
                }
            }
        }
        Ok(callers)
    }

    /// The calls that the code graph ties to `id`, or to a method that it overrides.
    fn calls_of(&self, id: &NodeId) -> Result<Vec<At>> {
        let name = last_name(&id.symbol);
        let mut calls = Vec::new();
        for call in self.calls_tied_to(name)? {
            let file = self.file(call);
            // A call of a closure reaches that alone, as in `find_targets`.
            if !file.call(call).closures.is_empty() {
                continue;
            }
            for callee in &file.callees(call).known {
                let may_be_overridden =
                    last_name(&callee.symbol) == name && is_dispatched(&file, call, callee);
                if callee == id
                    || (may_be_overridden && self.symbols.overriders(callee)?.contains(id))
                {
                    calls.push(call);
                    break;
                }
            }
        }
        Ok(calls)
    }
}
