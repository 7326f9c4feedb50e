//! Input that is circular, huge or broken.

use super::{Project, check_calls};

#[test]
fn circles_end() {
    check_calls(
        "//- a.py
from b import *
from b import again
class Same(Same):
    def run(self): self.missing(); again(); nowhere()
class Left(Right): pass
//- b.py
from a import *
from a import again
class Right(Left):
    def run(self): self.missing()
//- a.ts
export * from './b';
export { loop } from './b';
class Same extends Same { run() { this.missing(); } }
type A = B; type B = A;
function f(a: A) { a.missing(); }
//- b.ts
export * from './a';
export { loop } from './a';
import { loop, nowhere } from './a';
loop(); nowhere();
//- tsconfig.json
{ \"extends\": \"./tsconfig.json\" }
//- c.ts
import 'anything';
//- src/lib.rs
#[path = \"lib.rs\"] mod me;
mod a { pub use super::b::*; pub use super::b::x; }
mod b { pub use super::a::*; pub use super::a::x; }
trait T: T {}
fn f(t: impl T) { a::x(); a::y(); t.missing(); crate::nowhere(); }",
        "a.ts#Same calls a.ts#Same",
    );
}

#[test]
fn modules_that_all_reexport_each_other_still_resolve() {
    let globs: String = (0..12)
        .map(|other| format!("export * from './m{other}';\n"))
        .collect();
    let mut fixture: String = (0..12)
        .map(|own| format!("//- m{own}.ts\n{globs}"))
        .collect();
    fixture += "export function last() {}\n//- app.ts\nimport { last, none } from './m0';\nnone(); last();";
    check_calls(&fixture, "app.ts calls m11.ts#last");
}

#[test]
fn a_syntax_error_leaves_the_rest() {
    let project = Project::new("//- a.py\ndef good(): pass\ndef broken(:\n\ndef later(): good()\n");
    assert!(project.0[0].1.is_partial);
    assert!(project.symbols().iter().any(|symbol| symbol.name == "good"));
}
