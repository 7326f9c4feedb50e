//! Which function a Kotlin call means: by receivers, extensions, arguments and smart casts.

use graph::EdgeKind::{Calls, Overrides, References};

use super::{Project, check, check_calls};
use crate::Extractor;

#[test]
fn extensions_resolve_by_the_type_of_their_receiver() {
    check_calls(
        r#"//- a.kt
package p
open class Pot
class Urn : Pot()
fun Pot.show() = "pot"
fun String.show() = this
fun List<Pot>.show() = 1
infix fun Pot.onto(other: Pot) = other
infix fun String.onto(other: String) = other
val Pot.label: String get() = "a"
//- b.kt
package p
fun ours(urn: Urn) { urn.show() }
fun text() { "a".trim().show() }
fun many(urns: MutableList<Urn>) { urns.show() }
fun pots(pot: Pot) { pot onto pot }
fun words() { "a" onto "b" }
fun label(urn: Urn) { urn.label.show() }
fun neither(n: Int) { n.show() }"#,
        "b.kt#ours calls a.kt#show?
         b.kt#text calls a.kt#show~2?
         b.kt#many calls a.kt#show~3?
         b.kt#pots calls a.kt#onto?
         b.kt#words calls a.kt#onto~2?
         b.kt#label calls a.kt#label?
         b.kt#label calls a.kt#show~2?",
    );
}

#[test]
fn an_extension_must_be_in_sight_and_yields_to_a_member_that_fits() {
    check_calls(
        r#"//- p/a.kt
package p
class Pot { fun fill(cups: Int) {} }
fun Pot.fill(cups: Int) {}
fun Pot.fill(tea: String) {}
private fun Pot.hide() {}
fun Pot.drain() {}
//- p/b.kt
package p
fun member(pot: Pot) { pot.fill(1) }
fun extension(pot: Pot) { pot.fill("tea") }
fun hidden(pot: Pot) { pot.hide() }
//- q/c.kt
package q
import p.Pot
import p.drain as empty
fun imported(pot: Pot) { pot.empty() }
fun unimported(pot: Pot) { pot.fill("tea") }"#,
        "p/b.kt#member calls p/a.kt#Pot.fill?
         p/b.kt#extension calls p/a.kt#fill~2?
         q/c.kt#imported calls p/a.kt#drain?",
    );
}

#[test]
fn a_bare_name_is_a_member_of_the_nearest_implicit_receiver() {
    check_calls(
        r#"//- a.kt
class B {
  fun url(s: String) = apply { }
  fun build() {}
  operator fun invoke(block: B.() -> Unit) {}
}
fun B.f() { build() }
fun make(block: B.() -> Unit) {}
class User {
  fun build() {}
  fun applied(b: B) { b.apply { build() } }
  fun chained(b: B) { b.url("a").url("b").build() }
  fun within(b: B) { with(b) { f() } }
  fun given() { make { build() } }
  fun invoked(b: B) { b { build() } }
  fun own(b: B) { b.let { build() } }
  fun labelled(b: B) { b.run { this@User.build() } }
}"#,
        "a.kt#f calls a.kt#B.build?
         a.kt#User.applied calls a.kt#B.build?
         a.kt#User.chained calls a.kt#B.url?
         a.kt#User.chained calls a.kt#B.build?
         a.kt#User.within calls a.kt#f?
         a.kt#User.given calls a.kt#make
         a.kt#User.given calls a.kt#B.build?
         a.kt#User.invoked calls a.kt#B.invoke?
         a.kt#User.invoked calls a.kt#B.build?
         a.kt#User.own calls a.kt#User.build
         a.kt#User.labelled calls a.kt#User.build",
    );
}

#[test]
fn an_unknown_receiver_makes_what_is_behind_it_a_guess() {
    check_calls(
        "//- a.kt
fun build() {}
fun f() { outside().apply { build() } }",
        "a.kt#f calls a.kt#build?",
    );
}

