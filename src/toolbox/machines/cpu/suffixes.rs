//! Names that have sizes in them. Compilers write some of these in Intel's syntax too.
//!
//!     addl        add, on 4 bytes        movsbq        movsx, from 1 byte to 8

use crate::toolbox::machines::cpu::forms::{self, Spelling};
use crate::toolbox::machines::cpu::instruction::{Operand, Step};

/// With `is_att`, a size that nothing gives is taken to be 4, as the assembler takes it.
pub fn decode(name: &str, operands: &[Operand], is_att: bool) -> Result<Step, String> {
    let usual_size = if is_att { 4 } else { 0 };
    let mut why = String::new();
    for (stem, size, source_size) in readings(name) {
        match forms::decode(Spelling { stem, size, source_size, usual_size }, operands) {
            Some(Ok(step)) => return Ok(step),
            Some(Err(reason)) => why = format!("'{name}' {reason}"),
            None => {}
        }
    }
    Err(why)
}

/// Each way to take a name apart: a stem, the size, and the source's if that is another.
pub fn readings(name: &str) -> Vec<(&str, u8, u8)> {
    let mut readings = vec![(name, 0, 0)];
    if let [.., last] = name.as_bytes()
        && let Some(size) = size_of_letter(*last)
    {
        readings.push((&name[..name.len() - 1], size, 0));
    }
    for stem in ["movsx", "movzx"] {
        let Some(letters) = name.strip_prefix(&stem[..4]) else { continue };
        let sizes: Option<Vec<u8>> =
            letters.trim_start_matches('x').bytes().map(size_of_letter).collect();
        match sizes.as_deref() {
            Some(&[from]) => readings.push((stem, 0, from)),
            Some(&[from, to]) => readings.push((stem, to, from)),
            _ => {}
        }
    }
    readings
}

fn size_of_letter(letter: u8) -> Option<u8> {
    b"bwlq".iter().position(|&known| known == letter).map(|index| 1 << index)
}

pub fn is_stem(name: &str) -> bool {
    forms::find(name).is_some()
}

/// This comes before the operands are read, since those of an unknown instruction may be anything.
pub fn check_known(name: &str) -> Result<(), String> {
    if readings(name).iter().any(|(stem, ..)| is_stem(stem)) {
        return Ok(());
    }
    let is_x87 =
        ["fld", "fst", "fild", "fist", "fxch", "fnst"].iter().any(|it| name.starts_with(it));
    let reason = if is_x87 { "; it has no x87, and so no long double" } else { "" };
    Err(format!("'{name}' is no instruction that minic can run{reason}"))
}
