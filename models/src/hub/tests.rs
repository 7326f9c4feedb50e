//! Downloads from a loopback server into a cache that another program uses too.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use super::CachedModel;
use super::client::Client;

const FROM_THE_HUB: &str = r#"{"from": "the hub"}"#;
const LONG_TIMEOUT: Duration = Duration::from_secs(30);

/// An empty cache, and a hub that has every file.
struct Setup {
    cache: tempfile::TempDir,
    endpoint: String,
}

impl Setup {
    /// The hub sends these `headers` with each answer.
    fn new(headers: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut request = String::new();
                let mut reader = BufReader::new(&stream);
                while reader.read_line(&mut request).unwrap() > "\r\n".len() {}
                let length = FROM_THE_HUB.len();
                let mut reply = format!(
                    "HTTP/1.1 200 OK\r\nconnection: close\r\n{headers}content-length: {length}\r\n\r\n"
                );
                if request.starts_with("GET") {
                    reply.push_str(FROM_THE_HUB);
                }
                stream.write_all(reply.as_bytes()).unwrap();
            }
        });
        Self {
            cache: tempfile::tempdir().unwrap(),
            endpoint,
        }
    }

    fn target(&self) -> PathBuf {
        self.cache.path().join("config.json")
    }

    /// Opens the file that `huggingface_hub` locks for the content `abc`.
    fn lock_file(&self) -> File {
        let folder = self.cache.path().join(".locks/models--owner--model");
        fs::create_dir_all(&folder).unwrap();
        File::create(folder.join("abc.lock")).unwrap()
    }

    /// Fetches one file, and returns what the cache then holds.
    fn fetch(&self, timeout: Duration, mut on_bytes: impl FnMut()) -> String {
        let model = CachedModel {
            name: "owner/model",
            cache: self.cache.path().to_owned(),
        };
        Client::new(&model, &self.endpoint, None, timeout)
            .fetch_if_missing("config.json", &self.target(), &mut |_, _| on_bytes())
            .unwrap();
        fs::read_to_string(self.target()).unwrap()
    }
}

#[test]
fn the_lock_is_held_during_a_download_and_no_longer() {
    for headers in [
        "etag: \"abc\"\r\n",
        "etag: W/\"abc\"\r\n",
        "etag: \"other\"\r\nx-linked-etag: \"abc\"\r\n",
    ] {
        let setup = Setup::new(headers);
        let mut was_held = false;
        let content = setup.fetch(LONG_TIMEOUT, || {
            was_held = matches!(setup.lock_file().try_lock(), Err(TryLockError::WouldBlock));
        });
        assert_eq!(content, FROM_THE_HUB);
        assert!(was_held, "{headers}");
        setup.lock_file().try_lock().unwrap();
    }
}

#[test]
fn what_the_holder_of_the_lock_fetches_is_not_fetched_again() {
    let setup = Setup::new("etag: \"abc\"\r\n");
    let lock = setup.lock_file();
    lock.lock().unwrap();
    thread::scope(|scope| {
        let waiter = scope.spawn(|| setup.fetch(LONG_TIMEOUT, || panic!("it was fetched again")));
        thread::sleep(Duration::from_millis(500));
        fs::write(setup.target(), "{}").unwrap();
        drop(lock);
        assert_eq!(waiter.join().unwrap(), "{}");
    });
}

#[test]
fn a_holder_that_has_stalled_only_delays_a_download() {
    let setup = Setup::new("etag: \"abc\"\r\n");
    let lock = setup.lock_file();
    lock.lock().unwrap();
    assert_eq!(setup.fetch(Duration::from_secs(1), || {}), FROM_THE_HUB);
}

#[test]
fn a_mirror_without_a_usable_etag_is_read_without_a_lock() {
    for headers in ["", "etag: \"../abc\"\r\n"] {
        let setup = Setup::new(headers);
        assert_eq!(setup.fetch(LONG_TIMEOUT, || {}), FROM_THE_HUB);
        assert!(!setup.cache.path().join(".locks").exists());
    }
}
