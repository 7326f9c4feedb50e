//! How each command follows them.

use serde_json::json;

use super::{APP, LIB, Team, ids, shop};
use crate::support::{assert_contains, code, column};

#[test]
fn callers_are_found_through_the_re_exports_of_both_sides() {
    let team = shop();
    let answer = team.valid("callers money.rates.tax --no-tests");
    let data = &answer["data"];
    assert_eq!(ids(&data["results"]), ["app:shop/bills.py#bill"]);
    let found = &data["results"][0];
    assert_eq!(found["via"], json!(["lib:src/money/rates.py#tax"]));
    assert_eq!(found["call_text"], json!(["return duty(1)"]));
    assert_eq!(found["confidence"], "exact");
    assert!(data.get("suggestions").is_none(), "{data}");
    assert_eq!(answer["gaps"], json!([]));
    assert_eq!(answer["warnings"], json!([]));
    assert_eq!(
        team.results("callers rounded --depth 3"),
        [
            "lib:src/money/rates.py#tax",
            "lib:tests/test_rates.py#test_tax",
            "app:shop/bills.py#bill",
            "app:tests/test_bills.py#test_bill"
        ]
    );
    assert!(team.repo("app").names("callers tax").is_empty());
}

#[test]
fn types_bases_and_overrides_cross_too() {
    let team = shop();
    assert_eq!(
        team.results("callers Wallet.pay"),
        ["app:shop/bills.py#settle"]
    );
    assert_contains(
        team.results("references Wallet").join(" "),
        "app:shop/bills.py#Purse",
    );
    assert_eq!(
        team.results("implementations Wallet"),
        ["app:shop/bills.py#Purse"]
    );
    let importers = team.valid("importers money/rates.py");
    assert!(ids(&importers["data"]["results"]).contains(&"app:shop/bills.py".to_owned()));
    assert_eq!(importers["gaps"], json!([]));
    let dispatched = &team.valid("callers Purse.notify")["data"]["results"];
    assert_eq!(ids(dispatched), ["lib:src/money/rates.py#Wallet.pay"]);
    assert_eq!(
        dispatched[0]["via"],
        json!(["app:shop/bills.py#Purse.notify"])
    );
}

#[test]
fn a_use_that_is_tied_is_no_gap_and_one_that_is_not_still_is() {
    let team = shop();
    assert_eq!(team.ask("callers Wallet.pay")["gaps"], json!([]));
    team.repo("app")
        .write("shop/loose.py", "def pay_any(x):\n    x.pay()\n");
    for command in ["callers", "references", "impact"] {
        let answer = team.valid(&format!("{command} src/money/rates.py#Wallet.pay"));
        assert_eq!(
            column(&answer["data"]["unresolved"], "path"),
            ["shop/loose.py"]
        );
        assert_eq!(answer["gaps"][0]["kind"], "unresolved", "{command}");
    }
    let results = &team.ask("impact Wallet.pay")["data"]["results"];
    assert_eq!(ids(results)[1], "app:shop/loose.py#pay_any");
    assert_contains(
        results[1]["why"].as_str().unwrap(),
        "`lib:src/money/rates.py#Wallet.pay`",
    );
}

#[test]
fn a_chain_is_given_in_its_own_order() {
    let team = shop();
    let data = &team.valid("path test_bill rounded")["data"];
    assert_eq!(
        ids(&data["results"]),
        [
            "app:tests/test_bills.py#test_bill",
            "app:shop/bills.py#bill",
            "lib:src/money/rates.py#tax"
        ]
    );
    assert_eq!(data["end"]["repo"], "lib");
    let text = team
        .desk
        .text(&team.about_all("--human path test_bill rounded"));
    assert!(!text.contains("No chain"), "{text}");

    let none = &team.valid("path greet rounded")["data"];
    assert_eq!(none["total"], 0);
    assert!(none.get("suggestions").is_none(), "{none}");
    assert!(team.ask("path greet nothing")["data"]["suggestions"].is_array());
}

#[test]
fn one_drawing_has_all_repositories() {
    let data = &shop().valid("callers rounded --depth 2 --no-tests --format dot")["data"];
    let diagram = data["diagram"].as_str().unwrap();
    assert_eq!(diagram.matches("->").count(), 2, "{diagram}");
    assert_eq!(diagram.matches("money.rates.tax").count(), 1, "{diagram}");
    assert_contains(diagram, "app:shop.bills.bill");
}

