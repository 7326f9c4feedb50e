//! `export`. It has no envelope to carry a flag, so it writes a fresh graph or nothing.

use std::io::{self, Write};

use graph::StoreError;
use graph::export::{for_each_file, lines};
use graph::plan_export::all_records;
use heal::{Demand, ReadError, ReadOptions, ServerTrouble, Session, Setback, Workspace};
use serde::Serialize;
use staleness::Class;

use crate::envelope::json_line;
use crate::failure::{Failure, fresh_view_of};
use crate::unavailable::Unavailable;

const BUFFER_SIZE: usize = 1 << 16;

/// Why an export stopped.
#[derive(Debug)]
pub enum ExportError {
    /// There is no fresh graph to write.
    Unavailable(Unavailable),
    /// The output would not take it.
    Output(io::Error),
}

impl From<Failure> for ExportError {
    fn from(failure: Failure) -> Self {
        Self::Unavailable(failure.into())
    }
}

impl From<StoreError> for ExportError {
    fn from(error: StoreError) -> Self {
        Failure::from(error).into()
    }
}

impl From<ServerTrouble> for ExportError {
    fn from(trouble: ServerTrouble) -> Self {
        Self::Unavailable(trouble.into())
    }
}

impl ReadError for ExportError {
    /// Lines that have been written can't be taken back.
    fn setback(&self) -> Setback<'_> {
        Setback::Final
    }
}

/// Returns the warnings.
pub(crate) fn write(
    workspace: &Workspace,
    class: Class,
    out: &mut dyn Write,
) -> Result<Vec<String>, ExportError> {
    let mut options = ReadOptions::from(Demand::Fresh);
    options.is_repeatable = false;
    options.checks_stores = true;
    let mut out = io::BufWriter::with_capacity(BUFFER_SIZE, out);
    let answered = workspace.read(options, |session| write_class(session, class, &mut out))?;
    out.flush().map_err(ExportError::Output)?;
    Ok(answered.receipt().warnings().to_vec())
}

fn write_class(
    session: &Session<'_>,
    class: Class,
    out: &mut impl Write,
) -> Result<(), ExportError> {
    match class {
        Class::Code => {
            let view = fresh_view_of(class, session.code())?;
            for_each_file(view.graph(), |part| {
                let other_builds = view.nearest().other_builds(&part.file.path)?;
                write_lines(out, lines(part, &other_builds))
            })
        }
        Class::Plan => {
            let graph = fresh_view_of(class, session.plan())?.graph();
            write_lines(out, all_records(graph)?)
        }
        _ => Err(ExportError::Unavailable(Unavailable::usage(
            format!("the {class} class has no export"),
            "use --class code or plan",
        ))),
    }
}

fn write_lines(
    out: &mut impl Write,
    records: impl IntoIterator<Item = impl Serialize>,
) -> Result<(), ExportError> {
    for record in records {
        let line = json_line(&record).map_err(|error| ExportError::Output(error.into()))?;
        writeln!(out, "{line}").map_err(ExportError::Output)?;
    }
    Ok(())
}
