//! Vectorising: runs several rounds of a simple loop at once, in a loop of its own before it.
//!
//!                                 (goto L1 if few rounds are left, or if p and q are too close)
//!                                 L2: movups xmm1, [p + i*4]
//!                                 paddd xmm1, xmm2
//!                                 movups [q + i*4], xmm1
//!                                 add i, 4
//!                                 (goto L2 if more than 4 rounds are left)
//!     L1: q[i] = p[i] + k         L1: q[i] = p[i] + k
//!     if ++i < n goto L1          if ++i < n goto L1
//!
//! The old loop stays, and always runs the last round, so it leaves every register as it should be.
//! This comes after allocation, and borrows the xmm registers that hold nothing at the loop's
//! start. So neither the IR nor the allocator has to know of vectors.

use super::lanes::{Hazard, Rounds, VECTOR};
use super::packed::{self, apply};
use super::spans::Spans;
use crate::abi::{Register, XMM0};
use crate::alloc_regs::Allocation;
use crate::arith::Width::{self, I8, I16, I32, I64};
use crate::arith::{BinOp, UnOp};
use crate::gen_x86::{AX, CX, X86};
use crate::ir::{Function, Inst, Label, Op, Operand, Reg};
use crate::machine::Mnemonic::{Add, And, Lea, Neg, Pxor, Shr, Sub};
use crate::machine::{Flags, Loc};
use crate::toolbox::opt::survey::reads_in;
use std::cell::OnceCell;

pub struct Vectoriser<'a> {
    f: &'a Function,
    allocation: &'a Allocation,
    /// For each instruction, a bit for each xmm register that holds a value there.
    busy: OnceCell<Vec<u16>>,
}

impl<'a> Vectoriser<'a> {
    pub fn new(f: &'a Function, allocation: &'a Allocation) -> Self {
        Vectoriser { f, allocation, busy: OnceCell::new() }
    }

    /// If a simple loop starts at `at`, writes the one that goes before it.
    pub fn precede(&self, x86: &mut X86, at: usize) {
        let Op::Label(scalar) = self.f.insts[at].op else { return };
        let Some(mut rounds) = Rounds::at_start_of(&self.f.insts[at..]) else { return };
        let busy = self.busy.get_or_init(|| self.busy_registers())[at];
        // xmm0 is for scratch.
        let free = (1..16).rev().filter(|number| busy & 1 << number == 0);
        let free: Vec<Loc> = free.map(|number| Loc::Reg(Register(XMM0.0 + number))).collect();
        let before = x86.code.lines.len();
        // Narrow lanes are quickest, but some operations need all the bits of a value.
        let narrowest = rounds.lane;
        for lane in [I8, I16, I32, I64].into_iter().filter(|&lane| lane >= narrowest) {
            rounds.lane = lane;
            let mut writer = Writer {
                x86,
                rounds: &rounds,
                spans: Spans::new(&rounds.body),
                free: free.clone(),
                vectors: Vec::new(),
                mask: None,
            };
            let written = writer.write(scalar, at);
            x86.origin = Some(at as u32);
            if written.is_some() {
                return;
            }
            x86.code.lines.truncate(before);
        }
    }

    fn busy_registers(&self) -> Vec<u16> {
        let mut busy = vec![0; self.f.insts.len() + 1];
        for (reg, home) in self.allocation.homes.iter().enumerate() {
            let Some(number) = home.register().and_then(|it| it.0.checked_sub(XMM0.0)) else {
                continue;
            };
            // Each instruction has two moments.
            for range in &self.allocation.ranges[reg] {
                for mask in &mut busy[range.start as usize / 2..=range.end as usize / 2] {
                    *mask |= 1 << number;
                }
            }
        }
        busy
    }
}

/// Its methods return `None` if SSE2 lacks an operation, or the registers run out.
struct Writer<'a, 'x> {
    x86: &'a mut X86<'x>,
    rounds: &'a Rounds,
    spans: Spans<'a>,
    free: Vec<Loc>,
    /// The xmm register with the lanes of each operand. The last entry for an operand counts.
    vectors: Vec<(Operand, Loc)>,
    /// A comparison whose lanes are still all ones or zeros, and whether the ones mean true.
    mask: Option<(Reg, bool)>,
}

