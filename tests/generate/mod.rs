//! Random C for tests. A seed always gives the same text, so a failure can be had again:
//!
//!     FIRST_SEED=100 SEEDS=500 cargo test --test random
#![allow(dead_code)] // Each test file is a crate of its own and uses only part of this.

pub mod disguises;
pub mod lanes;
pub mod loops;
pub mod mutation;
pub mod narrow;
pub mod program;
pub mod scopes;
pub mod signatures;
pub mod tangles;
pub mod values;

/// The seeds to try: `count` of them, unless the environment says otherwise.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let first = setting("FIRST_SEED").unwrap_or(1);
    first..first + setting("SEEDS").unwrap_or(count)
}

/// Each integer type, and how many bits it has.
#[rustfmt::skip]
pub const INTEGERS: [(&str, usize); 10] = [
    ("_Bool", 1),  ("char", 8),      ("signed char", 8), ("unsigned char", 8),
    ("short", 16), ("unsigned short", 16),
    ("int", 32),   ("unsigned", 32), ("long", 64),       ("unsigned long", 64),
];

pub const FLOATS: [&str; 3] = ["float", "double", "long double"];

/// The SplitMix64 generator.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.bits() % limit as u64) as usize
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
