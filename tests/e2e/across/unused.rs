//! What one repository uses of another is not unused.

use super::{ids, shop};
use crate::support::column;

#[test]
fn a_use_from_another_repository_counts() {
    let team = shop();
    let alone = team.repo("lib").ask("unused --public");
    let names = column(&alone["data"]["results"], "name");
    assert_eq!(names, ["open_wallet"]);

    let data = &team.valid("unused --public src/money")["data"];
    assert_eq!(data["total"], 0);
    assert_eq!(
        ids(&data["only_tests"]),
        ["lib:src/money/rates.py#unrelated"]
    );
}
