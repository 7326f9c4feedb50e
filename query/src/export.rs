//! `export`. It has no envelope to carry a flag, so it writes a fresh graph or nothing.

use std::io::{self, Write};

use graph::StoreError;
use graph::export::{for_each_file, records};
use heal::{Demand, Workspace};
use staleness::Class;

use crate::failure::Failure;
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

pub(crate) fn write(
    workspace: &Workspace,
    class: Class,
    out: &mut dyn Write,
) -> Result<(), ExportError> {
    if class != Class::Code {
        let refusal = Unavailable::usage(
            format!("the {class} class has no export"),
            "use --class code",
        );
        return Err(ExportError::Unavailable(refusal));
    }
    let mut healer = workspace.healer(Demand::Fresh);
    // Damage that shows halfway through could not be healed any more.
    healer.suspect_damage();
    let code = healer.code();
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    for_each_file(fresh(class, &code)?.graph(), |part| {
        let written = records(part).try_for_each(|record| writeln!(out, "{}", json_line(&record)?));
        written.map_err(ExportError::Output)
    })?;
    out.flush().map_err(ExportError::Output)
}
