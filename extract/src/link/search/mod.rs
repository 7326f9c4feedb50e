//! Finds what a Kotlin name means. The places around it are tried from the nearest outward, and
//! the first that has a definition which fits the receiver and the arguments wins.

mod candidates;
mod choice;
mod lambdas;
mod types;

use graph::Name;

use super::{Form, Resolver, Value, Values, merge};
use crate::accessors::{getter_of, setter_of};
use crate::facts::{Access, ExprId, Level, Search, Space};
use candidates::{Candidate, Sought};
use choice::Use;
pub(crate) use lambdas::{PARAMETER, member_for_lambda};
pub(crate) use types::{COMPANION, RECEIVER};

/// Evaluates an operand of the search.
type Evaluate<'a, 'r> = &'a mut dyn FnMut(&mut Resolver<'r>, ExprId, Space) -> Values;

struct Searcher<'a, 'r> {
    resolver: &'a mut Resolver<'r>,
    evaluate: Evaluate<'a, 'r>,
    search: &'a Search,
    sought: Sought<'a>,
    /// The type of each argument, once it was needed.
    given: Option<Vec<Option<Value>>>,
    /// The extensions of each level, once they were needed.
    extensions: Option<Vec<Vec<Candidate>>>,
    /// The nearest definitions that fit only if types are related in a way that we can't see.
    unlikely: Values,
    /// Whether a place was passed that may have the name, for all that we know.
    is_doubtful: bool,
}

impl<'r> Resolver<'r> {
    /// The best meanings of `search`, which is written in the file at `path`.
    pub(super) fn search<'a>(
        &'a mut self,
        search: &'a Search,
        path: &'a Name,
        evaluate: Evaluate<'a, 'r>,
    ) -> Values {
        let mut searcher = Searcher {
            resolver: self,
            evaluate,
            search,
            sought: Sought {
                name: &search.name,
                access: search.access,
                path,
            },
            given: None,
            extensions: None,
            unlikely: Vec::new(),
            is_doubtful: false,
        };
        let found = match search.receiver {
            Some(receiver) => searcher.after_dot(receiver),
            None => searcher.bare_name(),
        };
        let is_inferred = searcher.is_doubtful || !searcher.unlikely.is_empty();
        let found = found.unwrap_or(searcher.unlikely).into_iter();
        found.map(|one| one.inferred_if(is_inferred)).collect()
    }
}

/// `values`, if they hold at most one definition. Namesakes in several files count as one, as
/// they are made for different platforms.
pub(super) fn unique(values: Values) -> Values {
    let definitions: Vec<_> = values.iter().filter(|one| one.is_symbol()).collect();
    let are_twins = |pair: &[&Value]| {
        pair[0].item.id == pair[1].item.id && pair[0].item.path != pair[1].item.path
    };
    if definitions.windows(2).all(are_twins) {
        values
    } else {
        Vec::new()
    }
}

impl Searcher<'_, '_> {
    fn operand(&mut self, id: ExprId) -> Values {
        let values = (self.evaluate)(self.resolver, id, Space::Value);
        self.resolver.settle(values)
    }

    /// `receiver.name`
    fn after_dot(&mut self, receiver: ExprId) -> Option<Values> {
        let values = self.operand(receiver);
        if let [holder] = &values[..]
            && holder.form == Form::Itself
            && !holder.is_function()
        {
            return self.on_holder(holder);
        }
        match self.resolver.common_type(values) {
            Some(receiver) => self.on_receiver(&receiver),
            None => self.on_unknown(),
        }
    }

    /// The name after that of a package, a class or an object.
    fn on_holder(&mut self, holder: &Value) -> Option<Values> {
        if holder.item.is_module() {
            let candidates = self.resolver.in_namespace(holder, self.sought);
            return self.choose(&candidates, None);
        }
        if !holder.item.is_ours() {
            return self.member(holder).or_else(|| self.on_outside_companion());
        }
        let instance = holder.clone().in_form(Form::Instance);
        let Some(companion) = self.resolver.companion_of(holder) else {
            return self.on_receiver(&instance);
        };
        if self.search.access == Access::Reference {
            return self
                .on_receiver(&instance)
                .or_else(|| self.on_receiver(&companion));
        }
        self.on_receiver(&companion)
            .or_else(|| self.member(&instance))
    }

