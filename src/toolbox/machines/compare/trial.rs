//! Runs one program on one input, and keeps all that can be seen of the run.
//!
//! `minic run` would print it instead, needs its arrays filled beforehand, and counts no steps.
//! The operators are the compiler's own `eval`, here as there.

use super::inputs::{Inputs, Spot};
use super::subject::{Routine, Subject, is_result};
use crate::abi::{Place, result_place};
use crate::arith::{BinOp, Width};
use crate::ast::GlobalId;
use crate::ir::{Address, Base, Callee, Inst, Op, Operand, Reg};
use crate::source::Pos;
use crate::toolbox::ir::runs::leading_params;
use crate::toolbox::ir::tac::lab::CELL_BYTES;
use crate::toolbox::reader::arrays::CELLS;
use std::collections::BTreeMap;

const MOST_DEPTH: usize = 1000;

/// What a run that ended has left behind.
#[derive(Default)]
pub struct Outcome {
    /// The variables and cells that have been given values. The others are as they came in.
    pub spots: BTreeMap<Spot, i32>,
    /// Each call of a function that the file does not define, as text.
    pub calls: Vec<String>,
    pub result: Option<i64>,
    pub steps: u64,
}

/// Why a run did not end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    Fault(&'static str, Pos),
    OutOfSteps,
}

pub fn run(subject: &Subject, inputs: &mut Inputs, most_steps: u64) -> Result<Outcome, Stop> {
    let mut frame = Frame::new(&subject.routines[&subject.entry.global]);
    for param in leading_params(&subject.entry.insts) {
        if let Op::Param { dst, place } = param.op
            && !subject.arrays().contains(&dst)
        {
            frame.received.push((place, inputs.value(&Spot::Variable(subject.name(dst))).into()));
        }
    }
    let mut trial = Trial { subject, inputs, outcome: Outcome::default(), most_steps, depth: 0 };
    let result = trial.finish(&mut frame)?;
    let mut outcome = Outcome { result, ..trial.outcome };
    for (index, value) in frame.regs.into_iter().enumerate() {
        let Some(value) = value else { continue };
        let name = subject.name(Reg(index as u32));
        if !is_result(&name) {
            outcome.spots.insert(Spot::Variable(name), value as i32);
        } else if frame.has_stored[index] {
            outcome.result = outcome.result.or(Some(value));
        }
    }
    Ok(outcome)
}

struct Frame<'a> {
    routine: &'a Routine<'a>,
    regs: Vec<Option<i64>>,
    /// Whether each register has had a value other than that which it came with.
    has_stored: Vec<bool>,
    /// What the next PARAMs take, and what the last ARGs gave.
    received: Vec<(Place, i64)>,
    sent: Vec<(Place, i64)>,
}

impl<'a> Frame<'a> {
    fn new(routine: &'a Routine<'a>) -> Frame<'a> {
        let count = routine.f.regs.len();
        let regs = vec![None; count];
        Frame { routine, regs, has_stored: vec![false; count], received: vec![], sent: vec![] }
    }

    fn reg(&self, reg: Reg) -> i64 {
        self.regs[reg.index()].unwrap_or(0)
    }

    fn operand(&self, operand: Operand) -> i64 {
        match operand {
            Operand::Reg(reg) => self.reg(reg),
            Operand::Imm(value) => value.into(),
        }
    }

    /// The value of an `operand` that leaves the function. Nothing narrower than an `int` does.
    fn leaving(&self, operand: Operand, width: Width) -> i64 {
        width.max(Width::I32).extend(self.operand(operand), true)
    }

    /// The index of the instruction that `inst` jumps to, if it does.
    fn destination(&self, inst: Inst) -> Option<usize> {
        let label = match inst.op {
            Op::Jump(target) => target,
            Op::Branch { cond, when, lhs, rhs, target, .. } => {
                let holds = BinOp::Compare(cond).eval(inst.width, self.reg(lhs), self.operand(rhs));
                (holds == Some(when.into())).then_some(target)?
            }
            Op::Switch { src, table } => {
                let switch = &self.routine.f.switches[table as usize];
                let has_it = |&(low, high): &(i64, i64)| (low..=high).contains(&self.reg(src));
                switch.targets[switch.ranges.iter().position(has_it).unwrap_or(switch.ranges.len())]
            }
            _ => return None,
        };
        Some(self.routine.labels[label.0 as usize])
    }
}

