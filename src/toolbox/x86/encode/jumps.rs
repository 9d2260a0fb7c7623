//! Which jumps can be short.
//!
//!     jne .L1        75 10                  reaches 128 bytes back, and 127 on
//!     jne .L2        0f 85 90 00 00 00      reaches anywhere
//!
//! A jump that grows can push another's target out of reach. So all start short, and only those
//! grow that must, until none is left. A short jump is near all that it crosses, so each growth
//! concerns a few neighbours only, and the time is in step with the number of jumps.

pub const SHORT_BYTES: u32 = 2;

/// No short jump crosses a byte that is further than this from its start.
const REACH: u32 = 128 + SHORT_BYTES;

/// A jump within a function. Its places are those from before any jump grew.
pub struct Jump {
    pub at: u32,
    pub target: u32,
    /// How many more bytes its long form has.
    pub growth: u32,
}

impl Jump {
    fn crosses(&self, place: u32) -> bool {
        (self.at < place && place < self.target) || (self.target <= place && place < self.at)
    }

    /// Whether the short form will do, when the code that it crosses has grown so much.
    fn reaches(&self, grown: u32) -> bool {
        let end = self.at + SHORT_BYTES;
        if self.target >= end {
            self.target - end + grown <= 127
        } else {
            end - self.target + grown <= 128
        }
    }
}

/// For each of `jumps`, which are in the order of the code, whether it has to be long.
pub fn find_long(jumps: &[Jump]) -> Vec<bool> {
    let mut is_long: Vec<bool> = jumps.iter().map(|jump| !jump.reaches(0)).collect();
    let mut growing: Vec<usize> = (0..jumps.len()).filter(|&index| is_long[index]).collect();
    let mut grown = vec![0; jumps.len()];
    while let Some(index) = growing.pop() {
        let Jump { at, growth, .. } = jumps[index];
        let is_near = |&other: &usize| jumps[other].at.abs_diff(at) <= REACH;
        let before = (0..index).rev().take_while(is_near);
        let after = (index + 1..jumps.len()).take_while(is_near);
        for other in before.chain(after) {
            if is_long[other] || !jumps[other].crosses(at) {
                continue;
            }
            grown[other] += growth;
            if !jumps[other].reaches(grown[other]) {
                is_long[other] = true;
                growing.push(other);
            }
        }
    }
    is_long
}

#[test]
fn one_growth_can_bring_on_all_the_others() {
    // Each jump crosses the next, and only just reaches. The last one decides.
    let chain = |last_distance: u32| {
        let jump = |index: u32| Jump { at: 100 * index, target: 100 * index + 129, growth: 3 };
        let mut jumps: Vec<Jump> = (0..100_000).map(jump).collect();
        jumps[99_999].target += last_distance - 127;
        find_long(&jumps)
    };
    assert!(!chain(127).contains(&true));
    assert!(!chain(128).contains(&false));
}
