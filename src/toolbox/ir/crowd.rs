//! Keeps liveness small in a function with thousands of both variables and branches.
//!
//! Only so many registers may cross between blocks. The rest are the crowd, and cross in memory:
//!
//!     x = a + 1               x = a + 1
//!                             [%x] = x
//!     L:                      L: x = [%x]
//!     y = x * 2               y = x * 2

use super::crossing::Crossing;
use crate::arith::Width;
use crate::flow::Cfg;
use crate::ir::{Address, Base, Function, Inst, Op, Operand, Reg, RegInfo, Slot};
use std::collections::HashMap;

/// How many pairs of a register and a block liveness may have to list.
const MOST_PAIRS: usize = 1 << 23;
/// This many registers may cross, however many blocks there are.
const FEWEST_REGS: usize = 64;

/// The registers that are too many. No ordinary function has any.
pub fn crowd(f: &Function, cfg: &Cfg) -> Vec<Reg> {
    let allowed = FEWEST_REGS.max(MOST_PAIRS / cfg.blocks().len());
    if f.regs.len() <= allowed {
        return Vec::new();
    }
    Crossing::new(f, cfg).regs.into_iter().skip(allowed).collect()
}

/// Gives each register of the crowd a slot, to be loaded for each read and stored at each write.
/// The blocks keep their numbers.
pub fn disperse(f: &mut Function) {
    let crowd = crowd(f, &Cfg::new(f));
    if crowd.is_empty() {
        return;
    }
    let homes: HashMap<Reg, Home> = crowd.into_iter().map(|reg| (reg, new_home(f, reg))).collect();
    let old = std::mem::take(&mut f.insts);
    for run in old.chunk_by(|first, second| are_inseparable(first.op, second.op)) {
        for inst in run {
            inst.op.uses(|dst| {
                if let Some(&(addr, width)) = homes.get(&dst) {
                    let op = Op::Load { dst, addr, signed: false, volatile: false };
                    f.insts.push(Inst { op, width, pos: inst.pos });
                }
            });
        }
        f.insts.extend(run);
        for inst in run {
            if let Some(reg) = inst.op.def()
                && let Some(&(addr, width)) = homes.get(&reg)
            {
                let op = Op::Store { addr, src: Operand::Reg(reg), volatile: false };
                f.insts.push(Inst { op, width, pos: inst.pos });
            }
        }
    }
}

type Home = (Address, Width);

fn new_home(f: &mut Function, reg: Reg) -> Home {
    let RegInfo { ty, name } = f.regs[reg.index()];
    let width = ty.width().max(Width::I64);
    let size = width.bytes();
    f.slots.push(Slot { size, align: size, ty, name, ..Slot::default() });
    (Address::of(Base::Slot(f.slots.len() as u32 - 1)), width)
}

/// Nothing may come between a call and its arguments or results.
fn are_inseparable(first: Op, second: Op) -> bool {
    matches!(first, Op::Arg { .. }) || matches!(second, Op::Param { .. })
}
