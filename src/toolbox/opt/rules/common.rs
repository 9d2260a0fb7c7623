//! Common subexpression elimination: reuses a result that is still at hand, loads included.
//!
//!     t.0 = a + b         t.0 = a + b
//!     t.1 = a + b         t.1 = t.0
//!     [p] = x             [p] = x
//!     t.2 = [p]           t.2 = x
//!
//! A constant's initialiser counts as a store that nothing can overwrite.

use super::versions::{UNSET, Version};
use super::walk::Walk;
use crate::arith::{BinOp, UnOp, Width};
use crate::globals::State;
use crate::ir::{Address, Base, Inst, Op, Operand, Reg};
use crate::toolbox::ir::alias::Access;
use crate::toolbox::ir::operands::Role;

/// Two computations with the same key have the same result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key {
    /// With versions in place of the registers that it reads, and its result left out.
    op: Op,
    width: Width,
    /// For a load, the version of memory. For others the last call, since keeping a value across
    /// a call costs more than most computations do.
    state: Version,
}

impl Key {
    fn access(self) -> Option<Access> {
        Some(Access { addr: self.op.address()?, size: self.width.bytes() })
    }
}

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
    // `i = i + 1` is as quick as a copy, needs no second register, and shows that `i` is a counter.
    if let Op::Binary { op: BinOp::Add | BinOp::Sub, lhs, rhs: Operand::Imm(_), .. } = inst.op
        && lhs == dst
    {
        return;
    }
    if let Some(value) = initial_value(walk, inst) {
        inst.op = Op::Imm { dst, value };
        return;
    }
    let state = match inst.op {
        Op::Load { volatile: false, .. } => walk.memory(),
        Op::Unary { .. } | Op::Binary { .. } | Op::Lea { .. } => walk.last_call(),
        _ => return,
    };
    let Some(op) = versioned(walk, inst.op) else { return };
    let key = Key { op, width: inst.width, state };
    let found = match op {
        Op::Load { .. } => earlier_load(walk, inst, key, dst),
        _ => at_hand(walk, key, dst),
    };
    match found {
        Some((copy, width)) if is_worth_keeping(walk, op, copy) => {
            inst.op = copy;
            inst.width = width;
            return;
        }
        // It is made again, but what is computed from it need not be.
        Some((Op::Mov { src, .. }, _)) => {
            walk.originals[walk.at] = walk.original(walk.version(src))
        }
        _ => {}
    }
    let holder = Holder { reg: dst, version: walk.at as Version, age: walk.age() };
    walk.computed.insert(key, holder);
}

/// The integer that `load` finds, if it reads a known place in a constant. A float is quicker to
/// load than to make.
fn initial_value(walk: &Walk, load: &Inst) -> Option<i64> {
    let Op::Load { addr, signed, volatile: false, .. } = load.op else { return None };
    let Address { base: Base::Global(id), index: None, offset } = addr else { return None };
    let ast = walk.file.ast;
    let global = &ast[id];
    let is_final = global.state == State::Defined && ast.is_near(id) && !global.is_weak;
    if !is_final || !ast.is_read_only(global) || load.width.is_float() {
        return None;
    }
    let start = usize::try_from(offset).ok()?;
    let end = start + load.width.bytes() as usize;
    // Only the linker knows the eight bytes of an address.
    let has_address = global.data.pointers.range(start.saturating_sub(7)..end).next().is_some();
    if has_address || end as u64 > ast.types.size(global.ty)? {
        return None;
    }
    let mut bytes = [0; 8];
    for (byte, at) in bytes.iter_mut().zip(start..end) {
        *byte = global.data.bytes.get(at).copied().unwrap_or(0);
    }
    Some(load.width.extend(i64::from_le_bytes(bytes), signed))
}

/// What one quick instruction can make again is not worth a register for long.
fn is_worth_keeping(walk: &Walk, computation: Op, copy: Op) -> bool {
    match computation {
        Op::Binary { op: BinOp::Add | BinOp::Sub, rhs: Operand::Imm(_), .. }
        | Op::Lea { addr: Address { index: None, .. }, .. } => {
            matches!(copy, Op::Mov { src, .. } if walk.is_recent(src))
        }
        _ => true,
    }
}

