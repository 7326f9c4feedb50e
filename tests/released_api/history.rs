//! The public items of `history`.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::path::Path;

use history::{Commit, History, HistoryError, Question, Repository, narrow};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::checks::{any, implements, unit_variants};

fn functions_and_constants() {
    let _: fn(&Repository, &mut [&mut Question<'_>]) -> usize = narrow;
}

fn commit_type(it: Commit) {
    implements!(Commit: Clone, Debug, Eq, Serialize, DeserializeOwned, Send, Sync);
    let _: String = it.sha;
    let _: i64 = it.at;
    let _: String = it.subject;
    let _: fn(&Commit) -> (i64, usize) = Commit::moment;
}

fn history_type() {
    implements!(History: Debug, Default, Serialize, DeserializeOwned, Send, Sync);
    let _: fn(&Repository, &Path) -> Result<History, HistoryError> = History::read;
    let _: for<'s> fn(&'s History, &str) -> Vec<&'s Commit> = History::commits_to;
}

fn history_error_type() {
    implements!(HistoryError: std::error::Error, Send, Sync);
    unit_variants!(HistoryError: NoRepository, Shallow, NoCommits);
    let _: fn(String) -> HistoryError = HistoryError::UnknownRevision;
    let _: fn(String) -> HistoryError = HistoryError::Git;
    let _: fn(&HistoryError) -> String = HistoryError::hint;
}

fn question_type<'a>() {
    implements!(Question<'static>: Debug, Send, Sync);
    let _ = Question {
        edge: any::<&'a graph::DocumentEdge>(),
        page_commit: any::<&'a Commit>(),
        commits: any::<Vec<&'a Commit>>(),
    };
}

fn repository_type() {
    implements!(Repository: Debug, Send, Sync);
    let _: fn(&Path) -> Result<Repository, HistoryError> = Repository::around;
    let _: fn(&Repository, &str) -> Result<Option<String>, HistoryError> = Repository::fork_point;
    let _: fn(&Repository, &str, &str) -> Option<Vec<u8>> = Repository::file_at;
    let _: fn(&Repository, bool) -> Result<BTreeSet<String>, HistoryError> =
        Repository::uncommitted;
    let _: fn(&Repository, &str) -> Result<BTreeSet<String>, HistoryError> =
        Repository::changed_since;
}
