//! Other systems deliver events late and out of order, so they can't stand in for the sweep.

use std::path::Path;

use super::Event;

pub(super) enum Events {}

impl Events {
    pub fn new() -> Result<Self, String> {
        Err("events are used only on Linux".to_owned())
    }

    pub fn add(&self, _: &Path) -> Result<Option<i32>, String> {
        match *self {}
    }

    pub fn remove(&self, _: i32) {}

    pub fn take_waiting(&self) -> Result<Vec<Event>, String> {
        match *self {}
    }
}
