//! Runs the allocator on a function, and answers questions about what it did.
//!
//! The allocator counts positions in the flat array. A reader counts rows of three-address code,
//! in which a call is one row together with its arguments and its result:
//!
//!     ARG v0  NOP  CALL g  PARAM v3        1  t.1 = call g(a)

use crate::alloc_regs::{Allocation, Home, by_priority, pool};
use crate::flow::Lists;
use crate::frame::Frame;
use crate::ir::{Function, Inst, Op, Reg};
use crate::liveness::Range;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::tac::naming::Naming;
use crate::toolbox::ir::tac::print::Printer;
use crate::toolbox::opt::{MachinePass, Pass};
use crate::toolbox::x86::allocators::{Allocator, Step};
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
    pub rows: Vec<Row>,
    /// The virtual registers that are live anywhere, in the order of their births.
    pub values: Vec<usize>,
    /// The same, in the order in which they chose their homes.
    pub queue: Vec<usize>,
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
        let queue = by_priority(&allocation);
        let mut values = queue.clone();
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
            rows,
            values,
            queue,
            names,
            uses,
            fused,
        }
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

    /// Instruction `i` reads at position `2i`, and writes at `2i + 1`.
    pub fn live_in(&self, row: &Row) -> Vec<usize> {
        let position = 2 * row.insts.start as u32;
        self.values.iter().copied().filter(|&reg| self.range_at(reg, position).is_some()).collect()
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
        self.values.iter().copied().filter(is_live).collect()
    }

    fn range_at(&self, reg: usize, position: u32) -> Option<Range> {
        let ranges = &self.allocation.ranges[reg];
        let next = *ranges.get(ranges.partition_point(|range| range.end <= position))?;
        if next.start <= position { Some(next) } else { None }
    }

    /// A value's ranges, but for the instant of a declaration whose value is never read.
    pub fn life(&self, reg: usize) -> impl Iterator<Item = Range> {
        self.allocation.ranges[reg].iter().copied().filter(|range| {
            let is_declared = matches!(self.f.insts[range.start as usize / 2].op, Op::Undef(_));
            range.end - range.start > 1 || !is_declared
        })
    }

    /// The values that want the same kind of register as `reg`, at the same time.
    pub fn neighbours(&self, reg: usize) -> Vec<usize> {
        let pool_of = |reg: usize| pool(self.f.regs[reg].ty.width()).first();
        let own: Vec<Range> = self.life(reg).collect();
        let interferes = |&other: &usize| {
            other != reg
                && pool_of(reg).is_some_and(|first| pool_of(other) == Some(first))
                && self.life(other).any(|range| meets(&own, range))
        };
        self.values.iter().copied().filter(interferes).collect()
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

/// Whether `range` overlaps any of `ranges`, which are in order.
pub fn meets(ranges: &[Range], range: Range) -> bool {
    let next = ranges.get(ranges.partition_point(|each| each.end <= range.start));
    next.is_some_and(|next| next.start < range.end)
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
