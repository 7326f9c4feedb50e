//! Java and Kotlin in one repository, and the members that Lombok generates.

use graph::EdgeKind::{Calls, Overrides, References};

use super::{check, check_calls, check_hierarchy};

#[test]
fn kotlin_calls_java_and_reads_its_accessors_as_properties() {
    check_calls(
        r#"//- p/Vault.java
package p;
public class Vault {
    private Key key;
    public void seal() {}
    public void put(int n) {}
    public void put(String s) {}
    public Key getKey() { return key; }
    public void setKey(Key key) {}
    public boolean isOpen() { return true; }
    public java.util.List<Key> spares() { return null; }
    public static Vault of(Key... keys) { return null; }
    public void visit(Visitor visitor) {}
    public interface Visitor { void see(Key key); }
}
//- p/Guard.kt
package p
class Key { fun turn() {} }
class Guard(private val vault: Vault) {
  fun close() { vault.seal() }
  fun text() { vault.put("a") }
  fun read() { vault.key.turn() }
  fun write(key: Key) { vault.key = key }
  fun ask() = vault.isOpen
  fun all() { vault.spares().forEach { it.turn() } }
  fun make() = Vault.of()
  fun look() { vault.visit { it.turn() } }
}"#,
        "p/Guard.kt#Guard.close calls p/Vault.java#Vault.seal?
         p/Guard.kt#Guard.text calls p/Vault.java#Vault.put~2?
         p/Guard.kt#Guard.read calls p/Vault.java#Vault.getKey?
         p/Guard.kt#Guard.read calls p/Guard.kt#Key.turn?
         p/Guard.kt#Guard.write calls p/Vault.java#Vault.setKey?
         p/Guard.kt#Guard.ask calls p/Vault.java#Vault.isOpen?
         p/Guard.kt#Guard.all calls p/Vault.java#Vault.spares?
         p/Guard.kt#Guard.all calls p/Guard.kt#Key.turn?
         p/Guard.kt#Guard.make calls p/Vault.java#Vault.of
         p/Guard.kt#Guard.look calls p/Vault.java#Vault.visit?
         p/Guard.kt#Guard.look calls p/Guard.kt#Key.turn?",
    );
}

#[test]
fn java_calls_kotlin_by_the_names_that_the_compiler_gives() {
    check_calls(
        r#"//- p/tools.kt
package p
class Key(val size: Int) {
  constructor(text: String) : this(1)
  var spare: Key? = null
  fun turn() = apply { }
  fun cut() {}
  companion object {
    fun plain() {}
    @JvmStatic fun shared() {}
  }
}
object Ring { fun hold() {} }
fun Key.polish(times: Int) {}
//- p/more.kt
@file:JvmName("Locks")
package p
@JvmName("lockAll") fun lock() {}
//- q/Use.java
package q;
import p.*;
import static p.Locks.lockAll;
class Use {
    void primary() { new Key(1); }
    void secondary() { new Key("a"); }
    void get(Key key) { key.getSpare().turn().cut(); }
    void set(Key key) { key.setSpare(key); }
    void companion() { Key.Companion.plain(); Key.plain(); }
    void object() { Ring.INSTANCE.hold(); }
    void facade(Key key) { ToolsKt.polish(key, 1); }
    void renamed() { Locks.lockAll(); }
    void imported() { lockAll(); }
    void marked() { Key.shared(); }
}"#,
        "q/Use.java#Use.primary calls p/tools.kt#Key
         q/Use.java#Use.secondary calls p/tools.kt#Key.constructor
         q/Use.java#Use.get calls p/tools.kt#Key.spare?
         q/Use.java#Use.get calls p/tools.kt#Key.turn?
         q/Use.java#Use.get calls p/tools.kt#Key.cut?
         q/Use.java#Use.set calls p/tools.kt#Key.spare?
         q/Use.java#Use.companion calls p/tools.kt#Key.plain
         q/Use.java#Use.object calls p/tools.kt#Ring.hold
         q/Use.java#Use.facade calls p/tools.kt#polish
         q/Use.java#Use.renamed calls p/more.kt#lock
         q/Use.java#Use.imported calls p/more.kt#lock
         q/Use.java#Use.marked calls p/tools.kt#Key.shared",
    );
}

