//! `export`. It has no envelope to carry a flag, so it writes a fresh graph or nothing.

use std::io::{self, Write};

use graph::StoreError;
use graph::export::{for_each_file, records};
use graph::plan_export::all_records;
use heal::{Demand, Workspace};
use serde::Serialize;
use staleness::Class;

use crate::failure::Failure;
use crate::service::answered_locally;
use crate::verify::fresh;
use crate::{Unavailable, json_line};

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

/// Returns the warnings.
pub(crate) fn write(
    workspace: &Workspace,
    class: Class,
    out: &mut dyn Write,
) -> Result<Vec<String>, ExportError> {
    let mut healer = workspace.healer(Demand::Fresh);
    // Damage that shows halfway through could not be healed any more.
    healer.suspect_damage();
    let out = &mut io::BufWriter::with_capacity(1 << 16, out);
    match class {
        Class::Code => for_each_file(fresh(class, &healer.code())?.graph(), |part| {
            lines(out, records(part))
        })?,
        Class::Plan => lines(
            out,
            all_records(fresh(class, &healer.plan(&healer.code()))?.graph())?,
        )?,
        _ => {
            let refusal = Unavailable::usage(
                format!("the {class} class has no export"),
                "use --class code or plan",
            );
            return Err(ExportError::Unavailable(refusal));
        }
    }
    if !healer.reads_hold() {
        let why = Unavailable::new(
            "the graph changed on the server while it was being read",
            "discard the output and export again",
        );
        return Err(ExportError::Unavailable(why));
    }
    out.flush().map_err(ExportError::Output)?;
    Ok(Vec::from_iter(
        healer.server_trouble().map(answered_locally),
    ))
}

fn lines(
    out: &mut impl Write,
    records: impl IntoIterator<Item = impl Serialize>,
) -> Result<(), ExportError> {
    let written = records
        .into_iter()
        .try_for_each(|record| writeln!(out, "{}", json_line(&record)?));
    written.map_err(ExportError::Output)
}
