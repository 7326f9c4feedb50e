//! What is said where the version that is required is not the one that is read.

use serde_json::Value;

use super::{APP, LIB, Team, shop};
use crate::support::assert_contains;

fn warnings(team: &Team, symbol: &str) -> String {
    let answer = team.ask(&format!("callers {symbol}"));
    let is_of_app = |result: &Value| result["repo"] == "app";
    let results = answer["data"]["results"].as_array().unwrap();
    assert!(results.iter().any(is_of_app), "{answer}");
    let warnings = answer["warnings"].as_array().unwrap().iter();
    Vec::from_iter(warnings.map(|warning| warning.as_str().unwrap())).join("\n")
}

#[test]
fn a_version_outside_the_range_is_named() {
    let team = shop();
    assert_eq!(warnings(&team, "tax"), "");
    let lib = team.repo("lib");
    let manifest = "[project]\nname = 'money-kit'\n";
    lib.write("pyproject.toml", format!("{manifest}version = '1.1.9'\n"));
    assert_eq!(
        warnings(&team, "tax"),
        "app: pyproject.toml requires money_kit >=1.2, but edges lead into `lib`, which is at 1.1.9"
    );
    lib.write(
        "pyproject.toml",
        format!("{manifest}dynamic = ['version']\n"),
    );
    assert_contains(
        warnings(&team, "tax"),
        "neither its manifest nor a tag gives",
    );
    lib.sh("git tag -a -m release v1.2.0");
    assert_eq!(warnings(&team, "tax"), "");
}

#[test]
fn a_pin_in_a_list_of_requirements_counts_too() {
    let team = shop();
    let pin = |version: &str| {
        let text = format!("Money-Kit=={version}  # pinned\r\n");
        team.repo("app").write("requirements/base.txt", text);
    };
    pin("1.3.0");
    assert_contains(
        warnings(&team, "tax"),
        "requirements/base.txt requires money_kit ==1.3.0, but edges lead into `lib`, which is at 1.4.0",
    );
    pin("1.4.0");
    assert_eq!(warnings(&team, "tax"), "");
}

#[test]
fn of_two_providers_the_one_whose_version_will_do_is_taken() {
    let old = LIB.replace("1.4.0", "1.0.0");
    let team = Team::new(&[("old", &old), ("lib", LIB), ("app", APP)]);
    let answer = team.ask("callers tax --no-tests");
    let via = &answer["data"]["results"][0]["via"];
    assert_eq!(via[0], "lib:src/money/rates.py#tax");
    assert_contains(
        warnings(&team, "tax"),
        "each of old, lib, and edges lead into `lib`",
    );
}

#[test]
fn a_go_module_is_compared_by_its_tag_or_commit() {
    let lib = "//- money/go.mod\nmodule example.com/money\n//- money/a.go\npackage money\nfunc Tax() {}\n";
    let app = "//- a.go\npackage app\nimport \"example.com/money\"\nfunc bill() { money.Tax() }\n";
    let team = Team::new(&[("lib", lib), ("app", app)]);
    let require = |version: &str| {
        let text = format!("module example.com/app\nrequire example.com/money {version}\n");
        team.repo("app").write("go.mod", text);
    };
    let lib = team.repo("lib");
    require("v1.2.0");
    assert_contains(warnings(&team, "Tax"), "not known to be that");
    lib.sh("git tag money/v1.2.0");
    assert_eq!(warnings(&team, "Tax"), "");
    lib.sh("git commit -q --allow-empty -m later");
    assert_contains(warnings(&team, "Tax"), "which is at another commit");
    let head = lib.sh("git rev-parse --short=12 HEAD");
    require(&format!("v1.2.1-0.20260101000000-{}", head.trim()));
    assert_eq!(warnings(&team, "Tax"), "");
}

#[test]
fn versions_are_taken_from_workspaces_and_properties() {
    let lib = r#"
//- Cargo.toml
[workspace.package]
version = "0.3.1"
//- money/Cargo.toml
[package]
name = "money"
version.workspace = true
//- money/src/lib.rs
pub fn tax() {}
//- pom.xml
<project><groupId>g</groupId><version>${revision}</version><properties><revision>2.1</revision></properties></project>
//- wallet/pom.xml
<project><parent><groupId>g</groupId><version>${revision}</version></parent><artifactId>wallet</artifactId></project>
//- web/package.json
{"name": "money", "version": "5.0.0"}
"#;
    let app = r#"
//- Cargo.toml
[package]
name = "app"
edition = "2021"
[dependencies]
money = "0.2"
//- src/lib.rs
fn bill() { money::tax(); }
//- pom.xml
<?xml version="1.0"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"><properties><w> 2.0 </w></properties><dependencies>
<dependency><groupId>g</groupId><artifactId>wallet</artifactId><version>${w}</version></dependency>
</dependencies></project>
//- package.json
{"dependencies": {"money": "^4"}}
"#;
    let found = warnings(&Team::new(&[("lib", lib), ("app", app)]), "tax");
    for (required, version) in [
        ("money 0.2", "0.3.1"),
        ("g:wallet 2.0", "2.1"),
        ("money ^4", "5.0.0"),
    ] {
        assert_contains(
            &found,
            &format!("{required}, but edges lead into `lib`, which is at {version}"),
        );
    }
}
