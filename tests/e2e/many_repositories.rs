//! `repos` and `--repo`.

use crate::interface::assert_valid;
use crate::support::{REFUND, Repo, SHOP, assert_contains, code, column};
#[cfg(target_os = "linux")]
use crate::support::{answer, refusal};

/// A repository named `repo`, and one with two callers that it has listed as `other`.
fn two() -> (Repo, Repo) {
    let here = Repo::new(SHOP);
    let other = Repo::new(&format!("{SHOP}//- refund.py\n{REFUND}"));
    here.ask(&format!("repos add other {}", other.root.display()));
    (here, other)
}

#[cfg(target_os = "linux")]
#[test]
fn the_list_is_kept_in_user_settings_beside_what_is_there() {
    let repo = Repo::new(SHOP);
    repo.write(
        "../home/.config/intel-query/config.toml",
        "# Mine.\ntimeout = 9\n",
    );
    assert_eq!(repo.names("repos add shop.v2 ."), ["shop.v2"]);
    assert_eq!(
        assert_valid(&repo, "repos list")["data"]["results"][0]["path"],
        repo.root.to_str().unwrap()
    );
    assert_eq!(repo.ask("status")["data"]["name"], "shop.v2");
    for (arguments, exit_code) in [
        ("add all .", 2),
        ("add twice .", 1),
        ("add shop.v2 ..", 1),
        ("add x nowhere", 1),
        ("remove x", 1),
    ] {
        refusal(&repo.run(&format!("repos {arguments}")), exit_code);
    }
    let from_home = repo
        .program("callers tax --repo all")
        .current_dir(repo.home())
        .output()
        .unwrap();
    assert_eq!(
        column(&answer(&from_home)["data"]["results"], "repo"),
        ["shop.v2"]
    );
    assert!(repo.names("repos remove shop.v2").is_empty());
    assert!(
        repo.sh("cat ~/.config/intel-query/config.toml")
            .starts_with("# Mine.\ntimeout = 9\n")
    );
}

#[test]
fn results_name_their_repository_and_pages_run_across_them() {
    let (here, _other) = two();
    let data = assert_valid(&here, "callers tax --repo all")["data"].clone();
    assert_eq!(column(&data["results"], "repo"), ["repo", "other", "other"]);
    assert_eq!(data["total"], 3);
    assert_eq!(column(&data["targets"], "repo").len(), 2);
    let page = &here.ask("callers tax --repo repo,other --offset 1 --limit 1")["data"];
    assert_eq!(column(&page["results"], "id"), ["app.py#bill"]);
    assert_eq!(page["truncated"], true);
    assert!(
        here.ask("callers refund --repo all")["data"]
            .get("suggestions")
            .is_none()
    );
    assert_eq!(here.fresh("verify --repo all", "equal"), ["true", "true"]);
    assert_contains(here.text("--human callers tax --repo all"), "\n== other\n");
}

#[test]
fn each_repository_heals_under_its_own_lock_and_the_worst_stands_for_all() {
    let (here, other) = two();
    here.ask("refresh --repo all");
    let lock = other.hold_lock("code");
    here.write("new.py", REFUND);
    other.write("new.py", REFUND);
    let served = here.ask("callers tax --repo all --timeout 3");
    assert_eq!(served["stale"], true);
    assert_eq!(code(&served)["reason"], "lock_busy");
    assert_eq!(served["repos"]["repo"]["code"]["action"], "refreshed");
    assert_eq!(served["repos"]["other"]["code"]["state"], "stale");
    drop(lock);
    drop(other);
    let served = here.ask("callers tax --repo all");
    assert_eq!(served["stale"], true);
    assert_eq!(served["data"]["total"], 2);
    assert!(
        served["warnings"][0]
            .as_str()
            .unwrap()
            .starts_with("other is left out")
    );
}

#[test]
fn each_list_is_paged_on_its_own() {
    let (here, other) = two();
    other.write("loose.py", "def one(x): x.tax()\ndef two(x): x.tax()\n");
    for (offset, result_repo, unresolved_line) in [(0, "repo", "1"), (1, "other", "2")] {
        let answer = here.ask(&format!(
            "callers tax --repo all --limit 1 --offset {offset}"
        ));
        assert_eq!(column(&answer["data"]["results"], "repo"), [result_repo]);
        assert_eq!(
            column(&answer["data"]["unresolved"], "line"),
            [unresolved_line]
        );
        assert_eq!(answer["data"]["truncated"], true);
    }
}
