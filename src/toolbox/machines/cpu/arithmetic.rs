//! The instructions that move and work on integers.

use super::instruction::{ANY, Operand, Row, Step, row};
use super::state::Cpu;
use super::word::Word;
use crate::toolbox::machines::process::stop::Result;

/// At most one operand is in memory.
const PAIR: &str = "r,rmi m,ri";

pub const ROWS: &[Row] = &[
    row("mov movabs", "r,rmI m,ri", ANY, |cpu, step| mov(cpu, step.operands[0], step.operands[1])),
    row("lea", "r,m", &[2, 4, 8], |cpu, step| {
        let address = cpu.address(step.operands[1]);
        cpu.write(step.operands[0], address)
    }),
    row("add", PAIR, ANY, |cpu, step| combine(cpu, step, u64::wrapping_add)),
    row("sub", PAIR, ANY, |cpu, step| combine(cpu, step, u64::wrapping_sub)),
];

#[inline(always)]
fn mov(cpu: &mut Cpu, to: Operand, from: Operand) -> Result<()> {
    let value = cpu.read(from)?;
    cpu.write(to, value)
}

fn combine(cpu: &mut Cpu, step: &Step, operate: fn(u64, u64) -> u64) -> Result<()> {
    let [to, from, _] = step.operands;
    let a = cpu.read(to)?;
    let b = cpu.read(from)?;
    cpu.write(to, Word::carried(operate(a.bits, b.bits), a, b))
}
