//! What ranks higher, and where a long text leads.

use serde_json::Value;

use crate::interface::assert_valid;
use crate::support::{Repo, answer, assert_contains, column, refusal};

pub const STORE: &str = r#"//- shop/cart.py
from shop.rates import rate_for

class Cart:
    """Holds the items that a customer wants."""
    discount = 0

    def total(self, country):
        subtotal = sum(item.price for item in self.items)
        return subtotal * rate_for(country)

    def remove(self, item):
        if item not in self.items:
            raise KeyError("cannot take out what was never put in: %s" % item)
        self.items.remove(item)
//- shop/rates.py
def rate_for(country):
    table = load_table(country, year=current_year())
    entry = table.lookup(country, fallback=standard)
    return entry.percent / hundred + surcharge(entry)
//- shop/checkout.py
from shop.cart import Cart

def pay(country):
    return Cart().total(country)
//- shop/cart_pb2.py
def cart_total(cart, total): return cart.total + total
//- examples/basket.py
def cart_total(cart, total): return cart.total + total
//- tests/test_cart.py
from shop.cart import Cart

def test_cart_total():
    assert Cart().total("fr") == 0
//- docs/cart.md
# Cart total

The total of a cart comes from `Cart.total`.
//- scripts/deploy.sh
rsync build/ production:/srv
"#;

/// A repository with many functions that a report about invoices matches better than any in
/// [`STORE`], and 60 kB of such a report.
fn store_with_rivals() -> (Repo, String) {
    let repo = Repo::new(STORE);
    for number in 0..15 {
        let rival =
            "def print_invoice(invoice, printer):\n    return printer.margin(invoice.page)\n";
        repo.write(&format!("office/invoice{number}.py"), rival);
    }
    let details = (0..900)
        .map(|n| format!("Invoice {n} has a page whose margin the printer cuts off, word{n}.\n"));
    let report =
        "Printing an invoice gives the wrong margin\n".to_owned() + &details.collect::<String>();
    (repo, report)
}

/// The answer to `arguments`, with `text` on standard input.
fn piped(repo: &Repo, arguments: &str, text: impl AsRef<[u8]>) -> std::process::Output {
    repo.write("../question", text);
    let input = std::fs::File::open(repo.outside().join("question")).unwrap();
    repo.program(arguments).stdin(input).output().unwrap()
}

fn ids(repo: &Repo, text: &str) -> Vec<String> {
    column(
        &answer(&piped(repo, "search -", text))["data"]["results"],
        "id",
    )
}

#[test]
fn the_products_code_comes_first_unless_the_question_asks_for_something_else() {
    let repo = Repo::new(STORE);
    for (text, best) in [
        ("cart total", "shop/cart.py#Cart.total"),
        ("Cart", "shop/cart.py#Cart"),
        ("discount", "shop/cart.py#Cart.discount"),
        (
            "tests of the cart total",
            "tests/test_cart.py#test_cart_total",
        ),
        ("test_cart_total", "tests/test_cart.py#test_cart_total"),
        ("docs on the cart total", "docs/cart.md#cart-total"),
        ("examples of a cart total", "examples/basket.py#cart_total"),
        ("checkout", "shop/checkout.py"),
        ("rsync", "scripts/deploy.sh"),
    ] {
        assert!(
            ids(&repo, text)
                .iter()
                .take(1)
                .any(|id| id.starts_with(best)),
            "{text}: {:?}",
            ids(&repo, text)
        );
    }
}

#[test]
fn what_a_good_hit_calls_ranks_above_its_twin_that_nothing_calls() {
    let twin = "def adjust(amount):\n    return amount\n";
    let caller = "from z import adjust\ndef refund_order(amount):\n    return adjust(amount)\n";
    let repo = Repo::new(&format!(
        "//- a.py\n{twin}//- z.py\n{twin}//- orders.py\n{caller}"
    ));
    let found = assert_valid(&repo, "search refund order amount --explain");
    let hits = &found["data"]["results"];
    assert_eq!(
        column(hits, "id"),
        ["orders.py#refund_order", "z.py#adjust", "a.py#adjust"]
    );
    let signals = &hits[1]["retrieval"]["explanation"]["signals"];
    assert!(
        signals["called"]["value"].as_f64().unwrap() > 0.0,
        "{signals}"
    );
    let part =
        |signal: &Value| signal["value"].as_f64().unwrap() * signal["weight"].as_f64().unwrap();
    let sum: f64 = signals.as_object().unwrap().values().map(part).sum();
    assert!((sum - hits[1]["score"].as_f64().unwrap()).abs() < 0.001);
    assert_contains(
        repo.text("--human search refund order amount --explain"),
        "called +",
    );
}

