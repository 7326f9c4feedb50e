//! The routes of each framework, with their full paths and their handlers.

use graph::LinkDetails;

use super::{Project, check_calls, lines};
use crate::Linker;

/// What linking each file of `fixture` finds besides edges.
pub(super) fn details_of(fixture: &str) -> Vec<LinkDetails> {
    let project = Project::new(fixture);
    let table = project.table();
    let mut linker = Linker::new(&table);
    let mut details = Vec::new();
    for (path, file) in &project.0 {
        if let Some(source) = &file.source {
            details.push(linker.link_in_full(path, &source.facts).details);
        }
    }
    details
}

/// Expects `METHOD /path handler` for each route, in any order.
#[track_caller]
fn check_routes(fixture: &str, expected: &str) {
    let mut found = Vec::new();
    for route in details_of(fixture).into_iter().flat_map(|file| file.routes) {
        let handler = route.handler.map_or("-".into(), |handler| handler.symbol);
        found.push(format!("{} {} {handler}", route.method, route.path));
    }
    found.sort();
    let mut expected: Vec<_> = lines(expected).collect();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn fastapi_routers_are_mounted_across_files_under_a_constant() {
    check_routes(
        r#"//- app/config.py
class Settings:
    API: str = "/api/v1"
settings = Settings()
//- app/users.py
from fastapi import APIRouter
router = APIRouter(prefix="/users")
@router.get("/")
def index(): pass
@router.api_route("/{id:int}", methods=["PUT", "PATCH"])
async def update(id): pass
//- app/items.py
from fastapi import APIRouter
router = APIRouter()
@router.post("")
def create(): pass
def files(): pass
router.add_api_route("/files/{rest:path}", files)
//- app/main.py
import os
from fastapi import APIRouter, FastAPI
from app import users
from app.items import router as items
from app.config import settings
api = APIRouter()
api.include_router(users.router)
api.include_router(router=items, prefix="/items")
def make():
    app = FastAPI()
    app.include_router(api, prefix=settings.API)
    app.include_router(users.router, prefix=os.environ["OLD"])
    return app
//- tests/test_users.py
from fastapi import FastAPI
from app.users import router
app = FastAPI()
app.include_router(router, prefix="/testing")
"#,
        "GET /api/v1/users/ index
        PUT /api/v1/users/{id} update
        PATCH /api/v1/users/{id} update
        GET /{?}/users/ index
        PUT /{?}/users/{id} update
        PATCH /{?}/users/{id} update
        POST /api/v1/items create
        GET /api/v1/items/files/{*rest} files",
    );
}

#[test]
fn a_flask_blueprint_may_be_imported_and_have_its_prefix_replaced() {
    check_routes(
        r#"//- shop/auth/__init__.py
from flask import Blueprint
bp = Blueprint("auth", __name__, url_prefix="/auth")
//- shop/auth/views.py
from unittest import mock
from shop.auth import bp
@bp.route("/login", methods=("GET", "POST"))
@mock.patch("shop.auth.bp")
def login(): pass
//- shop/blog.py
from flask import Blueprint
bp = Blueprint("blog", __name__, url_prefix="/blog")
@bp.get("/<int:id>")
def post(id): pass
class Feed:
    def get(self): pass
bp.add_url_rule("/feed", view_func=Feed.as_view("feed"))
//- shop/__init__.py
from flask import Flask
def create_app():
    app = Flask(__name__)
    from . import auth, blog
    app.register_blueprint(auth.bp)
    app.register_blueprint(blog.bp, url_prefix="/news")
    @app.route("/hello")
    def hello(): pass
"#,
        "GET /auth/login login
        POST /auth/login login
        GET /news/{id} post
        ANY /news/feed Feed
        GET /hello create_app.hello",
    );
}

#[test]
fn django_patterns_include_modules_lists_and_routers() {
    check_routes(
        r#"//- polls/__init__.py
//- polls/views.py
def index(request): pass
class Detail:
    def get(self, request): pass
class Votes:
    @action(detail=True, methods=["post"])
    def take_back(self, request): pass
//- polls/urls.py
from django.urls import include, path, re_path
from rest_framework.routers import DefaultRouter
from . import views
router = DefaultRouter()
router.register(r"votes", views.Votes)
urlpatterns = [
    path("", views.index, name="index"),
    path("<int:pk>/", include([path("detail/", views.Detail.as_view())])),
    path("api/", include(router.urls)),
]
urlpatterns += [re_path(r"^old/(?P<year>[0-9]{4})/$", login_required(views.index))]
//- site/urls.py
from django.contrib import admin
from django.urls import include, path
urlpatterns = [path("polls/", include("polls.urls")), path("admin/", admin.site.urls)]
"#,
        "ANY /polls/ index
        ANY /polls/{pk}/detail/ Detail
        ANY /polls/api/votes/ Votes
        ANY /polls/api/votes/{pk}/ Votes
        POST /polls/api/votes/{pk}/take_back/ Votes.take_back
        ANY /polls/old/{year}/ index",
    );
}

#[test]
fn express_routers_are_followed_through_both_kinds_of_module() {
    check_routes(
        r#"//- users.js
const express = require('express');
const router = express.Router();
function show() {}
function save() {}
router.get('/', (req, res) => {});
router.route('/:id').get(show).put(auth, wrap(save));
module.exports = router;
//- items.ts
import { Router } from 'express';
import * as controller from './controller';
export default function items() {
  const router = Router();
  router.post(['/', '/new'], controller.create);
  return router;
}
//- controller.ts
export const create = async () => {};
//- health.js
module.exports = function health(app) { app.all('/health', function check() {}); };
//- things.ts
export class Things {
  path = '/things';
  router = Router();
  constructor() { this.router.get(`${this.path}/:id`, this.find); }
  find() {}
}
//- app.js
import items from './items';
const app = express();
const api = express.Router();
app.get('env');
api.use('/users', auth, require('./users'));
api.use('/items', items());
app.use('/api', api);
cache.get('/users', options);
"#,
        "GET /api/users -
        GET /api/users/{id} show
        PUT /api/users/{id} save
        POST /api/items create
        POST /api/items/new create
        GET /things/{id} Things.find
        ANY /health health.check",
    );
}

#[test]
fn a_route_owns_the_calls_of_its_closure() {
    check_calls(
        "//- app.js
function load() {}
function start() {}
const app = express();
app.get('/a', (req, res) => {
  load();
});
start();",
        "app.js#GET /a calls app.js#load
        app.js calls app.js#start",
    );
}

#[test]
fn routes_that_share_a_closure_all_lead_to_its_calls() {
    check_calls(
        "//- app.js
function load() {}
const app = express();
app.get(['/a', '/b'], () => load());",
        "app.js#GET /a calls app.js#load
        app.js#GET /b calls app.js#GET /a",
    );
}

#[test]
fn nest_controllers_get_the_global_prefix_of_their_own_application() {
    check_routes(
        r#"//- one/src/main.ts
async function start() { const app = await NestFactory.create(App); app.setGlobalPrefix('api'); }
//- one/src/cats.ts
@Controller('cats')
export class Cats {
  @Get() all() {}
  @UseGuards(Auth)
  @Delete(':id') remove() {}
}
//- two/src/dogs.ts
@Controller({ path: 'dogs', version: '1' })
class Dogs { @All('*') any() {} }
class Other { @Get('x') no() {} }
"#,
        "GET /api/cats Cats.all
        DELETE /api/cats/{id} Cats.remove
        ANY /dogs/{*} Dogs.any",
    );
}

#[test]
fn next_routes_are_named_by_their_files() {
    check_routes(
        r#"//- src/app/api/users/[id]/route.ts
export async function GET() {}
function save() {}
export { save as PUT };
export const dynamic = 'auto';
//- src/app/(shop)/docs/[...slug]/page.tsx
export default function Docs() {}
//- src/app/_parts/page.tsx
export default function Private() {}
//- pages/api/index.js
export default function handler() {}
//- other/pages/Home.jsx
export default function Home() {}
"#,
        "GET /api/users/{id} GET
        PUT /api/users/{id} save
        GET /docs/{*slug} Docs
        ANY /api handler",
    );
}

#[test]
fn spring_mappings_join_those_of_class_and_method() {
    check_routes(
        r#"//- Paths.java
class Paths { static final String OWNERS = "/owners"; }
//- Owners.java
@RestController
@RequestMapping(Paths.OWNERS)
class Owners {
    @GetMapping void all() {}
    @PostMapping(value = {"/new", "/add"}, consumes = "text/plain") void add() {}
    @RequestMapping(path = "/{id:\\d+}", method = RequestMethod.PUT) void save() {}
    @RequestMapping("any") void any() {}
}
//- Remote.java
@FeignClient("owners")
interface Remote { @GetMapping("/owners") void all(); }
//- Pets.kt
package p

@RestController
@RequestMapping("/pets")
class Pets {
    @GetMapping("/{id}")
    fun one(id: Int) = id

    @DeleteMapping(value = ["/all"])
    fun clear() {}
}
"#,
        "GET /owners Owners.all
        POST /owners/new Owners.add
        POST /owners/add Owners.add
        PUT /owners/{id} Owners.save
        ANY /owners/any Owners.any
        GET /pets/{id} Pets.one
        DELETE /pets/all Pets.clear",
    );
}

#[test]
fn asp_net_has_controllers_and_minimal_apis() {
    check_routes(
        r#"//- Base.cs
[Route("api/[controller]")]
public abstract class ApiBase {}
//- Orders.cs
public class OrdersController : ApiBase {
    [HttpGet] public void List() {}
    [HttpPost("{id:int}/[action]", Name = "pay")] public void Pay(int id) {}
    [HttpGet, Route("/health")] public void Health() {}
}
//- Home.cs
public class HomeController : Controller { [HttpPost] public void Save() {} }
//- Todos.cs
public static class Todos {
    public static void MapTodos(this IEndpointRouteBuilder app) {
        var group = app.MapGroup("todos").RequireAuthorization();
        group.MapGet("/{id?}", Find);
    }
    static void Find() {}
}
//- Program.cs
var app = builder.Build();
app.MapGet("/", () => "hi");
Todos.MapTodos(app.MapGroup("/v1"));
app.MapGroup("/v2").MapTodos();
"#,
        "GET /api/Orders OrdersController.List
        POST /api/Orders/{id}/Pay OrdersController.Pay
        GET /health OrdersController.Health
        GET /v1/todos/{id?} Todos.Find
        GET /v2/todos/{id?} Todos.Find
        POST /Home/Save HomeController.Save
        GET / -",
    );
}

#[test]
fn rails_has_resources_namespaces_and_scopes() {
    check_routes(
        r#"//- app/controllers/all.rb
class PhotosController
  def index; end
  def show; end
  def preview; end
end
class CommentsController
  def create; end
end
class ProfilesController
  def show; end
end
module Admin
  class UserNotesController
    def destroy; end
  end
end
class Shop::V1::CartsController
  def show; end
end
//- config/routes.rb
Rails.application.routes.draw do
  root "photos#index"
  resources :photos, only: %i[index show] do
    member { get :preview }
    resources :comments, only: :create
  end
  resource :profile, only: [:show]
  get "cart", to: "shop/v1/carts#show"
  namespace :admin do
    resources :user_notes, path: "notes", only: [:destroy]
  end
  scope "(:locale)/old" do
    get "gallery(/:page)" => "photos#index"
    match "/p/:id", to: "photos#show", via: [:get, :post]
  end
end
"#,
        "GET / PhotosController.index
        GET /photos PhotosController.index
        GET /photos/{id} PhotosController.show
        GET /photos/{id}/preview PhotosController.preview
        POST /photos/{photo_id}/comments CommentsController.create
        GET /cart V1.CartsController.show
        GET /profile ProfilesController.show
        DELETE /admin/notes/{id} Admin.UserNotesController.destroy
        GET /old/gallery PhotosController.index
        GET /old/p/{id} PhotosController.show
        POST /old/p/{id} PhotosController.show",
    );
}

#[test]
fn laravel_has_groups_resources_and_a_prefix_for_its_api() {
    check_routes(
        r#"//- app/Http/Controllers/All.php
<?php
namespace App\Http\Controllers;
class Songs { function index() {} function show() {} function play() {} }
class Ping { function __invoke() {} }
//- routes/api.php
<?php
use App\Http\Controllers\Ping;
use App\Http\Controllers\Songs;
Route::get('ping', Ping::class)->name('ping');
Route::middleware('auth')->prefix('v1')->group(function () {
    Route::apiResource('albums.songs', Songs::class)->only(['index', 'show']);
    Route::match(['put', 'post'], '/play/{song?}', [Songs::class, 'play']);
});
//- routes/admin.php
<?php
Route::controller(\App\Http\Controllers\Songs::class)->group(function () {
    Route::get('/all', 'index');
});
//- routes/web.php
<?php
Route::group(['prefix' => 'old'], function () { Route::get('/', 'Songs@index'); });
Route::prefix('admin')->group(base_path('routes/admin.php'));
Route::prefix('v2')->group(function () { require __DIR__.'/admin.php'; });
Route::any('/about', fn () => view('about'));
"#,
        "GET /api/ping Ping.__invoke
        GET /api/v1/albums/{album}/songs Songs.index
        GET /api/v1/albums/{album}/songs/{song} Songs.show
        PUT /api/v1/play/{song?} Songs.play
        POST /api/v1/play/{song?} Songs.play
        GET /admin/all Songs.index
        GET /v2/all Songs.index
        GET /old Songs.index
        ANY /about -",
    );
}

#[test]
fn axum_routers_are_nested_and_merged() {
    check_routes(
        r#"//- Cargo.toml
[package]
name = "shop"
edition = "2021"
//- src/users.rs
use axum::{Router, routing::get};
pub fn routes() -> Router {
    Router::new().route("/", get(list).post(create)).route("/:id", axum::routing::delete(|| async {}))
}
async fn list() {}
async fn create() {}
//- src/main.rs
mod users;
use axum::{Router, routing::get};
async fn health() {}
fn main() {
    let api = Router::new().nest("/users", users::routes().layer(auth));
    let app = Router::new().route("/health", get(health)).nest("/api", api).with_state(1);
}
"#,
        "GET /api/users list
        POST /api/users create
        DELETE /api/users/{id} -
        GET /health health",
    );
}

#[test]
fn go_has_four_routers() {
    check_routes(
        r#"//- go.mod
module shop
//- std/main.go
package main
import "net/http"
type Server struct{}
func (s *Server) show(w http.ResponseWriter, r *http.Request) {}
func home(w http.ResponseWriter, r *http.Request) {}
func (s *Server) routes() {
    api := http.NewServeMux()
    api.HandleFunc("GET /items/{id}", s.show)
    mux := http.NewServeMux()
    mux.Handle("/api/", http.StripPrefix("/api", api))
    http.Handle("/home", http.HandlerFunc(home))
    http.Get("/home")
}
//- gin/users/users.go
package users
import "github.com/gin-gonic/gin"
func Register(group *gin.RouterGroup) { group.GET("/:id", auth(), find) }
func find(c *gin.Context) {}
//- gin/main.go
package main
import ("github.com/gin-gonic/gin"; "shop/gin/users")
func main() {
    r := gin.Default()
    v1 := r.Group("/v1")
    users.Register(v1.Group("/users"))
    v1.Handle("POST", "/ping", func(c *gin.Context) {})
}
//- chi/main.go
package main
import "github.com/go-chi/chi/v5"
func list() {}
func admin() chi.Router { r := chi.NewRouter(); r.Get("/", list); return r }
func main() {
    r := chi.NewRouter()
    r.Route("/articles", func(r chi.Router) { r.With(page).Get("/{id:[0-9]+}", list) })
    r.Mount("/admin", admin())
    r.Route("/files", files)
}
func files(r chi.Router) { r.Get("/all", list) }
//- gorilla/main.go
package main
import "github.com/gorilla/mux"
func save() {}
func main() {
    r := mux.NewRouter()
    s := r.PathPrefix("/books").Subrouter()
    s.HandleFunc("/{title}", save).Methods("PUT", http.MethodPost)
    r.Methods("GET").Path("/shelf").HandlerFunc(save)
}
"#,
        "GET /api/items/{id} Server.show
        ANY /home home
        GET /v1/users/{id} find
        POST /v1/ping -
        GET /articles/{id} list
        GET /admin list
        GET /files/all list
        PUT /books/{title} save
        POST /books/{title} save
        GET /shelf save",
    );
}

#[test]
fn routers_that_mount_each_other_come_to_an_end() {
    check_routes(
        "//- a.js
const a = express.Router();
const b = express.Router();
a.use('/b', b);
b.use('/a', a);
a.get('/x', () => {});",
        "GET /a/x -",
    );
}
