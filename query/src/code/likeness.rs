//! How alike two names are, cheaply enough to ask it of every name in a large repository.

use graph::Name;

pub(super) const MOST_SUGGESTIONS: usize = 5;
const LEAST_LIKENESS: f64 = 0.6;

/// `text` in lower case, in a `buffer` that serves many calls.
pub(crate) fn lower_case<'a>(text: &str, buffer: &'a mut String) -> &'a str {
    if text.is_ascii() {
        text.clone_into(buffer);
        buffer.make_ascii_lowercase();
    } else {
        *buffer = text.to_lowercase();
    }
    buffer
}

/// The two halves of `name`, of which one wrong letter leaves one intact. A short name stays whole,
/// because its halves would stand in most names.
pub(super) fn intact_pieces(name: &str) -> Vec<&str> {
    const SHORTEST_HALF: usize = 4;
    let (first, second) = name.split_at(name.floor_char_boundary(name.len() / 2));
    if first.len() < SHORTEST_HALF {
        return vec![name];
    }
    vec![first, second]
}

/// Which characters `text` has, roughly.
fn character_set(text: &str) -> u64 {
    text.chars()
        .fold(0, |set, one| set | 1 << (u32::from(one) % 64))
}

pub(super) struct Likeness {
    wanted: String,
    characters: u64,
    buffer: String,
}

impl Likeness {
    pub fn to(wanted: &str) -> Self {
        let wanted = wanted.to_lowercase();
        Self {
            characters: character_set(&wanted),
            wanted,
            buffer: String::new(),
        }
    }

    /// Up to 1, if `candidate` is alike enough to suggest.
    pub fn of(&mut self, candidate: &str) -> Option<f64> {
        let wanted = &self.wanted;
        let candidate = lower_case(candidate, &mut self.buffer);
        let longer_length = wanted.len().max(candidate.len()).max(1) as f64;
        let length_ratio = wanted.len().min(candidate.len()) as f64 / longer_length;
        if candidate.contains(wanted) {
            return Some(LEAST_LIKENESS + (1.0 - LEAST_LIKENESS) * length_ratio);
        }
        if length_ratio < LEAST_LIKENESS {
            return None;
        }
        let score_after = |edits: usize| 1.0 - edits as f64 / longer_length;
        // Each character that only one of them has takes an edit, which rules out most at once.
        let other_characters = character_set(candidate);
        let lacking = (self.characters & !other_characters).count_ones();
        let extra = (other_characters & !self.characters).count_ones();
        if score_after(lacking.max(extra) as usize) < LEAST_LIKENESS {
            return None;
        }
        let score = score_after(strsim::osa_distance(wanted, candidate));
        (score >= LEAST_LIKENESS).then_some(score)
    }
}

/// The candidates whose `part` is most like `wanted`, best first.
pub(crate) fn most_alike<'a>(
    wanted: &str,
    candidates: impl Iterator<Item = &'a Name>,
    part: impl Fn(&str) -> &str,
) -> Vec<String> {
    let mut likeness = Likeness::to(wanted);
    let scored = candidates.filter_map(|one| Some((likeness.of(part(one))?, one)));
    let mut alike = Vec::from_iter(scored);
    alike.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    let best = alike.iter().take(MOST_SUGGESTIONS);
    best.map(|(_, name)| name.to_string()).collect()
}
