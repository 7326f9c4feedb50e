//! Works out what expressions mean, the same way for every language.

use graph::repository_paths::split;
use graph::routes::UNKNOWN_PART;
use graph::{Name, SymbolKind};

use super::{Form, Item, PRELUDE_MODULE, Question, Resolver, Value, Values, merge};
use crate::Facts;
use crate::caps::Cap;
use crate::caps::lossless::{DEEPEST_URL_CONSTANT, LONGEST_URL_PIECE};
use crate::declaration::{Declaration, Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Piece, Space, Term};

/// A list of expressions, and the file that it was written in.
#[derive(Clone, Copy)]
struct Frame<'a> {
    path: &'a Name,
    exprs: &'a [Expr],
    /// Whether these are the facts of the file being linked.
    is_own: bool,
}

fn inferred(values: Values) -> Values {
    values
        .into_iter()
        .map(|value| value.inferred_if(true))
        .collect()
}

impl<'a> Frame<'a> {
    fn of_term(path: &'a Name, term: &'a Term) -> Self {
        Self {
            path,
            exprs: &term.0,
            is_own: false,
        }
    }
}

impl<'a> Resolver<'a> {
    fn own_frame<'f>(&self, facts: &'f Facts) -> Frame<'f>
    where
        'a: 'f,
    {
        Frame {
            path: self.path,
            exprs: &facts.exprs,
            is_own: true,
        }
    }

    pub(super) fn evaluate_own(&mut self, facts: &Facts, id: ExprId, space: Space) -> Values {
        let frame = self.own_frame(facts);
        self.evaluate(frame, id, space)
    }

    pub fn evaluate_term(&mut self, path: &Name, term: &Term, space: Space) -> Values {
        if let Some((repository, inner)) = split(path) {
            let inner = Name::from(inner);
            return self.values_in(repository, |this| this.evaluate_term(&inner, term, space));
        }
        // A term can lead back to itself with no question in between, as that of an `impl` can.
        if self.exceeds(Cap::QuestionDepth, self.open_terms + 1) {
            return Vec::new();
        }
        self.open_terms += 1;
        let values = self.evaluate(Frame::of_term(path, term), term.root(), space);
        self.open_terms -= 1;
        values
    }

    fn evaluate(&mut self, frame: Frame<'_>, id: ExprId, space: Space) -> Values {
        let Some(expr) = id.index().and_then(|index| frame.exprs.get(index)) else {
            return Vec::new();
        };
        if frame.is_own {
            let question = Question::Expression(id, space);
            return self.ask(question, |this| this.meaning(frame, expr, space));
        }
        if !self.step() {
            return Vec::new();
        }
        self.meaning(frame, expr, space)
    }

    /// Evaluates `id`, and follows variables and aliases to what they stand for.
    fn operand(&mut self, frame: Frame<'_>, id: ExprId, space: Space) -> Values {
        let values = self.evaluate(frame, id, space);
        self.settle(values)
    }

    fn meaning(&mut self, frame: Frame<'_>, expr: &Expr, space: Space) -> Values {
        let rules = self.rules;
        let path = frame.path;
        match expr {
            Expr::Symbol(id, kind) => vec![Item::new(path.clone(), id.clone(), *kind).into()],
            Expr::Object(id) => {
                let literal = Item::new(path.clone(), id.clone(), SymbolKind::Class);
                vec![Value::from(literal).in_form(Form::Instance)]
            }
            Expr::Free { module, name } => {
                rules.free_name(self, &Item::module(path, module), name, space)
            }
            Expr::Import(specifier) if specifier.starts_with(super::NO_FILE) => {
                vec![Item::folder(specifier.clone()).into()]
            }
            Expr::Import(specifier) => self
                .ask(Question::Import(path.clone(), specifier.clone()), |this| {
                    rules.modules(this, path, specifier)
                }),
            Expr::Member(base, name) => {
                let bases = self.operand(frame, *base, Space::Value);
                self.members(bases, name, space)
            }
            Expr::Path(base, name) => {
                let bases = self.operand(frame, *base, Space::Type);
                self.members(bases, name, space)
            }
            Expr::Glob(module, name) => {
                let modules = self.evaluate(frame, *module, Space::Type);
                self.glob_member(&Item::file(path.clone()), modules, name, space)
            }
            Expr::MethodsAt {
                receiver,
                site,
                name,
            } => {
                let receivers = self.operand(frame, *receiver, Space::Value);
                let site = self.operand(frame, *site, Space::Value);
                rules.methods_at(self, receivers, &site, name)
            }
            Expr::Call(callee, arguments) => self.call_result(frame, *callee, arguments),
            Expr::Overload(callee, arguments) => {
                let candidates = self.evaluate(frame, *callee, rules.call_space());
                self.best_overloads(candidates, arguments.len(), &mut |this, at| {
                    this.argument(frame, arguments, at)
                })
            }
            Expr::Search(search) => self.search(search, path, &mut |this, id, space| {
                this.evaluate(frame, id, space)
            }),
            Expr::Unique(inner) => super::search::unique(self.evaluate(frame, *inner, space)),
            Expr::Labelled(callee, choice, arguments) => {
                let candidates = self.evaluate(frame, *callee, rules.call_space());
                let labels: Vec<_> = arguments.iter().map(|(label, _)| &**label).collect();
                rules.choose(self, candidates, *choice, &labels, &mut |this, at| {
                    let id = arguments.get(at).map_or(ExprId::UNKNOWN, |(_, id)| *id);
                    this.operand(frame, id, Space::Value)
                })
            }
            Expr::Taken(function, position) => self.taken(frame, *function, *position),
            Expr::AsType(inner) => self.evaluate(frame, *inner, Space::Type),
            Expr::Gated(inner, _) => self.evaluate(frame, *inner, space),
            Expr::Standard(name) => vec![self.standard(name)],
            Expr::Built(name, values) => {
                let held = (0..values.len())
                    .map(|at| self.argument(frame, values, at))
                    .collect();
                let instance = self.standard(name).in_form(Form::Instance);
                vec![instance.with_arguments(held).inferred_if(true)]
            }
            Expr::Applied(generic, types) => self.applied(frame, *generic, types, space),
            Expr::Parameter(name, bounds) => {
                let bounds = inferred(self.instances(frame, *bounds, Form::Instance));
                vec![Value::from(Item::type_parameter(name)).with_arguments(vec![bounds])]
            }
            Expr::Held(holder, position) => self.held(frame, *holder, *position),
            Expr::Unwrapped(wrapper, name) => self.unwrapped(frame, *wrapper, name),
            Expr::Instance(class) => inferred(self.instances(frame, *class, Form::Instance)),
            Expr::Receiver(class) => self.instances(frame, *class, Form::Instance),
            Expr::Super(class) => self.instances(frame, *class, Form::Super),
            Expr::Qualified(inner, qualifier) => {
                let values = self.operand(frame, *inner, space).into_iter();
                values.map(|value| value.qualified(*qualifier)).collect()
            }
            Expr::Local(held) | Expr::HandedOver(held) => {
                inferred(self.evaluate(frame, *held, space))
            }
            Expr::Capped(kept) => {
                self.caveats.is_capped = true;
                self.evaluate(frame, *kept, space)
            }
            Expr::Text(_) => Vec::new(),
            Expr::Request { method, base, url } => {
                let base = self.text_of(frame, *base, 0);
                let url = self.text_of(frame, *url, 0);
                self.requested_routes(method, &base, &url)
            }
            Expr::RouteNamed(name) => self.named_routes(name),
            Expr::Either(options) => {
                let mut all = Vec::new();
                for option in options {
                    all = merge(all, self.evaluate(frame, *option, space));
                }
                all
            }
            Expr::First(options) => options
                .iter()
                .map(|option| self.evaluate(frame, *option, space))
                .find(|values| !values.is_empty())
                .unwrap_or_default(),
        }
    }

    /// The string `id` of the file being linked, with a mark for each part that is unknown.
    pub(super) fn own_text(&mut self, facts: &Facts, id: ExprId) -> String {
        let frame = self.own_frame(facts);
        self.text_of(frame, id, 0)
    }

    /// The same for a string that the file at `path` declares.
    pub(super) fn declared_text(&mut self, path: &Name, term: &Term) -> String {
        self.text_of(Frame::of_term(path, term), term.root(), 0)
    }

    /// `depth` counts the constants on the way, which may name each other.
    fn text_of(&mut self, frame: Frame<'_>, id: ExprId, depth: usize) -> String {
        let Some(Expr::Text(pieces)) = id.index().and_then(|index| frame.exprs.get(index)) else {
            return UNKNOWN_PART.to_owned();
        };
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => text += literal,
                Piece::Value(value) => {
                    let constant = self.text_of_constant(frame, *value, depth + 1);
                    text += constant.as_deref().unwrap_or(UNKNOWN_PART);
                }
            }
        }
        text
    }

    fn text_of_constant(&mut self, frame: Frame<'_>, id: ExprId, depth: usize) -> Option<String> {
        if depth > DEEPEST_URL_CONSTANT {
            return None;
        }
        let values = self.evaluate(frame, id, Space::Value);
        let [Value { item, .. }] = &values[..] else {
            return None;
        };
        let declared = self.lookup(Key::new(&item.path, &item.id, Slot::Text, ""));
        let [(path, Declaration(Statement::Means(_, term)))] = &declared[..] else {
            return None;
        };
        let text = self.text_of(Frame::of_term(path, term), term.root(), depth);
        (text.len() <= LONGEST_URL_PIECE).then_some(text)
    }

    /// What calling `callee` with `arguments` gives.
    fn call_result(&mut self, frame: Frame<'_>, callee: ExprId, arguments: &[ExprId]) -> Values {
        let mut callees = self.evaluate(frame, callee, Space::Value);
        // A variant is called as a constructor, and not as the value that it also is.
        let is_variant = callees
            .iter()
            .any(|callee| callee.item.kind == SymbolKind::Variant);
        if !is_variant {
            callees = self.settle(callees);
        }
        let mut results = Vec::new();
        for callee in callees {
            let result =
                self.result_of(callee, &mut |this, at| this.argument(frame, arguments, at));
            results = merge(results, result);
        }
        inferred(results)
    }

    /// What `function` takes at `position`, by the first of its meanings that says.
    fn taken(&mut self, frame: Frame<'_>, function: ExprId, position: u8) -> Values {
        for function in self.operand(frame, function, self.rules.call_space()) {
            let Some(signature) = self.as_function(&function) else {
                continue;
            };
            // The result comes before the parameters.
            let taken = signature.argument(usize::from(position) + 1);
            if !taken.is_empty() {
                return inferred(taken);
            }
        }
        Vec::new()
    }

    /// `generic` with the type arguments `types`.
    fn applied(
        &mut self,
        frame: Frame<'_>,
        generic: ExprId,
        types: &[ExprId],
        space: Space,
    ) -> Values {
        let generics = self.evaluate(frame, generic, space);
        if generics.is_empty() {
            return generics;
        }
        let arguments: Vec<_> = types
            .iter()
            .map(|class| inferred(self.instances(frame, *class, Form::Instance)))
            .collect();
        let apply = |generic: Value| {
            if generic.item.is_type_parameter() {
                generic
            } else {
                generic.with_arguments(arguments.clone())
            }
        };
        generics.into_iter().map(apply).collect()
    }

    /// A value of the type argument of `holder` at `position`.
    fn held(&mut self, frame: Frame<'_>, holder: ExprId, position: u8) -> Values {
        let mut all = Vec::new();
        for holder in self.operand(frame, holder, Space::Value) {
            if !holder.item.is_type_parameter() {
                all = merge(all, holder.argument(position.into()));
            }
        }
        inferred(all)
    }

    /// What `wrapper` holds if it is of the standard type `name`, else `wrapper` itself.
    fn unwrapped(&mut self, frame: Frame<'_>, wrapper: ExprId, name: &str) -> Values {
        let mut all = Vec::new();
        for value in self.operand(frame, wrapper, Space::Value) {
            if value.item.is_standard(name) {
                all = merge(all, inferred(value.argument(0)));
            } else {
                all = merge(all, [value]);
            }
        }
        all
    }

    fn instances(&mut self, frame: Frame<'_>, class: ExprId, form: Form) -> Values {
        let classes = self.operand(frame, class, Space::Type).into_iter();
        // A JavaScript function can be a constructor.
        let can_have_instances = |class: &Value| {
            !class.item.id.is_empty()
                && (class.item.kind.is_type() || class.item.kind.is_function())
        };
        let instance = |class: Value| class.in_form(form);
        classes.filter(can_have_instances).map(instance).collect()
    }

    fn argument(&mut self, frame: Frame<'_>, arguments: &[ExprId], position: usize) -> Values {
        arguments
            .get(position)
            .map(|id| self.operand(frame, *id, Space::Value))
            .unwrap_or_default()
    }

    /// The standard type `name`. One that the prelude lacks has no members, and is still a type of
    /// its own.
    pub fn standard(&mut self, name: &str) -> Value {
        let prelude = self.rules.prelude();
        if name == PRELUDE_MODULE {
            return prelude.module().into();
        }
        // A name in angle brackets is one of ours, so no prelude describes it.
        if !name.starts_with('<') {
            let members = self.members(vec![prelude.module().into()], name, Space::Type);
            if let Some(described) = members.into_iter().find(|found| !found.item.is_module()) {
                return described;
            }
        }
        Item::new(prelude.path, name, SymbolKind::Class).into()
    }

    /// Replaces each variable, field and alias by what it stands for.
    pub fn settle(&mut self, values: Values) -> Values {
        if !values.iter().any(Value::is_indirect) {
            return values;
        }
        let mut all = Vec::new();
        for value in values {
            if value.is_indirect() {
                all = merge(all, self.content_of(&value));
            } else {
                all = merge(all, [value]);
            }
        }
        all
    }

    /// What the variable, field or alias `value` stands for in the end.
    fn content_of(&mut self, value: &Value) -> Values {
        use SymbolKind::{Constant, Type};
        let kind = value.item.kind;
        let space = if kind == Type {
            Space::Type
        } else {
            Space::Value
        };
        let held = self.ask(Question::Holds(value.item.clone()), |this| {
            let held = this.declared(&value.item, Slot::Holds, "", space);
            this.settle(held.unwrap_or_default())
        });
        let bindings = self.bindings_of(value);
        let mut held = self.substitute(held, &bindings);
        if value.is_const {
            for content in held.iter_mut().filter(|content| !content.is_pointer) {
                content.is_const = true;
            }
        }
        let is_certain = !value.is_inferred && matches!(kind, Type | Constant);
        if is_certain { held } else { inferred(held) }
    }

    /// What `name` means on each of `bases`, which are settled.
    pub fn members(&mut self, bases: Values, name: &str, space: Space) -> Values {
        let rules = self.rules;
        let mut all = Vec::new();
        for base in bases {
            let provided = self.where_defined(&base, |this, base| {
                this.members(vec![base.clone()], name, space)
            });
            let found = if let Some(provided) = provided
                && (base.item.is_module() || !provided.is_empty())
            {
                provided
            } else if base.item.is_module() {
                let question = Question::ModuleMember(base.item.clone(), name.into(), space);
                self.ask(question, |this| {
                    let found = rules.module_member(this, &base.item, name, space);
                    rules.amend_members(this, &base, name, space, found)
                })
            } else if base.item.is_type_parameter() {
                self.member_of_bounds(&base, name, space)
            } else {
                let found = rules.member(self, &base, name, space);
                rules.amend_members(self, &base, name, space, found)
            };
            let found = found
                .into_iter()
                .map(|value| value.inferred_if(base.is_inferred));
            all = merge(all, found);
        }
        all
    }

    /// What `name` means on the first bound of the type parameter `base` that has it.
    fn member_of_bounds(&mut self, base: &Value, name: &str, space: Space) -> Values {
        for bound in base.argument(0) {
            if !self.step() {
                break;
            }
            let found = self.members(vec![bound.in_form(base.form)], name, space);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    pub fn glob_member(
        &mut self,
        importer: &Item,
        modules: Values,
        name: &str,
        space: Space,
    ) -> Values {
        let rules = self.rules;
        let mut modules = self.settle(modules);
        modules.retain(|module| rules.glob_brings(self, importer, &module.item, name));
        self.members(modules, name, space)
    }
}
