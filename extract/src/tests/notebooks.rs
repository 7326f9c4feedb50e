//! Notebooks, and scripts with no extension.

use super::{Project, check_calls, check_symbols};
use crate::text_files::kept_text;
use crate::{Extractor, key_of_unparsed};

const STUDY: &str = r#"{
 "cells": [
  {"cell_type": "markdown", "source": ["def prose(): pass"]},
  {"cell_type": "code",
   "outputs": [
    {"text": ["def printed(): pass"]}
   ],
   "source": [
    "%matplotlib inline\n",
    "!pip install \\\n",
    "  some thing\n",
    "from prep import tidy, timed\n",
    "def load():\n",
    "    files = !ls\n",
    "    %cd data\n",
    "    return tidy(\"a\")"
   ]},
  {"cell_type": "code", "source": ["%%bash\n", "tidy() { ls; }"]},
  {"cell_type": "code", "source": "load?\n%timeit -n 3 timed()\ndef last(): load()"}
 ]
}"#;

#[test]
fn a_notebook_has_the_python_of_its_cells_at_the_lines_of_its_file() {
    let fixture = format!("//- study.ipynb\n{STUDY}");
    assert!(!Project::new(&fixture).0[0].1.is_partial);
    check_symbols(
        &fixture,
        "13-16 function study.load | def load()
        19-19 function study.last | def last()",
    );
    check_calls(
        &format!("{fixture}//- prep.py\ndef tidy(a): pass\ndef timed(): pass"),
        "study.ipynb#load calls prep.py#tidy
        study.ipynb#last calls study.ipynb#load
        study.ipynb calls prep.py#timed",
    );
}

#[test]
fn what_is_kept_of_a_notebook_has_its_code_and_no_outputs() {
    let kept = kept_text("a.ipynb", STUDY);
    assert!(!kept.contains("printed"));
    let source = |text| Extractor::default().extract("a.ipynb", text)?.source;
    assert_eq!(source(&kept).unwrap().facts, source(STUDY).unwrap().facts);
}

#[test]
fn a_notebook_that_is_broken_or_not_python_gives_a_gap() {
    let in_r = r#"{"cells": [{"cell_type": "code", "source": ["tidy(1)"]}],
        "metadata": {"kernelspec": {"language": "R"}}}"#;
    for text in [in_r, &in_r[..55]] {
        let file = Extractor::default().extract("a.ipynb", text).unwrap();
        let mut keys = file.declarations.iter().map(|(key, _)| *key);
        assert!(file.is_partial && keys.any(|key| key == key_of_unparsed("tidy")));
    }
}

#[test]
fn a_script_is_read_in_the_language_of_its_first_line() {
    check_calls(
        "//- tool/core.py
def launch(): pass
//- bin/tool
#!/usr/bin/env -S PYTHONUTF8=1 python3.12 -u
from tool.core import launch
def main(): launch()
//- bin/serve
#!/usr/local/bin/node
function a() {} a();
//- bin/deploy
#! /bin/sh -e
a() { :; }
a
//- bin/console
#!/usr/bin/env ruby
def a; end
a()
//- artisan
#!/usr/bin/env php
<?php function a() {} a();",
        "bin/tool#main calls tool/core.py#launch
        bin/serve calls bin/serve#a
        bin/deploy calls bin/deploy#a
        bin/console calls bin/console#a
        artisan calls artisan#a",
    );
    for text in ["#!/usr/bin/perl\n", "#!\n", "all: build\n"] {
        assert!(Extractor::default().extract("bin/other", text).is_none());
    }
}
