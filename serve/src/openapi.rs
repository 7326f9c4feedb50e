//! The OpenAPI document, from the operations and the schemas of their answers.

use serde_json::{Map, Value, json};

use crate::{Catalog, Operation};

/// Points the references in `schema` at its place among the components.
fn relocate(schema: &mut Value, name: &str) {
    match schema {
        Value::Object(fields) => {
            fields.remove("$schema");
            if let Some(Value::String(target)) = fields.get_mut("$ref") {
                *target = target.replacen('#', &format!("#/components/schemas/{name}"), 1);
            }
            fields.values_mut().for_each(|inner| relocate(inner, name));
        }
        Value::Array(items) => items.iter_mut().for_each(|inner| relocate(inner, name)),
        _ => {}
    }
}

fn path_item(operation: &Operation, data: Option<&str>) -> Value {
    let reference = |name| json!({"$ref": format!("#/components/schemas/{name}")});
    let as_json = |description, schema| json!({"description": description, "content": {"application/json": {"schema": schema}}});
    let answer = json!({"allOf": [reference("envelope"), {"properties": {"data": data.map_or(json!({}), reference)}}]});
    let responses = json!({"200": as_json("An answer, which may be stale or empty", answer), "default": as_json("Why there is no answer", reference("envelope"))});
    let Operation {
        name,
        summary,
        arguments,
    } = operation;
    let is_required = |argument: &str| {
        arguments
            .get("required")
            .and_then(Value::as_array)
            .is_some_and(|required| required.contains(&argument.into()))
    };
    let properties = arguments
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    let parameters = properties.map(|(name, schema)| json!({"name": name, "in": "query", "required": is_required(name), "schema": schema}));
    json!({
        "get": {"operationId": format!("get-{name}"), "summary": summary, "parameters": Vec::from_iter(parameters), "responses": responses},
        "post": {"operationId": name, "summary": summary, "requestBody": as_json("The arguments", json!(arguments)), "responses": responses},
    })
}

pub(crate) fn document(catalog: &dyn Catalog) -> Value {
    let (schemas, mut paths, mut components) = (query::schemas(), Map::new(), Map::new());
    for operation in catalog.operations() {
        let data = schemas
            .iter()
            .find(|(_, commands, _)| commands.contains(&&*operation.name));
        paths.insert(
            format!("/v1/{}", operation.name),
            path_item(operation, data.map(|(name, ..)| *name)),
        );
    }
    for (path, summary) in [
        ("/health", "Whether the server is up"),
        ("/metrics", "Metrics for Prometheus"),
    ] {
        paths.insert(
            path.to_owned(),
            json!({"get": {"summary": summary, "responses": {"200": {"description": summary}}}}),
        );
    }
    for (name, _, schema) in schemas
        .into_iter()
        .filter(|(name, commands, _)| *name == "envelope" || !commands.is_empty())
    {
        relocate(components.entry(name).or_insert(schema.to_value()), name);
    }
    json!({
        "openapi": "3.1.0",
        "info": {"title": "intel-query", "version": env!("CARGO_PKG_VERSION")},
        "security": [{}, {"token": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    })
}
