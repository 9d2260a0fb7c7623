//! Conditional moves: computes both arms of a small `if`, and picks one without a jump.
//!
//!     if a >= b goto L1
//!     x = a                   t.0 = a < b
//!     goto L2                 x = t.0 ? a : b
//!     L1: x = b
//!     L2:
//!
//! A branch that the processor guesses wrong costs as much as twenty such instructions.

use super::jumps::simplify;
use crate::arith::{BinOp, Cond, UnOp, Width};
use crate::ir::{Function, Inst, Op, Operand, Reg};
use crate::toolbox::ir::writers::Writers;
use crate::toolbox::opt::survey::{count_jumps, count_reads, is_temporary, reads_in, stand_in};
use crate::types::Type;

/// How many instructions both arms together may have, since all will run.
const MOST_WORK: usize = 4;
/// How many variables the arms may set. Each takes a conditional move of its own.
const MOST_RESULTS: usize = 2;
/// An arm may hold one choice of its own, which is a comparison and a conditional move more.
const LONGEST_ARM: usize = MOST_WORK + 2;

/// A second round takes the choices whose inner one has just gone, as in a clamp.
pub fn choose(f: &mut Function) {
    if replace_choices(f) {
        simplify(f);
        replace_choices(f);
    }
}

/// Returns whether there were any.
fn replace_choices(f: &mut Function) -> bool {
    let mut has_replaced = false;
    let jumps = count_jumps(f);
    let reads = count_reads(f);
    let writers = Writers::new(f);
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len());
    let mut at = 0;
    while at < old.len() {
        if let Some(choice) = Choice::at_start_of(&old[at..], &jumps)
            && let Some(results) =
                choice.results(f, &reads, |reg| writers.before(at, reg).is_some())
        {
            choice.write(f, &results);
            at += choice.len;
            has_replaced = true;
        } else {
            f.insts.push(old[at]);
            at += 1;
        }
    }
    has_replaced
}

struct Choice<'a> {
    branch: Inst,
    /// What runs if the branch falls through.
    first: &'a [Inst],
    /// What runs if it jumps: nothing, for an `if` without `else`.
    second: &'a [Inst],

    /// How many instructions it replaces.
    len: usize,
}

