//! Reads assembly as the GNU assembler does, a statement at a time.

mod registers;
mod words;

use super::forms::decode;
use super::instruction::{Kind, Operand, Step};
use crate::source::{Error, File, Result};
use words::Words;

pub fn read(file: &File) -> Result<Vec<Step>> {
    let mut words = Words::new(file);
    let mut steps = Vec::new();
    while !words.peek().is_empty() {
        let pos = words.pos();
        match words.take() {
            b"\n" | b";" => {}
            _ if words.eat(":") => {}
            [b'.', ..] => words.skip_statement(),
            name => {
                let step = decode(&String::from_utf8_lossy(name), &operands(&mut words)?);
                steps.push(step.map_err(|why| Error::new(pos, why))?);
            }
        }
    }
    Ok(steps)
}

fn operands(words: &mut Words) -> Result<Vec<Operand>> {
    let mut operands = Vec::new();
    while !words.is_at_end() && (operands.is_empty() || words.eat(",")) {
        let number = String::from_utf8_lossy(words.peek()).parse().ok();
        let constant =
            number.map(|value| Operand { kind: Kind::Immediate, value, ..Operand::default() });
        let Some(operand) = registers::register(words.peek()).or(constant) else {
            return words.expected("a register or a number");
        };
        words.take();
        operands.push(operand);
    }
    Ok(operands)
}