#[test]
fn a_trace_a_message_a_path_or_a_block_leads_to_its_place_alone_and_at_the_end_of_a_report() {
    let (repo, report) = store_with_rivals();
    for (pointer, place) in [
        (
            "Traceback (most recent call last):\n  File \"/srv/shop/checkout.py\", line 90, in pay\n  \
             File \"/srv/shop/cart.py\", line 80, in total\nTypeError: bad operand",
            "shop/cart.py#Cart.total",
        ),
        (
            "Error: bad operand\n    at C:\\srv\\shop\\cart.py:13:5\n    at C:\\srv\\shop\\checkout.py:4:1",
            "shop/cart.py#Cart.remove",
        ),
        (
            "KeyError: 'cannot take out what was never put in: apple'",
            "shop/cart.py#Cart.remove",
        ),
        ("see shop/rates.py", "shop/rates.py"),
        (
            "```\ntable = load_table(country, year=current_year())\n\
             entry = table.lookup(country, fallback=standard)\n\
             return entry.percent / hundred + surcharge(entry)\n```",
            "shop/rates.py#rate_for",
        ),
    ] {
        assert!(
            ids(&repo, pointer)[0].starts_with(place),
            "{pointer}: {:?}",
            ids(&repo, pointer)
        );
        let in_report = ids(&repo, &format!("{report}{pointer}"));
        assert!(
            in_report.iter().any(|id| id.starts_with(place)),
            "{pointer}: {in_report:?}"
        );
        let cited = answer(&piped(&repo, "ask", pointer))["data"].take();
        assert_eq!(cited["grounded"], true, "{pointer}");
        assert_contains(cited["citations"][0]["id"].as_str().unwrap(), place);
    }
    assert!(
        ids(&repo, &report)
            .iter()
            .all(|id| id.starts_with("office/"))
    );
    let hit = &answer(&repo.run("search shop/cart.py:8"))["data"]["results"][0];
    assert_contains(hit["snippet"].as_str().unwrap(), "subtotal = sum(");
}

#[test]
fn across_repositories_the_best_of_a_poor_lot_is_not_taken_for_a_good_hit() {
    let here = Repo::new(
        "//- a.py\ndef retry(delay): backoff(delay)\ndef again(): retry(backoff)\n//- b.py\nx = 1\n",
    );
    let other = Repo::new("//- retry.py\ndef retry(button): click(button)\n//- b.py\nx = 1\n");
    here.ask(&format!("repos add other {}", other.root.display()));
    assert_eq!(
        here.fresh("search retry backoff --repo all", "repo"),
        ["repo", "repo", "other"]
    );
}

#[test]
fn pages_of_a_ranking_agree_with_each_other() {
    let (repo, _) = store_with_rivals();
    let page =
        |flags: &str| repo.fresh(&format!("search invoice cart shop/rates.py {flags}"), "id");
    let paged = [page("--limit 4"), page("--offset 4 --limit 8")].concat();
    assert_eq!(paged, page("--limit 12"));
}

#[test]
fn standard_input_takes_64_kb_however_it_was_saved() {
    let repo = Repo::new(STORE);
    let text = "Wrong total\nThe cart forgets the rate for a country\n";
    let clean = ids(&repo, text);
    let crlf = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<_> = crlf.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [crlf.as_bytes(), &utf16] {
        let found = answer(&piped(&repo, "search", saved));
        assert_eq!(column(&found["data"]["results"], "id"), clean);
    }
    let longest = "cart".repeat(16 << 10);
    for command in ["search", "ask", "explore"] {
        assert_eq!(answer(&piped(&repo, command, &longest))["status"], "ok");
        for too_long in [format!("{longest}x"), longest.repeat(20)] {
            assert_contains(
                refusal(&piped(&repo, command, too_long), 2),
                "at most 65536",
            );
        }
        assert_contains(refusal(&piped(&repo, command, " \n"), 2), "is empty");
    }
    // A dash among other words is text, and no other command reads standard input.
    let found = answer(&piped(&repo, "search rsync - production", "cart"));
    assert_eq!(
        column(&found["data"]["results"], "id"),
        ["scripts/deploy.sh"]
    );
    assert_contains(refusal(&piped(&repo, "show", "Cart"), 2), "required");
}
