use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn definitions_have_signatures_and_docs() {
    check_symbols(
        "//- lua/shop/cart/init.lua
local tax = require 'shop.tax'
local M = { limit = 3, empty = function() end }
--- Adds up.
-- Twice.
function M.total(items)
  local sum = 0
end
local Line = {}
function Line:price() end
M.rate = 2
--[[ Hidden. ]]
local helper = function(a, ...) end
return M",
        "2-2 variable shop.cart.M | local M = { limit = 3, empty = function() end }
         2-2 function shop.cart.M.empty | empty = function()
         5-7 function shop.cart.M.total | function M.total(items) | Adds up. / Twice.
         8-8 class shop.cart.Line | local Line = {}
         9-9 method shop.cart.Line.price | function Line:price()
         10-10 variable shop.cart.M.rate | M.rate = 2
         12-12 function shop.cart.helper | local helper = function(a, ...) | Hidden.",
    );
}

#[test]
fn require_finds_files_below_the_usual_roots() {
    check(
        &[EdgeKind::Imports],
        "//- lua/shop/init.lua
//- lua/shop/tax.lua
//- lua/shop/lfs.lua
//- src/both.lua
//- src/both/init.lua
//- lib/os.lua
//- game/level.lua
//- game/main.lua
require 'level'
//- lua/shop/a.lua
require 'shop'
local ok, tax = pcall(require, 'shop.tax')
require('both')
require 'lfs'
require 'os'
require 'level'",
        "game/main.lua imports game/level.lua
         lua/shop/a.lua imports lua/shop/init.lua
         lua/shop/a.lua imports lua/shop/tax.lua
         lua/shop/a.lua imports src/both.lua",
    );
}

#[test]
fn a_module_is_the_table_or_function_that_it_returns() {
    check_calls(
        "//- named.lua
local M = { inner = {} }
local function hidden() end
function M.f() end
function M.inner.g() end
M['h'] = hidden
return M
//- literal.lua
local function f() end
return { f = f, g = function() end }
//- function.lua
return function() end
//- adds.lua
local named = require 'named'
function named.added() end
function string.trim() end
//- a.lua
local named = require 'named'
local f = require('literal').f
local function one() named.f(); named.inner.g(); named.h(); named.added() end
local function two() f(); require('literal').g(); require('function')(); named.hidden() end
local function three() local g = named.inner.g; g(); string.trim(); table.trim() end",
        "a.lua#one calls named.lua#M.f
         a.lua#one calls named.lua#M.inner.g
         a.lua#one calls named.lua#hidden
         a.lua#one calls adds.lua#named.added
         a.lua#two calls literal.lua#f
         a.lua#two calls literal.lua#g
         a.lua#two calls function.lua#default
         a.lua#three calls named.lua#M.inner.g
         a.lua#three calls adds.lua#string.trim",
    );
}

#[test]
fn a_local_is_seen_below_its_declaration_and_a_global_everywhere() {
    check_calls(
        "//- globals.lua
function shared() end
function _G.explicit() end
function print() end
App = App or {}
function App.start() end
//- a.lua
App = App or {}
local odd
local function even() odd(); shared(); print() end
function odd() even(); explicit(); App.start() end
local function shared() shared() end
local function hides(even) even(); for _, odd in ipairs({}) do odd() end end",
        "a.lua#even calls a.lua#odd
         a.lua#even calls globals.lua#shared
         a.lua#odd calls a.lua#even
         a.lua#odd calls globals.lua#explicit
         a.lua#odd calls globals.lua#App.start
         a.lua#shared calls a.lua#shared",
    );
}

const SHAPES: &str = "//- pen.lua
local Pen = {}
Pen.__index = Pen
function Pen.new() return setmetatable({}, Pen) end
function Pen:draw() end
return Pen
//- shape.lua
local Pen = require 'pen'
local Shape = {}
function Shape:new(o)
  o = o or {}
  setmetatable(o, self)
  self.__index = self
  o.pen = Pen.new()
  return o
end
function Shape:area() end
function Shape:show() self:area(); self.pen:draw() end
local Square = Shape:new()
function Square:area() end
local Round = setmetatable({}, { __index = Shape })
function Round.area(self) self:show() end
local function use() Square:new():area() end
";

#[test]
fn methods_are_found_through_metatables() {
    check_calls(
        SHAPES,
        "shape.lua#Shape.new calls pen.lua#Pen.new
         shape.lua#Shape.show calls shape.lua#Shape.area
         shape.lua#Shape.show calls pen.lua#Pen.draw?
         shape.lua#Square calls shape.lua#Shape.new
         shape.lua#Round.area calls shape.lua#Shape.show
         shape.lua#use calls shape.lua#Shape.new?
         shape.lua#use calls shape.lua#Square.area?",
    );
    check_hierarchy(
        SHAPES,
        "shape.lua#Square extends shape.lua#Shape
         shape.lua#Square.area overrides shape.lua#Shape.area?
         shape.lua#Round extends shape.lua#Shape
         shape.lua#Round.area overrides shape.lua#Shape.area",
    );
}

#[test]
fn a_library_makes_classes_that_can_be_called() {
    let fixture = "//- a.lua
local Base = require('classic'):extend()
function Base:new() end
function Base:run() end
local Job = Base:extend()
function Job:run() Job.super.run(self) end
local Task = class('Task', Job)
function Task:initialize() end
local Set = setmetatable({}, { __call = function() return Job() end })
local function job() Job():run() end
local function task() Task() end
local function set() Set():run() end";
    check_calls(
        fixture,
        "a.lua#Job.run calls a.lua#Base.run
         a.lua#Set.__call calls a.lua#Job
         a.lua#Set.__call calls a.lua#Base.new?
         a.lua#job calls a.lua#Job
         a.lua#job calls a.lua#Base.new?
         a.lua#job calls a.lua#Job.run?
         a.lua#task calls a.lua#Task
         a.lua#task calls a.lua#Task.initialize?
         a.lua#set calls a.lua#Set
         a.lua#set calls a.lua#Set.__call?
         a.lua#set calls a.lua#Job.run?",
    );
    check_hierarchy(
        fixture,
        "a.lua#Job extends a.lua#Base
         a.lua#Job.run overrides a.lua#Base.run
         a.lua#Task extends a.lua#Job",
    );
}

#[test]
fn a_circle_of_metatables_ends() {
    check_calls(
        "//- a.lua
local A, B = {}, {}
setmetatable(A, { __index = B })
setmetatable(B, { __index = A })
function B.found() end
local function use() A.missing(); A.found() end",
        "a.lua#use calls a.lua#B.found",
    );
}
