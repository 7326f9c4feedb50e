use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::Duration;

use staleness::Class;

use crate::{Environment, Flags, Globs, Settings, SettingsError};

fn load(
    user: &str,
    project: impl AsRef<[u8]>,
    variables: &[(&str, &str)],
    flags: Flags,
) -> Result<Settings, SettingsError> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("user.toml"), user).unwrap();
    fs::write(folder.path().join("intel.toml"), project).unwrap();
    let variables = variables.iter();
    let environment = Environment {
        current_dir: folder.path().to_owned(),
        home: None,
        user_file: Some(folder.path().join("user.toml")),
        variables: variables
            .map(|(k, v)| (k.to_string(), v.to_string()))
            .collect(),
    };
    let root = Some(".".into());
    Settings::load(&Flags { root, ..flags }, &environment)
}

fn project(text: impl AsRef<[u8]>) -> Result<Settings, SettingsError> {
    load("", text, &[], Flags::default())
}

#[test]
fn each_layer_beats_the_one_below() {
    let code_ttl = |project, variables, ttl: Option<u64>| {
        let ttl = ttl.map(Duration::from_secs);
        let flags = Flags {
            ttl,
            ..Flags::default()
        };
        let settings = load("freshness_ttl = '1s'", project, variables, flags).unwrap();
        settings.ttl(Class::Code).as_secs()
    };
    let in_project = "freshness_ttl = 9\n[ttl]\ncode = '2s'";
    let in_environment = &[("INTEL_QUERY_FRESHNESS_TTL", "3s")][..];
    assert_eq!(code_ttl("", &[], None), 1);
    assert_eq!(code_ttl(in_project, &[], None), 2);
    assert_eq!(code_ttl(in_project, in_environment, None), 3);
    assert_eq!(code_ttl(in_project, in_environment, Some(4)), 4);
}

#[test]
fn every_class_has_a_key_and_a_variable_for_its_ttl() {
    for class in Class::EVERY {
        let in_file = project(format!("freshness_ttl = 9\nttl.{class} = 2")).unwrap();
        assert_eq!(in_file.ttl(class).as_secs(), 2);
        assert_eq!(in_file.class_ttls.len(), 1);

        let variable = format!("INTEL_QUERY_TTL_{}", class.name().to_uppercase());
        let in_environment = load("", "", &[(&variable, "3s")], Flags::default()).unwrap();
        assert_eq!(in_environment.ttl(class).as_secs(), 3);
    }
}

#[test]
fn a_bad_value_in_a_file_names_file_line_and_key() {
    for (text, expected) in [
        (
            "\n[ttl]\ncode = 'soon'",
            "intel.toml:3: ttl.code: `soon` is not a duration",
        ),
        (
            "timeout = -1",
            "intel.toml:1: timeout: `-1` is not a duration",
        ),
        ("\ntimeout = 5s", "intel.toml:2: timeout: "),
        ("exclude = ['a[']", "intel.toml:1: exclude: `a[`: unclosed"),
        (
            "[background]\na = 1",
            "intel.toml:1: background: expected one value",
        ),
    ] {
        let message = project(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_bad_variable_warns_and_is_not_applied() {
    let variables = [
        ("INTEL_QUERY_TIMEOUT", "soon"),
        ("INTEL_QUERY_EXCLUDE", "*.{a,b}, c"),
    ];
    let settings = load("", "timeout = 2.5", &variables, Flags::default()).unwrap();
    assert_eq!(settings.timeout, Duration::from_millis(2500));
    assert_eq!(settings.exclude, ["*.{a,b}", "c"]);
    assert!(settings.environment_warnings[0].starts_with("INTEL_QUERY_TIMEOUT is not applied"));
}

#[test]
fn keys_that_are_not_applied_are_reported() {
    let settings = project("state_dir = '/tmp/elsewhere'\nexclud = ['a']").unwrap();
    assert_eq!(settings.state_dir, None);
    assert!(settings.file_warnings[0].contains(":1: a project may not set `state_dir`"));
    assert!(settings.file_warnings[1].contains("did you mean `exclude`?"));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let text = "\u{feff}name = 'caf\u{e9}'\r\nmax_file_size = '4MiB'\r\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let settings = project(bytes).unwrap();
        assert_eq!(
            (&*settings.name, settings.max_file_size),
            ("caf\u{e9}", 4 << 20)
        );
    }
}

#[test]
fn globs_read_like_gitignore() {
    let matches = |glob, path| Globs::new(&[glob]).unwrap().matches(path);
    assert!(matches("vendor/", "a/vendor/b/c.py"));
    assert!(matches("*.gen.ts", "a/b.gen.ts"));
    assert!(matches("src/**", "src/a/b.py"));
    assert!(matches("./src", "src/a.py"));
    assert!(!matches("/src", "lib/src/a.py"));
    assert!(!matches("src/*.py", "src/a/b.py"));
}

#[test]
fn listing_a_repository_keeps_the_link_to_the_file_and_its_mode() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("dotfiles.toml");
    let link = folder.path().join("config.toml");
    let mode = || fs::metadata(&file).unwrap().permissions().mode() & 0o777;
    crate::add_repo(&file, "first", "/first").unwrap();
    assert_eq!(mode(), 0o600);

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    crate::add_repo(&link, "second", "/second").unwrap();
    assert!(link.is_symlink());
    assert_eq!(mode(), 0o640);
    assert!(fs::read_to_string(&file).unwrap().contains("/second"));
}
