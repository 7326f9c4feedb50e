use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn definitions_have_signatures_and_docs() {
    check_symbols(
        "//- a.scala
package shop.cart
/** A basket. */
case class Cart(size: Int)(hidden: Int):
  /** Adds up. */
  def total(tax: Int): Int =
    val local = 1
    local
  lazy val `type` = 2
object Cart
trait Priced { def price: Int }
enum Size { case Small; case Custom(cm: Int) }
type Id = Int
given Ordering[Cart] = null
def top = 1",
        "3-8 class shop.cart.Cart | case class Cart(size: Int)(hidden: Int) | A basket.
         3-3 field shop.cart.Cart.size | size: Int
         5-7 method shop.cart.Cart.total | def total(tax: Int): Int | Adds up.
         8-8 field shop.cart.Cart.type | lazy val `type` = 2
         9-9 class shop.cart.Cart | object Cart
         10-10 trait shop.cart.Priced | trait Priced
         10-10 method shop.cart.Priced.price | def price: Int
         11-11 enum shop.cart.Size | enum Size
         11-11 variant shop.cart.Size.Small | Small
         11-11 class shop.cart.Size.Custom | Custom(cm: Int)
         11-11 field shop.cart.Size.Custom.cm | cm: Int
         12-12 type shop.cart.Id | type Id = Int
         13-13 variable shop.cart.given_Ordering | given Ordering[Cart] = null
         14-14 function shop.cart.top | def top",
    );
}

const TOOLS: &str = "//- tools.scala
package lib.tools
def cut() = 1
def glue() = 1
def sand() = 1
object Box { def open() = 1 }
class Box { def open() = 2 }
";

#[test]
fn each_form_of_import_brings_its_names() {
    let fixture = format!(
        "{TOOLS}//- a.scala
package app
import lib.tools.cut, lib.tools.Box._
def a = {{ cut(); open(); glue() }}
//- b.scala
package app
import lib.tools.{{cut => slice, glue => _, _}}
def b = {{ slice(); cut(); glue(); sand() }}
//- c.scala
package app
import lib.tools as t
def c = {{ t.cut(); {{ import t.*; glue() }}; sand(); _root_.lib.tools.Box.open() }}"
    );
    check_calls(
        &fixture,
        "a.scala#a calls tools.scala#cut
         a.scala#a calls tools.scala#Box.open
         b.scala#b calls tools.scala#cut
         b.scala#b calls tools.scala#sand
         c.scala#c calls tools.scala#cut
         c.scala#c calls tools.scala#glue
         c.scala#c calls tools.scala#Box.open",
    );
    check(
        &[EdgeKind::Imports],
        &fixture,
        "a.scala imports tools.scala
         b.scala imports tools.scala
         c.scala imports tools.scala",
    );
}

#[test]
fn an_import_hides_the_package_but_not_the_file_or_the_class() {
    check_calls(
        &format!(
            "{TOOLS}//- other.scala
package app
def cut() = 2
def drill() = 2
//- a.scala
package app
import lib.tools._
import outside.drill
def glue() = 2
def a = {{ cut(); glue(); drill() }}
class Own {{ import Box._; def open() = 3; def b = open() }}
class Held(val sand: () => Int) {{ def c(cut: () => Int) = {{ cut(); sand() }} }}"
        ),
        "a.scala#a calls tools.scala#cut
         a.scala#a calls a.scala#glue
         a.scala#Own.b calls a.scala#Own.open
         a.scala#Held.c calls a.scala#Held.sand",
    );
}

#[test]
fn only_chained_clauses_see_outer_packages_and_their_objects() {
    check_calls(
        "//- package.scala
trait Helpers { def inherited() = 1 }
package object shop extends Helpers { def own() = 1 }
//- a.scala
package shop
package cart
def a = { own(); inherited(); loose() }
//- b.scala
package shop.cart
def b = own()
//- c.scala
package shop { def c = cart.b }
//- script.sc
def loose() = shop.own()",
        "a.scala#a calls package.scala#shop.own
         a.scala#a calls package.scala#Helpers.inherited
         c.scala#c calls b.scala#b
         script.sc#loose calls package.scala#shop.own",
    );
}

