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

pub fn diff<T: Eq + Hash>(old: &[T], new: &[T]) -> Vec<Edit> {
    let mut edits = Vec::new();
    compare([old, new], 0..old.len(), 0..new.len(), &mut edits);
    edits
}

fn compare<T: Eq + Hash>(
    both: [&[T]; 2],
    mut old: Range<usize>,
    mut new: Range<usize>,
    out: &mut Vec<Edit>,
) {
    let is_same = |&(i, j): &(usize, usize)| both[0][i] == both[1][j];
    let kept = |(i, j)| Edit::Kept(i, j);
    let head = old.clone().zip(new.clone()).take_while(is_same).count();
    out.extend(old.clone().zip(new.clone()).take(head).map(kept));
    (old.start, new.start) = (old.start + head, new.start + head);
    let tail = old.clone().rev().zip(new.clone().rev()).take_while(is_same).count();
    (old.end, new.end) = (old.end - tail, new.end - tail);
    let anchors = longest_rising(&unique_pairs(both, old.clone(), new.clone()));
    for &(i, j) in &anchors {
        compare(both, old.start..i, new.start..j, out);
        out.push(Edit::Kept(i, j));
        (old.start, new.start) = (i + 1, j + 1);
    }
    if anchors.is_empty() {
        out.extend(old.clone().map(Edit::Removed).chain(new.clone().map(Edit::Added)));
    } else {
        compare(both, old.clone(), new.clone(), out);
    }
    out.extend((old.end..).zip(new.end..).take(tail).map(kept));
}

/// Where each line that occurs once on each side is, in the old order.
fn unique_pairs<T: Eq + Hash>(
    both: [&[T]; 2],
    old: Range<usize>,
    new: Range<usize>,
) -> Vec<(usize, usize)> {
    let mut seen: HashMap<&T, ([usize; 2], usize)> = HashMap::new();
    for (side, at) in old.clone().map(|i| (0, i)).chain(new.map(|j| (1, j))) {
        let (counts, latest) = seen.entry(&both[side][at]).or_default();
        counts[side] += 1;
        *latest = at;
    }
    old.filter_map(|i| if let ([1, 1], j) = seen[&both[0][i]] { Some((i, j)) } else { None })
        .collect()
}

/// The longest selection of `pairs` whose second members rise.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    // For each length, the run that ends lowest; and for each pair, the one before it in its run.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (index, pair) in pairs.iter().enumerate() {
        let length = ends.partition_point(|&end| pairs[end].1 < pair.1);
        before.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = index,
            None => ends.push(index),
        }
    }
    let backwards = std::iter::successors(ends.last().copied(), |&index| before[index]);
    let mut run: Vec<_> = backwards.map(|index| pairs[index]).collect();
    run.reverse();
    run
}

#[test]
fn a_moved_line_is_removed_and_added() {
    use Edit::*;
    let edits = diff(&["x", "a", "b", "c", "x"], &["x", "b", "c", "a", "x"]);
    assert_eq!(edits, [Kept(0, 0), Removed(1), Kept(2, 1), Kept(3, 2), Added(3), Kept(4, 4)]);
}
