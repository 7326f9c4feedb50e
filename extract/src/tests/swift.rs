//! Swift.

use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn swift_definitions_have_signatures_and_docs() {
    check_symbols(
        "//- a.swift
/// A pot.
public struct Pot<T>: Vessel {
    let size: Int
    /// Whether it is.
    var isFull: Bool {
        size > 0
    }
    init?(size: Int) {}
    subscript(at: Int) -> T { fatalError() }
}
enum Tea { case green, black(Int) }
protocol Vessel { func pour() }
extension Pot {
    /** The usual one. */
    static func `default`(for tea: Tea) throws -> Pot {
        let local = 1
    }
}
typealias Pots = [Pot<Int>]",
        "2-10 struct Pot | public struct Pot<T>: Vessel | A pot.
        3-3 field Pot.size | let size: Int
        5-7 property Pot.isFull | var isFull: Bool | Whether it is.
        8-8 method Pot.init | init?(size: Int)
        9-9 method Pot.subscript | subscript(at: Int) -> T
        11-11 enum Tea | enum Tea
        11-11 variant Tea.green | case green, black(Int)
        11-11 variant Tea.black | case green, black(Int)
        12-12 interface Vessel | protocol Vessel
        12-12 method Vessel.pour | func pour()
        15-17 method Pot.default | static func `default`(for tea: Tea) throws -> Pot | The usual one.
        19-19 type Pots | typealias Pots = [Pot<Int>]",
    );
}

const PACKAGE: &str = r#"//- Package.swift
let package = Package(targets: [.target(name: "Kit", path: "Lib"), .target(name: "App")])
//- Lib/a.swift
public func open() {}
func inner() {}
private func hidden() {}
//- Lib/deep/b.swift
func near() { inner(); hidden() }
//- Sources/App/main.swift
import Kit
func run() { open(); inner() }
func qualified() { Kit.open() }
//- Sources/App/other.swift
func blind() { open(); run() }
//- Tests/KitTests/t.swift
@testable import Kit
func check() { inner(); run() }"#;

#[test]
fn a_swift_file_sees_its_module_and_what_it_imports() {
    check_calls(
        PACKAGE,
        "Lib/deep/b.swift#near calls Lib/a.swift#inner
        Sources/App/main.swift#run calls Lib/a.swift#open
        Sources/App/main.swift#qualified calls Lib/a.swift#open
        Sources/App/other.swift#blind calls Sources/App/main.swift#run
        Tests/KitTests/t.swift#check calls Lib/a.swift#inner",
    );
    check(
        &[EdgeKind::Imports],
        PACKAGE,
        "Sources/App/main.swift imports Lib/a.swift
        Sources/App/main.swift imports Lib/deep/b.swift
        Tests/KitTests/t.swift imports Lib/a.swift
        Tests/KitTests/t.swift imports Lib/deep/b.swift",
    );
}

#[test]
fn without_a_swift_manifest_folders_stand_for_targets() {
    check_calls(
        "//- App/Views/a.swift
func show() { load(); share(); mock() }
//- App/Models/b.swift
func load() {}
//- Watch/b.swift
func load() {}
//- Shared/c.swift
func share() {}
//- AppTests/t.swift
@testable import App
func mock() { load() }",
        "App/Views/a.swift#show calls App/Models/b.swift#load
        App/Views/a.swift#show calls Shared/c.swift#share?
        AppTests/t.swift#mock calls App/Models/b.swift#load",
    );
}

#[test]
fn swift_overloads_go_by_labels_and_then_by_types() {
    check_calls(
        r#"//- a.swift
struct Cup {}
func fill(with: Int, slowly: Bool = false) {}
func fill(to: Int, done: () -> Void) {}
func add(_ cup: Cup) {}
func add(_ names: String...) {}
func on(_ f: (Int) -> Void) {}
func on(_ f: (Int, Int) -> Void) {}
func a() { fill(with: 1) }
func b() { try fill(to: 1) { } }
func c(cup: Cup) { add(cup) }
func d() { add("x", "y") }
func e() { add(unknown); fill(at: 1) }
func f() { on { x, y in } }"#,
        "a.swift#a calls a.swift#fill
        a.swift#b calls a.swift#fill~2
        a.swift#c calls a.swift#add?
        a.swift#d calls a.swift#add~2
        a.swift#f calls a.swift#on~2?",
    );
}

#[test]
fn swift_initialisers_are_chosen_like_functions() {
    check_calls(
        "//- a.swift
class Base {
    init(size: Int) {}
    convenience init() { self.init(size: 1) }
}
class Pot: Base { init(name: String) { super.init(size: 2) } }
struct Cup { let pot: Pot }
extension Cup { init(pot: String) {} }
extension String { init(_ cup: Cup) {} }
func a() -> Pot { .init(name: x) }
func b(pot: Pot) { Cup(pot: pot) }
func c(cup: Cup) { String(cup) }
func d() { String(unknown) }",
        "a.swift#Base.init~2 calls a.swift#Base.init
        a.swift#Pot.init calls a.swift#Base.init
        a.swift#a calls a.swift#Pot.init?
        a.swift#b calls a.swift#Cup
        a.swift#c calls a.swift#String.init?",
    );
}