impl Writer<'_, '_> {
    /// The old loop's label is `scalar`, and has the index `start`.
    fn write(&mut self, scalar: Label, start: usize) -> Option<()> {
        let rounds = self.rounds;
        let counter = self.x86.home(rounds.counter);
        let at_once = Loc::Imm(rounds.at_once());
        let tested = [counter, self.x86.operand(rounds.bound)];
        self.x86.branch(rounds.cond, false, rounds.test_width, tested, scalar);
        self.count_rounds();
        self.x86.compare(I64, [AX, at_once]);
        self.x86.jump_if(Flags::BelowOrEqual, scalar);
        for hazard in rounds.hazards()? {
            self.test_distance(hazard, scalar);
        }
        let mut sums = Vec::new();
        for inst in &rounds.body {
            sums.push(self.prepare(inst)?);
        }

        // rax is where the counter is to stop: after as many whole vectors as leave a round over.
        self.count_rounds();
        self.x86.ins(Sub, I64, [AX, Loc::Imm(1)]);
        self.x86.ins(And, I64, [AX, Loc::Imm(-rounds.at_once())]);
        if rounds.step < 0 {
            self.x86.ins(Neg, I64, [AX]);
        }
        self.x86.ins(Add, I64, [AX, counter]);
        let again = self.x86.new_label();
        self.x86.label(again);
        for (at, &sum) in sums.iter().enumerate() {
            self.x86.origin = self.origin_of(&rounds.body[at], start);
            self.translate(at, sum)?;
        }
        self.x86.origin = Some(start as u32);
        for variable in &rounds.variables {
            let travel = Loc::Imm(variable.step * rounds.at_once());
            self.x86.ins(Add, I64, [self.x86.home(variable.reg), travel]);
        }
        self.x86.compare(I64, [AX, counter]);
        self.x86.jump_if(Flags::NotEqual, again);

        for (inst, sum) in rounds.body.iter().zip(sums) {
            if let Some(parts) = sum {
                self.finish_sum(inst, parts)?;
            }
        }
        Some(())
    }

    /// The instruction of the old loop for which `inst` stands. Only its address may differ.
    fn origin_of(&self, inst: &Inst, start: usize) -> Option<u32> {
        let is_original = |it: &Inst| it.pos == inst.pos && it.op.def() == inst.op.def();
        let distance = self.x86.f.insts[start..].iter().position(is_original);
        Some((start + distance.unwrap_or(0)) as u32)
    }

    /// Puts in rax how many rounds are sure to come.
    fn count_rounds(&mut self) {
        let counter = self.x86.home(self.rounds.counter);
        let bound = self.x86.operand(self.rounds.bound);
        let [low, high] = if self.rounds.step > 0 { [counter, bound] } else { [bound, counter] };
        self.x86.mov(AX, high);
        self.x86.ins(Sub, self.rounds.test_width, [AX, low]);
    }

    /// Jumps to `scalar` if the two addresses are too close.
    fn test_distance(&mut self, Hazard { low, high, element }: Hazard, scalar: Label) {
        // Two elements of one size may be the very same, so there 0 wraps round and passes.
        let high = self.x86.address(high).plus(if element.is_none() { -1 } else { 0 });
        self.x86.ins(Lea, I64, [AX, high]);
        let low = self.x86.address(low);
        self.x86.ins(Lea, I64, [CX, low]);
        self.x86.ins(Sub, I64, [AX, CX]);
        if let Some(element) = element {
            self.x86.mov(CX, AX);
            self.x86.ins(Shr, I64, [CX, Loc::Imm(element.bytes().ilog2().into())]);
            self.count_rounds();
            self.x86.compare(I64, [CX, AX]);
        } else {
            self.x86.compare(I64, [AX, Loc::Imm(VECTOR - 1)]);
        }
        self.x86.jump_if(Flags::Below, scalar);
    }

