//! C and C++ that only parses once its macros and directives are dealt with.

use graph::EdgeKind::{Calls, References};

use super::{Project, check, check_calls, check_symbols};
use crate::Extractor;

/// Expects that all of `fixture` is read, and that its symbols have these `ids`.
#[track_caller]
fn check_ids(fixture: &str, ids: &str) {
    let project = Project::new(fixture);
    let found: Vec<_> = project.symbols().iter().map(|it| &*it.id.symbol).collect();
    assert_eq!(found.join(" "), ids);
    assert!(project.0.iter().all(|(_, file)| !file.is_partial));
}

#[test]
fn macros_after_a_name_are_not_the_name() {
    check_ids(
        "//- a.cc
class Pool {
  void Lock() LOCKS_EXCLUDED(mu_) {}
  void clear() NOEXCEPT {}
  Set* const v_ GUARDED_BY(mu_);
  DWORD counts_[2] GUARDED_BY(mu_);
  bool OK() const REQUIRES(mu_) { return true; }
};",
        "Pool Pool.Lock Pool.clear Pool.v_ Pool.counts_ Pool.OK",
    );
}

#[test]
fn macros_before_a_name_are_not_its_type() {
    check_ids(
        "//- a.c
API int plain(IN int n, char __user *p UNUSED) { return n; }
static av_cold int cold(void) { return 0; }
BOOL WINAPI window(HANDLE h) { return 0; }
PUBLIC(char *) wrapped_type(void) { return 0; }
UNUSED(static int wrapped(int x)) { return x; }
int old OF((int));
int cast(void *f) { return ((size (*)(int))f)(apply(+, 1, 2)); }
struct packed { int n; } PACKED one;
//- b.cpp
LIB_BEGIN_NAMESPACE
class LIB_API Window final {
  Q_OBJECT
public slots:
  CONSTEXPR Window() {}
  MOCK_METHOD(int, Size, (), (const));
};
INLINE Window::~Window() {}
template <typename T, ENABLE_IF(sizeof(T) > 1)> CONSTEXPR T twice(T n = {}) { return n; }
LIB_END_NAMESPACE",
        "plain cold window wrapped_type wrapped cast packed packed.n one \
         Window Window.Window Window.-Window twice",
    );
}

#[test]
fn a_comment_above_a_macro_documents_the_definition() {
    check_symbols(
        "//- a.c
// Opens it.
API int open_it(void) { return 0; }",
        "2-2 function open_it | int open_it(void) | Opens it.",
    );
}

#[test]
fn a_brace_may_open_under_one_directive_and_close_under_another() {
    check_ids(
        "//- a.c
void guarded(int n) {
#ifdef CHECKS
  if (n) {
#endif
    n++;
#ifdef CHECKS
  }
#endif
}
int
#ifdef OLD_STYLE
headed(n) int n;
#else
headed(int n)
#endif
{ return n; }
int table[] =
#if SMALL
  { 1 };
#else
  { 1, 2 };
#endif
void after(void) {}",
        "guarded headed table after",
    );
}

#[test]
fn what_the_grammar_is_not_shown_still_has_its_edges() {
    check(
        &[Calls, References],
        "//- a.c
#define EACH(item) for (;;)
struct node { int n; };
int wide(void) { return 0; }
int narrow(void) { return 0; }
int first(void) { return 0; }
void run(va_list list) {
#ifdef WIDE
  if (wide()) {
#else
  if (narrow()) {
#endif
    EACH(first()) { va_arg(list, struct node *); }
  }
}",
        "a.c#run calls a.c#EACH
         a.c#run calls a.c#first
         a.c#run calls a.c#narrow
         a.c#run calls a.c#wide
         a.c#run references a.c#node",
    );
}

#[test]
fn an_edit_of_a_hidden_branch_changes_its_function() {
    let digest = |name: &str| {
        let text = format!("void f() {{\n#if A\nif ({name}) {{\n#else\n{{\n#endif\n}} }}");
        let (_, digests) = Extractor::default()
            .extract_to_compare("a.c", &text)
            .unwrap();
        digests.symbols[0].code
    };
    assert_ne!(digest("one"), digest("two"));
}

#[test]
fn a_macro_that_defines_a_function_is_named_by_its_arguments() {
    check_ids(
        r#"//- a.cc
TEST(Suite, Name) {}
TEST_CASE("adds up", "[sum]") {}
//- b.c
TEST_IMPL(timer) { return 0; }
PHP_FUNCTION(count) {}"#,
        "Suite.Name adds up timer PHP_FUNCTION.count",
    );
}

#[test]
fn the_name_of_a_test_has_its_suite() {
    let project = Project::new("//- a.cc\nTEST_F(Fix, Works) {}");
    assert_eq!(&*project.symbols()[0].name, "Fix.Works");
}

#[test]
fn a_test_is_a_method_of_its_fixture() {
    check_calls(
        "//- a.cc
class Fix : public testing::Test { void Help(); };
void Fix::Help() {}
TEST_F(Fix, Works) { Help(); }",
        "a.cc#Fix.Works calls a.cc#Fix.Help",
    );
}

#[test]
fn a_namespace_that_a_macro_opens_can_be_named() {
    check_calls(
        "//- lib.hpp
#define LIB_BEGIN namespace lib {
LIB_BEGIN

void print() {}
//- a.cpp
void run() { lib::print(); }",
        "a.cpp#run calls lib.hpp#print",
    );
}

#[test]
fn modules_kernels_and_fragments_are_read() {
    check_calls(
        "//- clip.cppm
export module clip;
import other;
export int clip(int v) { return v; }
//- clip.inl
inline int twice(int v) { return clip(clip(v)); }
//- run.cu
__global__ void kernel() {}
void launch() { kernel<<<1, 2>>>(); }
//- page.phtml
<?php function title() {} ?><h1><?= title() ?></h1>",
        "clip.inl#twice calls clip.cppm#clip
         page.phtml calls page.phtml#title
         run.cu#launch calls run.cu#kernel",
    );
}

#[test]
fn no_cut_of_a_file_causes_a_panic() {
    let text = "#if A /* é */\n#define B(x) /* a\n */ #x \\\r\n'\n#else\nTEST(a, \"é\\é\") { R\"x(é)x\"; 1'0;
        T t(f(x)); k<<<1>>>(); EACH(a) }\n#endif\nclass API C : D { C() : a{1} {} operator int(); } P;
        template <class T, E(1)> W(int f(int)) {} export { a::~a() X((1)); }";
    let cuts = text.char_indices().map(|(at, _)| text.split_at(at));
    for part in cuts.flat_map(<[&str; 2]>::from) {
        for path in ["a.c", "a.cpp"] {
            assert!(
                Extractor::default()
                    .extract_to_compare(path, part)
                    .is_some()
            );
        }
    }
}
