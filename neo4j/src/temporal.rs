//! Dates, times and durations as ISO 8601.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime};
use neo4rs::{BoltDuration, BoltType};

const LOCAL_DATE_TIME: &str = "%Y-%m-%dT%H:%M:%S%.f";
const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// `None` for another kind of value, or for a year that has more than five digits.
pub(crate) fn iso_8601(value: &BoltType) -> Option<String> {
    Some(match value {
        BoltType::Date(date) => NaiveDate::try_from(date).ok()?.to_string(),
        BoltType::LocalTime(time) => NaiveTime::from(time).to_string(),
        BoltType::Time(time) => {
            let (time, offset) = <(NaiveTime, FixedOffset)>::from(time);
            format!("{time}{offset}")
        }
        BoltType::LocalDateTime(time) => {
            let time = NaiveDateTime::try_from(time).ok()?;
            time.format(LOCAL_DATE_TIME).to_string()
        }
        BoltType::DateTime(time) => DateTime::<FixedOffset>::try_from(time).ok()?.to_rfc3339(),
        BoltType::DateTimeZoneId(time) => match DateTime::<FixedOffset>::try_from(time) {
            Ok(with_offset) => with_offset.to_rfc3339(),
            // In the hour that a zone repeats, the driver doesn't know the offset.
            Err(_) => {
                let local = NaiveDateTime::try_from(time).ok()?;
                format!("{}[{}]", local.format(LOCAL_DATE_TIME), time.tz_id())
            }
        },
        BoltType::Duration(duration) => duration_text(parts_of(duration)?),
        _ => return None,
    })
}

/// Its months, days, seconds and nanoseconds. The driver shows these in its debug form alone: its
/// conversions turn months into seconds, and lose the sign.
fn parts_of(duration: &BoltDuration) -> Option<[i64; 4]> {
    let shown = format!("{duration:?}");
    let numbers = shown.split(' ').filter_map(|word| word.parse().ok());
    Vec::from_iter(numbers).try_into().ok()
}

fn duration_text([months, days, seconds, nanos]: [i64; 4]) -> String {
    let part = |count: i128, unit: &str| match count {
        0 => String::new(),
        _ => format!("{count}{unit}"),
    };
    let months = i128::from(months);
    let date = part(months / 12, "Y") + &part(months % 12, "M") + &part(days.into(), "D");

    let nanos = i128::from(seconds) * NANOS_PER_SECOND + i128::from(nanos);
    let minutes = nanos / (60 * NANOS_PER_SECOND);
    let mut time = part(minutes / 60, "H") + &part(minutes % 60, "M");
    let rest = nanos % (60 * NANOS_PER_SECOND);
    if rest != 0 || (date.is_empty() && time.is_empty()) {
        let sign = if rest < 0 { "-" } else { "" };
        let fraction = format!(".{:09}", rest.abs() % NANOS_PER_SECOND);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        time += &format!("{sign}{}{fraction}S", rest.abs() / NANOS_PER_SECOND);
    }
    if time.is_empty() {
        format!("P{date}")
    } else {
        format!("P{date}T{time}")
    }
}
