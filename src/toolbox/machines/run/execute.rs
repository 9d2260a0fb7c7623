//! The interpreter's loop: fetch an instruction, do what it says, and go on.
//!
//!     ADD v2, v0, v1        values[base + 2] = values[base + 0] + values[base + 1]

use super::code::Code;
use super::machine::{Frame, Machine, X87};
use super::numbers::{binary, unary};
use super::stop::{Result, Stop};
use crate::abi::{Place, result_place};
use crate::arith::{BinOp, Width};
use crate::ast::GlobalId;
use crate::ir::{Address, Base, Callee, Inst, Op, Operand, Reg};

/// Why a function stops running for now.
enum Transfer {
    Call(GlobalId, usize),
    Return,
}

/// The running function's `Frame`, copied out so that it can stay in registers.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    code: &'a Code<'a>,
    next: usize,
    base: usize,
}

impl Machine<'_> {
    /// Runs until only `depth` calls are left.
    pub fn execute(&mut self, depth: usize) -> Result<()> {
        while self.frames.len() > depth {
            let top = self.frames.len() - 1;
            let Frame { code, next, base, .. } = self.frames[top];
            let mut cursor = Cursor { code, next, base };
            let transfer = self.advance(&mut cursor);
            self.frames[top].next = cursor.next;
            match transfer? {
                Transfer::Call(callee, stack) => match self.call(callee, stack) {
                    Err(stop) if matches!(*stop, Stop::Jumped) && self.frames.len() > depth => {}
                    result => result?,
                },
                Transfer::Return => self.leave(),
            }
        }
        Ok(())
    }

    /// Runs one function as far as its next call or its return.
    #[inline]
    fn advance(&mut self, cursor: &mut Cursor) -> Result<Transfer> {
        let Cursor { code, base, .. } = *cursor;
        let at = |reg: Reg| base + reg.index();
        loop {
            let Inst { ref op, width, .. } = code.insts[cursor.next];
            cursor.next += 1;
            match *op {
                Op::Nop | Op::Kill(_) | Op::Label(_) => {}
                Op::Undef(dst) => self.values[at(dst)] = 0,
                Op::Imm { dst, value } => self.values[at(dst)] = value as u128,
                Op::Mov { dst, src } => self.values[at(dst)] = self.values[at(src)],
                Op::Unary { op, dst, src } => {
                    self.values[at(dst)] = unary(op, width, self.values[at(src)])
                }
                Op::Binary { op, dst, lhs, rhs } => {
                    let lhs = self.values[at(lhs)];
                    let rhs = self.operand(base, rhs);
                    self.values[at(dst)] = binary(op, width, lhs, rhs)?;
                }
                Op::Select { dst, test, then, otherwise } => {
                    let src = if self.values[at(test)] as i32 != 0 { then } else { otherwise };
                    self.values[at(dst)] = self.values[at(src)];
                }
                Op::Lea { dst, addr } => self.values[at(dst)] = self.address(*cursor, addr) as u128,
                Op::Load { dst, addr, signed, .. } => {
                    let bits = self.memory.load(self.address(*cursor, addr), width)?;
                    let is_signed = signed && !width.is_float();
                    self.values[at(dst)] =
                        if is_signed { width.extend(bits as i64, true) as u128 } else { bits };
                }
                Op::Store { addr, src, .. } => self.memory.store(
                    self.address(*cursor, addr),
                    width,
                    self.operand(base, src),
                )?,
                Op::Copy { dst, src, size } => {
                    let to = self.values[at(dst)] as i64;
                    let size = size as usize;
                    match src {
                        Some(src) => self.memory.copy(to, self.values[at(src)] as i64, size)?,
                        None => self.memory.write(to, size)?.fill(0),
                    }
                }
                Op::GetStack(dst) => self.values[at(dst)] = self.memory.stack_pointer()? as u128,
                Op::SetStack(src) => self.set_stack(*cursor, self.values[at(src)] as i64)?,
                Op::Jump(target) => cursor.next = code.at(target),
                Op::Branch { cond, when, lhs, rhs, target } => {
                    let lhs = self.values[at(lhs)];
                    let rhs = self.operand(base, rhs);
                    let holds = binary(BinOp::Compare(cond), width, lhs, rhs)? != 0;
                    if holds == when {
                        cursor.next = code.at(target);
                    }
                }
                Op::Switch { src, table } => {
                    cursor.next = code.case(table, self.values[at(src)] as i64)
                }
                Op::Arg { src, place } => self.send(place, width, self.operand(base, src))?,
                Op::Call { callee, stack, .. } => {
                    let callee = match callee {
                        Callee::Direct(id) => id,
                        Callee::Indirect(src) => self.function_at(self.values[at(src)] as i64)?,
                    };
                    return Ok(Transfer::Call(callee, stack as usize));
                }
                Op::Param { dst, place } => self.values[at(dst)] = self.receive(place, width)?,
                Op::Return(src) => {
                    if let Some(src) = src {
                        self.send(result_place(width), width, self.operand(base, src))?;
                    }
                    return Ok(Transfer::Return);
                }
            }
        }
    }

    #[inline]
    fn operand(&self, base: usize, operand: Operand) -> u128 {
        match operand {
            Operand::Reg(reg) => self.values[base + reg.index()],
            Operand::Imm(value) => value as u128,
        }
    }

    #[inline]
    fn address(&self, cursor: Cursor, Address { base, index, offset }: Address) -> i64 {
        let value = |index: usize| self.values[cursor.base + index] as i64;
        let base = match base {
            Base::Reg(reg) => value(reg.index()),
            Base::Slot(_) => unreachable!("`tidy` has given each slot a register"),
            Base::Global(id) => self.addresses[id.index()],
            Base::Got(id) => self.table + 8 * i64::from(id.0),
        };
        let scaled = |(reg, scale): (Reg, Width)| value(reg.index()) << scale as u32;
        base.wrapping_add(index.map_or(0, scaled)).wrapping_add(offset.into())
    }

    #[inline]
    fn send(&mut self, place: Place, width: Width, value: u128) -> Result<()> {
        let (offset, bytes) = match place {
            Place::Register(_) | Place::X87 => {
                self.places[register(place)] = value;
                self.sent |= 1 << register(place);
                return Ok(());
            }
            Place::Stack(offset) => (offset, &value.to_le_bytes()[..width.bytes().max(8) as usize]),
            Place::Block { offset, size } => {
                (offset, self.memory.read(value as i64, size as usize)?)
            }
        };
        let span = offset as usize..offset as usize + bytes.len();
        self.outgoing.resize(self.outgoing.len().max(span.end), 0);
        self.outgoing[span].copy_from_slice(bytes);
        Ok(())
    }

    #[inline]
    fn receive(&self, place: Place, width: Width) -> Result<u128> {
        let Place::Stack(offset) = place else { return Ok(self.places[register(place)]) };
        let arguments = self.frames.last().map_or(0, |frame| frame.arguments);
        self.memory.load(arguments + i64::from(offset), width)
    }

    /// The stack pointer moves to make room for an array. Where the optimiser has hidden the array's
    /// size, all that lies between it and the callers' arrays counts as one.
    fn set_stack(&mut self, Cursor { code, next, base }: Cursor, start: i64) -> Result<()> {
        if let Some((top, size)) = code.array_bounds(next - 1) {
            let top = self.values[base + top.index()];
            let size = self.operand(base, size);
            return self.memory.add_array(start..start.wrapping_add(size as i64), top as i64);
        }
        // Moving up frees the arrays that are passed. Moving down makes one.
        while self.memory.arrays.pop_if(|array| array.start < start).is_some() {}
        let top = self.memory.stack_pointer()?;
        if start < top { self.memory.add_array(start..top, top) } else { Ok(()) }
    }
}

fn register(place: Place) -> usize {
    if let Place::Register(register) = place { register.0 as usize } else { X87 }
}
