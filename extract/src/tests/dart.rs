//! Dart.

use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn dart_definitions_have_signatures_and_docs() {
    check_symbols(
        "//- a.dart
/// A pot.
class Pot<T> extends Vessel {
  static const most = 4;
  final int size;
  /// Makes one.
  Pot(this.size);
  factory Pot.small() => Pot(1);
  bool get isFull => size > 0;
  set isFull(bool value) {}
}
mixin Lid {}
enum Tea { green }
extension Steep on Tea { void steep() {} }
typedef Pots = List<Pot>;
Future<void> main() async {
  final local = 1;
}",
        "2-10 class Pot | class Pot<T> extends Vessel | A pot.
        3-3 constant Pot.most | static const most = 4
        4-4 field Pot.size | final int size
        6-6 method Pot.Pot | Pot(this.size) | Makes one.
        7-7 method Pot.small | factory Pot.small()
        8-8 property Pot.isFull | bool get isFull
        9-9 property Pot.isFull | set isFull(bool value)
        11-11 trait Lid | mixin Lid
        12-12 enum Tea | enum Tea
        12-12 variant Tea.green | green
        13-13 module Steep | extension Steep on Tea
        13-13 method Steep.steep | void steep()
        14-14 type Pots | typedef Pots = List<Pot>
        15-17 function main | Future<void> main()",
    );
}

const LIBRARIES: &str = "//- tea/pubspec.yaml
name: tea # the package
//- tea/lib/tea.dart
export 'src/pot.dart' hide rinse;
//- tea/lib/src/pot.dart
import 'cup.dart' as cup;
part 'lid.dart';
void pour() { _lift(); }
void rinse() {}
void warm() {}
//- tea/lib/src/lid.dart
part of 'pot.dart';
void _lift() { cup.fill(); rinse(); }
void shut() {}
//- tea/lib/src/cup.dart
void fill() {}
//- app/a.dart
import 'package:tea/tea.dart';
import 'package:other/src/cup.dart';
void a() { pour(); shut(); rinse(); _lift(); fill(); }
//- app/b.dart
import 'package:tea/tea.dart' as tea show warm;
void b() { tea.warm(); tea.pour(); shut(); }";

#[test]
fn dart_names_follow_imports_exports_and_parts() {
    check_calls(
        LIBRARIES,
        "app/a.dart#a calls tea/lib/src/lid.dart#shut
        app/a.dart#a calls tea/lib/src/pot.dart#pour
        app/b.dart#b calls tea/lib/src/pot.dart#warm
        tea/lib/src/lid.dart#_lift calls tea/lib/src/cup.dart#fill
        tea/lib/src/lid.dart#_lift calls tea/lib/src/pot.dart#rinse
        tea/lib/src/pot.dart#pour calls tea/lib/src/lid.dart#_lift",
    );
    check(
        &[EdgeKind::Imports],
        LIBRARIES,
        "app/a.dart imports tea/lib/tea.dart
        app/b.dart imports tea/lib/tea.dart
        tea/lib/src/pot.dart imports tea/lib/src/cup.dart
        tea/lib/src/pot.dart imports tea/lib/src/lid.dart
        tea/lib/tea.dart imports tea/lib/src/pot.dart",
    );
}

#[test]
fn a_conditional_dart_import_means_each_of_its_files() {
    check_calls(
        "//- a.dart
import 'stub.dart' if (dart.library.io) 'io.dart';
void a() { open(); }
//- stub.dart
void open() {}
//- io.dart
void open() {}",
        "a.dart#a calls io.dart#open?
        a.dart#a calls stub.dart#open?",
    );
}

#[test]
fn dart_constructors_are_named_and_not_inherited() {
    check_calls(
        "//- a.dart
class Base { Base(); Base.named(); }
class Pot extends Base {
  Pot();
  Pot.small() : super.named();
  Pot.other() : this.small();
  factory Pot.made() = Cup.made;
}
class Cup implements Pot { Cup.made(); }
class Plain extends Base {}
void a() { Pot(); }
void b() { const Pot.small(); }
void c() { Plain(); Plain.named(); }
Pot d() => .other();",
        "a.dart#Pot.Pot calls a.dart#Base.Base?
        a.dart#Pot.small calls a.dart#Base.named
        a.dart#Pot.other calls a.dart#Pot.small
        a.dart#Pot.made calls a.dart#Cup.made
        a.dart#a calls a.dart#Pot.Pot
        a.dart#b calls a.dart#Pot.small
        a.dart#c calls a.dart#Plain
        a.dart#d calls a.dart#Pot.other?",
    );
}

