//! Members found through base classes.

use super::{Form, Item, Question, Resolver, Value, Values, merge};
use crate::caps::Cap;
use crate::declaration::Slot;
use crate::facts::Space;

impl Resolver<'_> {
    /// `class` and its bases, in the order in which members are looked for.
    pub fn lineage(&mut self, class: &Item) -> Values {
        self.ask(Question::Lineage(class.clone()), |this| {
            let bases = this.direct_bases(class);
            let mut orders = Vec::with_capacity(bases.len() + 1);
            for base in &bases {
                let ancestors = this.ancestors(base).into_iter();
                let order = ancestors.map(|ancestor| ancestor.inferred_if(base.is_inferred));
                orders.push(order.collect());
            }
            orders.push(bases);
            linearize(this, class, orders)
        })
    }

    /// The types that `class` names as its bases, in order.
    pub fn direct_bases(&mut self, class: &Item) -> Values {
        let mut written = self.each_declared(class, Slot::Bases, "", Space::Type);
        let rules = self.rules;
        for part in rules.other_parts(self, class) {
            written.extend(self.each_declared(&part, Slot::Bases, "", Space::Type));
        }
        let mut bases = Vec::new();
        // A base from outside the repository may hide any member of those after it.
        let mut may_be_hidden = false;
        for (count, meanings) in (1..).zip(written) {
            if self.exceeds(Cap::Bases, count) {
                break;
            }
            let is_outside = meanings.iter().all(|base| !base.item.is_ours());
            bases.extend(
                meanings
                    .into_iter()
                    .map(|base| base.inferred_if(may_be_hidden)),
            );
            may_be_hidden |= is_outside;
        }
        let mut bases = self.settle(bases);
        bases.retain(|base| {
            base.is_symbol() && base.item != *class && !base.item.is_type_parameter()
        });
        bases
    }

    /// The lineage of `value`, with its type arguments passed up.
    pub fn ancestors(&mut self, value: &Value) -> Values {
        let mut lineage = self.lineage(&value.item);
        if value.arguments.is_some() && !lineage.is_empty() {
            let bindings = self.bindings_of(value);
            lineage = self.substitute(lineage, &bindings);
            lineage[0].arguments.clone_from(&value.arguments);
        }
        lineage
    }

    /// The member `name` of `value`, from `slot` of the first class in its lineage that has it.
    /// An instance also has the attributes that methods assign to it.
    pub fn inherited(&mut self, value: &Value, slot: Slot, name: &str, space: Space) -> Values {
        let lineage = self.ancestors(value).into_iter();
        let mut assigned = Vec::new();
        let mut is_assigned = false;
        for class in lineage.skip(usize::from(value.form == Form::Super)) {
            let is_assigned_in_subclass = is_assigned;
            if value.form == Form::Instance
                && assigned.is_empty()
                && let Some(found) = self.declared(&class.item, Slot::Assigned, name, space)
            {
                let bindings = self.bindings_of(&class);
                assigned = self.seen_from(value, found, bindings);
                is_assigned = true;
            }
            if let Some(members) = self.own_members(&class, slot, name, space) {
                let is_method = members.iter().any(|member| member.item.kind.is_function());
                let bindings = self.bindings_of(&class);
                let members = self
                    .seen_from(value, members, bindings)
                    .into_iter()
                    .map(|found| found.inferred_if(class.is_inferred));
                if !is_method {
                    return merge(members.collect(), assigned);
                }
                if is_assigned_in_subclass {
                    return assigned;
                }
                // Beside its own method, an assignment mostly wraps or binds that method.
                return members.collect();
            }
        }
        assigned
    }
}

/// Python's C3 order. Where the bases allow none, the first order wins.
fn linearize(resolver: &mut Resolver<'_>, class: &Item, mut orders: Vec<Values>) -> Values {
    let mut lineage = vec![Value::from(class.clone())];
    loop {
        let last = &lineage[lineage.len() - 1].item;
        orders.retain_mut(|order| {
            order.retain(|value| value.item != *last);
            !order.is_empty()
        });
        let comes_later = |item: &Item| {
            let mut tails = orders.iter().flat_map(|order| &order[1..]);
            tails.any(|value| value.item == *item)
        };
        let mut heads = orders.iter().map(|order| &order[0]);
        let next = heads.find(|head| !comes_later(&head.item));
        match next.or(orders.first().map(|order| &order[0])) {
            Some(next) if !resolver.exceeds(Cap::Bases, lineage.len()) => {
                lineage.push(next.clone())
            }
            _ => return lineage,
        }
    }
}
