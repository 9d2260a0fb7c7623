//! Runs the allocator on a function, and answers questions about what it did.
//!
//! The allocator counts positions in the flat array. A reader counts rows of three-address code,
//! in which a call is one row together with its arguments and its result:
//!
//!     ARG v0  NOP  CALL g  PARAM v3        1  t.1 = call g(a)

use super::overlaps::{Overlaps, meets};
use crate::alloc_regs::{Allocation, Home, by_priority, pool};
use crate::flow::Lists;
use crate::frame::Frame;
use crate::ir::{Function, Inst, Op, Reg};
use crate::liveness::Range;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::ir::tac::print::Printer;
use crate::toolbox::opt::{MachinePass, Pass};
use crate::toolbox::x86::allocators::{Action, Allocator, Step};
use crate::toolbox::x86::fuse::Window;
use std::collections::HashMap;
use std::ops::RangeInclusive;

pub struct Study<'a> {
    pub program: &'a Program,
    /// As the allocator left it.
    pub f: Function,
    pub allocation: Allocation,
    pub frame: Frame,
    pub naming: Naming,
    pub allocator: Allocator,
    pub steps: Vec<Step>,
    /// For each virtual register, the indices of the steps that concern it.
    steps_of: Lists<usize>,
    pub rows: Vec<Row>,
    /// The virtual registers that are live anywhere, in the order of their births.
    pub values: Vec<usize>,
    /// For each of those, when it chose its home.
    pub turns: Vec<usize>,
    overlaps: Overlaps,
    /// Indexed by virtual register.
    pub names: Vec<String>,
    /// For each virtual register, the terms of its weight.
    pub uses: Lists<f32>,
    /// The runs of instructions that `fuse` joins, if it is among the passes.
    fused: Vec<RangeInclusive<usize>>,
}

pub struct Row {
    pub text: String,
    /// The index of its main instruction.
    pub at: usize,
    /// The indices of all its instructions.
    pub insts: std::ops::Range<usize>,
}

impl<'a> Study<'a> {
    pub fn new(
        program: &'a Program,
        f: &Function,
        naming: Naming,
        allocator: Allocator,
        passes: &[&Pass],
    ) -> Self {
        let uses = super::weights::uses(f);
        let mut f = f.clone();
        let (allocation, steps) = allocator.allocate(&mut f);
        let steps_of = steps_of(&f, &steps);
        let mut values = by_priority(&allocation);
        let mut turns = vec![0; f.regs.len()];
        for (turn, &reg) in values.iter().enumerate() {
            turns[reg] = turn;
        }
        let ranges_of = |&reg: &usize| allocation.ranges[reg].iter().map(move |&it| (reg, it));
        let overlaps = Overlaps::new(values.iter().flat_map(ranges_of));
        values.sort_by_key(|&reg| allocation.ranges[reg][0].start);
        let printer = Printer { program, f: &f, naming: &naming };
        let names = names(&printer);
        let rows = rows(&printer, &names);
        let frame = Frame::new(&f, &allocation);
        let mut fused = Vec::new();
        if passes.iter().any(|pass| pass.is(MachinePass::Fuse)) {
            fused = Window { f: &f, allocation: &allocation }.runs(&frame);
        }
        Study {
            program,
            f,
            allocation,
            frame,
            naming,
            allocator,
            steps,
            steps_of,
            rows,
            values,
            turns,
            overlaps,
            names,
            uses,
            fused,
        }
    }

    /// The steps that a value took, and those that evicted it.
    pub fn steps_about(&self, reg: usize) -> impl DoubleEndedIterator<Item = &Step> {
        self.steps_of[reg].iter().map(|&index| &self.steps[index])
    }

    /// The row that holds instruction `at`, or else the next one.
    pub fn row_of(&self, at: usize) -> usize {
        let last_row = self.rows.len().saturating_sub(1);
        self.rows.partition_point(|row| row.insts.end <= at).min(last_row)
    }

    /// The values that a row reads.
    pub fn uses(&self, row: &Row) -> Vec<usize> {
        let mut uses = Vec::new();
        for inst in &self.f.insts[row.insts.clone()] {
            inst.op.uses(|reg| uses.push(reg.index()));
        }
        uses.sort_by_key(|&reg| {
            let birth = self.allocation.ranges[reg].first().map(|range| range.start);
            (birth, reg)
        });
        uses.dedup();
        uses
    }

    /// The values with a range that overlaps one of these, in the order of their births.
    pub fn meeting(&self, ranges: &[Range]) -> Vec<usize> {
        let mut found = self.overlaps.meeting(ranges);
        found.sort_by_key(|&reg| (self.allocation.ranges[reg][0].start, self.turns[reg]));
        found
    }

    /// The instructions whose machine code is made in one piece with that of instruction `at`.
    pub fn extent_of(&self, at: usize) -> std::ops::Range<usize> {
        let row = self.rows.get(self.row_of(at)).map(|row| row.insts.clone());
        let run = self.fused_with(at).map(|run| *run.start()..*run.end() + 1);
        run.or(row.filter(|insts| insts.contains(&at))).unwrap_or(at..at + 1)
    }

    pub fn live_at(&self, position: u32) -> Vec<usize> {
        self.meeting(&[Range { start: position, end: position + 1 }])
    }

    /// Instruction `i` reads at position `2i`, and writes at `2i + 1`.
    pub fn live_in(&self, row: &Row) -> Vec<usize> {
        self.live_at(2 * row.insts.start as u32)
    }

