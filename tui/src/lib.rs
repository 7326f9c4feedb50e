//! The query service in a terminal: panes to search, inspect and ask.

mod app;
mod content;
mod view;

use std::io;
use std::process::Command;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use query::Service;
use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyEventKind};

pub use app::{App, Effect};
pub use content::{Content, Job, Place};

const FRAME: Duration = Duration::from_millis(30);
/// How often what is shown is asked again, so that it never goes stale unflagged.
const RECHECK: Duration = Duration::from_secs(1);

/// Runs until the user leaves. Queries run on other threads, so keys are always answered.
pub fn run(service: Service) -> io::Result<()> {
    let mut terminal = ratatui::try_init()?;
    let outcome = event_loop(&mut terminal, &service);
    ratatui::restore();
    outcome
}

fn event_loop(terminal: &mut DefaultTerminal, service: &Service) -> io::Result<()> {
    let mut app = App::default();
    let (sender, answers) = mpsc::channel();
    let mut checked = Instant::now();
    loop {
        if checked.elapsed() > RECHECK {
            app.recheck();
            checked = Instant::now();
        }
        while let Some(job) = app.next_job() {
            let service = service.clone();
            let sender = sender.clone();
            std::thread::Builder::new().spawn(move || {
                let content = job.run(&service);
                // Sending fails only if the user has left, and then no one needs the answer.
                let _ = sender.send((job, content));
            })?;
        }
        for (job, content) in answers.try_iter() {
            app.finish(&job, content);
        }
        terminal.draw(|frame| app.draw(frame))?;
        if event::poll(FRAME)?
            && let Event::Key(key) = event::read()?
            && key.kind == KeyEventKind::Press
        {
            match app.press(key) {
                Some(Effect::Quit) => return Ok(()),
                Some(Effect::Edit(place)) => {
                    ratatui::try_restore()?;
                    app.notice = edit(service, &place).err();
                    *terminal = ratatui::try_init()?;
                    terminal.clear()?;
                }
                None => {}
            }
        }
    }
}

/// The user's editor. The text may hold flags after the program's name.
fn editor_command() -> String {
    for variable in ["EDITOR", "VISUAL"] {
        if let Ok(editor) = std::env::var(variable)
            && !editor.trim().is_empty()
        {
            return editor;
        }
    }
    "vi".to_owned()
}

/// Opens the editor at `place` and waits for it. The error is a message for the user.
fn edit(service: &Service, place: &Place) -> Result<(), String> {
    let editor = editor_command();
    let path = service.settings().root.join(&place.path);
    let with_line = format!("{}:{}", path.display(), place.line);
    let program = editor.split_whitespace().next().unwrap_or_default();
    let arguments = match program.rsplit('/').next() {
        Some("code" | "codium" | "cursor") => vec!["--goto".to_owned(), with_line],
        Some("subl" | "zed") => vec![with_line],
        _ => vec![format!("+{}", place.line), path.display().to_string()],
    };
    // The shell starts the editor, as in git, since the variable may hold flags. The path is only
    // ever an argument.
    let status = Command::new("sh")
        .args(["-c", &format!("{editor} \"$@\""), "sh"])
        .args(arguments)
        .status();
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!(
            "`{editor}` ended with {status}; set $EDITOR to your editor"
        )),
        Err(error) => Err(format!("`{editor}` could not be started: {error}")),
    }
}
