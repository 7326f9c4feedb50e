//! Fetches a model's files from the hub.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use ureq::http::{Response, StatusCode};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

use super::cache::{CachedModel, home_folder, is_plain_name};
use super::{lock, variable};
use crate::folder::{CONFIG, OPTIONAL_FILES, REQUIRED_FILES, check_whole};
use crate::{ModelError, Result, http};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);

/// Another program's download of the same file is waited for this many times the timeout.
const TIMEOUTS_PER_LOCK_WAIT: u32 = 4;

/// Fetches the files of `model`. Each appears whole or not at all, and the required ones last.
pub(crate) fn download(model: &CachedModel<'_>, on_bytes: &mut dyn FnMut(u64, u64)) -> Result<()> {
    let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
    let outcome = if is_offline() {
        Err(io::Error::other("HF_HUB_OFFLINE is set"))
    } else {
        Client::new(model, &endpoint, token(), timeout()).fetch_all(on_bytes)
    };
    outcome.map_err(|cause| {
        ModelError(format!(
            "{} could not be downloaded from {} ({cause}); try again, set HF_ENDPOINT to a mirror, or set `embedding.model` to a folder",
            model.name,
            http::shown(&endpoint)
        ))
    })
}

/// The user's token: from the environment, or from the file that `hf auth login` writes.
fn token() -> Option<String> {
    if let Some(token) = variable("HF_TOKEN") {
        return Some(token);
    }
    let file = match variable("HF_TOKEN_PATH") {
        Some(path) => path.into(),
        None => home_folder()?.join("token"),
    };
    let token = fs::read_to_string(file).ok()?.trim().to_owned();
    (!token.is_empty()).then_some(token)
}

fn is_offline() -> bool {
    variable("HF_HUB_OFFLINE")
        .is_some_and(|value| !matches!(&*value.to_lowercase(), "0" | "false" | "no" | "off"))
}

/// How long the hub may be silent.
fn timeout() -> Duration {
    let seconds = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|text| text.parse::<u32>().ok());
    seconds.map_or(DEFAULT_TIMEOUT, |seconds| {
        Duration::from_secs(seconds.into())
    })
}

/// A download of one model from one hub.
pub(super) struct Client<'a> {
    model: &'a CachedModel<'a>,
    endpoint: &'a str,
    token: Option<String>,
    agent: Agent,
    longest_lock_wait: Duration,
}

impl<'a> Client<'a> {
    pub fn new(
        model: &'a CachedModel<'a>,
        endpoint: &'a str,
        token: Option<String>,
        timeout: Duration,
    ) -> Self {
        Self {
            model,
            endpoint: endpoint.trim_end_matches('/'),
            token,
            agent: http::agent(endpoint, timeout),
            longest_lock_wait: timeout * TIMEOUTS_PER_LOCK_WAIT,
        }
    }

    fn fetch_all(&self, on_bytes: &mut dyn FnMut(u64, u64)) -> io::Result<()> {
        let commit = self.main_commit()?;
        let snapshot = self.model.snapshot(&commit);
        for file in OPTIONAL_FILES.into_iter().chain(REQUIRED_FILES) {
            self.fetch_if_missing(file, &snapshot.join(file), on_bytes)?;
        }
        write_whole(&self.model.main_ref(), |draft, _| {
            draft.write_all(commit.as_bytes())
        })
    }

