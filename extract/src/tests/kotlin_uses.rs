//! The ways in which Kotlin code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::check;

#[test]
fn properties_own_their_initialisers_and_accessors() {
    check(
        &[Calls, References],
        r#"//- a.kt
fun load() = 1
val table = load()
class Cart {
  val total: Int
    get() = load()
}
fun read(cart: Cart) = "$table ${cart.total}""#,
        "a.kt#Cart.total calls a.kt#load
         a.kt#read calls a.kt#Cart.total?
         a.kt#read references a.kt#Cart
         a.kt#read references a.kt#table
         a.kt#table calls a.kt#load",
    );
}

#[test]
fn operators_and_loops_call_methods_by_convention() {
    check(
        &[Calls],
        "//- a.kt
class V {
  operator fun plus(o: V): V = o
  operator fun get(i: Int) = 1
  operator fun set(i: Int, n: Int) {}
  operator fun invoke() {}
  operator fun contains(n: Int) = true
  operator fun iterator(): V = this
  fun close() {}
}
fun sum(v: V) = v + v
fun copy(v: V) { v[0] = v[1] }
fun call(v: V) = v()
fun has(v: V) = 1 in v
fun loop(v: V) { for (n in v) {} }
fun scope(v: V) = v.use { }",
        "a.kt#call calls a.kt#V.invoke?
         a.kt#copy calls a.kt#V.get?
         a.kt#copy calls a.kt#V.set?
         a.kt#has calls a.kt#V.contains?
         a.kt#loop calls a.kt#V.iterator?
         a.kt#scope calls a.kt#V.close?
         a.kt#sum calls a.kt#V.plus?",
    );
}

#[test]
fn constructors_annotations_and_references_are_uses() {
    check(
        &[Calls, References],
        "//- a.kt
annotation class Tag
class P(val x: Int, val y: Int) {
  constructor(n: Int) : this(n, n) {}
  @Tag fun show() {}
}
fun second() = P(1)
fun named() = P(x = 1, 2)
fun split(p: P) {
  val (a) = p
}
fun pass() = listOf(::named, P::show)",
        "a.kt#P.show references a.kt#Tag
         a.kt#named calls a.kt#P
         a.kt#named references a.kt#P.x?
         a.kt#pass references a.kt#P
         a.kt#pass references a.kt#P.show
         a.kt#pass references a.kt#named
         a.kt#second calls a.kt#P
         a.kt#second calls a.kt#P.constructor?
         a.kt#split references a.kt#P
         a.kt#split references a.kt#P.x?",
    );
}

#[test]
fn a_superclass_implements_an_interface_that_is_listed_before_it() {
    check(
        &[Overrides],
        "//- a.kt
interface Job {
  fun run()
}
open class Worker {
  fun run() {}
}
class Both : Job, Worker()",
        "a.kt#Worker.run overrides a.kt#Job.run?",
    );
}

#[test]
fn making_a_value_does_not_invoke_it() {
    check(
        &[Calls],
        "//- a.kt
class Load {
  operator fun invoke() {}
}
object Save {
  operator fun invoke() {}
}
val load = Load()
fun run() {
  load()
  Save()
}",
        "a.kt#load calls a.kt#Load
         a.kt#run calls a.kt#load
         a.kt#run calls a.kt#Load.invoke?
         a.kt#run calls a.kt#Save
         a.kt#run calls a.kt#Save.invoke?",
    );
}
