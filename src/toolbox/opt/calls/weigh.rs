//! Guesses how much of a function would be left, once it is inlined and the passes have tidied up.
//!
//!     if size != 1 goto L         with size = 1, this is decided,
//!     return [p]                  this is all that counts,
//!     L: ...                      and this is never reached
//!
//! Copies and the traffic with its own slots count for nothing, since they seldom survive.

use crate::arith::{BinOp, UnOp};
use crate::ir::{Base, Function, Inst, Op, Operand};
use crate::toolbox::opt::rules::fold::case_for;

pub struct Weight {
    /// How many instructions would stay.
    pub work: usize,
    /// How many branches and switches would go.
    pub decided: usize,
}

/// `argument` says what each PARAM at the entry is given.
pub fn weigh(f: &Function, argument: impl Fn(&Inst) -> Option<Operand>) -> Weight {
    let mut scales = Scales::new(f);
    let mut weight = Weight { work: 0, decided: 0 };
    let mut is_reached = true;
    let mut is_entry = true;
    for inst in &f.insts {
        is_entry &= matches!(inst.op, Op::Param { .. });
        if let Op::Label(label) = inst.op {
            is_reached |= scales.is_wanted[label.0 as usize];
        } else if is_entry {
            let Some(Operand::Imm(value)) = argument(inst) else { continue };
            scales.learn(inst, value.into());
        } else if !is_reached {
            continue;
        } else if let Some(value) = scales.result(inst) {
            scales.learn(inst, value);
        } else if let Some(goes_on) = scales.decide(f, inst) {
            is_reached = goes_on;
            weight.decided += 1;
        } else {
            for label in f.targets(&inst.op) {
                scales.is_wanted[label.0 as usize] = true;
            }
            is_reached = inst.op.falls_through();
            weight.work += cost(inst.op);
        }
    }
    weight
}

fn cost(op: Op) -> usize {
    match op {
        // With a call inside, the caller's values still have to cross one, so little is gained.
        Op::Call { .. } => 4,
        _ => usize::from(!is_free(op)),
    }
}

fn is_free(op: Op) -> bool {
    let is_own_slot = op.address().is_some_and(|addr| matches!(addr.base, Base::Slot(_)));
    let is_copy = matches!(op, Op::Mov { .. } | Op::Copy { .. } | Op::Param { .. });
    is_own_slot || is_copy || matches!(op, Op::Undef(_) | Op::Jump(_))
}

struct Scales {
    writes: Vec<u32>,
    /// The value of each register that has the same one throughout.
    values: Vec<Option<i64>>,
    /// Whether some jump so far may go to each label.
    is_wanted: Vec<bool>,
}

impl Scales {
    fn new(f: &Function) -> Scales {
        let mut writes = vec![0; f.regs.len()];
        for reg in f.insts.iter().filter_map(|inst| inst.op.def()) {
            writes[reg.index()] += 1;
        }
        let is_wanted = vec![false; f.labels as usize];
        Scales { writes, values: vec![None; f.regs.len()], is_wanted }
    }

    fn learn(&mut self, inst: &Inst, value: i64) {
        if let Some(dst) = inst.op.def()
            && self.writes[dst.index()] == 1
        {
            self.values[dst.index()] = Some(value);
        }
    }

    fn value(&self, operand: Operand) -> Option<i64> {
        match operand {
            Operand::Imm(value) => Some(value.into()),
            Operand::Reg(reg) => self.values[reg.index()],
        }
    }

    fn result(&self, inst: &Inst) -> Option<i64> {
        match inst.op {
            _ if inst.width.is_float() => None,
            Op::Imm { value, .. } => Some(value),
            Op::Mov { src, .. } => self.values[src.index()],
            Op::Unary { op: op @ UnOp::Convert { .. }, src, .. } => {
                Some(op.eval(self.values[src.index()]?))
            }
            Op::Binary { op, lhs, rhs, .. } => {
                op.eval(inst.width, self.values[lhs.index()]?, self.value(rhs)?)
            }
            _ => None,
        }
    }

    /// Follows a branch or a switch whose way is known. Returns whether that is straight on.
    fn decide(&mut self, f: &Function, inst: &Inst) -> Option<bool> {
        let target = match inst.op {
            Op::Branch { cond, when, lhs, rhs, target, .. } if !inst.width.is_float() => {
                let left = self.values[lhs.index()]?;
                let holds = BinOp::Compare(cond).eval(inst.width, left, self.value(rhs)?)? == 1;
                if holds != when {
                    return Some(true);
                }
                target
            }
            Op::Switch { src, table } => {
                case_for(&f.switches[table as usize], self.values[src.index()]?)
            }
            _ => return None,
        };
        self.is_wanted[target.0 as usize] = true;
        Some(false)
    }
}
