//! Common subexpression elimination: reuses a result that is still at hand, loads included.
//!
//!     t.0 = a + b         t.0 = a + b
//!     t.1 = a + b         t.1 = t.0
//!     [p] = x             [p] = x
//!     t.2 = [p]           t.2 = x

use super::versions::{UNSET, Version};
use super::walk::*;
use crate::toolbox::ir::operands::Role;
use crate::{arith::*, ir::*};

/// A computation, with versions in place of its registers, and the state of things that it assumes.
pub type Key = (Op, Width, Version);

/// The register that was given a result, with its version and the walk's age at that time.
pub struct Holder {
    reg: Reg,
    version: Version,
    age: usize,
}

/// For how many writes a result stays at hand. Keeping thousands alive would only spill them, and
/// liveness takes time for each of them in each block.
const LIFETIME: usize = 500;

/// How many stores a load looks back past.
const PATIENCE: usize = 8;

pub fn reuse(walk: &mut Walk, inst: &mut Inst) {
    let Some(dst) = inst.op.def() else { return };
    let Some(key) = versioned(walk, inst.op) else { return };
    // Keeping a value across a call costs more than most computations do.
    let (state, found) = match key {
        Op::Load { volatile: false, .. } => {
            (walk.memory(), earlier_load(walk, key, inst.width, dst))
        }
        Op::Unary { .. } | Op::Binary { .. } | Op::Lea { .. } => {
            (walk.last_call(), at_hand(walk, (key, inst.width, walk.last_call()), dst))
        }
        _ => return,
    };
    // What one quick instruction can make again is not worth a register for long.
    let is_cheap = matches!(
        key,
        Op::Binary { op: BinOp::Add | BinOp::Sub, rhs: Operand::Imm(_), .. }
            | Op::Lea { addr: Address { index: None, .. }, .. }
    );
    match found
        .filter(|found| !is_cheap || matches!(found.0, Op::Mov { src, .. } if walk.is_recent(src)))
    {
        Some((op, width)) => (inst.op, inst.width) = (op, width),
        None => {
            let holder = Holder { reg: dst, version: walk.at as Version, age: walk.age() };
            walk.computed.insert((key, inst.width, state), holder);
        }
    }
}

/// `op` with each register that it reads replaced by the version, and its result left out.
fn versioned(walk: &Walk, mut op: Op) -> Option<Op> {
    let mut is_known = true;
    if let Op::Binary { op, lhs, rhs, .. } = &mut op {
        match (walk.literal(*rhs).and_then(|value| i32::try_from(value).ok()), &mut *rhs) {
            (Some(value), _) => *rhs = Operand::Imm(value),
            (_, Operand::Reg(rhs)) if op.commutes() && walk.version(*lhs) > walk.version(*rhs) => {
                std::mem::swap(lhs, rhs)
            }
            _ => {}
        }
    }
    op.visit(|reg, role| {
        reg.0 = if role == Role::Use { walk.version(*reg) } else { 0 };
        is_known &= reg.0 != UNSET;
    });
    is_known.then_some(op)
}

fn at_hand(walk: &Walk, key: Key, dst: Reg) -> Option<(Op, Width)> {
    let &Holder { reg: src, version, age } = walk.computed.get(&key)?;
    if walk.version(src) != version || walk.age() > age + LIFETIME {
        return None;
    }
    Some((Op::Mov { dst, src }, walk.f.regs[src.index()].ty.width()))
}

/// Goes back through the stores that cannot have touched the address, to a load or a store of it.
fn earlier_load(walk: &Walk, key: Op, width: Width, dst: Reg) -> Option<(Op, Width)> {
    let Op::Load { addr: wanted, signed, .. } = key else { return None };
    let mut memory = walk.memory();
    for _ in 0..PATIENCE {
        if let Some(found) = at_hand(walk, (key, width, memory), dst) {
            return Some(found);
        }
        let (store, before) = walk.store(memory)?;
        let (Op::Store { src, volatile: false, .. }, Op::Store { addr, .. }) =
            (store.op, walk.as_read(memory))
        else {
            return None;
        };
        if addr == wanted && store.width == width {
            let extension = UnOp::Convert { from: width, signed };
            return match src {
                Operand::Imm(value) => {
                    Some((Op::Imm { dst, value: extension.eval(value.into()) }, width))
                }
                _ if !walk.still_stands(memory) => None,
                Operand::Reg(src) if width >= Width::I64 => Some((Op::Mov { dst, src }, width)),
                Operand::Reg(src) => Some((Op::Unary { op: extension, dst, src }, Width::I64)),
            };
        }
        if may_overlap((addr, store.width), (wanted, width)) {
            return None;
        }
        memory = before;
    }
    None
}

/// Only addresses are compared, never types, so programs that break C's aliasing rules still work.
fn may_overlap((a, a_width): (Address, Width), (b, b_width): (Address, Width)) -> bool {
    let distance = i64::from(b.offset) - i64::from(a.offset);
    match (a.base, b.base) {
        _ if (a.base, a.index) == (b.base, b.index) => {
            -(b_width.bytes() as i64) < distance && distance < a_width.bytes() as i64
        }
        (Base::Got(_), _) | (_, Base::Got(_)) => false,
        (Base::Reg(_), _) | (_, Base::Reg(_)) => true,
        (a, b) => a == b,
    }
}
