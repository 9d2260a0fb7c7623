//! The registers of all running functions, one call's after another's.
//!
//!     main        fib      fib
//!     v0 v1 v2    v0 v1    v0 v1
//!
//! Each part of a `Value` has a vector of its own, so that the quick operations touch only two.

use crate::toolbox::machines::process::origin::Origin;
use crate::toolbox::machines::process::value::Value;

/// So many registers can be reached from where any call's start. No `u16` is out of these bounds,
/// so Rust need not check one.
pub const WINDOW: usize = 1 << 16;

/// What one register takes in all.
pub const REGISTER_BYTES: usize = 2 * size_of::<u64>() + size_of::<u16>() + size_of::<Origin>();

#[derive(Default)]
pub struct Registers {
    low: Vec<u64>,
    /// The rest of a `long double`.
    high: Vec<u16>,
    unset: Vec<u64>,
    origins: Vec<Origin>,
}

/// The running function's registers.
pub struct Window<'a> {
    low: &'a mut [u64; WINDOW],
    unset: &'a mut [u64; WINDOW],
    origins: &'a mut [Origin],
}

impl Registers {
    /// Makes room for `count` registers, if there is any.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> bool {
        count <= self.origins.len()
            || grow(&mut self.low, count + WINDOW)
                && grow(&mut self.unset, count + WINDOW)
                && grow(&mut self.high, count)
                && grow(&mut self.origins, count)
    }

    pub fn get(&self, index: usize) -> Value {
        let bits = u128::from(self.high[index]) << 64 | u128::from(self.low[index]);
        Value { bits, unset: self.unset[index], origin: self.origins[index] }
    }

    pub fn set(&mut self, index: usize, value: Value) {
        self.low[index] = value.bits as u64;
        self.high[index] = (value.bits >> 64) as u16;
        self.unset[index] = value.unset;
        self.origins[index] = value.origin;
    }

    #[inline]
    pub fn window(&mut self, base: usize) -> Window<'_> {
        let low = self.low[base..].first_chunk_mut().expect("`reserve` leaves a window");
        let unset = self.unset[base..].first_chunk_mut().expect("`reserve` leaves a window");
        Window { low, unset, origins: &mut self.origins[base..] }
    }
}

#[cold]
fn grow<T: Clone + Default>(items: &mut Vec<T>, count: usize) -> bool {
    let has_room = items.try_reserve(count.saturating_sub(items.len())).is_ok();
    if has_room {
        items.resize(count.max(items.len()), T::default());
    }
    has_room
}

impl Window<'_> {
    #[inline]
    pub fn get(&self, reg: u16) -> i64 {
        self.low[usize::from(reg)] as i64
    }

    #[inline]
    pub fn set(&mut self, reg: u16, value: i64) {
        self.low[usize::from(reg)] = value as u64;
        self.unset[usize::from(reg)] = 0;
    }

    #[inline]
    pub fn are_set(&self, a: u16, b: u16) -> bool {
        self.unset[usize::from(a)] | self.unset[usize::from(b)] == 0
    }

    #[inline]
    pub fn forget(&mut self, reg: u16, origin: Origin) {
        self.unset[usize::from(reg)] = u64::MAX;
        self.origins[usize::from(reg)] = origin;
    }
}
