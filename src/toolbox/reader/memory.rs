//! Reads the instructions that touch memory, and the slots of the frame.
//!
//!     slot %a size 40 align 16
//!     [%a + i*4] = 7
//!     t.0 = u8 [@text + 1]

use super::statement::Statement;
use super::words::{Words, is_name};
use crate::arith::Width;
use crate::arith::Width::{I8, I16, I32, I64};
use crate::ir::{Address, Base, Op, Reg, Slot};
use crate::source::{Result, fail};
use crate::toolbox::ir::tac::spelling::Mark;

/// No object, and no frame, may be so large that an instruction cannot reach its end.
pub const MOST_BYTES: i128 = 1 << 30;

impl Statement<'_, '_> {
    /// slot = "slot" "%" name extent
    pub fn slot(&mut self) -> Result<()> {
        self.words.expect("%")?;
        let pos = self.words.pos();
        let name = self.words.name("the slot's name")?;
        let (size, align) = extent(&mut self.words, 16)?;
        if self.body.slots.insert(name, self.body.f.slots.len() as u32).is_some() {
            return fail(pos, crate::fault::Fault::Redefined(format!("the slot '{name}'")));
        }
        self.body.frame += size + align;
        if i128::from(self.body.frame) > MOST_BYTES {
            return fail(pos, "the frame is too large");
        }
        let name = self.names.intern(name.as_bytes());
        let ty = self.symbols.bytes(size, align);
        self.body.f.slots.push(Slot { size, align, ty, name, ..Slot::default() });
        Ok(())
    }

    pub fn is_memory(&self) -> bool {
        self.words.peek(if self.words.peek(0) == "volatile" { 1 } else { 0 }) == "["
    }

    /// store = "volatile"? address "=" mark? operand
    pub fn store(&mut self) -> Result<()> {
        let volatile = self.words.eat("volatile");
        let addr = self.address()?;
        self.words.expect("=")?;
        let mark = self.mark()?;
        let src = self.operand(mark)?;
        self.body.emit(mark.width, Op::Store { addr, src, volatile });
        Ok(())
    }

    /// load = "volatile"? address | "[" "got" "@" symbol "]"
    pub fn load(&mut self, dst: Reg, mark: Mark) -> Result<Op> {
        let volatile = self.words.eat("volatile");
        let is_got = mark.width == I64 && self.words.peek(1) == "got" && self.words.peek(2) == "@";
        let addr = if is_got {
            self.words.expect("[")?;
            self.words.expect("got")?;
            let id = self.symbols.read(&mut self.words)?;
            self.words.expect("]")?;
            Address::of(Base::Got(id))
        } else {
            self.address()?
        };
        Ok(Op::Load { dst, addr, signed: mark.signed, volatile })
    }

    /// block = "copy" operand "," operand "," number | "clear" operand "," number
    pub fn block(&mut self) -> Result<()> {
        let has_source = self.words.take() == "copy";
        let dst = self.in_reg(Mark::of(I64))?;
        self.words.expect(",")?;
        let mut src = None;
        if has_source {
            src = Some(self.in_reg(Mark::of(I64))?);
            self.words.expect(",")?;
        }
        let size = self.words.number(1..=MOST_BYTES)? as u32;
        self.body.emit(I64, Op::Copy { dst, src, size });
        Ok(())
    }

    /// address = "[" base ("+" operand "*" number)? (("+" | "-") number)? "]"
    pub fn address(&mut self) -> Result<Address> {
        self.words.expect("[")?;
        let mut addr = Address::of(self.base()?);
        let is_index =
            is_name(self.words.peek(1)) || self.words.peek(1) == "-" || self.words.peek(2) == "*";
        if is_index && self.words.eat("+") {
            if let Base::Global(_) = addr.base {
                return fail(
                    self.words.pos(),
                    "a global cannot have an index; take its address first",
                );
            }
            let index = self.in_reg(Mark::of(I64))?;
            self.words.expect("*")?;
            addr.index = Some((index, self.scale()?));
        }
        if self.words.eat("+") || self.words.peek(0) == "-" {
            addr.offset = self.words.number(-MOST_BYTES..=MOST_BYTES)? as i32;
        }
        self.words.expect("]")?;
        Ok(addr)
    }

    fn scale(&mut self) -> Result<Width> {
        for scale in [I8, I16, I32, I64] {
            if self.words.eat(&scale.bytes().to_string()) {
                return Ok(scale);
            }
        }
        self.words.expected("1, 2, 4 or 8")
    }

    /// base = "%" name | "@" symbol | operand
    fn base(&mut self) -> Result<Base> {
        if self.words.peek(0) == "@" {
            return self.symbols.read(&mut self.words).map(Base::Global);
        }
        if !self.words.eat("%") {
            return self.in_reg(Mark::of(I64)).map(Base::Reg);
        }
        let pos = self.words.pos();
        let name = self.words.name("the slot's name")?;
        match self.body.slots.get(name) {
            Some(&slot) => Ok(Base::Slot(slot)),
            None => fail(pos, format!("there is no slot '{name}' above")),
        }
    }
}

/// extent = "size" number "align" number
pub fn extent(words: &mut Words, most_align: i128) -> Result<(u64, u64)> {
    words.expect("size")?;
    let size = words.number(0..=MOST_BYTES)? as u64;
    words.expect("align")?;
    let pos = words.pos();
    let align = words.number(1..=most_align)? as u64;
    if align.is_power_of_two() {
        Ok((size, align))
    } else {
        fail(pos, "this is not a power of two")
    }
}
