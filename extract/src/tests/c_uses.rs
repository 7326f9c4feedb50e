//! The ways in which C and C++ code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::{check, check_calls};

#[test]
fn a_table_owns_the_functions_that_it_lists() {
    check(
        &[Calls, References],
        "//- a.c
enum { ONE = 1, TWO = ONE + 1 };
static int add(void) { return 0; }
static int (*table[TWO])(void) = { add };
int dispatch(int i) { return table[i](); }",
        "a.c#TWO references a.c#ONE
         a.c#dispatch references a.c#table
         a.c#table references a.c#TWO
         a.c#table references a.c#add",
    );
}

#[test]
fn a_function_pointer_leads_to_what_is_stored_in_it() {
    check(
        &[Calls, Overrides],
        "//- a.c
struct ops { int id; int (*open)(void); };
int named(void) { return 0; }
int ordered(void) { return 0; }
int assigned(void) { return 0; }
int hooked(void) { return 0; }
struct ops one = { .open = named };
struct ops all[] = { { 1, &ordered } };
static int (*hook)(void) = hooked;
void set(struct ops *o) { o->open = assigned; }
int mount(struct ops *o) { return (*o->open)() + hook(); }",
        "a.c#assigned overrides a.c#ops.open?
         a.c#hooked overrides a.c#hook?
         a.c#mount calls a.c#hook
         a.c#mount calls a.c#ops.open?
         a.c#named overrides a.c#ops.open?
         a.c#ordered overrides a.c#ops.open?",
    );
}

#[test]
fn a_macro_owns_what_its_body_uses() {
    check(
        &[Calls, References],
        r#"//- a.c
int level;
void emit(const char *s) {}
void quoted(void) {}
void f(void) {}
#define WARN(f) do { if (level) emit("quoted()"); f(); } while (0)
void job(void) { WARN(0); }"#,
        "a.c#WARN calls a.c#emit
         a.c#WARN references a.c#level?
         a.c#job calls a.c#WARN",
    );
}

#[test]
fn each_build_of_a_function_gets_its_callers() {
    check_calls(
        "//- src/a.cpp
#ifdef _WIN32
void shut(void *handle) {}
#else
void shut(int handle) {}
#endif
void lock() {}
void use() { shut(1); lock(); }
//- src/win/lock.cpp
void lock() {}",
        "src/a.cpp#use calls src/a.cpp#lock
         src/a.cpp#use calls src/a.cpp#shut?
         src/a.cpp#use calls src/a.cpp#shut~2
         src/a.cpp#use calls src/win/lock.cpp#lock?",
    );
}

#[test]
fn constructors_and_destructors_run_however_a_value_is_made() {
    check_calls(
        "//- a.cpp
struct Conn { Conn() {} Conn(int port) {} };
struct Guard { ~Guard() {} };
struct Pool : Conn { Pool() {} Pool(int n) : Conn(n) {} };
struct Owner { Conn conn; Conn *spare; Owner() : conn(1), spare(nullptr) {} };
void plain() { Conn c; }
void round(int port) { Conn c(port); }
void braces() { Conn c{1}; }
void smart() { auto c = std::make_unique<Conn>(1); }
void pointer() { Conn *c; }
void scope() { Guard g; }",
        "a.cpp#Owner calls a.cpp#Conn.Conn?
         a.cpp#Owner.Owner calls a.cpp#Conn.Conn~2?
         a.cpp#Pool.Pool calls a.cpp#Conn.Conn?
         a.cpp#Pool.Pool~2 calls a.cpp#Conn.Conn~2?
         a.cpp#braces calls a.cpp#Conn.Conn~2?
         a.cpp#plain calls a.cpp#Conn.Conn?
         a.cpp#round calls a.cpp#Conn.Conn~2?
         a.cpp#scope calls a.cpp#Guard.-Guard?
         a.cpp#smart calls a.cpp#Conn.Conn~2?",
    );
}

#[test]
fn operators_are_called_on_objects_and_not_on_pointers() {
    check_calls(
        "//- a.cpp
struct Money {
  Money operator+(const Money& o) const { return o; }
  int operator()(int n) const { return n; }
  int operator[](int n) const { return n; }
  Money begin() const { return *this; }
  friend bool operator<(Money a, Money b) { return true; }
};
bool operator==(const Money& a, const Money& b) { return true; }
void sum(Money a) { a + a; }
void call(Money a) { a(3); }
void index(Money a) { a[3]; }
void compare(Money a) { a == a; a < a; }
void loop(Money a) { for (int n : a) {} }
void pointers(Money *a, int n) { a + 1; a[0]; a == a; n == 1; }",
        "a.cpp#call calls a.cpp#Money.operator()?
         a.cpp#compare calls a.cpp#Money.operator<?
         a.cpp#compare calls a.cpp#operator==?
         a.cpp#index calls a.cpp#Money.operator[]?
         a.cpp#loop calls a.cpp#Money.begin?
         a.cpp#sum calls a.cpp#Money.operator+?",
    );
}

#[test]
fn a_test_runs_its_fixture() {
    check_calls(
        "//- a.cc
class Fix { void SetUp() {} void Help() {} };
TEST_F(Fix, Works) { Help(); }",
        "a.cc#Fix.Works calls a.cc#Fix.Help
         a.cc#Fix.Works calls a.cc#Fix.SetUp?",
    );
}

#[test]
fn an_overload_does_not_hide_its_twin_in_another_branch() {
    check_calls(
        "//- a.cpp
#ifdef WIDE
void put(long n) {}
#else
void put(int n) {}
#endif
void put(double n) {}
void use() { put(1); }",
        "a.cpp#use calls a.cpp#put?
         a.cpp#use calls a.cpp#put~2",
    );
}
