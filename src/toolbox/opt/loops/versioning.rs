//! Loop versioning: what cannot be proved of a loop is tested before it, and a quicker copy runs if
//! the tests pass.
//!
//!                                 t.3 = [m + 8];  t.4 = the first address stored to, less i*4
//!                                 (goto L1 if the rounds are few, if row + i wraps on the way,
//!                                  or if one of the stores falls on m + 8)
//!                                 L2: [t.4 + i*4] = 0
//!                                 if ++i < n goto L2;  goto L3
//!     L1: t.0 = [m + 8]           L1: (as it was)
//!     t.1 = row + i
//!     t.2 = i64 convert(t.1)
//!     [t.0 + t.2*4] = 0
//!     if ++i < n goto L1          L3:
//!
//! So a load leaves the loop although a store might have changed it, and an address that was worked
//! out in 32 bits is reduced in strength, to a pointer and an index that steps.

use super::body::Body;
use super::edits::Edits;
use super::hopes::Hopes;
use super::nest::Nest;
use super::preview::{FEWEST_ROUNDS, Preview, Span, renamed};
use super::stretch::{copy_of, stretch};
use crate::arith::Width::{I8, I16, I32, I64};
use crate::arith::{BinOp, UnOp, Width};
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::build::Builder;
use crate::toolbox::ir::loops::LoopId;
use std::ops::Range;

const LONGEST: usize = 120;
/// The most pairs of a store and a load that are tested.
const MOST_CONFLICTS: usize = 24;

pub fn version(nest: &Nest, edits: &mut Edits) {
    for &id in &nest.open {
        version_loop(nest, id, edits);
    }
}

fn version_loop(nest: &Nest, id: LoopId, edits: &mut Edits) -> Option<()> {
    let insts = stretch(nest, id, LONGEST)?;
    let body = Body::new(nest, id);
    let has_copy = nest.f.insts[insts.clone()].iter().any(|it| matches!(it.op, Op::Copy { .. }));
    let is_promising = nest.f.insts[insts.clone()].iter().any(|inst| may_gain(inst, &body));
    if has_copy || body.stores.lets_others_write || !is_promising {
        return None;
    }
    // Hope for the best at first, and then give up the loads that no test can vouch for.
    let hopeful = Hopes::new(nest, id, &body, &[])?;
    let counter = hopeful.counter;
    let is_short = nest.rounds(id, &counter).is_some_and(|rounds| rounds < FEWEST_ROUNDS.into());
    if is_short || !counter.meets_bound() || !counter.tests_next() {
        return None;
    }
    let mut hopeless = conflicts(&hopeful, &insts);
    hopeless.retain(|conflict| !conflict.can_be_tested(&hopeful));
    let changing: Vec<usize> = hopeless.iter().map(|conflict| conflict.load).collect();
    let hopes = Hopes::new(nest, id, &body, &changing)?;

    let conflicts = conflicts(&hopes, &insts);
    let can_be_tested = !hopes.of(counter.bound)?.is_risky
        && conflicts.len() <= MOST_CONFLICTS
        && conflicts.iter().all(|conflict| conflict.can_be_tested(&hopes));
    let gains = !conflicts.is_empty() || insts.clone().any(|at| is_extended(&hopes, at));
    if can_be_tested && gains {
        let preview = Preview::new(&hopes, edits);
        let quick = nest.f.insts[insts.clone()].to_vec();
        let indices = Vec::new();
        Versioner { hopes: &hopes, preview, insts, conflicts, quick, indices }.write();
    }
    Some(())
}

/// A quick look, which spares most functions the survey of their registers and pointers.
fn may_gain(inst: &Inst, body: &Body) -> bool {
    match inst.op {
        Op::Unary { op: UnOp::Convert { from: I32, .. }, .. } => true,
        Op::Load { addr, .. } => body.is_fixed(addr) && !body.stores.written.is_empty(),
        _ => false,
    }
}

/// Whether the instruction at `at` is an access whose address is linear unless it wraps.
fn is_extended(hopes: &Hopes, at: usize) -> bool {
    let Some(access) = Access::of(&hopes.nest.f.insts[at]) else { return false };
    hopes.evolution.of_address(access.addr, at).is_some_and(|value| value.may_wrap)
}

