//! Which language a file is read as, and what it leaves for files of another.

use super::check_calls;
use super::sites::check_unresolved;

#[test]
fn the_files_of_rubys_tools_are_ruby() {
    for path in [
        "Rakefile",
        "a/Gemfile",
        "config.ru",
        "a.jbuilder",
        "a.gemspec",
    ] {
        check_calls(
            &format!("//- l.rb\nmodule L\n def self.greet; end\nend\n//- {path}\nL.greet\n"),
            &format!("{path} calls l.rb#L.greet"),
        );
    }
}

#[test]
fn a_script_may_be_run_by_lua() {
    for command in ["/usr/bin/env lua", "/usr/bin/lua5.4", "/usr/bin/luajit"] {
        check_calls(
            &format!(
                "//- m.lua\nlocal M = {{}}\nfunction M.g() end\nreturn M
//- bin/x\n#!{command}\nlocal m = require('m')\nm.g()"
            ),
            "bin/x calls m.lua#M.g",
        );
    }
}

#[test]
fn a_script_may_be_run_through_npx() {
    check_calls(
        "//- m.ts
export function g() {}
//- bin/x
#!/usr/bin/env -S npx --yes tsx
import { g } from '../m';
g();",
        "bin/x calls m.ts#g",
    );
}

#[test]
fn calls_between_scala_and_java_are_recorded_as_unresolved() {
    check_unresolved(
        "//- V.java
package p;
public class V {
  public void seal() {}
  public static void make() {}
  void go(G g) { g.close(); O.run(); }
}
//- G.scala
package p
class G(v: V) {
  def close() = v.seal()
  def build() = V.make()
}
object O { def run() = {} }",
        "V.java#V.go close
        V.java#V.go run
        G.scala#G.close seal
        V.java#V.go G
        V.java#V.go O
        G.scala#G V
        G.scala#G.build V
        G.scala#G.build make",
    );
}
