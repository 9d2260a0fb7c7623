//! Loop-invariant code motion: computes before a loop what is the same in every round.
//!
//!     L1: t.0 = i * 3200          t.0 = i * 3200
//!     t.1 = [t.0 + k*8]           L1: t.1 = [t.0 + k*8]
//!     ...                         ...
//!
//! A hoisted value holds a register for the whole loop, so only as many move as there is room for.
//! The loop might not reach an instruction at all, so one that may trap moves only if it is sure to
//! run. That includes floating arithmetic, which raises flags that a program can test or trap on.

use crate::toolbox::ir::operands::Role;
use crate::{alloc_regs::POOL, arith::*, ir::*, names::FastMap};
use std::collections::HashSet;
use std::ops::Range;

/// Registers left for the values that come and go within a round.
const FOR_TEMPORARIES: usize = 2;

pub fn hoist(f: &mut Function) {
    let loops = innermost_loops(f);
    if loops.is_empty() {
        return;
    }
    let reads = super::survey::count_reads(f);
    let writes = super::survey::count_writes(f);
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
    let places = super::survey::label_places(f);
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
    has_calls: bool,
    is_memory_fixed: bool,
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
        let is_memory_fixed = !body.iter().any(may_change_memory);
        let mut room =
            if has_calls { [4, 0] } else { [(POOL.len() - FOR_TEMPORARIES) as isize; 2] };
        for (reg, &(count, is_written)) in &mentions {
            if !is_written || writes[reg.index()] > 1 || count < reads[reg.index()] {
                room[usize::from(regs[reg.index()].ty.is_float())] -= 1;
            }
        }
        Loop { body, regs, writes, mentions, room, has_calls, is_memory_fixed }
    }

    /// Which instructions to move.
    fn invariants(&mut self) -> Vec<bool> {
        let mut is_moved = Vec::new();
        for (inst, is_certain) in self.body.iter().zip(sure_to_run(self.body)) {
            is_moved.push(self.may_run_early(inst, is_certain) && self.take(inst.op));
        }
        is_moved
    }

    /// An instruction that `is_certain` to run may trap, since it would have trapped anyway.
    fn may_run_early(&self, inst: &Inst, is_certain: bool) -> bool {
        match inst.op {
            _ if inst.width == Width::F80 => false,
            // A call may clear the flags, or change the rounding, for the next round.
            _ if may_raise_a_flag(inst) => is_certain && !self.has_calls,
            Op::Binary { op, .. } => {
                !matches!(op, BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem)
            }
            Op::Unary { .. } | Op::Lea { .. } => true,
            Op::Load { addr: Address { base: Base::Got(_), .. }, .. } => true,
            Op::Load {
                addr: Address { base: Base::Global(_), index: None, offset: 0 }, ..
            } => self.is_memory_fixed,
            Op::Load { .. } => self.is_memory_fixed && is_certain,
            // A small integer costs no more to make than to keep.
            Op::Imm { value, .. } => inst.width.is_float() || i32::try_from(value).is_err(),
            _ => false,
        }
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

/// For each instruction of a loop, whether it runs in the first round, before any effect that a
/// trap must not overtake.
fn sure_to_run(body: &[Inst]) -> Vec<bool> {
    let mut is_certain = vec![false; body.len()];
    // The targets of the jumps so far that have not been met yet: each may skip what comes now.
    let mut awaited = HashSet::new();
    for (at, inst) in body.iter().enumerate() {
        is_certain[at] = awaited.is_empty();
        match inst.op {
            Op::Jump(target) | Op::Branch { target, .. } => _ = awaited.insert(target),
            Op::Label(label) => _ = awaited.remove(&label),
            Op::Switch { .. } | Op::Return(_) | Op::Call { .. } | Op::Copy { .. } => break,
            Op::Load { volatile: true, .. } | Op::Store { volatile: true, .. } => break,
            _ => {}
        }
    }
    is_certain
}

/// A volatile load counts, since it may be waiting for another thread's stores.
fn may_change_memory(inst: &Inst) -> bool {
    matches!(
        inst.op,
        Op::Store { .. } | Op::Copy { .. } | Op::Call { .. } | Op::Load { volatile: true, .. }
    )
}

/// Whether `inst` can raise a floating-point exception, such as "inexact" or "invalid".
fn may_raise_a_flag(inst: &Inst) -> bool {
    match inst.op {
        // Every `int` is a `double` exactly.
        Op::Unary { op: UnOp::Convert { from: Width::I32, .. }, .. } => inst.width == Width::F32,
        Op::Unary { op: UnOp::Convert { from, .. }, .. } => {
            from.is_float() || inst.width.is_float()
        }
        Op::Unary { op: UnOp::Sqrt, .. } | Op::Binary { .. } => inst.width.is_float(),
        _ => false,
    }
}
