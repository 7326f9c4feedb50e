//! Values as people write them, in TOML or in the environment.

use std::time::Duration;

use toml::de::DeValue;

/// Longer durations are cut to this, so that adding one to a time can't overflow.
const A_CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// A value before its key has said what type it must be.
#[derive(Clone, Debug)]
pub(crate) enum Value {
    /// A string, number or boolean, as text.
    Scalar(String),
    List(Vec<String>),
    /// An environment variable, where a list has commas between its items.
    Variable(String),
    /// A table, date or nested list, which no key takes.
    Other(&'static str),
}

impl Value {
    pub fn from_toml(value: &DeValue<'_>) -> Self {
        match value {
            DeValue::String(text) => Self::Scalar(text.to_string()),
            DeValue::Boolean(flag) => Self::Scalar(flag.to_string()),
            DeValue::Float(number) => Self::Scalar(number.as_str().to_owned()),
            DeValue::Integer(number) => match i128::from_str_radix(number.as_str(), number.radix())
            {
                Ok(number) => Self::Scalar(number.to_string()),
                Err(_) => Self::Other("a number this large"),
            },
            DeValue::Array(items) => {
                let texts = items.iter().map(|item| item.get_ref().as_str());
                let texts: Option<_> = texts.map(|text| text.map(str::to_owned)).collect();
                match texts {
                    Some(texts) => Self::List(texts),
                    None => Self::Other("a list of other things than strings"),
                }
            }
            DeValue::Datetime(_) => Self::Other("a date"),
            DeValue::Table(_) => Self::Other("a table"),
        }
    }

    pub fn text(&self) -> Result<&str, String> {
        match self {
            Self::Scalar(text) | Self::Variable(text) => match text.trim() {
                "" => Err("it is empty".to_owned()),
                text => Ok(text),
            },
            Self::List(_) => Err("expected one value, not a list".to_owned()),
            Self::Other(what) => Err(format!("expected one value, not {what}")),
        }
    }

    /// The text with any spaces around it.
    pub fn exact_text(&self) -> Result<&str, String> {
        match self {
            Self::Scalar(text) | Self::Variable(text) => Ok(text),
            _ => self.text(),
        }
    }

    pub fn list(&self) -> Result<Vec<String>, String> {
        match self {
            Self::Scalar(text) => Ok(vec![text.clone()]),
            Self::List(items) => Ok(items.clone()),
            Self::Variable(text) => Ok(split_outside_braces(text)),
            Self::Other(what) => Err(format!("expected a list of strings, not {what}")),
        }
    }

    pub fn boolean(&self) -> Result<bool, String> {
        match &*self.text()?.to_ascii_lowercase() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            other => Err(format!("`{other}` is neither true nor false")),
        }
    }

    pub fn count(&self) -> Result<u64, String> {
        let text = self.text()?;
        text.parse()
            .map_err(|_| format!("`{text}` is not a whole number of 0 or more"))
    }

    pub fn duration(&self) -> Result<Duration, String> {
        parse_duration(self.text()?)
    }

    pub fn size(&self) -> Result<u64, String> {
        let text = self.text()?;
        let digits = text.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let unit: Option<u64> = match &*text[digits.len()..].to_ascii_lowercase() {
            "" | "b" => Some(1),
            "kb" => Some(1_000),
            "mb" => Some(1_000_000),
            "k" | "kib" => Some(1 << 10),
            "m" | "mib" => Some(1 << 20),
            _ => None,
        };
        let number = digits.trim().parse::<u64>().ok();
        let size = number
            .zip(unit)
            .and_then(|(number, unit)| number.checked_mul(unit));
        size.ok_or_else(|| format!("`{text}` is not a size such as 500000, \"800KB\" or \"4MiB\""))
    }
}

/// Parses `30s`, `1h 30m` and the like. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let duration = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text.trim()).ok(),
    };
    duration
        .map(|duration| duration.min(A_CENTURY))
        .ok_or_else(|| format!("`{text}` is not a duration such as 500ms, 30s or 2h"))
}

/// Splits at commas, but not at those in a glob's `{a,b}`.
fn split_outside_braces(text: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let items = text.split(|character| {
        match character {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        character == ',' && depth == 0
    });
    let items = items.map(str::trim).filter(|item| !item.is_empty());
    items.map(str::to_owned).collect()
}
