//! The places that an answer's gaps are about.

use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use crate::report::entry;
use crate::text::{PLAIN, Writer, counted};

const PLACES_SHOWN: usize = 5;

/// A use of a name that could not be tied to a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UnresolvedSite {
    /// The name that is used.
    pub name: String,
    /// The id of the symbol or file that uses it.
    pub caller: String,
    /// The line of the use.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// A file that bears on the question, and that the graph doesn't describe.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unread {
    /// Its path from the root.
    pub path: String,
    /// The first line that has the name; 1 if the whole file is meant.
    pub line: u32,
    /// The text of that line; empty if the whole file is meant.
    pub text: String,
    /// Why the graph doesn't describe it.
    pub reason: String,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

entry!(UnresolvedSite, mark.repo);
entry!(Unread, repo);

impl Unread {
    pub(crate) fn whole_file(path: &str, reason: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            line: 1,
            text: String::new(),
            reason: reason.into(),
            repo: None,
        }
    }
}

/// Writes the first few of `count` unresolved uses, if there are any.
pub(crate) fn write_unresolved(out: &mut Writer<'_>, sites: &[UnresolvedSite], count: usize) {
    if count == 0 {
        return;
    }
    out.blank_line();
    out.line(&format!(
        "{} could not be tied to a definition:",
        counted(count, "use")
    ));
    for site in sites.iter().take(PLACES_SHOWN) {
        out.put(PLAIN, "    ")
            .stale_tag(site.mark.stale)
            .place(&site.mark.path, site.line)
            .line(&format!("  {}", site.text));
    }
    write_rest(out, count);
}

/// Writes the first few of `count` unread files, if there are any.
pub(crate) fn write_unread(out: &mut Writer<'_>, files: &[Unread], count: usize) {
    if count == 0 {
        return;
    }
    out.blank_line();
    out.line(&format!(
        "{} could not be read as code:",
        counted(count, "file")
    ));
    for file in files.iter().take(PLACES_SHOWN) {
        let detail = if file.text.is_empty() {
            &file.reason
        } else {
            &file.text
        };
        out.put(PLAIN, "    ")
            .place(&file.path, file.line)
            .line(&format!("  {detail}"));
    }
    write_rest(out, count);
}

/// Writes a page of each of the two lists in the terse form, under the names that gaps give them.
pub(crate) fn write_terse_unseen(
    out: &mut Writer<'_>,
    (sites, site_count): (&[UnresolvedSite], usize),
    (files, file_count): (&[Unread], usize),
) {
    out.terse_section("unresolved", sites, site_count, |site, out| {
        let place = format!("{}:{}", site.mark.path, site.line);
        out.entry(site.mark.stale, &place, "", "").end();
    });
    out.terse_section("unread", files, file_count, |file, out| {
        out.line(&format!("{}:{}", file.path, file.line));
    });
}

fn write_rest(out: &mut Writer<'_>, count: usize) {
    if count > PLACES_SHOWN {
        out.note("    --json lists more");
    }
}
