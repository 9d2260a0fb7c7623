//! Checks the rules that every pass relies on and must keep. A debug build of minic, which is what
//! the tests run, calls it after each pass, so a fault is laid at the door of the pass that made it.

use super::crossing::read_first;
use super::operands::Role;
use crate::arith::{BinOp, UnOp};
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Op, Operand, Reg};
use crate::names::EMPTY;

pub fn verify(f: &Function) -> Result<(), String> {
    labels(f)?;
    instructions(f)?;
    if runs_off_the_end(f) {
        return Err("control runs off the end".into());
    }
    match read_first(f).iter().find(|reg| f.regs[reg.index()].name == EMPTY) {
        Some(reg) => Err(format!("the temporary {reg:?} may be read before it is written")),
        None => Ok(()),
    }
}

fn instructions(f: &Function) -> Result<(), String> {
    let insts: Vec<&Inst> = f.insts.iter().filter(|inst| inst.op != Op::Nop).collect();
    let mut before = None;
    for (at, inst) in insts.iter().enumerate() {
        let after = insts.get(at + 1).map(|inst| inst.op);
        let blame = |fault| format!("{fault}: {inst:?}");
        operands(f, inst).map_err(blame)?;
        order(before, inst.op, after).map_err(blame)?;
        before = Some(inst.op);
    }
    Ok(())
}

fn runs_off_the_end(f: &Function) -> bool {
    let cfg = Cfg::new(f);
    let last_block = cfg.blocks().end - 1;
    cfg.is_reachable(last_block) && f.insts.last().is_none_or(|inst| inst.op.falls_through())
}

fn labels(f: &Function) -> Result<(), String> {
    let mut count = vec![0; f.labels as usize];
    for inst in &f.insts {
        if let Op::Label(label) = inst.op {
            count[label.0 as usize] += 1;
        }
    }
    for inst in &f.insts {
        for label in f.targets(&inst.op) {
            if count[label.0 as usize] != 1 {
                return Err(format!("{label:?} is not defined exactly once"));
            }
        }
    }
    Ok(())
}

/// Integers and floats live in different registers, so no instruction may confuse them.
fn operands(f: &Function, inst: &Inst) -> Result<(), &'static str> {
    if let Op::Binary { rhs: Operand::Imm(_), .. } | Op::Branch { rhs: Operand::Imm(_), .. } =
        inst.op
        && inst.width.is_float()
    {
        return Err("a floating operation has an immediate");
    }
    let mut op = inst.op;
    let mut is_right = true;
    op.visit(|reg, role| {
        if let Some(wanted) = wants_a_float(inst, *reg, role) {
            is_right &= f.regs[reg.index()].ty.is_float() == wanted;
        }
    });
    if is_right { Ok(()) } else { Err("a register is of the wrong kind") }
}

/// Whether `inst` needs a float or an integer in `reg`; `None` if either will do.
fn wants_a_float(inst: &Inst, reg: Reg, role: Role) -> Option<bool> {
    match (inst.op, role) {
        (Op::Unary { op: UnOp::Convert { from, .. }, .. }, Role::Use) => Some(from.is_float()),
        (Op::Unary { op: UnOp::Bits, .. }, Role::Use) => Some(!inst.width.is_float()),
        (Op::Binary { op: BinOp::Compare(_), .. }, Role::Def) => Some(false),
        (Op::Select { test, .. }, Role::Use) if reg == test => Some(false),
        // The registers of an address.
        (Op::Load { .. }, Role::Use) => Some(false),
        (Op::Store { src, .. }, _) if src != Operand::Reg(reg) => Some(false),
        // These only carry bits, which may have been stored as one kind and loaded as the other.
        (Op::Mov { .. } | Op::Store { .. } | Op::Undef(_), _) => None,
        _ => Some(inst.width.is_float()),
    }
}

fn order(before: Option<Op>, op: Op, after: Option<Op>) -> Result<(), &'static str> {
    match op {
        Op::Arg { .. }
            if !matches!(after, Some(Op::Arg { .. } | Op::Call { .. } | Op::Return(_))) =>
        {
            Err("an argument is cut off from its call")
        }
        Op::Param { .. } if !matches!(before, None | Some(Op::Param { .. } | Op::Call { .. })) => {
            Err("a parameter is taken too late")
        }
        _ => Ok(()),
    }
}

#[test]
fn planted_faults_are_caught() {
    let sound = crate::toolbox::base::sample::sample(
        "int g(int); int f(int a) { return a ? g(a + 1) : 2; }",
    );
    assert_eq!(verify(&sound), Ok(()));
    let planted = |is_victim: fn(Op) -> bool| {
        let mut f = sound.clone();
        f.insts.iter_mut().find(|inst| is_victim(inst.op)).unwrap().op = Op::Nop;
        verify(&f).unwrap_err()
    };
    assert!(planted(|op| matches!(op, Op::Imm { .. })).contains("read before it is written"));
    assert!(planted(|op| matches!(op, Op::Label(_))).contains("not defined"));
    assert!(planted(|op| matches!(op, Op::Call { .. })).contains("cut off"));
    assert!(planted(|op| matches!(op, Op::Return(_))).contains("off the end"));
}
