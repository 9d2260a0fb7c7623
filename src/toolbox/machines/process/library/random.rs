//! `rand`, with glibc's generator, so that a program gets the same numbers here as when compiled.
//!
//!     r[i] = r[i - 31] + r[i - 3]        and the result is r[i] without its lowest bit

use super::Family;
use std::collections::VecDeque;

const LONG_LAG: usize = 31;
const SHORT_LAG: usize = 3;
/// Each of the first numbers is the one before it times this, modulo 2^31 - 1.
const SEED_FACTOR: i64 = 16807;
/// How many results are thrown away at the start.
const WARM_UP: usize = 10 * LONG_LAG;

pub const FUNCTIONS: Family = &[
    ("rand random", |m| {
        let random = m.library.random.get_or_insert_with(|| Random::new(1));
        Ok(random.next())
    }),
    ("srand srandom", |m| {
        m.library.random = Some(Random::new(m.int(0)));
        Ok(0)
    }),
];

pub struct Random {
    /// The last `LONG_LAG` numbers, the oldest first.
    recent: VecDeque<i32>,
}

impl Random {
    fn new(seed: i32) -> Random {
        let mut recent = VecDeque::new();
        let mut number = if seed == 0 { 1 } else { seed };
        for _ in 0..LONG_LAG {
            recent.push_back(number);
            number = (SEED_FACTOR * i64::from(number)).rem_euclid(i32::MAX.into()) as i32;
        }
        recent.rotate_left(SHORT_LAG);
        let mut random = Random { recent };
        for _ in 0..WARM_UP {
            random.next();
        }
        random
    }

    fn next(&mut self) -> i64 {
        let sum = self.recent[0].wrapping_add(self.recent[LONG_LAG - SHORT_LAG]);
        self.recent.pop_front();
        self.recent.push_back(sum);
        (sum as u32 >> 1).into()
    }
}
