//! Tests that a macro defines, as in `TEST(Suite, Name) { … }`.

use super::{DESTRUCTOR, Walker};
use crate::facts::{CONSTRUCTOR, ExprId, Space};
use crate::languages::common::{Home, Walk, listed};
use crate::syntax::Node;

/// The macros whose first argument is a class that the test is a method of.
const WITH_FIXTURE: [&str; 5] = [
    "TEST_F",
    "TEST_P",
    "TYPED_TEST",
    "TYPED_TEST_P",
    "TEST_CASE_METHOD",
];

fn is_test_macro(name: &str) -> bool {
    !name.contains(char::is_lowercase) && name.split('_').any(|word| word == "TEST")
}

impl Walker {
    /// Defines the function `node` if it is a test that the macro `name` makes, and says whether so.
    pub(super) fn test_definition(&mut self, node: Node<'_>, name: Node<'_>) -> bool {
        if node.field("type").is_some()
            || self.state.home == Home::Class
            || !is_test_macro(name.text())
        {
            return false;
        }
        let fixture = self.fixture(node, name);
        let test = self.scoped(|this| {
            if fixture != ExprId::UNKNOWN {
                this.state.out.scopes.add_glob(fixture);
            }
            this.function(node, name, name.text(), node.field("body"))
        });
        self.state.out.annotate(test.owner, "test");
        let outer = self.state.out.symbols.set_owner(test.owner);
        for method in [CONSTRUCTOR, "SetUp", "TearDown", DESTRUCTOR] {
            self.state.call_method(fixture, method, &[], name.line());
        }
        self.state.out.symbols.set_owner(outer);
        true
    }

    /// A value of the fixture of the test `node`, if it has one.
    fn fixture(&mut self, node: Node<'_>, name: Node<'_>) -> ExprId {
        let first = node
            .field("declarator")
            .and_then(|declarator| listed(declarator, "parameters").next());
        match first {
            Some(class) if WITH_FIXTURE.contains(&name.text()) => {
                let class = self.state.out.name(class.text(), Space::Type);
                self.state.out.instance(class)
            }
            _ => ExprId::UNKNOWN,
        }
    }
}
