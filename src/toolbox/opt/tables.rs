//! Jump tables: a switch whose cases lie close together looks up where to go, in one step.

use crate::ir::*;

/// With fewer cases than this, comparing is as quick.
const FEWEST_CASES: usize = 5;
/// How many entries a table may have for each case.
const MOST_ENTRIES: u64 = 12;

/// Marks the dense cases of each switch, giving up outliers until the rest are dense.
pub fn choose(f: &mut Function) {
    for switch in &mut f.switches {
        let (ranges, mut dense) = (&switch.ranges, 0..switch.ranges.len());
        let gap = |from: usize, to: usize| ranges[to].1.abs_diff(ranges[from].0);
        while dense.len() >= FEWEST_CASES && !are_close(&ranges[dense.clone()]) {
            if gap(dense.start, dense.start + 1) > gap(dense.end - 2, dense.end - 1) {
                dense.start += 1
            } else {
                dense.end -= 1
            }
        }
        let is_worthwhile = dense.len() >= ranges.len() / 2 && fit(&ranges[dense.clone()]);
        switch.dense = if is_worthwhile { dense } else { 0..0 };
    }
}

/// Whether a table can hold these cases.
pub fn fit(cases: &[(i64, i64)]) -> bool {
    cases.len() >= FEWEST_CASES && are_close(cases) && cases[0].0.unsigned_abs() < 1 << 31
}

fn are_close(cases: &[(i64, i64)]) -> bool {
    cases[cases.len() - 1].1.abs_diff(cases[0].0) < MOST_ENTRIES * cases.len() as u64
}
