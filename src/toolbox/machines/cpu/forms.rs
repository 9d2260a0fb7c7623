//! Finds the row for an instruction, and sees that its operands are ones that the processor takes.
//!
//! A form lists what each operand may be: a `r`egister, `m`emory or an `i`mmediate. They all have
//! the instruction's size. An immediate has only 32 bits, unless it is an `I`.
//!
//!     r,rmi m,ri        add rax, [rbp-8]; but not add [rax], [rbp-8]

use super::flags::Condition;
use super::instruction::{FAMILIES, Kind, Operand, Row, Step};
use crate::toolbox::base::message::counted;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Why no assembler would take an instruction.
type Result<T> = std::result::Result<T, String>;

pub fn decode(name: &str, operands: &[Operand]) -> Result<Step> {
    let found = find(name);
    let (row, condition) =
        found.ok_or_else(|| format!("'{name}' is no instruction that minic can run"))?;
    let step = fit(row, operands).map_err(|why| format!("'{name}' {why}"))?;
    Ok(Step { condition, ..step })
}

fn find(name: &str) -> Option<(&'static Row, Condition)> {
    static BY_NAME: LazyLock<HashMap<&str, &Row>> = LazyLock::new(|| {
        let rows = FAMILIES.iter().copied().flatten();
        rows.flat_map(|row| row.names.split(' ').map(move |name| (name, row))).collect()
    });
    if let Some(row) = BY_NAME.get(name) {
        return Some((row, Condition::default()));
    }
    ["j", "set", "cmov"].into_iter().find_map(|stem| {
        let condition = Condition::named(name.strip_prefix(stem)?)?;
        Some((BY_NAME[&*format!("{stem}*")], condition))
    })
}

fn fit(row: &Row, given: &[Operand]) -> Result<Step> {
    let allows = |form: &&str| {
        let parts = || form.split_terminator(',');
        parts().count() == given.len() && parts().zip(given).all(|(part, it)| admits(part, it))
    };
    let form = row.forms.split(' ').find(allows).ok_or_else(|| misfit(row, given))?;
    let mut operands = [Operand::default(); 3];
    operands[..given.len()].copy_from_slice(given);
    let size = common_size(row, given)?;
    for (operand, part) in operands.iter_mut().zip(form.split_terminator(',')) {
        operand.size = size;
        if size == 8 && !part.contains('I') && i32::try_from(operand.value).is_err() {
            return Err("takes a constant of only 32 bits; move it to a register first".into());
        }
    }
    Ok(Step { operands, ..Step::bare(row.run) })
}

fn admits(part: &str, operand: &Operand) -> bool {
    match operand.kind {
        Kind::Immediate => part.contains(['i', 'I']),
        Kind::Memory => part.contains('m'),
        _ => part.contains('r'),
    }
}

fn common_size(row: &Row, operands: &[Operand]) -> Result<u8> {
    let mut sizes = operands.iter().map(|operand| operand.size).filter(|&size| size != 0);
    let size = match (sizes.next(), row.sizes) {
        (Some(size), _) | (None, &[size]) => size,
        (None, []) => 8,
        _ => return Err("needs the size of its operand, as in 'dword ptr [rax]'".into()),
    };
    if let Some(other) = sizes.find(|&other| other != size) {
        return Err(format!("needs operands of one size, but they have {size} and {other} bytes"));
    }
    if !row.sizes.is_empty() && !row.sizes.contains(&size) {
        return Err(format!("does not work on {}", counted(size.into(), "byte")));
    }
    Ok(size)
}

fn misfit(row: &Row, given: &[Operand]) -> String {
    let mut counts = row.forms.split(' ').map(|form| form.split_terminator(',').count());
    if !counts.any(|count| count == given.len()) {
        return format!("does not take {}", counted(given.len(), "operand"));
    }
    let kinds: Vec<&str> = given.iter().map(|operand| noun(operand.kind)).collect();
    match &kinds[..] {
        [to, from] => format!("cannot go from {from} to {to}"),
        _ => format!("cannot take {}", kinds.join(", ")),
    }
}

fn noun(kind: Kind) -> &'static str {
    match kind {
        Kind::Immediate => "a constant",
        Kind::Memory => "memory",
        _ => "a register",
    }
}
