//! The instructions that say where to go next.

use super::instruction::{Operand, Row, Step, WIDE, row};
use super::often::often;
use super::state::Cpu;
use super::word::Word;
use crate::toolbox::machines::process::stop::{Finding, Result, Stop, fault};
use crate::toolbox::machines::process::value::everywhere;

const END_HELP: &str =
    "a label does not stop the processor; end each function with an epilogue and 'ret'";

pub const ROWS: &[Row] = &[
    often!(single, "jmp", "rmi", &[8], |cpu, to, _, _| jump(cpu, to)),
    row("j*", "i", &[8], branch),
    row("set*", "rm", &[1], |cpu, step| {
        let truth = cpu.truth(step.condition);
        cpu.write(step.operands[0], truth)
    }),
    row("cmov*", "r,rm", WIDE, choose),
    row("nop endbr64 cld mfence", "", &[], |_, _| Ok(())),
];

#[inline(always)]
fn branch(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let truth = cpu.truth(step.condition);
    if cpu.require(truth, "this jump")? != 0 {
        jump(cpu, Operand::constant(step.operands[0].value, 8))?;
    }
    Ok(())
}

#[inline(always)]
fn jump(cpu: &mut Cpu, to: Operand) -> Result<()> {
    let target = cpu.target(to)?;
    cpu.go(target);
    Ok(())
}

/// Both operands are read, and the first is written, whether the condition holds or not.
fn choose(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [to, from, _] = step.operands;
    let choices = [cpu.read(to)?, cpu.read(from)?];
    let truth = cpu.truth(step.condition);
    let chosen = choices[truth.bits as usize];
    cpu.write(to, Word { unset: chosen.unset | everywhere(truth.unset), ..chosen })
}

impl Cpu<'_> {
    #[inline(always)]
    pub fn go(&mut self, target: usize) {
        self.came_from = self.here();
        self.next = target;
    }

    /// The index of the step that a jump or a call goes to.
    #[inline(always)]
    pub fn target(&mut self, to: Operand) -> Result<usize> {
        let address = self.read_set(to, "where this goes")?;
        match address.wrapping_sub(self.image.start as u64) {
            index if (1..self.image.steps.len() as u64).contains(&index) => Ok(index as usize),
            _ => Err(astray(address)),
        }
    }
}

#[cold]
fn astray(address: u64) -> Box<Stop> {
    match address {
        0 => Stop::fault("jump through a null pointer"),
        _ => Stop::fault(format!("jump to {address:#x}, where there is no instruction")),
    }
}

/// Ends the processor's loop.
pub fn come_out(_: &mut Cpu, _: &Step) -> Result<()> {
    Err(Stop::Jumped.into())
}

/// Stands after the last instruction of a function.
pub fn run_off(cpu: &mut Cpu, _: &Step) -> Result<()> {
    let function = cpu.note().function;
    fault(Finding::from(format!("'{function}' runs off its end, with no 'ret'")).help(END_HELP))
}
