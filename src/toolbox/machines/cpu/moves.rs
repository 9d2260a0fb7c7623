//! The instructions that copy, and leave the flags alone.

use super::instruction::{ANY, Kind, Operand, Row, Step, WIDE, row};
use super::often::often;
use super::state::Cpu;
use super::word::Word;
use crate::abi::{RAX, RCX, RDI, RDX, RSI};
use crate::toolbox::machines::process::stop::Result;

pub const ROWS: &[Row] = &[
    often!(moves, "mov movabs", "r,rmI m,ri", ANY, |cpu, to, from, _| mov(cpu, to, from)),
    often!(widening, "movzx", "r,rm1 r,rm2", WIDE, |cpu, to, from, _| mov(cpu, to, from)),
    often!(widening, "movsx", "r,rm1 r,rm2 r,rm4", WIDE, |cpu, to, from, _| movsx(cpu, to, from)),
    often!(widening, "movsxd", "r,rm4", &[8], |cpu, to, from, _| movsx(cpu, to, from)),
    often!(addresses, "lea", "r,m0", WIDE, |cpu, to, from, _| lea(cpu, to, from)),
    row("xchg", "r,rm m,r", ANY, exchange),
    row("cbw cbtw", "", &[], |cpu, _| widen(cpu, 1)),
    row("cwde cwtl", "", &[], |cpu, _| widen(cpu, 2)),
    row("cdqe cltq", "", &[], |cpu, _| widen(cpu, 4)),
    row("cwd cwtd", "", &[], |cpu, _| spread_sign(cpu, 2)),
    row("cdq cltd", "", &[], |cpu, _| spread_sign(cpu, 4)),
    row("cqo cqto", "", &[], |cpu, _| spread_sign(cpu, 8)),
    row("rep_stosb", "", &[], |cpu, _| repeat(cpu, 1, false)),
    row("rep_stosw", "", &[], |cpu, _| repeat(cpu, 2, false)),
    row("rep_stosd rep_stosl", "", &[], |cpu, _| repeat(cpu, 4, false)),
    row("rep_stosq", "", &[], |cpu, _| repeat(cpu, 8, false)),
    row("rep_movsb", "", &[], |cpu, _| repeat(cpu, 1, true)),
    row("rep_movsw", "", &[], |cpu, _| repeat(cpu, 2, true)),
    row("rep_movsd rep_movsl", "", &[], |cpu, _| repeat(cpu, 4, true)),
    row("rep_movsq", "", &[], |cpu, _| repeat(cpu, 8, true)),
];

#[inline(always)]
fn mov(cpu: &mut Cpu, to: Operand, from: Operand) -> Result<()> {
    let value = cpu.read(from)?;
    cpu.write(to, value)
}

#[inline(always)]
fn movsx(cpu: &mut Cpu, to: Operand, from: Operand) -> Result<()> {
    let value = cpu.read(from)?;
    cpu.write(to, value.signed(from.size))
}

#[inline(always)]
fn lea(cpu: &mut Cpu, to: Operand, from: Operand) -> Result<()> {
    let address = cpu.address(from);
    cpu.write(to, address)
}

/// Memory is written first, since the register may be a part of its address.
fn exchange(cpu: &mut Cpu, step: &Step) -> Result<()> {
    let [mut first, mut second, _] = step.operands;
    if second.kind == Kind::Memory {
        (first, second) = (second, first);
    }
    let old = cpu.read(first)?;
    let blame = cpu.blame;
    mov(cpu, first, second)?;
    cpu.blame = blame;
    cpu.write(second, old)
}

fn widen(cpu: &mut Cpu, size: u8) -> Result<()> {
    movsx(cpu, Operand::register(RAX, 2 * size), Operand::register(RAX, size))
}

/// Fills rdx with the sign of rax, ready for `idiv`.
fn spread_sign(cpu: &mut Cpu, size: u8) -> Result<()> {
    let sign = cpu.get(RAX.0, size).signed(size).map(|bits| (bits as i64 >> 63) as u64);
    cpu.write(Operand::register(RDX, size), sign)
}

/// Stores to rdi, rcx times over: what rax holds, or else what lies at rsi.
fn repeat(cpu: &mut Cpu, size: u8, copies: bool) -> Result<()> {
    let count = cpu.get(RCX.0, 8);
    let from = if copies { Operand::at(RSI, size) } else { Operand::register(RAX, size) };
    let advanced = if copies { &[RDI, RSI][..] } else { &[RDI] };
    for _ in 0..cpu.require(count, "this count")? {
        mov(cpu, Operand::at(RDI, size), from)?;
        for register in advanced {
            let next = cpu.get(register.0, 8).bits + u64::from(size);
            cpu.set(register.0, 8, next.into());
        }
    }
    cpu.write(Operand::register(RCX, 8), Word::default())
}
