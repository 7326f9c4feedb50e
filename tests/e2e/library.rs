//! The `intel_query` library, in this process.

use std::time::Duration;

use intel_query::commands::callers::CallersCommand;
use intel_query::commands::symbols::SymbolsCommand;
use intel_query::{Class, Page, Repository, heal_section_package};
use serde_json::json;

use crate::plans::billing;
use crate::support::{REFUND, Repo, SHOP, assert_contains};

#[test]
fn it_opens_the_work_tree_around_a_folder_and_answers_as_the_program_does() {
    let repo = Repo::new(SHOP);
    repo.write("inner/refund.py", REFUND);
    let repository = Repository::open(repo.root.join("inner")).unwrap();
    assert_eq!(repository.root(), repo.root);
    let second = Page {
        limit: Some(1),
        offset: 1,
    };
    let question = CallersCommand::new("tax");
    let answer = repository.ask_for_page(&question, second).unwrap();
    assert_eq!(answer.data.matches.list.results[0].hit.name, "refund");
    let printed = repo.ask("callers tax --limit 1 --offset 1");
    assert_eq!(json!(answer.data), printed["data"]);
}

#[test]
fn a_missing_folder_or_a_bad_question_is_refused_with_its_cause() {
    let repo = Repo::new(SHOP);
    let refusal = Repository::open(repo.root.join("gone")).unwrap_err();
    assert_contains(&refusal.reason, "gone can't be opened");
    let repository = Repository::open(&repo.root).unwrap();
    let too_long = SymbolsCommand::new("x".repeat(5000));
    let refusal = repository.ask(&too_long).unwrap_err();
    assert!(refusal.is_usage_error);
    assert_contains(&refusal.reason, "too long");
}

#[test]
fn a_package_comes_with_the_warnings_and_the_freshness_of_all_that_it_rests_on() {
    let repo = billing();
    repo.ask("refresh");
    repo.tamper("plan", "UPDATE parts SET value = x'0011223344556677'");
    let plan_dir = repo.root.join("plans/billing");
    let answer = heal_section_package(plan_dir, "02", Duration::ZERO).unwrap();
    assert!(!answer.stale);
    assert_contains(answer.warnings.join("\n"), "the plan store was damaged");
    let classes: Vec<_> = answer.freshness.into_keys().collect();
    assert_eq!(classes, [Class::Code, Class::Plan, Class::Package]);
}

#[test]
fn a_page_is_given_as_it_was_indexed() {
    let repo = Repo::new("//- page.md\n# Old\n");
    repo.ask("refresh");
    repo.write("page.md", "A new first line.\n\n# Old\n");
    let settings = settings::Settings::defaults(repo.root.clone());
    let service = query::Service::new(query::Workspace::new(settings));
    let page = service.indexed_page("page.md").unwrap();
    assert_eq!(page.data, "# Old\n");
    assert!(page.stale);
}
