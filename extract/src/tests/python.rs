use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn symbols_have_signatures_and_docs() {
    check_symbols(
        r#"//- src/shop/__init__.py
RATE = 3
@cache
async def total(
    items: list,
    rate=RATE,
) -> int:
    """Adds them up.

    With tax.
    """
    def part(): pass
class Cart(Base):
    size = 0
    @property
    def empty(self): pass
    @overload
    def add(self, a: int): ...
    def add(self, a): pass"#,
        "1-1 constant shop.RATE | RATE = 3
         3-11 function shop.total | async def total(items: list, rate=RATE) -> int | Adds them up. /  / With tax.
         11-11 function shop.total.part | def part()
         12-18 class shop.Cart | class Cart(Base)
         13-13 field shop.Cart.size | size = 0
         15-15 property shop.Cart.empty | def empty(self)
         17-18 method shop.Cart.add | def add(self, a)",
    );
}

#[test]
fn a_method_of_an_unknown_value_is_not_guessed_by_name() {
    check_calls(
        "//- a.py
def pop(): pass
class Stack:
    def pop(self): pass
def drain(xs): xs.pop()",
        "",
    );
}

#[test]
fn parameters_and_locals_hide_functions() {
    check_calls(
        "//- a.py
def go(): pass
def parameter(go): go()
def local():
    go()
    go = 1
def loop(all):
    for go in all: go()
def comprehension(all): [go() for go in all]; go()
def anonymous(): return lambda go: go()
def caught():
    try: pass
    except E as go: go()
def opened():
    with x as (go, _): go()
def matched(x):
    match x:
        case [go]: go()
def declared_global():
    global go
    go()
    go = 2
class C:
    def go(self): pass
    def method(self): go()",
        "a.py#comprehension calls a.py#go
         a.py#declared_global calls a.py#go
         a.py#C.method calls a.py#go",
    );
}

#[test]
fn imports_aliases_and_reexports_resolve() {
    check_calls(
        "//- src/shop/__init__.py
from .vat import rate as vat_rate
from . import vat
//- src/shop/vat.py
def rate(): pass
//- src/shop/deep/inner.py
from .. import vat_rate
from ..vat import rate
def relative(): vat_rate()
def sibling(): rate()
//- tests/app.py
from shop import vat as v, vat_rate
import shop.vat as w
import shop.deep.inner
def a(): v.rate()
def b(): w.rate()
def c(): vat_rate()
def d(): shop.deep.inner.relative()
def e():
    from shop.vat import rate
    rate()",
        "src/shop/deep/inner.py#relative calls src/shop/vat.py#rate
         src/shop/deep/inner.py#sibling calls src/shop/vat.py#rate
         tests/app.py#a calls src/shop/vat.py#rate
         tests/app.py#b calls src/shop/vat.py#rate
         tests/app.py#c calls src/shop/vat.py#rate
         tests/app.py#d calls src/shop/deep/inner.py#relative
         tests/app.py#e calls src/shop/vat.py#rate",
    );
}

#[test]
fn an_absolute_import_in_a_package_is_not_its_sibling() {
    check(
        &[EdgeKind::Calls, EdgeKind::Imports],
        "//- pkg/__init__.py
//- pkg/json.py
def dumps(): pass
//- pkg/user.py
import json
json.dumps()
//- libs/core/core/__init__.py
def start(): pass
//- scripts/helper.py
def assist(): pass
//- scripts/run.py
import core, helper
core.start(); helper.assist()",
        "scripts/run.py imports libs/core/core/__init__.py
         scripts/run.py imports scripts/helper.py
         scripts/run.py calls libs/core/core/__init__.py#start
         scripts/run.py calls scripts/helper.py#assist",
    );
}

#[test]
fn a_star_import_honours_all_and_underscores() {
    check_calls(
        "//- a.py
__all__ = ['listed']
def listed(): pass
def unlisted(): pass
//- b.py
from a import *
def public(): pass
def _private(): pass
//- c.py
from b import *
listed(); unlisted(); public(); _private()",
        "c.py calls a.py#listed
         c.py calls b.py#public",
    );
}

#[test]
fn self_cls_and_super_follow_the_method_resolution_order() {
    let fixture = "//- base.py
class Root:
    def save(self): pass
    @classmethod
    def make(cls): cls.check()
    @staticmethod
    def check(self=None): self.save()
class Left(Root): pass
class Right(Root):
    def save(self): super().save()
//- app.py
import base
class Both(base.Left, base.Right):
    def run(self):
        def later(): self.save()
        Both.make()";
    check_calls(
        fixture,
        "base.py#Root.make calls base.py#Root.check
         base.py#Right.save calls base.py#Root.save
         app.py#Both.run.later calls base.py#Right.save
         app.py#Both.run calls base.py#Root.make",
    );
    check_hierarchy(
        fixture,
        "base.py#Left extends base.py#Root
         base.py#Right extends base.py#Root
         base.py#Right.save overrides base.py#Root.save
         app.py#Both extends base.py#Left
         app.py#Both extends base.py#Right",
    );
}

#[test]
fn declared_and_constructed_types_give_inferred_edges() {
    check_calls(
        "//- a.py
class Db:
    def ping(self): pass
    def copy(self) -> 'Db': pass
class Other:
    def ping(self): pass
class App:
    def __init__(self): self.db = Db()
    def field(self): self.db.ping()
def annotated(db: Optional[Db]): db.copy().ping()
def rebound():
    x = Db()
    x = Other()
    x.ping()
def listed(all: list[Db]): all.ping()",
        "a.py#App.__init__ calls a.py#Db
         a.py#App.field calls a.py#Db.ping?
         a.py#annotated calls a.py#Db.copy?
         a.py#annotated calls a.py#Db.ping?
         a.py#rebound calls a.py#Db
         a.py#rebound calls a.py#Other
         a.py#rebound calls a.py#Other.ping?",
    );
}

#[test]
fn types_and_values_are_referenced() {
    check(
        &[EdgeKind::References],
        "//- a.py
LIMIT = 1
class Item: pass
def key(): pass
def use(item: 'list[Item]', mode: Literal['key']): sorted(item, key=key, n=LIMIT)
def hidden(LIMIT): return LIMIT",
        "a.py#use references a.py#Item
         a.py#use references a.py#key
         a.py#use references a.py#LIMIT",
    );
}

#[test]
fn what_may_hide_an_inherited_method_is_respected() {
    check_calls(
        "//- a.py
class Base:
    def run(self): pass
type Alias = Base
class Assigning(Base):
    def __init__(self, run): self.run = run
    def go(self): self.run()
class Mixed(dict, Base):
    def go(self): self.run()
class Plain(Base, dict):
    def go(self): type(self).run(self)
def aliased(x: Alias): x.run()",
        "a.py#Mixed.go calls a.py#Base.run?
         a.py#Plain.go calls a.py#Base.run
         a.py#aliased calls a.py#Base.run?",
    );
}
