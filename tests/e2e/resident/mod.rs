//! The processes that stay, and clients for them.

mod compact;
mod http;
mod mcp;
mod tui;
mod watcher;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Repo, column};

/// A process that is killed when this is dropped.
struct Running {
    child: Child,
}

impl Running {
    fn signal(&self, name: &str) {
        let status = Command::new("kill")
            .arg(format!("-{name}"))
            .arg(self.child.id().to_string())
            .status()
            .unwrap();
        assert!(status.success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // The process may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The Python that has the official MCP SDK. Without it the test is left out, except under CI.
fn python_with_clients() -> Option<&'static str> {
    let python = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/target/python-tools/bin/python"
    );
    if !std::path::Path::new(python).exists() {
        crate::server::leave_out("it needs the Python packages that `.ci/run` installs");
        return None;
    }
    Some(python)
}

/// A client of `mcp`. Every line that it reads must be a protocol message.
struct Session {
    server: Running,
    output: BufReader<ChildStdout>,
    root: Option<String>,
}

impl Session {
    fn start(repo: &Repo) -> Self {
        Self::of(repo.program("mcp"), None)
    }

    fn of(mut command: Command, root: Option<String>) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let capabilities = if root.is_some() {
            json!({"roots": {}})
        } else {
            json!({})
        };
        let mut session = Self {
            output: BufReader::new(child.stdout.take().unwrap()),
            server: Running { child },
            root,
        };
        let parameters = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": capabilities,
            "clientInfo": {"name": "test", "version": "1"},
        });
        session.request("initialize", parameters);
        session.send(json!({"method": "notifications/initialized"}));
        session
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let input = self.server.child.stdin.as_mut().unwrap();
        input.write_all(format!("{message}\n").as_bytes()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let id = fastrand::u32(1..);
        self.send(json!({"id": id, "method": method, "params": params}));
        loop {
            let mut line = String::new();
            self.output.read_line(&mut line).unwrap();
            let mut message: Value = serde_json::from_str(&line).unwrap();
            if message["method"] == "roots/list" {
                self.send(json!({"id": message["id"], "result": {"roots": [{"uri": self.root}]}}));
            } else if message["id"] == id {
                return message
                    .get_mut("result")
                    .map(Value::take)
                    .unwrap_or(message);
            }
        }
    }

    /// The texts of a tool's reply.
    fn texts(&mut self, name: &str, arguments: Value) -> Vec<String> {
        let reply = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        column(&reply["content"], "text")
    }

    fn envelope(&mut self, name: &str, arguments: Value) -> Value {
        serde_json::from_str(self.texts(name, arguments).last().unwrap()).unwrap()
    }

    /// The names in a fresh answer about who calls `tax`.
    #[track_caller]
    fn callers(&mut self) -> Vec<String> {
        let answer = self.envelope("callers", json!({"symbol": "tax"}));
        assert_eq!(answer["stale"], false, "{answer}");
        column(&answer["data"]["results"], "name")
    }
}