#[test]
fn a_call_of_a_name_reaches_apply_or_a_constructor() {
    check_calls(
        "//- a.scala
case class Id(n: Int) { def show = 1; def apply(n: Int) = 1 }
case class Path(n: Int) { def show = 1 }
object Path { def apply(text: String): Path = null }
class Pot(n: Int) { def this(text: String) = this(1) }
def plain = Id(1).show
def written = Path(\"a\").show
def generated = Path(1)
def first = new Pot(1)
def second = Pot(\"a\")
def onValue(id: Id) = id(1)",
        "a.scala#Pot.this calls a.scala#Pot
         a.scala#plain calls a.scala#Id
         a.scala#plain calls a.scala#Id.show?
         a.scala#written calls a.scala#Path~2
         a.scala#written calls a.scala#Path-2.apply
         a.scala#written calls a.scala#Path.show?
         a.scala#generated calls a.scala#Path~2
         a.scala#generated calls a.scala#Path
         a.scala#first calls a.scala#Pot
         a.scala#second calls a.scala#Pot.this
         a.scala#onValue calls a.scala#Id.apply?",
    );
}

#[test]
fn methods_are_called_without_parentheses_as_operators_and_in_several_lists() {
    check_calls(
        "//- a.scala
class N {
  def next: N = null
  def next(steps: Int): N = null
  def close(): Unit = ()
  def +(other: N): N = null
  def ::(n: Int): N = null
  def unary_! : N = null
  def max(other: N): N = null
  def fold(start: Int)(f: N => Int): N = null
  def apply(f: N => Int): N = null
  def update(at: Int, n: Int) = ()
  def size_=(n: Int) = ()
}
def bare(n: N) = n.next.close
def stepped(n: N) = n.next(1)
def operators(n: N) = { !n + n max n; 1 :: n }
def curried(n: N) = n.fold(0)(_.next(1)).close()
def assigned(n: N) = { n(1) = 2; n.size = 3 }",
        "a.scala#bare calls a.scala#N.next?
         a.scala#bare calls a.scala#N.close?
         a.scala#stepped calls a.scala#N.next~2?
         a.scala#operators calls a.scala#N.unary_!?
         a.scala#operators calls a.scala#N.+?
         a.scala#operators calls a.scala#N.max?
         a.scala#operators calls a.scala#N.::?
         a.scala#curried calls a.scala#N.fold?
         a.scala#curried calls a.scala#N.next~2?
         a.scala#curried calls a.scala#N.close?
         a.scala#assigned calls a.scala#N.update?
         a.scala#assigned calls a.scala#N.size_=?",
    );
}

#[test]
fn an_overload_is_chosen_by_both_lists_and_without_defaults() {
    check_calls(
        "//- a.scala
trait Readable
class Path extends Readable { def size = 1 }
def read(from: Readable) = 1
def read(from: Path, skip: Int = 0) = 2
def pick(n: Int)(a: Path) = 1
def pick(n: Int)(a: Path, b: Path) = 2
def pick(n: Int)(text: String) = 3
def within[T](n: Int)(body: => T): T = body
def plain(path: Path) = read(path)
def two(path: Path) = pick(1)(path, path)
def text = pick(1)(\"a\")
def unknown = pick(1)(outside)
def generic(path: Path) = within(1)(path).size",
        "a.scala#plain calls a.scala#read
         a.scala#two calls a.scala#pick~2
         a.scala#text calls a.scala#pick~3
         a.scala#generic calls a.scala#within
         a.scala#generic calls a.scala#Path.size?",
    );
}

#[test]
fn types_pass_through_containers_lambdas_and_patterns() {
    check_calls(
        "//- a.scala
class Item { def price = 1 }
case class Line(item: Item)
object Even { def unapply(n: Int): Boolean = true }
def lambda(all: List[Item]) = all.filter(_ => true).map { item => item.price }
def colon(all: Seq[Item]) = all.foreach: item =>
  item.price
def loop(all: Option[Line]) = for (line <- all) yield line.item.price
def matched(any: Any) = any match { case Line(item) => item.price; case Even() => 1 }
def typed(any: Any) = any match { case item: Item => item.price }
def optional(all: Map[Int, Item]) = all.get(1) match { case Some(item) => item.price }",
        "a.scala#lambda calls a.scala#Item.price?
         a.scala#colon calls a.scala#Item.price?
         a.scala#loop calls a.scala#Item.price?
         a.scala#matched calls a.scala#Item.price?
         a.scala#matched calls a.scala#Even.unapply?
         a.scala#typed calls a.scala#Item.price?
         a.scala#optional calls a.scala#Item.price?",
    );
}

#[test]
fn extensions_go_by_the_type_of_the_receiver() {
    check_calls(
        "//- syntax.scala
class Base { def own = 1 }
class Pot extends Base
object Syntax {
  implicit class Rich(text: String) { def shout(n: Int) = 1 }
  extension (base: Base) { def shout(n: Int) = 2; def own = 2 }
  extension [T](any: T) def discard = ()
}
//- a.scala
import Syntax._
def text = \"a\".shout(1)
def pot(pot: Pot) = { pot.shout(1); pot.own; pot.discard }
def other(n: Int) = n.shout(1)",
        "a.scala#text calls syntax.scala#Syntax.Rich.shout?
         a.scala#pot calls syntax.scala#Syntax.shout?
         a.scala#pot calls syntax.scala#Base.own?
         a.scala#pot calls syntax.scala#Syntax.discard?",
    );
}

#[test]
fn the_last_trait_wins_and_self_types_and_exports_lend_members() {
    check_calls(
        "//- a.scala
trait A { def run() = 1 }
trait B extends A { override def run() = super.run() }
trait C extends A { override def run() = 3 }
class D extends B with C { def go = run() }
trait Needs { self: Other => def need = help() }
trait Other { self: Needs => def help() = missing() }
object Tools { def cut() = 1; def glue() = 1 }
object One { export Tools.{cut as slice} }
object All { export Tools.* }
def use = { One.slice(); One.glue() }
def all = All.glue()
enum Size { case Small; def cm = 1 }
object Size { def least = Small.cm }",
        "a.scala#B.run calls a.scala#A.run
         a.scala#D.go calls a.scala#C.run
         a.scala#Needs.need calls a.scala#Other.help?
         a.scala#use calls a.scala#Tools.cut
         a.scala#all calls a.scala#Tools.glue
         a.scala#Size-2.least calls a.scala#Size.cm?",
    );
}

#[test]
fn only_an_abstract_member_is_overridden_without_the_modifier() {
    check_hierarchy(
        "//- a.scala
trait Named { def name: String }
abstract class Base { def run(n: Int) = 1; def stop() = 1 }
class Job(val name: String) extends Base with Named {
  def run(text: String) = 2
  override def stop() = 2
}
given named: Named with { def name = \"\" }
def make = new Named { val name = \"\" }
enum Size { case Custom(cm: Int) }",
        "a.scala#Job extends a.scala#Base
         a.scala#Job implements a.scala#Named
         a.scala#Job.name overrides a.scala#Named.name
         a.scala#Job.stop overrides a.scala#Base.stop
         a.scala#named extends a.scala#Named
         a.scala#named.name overrides a.scala#Named.name
         a.scala#make.<anonymous> extends a.scala#Named
         a.scala#make.<anonymous>.name overrides a.scala#Named.name
         a.scala#Size.Custom extends a.scala#Size",
    );
}

#[test]
fn types_values_and_passed_methods_are_referred_to() {
    check(
        &[EdgeKind::References],
        "//- a.scala
class Pot
object Pot { val limit = 1 }
def twice(n: Int) = n
def a(pot: Pot) = 1
def b = List(Pot.limit).map(twice)",
        "a.scala#a references a.scala#Pot
         a.scala#b references a.scala#Pot~2
         a.scala#b references a.scala#Pot-2.limit
         a.scala#b references a.scala#twice",
    );
}
