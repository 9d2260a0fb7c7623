//! Chooses a quick operation for each instruction, once, before the program starts.
//!
//!     ADD.i32 v2, v0, 1        AddInt { dst: 2, lhs: 0, rhs: ZERO, constant: 1 }

use super::code::Code;
use super::crossing::place_index;
use super::machine::Machine;
use super::quick::{Action, Operation};
use super::registers::WINDOW;
use super::tidy::ZERO;
use crate::abi::{Place, RSP, result_place};
use crate::arith::Width::{F32, F64, F80, I8, I16, I32, I64};
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::globals::State;
use crate::ir::{Address, Callee, Inst, Op, Operand, Reg};

pub struct Decoder<'a> {
    pub machine: &'a Machine<'a>,
    pub code: &'a Code<'a>,
    pub is_fleeting: &'a [bool],
}

impl Operation {
    pub fn new(action: Action, width: Width, lhs: Reg, rhs: Operand) -> Operation {
        let (rhs, constant) = match rhs {
            Operand::Reg(reg) => (reg, 0),
            Operand::Imm(value) => (ZERO, value),
        };
        let spare = 64 - width.bits() as u8;
        let lhs = lhs.0 as u16;
        Operation { action, spare, lhs, rhs: rhs.0 as u16, constant, ..Operation::default() }
    }

    fn unary(action: Action, width: Width, src: Reg) -> Operation {
        Operation::new(action, width, src, Operand::Imm(0))
    }

    /// One that sends all of `value` across a call.
    fn sending(action: Action, value: Operand, place: Place) -> Operation {
        let dst = place_index(place) as u16;
        Operation { dst, ..Operation::new(action, I64, ZERO, value).offset(-1) }
    }

    pub fn to(self, dst: Reg) -> Operation {
        Operation { dst: dst.0 as u16, ..self }
    }

    pub fn index(self, index: usize) -> Operation {
        Operation { index: index as u32, ..self }
    }

    pub fn offset(self, offset: i64) -> Operation {
        Operation { offset, ..self }
    }
}

