//! What a package says of a section's open work, and what it gives up under a budget.

use std::fs;

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::plans::billing;
use crate::support::{Repo, assert_contains, column, refusal};

const STORE: &str = r#"//- cart.py
class Cart:
    def total(self):
        return 1
    def clear(self):
        pass
def load_cart():
    return Cart()
def legacy():
    pass
//- order.py
class Order:
    def total(self):
        return 2
def render():
    pass
//- page.py
from cart import load_cart
def render():
    return load_cart()
//- tests/test_cart.py
from cart import load_cart
def test_load(): load_cart()
//- plans/store/index.md
# Store
"#;

fn store(section: &str) -> Repo {
    Repo::new(&format!(
        "{STORE}//- plans/store/section-01-a.md\n{section}"
    ))
}

fn package(repo: &Repo, arguments: &str) -> Value {
    repo.ask(&format!("package {arguments}"))["data"]["package"].clone()
}

#[test]
fn open_items_are_whole_and_finished_work_gets_a_line() {
    let long = "word ".repeat(200);
    let repo = store(&format!(
        "# Carts\n## Done\nWe had `Order`.\n- [x] Drop `legacy`\n## Next\n### Loading\n- [x] Outer\n  - [ ] {long}end\n    goes on\n    - with load_cart in a bullet\n    - [x] Finished child\n"
    ));
    let package = &assert_valid(&repo, "package store 1")["data"]["package"];
    assert_eq!(
        package["open_items"],
        json!([{
            "id": "store#01/3",
            "text": format!("{long}end\ngoes on\n- with load_cart in a bullet"),
            "stage": "not-started",
            "line": 8,
            "parents": [{"id": "store#01/2", "text": "Outer", "stage": "complete", "line": 7}],
            "subsection": "Next > Loading",
        }])
    );
    assert_eq!(column(&package["symbols"], "id"), ["cart.py#load_cart"]);
    let symbol = &package["symbols"][0];
    assert_eq!(
        symbol["source"]["text"],
        "def load_cart():\n    return Cart()\n"
    );
    assert_eq!(symbol["callers"], json!(["page.py#render"]));
    assert_eq!(symbol["tests"], json!(["tests/test_cart.py#test_load"]));
    let markdown = repo.text("--human package store 1");
    assert_contains(&markdown, "\nFinished: 3 of 4 items.\n");
    assert_contains(
        &markdown,
        "### Next > Loading\n- [x] `store#01/2` (line 7) Outer\n  - [ ] `store#01/3` (line 8) word",
    );
    assert!(!markdown.contains("legacy"), "{markdown}");
}

#[test]
fn an_ambiguous_name_is_resolved_by_what_else_the_section_names() {
    let check = |section: &str, expected: &[&str]| {
        let package = package(&store(section), "store 1");
        let mut chosen = package["symbols"].as_array().unwrap().clone();
        chosen.retain(|symbol| symbol["why"].is_string());
        assert_eq!(column(&json!(chosen), "id"), expected, "{section}");
        let is_unresolved = package["unresolved"] != json!([]);
        assert_eq!(is_unresolved, expected.is_empty(), "{section}");
    };
    check(
        "- [x] Add `Order`\n- [ ] Round `total`",
        &["order.py#Order.total"],
    );
    check("In `page.py`:\n- [ ] Fix `render()`", &["page.py#render"]);
    check(
        "- [x] `Order`\n- [ ] Round `total` of `Cart`",
        &["cart.py#Cart.total"],
    );
    check(
        "- [ ] Call `legacy`\n- [ ] Round `total`",
        &["cart.py#Cart.total"],
    );
    check(
        "`Cart`, `Order`\n- [ ] Round `self.clear()`",
        &["cart.py#Cart.clear"],
    );
    check("- [x] `Cart`, `Order`\n- [ ] Round `total`", &[]);
    check("- [x] `Cart`\n- [ ] Call `socket.clear()`", &[]);
    check("- [ ] Fix `render()`", &[]);
}

#[test]
fn a_member_that_is_not_built_yet_brings_its_type() {
    let package = package(&store("- [ ] Add `Cart.discount()`"), "store 1");
    assert_eq!(column(&package["symbols"], "id"), ["cart.py#Cart"]);
    assert_eq!(column(&package["unresolved"], "text"), ["Cart.discount()"]);
}

