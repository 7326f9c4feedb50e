//! Edges across repositories.

mod commands;
mod ecosystems;
mod requests;
mod shapes;
mod unused;
mod versions;

use serde_json::Value;

use crate::interface::assert_valid;
use crate::support::Repo;

/// Some repositories, and a folder from which they are asked by name.
struct Team {
    desk: Repo,
    repos: Vec<(&'static str, Repo)>,
}

impl Team {
    fn new(fixtures: &[(&'static str, &str)]) -> Self {
        let desk = Repo::new("");
        let mut repos = Vec::new();
        for (name, fixture) in fixtures {
            let repo = Repo::new(fixture);
            desk.ask(&format!("repos add {name} {}", repo.root.display()));
            repos.push((*name, repo));
        }
        Self { desk, repos }
    }

    fn repo(&self, name: &str) -> &Repo {
        let mut repos = self.repos.iter();
        &repos.find(|(own, _)| *own == name).unwrap().1
    }

    fn about_all(&self, arguments: &str) -> String {
        let names: Vec<_> = self.repos.iter().map(|(name, _)| *name).collect();
        format!("--repo {} {arguments}", names.join(","))
    }

    /// The fresh answer of them all.
    #[track_caller]
    fn ask(&self, arguments: &str) -> Value {
        let answer = self.desk.ask(&self.about_all(arguments));
        assert_eq!(answer["stale"], false, "{answer}");
        // A qualified path must never get out.
        assert!(!answer.to_string().contains("\\u000"), "{answer}");
        answer
    }

    /// The same, checked against the command's schema.
    #[track_caller]
    fn valid(&self, arguments: &str) -> Value {
        let names = self.about_all("");
        assert_valid(&self.desk, &format!("{arguments} {names}"));
        self.ask(arguments)
    }

    /// Each result as `repo:id`.
    #[track_caller]
    fn results(&self, arguments: &str) -> Vec<String> {
        ids(&self.ask(arguments)["data"]["results"])
    }
}

/// Each entry of `list` as `repo:id`.
pub fn ids(list: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let id = |entry: &Value| format!("{}:{}", text(&entry["repo"]), text(&entry["id"]));
    list.as_array().unwrap().iter().map(id).collect()
}

pub const LIB: &str = "\
//- pyproject.toml
[project]
name = 'Money-Kit'
version = '1.4.0'
//- src/money/__init__.py
from .rates import tax as levy, Wallet
//- src/money/rates.py
def rounded(amount):
    return amount
def tax(amount):
    return rounded(amount)
def unrelated():
    return 0
class Wallet:
    def __init__(self):
        self.coins = []
    def pay(self):
        self.notify()
    def notify(self):
        pass
def open_wallet() -> Wallet:
    return Wallet()
//- tests/test_rates.py
from money.rates import tax, unrelated
def test_tax():
    tax(1)
def test_unrelated():
    unrelated()
";

pub const APP: &str = "\
//- pyproject.toml
[project]
name = 'shop'
dependencies = ['money_kit>=1.2']
//- shop/__init__.py
//- shop/compat.py
from money import levy as duty
//- shop/bills.py
import money.rates
from money import Wallet
from .compat import duty
def bill():
    return duty(1)
def settle():
    money.rates.open_wallet().pay()
class Purse(Wallet):
    def notify(self):
        pass
def greet():
    return 1
//- tests/test_bills.py
from shop.bills import bill
def test_bill():
    bill()
//- tests/test_rates.py
from shop.bills import greet
def test_tax():
    greet()
";

pub const API: &str = r#"
//- api.py
from fastapi import APIRouter, FastAPI
app = FastAPI()
router = APIRouter()
def load_user(): pass
@router.get("/users/{id}")
def read_user(id): load_user()
@router.get("/users/me")
def read_me(): pass
@app.get("/")
def home(): pass
app.include_router(router, prefix="/api")
"#;

pub const WEB: &str = r#"
//- src/users.ts
export function profile(id: string) { return fetch(`/api/users/${id}`); }
export function own() { return fetch('/api/users/me'); }
export function start() { return fetch('/'); }
export function hosted() { return fetch('https://api.acme.org/api/users/7'); }
//- src/users.test.ts
import { profile } from './users';
test('profile', () => { profile('1'); });
"#;

fn shop() -> Team {
    Team::new(&[("lib", LIB), ("app", APP)])
}
