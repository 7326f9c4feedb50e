//! An envelope as a tool's reply: bounded, and with its caveat first.

use std::borrow::Cow;
use std::path::Path;

use query::{Answer, Envelope, json_line};
use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Value, json};

/// About ten thousand tokens.
pub(crate) const LARGEST_REPLY: usize = 40_000;

/// An envelope, and the root that it is about.
#[derive(Serialize)]
struct Rooted<'a> {
    #[serde(flatten)]
    envelope: &'a Envelope,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<Cow<'a, str>>,
}

pub(crate) fn of(envelope: &Envelope, root: Option<&Path>) -> CallToolResult {
    let root = root.map(Path::to_string_lossy);
    let rooted = Rooted { envelope, root };
    let mut text = json_line(&rooted).unwrap_or_default();
    let Envelope::Ok(answer) = envelope else {
        return CallToolResult::error(vec![ContentBlock::text(text)]);
    };
    if text.len() > LARGEST_REPLY {
        text = shortened(json!(rooted));
    }
    let mut blocks = Vec::new();
    if let Some(caveat) = caveat(answer) {
        blocks.push(ContentBlock::text(caveat));
    }
    blocks.push(ContentBlock::text(text));
    CallToolResult::success(blocks)
}

fn caveat(answer: &Answer) -> Option<String> {
    let (class, freshness) = answer
        .freshness
        .iter()
        .find(|(_, freshness)| freshness.state == query::State::Stale)?;
    Some(format!(
        "This answer is stale and may be out of date, so tell the user. The {class} class: {}.",
        query::explanation(*class, freshness)
    ))
}

/// Halves the largest list or text in `data` until the envelope fits.
fn shortened(mut envelope: Value) -> String {
    if let Some(warnings) = envelope["warnings"].as_array_mut() {
        warnings.push(
            "the reply was cut to fit; page with `offset`, or ask about something narrower".into(),
        );
    }
    // Half of a command would run half of the tests, and look as if it ran all.
    let commands = envelope["data"].get_mut("commands").map(Value::take);
    let count = |envelope: &Value| envelope["data"]["results"].as_array().map(Vec::len);
    let whole = count(&envelope);
    while envelope.to_string().len() > LARGEST_REPLY {
        let has_shrunk = halve(&mut envelope["data"]);
        if !has_shrunk {
            break;
        }
    }
    if let Some(commands) = commands {
        envelope["data"]["commands"] = commands;
    }
    if count(&envelope) < whole {
        envelope["data"]["truncated"] = true.into();
    }
    json_line(&envelope).unwrap_or_default()
}

fn halve(value: &mut Value) -> bool {
    match value {
        Value::Object(fields) => fields
            .values_mut()
            .max_by_key(|field| field.to_string().len())
            .is_some_and(halve),
        Value::Array(items) if items.len() > 1 => {
            items.truncate(items.len() / 2);
            true
        }
        Value::Array(items) => items.first_mut().is_some_and(halve),
        Value::String(text) if !text.is_empty() => {
            text.truncate(text.floor_char_boundary(text.len() / 2));
            true
        }
        _ => false,
    }
}