    /// An extension of the companion of a class from outside, which is known only by that name.
    fn on_outside_companion(&mut self) -> Option<Values> {
        let companion = self.resolver.standard("Companion");
        let found = self.on_receiver(&companion.in_form(Form::Instance).inferred_if(true));
        self.unlikely.clear();
        found
    }

    /// A member of `receiver`, or else an extension of it.
    fn on_receiver(&mut self, receiver: &Value) -> Option<Values> {
        if let Some(found) = self.member(receiver) {
            return Some(found);
        }
        let levels = self.extensions();
        levels
            .iter()
            .find_map(|candidates| self.choose(candidates, Some(Some(receiver))))
    }

    fn member(&mut self, receiver: &Value) -> Option<Values> {
        let candidates = self.resolver.members_of(receiver, self.sought);
        let found = self.choose(&candidates, None);
        let is_kotlin = |one: &Value| candidates::is_kotlin(&one.item);
        if found.iter().flatten().any(is_kotlin) {
            return found;
        }
        // A Java field of the name is mostly private, and its accessor is meant.
        let accessor = match self.search.access {
            Access::Read => self.accessor(receiver, &getter_of(&self.search.name), 0),
            Access::Write => self.accessor(receiver, &setter_of(&self.search.name), 1),
            Access::Call | Access::Operator | Access::Reference => None,
        };
        accessor.or(found)
    }

    /// The Java method `name` with `count` parameters as a property, and what it gives.
    fn accessor(&mut self, receiver: &Value, name: &str, count: usize) -> Option<Values> {
        let sought = Sought {
            name,
            access: Access::Operator,
            ..self.sought
        };
        let mut methods = self.resolver.members_of(receiver, sought).into_iter();
        let mut method = methods.find(|method| method.is_accessor(count))?.value;
        let mut values = Vec::new();
        if count == 0 {
            values = self
                .resolver
                .result_of(method.clone(), &mut |_, _| Vec::new());
        }
        method.item.kind = graph::SymbolKind::Property;
        values.push(method);
        Some(values)
    }

    /// An extension of a value whose type is unknown, which may have a member of the name instead.
    fn on_unknown(&mut self) -> Option<Values> {
        if self.search.access == Access::Operator {
            return None;
        }
        let all = self.extensions().into_iter().flatten();
        let (mut candidates, standard): (Vec<_>, Vec<_>) =
            all.partition(|candidate| candidate.value.item.is_ours());
        if standard.is_empty() {
            let is_imported = self.has_level(Level::Definitions);
            // The values of our own types are mostly known, so an unknown one is seldom among them.
            candidates.retain(|candidate| is_imported || !candidate.extends_our_type());
        } else if self.has_lambda() {
            candidates = standard;
            candidates.retain(Candidate::extends_any_type);
        } else {
            return None;
        }
        self.is_doubtful = true;
        self.choose(&candidates, Some(None))
    }

    fn has_level(&self, wanted: Level) -> bool {
        self.search.levels.iter().any(|(level, _)| *level == wanted)
    }

    fn has_lambda(&mut self) -> bool {
        self.given().iter().flatten().any(types::is_function)
    }

    /// A name with nothing before it.
    fn bare_name(&mut self) -> Option<Values> {
        let mut levels = self.search.levels.iter();
        if let Some(found) = levels.find_map(|&(level, place)| self.at_level(level, place)) {
            // An unknown argument may be one that only a farther definition takes.
            if !self.is_doubtful && self.given().iter().any(Option::is_none) {
                let mut farther = levels.filter_map(|&(level, place)| self.at_level(level, place));
                let is_rival = |one: &Value| found.iter().all(|near| near.item != one.item);
                let has_rival = farther.any(|values| values.iter().any(is_rival));
                self.is_doubtful = has_rival;
            }
            return Some(found);
        }
        let standard = self.standard_candidates();
        let found = self.choose(&standard, None);
        if found.is_some() || !self.unlikely.is_empty() {
            return found;
        }
        // A lambda that is given to a function from outside may have any receiver.
        self.on_unknown()
    }

