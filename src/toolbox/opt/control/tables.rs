//! Jump tables: a switch whose cases lie close together looks up where to go, in one step.
//!
//!     if x == 3 goto L3           if x - 3 > 4 goto Ldefault      (unsigned)
//!     if x == 4 goto L4           goto table[x - 3]
//!     ...
//!     if x == 7 goto L7

use crate::ir::Function;
use crate::toolbox::ir::tables::{FEWEST_CASES, are_close, fit};

/// Marks the dense cases of each switch, giving up outliers until the rest are dense.
pub fn choose(f: &mut Function) {
    for switch in &mut f.switches {
        let ranges = &switch.ranges;
        let mut dense = 0..ranges.len();
        let gap = |from: usize, to: usize| ranges[to].1.abs_diff(ranges[from].0);
        while dense.len() >= FEWEST_CASES && !are_close(&ranges[dense.clone()]) {
            let first_gap = gap(dense.start, dense.start + 1);
            let last_gap = gap(dense.end - 2, dense.end - 1);
            if first_gap > last_gap {
                dense.start += 1;
            } else {
                dense.end -= 1;
            }
        }
        let is_worthwhile = dense.len() >= ranges.len() / 2 && fit(&ranges[dense.clone()]);
        switch.dense = if is_worthwhile { dense } else { 0..0 };
    }
}
