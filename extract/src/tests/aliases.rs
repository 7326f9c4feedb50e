//! An import under another name, which leads nowhere, is still reported under the original name.

use super::routes::details_of;

/// The lines of the unresolved uses of `name` in `fixture`.
fn lines_of(name: &str, fixture: &str) -> Vec<u32> {
    let details = details_of(fixture).into_iter();
    let uses = details.flat_map(|file| file.unresolved_uses);
    let mut lines = Vec::from_iter(uses.filter(|used| used.name == name).map(|used| used.line));
    lines.sort_unstable();
    lines.dedup();
    lines
}

#[test]
fn the_import_and_each_use_are_reported() {
    for fixture in [
        "//- a.py\nfrom gone import Tax as T\ndef f(): T()",
        "//- a.ts\nimport { Tax as T } from '@gone/rates';\nfunction f(t: T) {}",
        "//- a.js\nconst { Tax: T } = require('@gone/rates');\nfunction f() { T(); }",
        "//- src/lib.rs\nuse gone::Tax as T;\nfn f(t: T) {}",
        "//- a.kt\nimport gone.Tax as T\nfun f() { T() }",
        "//- a.scala\nimport gone.{Tax => T}\ndef f(t: T) = 1",
        "//- a.php\n<?php use Gone\\Tax as T;\nfunction f(T $t) {}",
    ] {
        assert_eq!(lines_of("Tax", fixture), [1, 2], "{fixture}");
    }
}

#[test]
fn the_import_alone_is_reported_where_the_uses_are_not_in_sight() {
    for fixture in [
        "//- shop/__init__.py\nfrom gone import Tax as T",
        "//- index.ts\nexport { Tax as T } from '@gone/rates';",
        "//- src/lib.rs\npub use gone::Tax as T;",
        "//- A.cs\nglobal using T = Gone.Tax;",
    ] {
        assert_eq!(lines_of("Tax", fixture), [1], "{fixture}");
    }
}

#[test]
fn an_import_that_leads_somewhere_is_not() {
    for fixture in [
        "//- rates.py\nclass Tax: pass\n//- a.py\nfrom rates import Tax as T\nT()",
        "//- rates.ts\nexport interface Tax {}\n//- a.ts\nimport { Tax as T } from './rates';\nlet t: T;",
        "//- src/lib.rs\nmod rates { pub struct Tax; }\nuse rates::Tax as T;\nfn f(t: T) {}",
        "//- r.kt\npackage rates\nfun Tax() {}\n//- a.kt\nimport rates.Tax as T\nfun f() { T() }",
        "//- R.cs\nnamespace Rates { class Tax {} }\n//- A.cs\nusing T = Rates.Tax;\nclass A { T t; }",
    ] {
        assert!(lines_of("Tax", fixture).is_empty(), "{fixture}");
    }
}