    fn at_level(&mut self, level: Level, place: ExprId) -> Option<Values> {
        match level {
            Level::Receiver => self.on_implicit_receiver(place),
            Level::Class => self.in_class(place),
            Level::Variable | Level::Definitions | Level::Namespace => {
                let candidates = self.candidates(level, place);
                // An import from outside the repository hides what comes after it.
                self.is_doubtful |= level == Level::Definitions && candidates.is_empty();
                self.choose(&candidates, None)
            }
        }
    }

    fn on_implicit_receiver(&mut self, place: ExprId) -> Option<Values> {
        let values = self.operand(place);
        let has_receiver = !values.is_empty();
        let Some(receiver) = self.resolver.common_type(values) else {
            self.is_doubtful |= has_receiver;
            return None;
        };
        self.on_receiver(&receiver)
    }

    /// What the class `place` offers without an instance.
    fn in_class(&mut self, place: ExprId) -> Option<Values> {
        let class = self.operand(place).into_iter().next()?;
        let statics = self.resolver.statics_of(&class, self.sought);
        if let Some(found) = self.choose(&statics, None) {
            return Some(found);
        }
        let companions = self.resolver.companions_in_sight(&class);
        companions
            .iter()
            .find_map(|companion| self.on_receiver(companion))
    }

    /// All that has the name in one place, extension or not.
    fn candidates(&mut self, level: Level, place: ExprId) -> Vec<Candidate> {
        let sought = self.sought;
        if level == Level::Definitions {
            let mut values = Vec::new();
            for space in sought.spaces() {
                values = merge(values, (self.evaluate)(self.resolver, place, *space));
            }
            return self.resolver.usable(values, sought);
        }
        let values = self.operand(place);
        if level == Level::Variable {
            return self.resolver.callable_variable(values);
        }
        let holders = match (level, values.first()) {
            (Level::Namespace, Some(namespace)) => {
                return self.resolver.in_namespace(namespace, sought);
            }
            (Level::Class, Some(class)) => self.resolver.companions_in_sight(class),
            _ => Vec::from_iter(self.resolver.common_type(values)),
        };
        holders
            .iter()
            .flat_map(|holder| self.resolver.members_of(holder, sought))
            .collect()
    }

    fn standard_candidates(&mut self) -> Vec<Candidate> {
        let prelude = self.resolver.rules.prelude().module();
        self.resolver.in_namespace(&prelude.into(), self.sought)
    }

    /// The extensions that have the name, level by level.
    fn extensions(&mut self) -> Vec<Vec<Candidate>> {
        if let Some(known) = &self.extensions {
            return known.clone();
        }
        let mut levels = Vec::new();
        for &(level, place) in &self.search.levels {
            levels.push(self.candidates(level, place));
        }
        levels.push(self.standard_candidates());
        for candidates in &mut levels {
            candidates.retain(Candidate::takes_receiver);
        }
        levels.retain(|candidates| !candidates.is_empty());
        self.extensions.insert(levels).clone()
    }

    fn given(&mut self) -> Vec<Option<Value>> {
        if let Some(known) = &self.given {
            return known.clone();
        }
        let mut given = Vec::new();
        for (_, argument) in &self.search.arguments {
            let values = self.operand(*argument);
            given.push(self.resolver.common_type(values));
        }
        self.given.insert(given).clone()
    }

    /// The best of `candidates`, if any fits. They are tried as extensions if there is a
    /// `receiver`, known or not.
    fn choose(
        &mut self,
        candidates: &[Candidate],
        receiver: Option<Option<&Value>>,
    ) -> Option<Values> {
        if candidates.is_empty() {
            return None;
        }
        let used = Use {
            search: self.search,
            given: &self.given(),
            receiver,
            path: self.sought.path,
        };
        let choice = self.resolver.most_specific(candidates, &used)?;
        if choice.is_likely {
            return Some(choice.values);
        }
        if self.unlikely.is_empty() {
            self.unlikely = choice.values;
            self.unlikely.retain(|value| value.item.is_ours());
        }
        None
    }
}
