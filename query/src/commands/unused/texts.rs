//! What the text of a file says must stay, though no edge and no name shows it.

use graph::paths::{file_name, folder_of};
use graph::{Edge, SymbolKind};

use super::conventions::has_keyword;
use super::inventory::{Inventory, Item, SourceFile};
use super::lines::{Lines, module_binding};
use super::liveness::{Level, Liveness};
use super::modules::{keep_exports, stem_of};
use crate::code::is_whole_word;

/// With one of these, a script can find any of its own definitions by a computed name.
fn self_lookups(language: &str) -> &'static [&'static str] {
    match language {
        "python" => &["globals()", "modules[__name__]"],
        "javascript" | "typescript" => &["exports["],
        _ => &[],
    }
}

/// Keeps those of the definitions in `file` whose deletion would change what the rest does.
pub(super) fn keep_definitions(
    inventory: &Inventory,
    liveness: &mut Liveness,
    file: &SourceFile,
    text: &str,
) {
    let lines = Lines::new(text);
    let mut lookups = self_lookups(&file.language).iter();
    let looks_itself_up = lookups.any(|lookup| text.contains(lookup))
        || file.language == "bash" && shares_its_shell(text);
    let mut counted_groups = Vec::new();
    if file.language == "go" {
        counted_groups = lines.counted_groups();
    }
    for item in inventory.items_in(file) {
        if !item.can_go || item.holder.is_some() || liveness.level(item.fact) == Level::Used {
            continue;
        }
        let mut groups = counted_groups.iter();
        let is_counted = groups.any(|group| group.contains(&item.symbol.line));
        if is_counted || value_must_stay(item, &file.language, &lines) {
            liveness.keep(None, item.fact, Level::Used);
        } else if looks_itself_up {
            liveness.keep(None, item.fact, Level::Unresolved);
        }
    }
}

/// Whether a shell script is sourced, or sources another. Each may then call the other's functions.
fn shares_its_shell(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    !text.starts_with("#!")
        || lines.any(|line| line.starts_with(". ") || line.starts_with("source "))
}

fn value_must_stay(item: &Item, language: &str, lines: &Lines<'_>) -> bool {
    let symbol = &item.symbol;
    if !matches!(symbol.kind, SymbolKind::Constant | SymbolKind::Variable) {
        return false;
    }
    if language == "go" && symbol.kind == SymbolKind::Constant {
        return false;
    }
    if language == "python" && holds_settings(&symbol.id.path) {
        return true;
    }
    // An initialiser that calls something may be there for what the call does.
    let runs_on_load = !matches!(language, "rust" | "c");
    let mut own_lines = (symbol.line..=symbol.end_line).map(|line| lines.get(line));
    runs_on_load && own_lines.any(|line| line.contains('(') || line.contains("new "))
}

/// Whether a framework may read the variables of the Python module at `path` as its settings.
fn holds_settings(path: &str) -> bool {
    let names = [file_name(folder_of(path)), file_name(path)];
    let mut names = names.iter();
    names.any(|name| name.contains("settings") || name.contains("conf"))
}

/// Keeps the exports of the file that `import` leads to, if the importer's `text` uses that module
/// as a value. They are kept at `level`.
pub(super) fn keep_passed_module(
    inventory: &Inventory,
    liveness: &mut Liveness,
    (import, level): (&Edge, Level),
    text: &str,
    lines: &Lines<'_>,
) {
    let Some(file) = inventory.file_at(&import.to.path) else {
        return;
    };
    let line = lines.get(import.line);
    let is_passed_on = line.starts_with("export * as ")
        || line.contains("require(") && !line.contains(" = require(") && !line.starts_with('}');
    let is_value = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            let is_argument = text[..at]
                .trim_end()
                .ends_with(['(', ',', '[', '{', '=', ':'])
                || text[..at].ends_with("...")
                || text[..at].ends_with("default ");
            is_argument
                && is_whole_word(text, at, name.len())
                && !text[at + name.len()..].trim_start().starts_with('.')
                && !lines.is_import(lines.number_at(at))
        })
    };
    let binding = module_binding(line, stem_of(&file.path)).filter(|name| !name.is_empty());
    if is_passed_on || binding.is_some_and(is_value) {
        keep_exports(inventory, liveness, file, (None, level));
    }
}

/// The default export of `file`, which an importer may call by any name.
pub(super) fn default_export(inventory: &Inventory, file: &SourceFile) -> Option<usize> {
    file.items.clone().find(|at| {
        let item = &inventory.items[*at];
        item.parent.is_none() && has_keyword(&item.symbol, &["default"])
    })
}