/// `op` with each register that it reads replaced by the version, and its result left out.
pub fn versioned(walk: &Walk, mut op: Op) -> Option<Op> {
    let name = |reg: Reg| walk.original(walk.version(reg));
    // `a + b` and `b + a` get one spelling, and so does a constant, whichever register holds it.
    if let Op::Binary { op, lhs, rhs, .. } = &mut op {
        if let Some(value) = walk.literal(*rhs)
            && let Ok(value) = i32::try_from(value)
        {
            *rhs = Operand::Imm(value);
        } else if let Operand::Reg(rhs) = rhs
            && op.commutes()
            && name(*lhs) > name(*rhs)
        {
            std::mem::swap(lhs, rhs);
        }
    }
    let mut is_known = true;
    op.visit(|reg, role| {
        reg.0 = if role == Role::Use { name(*reg) } else { 0 };
        is_known &= reg.0 != UNSET;
    });
    is_known.then_some(op)
}

/// A copy to `dst` from the register that still holds the result, if one does.
fn at_hand(walk: &Walk, key: Key, dst: Reg) -> Option<(Op, Width)> {
    let holder = walk.computed.get(&key)?;
    let src = holder.reg;
    if walk.version(src) != holder.version || walk.age() > holder.age + LIFETIME {
        return None;
    }
    Some((Op::Mov { dst, src }, walk.f.regs[src.index()].ty.width()))
}

/// What gives `dst` the value of `load`, if the stores since that was known cannot have changed it.
fn earlier_load(walk: &Walk, load: &Inst, key: Key, dst: Reg) -> Option<(Op, Width)> {
    let (found, known_at) = last_known(walk, key, dst)?;
    let loaded = Access::of(load)?;
    let mut memory = key.state;
    while memory != known_at {
        let (store, memory_before) = walk.store(memory)?;
        let stored = Access::of(&store)?;
        let is_apart = key.access()?.overlaps_by_offset(as_stored(walk, memory)?) == Some(false);
        if !is_apart && walk.aliases().may_share_object(stored.addr, loaded.addr) {
            return None;
        }
        memory = memory_before;
    }
    Some(found)
}

/// Goes back to a load or a store of the same address. Returns the value, and the version of memory
/// that had it. Mostly there is none, and the function is spared the analysis of its pointers.
fn last_known(walk: &Walk, mut key: Key, dst: Reg) -> Option<((Op, Width), Version)> {
    let Op::Load { signed, .. } = key.op else { return None };
    for _ in 0..PATIENCE {
        if let Some(found) = at_hand(walk, key, dst) {
            return Some((found, key.state));
        }
        let (store, memory_before) = walk.store(key.state)?;
        let Op::Store { src, volatile: false, .. } = store.op else { return None };
        if store.width == key.width && as_stored(walk, key.state) == key.access() {
            let is_overwritten = matches!(src, Operand::Reg(_)) && !walk.still_stands(key.state);
            let found = as_if_loaded(dst, src, key.width, signed);
            return (!is_overwritten).then_some((found, key.state));
        }
        key.state = memory_before;
    }
    None
}

/// The bytes of the store that made this version of memory, with versions in place of registers.
pub fn as_stored(walk: &Walk, memory: Version) -> Option<Access> {
    let mut op = walk.as_read(memory);
    op.uses_mut(|version| version.0 = walk.original(version.0));
    Access::of(&Inst { op, ..*walk.writer(memory)? })
}

/// Gives `dst` what it would get if `src` were stored and loaded again.
pub fn as_if_loaded(dst: Reg, src: Operand, width: Width, signed: bool) -> (Op, Width) {
    let extension = UnOp::Convert { from: width, signed };
    match src {
        Operand::Imm(value) => (Op::Imm { dst, value: extension.eval(value.into()) }, width),
        Operand::Reg(src) if width >= Width::I64 => (Op::Mov { dst, src }, width),
        Operand::Reg(src) => (Op::Unary { op: extension, dst, src }, Width::I64),
    }
}