impl Decoder<'_> {
    pub fn operations(&self) -> Vec<Operation> {
        let insts = &self.code.insts;
        if self.code.registers > WINDOW {
            return vec![Operation::default(); insts.len()];
        }
        let mut operations = Vec::new();
        for at in 0..insts.len() {
            let single = || (self.single(at).unwrap_or_default(), 1);
            let (operation, length) = self.fused(at).unwrap_or_else(single);
            let mut then = at + length;
            // A call goes on just after itself, for that is how a message finds its place.
            if !matches!(operation.action, Action::Call | Action::CallWithStack)
                && let Some(Inst { op: Op::Jump(target), .. }) = insts.get(then)
            {
                then = self.code.at(*target);
            }
            operations.push(Operation { then: then as u32, ..operation });
        }
        operations
    }

    pub fn single(&self, at: usize) -> Option<Operation> {
        let Inst { op, width, pos } = self.code.insts[at];
        if width == F80 || self.code.falls_off(at) {
            return None;
        }
        let marks = self.code.marks.filter(|_| !self.machine.process.wraps);
        let is_signed = |op| marks.is_some_and(|marks| marks.is_signed(pos, op, width));
        let bare = |action| Operation::unary(action, I64, ZERO);
        // Nothing ever crosses in rsp, so that is the place for what has nothing to send.
        let empty = |action| Operation::sending(action, Operand::Imm(0), Place::Register(RSP));
        Some(match op {
            Op::Undef(dst) if self.code.marks.is_some() => {
                bare(Action::Declare).index(pos.0 as usize).to(dst)
            }
            Op::Undef(dst) => bare(Action::Offset).to(dst),
            Op::Imm { dst, value } => bare(Action::Offset).offset(value).to(dst),
            Op::Mov { dst, src } => Operation::unary(Action::Offset, width, src).to(dst),
            Op::Unary { op: UnOp::Neg, dst, src } if is_signed(BinOp::Sub) => {
                Operation::new(signed(BinOp::Sub, width), width, ZERO, Operand::Reg(src)).to(dst)
            }
            Op::Unary { op, dst, src } => unary(op, width, src)?.to(dst),
            Op::Binary { op, dst, lhs, rhs } if is_signed(op) => {
                Operation::new(signed(op, width), width, lhs, rhs).to(dst)
            }
            Op::Binary { op, dst, lhs, rhs } => {
                Operation::new(binary(op, width)?, width, lhs, rhs).to(dst)
            }
            Op::Select { dst, test, then, otherwise } => {
                let select = Operation::new(Action::Select, width, test, Operand::Reg(then));
                select.index(otherwise.index()).to(dst)
            }
            Op::Lea { dst, addr: addr @ Address { index: Some((index, scale)), .. } } => {
                let start = Address { index: None, ..addr };
                let element = self.access(Action::Element, start, Operand::Reg(index))?;
                element.index(scale.bytes() as usize).to(dst)
            }
            Op::Lea { dst, addr } => self.access(Action::Offset, addr, Operand::Imm(0))?.to(dst),
            Op::Load { dst, addr, signed, .. } => {
                self.access(load(width, signed), addr, Operand::Imm(0))?.to(dst)
            }
            Op::Store { addr, src, .. } => self.access(store(width), addr, src)?,
            Op::Jump(target) => bare(Action::Jump).index(self.code.at(target)),
            Op::Branch { cond, when, lhs, rhs, target, .. } => {
                Operation::new(jump(cond, when, width), width, lhs, rhs).index(self.code.at(target))
            }
            Op::Switch { src, table } => {
                Operation::unary(Action::Switch, I64, src).index(table as usize)
            }
            Op::Arg { src, place: place @ Place::Register(_) } => {
                Operation::sending(Action::Send, src, place)
            }
            Op::Param { dst, place: place @ Place::Register(_) } => {
                bare(Action::Receive).index(place_index(place)).to(dst)
            }
            Op::Arg { src: Operand::Reg(src), place: Place::Block { offset, size } } => {
                let send = Operation::unary(Action::SendBlock, I64, src);
                send.index(size as usize).offset(offset.into())
            }
            Op::Call { callee: Callee::Direct(id), stack, .. }
                if self.machine.symbols.all[id.index()].global.state == State::Defined =>
            {
                match stack {
                    0 => empty(Action::Call).index(id.index()),
                    _ => bare(Action::CallWithStack).index(id.index()).offset(stack.into()),
                }
            }
            Op::Return(Some(src)) => Operation::sending(Action::Return, src, result_place(width)),
            Op::Return(None) => empty(Action::Return),
            _ => return None,
        })
    }

    fn access(&self, action: Action, addr: Address, value: Operand) -> Option<Operation> {
        let Address { base, index: None, offset } = addr else { return None };
        let (reg, start) = self.machine.split(base);
        Some(Operation::new(action, I64, reg, value).offset(start + i64::from(offset)))
    }
}

fn unary(op: UnOp, width: Width, src: Reg) -> Option<Operation> {
    let UnOp::Convert { from, signed } = op else {
        return Some(match op {
            UnOp::Neg if width.is_float() => {
                Operation::unary(Action::Negate, width, src).offset(1 << (width.bits() - 1))
            }
            UnOp::Neg => Operation::new(Action::Sub, width, ZERO, Operand::Reg(src)),
            UnOp::Bits => Operation::unary(Action::ZeroExtend, width, src),
            UnOp::Not => Operation::new(Action::Xor, width, src, Operand::Imm(-1)),
            _ => return None,
        });
    };
    let action = match (from, width) {
        (F64, F32) => Action::DoubleToFloat,
        (F32, F64) => Action::FloatToDouble,
        (F64, I32 | I64) => Action::DoubleToInt,
        (F32, I32 | I64) => Action::FloatToInt,
        _ if from.is_float() => return None,
        (_, F64) if signed => Action::ToDouble,
        (_, F32) if signed => Action::ToFloat,
        _ if width.is_float() => return None,
        _ if signed => Action::SignExtend,
        _ => Action::ZeroExtend,
    };
    Some(Operation::unary(action, from, src))
}

