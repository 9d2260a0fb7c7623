//! Conditional moves: computes both arms of a small `if`, and picks one without a jump.
//!
//!     if a >= b goto L1
//!     x = a                   t.0 = a < b
//!     goto L2                 x = t.0 ? a : b
//!     L1: x = b
//!     L2:
//!
//! A branch that the processor guesses wrong costs as much as twenty such instructions.

use super::survey::{count_jumps, count_reads, is_temporary, reads_in};
use crate::arith::{BinOp, UnOp};
use crate::ir::{Function, Inst, Op, Reg};
use crate::types::Type;

/// How many instructions both arms together may have, since all will run.
const MOST_WORK: usize = 4;
/// How many instructions back a temporary's old value is looked for.
const REACH: usize = 32;

pub fn choose(f: &mut Function) {
    let jumps = count_jumps(f);
    let reads = count_reads(f);
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len());
    let mut at = 0;
    while at < old.len() {
        if let Some(choice) = Choice::at_start_of(&old[at..], &jumps)
            && choice.is_simple(f, &reads)
        {
            choice.write(f);
            at += choice.len;
        } else {
            f.insts.push(old[at]);
            at += 1;
        }
    }
}

struct Choice<'a> {
    branch: Inst,
    /// What runs if the branch falls through.
    first: &'a [Inst],
    /// What runs if it jumps: nothing, for an `if` without `else`.
    second: &'a [Inst],
    /// The register that the arms end by setting.
    result: Reg,
    /// How many instructions it replaces.
    len: usize,
}

impl<'a> Choice<'a> {
    fn at_start_of(code: &'a [Inst], jumps: &[u32]) -> Option<Choice<'a>> {
        let branch = code[0];
        let Op::Branch { target, .. } = branch.op else { return None };
        let first = leading_arm(&code[1..]);
        let result = first.last()?.op.def()?;
        let first_end = 1 + first.len();
        if code.get(first_end)?.op == Op::Label(target) {
            return Some(Choice { branch, first, second: &[], result, len: first_end });
        }

        // Else the first arm must jump over a second, which only the branch leads to.
        let Op::Jump(end) = code[first_end].op else { return None };
        if code.get(first_end + 1)?.op != Op::Label(target) || jumps[target.0 as usize] != 1 {
            return None;
        }
        let second_start = first_end + 2;
        let second = leading_arm(&code[second_start..]);
        let len = second_start + second.len();
        if code.get(len)?.op != Op::Label(end) || second.last()?.op.def() != Some(result) {
            return None;
        }
        Some(Choice { branch, first, second, result, len })
    }

    fn is_simple(&self, f: &Function, reads: &[u32]) -> bool {
        // With one arm, the choice reads the old result.
        (!self.second.is_empty() || has_a_value(f, self.result))
            && !self.branch.width.is_float()
            && !f.regs[self.result.index()].ty.is_float()
            && self.first.len() + self.second.len() <= MOST_WORK
            && self.leaves_only_the_result(self.first, f, reads)
            && self.leaves_only_the_result(self.second, f, reads)
    }

    /// Whether all else that `arm` writes is a temporary that no other code reads.
    fn leaves_only_the_result(&self, arm: &[Inst], f: &Function, reads: &[u32]) -> bool {
        let Some((_, before_last)) = arm.split_last() else { return true };
        for (at, inst) in before_last.iter().enumerate() {
            let Some(reg) = inst.op.def() else { return false };
            let is_read_elsewhere = reads[reg.index()] != reads_in(&arm[at + 1..], reg);
            if reg == self.result || !is_temporary(f, reg) || is_read_elsewhere {
                return false;
            }
        }
        true
    }

    fn write(&self, f: &mut Function) {
        let Op::Branch { cond, when, lhs, rhs, .. } = self.branch.op else { return };
        let otherwise = self.write_arm(self.first, f);
        let then = self.write_arm(self.second, f);

        let test = f.new_reg(Type::INT);
        let jumps_if = if when { cond } else { cond.negated() };
        let compare = Op::Binary { op: BinOp::Compare(jumps_if), dst: test, lhs, rhs };
        f.insts.push(Inst { op: compare, ..self.branch });

        let select = Op::Select { dst: self.result, test, then, otherwise };
        let width = f.regs[self.result.index()].ty.width();
        f.insts.push(Inst { op: select, width, ..self.branch });
    }

    /// Writes an arm so that it leaves the result alone, and returns where its value is instead.
    fn write_arm(&self, arm: &[Inst], f: &mut Function) -> Reg {
        let Some((&last, before_last)) = arm.split_last() else { return self.result };
        f.insts.extend(before_last);
        if let Op::Mov { src, .. } = last.op
            && !f.regs[src.index()].ty.is_float()
        {
            return src;
        }
        let own = f.new_reg(f.regs[self.result.index()].ty);
        let mut op = last.op;
        if let Some(dst) = op.def_mut() {
            *dst = own;
        }
        f.insts.push(Inst { op, ..last });
        own
    }
}

/// The harmless instructions that `code` starts with.
fn leading_arm(code: &[Inst]) -> &[Inst] {
    let len = code.iter().take(MOST_WORK).take_while(|inst| is_harmless(inst)).count();
    &code[..len]
}

/// Whether `reg` may be read after the code so far. A dead temporary may never have been written.
fn has_a_value(f: &Function, reg: Reg) -> bool {
    let recent = f.insts.iter().rev().take(REACH);
    let mut since_label = recent.take_while(|inst| !matches!(inst.op, Op::Label(_)));
    !is_temporary(f, reg) || since_label.any(|inst| inst.op.def() == Some(reg))
}

/// Whether an instruction is quick, and safe to run when it need not have.
fn is_harmless(inst: &Inst) -> bool {
    use BinOp::{Div, Mul, MulHigh, Rem, UDiv, URem};
    if inst.width.is_float() {
        return false;
    }
    match inst.op {
        Op::Binary { op, .. } => !matches!(op, Div | UDiv | Rem | URem | Mul | MulHigh),
        Op::Unary { op: UnOp::Convert { from, .. }, .. } => !from.is_float(),
        Op::Imm { .. } | Op::Mov { .. } | Op::Unary { .. } | Op::Lea { .. } => true,
        _ => false,
    }
}
