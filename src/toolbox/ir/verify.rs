//! Checks the rules that every pass relies on and must keep. A debug build of minic, which is what
//! the tests run, calls it after each pass, so a fault is laid at the door of the pass that made it.

use super::{crossing::read_first, operands::Role};
use crate::{arith::*, flow::Cfg, ir::*, names::EMPTY};

pub fn verify(f: &Function) -> Result<(), String> {
    let ops: Vec<&Inst> = f.insts.iter().filter(|inst| inst.op != Op::Nop).collect();
    labels(f)?;
    for (at, inst) in ops.iter().enumerate() {
        let (before, after) =
            (at.checked_sub(1).map(|at| ops[at].op), ops.get(at + 1).map(|inst| inst.op));
        operands(f, inst)
            .and(order(before, inst.op, after))
            .map_err(|fault| format!("{fault}: {inst:?}"))?;
    }
    let cfg = Cfg::new(f);
    let last = cfg.blocks().end - 1;
    if cfg.is_reachable(last)
        && f.insts[cfg.insts(last)].last().is_none_or(|inst| inst.op.falls_through())
    {
        return Err("control runs off the end".into());
    }
    match read_first(f).iter().find(|reg| f.regs[reg.index()].name == EMPTY) {
        Some(reg) => Err(format!("the temporary {reg:?} may be read before it is written")),
        None => Ok(()),
    }
}

fn labels(f: &Function) -> Result<(), String> {
    let mut count = vec![0; f.labels as usize];
    for inst in &f.insts {
        if let Op::Label(label) = inst.op {
            count[label.0 as usize] += 1;
        }
    }
    match f
        .insts
        .iter()
        .flat_map(|inst| f.targets(&inst.op))
        .find(|label| count[label.0 as usize] != 1)
    {
        Some(label) => Err(format!("{label:?} is not defined exactly once")),
        None => Ok(()),
    }
}

/// Integers and floats live in different registers, so no instruction may confuse them.
fn operands(f: &Function, inst: &Inst) -> Result<(), &'static str> {
    let is_float = |reg: Reg| f.regs[reg.index()].ty.is_float();
    let (mut op, mut is_right) = (inst.op, true);
    op.visit(|reg, role| {
        is_right &= is_float(*reg)
            == match (inst.op, role) {
                (Op::Unary { op: UnOp::Convert { from, .. }, .. }, Role::Use) => from.is_float(),
                (Op::Binary { op: BinOp::Compare(_), .. }, Role::Def)
                | (Op::Load { .. }, Role::Use) => false,
                (Op::Store { src, .. }, _) if src != Operand::Reg(*reg) => false,
                // These only carry bits, which may have been stored as one kind and loaded as the other.
                (Op::Mov { .. } | Op::Store { .. } | Op::Undef(_), _) => is_float(*reg),
                _ => inst.width.is_float(),
            };
    });
    match inst.op {
        Op::Binary { rhs: Operand::Imm(_), .. } | Op::Branch { rhs: Operand::Imm(_), .. }
            if inst.width.is_float() =>
        {
            Err("a floating operation has an immediate")
        }
        _ if !is_right => Err("a register is of the wrong kind"),
        _ => Ok(()),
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
