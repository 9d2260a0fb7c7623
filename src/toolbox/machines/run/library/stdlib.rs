//! The rest of `stdlib.h`: sorting, searching, random numbers and a little arithmetic.
//!
//!     qsort(a, 3, 4, compare)        runs the program's `compare` on &a[1] and &a[2], ...

use super::{super::numbers::binary, *};
use crate::arith::{BinOp, Width};
use std::collections::VecDeque;

pub const FUNCTIONS: Family = &[
    ("abs", |m| Ok(m.int(0).wrapping_abs().into())),
    ("labs llabs imaxabs", |m| Ok(m.word(0).wrapping_abs())),
    ("div", |m| divide(m, Width::I32).map(|[quot, rem]| rem << 32 | quot & 0xffff_ffff)),
    ("ldiv lldiv", |m| {
        let [quot, rem] = divide(m, Width::I64)?;
        m.places[RDX.0 as usize] = rem as u128;
        Ok(quot)
    }),
    ("rand random", |m| Ok(m.library.random.get_or_insert_with(|| Random::new(1)).next())),
    ("srand srandom", |m| {
        m.library.random = Some(Random::new(m.int(0)));
        Ok(0)
    }),
    ("qsort", qsort),
    ("bsearch", bsearch),
];

fn divide(m: &Machine, width: Width) -> Result<[i64; 2]> {
    let result = |op| binary(op, width, m.word(0) as u128, m.word(1) as u128);
    Ok([result(BinOp::Div)? as i64, result(BinOp::Rem)? as i64])
}

/// glibc's generator: each number is the sum of those 3 and 31 places before it.
pub struct Random(VecDeque<i32>);

impl Random {
    fn new(seed: i32) -> Random {
        let step = |&last: &i32| Some((16807 * i64::from(last)).rem_euclid(i32::MAX.into()) as i32);
        let first = std::iter::successors(Some(if seed == 0 { 1 } else { seed }), step);
        let mut random = Random(first.take(31).collect());
        random.0.rotate_left(3);
        (0..310).for_each(|_| _ = random.next());
        random
    }

    fn next(&mut self) -> i64 {
        let sum = self.0[0].wrapping_add(self.0[28]);
        self.0.pop_front();
        self.0.push_back(sum);
        (sum as u32 >> 1).into()
    }
}

/// Sorts the elements' addresses, and moves the elements themselves only at the end.
fn qsort(m: &mut Machine) -> Result<i64> {
    let (first, count, size) = (m.word(0), m.size(1), m.size(2));
    let compare = m.function_at(m.word(3))?;
    let bytes = m.memory.write(first, count.saturating_mul(size))?.len();
    let addresses: Vec<i64> = (first..first + bytes as i64).step_by(size.max(1)).collect();
    let mut sorted = Vec::new();
    for address in merge_sort(m, compare, &addresses)? {
        sorted.extend(m.memory.read(address, size)?);
    }
    m.memory.put(first, &sorted).map(|()| 0)
}

/// Rust's own sort may panic if the program's comparison contradicts itself.
fn merge_sort(m: &mut Machine, compare: GlobalId, items: &[i64]) -> Result<Vec<i64>> {
    if items.len() < 2 {
        return Ok(items.into());
    }
    let (left, right) = items.split_at(items.len() / 2);
    let (left, right) = (merge_sort(m, compare, left)?, merge_sort(m, compare, right)?);
    let (mut left, mut right, mut merged) = (&left[..], &right[..], Vec::new());
    while let (&[a, ..], &[b, ..]) = (left, right) {
        let lesser =
            if m.call_back(compare, &[a, b])? as i32 <= 0 { &mut left } else { &mut right };
        merged.extend(lesser.split_off_first());
    }
    Ok([&merged, left, right].concat())
}

fn bsearch(m: &mut Machine) -> Result<i64> {
    let (key, first, size, compare) = (m.word(0), m.word(1), m.word(3), m.function_at(m.word(4))?);
    let (mut low, mut high) = (0, m.word(2));
    while low < high {
        let middle = low.midpoint(high);
        let element = first.wrapping_add(middle.wrapping_mul(size));
        match m.call_back(compare, &[key, element])? as i32 {
            0 => return Ok(element),
            ..0 => high = middle,
            1.. => low = middle + 1,
        }
    }
    Ok(0)
}
