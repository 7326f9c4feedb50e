//! Which definition a name means in C and C++, and which overload a call.

use graph::EdgeKind::{Calls, Overrides};

use super::{Project, check, check_calls};
use crate::Linker;

#[test]
fn a_type_of_another_source_file_does_not_hide_the_included_one() {
    check_calls(
        "//- include/table.h
class Table { public: void Get() {} };
//- db/other.cc
class Table { public: void Get(); };
void Table::Get() {}
//- db/use.cc
#include \"table.h\"
void use(Table *table) { table->Get(); }",
        "db/use.cc#use calls include/table.h#Table.Get?",
    );
}

#[test]
fn a_name_with_arguments_is_an_object() {
    check_calls(
        "//- a.cc
struct Ev { void Emit() {} };
int id(int n) { return n; }
void plain(int name) { Ev e(name); e.Emit(); }
void nested(int name) { Ev e(id(name)); e.Emit(); }
void tested(Ev *given) { if (auto *e = given) e->Emit(); }",
        "a.cc#nested calls a.cc#Ev.Emit?
         a.cc#nested calls a.cc#id
         a.cc#plain calls a.cc#Ev.Emit?
         a.cc#tested calls a.cc#Ev.Emit?",
    );
}

#[test]
fn the_receiver_chooses_between_a_method_and_its_const_twin() {
    check_calls(
        "//- a.cc
struct List {
  int begin() { return 0; }
  int begin() const { return 0; }
  void peek() const { begin(); }
  void poke() { begin(); }
};
struct Owner {
  List list;
  List *shared;
  void by_value() const { list.begin(); }
  void by_pointer() const { shared->begin(); }
};
void read(const List &list) { list.begin(); }
void write(List *list) { list->begin(); }",
        "a.cc#List.peek calls a.cc#List.begin~2
         a.cc#List.poke calls a.cc#List.begin
         a.cc#Owner.by_pointer calls a.cc#List.begin?
         a.cc#Owner.by_value calls a.cc#List.begin~2?
         a.cc#read calls a.cc#List.begin~2?
         a.cc#write calls a.cc#List.begin?",
    );
}

#[test]
fn overloads_are_chosen_by_conversions_pointers_and_defaults() {
    check_calls(
        r#"//- a.cc
struct Slice { Slice(const char *text) {} };
struct Row {};
void put(Slice key) {}
void put(Row &row) {}
void put(Row *row) {}
void put(long n, int base = 10) {}
void text() { put("a"); }
void object(Row *row) { put(*row); }
void pointer(Row row) { put(&row); }
void number() { put(1); }"#,
        "a.cc#number calls a.cc#put~4
         a.cc#object calls a.cc#put~2
         a.cc#pointer calls a.cc#put~3
         a.cc#text calls a.cc#put",
    );
}

