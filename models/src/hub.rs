//! Downloads from a model hub into the cache that Hugging Face's own tools use.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use crate::folder::{OPTIONAL_FILES, REQUIRED_FILES};
use crate::{ModelError, Result, http};

const DEFAULT_ENDPOINT: &str = "https://huggingface.co";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(15);

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

/// One model's place in the cache.
pub(crate) struct Cached<'a> {
    name: &'a str,
    home: PathBuf,
}

impl<'a> Cached<'a> {
    pub fn new(name: &'a str) -> Result<Self> {
        let is_plain = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
            return Err(ModelError(format!(
                "`{name}` is not a model's name; set `embedding.model` to OWNER/NAME, or to a folder's absolute path"
            )));
        }
        let caches = || {
            variable("XDG_CACHE_HOME")
                .map(PathBuf::from)
                .or_else(|| Some(dirs::home_dir()?.join(".cache")))
        };
        let home = || {
            variable("HF_HOME")
                .map(PathBuf::from)
                .or_else(|| Some(caches()?.join("huggingface")))
        };
        let hub = variable("HF_HUB_CACHE")
            .map(PathBuf::from)
            .or_else(|| Some(home()?.join("hub")));
        let hub = hub.ok_or_else(|| {
            ModelError("there is no folder to keep models in; set HF_HOME".to_owned())
        })?;
        Ok(Self {
            name,
            home: hub.join(format!("models--{}", name.replace('/', "--"))),
        })
    }

    /// The folder with the model's files, if they have been downloaded.
    pub fn folder(&self) -> Option<PathBuf> {
        let commit = fs::read_to_string(self.home.join("refs/main")).ok()?;
        let folder = self.home.join("snapshots").join(commit.trim());
        REQUIRED_FILES
            .iter()
            .all(|file| folder.join(file).is_file())
            .then_some(folder)
    }

    /// Fetches the files. Each appears whole or not at all, and the required ones last.
    pub fn download(&self, on_bytes: &mut dyn FnMut(u64, u64)) -> Result<()> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| DEFAULT_ENDPOINT.to_owned());
        self.download_from(endpoint.trim_end_matches('/'), on_bytes).map_err(|cause| {
            ModelError(format!(
                "{} could not be downloaded from {} ({cause}); try again, set HF_ENDPOINT to a mirror, or set `embedding.model` to a folder",
                self.name, http::shown(&endpoint)
            ))
        })
    }

    fn download_from(&self, endpoint: &str, on_bytes: &mut dyn FnMut(u64, u64)) -> io::Result<()> {
        if variable("HF_HUB_OFFLINE")
            .is_some_and(|value| !matches!(&*value.to_lowercase(), "0" | "false" | "no" | "off"))
        {
            return Err(io::Error::other("HF_HUB_OFFLINE is set"));
        }
        let patience =
            variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
        let agent = http::agent(patience.map_or(DEFAULT_PATIENCE, |seconds| {
            Duration::from_secs(seconds.into())
        }));
        let authorize = |mut request: ureq::RequestBuilder<_>| {
            if let Some(token) = variable("HF_TOKEN") {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            request
        };
        let url = |file: &str| format!("{endpoint}/{}/resolve/main/{file}", self.name);
        let refused = |status| io::Error::other(format!("the hub answered {status}"));

        // The hub names the commit in its redirect.
        let probe = authorize(agent.get(url(REQUIRED_FILES[0])))
            .config()
            .max_redirects(0)
            .max_redirects_will_error(false);
        let probe = probe.build().call().map_err(io::Error::other)?;
        if probe.status().as_u16() >= 400 {
            return Err(refused(probe.status()));
        }
        let commit = probe
            .headers()
            .get("x-repo-commit")
            .and_then(|value| value.to_str().ok());
        let commit = commit
            .filter(|commit| !commit.is_empty() && commit.chars().all(|c| c.is_ascii_hexdigit()))
            .unwrap_or("main");
        let folder = self.home.join("snapshots").join(commit);
        for file in OPTIONAL_FILES
            .iter()
            .chain(&REQUIRED_FILES)
            .filter(|file| !folder.join(file).is_file())
        {
            let response = authorize(agent.get(url(file)))
                .call()
                .map_err(io::Error::other)?;
            match response.status() {
                status if status.is_success() => {}
                status
                    if status.is_client_error()
                        && status != 429
                        && OPTIONAL_FILES.contains(file) =>
                {
                    continue;
                }
                status => return Err(io::Error::other(format!("{file}: {}", refused(status)))),
            }
            let total = response.body().content_length().unwrap_or(0);
            write_whole(&folder.join(file), |draft, draft_path| {
                let mut counted = Counted {
                    draft,
                    written: 0,
                    total,
                    on_bytes,
                };
                io::copy(&mut response.into_body().into_reader(), &mut counted)?;
                crate::folder::check_whole(file, draft_path)
            })?;
        }
        write_whole(&self.home.join("refs/main"), |draft, _| {
            draft.write_all(commit.as_bytes())
        })
    }
}

/// Writes a file of the cache, which appears whole or not at all, even after a power cut.
fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut fs::File, &Path) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir_all(path.parent().ok_or(io::ErrorKind::InvalidInput)?)?;
    staleness::write_atomically_with(path, 0o666, |draft, draft_path| {
        fill(draft, draft_path)?;
        draft.sync_all()
    })
}

struct Counted<'a> {
    draft: &'a mut fs::File,
    written: u64,
    total: u64,
    on_bytes: &'a mut dyn FnMut(u64, u64),
}

impl Write for Counted<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.draft.write(bytes)?;
        self.written += count as u64;
        (self.on_bytes)(self.written, self.total);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
