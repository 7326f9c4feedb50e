//! The commands that run the chosen tests.

use super::edited;
use crate::support::assert_contains;

/// Checks the commands for all the tests of `fixture`.
#[track_caller]
fn check(fixture: &str, expected: &[&str]) {
    let repo = edited(fixture, "//- settings.yaml\nchanged\n");
    let text = repo.text("affected-tests --diff --format commands");
    assert_eq!(Vec::from_iter(text.lines()), expected);
}

#[test]
fn python_runs_under_django_where_that_is_the_runner() {
    check(
        "//- site/manage.py
import django
//- site/shop/tests.py
from django.test import TestCase
class Cart(TestCase):
    def test_empty(self): pass
//- lib/pyproject.toml
//- lib/tests/test_it's.py
def test_it(): pass
",
        &[
            "(cd site && python manage.py test shop.tests)",
            r"(cd lib && python -m pytest 'tests/test_it'\''s.py')",
        ],
    );
}

#[test]
fn go_takes_packages_and_cargo_takes_targets() {
    check(
        "//- go.mod
module m
//- a/a_test.go
package a
func TestA() {}
//- a/b_test.go
package a
func TestB() {}
//- tea/Cargo.toml
[package]
name = 'tea'
//- tea/src/lib.rs
#[test] fn unit() {}
//- tea/tests/whole.rs
#[test] fn whole() {}
",
        &["(cd tea && cargo test --lib --test=whole)", "go test ./a"],
    );
}

#[test]
fn a_javascript_runner_is_the_one_that_the_nearest_package_names() {
    check(
        r#"//- package.json
{"devDependencies": {"jest": "1"}}
//- a.test.js
test('a', () => {});
//- v/package.json
{"devDependencies": {"vitest": "1"}}
//- v/b.spec.ts
test('b', () => {});
//- m/package.json
{"scripts": {"test": "mocha --require test/env test/"},
 "devDependencies": {"mocha": "1"}}
//- m/test/c.js
it('c', () => {});
"#,
        &[
            "npx jest --runTestsByPath a.test.js",
            "(cd m && npx mocha --require test/env test/c.js)",
            "(cd v && npx vitest run b.spec.ts)",
        ],
    );
}

#[test]
fn the_other_runners_take_classes_or_paths() {
    check(
        "//- m/pom.xml
//- m/src/test/java/PotTest.java
class PotTest { @Test void pours() {} }
//- gradlew
//- g/build.gradle
//- g/src/test/kotlin/Cups.kt
class CupChecks { @Test fun holds() {} }
//- n/Tea.Tests.csproj
//- n/Pot.cs
namespace Tea { class PotFacts { [Fact] void Pours() {} } }
//- tests/TeaTest.php
<?php class TeaTest { function testSteeps() {} }
//- spec/tea_spec.rb
describe('tea') { it('steeps') { } }
",
        &[
            "(cd n && dotnet test Tea.Tests.csproj --filter 'FullyQualifiedName~PotFacts')",
            "(cd g && ./../gradlew test --tests CupChecks)",
            "(cd m && mvn test -Dtest=PotTest)",
            "vendor/bin/phpunit --filter TeaTest",
            "bundle exec rspec spec/tea_spec.rb",
        ],
    );
}

#[test]
fn swift_tests_go_by_their_types_and_dart_tests_by_their_paths() {
    check(
        "//- s/Package.swift
//- s/Tests/TeaTests/Pot.swift
class PotTests: XCTestCase { func testPours() {} }
//- s/Tests/TeaTests/Cup.swift
struct CupChecks { @Test func holds() {} }
//- s/Tests/TeaTests/Tools+Tests.swift
class Tools { func testData(size: Int) {} }
//- d/pubspec.yaml
name: tea
//- d/test/pot_test.dart
void main() { test('pours', () {}); }
//- d/test/shared_tests.dart
void poursWell() { test('pours', () {}); }
//- f/pubspec.yaml
dependencies:
  flutter:
    sdk: flutter
//- f/integration_test/app_test.dart
void main() { testWidgets('opens', (tester) async {}); }
",
        &[
            "(cd d && dart test test/pot_test.dart)",
            "(cd f && flutter test integration_test/app_test.dart)",
            "(cd s && swift test --filter CupChecks --filter PotTests)",
        ],
    );
}

#[test]
fn scala_suites_run_with_sbt_and_lua_specs_with_busted() {
    check(
        "//- s/build.sbt
//- s/src/test/scala/PotSpec.scala
class PotSpec extends AnyFlatSpec { it should \"pour\" in {} }
//- s/src/test/scala/Cups.scala
object Cups extends TestSuite { val tests = Tests {} }
//- s/src/test/scala/Lids.scala
class Lids { @Test def fits: Unit = () }
//- s/src/test/scala/Samples.scala
object Samples { val pot = 1 }
//- .busted
//- spec/tea_spec.lua
describe('tea', function() it('steeps', function() end) end)
",
        &[
            "busted spec/tea_spec.lua",
            "(cd s && sbt 'testOnly *Cups *Lids *PotSpec')",
        ],
    );
}

#[test]
fn a_test_with_no_known_runner_is_listed_and_warned_of() {
    let repo = edited(
        "//- pot_test.c\nint main(void) { return 0; }\n",
        "//- Makefile\nall:\n",
    );
    let answer = repo.ask("affected-tests --diff");
    assert_eq!(answer["data"]["results"][0]["path"], "pot_test.c");
    assert_contains(answer["warnings"].to_string(), "no known runner");
}
