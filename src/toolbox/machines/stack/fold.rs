//! Works out an operator as it is appended, if the instructions before it push its operands.
//!
//!     Push(1)  Push(2)  Push(3)  Mul  Add          Push(7)

use super::bytecode::Inst;
use crate::source::Pos;

/// The value that `inst` would leave after `code`, and how many pushes it would take for that.
/// A division by zero is left for the run.
pub fn folded(code: &[(Inst, Pos)], inst: Inst) -> Option<(i64, usize)> {
    match (code, inst) {
        (&[.., (Inst::Push(lhs), _), (Inst::Push(rhs), _)], Inst::Binary(op, ty)) => {
            Some((ty.wrap(op.eval(ty.width(), lhs, rhs)?), 2))
        }
        (&[.., (Inst::Push(value), _)], Inst::Unary(op, ty)) => Some((ty.wrap(op.eval(value)), 1)),
        (&[.., (Inst::Push(value), _)], Inst::Convert(ty)) => Some((ty.wrap(value), 1)),
        _ => None,
    }
}
