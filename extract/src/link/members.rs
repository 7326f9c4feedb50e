//! What an item declares under a name, in its own definition or elsewhere.

use std::slice;

use super::{Item, Question, Resolver, Value, Values, merge};
use crate::declaration::{Declared, Key, Slot, Statement};
use crate::facts::{Expr, Space};

/// Whether `value` is of the type `pattern`, as far as its type arguments are known.
fn could_be(pattern: &Value, value: &Value) -> bool {
    let differ = |(wanted, given): (&Values, &Values)| match (&wanted[..], &given[..]) {
        ([wanted], [given]) => {
            wanted.item != given.item
                && !wanted.item.is_type_parameter()
                && !given.item.is_type_parameter()
        }
        _ => false,
    };
    let mut arguments = pattern.arguments().iter().zip(value.arguments());
    pattern.item == value.item && !arguments.any(differ)
}

impl Resolver<'_> {
    /// What `item` declares for `name` in `slot`. `None` if it declares nothing in that namespace.
    pub fn declared(
        &mut self,
        item: &Item,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Option<Values> {
        let each = self.each_declared(item, slot, name, space);
        each.into_iter().reduce(merge)
    }

    /// The meaning of each declaration, in order. It stops at one that is being worked out, so a
    /// glob import can rest on earlier ones and no set of them can multiply the work.
    pub fn each_declared(
        &mut self,
        item: &Item,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Vec<Values> {
        let key = Key::new(&item.path, &item.id, slot, name);
        let mut each = Vec::new();
        let declared = self.lookup(key);
        let passed_over = self.passed_over(item, &declared, space);
        for (position, (path, declaration)) in declared.iter().enumerate() {
            if passed_over.get(position) == Some(&true) {
                continue;
            }
            if let Statement::Means(spaces, term) = &declaration.0
                && spaces.contains(space)
            {
                let question = Question::Declaration(key.hash(), position, space);
                if self.note_cycle(&self.in_visited_repository(question.clone())) {
                    break;
                }
                let values = self.ask(question, |this| this.evaluate_term(path, term, space));
                let is_binding = item.is_module() && !name.is_empty();
                if values.is_empty() && is_binding && path != self.path {
                    self.caveats.has_dangling_import = true;
                }
                each.push(values);
            }
        }
        each
    }

    /// For each of several declarations of a name in `item`, whether this file prefers another.
    fn passed_over(&mut self, item: &Item, declared: &[Declared], space: Space) -> Vec<bool> {
        if declared.len() < 2 {
            return Vec::new();
        }
        let ranks: Vec<_> = declared
            .iter()
            .map(|one| self.preference(item, one, space))
            .collect();
        let best = ranks.iter().max().copied();
        ranks.into_iter().map(|rank| Some(rank) != best).collect()
    }

    /// How much this file prefers one declaration in `item`; more is better. In a namespace the
    /// nearest wins, and among imports those that are built do.
    fn preference(&mut self, item: &Item, declared: &Declared, space: Space) -> usize {
        let (path, declaration) = declared;
        let root = match &declaration.0 {
            Statement::Means(spaces, _) if !spaces.contains(space) => return 0,
            Statement::Means(_, term) => term.0.last(),
            _ => None,
        };
        match root {
            Some(Expr::Import(_)) if item.is_namespace() => 1,
            _ if item.is_namespace() && space != Space::Method => {
                // What another build has in place of the nearest is found in a second pass.
                if self.is_dormant(&Item::file(path.clone())) && !self.skip_other_build() {
                    return usize::MAX;
                }
                let rules = self.rules;
                1 + rules.nearness(self, path)
            }
            Some(Expr::Gated(_, gates)) => {
                let rules = self.rules;
                if rules.is_shut(self, path, gates) && self.skip_other_build() {
                    1
                } else {
                    2
                }
            }
            _ => 2,
        }
    }

    /// What `class` itself has under `name`, wherever that was written.
    pub fn own_members(
        &mut self,
        class: &Value,
        slot: Slot,
        name: &str,
        space: Space,
    ) -> Option<Values> {
        let mut is_declared = false;
        let provided = self.where_defined(class, |this, class| {
            let members = this.own_members(class, slot, name, space);
            is_declared = members.is_some();
            members.unwrap_or_default()
        });
        if is_declared {
            return provided;
        }
        let declared = self.declared(&class.item, slot, name, space);
        if !self.rules.has_detached_members() || !class.item.is_ours() {
            return declared;
        }
        let holder = self.rules.holder_key(&class.item.path, class.item.name());
        let key = Key::shared(Slot::ImplItem, &holder, name);
        let Some((_, mut detached)) = self.attached(key, class, space) else {
            return declared;
        };
        // Where calls have a namespace of their own, it holds only functions. They are values too.
        let call_space = self.rules.call_space();
        if call_space != Space::Value && space != Space::Value {
            let wants_functions = space == call_space;
            detached.retain(|member| member.is_function() == wants_functions);
        }
        if detached.is_empty() {
            return declared;
        }
        Some(merge(declared.unwrap_or_default(), detached))
    }

    /// What is attached to `value` under the shared `key`, at the best rank, and that rank.
    pub fn attached(&mut self, key: Key<'_>, value: &Value, space: Space) -> Option<(u8, Values)> {
        let mut best: Option<(u8, Values)> = None;
        for (position, (path, declaration)) in self.lookup(key).iter().enumerate() {
            let Statement::Attached { to, rank, term } = &declaration.0 else {
                continue;
            };
            let question = Question::Declaration(key.hash(), position, Space::Type);
            let subjects = self.ask(question, |this| {
                let subjects = this.evaluate_term(path, to, Space::Type);
                this.settle(subjects)
            });
            let Some(subject) = subjects.iter().find(|subject| could_be(subject, value)) else {
                continue;
            };
            let mut values = self.evaluate_term(path, term, space);
            if !value.item.is_module() {
                let mut bindings = Vec::new();
                self.unify(
                    slice::from_ref(subject),
                    slice::from_ref(value),
                    &mut bindings,
                    0,
                );
                values = self.seen_from(value, values, bindings);
            }
            match &mut best {
                Some((best_rank, _)) if *best_rank < *rank => {}
                Some((best_rank, found)) if best_rank == rank => found.extend(values),
                _ => best = Some((*rank, values)),
            }
        }
        best
    }

    /// What `name` means in the first module that `module` takes every name from.
    pub fn through_globs(&mut self, module: &Item, name: &str, space: Space) -> Values {
        for sources in self.each_declared(module, Slot::Globs, "", Space::Type) {
            let found = self.glob_member(module, sources, name, space);
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}
