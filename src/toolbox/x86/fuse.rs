//! Fusion: makes one instruction, that works on memory directly, of a few neighbours.
//!
//!     mov rsi, [rdi]
//!     add rsi, 1              add qword ptr [rdi], 1
//!     mov [rdi], rsi
//!
//! It runs after allocation, which knows for sure that the values in between are needed nowhere else.
//! Each rule returns the index of the last instruction that it has taken, if it applies.

use super::extra::{Choice, select, select_by_floats};
use crate::alloc_regs::Allocation;
use crate::arith::{BinOp, Cond, Width};
use crate::frame::Frame;
use crate::gen_x86::{AX, X86};
use crate::ir::{Address, Function, Inst, Op, Operand, Reg};
use crate::machine::{Flags, Loc, Mnemonic};
use std::ops::RangeInclusive;

pub struct Window<'a> {
    pub f: &'a Function,
    pub allocation: &'a Allocation,
}

#[derive(Clone, Copy)]
struct Load {
    reg: Reg,
    addr: Address,
    width: Width,
    signed: bool,
}

impl Window<'_> {
    /// Tries the rules that start with the instruction at `at`.
    pub fn fuse(&self, x86: &mut X86, at: usize) -> Option<usize> {
        let Inst { op, width, .. } = self.f.insts[at];
        match op {
            Op::Load { dst, addr, signed, volatile: false } => {
                let load = Load { reg: dst, addr, signed, width };
                let reader = self.sole_reader(at)?;
                self.update(x86, load, reader)
                    .or_else(|| self.test(x86, Some(load), reader))
                    .or_else(|| self.compare(x86, load, reader))
                    .or_else(|| self.operate(x86, load, reader))
            }
            Op::Binary { op: BinOp::Compare(_), .. } => self.choose(x86, at),
            Op::Binary { op: BinOp::And, .. } => self.test(x86, None, at),
            _ => None,
        }
    }

    /// Each run of instructions that is fused, for the views. The code is thrown away.
    pub fn runs(&self, frame: &Frame) -> Vec<RangeInclusive<usize>> {
        let mut x86 = X86::new(self.f, frame);
        let mut runs = Vec::new();
        let mut at = 0;
        while at < self.f.insts.len() {
            if let Some(last) = self.fuse(&mut x86, at) {
                runs.push(at..=last);
                at = last;
            }
            at += 1;
        }
        runs
    }

    /// The next instruction, if the result of this one dies there.
    fn sole_reader(&self, at: usize) -> Option<usize> {
        let insts = &self.f.insts;
        let result = insts[at].op.def()?;
        let next = (at + 1..insts.len()).find(|&next| !matches!(insts[next].op, Op::Nop))?;
        let mut reads = 0;
        insts[next].op.uses(|reg| {
            if reg == result {
                reads += 1;
            }
        });
        // Each instruction has two moments: it reads, and then it writes.
        let after_reading = 2 * next as u32 + 1;
        let ranges = &self.allocation.ranges[result.index()];
        let dies = ranges.binary_search_by_key(&after_reading, |range| range.end).is_ok();
        if reads == 1 && dies { Some(next) } else { None }
    }

    /// Compare, and select by the result.
    fn choose(&self, x86: &mut X86, at: usize) -> Option<usize> {
        let Inst { op, width, .. } = self.f.insts[at];
        let Op::Binary { op: BinOp::Compare(cond), dst: result, lhs, rhs } = op else {
            return None;
        };
        let last = self.sole_reader(at)?;
        let Op::Select { dst, test, then, otherwise } = self.f.insts[last].op else { return None };
        if test != result {
            return None;
        }
        let compared = [x86.home(lhs), x86.operand(rhs)];
        let choice = Choice::of(x86, dst, then, otherwise);
        if width.is_float() {
            select_by_floats(x86, cond, width, compared, choice)?;
        } else {
            select(x86, cond, width, compared, choice);
        }
        Some(last)
    }

    /// Load, operate, and store back.
    fn update(&self, x86: &mut X86, load: Load, at: usize) -> Option<usize> {
        let Inst { op, width, .. } = self.f.insts[at];
        let Op::Binary { op, dst, lhs, rhs } = op else { return None };
        let mnemonic = integer_mnemonic(op)?;
        let is_left = lhs == load.reg;
        if op == BinOp::Mul || width.is_float() || load.width > width || !(is_left || op.commutes())
        {
            return None;
        }
        let last = self.sole_reader(at)?;
        let store = self.f.insts[last];
        let store_back = Op::Store { addr: load.addr, src: Operand::Reg(dst), volatile: false };
        let has_moved = load.address_uses(|reg| reg == load.reg || reg == dst);
        if store.op != store_back || store.width != load.width || has_moved {
            return None;
        }
        let memory = x86.address(load.addr);
        let other = match x86.operand(load.other(lhs, rhs)) {
            Loc::Imm(value) => Loc::Imm(load.width.extend(value, true)),
            other => x86.in_reg(other, AX),
        };
        x86.ins(mnemonic, load.width, [memory, other]);
        Some(last)
    }

    /// Mask, and branch on whether anything is left.
    fn test(&self, x86: &mut X86, load: Option<Load>, at: usize) -> Option<usize> {
        let Op::Binary { op: BinOp::And, lhs, rhs: Operand::Imm(mask), .. } = self.f.insts[at].op
        else {
            return None;
        };
        let mask = i64::from(mask);
        let last = self.sole_reader(at)?;
        let branch = self.f.insts[last];
        let Op::Branch { cond, when, rhs, target, .. } = branch.op else { return None };
        if !matches!(cond, Cond::Eq | Cond::Ne) || rhs != Operand::Imm(0) {
            return None;
        }
        let width = load.map_or(branch.width, |load| load.width.min(branch.width));
        if width < branch.width && width.extend(mask, false) != mask {
            return None;
        }
        let value = match load {
            Some(load) => x86.address(load.addr),
            None => x86.home(lhs),
        };
        x86.ins(Mnemonic::Test, width, [value, Loc::Imm(width.extend(mask, true))]);
        let cond = if when { cond } else { cond.negated() };
        x86.jump_if(Flags::of(cond), target);
        Some(last)
    }

    /// Load, and branch on a comparison.
    fn compare(&self, x86: &mut X86, load: Load, at: usize) -> Option<usize> {
        let Inst { op, width, .. } = self.f.insts[at];
        let Op::Branch { mut cond, when, lhs, rhs, target, .. } = op else { return None };
        let mut other = x86.operand(load.other(lhs, rhs));
        if load.width.is_float() || width.is_float() || load.width > width || other.is_memory() {
            return None;
        }
        if lhs != load.reg {
            cond = cond.mirrored();
        }
        if load.width < width {
            // If both sides fit the narrower width, they can be compared there.
            let Loc::Imm(value) = other else { return None };
            if load.width.extend(value, load.signed) != value {
                return None;
            }
            other = Loc::Imm(load.width.extend(value, true));
            if !load.signed
                && let BinOp::Compare(unsigned) = BinOp::Compare(cond).unsigned()
            {
                cond = unsigned;
            }
        }
        let memory = x86.address(load.addr);
        x86.branch(cond, when, load.width, [memory, other], target);
        Some(at)
    }

    /// Load the right operand of an operation.
    fn operate(&self, x86: &mut X86, load: Load, at: usize) -> Option<usize> {
        let Inst { op, width, .. } = self.f.insts[at];
        let Op::Binary { op, dst, lhs, rhs } = op else { return None };
        let Operand::Reg(other) = load.other(lhs, rhs) else { return None };
        let is_right = rhs == Operand::Reg(load.reg);
        if width != load.width || width == Width::F80 || !(is_right || op.commutes()) {
            return None;
        }
        let dst = x86.home(dst);
        let other = x86.home(other);
        // `other` is copied to `dst` first, which must not spoil the address.
        if dst != other && load.address_uses(|reg| x86.home(reg) == dst) {
            return None;
        }
        if width.is_float() {
            if !matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div) {
                return None;
            }
            let memory = x86.address(load.addr);
            x86.binary(op, width, dst, other, memory);
        } else {
            let mnemonic = integer_mnemonic(op)?;
            let memory = x86.address(load.addr);
            x86.two_address(mnemonic, width, dst, other, memory);
        }
        Some(at)
    }
}

impl Load {
    /// Of two operands, the one that is not the loaded value.
    fn other(self, lhs: Reg, rhs: Operand) -> Operand {
        if lhs == self.reg { rhs } else { Operand::Reg(lhs) }
    }

    /// Whether a register of the address passes the test.
    fn address_uses(self, test: impl Fn(Reg) -> bool) -> bool {
        let mut is_found = false;
        Op::Lea { dst: self.reg, addr: self.addr }.uses(|reg| is_found |= test(reg));
        is_found
    }
}

fn integer_mnemonic(op: BinOp) -> Option<Mnemonic> {
    Some(match op {
        BinOp::Add => Mnemonic::Add,
        BinOp::Sub => Mnemonic::Sub,
        BinOp::Mul => Mnemonic::Imul,
        BinOp::And => Mnemonic::And,
        BinOp::Or => Mnemonic::Or,
        BinOp::Xor => Mnemonic::Xor,
        _ => return None,
    })
}
