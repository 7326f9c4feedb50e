//! Ruby, PHP, Kotlin and Bash.

use graph::EdgeKind::{Calls, Imports};

use super::{check, check_calls};

#[test]
fn ruby_calls_follow_modules_and_inheritance() {
    check(
        &[Calls, Imports],
        "//- lib/tea.rb
module Tea
  class Pot
    def pour; end
    def self.clean; end
  end
end
//- lib/cafe.rb
require_relative 'tea'
class Urn < Tea::Pot
  def serve
    pour
    Tea::Pot.clean
  end
  def hidden(pour, x)
    pour
    x.pour
  end
end",
        "lib/cafe.rb imports lib/tea.rb
         lib/cafe.rb#Urn.serve calls lib/tea.rb#Tea.Pot.pour
         lib/cafe.rb#Urn.serve calls lib/tea.rb#Tea.Pot.clean",
    );
}

#[test]
fn php_calls_follow_namespaces_and_aliases() {
    check_calls(
        r"//- Pot.php
<?php namespace Tea;
class Pot { function pour() {} static function clean() {} }
//- Urn.php
<?php namespace Cafe;
use Tea\Pot as Base;
function ring() {}
class Urn extends Base {
  function serve($x) { $this->pour(); Base::clean(); ring(); }
  function unknown($x) { $x->pour(); }
}",
        "Urn.php#Urn.serve calls Pot.php#Pot.pour
         Urn.php#Urn.serve calls Pot.php#Pot.clean
         Urn.php#Urn.serve calls Urn.php#ring",
    );
}

#[test]
fn kotlin_calls_follow_packages_and_imports() {
    check_calls(
        "//- tea/Pot.kt
package tea
fun boil() {}
open class Pot {
  fun pour() { boil() }
}
//- cafe/Urn.kt
package cafe
import tea.Pot
import tea.boil as heat
class Urn : Pot() {
  fun serve() {
    pour()
    heat()
  }
  fun unimported() { boil() }
}",
        "tea/Pot.kt#Pot.pour calls tea/Pot.kt#boil
         cafe/Urn.kt#Urn.serve calls tea/Pot.kt#Pot.pour
         cafe/Urn.kt#Urn.serve calls tea/Pot.kt#boil",
    );
}

#[test]
fn a_bash_function_is_seen_where_its_file_is_sourced() {
    check(
        &[Calls, Imports],
        "//- bin/lib.sh
say() { echo \"$1\"; }
//- bin/run.sh
source \"$(dirname \"$0\")/lib.sh\"
main() { x=$(say hi); }
main
//- bin/other.sh
say hi",
        "bin/run.sh imports bin/lib.sh
         bin/run.sh#main calls bin/lib.sh#say
         bin/run.sh calls bin/run.sh#main",
    );
}
