//! Loop-invariant code motion: computes before a loop what is the same in every round.
//!
//!     L1: t.0 = i * 3200          t.0 = i * 3200
//!     t.1 = [t.0 + k*8]           L1: t.1 = [t.0 + k*8]
//!     ...                         ...
//!
//! A hoisted value holds a register for the whole loop, so only as many move as there is room for.
//! The loop might not reach an instruction at all, so one that may trap moves only if it is sure to
//! run. That includes floating arithmetic, which raises flags that a program can test or trap on.

use super::stores::Stores;
use super::survey::{count_reads, count_writes};
use crate::alloc_regs::POOL;
use crate::arith::{BinOp, UnOp, Width};
use crate::ast::Ast;
use crate::flow::Cfg;
use crate::ir::{Address, Base, Function, Inst, Op, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::{Access, Aliases};
use crate::toolbox::ir::loops::{Loop, LoopTree};
use std::collections::BTreeSet;

/// Registers left for the values that come and go within a round.
const FOR_TEMPORARIES: usize = 2;
/// How many integers may stay in registers across a call. No float can.
const ACROSS_CALLS: isize = 4;

pub fn hoist(f: &mut Function, ast: &Ast) {
    let cfg = Cfg::new(f);
    let mut loops = LoopTree::new(f, &cfg).loops;
    loops.retain(|found| found.children.is_empty() && is_entered_from_above(found, f, &cfg));
    if loops.is_empty() {
        return;
    }
    let reads = count_reads(f);
    let writes = count_writes(f, &cfg);
    let aliases = Aliases::new(f, ast);
    // For each header, the instructions that go before it.
    let mut hoisted = vec![Vec::new(); cfg.blocks().len()];
    for found in &loops {
        let body: Vec<usize> = found.blocks.iter().flat_map(|&block| cfg.insts(block)).collect();
        let is_certain = sure_to_run(found, f, &cfg);
        let invariants =
            Hoister::new(f, &body, &reads, &writes).invariants(&body, &is_certain, &aliases);
        for at in invariants {
            hoisted[found.header].push(f.insts[at]);
            f.insts[at].op = Op::Nop;
        }
    }
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len());
    for block in cfg.blocks() {
        f.insts.extend(&hoisted[block]);
        f.insts.extend(old[cfg.insts(block)].iter().filter(|inst| !matches!(inst.op, Op::Nop)));
    }
}

/// Whether control enters only by falling into the header, so that code just above it runs first.
fn is_entered_from_above(found: &Loop, f: &Function, cfg: &Cfg) -> bool {
    let above = found.header - 1;
    let preds = &cfg.preds[found.header];
    let has_one_entry = preds.len() == found.latches.len() + 1;
    if !has_one_entry || !preds.contains(&above) || found.latches.contains(&above) {
        return false;
    }
    let Some(last) = f.insts[cfg.insts(above)].last() else { return true };
    f.targets(&last.op).iter().all(|label| cfg.block_of_label[label.0 as usize] != found.header)
}

/// What a loop does with a register.
#[derive(Clone, Copy, Default)]
struct Mention {
    reads: u32,
    is_written: bool,
}

/// How many more values could stay in registers throughout a loop. Below zero, some are spilled.
#[derive(Clone, Copy)]
struct Room {
    integers: isize,
    floats: isize,
}

impl Room {
    fn for_kind_of(&mut self, reg: Reg, f: &Function) -> &mut isize {
        if f.regs[reg.index()].ty.is_float() { &mut self.floats } else { &mut self.integers }
    }
}

struct Hoister<'a> {
    f: &'a Function,
    /// How often each register is written in the whole function.
    writes: &'a [u32],
    mentions: FastMap<Reg, Mention>,
    room: Room,
    has_calls: bool,
    stores: Stores,
}

