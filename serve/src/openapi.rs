//! The OpenAPI document, from the operations and the schemas of their answers.

use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Operation};

/// Points the references in `schema` at its place among the components.
fn relocate(schema: &mut Value, name: &str) {
    match schema {
        Value::Object(fields) => {
            fields.remove("$schema");
            if let Some(Value::String(target)) = fields.get_mut("$ref") {
                *target = target.replacen('#', &format!("#/components/schemas/{name}"), 1);
            }
            for inner in fields.values_mut() {
                relocate(inner, name);
            }
        }
        Value::Array(items) => {
            for inner in items {
                relocate(inner, name);
            }
        }
        _ => {}
    }
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/components/schemas/{name}")})
}

fn json_body(description: &str, schema: Value) -> Value {
    json!({
        "description": description,
        "content": {"application/json": {"schema": schema}},
    })
}

/// `data_schema` is the name of the schema of an answer's `data`.
fn responses(data_schema: Option<&str>) -> Value {
    let data = data_schema.map_or(json!({}), reference);
    let answer = json!({"allOf": [reference("envelope"), {"properties": {"data": data}}]});
    json!({
        "200": json_body("An answer, which may be stale or empty", answer),
        "default": json_body("Why there is no answer", reference("envelope")),
    })
}

/// The properties of the schema `arguments`, as the fields of a query string.
fn query_parameters(arguments: &Map<String, Value>) -> Vec<Value> {
    let Some(Value::Object(properties)) = arguments.get("properties") else {
        return Vec::new();
    };
    let required = arguments.get("required").and_then(Value::as_array);
    let mut parameters = Vec::new();
    for (name, schema) in properties {
        let is_required = required.is_some_and(|all| all.iter().any(|one| one == name));
        parameters.push(json!({
            "name": name,
            "in": "query",
            "required": is_required,
            "schema": schema,
        }));
    }
    parameters
}

fn path_item(operation: &Operation, data_schema: Option<&str>) -> Value {
    json!({
        "get": {
            "operationId": format!("get-{}", operation.name),
            "summary": operation.summary,
            "parameters": query_parameters(&operation.arguments),
            "responses": responses(data_schema),
        },
        "post": {
            "operationId": operation.name,
            "summary": operation.summary,
            "requestBody": json_body("The arguments", json!(operation.arguments)),
            "responses": responses(data_schema),
        },
    })
}

pub(crate) fn document(catalog: &dyn Catalog) -> Value {
    let schemas = query::schemas();
    let mut paths = Map::new();
    for operation in catalog.operations() {
        let command = operation.name.as_str();
        let schema = schemas
            .iter()
            .find(|(_, commands, _)| commands.contains(&command));
        let item = path_item(operation, schema.map(|(name, ..)| *name));
        paths.insert(format!("/v1/{command}"), item);
    }
    for (path, summary) in [
        ("/health", "Whether the server is up"),
        ("/metrics", "Metrics for Prometheus"),
    ] {
        let get = json!({"summary": summary, "responses": {"200": {"description": summary}}});
        paths.insert(path.to_owned(), json!({"get": get}));
    }
    let mut components = Map::new();
    for (name, commands, schema) in schemas {
        if name == "envelope" || !commands.is_empty() {
            let mut schema = schema.to_value();
            relocate(&mut schema, name);
            components.insert(name.to_owned(), schema);
        }
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "intel-query", "version": env!("CARGO_PKG_VERSION")},
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    })
}