fn binary(op: BinOp, width: Width) -> Option<Action> {
    Some(match (op, width) {
        (BinOp::Add, F64) => Action::AddDouble,
        (BinOp::Sub, F64) => Action::SubDouble,
        (BinOp::Mul, F64) => Action::MulDouble,
        (BinOp::Div, F64) => Action::DivDouble,
        (BinOp::Add, F32) => Action::AddFloat,
        (BinOp::Sub, F32) => Action::SubFloat,
        (BinOp::Mul, F32) => Action::MulFloat,
        (BinOp::Div, F32) => Action::DivFloat,
        (BinOp::And, _) => Action::And,
        _ if width.is_float() => return None,
        (BinOp::Add, _) => Action::Add,
        (BinOp::Sub, _) => Action::Sub,
        (BinOp::Mul, _) => Action::Mul,
        (BinOp::Or, _) => Action::Or,
        (BinOp::Xor, _) => Action::Xor,
        (BinOp::Div, I32) => Action::DivInt,
        (BinOp::Rem, I32) => Action::RemInt,
        (BinOp::Div, I64) => Action::DivLong,
        (BinOp::Rem, I64) => Action::RemLong,
        (BinOp::UDiv, _) => Action::DivUnsigned,
        (BinOp::URem, _) => Action::RemUnsigned,
        (BinOp::Rotate, I32) => Action::RotateInt,
        (BinOp::Rotate, I64) => Action::RotateLong,
        (BinOp::Shl, _) => Action::Shl,
        (BinOp::Shr, _) => Action::Shr,
        (BinOp::UShr, _) => Action::UShr,
        (BinOp::Compare(cond), _) => Action::Compare(cond),
        (BinOp::Div | BinOp::Rem | BinOp::MulHigh | BinOp::Rotate, _) => return None,
    })
}

fn signed(op: BinOp, width: Width) -> Action {
    match (op, width) {
        (BinOp::Add, I32) => Action::AddInt,
        (BinOp::Sub, I32) => Action::SubInt,
        (_, I32) => Action::MulInt,
        (BinOp::Add, _) => Action::AddLong,
        (BinOp::Sub, _) => Action::SubLong,
        _ => Action::MulLong,
    }
}

fn load(width: Width, signed: bool) -> Action {
    match (width, signed) {
        (I8, true) => Action::LoadI8,
        (I8, false) => Action::LoadU8,
        (I16, true) => Action::LoadI16,
        (I16, false) => Action::LoadU16,
        (I32, true) => Action::LoadI32,
        (I32 | F32, _) => Action::LoadU32,
        _ => Action::Load64,
    }
}

fn store(width: Width) -> Action {
    match width {
        I8 => Action::Store8,
        I16 => Action::Store16,
        I32 | F32 => Action::Store32,
        _ => Action::Store64,
    }
}

pub fn jump(cond: Cond, when: bool, width: Width) -> Action {
    match if when { cond } else { cond.negated() } {
        _ if width == F64 => Action::JumpDouble(cond, when),
        _ if width == F32 => Action::JumpFloat(cond, when),
        Cond::Eq => Action::JumpEq,
        Cond::Ne => Action::JumpNe,
        Cond::Lt => Action::JumpLt,
        Cond::Le => Action::JumpLe,
        Cond::Gt => Action::JumpGt,
        Cond::Ge => Action::JumpGe,
        Cond::ULt => Action::JumpULt,
        Cond::ULe => Action::JumpULe,
        Cond::UGt => Action::JumpUGt,
        Cond::UGe => Action::JumpUGe,
    }
}
