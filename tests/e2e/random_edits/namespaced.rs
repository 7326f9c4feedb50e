//! Templates for the languages that share names through packages or globally.

use super::project::Family;

const IGNORES: &[&str] = &["//- .gitignore\n", "//- .gitignore\n$P\n"];

pub const NAMESPACED: &[Family] = &[
    Family {
        paths: &["a.go", "b.go", "p/a.go", "p/b.go", "q/a.go"],
        modules: &["top/p", "top/q", "other/p"],
        imports: &[
            "package p",
            "package p\nimport mod \"$M\"",
            "package q\nimport . \"$M\"",
        ],
        definitions: &[
            "func $f(x *$T) mod.$T { x.$m(); $f().$m(); mod.$f() }",
            "type $T struct { mod.$T; held $T }",
            "type $T interface { $m() }",
            "type $T interface { $m(*$T) mod.$T; $T }",
            "type $T = mod.$T",
            "func ($T) $m(*$T) mod.$T {}",
            "var $f = $T{held: mod.$f}",
            "func (x *$T) $m() { x.held.$m(); $f() }",
        ],
        configurations: &[
            "//- go.mod\nmodule top",
            "//- go.mod\nmodule other",
            "//- q/go.mod\nmodule other/p",
        ],
    },
    Family {
        paths: &["A.java", "p/A.java", "p/B.java", "q/B.java"],
        modules: &["p", "q"],
        imports: &[
            "package $M;",
            "package $M; import $M.*;",
            "package $M; import static $M.$T.$f;",
        ],
        definitions: &[
            "class $T extends $M.$T { void $m() { $m(); $f(1); } static $T $f(int n) { $f().$m(); } }",
            "class $T implements $T { $T held; static $T $f() { new $T().held.$m(); } }",
            "interface $T { void $m(); }",
            "@$T class $T extends $T implements $M.$T { Runnable r = $T::$f; }",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["a.c", "b.c", "a.h", "p/a.h", "c.cpp", "c.hpp"],
        modules: &["a.h", "p/a.h", "c.hpp"],
        imports: &["#include \"$M\"", "void $f(void);"],
        definitions: &[
            "void $f(void) { $f(); }",
            "static void $f(void) { $f(); }",
            "#define $f() $f()",
            "struct $T : $T { void $m(); $T *held; };",
            "struct $T { void (*$m)(void); }; struct $T table = { $f, .$m = $f };",
            "#ifdef _WIN32\nvoid $f(void) { $T made(1); }\n#endif",
            "void $T::$m() { held->$m(); $f(); }",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["A.cs", "B.cs", "p/A.cs", "q/B.cs"],
        modules: &["P", "Q", "P.Q"],
        imports: &[
            "using $M;",
            "global using $M;",
            "using static $M.$T;",
            "global using $T = $M.$T;",
        ],
        definitions: &[
            "namespace $M { partial class $T : $T { void $m() { $m(); $f(1); } } }",
            "namespace $M { partial class $T { static $T $f(int n) { new $T().$m(); } } }",
            "static class $T { static void $m(this $M.$T x) { x.$m(); } }",
            "namespace $M { using $M; static class $T { static T $m<T>(this T x) => Outside.Get().$m(); } }",
            "class $T<T> { public $T $f(Func<T, $T> f) => $f(x => x.$m()); void $f(params $T[] all) {} }",
            "class $T { void $m($T<$T> x) { x.$f(y => y).$m(); x.$f(this); $f(null); } }",
            "struct $T { public static implicit operator $T(int n) => $f(n); static $T $f($T? x) => $f(1); }",
        ],
        configurations: &[
            "//- p/P.csproj\n<Project />",
            "//- q/Q.csproj\n<Project><Using Include=\"$M\" /></Project>",
            "//- Directory.Build.props\n<Using Include=\"$M.$T\" Static=\"true\" />",
            "//- .gitignore\n$P\n",
            "//- .gitignore\n*.csproj\n",
        ],
    },
    Family {
        paths: &[
            "Sources/P/a.swift",
            "Sources/P/b.swift",
            "Sources/Q/a.swift",
            "Lib/c.swift",
            "Tests/T/t.swift",
        ],
        modules: &["P", "Q"],
        imports: &["import $M", "@testable import $M", "@_exported import $M"],
        definitions: &[
            "public func $f(_ x: $T, to: Int = 0) -> $T { $f(x).$m(); $M.$f(.init()) }",
            "private func $f(to: $T) { $f(to: .$m()); $f { $0.$m() } }",
            "func $f(_ body: ($T) -> Void) {}",
            "public class $T: $T { var held: $T?; init() {}; func $m() { held?.$m(); $T() } }",
            "public protocol $T { func $m() }",
            "extension $T: $T { func $m() { $m() }; static func $m() -> Self {} }",
            "private extension $T { func $m() { $f(self) } }",
        ],
        configurations: &[
            "//- Package.swift\nlet package = Package(targets: [.target(name: \"P\")])",
            "//- Package.swift\nlet package = Package(targets: [.target(name: \"$M\", path: \"Lib\")])",
            "//- .gitignore\nPackage.swift\n",
            "//- .gitignore\n$P\n",
        ],
    },
    Family {
        paths: &[
            "lib/a.dart",
            "lib/b.dart",
            "lib/c.dart",
            "q/lib/a.dart",
            "test/a_test.dart",
        ],
        modules: &[
            "a.dart",
            "b.dart",
            "c.dart",
            "package:top/a.dart",
            "package:top/b.dart",
        ],
        imports: &[
            "import '$M';",
            "import '$M' as mod;",
            "import '$M' if (dart.library.io) '$M' show $f, $T;",
            "export '$M' hide $f;",
            "part '$M';",
        ],
        definitions: &[
            "$T $f($T x) { $f(x).$m(); mod.$f(x); x..$m()..held = $T.made(); }",
            "class $T extends $T with mod.$T { $T? held; $T.made(); void $m() { held?.$m(); $f(this); } }",
            "mixin $T on $T { set held($T x) {} void $m() { super.$m(); } }",
            "extension More on $T { void $m() { $m(); } }",
            "void main() { $T().$m(); }",
        ],
        configurations: &[
            "//- pubspec.yaml\nname: top",
            "//- pubspec.yaml\nname: other",
            "//- q/pubspec.yaml\nname: top",
            "//- .gitignore\n$P\n",
        ],
    },
    Family {
        paths: &["a.rb", "b.rb", "lib/a.rb", "lib/c.rb"],
        modules: &["a", "b", "c"],
        imports: &["require '$M'", "require_relative '$M'"],
        definitions: &[
            "def $f; $f; $T.new.$m; end",
            "class $T < $T; def $m; $m; $f; end; end",
            "class $T; include $T; before_save :$m; def $m=(v); self.$m = v; end; end",
            "module $T; class $T; include $T; def self.$m; $T.$m; end; end; end",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["a.php", "b.php", "p/a.php", "q/b.php"],
        modules: &["P", "Q"],
        imports: &[
            "<?php namespace $M;",
            "<?php namespace $M; use $M\\$T;",
            "<?php use function $M\\$f;",
        ],
        definitions: &[
            "function $f($T $x) { $f(); $x->$m(); }",
            "class $T extends \\$M\\$T { function $m() { $this->$m(); parent::$m(); $T::$m(); } }",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["a.kt", "b.kt", "p/a.kt", "q/b.kt"],
        modules: &["p", "q"],
        imports: &[
            "package $M",
            "package $M\nimport $M.*",
            "package $M\nimport $M.$f",
        ],
        definitions: &[
            "fun $f(x: $T) {\n $f(x)\n x.$m()\n}",
            "open class $T : $T() {\n fun $m() { $m() }\n}",
            "fun $T.$m(n: Int = 0) = apply { $m() }",
            "private fun $f(block: $T.() -> $T) = listOf($T()).map { it.$m() }",
            "class $T(val held: $T) { companion object { fun $m() = $f { held.$m() } } }",
            "typealias $T = $T",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["A.java", "p/B.java", "a.kt", "p/b.kt"],
        modules: &["p", "q"],
        imports: &["package $M;", "package $M; import $M.*;"],
        // Each line is sound in one of the two languages, and is read in part in the other.
        definitions: &[
            "class $T extends $T { $T getHeld() { AKt.$f().getHeld().$m(); $T.INSTANCE.$m(); } }",
            "@lombok.Data @lombok.Builder class $T { $T held; void $m() { $T.builder().held(null).build().getHeld().$m(); } }",
            "fun $f(x: $T = $T()) = x.held",
            "class $T(var held: $T) : $T() { override fun $m() { held.held.$m() } }",
            "object $T { fun $m() = $f().$m() }",
        ],
        configurations: IGNORES,
    },
    Family {
        paths: &["a.sh", "b.sh", "p/a.sh", "p/c.bash"],
        modules: &["a.sh", "./b.sh", "p/a.sh", "../b.sh", "c.bash"],
        imports: &["source $M", ". \"$(dirname \"$0\")/$M\""],
        definitions: &["$f() { $f; }", "$f"],
        configurations: IGNORES,
    },
];
