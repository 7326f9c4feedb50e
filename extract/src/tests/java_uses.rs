//! The ways in which Java code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::{check, check_calls};

#[test]
fn fields_and_enum_constants_own_their_initialisers() {
    check(
        &[Calls, References],
        "//- A.java
class A { static int load() { return 1; } static final int SIZE = load(); }
enum E { ONE(A.SIZE); E(int n) {} }",
        "A.java#A calls A.java#A.load
         A.java#A.SIZE references A.java#A.load
         A.java#E calls A.java#E.E?
         A.java#E references A.java#A
         A.java#E references A.java#A.SIZE
         A.java#E.ONE references A.java#A
         A.java#E.ONE references A.java#A.SIZE
         A.java#E.ONE references A.java#E.E?",
    );
}

#[test]
fn a_record_has_a_constructor_accessors_and_patterns() {
    check(
        &[Calls, References],
        "//- A.java
record Range(int lo, int hi) { Range {} }
class Use {
  void make() { new Range(1, 2); }
  int top(Range r) { return r.hi(); }
  void match(Object o) { if (o instanceof Range(int a, int b)) {} }
}",
        "A.java#Use.make calls A.java#Range.Range
         A.java#Use.make references A.java#Range
         A.java#Use.match references A.java#Range
         A.java#Use.match references A.java#Range.hi?
         A.java#Use.match references A.java#Range.lo?
         A.java#Use.top calls A.java#Range.hi?
         A.java#Use.top references A.java#Range",
    );
}

#[test]
fn the_syntax_calls_constructors_iterators_and_close() {
    check_calls(
        "//- A.java
class Base { Base() {} Base(int n) {} }
class Bare extends Base {}
class Quiet extends Base { Quiet() {} Quiet(int n) { super(n); } }
class Rows { void close() {} Rows iterator() { return this; } Object next() { return null; } }
class Use {
  void read(Rows rows) { try (rows) {} }
  void loop(Rows rows) { for (Object row : rows) {} }
}",
        "A.java#Bare calls A.java#Base.Base?
         A.java#Quiet.Quiet calls A.java#Base.Base?
         A.java#Quiet.Quiet~2 calls A.java#Base.Base~2
         A.java#Use.loop calls A.java#Rows.iterator?
         A.java#Use.loop calls A.java#Rows.next?
         A.java#Use.read calls A.java#Rows.close?",
    );
}

#[test]
fn annotations_labels_and_strings_are_uses() {
    check(
        &[References],
        "//- A.java
@interface Tag { int value(); int rank(); }
enum Mode { FAST }
sealed class Top permits Use {}
class Use {
  @Tag(1) int field;
  void takes(@Tag(rank = 2) int n) {}
  void choose(Mode mode) { switch (mode) { case FAST: break; } }
  static void rows() {}
  @MethodSource(\"rows\") void test() {}
  void reflect() { Use.class.getMethod(\"rows\"); }
}",
        "A.java#Top references A.java#Use
         A.java#Use references A.java#Tag
         A.java#Use references A.java#Tag.value
         A.java#Use.choose references A.java#Mode
         A.java#Use.choose references A.java#Mode.FAST?
         A.java#Use.field references A.java#Tag
         A.java#Use.field references A.java#Tag.value
         A.java#Use.reflect references A.java#Use
         A.java#Use.reflect references A.java#Use.rows?
         A.java#Use.takes references A.java#Tag
         A.java#Use.takes references A.java#Tag.rank
         A.java#Use.test references A.java#Use.rows?",
    );
}

#[test]
fn a_base_class_implements_an_interface_for_its_subclass() {
    check(
        &[Overrides],
        "//- A.java
interface Job { void run(); }
class Worker { public void run() {} }
class Both extends Worker implements Job {}",
        "A.java#Worker.run overrides A.java#Job.run?",
    );
}
