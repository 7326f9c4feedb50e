//! pytest's fixtures, which a test asks for by the names of its parameters.

use graph::naming::is_test_path;
use graph::{EdgeKind, SymbolKind};

use super::{Body, Walker, decorator_name, decorators, string_content};
use crate::builder::Defined;
use crate::declaration::{Key, Slot, Statement};
use crate::distribution::Ecosystem;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::link::{Item, Resolver, Value, Values};
use crate::paths;
use crate::syntax::Node;

/// Stands in place of a class for a fixture that asks for its own name, and so means an outer one.
const OUTER: &str = "<outer>";

/// Stands for a package in the offer of a repository that has fixtures outside its tests.
const PLUGINS: &str = "<pytest plugins>";

/// The value of the keyword argument `name` of the call `decorator`.
fn keyword<'t>(decorator: Node<'t>, name: &str) -> Option<Node<'t>> {
    let mut arguments = decorator.field("arguments")?.children();
    let argument = arguments.find(|argument| argument.field_text("name") == name)?;
    argument.field("value")
}

impl Walker<'_> {
    /// Offers `function`, which is named `name`, to tests if it is a fixture. Returns whether it is.
    pub(super) fn declare_fixture(
        &mut self,
        function: &Defined,
        name: &str,
        whole: Node<'_>,
    ) -> bool {
        let Some(decorator) = decorators(whole).find(|one| decorator_name(*one) == "fixture")
        else {
            return false;
        };
        let given_name = keyword(decorator, "name").and_then(string_content);
        let name = given_name.map_or(name, Node::text);
        let class = self.fixture_scope();
        self.out
            .declare(&class, Slot::Fixture, name, Spaces::ALL, function.expr);
        // A plugin or an import can bring it to any test.
        if class.is_empty() {
            let key = Key::new("", "", Slot::Fixture, name);
            self.out.declare_under(key, Spaces::ALL, function.expr);
            let offer = Ecosystem::Python.import_name(PLUGINS);
            self.out
                .state(Key::of_portions(), Statement::Names(vec![offer]));
        }
        if keyword(decorator, "autouse").is_some_and(|value| value.text() != "False") {
            self.out.annotate(function.owner, "autouse");
        }
        true
    }

    /// The id of the class that the walk is directly in, if any.
    fn fixture_scope(&self) -> graph::Name {
        match &self.context.class {
            Some(class) if self.context.body == Body::Class => class.id.clone(),
            _ => graph::Name::default(),
        }
    }

    /// Whether pytest would take a function of this name, defined here, for a test.
    pub(super) fn is_test(&self, name: &str) -> bool {
        self.context.body != Body::Function
            && name.starts_with("test")
            && is_test_path(&self.out.path)
    }

    /// Notes that the function `asker` asks for the fixture `name`, and returns its value.
    pub(super) fn ask_for_fixture(&mut self, asker: &str, name: Node<'_>) -> ExprId {
        let mut scope = self.fixture_scope();
        if name.text() == asker {
            scope = if scope.is_empty() {
                OUTER.into()
            } else {
                "".into()
            };
        }
        let fixture = self.out.expr(Expr::Free {
            module: scope,
            name: name.text().into(),
        });
        self.out
            .guess(EdgeKind::References, fixture, Space::Value, name.line());
        self.out.result(fixture, Vec::new())
    }

    /// Notes the fixtures that a call of `usefixtures` or `getfixturevalue` names.
    pub(super) fn fixtures_by_name(&mut self, function: Node<'_>, arguments: Node<'_>) {
        if matches!(decorator_name(function), "usefixtures" | "getfixturevalue") {
            for name in arguments.children().filter_map(string_content) {
                self.ask_for_fixture("", name);
            }
        }
    }
}

/// The fixture `name` for a test in `scope`: the nearest one in its class, its file or a
/// `conftest.py` above it, else any of that name.
pub(super) fn find(resolver: &mut Resolver<'_>, scope: &Item, name: &str) -> Values {
    let mut holders = Vec::new();
    if !scope.id.is_empty() && scope.id != OUTER {
        let class = Item::new(scope.path.clone(), scope.id.clone(), SymbolKind::Class);
        holders.extend(resolver.lineage(&class).into_iter().map(|class| class.item));
    }
    holders.push(Item::file(scope.path.clone()));
    for folder in paths::folders_above(&scope.path) {
        holders.push(Item::file(paths::child(folder, "conftest.py")));
    }
    holders.push(Item::file(""));
    for holder in holders {
        let found = resolver.declared(&holder, Slot::Fixture, name, Space::Value);
        let mut found = found.unwrap_or_default();
        if scope.id == OUTER {
            found.retain(|fixture| fixture.item.path != scope.path);
        }
        if !found.is_empty() {
            return found;
        }
    }
    let provided = resolver.provided(Ecosystem::Python, PLUGINS, |provider, _| {
        let found = provider.declared(&Item::file(""), Slot::Fixture, name, Space::Value)?;
        let mut fixtures = found.into_iter().map(|fixture| fixture.item);
        fixtures.find(|fixture| !is_test_path(&fixture.path))
    });
    Vec::from_iter(provided.map(Value::from))
}
