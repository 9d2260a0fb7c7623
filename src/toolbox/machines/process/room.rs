//! Asks the system for memory before the interpreted program is promised it.
//!
//! Rust ends a process whose allocation fails. Under `ulimit -v`, a program's `malloc` must get a
//! null pointer instead, and leave enough for the program to go on and say so.

/// Asking takes time, so this much more is asked for than is needed now.
const AHEAD: u64 = 1 << 20;
/// What the system's `malloc` may add to a block.
const OVERHEAD: u64 = 32;

#[derive(Default)]
pub struct Room {
    /// How many bytes are known to be there.
    granted: u64,
}

impl Room {
    /// Whether `size` bytes can be had, with `spare` bytes left over.
    pub fn take(&mut self, size: u64, spare: u64) -> bool {
        let size = size + OVERHEAD;
        if size > self.granted {
            if !is_available(size + AHEAD + spare) {
                return false;
            }
            self.granted = size + AHEAD;
        }
        self.granted -= size;
        true
    }
}

fn is_available(size: u64) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(super::address::count(size)).is_ok();
    // Or the optimiser would drop an allocation that nothing uses.
    std::hint::black_box(probe);
    is_granted
}
