//! Keeps the lines that may state a dependency. What they name is known only with the whole plan.

use serde::{Deserialize, Serialize};

use crate::wording::{Cue, words};

/// What follows this many bytes of a line is not read, because reading one takes quadratic time.
const LONGEST_REMARK: usize = 2000;

/// A line that may state a dependency.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Remark {
    pub line: u32,
    pub text: String,
    pub role: Role,
}

/// What sort of line a remark is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Running text.
    Sentence,
    /// A checkbox or a heading, which speaks of itself.
    Title { is_done: bool },
    /// An item of a list that a label or heading such as `Prerequisites` leads.
    Listed { is_reversed: bool },
}

/// Reads a document's lines in order.
#[derive(Default)]
pub(crate) struct RemarkReader {
    /// The label or heading that leads the list which is being read.
    lead: Option<Lead>,
    pub remarks: Vec<Remark>,
}

struct Lead {
    is_reversed: bool,
    /// If the label is a list item itself, only items that are indented further belong to it.
    indent: Option<u32>,
}

impl RemarkReader {
    /// Reads `text`, which has no bullet or checkbox. Only a list item has an `indent`.
    pub fn read(&mut self, line: u32, text: &str, indent: Option<u32>, role: Role) {
        let text = &text[..text.floor_char_boundary(LONGEST_REMARK)];
        let words = words(text);
        if words.is_empty() {
            return;
        }
        if let Some(cue) = Cue::alone(&words) {
            self.lead = Some(Lead {
                is_reversed: cue.is_reversed,
                indent,
            });
            return;
        }
        self.lead.take_if(|lead| indent <= lead.indent);
        let role = match &self.lead {
            _ if Cue::is_among(&words) => role,
            Some(lead) => Role::Listed {
                is_reversed: lead.is_reversed,
            },
            None => return,
        };
        let text = text.trim().to_owned();
        self.remarks.push(Remark { line, text, role });
    }
}
