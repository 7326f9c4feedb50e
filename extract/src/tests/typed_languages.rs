//! Go, Java, C, C++ and C#.

use super::{check_calls, check_hierarchy};

const GO: &str = "//- go.mod
module example.com/shop
//- net/client.go
package net
type Client struct{}
func (c *Client) Ping() {}
type Pinger interface { Ping() }
type Closer interface { Ping(); Close() }
//- app/server.go
package app
import \"example.com/shop/net\"
type Server struct { c *net.Client }
type Proxy struct { net.Client }
func (s *Server) Check() { s.c.Ping() }
//- app/run.go
package app
import wire \"example.com/shop/net\"
func open() (*Server, error) { return nil, nil }
func run() { s, _ := open(); s.Check() }
func embedded(p Proxy) { p.Ping() }
func ranged(all []wire.Pinger) { for _, p := range all { p.Ping() } }
func hidden(run func()) { run() }";

#[test]
fn go_calls_follow_fields_embedding_and_packages() {
    check_calls(
        GO,
        "app/server.go#Server.Check calls net/client.go#Client.Ping?
         app/run.go#run calls app/run.go#open
         app/run.go#run calls app/server.go#Server.Check?
         app/run.go#embedded calls net/client.go#Client.Ping?
         app/run.go#ranged calls net/client.go#Pinger.Ping?",
    );
}

#[test]
fn a_go_type_satisfies_the_interfaces_whose_methods_it_all_has() {
    check_hierarchy(
        &GO[..GO.find("//- app").unwrap()],
        "net/client.go#Client implements net/client.go#Pinger?
         net/client.go#Client.Ping overrides net/client.go#Pinger.Ping?",
    );
}

#[test]
fn java_overloads_are_told_apart_by_their_arguments() {
    check_calls(
        "//- t/Text.java
package t;
public class Text {
  static void pad(int n) { pad(n, 0); }
  static void pad(int n, int fill) {}
  static void pad(String s) {}
  void trim() {}
}
//- u/Use.java
package u;
import java.util.List;
import t.Text;
class Use extends Text {
  void named(String s) { Text.pad(s); }
  void listed(List<Text> all) { all.get(0).trim(); }
  void inherited() { trim(); }
}",
        "t/Text.java#Text.pad calls t/Text.java#Text.pad~2
         u/Use.java#Use.named calls t/Text.java#Text.pad~3
         u/Use.java#Use.listed calls t/Text.java#Text.trim?
         u/Use.java#Use.inherited calls t/Text.java#Text.trim",
    );
}

#[test]
fn a_c_call_ends_at_the_body_that_the_linker_would_choose() {
    check_calls(
        "//- beep.h
void beep(void);
//- quiet.c
static void beep(void) {}
void hush(void) { beep(); }
//- loud.c
#include \"beep.h\"
void beep(void) {}
//- main.c
#include \"beep.h\"
int main(void) { beep(); }",
        "quiet.c#hush calls quiet.c#beep
         main.c#main calls loud.c#beep",
    );
}

#[test]
fn cpp_calls_follow_namespaces_pointers_and_bodies_outside_their_class() {
    check_calls(
        "//- pot.hpp
namespace tea { class Pot { public: void pour(); void pour(int cups); void tilt() {} }; }
//- pot.cpp
#include \"pot.hpp\"
namespace tea {
void Pot::pour() { tilt(); }
void Pot::pour(int cups) { pour(); }
}
//- main.cpp
#include \"pot.hpp\"
void serve(std::unique_ptr<tea::Pot> pot) { pot->pour(2); }",
        "pot.cpp#Pot.pour calls pot.hpp#Pot.tilt
         pot.cpp#Pot.pour~2 calls pot.cpp#Pot.pour
         main.cpp#serve calls pot.cpp#Pot.pour~2?",
    );
}

#[test]
fn csharp_calls_follow_usings_properties_and_partial_classes() {
    check_calls(
        "//- Pot.cs
namespace Tea;
public partial class Pot { public void Pour() { Tilt(); } public void Pour(int cups) {} }
//- Pot.Parts.cs
namespace Tea;
public partial class Pot { void Tilt() {} }
//- Cafe.cs
using Tea;
class Cafe {
  List<Pot> Pots { get; }
  void Serve() { foreach (var pot in Pots) pot.Pour(2); }
}",
        "Pot.cs#Pot.Pour calls Pot.Parts.cs#Pot.Tilt
         Cafe.cs#Cafe.Serve calls Cafe.cs#Cafe.Pots
         Cafe.cs#Cafe.Serve calls Pot.cs#Pot.Pour~2?",
    );
}

#[test]
fn macros_that_annotate_a_declaration_do_not_hide_it() {
    check_calls(
        "//- pot.hpp
class TEA_API Pot final { public: void pour() {} };
void serve(Pot *pot) { pot->pour(); }
//- boot.c
static __always_inline int copy(char __user *to) { return 0; }
static int __init start(void) { return copy(0); }",
        "pot.hpp#serve calls pot.hpp#Pot.pour?
         boot.c#start calls boot.c#copy",
    );
}