/// The indices of a store, and of a fixed load that it may disturb.
#[derive(Clone, Copy)]
struct Conflict {
    store: usize,
    load: usize,
}

impl Conflict {
    fn can_be_tested(self, hopes: &Hopes) -> bool {
        let [store, load] = [self.store, self.load].map(|at| Access::of(&hopes.nest.f.insts[at]));
        let Some((store, load)) = store.zip(load) else { return false };
        let is_sure_to_fail = store.overlaps_by_offset(load) == Some(true);
        !is_sure_to_fail && hopes.evolution.of_address(store.addr, self.store).is_some()
    }
}

fn conflicts(hopes: &Hopes, insts: &Range<usize>) -> Vec<Conflict> {
    let op_at = |at: usize| hopes.nest.f.insts[at].op;
    let is_fixed_load =
        |&at: &usize| matches!(op_at(at), Op::Load { .. }) && hopes.of_result(at).is_some();
    let mut found = Vec::new();
    for load in insts.clone().filter(is_fixed_load) {
        for store in insts.clone() {
            if matches!(op_at(store), Op::Store { .. }) && hopes.may_disturb(store, load) {
                found.push(Conflict { store, load });
            }
        }
    }
    found
}

struct Versioner<'a, 'f> {
    hopes: &'a Hopes<'a, 'f>,
    preview: Preview<'a, 'f>,
    insts: Range<usize>,
    conflicts: Vec<Conflict>,
    /// The quicker copy of `insts`.
    quick: Vec<Inst>,
    /// The new indices, each with its stride.
    indices: Vec<(i64, Reg)>,
}

impl Versioner<'_, '_> {
    fn write(mut self) {
        let Hopes { nest, body, counter, .. } = *self.hopes;
        let few = self.preview.edits.new_label();
        let done = self.preview.edits.new_label();
        for at in self.insts.clone().filter(|&at| self.hopes.is_safe(at)) {
            self.preview.work_out(at, true);
        }
        self.preview.count_rounds(few);
        // All 64 bits of the counter are to serve as an index.
        let add = &mut self.quick[counter.variable.add_at - self.insts.start];
        if std::mem::replace(&mut add.width, I64) == I32 {
            let op = UnOp::Convert { from: I32, signed: true };
            self.preview
                .push(I64, Op::Unary { op, dst: counter.variable.reg, src: counter.variable.reg });
        }
        self.test_in_order();
        self.use_fixed_values();
        self.hand_over();

        let mut quick = copy_of(&self.quick, body, nest, self.preview.edits);
        let test = quick.split_off(quick.len() - 1);
        self.preview.code.extend(quick);
        for &(stride, index) in &self.indices {
            self.preview.add_to(index, Operand::Imm(stride as i32));
        }
        self.preview.code.extend(test);
        for op in [Op::Jump(done), Op::Label(self.preview.doubt), Op::Label(few)] {
            self.preview.push(I64, op);
        }

        let Preview { code, edits, .. } = self.preview;
        for inst in without_unread(code, nest.f.regs.len()) {
            edits.insert(self.insts.start, inst);
        }
        let test = nest.f.insts[counter.test_at];
        edits.insert(counter.test_at, test);
        edits.replace(counter.test_at, Inst { op: Op::Label(done), ..test });
    }

    /// Each load is held against the stores before it, before anything that may trap relies on it.
    fn test_in_order(&mut self) {
        let insts = &self.hopes.nest.f.insts;
        let mut spans: FastMap<usize, Span> = FastMap::default();
        for at in self.insts.clone() {
            if let Some(access) = Access::of(&insts[at]) {
                spans.extend(self.follow(at, access).map(|span| (at, span)));
            }
            for conflict in self.conflicts.iter().filter(|it| it.store.max(it.load) == at) {
                let cell = Access::of(&insts[conflict.load]).expect("a load is an access");
                self.preview.test_apart(cell, spans[&conflict.store]);
            }
            let is_fixed = self.hopes.of_result(at).is_some();
            let is_known = is_fixed || self.hopes.evolution.of_result(at).is_some();
            if is_known && !self.hopes.is_safe(at) {
                self.preview.work_out(at, is_fixed);
            }
        }
    }