#[test]
fn a_package_is_the_same_alone_and_among_all_of_its_plan() {
    let repo = Repo::new(&format!(
        "{STORE}//- docs/a.md\n`Order`, `Cart`\n//- docs/b.md\n`Cart`"
    ));
    let section = |number| format!("## {number}. Part\n- [ ] Join `Order` and `Cart`\n");
    repo.write("plans/long.md", String::from_iter((1..=20).map(section)));
    let alone = package(&repo, "long 20");
    assert_eq!(column(&alone["docs"], "path"), ["docs/a.md", "docs/b.md"]);
    repo.sh("rm -r .intel/packages");
    repo.ask("package long");
    assert_eq!(package(&repo, "long 20"), alone);
}

#[test]
fn the_spec_design_and_proposal_are_related_in_every_layout() {
    let tasks = "## 1. Go\n- [ ] 1.1 Do it";
    let repo = Repo::new(&format!(
        r#"//- openspec/changes/login/tasks.md
{tasks}
//- openspec/changes/login/proposal.md
# Why log in
//- openspec/changes/login/design.md
//- openspec/changes/login/notes.md
//- openspec/changes/login/specs/auth/spec.md
//- openspec/changes/login-two/design.md
//- specs/001-pay/tasks.md
## Phase 1: Go
- [ ] T001 Do it
//- specs/001-pay/spec.md
//- specs/001-pay/plan.md
//- .kiro/specs/ship/tasks.md
- [ ] 1. Do it
- [ ] 1.1 Start
//- .kiro/specs/ship/requirements.md
//- docs/superpowers/plans/2026-01-06-tags.md
### Task 1: Go
- [ ] **Step 1: Test**

Run: the tests
//- docs/superpowers/specs/2026-01-05-tags-design.md
//- docs/superpowers/specs/2026-01-05-other-design.md
//- plan/work/WORK-1-a.md
{{% work id="WORK-1" status="ready" source="SPEC-2" %}}
{{% /work %}}
//- plan/specs/SPEC-2-b.md
{{% spec id="SPEC-2" status="accepted" %}}
{{% /spec %}}
"#
    ));
    let related = |section: &str| column(&package(&repo, section)["related"], "path");
    let login = package(&repo, "login 1");
    assert_eq!(
        column(&login["related"], "kind"),
        ["proposal", "design", "spec"]
    );
    assert_eq!(login["related"][0]["title"], "Why log in");
    assert_eq!(
        related("001-pay 1"),
        ["specs/001-pay/spec.md", "specs/001-pay/plan.md"]
    );
    assert_eq!(related("ship 1"), [".kiro/specs/ship/requirements.md"]);
    assert_eq!(
        related("2026-01-06-tags 1"),
        ["docs/superpowers/specs/2026-01-05-tags-design.md"]
    );
    assert_eq!(related("plan WORK-1"), ["plan/specs/SPEC-2-b.md"]);

    let subtask = &package(&repo, "ship 1")["open_items"][1];
    assert_eq!(subtask["parents"][0]["id"], "ship#1/1");
    let step = &package(&repo, "2026-01-06-tags 1")["open_items"][0];
    assert_eq!(step["text"], "**Step 1: Test**\n\nRun: the tests");
}

