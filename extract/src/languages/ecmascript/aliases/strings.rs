//! Works out the strings that a config builds from literals, constants and the `path` module.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::caps::{Cap, CapHits};
use crate::languages::common::listed;
use crate::languages::ecmascript::{is_function, unwrapped};
use crate::paths;
use crate::syntax::Node;

/// Starts an absolute path, and stands for the repository's root.
pub(super) const ROOT: &str = "\0/";
/// Stands for a helper's argument in what the helper returns.
const ARGUMENT: &str = "\u{1}";

pub(super) struct Strings<'t> {
    /// The absolute path of the folder that the tool runs in.
    working_folder: String,
    constants: FxHashMap<&'t str, String>,
    /// What each function of one parameter returns.
    helpers: FxHashMap<&'t str, String>,
    /// The length of all strings so far.
    bytes_built: Cell<usize>,
    hits: &'t CapHits,
}

impl<'t> Strings<'t> {
    pub fn new(path: &str, working_folder: &str, hits: &'t CapHits) -> Self {
        let file = [ROOT, path].concat();
        let folder = [ROOT, paths::folder_of(path)].concat();
        let constants = [
            ("__dirname", folder.clone()),
            ("import.meta.dirname", folder),
            ("__filename", file.clone()),
            ("import.meta.filename", file.clone()),
            ("import.meta.url", file),
        ];
        Self {
            working_folder: [ROOT, working_folder].concat(),
            constants: constants.into_iter().collect(),
            helpers: FxHashMap::default(),
            bytes_built: Cell::new(0),
            hits,
        }
    }

    /// Remembers what `name` stands for, if `value` is a string or a function that gives one.
    pub fn define(&mut self, name: &'t str, value: Node<'t>) {
        if is_function(value) || value.kind() == "function_declaration" {
            if let Some(result) = self.result_of(value) {
                self.helpers.insert(name, result);
            }
        } else if let Some(text) = self.value_of(value) {
            self.constants.insert(name, text);
        }
    }

    fn result_of(&mut self, function: Node<'t>) -> Option<String> {
        let parameter = function
            .field("parameter")
            .or(listed(function, "parameters").next())?;
        let name = parameter.field("pattern").unwrap_or(parameter).text();
        let name = name.trim_start_matches("...");
        let mut result = function.field("body")?;
        if result.kind() == "statement_block" {
            result = result.child_of_kind("return_statement")?.first_child()?;
        }
        let hidden = self.constants.insert(name, ARGUMENT.to_owned());
        let text = self.value_of(result);
        match hidden {
            Some(hidden) => self.constants.insert(name, hidden),
            None => self.constants.remove(name),
        };
        text.filter(|text| text.matches(ARGUMENT).count() == 1)
    }

    pub fn value_of(&self, node: Node<'_>) -> Option<String> {
        if self
            .hits
            .exceeds(Cap::ConfigStrings, self.bytes_built.get())
        {
            return None;
        }
        let node = unwrapped(node);
        let text = match node.kind() {
            "string" | "template_string" => {
                let parts = node.children().map(|part| self.value_of(part));
                parts.collect::<Option<String>>()?
            }
            "string_fragment" => node.text().to_owned(),
            "escape_sequence" => node.text().strip_prefix('\\')?.to_owned(),
            "template_substitution" | "spread_element" => self.value_of(node.first_child()?)?,
            "binary_expression" if node.has("+") => {
                self.value_of(node.field("left")?)? + &self.value_of(node.field("right")?)?
            }
            "member_expression" if matches!(node.field_text("property"), "pathname" | "href") => {
                self.value_of(node.field("object")?)?
            }
            "identifier" | "shorthand_property_identifier" | "member_expression" => {
                self.constants.get(node.text())?.clone()
            }
            "call_expression" => self.call(node.field("function")?, node)?,
            "new_expression" => self.call(node.field("constructor")?, node)?,
            _ => return None,
        };
        self.bytes_built.set(self.bytes_built.get() + text.len());
        Some(text)
    }

    fn call(&self, callee: Node<'_>, call: Node<'_>) -> Option<String> {
        let arguments = listed(call, "arguments").map(|argument| self.value_of(argument));
        let arguments = arguments.collect::<Option<Vec<_>>>()?;
        if let Some(result) = self.helpers.get(callee.text()) {
            return Some(result.replace(ARGUMENT, &arguments.join("/")));
        }
        let name = callee.field("property").unwrap_or(callee).text();
        match (name, &arguments[..]) {
            ("resolve", [name]) if callee.field_text("object") == "require" => {
                let is_relative = name.starts_with('.');
                let folder = self.constants.get("__dirname")?;
                Some(if is_relative {
                    format!("{folder}/{name}")
                } else {
                    name.clone()
                })
            }
            ("resolve", _) => self.absolute(&arguments),
            ("join", _) => Some(arguments.join("/")),
            ("cwd", []) => Some(self.working_folder.clone()),
            ("dirname", [path]) => Some(format!("{path}/..")),
            ("URL", [path, base]) if !path.starts_with('/') => Some(format!("{base}/../{path}")),
            ("fileURLToPath" | "normalize" | "normalizePath", [path]) => Some(path.clone()),
            _ => None,
        }
    }

    /// What `path.resolve` gives. `None` if that is outside the repository.
    fn absolute(&self, parts: &[String]) -> Option<String> {
        let mut path = self.working_folder.clone();
        for part in parts {
            if part.starts_with('/') {
                return None;
            }
            if part.starts_with(ROOT) {
                path.clear();
            } else {
                path.push('/');
            }
            path.push_str(part);
        }
        Some(path)
    }
}
