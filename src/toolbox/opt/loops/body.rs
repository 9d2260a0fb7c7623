//! What one loop does with registers and memory, the loops inside it included.

use super::nest::Nest;
use super::stores::Stores;
use crate::alloc_regs::pool;
use crate::arith::Width;
use crate::ir::{Address, Op, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::loops::LoopId;

/// Registers left for the values that come and go within a round.
const FOR_TEMPORARIES: isize = 2;
/// How many integers may stay in registers across a call. No float can.
const ACROSS_CALLS: isize = 4;

#[derive(Clone, Copy, Default)]
pub struct Mention {
    pub reads: u32,
    pub writes: u32,
}

/// How many more values could stay in registers throughout a loop. Below zero, some are spilled.
#[derive(Clone, Copy)]
pub struct Room {
    integers: isize,
    floats: isize,
}

impl Room {
    pub fn for_kind(&mut self, width: Width) -> &mut isize {
        if width.is_float() { &mut self.floats } else { &mut self.integers }
    }
}

pub struct Body {
    pub mentions: FastMap<Reg, Mention>,
    pub stores: Stores,
    pub has_calls: bool,
}

impl Body {
    pub fn new(nest: &Nest, id: LoopId) -> Body {
        let insts = nest.insts(id);
        let mentions = FastMap::with_capacity_and_hasher(insts.len(), Default::default());
        let mut body = Body { mentions, stores: Stores::default(), has_calls: false };
        for at in insts {
            let inst = &nest.f.insts[at];
            inst.op.uses(|reg| body.mentions.entry(reg).or_default().reads += 1);
            if let Some(reg) = inst.op.def() {
                body.mentions.entry(reg).or_default().writes += 1;
            }
            body.has_calls |= matches!(inst.op, Op::Call { .. });
            body.stores.add(inst);
        }
        body
    }

    pub fn writes(&self, reg: Reg) -> u32 {
        self.mentions.get(&reg).map_or(0, |mention| mention.writes)
    }

    /// Whether the loop writes none of the registers in `addr`.
    pub fn is_fixed(&self, addr: Address) -> bool {
        let mut is_fixed = true;
        addr.uses(|reg| is_fixed &= self.writes(reg) == 0);
        is_fixed
    }

    /// Whether `reg` is made in the loop, and needed only until the end of the round.
    pub fn is_local(&self, reg: Reg, nest: &Nest) -> bool {
        let mention = self.mentions[&reg];
        mention.writes == 1 && nest.is_written_once(reg) && mention.reads == nest.reads(reg)
    }

    pub fn room(&self, nest: &Nest) -> Room {
        let spare = |width| pool(width).len() as isize - FOR_TEMPORARIES;
        let mut room = Room { integers: spare(Width::I64), floats: spare(Width::F64) };
        if self.has_calls {
            room = Room { integers: ACROSS_CALLS, floats: 0 };
        }
        for &reg in self.mentions.keys() {
            if !self.is_local(reg, nest) {
                *room.for_kind(nest.f.regs[reg.index()].ty.width()) -= 1;
            }
        }
        room
    }
}
