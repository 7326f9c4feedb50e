//! Members found through base classes.

use super::{Form, Item, Question, Resolver, Value, Values, merge};
use crate::declaration::Slot;
use crate::facts::Space;

/// Bases past this many are not searched.
const LONGEST_LINEAGE: usize = 64;

impl Resolver<'_> {
    /// `class` and its bases, in the order in which members are looked for.
    pub fn lineage(&mut self, class: &Item) -> Values {
        self.ask(Question::Lineage(class.clone()), |this| {
            let bases = this.each_declared(class, Slot::Bases, "", Space::Type);
            // A base from outside the repository may hide any member of those after it.
            let first_outside = bases
                .iter()
                .position(|base| base.iter().all(|value| !value.item.is_ours()))
                .unwrap_or(usize::MAX);
            let bases = bases
                .into_iter()
                .take(LONGEST_LINEAGE)
                .enumerate()
                .flat_map(|(at, values)| {
                    values
                        .into_iter()
                        .map(move |base| base.inferred_if(at > first_outside))
                });
            let bases = bases.collect();
            let mut bases = this.settle(bases);
            bases.retain(|base| {
                base.is_symbol() && base.item != *class && !base.item.is_type_parameter()
            });
            let mut orders: Vec<_> = (bases.iter())
                .map(|base| {
                    this.ancestors(base)
                        .into_iter()
                        .map(|class| class.inferred_if(base.is_inferred))
                        .collect()
                })
                .collect();
            orders.push(bases);
            linearize(class, orders)
        })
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
        let (mut assigned, mut is_assigned) = (Vec::new(), false);
        for class in lineage.skip(usize::from(value.form == Form::Super)) {
            let is_hidden = is_assigned;
            if value.form == Form::Instance
                && assigned.is_empty()
                && let Some(found) = self.declared(&class.item, Slot::Assigned, name, space)
            {
                let bindings = self.bindings_of(&class);
                (assigned, is_assigned) = (self.seen_from(value, found, bindings), true);
            }
            if let Some(members) = self.own_members(&class, slot, name, space) {
                let is_method = members.iter().any(|member| member.item.kind.is_function());
                let bindings = self.bindings_of(&class);
                let members = self
                    .seen_from(value, members, bindings)
                    .into_iter()
                    .map(|found| found.inferred_if(class.is_inferred));
                // Beside its own method, an assignment mostly wraps or binds that method.
                return match (is_method, is_hidden) {
                    (true, true) => assigned,
                    (true, false) => members.collect(),
                    (false, _) => merge(members.collect(), assigned),
                };
            }
        }
        assigned
    }
}

/// Python's C3 order. Where the bases allow none, the first order wins.
fn linearize(class: &Item, mut orders: Vec<Values>) -> Values {
    let mut lineage = vec![Value::from(class.clone())];
    while lineage.len() < LONGEST_LINEAGE {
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
            Some(next) => lineage.push(next.clone()),
            None => break,
        }
    }
    lineage
}
