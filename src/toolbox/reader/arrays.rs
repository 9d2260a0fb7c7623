//! A lab's arrays, which are not declared. Like its variables, they come in and are live at the end.
//!
//!     x = a[t1]           PARAM a                     where the array is
//!                         LOAD x, [a + t1*4]
//!
//! Books count the offset in bytes, of elements that have 4 or 8, and some handouts count elements.
//! So each offset has an `int` to itself: no two overlap, and all those habits work.

use super::statement::Statement;
use super::words::is_name;
use crate::arith::Width::I32;
use crate::ir::{Address, Base, Op, Reg};
use crate::source::{Result, fail};
use crate::toolbox::ir::tac::lab::CELL_BYTES;
use crate::toolbox::ir::tac::spelling::Mark;

/// Offsets run from 0 to just below this.
pub const CELLS: i32 = 1 << 16;

impl Statement<'_, '_> {
    pub fn is_element(&self) -> bool {
        is_name(self.words.peek(0)) && self.words.peek(1) == "[" && !self.is_memory()
    }

    /// element "=" operand
    pub fn store_element(&mut self) -> Result<()> {
        let addr = self.element()?;
        self.words.expect("=")?;
        let src = self.operand(Mark::INT)?;
        self.body.emit(I32, Op::Store { addr, src, volatile: false });
        Ok(())
    }

    pub fn load_element(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        if mark != Mark::INT {
            return fail(self.words.pos(), "an array holds only 'i32', so it takes no mark");
        }
        Ok(Op::Load { dst, addr: self.element()?, signed: true, volatile: false })
    }

    /// element = name "[" operand "]"
    fn element(&mut self) -> Result<Address> {
        let pos = self.words.pos();
        let name = self.words.take();
        let array = self.body.array(name, pos, self.names);
        self.words.expect("[")?;
        let mut addr = Address::of(Base::Reg(array));
        if is_name(self.words.peek(0)) {
            addr.index = Some((self.reg()?, I32));
        } else {
            addr.offset = CELL_BYTES * self.words.number(0..=i128::from(CELLS) - 1)? as i32;
        }
        self.words.expect("]")?;
        Ok(addr)
    }
}
