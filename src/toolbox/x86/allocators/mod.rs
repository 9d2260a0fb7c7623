//! The register allocators of the textbooks, beside minic's own.
//!
//! All start from one `survey` and fill in one `Allocation`, so no later stage knows which ran.
//! These differ from minic's own in two ways. They take the first free register, and do not try to
//! save moves. And they save nothing around a call: a value that lives across one gets one of r12
//! to r15, or is spilled.
//!
//! A spill needs no new code and no second attempt, since `gen_x86` takes operands from the frame.

pub mod colouring;
mod linear_scan;

use crate::abi::Register;
use crate::alloc_regs::{Allocation, Home, Reason, alloc_regs, pool, survey};
use crate::flow::Lists;
use crate::ir::{Function, Op};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Method {
    /// minic's own, in `alloc_regs`.
    #[default]
    Priority,
    Colouring,
    LinearScan,
}

#[derive(Clone, Copy)]
pub struct Allocator {
    pub method: Method,
    /// How many registers of each pool it may use.
    pub registers: usize,
}

/// A register, and the value that has it.
pub type Holder = (Register, usize);

/// One thing that an allocator did with the value `reg`.
pub struct Step {
    pub reg: usize,
    pub action: Action,
    /// In a linear scan, the active list after the step. In colouring, the neighbours in its way.
    pub holders: Vec<Holder>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    /// It is spilled at once, as it has no `choices`.
    Bar,
    /// It is spilled at once, as too many values are live for a graph.
    Crowd,
    /// It leaves the graph with `degree` neighbours, and is sure of a register.
    Simplify { degree: usize },
    /// It leaves the graph as a candidate for spilling.
    Risk { degree: usize },
    /// Its interval is over.
    Expire(Register),
    /// It gets a free register.
    Take(Register),
    /// It gets the register of another value, which is spilled.
    Evict(Holder),
    /// It is spilled, as others hold all its `choices`.
    Spill,
}

impl Allocator {
    /// minic's own allocator records reasons instead of steps.
    pub fn allocate(self, f: &mut Function) -> (Allocation, Vec<Step>) {
        let choose = match self.method {
            Method::Priority => return (alloc_regs(f, self.registers), Vec::new()),
            Method::Colouring => colouring::colour,
            Method::LinearScan => linear_scan::scan,
        };
        let mut all = survey(f);
        drop_idle_declarations(f, &mut all);
        let mut task = Task { f, all, allocator: self, values: Vec::new(), steps: Vec::new() };
        task.list_values();
        choose(&mut task);
        (task.all, task.steps)
    }

    /// The registers that may hold the value, best first.
    pub fn choices(self, f: &Function, all: &Allocation, reg: usize) -> Vec<Register> {
        let crosses_a_call = all.ranges[reg].iter().any(|&it| !all.calls_within(it).is_empty());
        let pool = pool(f.regs[reg].ty.width()).iter().copied().take(self.registers);
        pool.filter(|register| !crosses_a_call || register.survives_calls()).collect()
    }
}

/// One function, on its way through an allocator.
struct Task<'a> {
    f: &'a Function,
    all: Allocation,
    allocator: Allocator,
    /// Those that some register may hold, in the order of their births.
    values: Vec<usize>,
    steps: Vec<Step>,
}

impl Task<'_> {
    fn list_values(&mut self) {
        let mut values: Vec<usize> = (0..self.f.regs.len()).collect();
        values.retain(|&reg| !self.all.ranges[reg].is_empty());
        values.sort_by_key(|&reg| self.all.ranges[reg][0].start);
        for reg in values {
            if self.choices(reg).is_empty() {
                self.record(reg, Action::Bar, Vec::new());
            } else {
                self.values.push(reg);
            }
        }
    }

    fn choices(&self, reg: usize) -> Vec<Register> {
        self.allocator.choices(self.f, &self.all, reg)
    }

    fn is_float(&self, reg: usize) -> bool {
        self.f.regs[reg].ty.width().is_float()
    }

    fn is_spilled(&self, reg: usize) -> bool {
        self.all.homes[reg] == Home::Spilled
    }

    /// Homes change only here, so the steps tell the whole story.
    fn record(&mut self, reg: usize, action: Action, holders: Vec<Holder>) {
        match action {
            Action::Bar | Action::Crowd | Action::Spill => self.spill(reg),
            Action::Take(register) => self.all.homes[reg] = Home::Register(register),
            Action::Evict((register, loser)) => {
                self.spill(loser);
                self.all.homes[reg] = Home::Register(register);
            }
            Action::Simplify { .. } | Action::Risk { .. } | Action::Expire(_) => {}
        }
        self.steps.push(Step { reg, action, holders });
    }

    fn spill(&mut self, reg: usize) {
        self.all.homes[reg] = Home::Spilled;
        self.all.reasons[reg] = Reason::AllTaken;
    }
}

/// The first of the `choices` that none of the `holders` has.
fn first_free(choices: &[Register], holders: &[Holder]) -> Option<Register> {
    choices.iter().copied().find(|&choice| holders.iter().all(|&(held, _)| held != choice))
}

/// In `int x = a + b`, the UNDEF makes `x` live for an instant beside `a` and `b`. On paper it is
/// born at the assignment, so such an UNDEF is dropped.
fn drop_idle_declarations(f: &mut Function, all: &mut Allocation) {
    let mut kept = Vec::new();
    for reg in 0..f.regs.len() {
        for &range in &all.ranges[reg] {
            let op = &mut f.insts[range.start as usize / 2].op;
            if range.end - range.start == 1 && matches!(op, Op::Undef(it) if it.index() == reg) {
                *op = Op::Nop;
            } else {
                kept.push((reg, range));
            }
        }
    }
    all.ranges = Lists::group(f.regs.len(), &kept);
}
