//! The signals that a score is the sum of, and their weights.
//!
//! Each signal lies between 0 and about 1. It has one weight for a short question and one for a
//! long report, and a text in between gets a blend. `scripts/fit_ranking.py` prints these weights.

use std::ops::{Index, IndexMut};

macro_rules! signals {
    ($($(#[$doc:meta])* $variant:ident $name:literal = $weights:expr,)+) => {
        /// One reason to rank a symbol or passage higher or lower.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Signal {
            $($(#[$doc])* $variant,)+
        }

        impl Signal {
            /// Every signal.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name in JSON.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }

            /// Its weight for a short question, and that for a long one.
            fn weights(self) -> [f32; 2] {
                match self {
                    $(Self::$variant => $weights,)+
                }
            }
        }
    };
}

signals! {
    // These compare words. A BM25 score is divided by the best one in the product's own code.

    /// BM25 of its code without its doc comment, or of a passage's text.
    Code "code" = [1.6, 1.9],
    /// BM25 of its name, or of a passage's heading.
    Name "name" = [0.3, 0.5],
    /// BM25 of its doc comment.
    Doc "doc" = [0.6, 0.0],
    /// BM25 of the names around it, such as its class's, for the title.
    Owner "owner" = [1.4, 1.7],
    /// BM25 of its whole file.
    File "file" = [3.4, 0.6],
    /// The same, for the title.
    FileForTitle "file_for_title" = [0.0, 2.4],
    /// BM25 of its folders.
    Folder "folder" = [1.2, 1.3],
    /// The share of the title's words that it has. Rare words count for more.
    Coverage "coverage" = [1.5, 3.6],
    /// The share of the words of its name that the text has.
    NameShare "name_share" = [0.7, 0.8],
    /// The same, for its file's name.
    FileNameShare "file_name_share" = [1.9, 0.9],

    // These need the text to point at it. Each is less where the text could as well mean others.

    /// The text has its name, written as code.
    Named "named" = [1.0, 1.0],
    /// The whole question is its name.
    Definition "definition" = [5.0, 0.0],
    /// The text has its name after its owner's, as in `Cart.total`.
    Qualified "qualified" = [2.6, 1.3],
    /// The text names things that its file defines.
    FileDefines "file_defines" = [2.3, 0.7],
    /// The text has its file's path, or its module's name.
    FileNamed "file_named" = [2.0, 2.0],
    /// It is a frame of a stack trace, or spans a `path:line`. Inner frames count for more.
    Frame "frame" = [3.0, 3.0],
    /// The text quotes one of its string literals, as in an error message.
    Quoted "quoted" = [3.0, 3.0],
    /// The share of the title that is such a message.
    Message "message" = [8.0, 8.0],
    /// The text has whole lines of its code.
    Pasted "pasted" = [4.0, 4.0],

    // These come from the graph.

    /// The best ten hits call it.
    Called "called" = [2.9, 2.4],
    /// The logarithm of how many files import its file.
    Imported "imported" = [1.0, 0.9],

    // These say what it is. A function in the product's own code has none but the first two.

    /// The logarithm of its length.
    Length "length" = [2.1, 1.7],
    /// The logarithm of its file's length.
    FileLength "file_length" = [0.9, -2.1],
    /// It is a class or another type.
    Type "type" = [-1.0, -2.6],
    /// It is a field, a constant, a variable or a variant.
    Value "value" = [-0.8, -2.5],
    /// It is a module, or the code of a file outside its symbols.
    TopLevel "top_level" = [-0.7, -4.4],
    /// It is test code. This and the next two fall to 0 or below if the question is about them.
    Test "test" = [-3.9, -4.3],
    /// It is a passage of a document.
    Page "page" = [-4.0, -6.0],
    /// It is an example or a benchmark, or generated, vendored or compatibility code.
    Secondary "secondary" = [-1.6, -1.9],

    // These are not fitted with the rest.

    /// How near its vector is to the question's. More weight than this makes rankings worse.
    Meaning "meaning" = [2.0, 0.0],
    /// The logarithm of its place among the hits in its file, so that one file fills no page.
    Repeat "repeat" = [-1.5, -0.3],
    /// What it lacks to be among the first ten, if the text surely points at it.
    Lift "lift" = [1.0, 1.0],
}

/// A number for each signal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signals([f32; Signal::ALL.len()]);

impl Signals {
    pub(crate) const ZERO: Self = Self([0.0; Signal::ALL.len()]);

    /// The weights for a question of this [`crate::Question::length`].
    pub fn weights(length: f32) -> Self {
        let mut weights = Self::ZERO;
        for &signal in Signal::ALL {
            let [short, long] = signal.weights();
            weights[signal] = short + (long - short) * length;
        }
        weights
    }

    pub(crate) fn weighted_sum(&self, weights: &Self) -> f32 {
        let pairs = self.0.iter().zip(&weights.0);
        pairs.map(|(value, weight)| value * weight).sum()
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}
