//! The annotations and strings that tests and reflection are recognised by.

use super::{Project, lines};
use crate::facts::Hint;

/// Expects `symbol @annotation`, `symbol 'string'` or `symbol 'start…'` for each hint, in order.
#[track_caller]
fn check_hints(fixture: &str, expected: &str) {
    let project = Project::new(fixture);
    let mut found = Vec::new();
    for source in project
        .0
        .iter()
        .filter_map(|(_, file)| file.source.as_ref())
    {
        for (owner, hint) in &source.facts.hints {
            let owner = source.facts.owner_id(*owner);
            match hint {
                Hint::Annotation(name) => found.push(format!("{owner} @{name}")),
                Hint::Spells(name) => found.push(format!("{owner} '{name}'")),
                Hint::SpellsPrefix(start) => found.push(format!("{owner} '{start}…'")),
                _ => {}
            }
        }
    }
    assert_eq!(found, lines(expected).collect::<Vec<_>>());
}

#[test]
fn an_annotation_is_known_by_its_last_name() {
    check_hints(
        r"//- J.java
class J { @org.junit.Test(timeout = 1) void a() {} @Rule int b; }
//- S.cs
[Fixture] class S { [Xunit.FactAttribute] void A() {} }
//- K.kt
class K {
  @org.junit.BeforeEach
  fun a() {}
}
//- P.php
<?php class P {
  #[Attributes\Test] function a() {}
  /** @test */
  function b() {}
}
//- t.cc
TEST(Suite, Name) {}",
        "J.a @Test
         J.b @Rule
         S @Fixture
         S.A @Fact
         K.a @BeforeEach
         P.a @Test
         P.b @test
         Suite.Name @test",
    );
}

#[test]
fn strings_and_their_starts_are_noted() {
    check_hints(
        r#"//- a.go
package m
func g() { find("Save"); find("On%s") }
//- J.java
class J { void j(String s) { find("visit" + s); } }
//- a.rb
def r(s) = find(:save, "on_#{s}")"#,
        "g 'Save'
         g 'On…'
         J.j 'visit'
         J.j 'visit…'
         r 'save'
         r 'on_…'",
    );
}
