//! How the JVM's languages name the accessors of a property.

/// `start` and then `name`, with a capital where they meet.
pub(crate) fn prefixed(start: &str, name: &str) -> String {
    let mut letters = name.chars();
    let first: String = letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .collect();
    format!("{start}{first}{}", letters.as_str())
}

/// The `Open` of `isOpen`.
pub(crate) fn after_is(name: &str) -> Option<&str> {
    let rest = name.strip_prefix("is")?;
    rest.starts_with(char::is_uppercase).then_some(rest)
}

/// The getter that Kotlin pairs with the property `name`.
pub(crate) fn getter_of(name: &str) -> String {
    match after_is(name) {
        Some(_) => name.to_owned(),
        None => prefixed("get", name),
    }
}

/// The setter that Kotlin pairs with the property `name`.
pub(crate) fn setter_of(name: &str) -> String {
    prefixed("set", after_is(name).unwrap_or(name))
}
