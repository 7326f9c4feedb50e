//! Which files a class is built from.

/// The part that a file plays in a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its content is an input.
    Read,
    /// Its existence is an input, and its content is not.
    Name,
    /// It is listed for reports, and is no input.
    Note,
}

/// Chooses the inputs of one class. Paths are relative to the root, with forward slashes.
pub trait Selector: Sync {
    /// The role of the file at `path`, if it has one.
    fn role(&self, path: &str) -> Option<Role>;

    /// Whether to look inside the folder at `path`.
    fn enters(&self, path: &str) -> bool;

    /// Whether a file with the role [`Role::Read`] is an input after all, now that it is read.
    fn is_input(&self, path: &str, bytes: &[u8]) -> bool;

    /// The size in bytes above which a file is skipped.
    fn size_limit(&self) -> u64;

    /// The same for the file at `path`, where some kinds of file may be larger.
    fn size_limit_of(&self, _path: &str) -> u64 {
        self.size_limit()
    }
}
