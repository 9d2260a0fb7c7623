//! Fusion: prints a few neighbouring instructions as one that works on memory directly.
//!
//!     mov rsi, [rdi]
//!     add rsi, 1              add qword ptr [rdi], 1
//!     mov [rdi], rsi
//!
//! It runs after allocation, which knows for sure that the values in between are needed nowhere else.

use crate::alloc_regs::Allocation;
use crate::arith::BinOp::*;
use crate::arith::Width::*;
use crate::arith::*;
use crate::gen_x86::*;
use crate::ir::*;
use crate::machine::{Flags, Loc, Mnemonic};

pub struct Window<'a> {
    pub f: &'a Function,
    pub allocation: &'a Allocation,
}

/// An instruction and its index.
type At = (usize, Inst);

impl Window<'_> {
    /// Prints the instruction at `at` together with some that follow, and returns the last one's index.
    pub fn fuse(&self, x86: &mut X86, at: usize) -> Option<usize> {
        let first = (at, self.f.insts[at]);
        match first.1.op {
            Op::Load { dst, addr, signed, volatile: false } => {
                let (second, load) = (
                    self.sole_reader(first)?,
                    Load { reg: dst, addr, signed, width: first.1.width },
                );
                self.update(x86, load, second)
                    .or_else(|| self.test(x86, Some(load), second))
                    .or_else(|| load.compare(x86, second))
                    .or_else(|| load.operate(x86, second))
            }
            Op::Binary { op: Compare(cond), dst: result, lhs, rhs }
                if !first.1.width.is_float() =>
            {
                let (last, Inst { op: Op::Select { dst, test, then, otherwise }, .. }) =
                    self.sole_reader(first)?
                else {
                    return None;
                };
                let (operands, values) = (
                    [x86.home(lhs), x86.operand(rhs)],
                    [dst, then, otherwise].map(|reg| x86.home(reg)),
                );
                (test == result)
                    .then(|| super::extra::select(x86, cond, first.1.width, operands, values))
                    .map(|()| last)
            }
            Op::Binary { op: And, .. } => self.test(x86, None, first),
            _ => None,
        }
    }

    /// The next instruction, if the result of this one dies there.
    fn sole_reader(&self, (at, inst): At) -> Option<At> {
        let next =
            at + 1 + self.f.insts[at + 1..].iter().position(|inst| !matches!(inst.op, Op::Nop))?;
        let (result, mut reads) = (inst.op.def()?, 0);
        self.f.insts[next].op.uses(|reg| {
            if reg == result {
                reads += 1
            }
        });
        let ranges = &self.allocation.ranges[result.index()];
        let dies = ranges.binary_search_by_key(&(2 * next as u32 + 1), |range| range.end).is_ok();
        (reads == 1 && dies).then_some((next, self.f.insts[next]))
    }

    /// Load, operate, and store back.
    fn update(&self, x86: &mut X86, load: Load, second: At) -> Option<usize> {
        let (op, other) = load.operation(second.1)?;
        let name = integer_name(op)
            .filter(|_| op != Mul && !second.1.width.is_float() && load.width <= second.1.width)?;
        let (last, store) = self.sole_reader(second)?;
        let src = Operand::Reg(second.1.op.def()?);
        let is_same_place = store.op == Op::Store { addr: load.addr, src, volatile: false };
        let mut is_moved = false;
        Op::Lea { dst: load.reg, addr: load.addr }
            .uses(|reg| is_moved |= reg == load.reg || Some(reg) == second.1.op.def());
        let is_left = matches!(second.1.op, Op::Binary { lhs, .. } if lhs == load.reg);
        if !is_same_place || is_moved || store.width != load.width || !is_left && !op.commutes() {
            return None;
        }
        let memory = x86.address(load.addr);
        let other = match x86.operand(other) {
            Loc::Imm(value) => Loc::Imm(load.width.extend(value, true)),
            other => x86.in_reg(other, AX),
        };
        x86.ins(name, load.width, [memory, other]);
        Some(last)
    }

    /// Mask, and branch on whether anything is left.
    fn test(&self, x86: &mut X86, load: Option<Load>, and: At) -> Option<usize> {
        let Op::Binary { op: And, lhs, rhs: Operand::Imm(mask), .. } = and.1.op else {
            return None;
        };
        let (last, branch) = self.sole_reader(and)?;
        let Op::Branch {
            cond: cond @ (Cond::Eq | Cond::Ne),
            when,
            rhs: Operand::Imm(0),
            target,
            ..
        } = branch.op
        else {
            return None;
        };
        let width = load.map_or(branch.width, |load| load.width.min(branch.width));
        if width < branch.width && width.extend(mask.into(), false) != mask.into() {
            return None;
        }
        let value = match load {
            Some(load) => x86.address(load.addr),
            None => x86.home(lhs),
        };
        x86.ins(Mnemonic::Test, width, [value, Loc::Imm(width.extend(mask.into(), true))]);
        x86.jump_if(Flags::of(if when { cond } else { cond.negated() }), target);
        Some(last)
    }
}

