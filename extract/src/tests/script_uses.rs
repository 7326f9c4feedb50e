//! The ways in which Ruby, PHP and Bash code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::check;

#[test]
fn ruby_syntax_calls_setters_operators_and_initialize() {
    check(
        &[Calls],
        r#"//- a.rb
class Note
  def initialize; end
  def title=(v); end
  def +(o); end
  def [](i); end
  def words; end
  alias count words
  def rename; self.title = 1; end
  def sum; self + self[0]; end
  def summary; "in #{count} words"; end
  def copy; Note.new; end
end"#,
        "a.rb#Note.copy calls a.rb#Note
         a.rb#Note.copy calls a.rb#Note.initialize?
         a.rb#Note.rename calls a.rb#Note.title=
         a.rb#Note.sum calls a.rb#Note.+?
         a.rb#Note.sum calls a.rb#Note.[]?
         a.rb#Note.summary calls a.rb#Note.words",
    );
}

#[test]
fn ruby_symbols_name_methods_where_a_macro_says_so() {
    check(
        &[Calls, References],
        "//- a.rb
def load_all; end
ALL = load_all
class Note
  before_save :strip, if: :draft?
  has_many :unrelated
  def strip; end
  def draft?; end
  def unrelated; end
  def run; send(:strip); end
end",
        "a.rb#ALL calls a.rb#load_all
         a.rb#Note references a.rb#Note.draft??
         a.rb#Note references a.rb#Note.strip?
         a.rb#Note.run calls a.rb#Note.strip?",
    );
}

#[test]
fn a_mixin_or_trait_implements_what_another_base_declares() {
    check(
        &[Overrides],
        "//- a.rb
module Loud; def speak; end; end
class Animal; def speak; end; end
class Dog < Animal; include Loud; end
//- a.php
<?php
interface Job { function run(); }
trait Runs { function run() {} }
class Task implements Job { use Runs; }",
        "a.php#Runs.run overrides a.php#Job.run?
         a.rb#Loud.speak overrides a.rb#Animal.speak?",
    );
}

#[test]
fn php_syntax_calls_magic_methods() {
    check(
        &[Calls],
        "//- a.php
<?php
class Box {
  public $known;
  function __construct() {}
  function __invoke() {}
  function __get($name) {}
  function offsetGet($key) {}
}
function make() { return new Box(); }
function run(Box $b) { $b(); }
function missing(Box $b) { return $b->other; }
function present(Box $b) { return $b->known; }
function index(Box $b) { return $b[0]; }",
        "a.php#index calls a.php#Box.offsetGet?
         a.php#make calls a.php#Box
         a.php#make calls a.php#Box.__construct?
         a.php#missing calls a.php#Box.__get?
         a.php#run calls a.php#Box.__invoke?",
    );
}

#[test]
fn php_callables_attributes_and_constants_are_uses() {
    check(
        &[References],
        "//- a.php
<?php
const BASE = 1;
const LIMIT = BASE + 1;
class Tag {}
class Post {
  function archive() {}
  #[Tag] function own() { return [$this, 'archive']; }
  /** @dataProvider archive */
  function check() {}
}
function pair() { return [Post::class, 'archive']; }
function route() { return 'Post@archive'; }
function mapped() { return array_map('route', ['pair']); }",
        "a.php#LIMIT references a.php#BASE
         a.php#Post.check references a.php#Post.archive?
         a.php#Post.own references a.php#Post.archive?
         a.php#Post.own references a.php#Tag
         a.php#mapped references a.php#route?
         a.php#pair references a.php#Post
         a.php#pair references a.php#Post.archive?
         a.php#route references a.php#Post.archive?",
    );
}

#[test]
fn a_bash_trap_names_functions() {
    check(
        &[References],
        "//- a.sh
cleanup() { :; }
report() { :; }
unused() { :; }
trap 'cleanup; report now' EXIT
echo unused",
        "a.sh references a.sh#cleanup?
         a.sh references a.sh#report?",
    );
}
