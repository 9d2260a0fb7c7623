//! Tests of those parts of `main.rs` that no C program shows directly.

use crate::arith::{BinOp, Cond, Width};
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Op, Operand, Reg};
use crate::literal::real;
use crate::real::Real;
use crate::source::Pos;
use crate::types::{Shape, Signature, Type, Types};

#[test]
fn a_floating_constant_is_rounded_once() {
    let bits = |text, width| real(text).unwrap().0.pack(width);
    for text in ["0.0", ".1", "1e23", "9007199254740993.0000001", "4.9e-324", "1e400", "1e-400"] {
        assert_eq!(bits(text, Width::F64), text.parse::<f64>().unwrap().to_bits().into());
    }
    assert_eq!(bits("0.1L", Width::F80), 0x3ffb_cccc_cccc_cccc_cccd);
    assert_eq!(bits("0x1.8p1f", Width::F32), 3f32.to_bits().into());
}

#[test]
fn evaluation_wraps_at_the_width_and_leaves_traps_alone() {
    assert_eq!(BinOp::Add.eval(Width::I32, i32::MAX.into(), 1), Some(i32::MIN.into()));
    assert_eq!(BinOp::UDiv.eval(Width::I32, -2, 2), Some(i32::MAX.into()));
    assert_eq!(BinOp::Div.eval(Width::I32, i32::MIN.into(), -1), None);
    assert_eq!(BinOp::Rem.eval(Width::I64, 1, 0), None);
}

#[test]
fn arithmetic_agrees_with_the_processor() {
    let samples =
        [0.0, -0.0, 0.1, -3.0, 1e308, 5e-324, 2.5e-308, 1.0 + f64::EPSILON, f64::INFINITY];
    let real = |value: f64| Real::unpack(value.to_bits().into(), Width::F64);
    for (a, b) in samples.iter().flat_map(|&a| samples.map(|b| (a, b))) {
        for (op, expected) in
            [(BinOp::Add, a + b), (BinOp::Sub, a - b), (BinOp::Mul, a * b), (BinOp::Div, a / b)]
        {
            let actual = f64::from_bits(real(a).eval(op, real(b)).pack(Width::F64) as u64);
            assert!(
                actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan(),
                "{a} {op:?} {b}"
            );
        }
        assert_eq!(real(a).compare(Cond::Le, real(b)), a <= b);
        assert_eq!(real(a).pack(Width::F32), u128::from((a as f32).to_bits()));
    }
}

#[test]
fn the_usual_arithmetic_conversions() {
    assert_eq!(Type::CHAR.unsigned().promoted(), Type::INT);
    assert_eq!(Type::INT.common(Type::INT.unsigned()), Type::INT.unsigned());
    assert_eq!(Type::LONG.common(Type::INT.unsigned()), Type::LONG);
    assert_eq!(Type::LONG_LONG.common(Type::SIZE), Type::LONG_LONG.unsigned());
}

#[test]
fn a_branch_has_two_successors_and_dead_code_none() {
    let branch = Op::Branch {
        cond: Cond::Eq,
        when: true,
        lhs: Reg(0),
        rhs: Operand::Imm(0),
        target: Label(0),
        odds: crate::ir::Odds::Even,
    };
    let ops = [branch, Op::Return(None), Op::Nop, Op::Label(Label(0)), Op::Return(None)];
    let insts = ops.map(|op| Inst { op, width: Width::I32, pos: Pos(0) }).to_vec();
    let cfg = Cfg::new(&Function { insts, labels: 1, ..Function::default() });
    assert_eq!((&cfg.succs[0], &cfg.preds[3]), (&[1, 3][..], &[0][..]));
    assert!(!cfg.is_reachable(2));
}

#[test]
fn a_type_is_spelt_from_the_inside_out() {
    let mut types = Types::default();
    let text = types.qualify(Type::CHAR, Type::CONST);
    let params = vec![types.pointer_to(text)];
    let function = types.intern(Shape::Function(
        Signature { result: Type::INT, params, is_variadic: true, is_prototype: true }.into(),
    ));
    let pointer = types.pointer_to(function);
    assert_eq!(types.spell(pointer), "int (*)(const char *, ...)");
}
