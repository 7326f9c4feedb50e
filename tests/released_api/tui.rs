//! The public items of `tui`.

use std::fmt::Debug;
use std::io;

use ratatui::Frame;
use ratatui::crossterm::event::KeyEvent;
use tui::{App, Content, Effect, Job, Place, run};

use crate::checks::{implements, unit_variants};

fn functions_and_constants() {
    let _: fn(query::Service) -> io::Result<()> = run;
}

fn app_type(it: App) {
    implements!(App: Default, Send, Sync);
    let _: Option<String> = it.notice;
    let _: fn(&mut App) -> Option<Job> = App::next_job;
    let _: fn(&mut App, &Job, Content) = App::finish;
    let _: fn(&mut App) = App::recheck;
    let _: fn(&mut App, KeyEvent) -> Option<Effect> = App::press;
    let _: fn(&App, &mut Frame<'_>) = App::draw;
}

fn content_type() {
    implements!(Content: Default, Send, Sync);
}

fn effect_type() {
    implements!(Effect: Clone, Debug, Eq, Send, Sync);
    unit_variants!(Effect: Quit);
    let _: fn(Place) -> Effect = Effect::Edit;
}

fn job_type() {
    implements!(Job: Clone, Debug, Eq, Send, Sync);
    unit_variants!(Job: Status);
    let _: fn(String) -> Job = Job::Search;
    let _: fn(Box<_>, usize) -> Job = Job::Inspect;
    let _: fn(String) -> Job = Job::Ask;
    let _: fn(&Job, &query::Service) -> Content = Job::run;
}

fn place_type(it: Place) {
    implements!(Place: Clone, Debug, Eq, Send, Sync);
    let _: String = it.path;
    let _: u32 = it.line;
}
