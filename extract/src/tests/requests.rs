//! Requests, and the routes that they are tied to.

use graph::{EdgeKind, Origin};

use super::routes::details_of;
use super::{Project, lines};

const SERVER: &str = r#"//- server/app.py
from fastapi import APIRouter, FastAPI
app = FastAPI()
router = APIRouter(prefix="/users")
@router.get("/")
def index(): pass
@router.post("/")
def create(): pass
@router.get("/me")
def me(): pass
@router.get("/{id}")
def show(id): pass
@router.delete("/{id}")
def remove(id): pass
app.include_router(router, prefix="/api")
"#;

/// Expects `caller > route` for each request in `clients`, and `caller ? url` for each untied one.
#[track_caller]
fn check_requests(clients: &str, expected: &str) {
    let fixture = format!("{SERVER}{clients}");
    let mut found = Vec::new();
    for edge in Project::new(&fixture).edges(&[EdgeKind::Calls]) {
        let (from, to) = edge.split_once(" calls ").unwrap();
        if let Some((_, route)) = to.split_once('#').filter(|(_, id)| id.contains(" /")) {
            let caller = from.rsplit('#').next().unwrap();
            found.push(format!("{caller} > {}", route.trim_end_matches('?')));
        }
    }
    for used in details_of(&fixture)
        .into_iter()
        .flat_map(|file| file.unresolved_uses)
    {
        if let Origin::Url(url) = used.origin {
            found.push(format!("{} ? {url}", used.from.symbol));
        }
    }
    found.sort();
    let mut expected: Vec<_> = lines(expected).collect();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn fetch_and_axios_reach_a_route_in_another_language() {
    check_requests(
        r#"//- web/paths.ts
export const USERS = '/api/users';
//- web/api.ts
import axios from 'axios';
import { USERS } from './paths';
const backend = axios.create({ baseURL: '/api' });
function literal() { fetch('/api/users/me?full=1'); }
function templated(id) { return fetch(`${location.origin}/api/users/${id}`, { method: 'DELETE' }); }
function constant(id) { const url = USERS + '/' + id; axios.get(url); }
function based(body) { backend.post('/users/', body); }
function configured() { axios({ url: USERS, method: 'post' }); }
function generated() { (options.client ?? client).delete({ url: '/api/users/{id}' }); }
function older() { request(OpenAPI, { method: 'GET', url: '/api/users/' }); }
class Service {
  private base = '/api/users';
  one(id) { return this.http.get<User>(`${this.base}/${id}`); }
}
"#,
        "literal > GET /users/me
        templated > DELETE /users/{id}
        constant > GET /users/{id}
        based > POST /users/
        configured > POST /users/
        generated > DELETE /users/{id}
        older > GET /users/
        Service.one > GET /users/{id}",
    );
}

#[test]
fn a_url_that_cannot_be_worked_out_is_untied_and_a_foreign_one_is_nothing() {
    check_requests(
        r#"//- web/api.js
function unknown(url) { fetch(url); }
function partly(kind) { fetch(`/api/${kind}/me`); }
function wrongMethod() { axios.put('/api/users/me'); }
function foreign() { fetch('https://api.other.org/api/users/me'); }
function noRequest(key) { cache.get(key); redisClient.get(key); settings.get('users'); }
"#,
        "unknown ? GET /{?}
        partly ? GET /api/{?}/me
        wrongMethod ? PUT /api/users/me",
    );
}

#[test]
fn the_base_url_of_a_client_counts_in_other_files_too() {
    check_requests(
        r#"//- web/clients.js
export const users = axios.create({ baseURL: '/api/users' });
export const other = axios.create({ baseURL: 'https://api.other.org' });
//- web/page.js
import { other, users } from './clients';
function all() { users.get('/'); }
function foreign(id) { other.get(`/users/${id}`); }
"#,
        "all > GET /users/",
    );
}

#[test]
fn hooks_and_wrappers_make_requests_and_mocks_do_not() {
    check_requests(
        r#"//- web/page.js
function hook() { useSWR('/api/users/me', fetcher); }
function wrapper(id) { apiFetch(`/api/users/${id}`, { method: 'DELETE' }); }
function described() { request({ url: '/users/me' }); }
function old() { xhr.open('POST', '/api/users.json'); }
//- web/mocks.js
import { http } from 'msw';
function mock() { http.get('/api/users/me', () => 1); nock('http://localhost').get('/api/users/me'); }
"#,
        "hook > GET /users/me
        wrapper > DELETE /users/{id}
        described > GET /users/me
        old > POST /users/",
    );
}

#[test]
fn a_component_makes_requests_from_its_script() {
    check_requests(
        r#"//- web/Me.vue
<template><p>{{ name }}</p></template>
<script setup lang="ts">
const name = await $fetch('/api/users/me');
function remove(id) { axios.delete(`/api/users/${id}`); }
</script>
"#,
        "Me.name > GET /users/me
        Me.remove > DELETE /users/{id}",
    );
}

#[test]
fn python_clients_and_test_clients_make_requests() {
    check_requests(
        r#"//- tools/sync.py
import httpx, requests
def plain(host): requests.get(f"http://{host}/api/users/me")
def formatted(base, id): httpx.delete("%s/api/users/%d" % (base, id))
def session():
    with httpx.Client(base_url="http://localhost/api") as backend:
        backend.request("POST", "/users/")
//- tests/test_users.py
def test_one(client): client.get("/api/users/7")
class TestMe:
    def setUp(self): self.url = "/api/users/me"
    def test_me(self): self.client.get(self.url)
def test_own(app, client):
    @app.route("/api/users/me")
    def fake(): pass
    client.get("/api/users/me")
"#,
        "plain > GET /users/me
        formatted > DELETE /users/{id}
        session > POST /users/
        TestMe.test_me > GET /users/me
        test_one > GET /users/{id}",
    );
}

#[test]
fn the_test_clients_of_other_languages_make_requests() {
    check_requests(
        r#"//- UsersTest.java
class UsersTest {
    void mock() { mockMvc.perform(get("/api/users/{id}", 1)); }
    void fluent() { webClient.post().uri("/api/users").exchange(); }
}
//- users_test.go
package a
import "net/http/httptest"
func TestGo() { httptest.NewRequest(http.MethodDelete, fmt.Sprintf("/api/users/%d", 1), nil) }
//- UsersTests.cs
class UsersTests { async void Sharp() { await _client.GetFromJsonAsync<User>($"api/users/{id}"); } }
//- tests/UsersTest.php
<?php
class Php { function one() { $this->actingAs($user)->postJson('api/users', []); } }
//- test/users_test.rb
class Ruby
  def one
    get "/api/users/me"
  end
end
//- tests/users.rs
fn rust() { Request::builder().method(Method::POST).uri("/api/users").body(1); }
//- users.test.js
function supertest() { request(app).delete('/api/users/1').expect(204); }
"#,
        "UsersTest.mock > GET /users/{id}
        UsersTest.fluent > POST /users/
        TestGo > DELETE /users/{id}
        UsersTests.Sharp > GET /users/{id}
        Php.one > POST /users/
        Ruby.one > GET /users/me
        rust > POST /users/
        supertest > DELETE /users/{id}",
    );
}

#[test]
fn a_url_that_is_made_from_a_name_leads_to_its_route() {
    check_requests(
        r#"//- polls/urls.py
urlpatterns = [path("polls/", view, name="index")]
//- blog/urls.py
urlpatterns = [path("blog/", view, name="index")]
//- tests/test_polls.py
def test_index(client): client.get(reverse("polls:index"))
def test_me(client): client.get(app.url_path_for("me"))
"#,
        "test_index > ANY /polls/
        test_me > GET /users/me",
    );
}

#[test]
fn the_nearest_application_gets_the_request_and_a_test_keeps_its_routes_to_itself() {
    check_requests(
        r#"//- other/app.js
app.get('/api/users/:name', () => {});
function near() { fetch('/api/users/ann'); }
//- tests/one/app.js
app.get('/fixture', () => {});
//- tests/one/a.js
function beside() { fetch('/fixture'); }
//- tests/two/a.js
function apart() { fetch('/fixture'); }
"#,
        "near > GET /api/users/{name}
        beside > GET /fixture
        apart ? GET /fixture",
    );
}
