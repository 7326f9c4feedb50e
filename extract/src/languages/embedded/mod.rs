//! Code inside other files: components, templates and notebooks.
//!
//! Each format is translated to plain TypeScript or Python, with the real line of each line. The
//! usual walker then reads that. What a template does beyond expressions is written as calls of the
//! names in [`markers`].

mod angular;
mod angular_expressions;
mod astro;
mod lexer;
mod markup;
pub(super) mod names;
mod notebook;
mod output;
mod svelte;
mod tags;
mod vue;

pub(super) use angular::{is_template as is_angular_template, translate as translate_angular};
pub(crate) use notebook::without_outputs;
pub(super) use output::{Translation, markers};

use crate::paths;

/// The code in the file at `path`, if that is of a format which holds code among other things.
pub(super) fn translate<'t>(path: &str, text: &'t str) -> Option<Translation<'t>> {
    Some(match paths::extension(path) {
        "vue" => vue::translate(text),
        "svelte" => svelte::translate(text),
        "astro" => astro::translate(text),
        "html" => angular::translate(text, 1),
        "ipynb" => notebook::translate(text),
        _ => return None,
    })
}