impl<'a> Hoister<'a> {
    /// `body` has the index of each of the loop's instructions.
    fn new(f: &'a Function, body: &[usize], reads: &[u32], writes: &'a [u32]) -> Hoister<'a> {
        let mut mentions: FastMap<Reg, Mention> = FastMap::default();
        let mut has_calls = false;
        let mut stores = Stores::default();
        for &at in body {
            let op = f.insts[at].op;
            op.uses(|reg| mentions.entry(reg).or_default().reads += 1);
            if let Some(reg) = op.def() {
                mentions.entry(reg).or_default().is_written = true;
            }
            has_calls |= matches!(op, Op::Call { .. });
            stores.add(&f.insts[at]);
        }

        let most = (POOL.len() - FOR_TEMPORARIES) as isize;
        let mut room = Room { integers: most, floats: most };
        if has_calls {
            room = Room { integers: ACROSS_CALLS, floats: 0 };
        }
        for (&reg, mention) in &mentions {
            let is_made_here = mention.is_written && writes[reg.index()] == 1;
            let is_read_outside = mention.reads < reads[reg.index()];
            if !is_made_here || is_read_outside {
                *room.for_kind_of(reg, f) -= 1;
            }
        }
        Hoister { f, writes, mentions, room, has_calls, stores }
    }

    /// The instructions of `body` to move.
    fn invariants(&mut self, body: &[usize], is_certain: &[bool], aliases: &Aliases) -> Vec<usize> {
        let mut invariants = Vec::new();
        for (&at, &is_certain) in body.iter().zip(is_certain) {
            let inst = &self.f.insts[at];
            let is_changed =
                Access::of(inst).is_some_and(|read| self.stores.may_change(read, aliases));
            if self.may_run_early(inst, is_certain) && !is_changed && self.take(inst.op) {
                invariants.push(at);
            }
        }
        invariants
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
            Op::Load { volatile: true, .. } => false,
            Op::Load { addr: Address { base: Base::Got(_), .. }, .. } => true,
            Op::Load {
                addr: Address { base: Base::Global(_), index: None, offset: 0 }, ..
            } => true,
            Op::Load { .. } => is_certain,
            // A small integer costs no more to make than to keep.
            Op::Imm { value, .. } => inst.width.is_float() || i32::try_from(value).is_err(),
            _ => false,
        }
    }

    /// Moves `op` out, if it reads nothing that the loop changes and there is room for its result.
    fn take(&mut self, op: Op) -> bool {
        let Some(dst) = op.def() else { return false };
        let mut is_invariant = self.writes[dst.index()] == 1;
        op.uses(|reg| is_invariant &= !self.mentions[&reg].is_written);
        if !is_invariant {
            return false;
        }

        // The result takes a register, and an operand that the loop reads only here frees one.
        let mut room = self.room;
        *room.for_kind_of(dst, self.f) -= 1;
        op.uses(|reg| {
            if self.mentions[&reg].reads == 1 {
                *room.for_kind_of(reg, self.f) += 1;
            }
        });
        let before = *self.room.for_kind_of(dst, self.f);
        let after = *room.for_kind_of(dst, self.f);
        if after < 0 && after < before {
            return false;
        }

        self.room = room;
        op.uses(|reg| self.mentions.entry(reg).or_default().reads -= 1);
        self.mentions.entry(dst).or_default().is_written = false;
        true
    }
}

/// For each instruction of a loop, whether it runs in the first round, whichever way that goes, and
/// before any effect that a trap must not overtake.
fn sure_to_run(found: &Loop, f: &Function, cfg: &Cfg) -> Vec<bool> {
    let mut is_certain = Vec::new();
    let mut is_past_effect = false;
    // Where the blocks so far may go on to. Each of those that is not the next block may skip it.
    let mut awaited = BTreeSet::new();
    for &block in &found.blocks {
        awaited.remove(&block);
        for inst in &f.insts[cfg.insts(block)] {
            is_certain.push(awaited.is_empty() && !is_past_effect);
            is_past_effect |= must_not_be_overtaken(inst.op);
        }
        awaited.extend(cfg.succs[block].iter().copied());
    }
    is_certain
}

fn must_not_be_overtaken(op: Op) -> bool {
    match op {
        Op::Call { .. } | Op::Copy { .. } => true,
        Op::Load { volatile, .. } | Op::Store { volatile, .. } => volatile,
        _ => false,
    }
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
