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
use crate::flow::{Cfg, Lists};
use crate::ir::{Address, Base, Function, Inst, Op, Operand, Reg, Slot};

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

/// Gives each register of the crowd a slot, in which it crosses. The blocks keep their numbers.
pub fn disperse(f: &mut Function) {
    let cfg = Cfg::new(f);
    let crowd = crowd(f, &cfg);
    if crowd.is_empty() {
        return;
    }
    let (loads, stores) = transfers(f, &cfg, &crowd);
    let old = std::mem::take(&mut f.insts);
    for block in cfg.blocks() {
        let insts = &old[cfg.insts(block)];
        let last = insts[insts.len() - 1];
        let placed = |&(op, width): &Transfer| Inst { op, width, pos: last.pos };
        let head = insts.iter().take_while(|inst| matches!(inst.op, Op::Label(_))).count();
        let tail = insts.len() - usize::from(last.op.ends_block());
        f.insts.extend(&insts[..head]);
        f.insts.extend(loads[block].iter().map(placed));
        f.insts.extend(&insts[head..tail]);
        if !matches!(last.op, Op::Return(_)) {
            f.insts.extend(stores[block].iter().map(placed));
        }
        f.insts.extend(&insts[tail..]);
    }
}

type Transfer = (Op, Width);

/// Makes the slots. Returns for each block the loads that start it, and the stores that end it.
fn transfers(f: &mut Function, cfg: &Cfg, crowd: &[Reg]) -> (Lists<Transfer>, Lists<Transfer>) {
    let crossing = Crossing::new(f, cfg);
    let mut loads = Vec::new();
    let mut stores = Vec::new();
    for &reg in crowd {
        let info = f.regs[reg.index()];
        let width = info.ty.width().max(Width::I64);
        let addr = Address::of(Base::Slot(f.slots.len() as u32));
        let size = width.bytes();
        f.slots.push(Slot { size, align: size, ty: info.ty, name: info.name, ..Slot::default() });

        let load = Op::Load { dst: reg, addr, signed: false, volatile: false };
        for &block in &crossing.readers[reg.index()] {
            loads.push((block, (load, width)));
        }
        let store = Op::Store { addr, src: Operand::Reg(reg), volatile: false };
        for &block in &crossing.writers[reg.index()] {
            stores.push((block, (store, width)));
        }
    }
    let blocks = cfg.blocks().len();
    (Lists::group(blocks, &loads), Lists::group(blocks, &stores))
}