    /// Spreads the invariant operands of `inst`. If it is a sum, returns a register for its parts.
    fn prepare(&mut self, inst: &Inst) -> Option<Option<Loc>> {
        for operand in operands(inst) {
            let is_invariant =
                !matches!(operand, Operand::Reg(reg) if !self.rounds.is_invariant(reg));
            if is_invariant && self.vector(operand).is_none() {
                let vector = self.free.pop()?;
                packed::spread(self.x86, vector, self.x86.operand(operand), self.rounds.lane);
                self.vectors.push((operand, vector));
            }
        }
        if self.rounds.term_of(inst).is_none() {
            return Some(None);
        }
        let parts = self.free.pop()?;
        apply(self.x86, Pxor, parts, parts);
        Some(Some(parts))
    }

    /// `None` for a variable that steps, and for a register that an earlier round wrote.
    fn vector(&self, operand: Operand) -> Option<Loc> {
        self.vectors.iter().rfind(|(it, _)| *it == operand).map(|&(_, vector)| vector)
    }

    fn translate(&mut self, at: usize, sum: Option<Loc>) -> Option<()> {
        let inst = self.rounds.body[at];
        let lane = self.rounds.lane;
        let result = match inst.op {
            Op::Binary { op, .. } if sum.is_some() => {
                let term = self.vector(self.rounds.term_of(&inst)?)?;
                apply(self.x86, packed::mnemonic(op, inst.width, lane)?, sum?, term);
                return Some(());
            }
            Op::Store { addr, src, .. } => {
                let vector = self.vector(src)?;
                let memory = self.x86.address(addr.plus(self.rounds.to_lowest(inst.width))?);
                return packed::store(self.x86, memory, vector, inst.width, lane);
            }
            Op::Load { addr, signed, .. } => {
                let vector = self.free.pop()?;
                let memory = self.x86.address(addr.plus(self.rounds.to_lowest(inst.width))?);
                packed::load(self.x86, vector, memory, inst.width, signed, lane)?;
                vector
            }
            Op::Imm { .. } => self.copy(self.vector(*operands(&inst).first()?)?)?,
            Op::Mov { src, .. } => self.scrap_copy(src, at)?,
            // An extension leaves the low bits as they are.
            Op::Unary { op: UnOp::Convert { from, .. }, src, .. }
                if from >= lane && !from.is_float() && !inst.width.is_float() =>
            {
                self.scrap_copy(src, at)?
            }
            Op::Unary { op: UnOp::Convert { from: part @ (I8 | I16), signed }, src, .. }
                if lane <= I32 && !inst.width.is_float() =>
            {
                let vector = self.scrap_copy(src, at)?;
                packed::extend(self.x86, vector, part, signed, lane);
                vector
            }
            Op::Select { test, then, otherwise, .. } => {
                let (_, ones_are_true) = self.mask.take().filter(|&(reg, _)| reg == test)?;
                let [ones, zeros] =
                    if ones_are_true { [then, otherwise] } else { [otherwise, then] };
                let mask = self.vector(Operand::Reg(test))?;
                let zeros = self.vector(Operand::Reg(zeros))?;
                let vector = self.copy(self.vector(Operand::Reg(ones))?)?;
                packed::select(self.x86, mask, vector, zeros);
                self.free.push(mask);
                vector
            }
            Op::Binary { op: BinOp::Compare(cond), dst, lhs, rhs } => {
                let is_whole = |operand| self.spans.of(operand, at).fits(lane, true);
                let has_room = matches!(lane, I16 | I32) && inst.width == I32;
                if !has_room || !is_whole(Operand::Reg(lhs)) || !is_whole(rhs) {
                    return None;
                }
                let vector = self.scrap_copy(lhs, at)?;
                let ones_are_true =
                    packed::compare(self.x86, cond, vector, self.vector(rhs)?, lane)?;
                if self.only_chooses(dst, at) {
                    self.mask = Some((dst, ones_are_true));
                } else {
                    packed::truth(self.x86, vector, ones_are_true, lane);
                }
                vector
            }
            Op::Binary {
                op: op @ (BinOp::Shr | BinOp::UShr),
                lhs,
                rhs: Operand::Imm(places @ 0..16),
                ..
            } if lane == I16 => {
                let span = self.spans.of(Operand::Reg(lhs), at);
                let is_whole = |signed| inst.width == I32 && span.fits(I16, signed);
                let takes_no_more = self.spans.needed[at] + places as u32 <= I16.bits();
                let signed = op == BinOp::Shr && is_whole(true);
                if !takes_no_more && !signed && !is_whole(false) {
                    return None;
                }
                let vector = self.scrap_copy(lhs, at)?;
                apply(self.x86, packed::shift_right(signed, lane), vector, Loc::Imm(places.into()));
                vector
            }
            Op::Binary { op, lhs, rhs, .. } => {
                let vector = self.scrap_copy(lhs, at)?;
                self.operate(op, inst.width, vector, rhs)?;
                vector
            }
            _ => return None,
        };
        self.vectors.push((Operand::Reg(inst.op.def()?), result));
        Some(())
    }

