//! What a process that stays adds: it keeps the classes caught up, and answers for its watch.

mod keeper;
mod listener;

pub use keeper::Keeper;
