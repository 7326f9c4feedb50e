//! Chooses between JSON and text, writes, and gives the exit code.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use query::{Envelope, Page, TextOptions, Unavailable, json_line, printable};

const UNAVAILABLE: u8 = 1;
const USAGE_ERROR: u8 = 2;

pub struct Output {
    pub is_json: bool,
    /// Whether a flag chose that, and not the kind of output device.
    pub is_chosen: bool,
    /// The path from the root to the current folder.
    current_folder: String,
}

impl Output {
    /// Reads the raw words, because a usage error must come out in the chosen form too.
    pub fn chosen_by(words: &[OsString]) -> Self {
        let flags = words.iter().skip(1).take_while(|word| *word != "--");
        let choice = flags
            .filter(|word| *word == "--json" || *word == "--human")
            .last();
        Self {
            is_json: choice.map_or(!io::stdout().is_terminal(), |flag| flag == "--json"),
            is_chosen: choice.is_some(),
            current_folder: String::new(),
        }
    }

    /// Makes paths in text relative to `current_dir`, if that is under `root`, so they can be clicked.
    pub fn locate(&mut self, root: &Path, current_dir: &Path) {
        if let Ok(folder) = current_dir.strip_prefix(root) {
            self.current_folder = folder.to_string_lossy().into_owned();
        }
    }

    pub fn envelope(&self, envelope: &Envelope, page: Page) -> ExitCode {
        let code = ExitCode::from(match envelope {
            Envelope::Ok(_) => 0,
            Envelope::Unavailable(why) if why.is_usage_error => USAGE_ERROR,
            Envelope::Unavailable(_) => UNAVAILABLE,
        });
        if self.is_json {
            return match json_line(envelope) {
                Ok(line) => print((line + "\n").as_bytes(), code),
                Err(error) => after_failed_write(&error.into()),
            };
        }
        match envelope {
            Envelope::Ok(answer) => {
                for warning in &answer.warnings {
                    warn(warning);
                }
                let mut options = TextOptions::default();
                options.uses_color = uses_color();
                options.current_folder.clone_from(&self.current_folder);
                options.page = page;
                let (text, remarks) = answer.to_streams(&options);
                drop(write!(io::stderr(), "{}", remarks.trim_start()));
                print(text.as_bytes(), code)
            }
            Envelope::Unavailable(why) => {
                complain("error", &why.reason);
                complain("hint", &why.hint);
                code
            }
        }
    }

    pub fn unavailable(&self, unavailable: Unavailable) -> ExitCode {
        self.envelope(&Envelope::Unavailable(unavailable), Page::default())
    }

    /// Reports what clap refused. Help and the version arrive here too.
    pub fn usage_error(&self, error: &clap::Error) -> ExitCode {
        if !self.is_json || !error.use_stderr() {
            drop(error.print());
            return ExitCode::from(if error.use_stderr() { USAGE_ERROR } else { 0 });
        }
        self.unavailable(Unavailable::usage(reason_of(error), "intel-query --help"))
    }
}

/// What clap refused, on one line.
fn reason_of(error: &clap::Error) -> String {
    let message = error.to_string();
    let Some(message) = message.strip_prefix("error: ") else {
        return "no command was given".to_owned();
    };
    let lines = message.lines().map(str::trim);
    let is_advice = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
    let cause = lines.take_while(|line| !is_advice(line));
    let cause: Vec<_> = cause.filter(|line| !line.is_empty()).collect();
    cause.join(" ")
}

fn uses_color() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stdout().is_terminal() && !is_set("NO_COLOR") && !is_dumb
}

/// Writes to stdout, and returns `code` if that works.
pub fn print(bytes: &[u8], code: ExitCode) -> ExitCode {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => code,
        Err(error) => after_failed_write(&error),
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn after_failed_write(error: &io::Error) -> ExitCode {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return ExitCode::SUCCESS;
    }
    complain("error", &format!("cannot write the output: {error}"));
    ExitCode::from(UNAVAILABLE)
}

pub fn warn(message: &str) {
    complain("warning", message);
}

pub fn complain(label: &str, message: &str) {
    drop(writeln!(io::stderr(), "{label}: {}", printable(message)));
}
