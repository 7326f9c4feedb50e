//! A loopback relay in front of the server, which can hang up, fall silent or cut a conversation.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Copy)]
pub enum Mode {
    Passing,
    HangingUp,
    Silent,
    /// Hangs up after this many messages from the client.
    CuttingAfter(usize),
}

pub struct Relay {
    pub uri: String,
    mode: Arc<Mutex<Mode>>,
    connections: Arc<AtomicUsize>,
}

impl Relay {
    pub fn to(server: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self {
            uri: format!("bolt://{}", listener.local_addr().unwrap()),
            mode: Arc::new(Mutex::new(Mode::Passing)),
            connections: Arc::default(),
        };
        let mode = Arc::clone(&relay.mode);
        let connections = Arc::clone(&relay.connections);
        thread::spawn(move || {
            let mut held = Vec::new();
            for client in listener.incoming().flatten() {
                connections.fetch_add(1, Ordering::SeqCst);
                let messages = match *mode.lock().unwrap() {
                    Mode::Passing => usize::MAX,
                    Mode::CuttingAfter(messages) => messages,
                    Mode::HangingUp => continue,
                    Mode::Silent => {
                        held.push(client);
                        continue;
                    }
                };
                let upstream = TcpStream::connect(server).unwrap();
                pump(
                    client.try_clone().unwrap(),
                    upstream.try_clone().unwrap(),
                    messages,
                );
                pump(upstream, client, usize::MAX);
            }
        });
        relay
    }

    pub fn set(&self, mode: Mode) {
        *self.mode.lock().unwrap() = mode;
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }
}

fn pump(mut from: TcpStream, mut to: TcpStream, messages: usize) {
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        for _ in 0..messages {
            let length = from.read(&mut buffer).unwrap_or(0);
            if length == 0 || to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        // The pump for the other direction may have closed both already.
        let _ = from.shutdown(Shutdown::Both);
        let _ = to.shutdown(Shutdown::Both);
    });
}
