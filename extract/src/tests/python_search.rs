//! Where a Python import is looked for, as the importing file itself shows.

use super::{Project, check_calls, check_imports};
use crate::caps::Cap;

#[test]
fn no_sibling_captures_a_declared_dependency() {
    check_imports(
        "//- pyproject.toml
[project]
dependencies = ['redis']
//- app/core/redis.py
//- app/core/helper.py
//- app/core/c.py
import redis, helper",
        "app/core/c.py imports app/core/helper.py",
    );
}

#[test]
fn no_sibling_captures_an_import_in_an_evident_namespace_package() {
    check_imports(
        "//- app/celery.py
//- app/core/json.py
//- app/core/redis.py
import redis
//- app/core/relative.py
import redis, json
from .redis import connect
//- app/core/absolute.py
import redis, celery, settings
from app.core.redis import connect
//- app/core/member.py
import redis
from app import celery
//- settings.py
",
        "app/core/relative.py imports app/core/redis.py
        app/core/member.py imports app/celery.py
        app/core/absolute.py imports app/core/redis.py
        app/core/absolute.py imports settings.py",
    );
}

#[test]
fn a_script_or_a_test_finds_the_helper_beside_it() {
    for (path, text) in [
        ("plain.py", "import helper"),
        (
            "namesake.py",
            "from tools import Outside\nimport tools.outside, helper",
        ),
        ("test_a.py", "import app.tools, helper"),
        (
            "guarded.py",
            "import app.tools, helper\nif __name__ == '__main__': pass",
        ),
        (
            "both.py",
            "try:\n  from .missing import f\nexcept ImportError:\n  import helper",
        ),
    ] {
        check_imports(
            &format!("//- app/tools/helper.py\n//- app/tools/{path}\n{text}"),
            &format!("app/tools/{path} imports app/tools/helper.py"),
        );
    }
}

#[test]
fn a_folder_that_is_named_like_the_package_in_it_is_no_package() {
    for package in ["shop/shop", "shop/src/shop"] {
        check_imports(
            &format!(
                "//- {package}/cart.py
//- shop/tools/helper.py
//- shop/tools/report.py
import shop.cart, helper"
            ),
            &format!(
                "shop/tools/report.py imports {package}/cart.py
                shop/tools/report.py imports shop/tools/helper.py"
            ),
        );
    }
}

/// Expects `util` to be the one at `expected`, after `change` in `t/a.py`.
#[track_caller]
fn check_util(change: &str, expected: &str) {
    check_calls(
        &format!(
            "//- util.py\ndef g(): pass
//- lib/util.py\ndef g(): pass
//- other/util.py\ndef g(): pass
//- t/a.py\n{change}\nfrom util import g\ng()"
        ),
        &format!("t/a.py calls {expected}#g"),
    );
}

#[test]
fn an_import_follows_a_literal_change_of_the_search_path() {
    for change in [
        "sys.path.insert(0, 'lib')",
        "sys.path.insert(1, '../lib')",
        "sys.path.append('./lib/')",
        "sys.path.extend(['lib', 'other'])",
        "sys.path.insert(0, 'other')\nsys.path.insert(0, 'lib')",
        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', 'lib'))",
        "sys.path.insert(0, abspath(join(dirname(__file__), os.pardir, 'lib')))",
        "sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)) + '/../lib')",
        "sys.path.insert(0, str(Path(__file__).parent.parent / 'lib'))",
        "sys.path.insert(0, Path(__file__).resolve().parents[1].joinpath('lib').as_posix())",
        "LIB = Path(__file__).parents[1] / 'lib'\nif LIB not in sys.path:\n  sys.path.insert(0, LIB)",
    ] {
        check_util(change, "lib/util.py");
    }
}

#[test]
fn a_folder_that_is_unknown_or_outside_the_repository_is_passed_over() {
    for change in [
        "sys.path.insert(0, '/lib')",
        "sys.path.insert(0, '../../lib')",
        "sys.path.insert(0, os.path.join(home, 'lib'))",
        "sys.path.insert(0, f'{home}lib')",
        "LIB = 'lib'\nLIB = home\nsys.path.insert(0, LIB)",
    ] {
        check_util(change, "util.py");
    }
}

#[test]
fn a_module_that_is_imported_before_the_change_stays() {
    check_util("import util\nsys.path.insert(0, 'lib')", "util.py");
    check_util(
        "def later():\n  import util\nsys.path.insert(0, 'lib')",
        "lib/util.py",
    );
}

#[test]
fn an_appended_folder_comes_after_siblings_and_the_standard_library() {
    check_imports(
        "//- lib/util.py
//- lib/json.py
//- t/util.py
//- t/appends.py
sys.path.append('lib')
import util, json
//- t/inserts.py
sys.path.insert(0, 'lib')
import util",
        "t/appends.py imports t/util.py
        t/inserts.py imports lib/util.py",
    );
}

#[test]
fn a_notebook_changes_its_search_path_too() {
    check_imports(
        r#"//- lib/prep.py
//- nb/a.ipynb
{"nbformat": 4, "metadata": {}, "cells": [{"cell_type": "code", "source": [
"sys.path.append('../lib')\n",
"import prep"
]}]}"#,
        "nb/a.ipynb imports lib/prep.py",
    );
}

#[test]
fn too_many_added_folders_are_recorded() {
    let changes = "sys.path.append('lib')\n".repeat(65);
    let project = Project::new(&format!("//- a.py\n{changes}"));
    let source = project.0[0].1.source.as_ref().unwrap();
    assert_eq!(source.facts.caps_hit, [Cap::SearchFolders]);
}
