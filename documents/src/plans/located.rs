//! A plan that has been found, and not yet read.

use graph::{Layout, Name};

#[derive(Clone)]
pub(super) struct Located {
    /// Its folder, or its file.
    pub location: Name,
    /// The file that showed it.
    pub path: Name,
    pub layout: Layout,
    pub is_archived: bool,
    /// Which of the plans in a Taskmaster file it is.
    pub tag: Option<String>,
}