#[test]
fn each_language_extends_and_overrides_the_other() {
    check_hierarchy(
        "//- Base.java
abstract class Base implements Named {
    abstract void put(int n);
    abstract void put(Object any);
    public String getName() { return null; }
    public void rename(int times) {}
}
//- a.kt
interface Named {
  val name: String
  fun rename(times: Int)
}
class Sub : Base() {
  override fun put(n: Int) {}
  override fun put(any: Any) {}
}",
        "Base.java#Base implements a.kt#Named
         Base.java#Base.getName overrides a.kt#Named.name
         Base.java#Base.rename overrides a.kt#Named.rename
         a.kt#Sub extends Base.java#Base
         a.kt#Sub.put overrides Base.java#Base.put
         a.kt#Sub.put~2 overrides Base.java#Base.put~2",
    );
}

#[test]
fn a_lombok_accessor_is_tied_to_its_field_and_has_its_type() {
    check(
        &[Calls, Overrides],
        r#"//- Wallet.java
class Wallet { void debit() {} }
interface Owner { Wallet getWallet(); }
//- User.java
import lombok.*;
@Data class User implements Owner {
    @With Wallet wallet;
    boolean isActive;
    final int id;
    static int count;
    @Getter(AccessLevel.NONE) int secret;
    String nick;
    String getNick() { return nick; }
}
@Getter @Setter @Accessors(fluent = true, prefix = "m") class Fluent { Wallet mWallet; }
//- Use.java
class Use {
    void pay(User u) { u.getWallet().debit(); }
    void flag(User u) { u.isActive(); u.setActive(true); }
    void copy(User u) { u.withWallet(null).getId(); }
    void none(User u) { u.setId(1); u.getCount(); u.getSecret(); }
    void written(User u) { u.getNick(); }
    void fluent(Fluent f) { f.wallet(null).wallet().debit(); }
}
//- use.kt
fun pay(u: User) { u.wallet.debit() }"#,
        "User.java#User.wallet overrides Wallet.java#Owner.getWallet
         Use.java#Use.pay calls User.java#User.wallet?
         Use.java#Use.pay calls Wallet.java#Wallet.debit?
         Use.java#Use.flag calls User.java#User.isActive?
         Use.java#Use.copy calls User.java#User.wallet?
         Use.java#Use.copy calls User.java#User.id?
         Use.java#Use.written calls User.java#User.getNick?
         Use.java#Use.fluent calls User.java#Fluent.mWallet?
         Use.java#Use.fluent calls Wallet.java#Wallet.debit?
         use.kt#pay calls User.java#User.wallet?
         use.kt#pay calls Wallet.java#Wallet.debit?",
    );
}

#[test]
fn lombok_generates_builders_and_constructors() {
    check_calls(
        r#"//- Order.java
import lombok.*;
@Builder class Order {
    int total;
    @Singular java.util.List<String> items;
    void ship() {}
}
@SuperBuilder class Base { int id; }
@SuperBuilder class Sub extends Base { int size; void run() {} }
@Value(staticConstructor = "of") class Point { int x; }
@RequiredArgsConstructor class Service {
    final int port;
    Service(String name) {}
}
class Mail { @Builder Mail(String to) {} void send() {} }
//- Use.java
class Use {
    void build() { Order.builder().total(1).item("a").build().ship(); }
    void inherit() { Sub.builder().id(1).size(2).build().run(); }
    void factory() { Point.of(1).getX(); }
    void generated() { new Service(1); }
    void written() { new Service("a"); }
    void mail() { Mail.builder().to("a").build().send(); }
}"#,
        "Use.java#Use.build calls Order.java#Order
         Use.java#Use.build calls Order.java#Order.total?
         Use.java#Use.build calls Order.java#Order.items?
         Use.java#Use.build calls Order.java#Order.ship?
         Use.java#Use.inherit calls Order.java#Sub
         Use.java#Use.inherit calls Order.java#Base.id?
         Use.java#Use.inherit calls Order.java#Sub.size?
         Use.java#Use.inherit calls Order.java#Sub.run?
         Use.java#Use.factory calls Order.java#Point
         Use.java#Use.factory calls Order.java#Point.x?
         Use.java#Use.generated calls Order.java#Service
         Use.java#Use.written calls Order.java#Service.Service
         Use.java#Use.mail calls Order.java#Mail.Mail
         Use.java#Use.mail calls Order.java#Mail.send?",
    );
}

#[test]
fn annotations_of_other_libraries_generate_nothing() {
    check(
        &[Calls, References],
        "//- User.java
import other.Data;
@Data class User { int age; }
//- Use.java
class Use { void f(User u) { u.getAge(); } }",
        "Use.java#Use.f references User.java#User",
    );
}
