//! That the front ends agree on every command.

use std::collections::BTreeSet;

use clap::{Args, FromArgMatches};
use serde_json::{Value, json};

use super::{CommandEntry, command_list};
use crate::{Offered, Request, RequestOptions};

fn from_words(line: &str) -> Request {
    let words: Vec<_> = line.split(' ').collect();
    let entry = CommandEntry::named(words[0]).unwrap();
    let parser = RequestOptions::augment_args(entry.parser());
    let matches = parser.try_get_matches_from(words).unwrap();
    let options = RequestOptions::from_arg_matches(&matches).unwrap();
    options.request(entry.parse(&matches).unwrap())
}

fn from_json(name: &str, arguments: &Value) -> Result<Request, String> {
    let entry = CommandEntry::named(name).unwrap();
    let request = entry.request(arguments.as_object().unwrap());
    request.map_err(|refusal| refusal.reason)
}

#[track_caller]
fn check(line: &str, arguments: Value) {
    let name = line.split(' ').next().unwrap();
    assert_eq!(from_json(name, &arguments), Ok(from_words(line)));
}

#[test]
fn each_served_command_has_the_same_arguments_in_json_as_on_the_command_line() {
    for entry in command_list() {
        assert!(!entry.summary().is_empty(), "{}", entry.name());
        if entry.offered() == Offered::CommandLine {
            continue;
        }
        let parser = RequestOptions::augment_args(entry.parser());
        let mut flags = BTreeSet::new();
        let mut required_flags = BTreeSet::new();
        for argument in parser.get_arguments() {
            let name = argument.get_long().unwrap_or(argument.get_id().as_str());
            flags.insert(name.replace('-', "_"));
            if argument.is_required_set() {
                required_flags.insert(name.replace('-', "_"));
            }
        }
        let schema = Value::from(entry.arguments_schema());
        let properties = schema["properties"].as_object().unwrap();
        assert_eq!(flags, properties.keys().cloned().collect());
        let required: BTreeSet<_> = serde_json::from_value(schema["required"].clone()).unwrap();
        assert_eq!(required_flags, required, "{}", entry.name());
    }
}

#[test]
fn what_is_left_out_has_the_same_default_in_both() {
    for entry in command_list() {
        // `touching` needs one of two arguments, which JSON leaves to its work to say.
        if entry.name() == "touching" {
            check("touching x", json!({"paths": "x"}));
            continue;
        }
        let mut line = entry.name().to_owned();
        let mut arguments = json!({});
        let parser = entry.parser();
        for argument in parser.get_arguments().filter(|one| one.is_required_set()) {
            match argument.get_long() {
                Some(flag) => line += &format!(" --{flag} x"),
                None => line += " x",
            }
            arguments[argument.get_id().as_str()] = "x".into();
        }
        check(&line, arguments);
    }
}

#[test]
fn values_are_taken_in_the_forms_that_clients_send() {
    check(
        "callers 12 --depth 2 --no-tests --path a --timeout 3 --repo x,y",
        json!({"symbol": 12, "depth": "2", "no_tests": [""], "path": "a", "timeout": 3, "repo": "x,y"}),
    );
    check(
        "callers f --depth 3 --format dot",
        json!({"symbol": ["f"], "depth": [2, 3], "no_tests": "false", "format": "dot", "ttl": null}),
    );
    check(
        "search a b --kind doc,class --lang rust",
        json!({"text": ["a", "b"], "kind": "doc,class", "lang": ["rust"]}),
    );
    check("impact f g", json!({"symbol": ["f", "g"]}));
    check("stale --class prose", json!({"class": "prose"}));
    check(
        "cypher q --param $n=1",
        json!({"query": "q", "param": "n=1"}),
    );
}

#[test]
fn a_bad_argument_is_refused_with_its_cause() {
    for (name, arguments, cause) in [
        ("callers", json!({}), "`symbol` is missing"),
        ("callers", json!({"name": "f"}), "no argument `name`"),
        ("callers", json!({"symbol": ["f", "g"]}), "takes one value"),
        ("callers", json!({"symbol": {}}), "must be a text"),
        ("callers", json!({"symbol": "f", "depth": 0}), "1 or more"),
        (
            "callers",
            json!({"symbol": "f", "limit": -1}),
            "whole number",
        ),
        (
            "callers",
            json!({"symbol": "f", "no_tests": 2}),
            "true or false",
        ),
        (
            "callers",
            json!({"symbol": "f", "ttl": "soon"}),
            "not a duration",
        ),
        ("search", json!({"text": "a", "lang": "cobol"}), "`cobol`"),
        ("symbols", json!({"text": "a", "kind": "thing"}), "`thing`"),
    ] {
        let reason = from_json(name, &arguments).unwrap_err();
        assert!(reason.contains(cause), "{reason}");
    }
}
