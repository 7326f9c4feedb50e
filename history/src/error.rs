//! Why history can't be read, and what to do about it.

const FULL_HISTORY: &str =
    "run `git fetch --unshallow`; in GitHub Actions, check out with `fetch-depth: 0`";

/// The start of the message for a git that did not run at all.
pub(crate) const NOT_STARTED: &str = "it could not be started";

/// The start of the message for a file whose blob a partial clone left out.
pub(crate) const LACKS_CONTENT: &str = "this clone lacks the content of";

/// What a failure says, and the cure for it. git is run so that it speaks English.
const CURES: [(&[&str], &str); 5] = [
    (
        &[LACKS_CONTENT],
        "check that commit out in full, or clone without `--filter`",
    ),
    (
        &[NOT_STARTED],
        "make sure that git is installed, and on the PATH",
    ),
    (
        &["dubious ownership", "unsafe repository"],
        "run this as the checkout's owner, or trust it with \
         `git config --global --add safe.directory PATH`",
    ),
    (&["no commit in common", "no merge base"], FULL_HISTORY),
    (
        &["promisor", "unable to read tree", "bad tree object"],
        "this clone lacks old trees; fetch them with `git fetch --refetch --filter=blob:none`",
    ),
];

/// History can't be read.
#[derive(Debug, thiserror::Error)]
pub enum HistoryError {
    /// The root is in no git work tree.
    #[error("this folder is not in a git repository, so it has no history")]
    NoRepository,
    /// Older commits were left out of the clone.
    #[error("this clone is shallow, so its history would make every page look fresh")]
    Shallow,
    /// Nothing has been committed.
    #[error("this repository has no commits yet")]
    NoCommits,
    /// A revision that the user named doesn't exist.
    #[error("`{0}` is no commit of this repository")]
    UnknownRevision(String),
    /// git could not be run, or failed.
    #[error("git failed: {0}")]
    Git(String),
}

impl HistoryError {
    /// The failure of a git that printed `stderr`. Its last fatal error is the one that ended it.
    pub(crate) fn from_stderr(stderr: &str) -> Self {
        let fatal = stderr.lines().rfind(|line| line.starts_with("fatal:"));
        let reason = fatal.or(stderr.lines().next());
        Self::Git(reason.unwrap_or("it gave no reason").to_owned())
    }

    /// What to do about it.
    pub fn hint(&self) -> String {
        match self {
            Self::NoRepository => {
                format!("use a full git clone; for a shallow one, {FULL_HISTORY}")
            }
            Self::Shallow => FULL_HISTORY.to_owned(),
            Self::NoCommits => "commit the files first".to_owned(),
            Self::UnknownRevision(_) => format!(
                "name a branch, tag or commit that has been fetched; in a shallow clone, \
                 run `git remote set-branches origin '*'`, and then {FULL_HISTORY}"
            ),
            Self::Git(reason) => cure_for(reason).to_owned(),
        }
    }
}

fn cure_for(reason: &str) -> &'static str {
    for (signs, cure) in CURES {
        if signs.iter().any(|sign| reason.contains(sign)) {
            return cure;
        }
    }
    "make sure that `git status` and `git log --name-only` work here"
}
