//! Works out what expressions mean, the same way for every language.

use graph::{Name, SymbolKind};

use super::{Form, Item, Question, Resolver, Value, Values, merge};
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
            Expr::Call(callee) => {
                let callees = self.operand(frame, *callee, Space::Value).into_iter();
                callees.fold(Vec::new(), |all, callee| merge(all, self.result_of(callee)))
            }
            Expr::Instance(class) => self.instances(frame, *class, Form::Instance, true),
            Expr::Receiver(class) => self.instances(frame, *class, Form::Instance, false),
            Expr::Super(class) => self.instances(frame, *class, Form::Super, false),
            Expr::Local(held) => {
                let held = self.evaluate(frame, *held, space).into_iter();
                held.map(|value| value.inferred_if(true)).collect()
            }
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
            class.is_symbol() && (class.item.kind.is_type() || class.item.kind.is_function())
        };
        let instance = |class: Value| Value { form, ..class }.inferred_if(infers);
        classes.filter(can_have_instances).map(instance).collect()
    }

    fn result_of(&mut self, callee: Value) -> Values {
        let results = match callee.form {
            Form::Itself if callee.item.kind.is_type() => vec![Value {
                form: Form::Instance,
                ..callee
            }],
            Form::Itself => {
                let returned = self.declared(&callee.item, Slot::Returns, "", Space::Value);
                returned.unwrap_or_default()
            }
            Form::Instance | Form::Super => Vec::new(),
        };
        results
            .into_iter()
            .map(|value| value.inferred_if(true))
            .collect()
    }

    /// Replaces each variable, field and alias by what it stands for.
    pub fn settle(&mut self, values: Values) -> Values {
        use SymbolKind::{Constant, Field, Property, Type, Variable, Variant};
        let stands_for_another = |value: &Value| {
            value.form == Form::Itself
                && matches!(
                    value.item.kind,
                    Constant | Variable | Field | Property | Variant | Type
                )
        };
        if !values.iter().any(stands_for_another) {
            return values;
        }
        values.into_iter().fold(Vec::new(), |all, value| {
            if !stands_for_another(&value) {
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