#[test]
fn tests_are_chosen_in_each_repository_though_they_share_a_path() {
    let team = shop();
    let data = &team.valid("affected-tests rounded")["data"];
    assert_eq!(
        ids(&data["results"]),
        ["lib:tests/test_rates.py", "app:tests/test_bills.py"]
    );
    assert!(data["results"][1].get("possible").is_none(), "{data}");
    assert_eq!(column(&data["commands"], "repo"), ["lib", "app"]);
    assert_eq!(
        team.results("affected-tests unrelated"),
        ["lib:tests/test_rates.py"]
    );
    assert_eq!(
        ids(&team.valid("impact rounded")["data"]["tests"]),
        [
            "lib:tests/test_rates.py#test_tax",
            "app:tests/test_bills.py#test_bill"
        ]
    );
}

#[test]
fn a_third_repository_is_reached_through_the_second() {
    let site = "\
//- setup.py
//- site.py
from shop.bills import Purse, bill
def page():
    Purse().pay()
//- test_site.py
from shop.bills import bill
def test_site():
    bill()
";
    let team = Team::new(&[("site", site), ("app", APP), ("lib", LIB)]);
    assert_eq!(team.results("callers Wallet.pay")[0], "site:site.py#page");
    assert_eq!(
        team.results("affected-tests rounded")[0],
        "site:test_site.py"
    );
}

#[test]
fn a_diff_says_what_it_breaks_in_the_others() {
    let team = shop();
    let lib = team.repo("lib");
    lib.sh("sed -i.old 's/open_wallet/new_wallet/' src/money/rates.py; rm src/money/rates.py.old");
    let data = &team.valid("impact --diff")["data"];
    assert_eq!(column(&data["broken"], "repo"), ["app"]);
    let broken = &data["broken"][0];
    assert_eq!(broken["user"], "shop/bills.py#settle");
    assert_eq!(
        broken["why"],
        "`lib:src/money/rates.py#open_wallet` is now `lib:src/money/rates.py#new_wallet`"
    );
    assert_eq!(ids(&data["results"]), ["app:shop/bills.py#settle"]);

    let app = team.repo("app");
    app.sh("sed -i.old 's/open_wallet/new_wallet/' shop/bills.py; rm shop/bills.py.old");
    assert_eq!(team.ask("impact --diff")["data"]["broken_count"], 0);

    app.sh("git checkout -q .");
    lib.sh("git commit -qam rename");
    app.sh("git commit -q --allow-empty -m nothing");
    let committed = team.ask("impact --diff HEAD~1..HEAD");
    assert_eq!(column(&committed["data"]["broken"], "repo"), ["app"]);
}

#[test]
fn an_edit_in_either_shows_in_the_next_answer() {
    let team = shop();
    let callers = || team.results("callers money.rates.tax --no-tests");
    assert_eq!(callers(), ["app:shop/bills.py#bill"]);

    let app = team.repo("app");
    app.write("shop/more.py", "import money\ndef more():\n    pass\n");
    assert_eq!(callers().len(), 1);
    app.write(
        "shop/more.py",
        "import money\ndef more():\n    money.levy(2)\n",
    );
    assert_eq!(
        callers(),
        ["app:shop/bills.py#bill", "app:shop/more.py#more"]
    );
    app.write("shop/compat.py", "def duty(amount):\n    pass\n");
    assert_eq!(callers(), ["app:shop/more.py#more"]);

    let lib = team.repo("lib");
    lib.write(
        "src/money/__init__.py",
        "from .rates import rounded as levy\n",
    );
    assert!(callers().is_empty());
    assert_contains(
        team.results("callers rounded").join(" "),
        "app:shop/more.py#more",
    );
    lib.sh("mv src/money src/cash");
    assert_eq!(
        team.results("callers rounded"),
        ["lib:src/cash/rates.py#tax"]
    );
    assert_eq!(
        team.desk.fresh(&team.about_all("verify"), "equal"),
        ["true", "true"]
    );
}

