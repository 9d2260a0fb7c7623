//! Prints the value of the expression in which C text ends, as its type has it.
//!
//!     -1u        4294967295                0.1f        0.1

use super::{Family, digits, varargs::Varargs};
use crate::real::{Class, Real};
use crate::toolbox::machines::process::{Process, stop::Result};
use crate::{arith::Width, ast::NodeId, literal, types::Type};

/// The built-in function that prints the answer. No name in C has a dot.
pub const ANSWER: &str = "minic.answer";

pub const FUNCTIONS: Family = &[(ANSWER, answer)];

/// The arguments are the expression's node, and its value.
fn answer(m: &mut Process) -> Result<i64> {
    let ty = m.programs[m.memory.now.file as usize].ast.ty(NodeId(m.int(0) as u32));
    let bits = Varargs::after(m, 1).next(m, ty.width().max(Width::I32))?;
    m.print_line(&spell(bits, ty))
}

pub fn spell(bits: u128, ty: Type) -> String {
    let width = ty.width();
    if !ty.is_float() {
        let value = width.extend(bits as i64, ty.is_signed());
        return if ty.is_signed() { value.to_string() } else { (value as u64).to_string() };
    }
    let real = Real::unpack(bits, width);
    let size = match real.class {
        Class::NotANumber => return "nan".into(),
        Class::Infinite => "inf".into(),
        Class::Finite => shortest(Real { negative: false, ..real }, width),
    };
    if real.negative { format!("-{size}") } else { size }
}

/// With no more digits than it takes to read back as the same number.
fn shortest(real: Real, width: Width) -> String {
    let sure_digits = match width {
        Width::F32 => 6,
        Width::F64 => 15,
        _ => 18,
    };
    for count in sure_digits..=sure_digits + 3 {
        let text = digits::decimal(real, b'g', count, false);
        if let Some((read, _)) = literal::real(&text)
            && read.pack(width) == real.pack(width)
        {
            return text;
        }
    }
    String::new()
}
