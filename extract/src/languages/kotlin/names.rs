//! What a name can mean where it stands: locals, implicit receivers, imports and packages.

use graph::Name;

use super::Walker;
use crate::builder::text;
use crate::caps::Cap;
use crate::caps::lossless::MOST_JVM_PARAMETERS;
use crate::facts::{Access, Expr, ExprId, Level, Passing, Search, Space};
use crate::syntax::Node;

/// A class or an implicit receiver around the code that is being walked.
#[derive(Clone)]
pub(super) struct Surrounding {
    pub level: Level,
    pub value: ExprId,
    /// The name by which `this@name` means it.
    pub label: Name,
    /// What a bare `this` means inside it.
    pub this: ExprId,
    /// Whether a nested class, which has no outer instance, still sees it.
    pub is_static: bool,
}

impl Surrounding {
    pub fn receiver(value: ExprId, label: &str) -> Self {
        Self {
            level: Level::Receiver,
            value,
            label: text::name(label),
            this: value,
            is_static: false,
        }
    }
}

pub(super) fn looks_like_a_type(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl Walker {
    pub(super) fn import(&mut self, node: Node<'_>) {
        let dotted = node.first_child().map_or("", Node::text);
        if node.has("*") {
            self.state.import(dotted, None, node.line());
            let namespace = if dotted.split('.').any(looks_like_a_type) {
                self.state.qualified(dotted)
            } else {
                self.state.namespace_named(dotted)
            };
            return self.namespaces.push(namespace);
        }
        let last = node.children().last().map_or("", Node::text);
        let alias = last.rsplit('.').next().unwrap_or_default();
        self.state.import(dotted, Some(alias), node.line());
        let imported = self.state.qualified(dotted);
        let meaning = match self.imports.get(alias) {
            Some(earlier) => self.state.out.any_of(vec![*earlier, imported]),
            None => imported,
        };
        self.imports.insert(text::name(alias), meaning);
    }

    pub(super) fn bind_local(&mut self, name: &str, value: ExprId) {
        let local = self.state.out.local(value);
        self.locals.push(name, local);
        // What was shown of an outer variable of the name doesn't hold for this one.
        if self.smart_casts.of(name).is_some() {
            self.smart_casts.push(name, local);
        }
    }

    pub(super) fn this(&self) -> ExprId {
        let innermost = self.surroundings.last();
        innermost.map_or(ExprId::UNKNOWN, |around| around.this)
    }

    /// `this@label`
    pub(super) fn labelled_this(&self, label: &str) -> ExprId {
        let mut inside_out = self.surroundings.iter().rev();
        let labelled = inside_out.find(|around| around.label == label);
        labelled.map_or(ExprId::UNKNOWN, |around| around.value)
    }

    /// The places where `name` is looked for, nearest first, and whether a cap left some out.
    fn levels(&mut self, name: &str) -> (Vec<(Level, ExprId)>, bool) {
        let mut levels = Vec::new();
        if let Some(local) = self.locals.of(name) {
            levels.push((Level::Variable, local));
        }
        if let Some(function) = self.local_functions.of(name) {
            levels.push((Level::Definitions, function));
        }
        let hits = &self.state.out.hits;
        let mut is_capped = false;
        for (count, around) in (1..).zip(self.surroundings.iter().rev()) {
            if hits.exceeds(Cap::ScopesWithGlobs, count) {
                is_capped = true;
                break;
            }
            levels.push((around.level, around.value));
        }
        let (namespaces, left_out) = hits.split(Cap::Globs, &self.namespaces);
        is_capped |= !left_out.is_empty();
        if let Some(imported) = self.imports.get(name) {
            levels.push((Level::Definitions, *imported));
        }
        levels.extend(namespaces.iter().map(|one| (Level::Namespace, *one)));
        (levels, is_capped)
    }

    /// What `name` means here, after `receiver` if there is one.
    pub(super) fn search(
        &mut self,
        receiver: Option<ExprId>,
        name: &str,
        access: Access,
        mut arguments: Vec<(Passing, ExprId)>,
    ) -> ExprId {
        let (mut levels, is_capped) = self.levels(name);
        if matches!(access, Access::Read | Access::Write) {
            levels.retain(|(level, _)| *level != Level::Variable);
        }
        arguments.truncate(MOST_JVM_PARAMETERS);
        let search = Search {
            name: text::name(name),
            receiver,
            levels,
            access,
            arguments,
        };
        let search = self.state.out.expr(Expr::Search(Box::new(search)));
        if is_capped {
            return self.state.out.capped(search);
        }
        search
    }

    /// The type `name`, which is a member of `holder` if there is one.
    pub(super) fn class_named(&mut self, holder: Option<ExprId>, name: &str) -> ExprId {
        let class = match holder {
            Some(holder) => self.state.out.member(holder, name),
            None => self.state.out.name(name, Space::Type),
        };
        self.state.out.expr(Expr::AsType(class))
    }

    /// A use of the variable, property, object or class that the bare `name` means.
    pub(super) fn value_named(&mut self, name: &str, access: Access, line: u32) -> ExprId {
        let value = match self.locals.of(name) {
            Some(local) => local,
            None => self.property_named(None, name, access, line),
        };
        self.smart_casts.of(name).unwrap_or(value)
    }

    /// The same for a name that is no local, and stands after `holder` if there is one.
    pub(super) fn property_named(
        &mut self,
        holder: Option<ExprId>,
        name: &str,
        access: Access,
        line: u32,
    ) -> ExprId {
        let found = match self.constructor_parameters.get(name) {
            Some(parameter) if holder.is_none() => *parameter,
            _ => self.search(holder, name, access, Vec::new()),
        };
        let mut named = self.state.out.expr(Expr::Unique(found));
        let may_be_class = holder.is_none() && looks_like_a_type(name);
        if may_be_class {
            let class = self.class_named(None, name);
            named = self.state.out.first([named, class]);
        }
        self.state
            .out
            .refer_by_name(named, name, Space::Value, line);
        if may_be_class && name.contains(char::is_lowercase) {
            return self.or_outside_type(named, name);
        }
        named
    }

    /// `value`, or else the package that `node` spells if that starts as this file's does.
    pub(super) fn or_package(&mut self, value: ExprId, node: Node<'_>) -> ExprId {
        let root = self.state.namespace.split('.').next().unwrap_or_default();
        let Some(rest) = node.text().strip_prefix(root) else {
            return value;
        };
        let is_in_name = |c: char| c.is_lowercase() || c.is_numeric() || matches!(c, '.' | '_');
        let is_package = (rest.is_empty() || rest.starts_with('.'))
            && rest.chars().all(is_in_name)
            && self.locals.of(root).is_none();
        if !is_package {
            return value;
        }
        let package = self.state.namespace_named(node.text());
        self.state.out.first([value, package])
    }
}
