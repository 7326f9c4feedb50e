//! Works out what expressions mean, the same way for every language.

use graph::{Name, SymbolKind};

use super::{Form, Item, PRELUDE_MODULE, Question, Resolver, Value, Values, merge};
use crate::Facts;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Term};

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

impl Resolver<'_> {
    pub(super) fn evaluate_own(&mut self, facts: &Facts, id: ExprId, space: Space) -> Values {
        let frame = Frame {
            path: self.path,
            exprs: &facts.exprs,
            is_own: true,
        };
        self.evaluate(frame, id, space)
    }

    pub fn evaluate_term(&mut self, path: &Name, term: &Term, space: Space) -> Values {
        let frame = Frame {
            path,
            exprs: &term.0,
            is_own: false,
        };
        self.evaluate(frame, term.root(), space)
    }

    fn evaluate(&mut self, frame: Frame<'_>, id: ExprId, space: Space) -> Values {
        match id.index().and_then(|index| frame.exprs.get(index)) {
            Some(expr) if frame.is_own => self.ask(Question::Expression(id, space), |this| {
                this.meaning(frame, expr, space)
            }),
            Some(expr) if self.step() => self.meaning(frame, expr, space),
            _ => Vec::new(),
        }
    }

    /// Evaluates `id`, and follows variables and aliases to what they stand for.
    fn operand(&mut self, frame: Frame<'_>, id: ExprId, space: Space) -> Values {
        let values = self.evaluate(frame, id, space);
        self.settle(values)
    }

    fn meaning(&mut self, frame: Frame<'_>, expr: &Expr, space: Space) -> Values {
        let (rules, path) = (self.rules, frame.path);
        match expr {
            Expr::Symbol(id, kind) => vec![Item::new(path.clone(), id.clone(), *kind).into()],
            Expr::Object(id) => vec![Value {
                form: Form::Instance,
                ..Item::new(path.clone(), id.clone(), SymbolKind::Class).into()
            }],
            Expr::Free { module, name } => {
                rules.free_name(self, &Item::module(path, module), name, space)
            }
            Expr::Import(specifier) if specifier.starts_with(super::NO_FILE) => {
                vec![Item::folder(specifier.clone()).into()]
            }
            Expr::Import(specifier) => self
                .ask(Question::Import(path.clone(), specifier.clone()), |this| {
                    Vec::from_iter(rules.import(this, path, specifier).map(Value::from))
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
            Expr::Call(callee, arguments) => {
                let callees = self.evaluate(frame, *callee, Space::Value);
                // A variant is called as a constructor, and not as the value that it also is.
                let is_variant = callees
                    .iter()
                    .any(|callee| callee.item.kind == SymbolKind::Variant);
                let callees = if is_variant {
                    callees
                } else {
                    self.settle(callees)
                };
                let results = callees.into_iter().fold(Vec::new(), |all, callee| {
                    merge(
                        all,
                        self.result_of(callee, &mut |this, at| this.argument(frame, arguments, at)),
                    )
                });
                inferred(results)
            }
            Expr::Overload(callee, arguments) => {
                let candidates = self.evaluate(frame, *callee, rules.call_space());
                self.best_overloads(candidates, arguments.len(), &mut |this, at| {
                    this.argument(frame, arguments, at)
                })
            }
            Expr::Taken(function, position) => {
                let functions = self.operand(frame, *function, rules.call_space());
                let mut taken = functions.iter().filter_map(|function| {
                    Some(
                        self.as_function(function)?
                            .argument(usize::from(*position) + 1),
                    )
                });
                inferred(taken.find(|taken| !taken.is_empty()).unwrap_or_default())
            }
            Expr::AsType(inner) => self.evaluate(frame, *inner, Space::Type),
            Expr::Gated(inner, _) => self.evaluate(frame, *inner, space),
            Expr::Standard(name) => vec![self.standard(name)],
            Expr::Built(name, values) => {
                let held = (0..values.len())
                    .map(|at| self.argument(frame, values, at))
                    .collect();
                vec![
                    self.standard(name)
                        .in_form(Form::Instance)
                        .with_arguments(held)
                        .inferred_if(true),
                ]
            }
            Expr::Applied(generic, types) => {
                let generics = self.evaluate(frame, *generic, space);
                if generics.is_empty() {
                    return generics;
                }
                let arguments = Vec::from_iter(
                    types
                        .iter()
                        .map(|one| self.instances(frame, *one, Form::Instance, true)),
                );
                generics
                    .into_iter()
                    .map(|one| {
                        if one.item.is_type_parameter() {
                            one
                        } else {
                            one.with_arguments(arguments.clone())
                        }
                    })
                    .collect()
            }
            Expr::Parameter(name, bounds) => {
                let bounds = self.instances(frame, *bounds, Form::Instance, true);
                vec![Value::from(Item::type_parameter(name)).with_arguments(vec![bounds])]
            }
            Expr::Held(holder, position) => {
                let holders = self
                    .operand(frame, *holder, Space::Value)
                    .into_iter()
                    .filter(|holder| !holder.item.is_type_parameter());
                inferred(holders.fold(Vec::new(), |all, holder| {
                    merge(all, holder.argument((*position).into()))
                }))
            }
            Expr::Unwrapped(wrapper, name) => self
                .operand(frame, *wrapper, Space::Value)
                .into_iter()
                .fold(Vec::new(), |all, value| {
                    merge(
                        all,
                        if value.item.is_standard(name) {
                            inferred(value.argument(0))
                        } else {
                            vec![value]
                        },
                    )
                }),
            Expr::Instance(class) => self.instances(frame, *class, Form::Instance, true),
            Expr::Receiver(class) => self.instances(frame, *class, Form::Instance, false),
            Expr::Super(class) => self.instances(frame, *class, Form::Super, false),
            Expr::Local(held) => inferred(self.evaluate(frame, *held, space)),
            Expr::Either(options) => (options.iter()).fold(Vec::new(), |all, option| {
                merge(all, self.evaluate(frame, *option, space))
            }),
            Expr::First(options) => {
                let mut meanings = options
                    .iter()
                    .map(|option| self.evaluate(frame, *option, space));
                meanings
                    .find(|values| !values.is_empty())
                    .unwrap_or_default()
            }
        }
    }

    fn instances(&mut self, frame: Frame<'_>, class: ExprId, form: Form, infers: bool) -> Values {
        let classes = self.operand(frame, class, Space::Type).into_iter();
        // A JavaScript function can be a constructor.
        let can_have_instances = |class: &Value| {
            !class.item.id.is_empty()
                && (class.item.kind.is_type() || class.item.kind.is_function())
        };
        let instance = |class: Value| Value { form, ..class }.inferred_if(infers);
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
        use SymbolKind::{Constant, Type};
        if !values.iter().any(Value::is_indirect) {
            return values;
        }
        values.into_iter().fold(Vec::new(), |all, value| {
            if !value.is_indirect() {
                return merge(all, [value]);
            }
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
            let bindings = self.bindings_of(&value);
            let held = self.substitute(held, &bindings);
            let is_inferred = value.is_inferred || !matches!(kind, Type | Constant);
            merge(
                all,
                held.into_iter().map(|held| held.inferred_if(is_inferred)),
            )
        })
    }

    /// What `name` means on each of `bases`, which are settled.
    pub fn members(&mut self, bases: Values, name: &str, space: Space) -> Values {
        let rules = self.rules;
        bases.into_iter().fold(Vec::new(), |all, base| {
            let found = if base.item.is_module() {
                let question = Question::ModuleMember(base.item.clone(), name.into(), space);
                self.ask(question, |this| {
                    rules.module_member(this, &base.item, name, space)
                })
            } else if base.item.is_type_parameter() {
                let mut each = base.argument(0).into_iter().map(|bound| {
                    if self.step() {
                        self.members(vec![bound.in_form(base.form)], name, space)
                    } else {
                        Vec::new()
                    }
                });
                each.find(|found| !found.is_empty()).unwrap_or_default()
            } else {
                rules.member(self, &base, name, space)
            };
            merge(
                all,
                found
                    .into_iter()
                    .map(|value| value.inferred_if(base.is_inferred)),
            )
        })
    }

    pub(super) fn glob_member(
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
