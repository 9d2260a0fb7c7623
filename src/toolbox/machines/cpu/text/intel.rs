//! An operand in Intel's syntax. It is one expression, in which brackets mean memory.
//!
//!     dword ptr [rbp-4]        count[rip]        offset count

use super::Reader;
use super::registers::{RIP, memory, register};
use super::sums::Term;
use crate::source::{Result, ensure};
use crate::toolbox::machines::cpu::instruction::Operand;
use crate::toolbox::machines::cpu::listing::Sum;

const SIZES: [(&str, u8); 6] =
    [("byte", 1), ("word", 2), ("dword", 4), ("qword", 8), ("tbyte", 10), ("xmmword", 16)];

/// What has been seen in the operand that is being read.
#[derive(Default)]
pub struct Marks {
    size: u8,
    has_brackets: bool,
    has_offset: bool,
}

/// A bare symbol means what is stored there, unless the operand is the target of a jump.
pub fn operand(reader: &mut Reader, is_target: bool) -> Result<(Operand, Sum)> {
    let pos = reader.words.pos();
    let mut ahead = reader.words;
    if let Some(found) = register(ahead.take())
        && (ahead.is_at_end() || ahead.peek() == b",")
    {
        reader.words = ahead;
        return Ok((found, Sum::default()));
    }
    reader.marks = Some(Marks::default());
    let Term { sum, registers } = reader.term(0)?;
    let Marks { size, has_brackets, has_offset } = reader.marks.take().unwrap_or_default();
    ensure(has_brackets || registers.is_empty(), pos, "an address needs brackets around it")?;
    let is_variable = sum.is_address() && !has_offset && (!is_target || size != 0);
    let operand = match has_brackets || is_variable {
        true => memory(&registers, sum, pos)?,
        false => Operand::constant(0, 0),
    };
    Ok((Operand { size, ..operand }, sum))
}

/// What only an operand of Intel's can have in it.
pub fn primary(reader: &mut Reader) -> Result<Option<Term>> {
    if reader.marks.is_some()
        && let Some(canary) = reader.canary()?
    {
        return Ok(Some(canary.into()));
    }
    let Reader { words, marks: Some(marks), .. } = reader else { return Ok(None) };
    let mut ahead = *words;
    if let Some(&(_, size)) = SIZES.iter().find(|(name, _)| ahead.eat(name))
        && ahead.eat("ptr")
    {
        *words = ahead;
        marks.size = size;
        return reader.term(0).map(Some);
    }
    if words.eat("offset") {
        _ = words.eat("flat") && words.eat(":");
        marks.has_offset = true;
        return reader.term(0).map(Some);
    }
    if words.eat("[") {
        marks.has_brackets = true;
        let inner = reader.term(0)?;
        reader.words.expect("]")?;
        return Ok(Some(inner));
    }
    let is_register = register(words.peek()).is_some() || words.peek().eq_ignore_ascii_case(b"rip");
    if !is_register {
        return Ok(None);
    }
    let number = if words.eat("rip") { RIP } else { reader.address_register()? };
    Ok(Some(Term { registers: vec![(number, 1)], ..Term::default() }))
}
