//! What an answer says that it may lack, and that it says so only where that bears on the question.

use super::gap_kinds;
use crate::support::{Repo, SHOP, assert_contains, column};

#[test]
fn an_answer_that_lacks_nothing_has_no_gap() {
    let repo = Repo::new(&format!(
        "{SHOP}//- page.html\n<p>taxes</p>\n//- notes.md\ntax\n"
    ));
    for question in [
        "callers tax",
        "callees bill",
        "references tax",
        "impact tax",
        "importers lib.py",
    ] {
        assert_eq!(gap_kinds(&repo.ask(question)), [""; 0], "{question}");
    }
}

#[test]
fn a_call_between_scala_and_java_is_a_gap() {
    let repo = Repo::new(
        "//- V.java
package p;
public class V { public void seal() {} void go(G g) { g.close(); } }
//- G.scala
package p
class G(v: V) { def close(): Unit = v.seal() }
",
    );
    for (callee, caller) in [("seal", "G.scala#G.close"), ("close", "V.java#V.go")] {
        let answer = repo.ask(&format!("callers {callee}"));
        assert_eq!(gap_kinds(&answer), ["unresolved"]);
        assert_eq!(column(&answer["data"]["unresolved"], "caller"), [caller]);
    }
}

#[test]
fn an_unresolved_use_is_a_gap_whether_it_is_called_or_not() {
    let repo = Repo::new(
        "//- a.py
import shutil
class Kettle:
    def copy(self): pass
def call(k): k.copy()
def read(k): return k.copy
def outside(): shutil.copy(1, 2)
//- b.js
function other(k) { k.copy(); }
",
    );
    for command in ["callers", "references", "impact"] {
        let answer = repo.ask(&format!("{command} Kettle.copy"));
        assert_eq!(gap_kinds(&answer), ["unresolved"]);
        assert_eq!(answer["gaps"][0]["count"], 2);
        assert_eq!(
            column(&answer["data"]["unresolved"], "caller"),
            ["a.py#call", "a.py#read"]
        );
    }
    assert_eq!(gap_kinds(&repo.ask("callees call")), ["unresolved"]);
    assert_eq!(
        gap_kinds(&repo.ask("path call Kettle.copy")),
        ["unresolved"]
    );
    let text = repo.text("callers Kettle.copy --human");
    assert!(
        text.lines()
            .last()
            .unwrap()
            .starts_with("[gap: unresolved] 2 uses")
    );
}

#[test]
fn a_call_of_an_outside_bases_method_is_no_use_of_a_namesake() {
    let repo = Repo::new(
        "//- a.py
import outside
class Kettle:
    def __init__(self): pass
class Lid(outside.Lid):
    def __init__(self): super().__init__()
",
    );
    assert!(gap_kinds(&repo.ask("callers Kettle.__init__")).is_empty());
}

#[test]
fn a_template_with_the_name_is_a_gap_that_stays_fresh() {
    let repo = Repo::new(SHOP);
    assert!(gap_kinds(&repo.ask("callers tax")).is_empty());

    repo.write("views/bill.html.erb", "<h1>Bill</h1>\r\n<%= tax(3) %>\r\n");
    let answer = repo.ask("callers tax");
    assert_eq!(gap_kinds(&answer), ["unread"]);
    let unread = &answer["data"]["unread"][0];
    assert_eq!(unread["path"], "views/bill.html.erb");
    assert_eq!(unread["line"], 2);
    assert_eq!(unread["text"], "<%= tax(3) %>");
    assert_eq!(unread["reason"], "ERB files are not parsed");
    assert!(gap_kinds(&repo.ask("callers bill")).is_empty());
    assert!(gap_kinds(&repo.ask("callers tax --path *.py")).is_empty());

    repo.write("views/bill.html.erb", "<h1>Bill</h1>\n");
    assert!(gap_kinds(&repo.ask("callers tax")).is_empty());
}

#[test]
fn a_file_that_is_too_large_or_is_parsed_in_part_is_a_gap_if_it_has_the_name() {
    let repo = Repo::indexed(SHOP).with("INTEL_QUERY_MAX_FILE_SIZE", "1000");
    repo.ask("refresh");
    repo.write("big.py", format!("{}tax(1)\n", "x = 1\n".repeat(500)));
    repo.write("broken.py", "x = ] tax 1 $ ?\n");
    repo.write("nul.py", "tax(1)\0");
    for _ in 0..2 {
        let answer = repo.ask("callers tax");
        assert_eq!(
            column(&answer["data"]["unread"], "path"),
            ["big.py", "broken.py", "nul.py"]
        );
        assert_eq!(answer["data"]["unread"][0]["line"], 501);
    }
    assert!(gap_kinds(&repo.ask("callers bill")).is_empty());
    repo.sh("rm big.py broken.py nul.py");
    assert!(gap_kinds(&repo.ask("callers tax")).is_empty());
}

#[test]
fn a_cap_that_drops_a_meaning_is_a_gap() {
    let classes = (0..12).map(|n| format!("class C{n}:\n    def run(self): pass\n"));
    let values = Vec::from_iter((0..12).map(|n| format!("C{n}()"))).join(", ");
    let classes: String = classes.collect();
    let repo = Repo::new(&format!(
        "//- a.py\n{classes}def each():\n    for c in [{values}]: c.run()\n"
    ));
    assert_eq!(repo.names("callers C1.run"), ["each"]);
    let answer = repo.ask("callers C11.run");
    assert_eq!(answer["data"]["total"], 0);
    assert_eq!(gap_kinds(&answer), ["limit"]);
}

#[test]
fn an_import_that_finds_no_module_may_mean_a_file_of_its_name() {
    let repo = Repo::new(
        "//- src/tax.ts
export function tax() {}
//- src/app.ts
import { tax } from '@/tax';
export function bill() { tax(); }
",
    );
    assert_eq!(gap_kinds(&repo.ask("importers src/tax.ts")), ["unresolved"]);
    assert_eq!(gap_kinds(&repo.ask("callers tax.ts:tax")), ["unresolved"]);
}

#[test]
fn a_sparse_checkout_and_a_missing_blob_are_gaps_of_history() {
    let repo = Repo::new(&format!(
        "{SHOP}//- far/use.py\nfrom lib import tax\ntax(2)\n"
    ));
    repo.sh("git sparse-checkout set near");
    let answer = repo.ask("callers tax");
    assert_eq!(gap_kinds(&answer), ["history"]);
    assert_contains(answer["gaps"].to_string(), "sparse-checkout disable");
    repo.sh("git sparse-checkout disable");
    assert!(gap_kinds(&repo.ask("callers tax")).is_empty());

    repo.sh("rm -f .git/objects/$(git rev-parse HEAD:lib.py | sed 's|..|&/|')");
    repo.write("lib.py", "def tax(amount):\n    return 0\n");
    assert_eq!(gap_kinds(&repo.ask("impact --diff")), ["history"]);
}
