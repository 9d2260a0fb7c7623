//! The names of the registers.

use crate::abi::Register;
use crate::toolbox::machines::cpu::instruction::{Kind, Operand};
use crate::toolbox::machines::cpu::word::width;
use std::collections::HashMap;
use std::sync::LazyLock;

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
        for size in [1, 2, 4, 8] {
            add(Register(number).name(width(size)), Kind::Register, size, number);
        }
    }
    for (number, name) in (0..).zip(["ah", "ch", "dh", "bh"]) {
        add(name, Kind::High, 1, number);
    }
    all
}