#[derive(Clone, Copy)]
struct Load {
    reg: Reg,
    addr: Address,
    width: Width,
    signed: bool,
}

impl Load {
    /// What `inst` does to the loaded value, and with what.
    fn operation(self, inst: Inst) -> Option<(BinOp, Operand)> {
        let Op::Binary { op, lhs, rhs, .. } = inst.op else { return None };
        Some((op, if lhs == self.reg { rhs } else { Operand::Reg(lhs) }))
    }

    /// Load, and branch on a comparison.
    fn compare(self, x86: &mut X86, (last, branch): At) -> Option<usize> {
        let Op::Branch { cond, when, lhs, rhs, target } = branch.op else { return None };
        let (mut cond, other) = if lhs == self.reg {
            (cond, x86.operand(rhs))
        } else {
            (crate::toolbox::opt::select::mirrored(cond), x86.home(lhs))
        };
        let other = match other {
            _ if self.width.is_float() || branch.width.is_float() || self.width > branch.width => {
                return None;
            }
            // Both sides fit the narrower width, so they can be compared there.
            Loc::Imm(value)
                if self.width < branch.width && self.width.extend(value, self.signed) == value =>
            {
                if !self.signed
                    && let Compare(unsigned) = Compare(cond).unsigned()
                {
                    cond = unsigned;
                }
                Loc::Imm(self.width.extend(value, true))
            }
            _ if self.width < branch.width || other.is_memory() => return None,
            _ => other,
        };
        let memory = x86.address(self.addr);
        x86.branch(cond, when, self.width, [memory, other], target);
        Some(last)
    }

    /// Load the right operand of an operation.
    fn operate(self, x86: &mut X86, (last, inst): At) -> Option<usize> {
        let Op::Binary { op, dst, rhs, .. } = inst.op else { return None };
        let (_, other @ Operand::Reg(_)) = self.operation(inst)? else { return None };
        let (dst, other, mut is_overwritten) = (x86.home(dst), x86.operand(other), false);
        Op::Lea { dst: self.reg, addr: self.addr }
            .uses(|reg| is_overwritten |= x86.home(reg) == dst && dst != other);
        if is_overwritten
            || inst.width != self.width
            || rhs != Operand::Reg(self.reg) && !op.commutes()
        {
            return None;
        }
        let name = integer_name(op)
            .or((op == Div && self.width.is_float()).then_some(Mnemonic::Div))
            .filter(|_| self.width != F80)?;
        let memory = x86.address(self.addr);
        if self.width.is_float() {
            x86.binary(op, self.width, dst, other, memory)
        } else {
            x86.two_address(name, self.width, dst, other, memory)
        }
        Some(last)
    }
}

fn integer_name(op: BinOp) -> Option<Mnemonic> {
    Some(match op {
        Add => Mnemonic::Add,
        Sub => Mnemonic::Sub,
        Mul => Mnemonic::Imul,
        And => Mnemonic::And,
        Or => Mnemonic::Or,
        Xor => Mnemonic::Xor,
        _ => return None,
    })
}
