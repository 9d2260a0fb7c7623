//! Copies of an instruction's function for the shapes in which it mostly comes.
//!
//! In each copy the operands' kinds and sizes are constants, so rustc drops every test of them. The
//! logic is still written once.

/// A row whose function is given its first two operands, and the step.
macro_rules! often {
    (pairs, $($row:tt)*) => { often!([
        Register 4 Register 4, Register 4 Immediate 4, Register 4 Memory 4,
        Register 8 Register 8, Register 8 Immediate 8, Register 8 Memory 8,
        Memory 4 Register 4, Memory 4 Immediate 4, Memory 8 Register 8, Memory 8 Immediate 8
    ], $($row)*) };
    (moves, $($row:tt)*) => { often!([
        Register 4 Register 4, Register 4 Immediate 4, Register 4 Memory 4,
        Register 8 Register 8, Register 8 Immediate 8, Register 8 Memory 8,
        Memory 4 Register 4, Memory 4 Immediate 4, Memory 8 Register 8, Memory 1 Register 1
    ], $($row)*) };
    (widening, $($row:tt)*) => { often!([
        Register 4 Register 1, Register 4 Memory 1, Register 4 Memory 2,
        Register 8 Register 1, Register 8 Memory 1, Register 8 Register 4, Register 8 Memory 4
    ], $($row)*) };
    (addresses, $($row:tt)*) => { often!([Register 4 Memory 0, Register 8 Memory 0], $($row)*) };
    (counted, $($row:tt)*) => { often!([Register 4 Immediate 1, Register 8 Immediate 1], $($row)*) };
    (single, $($row:tt)*) => { often!([Register 8 Absent 0, Immediate 8 Absent 0], $($row)*) };
    (
        [$($to_kind:ident $to_size:literal $from_kind:ident $from_size:literal),*],
        $names:expr, $forms:expr, $sizes:expr,
        |$cpu:ident, $to:pat_param, $from:pat_param, $step:pat_param| $body:expr
    ) => {{
        use super::instruction::{Kind, Operand, Row, row};
        Row {
            copy_for: |[to, from, _]| match (to.kind, to.size, from.kind, from.size) {
                $((Kind::$to_kind, $to_size, Kind::$from_kind, $from_size) => Some(|$cpu, step| {
                    let $to = Operand { kind: Kind::$to_kind, size: $to_size, ..step.operands[0] };
                    let $from = Operand { kind: Kind::$from_kind, size: $from_size, ..step.operands[1] };
                    let $step = step;
                    $body
                }),)*
                _ => None,
            },
            ..row($names, $forms, $sizes, |$cpu, step| {
                let ([$to, $from, _], $step) = (step.operands, step);
                $body
            })
        }
    }};
}
pub(super) use often;
