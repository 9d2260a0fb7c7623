//! Works out what can have happened on the way to each instruction.
//!
//! A set of facts flows forward through the code, one bit each, and where paths meet their sets
//! are united. So a bit that is clear is clear on every path, and a warning can rely on it.
//!
//!     int x, y;           {}
//!     if (c) x = 1;       {x}
//!     return x + y;       {x} or {} is {x}: no assignment to y comes this way

use crate::ast::Ast;
use crate::ir::{Callee, Function, Inst, Label, Op, Reg};

pub type Facts = u128;
const UNREACHED: Facts = 0;
/// Some path comes here.
pub const REACHED: Facts = 1;
/// Some path comes here that passes no call which may well never return.
pub const SURELY_REACHED: Facts = 2;
/// Each of the other bits says that some path has assigned to one variable.
const FIRST_VARIABLE: u32 = 2;

/// Facts need one sweep for each jump back that they take. Past this many, nothing is claimed.
const MOST_SWEEPS: usize = 8;

pub struct Paths<'a> {
    ast: &'a Ast,
    f: &'a Function,
    /// For each global, whether it may be a function that never returns and does not say so.
    doubted: &'a [bool],
    /// For each variable's register, the number of its bit; or 0 if it is not followed.
    bits: Vec<u8>,
    /// The bits that stand for a variable.
    followed: Facts,
    at_label: Vec<Facts>,
}

impl<'a> Paths<'a> {
    pub fn new(ast: &'a Ast, f: &'a Function, doubted: &'a [bool]) -> Paths<'a> {
        let mut bits = Vec::new();
        let mut free = FIRST_VARIABLE..Facts::BITS;
        for (at, inst) in f.insts.iter().enumerate() {
            if let Op::Undef(reg) = inst.op
                && !is_assigned_at_once(reg, &f.insts[at + 1..])
            {
                bits.resize(bits.len().max(reg.index() + 1), 0);
                bits[reg.index()] = free.next().unwrap_or(0) as u8;
            }
        }
        let followed = bits.iter().filter(|&&bit| bit != 0).fold(0, |all, bit| all | 1 << bit);
        Paths { ast, f, doubted, bits, followed, at_label: vec![0; f.labels as usize] }
    }

    /// Shows `see` each instruction that is reached, with the facts before it, until the facts
    /// settle. Returns what it gathered in the last sweep.
    pub fn gather<T: Default>(mut self, see: impl Fn(&Self, &mut T, usize, Facts)) -> Option<T> {
        for _ in 0..MOST_SWEEPS {
            let mut gathered = T::default();
            let is_settled = self.sweep(|paths, at, facts| see(paths, &mut gathered, at, facts));
            if is_settled {
                return Some(gathered);
            }
        }
        None
    }

    /// Carries the facts once from top to bottom. Returns false if a jump back brought news to a
    /// label that had been passed.
    fn sweep(&mut self, mut see: impl FnMut(&Self, usize, Facts)) -> bool {
        let mut is_settled = true;
        let mut is_passed = vec![false; self.at_label.len()];
        let mut facts = REACHED | SURELY_REACHED;
        for (at, inst) in self.f.insts.iter().enumerate() {
            if let Op::Label(Label(label)) = inst.op {
                facts |= self.at_label[label as usize];
                self.at_label[label as usize] = facts;
                is_passed[label as usize] = true;
            } else if facts != UNREACHED {
                see(self, at, facts);
                for &Label(target) in self.f.targets(&inst.op) {
                    let there = &mut self.at_label[target as usize];
                    let has_news = facts & !*there != 0;
                    if has_news && is_passed[target as usize] {
                        is_settled = false;
                    }
                    *there |= facts;
                }
                facts = self.after(at, facts);
            }
        }
        is_settled
    }

    /// The variable that `op` reads although no assignment to it comes this way.
    #[inline]
    pub fn unassigned(&self, op: Op, facts: Facts) -> Option<Reg> {
        let mut found = None;
        if self.followed & !facts != 0 {
            op.uses(|reg| {
                if found.is_none() && self.lacks_value(reg, facts) {
                    found = Some(reg);
                }
            });
        }
        found
    }

    /// Whether `reg` is followed, and no path has assigned to it.
    fn lacks_value(&self, reg: Reg, facts: Facts) -> bool {
        self.bit(reg) & !facts != 0
    }

    fn bit(&self, reg: Reg) -> Facts {
        match self.bits.get(reg.index()) {
            None | Some(0) => 0,
            Some(bit) => 1 << bit,
        }
    }

    /// The facts after the instruction `at`, from those before it.
    fn after(&self, at: usize, facts: Facts) -> Facts {
        let op = self.f.insts[at].op;
        match op {
            _ if !op.falls_through() => UNREACHED,
            Op::Call { callee, .. } if self.never_returns(callee) => UNREACHED,
            Op::Call { callee, .. } if self.may_be_an_exit(callee, at) => facts & !SURELY_REACHED,
            Op::Undef(reg) => facts & !self.bit(reg),
            _ => {
                let Some(reg) = op.def() else { return facts };
                // `sum += x` gives `sum` no value unless it had one.
                let gets_value =
                    self.lacks_value(reg, facts) && self.unassigned(op, facts) != Some(reg);
                if gets_value { facts | self.bit(reg) } else { facts }
            }
        }
    }

    fn never_returns(&self, callee: Callee) -> bool {
        matches!(callee, Callee::Direct(id) if self.ast.globals[id.index()].is_noreturn)
    }

    /// A call that nothing follows in its block, like `fatal("oops");`, may be the way out.
    fn may_be_an_exit(&self, callee: Callee, at: usize) -> bool {
        let is_last = matches!(self.f.insts[at + 1].op, Op::Label(_) | Op::Jump(_) | Op::Return(_));
        is_last
            && matches!(callee, Callee::Direct(id) if self.doubted.get(id.index()) == Some(&true))
    }
}

/// Whether the code that follows a declaration starts by giving `reg` its value, as most does.
fn is_assigned_at_once(reg: Reg, code: &[Inst]) -> bool {
    for &Inst { op, .. } in code {
        let mut is_read = false;
        op.uses(|used| is_read |= used == reg);
        if is_read || op.ends_block() || matches!(op, Op::Label(_) | Op::Undef(_)) {
            return false;
        }
        if op.def() == Some(reg) {
            return true;
        }
    }
    false
}
