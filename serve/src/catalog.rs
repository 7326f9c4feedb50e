//! The commands as operations with JSON arguments.

use query::{CommandEntry, Offered, Request, Unavailable, command_list};
use serde_json::{Map, Value};

/// A query, and the arguments that it takes.
#[derive(Clone, Debug)]
pub struct Operation {
    /// The command's name.
    pub name: String,
    /// One line on what it does.
    pub summary: String,
    /// A JSON Schema of its arguments.
    pub arguments: Map<String, Value>,
}

/// The queries that a server answers. [`Commands`] has all of them.
pub trait Catalog: Send + Sync {
    /// All of them.
    fn operations(&self) -> &[Operation];

    /// The request for the operation `name` with `arguments`.
    fn request(&self, name: &str, arguments: &Map<String, Value>) -> Result<Request, Unavailable>;
}

/// The operation called `name`, if `catalog` has it.
pub(crate) fn operation_named<'a>(catalog: &'a dyn Catalog, name: &str) -> Option<&'a Operation> {
    let mut operations = catalog.operations().iter();
    operations.find(|operation| operation.name == name)
}

/// Every command of the list that is offered beyond the command line.
#[derive(Debug)]
pub struct Commands {
    operations: Vec<Operation>,
}

fn is_served(entry: &&CommandEntry) -> bool {
    entry.offered() != Offered::CommandLine
}

impl Default for Commands {
    fn default() -> Self {
        let operation = |entry: &CommandEntry| Operation {
            name: entry.name().to_owned(),
            summary: entry.summary(),
            arguments: entry.arguments_schema(),
        };
        let served = command_list().iter().filter(is_served);
        Self {
            operations: served.map(operation).collect(),
        }
    }
}

impl Catalog for Commands {
    fn operations(&self) -> &[Operation] {
        &self.operations
    }

    fn request(&self, name: &str, arguments: &Map<String, Value>) -> Result<Request, Unavailable> {
        let Some(entry) = CommandEntry::named(name).filter(is_served) else {
            return Err(Unavailable::usage(
                format!("`{name}` is not served"),
                "see `intel-query --help` for the command line",
            ));
        };
        entry.request(arguments)
    }
}
