//! The forms of output, exit codes and settings.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{
    REFUND, Repo, SHOP, answer, assert_contains, code, envelope, many_callers, refusal,
};

fn schema_path(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/schemas/{name}.json"))
}

fn validator(name: &str) -> jsonschema::Validator {
    let schema = serde_json::from_slice(&fs::read(schema_path(name)).unwrap()).unwrap();
    jsonschema::options()
        .should_validate_formats(true)
        .build(&schema)
        .unwrap()
}

/// Asserts that the answer to `arguments` fits the published schemas, and returns it.
#[track_caller]
pub fn assert_valid(repo: &Repo, arguments: &str) -> Value {
    let printed = envelope(&repo.run(arguments));
    validator("envelope").validate(&printed).unwrap();
    if printed["status"] == "ok" {
        let command = arguments.split(' ').next().unwrap();
        let mut schemas = query::schemas().into_iter();
        let (name, ..) = schemas
            .find(|(_, commands, _)| commands.contains(&command))
            .unwrap();
        validator(name).validate(&printed["data"]).unwrap();
    }
    printed
}

#[test]
fn the_published_schemas_are_those_of_the_types() {
    for (name, _, schema) in query::schemas() {
        let generated = serde_json::to_string_pretty(&schema).unwrap() + "\n";
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(schema_path(name), &generated).unwrap();
        }
        let published = fs::read_to_string(schema_path(name)).unwrap_or_default();
        assert!(
            published == generated,
            "{name} is out of date: run with UPDATE_SCHEMAS=1"
        );
    }
}

#[test]
fn real_output_fits_the_schemas() {
    let repo = Repo::indexed(crate::commands::CAFE);
    repo.write("binary.py", b"\0");
    for ttl in ["1h", "0"] {
        repo.sh("echo >>src/lib.rs");
        for command in [
            "callers make",
            "callees serve",
            "callers mak",
            "references Pot",
            "implementations Drink",
            "importers tea.rs",
            "symbols make",
            "file-symbols src",
            "show make",
            "status",
            "verify",
            "refresh",
            "callers",
        ] {
            assert_valid(&repo, &format!("{command} --ttl {ttl}"));
        }
    }
    let records = validator("export");
    for line in repo.text("export").lines() {
        records
            .validate(&serde_json::from_str(line).unwrap())
            .unwrap();
    }
}

#[test]
fn the_schemas_require_indexed_at_and_stale() {
    let data = Repo::new(SHOP).ask("callers tax")["data"].clone();
    for field in ["indexed_at", "stale"] {
        let mut lacking = data.clone();
        lacking["results"][0]
            .as_object_mut()
            .unwrap()
            .remove(field)
            .unwrap();
        assert!(!validator("calls").is_valid(&lacking));
    }
}

