//! Finds the values that are live in a stretch of code, without looking at all the others.
//!
//! The ranges are sorted by their starts, and searched by halves. The middle one of each part notes
//! the latest end in that part, so a part that is over before the stretch begins is passed by.
//!
//!     ranges        0..2   1..3   2..9   4..5   6..8   7..8   8..9
//!                                          9
//!     latest ends            9                           9
//!                     2             9             8             9

use crate::liveness::Range;

pub struct Overlaps {
    entries: Vec<Entry>,
}

struct Entry {
    range: Range,
    reg: usize,
    /// Of all the ranges in the part whose middle this is.
    latest_end: u32,
}

impl Overlaps {
    pub fn new(ranges: impl Iterator<Item = (usize, Range)>) -> Overlaps {
        let entry = |(reg, range)| Entry { range, reg, latest_end: 0 };
        let mut entries: Vec<Entry> = ranges.map(entry).collect();
        entries.sort_by_key(|entry| entry.range.start);
        note_ends(&mut entries);
        Overlaps { entries }
    }

    /// The values with a range that overlaps one of these, each once.
    pub fn meeting(&self, ranges: &[Range]) -> Vec<usize> {
        let mut found = Vec::new();
        search(&self.entries, ranges, &mut found);
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// Returns the latest end of all.
fn note_ends(part: &mut [Entry]) -> u32 {
    let (before, rest) = part.split_at_mut(part.len() / 2);
    let Some((middle, after)) = rest.split_first_mut() else { return 0 };
    middle.latest_end = middle.range.end.max(note_ends(before)).max(note_ends(after));
    middle.latest_end
}

fn search(part: &[Entry], ranges: &[Range], found: &mut Vec<usize>) {
    let (before, rest) = part.split_at(part.len() / 2);
    let Some((middle, after)) = rest.split_first() else { return };
    if !meets(ranges, Range { start: part[0].range.start, end: middle.latest_end }) {
        return;
    }
    if meets(ranges, middle.range) {
        found.push(middle.reg);
    }
    search(before, ranges, found);
    search(after, ranges, found);
}

/// Whether `range` overlaps any of `ranges`, which are in order.
pub fn meets(ranges: &[Range], range: Range) -> bool {
    let next = ranges.get(ranges.partition_point(|each| each.end <= range.start));
    next.is_some_and(|next| next.start < range.end)
}

#[test]
fn the_search_finds_what_a_look_at_each_range_does() {
    let range = |n: u32| Range { start: n * 7 % 50, end: n * 7 % 50 + 1 + n * n % 13 };
    let ranges: Vec<Range> = (0..40).map(range).collect();
    let overlaps = Overlaps::new(ranges.iter().copied().enumerate());
    for start in 0..64 {
        let wanted = [Range { start, end: start + 1 }, Range { start: start + 9, end: start + 12 }];
        let plain: Vec<usize> = (0..40).filter(|&reg| meets(&wanted, ranges[reg])).collect();
        assert_eq!(overlaps.meeting(&wanted), plain);
    }
}
