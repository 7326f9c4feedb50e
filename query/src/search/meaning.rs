//! The vectors nearest to a question, and how much they say.

use graph::sqlite::{Nearest, VectorIndex};
use graph::{NodeId, Vector};
use heal::Session;
use ranking::{Nearby, Question};
use staleness::Class;

use super::filter::Filter;
use super::probe;
use crate::failure::{Result, not_ready};
use crate::options::SearchMode;
use crate::unavailable::Unavailable;

/// How many of the nearest vectors count. It is fixed, so that pages agree with each other.
pub(super) const POOL: usize = 200;

/// The vectors nearest to `question`, unless the search does without vectors.
pub(super) fn nearest_to(
    session: &Session<'_>,
    question: &Question<'_>,
    mode: SearchMode,
    filter: &Filter<'_>,
) -> Result<Option<Nearest>> {
    if mode == SearchMode::Lexical {
        return Ok(None);
    }
    match index_and_probe(session, question.gist()) {
        Ok((index, probe)) => Ok(Some(filter.nearest(index, &probe, POOL)?)),
        Err(why) if mode == SearchMode::Vector => Err(why.into()),
        Err(Unavailable { reason, hint, .. }) => {
            session.leave_out(Class::Embedding);
            session.warn(format!("this search is lexical only: {reason}; {hint}"));
            Ok(None)
        }
    }
}

/// The stored vectors and that of `text`, or why they can't be had.
fn index_and_probe<'s>(
    session: &'s Session<'_>,
    text: &str,
) -> std::result::Result<(&'s VectorIndex, Vector), Unavailable> {
    let embedding = session.embedding();
    let Some(index) = &embedding.view else {
        return Err(not_ready(Class::Embedding, &embedding.freshness));
    };
    Ok((index, probe::embed(session, text)?))
}

/// How far `cosine` lies above `floor`, as a share of the room that the model leaves above its mean.
fn height(cosine: f32, floor: f32, nearest: &Nearest) -> f32 {
    let room = (1.0 - nearest.mean).max(f32::EPSILON);
    ((cosine - floor) / room).clamp(0.0, 1.0)
}

/// How far the nearest vector stands out from the rest, from 0 to 1.
pub(super) fn contrast_of(nearest: &Nearest) -> f32 {
    let best = nearest.neighbours.first();
    best.map_or(0.0, |best| height(best.cosine, nearest.mean, nearest))
}

/// The neighbours as a signal. It measures how far each stands out and not its rank, so a model
/// that can't tell the code apart leaves the ranking as it is.
pub(super) fn nearby(nearest: &Nearest) -> Vec<Nearby> {
    let last = nearest.neighbours.last();
    let floor = last.map_or(0.0, |last| last.cosine).max(nearest.mean);
    let mut nearby = Vec::new();
    for neighbour in &nearest.neighbours {
        nearby.push(Nearby {
            node: NodeId::new(neighbour.path.clone(), neighbour.id.clone()),
            nearness: height(neighbour.cosine, floor, nearest),
        });
    }
    nearby
}
