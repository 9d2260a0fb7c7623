//! Compares two listings, line by line.
//!
//! Lines that occur once in each are almost surely the same line. The longest run of them that is
//! in the same order in both cuts the problem into small ones. This "patience" method takes about
//! linear time, where the longest common subsequence would take quadratic.
//!
//!     a b c, a c d        Kept(0, 0) Removed(1) Kept(2, 1) Added(2)

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Range;

/// What became of a line, with its index in the old listing, the new one, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Kept(usize, usize),
    Removed(usize),
    Added(usize),
}

/// A line's index in the old listing, and its index in the new one.
type Pair = (usize, usize);

pub fn diff<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Edit> {
    let mut comparison = Comparison { old, new, edits: Vec::new() };
    comparison.compare(0..old.len(), 0..new.len());
    comparison.edits
}

/// The same, but keeps the landmarks, which must be unique, unless they have changed their order.
/// When a line and a label swap places, a reader thinks that the line has moved.
pub fn diff_between_landmarks<T: Eq + Hash>(
    old: &[T],
    new: &[T],
    is_landmark: impl Fn(&T) -> bool,
) -> Vec<Edit> {
    let mut comparison = Comparison { old, new, edits: Vec::new() };
    let mut landmarks = comparison.unique_pairs(0..old.len(), 0..new.len());
    landmarks.retain(|&(index, _)| is_landmark(&old[index]));
    if !landmarks.is_sorted_by_key(|&(_, index)| index) {
        landmarks.clear();
    }
    comparison.compare_between(landmarks, 0..old.len(), 0..new.len());
    comparison.edits
}

struct Comparison<'a, T> {
    old: &'a [T],
    new: &'a [T],
    edits: Vec<Edit>,
}

/// How often a line occurs on each side, and where it last did in the new listing.
#[derive(Default)]
struct Tally {
    in_old: usize,
    in_new: usize,
    new_index: usize,
}

impl<T: Eq + Hash> Comparison<'_, T> {
    /// Adds the edits that turn one stretch into the other. Their equal ends are simply kept.
    fn compare(&mut self, mut old: Range<usize>, mut new: Range<usize>) {
        while !old.is_empty() && !new.is_empty() && self.old[old.start] == self.new[new.start] {
            self.edits.push(Edit::Kept(old.start, new.start));
            old.start += 1;
            new.start += 1;
        }
        let mut tail = 0;
        while !old.is_empty() && !new.is_empty() && self.old[old.end - 1] == self.new[new.end - 1] {
            old.end -= 1;
            new.end -= 1;
            tail += 1;
        }
        self.cut_at_anchors(old.clone(), new.clone());
        for line in 0..tail {
            self.edits.push(Edit::Kept(old.end + line, new.end + line));
        }
    }

    fn cut_at_anchors(&mut self, old: Range<usize>, new: Range<usize>) {
        let pairs = self.unique_pairs(old.clone(), new.clone());
        if pairs.is_empty() {
            self.edits.extend(old.map(Edit::Removed));
            self.edits.extend(new.map(Edit::Added));
            return;
        }
        self.compare_between(longest_rising(&pairs), old, new);
    }

    /// Keeps the anchors, and compares the stretches that they leave.
    fn compare_between(
        &mut self,
        anchors: Vec<Pair>,
        mut old: Range<usize>,
        mut new: Range<usize>,
    ) {
        for (old_anchor, new_anchor) in anchors {
            self.compare(old.start..old_anchor, new.start..new_anchor);
            self.edits.push(Edit::Kept(old_anchor, new_anchor));
            old.start = old_anchor + 1;
            new.start = new_anchor + 1;
        }
        self.compare(old, new);
    }

    /// Where each line that occurs once on each side is, in the old order.
    fn unique_pairs(&self, old: Range<usize>, new: Range<usize>) -> Vec<Pair> {
        let mut tallies: HashMap<&T, Tally> = HashMap::new();
        for line in &self.old[old.clone()] {
            tallies.entry(line).or_default().in_old += 1;
        }
        for index in new {
            let tally = tallies.entry(&self.new[index]).or_default();
            tally.in_new += 1;
            tally.new_index = index;
        }
        let mut pairs = Vec::new();
        for index in old {
            let tally = &tallies[&self.old[index]];
            if tally.in_old == 1 && tally.in_new == 1 {
                pairs.push((index, tally.new_index));
            }
        }
        pairs
    }
}

/// The longest selection of `pairs` whose second members rise.
fn longest_rising(pairs: &[Pair]) -> Vec<Pair> {
    // For each length, the last pair of the run that ends lowest.
    let mut ends: Vec<usize> = Vec::new();
    // For each pair, the one before it in its run.
    let mut before = Vec::new();
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let mut run = Vec::new();
    let mut next = ends.last().copied();
    while let Some(index) = next {
        run.push(pairs[index]);
        next = before[index];
    }
    run.reverse();
    run
}

#[test]
fn a_moved_line_is_removed_and_added() {
    use Edit::{Added, Kept, Removed};
    let edits = diff(&["x", "a", "b", "c", "x"], &["x", "b", "c", "a", "x"]);
    assert_eq!(edits, [Kept(0, 0), Removed(1), Kept(2, 1), Kept(3, 2), Added(3), Kept(4, 4)]);
}

#[test]
fn lines_move_past_a_landmark_unless_landmarks_move_too() {
    use Edit::{Added, Kept, Removed};
    let edits = |old: &[u8], new: &[u8]| diff_between_landmarks(old, new, u8::is_ascii_uppercase);
    assert_eq!(edits(b"Lab", b"abL"), [Added(0), Added(1), Kept(0, 2), Removed(1), Removed(2)]);
    assert_eq!(edits(b"LabcM", b"MLabc"), diff(b"LabcM", b"MLabc"));
}
