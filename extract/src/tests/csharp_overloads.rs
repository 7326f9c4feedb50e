//! The overload that a C# call means.

use super::{check_calls, check_hierarchy};

#[test]
fn a_params_array_is_taken_whole_or_item_by_item() {
    check_calls(
        "//- A.cs
class A {
  void F(object one) {}
  void F(params object?[]? all) {}
  void One() { F(1); }
  void Two() { F(1, 2); }
  void None() { F(); }
  void Array(object?[]? all) { F(all); }
  void Strings(string[] all) { F(all); }
  void Numbers(int[] all) { F(all); }
  void Listed() { F([1]); }
}",
        "A.cs#A.One calls A.cs#A.F
         A.cs#A.Two calls A.cs#A.F~2
         A.cs#A.None calls A.cs#A.F~2
         A.cs#A.Array calls A.cs#A.F~2
         A.cs#A.Strings calls A.cs#A.F~2
         A.cs#A.Numbers calls A.cs#A.F
         A.cs#A.Listed calls A.cs#A.F~2",
    );
}

#[test]
fn a_nullable_value_type_is_a_type_of_its_own() {
    check_calls(
        "//- A.cs
class A {
  void W(int n) {}
  void W(int? n) {}
  void W(long n) {}
  void Plain() { W(1); }
  void Maybe(int? n) { W(n); }
  void Nothing() { W(null); }
  void Taken(int? n) { W(n.Value); }
  void Defaulted(int? n) { W(n ?? 0); }
  void Wide(int n) { W(n + 1L); }
}",
        "A.cs#A.Plain calls A.cs#A.W
         A.cs#A.Maybe calls A.cs#A.W~2
         A.cs#A.Nothing calls A.cs#A.W~2
         A.cs#A.Taken calls A.cs#A.W
         A.cs#A.Defaulted calls A.cs#A.W
         A.cs#A.Wide calls A.cs#A.W~3",
    );
}

