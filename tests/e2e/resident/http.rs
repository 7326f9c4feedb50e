//! `serve`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use serde_json::Value;

use super::Running;
use crate::stand_in::{Reply, StandIn};
use crate::support::{REFUND, Repo, SHOP, assert_contains, eventually, refusal};

struct Response {
    status: u16,
    head: String,
    body: String,
}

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
        let port = line.trim().rsplit(':').next().unwrap();
        Self {
            process: Running { child },
            url: format!("http://127.0.0.1:{port}"),
        }
    }

    /// Sends `request`, such as `GET /health`.
    fn send(&self, request: &str, headers: &str, body: &str) -> Response {
        let mut stream = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        let host = if headers.contains("Host") {
            ""
        } else {
            "Host: localhost\r\n"
        };
        // The server may refuse a request and hang up before it has read it all. Its reply still counts.
        let _ = write!(
            stream,
            "{request} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut reply = String::new();
        let _ = stream.read_to_string(&mut reply);
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        let status = head.split(' ').nth(1).unwrap();
        Response {
            status: status.parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn json(&self, request: &str, body: &str) -> Value {
        serde_json::from_str(&self.send(request, "", body).body).unwrap()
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
    let metrics = server.send("GET /metrics", "", "").body;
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
        .filter(|command| !["publish", "refresh", "setup"].contains(command));
    assert_eq!(
        queries.find(|command| !paths[format!("/v1/{command}")].is_object()),
        None
    );

    server.process.signal("TERM");
    eventually("the end", || {
        let ended = server.process.child.try_wait().unwrap();
        ended.is_some_and(|status| status.success())
    });
}

#[test]
fn bad_requests_get_an_envelope_and_the_right_status() {
    let repo = Repo::indexed(SHOP);
    let server = Served::start(&repo, "127.0.0.1");
    let large = " ".repeat(66_000);
    let too_long = format!(r#"{{"text": "tax{large}"}}"#);
    for (request, headers, body, expected) in [
        ("GET /v1/callers", "", "", 400),
        ("GET /v1/status?root=..", "", "", 400),
        ("GET /v1/callers?symbol=tax&depth=x", "", "", 400),
        ("POST /v1/callers", "", "[", 400),
        ("POST /v1/refresh", "", "", 404),
        ("DELETE /v1/status", "", "", 405),
        ("POST /v1/status", "", &large, 413),
        ("POST /v1/search", "", &too_long, 400),
        ("POST /v1/search", "", &large.repeat(8), 413),
        ("GET /v1/cfg?symbol=tax", "", "", 503),
        (
            "GET /v1/status",
            "Host: localhost.example.invalid\r\n",
            "",
            403,
        ),
        ("POST /mcp", "Origin: http://example.invalid\r\n", "", 403),
        ("GET /v1/status", "Origin: null\r\n", "", 403),
        ("GET /ui", "Host: example.invalid\r\n", "", 403),
        ("POST /ui/sign-in", "Origin: null\r\n", "", 403),
        ("POST /ui/map", "", "", 405),
    ] {
        let Response { status, body, .. } = server.send(request, headers, body);
        assert_eq!(status, expected, "{request}: {body}");
        assert!(
            body.starts_with(r#"{"status":"unavailable""#),
            "{request}: {body}"
        );
    }
    assert_eq!(
        server
            .send(
                "GET /health",
                "Host: [::1]:80\r\nOrigin: http://[::1]:80\r\n",
                ""
            )
            .status,
        200
    );
}

#[test]
fn any_other_address_needs_a_token() {
    let repo = Repo::indexed(SHOP);
    assert_contains(
        refusal(&repo.run("serve --listen 0.0.0.0:0"), 2),
        "INTEL_QUERY_SERVE_TOKEN",
    );
    let repo = repo.with("INTEL_QUERY_SERVE_TOKEN", "hush");
    let server = Served::start(&repo, "127.0.0.1");
    for (request, headers, expected) in [
        ("GET /v1/status", "", 401),
        ("POST /mcp", "Authorization: Bearer hus\r\n", 401),
        ("GET /metrics", "", 401),
        ("GET /health", "", 200),
        ("GET /ui/map", "", 401),
        ("GET /ui/stamp", "", 401),
        ("GET /ui/../v1/status", "", 401),
        ("GET /ui/style.css", "", 200),
        ("GET /ui/map", "Authorization: Bearer hush\r\n", 200),
        (
            "GET /v1/status",
            "Host: example.invalid\r\nAuthorization: Bearer hush\r\n",
            200,
        ),
    ] {
        assert_eq!(
            server.send(request, headers, "").status,
            expected,
            "{request} {headers}"
        );
    }
}

#[test]
fn signing_in_opens_the_pages_alone_and_leads_only_to_them() {
    let repo = Repo::indexed(SHOP).with("INTEL_QUERY_SERVE_TOKEN", "hush");
    let server = Served::start(&repo, "127.0.0.1");
    let form = "token=hush&next=//example.invalid/ui/";
    let head = server.send("POST /ui/sign-in", "", form).head;
    assert_contains(&head, "location: /ui\r\n");
    let (_, cookie) = head.split_once("set-cookie: ").unwrap();
    let cookie = format!("Cookie: a=b; {}\r\n", cookie.split(';').next().unwrap());
    assert_eq!(server.send("GET /ui/map", &cookie, "").status, 200);
    assert_eq!(server.send("GET /v1/status", &cookie, "").status, 401);
}

#[test]
fn a_dropped_connection_stops_the_work() {
    let model = StandIn::start(|_| Reply::Silence);
    let repo = Repo::indexed(SHOP)
        .with("INTEL_QUERY_ASK_ENDPOINT", &model.url)
        .with("INTEL_QUERY_ASK_TIMEOUT", "1h");
    let server = Served::start(&repo, "127.0.0.1");
    let call = r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": "ask", "arguments": {"question": "tax"}}}"#;
    let requests = [("/v1/ask", r#"{"question": "tax"}"#), ("/mcp", call)];
    for (earlier, (route, body)) in requests.into_iter().enumerate() {
        let mut stream = TcpStream::connect(&server.url["http://".len()..]).unwrap();
        let head = "Host: localhost\r\nContent-Type: application/json\r\n\
                    Accept: application/json, text/event-stream";
        let length = body.len();
        write!(
            stream,
            "POST {route} HTTP/1.1\r\n{head}\r\nContent-Length: {length}\r\n\r\n{body}"
        )
        .unwrap();
        eventually("the question", || !model.take().is_empty());
        drop(stream);
        eventually(route, || model.hang_ups() > earlier);
    }
}
