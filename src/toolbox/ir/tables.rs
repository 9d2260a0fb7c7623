//! Which cases of a switch may share a jump table.

/// With fewer cases than this, comparing is as quick.
pub const FEWEST_CASES: usize = 5;
/// How many entries a table may have for each case.
const MOST_ENTRIES: u64 = 12;

/// Whether a table can hold these cases.
pub fn fit(cases: &[(i64, i64)]) -> bool {
    cases.len() >= FEWEST_CASES && are_close(cases) && cases[0].0.unsigned_abs() < 1 << 31
}

pub fn are_close(cases: &[(i64, i64)]) -> bool {
    cases[cases.len() - 1].1.abs_diff(cases[0].0) < MOST_ENTRIES * cases.len() as u64
}
