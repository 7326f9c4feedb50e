//! The query service in a terminal: panes to search, inspect and ask.

mod app;
mod content;
mod view;

use std::io;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use query::Service;
use ratatui::crossterm::event::{self, Event, KeyEventKind};

pub use app::{App, Effect, Job};
pub use content::{Content, Place};

const FRAME: Duration = Duration::from_millis(30);
/// How often what is shown is asked again, so that it never goes stale unflagged.
const RECHECK: Duration = Duration::from_secs(1);

/// Runs until the user leaves. Queries run on other threads, so keys are always answered.
pub fn run(service: Service) -> io::Result<()> {
    let (mut terminal, mut app) = (ratatui::try_init()?, App::default());
    let (sender, answers) = mpsc::channel();
    let mut checked = std::time::Instant::now();
    let mut session = || loop {
        if checked.elapsed() > RECHECK {
            app.recheck();
            checked = std::time::Instant::now();
        }
        while let Some(job) = app.next_job() {
            let (service, sender) = (service.clone(), sender.clone());
            std::thread::Builder::new()
                .spawn(move || drop(sender.send((job.run(&service), job))))?;
        }
        answers
            .try_iter()
            .for_each(|(content, job)| app.finish(&job, content));
        terminal.draw(|frame| app.draw(frame))?;
        if event::poll(FRAME)?
            && let Event::Key(key) = event::read()?
            && key.kind == KeyEventKind::Press
        {
            match app.press(key) {
                Some(Effect::Quit) => return Ok(()),
                Some(Effect::Edit(place)) => {
                    ratatui::try_restore()?;
                    app.notice = edit(&service, &place).err();
                    terminal = ratatui::try_init()?;
                    terminal.clear()?;
                }
                None => {}
            }
        }
    };
    let outcome = session();
    ratatui::restore();
    outcome
}

fn edit(service: &Service, place: &Place) -> Result<(), String> {
    let editor = ["EDITOR", "VISUAL"].into_iter().find_map(|name| {
        std::env::var(name)
            .ok()
            .filter(|editor| !editor.trim().is_empty())
    });
    let (editor, path) = (
        editor.unwrap_or_else(|| "vi".to_owned()),
        service.settings().root.join(&place.path),
    );
    let with_line = format!("{}:{}", path.display(), place.line);
    let arguments = match editor
        .split_whitespace()
        .next()
        .and_then(|program| program.rsplit('/').next())
    {
        Some("code" | "codium" | "cursor") => vec!["--goto".to_owned(), with_line],
        Some("subl" | "zed") => vec![with_line],
        _ => vec![format!("+{}", place.line), path.display().to_string()],
    };
    // By the shell, as git does, since the variable may hold flags. The path is only ever an argument.
    match Command::new("sh")
        .args(["-c", &format!("{editor} \"$@\""), "sh"])
        .args(arguments)
        .status()
    {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!(
            "`{editor}` ended with {status}; set $EDITOR to your editor"
        )),
        Err(error) => Err(format!("`{editor}` could not be started: {error}")),
    }
}