struct Trial<'a, 'i> {
    subject: &'a Subject<'a>,
    inputs: &'a mut Inputs<'i>,
    outcome: Outcome,
    most_steps: u64,
    depth: usize,
}

impl Trial<'_, '_> {
    /// Runs a function to its end, and returns its result.
    fn finish(&mut self, frame: &mut Frame) -> Result<Option<i64>, Stop> {
        let mut at = 0;
        loop {
            let inst = frame.routine.f.insts[at];
            self.outcome.steps += u64::from(frame.routine.is_counted[at]);
            if self.outcome.steps > self.most_steps {
                return Err(Stop::OutOfSteps);
            }
            if let Op::Return(result) = inst.op {
                return Ok(result.map(|result| frame.leaving(result, inst.width)));
            }
            self.step(frame, inst)?;
            at = frame.destination(inst).unwrap_or(at + 1);
        }
    }

    fn step(&mut self, frame: &mut Frame, Inst { op, width, pos }: Inst) -> Result<(), Stop> {
        let (dst, value) = match op {
            Op::Imm { dst, value } => (dst, value),
            Op::Mov { dst, src } => (dst, frame.reg(src)),
            Op::Unary { op, dst, src } => (dst, op.eval(frame.reg(src))),
            Op::Binary { op, dst, lhs, rhs } => {
                let rhs = width.extend(frame.operand(rhs), true);
                let fault = if rhs == 0 { "divides by zero" } else { "overflows in a division" };
                (dst, op.eval(width, frame.reg(lhs), rhs).ok_or(Stop::Fault(fault, pos))?)
            }
            Op::Select { dst, test, then, otherwise } => {
                (dst, frame.reg(if frame.reg(test) as i32 != 0 { then } else { otherwise }))
            }
            Op::Load { dst, addr, .. } => {
                let cell = self.cell(frame, addr, pos)?;
                let stored = self.outcome.spots.get(&cell).copied();
                (dst, stored.unwrap_or_else(|| self.inputs.value(&cell)).into())
            }
            _ => return self.effect(frame, Inst { op, width, pos }),
        };
        frame.regs[dst.index()] = Some(value);
        frame.has_stored[dst.index()] = true;
        Ok(())
    }

    /// The instructions that compute nothing.
    fn effect(&mut self, frame: &mut Frame, Inst { op, width, pos }: Inst) -> Result<(), Stop> {
        match op {
            Op::Store { addr, src, .. } => {
                let cell = self.cell(frame, addr, pos)?;
                self.outcome.spots.insert(cell, frame.operand(src) as i32);
            }
            Op::Arg { src, place } => frame.sent.push((place, frame.leaving(src, width))),
            Op::Call { callee: Callee::Direct(callee), .. } => {
                let result = self.call(callee, std::mem::take(&mut frame.sent), pos)?;
                frame.received = vec![(result_place(Width::I64), result)];
            }
            Op::Param { dst, place } => {
                let received = frame.received.iter().find(|&&(other, _)| other == place);
                frame.regs[dst.index()] = received.map(|&(_, value)| value);
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, callee: GlobalId, args: Vec<(Place, i64)>, pos: Pos) -> Result<i64, Stop> {
        let Some(routine) = self.subject.routines.get(&callee) else {
            let args: Vec<String> = args.iter().map(|(_, value)| value.to_string()).collect();
            let name = self.subject.program.symbol(callee);
            self.outcome.calls.push(format!("{name}({})", args.join(", ")));
            return Ok(self.inputs.value(&Spot::Answer(self.outcome.calls.len())).into());
        };
        if self.depth == MOST_DEPTH {
            return Err(Stop::Fault("goes over 1000 calls deep", pos));
        }
        self.depth += 1;
        let result = self.finish(&mut Frame { received: args, ..Frame::new(routine) })?;
        self.depth -= 1;
        Ok(result.unwrap_or(0))
    }

    fn cell(&self, frame: &Frame, addr: Address, pos: Pos) -> Result<Spot, Stop> {
        let Base::Reg(array) = addr.base else { unreachable!("other addresses were refused") };
        let offset = match addr.index {
            Some((index, _)) => frame.reg(index) as i32,
            None => addr.offset / CELL_BYTES,
        };
        if !(0..CELLS).contains(&offset) {
            return Err(Stop::Fault("goes outside an array", pos));
        }
        Ok(Spot::Cell(self.subject.name(array), offset))
    }
}
