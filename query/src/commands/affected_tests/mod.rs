//! `affected-tests`.

mod runners;

use clap::{Args, ValueEnum};
use graph::{Name, NodeId, Symbol};
use heal::GapKind;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use runners::TestCommand;

use crate::code::{Reader, Searched};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::Joined;
use crate::limits::Checked;
use crate::page::{List, Matches, Page, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::repositories::Repositories;
use crate::results::gaps::{Unread, write_terse_unseen, write_unread};
use crate::results::symbols::Hit;
use crate::selection::{Providers, Question};
use crate::subject::{Meant, Subject};
use crate::text::{BOLD, DIM, Writer, counted};

/// How the tests are written: for people, as one path a line, or as one shell command a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a comment here would be printed in --help")]
pub enum TestsFormat {
    #[default]
    Text,
    Paths,
    Commands,
}

/// List the test files that a change can affect, and the commands that run them
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct AffectedTestsCommand {
    /// The change.
    #[command(flatten)]
    #[serde(flatten)]
    pub subject: Subject,
    /// How to write it
    #[arg(long, default_value = "text")]
    pub format: TestsFormat,
}

impl AffectedTestsCommand {
    /// Asks which tests `subject` can affect.
    pub fn new(subject: Subject) -> Self {
        Self {
            subject,
            ..Self::default()
        }
    }
}

/// A test file to run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestFile {
    /// The file. It is `possible` unless edges alone lead from one of its cases to the change.
    #[serde(flatten)]
    pub hit: Hit,
    /// How many of its cases are affected.
    pub case_count: usize,
}

/// The tests that a change can affect.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AffectedTests {
    /// Every such file, certain ones first. The list is never cut.
    #[serde(flatten)]
    pub matches: Matches<TestFile>,
    /// How many test files there are in the languages of the change.
    pub test_file_count: usize,
    /// The commands that run those files. Nothing here runs them.
    pub commands: Vec<TestCommand>,
    /// The changed files that can't be read as code, for which tests are chosen widely.
    pub unread: Vec<Unread>,
    #[serde(skip)]
    without_command: Vec<Name>,
    #[serde(skip)]
    format: TestsFormat,
}

entry!(TestFile, hit.mark.repo);

impl CommandDefinition for AffectedTestsCommand {
    const NAME: &'static str = "affected-tests";
    const OFFERED: Offered = Offered::Tool(
        "List the test files to run after a change, and the commands that run them. Give `symbol`, \
         or `diff` = \"HEAD\" for your uncommitted edits.",
    );
    type Output = AffectedTests;

    fn check_limits(&self) -> Checked {
        self.subject.check_limits()
    }

    fn needs_checkout(&self) -> bool {
        self.subject.has_diff()
    }

    fn prefers_text(&self) -> bool {
        self.format != TestsFormat::Text
    }

    fn run(&self, context: &Context<'_>) -> Result<AffectedTests> {
        let select =
            |code: &Reader<'_>, meant| self.select(code, &meant, Providers::default(), None);
        self.subject.with_changes(&context.code()?, select)
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            let select = |joined: &Joined<'_>, meant| self.in_each(joined, meant);
            let each = self.subject.with_all_changes(asked, select)?;
            Ok(Combined::each(each, page))
        })
    }
}

impl AffectedTestsCommand {
    /// The tests in each of the `joined` repositories, for what is `meant` in them all.
    fn in_each(
        &self,
        joined: &Joined<'_>,
        meant: Vec<Meant>,
    ) -> Result<Vec<(String, AffectedTests)>> {
        let changes: Vec<_> = meant.iter().map(|one| &one.changes).collect();
        let mut changed = Vec::new();
        for (member, own) in joined.members.iter().zip(&changes) {
            let mut symbols = member.code.definitions(&own.changed)?;
            symbols.extend(own.removed().cloned());
            changed.push(Vec::from_iter(
                symbols.into_iter().map(|one| member.symbol(one)),
            ));
        }
        let mut each = Vec::new();
        for (position, member) in joined.members.iter().enumerate() {
            let providers = Providers::of(joined, position, &changes)?;
            note_untied_uses(joined, position, &providers, &changed)?;
            let own = &meant[position];
            // A repository that is only on the server gets no replica just to say that it has no tests.
            let is_touched = changes[position].touch_code() || !providers.is_empty();
            let has_store =
                member.code.view.local().is_some() || (is_touched && member.store().is_some());
            let tests = if has_store {
                self.select(&member.code, own, providers, Some(joined))?
            } else {
                self.no_tests(own)
            };
            each.push((member.name.to_string(), tests));
        }
        Ok(each)
    }

    fn no_tests(&self, meant: &Meant) -> AffectedTests {
        AffectedTests {
            matches: Matches {
                list: Page::default().cut(Vec::new()),
                suggestions: meant.suggestions.clone(),
            },
            test_file_count: 0,
            commands: Vec::new(),
            unread: Vec::new(),
            without_command: Vec::new(),
            format: self.format,
        }
    }

