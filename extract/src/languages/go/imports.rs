//! `import`, and the names by which a file knows its packages.

use graph::EdgeKind;
use rustc_hash::FxHashSet;

use super::Walker;
use super::packages::BY_NAME;
use crate::builder::{Binding, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::paths;
use crate::syntax::Node;

fn is_version(part: &str) -> bool {
    part.strip_prefix('v')
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

/// The name that a package most likely has: the last part of its path, without a version or `go-`.
pub(super) fn package_name(path: &str) -> &str {
    let last = path
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(path);
    let stem = last.split('.').next().unwrap_or(last);
    stem.trim_start_matches("go-").trim_end_matches("-go")
}

/// What looks like a major version may be the package's name, as `v1` is in many an API.
fn likely_names(path: &str) -> Vec<&str> {
    let mut names = vec![package_name(path)];
    let last_part = paths::file_name(path);
    if is_version(last_part) && last_part != path {
        names.push(last_part);
    }
    names
}

fn path_of(import: Node<'_>) -> &str {
    import.field_text("path").trim_matches(['"', '`', '\0'])
}

impl Walker {
    /// Binds the imports of the file `root`. Those with names of their own go first, so that no
    /// name which is only guessed from a path can take one of theirs.
    pub(super) fn bind_imports(&mut self, root: Node<'_>) {
        let (named, unnamed): (Vec<_>, Vec<_>) = root
            .children()
            .filter(|child| child.kind() == "import_declaration")
            .flat_map(Node::descendants)
            .filter(|part| part.kind() == "import_spec")
            .partition(|import| import.field("name").is_some());
        let mut written_names = FxHashSet::default();
        for import in named {
            let name = import.field_text("name");
            written_names.insert(name);
            self.bind_package(name, path_of(import));
        }
        for path in unnamed.into_iter().map(path_of) {
            self.imports.unnamed.push(text::name(path));
            for name in likely_names(path) {
                if !self.imports.paths.contains_key(name) {
                    self.bind_package(name, path);
                } else if !written_names.contains(name) {
                    self.imports.contested.insert(name.into());
                }
            }
        }
        let unnamed = Statement::Names(self.imports.unnamed.clone());
        self.state.out.state_of("", Slot::UnnamedImports, unnamed);
    }

    fn bind_package(&mut self, name: &str, path: &str) {
        let package = self.state.out.expr(Expr::Import(text::name(path)));
        let scopes = &mut self.state.out.scopes;
        if name == "." {
            self.imports.has_dot_import = true;
            scopes.add_glob(package);
        } else {
            self.imports.paths.insert(name.into(), path.into());
            scopes.bind(name, Spaces::ALL, package, Binding::Hoisted);
        }
    }

    pub(super) fn import(&mut self, node: Node<'_>) {
        let out = &mut self.state.out;
        let package = out.expr(Expr::Import(text::name(path_of(node))));
        out.refer(EdgeKind::Imports, package, Space::Type, node.line());
    }

    /// What `name` means before a dot. It may be a package that isn't named as its path suggests.
    pub(super) fn qualifier(&mut self, name: &str, space: Space) -> ExprId {
        let out = &mut self.state.out;
        let in_scope = out.name(name, space);
        let is_contested = self.imports.contested.contains(name);
        let is_settled = self.imports.paths.contains_key(name) && !is_contested;
        if is_settled || self.imports.unnamed.is_empty() || out.scopes.is_local(name) {
            return in_scope;
        }
        let by_name = out.expr(Expr::Import(format!("{BY_NAME}{name}").into()));
        if is_contested {
            return by_name;
        }
        out.first([by_name, in_scope])
    }
}
