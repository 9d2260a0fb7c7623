//! Three-address code that stands outside any function, as in a course's optimisation lab.
//!
//! Its variables come in with values and are live at the end. The IR can already say both, so no
//! pass has to know: each variable is a PARAM at the entry, and an ARG of every RETURN.
//!
//!     x = a + 1           PARAM a
//!                         ADD x, a, 1
//!                         ARG a;  ARG x;  RETURN

use crate::ast::GlobalId;
use crate::ir::{Address, Base, Reg};

/// The size of an element of a lab's array.
pub const CELL_BYTES: i32 = 4;

pub struct Lab {
    /// The function that the code has become.
    pub global: GlobalId,
    /// In the order of their names.
    pub variables: Vec<Reg>,
    /// Those that are live at the end: all, unless `--results` names some.
    pub results: Vec<Reg>,
    /// The variables that an instruction may read first. Any other starts as 0, unless it is given.
    pub inputs: Vec<Reg>,
    /// The registers that point to its arrays, in the order of their names.
    pub arrays: Vec<Reg>,
    /// How many registers the code had when it was read.
    pub regs: usize,
}

impl Lab {
    /// The array that `addr` lies in, if any.
    pub fn array_at(&self, addr: Address) -> Option<Reg> {
        self.arrays.iter().copied().find(|&array| addr.base == Base::Reg(array))
    }
}
