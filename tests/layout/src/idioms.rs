//! Finds idioms that save a line and cost the reader a pause.
//!
//! Only those that syntax alone identifies are here, so a finding never needs an exception.

use std::fmt;
use std::path::{Path, PathBuf};

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Lit, Pat, Token};

use crate::source::{self, Result};

const TUPLE: &str = "a tuple is built only to be taken apart; write one statement for each value";
const MATCH: &str = "a `match` on `()` or on a bool; write `if`";
const FILTER: &str = "a `filter` ignores its item; write `if`";
const EXTEND: &str = "`extend` is given `then` or `then_some`; write `if`";

/// One place that should be written more plainly.
#[derive(Debug)]
pub struct DenseIdiom {
    /// The file, relative to the workspace's root.
    pub file: PathBuf,
    /// The line, counted from 1.
    pub line: usize,
    /// What stands there, and what to write instead.
    pub advice: &'static str,
}

impl fmt::Display for DenseIdiom {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}:{}: {}",
            self.file.display(),
            self.line,
            self.advice
        )
    }
}

/// Finds the dense idioms in every Rust file under `root`, tests included.
pub fn dense_idioms(root: &Path) -> Result<Vec<DenseIdiom>> {
    let mut found = Vec::new();
    for file in source::rust_files(root)? {
        let syntax = source::parse(root, &file)?;
        let mut finder = Finder {
            file: &file,
            found: &mut found,
        };
        finder.visit_file(&syntax);
    }
    Ok(found)
}

struct Finder<'a> {
    file: &'a Path,
    found: &'a mut Vec<DenseIdiom>,
}

impl Finder<'_> {
    fn report(&mut self, place: Span, advice: &'static str) {
        self.found.push(DenseIdiom {
            file: self.file.to_owned(),
            line: place.start().line,
            advice,
        });
    }
}

impl<'ast> Visit<'ast> for Finder<'_> {
    fn visit_local(&mut self, local: &'ast syn::Local) {
        // `let (Some(a), Some(b)) = (x, y) else { … }` tests both values, so it is not a mere saving.
        if let Some(value) = &local.init
            && value.diverge.is_none()
            && matches!(without_type(&local.pat), Pat::Tuple(_))
            && matches!(*value.expr, Expr::Tuple(_))
        {
            self.report(local.let_token.span, TUPLE);
        }
        visit::visit_local(self, local);
    }

    fn visit_expr_assign(&mut self, assignment: &'ast syn::ExprAssign) {
        if matches!(*assignment.left, Expr::Tuple(_)) && matches!(*assignment.right, Expr::Tuple(_))
        {
            self.report(assignment.eq_token.span, TUPLE);
        }
        visit::visit_expr_assign(self, assignment);
    }

    fn visit_expr_match(&mut self, choice: &'ast syn::ExprMatch) {
        let is_on_unit = matches!(&*choice.expr, Expr::Tuple(tuple) if tuple.elems.is_empty());
        let is_on_bool = choice.arms.iter().any(|arm| is_bool_literal(&arm.pat));
        if is_on_unit || is_on_bool {
            self.report(choice.match_token.span, MATCH);
        }
        visit::visit_expr_match(self, choice);
    }

    fn visit_expr_method_call(&mut self, call: &'ast syn::ExprMethodCall) {
        if call.method == "filter" && call.args.iter().any(ignores_its_parameter) {
            self.report(call.method.span(), FILTER);
        }
        if call.method == "extend" && call.args.iter().any(is_call_of_then) {
            self.report(call.method.span(), EXTEND);
        }
        visit::visit_expr_method_call(self, call);
    }

    /// Looks inside macros such as `assert!` and `format!`, whose arguments are expressions.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let parser = Punctuated::<Expr, Token![,]>::parse_terminated;
        if let Ok(arguments) = call.parse_body_with(parser) {
            for argument in &arguments {
                self.visit_expr(argument);
            }
        }
    }
}

fn without_type(pattern: &Pat) -> &Pat {
    match pattern {
        Pat::Type(typed) => &typed.pat,
        _ => pattern,
    }
}

fn is_bool_literal(pattern: &Pat) -> bool {
    matches!(pattern, Pat::Lit(literal) if matches!(literal.lit, Lit::Bool(_)))
}

fn ignores_its_parameter(argument: &Expr) -> bool {
    let Expr::Closure(closure) = argument else {
        return false;
    };
    match closure.inputs.first().map(without_type) {
        Some(Pat::Wild(_)) => true,
        Some(Pat::Tuple(tuple)) => tuple.elems.is_empty(),
        Some(Pat::Ident(name)) => name.ident.to_string().starts_with('_'),
        _ => false,
    }
}

fn is_call_of_then(argument: &Expr) -> bool {
    matches!(argument, Expr::MethodCall(call) if call.method == "then" || call.method == "then_some")
}
