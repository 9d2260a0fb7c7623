//! The registers of all running functions, one call's after another's.
//!
//!     main        fib      fib
//!     v0 v1 v2    v0 v1    v0 v1
//!
//! What only a `long double` needs lies apart, where the quick operations never touch it.

/// So many registers can be reached from where any call's start. No `u16` is out of these bounds,
/// so Rust need not check one.
pub const WINDOW: usize = 1 << 16;

/// What one register takes in all.
pub const REGISTER_BYTES: usize = size_of::<u64>() + size_of::<u16>();

#[derive(Default)]
pub struct Registers {
    low: Vec<u64>,
    high: Vec<u16>,
}

/// The running function's registers.
pub struct Window<'a> {
    low: &'a mut [u64; WINDOW],
}

impl Registers {
    /// Makes room for `count` registers, if there is any.
    #[inline]
    pub fn reserve(&mut self, count: usize) -> bool {
        count <= self.high.len()
            || grow(&mut self.low, count + WINDOW) && grow(&mut self.high, count)
    }

    #[inline]
    pub fn get(&self, index: usize) -> u128 {
        u128::from(self.high[index]) << 64 | u128::from(self.low[index])
    }

    #[inline]
    pub fn set(&mut self, index: usize, value: u128) {
        self.low[index] = value as u64;
        self.high[index] = (value >> 64) as u16;
    }

    #[inline]
    pub fn window(&mut self, base: usize) -> Window<'_> {
        Window { low: self.low[base..].first_chunk_mut().expect("`reserve` leaves a window") }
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
    }
}
