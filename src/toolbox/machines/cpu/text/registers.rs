//! The names of the registers, and the addresses that can be made of them.

use super::Reader;
use crate::abi::{RSP, Register, xmm};
use crate::source::{Pos, Result, ensure, fail};
use crate::toolbox::machines::cpu::instruction::NONE;
use crate::toolbox::machines::cpu::instruction::{Kind, Operand};
use crate::toolbox::machines::cpu::listing::Sum;
use crate::toolbox::machines::cpu::word::width;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Stands for the instruction pointer until an address is whole.
pub const RIP: u8 = u8::MAX;

pub fn register(name: &[u8]) -> Option<Operand> {
    static ALL: LazyLock<HashMap<&[u8], Operand>> = LazyLock::new(all);
    ALL.get(&name.to_ascii_lowercase()[..]).copied()
}

fn all() -> HashMap<&'static [u8], Operand> {
    let mut all = HashMap::new();
    let mut add = |name: &'static str, kind, size, register| {
        all.insert(name.as_bytes(), Operand { kind, size, register, ..Operand::default() });
    };
    for number in 0..16 {
        add(xmm(number).name(width(8)), Kind::Vector, 16, xmm(number).0);
        for size in [1, 2, 4, 8] {
            add(Register(number).name(width(size)), Kind::Register, size, number);
        }
    }
    for (number, name) in (0..).zip(["ah", "ch", "dh", "bh"]) {
        add(name, Kind::High, 1, number);
    }
    all
}

impl Reader<'_> {
    pub fn address_register(&mut self) -> Result<u8> {
        match register(self.words.peek()) {
            Some(Operand { kind: Kind::Register, size: 8, register, .. }) => {
                self.words.take();
                Ok(register)
            }
            _ => self.words.expected("a register of 64 bits"),
        }
    }
}

/// The operand for an address with these registers, each with its factor.
pub fn memory(registers: &[(u8, i64)], sum: Sum, pos: Pos) -> Result<Operand> {
    let (base, (index, scale)) = match *registers {
        [] => (NONE, (NONE, 1)),
        [(RIP, 1)] if sum.is_address() => (NONE, (NONE, 1)),
        _ if registers.iter().any(|&(number, _)| number == RIP) => {
            return fail(pos, "rip can stand only with a symbol, and with no other register");
        }
        [(base, 1)] => (base, (NONE, 1)),
        [index] => (NONE, index),
        [(base, 1), index] if index.0 != RSP.0 => (base, index),
        [index, (base, 1)] => (base, index),
        _ => return fail(pos, "only one register of an address can be scaled, and never rsp"),
    };
    ensure(index != RSP.0, pos, "rsp cannot be an index")?;
    ensure([1, 2, 4, 8].contains(&scale), pos, "an index can be scaled only by 1, 2, 4 or 8")?;
    ensure(i32::try_from(sum.constant).is_ok(), pos, "an offset must fit in 32 bits")?;
    let shift = scale.ilog2() as u8;
    Ok(Operand { kind: Kind::Memory, register: base, index, shift, ..Operand::default() })
}
