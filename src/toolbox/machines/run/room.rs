//! Asks the system for memory before the interpreted program is promised it.
//!
//! Rust ends a process whose allocation fails. Under `ulimit -v`, a program's `malloc` must get a
//! null pointer instead, and leave enough for the program to go on and say so.

/// Asking takes time, so this much more is asked for than is needed now.
const AHEAD: usize = 1 << 20;
/// What the system's `malloc` may add to a block.
const OVERHEAD: usize = 32;

#[derive(Default)]
pub struct Room {
    /// How many bytes are known to be there.
    granted: usize,
}

impl Room {
    /// Whether `size` bytes can be had, with `spare` bytes left over.
    pub fn take(&mut self, size: usize, spare: usize) -> bool {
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

fn is_available(size: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let is_granted = probe.try_reserve_exact(size).is_ok();
    // Or the optimiser would drop an allocation that nothing uses.
    std::hint::black_box(probe);
    is_granted
}
