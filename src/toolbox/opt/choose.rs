//! Conditional moves: computes both arms of a small `if`, and picks one without a jump.
//!
//!     if a >= b goto L1
//!     x = a                   t.0 = a < b
//!     goto L2                 x = t.0 ? a : b
//!     L1: x = b
//!     L2:
//!
//! A branch that the processor guesses wrong costs as much as twenty such instructions.

use crate::{arith::*, ir::*, names::EMPTY, types::Type};

/// How many instructions both arms together may have, since all will run.
const MOST_WORK: usize = 4;
/// How many instructions back a temporary's old value is looked for.
const REACH: usize = 32;

pub fn choose(f: &mut Function) {
    let (jumps, reads) = (super::survey::count_jumps(f), super::survey::count_reads(f));
    let (old, mut at) = (std::mem::take(&mut f.insts), 0);
    f.insts.reserve(old.len());
    while at < old.len() {
        at += match Choice::at(&old[at..], &jumps).filter(|choice| choice.is_simple(f, &reads)) {
            Some(choice) => choice.write(f),
            None => {
                f.insts.push(old[at]);
                1
            }
        };
    }
}

struct Choice<'a> {
    branch: Inst,
    /// What runs if the branch falls through, and if it jumps.
    arms: [&'a [Inst]; 2],
    /// The register that both arms end by setting.
    result: Reg,
    /// How many instructions it replaces.
    len: usize,
}

impl<'a> Choice<'a> {
    fn at(code: &'a [Inst], jumps: &[u32]) -> Option<Choice<'a>> {
        let (branch, Op::Branch { target, .. }) = (code[0], code[0].op) else { return None };
        let arm = |from: usize| {
            &code[from..]
                [..code[from..].iter().take(MOST_WORK).take_while(|inst| is_harmless(inst)).count()]
        };
        let first = arm(1);
        let (result, after) = (first.last()?.op.def()?, 1 + first.len());
        let op = |at: usize| code.get(at).map(|inst| inst.op);
        match op(after)? {
            Op::Label(label) if label == target => {
                Some(Choice { branch, arms: [first, &[]], result, len: after })
            }
            Op::Jump(end)
                if op(after + 1)? == Op::Label(target) && jumps[target.0 as usize] == 1 =>
            {
                let second = arm(after + 2);
                let len = after + 2 + second.len();
                (op(len)? == Op::Label(end) && second.last()?.op.def() == Some(result))
                    .then_some(Choice { branch, arms: [first, second], result, len })
            }
            _ => None,
        }
    }

    /// Whether the arms leave nothing behind but the result.
    fn is_simple(&self, f: &Function, reads: &[u32]) -> bool {
        let is_private = |arm: &[Inst], at: usize| {
            arm[at].op.def().is_some_and(|reg| {
                reg != self.result
                    && f.regs[reg.index()].name == EMPTY
                    && reads[reg.index()] == super::survey::reads_in(&arm[at + 1..], reg)
            })
        };
        // With one arm, the choice reads the old result, which a dead temporary may never have had.
        let has_value = !self.arms[1].is_empty()
            || f.regs[self.result.index()].name != EMPTY
            || (f.insts.iter().rev().take(REACH))
                .take_while(|inst| !matches!(inst.op, Op::Label(_)))
                .any(|inst| inst.op.def() == Some(self.result));
        has_value
            && !self.branch.width.is_float()
            && !f.regs[self.result.index()].ty.is_float()
            && self.arms[0].len() + self.arms[1].len() <= MOST_WORK
            && self
                .arms
                .iter()
                .all(|arm| (0..arm.len().saturating_sub(1)).all(|at| is_private(arm, at)))
    }

    fn write(&self, f: &mut Function) -> usize {
        let Op::Branch { cond, when, lhs, rhs, .. } = self.branch.op else { return 0 };
        let [otherwise, then] = self.arms.map(|arm| self.value_of(arm, f));
        let (test, op) =
            (f.new_reg(Type::INT), BinOp::Compare(if when { cond } else { cond.negated() }));
        f.insts.push(Inst { op: Op::Binary { op, dst: test, lhs, rhs }, ..self.branch });
        let width = f.regs[self.result.index()].ty.width();
        f.insts.push(Inst {
            op: Op::Select { dst: self.result, test, then, otherwise },
            width,
            ..self.branch
        });
        self.len
    }

    /// Writes an arm so that its result goes to a register of its own.
    fn value_of(&self, arm: &[Inst], f: &mut Function) -> Reg {
        let Some((&(mut last), rest)) = arm.split_last() else { return self.result };
        f.insts.extend(rest);
        if let Op::Mov { src, .. } = last.op
            && !f.regs[src.index()].ty.is_float()
        {
            return src;
        }
        let own = f.new_reg(f.regs[self.result.index()].ty);
        last.op.def_mut().into_iter().for_each(|dst| *dst = own);
        f.insts.push(last);
        own
    }
}

/// Whether an instruction is quick, and safe to run when it need not have.
fn is_harmless(inst: &Inst) -> bool {
    use BinOp::*;
    !inst.width.is_float()
        && match inst.op {
            Op::Binary { op, .. } => !matches!(op, Div | UDiv | Rem | URem | Mul | MulHigh),
            Op::Unary { op: UnOp::Convert { from, .. }, .. } => !from.is_float(),
            op => matches!(op, Op::Imm { .. } | Op::Mov { .. } | Op::Unary { .. } | Op::Lea { .. }),
        }
}
