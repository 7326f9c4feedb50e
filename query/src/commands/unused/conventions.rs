//! What a symbol's kind, name and head say of who may use it.

use extract::text_files::is_word_part;
use graph::paths::{extension, file_name, without_extension};
use graph::{Symbol, SymbolKind};

use super::inventory::{Inventory, Item};

/// Keywords by which a compiler, a linker or another language finds a definition.
const BINDING_KEYWORDS: [&str; 13] = [
    "actual", "declare", "expect", "extern", "external", "given", "implicit", "native", "operator",
    "override", "partial", "virtual", "WINAPI",
];

/// A JavaScript definition at top level that has none of these is an entry of an exported object.
const SCRIPT_DECLARERS: [&str; 8] = [
    "class",
    "const",
    "enum",
    "function",
    "interface",
    "let",
    "type",
    "var",
];

/// The classes that Ruby programs most often add to, and the parts of the paths where they do.
const RUBY_CORE: [&str; 10] = [
    "Array", "Date", "Float", "Hash", "Integer", "NilClass", "Object", "String", "Symbol", "Time",
];
const RUBY_PATCH_PLACES: [&str; 3] = ["core_ext", "initializers", "patch"];

/// The names at top level that runtimes and common tools look for. A `*` stands for any text.
fn names_looked_for(language: &str) -> &'static [&'static str] {
    match language {
        "python" => &[
            "__*",
            "app",
            "app_name",
            "application",
            "create_app",
            "default_app_config",
            "handler",
            "handler4*",
            "handler5*",
            "includeme",
            "lambda_handler",
            "load_ipython_extension",
            "pytest_*",
            "setup",
            "urlpatterns",
        ],
        "javascript" | "typescript" => &["activate", "deactivate", "handler"],
        "go" => &["_", "init"],
        "rust" => &["_"],
        "c" | "cpp" => &[
            "*Main",
            "*Handler",
            "Java_*",
            "JNI_*",
            "LLVMFuzzer*",
            "PyInit_*",
            "Init_*",
            "luaopen_*",
            "wmain",
            "_*",
        ],
        // Frameworks make these names from those of models and attributes.
        "ruby" | "php" => &[
            "*Decorator",
            "*Job",
            "*Policy",
            "*Presenter",
            "*Serializer",
            "*Validator",
        ],
        _ => &[],
    }
}

/// Whether `name` fits one of `patterns`, each of which may start or end with a `*`.
pub(super) fn fits_any(name: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| {
        if let Some(start) = pattern.strip_suffix('*') {
            return name.starts_with(start);
        }
        match pattern.strip_prefix('*') {
            Some(end) => name.ends_with(end),
            None => name == *pattern,
        }
    })
}

/// The word by which `symbol` stands in text. Ruby's `save!` is `save`, and an operator has none.
pub(super) fn word_of(symbol: &Symbol) -> Option<&str> {
    let word = symbol.name.trim_matches(|c| !is_word_part(c));
    (!word.is_empty() && word.chars().all(is_word_part)).then_some(word)
}

/// Whether one of `keywords` stands in the head of `symbol`, before its name.
pub(super) fn has_keyword(symbol: &Symbol, keywords: &[&str]) -> bool {
    let words = symbol.signature.split(|c| !is_word_part(c));
    let mut before = words.take_while(|word| *word != symbol.name);
    before.any(|word| keywords.contains(&word))
}

/// Whether code outside its module, package or crate can name `item`.
pub(super) fn is_visible(item: &Item, language: &str) -> bool {
    let symbol = &item.symbol;
    let is_member = item.holder.is_some();
    match language {
        "python" | "dart" => !symbol.name.starts_with('_'),
        "go" => symbol.name.starts_with(char::is_uppercase),
        "rust" => symbol.signature.starts_with("pub "),
        "javascript" | "typescript" if is_member => {
            !symbol.name.starts_with('#') && !has_keyword(symbol, &["private"])
        }
        "javascript" | "typescript" => {
            has_keyword(symbol, &["export", "exports"]) || !has_keyword(symbol, &SCRIPT_DECLARERS)
        }
        "java" => has_keyword(symbol, &["public", "protected"]),
        "c" | "cpp" => {
            let is_in_header = extension(&symbol.id.path).starts_with('h');
            is_member || is_in_header || !has_keyword(symbol, &["static"])
        }
        "lua" => !has_keyword(symbol, &["local"]),
        _ => !has_keyword(symbol, &["private", "fileprivate"]),
    }
}

