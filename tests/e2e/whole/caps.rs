//! A cap that is hit shows in the answers that it bears on, and in `status`.

use super::gap_kinds;
use crate::support::{Repo, assert_contains, column};

fn repeated(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

/// In the file at `path`, the cap on `what` hides a use of `hidden`. Nothing hides one of `other`.
#[track_caller]
fn assert_is_not_silent(path: &str, text: &str, what: &str) {
    let repo = Repo::new("//- other.py\ndef other(): pass\n");
    repo.write(path, text);
    let gaps = gap_kinds(&repo.ask("references hidden"));
    assert!(gaps.contains(&"limit".to_owned()), "{what}: {gaps:?}");
    assert_eq!(gap_kinds(&repo.ask("callers other")), [""; 0]);

    let status = repo.ask("status");
    let limits = status["data"]["limits"].as_array().unwrap();
    let hit = limits
        .iter()
        .find(|hit| hit["limit"].as_str().unwrap().contains(what));
    let hit = hit.unwrap_or_else(|| panic!("no limit of {what}"));
    assert_eq!(hit["files"][0], path);
    assert_contains(repo.text("status --human"), what);

    repo.write(path, "");
    assert_eq!(gap_kinds(&repo.ask("references hidden")), [""; 0]);
    assert_eq!(
        column(&repo.ask("status")["data"]["limits"], "limit"),
        [""; 0]
    );
}

#[test]
fn text_that_a_cap_cuts_out_is_a_gap_for_its_names() {
    let nested = format!("{}hidden(){}", "[".repeat(1600), "]".repeat(1600));
    let text = format!("function hidden() {{}}\nfunction f() {{ {nested} }}\n");
    assert_is_not_silent("a.js", &text, "nested syntax");

    let nested = format!("{}hidden(){}", "m!(".repeat(10), ")".repeat(10));
    let text = format!("fn hidden() {{}}\nfn f() {{ {nested}; }}\n");
    assert_is_not_silent("a.rs", &text, "macro calls");

    let constants = repeated(1000, |n| format!("#define C{n} {n}\n"));
    assert_is_not_silent(
        "a.h",
        &format!("{constants}#define hidden 1\n"),
        "macro constants",
    );
}

#[test]
fn a_meaning_that_a_cap_cuts_off_is_a_gap_for_its_use() {
    let branches = repeated(9, |n| format!("    if k == {n}: x = A()\n"));
    let text =
        format!("class A:\n    def hidden(self): pass\ndef f(k):\n{branches}    x.hidden()\n");
    assert_is_not_silent("a.py", &text, "values of one list");

    let imports = repeated(70, |n| format!("import p{n}.*;\n"));
    let text = format!("{imports}class A {{ void f() {{ hidden(); }} }}\n");
    assert_is_not_silent("A.java", &text, "wildcard imports");

    let wrappers = repeated(8, |n| {
        format!(
            "struct W{n};\nimpl std::ops::Deref for W{n} {{ type Target = W{}; }}\n",
            n + 1
        )
    });
    let text = format!(
        "{wrappers}struct W8;\nimpl W8 {{ fn hidden(&self) {{}} }}\nfn f(w: W0) {{ w.hidden(); }}\n"
    );
    assert_is_not_silent("a.rs", &text, "`Deref` impls");
}

#[test]
fn a_definition_that_a_cap_cuts_out_is_a_gap_for_symbols() {
    let constants = repeated(1001, |n| format!("#define C_{n}_END {n}\n"));
    let repo = Repo::new(&format!("//- a.h\n{constants}"));
    assert_eq!(gap_kinds(&repo.ask("symbols C_1000_END")), ["limit"]);
    assert_eq!(gap_kinds(&repo.ask("symbols C_999_END")), [""; 0]);
}

#[test]
fn every_line_of_a_large_barrel_is_followed_and_an_edit_links_few_files() {
    let lines = repeated(1100, |n| format!("export * from './m{n}';\n"));
    let modules = repeated(1100, |n| {
        format!("//- m{n}.ts\nexport function f{n}() {{}}\n")
    });
    let repo = Repo::new(&format!(
        "//- index.ts\n{lines}{modules}//- user.ts
import {{ f1099 }} from './index';
function user() {{ f1099(); }}
//- late.ts
import {{ added }} from './index';
function late() {{ added(); }}
"
    ));
    assert_eq!(repo.names("callers f1099"), ["user"]);

    repo.write(
        "m7.ts",
        "export function f7() {}\nexport function added() {}\n",
    );
    assert_eq!(repo.names("callers added"), ["late"]);
    repo.write("m8.ts", "export const f8 = 1;\nexport function more() {}\n");
    let answer = repo.ask("callers more");
    assert_eq!(answer["freshness"]["code"]["work"]["linked_files"], 1);

    // The line that now leads to the name doesn't name its file.
    repo.write("m1099.ts", "export * from './moved';\n");
    repo.write("moved.ts", "export function f1099() {}\n");
    assert_eq!(repo.names("callers moved.ts:f1099"), ["user"]);
    repo.assert_equals_rebuild("code");
}

#[test]
fn the_index_of_names_follows_edits() {
    let many = repeated(100, |n| format!("def Größe_{n}_x(): pass\n"));
    let repo = Repo::new(&format!("//- a.py\n{many}//- b.py\ndef ab(): pass\n"));
    assert_eq!(repo.names("symbols RÖßE_99"), ["Größe_99_x"]);
    assert_eq!(repo.names("symbols b"), ["ab"]);
    repo.write("a.py", "def größe_99(): pass\n");
    repo.sh("rm b.py");
    assert_eq!(repo.names("symbols röße"), ["größe_99"]);
    assert_eq!(repo.names("symbols b"), [""; 0]);
}
