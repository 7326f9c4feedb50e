//! A server with OpenAI's routes for embeddings and chat, such as Ollama or llama.cpp.

use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::exchange::{Exchange, Failure};
use crate::{ModelError, Result, http};

/// Any model takes a text of this many bytes. If a server refuses it, the length is not the cause.
const SHORTEST_TEXT: usize = 32;

/// How a model is to write. What is not set is left to the server, since reasoning models refuse a
/// temperature and spend their tokens on thinking.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sampling {
    /// How freely it chooses its words.
    pub temperature: Option<f64>,
    /// The most tokens that it may write, thinking included.
    pub max_tokens: Option<u64>,
}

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

    /// A batch that the server refuses is halved, and so is a single text.
    pub(crate) fn embed(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>> {
        let failure = match self.embed_whole(texts, timeout) {
            Ok(vectors) => return Ok(vectors),
            Err(failure) => failure,
        };
        match texts {
            [text] if failure.is_about_the_request && text.len() > SHORTEST_TEXT => {
                tracing::debug!(cause = failure.cause, "a text is shortened");
                self.embed(
                    &[&text[..text.floor_char_boundary(text.len() / 2)]],
                    timeout,
                )
            }
            [_, _, ..] if failure.is_about_the_request => {
                let (first, second) = texts.split_at(texts.len() / 2);
                let mut vectors = self.embed(first, timeout)?;
                vectors.extend(self.embed(second, timeout)?);
                Ok(vectors)
            }
            _ => Err(self.failure(&failure.cause)),
        }
    }

    fn embed_whole(
        &self,
        texts: &[&str],
        timeout: Duration,
    ) -> std::result::Result<Vec<Vec<f32>>, Failure> {
        let request = json!({"model": self.model, "input": texts});
        let Embeddings { mut data } = self.post("embeddings", &request, timeout)?;
        data.sort_by_key(|entry| entry.index);
        let width = data.first().map_or(0, |entry| entry.embedding.len());
        if data.len() != texts.len()
            || width == 0
            || data.iter().any(|entry| entry.embedding.len() != width)
        {
            return Err("it did not send one vector for each text".to_owned().into());
        }
        Ok(data.into_iter().map(|entry| entry.embedding).collect())
    }

    /// The model's whole reply to `question` under `instructions`.
    pub fn chat(&self, instructions: &str, question: &str, timeout: Duration) -> Result<String> {
        self.chat_with(instructions, question, Sampling::default(), timeout)
    }

    /// The same, written as `sampling` says.
    pub fn chat_with(
        &self,
        instructions: &str,
        question: &str,
        sampling: Sampling,
        timeout: Duration,
    ) -> Result<String> {
        let send = |name_of_limit: &str| {
            let mut request = json!({
                "model": self.model,
                "messages": [
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": question},
                ],
                "stream": false,
            });
            if let Some(temperature) = sampling.temperature {
                request["temperature"] = temperature.into();
            }
            if let Some(limit) = sampling.max_tokens {
                request[name_of_limit] = limit.into();
            }
            self.post::<Value>("chat/completions", &request, timeout)
        };
        let mut reply = send("max_tokens");
        // OpenAI's reasoning models know the limit only by a name that other servers ignore.
        if reply
            .as_ref()
            .is_err_and(|failure| failure.cause.contains("max_completion_tokens"))
        {
            reply = send("max_completion_tokens");
        }
        let reply = reply.map_err(|failure| self.failure(&failure.cause))?;
        let choice = &reply["choices"][0];
        if choice["finish_reason"] == "length" {
            return Err(
                self.failure("its reply was cut off at `ask.max_tokens`, or at its own limit")
            );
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

    fn post<T: DeserializeOwned>(
        &self,
        route: &str,
        body: &Value,
        timeout: Duration,
    ) -> std::result::Result<T, Failure> {
        let exchange = Exchange {
            url: self.url_of(route),
            api_key: self.api_key.as_deref(),
            body,
        };
        exchange.complete(timeout)
    }

    /// The route goes before any query string, such as Azure's `?api-version=`.
    fn url_of(&self, route: &str) -> String {
        let (base, query) = self
            .url
            .split_at(self.url.find('?').unwrap_or(self.url.len()));
        let base = base.trim_end_matches('/');
        let has_path = base.matches('/').count() > 2;
        let version = if has_path { "" } else { "/v1" };
        format!("{base}{version}/{route}{query}")
    }

    fn failure(&self, cause: &str) -> ModelError {
        ModelError(format!(
            "the model at {} failed ({cause}); check that server and its settings",
            self.address()
        ))
    }
}