#[test]
fn a_generic_method_needs_its_type_arguments_and_loses_a_tie() {
    check_calls(
        "//- A.cs
class A {
  void Done() {}
  void Done<T>() {}
  void Put<T>(T value) {}
  void Put(string value) {}
  void Put(object value) {}
  void Keep<T>(T value) where T : struct {}
  void Keep(object value) {}
  void Plain() { Done(); }
  void Written() { Done<int>(); }
  void Tie() { Put(\"x\"); }
  void Inferred() { Put(1); }
  void Bounded() { Keep(this); }
}",
        "A.cs#A.Plain calls A.cs#A.Done
         A.cs#A.Written calls A.cs#A.Done~2
         A.cs#A.Tie calls A.cs#A.Put~2
         A.cs#A.Inferred calls A.cs#A.Put
         A.cs#A.Bounded calls A.cs#A.Keep~2",
    );
}

#[test]
fn only_accessible_overloads_compete() {
    check_calls(
        "//- A.cs
class A {
  void F(string s) {}
  protected void F(int n) {}
  public void F(object o) {}
  void Own(A a) { a.F(\"x\"); }
}
class Heir : A { void Text() { F(\"x\"); } void Number() { F(1); } }
class Other { void Text(A a) { a.F(\"x\"); } void Number(A a) { a.F(1); } }",
        "A.cs#A.Own calls A.cs#A.F?
         A.cs#Heir.Text calls A.cs#A.F~3
         A.cs#Heir.Number calls A.cs#A.F~2
         A.cs#Other.Text calls A.cs#A.F~3?
         A.cs#Other.Number calls A.cs#A.F~3?",
    );
}

#[test]
fn an_explicit_implementation_is_reached_only_through_its_interface() {
    let fixture = "//- A.cs
interface ISink { void Emit(string s); }
class Sink : ISink {
  void ISink.Emit(string s) { Emit(s); }
  public void Emit(object o) {}
}
class Use {
  void Direct(Sink sink) { sink.Emit(\"x\"); }
  void Cast(Sink sink) { ((ISink)sink).Emit(\"x\"); }
}";
    check_calls(
        fixture,
        "A.cs#Sink.Emit calls A.cs#Sink.Emit~2
         A.cs#Use.Direct calls A.cs#Sink.Emit~2?
         A.cs#Use.Cast calls A.cs#ISink.Emit?",
    );
    check_hierarchy(
        fixture,
        "A.cs#Sink implements A.cs#ISink
         A.cs#Sink.Emit overrides A.cs#ISink.Emit",
    );
}

#[test]
fn names_defaults_and_references_choose() {
    check_calls(
        "//- A.cs
class A {
  void F(int width) {}
  void F(int height, bool fill = false) {}
  void F(out int size) {}
  void Plain() { F(1); }
  void Named() { F(height: 1); }
  void Swapped() { F(fill: true, height: 1); }
  void Out() { F(out var size); }
}",
        "A.cs#A.Plain calls A.cs#A.F
         A.cs#A.Named calls A.cs#A.F~2
         A.cs#A.Swapped calls A.cs#A.F~2
         A.cs#A.Out calls A.cs#A.F~3",
    );
}

#[test]
fn a_lambda_chooses_by_its_parameters_and_its_result() {
    check_calls(
        "//- A.cs
class A {
  void Run(Action f) {}
  void Run(Func<int> f) {}
  void Run(Func<Task> f) {}
  void Run(Action<int> f) {}
  int Count() => 1;
  void Block() { Run(() => { }); }
  void Value() { Run(() => 1); }
  void Async() { Run(async () => { }); }
  void Taking() { Run(n => { }); }
  void Group() { Run(Count); }
}",
        "A.cs#A.Block calls A.cs#A.Run
         A.cs#A.Value calls A.cs#A.Run~2
         A.cs#A.Async calls A.cs#A.Run~3
         A.cs#A.Taking calls A.cs#A.Run~4
         A.cs#A.Group calls A.cs#A.Run~2",
    );
}

#[test]
fn a_derived_class_comes_first_and_an_override_does_not() {
    check_calls(
        "//- A.cs
class Base { public void F(int n) {} public virtual void G(object o) {} public void G(int n) {} }
class Heir : Base {
  public void F(object o) {}
  public override void G(object o) {}
  void Use() { F(1); G(1); }
}",
        "A.cs#Heir.Use calls A.cs#Heir.F
         A.cs#Heir.Use calls A.cs#Base.G~2",
    );
}

#[test]
fn this_is_an_argument_like_any_other() {
    check_calls(
        "//- A.cs
class A {
  void F(Action f) {}
  void F(A a) {}
  void Passed() { F(this); }
  void Held() { var own = this; F(own); }
}",
        "A.cs#A.Passed calls A.cs#A.F~2
         A.cs#A.Held calls A.cs#A.F~2",
    );
}

#[test]
fn an_implicit_operator_makes_an_argument_fit() {
    check_calls(
        "//- A.cs
struct Key { public static implicit operator Key(string s) => default; }
class A { void F(Key k) {} void F(int n) {} void Use() { F(\"x\"); } }",
        "A.cs#A.Use calls A.cs#A.F",
    );
}

#[test]
fn an_unknown_argument_that_would_decide_gives_no_edge() {
    check_calls(
        "//- A.cs
class A { void F(int n) {} void F(string s) {} void Use() { F(Outside.Get()); } }",
        "",
    );
}

#[test]
fn a_static_member_of_an_outside_type_is_taken_to_be_of_that_type() {
    check_calls(
        "//- A.cs
class A { void F(ConsoleKey k) {} void F(string s) {} void Use() { F(ConsoleKey.Enter); } }",
        "A.cs#A.Use calls A.cs#A.F?",
    );
}

#[test]
fn an_override_competes_with_the_methods_of_a_partial_base() {
    check_calls(
        "//- A.cs
partial class Base { public virtual void Put(int n) {} public virtual void Put(int? n) {} }
partial class Base {}
class Heir : Base { public override void Put(int n) {} void Use() { Put(1); } }",
        "A.cs#Heir.Use calls A.cs#Heir.Put",
    );
}

#[test]
fn a_method_that_cannot_fit_yields_to_those_from_outside() {
    check_calls(
        "//- A.cs
using static Outside;
class Pots : List<int> {
  public void Add(Pots more) {}
  public bool Equals(Pots other) => true;
  static void Call(string name) {}
  void Use(object any) { Add(1); Equals(any); Call(1); }
}",
        "",
    );
}

#[test]
fn one_of_many_overloads_is_found() {
    let types: String = (0..50).map(|n| format!("class T{n} {{}}\n")).collect();
    let overloads: String = (0..50).map(|n| format!("void F(T{n} t) {{}}\n")).collect();
    check_calls(
        &format!("//- A.cs\n{types}class A {{ {overloads} void Use(T49 t) {{ F(t); }} }}"),
        "A.cs#A.Use calls A.cs#A.F~50",
    );
}

#[test]
fn a_type_that_doubles_with_each_line_is_not_unfolded() {
    let pairs: String = (1..60)
        .map(|n| format!("var v{n} = (v{0}, v{0}); F(v{n}, v{n});\n", n - 1))
        .collect();
    check_calls(
        &format!("//- A.cs\nclass A {{ void F<T>(T a, T b) {{}} void Use(int v0) {{ {pairs} }} }}"),
        "A.cs#A.Use calls A.cs#A.F",
    );
}
