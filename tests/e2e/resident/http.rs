//! `serve`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::Value;

use super::Running;
use crate::support::{REFUND, Repo, SHOP, eventually, refusal};

pub struct Served {
    process: Running,
    pub url: String,
}

impl Served {
    pub fn start(repo: &Repo, host: &str) -> Self {
        let mut child = repo
            .program(&format!("serve --listen {host}:0"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stderr.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            process: Running(child),
            url: format!(
                "http://127.0.0.1:{}",
                line.trim().rsplit(':').next().unwrap()
            ),
        }
    }

    /// The status and body of the reply to `request`, such as `GET /health`.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let (mut stream, mut reply) = (
            TcpStream::connect(&self.url["http://".len()..]).unwrap(),
            String::new(),
        );
        let host = if headers.contains("Host") {
            ""
        } else {
            "Host: localhost\r\n"
        };
        drop(write!(
            stream,
            "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ));
        drop(stream.read_to_string(&mut reply));
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
        )
    }

    fn json(&self, request: &str, body: &str) -> Value {
        serde_json::from_str(&self.send(request, "", body).1).unwrap()
    }
}

#[test]
fn queries_give_the_command_lines_envelope_and_are_counted() {
    let repo = Repo::indexed(SHOP);
    let mut server = Served::start(&repo, "127.0.0.1");
    let expected = repo.ask("callers tax --depth 2 --path app.py --path x");
    assert_eq!(
        server.json("GET /v1/callers?symbol=tax&depth=2&path=app.py&path=x", ""),
        expected
    );
    assert_eq!(
        server.json(
            "POST /v1/callers",
            r#"{"symbol": "tax", "depth": 2, "path": ["app.py", "x"]}"#
        ),
        expected
    );
    let lock = repo.hold_lock("code");
    repo.write("refund.py", REFUND);
    assert_eq!(
        server.json("GET /v1/callers?symbol=tax&timeout=0", "")["stale"],
        true
    );
    drop(lock);
    assert_eq!(
        server.json("GET /v1/callers?symbol=tax", "")["data"]["total"],
        2
    );
    let metrics = server.send("GET /metrics", "", "").1;
    for line in [
        "stale_answers_total{class=\"code\"} 1",
        "heals_total{class=\"code\",outcome=\"refreshed\"} 1",
        "query_duration_seconds_count{command=\"callers\"} 4",
    ] {
        assert!(
            metrics.contains(&format!("intel_query_{line}")),
            "{line}: {metrics}"
        );
    }
    let paths = server.json("GET /openapi.json", "")["paths"].take();
    let mut queries = query::schemas()
        .into_iter()
        .flat_map(|(_, commands, _)| commands)
        .filter(|command| **command != "refresh");
    assert_eq!(
        queries.find(|command| !paths[format!("/v1/{command}")].is_object()),
        None
    );

    server.process.signal("TERM");
    eventually("the end", || {
        server
            .process
            .0
            .try_wait()
            .unwrap()
            .is_some_and(|status| status.success())
    });
}

#[test]
fn bad_requests_get_an_envelope_and_the_right_status() {
    let repo = Repo::indexed(SHOP);
    let (server, large) = (Served::start(&repo, "127.0.0.1"), " ".repeat(66_000));
    for (request, headers, body, expected) in [
        ("GET /v1/callers", "", "", 400),
        ("GET /v1/status?root=..", "", "", 400),
        ("GET /v1/callers?symbol=tax&depth=x", "", "", 400),
        ("POST /v1/callers", "", "[", 400),
        ("POST /v1/refresh", "", "", 404),
        ("DELETE /v1/status", "", "", 405),
        ("POST /v1/status", "", &large, 413),
        ("GET /v1/cfg?symbol=tax", "", "", 503),
        (
            "GET /v1/status",
            "Host: localhost.example.invalid\r\n",
            "",
            403,
        ),
        ("POST /mcp", "Origin: http://example.invalid\r\n", "", 403),
        ("GET /v1/status", "Origin: null\r\n", "", 403),
    ] {
        let (status, text) = server.send(request, headers, body);
        assert!(
            status == expected && text.starts_with(r#"{"status":"unavailable""#),
            "{request}: {status} {text}"
        );
    }
    assert_eq!(
        server
            .send(
                "GET /health",
                "Host: [::1]:80\r\nOrigin: http://[::1]:80\r\n",
                ""
            )
            .0,
        200
    );
}

#[test]
fn any_other_address_needs_a_token() {
    let repo = Repo::indexed(SHOP);
    assert!(refusal(&repo.run("serve --listen 0.0.0.0:0"), 2).contains("INTEL_QUERY_SERVE_TOKEN"));
    let repo = repo.with("INTEL_QUERY_SERVE_TOKEN", "hush");
    let server = Served::start(&repo, "127.0.0.1");
    for (request, headers, expected) in [
        ("GET /v1/status", "", 401),
        ("POST /mcp", "Authorization: Bearer hus\r\n", 401),
        ("GET /metrics", "", 401),
        ("GET /health", "", 200),
        (
            "GET /v1/status",
            "Host: example.invalid\r\nAuthorization: Bearer hush\r\n",
            200,
        ),
    ] {
        assert_eq!(
            server.send(request, headers, "").0,
            expected,
            "{request} {headers}"
        );
    }
}