#[test]
fn only_what_an_edit_can_affect_is_linked_again() {
    let team = shop();
    let linked = || {
        let mut program = team.desk.program(&team.about_all("callers tax"));
        let output = program.env("INTEL_QUERY_LOG", "debug").output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        let line = log.lines().find(|line| line.contains("linking among"));
        line.map(|line| line.rsplit("files=").next().unwrap().to_owned())
    };
    assert_eq!(linked().unwrap(), "2");
    assert_eq!(linked(), None);
    team.repo("lib")
        .sh("echo '# A remark.' >> src/money/rates.py");
    assert_eq!(linked(), None);
    team.repo("app").sh("echo '# A remark.' >> shop/bills.py");
    assert_eq!(linked().unwrap(), "1");
    team.repo("app")
        .sh("echo damaged > \"$(ls .intel/ties-*)\"");
    assert_eq!(linked().unwrap(), "2");
}

#[test]
fn an_answer_is_as_fresh_as_the_stalest_repository() {
    let team = shop();
    team.ask("callers tax");
    let app = team.repo("app");
    let _lock = app.hold_lock("code");
    app.write("shop/new.py", "");
    let answer = team
        .desk
        .ask(&team.about_all("callers tax --no-tests --timeout 1"));
    assert_eq!(answer["stale"], true);
    assert_eq!(code(&answer)["reason"], "lock_busy");
    assert_eq!(answer["repos"]["lib"]["code"]["state"], "fresh");
    assert_eq!(ids(&answer["data"]["results"]), ["app:shop/bills.py#bill"]);
}

#[test]
fn repositories_that_import_each_other_come_to_an_end() {
    let one = "//- setup.cfg\n[metadata]\nname = one\n//- one.py\nfrom two import *\nfrom two import loop\ndef ping():\n    pong()\n    loop()\n";
    let two = "//- setup.cfg\n[metadata]\nname = two\n//- two.py\nfrom one import *\nfrom one import loop\ndef pong():\n    ping()\n    lost()\n";
    let team = Team::new(&[("one", one), ("two", two)]);
    assert_eq!(team.results("impact ping"), ["two:two.py#pong"]);
    assert!(team.results("affected-tests ping").is_empty());
}

#[test]
fn a_package_that_a_diff_moves_away_breaks_its_users() {
    let team = shop();
    team.repo("lib").sh("git mv src/money src/cash");
    let broken = column(&team.ask("impact --diff")["data"]["broken"], "repo");
    assert!(broken.contains(&"app".to_owned()), "{broken:?}");
    let tests = team.results("affected-tests --diff");
    assert!(
        tests.contains(&"app:tests/test_bills.py".to_owned()),
        "{tests:?}"
    );
}

#[test]
fn a_change_that_only_another_repository_tests_is_not_untested() {
    let team = shop();
    let lib = team.repo("lib");
    lib.sh("git rm -q tests/test_rates.py; git commit -qm untested");
    lib.sh(
        "sed -i.old 's/return rounded/return 1 + rounded/' src/money/rates.py; rm src/money/*.old",
    );
    assert_eq!(lib.ask("impact --diff")["data"]["untested_count"], 1);
    assert_eq!(team.ask("impact --diff")["data"]["untested_count"], 0);
}

#[test]
fn the_id_of_another_repository_can_be_asked_about() {
    let found = shop().results("callers lib:src/money/rates.py#tax --no-tests");
    assert_eq!(found, ["app:shop/bills.py#bill"]);
}

#[test]
fn what_keeps_an_import_from_crossing_is_a_gap() {
    let hints = |lib, app, question| {
        let answer = Team::new(&[("lib", lib), ("app", app)]).ask(question);
        column(&answer["gaps"], "hint").join("\n")
    };
    let app = "//- a.test.ts\nimport { tax as duty } from 'money';\ntest('a', () => duty());\n";
    let source = "//- src/main.ts\nexport function tax() {}\n";
    let bundled =
        format!("{source}//- package.json\n{{\"name\": \"money\", \"main\": \"x.cjs.js\"}}");
    let malformed = format!("{source}//- package.json\n{{\"name\": ");
    for question in ["callers tax", "affected-tests tax"] {
        assert_contains(
            hints(&bundled, app, question),
            "an import of `money` leads to no source",
        );
        assert_contains(
            hints(&malformed, app, question),
            "package.json can't be read",
        );
    }
    let lib = "//- rates.rb\ndef tax; end\n";
    let app = "//- bill_spec.rb\ndef bill; tax(1); end\n";
    assert_contains(
        hints(lib, app, "affected-tests tax"),
        "but no edge leads there",
    );
}