const PROTOCOLS: &str = "//- a.swift
protocol Vessel {
    var size: Int { get }
    func pour(into: Int)
    func rinse()
}
class Base { func warm() {} }
class Pot: Base {
    let size = 1
    override func warm() { super.warm(); rinse(); secret() }
}
//- b.swift
extension Vessel { func rinse() { pour(into: size) } }
extension Pot: Vessel {
    func pour(into: Int) {}
    func pour(over: Int) {}
}
private extension Pot { func secret() {} }
func use(vessel: any Vessel) { vessel.rinse() }";

#[test]
fn swift_extensions_add_members_and_conformances() {
    check_hierarchy(
        PROTOCOLS,
        "a.swift#Pot extends a.swift#Base
        a.swift#Pot implements a.swift#Vessel
        a.swift#Pot.size overrides a.swift#Vessel.size
        a.swift#Pot.warm overrides a.swift#Base.warm
        b.swift#Pot.pour overrides a.swift#Vessel.pour
        b.swift#Vessel.rinse overrides a.swift#Vessel.rinse",
    );
    check_calls(
        PROTOCOLS,
        "a.swift#Pot.warm calls a.swift#Base.warm
        a.swift#Pot.warm calls b.swift#Vessel.rinse
        b.swift#Vessel.rinse calls a.swift#Vessel.pour
        b.swift#Vessel.rinse calls a.swift#Vessel.size
        b.swift#use calls a.swift#Vessel.rinse?",
    );
}

#[test]
fn swift_types_pass_through_optionals_patterns_and_closures() {
    check_calls(
        "//- a.swift
class Cup { func fill() -> Int {} }
enum Order { case one(Cup), none }
func visit(limit: Int = 0, body: (Cup) -> Void) {}
func a(cup: Cup?) { if let cup { cup.fill() } }
func b(cups: [String: Cup]) { guard let cup = cups[key] else { return }; cup.fill() }
func c(cups: [Cup]) { for cup in cups { cup.fill() } }
func d(cups: [Cup]) { cups.filter { _ in true }.map { $0.fill() } }
func e() { visit { cup in cup.fill() } }
func f(order: Order) { switch order { case let .one(cup): cup.fill()
    default: break } }
func g(it: Any) { 1 + (it as! Cup).fill() }
func h(cup: Cup?) { cup.map { $0.fill() } }
func i(cup: Cup) { if let cup = unknown { cup.fill() } }",
        "a.swift#a calls a.swift#Cup.fill?
        a.swift#b calls a.swift#Cup.fill?
        a.swift#c calls a.swift#Cup.fill?
        a.swift#d calls a.swift#Cup.fill?
        a.swift#e calls a.swift#visit
        a.swift#e calls a.swift#Cup.fill?
        a.swift#f calls a.swift#Cup.fill?
        a.swift#g calls a.swift#Cup.fill?
        a.swift#h calls a.swift#Cup.fill?",
    );
}

#[test]
fn a_swift_implicit_member_belongs_to_the_expected_type() {
    check_calls(
        "//- a.swift
enum Tea {
    case blend(Size)
    static var usual: Tea { fatalError() }
}
struct Size { static func cups(_ count: Int) -> Size {} }
func brew(slowly: Bool = false, tea: Tea) {}
func a() { brew(tea: .blend(.cups(2))) }
func b() { let teas: [Tea] = [.usual] }
func c(tea: Tea) -> Bool { tea == .usual }",
        "a.swift#a calls a.swift#brew
        a.swift#a calls a.swift#Tea.blend?
        a.swift#a calls a.swift#Size.cups?
        a.swift#b calls a.swift#Tea.usual?
        a.swift#c calls a.swift#Tea.usual?",
    );
}

#[test]
fn a_swift_modifier_applies_after_those_of_swiftui() {
    check_calls(
        "//- a.swift
extension View { func card() -> some View { self } }
struct Page: View {
    var body: some View { Text(title).padding().card() }
}",
        "a.swift#Page.body calls a.swift#View.card?",
    );
}

#[test]
fn a_swift_delegate_may_have_dozens_of_methods_of_one_name() {
    let methods = |body: &str| -> String {
        (0..20)
            .map(|at| format!("func pot(step{at}: Int) {body}\n"))
            .collect()
    };
    let fixture = format!(
        "//- a.swift
protocol Watcher {{ {} }}
extension Watcher {{ {} func pot(extra: Int) {{}} }}
func use(watcher: Watcher) {{ watcher.pot(extra: 1) }}",
        methods(""),
        methods("{}"),
    );
    check_calls(&fixture, "a.swift#use calls a.swift#Watcher.pot~41?");
}
