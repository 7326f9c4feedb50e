//! State that is missing, foreign, damaged or read-only.

use std::fs;

use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, code, column, many_callers};

#[track_caller]
fn assert_rebuilt_with_warning(repo: &Repo, warning: &str) {
    let answer = repo.ask("callers tax --limit 1");
    assert_eq!(answer["stale"], false, "{answer}");
    assert_eq!(column(&answer["data"]["results"], "name"), ["bill"]);
    assert!(
        answer["warnings"][0]
            .as_str()
            .is_some_and(|text| text.contains(warning)),
        "{answer}"
    );
    assert_eq!(repo.ask("callers tax")["warnings"], serde_json::json!([]));
}

/// Flips one bit in the last byte of the rows in the table's first page.
fn garble_table(repo: &Repo, store: &str, table: &str) {
    let page_end =
        "SELECT rootpage * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
    let end: u32 = repo
        .tamper(store, "")
        .query_row(page_end, [table], |row| row.get(0))
        .unwrap();
    let path = repo.root.join(format!(".intel/{store}.db"));
    let mut bytes = fs::read(&path).unwrap();
    bytes[end as usize - 9] ^= 1;
    fs::write(path, bytes).unwrap();
}

#[test]
fn a_store_of_another_version_is_rebuilt_with_a_warning() {
    let repo = Repo::indexed(SHOP);
    repo.tamper(
        "code",
        "UPDATE revision SET extractor = '0'; DELETE FROM links",
    );
    assert_rebuilt_with_warning(&repo, "another version");
    repo.tamper("code", "PRAGMA user_version = 999");
    assert_rebuilt_with_warning(&repo, "another format");
}

#[test]
fn a_truncated_or_garbled_store_is_rebuilt_with_a_warning() {
    let repo = Repo::indexed(&format!("{SHOP}//- more.py\n{}", many_callers("f", 500)));
    let path = repo.root.join(".intel/code.db");
    let damages: [fn(&mut Vec<u8>); 5] = [
        Vec::clear,
        |bytes| bytes.truncate(50),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.fill(0xAB),
        |bytes| bytes[8192..].fill(0xAB),
    ];
    for damage in damages {
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();
        assert_rebuilt_with_warning(&repo, "damaged");
    }
}

#[test]
fn damage_that_only_a_read_or_a_refresh_meets_is_healed_too() {
    let repo = Repo::indexed(SHOP);
    repo.tamper("code", "UPDATE links SET value = x'0011223344556677'");
    assert_rebuilt_with_warning(&repo, "damaged");
    repo.tamper(
        "code",
        "UPDATE declarations SET value = x'0011223344556677'",
    );
    repo.sh("echo '#' >>app.py");
    assert_rebuilt_with_warning(&repo, "damaged");
}

#[test]
fn one_garbled_byte_in_an_index_loses_no_result() {
    let repo = Repo::indexed(SHOP);
    garble_table(&repo, "code", "postings");
    assert_rebuilt_with_warning(&repo, "damaged");
}

#[test]
fn a_zeroed_page_is_noticed_wherever_it_is() {
    let words: Vec<_> = (0..20_000).map(|number| format!("w{number}")).collect();
    let repo = Repo::new(&format!("//- page.md\n{}", words.join(" ")));
    repo.ask("search w1 --mode lexical");
    // Nothing in SQLite itself can tell that the last page of a long value has been zeroed.
    let last_overflow_page = "SELECT pgoffset, pgsize FROM dbstat WHERE pagetype = 'overflow' \
                              ORDER BY path DESC LIMIT 1";
    let (start, size): (u32, u32) = repo
        .tamper("plan", "")
        .query_row(last_overflow_page, [], |row| row.try_into())
        .unwrap();
    let path = repo.root.join(".intel/plan.db");
    let mut bytes = fs::read(&path).unwrap();
    bytes[start as usize..][..size as usize].fill(0);
    fs::write(&path, bytes).unwrap();
    let Ok(graph::sqlite::Opened::Ready(store)) =
        graph::sqlite::Snapshot::open(&path, &graph::sqlite::PLAN_SCHEMA)
    else {
        panic!("the store's first pages are sound");
    };
    // A record's own checksum would say something else.
    assert_contains(store.check_integrity().unwrap_err().to_string(), "page");
}

