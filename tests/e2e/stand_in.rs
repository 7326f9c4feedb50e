//! A loopback HTTP server that stands in for a model's server or a hub.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Received {
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

pub enum Reply {
    Whole(u16, String),
    /// Half of what it promises, and then it hangs up.
    CutOff(String),
    Silence,
}

type Behaviour = Arc<dyn Fn(&Received) -> Reply + Send + Sync>;

pub struct StandIn {
    pub url: String,
    received: Arc<Mutex<Vec<Received>>>,
    behaviour: Arc<Mutex<Behaviour>>,
}

impl StandIn {
    pub fn start(behaviour: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            received: Arc::default(),
            behaviour: Arc::new(Mutex::new(Arc::new(behaviour))),
        };
        let (received, behaviour) = (server.received.clone(), server.behaviour.clone());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (received, behaviour) = (received.clone(), behaviour.lock().unwrap().clone());
                std::thread::spawn(move || drop(serve(stream, &received, &behaviour)));
            }
        });
        server
    }

    pub fn behave(&self, behaviour: impl Fn(&Received) -> Reply + Send + Sync + 'static) {
        *self.behaviour.lock().unwrap() = Arc::new(behaviour);
    }

    /// The requests since the last call.
    pub fn take(&self) -> Vec<Received> {
        std::mem::take(&mut self.received.lock().unwrap())
    }
}

fn serve(
    mut stream: TcpStream,
    received: &Mutex<Vec<Received>>,
    behaviour: &Behaviour,
) -> std::io::Result<()> {
    let (mut reader, mut head) = (BufReader::new(stream.try_clone()?), String::new());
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
    let (status, length, text) = match behaviour(&request) {
        Reply::Whole(status, text) => (status, text.len(), text),
        Reply::CutOff(text) => (200, text.len() * 2, text),
        Reply::Silence => {
            std::thread::sleep(Duration::from_secs(300));
            return Ok(());
        }
    };
    write!(
        stream,
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{text}"
    )
}

/// Embeds each text as the counts of its words.
pub fn word_counts(request: &Received) -> Reply {
    let embed = |(index, text): (usize, &Value)| {
        let mut counts = [0; 61];
        for word in text
            .as_str()
            .unwrap()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
        {
            counts[word
                .bytes()
                .fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 61)] += 1;
        }
        json!({"index": index, "embedding": &counts[..]})
    };
    let data = Vec::from_iter(
        request.body["input"]
            .as_array()
            .unwrap()
            .iter()
            .enumerate()
            .map(embed)
            .rev(),
    );
    Reply::Whole(200, json!({"data": data}).to_string())
}