    /// A result that nothing reads has a range, since it needs a register, but is not live.
    pub fn live_out(&self, row: &Row) -> Vec<usize> {
        let last = row.insts.end - 1;
        let position = 2 * last as u32 + 1;
        let result = self.f.insts[last].op.def().map(Reg::index);
        let is_live = |&reg: &usize| {
            let Some(range) = self.range_at(reg, position) else { return false };
            let is_unread = result == Some(reg) && range.end == position + 1;
            !is_unread
        };
        self.live_at(position).into_iter().filter(is_live).collect()
    }

    fn range_at(&self, reg: usize, position: u32) -> Option<Range> {
        let ranges = &self.allocation.ranges[reg];
        let next = *ranges.get(ranges.partition_point(|range| range.end <= position))?;
        if next.start <= position { Some(next) } else { None }
    }

    /// A value's ranges, but for the instant of a declaration whose value is never read.
    pub fn life(&self, reg: usize) -> impl Iterator<Item = Range> {
        self.allocation.ranges[reg].iter().copied().filter(|&range| self.is_lived(range))
    }

    fn is_lived(&self, range: Range) -> bool {
        let is_declared = matches!(self.f.insts[range.start as usize / 2].op, Op::Undef(_));
        range.end - range.start > 1 || !is_declared
    }

    /// Whether a value's life overlaps any of `ranges`. What is over before them is skipped.
    fn lives_during(&self, reg: usize, ranges: &[Range]) -> bool {
        let Some(first) = ranges.first() else { return false };
        let all = &self.allocation.ranges[reg];
        let rest = &all[all.partition_point(|range| range.end <= first.start)..];
        rest.iter().any(|&range| self.is_lived(range) && meets(ranges, range))
    }

    /// The values that want the same kind of register as `reg`, at the same time.
    pub fn neighbours(&self, reg: usize) -> Vec<usize> {
        let pool_of = |reg: usize| pool(self.f.regs[reg].ty.width()).first();
        let own: Vec<Range> = self.life(reg).collect();
        let interferes = |&other: &usize| {
            other != reg
                && pool_of(reg).is_some_and(|first| pool_of(other) == Some(first))
                && self.lives_during(other, &own)
        };
        self.meeting(&own).into_iter().filter(interferes).collect()
    }

    /// The fused run that instruction `at` is in.
    pub fn fused_with(&self, at: usize) -> Option<RangeInclusive<usize>> {
        let next = self.fused.partition_point(|run| *run.end() < at);
        self.fused.get(next).filter(|run| run.contains(&at)).cloned()
    }

    /// Whether a range lies inside a fused run, so that no machine instruction writes the value.
    pub fn is_swallowed(&self, range: Range) -> bool {
        let Some(run) = self.fused_with(range.start as usize / 2) else { return false };
        range.start as usize > 2 * run.start() && range.end as usize <= 2 * run.end() + 1
    }

    pub fn spill_count(&self) -> usize {
        self.allocation.homes.iter().filter(|&&home| home == Home::Spilled).count()
    }
}

fn steps_of(f: &Function, steps: &[Step]) -> Lists<usize> {
    let mut pairs = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        pairs.push((step.reg, index));
        if let Action::Evict((_, loser)) = step.action {
            pairs.push((loser, index));
        }
    }
    Lists::group(f.regs.len(), &pairs)
}

/// A constant that a listing shows in place needs a register all the same, and so a name: `#7`.
fn names(printer: &Printer) -> Vec<String> {
    let mut counts = HashMap::new();
    let mut name = |reg: Reg| {
        let name = printer.name(reg);
        if printer.naming.constant(reg).is_none() {
            return name;
        }
        let count = counts.entry(name.clone()).or_insert(0);
        *count += 1;
        if *count == 1 { format!("#{name}") } else { format!("#{name}({count})") }
    };
    let mut names = vec![String::new(); printer.f.regs.len()];
    let written = printer.f.insts.iter().filter_map(|inst| inst.op.def());
    let all = (0..names.len() as u32).map(Reg);
    // Equal constants are numbered in the order in which they are written.
    for reg in written.chain(all) {
        if names[reg.index()].is_empty() {
            names[reg.index()] = name(reg);
        }
    }
    names
}

/// The lines of the listing, and one more for each constant.
fn rows(printer: &Printer, names: &[String]) -> Vec<Row> {
    let insts = &printer.f.insts;
    let mut lines = printer.lines();
    for (at, inst) in insts.iter().enumerate() {
        if let Op::Imm { dst, .. } = inst.op
            && printer.naming.constant(dst).is_some()
        {
            lines.push((at, format!("{} = {}", names[dst.index()], printer.name(dst))));
        }
    }
    lines.sort();
    lines.into_iter().map(|(at, text)| Row { text, at, insts: extent(insts, at) }).collect()
}

/// The instruction at `at`, with the ARGs before it and the PARAMs after it, through any NOPs.
fn extent(insts: &[Inst], at: usize) -> std::ops::Range<usize> {
    let mut extent = at..at + 1;
    for (before, inst) in insts[..at].iter().enumerate().rev() {
        match inst.op {
            Op::Arg { .. } => extent.start = before,
            Op::Nop => {}
            _ => break,
        }
    }
    for (after, inst) in insts.iter().enumerate().skip(at + 1) {
        match inst.op {
            Op::Param { .. } => extent.end = after + 1,
            Op::Nop => {}
            _ => break,
        }
    }
    extent
}
