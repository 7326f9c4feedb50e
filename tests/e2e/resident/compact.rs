//! `mcp --compact`.

use serde_json::{Value, json};

use super::Session;
use crate::ranking::STORE;
use crate::support::{REFUND, Repo, SHOP, assert_contains, column, many_callers};

fn compact(repo: &Repo) -> Session {
    Session::of(repo.program("mcp --compact"), None)
}

fn reply(session: &mut Session, name: &str, arguments: Value) -> String {
    let mut texts = session.texts(name, arguments);
    assert_eq!(texts.len(), 1, "{texts:?}");
    texts.remove(0)
}

#[test]
fn it_lists_eight_tools_in_6_kb_and_plain_mcp_keeps_all_of_them() {
    let repo = Repo::new(SHOP);
    let mut session = compact(&repo);
    let listed = session.request("tools/list", json!({}));
    let names = column(&listed["tools"], "name");
    assert_eq!(names.len(), 8);
    assert_eq!(names[0], "explore");
    assert!(listed.to_string().len() <= 6000, "{listed}");
    assert!(session.request("tools/call", json!({"name": "status"}))["error"].is_object());

    let plain = Session::start(&repo).request("tools/list", json!({}));
    let plain = column(&plain["tools"], "name");
    assert!(names.iter().all(|name| plain.contains(name)), "{plain:?}");
}

#[test]
fn a_list_takes_at_most_a_quarter_of_its_json() {
    let repo = Repo::new(&format!(
        "{SHOP}{STORE}//- many.py\n{}",
        many_callers("caller_", 40)
    ));
    let mut terse = compact(&repo);
    let mut plain = Session::start(&repo);
    for (name, arguments) in [
        ("search", json!({"text": "cart total", "mode": "lexical"})),
        ("callers", json!({"symbol": "tax"})),
        ("references", json!({"symbol": "Cart"})),
        ("impact", json!({"symbol": "rate_for"})),
        ("affected-tests", json!({"symbol": "rate_for"})),
    ] {
        let text = reply(&mut terse, name, arguments.clone());
        let json = plain.envelope(name, arguments);
        assert!(4 * text.len() <= json.to_string().len(), "{text}\n{json}");
        let ids = column(&json["data"]["results"], "id");
        assert!(!ids.is_empty(), "{name}");
        for id in ids {
            assert_contains(&text, &id);
        }
    }
}

#[test]
fn each_id_in_a_reply_works_as_an_argument() {
    let repo = Repo::new(STORE);
    let mut session = compact(&repo);
    let found = reply(
        &mut session,
        "search",
        json!({"text": "cart rsync", "limit": 50}),
    );
    for wanted in [
        "docs/cart.md#cart-total 1-3 ",
        "scripts/deploy.sh 1-1 rsync ",
    ] {
        assert_contains(&found, wanted);
    }
    for line in found.lines() {
        let mut words = line.split([' ', '-']);
        let id = line.split(' ').next().unwrap();
        let first_line = words.find(|word| word.parse::<u32>().is_ok()).unwrap();
        let shown = reply(&mut session, "show", json!({"symbol": id}));
        assert!(
            shown.starts_with(&format!("{id}\n{first_line}\t")),
            "{line}: {shown}"
        );
    }
    let passage = reply(&mut session, "show", json!({"symbol": "docs/cart.md:3"}));
    assert_contains(passage, "3\tThe total of a cart");
    assert_eq!(
        reply(
            &mut session,
            "callers",
            json!({"symbol": "shop/rates.py#rate_for"})
        ),
        "shop/cart.py#Cart.total 9 return subtotal * rate_for(country)\n"
    );
}

#[test]
fn staleness_and_gaps_share_the_first_line_and_only_when_there_are_any() {
    let repo = Repo::indexed(SHOP);
    let mut session = compact(&repo);
    let mut callers = || reply(&mut session, "callers", json!({"symbol": "tax"}));
    assert_eq!(callers(), "app.py#bill 3 return tax(1)\n");

    repo.write("page.hbs", "{{ tax(1) }}");
    let text = callers();
    assert!(text.starts_with("GAP: "), "{text}");
    assert!(
        text.ends_with("\napp.py#bill 3 return tax(1)\nunread:\npage.hbs:1\n"),
        "{text}"
    );

    repo.write("intel.toml", "freshness_ttl = '1h'");
    repo.write("refund.py", REFUND);
    let text = callers();
    let first_line = text.lines().next().unwrap();
    assert!(first_line.starts_with("STALE code"), "{text}");
    assert_contains(first_line, " | GAP: ");
}

#[test]
fn a_long_reply_says_how_to_go_on_and_a_refusal_what_to_do() {
    let repo = Repo::new(&format!(
        "{SHOP}//- many.py\n{}",
        many_callers(&"f".repeat(60), 1000)
    ));
    let mut session = compact(&repo);
    let text = reply(&mut session, "callers", json!({"symbol": "tax"}));
    assert!(text.ends_with("… 951 more: offset 50\n"), "{text}");
    let text = reply(
        &mut session,
        "callers",
        json!({"symbol": "tax", "limit": 1000}),
    );
    assert!(text.len() < 41_000);
    assert_contains(text.lines().last().unwrap(), "cut to fit");

    let refused = session.request("tools/call", json!({"name": "impact", "arguments": {}}));
    assert_eq!(refused["isError"], true);
    assert_contains(
        refused["content"][0]["text"].as_str().unwrap(),
        "no change was named\nNext: ",
    );
}
