//! Which files and `#if` branches a usual build for 64-bit Linux leaves out.

use graph::EdgeKind;

use super::Walker;
use crate::facts::Space;
use crate::languages::Visit;
use crate::paths;
use crate::syntax::Node;

const DEFINED: [&str; 7] = [
    "__linux__",
    "__linux",
    "__unix__",
    "__unix",
    "__GNUC__",
    "__x86_64__",
    "__LP64__",
];
const UNDEFINED: [&str; 22] = [
    "_WIN32",
    "_WIN64",
    "WIN32",
    "__WIN32__",
    "_MSC_VER",
    "__MINGW32__",
    "__MINGW64__",
    "__CYGWIN__",
    "__APPLE__",
    "__MACH__",
    "__FreeBSD__",
    "__NetBSD__",
    "__OpenBSD__",
    "__DragonFly__",
    "__sun",
    "_AIX",
    "__ANDROID__",
    "__EMSCRIPTEN__",
    "__wasm__",
    "__i386__",
    "__arm__",
    "__aarch64__",
];
const OTHER_PLATFORMS: [&str; 12] = [
    "win", "win32", "windows", "darwin", "macos", "osx", "freebsd", "netbsd", "openbsd", "solaris",
    "aix", "android",
];

/// Whether a folder of `path`, or the last word of its name, is that of another platform.
pub(super) fn is_for_another_platform(path: &str) -> bool {
    let stem = paths::without_extension(paths::file_name(path));
    let last_word = stem.rsplit(['_', '-']).next();
    let mut words = paths::folder_of(path).split('/').chain(last_word);
    words.any(|word| OTHER_PLATFORMS.contains(&word))
}

/// `None` if that is up to the project.
fn is_defined(name: &str) -> Option<bool> {
    if DEFINED.contains(&name) {
        return Some(true);
    }
    UNDEFINED.contains(&name).then_some(false)
}

/// Whether `condition` holds, if the platform alone decides that.
fn holds(condition: Node<'_>) -> Option<bool> {
    match condition.kind() {
        "number_literal" => Some(condition.text() != "0"),
        "identifier" => is_defined(condition.text()),
        "preproc_defined" | "parenthesized_expression" => holds(condition.first_child()?),
        "unary_expression" if condition.has("!") => {
            holds(condition.first_child()?).map(|holds| !holds)
        }
        "binary_expression" => {
            // One operand with this value decides the whole.
            let decisive = match condition.field_text("operator") {
                "||" => true,
                "&&" => false,
                _ => return None,
            };
            let operands = ["left", "right"].map(|side| holds(condition.field(side)?));
            if operands.contains(&Some(decisive)) {
                return Some(decisive);
            }
            operands[0].and(operands[1])
        }
        _ => None,
    }
}

impl Walker {
    /// Walks every branch of the `#if`, `#ifdef` or `#elif` that `node` is.
    pub(super) fn conditional(&mut self, node: Node<'_>) {
        let condition = node.field("condition").or(node.field("name"));
        let is_negated = node.has("#ifndef") || node.has("#elifndef");
        let is_taken = condition.and_then(holds).map(|holds| holds != is_negated);
        let was_dormant = self.state.is_dormant;
        let outer_branch = self.state.branch;
        let is_first = !node.kind().contains("elif");
        if is_first && node.field("alternative").is_some() {
            self.state.branch = Some(0);
        }
        for part in node.children() {
            match part.role() {
                "condition" | "name" => {
                    self.tested_macros(part);
                    continue;
                }
                "alternative" => {
                    self.state.is_dormant = was_dormant || is_taken == Some(true);
                    self.state.branch = self.state.branch.map(|branch| branch.saturating_add(1));
                }
                _ => self.state.is_dormant = was_dormant || is_taken == Some(false),
            }
            self.visit(part);
        }
        self.state.is_dormant = was_dormant;
        self.state.branch = outer_branch;
    }

    /// Notes the macros that `condition` tests. None of them need be defined.
    fn tested_macros(&mut self, condition: Node<'_>) {
        for part in condition.descendants().chain([condition]) {
            if part.kind() == "identifier" {
                let out = &mut self.state.out;
                let named = out.name(part.text(), Space::Value);
                out.guess(EdgeKind::References, named, Space::Value, part.line());
            }
        }
    }
}
