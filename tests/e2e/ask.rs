//! `ask`, with no model and against a stand-in for one.

use serde_json::json;

use crate::interface::assert_valid;
use crate::stand_in::{Reply, StandIn};
use crate::support::{Repo, assert_contains, column};

const CLIENT: &str = "//- net.py
def retry_request():
    pause()
def pause(): pass
def send():
    again()
again = retry_request
//- docs/net.md
# Retries
We retry requests three times.
";
const QUESTION: &str = "ask where do we retry requests?";

fn completion(text: &str, finish: &str) -> String {
    json!({"choices": [{"message": {"content": text}, "finish_reason": finish}]}).to_string()
}

fn with_model() -> (Repo, StandIn) {
    let server = StandIn::start(|_| {
        Reply::Whole(
            200,
            completion("Three times [2], says the moon [42].", "stop"),
        )
    });
    let repo = Repo::new(CLIENT)
        .with("INTEL_QUERY_ASK_ENDPOINT", &server.url)
        .with("INTEL_QUERY_ASK_MODEL", "small");
    (repo.with("INTEL_QUERY_ASK_API_KEY", "hush"), server)
}

#[test]
fn with_no_model_the_answer_is_the_best_passages_and_their_neighbours() {
    let repo = Repo::new(CLIENT);
    let data = assert_valid(&repo, QUESTION)["data"].take();
    let text = data["answer"].as_str().unwrap();
    assert!(text.starts_with("No model is set"), "{data}");
    assert!(text.contains("three times"), "{data}");
    assert_eq!(data["grounded"], true, "{data}");
    let citations = data["citations"].as_array().unwrap();
    let pause = citations
        .iter()
        .find(|citation| citation["id"] == "net.py#pause")
        .unwrap();
    assert_eq!(pause["relation"], "called by [1]");
    assert_eq!(pause["line"], 3);
    let hit = &repo.ask("search where do we retry requests?")["data"]["results"][0];
    assert_eq!(citations[0]["id"], hit["id"]);
    assert_eq!(citations[0]["indexed_at"], hit["indexed_at"]);
}

#[test]
fn the_model_writes_the_answer_and_only_real_citations_stay() {
    let (repo, server) = with_model();
    let data = assert_valid(&repo, QUESTION)["data"].take();
    assert_eq!(data["answer"], "Three times [2], says the moon.");
    assert_eq!(data["grounded"], true);
    assert_eq!(column(&data["citations"], "marker"), ["2"]);
    let request = server.take().remove(0);
    assert!(request.head.starts_with("POST /v1/chat/completions"));
    assert!(request.head.contains("Bearer hush"));
    assert_eq!(request.body["model"], "small");
    assert_contains(request.body["messages"].to_string(), "three times");

    server.behave(|_| Reply::Whole(200, completion("Trust me [99].", "stop")));
    assert_eq!(repo.ask(QUESTION)["data"]["grounded"], false);
}

#[test]
fn weak_retrieval_never_reaches_the_model() {
    let (repo, server) = with_model();
    let data = repo.ask("ask how many times did Napoleon invade Russia")["data"].take();
    assert_eq!(data["grounded"], false);
    assert_eq!(data["citations"], json!([]));
    assert!(server.take().is_empty());
}

#[test]
fn errors_and_slow_or_cut_off_replies_fall_back_to_the_passages() {
    let (repo, server) = with_model();
    let repo = repo.with("INTEL_QUERY_ASK_TIMEOUT", "2s");
    type Fault = fn() -> Reply;
    let cases: [(Fault, &str); 5] = [
        (|| Reply::Whole(401, "bad key hush".to_owned()), "401"),
        (|| Reply::Whole(200, "<html>".to_owned()), "can't be read"),
        (
            || Reply::Whole(200, completion("It is [1] and", "length")),
            "cut off",
        ),
        (|| Reply::CutOff(completion("It is [1].", "stop")), "failed"),
        (|| Reply::Silence, "did not answer"),
    ];
    for (reply, cause) in cases {
        server.behave(move |_| reply());
        let answer = repo.ask(QUESTION);
        let warnings = answer["warnings"].to_string();
        assert_contains(&warnings, cause);
        assert!(!warnings.contains("hush"), "{warnings}");
        assert_contains(answer["data"]["answer"].as_str().unwrap(), "three times");
    }
}
