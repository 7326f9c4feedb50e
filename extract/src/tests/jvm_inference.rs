//! Values on the JVM whose types are not written.

use super::check_calls;
use super::sites::check_unresolved;

#[test]
fn a_known_delegate_gives_its_property_a_type() {
    check_calls(
        "//- a.kt
class R {
    fun load() = 1
}
class S {
    private val model by viewModels<R>()
    private val made by activityViewModels<R> { factory }
    private val injected by scope.inject<R>(name) { parameters }
    private val late by lazy { R() }
    private val others by injectAll<R>()
    fun a() = model.load()
    fun b() = made.load()
    fun c() = injected.load()
    fun d() = late.load()
    fun e() = others.load()
}",
        "a.kt#S.a calls a.kt#R.load?
         a.kt#S.b calls a.kt#R.load?
         a.kt#S.c calls a.kt#R.load?
         a.kt#S.d calls a.kt#R.load?
         a.kt#S calls a.kt#R",
    );
}

#[test]
fn lombok_infers_the_types_of_locals() {
    check_calls(
        "//- W.java
class W { void debit() {} }
//- U.java
import lombok.*;
@Getter @Builder(toBuilder = true) class U { private W w; }
//- X.java
import lombok.val;
class X {
    void a(U u) { val x = u.toBuilder().build(); x.getW().debit(); }
    void b(java.util.List<W> all) { for (val w : all) w.debit(); }
    void c(W w) { lombok.var x = w; x.debit(); }
}
//- Y.java
class Y { void a(W w) { val x = w; x.debit(); } }",
        "X.java#X.a calls W.java#W.debit?
         X.java#X.a calls U.java#U?
         X.java#X.a calls U.java#U.w?
         X.java#X.b calls W.java#W.debit?
         X.java#X.c calls W.java#W.debit?",
    );
}

#[test]
fn a_scala_selection_that_may_be_a_call_stays_unresolved() {
    check_unresolved(
        "//- V.java
package p;
public class V { public void seal() {} }
//- G.scala
package p
class G(v: V) {
  def close() = v.seal
  def unknown() = missing.seal
  def known(g: G) = g.close
}",
        "G.scala#G V
         G.scala#G.close seal
         G.scala#G.unknown missing
         G.scala#G.unknown seal",
    );
}