    /// Whether the comparison at `at` serves only as the test of the next instruction.
    fn only_chooses(&self, result: Reg, at: usize) -> bool {
        let later = &self.rounds.body[at + 1..];
        let chooses = |inst: &Inst| matches!(inst.op, Op::Select { test, .. } if test == result);
        later.first().is_some_and(chooses) && reads_in(later, result) == 1
    }

    /// A register with the lanes of `reg`, which the instruction at `at` may overwrite.
    fn scrap_copy(&mut self, reg: Reg, at: usize) -> Option<Loc> {
        let operand = Operand::Reg(reg);
        let vector = self.vector(operand)?;
        let later = &self.rounds.body[at + 1..];
        let is_read_later = later.iter().any(|inst| operands(inst).contains(&operand));
        if !is_read_later && !self.rounds.is_invariant(reg) {
            return Some(vector);
        }
        self.copy(vector)
    }

    fn copy(&mut self, vector: Loc) -> Option<Loc> {
        let copy = self.free.pop()?;
        self.x86.mov(copy, vector);
        Some(copy)
    }

    fn operate(&mut self, op: BinOp, width: Width, to: Loc, rhs: Operand) -> Option<()> {
        let lane = self.rounds.lane;
        let from = match rhs {
            Operand::Imm(count) if is_shift(op) => Loc::Imm(i64::from(count as u32 % width.bits())),
            _ if is_shift(op) => return None,
            _ => self.vector(rhs)?,
        };
        match (op, width, lane) {
            (BinOp::Mul, I32, I32) => packed::multiply(self.x86, to, from, *self.free.last()?),
            _ => apply(self.x86, packed::mnemonic(op, width, lane)?, to, from),
        }
        Some(())
    }

    /// Each lane has its part of the sum, with the sign that the loop gave it.
    fn finish_sum(&mut self, inst: &Inst, parts: Loc) -> Option<()> {
        let Op::Binary { op, dst, .. } = inst.op else { return None };
        let op = if op == BinOp::Sub { BinOp::Add } else { op };
        let lane = self.rounds.lane;
        packed::gather(self.x86, packed::mnemonic(op, lane, lane)?, parts, lane);
        let sum = self.x86.home(dst);
        self.x86.binary(op, lane, sum, sum, AX);
        Some(())
    }
}

fn is_shift(op: BinOp) -> bool {
    matches!(op, BinOp::Shl | BinOp::Shr | BinOp::UShr)
}

/// What `inst` takes from the lanes. An address and a shift's count are the same for all of them.
fn operands(inst: &Inst) -> Vec<Operand> {
    match inst.op {
        Op::Imm { value, .. } => i32::try_from(value).into_iter().map(Operand::Imm).collect(),
        Op::Store { src, .. } => vec![src],
        Op::Mov { src, .. } | Op::Unary { src, .. } => vec![Operand::Reg(src)],
        Op::Select { test, then, otherwise, .. } => {
            [test, then, otherwise].map(Operand::Reg).into()
        }
        Op::Binary { op, lhs, .. } if is_shift(op) => vec![Operand::Reg(lhs)],
        Op::Binary { lhs, rhs, .. } => vec![Operand::Reg(lhs), rhs],
        _ => Vec::new(),
    }
}
