//! The instructions that say where to go next.

use super::instruction::{Row, Step, WIDE, row};
use super::load::OUTSIDE;
use super::state::Cpu;
use super::word::Word;
use crate::abi::RAX;
use crate::toolbox::machines::process::stop::{Finding, Result, Stop, fault};
use crate::toolbox::machines::process::value::everywhere;

const END_HELP: &str =
    "a label does not stop the processor; end each function with an epilogue and 'ret'";

pub const ROWS: &[Row] = &[
    row("jmp", "rmi", &[8], jump),
    row("j*", "i", &[8], |cpu, step| {
        let truth = cpu.truth(step.condition);
        if cpu.require(truth, "this jump")? != 0 {
            cpu.next = cpu.step_at(step.operands[0].value as u64)?;
        }
        Ok(())
    }),
    row("set*", "rm", &[1], |cpu, step| {
        let truth = cpu.truth(step.condition);
        cpu.write(step.operands[0], truth)
    }),
    row("cmov*", "r,rm", WIDE, choose),
    row("ret", "", &[], |cpu, _| {
        let status = cpu.get(RAX.0, 1);
        cpu.require(status, "the exit status")?;
        cpu.next = OUTSIDE;
        Ok(())
    }),
    row("nop endbr64 cld", "", &[], |_, _| Ok(())),
];

fn jump(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let address = cpu.read_set(step.operands[0], "where this goes")?;
    cpu.next = cpu.step_at(address)?;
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
    fn step_at(&self, address: u64) -> Result<usize> {
        match address.wrapping_sub(self.image.start as u64) {
            index if (1..self.image.steps.len() as u64).contains(&index) => Ok(index as usize),
            _ if address == 0 => fault("jump through a null pointer"),
            _ => fault(format!("jump to {address:#x}, where there is no instruction")),
        }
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
