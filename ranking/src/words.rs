//! BM25: the evidence from the words of a question, field by field.

use graph::Result;
use graph::sqlite::{Catalog, Posting};
use graph::terms::Field;

use crate::evidence::{Bm25, Evidence};
use crate::question::{Question, Word};
use crate::units::Units;

/// BM25's `k1`: how soon more occurrences of a word stop counting.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a longer text dilutes them.
const DILUTION: f32 = 0.5;
/// Two words that stand together may be one name by chance.
const JOINED_SHARE: f32 = 0.5;

/// The lengths that BM25 compares with. They are sums of whole numbers, so their order can't matter.
struct MeanLengths {
    /// For each field, among the units that have it.
    fields: [f32; Field::OF_UNITS.len()],
    file: f32,
}

impl MeanLengths {
    fn of(units: &Units<'_>) -> Self {
        let mut sums = [0_u64; Field::OF_UNITS.len()];
        let mut counts = [0_u64; Field::OF_UNITS.len()];
        for shape in &units.catalog.units {
            for field in Field::OF_UNITS {
                sums[field as usize] += u64::from(shape.length(field));
                counts[field as usize] += u64::from(shape.length(field) > 0);
            }
        }
        let mean = |sum: u64, count: u64| sum.max(1) as f32 / count.max(1) as f32;
        let file_lengths = &units.file_lengths;
        Self {
            fields: Field::OF_UNITS.map(|field| mean(sums[field as usize], counts[field as usize])),
            file: mean(file_lengths.iter().sum(), file_lengths.len() as u64),
        }
    }
}

/// What one word is worth in each place, by how rare it is there.
struct WordWeights {
    fields: [Bm25; Field::COUNT],
    file: Bm25,
    /// Its part of the title, for [`crate::Signal::Coverage`].
    coverage: f32,
}

impl WordWeights {
    fn of(word: Word, postings: &[Posting], catalog: &Catalog) -> Self {
        let mut having = [0; Field::COUNT];
        for posting in postings {
            having[posting.field as usize] += 1;
        }
        let mut fields = having.map(|count| weight(word, count, catalog.units.len()));
        let folders = having[Field::Folder as usize];
        fields[Field::Folder as usize] = weight(word, folders, catalog.files.len());
        let file = weight(word, by_file(postings).count(), catalog.files.len());
        Self {
            fields,
            file,
            coverage: if word.is_joined { 0.0 } else { file.title },
        }
    }
}

/// The weight of `word`, which `having` of `all` texts have.
fn weight(word: Word, having: usize, all: usize) -> Bm25 {
    let lacking = all.saturating_sub(having);
    let rarity = ((lacking as f32 + 0.5) / (having as f32 + 0.5)).ln_1p();
    let mut once = rarity;
    let mut whole = rarity * (1.0 + (word.count as f32).ln());
    if word.is_joined {
        once = rarity * JOINED_SHARE;
        whole = once;
    }
    Bm25 {
        whole,
        title: if word.is_in_title { once } else { 0.0 },
    }
}

/// The share of a word's weight that `count` occurrences earn, in a text of this relative length.
fn saturated(count: u32, relative_length: f32) -> f32 {
    let count = count as f32;
    count / (count + SATURATION * (1.0 - DILUTION + DILUTION * relative_length))
}

fn by_file(postings: &[Posting]) -> impl Iterator<Item = &[Posting]> {
    postings.chunk_by(|left, right| left.file == right.file)
}

/// Notes the units and files that have words of `question`.
pub(crate) fn note_words(
    question: &Question<'_>,
    units: &Units<'_>,
    evidence: &mut Evidence,
) -> Result<()> {
    let means = MeanLengths::of(units);
    for (term, word) in &question.words {
        let postings = units.postings(*term)?;
        let weights = WordWeights::of(*word, &postings, units.catalog);
        evidence.title_rarity += weights.coverage;
        for of_file in by_file(&postings) {
            note_file(of_file, &weights, &means, units, evidence);
        }
    }
    Ok(())
}

/// Notes the `postings` of one word in one file.
fn note_file(
    postings: &[Posting],
    weights: &WordWeights,
    means: &MeanLengths,
    units: &Units<'_>,
    evidence: &mut Evidence,
) {
    let file = postings[0].file;
    let mut count_in_text = 0;
    let mut last_unit = None;
    for posting in postings {
        let field = posting.field;
        let weight = weights.fields[field as usize];
        match field {
            Field::FileName => evidence.files[file].name_terms += posting.count,
            Field::Folder => evidence.files[file].folder.add(weight, 1.0),
            Field::Name | Field::Owner | Field::Doc | Field::Body => {
                let length = units.catalog.units[posting.unit].length(field) as f32;
                let share = saturated(posting.count, length / means.fields[field as usize]);
                let of_unit = evidence.of_unit(file, posting.unit);
                of_unit.fields[field as usize].add(weight, share);
                if last_unit != Some(posting.unit) {
                    of_unit.covered += weights.coverage;
                }
                last_unit = Some(posting.unit);
                if field == Field::Name {
                    of_unit.name_terms += posting.count;
                }
                if matches!(field, Field::Doc | Field::Body) {
                    count_in_text += posting.count;
                }
            }
        }
    }
    let share = saturated(count_in_text, units.file_lengths[file] as f32 / means.file);
    evidence.files[file].text.add(weights.file, share);
}