/// Whether `item` could be deleted alone, if nothing used it.
pub(super) fn can_go(inventory: &Inventory, item: &Item) -> bool {
    let symbol = &item.symbol;
    let language = &*inventory.file_of(item).language;
    if word_of(symbol).is_none() || is_bound(symbol, language) || only_declares(&symbol.id.path) {
        return false;
    }
    if let Some(holder) = item.holder {
        let holder = &inventory.items[holder];
        return !may_extend_outside(&holder.symbol, language)
            && member_can_go(item, holder, language);
    }
    // Rails includes its helper modules by itself, and any module may be there only as a namespace.
    let is_ruby_module = language == "ruby" && has_keyword(symbol, &["module"]);
    if is_ruby_module || may_extend_outside(symbol, language) {
        return false;
    }
    let parent = item.parent.map(|parent| &inventory.items[parent].symbol);
    if parent.is_some_and(|parent| parent.kind != SymbolKind::Module) {
        return false;
    }
    if symbol.name == "main" || fits_any(&symbol.name, names_looked_for(language)) {
        return false;
    }
    // What a component declares is also its interface: its props, and the component itself.
    if matches!(extension(&symbol.id.path), "vue" | "svelte" | "astro") {
        return symbol.kind == SymbolKind::Function && !is_visible(item, language);
    }
    match symbol.kind {
        SymbolKind::Function | SymbolKind::Type => true,
        // A macro of C may be read by a system header, and a shell's variable by another program.
        SymbolKind::Macro => language == "rust",
        SymbolKind::Constant | SymbolKind::Variable => match language {
            "bash" => false,
            // An entry of an exported object is data, which a tool may read as its settings.
            "javascript" | "typescript" => has_keyword(symbol, &SCRIPT_DECLARERS),
            _ => true,
        },
        kind => kind.is_type(),
    }
}

fn is_bound(symbol: &Symbol, language: &str) -> bool {
    let marks = ["override", "__attribute__", "__declspec", "EXPORT"];
    let is_marked = |mark: &&str| symbol.signature.contains(mark);
    has_keyword(symbol, &BINDING_KEYWORDS)
        || matches!(language, "c" | "cpp") && marks.iter().any(is_marked)
}

/// Whether `class` may build on an outside class in a way that makes no reference to a base: by
/// an expression such as `Migration[8.0]`, or in Ruby by opening that class again.
fn may_extend_outside(class: &Symbol, language: &str) -> bool {
    if class.kind != SymbolKind::Class {
        return false;
    }
    let after = |mark: &str| class.signature.split_once(mark).map(|(_, bases)| bases);
    match language {
        "python" => after("(").is_some_and(|bases| bases.contains('(')),
        "javascript" | "typescript" => after(" extends ").is_some_and(|base| base.contains('(')),
        "ruby" => match after("<") {
            Some(base) => base.contains(['(', '[']),
            None => {
                let path = &class.id.path;
                class.qualified_name.contains("::") && !is_in_own_file(class)
                    || RUBY_CORE.contains(&&*class.name)
                    || RUBY_PATCH_PLACES.iter().any(|place| path.contains(place))
            }
        },
        _ => false,
    }
}

/// Whether the file of `class` is named for it, as `line_item.rb` is for `LineItem`.
fn is_in_own_file(class: &Symbol) -> bool {
    let stem = without_extension(file_name(&class.id.path));
    stem.replace('_', "").eq_ignore_ascii_case(&class.name)
}

/// Whether the file at `path` describes other code, or is read by a person as it runs.
fn only_declares(path: &str) -> bool {
    matches!(extension(path), "pyi" | "ipynb" | "html") || file_name(path).contains(".d.")
}

/// Fields, variants and the members of interfaces are needed to compile, or give data its shape.
fn member_can_go(member: &Item, holder: &Item, language: &str) -> bool {
    use SymbolKind::{Class, Enum, Method, Property, Struct};
    let symbol = &member.symbol;
    let has_body = matches!(symbol.kind, Method | Property);
    if !has_body || !matches!(holder.symbol.kind, Class | Struct | Enum) {
        return false;
    }
    let is_visible = is_visible(member, language);
    match language {
        // The id of a member of a trait's `impl` has that trait in brackets.
        "rust" => !symbol.id.symbol.contains('['),
        // Templates find an accessor by the name of its property.
        "php" => !is_visible || !fits_any(&symbol.name, &["get*", "set*", "is*", "has*"]),
        // An extension anywhere can make the type conform to an outside protocol.
        "swift" => !is_visible,
        _ => symbol.name != "main" && symbol.name != "Main",
    }
}
