//! JSON to the driver's values, and back.

use neo4rs::{BoltList, BoltMap, BoltNull, BoltType};
use serde_json::{Value, json};

pub(crate) fn to_bolt(value: Value) -> BoltType {
    match value {
        Value::Null => BoltType::Null(BoltNull),
        Value::Bool(flag) => flag.into(),
        Value::Number(number) => number.as_i64().map_or_else(
            || number.as_f64().unwrap_or_default().into(),
            BoltType::from,
        ),
        Value::String(text) => text.into(),
        Value::Array(items) => BoltType::List(BoltList {
            value: items.into_iter().map(to_bolt).collect(),
        }),
        Value::Object(entries) => BoltType::Map(BoltMap {
            value: entries
                .into_iter()
                .map(|(key, value)| (key.into(), to_bolt(value)))
                .collect(),
        }),
    }
}

pub(crate) fn from_bolt(value: BoltType) -> Value {
    match value {
        BoltType::Null(_) => Value::Null,
        BoltType::Boolean(flag) => flag.value.into(),
        BoltType::Integer(number) => number.value.into(),
        BoltType::Float(number) => number.value.into(),
        BoltType::String(text) => text.value.into(),
        BoltType::Bytes(bytes) => bytes.value.to_vec().into(),
        BoltType::List(items) => list(items),
        BoltType::Map(entries) => map(entries),
        BoltType::Node(node) => {
            json!({"labels": list(node.labels), "properties": map(node.properties)})
        }
        BoltType::Relation(edge) => {
            json!({"type": edge.typ.value, "properties": map(edge.properties)})
        }
        BoltType::UnboundedRelation(edge) => {
            json!({"type": edge.typ.value, "properties": map(edge.properties)})
        }
        BoltType::Path(path) => {
            json!({"nodes": list(path.nodes), "relationships": list(path.rels)})
        }
        BoltType::Point2D(point) => {
            json!({"srid": point.sr_id.value, "x": point.x.value, "y": point.y.value})
        }
        BoltType::Point3D(point) => {
            let srid = point.sr_id.value;
            json!({"srid": srid, "x": point.x.value, "y": point.y.value, "z": point.z.value})
        }
        other => crate::temporal::iso_8601(&other).into(),
    }
}

fn list(items: BoltList) -> Value {
    items.value.into_iter().map(from_bolt).collect()
}

fn map(entries: BoltMap) -> Value {
    let mut entries: Vec<_> = entries
        .value
        .into_iter()
        .map(|(key, value)| (key.value, from_bolt(value)))
        .collect();
    entries.sort_by(|left, right| left.0.cmp(&right.0));
    Value::Object(entries.into_iter().collect())
}