    fn select(
        &self,
        code: &Reader<'_>,
        meant: &Meant,
        providers: Providers<'_>,
        joined: Option<&Joined<'_>>,
    ) -> Result<AffectedTests> {
        let store = code.store()?;
        let uses_a_change = !providers.is_empty();
        let selection = Question::among(code, store, &meant.changes, providers)?.answer()?;
        code.note_missing_files()?;

        let mut describer = selection.describer(store, joined);
        let chosen = selection.files();
        let paths: Vec<_> = chosen
            .iter()
            .map(|(case, _)| describer.path(case))
            .collect();
        let nodes: Vec<_> = paths.iter().cloned().map(NodeId::file).collect();
        let mut results = Vec::new();
        for (mut hit, (case, case_count)) in code.hits(&nodes)?.into_iter().zip(chosen) {
            hit.doubt(describer.why(&case)?);
            results.push(TestFile { hit, case_count });
        }
        // A name that matches nothing here may match in a repository that this one uses.
        let mut suggestions = None;
        if !uses_a_change {
            suggestions.clone_from(&meant.suggestions);
        }
        let list = List {
            total: results.len(),
            truncated: false,
            results,
        };
        let (commands, without_command) = runners::commands_for(code, paths)?;
        Ok(AffectedTests {
            matches: Matches { list, suggestions },
            test_file_count: selection.test_file_count(),
            commands,
            without_command,
            unread: meant.changes.unread.clone(),
            format: self.format,
        })
    }
}

/// Notes the uses in the repository at `position` that may mean what has `changed` in those that no
/// edge leads into. The rules that choose its tests follow only the others.
fn note_untied_uses(
    joined: &Joined<'_>,
    position: usize,
    providers: &Providers<'_>,
    changed: &[Vec<Symbol>],
) -> Result<()> {
    for (other, symbols) in joined.members.iter().zip(changed) {
        if symbols.is_empty() || providers.include(other.name) {
            continue;
        }
        let count = joined.elsewhere(position, symbols, &[])?.use_count();
        let hint = format!(
            "{} here may mean what has changed in `{}`, but no edge leads there, so tests may be \
             missing; `impact` lists them as `unresolved`",
            counted(count, "name"),
            other.name
        );
        let code = &joined.members[position].code;
        code.note_gap(GapKind::Unresolved, count, hint);
    }
    Ok(())
}

impl AffectedTests {
    fn write_for_people(&self, out: &mut Writer<'_>) {
        if let Some(names) = &self.matches.suggestions {
            return out.no_match(names);
        }
        for file in &self.matches.list.results {
            let out = out.stale_tag(file.hit.mark.stale).path(&file.hit.mark.path);
            file.hit.end_with_doubt(out);
        }
        let all = counted(self.test_file_count, "test file");
        match self.matches.list.total {
            0 if self.test_file_count == 0 => out.line("No test reaches this change."),
            0 => out.line(&format!("No test reaches this change, of {all}.")),
            total => out.note(&format!("{total} of {all}")),
        }
        for command in &self.commands {
            out.blank_line();
            out.put(BOLD, &command.runner)
                .put(DIM, ": ")
                .line(&command.shell_line());
        }
        write_unread(out, &self.unread, self.unread.len());
    }
}

impl Report for AffectedTests {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        match self.format {
            TestsFormat::Text => return self.write_for_people(out),
            TestsFormat::Paths => {
                for file in &self.matches.list.results {
                    out.path(&file.hit.mark.path).end();
                }
            }
            TestsFormat::Commands => {
                for command in &self.commands {
                    out.line(&command.shell_line());
                }
            }
        }
        out.end_data();
        if let Some(names) = &self.matches.suggestions {
            out.no_match(names);
        }
    }

    fn write_terse(&self, out: &mut Writer<'_>) {
        if let Some(names) = &self.matches.suggestions {
            return out.no_match(names);
        }
        let files = &self.matches.list.results;
        let all = counted(self.test_file_count, "test file");
        out.line(&format!("{} of {all}", files.len()));
        for command in &self.commands {
            out.line(&format!("$ {}", command.shell_line()));
        }
        // Half of a command would run half of the tests, and look as if it ran all.
        out.keep_whole();
        if !self.without_command.is_empty() {
            out.line("with no command:");
        }
        for path in &self.without_command {
            out.line(path);
        }
        write_terse_unseen(out, (&[], 0), (&self.unread, self.unread.len()));
    }
}

impl Tag for AffectedTests {
    fn tag(&mut self, repo: &str) {
        self.matches.tag(repo);
        self.commands.tag(repo);
        self.unread.tag(repo);
    }
}

impl Join for AffectedTests {
    fn append(&mut self, other: Self) {
        self.matches.append(other.matches);
        self.test_file_count += other.test_file_count;
        self.commands.extend(other.commands);
        self.without_command.extend(other.without_command);
        self.unread.extend(other.unread);
    }

    /// Every test must be run, so no page cuts the list.
    fn cut(&mut self, _: &mut Pager) {}
}
