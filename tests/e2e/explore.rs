//! `explore`.

use serde_json::Value;

use crate::interface::assert_valid;
use crate::ranking::STORE;
use crate::support::{Repo, assert_contains, column, refusal};

const PLAN: &str = "//- plans/tax/section-01-round.md\n# Rounding\n- [ ] Round `Cart.total`\n";

fn text_of(answer: &Value) -> &str {
    answer["data"]["text"].as_str().unwrap()
}

/// A function of 600 lines, of which one is about a refund.
fn long_function() -> String {
    let steps = |range: std::ops::Range<u32>| -> String {
        range
            .map(|n| format!("    step{n} = wait({n})\n"))
            .collect()
    };
    let middle = "    if order.late:\n        prepare()\n        ping()\n        pong()\n        refund(order)\n";
    format!(
        "def process(order):\n{}{middle}{}",
        steps(0..300),
        steps(300..600)
    )
}

#[test]
fn one_call_gives_the_source_and_all_that_surrounds_it() {
    let repo = Repo::new(&format!("{STORE}{PLAN}"));
    let answer = assert_valid(
        &repo,
        "explore cart total for a country --limit 2 --kind function,method,doc --path shop/cart.py --path shop/rates.py",
    );
    assert_eq!(answer["warnings"], serde_json::json!([]));
    assert_eq!(
        column(&answer["data"]["results"], "id"),
        ["shop/cart.py#Cart.total", "shop/rates.py#rate_for"]
    );
    let text = text_of(&answer);
    for part in [
        "## shop/cart.py\n### shop/cart.py#Cart.total (method)\n7\t    def total(self, country):\n8\t",
        "## Calls among these\nCart.total -> rate_for (line 9)\n",
        "## Callers\nCart.total <- shop/checkout.py#pay (line 4)\n",
        "## Tests\ntests/test_cart.py#test_cart_total (line 4) calls Cart.total\n",
        "## Docs\ndocs/cart.md:3 ",
        "## Plan sections\ntax#01 Rounding [",
        "Next: shop/cart.py#Cart.remove\n",
    ] {
        assert_contains(text, part);
    }
    assert_eq!(
        repo.text("--human explore rate_for"),
        text_of(&repo.ask("explore rate_for"))
    );
}

#[test]
fn a_long_body_is_cut_to_the_lines_that_matter_and_says_so() {
    let repo = Repo::new(&format!("//- orders.py\n{}", long_function()));
    let answer = repo.ask("explore refund --budget 200");
    let text = text_of(&answer);
    for part in [
        "\n1\tdef process(order):\n",
        "\n302\t    if order.late:\n",
        "\n306\t        refund(order)\n",
        "-606\n",
        "Lines marked …: `show ID`",
    ] {
        assert_contains(text, part);
    }
    assert_eq!(answer["data"]["results"][0]["source_truncated"], true);
    assert_contains(
        text_of(&repo.ask("explore orders.py:500 --budget 200")),
        "\n500\t",
    );

    let whole = repo.ask("explore refund --budget 9000");
    assert_eq!(
        whole["data"]["results"][0]["shown_lines"].to_string(),
        "[[1,606]]"
    );
    assert!(!text_of(&whole).contains('…'));
}

#[test]
fn every_budget_holds_and_each_shown_line_is_the_files_own() {
    let repo = Repo::new(&format!("{STORE}{PLAN}//- orders.py\n{}", long_function()));
    repo.write(
        "wide.py",
        format!(
            "def cart_{}(): return '\u{1b}[2J{}'\n",
            "x".repeat(100),
            "é".repeat(900)
        ),
    );
    for budget in [100, 101, 130, 170, 250, 400, 700, 1500, 4000] {
        let answer = repo.ask(&format!(
            "explore cart order total --limit 20 --budget {budget}"
        ));
        let text = text_of(&answer);
        assert!(text.len() <= 4 * budget, "{budget}: {text}");
        assert!(!text.contains('\u{1b}'));
        assert_contains(text, "## Left out\n");
        let results = answer["data"]["results"].as_array().unwrap();
        assert!(!results.is_empty(), "{text}");
        for shown in results.iter().filter(|shown| shown["path"] != "wide.py") {
            let file = std::fs::read_to_string(repo.root.join(shown["path"].as_str().unwrap()));
            let number = shown["shown_lines"][0][1].as_u64().unwrap() as usize;
            let line = file.unwrap().lines().nth(number - 1).unwrap().to_owned();
            assert_contains(text, &format!("\n{number}\t{line}\n"));
        }
    }
    assert_contains(
        refusal(&repo.run("explore cart --budget 5"), 2),
        "give from 100",
    );
}

#[test]
fn a_class_is_an_outline_and_no_line_of_a_body_is_shown_twice() {
    let repo = Repo::new(STORE);
    let answer = repo.ask("explore Cart --limit 3 --path shop/cart.py --kind class,method");
    let text = text_of(&answer);
    assert_contains(text, "7\t    def total(self, country):\n… 8-9\n");
    assert_eq!(text.matches("subtotal = sum").count(), 1, "{text}");
    assert_eq!(text.matches("## shop/cart.py\n").count(), 1, "{text}");
}

#[test]
fn it_says_what_it_lacks_and_follows_an_edit() {
    let repo = Repo::new(STORE);
    assert_contains(text_of(&repo.ask("explore zebra")), "Nothing matches");
    assert_contains(
        text_of(&repo.ask("explore cart --offset 99")),
        "before this offset",
    );
    assert_eq!(repo.ask("explore rate_for")["gaps"], serde_json::json!([]));

    repo.write(
        "tests/test_any.py",
        "def test_any(thing):\n    thing.total('de')\n",
    );
    let answer = repo.ask("explore Cart.total");
    assert_eq!(column(&answer["gaps"], "kind"), ["unresolved"]);
    assert_contains(
        text_of(&answer),
        "tests/test_any.py#test_any (line 2) may call Cart.total",
    );

    repo.write("intel.toml", "freshness_ttl = '1h'");
    repo.sh("echo >>shop/rates.py");
    let answer = repo.ask("explore rate_for");
    assert_eq!(answer["stale"], true);
    assert_contains(text_of(&answer), "#rate_for (function) [stale]\n");
}
