//! The way of an arrow through rows of boxes. One that ran behind a box would seem to end there.

use super::shapes::{Place, Point, curve, curve_on, rounded};

/// How far from the middle of a box an arrow may leave or arrive.
const MOST_LEAN: f64 = 56.0;

/// The boxes of one row, from the left.
pub(super) struct Row(pub Vec<Place>);

impl Row {
    /// The nearest place to `wanted` at which a line can cross the row.
    fn passage(&self, wanted: f64, gap: f64) -> f64 {
        for place in &self.0 {
            let left = place.x - gap / 2.0;
            let right = place.x + place.width + gap / 2.0;
            if (left..right).contains(&wanted) {
                return if wanted < place.middle() { left } else { right };
            }
        }
        wanted
    }
}

/// The path from one box to another, where the boxes of `rows` stand `gap` apart.
pub(super) fn path(from: Place, to: Place, rows: &[Row], gap: f64) -> String {
    if from.y == to.y {
        let start = from.middle();
        let end = to.middle();
        let foot = from.y + from.height;
        return curve([
            (start, foot),
            (start, foot + gap),
            (end, foot + gap),
            (end, foot),
        ]);
    }
    let points = if from.y < to.y {
        points_down(from, to, rows, gap)
    } else {
        points_down(to, from, rows, gap).into_iter().rev().collect()
    };
    let mut path = String::new();
    for pair in points.chunks_exact(2) {
        let start = pair[0];
        let end = pair[1];
        let halfway = f64::midpoint(start.1, end.1);
        let verb = if path.is_empty() { 'M' } else { 'L' };
        path += &format!("{verb}{} {}", rounded(start.0), rounded(start.1));
        path += &curve_on([(start.0, halfway), (end.0, halfway), end]);
    }
    path
}

/// Where the arrow leaves, where it enters and leaves each row between, and where it arrives.
fn points_down(upper: Place, lower: Place, rows: &[Row], gap: f64) -> Vec<Point> {
    let mut crossings = Vec::new();
    for row in rows {
        let Some(first) = row
            .0
            .first()
            .filter(|one| upper.y < one.y && one.y < lower.y)
        else {
            continue;
        };
        // An arrow that keeps to its lane for as long as it can has the fewest bends.
        let wanted = match crossings.last() {
            Some((lane, _)) => *lane,
            None => f64::midpoint(upper.middle(), lower.middle()),
        };
        let lane = row.passage(wanted, gap);
        crossings.push((lane, first.y));
        crossings.push((lane, first.y + first.height));
    }
    // Arrows leave and arrive on the side that they go to, so that they don't pile up.
    let facing = |place: Place, x: f64| {
        place.middle() + ((x - place.middle()) / 4.0).clamp(-MOST_LEAN, MOST_LEAN)
    };
    let next = crossings.first().map_or(lower.middle(), |point| point.0);
    let last = crossings.last().map_or(upper.middle(), |point| point.0);
    let mut points = vec![(facing(upper, next), upper.y + upper.height)];
    points.extend(crossings);
    points.push((facing(lower, last), lower.y));
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_goes_round_a_box_in_its_way() {
        let at = |y: f64| Place {
            x: 100.0,
            y,
            width: 100.0,
            height: 50.0,
        };
        let rows = [0.0, 100.0, 200.0].map(|y| Row(vec![at(y)]));
        assert_eq!(
            points_down(at(0.0), at(200.0), &rows, 20.0),
            [
                (165.0, 50.0),
                (210.0, 100.0),
                (210.0, 150.0),
                (165.0, 200.0)
            ]
        );
    }
}