#[test]
fn types_pass_through_scope_functions_and_collections() {
    check_calls(
        r#"//- a.kt
class Repo { fun fetch() = 1 }
class Shelf(val repo: Repo)
typealias Shelves = Map<String, Shelf>
class Vm(val repo: Repo?, val shelves: Shelves) {
  val late by lazy { repo!! }
  fun scoped() { repo?.let { it.fetch() } }
  fun mapped() { shelves.values.map { it.repo }.first().fetch() }
  fun looped() { for ((_, shelf) in shelves) shelf.repo.fetch() }
  fun indexed() { (shelves["a"] ?: return).repo.fetch() }
  fun delegated() { late.fetch() }
  fun listed() { mutableListOf<Repo>().forEach { one -> one.fetch() } }
  fun rest(vararg all: Repo) { all[0].fetch() }
}"#,
        "a.kt#Vm.scoped calls a.kt#Repo.fetch?
         a.kt#Vm.mapped calls a.kt#Repo.fetch?
         a.kt#Vm.looped calls a.kt#Repo.fetch?
         a.kt#Vm.indexed calls a.kt#Repo.fetch?
         a.kt#Vm.delegated calls a.kt#Repo.fetch?
         a.kt#Vm.listed calls a.kt#Repo.fetch?
         a.kt#Vm.rest calls a.kt#Repo.fetch?",
    );
}

#[test]
fn overloads_are_chosen_by_types_names_and_defaults() {
    check_calls(
        r#"//- a.kt
class B
fun add(s: String, vararg a: Any?) {}
fun add(b: B) {}
fun put(first: Int = 0, text: String = "") {}
fun put(other: Long) {}
fun helper() = true
fun text() { add("x") }
fun block(b: B) { add(b) }
fun spread(all: Array<String>) { add("x", *all) }
fun named() { put(text = "a") }
fun long() { put(1L) }
fun unknown() { add(outside()) }
fun negated() { if (!helper()) return }"#,
        "a.kt#text calls a.kt#add
         a.kt#block calls a.kt#add~2
         a.kt#spread calls a.kt#add
         a.kt#named calls a.kt#put
         a.kt#long calls a.kt#put~2
         a.kt#negated calls a.kt#helper",
    );
}

#[test]
fn an_override_has_the_defaults_of_what_it_overrides() {
    check(
        &[Calls, Overrides],
        "//- a.kt
interface Job { fun run(times: Int = 1) }
class Task : Job { override fun run(times: Int) {} }
fun start(task: Task) { task.run() }",
        "a.kt#Task.run overrides a.kt#Job.run
         a.kt#start calls a.kt#Task.run?",
    );
}

#[test]
fn tests_of_a_type_narrow_a_value() {
    check_calls(
        "//- a.kt
interface Shape { fun draw() }
class Dot : Shape { override fun draw() {} }
class Line : Shape { override fun draw() {} }
fun tested(s: Shape) { if (s is Dot) s.draw() }
fun guarded(s: Shape) {
  if (s !is Line) return
  s.draw()
}
fun chosen(s: Shape) = when (s) {
  is Dot -> s.draw()
  else -> Unit
}
fun after(s: Shape) {
  if (s is Dot) {}
  s.draw()
}
fun either(d: Dot, l: Line) { (if (true) d else l).draw() }",
        "a.kt#tested calls a.kt#Dot.draw?
         a.kt#guarded calls a.kt#Line.draw?
         a.kt#chosen calls a.kt#Dot.draw?
         a.kt#after calls a.kt#Shape.draw?
         a.kt#either calls a.kt#Shape.draw?",
    );
}

#[test]
fn a_companion_is_apart_from_the_instances_of_its_class() {
    check_calls(
        "//- a.kt
fun open() {}
class Pot {
  fun get() {}
  fun open() {}
  class Lid { fun lift() { open(); make() } }
  companion object {
    fun get() {}
    fun make() {}
  }
}
fun ofClass() { Pot.get() }
fun ofValue(pot: Pot) { pot.get() }",
        "a.kt#Pot.Lid.lift calls a.kt#open
         a.kt#Pot.Lid.lift calls a.kt#Pot.make
         a.kt#ofClass calls a.kt#Pot.get~2
         a.kt#ofValue calls a.kt#Pot.get?",
    );
}

#[test]
fn a_local_hides_a_function_only_if_it_can_be_called() {
    check_calls(
        "//- a.kt
fun indent(n: Int) {}
fun number(indent: Int) { indent(indent) }
fun function(indent: (Int) -> Unit) { indent(1) }
fun outer() {
  fun indent(n: Int) { indent(n) }
  indent(1)
}",
        "a.kt#number calls a.kt#indent
         a.kt#outer calls a.kt#outer.indent
         a.kt#outer.indent calls a.kt#outer.indent",
    );
}