    /// The commit of the model's main branch, which the hub names in its redirect. A mirror that
    /// names none has its files kept under `main`.
    fn main_commit(&self) -> io::Result<String> {
        let response = self.call_without_redirects(self.agent.get(self.url(CONFIG)))?;
        if response.status().as_u16() >= 400 {
            return Err(io::Error::other(refusal(response.status())));
        }
        let is_hash = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_hexdigit());
        match header(&response, "x-repo-commit") {
            Some(commit) if is_hash(commit) => Ok(commit.to_owned()),
            _ => Ok("main".to_owned()),
        }
    }

    /// Fetches `file` to `path`, unless it is there or another program is just putting it there.
    pub fn fetch_if_missing(
        &self,
        file: &str,
        path: &Path,
        on_bytes: &mut dyn FnMut(u64, u64),
    ) -> io::Result<()> {
        if path.is_file() {
            return Ok(());
        }
        let _lock = self.lock(file)?;
        // The lock's last holder may have fetched it.
        if path.is_file() {
            return Ok(());
        }
        self.fetch(file, path, on_bytes)
    }

    /// Takes the cache's lock for `file`. `None` if it can't be had, which stops no download.
    fn lock(&self, file: &str) -> io::Result<Option<File>> {
        let Some(etag) = self.etag(file)? else {
            tracing::debug!("{file} is fetched without a lock: the hub gave no ETag for it");
            return Ok(None);
        };
        match lock::acquire(&self.model.lock_file(&etag), self.longest_lock_wait) {
            Ok(lock) => Ok(Some(lock)),
            Err(error) => {
                tracing::debug!("{file} is fetched without its lock: {error}");
                Ok(None)
            }
        }
    }

    /// The hub's name for the content of `file`.
    fn etag(&self, file: &str) -> io::Result<Option<String>> {
        let response = self.call_without_redirects(self.agent.head(self.url(file)))?;
        let quoted = match header(&response, "x-linked-etag") {
            // The plain ETag of a redirect or an error is not the file's.
            None if response.status().is_success() => header(&response, "etag"),
            linked => linked,
        };
        let etag = quoted.unwrap_or_default();
        let etag = etag.trim_start_matches("W/").trim_matches('"');
        Ok(is_plain_name(etag).then(|| etag.to_owned()))
    }

    fn fetch(&self, file: &str, path: &Path, on_bytes: &mut dyn FnMut(u64, u64)) -> io::Result<()> {
        let response = self.call(self.agent.get(self.url(file)))?;
        let status = response.status();
        let is_absent = status.is_client_error() && status != StatusCode::TOO_MANY_REQUESTS;
        if is_absent && OPTIONAL_FILES.contains(&file) {
            return Ok(());
        }
        if !status.is_success() {
            return Err(io::Error::other(format!("{file}: {}", refusal(status))));
        }
        let total = response.body().content_length().unwrap_or(0);
        write_whole(path, |draft, draft_path| {
            let mut writer = ProgressWriter {
                file: draft,
                written: 0,
                total,
                on_bytes,
            };
            io::copy(&mut response.into_body().into_reader(), &mut writer)?;
            check_whole(file, draft_path)
        })
    }

    fn url(&self, file: &str) -> String {
        format!("{}/{}/resolve/main/{file}", self.endpoint, self.model.name)
    }

    fn call(&self, mut request: RequestBuilder<WithoutBody>) -> io::Result<Response<Body>> {
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        request.call().map_err(io::Error::other)
    }

    fn call_without_redirects(
        &self,
        request: RequestBuilder<WithoutBody>,
    ) -> io::Result<Response<Body>> {
        let config = request.config().max_redirects(0);
        self.call(config.max_redirects_will_error(false).build())
    }
}

fn header<'r>(response: &'r Response<Body>, name: &str) -> Option<&'r str> {
    response.headers().get(name)?.to_str().ok()
}

fn refusal(status: StatusCode) -> String {
    format!("the hub answered {status}")
}

/// Writes a file of the cache, which appears whole or not at all, even after a power cut.
fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut File, &Path) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir_all(path.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
    staleness::write_atomically_with(path, 0o666, |draft, draft_path| {
        fill(draft, draft_path)?;
        draft.sync_all()
    })
}

/// Writes to a file, and reports how much of the total has been written.
struct ProgressWriter<'a> {
    file: &'a mut File,
    written: u64,
    total: u64,
    on_bytes: &'a mut dyn FnMut(u64, u64),
}

impl Write for ProgressWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.written += count as u64;
        (self.on_bytes)(self.written, self.total);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