const MIXINS: &str = "//- a.dart
void rinse() {}
abstract class Sized { int get size; }
class Base { void pour() {} void rinse() {} }
mixin Lid on Base { void pour() { super.pour(); } }
class Pot extends Base with Lid implements Sized {
  final int size = 1;
  void use() { pour(); rinse(); }
}";

#[test]
fn a_dart_mixin_comes_before_the_superclass_and_a_top_level_name_before_both() {
    check_calls(
        MIXINS,
        "a.dart#Lid.pour calls a.dart#Base.pour
        a.dart#Pot.use calls a.dart#Lid.pour
        a.dart#Pot.use calls a.dart#rinse",
    );
    check_hierarchy(
        MIXINS,
        "a.dart#Lid extends a.dart#Base
        a.dart#Lid.pour overrides a.dart#Base.pour
        a.dart#Pot extends a.dart#Base
        a.dart#Pot extends a.dart#Lid
        a.dart#Pot implements a.dart#Sized
        a.dart#Pot.size overrides a.dart#Sized.size",
    );
}

#[test]
fn a_dart_extension_applies_where_it_is_imported() {
    check_calls(
        "//- tea.dart
class Cup { void fill() {} }
extension Drink on Cup { void drink() { fill(); } }
extension Loud on String { String get loud => this; }
//- a.dart
import 'tea.dart';
void a(Cup cup) { cup.drink(); 'x'.loud; }
//- b.dart
import 'tea.dart' show Cup;
void b(Cup cup) { cup.drink(); }",
        "a.dart#a calls tea.dart#Drink.drink?
        a.dart#a calls tea.dart#Loud.loud?
        tea.dart#Drink.drink calls tea.dart#Cup.fill?",
    );
}

#[test]
fn dart_types_pass_through_cascades_futures_closures_and_patterns() {
    check_calls(
        "//- a.dart
class Cup {
  void fill() {}
  int get level => 0;
  set level(int value) {}
  Cup operator +(Cup other) => this;
}
void each({int? limit, required void Function(Cup) body}) {}
void a(Cup cup) { cup..fill()..level = 1; }
void b(Future<Cup?> cup) async { (await cup)?.level; }
void c(List<Cup> cups) { for (final cup in cups) { cup.fill(); } }
void d() { each(body: (cup) => cup.fill()); }
void e(Object it) { if (it is! Cup) return; it.fill(); }
void f(Object it) { switch (it) { case Cup(:final level): break; } }
void g(Cup cup) { (cup + cup).fill(); }
void h(dynamic it) { if (it is Cup) {} it.fill(); }",
        "a.dart#a calls a.dart#Cup.fill?
        a.dart#a calls a.dart#Cup.level~2?
        a.dart#b calls a.dart#Cup.level?
        a.dart#c calls a.dart#Cup.fill?
        a.dart#d calls a.dart#each
        a.dart#d calls a.dart#Cup.fill?
        a.dart#e calls a.dart#Cup.fill?
        a.dart#f calls a.dart#Cup.level?
        a.dart#g calls a.dart#Cup.+?
        a.dart#g calls a.dart#Cup.fill?",
    );
}

#[test]
fn a_flutter_state_knows_its_widget_and_what_its_context_provides() {
    check_calls(
        "//- a.dart
import 'package:flutter/material.dart';
class Cart { void add() {} }
class Page extends StatefulWidget {
  const Page({super.key});
  String title() => '';
  State<Page> createState() => _PageState();
}
class _PageState extends State<Page> {
  Widget build(BuildContext outer) => Column(children: [
    Text(widget.title()),
    const Page(),
    Builder(builder: (context) => Button(onTap: () => context.read<Cart>().add())),
  ]);
}",
        "a.dart#Page.createState calls a.dart#_PageState
        a.dart#_PageState.build calls a.dart#Cart.add?
        a.dart#_PageState.build calls a.dart#Page.Page
        a.dart#_PageState.build calls a.dart#Page.title?",
    );
}