#[test]
fn a_budget_gives_up_source_and_then_callers_before_any_item_or_symbol() {
    let repo = store("");
    let mut code = String::new();
    let mut items = String::new();
    for number in 0..8 {
        code += &format!(
            "def step_{number}():\n{}",
            "    print('some work')\n".repeat(10)
        );
        code += &format!("def a_caller_with_a_rather_long_name_{number}(): step_{number}()\n");
        items += &format!("- [ ] Speed up `step_{number}`, which takes far too long\n");
    }
    repo.write("steps.py", code);
    repo.write("plans/store/section-01-a.md", items);
    let sidecar = repo.root.join(".intel/packages/store/01.json");
    let mut stored = None;
    let mut stages = Vec::new();
    for budget in [100, 200, 330, 400, 700, 6000] {
        let arguments = format!("store 1 --budget {budget}");
        let markdown = repo.text(&format!("--human package {arguments}"));
        assert!(markdown.len() <= 4 * budget, "{budget}: {markdown}");
        let bytes = fs::read(&sidecar).unwrap();
        assert_eq!(*stored.get_or_insert(bytes.clone()), bytes);
        fs::remove_file(&sidecar).unwrap();

        let package = package(&repo, &arguments);
        let symbols = package["symbols"].as_array().unwrap();
        let count = |field: &str| {
            let has_it = |symbol: &&Value| !symbol[field].is_null() && symbol[field] != json!([]);
            symbols.iter().filter(has_it).count()
        };
        let items = column(&package["open_items"], "id").len();
        let lacks_a_line = items < 8 || symbols.len() < 8;
        assert!(!lacks_a_line || count("callers") == 0, "{markdown}");
        assert!(count("callers") == 8 || count("source") == 0, "{markdown}");
        let cut = |list: &str| package["cut"][list].as_u64().unwrap_or(0) as usize;
        assert_eq!(items + cut("open_items"), 8);
        assert_eq!(count("source") + cut("sources"), symbols.len());
        stages.push((lacks_a_line, count("callers") == 8, count("source") == 8));
    }
    stages.dedup();
    let expected = [
        (true, false, false),
        (false, false, false),
        (false, true, false),
        (false, true, true),
    ];
    assert_eq!(stages, expected);
    assert_contains(
        refusal(&repo.run("package store 1 --budget 5"), 2),
        "out of range",
    );
}

#[test]
fn an_item_that_is_larger_than_the_budget_hides_no_other() {
    let repo = store(&format!("- [ ] {}\n- [ ] Small", "é".repeat(20_000)));
    let package = package(&repo, "store 1");
    assert_eq!(column(&package["open_items"], "text"), ["Small"]);
    assert_eq!(package["cut"], json!({"open_items": 1}));
}

#[test]
fn source_cannot_close_its_fence() {
    let repo = store("- [ ] Fix `usage`");
    repo.write(
        "help.py",
        "def usage():\n    return '''\n```\n# Not a heading\n'''\n",
    );
    assert_contains(
        repo.text("--human package store 1"),
        "  ````py\n  def usage():\n      return '''\n  ```\n  # Not a heading\n  '''\n  ````\n",
    );
}

#[test]
fn a_sidecar_of_the_first_release_is_served_within_its_ttl_and_then_made_again() {
    let repo = billing();
    let stamp = repo.ask("package billing 2")["data"]["generated_at_sha"].clone();
    let mut released: Value = serde_json::from_str(include_str!("formats/sidecar-1.json")).unwrap();
    released["generated_at_sha"] = stamp;
    repo.write(".intel/packages/billing/2.json", released.to_string());

    let old = assert_valid(&repo, "package billing 2 --ttl 1h");
    assert_eq!(old["stale"], true);
    assert_eq!(old["data"]["package"], released["package"]);
    let new = repo.ask("package billing 2");
    assert_eq!(new["stale"], false);
    assert_eq!(
        column(&new["data"]["package"]["open_items"], "id"),
        ["billing!BUG-02-001", "billing#2/1"]
    );
}

#[test]
fn verify_finds_a_fresh_sidecar_that_the_graph_does_not_give() {
    let repo = store("- [ ] Fix `load_cart`");
    let path = ".intel/packages/store/01.json";
    repo.ask("package store 1");
    let older = repo.sh(&format!("cat {path}"));
    repo.write("plans/store/section-01-a.md", "- [ ] Fix `legacy`");
    let stamp = repo.ask("package store 1")["data"]["generated_at_sha"].clone();
    assert_eq!(repo.ask("verify")["data"]["equal"], true);

    let mut forged: Value = serde_json::from_str(&older).unwrap();
    forged["generated_at_sha"] = stamp;
    repo.write(path, forged.to_string());
    let answer: Value = serde_json::from_slice(&repo.run("verify").stdout).unwrap();
    assert_eq!(
        answer["data"]["differences"],
        json!([{"only_in": "stored", "record": {"type": "package", "section": "store#01"}}])
    );
}
