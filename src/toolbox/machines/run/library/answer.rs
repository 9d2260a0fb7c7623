//! Prints the value of the expression in which C text ends, as its type has it.
//!
//!     -1u        4294967295                0.1f        0.1

use super::{super::expression::ANSWER, *};
use crate::{arith::Width, ast::NodeId, literal, real::*, types::Type};

pub const FUNCTIONS: Family = &[(ANSWER, |m| {
    let ty = m.ast.ty(NodeId(m.int(0) as u32));
    let bits = varargs::Varargs::after(m, 1).next(m, ty.width().max(Width::I64))?;
    m.print_line(&spell(bits, ty))
})];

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
    let sure = match width {
        Width::F32 => 6,
        Width::F64 => 15,
        _ => 18,
    };
    let reads_back = |text: &String| {
        literal::real(text).is_some_and(|(read, _)| read.pack(width) == real.pack(width))
    };
    (sure..=sure + 3)
        .map(|count| digits::decimal(real, b'g', count, false))
        .find(reads_back)
        .unwrap_or_default()
}
