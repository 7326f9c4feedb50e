//! Finds the settings in a config that is a script, wherever in it they stand.

use rustc_hash::FxHashMap;

use super::settings::{Entry, Setting, known_key};
use super::strings::Strings;
use crate::caps::CapHits;
use crate::languages::common::listed;
use crate::languages::ecmascript::unwrapped;
use crate::syntax::Node;

/// The settings in the script at `path`, whose tool runs in `folder`.
pub(super) fn settings_in(
    root: Node<'_>,
    path: &str,
    folder: &str,
    hits: &CapHits,
) -> Vec<Setting> {
    let mut reader = Reader {
        strings: Strings::new(path, folder, hits),
        tables: FxHashMap::default(),
        end_of_test: 0,
    };
    // A setting may use what is defined below it.
    for node in root.descendants() {
        reader.define(node);
    }
    root.descendants()
        .filter_map(|node| reader.read(node))
        .collect()
}

struct Reader<'t> {
    strings: Strings<'t>,
    /// The objects and arrays in variables. Each is read once at most, which keeps the work linear.
    tables: FxHashMap<&'t str, Node<'t>>,
    /// The offset at which the last value under the key `test` ends.
    end_of_test: usize,
}

impl<'t> Reader<'t> {
    fn define(&mut self, node: Node<'t>) {
        match node.kind() {
            "function_declaration" => self.strings.define(node.field_text("name"), node),
            "variable_declarator" if let Some(value) = node.field("value").map(unwrapped) => {
                if matches!(value.kind(), "object" | "array") {
                    self.tables.insert(node.field_text("name"), value);
                } else {
                    self.strings.define(node.field_text("name"), value);
                }
            }
            _ => {}
        }
    }

    fn read(&mut self, node: Node<'t>) -> Option<Setting> {
        match node.kind() {
            "shorthand_property_identifier" => self.table_setting(node.text(), node),
            "pair" => {
                let key = self.key_of(node)?;
                if key == "test" {
                    self.end_of_test = self.end_of_test.max(node.range().end);
                }
                self.table_setting(&key, node.field("value")?)
            }
            "assignment_expression" => self.assignment(node.field("left")?, node.field("right")?),
            "call_expression" => self.call(node),
            _ => None,
        }
    }

    /// `config.resolve.alias = {…}`, or an assignment of one alias.
    fn assignment(&mut self, place: Node<'t>, value: Node<'t>) -> Option<Setting> {
        if !is_alias_table(place.field("object")?) {
            return self.table_setting(place.field_text("property"), value);
        }
        let name = match place.field("index") {
            Some(index) => self.strings.value_of(index)?,
            None => place.field_text("property").to_owned(),
        };
        let entry = Entry::new(name, self.values(value));
        Some(self.setting("alias", vec![entry], value))
    }

    /// `mix.alias({…})`, or one of a chain such as `config.resolve.alias.set(…).set(…)`.
    fn call(&mut self, call: Node<'t>) -> Option<Setting> {
        let function = call.field("function")?;
        let mut arguments = listed(call, "arguments");
        let first = arguments.next()?;
        if is_alias_table(function) {
            return self.table_setting("alias", first);
        }
        let mut receiver = function;
        while receiver.field_text("property") == "set" {
            let object = receiver.field("object")?;
            if is_alias_table(object) {
                let entry = Entry::new(
                    self.strings.value_of(first)?,
                    self.values(arguments.next()?),
                );
                return Some(self.setting("alias", vec![entry], call));
            }
            receiver = object.field("function")?;
        }
        None
    }

    fn table_setting(&mut self, key: &str, value: Node<'t>) -> Option<Setting> {
        let key = known_key(key)?;
        let table = self.table(value);
        let mut entries = Vec::new();
        for part in table.children() {
            if part.kind() == "spread_element" {
                let spread = self.table(part.first_child().unwrap_or(part));
                entries.extend(spread.children().filter_map(|inner| self.entry(inner)));
            } else {
                entries.extend(self.entry(part));
            }
        }
        if entries.is_empty() {
            entries.push(Entry::new("", self.values(table)));
        }
        Some(self.setting(key, entries, value))
    }

    fn setting(&self, key: &'static str, entries: Vec<Entry>, place: Node<'_>) -> Setting {
        Setting {
            key,
            entries,
            is_under_test: place.range().start < self.end_of_test,
        }
    }

    /// The object or array in the variable `node`, or else `node` itself.
    fn table(&mut self, node: Node<'t>) -> Node<'t> {
        let node = unwrapped(node);
        if matches!(node.kind(), "identifier" | "shorthand_property_identifier") {
            return self.tables.remove(node.text()).unwrap_or(node);
        }
        node
    }

    /// A pair of an object, or an item such as `{ find, replacement }` of an array.
    fn entry(&self, node: Node<'_>) -> Option<Entry> {
        if node.kind() == "pair" {
            return Some(Entry::new(
                self.key_of(node)?,
                self.values(node.field("value")?),
            ));
        }
        if node.kind() != "object" {
            return None;
        }
        let value_at = |keys: [&str; 2]| {
            let has_key =
                |pair: &Node<'_>| self.key_of(*pair).is_some_and(|key| keys.contains(&&*key));
            node.children().find(has_key)?.field("value")
        };
        let name = value_at(["find", "name"])?;
        let values = self.values(value_at(["replacement", "alias"])?);
        match name.field("pattern") {
            Some(pattern) => Some(Entry {
                is_regex: true,
                ..Entry::new(pattern.text(), values)
            }),
            None => Some(Entry::new(self.strings.value_of(name)?, values)),
        }
    }

    fn key_of(&self, pair: Node<'_>) -> Option<String> {
        let key = pair.field("key")?;
        match key.kind() {
            "property_identifier" => Some(key.text().to_owned()),
            "computed_property_name" => self.strings.value_of(key.first_child()?),
            _ => self.strings.value_of(key),
        }
    }

    /// The one string that `node` is, or those that it lists.
    fn values(&self, node: Node<'_>) -> Vec<String> {
        if node.kind() == "array" {
            return node
                .children()
                .filter_map(|item| self.strings.value_of(item))
                .collect();
        }
        Vec::from_iter(self.strings.value_of(node))
    }
}

fn is_alias_table(node: Node<'_>) -> bool {
    node.field_text("property") == "alias"
}
