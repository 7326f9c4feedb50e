//! Lets the work on a request stop once nobody waits for its answer.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CURRENT: RefCell<Option<Cancellation>> = const { RefCell::new(None) };
}

/// A flag that one thread raises, and the thread at work reads.
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

/// Cancels when it is dropped, as it is with the future that waits for an answer.
#[derive(Debug)]
pub struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.0.store(true, Ordering::Relaxed);
    }
}

/// Takes the flag off a pooled thread, even if its work panics.
struct Scope;

impl Drop for Scope {
    fn drop(&mut self) {
        CURRENT.take();
    }
}

impl Cancellation {
    /// A new flag, and what raises it.
    pub fn with_guard() -> (Self, CancelOnDrop) {
        let cancellation = Self::default();
        (cancellation.clone(), CancelOnDrop(cancellation))
    }

    /// Runs `work` on this thread, where [`is_cancelled`] then reads this flag.
    pub fn apply_to<T>(self, work: impl FnOnce() -> T) -> T {
        CURRENT.set(Some(self));
        let _scope = Scope;
        work()
    }
}

/// Whether the request that this thread works on has been cancelled.
pub fn is_cancelled() -> bool {
    CURRENT.with_borrow(|current| {
        current
            .as_ref()
            .is_some_and(|flag| flag.0.load(Ordering::Relaxed))
    })
}
