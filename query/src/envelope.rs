//! What every query returns.

use std::collections::BTreeMap;

use heal::{Answered, Gap, PublishedCommit};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::{Class, Freshness};

use crate::data::{Across, Data};
use crate::page::Page;
use crate::text::{BOLD, Writer, commit_in_words, terse_caveats, write_gaps, write_published};
use crate::unavailable::Unavailable;

/// The version of the envelope and its results. Adding a field doesn't change it.
pub const SCHEMA_VERSION: u32 = 1;

/// An answer, or why there is none.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Envelope {
    /// An answer, which may be stale or empty.
    Ok(Box<Answer>),
    /// No answer.
    Unavailable(Unavailable),
}

/// An answer, and how fresh and whole it is.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[schemars(rename = "Answer", bound = "")]
pub struct Answer<D = Data> {
    /// What was asked for. Each command has a schema of its own.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    pub data: D,
    /// The version of this format.
    pub schema_version: u32,
    /// Whether a class in `freshness` is stale or missing.
    pub stale: bool,
    /// Each class that the answer drew on.
    pub freshness: BTreeMap<Class, Freshness>,
    /// Across repositories: the detail for each. `freshness` then has the worst of them.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub repos: BTreeMap<String, BTreeMap<Class, Freshness>>,
    /// The commit of each published repository that was read on the server, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub published: BTreeMap<String, PublishedCommit>,
    /// What else the reader should know.
    pub warnings: Vec<String>,
    /// What the answer may lack, though it is fresh. Empty if we know of nothing.
    pub gaps: Vec<Gap>,
    #[serde(skip)]
    _made_from: FromReceipt,
}

/// No other module can name this, so none can assemble an [`Answer`] by hand.
#[derive(Clone, Debug)]
struct FromReceipt;

/// The only way to make an answer. One that is assembled by hand doesn't compile:
///
/// ```compile_fail,E0451
/// fn hide_staleness(answer: query::Answer) -> query::Answer {
///     query::Answer { stale: false, ..answer }
/// }
/// ```
impl<D> From<Answered<D>> for Answer<D> {
    fn from(answered: Answered<D>) -> Self {
        let (data, receipt) = answered.into_parts();
        Self {
            data,
            schema_version: SCHEMA_VERSION,
            stale: receipt.is_stale(),
            freshness: receipt.freshness().clone(),
            repos: receipt.repositories().clone(),
            published: receipt.published().clone(),
            warnings: receipt.warnings().to_vec(),
            gaps: receipt.gaps().to_vec(),
            _made_from: FromReceipt,
        }
    }
}

/// How to write an answer as text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TextOptions {
    /// Whether to use a terminal's colours.
    pub uses_color: bool,
    /// The path from the root to the folder that paths are given from.
    pub current_folder: String,
    /// The page that was asked for, so that the text can say how to go on.
    pub page: Page,
}

impl Answer {
    /// The answer for people: its data, a line if it is stale, and a line for each gap. Warnings
    /// are not part of it.
    pub fn to_text(&self, options: &TextOptions) -> String {
        self.write(options).into_text()
    }

    /// The same text, as the part for standard output and the part for standard error. The second
    /// is empty unless the first is in a format for other programs, such as a list of paths.
    pub fn to_streams(&self, options: &TextOptions) -> (String, String) {
        self.write(options).into_parts()
    }

    /// The answer for a model, in few tokens and about `most_bytes` at most. If it is stale or has
    /// gaps or warnings, the first line says so. `page` is the one that was asked for.
    pub fn to_terse_text(&self, page: Page, most_bytes: usize) -> String {
        let mut out = Writer::new(false, "", page);
        let mut caveats = terse_caveats(&self.freshness, &self.gaps, &self.warnings);
        for (name, commit) in &self.published {
            caveats.push(commit_in_words(name, commit));
        }
        if !caveats.is_empty() {
            out.line(&caveats.join(" | "));
        }
        if let Data::Across(Across(each)) = &self.data {
            for (repo, data) in each {
                out.line(&format!("== {repo}"));
                if let Some(report) = data.report() {
                    report.write_terse(&mut out);
                }
            }
        } else if let Some(report) = self.data.report() {
            report.write_terse(&mut out);
        }
        out.into_text_within(most_bytes)
    }

    fn write<'o>(&self, options: &'o TextOptions) -> Writer<'o> {
        let mut out = Writer::new(options.uses_color, &options.current_folder, options.page);
        if let Data::Across(Across(each)) = &self.data {
            // Paths are those of each repository, wherever the current folder is.
            out.leave_current_folder();
            for (repo, data) in each {
                out.blank_line();
                out.put(BOLD, &format!("== {repo}")).end();
                let classes = self.repos.get(repo).unwrap_or(&self.freshness);
                if let Some(report) = data.report() {
                    report.write(&mut out, classes);
                }
            }
        } else if let Some(report) = self.data.report() {
            report.write(&mut out, &self.freshness);
        }
        write_published(&mut out, &self.published);
        write_gaps(&mut out, &self.gaps);
        out
    }
}

/// `value` as one line of JSON, with no character in it that a terminal would act on.
pub fn json_line(value: &impl Serialize) -> serde_json::Result<String> {
    let json = serde_json::to_string(value)?;
    // serde_json escapes only the first 32 control characters.
    if !json.contains(char::is_control) {
        return Ok(json);
    }
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        if character.is_control() {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    Ok(escaped)
}

#[cfg(test)]
mod tests {
    use heal::{Demand, GapKind, HealError, Workspace};
    use serde_json::json;

    use super::*;
    use crate::results::symbols::Hit;
    use crate::{Matches, Page};

    #[test]
    fn a_gap_that_a_session_notes_is_in_the_json_and_ends_the_text() {
        let workspace = Workspace::new(settings::Settings::defaults("/".into()));
        let answered = workspace.read(Demand::Query, |session| {
            session.note_gap(Gap::new(GapKind::Unread, 7, "7 Razor files have this name"));
            Ok::<_, HealError>(Data::Symbols(Matches::<Hit> {
                list: Page::default().cut(Vec::new()),
                suggestions: None,
            }))
        });
        let answer = Answer::from(answered.unwrap());
        assert_eq!(
            json!(answer)["gaps"],
            json!([{"kind": "unread", "count": 7, "hint": "7 Razor files have this name"}])
        );
        assert_eq!(
            answer.to_text(&TextOptions::default()),
            "No results.\n\n[gap: unread] 7 Razor files have this name\n"
        );
    }
}
