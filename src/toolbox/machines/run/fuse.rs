//! Finds the runs of instructions that one quick operation can do. The later instructions of a run
//! still get their own, for when the first gives up:
//!
//!     0: EXTEND v2, v1         Element { dst: 4, lhs: 0, rhs: 1, index: 4, then: 3 }
//!     1: MUL v3, v2, 4         Element { dst: 4, lhs: 0, rhs: 2, index: 4, then: 3 }
//!     2: ADD v4, v0, v3        Add { dst: 4, lhs: 0, rhs: 3, then: 3 }

use super::decode::{Decoder, jump};
use super::quick::{Action, Operation};
use super::tidy::ZERO;
use crate::arith::Width::I64;
use crate::arith::{BinOp, UnOp};
use crate::ir::{Callee, Inst, Odds, Op, Operand};
use crate::toolbox::machines::process::library::bounds::WITHIN;

/// An operation, and how many instructions it does.
type Fused = (Operation, usize);

impl Decoder<'_> {
    pub fn fused(&self, at: usize) -> Option<Fused> {
        let insts = &self.code.insts[at..];
        match insts[0].op {
            Op::Arg { .. } => self.within(insts).or_else(|| self.last_argument(at)),
            _ => self.element(insts).or_else(|| self.widened(at)),
        }
    }

    /// An ARG and its CALL.
    fn last_argument(&self, at: usize) -> Option<Fused> {
        let send = self.single(at).filter(|send| matches!(send.action, Action::Send))?;
        let Operation { action: Action::Call, index, .. } = self.single(at + 1)? else {
            return None;
        };
        Some((Operation { action: Action::Call, index, ..send }, 2))
    }

    /// A narrow integer that is widened only to be compared with a constant, checked, passed or returned.
    fn widened(&self, at: usize) -> Option<Fused> {
        let [first, second] = *self.code.insts[at..].first_chunk()?;
        let Op::Unary { op: UnOp::Convert { from, signed }, dst, src } = first.op else {
            return None;
        };
        if from.is_float() || first.width.is_float() || !self.is_fleeting[dst.index()] {
            return None;
        }
        match second.op {
            Op::Branch {
                cond,
                when,
                lhs,
                rhs: rhs @ Operand::Imm(constant),
                target,
                odds: Odds::Even,
            } if lhs == dst
                && second.width >= from
                && !second.width.is_float()
                && from.extend(constant.into(), signed) == constant.into() =>
            {
                let compare = BinOp::Compare(cond);
                // A test of no more bits than there were sees their own sign, and not the zeros.
                let sees_zeros = !signed && second.width > from;
                let BinOp::Compare(cond) = (if sees_zeros { compare.unsigned() } else { compare })
                else {
                    return None;
                };
                let branch = Operation::new(jump(cond, when, from), from, src, rhs);
                Some((branch.index(self.code.at(target)), 2))
            }
            Op::Arg { src: sent, .. }
                if let Some((check, length)) = self.within(&self.code.insts[at + 1..]) =>
            {
                let Operation { lhs, spare, .. } = Operation::new(check.action, from, src, sent);
                let is_index = signed && sent == Operand::Reg(dst);
                if is_index { Some((Operation { lhs, spare, ..check }, length + 1)) } else { None }
            }
            Op::Arg { src: sent, .. } | Op::Return(Some(sent)) if sent == Operand::Reg(dst) => {
                let (send, length) =
                    self.last_argument(at + 1).or_else(|| Some((self.single(at + 1)?, 1)))?;
                let Operation { rhs, spare, .. } =
                    Operation::new(send.action, from, ZERO, Operand::Reg(src));
                Some((Operation { rhs, spare, ..send }.offset(from.extend(-1, signed)), length + 1))
            }
            _ => None,
        }
    }

    /// The three ARGs, the CALL and the PARAM that check an index.
    fn within(&self, insts: &[Inst]) -> Option<Fused> {
        let [index, length, _, call, result] = insts.first_chunk()?.map(|inst| inst.op);
        let Op::Call { callee: Callee::Direct(id), .. } = call else { return None };
        if self.machine.symbols.name(id) != WITHIN {
            return None;
        }
        let Op::Arg { src: length, .. } = length else { return None };
        let check = |reg| Operation::new(Action::Within, I64, reg, length);
        let check = match index {
            Op::Arg { src: Operand::Reg(index), .. } => check(index),
            Op::Arg { src: Operand::Imm(index), .. } => check(ZERO).offset(index.into()),
            _ => return None,
        };
        Some((check.to(result.def()?), 5))
    }

    /// `base + index * size`, where the index may be widened first and the size may be 1.
    fn element(&self, insts: &[Inst]) -> Option<Fused> {
        let mut length = 0;
        let mut width = I64;
        let mut size = 1;
        let mut index = None;
        let mut result = None;
        if let Op::Unary { op: UnOp::Convert { from, signed: true }, dst, src } = insts[0].op
            && insts[0].width == I64
            && !from.is_float()
            && self.is_fleeting[dst.index()]
        {
            length += 1;
            width = from;
            index = Some(src);
            result = Some(dst);
        }
        if let Inst { op, width: I64, .. } = *insts.get(length)?
            && let Op::Binary { op: BinOp::Mul, dst, lhs, rhs: Operand::Imm(factor @ 1..) } = op
            && result.is_none_or(|widened| widened == lhs)
            && self.is_fleeting[dst.index()]
        {
            length += 1;
            size = factor as usize;
            index = index.or(Some(lhs));
            result = Some(dst);
        }
        let Inst { op, width: I64, .. } = *insts.get(length)? else { return None };
        let Op::Binary { op: BinOp::Add, dst, lhs, rhs } = op else { return None };
        if rhs != Operand::Reg(result?) {
            return None;
        }
        let element = Operation::new(Action::Element, width, lhs, Operand::Reg(index?));
        Some((element.index(size).to(dst), length + 1))
    }
}
