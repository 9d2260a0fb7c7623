//! Jump threading: skips a test whose answer is known on the way in.
//!
//!     r = 0                   r = 0
//!     goto L1                 goto L3
//!     ...                     ...
//!     L1: if r != 0 goto L2   L1: if r != 0 goto L2
//!                             L3:
//!
//! An inlined function's `return 0`, followed by the caller's test of it, has just this shape. So
//! has `a && b`, kept as 1 or 0 and then tested. An earlier test may also tell the answer.

use super::states::thread_states;
use crate::arith::{BinOp, Cond, Width};
use crate::ir::{Function, Inst, Label, Odds, Op, Operand, Reg};
use crate::toolbox::opt::survey::{count_jumps, insert_all};

/// How many instructions back an answer is looked for.
const REACH: usize = 40;

pub fn thread(f: &mut Function) {
    let tests = tests(f);
    let jumps = count_jumps(f);
    // All are found before any is made, since the search trusts the counts of jumps.
    let mut shortcuts = Vec::new();
    for at in 1..f.insts.len() {
        let label = match f.insts[at].op {
            Op::Jump(label) | Op::Branch { target: label, .. } => label,
            Op::Label(label) if is_fallen_into(f.insts[at - 1].op) => label,
            _ => continue,
        };
        if let Some(test) = tests[label.0 as usize] {
            shortcuts.extend(shortcut(&f.insts[..=at], test, &jumps));
        }
    }
    take(f, &shortcuts);
    thread_states(f);
}

fn is_fallen_into(before: Op) -> bool {
    before.falls_through() && !matches!(before, Op::Label(_))
}

/// An integer comparison that is known or asked about.
#[derive(Clone, Copy)]
struct Claim {
    cond: Cond,
    width: Width,
    lhs: Reg,
    rhs: Operand,
}

impl Claim {
    /// What is true if `inst` is a branch that jumps, or one that does not.
    fn of(inst: Inst, is_taken: bool) -> Option<Claim> {
        let Op::Branch { cond, when, lhs, rhs, .. } = inst.op else { return None };
        let cond = if when == is_taken { cond } else { cond.negated() };
        (!inst.width.is_float()).then_some(Claim { cond, width: inst.width, lhs, rhs })
    }

    fn holds_of(self, value: i64) -> Option<bool> {
        let Operand::Imm(rhs) = self.rhs else { return None };
        Some(BinOp::Compare(self.cond).eval(self.width, value, rhs.into())? == 1)
    }

    fn holds_given(self, known: Claim) -> Option<bool> {
        if (known.lhs, known.width) != (self.lhs, self.width) {
            return None;
        }
        if let (Cond::Eq, Operand::Imm(value)) = (known.cond, known.rhs) {
            return self.holds_of(value.into());
        }
        let is_related = self.cond == known.cond || self.cond == known.cond.negated();
        (is_related && self.rhs == known.rhs).then_some(self.cond == known.cond)
    }
}

/// A branch that comes straight after a label.
#[derive(Clone, Copy)]
struct Test {
    at: usize,
    jumps_if: Claim,
    target: Label,
}

/// The test at each label. The top of a loop is left out, since a loop is best with one way in.
fn tests(f: &Function) -> Vec<Option<Test>> {
    let mut tests = vec![None; f.labels as usize];
    let mut test = None;
    let mut is_top = vec![false; f.labels as usize];
    for (at, &inst) in f.insts.iter().enumerate().rev() {
        match inst.op {
            Op::Label(label) if !is_top[label.0 as usize] => tests[label.0 as usize] = test,
            Op::Branch { target, .. } => {
                is_top[target.0 as usize] = true;
                test = Claim::of(inst, true).map(|jumps_if| Test { at, jumps_if, target });
            }
            Op::Jump(target) => {
                is_top[target.0 as usize] = true;
                test = None;
            }
            _ => test = None,
        }
    }
    tests
}

/// A way past `test` for the jump, branch or label at `from`.
struct Shortcut {
    from: usize,
    test: Test,
    answer: Answer,
}

enum Answer {
    Known(bool),
    /// The test is of a comparison's 1 or 0, so this branch on the comparison may take its place.
    Asked(Inst),
}

/// `code` ends with the instruction that leads to `test`.
fn shortcut(code: &[Inst], test: Test, jumps: &[u32]) -> Option<Shortcut> {
    let (&last, before) = code.split_last()?;
    let question = test.jumps_if;
    let by_own_test = Claim::of(last, true).and_then(|known| question.holds_given(known));
    let answer = match by_own_test.or_else(|| look_back(before, question, jumps)) {
        Some(is_taken) => Answer::Known(is_taken),
        None if matches!(last.op, Op::Branch { .. }) => return None,
        None => Answer::Asked(direct_branch(*before.last()?, test)?),
    };
    Some(Shortcut { from: before.len(), test, answer })
}

/// Whether `question` holds after `code`. What an instruction tells counts only if every way to
/// the end passes it, which is so when all the jumps to the labels since then lie in between.
fn look_back(code: &[Inst], question: Claim, jumps: &[u32]) -> Option<bool> {
    let mut labels = Vec::new();
    let mut other_ways = 0;
    for &inst in code.iter().rev().take(REACH) {
        match inst.op {
            Op::Label(label) => {
                labels.push(label);
                other_ways += jumps[label.0 as usize];
            }
            Op::Jump(target) | Op::Branch { target, .. } => {
                if other_ways == 0
                    && let Some(known) = Claim::of(inst, false)
                    && let Some(answer) = question.holds_given(known)
                {
                    return Some(answer);
                }
                other_ways -= u32::from(labels.contains(&target));
            }
            Op::Imm { dst, value } if dst == question.lhs && other_ways == 0 => {
                return question.holds_of(value);
            }
            op => {
                let is_operand = |reg| reg == question.lhs || Operand::Reg(reg) == question.rhs;
                if op.def().is_some_and(is_operand) {
                    return None;
                }
            }
        }
    }
    None
}

fn direct_branch(inst: Inst, test: Test) -> Option<Inst> {
    let Op::Binary { op: BinOp::Compare(cond), dst, lhs, rhs } = inst.op else { return None };
    let when = test.jumps_if.holds_of(1)?;
    let tells_apart = test.jumps_if.holds_of(0)? != when;
    let spoils_operand = dst == lhs || Operand::Reg(dst) == rhs;
    let op = Op::Branch { cond, when, lhs, rhs, target: test.target, odds: Odds::Even };
    (dst == test.jumps_if.lhs && tells_apart && !spoils_operand).then_some(Inst { op, ..inst })
}

fn take(f: &mut Function, shortcuts: &[Shortcut]) {
    let mut labels = Vec::new();
    let mut jumps = Vec::new();
    for Shortcut { from, test, answer } in shortcuts {
        let inst = f.insts[*from];
        let mut destination = test.target;
        if !matches!(answer, Answer::Known(true)) {
            destination = f.new_label();
            labels.push((test.at + 1, Inst { op: Op::Label(destination), ..inst }));
        }
        if let Answer::Asked(branch) = answer {
            jumps.push((*from, *branch));
        }
        match &mut f.insts[*from].op {
            Op::Jump(label) | Op::Branch { target: label, .. } => *label = destination,
            _ => jumps.push((*from, Inst { op: Op::Jump(destination), ..inst })),
        }
    }
    // A new label goes last in its gap: what is known there holds only for those that fall in.
    jumps.extend(labels);
    insert_all(&mut f.insts, jumps);
}
