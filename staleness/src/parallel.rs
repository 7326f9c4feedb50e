//! Work spread over all cores, with the results handled on the calling thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Walking syntax and evaluating names recurse to a fixed limit, which this stack has room for.
/// Its pages are only reserved until then.
const STACK_SIZE: usize = 128 << 20;

/// How many results may wait for the consumer. The bound keeps memory flat when it is the slow side.
const BACKLOG: usize = 256;

/// Runs `work` on every item, each thread with a state from `new_state`, and hands the results to
/// `consume` in no particular order. The first error from `consume` stops the work.
pub fn for_each<Item: Sync, State, Output: Send, Error>(
    items: &[Item],
    new_state: impl Fn() -> State + Sync,
    work: impl Fn(&mut State, &Item) -> Output + Sync,
    mut consume: impl FnMut(&Item, Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let next = AtomicUsize::new(0);
    let claim = || items.get(next.fetch_add(1, Ordering::Relaxed));
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        for _ in 0..thread_count(items.len()) {
            // Each worker owns a sender, and borrows the rest.
            let sender = sender.clone();
            let claim = &claim;
            let new_state = &new_state;
            let work = &work;
            let worker = move || {
                let mut state = new_state();
                while let Some(item) = claim() {
                    if sender.send((item, work(&mut state, item))).is_err() {
                        break;
                    }
                }
            };
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            if builder.spawn_scoped(scope, worker).is_err() {
                break;
            }
        }
        drop(sender);
        for (item, output) in receiver {
            consume(item, output)?;
        }
        // Items are left only if no thread was started.
        let mut state = None;
        while let Some(item) = claim() {
            consume(item, work(state.get_or_insert_with(&new_state), item))?;
        }
        Ok(())
    })
}

fn thread_count(items: usize) -> usize {
    if items < 2 {
        return items;
    }
    thread::available_parallelism().map_or(1, |cores| cores.get().min(items))
}