#[test]
fn text_has_places_a_stale_tag_and_one_line_of_advice() {
    let repo = Repo::indexed(&format!("{SHOP}//- sub/refund.py\n{REFUND}"));
    repo.sh("echo '#' >>app.py");
    let expected = "\
../lib.py:1  function lib.tax

[stale] ../app.py:2  function app.bill
    ../app.py:3  return tax(1)
refund.py:2  function sub.refund.refund
    refund.py:3  tax(2)

[stale] code: 1 file changed, within the TTL; run `intel-query refresh`, or pass --ttl 0
";
    assert_eq!(
        repo.sh("cd sub; \"$BINARY\" --human callers tax --ttl 1h"),
        expected
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_text_a_progress_bar_and_colour_unless_no_color_is_set() {
    let files = (0..60).map(|number| format!("//- m{number}.py\n{}", many_callers("f", 40)));
    let repo = Repo::new(&(SHOP.to_owned() + &files.collect::<String>()));
    let on_a_terminal = |variables: &str| {
        repo.sh(&format!(
            "TERM=xterm {variables} script -qec '\"$BINARY\" callers tax --ttl 1h' /dev/null"
        ))
    };
    assert_contains(on_a_terminal(""), "parsing");
    repo.sh("echo '#' >>app.py");
    assert_contains(on_a_terminal(""), "\u{1b}[33m[stale]");
    let plain = on_a_terminal("NO_COLOR=1");
    assert_contains(&plain, "[stale] app.py:2");
    assert!(!plain.contains('\u{1b}'), "{plain}");
}

#[test]
fn control_characters_from_source_never_come_out_raw() {
    let text = "def f():\n    '''\u{1b}]0;x\u{7}'''\n    f('\u{1b}[2J\u{9b}\u{7f}')\n";
    let repo = Repo::new(&format!("//- \u{1b}[1m.py\n{text}"));
    for arguments in ["--human show f", "--human callers f", "show f", "export"] {
        let printed = repo.text(arguments);
        assert_contains(&printed, "1b");
        assert!(
            !printed.replace('\n', "").contains(char::is_control),
            "{printed}"
        );
    }
}

#[test]
fn errors_have_their_exit_codes_in_both_forms() {
    let repo = Repo::new(SHOP);
    for (arguments, exit_code, cause) in [
        ("", 2, "no command"),
        ("callers", 2, "<SYMBOL>"),
        ("caller tax", 2, "callers"),
        ("callers tax --ttl soon", 2, "not a duration"),
        ("callers tax --path [", 2, "unclosed"),
        ("callers tax --root nowhere", 1, "nowhere"),
        ("callers tax --repo other", 1, "`other`"),
    ] {
        let reason = refusal(&repo.run(arguments), exit_code);
        assert_contains(&reason, cause);
        let as_text = repo.run(&format!("--human {arguments}"));
        assert_eq!(as_text.status.code(), Some(exit_code));
        assert!(as_text.stdout.is_empty());
        assert!(!as_text.stderr.is_empty());
    }
}

#[test]
fn settings_come_from_files_and_the_environment() {
    let repo = Repo::indexed(SHOP);
    repo.sh("mkdir -p ~/.config/intel-query; echo 'freshness_ttl = \"1h\"' >~/.config/intel-query/config.toml");
    repo.write("refund.py", REFUND);
    let with_variable = |value| {
        repo.program("callers tax")
            .env("INTEL_QUERY_TTL_CODE", value)
            .output()
            .unwrap()
    };
    let bad = with_variable("soon");
    assert_contains(
        String::from_utf8_lossy(&bad.stderr),
        "INTEL_QUERY_TTL_CODE is not applied",
    );
    assert_eq!(
        answer(&bad)["stale"],
        cfg!(target_os = "linux"),
        "macOS has another config folder"
    );
    assert_eq!(code(&answer(&with_variable("0")))["state"], "fresh");
    repo.write("intel.toml", "\ntimeout = 'soon'");
    assert_contains(refusal(&repo.run("status"), 1), "intel.toml:2: timeout");
}

#[test]
fn the_state_folder_can_be_moved() {
    let repo = Repo::new(SHOP);
    assert_eq!(repo.names("--state-dir ../state callers tax"), ["bill"]);
    assert_eq!(
        repo.sh("cat ../state/.gitignore; ls ../state/code.lock; ls -A"),
        "*\n../state/code.lock\n.git\napp.py\nlib.py\n"
    );
}

#[test]
fn a_closed_pipe_is_success_and_completions_name_the_commands() {
    let repo = Repo::new(&format!("{SHOP}//- more.py\n{}", many_callers("f", 2000)));
    assert_eq!(
        repo.sh("(\"$BINARY\" export; echo $? >../status) | head -c 1; cat ../status"),
        "{0\n"
    );
    for shell in ["bash", "zsh", "fish"] {
        assert_contains(repo.text(&format!("completions {shell}")), "file-symbols");
    }
}

#[test]
fn man_writes_a_page_for_each_command_or_says_why_it_cannot() {
    let repo = Repo::new(SHOP);
    let listed = repo.sh("\"$BINARY\" man '../man é/man1' && ls '../man é/man1'");
    assert_contains(&listed, "intel-query.1\n");
    assert!(!listed.contains("internal"), "{listed}");
    let page = repo.sh("cat '../man é/man1/intel-query-callers.1'");
    assert_contains(page, "depth");

    let refusal = repo.sh("\"$BINARY\" man lib.py --human 2>&1 || echo $?");
    assert_contains(&refusal, "can't write man pages to lib.py");
    assert!(refusal.ends_with("\n1\n"), "{refusal}");
}