#[test]
fn a_refresh_mends_the_costly_class_that_a_query_found_damaged() {
    let repo = Repo::new(SHOP).with("INTEL_QUERY_BACKGROUND", "false");
    repo.ask("refresh --class cpg");
    let sound = repo.ask("cfg bill")["data"]["total"].clone();
    garble_table(&repo, "cpg", "records");
    let refusal = crate::support::refusal(&repo.run("cfg bill"), 1);
    assert_contains(&refusal, "refresh --class cpg");
    repo.ask("refresh --class cpg");
    assert_eq!(repo.ask("cfg bill")["data"]["total"], sound);
}

#[test]
fn verify_finds_a_graph_that_has_drifted() {
    let repo = Repo::indexed(SHOP);
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
    repo.tamper("code", "DELETE FROM links");
    let data = &repo.ask("verify")["data"];
    assert_eq!(data["equal"], false);
    assert_eq!(
        column(&data["differences"], "only_in"),
        ["rebuilt", "rebuilt"]
    );
}

#[test]
fn a_deleted_state_folder_is_built_again() {
    let repo = Repo::indexed(SHOP);
    repo.sh("rm -r .intel");
    assert_eq!(code(&repo.ask("callers tax"))["action"], "generated");
}

#[test]
fn a_read_only_state_folder_serves_what_is_stored() {
    let repo = Repo::indexed(SHOP);
    repo.sh("chmod -R a-w .intel");
    let ask = |arguments| answer(&repo.unprivileged(arguments).output().unwrap());
    assert_eq!(ask("callers tax")["stale"], false);
    repo.write("refund.py", REFUND);
    // The window can't be recorded either, so the refresh is due whatever the TTL.
    for arguments in ["callers tax", "callers tax --ttl 1h"] {
        let served = ask(arguments);
        assert_eq!(code(&served)["reason"], "refresh_failed", "{served}");
        assert_eq!(column(&served["data"]["results"], "name"), ["bill"]);
    }
    assert_eq!(
        repo.unprivileged("export").output().unwrap().status.code(),
        Some(1)
    );
}

#[test]
fn a_store_that_cannot_be_read_is_not_replaced() {
    let repo = Repo::indexed(SHOP);
    repo.sh("chmod -R a+w .intel; chmod 0 .intel/code.db");
    let output = repo.unprivileged("callers tax").output().unwrap();
    assert_contains(crate::support::refusal(&output, 1), "--state-dir");
    repo.sh("chmod 644 .intel/code.db");
    assert_eq!(code(&repo.ask("callers tax"))["action"], "none");
}

#[test]
fn a_read_only_root_keeps_its_state_in_the_cache() {
    let repo = Repo::new(SHOP);
    repo.sh("chmod a-w .");
    let ask = |arguments| answer(&repo.unprivileged(arguments).output().unwrap());
    assert_eq!(ask("callers tax")["data"]["total"], 1);
    assert_contains(
        ask("status")["data"]["state_dir"].as_str().unwrap(),
        "/home/",
    );
}

#[test]
fn links_in_a_cloned_state_folder_steer_no_write() {
    let repo = Repo::new(SHOP);
    repo.sh("mkdir ../elsewhere; echo precious >../file; ln -s ../elsewhere .intel");
    assert_eq!(repo.names("callers tax"), ["bill"]);
    repo.sh("rm .intel; mkdir .intel; ln -s ../../file .intel/code.db");
    assert_contains(
        crate::support::refusal(&repo.run("callers tax"), 1),
        "not a plain file",
    );
    assert_eq!(repo.sh("ls -A ../elsewhere; cat ../file"), "precious\n");
}

#[test]
fn damage_that_a_dependant_meets_rebuilds_the_damaged_class_only() {
    let repo = crate::plans::billing();
    repo.ask("refresh");
    repo.tamper("code", "UPDATE symbols SET value = x'0011223344556677'");
    repo.write("new.md", "`tax`");
    let answer = repo.ask("plans");
    assert_eq!(answer["stale"], false, "{answer}");
    assert_eq!(code(&answer)["action"], "generated", "{answer}");
    assert_eq!(answer["freshness"]["plan"]["generation"], 2);
}

#[test]
fn a_first_build_clears_what_an_earlier_one_left_behind() {
    let repo = Repo::indexed(SHOP);
    repo.write("refund.py", REFUND);
    repo.ask("callers tax");
    // The log of a store that is gone, and the draft of a build that was killed.
    repo.sh("test -s .intel/code.db-wal; rm refund.py; mv .intel/code.db .intel/code.db-draftXYZ");
    assert_eq!(repo.names("callers tax"), ["bill"]);
    assert!(!repo.sh("ls .intel").contains("draft"));
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
}
