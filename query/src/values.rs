//! The values of arguments, parsed alike from the command line and from JSON.

use std::fmt::Display;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

const AT_LEAST_ONE: &str = "give a whole number of 1 or more";

/// For clap: a depth.
pub(crate) fn at_least_one(text: &str) -> Result<usize, &'static str> {
    match text.parse() {
        Ok(0) | Err(_) => Err(AT_LEAST_ONE),
        Ok(number) => Ok(number),
    }
}

/// For serde: a depth.
pub(crate) fn depth<'de, D: Deserializer<'de>>(json: D) -> Result<Option<usize>, D::Error> {
    match usize::deserialize(json)? {
        0 => Err(D::Error::custom(AT_LEAST_ONE)),
        depth => Ok(Some(depth)),
    }
}

/// For serde: a duration such as `1.5s`.
pub(crate) fn duration<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Duration>, D::Error> {
    let text = String::deserialize(json)?;
    let duration = settings::parse_duration(&text).map_err(D::Error::custom)?;
    Ok(Some(duration))
}

/// For clap: accepts the names of `values`, and offers them to help and completions.
pub(crate) fn one_of<T>(
    values: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + Send + Sync + FromStr<Err = String> + 'static,
{
    PossibleValuesParser::new(values.iter().copied().map(name)).try_map(|text| text.parse())
}

/// For serde: one value by its name.
pub(crate) fn parsed<'de, D, T>(json: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    let value = String::deserialize(json)?;
    let invalid = |error| D::Error::custom(format!("invalid value `{value}`: {error}"));
    Ok(Some(value.parse().map_err(invalid)?))
}

/// For serde: a list in which an item may hold several values, with commas between them.
pub(crate) fn comma_separated<'de, D, T>(json: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err: Display>,
{
    let items = Vec::<String>::deserialize(json)?;
    let values = items.iter().flat_map(|item| item.split(','));
    let parse = |value: &str| {
        let invalid = |error| D::Error::custom(format!("invalid value `{value}`: {error}"));
        value.parse().map_err(invalid)
    };
    values.map(parse).collect()
}

/// For serde: the same, where each value must be one of `known`.
pub(crate) fn among<'de, D: Deserializer<'de>>(
    json: D,
    known: &[&str],
) -> Result<Vec<String>, D::Error> {
    let values: Vec<String> = comma_separated(json)?;
    if let Some(unknown) = values.iter().find(|value| !known.contains(&value.as_str())) {
        let known = known.join(", ");
        return Err(D::Error::custom(format!(
            "invalid value `{unknown}`: use one of {known}"
        )));
    }
    Ok(values)
}
