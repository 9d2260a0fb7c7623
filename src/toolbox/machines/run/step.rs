//! Does one instruction in full: whatever its width, and with every check.
//!
//!     ADD v2, v0, v1        registers[base + 2] = registers[base + 0] + registers[base + 1]

use super::machine::Machine;
use super::tidy::{ZERO, slot_register};
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Inst, Label, Op, Operand, Reg};
use crate::toolbox::machines::process::address::count;
use crate::toolbox::machines::process::origin::{Cause, Origin};
use crate::toolbox::machines::process::stop::Result;
use crate::toolbox::machines::process::value::Value;

impl Machine<'_> {
    #[inline(never)]
    pub fn step(&mut self) -> Result<()> {
        let frame = self.frame_mut();
        let code = frame.code;
        let Inst { op, width, .. } = code.insts[frame.next];
        frame.next += 1;
        match op {
            Op::Nop | Op::Kill(_) => {}
            Op::Label(label) => self.reach(label),
            Op::Undef(dst) if code.marks.is_some() => {
                self.set(dst, Value::unset(Origin::new(Cause::Variable, self.here())));
            }
            Op::Undef(dst) => self.set(dst, Value::default()),
            Op::Imm { dst, value } => self.set(dst, value.into()),
            Op::Mov { dst, src } => self.set(dst, self.get(src)),
            Op::Unary { op, dst, src } => {
                let operand = self.get(src);
                if op == UnOp::Neg && operand.unset == 0 {
                    self.watch_arithmetic(BinOp::Sub, width, 0, operand.bits as i64);
                }
                self.set(dst, operand.unary(op, width));
            }
            Op::Binary { op, dst, lhs, rhs } => {
                let result = self.operate(op, width, self.get(lhs), self.operand(rhs))?;
                self.set(dst, result);
            }
            Op::Select { dst, test, then, otherwise } => {
                let src = if self.get(test).bits as i32 != 0 { then } else { otherwise };
                self.set(dst, self.get(src));
            }
            Op::Lea { dst, addr } => self.set(dst, self.address(addr)?),
            Op::Load { dst, addr, signed, .. } => {
                let mut value = self.process.memory.fetch(pointer(self.address(addr)?)?, width)?;
                if value.unset != 0 {
                    value.origin.note_use(self.here());
                }
                if !width.is_float() {
                    value = value.unary(UnOp::Convert { from: width, signed }, Width::I64);
                }
                self.set(dst, value);
            }
            Op::Store { addr, src, .. } => {
                self.process.memory.deposit(
                    pointer(self.address(addr)?)?,
                    width,
                    self.operand(src),
                )?;
            }
            Op::Copy { dst, src: Some(src), size } => {
                self.process.memory.copy(
                    pointer(self.get(dst))?,
                    pointer(self.get(src))?,
                    count(size.into()),
                )?;
            }
            Op::Copy { dst, src: None, size } => {
                self.process.memory.write(pointer(self.get(dst))?, count(size.into()))?.fill(0);
            }
            Op::GetStack(dst) => {
                let top = self.process.memory.stack_pointer()?;
                self.set(dst, top.into());
            }
            Op::SetStack(src) => {
                self.set_stack(self.get(src).require("this array's length")? as i64)?
            }
            Op::Jump(target) => self.jump(target),
            Op::Branch { cond, when, lhs, rhs, target, .. } => {
                let truth = self.get(lhs).binary(BinOp::Compare(cond), width, self.operand(rhs))?;
                if (truth.require("this condition")? != 0) == when {
                    self.jump(target);
                }
            }
            Op::Switch { src, table } => {
                let value = self.get(src).require("this switch")? as i64;
                self.frame_mut().next = code.case(table, value);
            }
            Op::Arg { src, place } => self.send(place, width, self.operand(src))?,
            Op::Call { callee, stack, .. } => self.call_from_here(callee, stack as usize)?,
            Op::Param { dst, place } => self.set(dst, self.receive(place, width)?),
            Op::Return(src) => self.return_from_here(src, width)?,
        }
        Ok(())
    }

    pub fn get(&self, reg: Reg) -> Value {
        self.registers.get(self.frame().base + reg.index())
    }

    fn set(&mut self, reg: Reg, value: Value) {
        self.registers.set(self.frame().base + reg.index(), value);
    }

    pub fn operand(&self, operand: Operand) -> Value {
        match operand {
            Operand::Reg(reg) => self.get(reg),
            Operand::Imm(value) => i64::from(value).into(),
        }
    }

    fn operate(&mut self, op: BinOp, width: Width, lhs: Value, rhs: Value) -> Result<Value> {
        let mut result = lhs.binary(op, width, rhs)?;
        if result.unset == 0 {
            self.watch_arithmetic(op, width, lhs.bits as i64, rhs.bits as i64);
            return Ok(result);
        }
        if matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Compare(_)) {
            result.origin.note_use(self.here());
        }
        Ok(result)
    }

    fn jump(&mut self, target: Label) {
        self.frame_mut().next = self.frame().code.at(target);
    }

    fn address(&self, Address { base, index, offset }: Address) -> Result<Value> {
        let (reg, start) = self.split(base);
        let mut distance = Value::from(start + i64::from(offset));
        if let Some((index, scale)) = index {
            let scaled = self.get(index).binary(BinOp::Shl, Width::I64, (scale as i64).into())?;
            distance = distance.binary(BinOp::Add, Width::I64, scaled)?;
        }
        self.get(reg).binary(BinOp::Add, Width::I64, distance)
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

    /// The stack pointer moves to make room for an array. Where the optimiser has hidden the array's
    /// size, all that lies between it and the callers' arrays counts as one.
    fn set_stack(&mut self, start: i64) -> Result<()> {
        self.process.memory.now = self.here();
        let frame = self.frame();
        if let Some((top, size)) = frame.code.array_bounds(frame.next - 1) {
            let end = start.wrapping_add(self.operand(size).bits as i64);
            return self.process.memory.add_array(start..end, self.get(top).bits as i64);
        }
        // Moving up frees the arrays that are passed. Moving down makes one.
        while self.process.memory.arrays.pop_if(|array| array.start < start).is_some() {}
        let top = self.process.memory.stack_pointer()?;
        if start < top { self.process.memory.add_array(start..top, top) } else { Ok(()) }
    }
}

pub fn pointer(value: Value) -> Result<i64> {
    Ok(value.require("this pointer or index")? as i64)
}
