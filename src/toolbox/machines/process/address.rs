//! What the interpreter's addresses look like. They have 47 bits, as Linux's do.
//!
//! Each object has a window of addresses to itself and lies in its middle. So a pointer is an
//! ordinary number, yet one that strays still says which object it came from. There are two zones,
//! since 47 bits do not allow windows that are both wide and many:
//!
//!     large objects    0 | number: 14                 | within the window: 32
//!     small objects    1 | generation: 3 | number: 23 | within the window: 20
//!
//! A number is used again after its object has died, and the generation tells the two apart.
//!
//! Assembly may keep a global's address in 32 bits. Such objects are low: they lie one after another
//! in the null pointer's window, with gaps between them, and a table says whose each granule is.

use std::ops::Range;

pub const BITS: u32 = 47;
const ZONE_SHIFT: u32 = BITS - 1;
const GENERATION_SHIFT: u32 = 43;
const GENERATIONS: i64 = 7 << GENERATION_SHIFT;

/// Zone 0 starts with the null pointer's window.
pub const LARGE: usize = 0;
pub const SMALL: usize = 1;

pub const LOW: usize = 2;

/// Where Linux loads a program that cannot be moved, and where 32 bits with a sign end.
pub const LOW_ADDRESSES: Range<u64> = 0x40_0000..1 << 31;
pub const GRANULE: u64 = 256;

// Each of these has an entry for the large and the small zone.
const WINDOW_BITS: [u32; 2] = [32, 20];
pub const MOST_OBJECTS: [usize; 2] = [1 << 14, 1 << 23];
pub const SIZE_LIMIT: [u64; 2] = [1 << 31, 1 << 18];

const PAGE: i64 = 4096;

#[inline]
pub fn zone(address: i64) -> usize {
    (address >> ZONE_SHIFT) as usize % 2
}

#[inline]
pub fn number_in(zone: usize, address: i64) -> usize {
    (address >> WINDOW_BITS[zone]) as usize & (MOST_OBJECTS[zone] - 1)
}

/// Where the first object with this number starts.
pub fn first_start(zone: usize, number: usize) -> i64 {
    let window = ((zone as i64) << ZONE_SHIFT) + ((number as i64) << WINDOW_BITS[zone]);
    let middle = window + (1 << (WINDOW_BITS[zone] - 1));
    // Neighbours lie differently, so that a round index such as `1 << 20` hits none of them.
    if zone == SMALL { middle - (number as i64 % 61) * PAGE } else { middle }
}

/// Where the next object with the same number starts.
pub fn next_start(start: i64) -> i64 {
    if zone(start) == LARGE {
        return start;
    }
    let generation = (start + (1 << GENERATION_SHIFT)) & GENERATIONS;
    without_generation(start) | generation
}

pub fn without_generation(address: i64) -> i64 {
    if zone(address) == SMALL { address & !GENERATIONS } else { address }
}

/// Whether two addresses have the same window and the same generation.
pub fn are_kin(a: i64, b: i64) -> bool {
    (a ^ b) >> WINDOW_BITS[zone(a)] == 0
}

/// A size or a distance of the program's, as one of the host's. Where that has only 32 bits, what
/// is too great must stay too great.
#[inline]
pub fn count(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}
