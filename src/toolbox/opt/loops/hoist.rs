//! Loop-invariant code motion: computes before a loop what is the same in every round.
//!
//!     L1: t.0 = i * 3200          t.0 = i * 3200
//!     t.1 = [t.0 + k*8]           L1: t.1 = [t.0 + k*8]
//!     ...                         ...
//!
//! Inner loops go first, and what has left one may then leave the next. A hoisted value holds a
//! register for the whole loop, so a cheap one moves only if there is room for it.

use super::body::{Body, Room};
use super::early::{certain_ends, may_run_early};
use super::edits::Edits;
use super::nest::Nest;
use crate::arith::{BinOp, UnOp};
use crate::ir::{Inst, Op, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::loops::LoopId;

/// Work of this many cycles takes longer than fetching its result from the frame.
const DEARER_THAN_A_SPILL: u32 = 2;
/// A loop with no more instructions than this around a single other one needs no more registers.
const THIN: usize = 48;
/// How many values may leave a loop that has no room for them, in each of the pass's two turns.
/// Liveness takes time and memory for each of them in each of its blocks.
const MOST_FORCED: usize = 100;

pub fn hoist(nest: &Nest, edits: &mut Edits) {
    // For each loop, the indices of the instructions that go before it.
    let mut hoisted = vec![Vec::new(); nest.tree.loops.len()];
    for &id in &nest.open {
        let body = Body::new(nest, id);
        let invariants = invariants(nest, &body, &candidates(nest, id, &hoisted));
        if invariants.is_empty() {
            continue;
        }
        let chosen = Chooser { nest, room: body.room(nest), body }.choose(&invariants);
        let mut sorted = chosen.clone();
        sorted.sort_unstable();
        for &child in &nest.tree.loops[id].children {
            hoisted[child].retain(|at| sorted.binary_search(at).is_err());
        }
        hoisted[id] = chosen;
    }
    for (id, moved) in hoisted.iter().enumerate() {
        for &at in moved {
            edits.insert(nest.entry(id), nest.f.insts[at]);
            edits.remove(at, nest.f.insts[at]);
        }
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    at: usize,
    is_certain: bool,
    /// From what cost on it moves even if there is no room.
    forcing_cost: u32,
}

/// The loop's own instructions, and those that have left the loops just inside it.
fn candidates(nest: &Nest, id: LoopId, hoisted: &[Vec<usize>]) -> Vec<Candidate> {
    let found = &nest.tree.loops[id];
    let own_size: usize = found.blocks.iter().map(|&block| nest.cfg.insts(block).len()).sum();
    let is_thin = found.children.len() == 1 && own_size <= THIN;
    let mut candidates = Vec::with_capacity(own_size);
    // The blocks before this one may be jumped over, and so may seldom run.
    let mut furthest = 0;
    for (&block, certain_end) in found.blocks.iter().zip(certain_ends(nest, id)) {
        let insts = nest.cfg.insts(block);
        let forcing_cost = if block >= furthest { DEARER_THAN_A_SPILL } else { u32::MAX };
        for at in insts.clone() {
            candidates.push(Candidate { at, is_certain: at < certain_end, forcing_cost });
        }
        for &succ in &nest.cfg.succs[block] {
            let Some(entered) = nest.tree.innermost[succ] else { continue };
            if entered == id {
                furthest = furthest.max(succ);
            } else if nest.tree.loops[entered].parent == Some(id) {
                let is_certain = insts.end < certain_end;
                let forcing_cost = if is_thin { 1 } else { u32::MAX };
                for &at in &hoisted[entered] {
                    candidates.push(Candidate { at, is_certain, forcing_cost });
                }
            }
        }
    }
    candidates
}

struct Invariant {
    at: usize,
    /// Roughly the cycles that it takes, with the invariants that lead up to it.
    cost: u32,
    /// Whether it moves even if there is no room.
    is_forced: bool,
}

/// The candidates that could move, each after those that it reads.
fn invariants(nest: &Nest, body: &Body, candidates: &[Candidate]) -> Vec<Invariant> {
    let mut found: Vec<Invariant> = Vec::new();
    let mut index_of: FastMap<Reg, usize> = FastMap::default();
    let mut forced = 0;
    for &Candidate { at, is_certain, forcing_cost } in candidates {
        let inst = &nest.f.insts[at];
        let Some(dst) = inst.op.def() else { continue };
        let mut is_invariant = may_run_early(inst, is_certain, body.has_calls);
        let mut cost = cycles(inst);
        inst.op.uses(|reg| match index_of.get(&reg) {
            Some(&index) => cost = cost.saturating_add(found[index].cost),
            None => is_invariant = is_invariant && body.writes(reg) == 0,
        });
        let is_changed = |read| body.stores.may_change(read, nest.aliases());
        if is_invariant && nest.is_written_once(dst) && !Access::of(inst).is_some_and(is_changed) {
            index_of.insert(dst, found.len());
            let is_forced = cost >= forcing_cost && forced < MOST_FORCED;
            forced += usize::from(is_forced);
            found.push(Invariant { at, cost, is_forced });
        }
    }
    for index in (0..found.len()).rev() {
        let is_forced = found[index].is_forced;
        nest.f.insts[found[index].at].op.uses(|reg| {
            if let Some(&operand) = index_of.get(&reg) {
                found[operand].is_forced |= is_forced;
            }
        });
    }
    found
}

fn cycles(inst: &Inst) -> u32 {
    match inst.op {
        // A small integer costs no more to make than to keep.
        Op::Imm { value, .. } if !inst.width.is_float() && i32::try_from(value).is_ok() => 0,
        Op::Mov { .. } => 0,
        Op::Binary { op: BinOp::Div | BinOp::UDiv | BinOp::Rem | BinOp::URem, .. } => 10,
        Op::Unary { op: UnOp::Sqrt, .. } => 10,
        Op::Binary { op: BinOp::Mul | BinOp::MulHigh, .. } | Op::Select { .. } => 2,
        _ => 1,
    }
}

struct Chooser<'a, 'f> {
    nest: &'a Nest<'f>,
    /// As it is without what has moved so far.
    body: Body,
    room: Room,
}

impl Chooser<'_, '_> {
    /// The indices of the instructions to move.
    fn choose(mut self, invariants: &[Invariant]) -> Vec<usize> {
        for forced in invariants.iter().filter(|invariant| invariant.is_forced) {
            self.take(self.nest.f.insts[forced.at].op);
        }
        let mut chosen = Vec::new();
        for invariant in invariants {
            let op = self.nest.f.insts[invariant.at].op;
            if invariant.is_forced {
                chosen.push(invariant.at);
            } else if invariant.cost > 0 && self.fits(op) {
                self.take(op);
                chosen.push(invariant.at);
            }
        }
        chosen
    }

    /// Whether the operands of `op` have moved, and there is room for its result.
    fn fits(&self, op: Op) -> bool {
        let mut is_ready = true;
        op.uses(|reg| is_ready &= self.body.writes(reg) == 0);
        let Some(dst) = op.def() else { return false };
        let kind = self.nest.f.regs[dst.index()].ty.width();
        let before = *self.room.clone().for_kind(kind);
        let after = *self.room_without(op).for_kind(kind);
        is_ready && (after >= 0 || after >= before)
    }

    /// The result takes a register, and an operand that the loop reads only here frees one.
    fn room_without(&self, op: Op) -> Room {
        let kind = |reg: Reg| self.nest.f.regs[reg.index()].ty.width();
        let mut room = self.room;
        if let Some(dst) = op.def() {
            *room.for_kind(kind(dst)) -= 1;
        }
        op.uses(|reg| {
            if self.body.mentions[&reg].reads == 1 {
                *room.for_kind(kind(reg)) += 1;
            }
        });
        room
    }

    fn take(&mut self, op: Op) {
        self.room = self.room_without(op);
        op.uses(|reg| self.body.mentions.entry(reg).or_default().reads -= 1);
        if let Some(dst) = op.def() {
            self.body.mentions.entry(dst).or_default().writes = 0;
        }
    }
}