    /// Gives an extended address a pointer of its own, and returns the span of a store that needs one.
    fn follow(&mut self, at: usize, access: Access) -> Option<Span> {
        let value = self.hopes.evolution.of_address(access.addr, at)?;
        let needs_span = self.conflicts.iter().any(|conflict| conflict.store == at);
        if !value.may_wrap && !needs_span {
            return None;
        }
        let start = self.preview.start_of(at, access.addr)?;
        if value.may_wrap {
            *self.quick[at - self.insts.start].op.address_mut()? =
                self.stepping(start, value.stride, at)?;
        }
        needs_span.then(|| self.preview.span(start, value.stride, access.size))
    }

    /// An address that is `start` in the first round. If x86 can scale the counter, that is the index.
    fn stepping(&mut self, start: Reg, stride: i64, at: usize) -> Option<Address> {
        let counter = self.hopes.counter.variable;
        let fits = |scale: &Width| scale.bytes() as i64 * counter.step == stride;
        if let Some(scale) = [I8, I16, I32, I64].into_iter().find(fits) {
            let places = Operand::Imm(scale.bytes().ilog2() as i32);
            let passed = self.preview.compute(BinOp::Shl, counter.reg, places);
            let origin = self.preview.compute(BinOp::Sub, start, Operand::Reg(passed));
            // The access may come after the counter's step.
            let ahead = self.hopes.evolution.of(Operand::Reg(counter.reg), at)?.offset;
            let addr =
                Address { index: Some((counter.reg, scale)), ..Address::of(Base::Reg(origin)) };
            return addr.plus(-ahead * scale.bytes() as i64);
        }
        let known = self.indices.iter().find(|(other, _)| *other == stride).map(|it| it.1);
        let index = known.unwrap_or_else(|| self.preview.constant(0));
        if known.is_none() {
            self.indices.push((stride, index));
        }
        Some(Address { base: Base::Reg(start), index: Some((index, I8)), offset: 0 })
    }

    /// What comes from a fixed load has been worked out before the loop.
    fn use_fixed_values(&mut self) {
        let mut fixed = FastMap::default();
        for (at, inst) in self.insts.clone().zip(&mut self.quick) {
            inst.op = renamed(inst.op, &fixed);
            if self.hopes.of_result(at).is_some_and(|fixed| fixed.is_loaded)
                && let Some(dst) = inst.op.def()
            {
                let src = self.preview.first[&dst];
                fixed.insert(dst, src);
                inst.op = Op::Mov { dst, src };
                inst.width = self.hopes.nest.f.regs[dst.index()].ty.width();
            }
        }
    }

    /// The loop gets copies of what it needs from the tests, and so does not vie with those for registers.
    fn hand_over(&mut self) {
        let old_regs = self.hopes.nest.f.regs.len();
        let mut copies = FastMap::default();
        for inst in &mut self.quick {
            inst.op.uses_mut(|reg| {
                let is_index = self.indices.iter().any(|(_, index)| index == reg);
                if reg.index() >= old_regs && !is_index {
                    *reg = *copies.entry(*reg).or_insert_with(|| self.preview.copy(*reg));
                }
            });
        }
    }
}

/// `code` without the writes of new registers that it does not read. No `dce` comes after this pass.
fn without_unread(mut code: Vec<Inst>, old_regs: usize) -> Vec<Inst> {
    let mut reads: FastMap<Reg, u32> = FastMap::default();
    for inst in &code {
        inst.op.uses(|reg| *reads.entry(reg).or_default() += 1);
    }
    for inst in code.iter_mut().rev() {
        let is_unread =
            |dst: Reg| dst.index() >= old_regs && reads.get(&dst).is_none_or(|&count| count == 0);
        if inst.op.def().is_some_and(is_unread) {
            inst.op.uses(|reg| *reads.entry(reg).or_default() -= 1);
            inst.op = Op::Nop;
        }
    }
    code
}
