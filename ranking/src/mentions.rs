//! The evidence from what a question has letter for letter: names, messages and lines of code.

use graph::Result;
use graph::sqlite::Posting;

use crate::evidence::Evidence;
use crate::question::Question;
use crate::units::Units;

/// How surely the text means any one of `postings`.
fn certainty(postings: &[Posting]) -> f32 {
    (postings.len() as f32).sqrt().recip()
}

/// Notes the units that `question` names or quotes.
pub(crate) fn note_mentions(
    question: &Question<'_>,
    units: &Units<'_>,
    evidence: &mut Evidence,
) -> Result<()> {
    for (name, is_in_title) in &question.names {
        let postings = units.postings(*name)?;
        let certainty = certainty(&postings);
        for of_file in postings.chunk_by(|left, right| left.file == right.file) {
            evidence.files[of_file[0].file].definitions += certainty;
        }
        for Posting { file, unit, .. } in postings {
            let of_unit = evidence.of_unit(file, unit);
            of_unit.named = certainty;
            of_unit.is_named_in_title = *is_in_title;
        }
    }
    for member in &question.members {
        let postings = units.postings(*member)?;
        let certainty = certainty(&postings);
        for Posting { file, unit, .. } in postings {
            evidence.of_unit(file, unit).qualified = certainty;
        }
    }
    for phrase in &question.phrases {
        let postings = units.postings(*phrase)?;
        let certainty = certainty(&postings);
        for Posting { file, unit, .. } in postings {
            let of_unit = evidence.of_unit(file, unit);
            of_unit.phrases += certainty;
            of_unit.title_phrases += u32::from(question.title_phrases.contains(phrase));
        }
    }
    for line in &question.lines {
        let postings = units.postings(*line)?;
        // Tests repeat their lines so often that a shared one says next to nothing.
        let certainty = (postings.len() as f32).recip();
        for Posting { file, unit, .. } in postings {
            evidence.of_unit(file, unit).lines += certainty;
        }
    }
    Ok(())
}
