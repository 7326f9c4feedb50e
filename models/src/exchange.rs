//! One request to an OpenAI-compatible server, tried again while the server asks for patience.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::StatusCode;

use crate::{cancellable, http};

const LONGEST_REPLY: u64 = 64 << 20;
const LONGEST_ERROR_TEXT: usize = 200;
const MOST_RETRIES: u32 = 6;
/// For a server that is busy and doesn't say for how long. It doubles each time.
const FIRST_PAUSE: Duration = Duration::from_millis(500);

/// Why a request gave nothing.
pub(crate) struct Failure {
    /// In words, with no secret in them.
    pub cause: String,
    /// Whether the server may take a smaller or plainer request.
    pub is_about_the_request: bool,
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self {
            cause,
            is_about_the_request: false,
        }
    }
}

/// A request that is ready to be sent.
pub(crate) struct Exchange<'a> {
    pub url: String,
    pub api_key: Option<&'a str>,
    pub body: &'a Value,
}

struct Reply {
    status: StatusCode,
    retry_after: Option<Duration>,
    bytes: Vec<u8>,
}

impl Reply {
    /// How long to wait before another try, if the server is only busy.
    fn pause(&self, retries: u32) -> Option<Duration> {
        match self.status {
            StatusCode::TOO_MANY_REQUESTS => {
                Some(self.retry_after.unwrap_or(FIRST_PAUSE * 2_u32.pow(retries)))
            }
            StatusCode::SERVICE_UNAVAILABLE => self.retry_after,
            _ => None,
        }
    }
}

impl Exchange<'_> {
    /// The server's answer. All tries and pauses share the `timeout`.
    pub fn complete<T: DeserializeOwned>(&self, timeout: Duration) -> Result<T, Failure> {
        let started = Instant::now();
        let time_left = || timeout.saturating_sub(started.elapsed());
        let mut retries = 0;
        let reply = loop {
            let sent = self.send(time_left());
            let reply = sent.map_err(|error| self.describe(&error, timeout))?;
            match reply.pause(retries) {
                Some(pause) if retries < MOST_RETRIES && pause < time_left() => {
                    tracing::debug!(?pause, "the model's server is busy");
                    if !cancellable::sleep(pause) {
                        break reply;
                    }
                    retries += 1;
                }
                _ => break reply,
            }
        };
        if !reply.status.is_success() {
            return Err(self.refusal(&reply));
        }
        serde_json::from_slice(&reply.bytes)
            .map_err(|error| format!("its reply can't be read: {error}").into())
    }

    fn send(&self, timeout: Duration) -> Result<Reply, ureq::Error> {
        let request = http::agent(&self.url, timeout).post(&self.url);
        // A redirect would send the user's code to a place that they did not name.
        let mut request = request
            .config()
            .timeout_global(Some(timeout))
            .max_redirects(0)
            .build()
            .content_type("application/json");
        if let Some(key) = self.api_key {
            request = request.header("Authorization", format!("Bearer {key}"));
        }
        let mut response = request.send(self.body.to_string())?;
        let header = response.headers().get("retry-after");
        let seconds = header.and_then(|value| value.to_str().ok()?.trim().parse().ok());
        let body = response.body_mut().with_config().limit(LONGEST_REPLY);
        Ok(Reply {
            bytes: body.read_to_vec()?,
            status: response.status(),
            retry_after: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        })
    }

    fn describe(&self, error: &ureq::Error, timeout: Duration) -> String {
        match error {
            ureq::Error::Timeout(_) => format!("it did not answer within {timeout:.1?}"),
            _ => error
                .to_string()
                .replace(&self.url, &http::shown(&self.url)),
        }
    }

    fn refusal(&self, reply: &Reply) -> Failure {
        let mut text = String::from_utf8_lossy(&reply.bytes).into_owned();
        if let Some(key) = self.api_key {
            text = text.replace(key, "…");
        }
        let excerpt = text[..text.floor_char_boundary(LONGEST_ERROR_TEXT)].trim();
        Failure {
            cause: format!("it answered {}: {excerpt}", reply.status),
            // llama.cpp answers 500 to a text that is too long.
            is_about_the_request: matches!(reply.status.as_u16(), 400 | 413 | 422 | 500),
        }
    }
}