#[test]
fn a_constructor_parameter_that_is_no_property_is_seen_only_by_initialisers() {
    check(
        &[References],
        "//- a.kt
open class Base(val name: String)
class Sub(name: String) : Base(name) {
  fun show() = name
}",
        "a.kt#Sub references a.kt#Base
         a.kt#Sub references a.kt#Sub.name
         a.kt#Sub.show references a.kt#Base.name",
    );
}

#[test]
fn what_the_grammar_misreads_is_read_whole() {
    let text = r#"
@Target(CLASS)
annotation class Tag
class One { fun only() {} }
class Door(inner: Gate) : Gate by inner {
  var open = false
  var set = 0
  var size: Int
    @Synchronized get() = 1
    @Synchronized set(value) {}
  fun swing(bit: Int) {
    val before = "${open} open = '"
    open = true
    val other = 1
    set = set or bit
    val later = suspend { grid[1, 2,] + $$"a" }
  }
  fun last() {}
}
class Late
// A comment stands before the constructor.
internal constructor(val x: Int)
"#;
    let file = Extractor::default().extract("a.kt", text).unwrap();
    assert!(!file.is_partial);
    let symbols = file.source.unwrap().symbols;
    let ids: Vec<_> = symbols.iter().map(|symbol| &*symbol.id.symbol).collect();
    let expected = "Tag One One.only Door Door.inner Door.open Door.set Door.size Door.swing \
                    Door.last Late Late.x";
    assert_eq!(ids.join(" "), expected);
}

#[test]
fn type_arguments_are_no_comparisons() {
    check_calls(
        "//- a.kt
class Pot { fun pour() {} }
fun <T> read(key: Int): T = TODO()
fun f() { read<Pot>(1).pour() }
fun g() { val pot = read<Pot>(1) }",
        "a.kt#f calls a.kt#read
         a.kt#f calls a.kt#Pot.pour?
         a.kt#g calls a.kt#read",
    );
}

#[test]
fn the_prelude_parses() {
    let prelude = include_str!("../languages/kotlin/prelude.txt");
    let project = Project::new(&format!("//- prelude.kt\n{prelude}"));
    assert!(!project.0[0].1.is_partial);
}

#[test]
fn an_unknown_argument_that_a_farther_function_may_take_makes_a_guess() {
    check_calls(
        "//- a.kt
fun put(text: String) {}
class Pot {
  fun put(cups: Int) {}
  fun sure() { put(1) }
  fun unsure() { put(outside()) }
}",
        "a.kt#Pot.sure calls a.kt#Pot.put
         a.kt#Pot.unsure calls a.kt#Pot.put?",
    );
}

#[test]
fn a_named_vararg_takes_an_array_and_type_arguments_tell_overloads_apart() {
    check_calls(
        "//- a.kt
class Box<T>
fun all(vararg names: String, loud: Boolean = false) {}
fun <T> open(box: Box<T>) {}
fun open(box: Box<String>) {}
fun named(names: Array<String>) { all(names = names, true) }
fun text(box: Box<String>) { open(box) }
fun number(box: Box<Int>) { open(box) }",
        "a.kt#named calls a.kt#all
         a.kt#text calls a.kt#open~2
         a.kt#number calls a.kt#open",
    );
}

#[test]
fn an_actual_function_may_have_the_defaults_of_its_expect_declaration() {
    check_calls(
        "//- jvm/a.kt
actual class Path {
  actual fun resolve(child: String, normalize: Boolean) {}
}
fun Path.resolve() {}
fun short(path: Path) { path.resolve(\"a\") }
fun bare(path: Path) { path.resolve() }",
        "jvm/a.kt#short calls jvm/a.kt#Path.resolve?
         jvm/a.kt#bare calls jvm/a.kt#resolve?",
    );
}

#[test]
fn a_lambda_chooses_by_the_number_of_its_parameters() {
    check_calls(
        "//- a.kt
fun on(block: (Int) -> Unit) {}
fun on(block: (Int, Int) -> Unit) {}
fun Url.Companion.parse() {}
fun one() { on { } }
fun two() { on { a, b -> } }
fun get(block: () -> Unit) {}
fun afterProperty() {
  val url = Url.parse()
  get { }
}",
        "a.kt#one calls a.kt#on
         a.kt#two calls a.kt#on~2
         a.kt#afterProperty calls a.kt#parse?
         a.kt#afterProperty calls a.kt#get",
    );
}
