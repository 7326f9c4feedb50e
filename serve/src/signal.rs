//! What ends a server.

use tokio::signal::unix::{SignalKind, signal};

/// Waits for Ctrl-C or a request to terminate.
pub async fn shutdown_signal() {
    if let Ok(mut interrupt) = signal(SignalKind::interrupt())
        && let Ok(mut terminate) = signal(SignalKind::terminate())
    {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    } else {
        // With no handler, a signal ends the process by itself.
        std::future::pending().await
    }
}
