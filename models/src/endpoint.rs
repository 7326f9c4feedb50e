//! A server with OpenAI's routes for embeddings and chat, such as Ollama or llama.cpp.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::{ModelError, Result, http};

const LONGEST_REPLY: u64 = 64 << 20;
const LONGEST_ERROR_TEXT: usize = 200;
const MOST_ANSWER_TOKENS: u32 = 1024;

/// Where a model is served.
#[derive(Clone)]
pub struct Endpoint {
    /// The base address, such as `http://localhost:11434/v1`.
    pub url: String,
    /// Sent as a bearer token.
    pub api_key: Option<String>,
    /// The name that the server knows the model by.
    pub model: String,
}

#[derive(Deserialize)]
struct Embeddings {
    data: Vec<Embedding>,
}

#[derive(Deserialize)]
struct Embedding {
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Endpoint {
    /// The address without any secret in it.
    pub fn address(&self) -> String {
        http::shown(self.url.trim_end_matches('/'))
    }

    pub(crate) fn embed(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>> {
        let request = json!({"model": self.model, "input": texts});
        let Embeddings { mut data } = self.post("embeddings", &request, timeout)?;
        data.sort_by_key(|entry| entry.index);
        let width = data.first().map_or(0, |entry| entry.embedding.len());
        if data.len() != texts.len()
            || width == 0
            || data.iter().any(|entry| entry.embedding.len() != width)
        {
            return Err(self.failure("it did not send one vector for each text"));
        }
        Ok(data.into_iter().map(|entry| entry.embedding).collect())
    }

    /// The model's whole reply to `question` under `instructions`.
    pub fn chat(&self, instructions: &str, question: &str, timeout: Duration) -> Result<String> {
        let request = json!({
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": question}],
            "temperature": 0,
            "max_tokens": MOST_ANSWER_TOKENS,
            "stream": false,
        });
        let reply: Value = self.post("chat/completions", &request, timeout)?;
        let choice = &reply["choices"][0];
        if choice["finish_reason"] == "length" {
            return Err(self.failure("its reply was cut off"));
        }
        // Reasoning models put their drafts first.
        let text = choice["message"]["content"]
            .as_str()
            .and_then(|text| text.rsplit("</think>").next());
        match text.map(str::trim) {
            None | Some("") => Err(self.failure("its reply has no text")),
            Some(text) => Ok(text.to_owned()),
        }
    }

    fn post<T: DeserializeOwned>(&self, route: &str, body: &Value, timeout: Duration) -> Result<T> {
        let base = self.url.trim_end_matches('/');
        let has_path = base.matches('/').count() > 2;
        let version = if has_path { "" } else { "/v1" };
        let request = http::agent(timeout).post(format!("{base}{version}/{route}"));
        // A redirect would send the user's code to a place that they did not name.
        let mut request = request
            .config()
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .build()
            .content_type("application/json");
        if let Some(key) = &self.api_key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let exchange = || {
            let mut response = request.send(body.to_string())?;
            let bytes = response
                .body_mut()
                .with_config()
                .limit(LONGEST_REPLY)
                .read_to_vec()?;
            Ok((response.status(), bytes))
        };
        match exchange() {
            Err(ureq::Error::Timeout(_)) => {
                Err(self.failure(&format!("it did not answer within {timeout:.1?}")))
            }
            Err(error) => Err(self.failure(&error.to_string().replace(&self.url, &self.address()))),
            Ok((status, bytes)) if status.is_success() => serde_json::from_slice(&bytes)
                .map_err(|error| self.failure(&format!("its reply can't be read: {error}"))),
            Ok((status, bytes)) => {
                let mut text = String::from_utf8_lossy(&bytes).into_owned();
                if let Some(key) = &self.api_key {
                    text = text.replace(key, "…");
                }
                let excerpt = text[..text.floor_char_boundary(LONGEST_ERROR_TEXT)].trim();
                Err(self.failure(&format!("it answered {status}: {excerpt}")))
            }
        }
    }

    fn failure(&self, cause: &str) -> ModelError {
        ModelError(format!(
            "the model at {} failed ({cause}); check that server and its settings",
            self.address()
        ))
    }
}
