//! Each written use of a Go or Java definition fails once that definition is gone.

use std::collections::{BTreeMap, BTreeSet};

use super::{Project, Table};
use crate::{Failure, Linker};

/// The lines of the last file at which `name` is not found.
fn failing_lines(fixture: &str, name: &str) -> BTreeSet<u32> {
    let project = Project::new(fixture);
    let mut table = Table(BTreeMap::new());
    for (path, file) in &project.0 {
        for (key, declarations) in &file.declarations {
            let declared = declarations.iter().map(|one| (path.clone(), one.clone()));
            table.0.entry(*key).or_default().extend(declared);
        }
    }
    let (path, file) = project.0.last().unwrap();
    let sites = Linker::new(&table).sites(path, &file.source.as_ref().unwrap().facts);
    let failing = sites
        .iter()
        .filter(|site| site.name == name && site.failure == Some(Failure::NotFound));
    failing.map(|site| site.line).collect()
}

/// Expects `name` to fail on each line of `user` that has it, once `definition` is taken out of
/// `library`, and on none before.
#[track_caller]
fn check_deletion(library: &str, definition: &str, user: &str, name: &str) {
    let before = format!("{library}\n{user}");
    assert_eq!(failing_lines(&before, name), BTreeSet::new());

    let after = format!("{}\n{user}", library.replace(definition, ""));
    let lines = (0..)
        .zip(user.lines())
        .filter(|(_, line)| line.contains(name));
    let expected = lines.map(|(number, _)| number).collect();
    assert_eq!(failing_lines(&after, name), expected);
}

#[test]
fn a_java_type_is_missed_wherever_it_is_written() {
    check_deletion(
        "//- a/b/Old.java\npackage a.b; class Gone { static int X; }",
        "class Gone { static int X; }",
        "//- c/Use.java
package c;
import a.b.Gone;
import static a.b.Gone.X;
import static a.b.Gone.*;
class Use<T extends Object & Gone> {
  @Gone int annotated;
  void parameter(@Gone int n) {}
  void thrown() throws Gone {}
  Object cast(Object o) { return (Object & Gone) o; }
  Object literal() { return a.b.Gone.class; }
  int full() { return a.b.Gone.X; }
  void argument() { this.<Gone>full(); }
  java.util.List<? super Gone> bounded;
}",
        "Gone",
    );
}

#[test]
fn a_java_constant_is_missed_in_labels_and_annotations() {
    check_deletion(
        "//- a/Mode.java\npackage a; enum Mode { GONE, KEPT }",
        "GONE,",
        "//- c/Use.java
package c;
import a.Mode;
import static a.Mode.GONE;
class Use {
  @Tag(Mode.GONE) int annotated;
  void choose(Mode mode) { switch (mode) { case GONE: } }
}",
        "GONE",
    );
}

#[test]
fn a_go_field_is_missed_beside_its_namesakes() {
    check_deletion(
        "//- a.go\npackage m\ntype level int\ntype Config struct { level int; kept int }",
        "level int;",
        "//- b.go
package m
var keyed = Config{level: 1}
var rows = []*Config{{level: 1}}
func local(level int) Config { return Config{level: level} }",
        "level",
    );
}

#[test]
fn a_go_constant_is_missed_wherever_it_is_written() {
    check_deletion(
        "//- a.go\npackage m\nconst Gone = 1\ntype Names map[int]string",
        "const Gone = 1",
        r#"//- b.go
package m
type Row [Gone]int
var written = map[int]int{Gone: 1}
var named = Names{Gone: "a"}
func call(all []func(int, int)) { all[Gone](1, 2) }
func one(all []func(int)) { all[Gone](1) }"#,
        "Gone",
    );
}
