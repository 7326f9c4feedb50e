//! What servers of models ask of their clients.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use crate::embeddings::served;
use crate::stand_in::{Received, Reply, StandIn, word_counts};
use crate::support::{Repo, SHOP, assert_contains, many_callers, refusal};

const EMBED: &str = "refresh --class embedding";

fn texts(request: &Received) -> Vec<&str> {
    let input = request.body["input"].as_array().unwrap();
    input.iter().map(|text| text.as_str().unwrap()).collect()
}

#[test]
fn a_refused_batch_is_halved_and_a_refused_text_shortened() {
    let long_page = format!("//- page.md\n# Prose\n{}", "\u{6f22}\u{5b57} ".repeat(90));
    let (repo, server) = served(Repo::new(&format!(
        "{long_page}\n//- a.py\n{}",
        many_callers("f", 40)
    )));
    server.behave(|request| match texts(request) {
        texts if texts.len() > 8 => Reply::Whole(413, "too many texts".to_owned()),
        texts if texts.iter().any(|text| text.len() > 100) => {
            Reply::Whole(500, "input is too large to process".to_owned())
        }
        _ => word_counts(request),
    });
    assert_eq!(
        repo.ask(EMBED)["freshness"]["embedding"]["work"]["embedded_texts"],
        41
    );
    assert_eq!(
        repo.names("search prose --mode vector --kind doc"),
        ["Prose"]
    );
}

#[test]
fn a_busy_server_is_waited_for_unless_it_asks_for_too_long() {
    let (repo, server) = served(Repo::new(SHOP));
    server.behave(|_| Reply::Busy(3600));
    assert_contains(refusal(&repo.run(EMBED), 1), "429");
    let has_refused = AtomicBool::new(false);
    server.behave(move |request| {
        if has_refused.swap(true, Ordering::SeqCst) {
            return word_counts(request);
        }
        Reply::Busy(1)
    });
    assert_eq!(repo.ask(EMBED)["stale"], false);
}

#[test]
fn a_server_on_this_machine_is_never_asked_through_a_proxy() {
    let proxy = StandIn::start(|_| Reply::Whole(502, String::new()));
    let (mut repo, _server) = served(Repo::new(SHOP));
    for variable in ["HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY"] {
        repo = repo.with(variable, &proxy.url);
    }
    assert_eq!(repo.ask(EMBED)["stale"], false);
    assert!(proxy.take().is_empty());
}

#[test]
fn the_route_goes_before_the_query_string() {
    let server = StandIn::start(word_counts);
    let url = format!("{}/deployments/small/?api-version=2024-10-21", server.url);
    Repo::new(SHOP)
        .with("INTEL_QUERY_EMBEDDING_ENDPOINT", &url)
        .ask(EMBED);
    assert_contains(
        &server.take()[0].head,
        "POST /deployments/small/embeddings?api-version=2024-10-21 ",
    );
}

#[test]
fn prefixes_are_sent_and_another_one_needs_new_vectors() {
    let (repo, server) = served(Repo::new(SHOP));
    repo.ask(EMBED);
    server.take();
    let repo = repo
        .with("INTEL_QUERY_EMBEDDING_QUERY_PREFIX", "query: ")
        .with("INTEL_QUERY_EMBEDDING_DOCUMENT_PREFIX", "passage: ");
    assert_contains(refusal(&repo.run("similar tax"), 1), EMBED);
    repo.ask(EMBED);
    repo.ask("search tax --mode vector");
    let requests = server.take();
    assert!(
        texts(&requests[0])
            .iter()
            .all(|text| text.starts_with("passage: "))
    );
    assert_eq!(texts(&requests[1]), ["query: tax"]);
}

#[test]
fn the_token_of_a_login_is_sent_to_the_hub() {
    let hub = StandIn::start(|_| Reply::Whole(403, String::new()));
    let repo = Repo::new(SHOP).with("HF_ENDPOINT", &hub.url);
    repo.write("../home/.cache/huggingface/token", "hf_made_up\n");
    refusal(&repo.run(EMBED), 1);
    assert_contains(&hub.take()[0].head, "Bearer hf_made_up\r\n");
}

#[test]
fn a_reasoning_model_gets_only_the_limits_that_are_set_under_the_names_that_it_knows() {
    let server = StandIn::start(|request| {
        if request.body.get("max_tokens").is_some() {
            return Reply::Whole(400, "Use 'max_completion_tokens' instead.".to_owned());
        }
        let message = json!({"content": "<think>Hm.</think>It is the amount [1]."});
        Reply::Whole(200, json!({"choices": [{"message": message}]}).to_string())
    });
    let repo = Repo::new(SHOP).with("INTEL_QUERY_ASK_ENDPOINT", &server.url);
    assert_eq!(
        repo.ask("ask tax")["data"]["answer"],
        "It is the amount [1]."
    );
    assert_eq!(server.take()[0].body.get("temperature"), None);

    let repo = repo
        .with("INTEL_QUERY_ASK_TEMPERATURE", "0.5")
        .with("INTEL_QUERY_ASK_MAX_TOKENS", "9000");
    assert_eq!(
        repo.ask("ask tax")["data"]["answer"],
        "It is the amount [1]."
    );
    let sent = server.take().pop().unwrap().body;
    assert_eq!(sent["temperature"], 0.5);
    assert_eq!(sent["max_completion_tokens"], 9000);
}
