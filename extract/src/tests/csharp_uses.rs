//! The ways in which C# code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::check;

#[test]
fn the_syntax_calls_accessors_operators_and_dispose() {
    check(
        &[Calls],
        "//- A.cs
class Cart {
  public int Total { get { return 1; } set {} }
  public int this[int i] => 1;
  public static Cart operator +(Cart a, Cart b) => a;
  public void Dispose() {}
  public Cart GetEnumerator() => this;
  public bool MoveNext() => true;
  public void Deconstruct(out int a, out int b) {}
}
class Use {
  void Set(Cart c) { c.Total = 1; }
  int Index(Cart c) => c[0];
  void Sum(Cart c) { c += c; }
  void Scope(Cart c) { using var d = c; }
  void Loop(Cart c) { foreach (var n in c) {} }
  void Split(Cart c) { var (a, b) = c; }
}",
        "A.cs#Use.Index calls A.cs#Cart.this?
         A.cs#Use.Loop calls A.cs#Cart.GetEnumerator?
         A.cs#Use.Loop calls A.cs#Cart.MoveNext?
         A.cs#Use.Scope calls A.cs#Cart.Dispose?
         A.cs#Use.Set calls A.cs#Cart.Total?
         A.cs#Use.Split calls A.cs#Cart.Deconstruct?
         A.cs#Use.Sum calls A.cs#Cart.+?",
    );
}

#[test]
fn constructors_run_for_a_bare_new_and_for_a_base() {
    check(
        &[Calls],
        "//- A.cs
class Base { public Base() {} public Base(int n) {} }
class Primary(int n) : Base(n) {}
class Quiet : Base { Quiet() {} }
class Use {
  Base Returned() => new(1);
  void Take(Primary p) {}
  void Passed() { Take(new(1)); }
}",
        "A.cs#Primary calls A.cs#Base.Base~2?
         A.cs#Quiet.Quiet calls A.cs#Base.Base?
         A.cs#Use.Passed calls A.cs#Primary?
         A.cs#Use.Passed calls A.cs#Use.Take
         A.cs#Use.Returned calls A.cs#Base.Base~2?",
    );
}

#[test]
fn attributes_and_initialisers_belong_to_what_they_stand_on() {
    check(
        &[References],
        "//- A.cs
class AuditAttribute { public int Level; }
class Ctl {
  const int High = 1;
  static int Limit = High;
  [Audit(Level = High)] void Refund() {}
  [MemberData(nameof(Refund))] void Check() {}
}",
        "A.cs#Ctl references A.cs#Ctl.High
         A.cs#Ctl.Check references A.cs#Ctl.Refund
         A.cs#Ctl.Limit references A.cs#Ctl.High
         A.cs#Ctl.Refund references A.cs#AuditAttribute
         A.cs#Ctl.Refund references A.cs#AuditAttribute.Level?
         A.cs#Ctl.Refund references A.cs#Ctl.High",
    );
}

#[test]
fn initialisers_and_patterns_use_fields() {
    check(
        &[References],
        "//- A.cs
record P(int X, int Y);
class Use {
  object Named() => new P(X: 1, 2);
  object Copy(P p) => p with { Y = 1 };
  bool Match(P p) => p is { X: 1 };
  bool Ordered(object o) => o is P(1, 2) q;
}",
        "A.cs#Use.Copy references A.cs#P
         A.cs#Use.Copy references A.cs#P.Y?
         A.cs#Use.Match references A.cs#P
         A.cs#Use.Match references A.cs#P.X?
         A.cs#Use.Named references A.cs#P
         A.cs#Use.Named references A.cs#P.X?
         A.cs#Use.Ordered references A.cs#P
         A.cs#Use.Ordered references A.cs#P.X?
         A.cs#Use.Ordered references A.cs#P.Y?",
    );
}

#[test]
fn an_event_leads_to_its_handlers_and_a_property_overrides() {
    check(
        &[Calls, Overrides, References],
        "//- A.cs
interface INamed { string Name { get; } }
class Button : INamed {
  public string Name => null;
  public event Action Click;
  void Press() { Click(); }
}
class Form {
  void Wire(Button b) { b.Click += OnClick; }
  void OnClick() {}
}",
        "A.cs#Button references A.cs#INamed
         A.cs#Button.Name overrides A.cs#INamed.Name
         A.cs#Button.Press calls A.cs#Button.Click
         A.cs#Form.OnClick overrides A.cs#Button.Click?
         A.cs#Form.Wire references A.cs#Button
         A.cs#Form.Wire references A.cs#Button.Click?
         A.cs#Form.Wire references A.cs#Form.OnClick",
    );
}

#[test]
fn every_branch_of_an_if_directive_is_read() {
    check(
        &[Calls],
        "//- A.cs
class A {
#if FAST
  void Put(int n) {}
#elif SMALL
  void Small() { Log(); }
#else
  void Put(int n) { Log(); }
#endif
  void Put(string s) {}
  void Log() {}
  void Use() {
#if FAST
    Put(1);
#else
    Log();
#endif
  }
}",
        "A.cs#A.Put~3 calls A.cs#A.Log
         A.cs#A.Small calls A.cs#A.Log
         A.cs#A.Use calls A.cs#A.Log
         A.cs#A.Use calls A.cs#A.Put
         A.cs#A.Use calls A.cs#A.Put~3?",
    );
}
