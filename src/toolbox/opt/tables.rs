//! Jump tables: a switch whose cases lie close together looks up where to go, in one step.

use crate::ir::*;
use crate::toolbox::ir::tables::{FEWEST_CASES, are_close, fit};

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
