//! A loopback relay in front of the server, which can hang up, fall silent, or cut or hold up a
//! conversation.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

/// How Bolt's message that runs a statement starts.
const RUN: &[u8] = &[0xB3, 0x10];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Passing,
    HangingUp,
    Silent,
    /// Hangs up after this many messages from the client.
    CuttingAfter(usize),
    /// Holds back what follows this many messages from the client, until the mode changes.
    HoldingAfter(usize),
    /// The same for the first message with this text.
    HoldingAt(&'static str),
}

struct Shared {
    mode: Mutex<Mode>,
    connections: AtomicUsize,
    statements: AtomicUsize,
    is_holding: AtomicBool,
}

impl Shared {
    fn mode(&self) -> Mode {
        *self.mode.lock().unwrap()
    }

    /// Whether to pass on the client's `message`, before which its connection had `count` others.
    fn admits(&self, message: &[u8], count: usize) -> bool {
        // A message starts with its length, in two bytes.
        if message.get(2..4) == Some(RUN) {
            self.statements.fetch_add(1, Ordering::SeqCst);
        }
        let mode = self.mode();
        let holds = match mode {
            Mode::HoldingAfter(messages) => count >= messages,
            Mode::HoldingAt(text) => String::from_utf8_lossy(message).contains(text),
            _ => false,
        };
        if !holds {
            return true;
        }
        self.is_holding.store(true, Ordering::SeqCst);
        while self.mode() == mode {
            thread::sleep(Duration::from_millis(5));
        }
        self.mode() == Mode::Passing
    }
}

pub struct Relay {
    pub uri: String,
    shared: Arc<Shared>,
}

impl Relay {
    pub fn to(server: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let shared = Arc::new(Shared {
            mode: Mutex::new(Mode::Passing),
            connections: AtomicUsize::new(0),
            statements: AtomicUsize::new(0),
            is_holding: AtomicBool::new(false),
        });
        let relay = Self {
            uri: format!("bolt://{}", listener.local_addr().unwrap()),
            shared: Arc::clone(&shared),
        };
        thread::spawn(move || {
            let mut held = Vec::new();
            for client in listener.incoming().flatten() {
                shared.connections.fetch_add(1, Ordering::SeqCst);
                let messages = match shared.mode() {
                    Mode::Passing | Mode::HoldingAfter(_) | Mode::HoldingAt(_) => usize::MAX,
                    Mode::CuttingAfter(messages) => messages,
                    Mode::HangingUp => continue,
                    Mode::Silent => {
                        held.push(client);
                        continue;
                    }
                };
                let upstream = TcpStream::connect(server).unwrap();
                let shared = Arc::clone(&shared);
                pump(
                    client.try_clone().unwrap(),
                    upstream.try_clone().unwrap(),
                    messages,
                    move |message, count| shared.admits(message, count),
                );
                pump(upstream, client, usize::MAX, |_, _| true);
            }
        });
        relay
    }

    pub fn set(&self, mode: Mode) {
        *self.shared.mode.lock().unwrap() = mode;
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }

    /// How many statements the clients have run.
    pub fn statements(&self) -> usize {
        self.shared.statements.load(Ordering::SeqCst)
    }

    /// Whether it has held a message back.
    pub fn is_holding(&self) -> bool {
        self.shared.is_holding.load(Ordering::SeqCst)
    }
}

fn pump(
    mut from: TcpStream,
    mut to: TcpStream,
    messages: usize,
    admits: impl Fn(&[u8], usize) -> bool + Send + 'static,
) {
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        for count in 0..messages {
            let length = from.read(&mut buffer).unwrap_or(0);
            let message = &buffer[..length];
            if length == 0 || !admits(message, count) || to.write_all(message).is_err() {
                break;
            }
        }
        // The pump for the other direction may have closed both already.
        let _ = from.shutdown(Shutdown::Both);
        let _ = to.shutdown(Shutdown::Both);
    });
}