#[test]
fn a_replacement_of_the_c_library_serves_only_those_that_include_it() {
    check_calls(
        "//- compat.h
int snprintf(char *out, size_t size, const char *format, ...);
//- compat.c
#ifdef _WIN32
int snprintf(char *out, size_t size, const char *format, ...) { return 0; }
#endif
//- plain.c
#include <stdio.h>
void plain(char *out) { snprintf(out, 1, \"\"); }
//- all.h
#include \"compat.h\"
//- ported.c
#include \"all.h\"
void ported(char *out) { snprintf(out, 1, \"\"); }",
        "ported.c#ported calls compat.c#snprintf?",
    );
}

#[test]
fn an_included_source_file_brings_its_static_functions() {
    check_calls(
        "//- dict.c
static void find(void) {}
//- user.c
#include \"dict.c\"
void user(void) { find(); }
//- stranger.c
void stranger(void) { find(); }",
        "user.c#user calls dict.c#find",
    );
}

#[test]
fn a_function_is_found_in_each_way_that_namespaces_allow() {
    check_calls(
        "//- db.hpp
namespace db { struct Options {}; inline namespace v1 { void open() {} } }
namespace store = db;
//- db.cpp
namespace db { void repair(Options options) {} namespace { void own() {} } }
void db::close() { open(); }
void qualified() { db::own(); }
//- use.cpp
void by_argument(db::Options options) { repair(options); }
void by_alias() { store::close(); }",
        "db.cpp#db.close calls db.hpp#open
         db.cpp#qualified calls db.cpp#own
         use.cpp#by_alias calls db.cpp#db.close
         use.cpp#by_argument calls db.cpp#repair?",
    );
}

#[test]
fn a_nested_class_may_be_defined_outside_its_class() {
    check_calls(
        "//- a.hpp
class Parser { class State; static void fail() {} };
//- a.cpp
class Parser::State { void push(); void pop() { fail(); } };
void Parser::State::push() { pop(); }",
        "a.cpp#State.pop calls a.hpp#Parser.fail
         a.cpp#State.push calls a.cpp#State.pop",
    );
}

#[test]
fn items_have_their_types_in_arrays_and_loops() {
    check_calls(
        "//- a.cpp
struct Slice { char operator[](int at) {} int size() {} };
void indexed(Slice *keys) { keys[0].size(); }
void looped(std::map<int, Slice> keys) { for (auto &entry : keys) entry.second.size(); }",
        "a.cpp#indexed calls a.cpp#Slice.size?
         a.cpp#looped calls a.cpp#Slice.size?",
    );
}

#[test]
fn a_specialisation_overrides_its_template() {
    check(
        &[Calls, Overrides],
        "//- a.cpp
template <class T> int bits() { return 0; }
template <> int bits<long>() { return 64; }
void use() { bits<int>(); }",
        "a.cpp#bits~2 overrides a.cpp#bits?
         a.cpp#use calls a.cpp#bits",
    );
}

#[test]
fn a_va_list_is_given_only_where_one_is_wanted() {
    check_calls(
        r#"//- a.cpp
void warn(const char *format, va_list rest) {}
void warn(const char *format, ...) { va_list rest; warn(format, rest); }
void use() { warn("%s", outside()); }"#,
        "a.cpp#use calls a.cpp#warn~2
         a.cpp#warn~2 calls a.cpp#warn",
    );
}

#[test]
fn an_iterator_leads_to_the_items_of_its_container() {
    check_calls(
        "//- a.h
struct Node { explicit Node(int n); void Touch() {} };
//- a.cpp
using namespace std;
void all(vector<Node *>::iterator at) { (*at)->Touch(); }",
        "a.cpp#all calls a.h#Node.Touch?",
    );
}

#[test]
fn a_twin_belongs_to_another_build_if_no_file_defines_its_macro() {
    let twins = "//- a.c
#ifdef FAST
void sort(void) {}
#else
void sort(void) {}
#endif
void use(void) { sort(); }
";
    assert_eq!(other_builds(twins), ["a.c#sort"]);
    assert!(other_builds(&format!("{twins}//- config.h\n#define FAST\n")).is_empty());
}

/// The targets of the first file's edges that belong to another build.
fn other_builds(fixture: &str) -> Vec<String> {
    let project = Project::new(fixture);
    let table = project.table();
    let (path, file) = &project.0[0];
    let linked = Linker::new(&table).link_in_full(path, &file.source.as_ref().unwrap().facts);
    linked
        .details
        .other_builds
        .iter()
        .map(ToString::to_string)
        .collect()
}

#[test]
fn each_of_two_included_back_ends_gets_the_call() {
    check_calls(
        "//- epoll.c
static void wait_for(void) {}
//- select.c
static void wait_for(void) {}
//- loop.c
#ifdef EPOLL
#include \"epoll.c\"
#else
#include \"select.c\"
#endif
void run(void) { wait_for(); }",
        "loop.c#run calls epoll.c#wait_for?
         loop.c#run calls select.c#wait_for?",
    );
}
