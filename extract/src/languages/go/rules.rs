//! How Go finds the members that no declaration gives.

use crate::facts::{CALL, FUNCTION};
use crate::languages::common::namespace_path;
use crate::link::{Form, Item, Resolver, Value, Values};

/// The standard type of maps, slices, arrays and channels: its arguments are what `range` gives.
pub(super) const CONTAINER: &str = "<container>";

/// With a package's folder after it, this member gives what the keys of a literal are looked up
/// in: that package for a map or an array, and else the struct itself.
pub(super) const KEYS: &str = "<keys>";
/// The position of the item among what `range` gives. The key comes before it.
pub(super) const ITEM: usize = 1;

pub(super) fn special_member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
) -> Option<Values> {
    match name {
        CONTAINER => return Some(underlying(resolver, value, CONTAINER)),
        CALL => return Some(underlying(resolver, value, FUNCTION)),
        _ => {}
    }
    let folder = name.strip_prefix(KEYS)?;
    if underlying(resolver, value, CONTAINER).is_empty() {
        return Some(vec![value.clone()]);
    }
    Some(vec![Item::folder(namespace_path("go", folder)).into()])
}

/// `value` as a value of the standard type `standard`, if that underlies its type.
fn underlying(resolver: &mut Resolver<'_>, value: &Value, standard: &str) -> Values {
    resolver
        .ancestors(value)
        .into_iter()
        .filter(|base| base.item.is_standard(standard))
        .map(|base| base.in_form(Form::Instance))
        .collect()
}
