//! Arguments as JSON, for MCP and HTTP: the schema that clients see, and reading what they send.
//!
//! A query string has only text, and agents are loose with types. So each value is first brought
//! to the type that the schema asks for.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

/// Marks a list that is published as one text, like the words of a question. A list is taken too.
pub(crate) const ONE_TEXT: &str = "x-one-text";

/// Gives what an argument means when it is sent as `true`, like a flag that is given no value.
pub(crate) const BARE_VALUE: &str = "x-bare-value";

/// One argument, in the few terms that all clients understand.
#[derive(Debug)]
struct Parameter {
    name: String,
    description: String,
    /// The JSON type of the value, or of each item.
    kind: String,
    /// The values that it can have, if they are few.
    choices: Vec<Value>,
    is_list: bool,
    is_one_text: bool,
    bare_value: Option<Value>,
    is_required: bool,
}

/// The arguments of a command.
#[derive(Debug, Default)]
pub(crate) struct Parameters(Vec<Parameter>);

/// The type and the choices of `schema`, which may be optional or an enum.
fn kind_and_choices(schema: &Value) -> (Option<&str>, Vec<Value>) {
    let types = match &schema["type"] {
        Value::Array(several) => several.as_slice(),
        one => std::slice::from_ref(one),
    };
    let mut kind = types
        .iter()
        .filter_map(Value::as_str)
        .find(|kind| *kind != "null");
    let mut choices = schema["enum"].as_array().cloned().unwrap_or_default();
    choices.extend(schema.get("const").cloned());
    for keyword in ["anyOf", "oneOf"] {
        for alternative in schema[keyword].as_array().into_iter().flatten() {
            let (inner_kind, inner_choices) = kind_and_choices(alternative);
            kind = kind.or(inner_kind);
            choices.extend(inner_choices);
        }
    }
    choices.retain(|choice| !choice.is_null());
    (kind, choices)
}

impl Parameter {
    fn new(name: &str, schema: &Value, is_required: bool) -> Self {
        let is_list = schema["type"] == "array";
        let (kind, choices) = kind_and_choices(if is_list { &schema["items"] } else { schema });
        let description = schema["description"].as_str().unwrap_or_default();
        Self {
            name: name.to_owned(),
            // A flag is repeated where JSON has a list.
            description: description.replace("; may be repeated", ""),
            kind: kind.unwrap_or("string").to_owned(),
            choices,
            is_list,
            is_one_text: schema[ONE_TEXT] == true,
            bare_value: schema.get(BARE_VALUE).cloned(),
            is_required,
        }
    }

    fn schema(&self) -> Value {
        let mut schema = json!({"type": self.kind});
        if !self.choices.is_empty() {
            schema["enum"] = self.choices.clone().into();
        }
        if self.is_list && !self.is_one_text {
            schema = json!({"type": "array", "items": schema});
        }
        schema["description"] = self.description.as_str().into();
        schema
    }

    /// What was `given`, in the type of this argument. `None` if nothing was given.
    fn conform(&self, given: Option<&Value>) -> Result<Option<Value>, String> {
        if let Some(bare_value) = &self.bare_value
            && let Some(Value::Bool(is_given)) = given
        {
            return Ok(is_given.then(|| bare_value.clone()));
        }
        let given = match given {
            None | Some(Value::Null) => &[],
            Some(Value::Array(several)) => several.as_slice(),
            Some(one) => std::slice::from_ref(one),
        };
        let mut values = Vec::new();
        for value in given {
            values.push(self.conform_one(value)?);
        }
        if values.is_empty() && self.is_required {
            return Err(format!("`{}` is missing", self.name));
        }
        if self.is_list && !values.is_empty() {
            return Ok(Some(values.into()));
        }
        if values.len() > 1 && self.is_required {
            return Err(format!("`{}` takes one value", self.name));
        }
        // As with a flag that is repeated, the last value counts.
        Ok(values.pop())
    }

    fn conform_one(&self, value: &Value) -> Result<Value, String> {
        let name = &self.name;
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            _ => {
                return Err(format!(
                    "`{name}` must be a text, a number or a list of them"
                ));
            }
        };
        match (self.kind.as_str(), text.as_str()) {
            ("boolean", "true" | "") => Ok(true.into()),
            ("boolean", "false") => Ok(false.into()),
            ("boolean", _) => Err(format!("`{name}` must be true or false, not `{text}`")),
            // JSON Schema counts 5.0 as an integer, and some clients have no other numbers.
            ("integer", _) => match text.strip_suffix(".0").unwrap_or(&text).parse::<u64>() {
                Ok(number) => Ok(number.into()),
                Err(_) => Err(format!("`{name}` must be a whole number, not `{text}`")),
            },
            _ => Ok(text.into()),
        }
    }
}

impl Parameters {
    /// Adds the fields of `T`.
    pub fn and<T: JsonSchema>(mut self) -> Self {
        let settings = SchemaSettings::draft2020_12().with(|all| all.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>();
        let schema = schema.as_value();
        let required = schema["required"].as_array();
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required = required.is_some_and(|all| all.iter().any(|one| one == name));
            self.0.push(Parameter::new(name, property, is_required));
        }
        self
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|parameter| &*parameter.name).collect()
    }

    /// The JSON Schema that clients are given.
    pub fn schema(&self) -> Map<String, Value> {
        let mut properties = Map::new();
        let mut required = Vec::new();
        for parameter in &self.0 {
            properties.insert(parameter.name.clone(), parameter.schema());
            if parameter.is_required {
                required.push(parameter.name.as_str());
            }
        }
        Map::from_iter([
            ("type".to_owned(), "object".into()),
            ("properties".to_owned(), properties.into()),
            ("required".to_owned(), required.into()),
        ])
    }

    /// `given` with each value in its argument's type, or what is wrong with it.
    pub fn conform(&self, given: &Map<String, Value>) -> Result<Value, String> {
        let known = self.names();
        if let Some(unknown) = given.keys().find(|name| !known.contains(&name.as_str())) {
            return Err(format!("there is no argument `{unknown}`"));
        }
        let mut conformed = Map::new();
        for parameter in &self.0 {
            if let Some(value) = parameter.conform(given.get(&parameter.name))? {
                conformed.insert(parameter.name.clone(), value);
            }
        }
        Ok(conformed.into())
    }
}
