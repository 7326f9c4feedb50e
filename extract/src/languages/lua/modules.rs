//! `require`: which file a name means, and what that file returns.

use graph::EdgeKind;

use super::Walker;
use crate::builder::text;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::link::{Item, NO_FILE, Resolver};
use crate::paths;

/// The member of a file that holds what it returns.
pub(super) const MODULE_VALUE: &str = "<module>";
/// Folders that projects put on the search path.
const ROOTS: [&str; 3] = ["lua", "src", "lib"];
/// The interpreter has loaded these already, so no file is searched for them.
pub(super) const STANDARD_MODULES: [&str; 11] = [
    "coroutine",
    "debug",
    "io",
    "math",
    "os",
    "package",
    "string",
    "table",
    "utf8",
    "ffi",
    "jit",
];

/// The path that `require` finds the file at `path` by, from the repository's root.
fn module_path(path: &str) -> &str {
    let stem = paths::without_extension(path);
    stem.strip_suffix("/init").unwrap_or(stem)
}

/// The key of the modules whose names end like `module`.
fn module_key(module: &str) -> Key<'_> {
    Key::shared(Slot::FileName, paths::file_name(module), "<lua>")
}

/// Whether the file at `from` is likely to have the folder `root` on its search path.
fn is_searched(root: &str, from: &str) -> bool {
    if root.is_empty() || ROOTS.contains(&paths::file_name(root)) {
        return true;
    }
    // A script finds its neighbours, but a module below a root names them from that root.
    let is_below_root = root.split('/').any(|folder| ROOTS.contains(&folder));
    !is_below_root && paths::folders_above(from).any(|folder| folder == root)
}

pub(super) fn required_file(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    if STANDARD_MODULES.contains(&name) {
        return None;
    }
    let slashed = name.trim_start_matches("./").replace('.', "/");
    let wanted = slashed.strip_suffix("/init").unwrap_or(&slashed);
    let namesakes = resolver.lookup(module_key(wanted));
    let mut candidates = Vec::new();
    for (path, _) in namesakes.iter() {
        let Some(before) = module_path(path).strip_suffix(wanted) else {
            continue;
        };
        let root = before.trim_end_matches('/');
        let is_whole_name = before.is_empty() || before.ends_with('/');
        if is_whole_name && path != from && is_searched(root, from) {
            // `a.lua` is tried before `a/init.lua`, unless the name itself ends with `init`.
            let is_preferred = path.ends_with("/init.lua") == (wanted != slashed);
            let closeness = paths::closeness(from, root);
            let is_above = paths::folders_above(from).any(|folder| folder == root);
            let depth = root.matches('/').count();
            let rank = (closeness, is_above, std::cmp::Reverse(depth), is_preferred);
            candidates.push((rank, path));
        }
    }
    candidates.sort_unstable();
    match &candidates[..] {
        [.., (second, _), (first, _)] if first == second => None,
        [.., (_, path)] => Some(Item::file((*path).clone())),
        [] => None,
    }
}

impl Walker {
    /// Lets `require` find this file, and has qualified names start with its name there.
    pub(super) fn declare_module(&mut self) {
        let out = &mut self.state.out;
        let path = out.path.clone();
        let module = module_path(&path);
        out.state(module_key(module), Statement::Present);
        let parts: Vec<_> = module.split('/').collect();
        let folders = &parts[..parts.len() - 1];
        let root = folders.iter().position(|folder| ROOTS.contains(folder));
        let name = parts[root.map_or(0, |root| root + 1)..].join(".");
        out.symbols.set_module(&name);
    }

    /// Declares what the file returns, once all of it is walked.
    pub(super) fn declare_module_value(&mut self) {
        let returned = std::mem::take(&mut self.frame.returned);
        let out = &mut self.state.out;
        let value = out.any_of(returned);
        if value != ExprId::UNKNOWN {
            out.declare("", Slot::Export, "", Spaces::ALL, value);
        }
    }

    /// Notes an import of the module `name`, and returns its value.
    pub(super) fn require(&mut self, name: &str, line: u32) -> ExprId {
        let out = &mut self.state.out;
        let file = out.expr(Expr::Import(text::name(name.trim_start_matches(NO_FILE))));
        out.refer(EdgeKind::Imports, file, Space::Type, line);
        out.member(file, MODULE_VALUE)
    }
}
