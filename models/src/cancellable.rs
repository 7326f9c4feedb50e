//! A connection that is dropped once its request is cancelled, so that the server stops too.

use std::io;
use std::time::{Duration, Instant};

use staleness::cancellation::is_cancelled;
use ureq::Error;
use ureq::unversioned::transport::{Buffers, ConnectionDetails, Connector, NextTimeout, Transport};

/// How long a wait lasts before it asks again whether it is still wanted.
const SLICE: Duration = Duration::from_millis(100);

/// Wraps the connection that the connectors before it have made.
#[derive(Debug)]
pub(crate) struct CancellableConnector;

impl<Inner: Transport> Connector<Inner> for CancellableConnector {
    type Out = Cancellable<Inner>;

    fn connect(
        &self,
        _: &ConnectionDetails,
        inner: Option<Inner>,
    ) -> Result<Option<Self::Out>, Error> {
        Ok(inner.map(Cancellable))
    }
}

#[derive(Debug)]
pub(crate) struct Cancellable<Inner>(Inner);

impl<Inner: Transport> Transport for Cancellable<Inner> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        self.0.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let whole = timeout.for_read();
        let started = Instant::now();
        while !is_cancelled() {
            let left = whole.after.saturating_sub(started.elapsed());
            let slice = NextTimeout {
                after: left.min(SLICE).into(),
                ..whole
            };
            match self.0.await_input(slice) {
                Err(Error::Timeout(_)) if left > SLICE => {}
                outcome => return outcome,
            }
        }
        Err(io::Error::other("the request was cancelled").into())
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }

    fn is_tls(&self) -> bool {
        self.0.is_tls()
    }
}

/// Sleeps for `pause`, or until the request is cancelled. Returns whether it is still wanted.
pub(crate) fn sleep(pause: Duration) -> bool {
    let started = Instant::now();
    while started.elapsed() < pause && !is_cancelled() {
        std::thread::sleep(pause.saturating_sub(started.elapsed()).min(SLICE));
    }
    !is_cancelled()
}
