//! AT&T's syntax: the source comes first, and a size is a letter at the end of the name.
//!
//!     movl $1, -4(%rbp,%rax,4)        mov dword ptr [rbp+rax*4-4], 1

use super::Reader;
use super::registers::{RIP, memory, register};
use crate::source::{Result, ensure};
use crate::toolbox::machines::cpu::instruction::Operand;
use crate::toolbox::machines::cpu::listing::Sum;

/// A bare symbol means what is stored there, unless it is the target of a jump and has no `*`.
pub fn operand(reader: &mut Reader, is_target: bool) -> Result<(Operand, Sum)> {
    let pos = reader.words.pos();
    let is_direct = is_target && !reader.words.eat("*");
    if reader.words.eat("$") {
        ensure(!is_target, pos, "the target of a jump takes no '$'")?;
        return Ok((Operand::constant(0, 0), reader.sum()?));
    }
    if reader.words.eat("%") {
        if let Some(canary) = reader.canary()? {
            return Ok((memory(&[], canary, pos)?, canary));
        }
        let Some(found) = register(reader.words.peek()) else {
            return reader.words.expected("a register that minic knows");
        };
        reader.words.take();
        return Ok((found, Sum::default()));
    }
    let mut ahead = reader.words;
    let has_offset = !matches!((ahead.take(), ahead.take()), (b"(", b"%" | b","));
    let sum = if has_offset { reader.sum()? } else { Sum::default() };
    let registers = registers(reader)?;
    if is_direct && registers.is_empty() {
        return Ok((Operand::constant(0, 0), sum));
    }
    Ok((memory(&registers, sum, pos)?, sum))
}

/// `(base, index, scale)`, of which any part may be missing.
fn registers(reader: &mut Reader) -> Result<Vec<(u8, i64)>> {
    let mut registers = Vec::new();
    if !reader.words.eat("(") {
        return Ok(registers);
    }
    if reader.words.eat("%") {
        registers.push((if reader.words.eat("rip") { RIP } else { reader.address_register()? }, 1));
    }
    if reader.words.eat(",") {
        reader.words.expect("%")?;
        let index = reader.address_register()?;
        registers.push((index, if reader.words.eat(",") { reader.words.number()? } else { 1 }));
    }
    reader.words.expect(")")?;
    Ok(registers)
}
