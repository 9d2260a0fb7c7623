//! Loop-invariant code motion: computes before a loop what is the same in every round.
//!
//!     L1: t.0 = i * 3200          t.0 = i * 3200
//!     t.1 = [t.0 + k*8]           L1: t.1 = [t.0 + k*8]
//!     ...                         ...
//!
//! A hoisted value holds a register for the whole loop, so only as many move as there is room for.
//! The loop might not have reached an instruction at all, so nothing that may trap is moved.

use crate::toolbox::operands::Role;
use crate::{alloc_regs::POOL, arith::*, ir::*, names::FastMap};
use std::ops::Range;

/// Registers left for the values that come and go within a round.
const FOR_TEMPORARIES: usize = 2;

pub fn hoist(f: &mut Function) {
    let loops = innermost_loops(f);
    if loops.is_empty() {
        return;
    }
    let reads = super::count_reads(f);
    let writes = super::count_writes(f);
    for body in loops {
        let body = &mut f.insts[body];
        let is_moved = Loop::new(body, &f.regs, &reads, &writes).invariants();
        let mut order: Vec<_> = is_moved.into_iter().zip(body.iter().copied()).collect();
        order.sort_by_key(|&(is_moved, _)| !is_moved);
        body.iter_mut().zip(order).for_each(|(inst, (_, new))| *inst = new);
    }
}

/// The loops with none inside them, that control enters only by falling into their top.
fn innermost_loops(f: &Function) -> Vec<Range<usize>> {
    let places = super::label_places(f);
    // For each label, the first and the last instruction that jumps to it.
    let mut sources = vec![(usize::MAX, 0); f.labels as usize];
    for (at, inst) in f.insts.iter().enumerate() {
        f.targets(&inst.op).iter().for_each(|label| {
            sources[label.0 as usize] = (sources[label.0 as usize].0.min(at), at)
        });
    }
    let mut tops: Vec<_> = places
        .iter()
        .zip(&sources)
        .filter(|(top, (_, last))| last > top)
        .map(|(&top, &(_, last))| top..last + 1)
        .collect();
    tops.sort_by_key(|body| body.start);
    let is_innermost = |&(index, body): &(usize, &Range<usize>)| {
        tops.get(index + 1).is_none_or(|next| next.start >= body.end)
    };
    let is_closed = |body: &Range<usize>| {
        f.insts[body.clone()].iter().all(|inst| match inst.op {
            Op::Label(label) => {
                sources[label.0 as usize].0 >= body.start && sources[label.0 as usize].1 < body.end
            }
            _ => true,
        })
    };
    tops.iter()
        .enumerate()
        .filter(is_innermost)
        .map(|(_, body)| body.clone())
        .filter(is_closed)
        .collect()
}

struct Loop<'a> {
    body: &'a [Inst],
    regs: &'a [RegInfo],
    /// How often each register is written in the whole function.
    writes: &'a [u32],
    /// For each register that the loop mentions: how often it reads it, and whether it writes it.
    mentions: FastMap<Reg, (u32, bool)>,
    /// How many more integers and floats could stay in registers throughout.
    room: [isize; 2],
}

impl<'a> Loop<'a> {
    fn new(body: &'a [Inst], regs: &'a [RegInfo], reads: &[u32], writes: &'a [u32]) -> Loop<'a> {
        let mut mentions: FastMap<Reg, (u32, bool)> = FastMap::default();
        for mut inst in body.iter().copied() {
            inst.op.visit(|reg, role| {
                let (reads, is_written) = mentions.entry(*reg).or_default();
                if role == Role::Use { *reads += 1 } else { *is_written = true }
            });
        }
        let has_calls = body.iter().any(|inst| matches!(inst.op, Op::Call { .. }));
        let mut room =
            if has_calls { [4, 0] } else { [(POOL.len() - FOR_TEMPORARIES) as isize; 2] };
        for (reg, &(count, is_written)) in &mentions {
            if !is_written || writes[reg.index()] > 1 || count < reads[reg.index()] {
                room[usize::from(regs[reg.index()].ty.is_float())] -= 1;
            }
        }
        Loop { body, regs, writes, mentions, room }
    }

    /// Which instructions to move.
    fn invariants(&mut self) -> Vec<bool> {
        let body = self.body;
        let writes_memory = |inst: &Inst| {
            matches!(
                inst.op,
                Op::Store { .. }
                    | Op::Copy { .. }
                    | Op::Call { .. }
                    | Op::Load { volatile: true, .. }
            )
        };
        let is_memory_fixed = !body.iter().any(writes_memory);
        // These run whenever the loop is entered, so one that traps would have trapped anyway.
        let certain = body.iter().position(|inst| inst.op.ends_block()).unwrap_or(0);
        body.iter()
            .enumerate()
            .map(|(at, inst)| {
                let is_safe = match inst.op {
                    Op::Binary { op, .. } => {
                        inst.width.is_float()
                            || !matches!(op, BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem)
                    }
                    Op::Load { addr: Address { base: Base::Got(_), .. }, .. }
                    | Op::Unary { .. }
                    | Op::Lea { .. } => true,
                    Op::Load { addr, .. } => {
                        is_memory_fixed
                            && (at < certain
                                || matches!(
                                    addr,
                                    Address { base: Base::Global(_), index: None, offset: 0 }
                                ))
                    }
                    // A small integer costs no more to make than to keep.
                    Op::Imm { value, .. } => inst.width.is_float() || i32::try_from(value).is_err(),
                    _ => false,
                };
                is_safe && inst.width != Width::F80 && self.take(inst.op)
            })
            .collect()
    }

    /// Moves `op` out, if it reads nothing that the loop changes and there is room for its result.
    fn take(&mut self, op: Op) -> bool {
        let Some(dst) = op.def().filter(|dst| self.writes[dst.index()] == 1) else { return false };
        let kind = |reg: Reg| usize::from(self.regs[reg.index()].ty.is_float());
        let (mut is_invariant, mut room) = (true, self.room);
        room[kind(dst)] -= 1;
        op.uses(|reg| {
            let (reads, is_written) = self.mentions[&reg];
            is_invariant &= !is_written;
            if reads == 1 {
                room[kind(reg)] += 1;
            }
        });
        if !is_invariant || room[kind(dst)] < self.room[kind(dst)].min(0) {
            return false;
        }
        op.uses(|reg| self.mentions.entry(reg).or_default().0 -= 1);
        (self.room, self.mentions.entry(dst).or_default().1) = (room, false);
        true
    }
}