impl<'a> Choice<'a> {
    fn at_start_of(code: &'a [Inst], jumps: &[u32]) -> Option<Choice<'a>> {
        let branch = code[0];
        let Op::Branch { target, .. } = branch.op else { return None };
        let first = leading_arm(&code[1..]);

        let first_end = 1 + first.len();
        if code.get(first_end)?.op == Op::Label(target) {
            return Some(Choice { branch, first, second: &[], len: first_end });
        }

        // Else the first arm must jump over a second, which only the branch leads to.
        let Op::Jump(end) = code[first_end].op else { return None };
        if code.get(first_end + 1)?.op != Op::Label(target) || jumps[target.0 as usize] != 1 {
            return None;
        }
        let second_start = first_end + 2;
        let second = leading_arm(&code[second_start..]);
        let len = second_start + second.len();
        (code.get(len)?.op == Op::Label(end)).then_some(Choice { branch, first, second, len })
    }

    /// The registers that the arms set for other code to read, if picking those is worth it.
    fn results(
        &self,
        f: &Function,
        reads: &[u32],
        was_written: impl Fn(Reg) -> bool,
    ) -> Option<Vec<Reg>> {
        let is_choice = |inst: &Inst| matches!(inst.op, Op::Select { .. });
        let is_nested = self.first.iter().chain(self.second).any(is_choice);
        let most_work = if is_nested { LONGEST_ARM } else { MOST_WORK };
        if self.branch.width == Width::F80 || self.first.len() + self.second.len() > most_work {
            return None;
        }
        let mut results = Vec::new();
        for arm in [self.first, self.second] {
            for (at, inst) in arm.iter().enumerate() {
                let reg = inst.op.def()?;
                let is_read_elsewhere = reads[reg.index()] != reads_in(&arm[at + 1..], reg);
                if (is_read_elsewhere || !is_temporary(f, reg)) && !results.contains(&reg) {
                    results.push(reg);
                }
            }
        }
        let can_pick = |&reg: &Reg| {
            let sets = |arm: &[Inst]| arm.iter().any(|inst| inst.op.def() == Some(reg));
            // Where an arm leaves it alone, the choice reads the old value. A dead temporary may
            // never have had one.
            let has_a_value = !is_temporary(f, reg) || was_written(reg);
            let is_set = sets(self.first) && sets(self.second) || has_a_value;
            is_set && (!f.regs[reg.index()].ty.is_float() || self.is_extreme(reg))
        };
        // With no `else`, several results mostly note a new record, which is rare and easy to guess.
        // But a wrong guess about floats is found out late.
        let is_record = self.second.is_empty() && !self.branch.width.is_float();
        let most = if is_record { 1 } else { MOST_RESULTS };
        let is_worth_it = (1..=most).contains(&results.len());
        (is_worth_it && results.iter().all(can_pick)).then_some(results)
    }

    /// Whether `result` becomes the less or the greater of what is compared. That is the only
    /// choice between floats that x86 has an instruction for.
    fn is_extreme(&self, result: Reg) -> bool {
        let Op::Branch { cond: Cond::Lt | Cond::Gt, lhs, rhs: Operand::Reg(rhs), .. } =
            self.branch.op
        else {
            return false;
        };
        let value_in = |arm: &[Inst]| {
            let copy = arm.iter().rfind(|inst| inst.op.def() == Some(result));
            match copy.map(|inst| inst.op) {
                Some(Op::Mov { src, .. }) => src,
                _ => result,
            }
        };
        let values = [value_in(self.first), value_in(self.second)];
        values == [lhs, rhs] || values == [rhs, lhs]
    }

    fn write(&self, f: &mut Function, results: &[Reg]) {
        let Op::Branch { mut cond, when, lhs, rhs, .. } = self.branch.op else { return };
        let mut if_not = write_arm(self.first, f);
        let mut if_so = write_arm(self.second, f);
        // With a NaN, no condition is the opposite of `<`.
        if !when && self.branch.width.is_float() {
            std::mem::swap(&mut if_so, &mut if_not);
        } else if !when {
            cond = cond.negated();
        }
        // The last choice may still read what the others replace, so those wait for it.
        let mut waiting = Vec::new();
        for &result in results {
            let ty = f.regs[result.index()].ty;
            let mut dst = result;
            if Some(&result) != results.last() {
                dst = f.new_reg(ty);
                let op = Op::Mov { dst: result, src: dst };
                waiting.push(Inst { op, width: ty.width(), ..self.branch });
            }
            let test = f.new_reg(Type::INT);
            let compare = Op::Binary { op: BinOp::Compare(cond), dst: test, lhs, rhs };
            f.insts.push(Inst { op: compare, ..self.branch });

            let then = stand_in(&if_so, result);
            let otherwise = stand_in(&if_not, result);
            let select = Op::Select { dst, test, then, otherwise };
            f.insts.push(Inst { op: select, width: ty.width(), ..self.branch });
        }
        f.insts.extend(waiting);
    }
}

/// Writes an arm so that it changes no register. Returns each that it would have changed, with the
/// one that has the value instead.
fn write_arm(arm: &[Inst], f: &mut Function) -> Vec<(Reg, Reg)> {
    let mut stand_ins = Vec::new();
    for mut inst in arm.iter().copied() {
        inst.op.uses_mut(|reg| *reg = stand_in(&stand_ins, *reg));
        if let Op::Mov { dst, src } = inst.op
            && f.regs[src.index()].ty.is_float() == f.regs[dst.index()].ty.is_float()
        {
            stand_ins.push((dst, src));
        } else if let Some(dst) = inst.op.def_mut() {
            let own = f.new_reg(f.regs[dst.index()].ty);
            stand_ins.push((*dst, own));
            *dst = own;
            f.insts.push(inst);
        }
    }
    stand_ins
}

/// The harmless instructions that `code` starts with.
fn leading_arm(code: &[Inst]) -> &[Inst] {
    let len = code.iter().take(LONGEST_ARM).take_while(|inst| is_harmless(inst)).count();
    &code[..len]
}

/// Whether an instruction is quick, and safe to run when it need not have.
fn is_harmless(inst: &Inst) -> bool {
    use BinOp::{Div, Mul, MulHigh, Rem, UDiv, URem};
    if inst.width.is_float() {
        return inst.width != Width::F80 && matches!(inst.op, Op::Mov { .. });
    }
    match inst.op {
        Op::Binary { op, .. } => !matches!(op, Div | UDiv | Rem | URem | Mul | MulHigh),
        Op::Unary { op: UnOp::Convert { from, .. }, .. } => !from.is_float(),
        Op::Imm { .. } | Op::Mov { .. } | Op::Unary { .. } | Op::Lea { .. } => true,
        Op::Select { .. } => true,
        _ => false,
    }
}
