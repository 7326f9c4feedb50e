//! Programs that were written for the release still give the same results.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use graph::PlanIndex;
use heal::{Action, Demand, PackageChange, State, Workspace, heal_section_package};
use query::{
    Answer, CallView, Class, Command, Data, DiagramFormat, Envelope, Page, Request, Service,
    StaleReason, Traversal,
};
use settings::{Environment, Flags, Settings};
use tempfile::TempDir;

const FILES: [(&str, &str); 4] = [
    ("intel.toml", "backend = 'sqlite'\n"),
    ("lib.py", "def tax(amount):\n    return amount\n"),
    ("app.py", "from lib import tax\ndef bill():\n    tax(1)\n"),
    ("plans/billing/section-01-rates.md", "- [ ] Round `tax`\n"),
];
const REFUND: &str = "from lib import tax\ndef refund():\n    tax(2)\n";

struct Shop {
    root: PathBuf,
    _scratch: TempDir,
}

impl Shop {
    fn new() -> Self {
        let scratch = TempDir::new().unwrap();
        let shop = Self {
            root: scratch.path().canonicalize().unwrap(),
            _scratch: scratch,
        };
        for (path, text) in FILES {
            shop.write(path, text);
        }
        let mut git = std::process::Command::new("git");
        let status = git.args(["init", "-q"]).arg(&shop.root).status().unwrap();
        assert!(status.success());
        shop
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn workspace(&self) -> Workspace {
        Workspace::new(Settings::defaults(self.root.clone()))
    }
}

#[test]
fn a_healer_builds_the_code_the_plans_and_a_package() {
    let shop = Shop::new();
    let workspace = shop.workspace();
    let healer = workspace.healer(Demand::Query);

    let code = healer.code();
    assert_eq!(code.freshness.state, State::Fresh);
    assert_eq!(code.freshness.action, Action::Generated);
    let code_graph = code.view.as_ref().unwrap().graph();
    let symbols = code_graph.symbols_named(&["tax".into()]).unwrap();
    assert_eq!(symbols.len(), 1);
    assert_eq!(symbols[0].qualified_name, "lib.tax");

    let plan = healer.plan(&code);
    assert_eq!(plan.freshness.state, State::Fresh);
    let plans = plan.view.as_ref().unwrap().graph().plans().unwrap();
    let billing = &plans[0];
    assert_eq!(billing.name, "billing");

    let index = PlanIndex::new(&plans);
    let section = billing.section_named("01").unwrap();
    let healed = healer.heal_section_package((&code, &plan), &index, billing, section);
    assert_eq!(healed.freshness.action, Action::Generated);
    let package = healed.view.unwrap().sidecar.package;
    assert_eq!(package.symbols[0].callers, ["app.py#bill"]);
}

#[test]
fn a_healer_looks_at_classes_or_refreshes_them_as_demanded() {
    let shop = Shop::new();
    let workspace = shop.workspace();
    let heal_code = |demand| {
        let classes = workspace.healer(demand).classes(&[Class::Code]);
        classes[&Class::Code].freshness.clone()
    };
    assert_eq!(heal_code(Demand::Look).state, State::Missing);
    assert_eq!(heal_code(Demand::Fresh).action, Action::Generated);

    shop.write("refund.py", REFUND);
    assert_eq!(heal_code(Demand::Look).state, State::Stale);
    let refreshed = heal_code(Demand::Refresh { force: false });
    assert_eq!(refreshed.state, State::Fresh);
    assert_eq!(refreshed.action, Action::Refreshed);
}

#[test]
fn one_call_heals_a_package() {
    let shop = Shop::new();
    let plan_dir = shop.root.join("plans/billing");
    let (healed, freshness) = heal_section_package(&plan_dir, "01", Duration::ZERO).unwrap();
    assert_eq!(freshness.action, Action::Generated);
    assert_eq!(healed.sidecar.package.symbols[0].name, "tax");
    assert!(healed.path.is_file());

    let (healed, freshness) = heal_section_package(&plan_dir, "01", Duration::ZERO).unwrap();
    assert_eq!(freshness.state, State::Fresh);
    assert_eq!(healed.change, PackageChange::Nothing);
}

fn ask_for_callers(service: &Service, ttl: Duration) -> Box<Answer> {
    let request = Request {
        command: Command::Callers(Traversal {
            symbol: "tax".to_owned(),
            depth: 1,
            paths: Vec::new(),
            view: CallView {
                skips_tests: false,
                format: DiagramFormat::Ascii,
            },
        }),
        page: Page {
            limit: Some(10),
            offset: 0,
        },
        repos: Vec::new(),
        ttl: Some(ttl),
        timeout: Some(Duration::from_secs(60)),
    };
    match service.answer_blocking(&request) {
        Envelope::Ok(answer) => answer,
        other => panic!("no answer: {other:?}"),
    }
}

fn caller_names(answer: &Answer) -> Vec<&str> {
    let Data::Calls(calls) = &answer.data else {
        panic!("not a list of calls: {answer:?}");
    };
    let results = &calls.matches.list.results;
    results.iter().map(|call| call.hit.name.as_str()).collect()
}

#[test]
fn a_service_answers_a_command_and_says_when_the_answer_is_stale() {
    let shop = Shop::new();
    let environment = Environment {
        current_dir: shop.root.clone(),
        home: None,
        user_file: None,
        variables: Default::default(),
    };
    let service = Service::new(shop.workspace()).with_sources(Flags::default(), environment);
    let first = ask_for_callers(&service, Duration::ZERO);
    assert_eq!(caller_names(&first), ["bill"]);
    assert!(!first.stale);

    shop.write("refund.py", REFUND);
    let stale = ask_for_callers(&service, Duration::from_secs(3600));
    assert_eq!(caller_names(&stale), ["bill"]);
    assert!(stale.stale);
    let reason = stale.freshness[&Class::Code].reason;
    assert_eq!(reason, Some(StaleReason::WithinTtl));

    let healed = ask_for_callers(&service, Duration::ZERO);
    assert_eq!(caller_names(&healed), ["bill", "refund"]);
    assert!(!healed.stale);
}
