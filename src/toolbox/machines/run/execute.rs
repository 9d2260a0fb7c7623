//! The interpreter's loop: fetch an instruction, do what it says, and go on.
//!
//!     ADD v2, v0, v1        registers[base + 2] = registers[base + 0] + registers[base + 1]

use super::machine::{Frame, Machine, place_index};
use super::numbers::{binary, unary};
use super::quick::{self, Pause};
use super::stop::{Result, Stop};
use super::tidy::{ZERO, slot_register};
use crate::abi::{Place, result_place};
use crate::arith::{BinOp, Width};
use crate::ir::{Address, Base, Callee, Inst, Label, Op, Operand, Reg};

impl Machine<'_> {
    /// Runs until only `depth` calls are left.
    pub fn execute(&mut self, depth: usize) -> Result<()> {
        while self.frames.len() > depth {
            match self.hurry() {
                Some(Pause::Call(callee)) if let Some(code) = &self.code[callee as usize] => {
                    self.frame_mut().next += 1;
                    self.enter(code, 0)?;
                }
                Some(Pause::Return) => self.leave(),
                _ => match self.step() {
                    Err(stop) if matches!(*stop, Stop::Jumped) && self.frames.len() > depth => {}
                    result => result?,
                },
            }
        }
        Ok(())
    }

    /// Goes as far as the quick operations can.
    #[inline(always)]
    fn hurry(&mut self) -> Option<Pause> {
        let Frame { code, mut next, base, .. } = *self.frame();
        let registers = self.registers.window(base);
        let pause = quick::run(code, &mut next, registers, &mut self.memory, &mut self.places);
        self.frame_mut().next = next;
        pause
    }

    /// Carries out the next instruction, whatever it is.
    #[inline(never)]
    fn step(&mut self) -> Result<()> {
        let frame = self.frame_mut();
        let Inst { op, width, .. } = frame.code.insts[frame.next];
        frame.next += 1;
        match op {
            Op::Nop | Op::Kill(_) | Op::Label(_) => {}
            Op::Undef(dst) => self.set(dst, 0),
            Op::Imm { dst, value } => self.set(dst, value as u128),
            Op::Mov { dst, src } => self.set(dst, self.get(src)),
            Op::Unary { op, dst, src } => self.set(dst, unary(op, width, self.get(src))),
            Op::Binary { op, dst, lhs, rhs } => {
                self.set(dst, binary(op, width, self.get(lhs), self.operand(rhs))?);
            }
            Op::Select { dst, test, then, otherwise } => {
                let src = if self.get(test) as i32 != 0 { then } else { otherwise };
                self.set(dst, self.get(src));
            }
            Op::Lea { dst, addr } => self.set(dst, self.address(addr) as u128),
            Op::Load { dst, addr, signed, .. } => {
                let bits = self.memory.load(self.address(addr), width)?;
                let is_signed = signed && !width.is_float();
                self.set(
                    dst,
                    if is_signed { width.extend(bits as i64, true) as u128 } else { bits },
                );
            }
            Op::Store { addr, src, .. } => {
                self.memory.store(self.address(addr), width, self.operand(src))?;
            }
            Op::Copy { dst, src: Some(src), size } => {
                self.memory.copy(self.get(dst) as i64, self.get(src) as i64, size as usize)?;
            }
            Op::Copy { dst, src: None, size } => {
                self.memory.write(self.get(dst) as i64, size as usize)?.fill(0);
            }
            Op::GetStack(dst) => {
                let pointer = self.memory.stack_pointer()?;
                self.set(dst, pointer as u128);
            }
            Op::SetStack(src) => self.set_stack(self.get(src) as i64)?,
            Op::Jump(target) => self.jump(target),
            Op::Branch { cond, when, lhs, rhs, target } => {
                let truth = binary(BinOp::Compare(cond), width, self.get(lhs), self.operand(rhs))?;
                if (truth != 0) == when {
                    self.jump(target);
                }
            }
            Op::Switch { src, table } => {
                let value = self.get(src) as i64;
                self.frame_mut().next = self.frame().code.case(table, value);
            }
            Op::Arg { src, place } => self.send(place, width, self.operand(src))?,
            Op::Call { callee, stack, .. } => self.call_from_here(callee, stack as usize)?,
            Op::Param { dst, place } => self.set(dst, self.receive(place, width)?),
            Op::Return(src) => {
                if let Some(src) = src {
                    self.send(result_place(width), width, self.operand(src))?;
                }
                self.leave();
            }
        }
        Ok(())
    }

    fn get(&self, reg: Reg) -> u128 {
        self.registers.get(self.frame().base + reg.index())
    }

    fn set(&mut self, reg: Reg, value: u128) {
        self.registers.set(self.frame().base + reg.index(), value);
    }

    fn operand(&self, operand: Operand) -> u128 {
        match operand {
            Operand::Reg(reg) => self.get(reg),
            Operand::Imm(value) => value as u128,
        }
    }

    fn jump(&mut self, target: Label) {
        self.frame_mut().next = self.frame().code.at(target);
    }

    fn address(&self, Address { base, index, offset }: Address) -> i64 {
        let (reg, start) = self.split(base);
        let scaled = |(reg, scale): (Reg, Width)| (self.get(reg) as i64) << scale as u32;
        let base = (self.get(reg) as i64).wrapping_add(start);
        base.wrapping_add(index.map_or(0, scaled)).wrapping_add(offset.into())
    }

    /// A base as the sum of a register and a constant.
    pub fn split(&self, base: Base) -> (Reg, i64) {
        match base {
            Base::Reg(reg) => (reg, 0),
            Base::Slot(slot) => (slot_register(slot as usize), 0),
            Base::Global(id) => (ZERO, self.addresses[id.index()]),
            Base::Got(id) => (ZERO, self.table + 8 * i64::from(id.0)),
        }
    }

    fn call_from_here(&mut self, callee: Callee, stack: usize) -> Result<()> {
        let callee = match callee {
            Callee::Direct(id) => id,
            Callee::Indirect(src) => self.function_at(self.get(src) as i64)?,
        };
        self.sent = 0;
        let frame = self.frame();
        for inst in frame.code.arguments(frame.next - 1) {
            if let Op::Arg { place: Place::Register(register), .. } = inst.op {
                self.sent |= 1 << register.0;
            }
        }
        self.call(callee, stack)
    }

    fn send(&mut self, place: Place, width: Width, value: u128) -> Result<()> {
        let (offset, bytes) = match place {
            Place::Register(_) | Place::X87 => {
                self.places[place_index(place)] = value;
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

    fn receive(&self, place: Place, width: Width) -> Result<u128> {
        let Place::Stack(offset) = place else { return Ok(self.places[place_index(place)]) };
        self.memory.load(self.frame().arguments + i64::from(offset), width)
    }

    /// The stack pointer moves to make room for an array. Where the optimiser has hidden the array's
    /// size, all that lies between it and the callers' arrays counts as one.
    fn set_stack(&mut self, start: i64) -> Result<()> {
        let frame = self.frame();
        if let Some((top, size)) = frame.code.array_bounds(frame.next - 1) {
            let end = start.wrapping_add(self.operand(size) as i64);
            return self.memory.add_array(start..end, self.get(top) as i64);
        }
        // Moving up frees the arrays that are passed. Moving down makes one.
        while self.memory.arrays.pop_if(|array| array.start < start).is_some() {}
        let top = self.memory.stack_pointer()?;
        if start < top { self.memory.add_array(start..top, top) } else { Ok(()) }
    }
}
