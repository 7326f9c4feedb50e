//! One module for each tab.

mod changes;
mod clean_up;
mod docs;
mod map;
mod plans;
mod search;
pub(crate) mod states;
mod symbol;

use crate::address::Address;
use crate::asking::{Asker, Result, Trouble};
use crate::frame::View;

/// The view at `address`.
pub(crate) async fn draw(asker: &Asker<'_>, address: &Address) -> Result<View> {
    match address.view.as_str() {
        "" | "map" => map::map(asker, address).await,
        "search" => search::search(asker, address).await,
        "routes" => search::routes(asker, address).await,
        "symbol" => symbol::symbol(asker, address).await,
        "tests" => changes::tests(asker, address).await,
        "changes" => changes::changes(asker, address).await,
        "plans" => plans::plans(asker).await,
        "plan" => plans::plan(asker, address).await,
        "section" => plans::section(asker, address).await,
        "drift" => docs::drift(asker, address).await,
        "stale" => docs::stale(asker, address).await,
        "page" => docs::page(asker, address).await,
        "unused" => clean_up::unused(asker, address).await,
        "cycles" => clean_up::cycles(asker, address).await,
        _ => Err(Trouble::NoSuchView),
    }
}
