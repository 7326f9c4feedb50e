//! A loopback HTTP server that stands in for a model's server or a hub.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    Whole(u16, String),
    /// The server sends half of what it promises, and then hangs up.
    CutOff(String),
    /// The server is busy, and asks for a pause of this many seconds.
    Busy(u32),
    /// The server says nothing until the client hangs up.
    Silence,
}

type Behaviour = Arc<dyn Fn(&Received) -> Reply + Send + Sync>;

pub struct StandIn {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    hang_ups: Arc<AtomicUsize>,
    behaviour: Arc<Mutex<Behaviour>>,
}

impl StandIn {
    pub fn start(behaviour: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
            hang_ups: Arc::default(),
            behaviour: Arc::new(Mutex::new(Arc::new(behaviour))),
        };
        let received = server.received.clone();
        let hang_ups = server.hang_ups.clone();
        let behaviour = server.behaviour.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let received = received.clone();
                let hang_ups = hang_ups.clone();
                let behaviour = behaviour.lock().unwrap().clone();
                std::thread::spawn(move || {
                    // Some tests kill the client, so a broken connection is no failure.
                    let _ = serve(stream, &received, &hang_ups, &behaviour);
                });
            }
        });
        server
    }

    pub fn behave(&self, behaviour: impl Fn(&Received) -> Reply + Send + Sync + 'static) {
        *self.behaviour.lock().unwrap() = Arc::new(behaviour);
    }

    /// How many clients have given up on its silence.
    pub fn hang_ups(&self) -> usize {
        self.hang_ups.load(Ordering::SeqCst)
    }

    /// The requests since the last call.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

fn serve(
    mut stream: TcpStream,
    received: &Mutex<Vec<Received>>,
    hang_ups: &AtomicUsize,
    behaviour: &Behaviour,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    let mut head = String::new();
    while reader.read_line(&mut head)? > 2 {}
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body)?;
    let request = Received {
        head,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    };
    received.lock().unwrap().push(request.clone());
    let mut headers = String::from("connection: close\r\n");
    let (status, length, text) = match behaviour(&request) {
        Reply::Whole(status, text) => (status, text.len(), text),
        Reply::CutOff(text) => (200, text.len() * 2, text),
        Reply::Busy(seconds) => {
            headers += &format!("retry-after: {seconds}\r\n");
            (429, 0, String::new())
        }
        Reply::Silence => {
            let ended = reader.read(&mut [0]);
            hang_ups.fetch_add(1, Ordering::SeqCst);
            return ended.map(drop);
        }
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\n{headers}content-length: {length}\r\n\r\n{text}"
    )
}

fn count_words(text: &str) -> Vec<u32> {
    const BUCKETS: usize = 61;
    let mut counts = vec![0; BUCKETS];
    let words = text.split(|c: char| !c.is_alphanumeric());
    for word in words.filter(|word| !word.is_empty()) {
        let bucket = word
            .bytes()
            .fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % BUCKETS);
        counts[bucket] += 1;
    }
    counts
}

/// Embeds each text as the counts of its words.
pub fn word_counts(request: &Received) -> Reply {
    let texts = request.body["input"].as_array().unwrap();
    let mut data = Vec::new();
    // The reverse order shows whether the client goes by `index`.
    for (index, text) in texts.iter().enumerate().rev() {
        let embedding = count_words(text.as_str().unwrap());
        data.push(json!({"index": index, "embedding": embedding}));
    }
    Reply::Whole(200, json!({"data": data}).to_string())
}
