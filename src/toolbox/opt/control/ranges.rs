//! Range tests: asks with one branch whether a value lies between two constants.
//!
//!     if c < 48 goto L            t.0 = c - 48
//!     if c > 57 goto L            if u32 t.0 > 9 goto L
//!
//! What lies below the range wraps round to a large unsigned number. One branch is easier for the
//! processor to guess than two.

use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Function, Inst, Label, Odds, Op, Operand, Reg};
use crate::types::Type;

pub fn join(f: &mut Function) {
    for at in 1..f.insts.len() {
        let Some(first) = Bound::of(f.insts[at - 1]) else { continue };
        let Some(second) = Bound::of(f.insts[at]) else { continue };
        // Either both lead away, or the second leads on and the first to just after it.
        let leads_away = first.target == second.target;
        let is_skipped = f.insts.get(at + 1).is_some_and(|it| it.op == Op::Label(first.target));
        if leads_away == is_skipped {
            continue;
        }
        let second_cond = if leads_away { second.jumps_if.negated() } else { second.jumps_if };
        let Some((low, span)) = range(first, Bound { jumps_if: second_cond, ..second }) else {
            continue;
        };
        let dst = f.new_reg(if first.width == Width::I64 { Type::LONG } else { Type::INT });
        let subtract = Op::Binary { op: BinOp::Sub, dst, lhs: first.reg, rhs: Operand::Imm(low) };
        f.insts[at - 1] = Inst { op: subtract, width: first.width, ..f.insts[at] };
        let cond = if leads_away { Cond::UGt } else { Cond::ULe };
        let rhs = Operand::Imm(span);
        f.insts[at].op =
            Op::Branch { cond, when: true, lhs: dst, rhs, target: second.target, odds: Odds::Even };
    }
}

/// A branch that compares a register with a constant.
#[derive(Clone, Copy)]
struct Bound {
    reg: Reg,
    width: Width,
    jumps_if: Cond,
    limit: i32,
    target: Label,
}

impl Bound {
    fn of(inst: Inst) -> Option<Bound> {
        let Op::Branch { cond, when, lhs: reg, rhs: Operand::Imm(limit), target, .. } = inst.op
        else {
            return None;
        };
        let jumps_if = if when { cond } else { cond.negated() };
        let is_usable = inst.width >= Width::I32;
        is_usable.then_some(Bound { reg, width: inst.width, jumps_if, limit, target })
    }
}

/// The values for which `first` does not jump and `second` does: the least, and how many more.
fn range(first: Bound, second: Bound) -> Option<(i32, i32)> {
    if first.reg != second.reg || first.width != second.width {
        return None;
    }
    between([(first.jumps_if.negated(), first.limit), (second.jumps_if, second.limit)])
}

/// The values that pass both tests against a limit: the least, and how many more.
pub fn between(tests: [(Cond, i32); 2]) -> Option<(i32, i32)> {
    let [(first, _), (second, _)] = tests;
    let has_huge_limit = tests.iter().any(|&(cond, limit)| cond.is_unsigned() && limit < 0);
    if first.is_unsigned() != second.is_unsigned() || has_huge_limit {
        return None;
    }
    let mut low = None;
    let mut high = None;
    for (cond, limit) in tests {
        match cond {
            Cond::Ge | Cond::UGe => low = Some(limit),
            Cond::Gt | Cond::UGt => low = limit.checked_add(1),
            Cond::Le | Cond::ULe => high = Some(limit),
            Cond::Lt | Cond::ULt => high = limit.checked_sub(1),
            Cond::Eq | Cond::Ne => {}
        }
    }
    let span = high?.checked_sub(low?)?;
    (span >= 0).then_some((low?, span))
}
