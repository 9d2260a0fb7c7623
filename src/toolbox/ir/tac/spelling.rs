//! How operators and widths are written.
//!
//! A mark such as `u64` gives an instruction's width, and picks the unsigned twin of its operator.
//! No mark means `i32`, which is C's `int`.
//!
//!     t.0 = a / b             Div at I32
//!     t.1 = u64 a / b         UDiv at I64

use crate::arith::BinOp::{Add, And, Compare, Div, Mul, Or, Rem, Shl, Shr, Sub, Xor};
use crate::arith::Cond::{Eq, Ge, Gt, Le, Lt, Ne};
use crate::arith::Width::{F32, F64, F80, I8, I16, I32, I64};
use crate::arith::{BinOp, Width};

/// The operators, in their signed forms.
pub const OPERATORS: &[(&str, BinOp)] = &[
    ("+", Add),
    ("-", Sub),
    ("*", Mul),
    ("/", Div),
    ("%", Rem),
    ("&", And),
    ("|", Or),
    ("^", Xor),
    ("<<", Shl),
    (">>", Shr),
    ("==", Compare(Eq)),
    ("!=", Compare(Ne)),
    ("<", Compare(Lt)),
    ("<=", Compare(Le)),
    (">", Compare(Gt)),
    (">=", Compare(Ge)),
];

/// An operator's text, and whether it is the signed form.
pub fn operator(op: BinOp) -> (&'static str, bool) {
    let found = OPERATORS.iter().find(|(_, signed)| *signed == op || signed.unsigned() == op);
    found.map(|&(text, signed)| (text, signed == op)).expect("every operator is in the table")
}

#[derive(Clone, Copy, PartialEq)]
pub struct Mark {
    pub width: Width,
    pub signed: bool,
}

impl Mark {
    pub const INT: Mark = Mark::of(I32);

    pub const fn of(width: Width) -> Mark {
        Mark { width, signed: true }
    }

    pub fn named(word: &str) -> Option<Mark> {
        let width = match word {
            "i8" | "u8" => I8,
            "i16" | "u16" => I16,
            "i32" | "u32" => I32,
            "i64" | "u64" => I64,
            "f32" => F32,
            "f64" => F64,
            "f80" => F80,
            _ => return None,
        };
        Some(Mark { width, signed: !word.starts_with('u') })
    }
}

/// With a space after it, unless it is the default and so left out.
impl std::fmt::Display for Mark {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.width {
            _ if *self == Mark::INT => Ok(()),
            F80 => write!(out, "f80 "),
            F32 | F64 => write!(out, "f{} ", self.width.bits()),
            _ => write!(out, "{}{} ", if self.signed { 'i' } else { 'u' }, self.width.bits()),
        }
    }
}
