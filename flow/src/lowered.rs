//! A whole file in the shared form.

use graph::Name;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::form::{Form, FunctionForm};

/// A file in the shared form.
#[derive(Debug, Default)]
pub struct Lowered {
    /// The code outside every function.
    pub top_level: Form,
    /// The outermost functions, each with a hash of all that its form depends on.
    pub units: Vec<(u64, FunctionForm)>,
    /// The names that imports bind, each with the dotted name that it stands for.
    pub aliases: Vec<(Name, Name)>,
    /// Whether a syntax error or a limit may have left part of the file out.
    pub is_partial: bool,
}

impl Lowered {
    /// Sets `function`, whose source is `text`, apart from the code around it.
    pub fn add_unit(&mut self, text: &str, function: FunctionForm) {
        // The text alone doesn't say whether it has a receiver or is a constructor.
        let first_parameter = function
            .parameters
            .first()
            .map_or(0, |(kind, _)| 1 + *kind as u64);
        let seed = first_parameter * 2 + u64::from(function.is_constructor);
        let key = xxh3_64_with_seed(text.as_bytes(), seed);
        self.units.push((key, function));
    }
}
