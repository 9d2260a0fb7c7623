//! Promotion: moves into registers the slots whose address turns out not to be needed.
//!
//!     [&x] = 5                x = 5
//!     t.0 = [&x]              t.0 = x
//!
//! That is common after inlining a function that takes a pointer. Each member of a struct gets a
//! register of its own.

use crate::arith::{UnOp, Width};
use crate::ir::{Base, Function, Inst, Op, Operand, Reg};
use crate::names::FastMap;
use crate::toolbox::ir::runs::leading_params;
use crate::types::Type;

/// A slot that is used in more pieces than this would only crowd the registers.
const MOST_PIECES: usize = 16;
/// Liveness costs as much as values times blocks, so a huge function keeps the rest of its slots.
const MOST_SLOTS: usize = 500;

pub fn promote(f: &mut Function) {
    if f.slots.is_empty() {
        return;
    }
    let is_promoted = choose_slots(f);
    // The register for each slot and offset.
    let mut regs = FastMap::default();
    let mut declarations = Vec::new();
    for at in 0..f.insts.len() {
        let inst = f.insts[at];
        let Some(addr) = inst.op.address() else { continue };
        let Base::Slot(slot) = addr.base else { continue };
        if !is_promoted[slot as usize] {
            continue;
        }
        let reg = *regs.entry((slot, addr.offset)).or_insert_with(|| {
            let reg = f.new_reg(type_of(inst.width));
            f.regs[reg.index()].name = f.slots[slot as usize].name;
            declarations.push(Inst { op: Op::Undef(reg), ..inst });
            reg
        });
        f.insts[at] = in_register(inst, reg);
    }
    let entry = leading_params(&f.insts).len();
    f.insts.splice(entry..entry, declarations);
    for (slot, is_promoted) in f.slots.iter_mut().zip(is_promoted) {
        if is_promoted {
            slot.size = 0;
        }
    }
}

/// What a load or a store becomes when `reg` takes the place of the memory.
fn in_register(inst: Inst, reg: Reg) -> Inst {
    let op = match inst.op {
        Op::Load { dst, signed, .. } if inst.width < Width::I64 => {
            let extend = UnOp::Convert { from: inst.width, signed };
            return Inst { op: Op::Unary { op: extend, dst, src: reg }, width: Width::I64, ..inst };
        }
        Op::Load { dst, .. } => Op::Mov { dst, src: reg },
        Op::Store { src: Operand::Reg(src), .. } => Op::Mov { dst: reg, src },
        Op::Store { src: Operand::Imm(value), .. } => Op::Imm { dst: reg, value: value.into() },
        other => other,
    };
    Inst { op, ..inst }
}

/// The part of a slot that one load or store covers.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    offset: i32,
    width: Width,
}

impl Piece {
    fn end(self) -> i32 {
        self.offset + self.width.bytes() as i32
    }

    fn overlaps(self, other: Piece) -> bool {
        self.offset < other.end() && other.offset < self.end()
    }
}

/// For each slot, whether it is only loaded and stored, in a few pieces that keep apart.
fn choose_slots(f: &Function) -> Vec<bool> {
    let mut is_promoted: Vec<bool> = f.slots.iter().map(|slot| slot.argument.is_none()).collect();
    let mut pieces = vec![Vec::new(); f.slots.len()];
    for inst in &f.insts {
        let Some(addr) = inst.op.address() else { continue };
        let Base::Slot(slot) = addr.base else { continue };
        let slot = slot as usize;
        let is_plain =
            matches!(inst.op, Op::Load { volatile: false, .. } | Op::Store { volatile: false, .. });
        let piece = Piece { offset: addr.offset, width: inst.width };
        is_promoted[slot] = is_promoted[slot]
            && is_plain
            && addr.index.is_none()
            && admit(&mut pieces[slot], piece);
    }

    let mut count = 0;
    for slot in 0..f.slots.len() {
        if is_promoted[slot] && !pieces[slot].is_empty() {
            count += 1;
            is_promoted[slot] = count <= MOST_SLOTS;
        }
    }
    is_promoted
}

/// Makes `piece` one of a slot's `pieces`, if it can be.
fn admit(pieces: &mut Vec<Piece>, piece: Piece) -> bool {
    if pieces.contains(&piece) {
        return true;
    }
    if pieces.len() == MOST_PIECES || pieces.iter().any(|other| other.overlaps(piece)) {
        return false;
    }
    pieces.push(piece);
    true
}

fn type_of(width: Width) -> Type {
    match width {
        Width::I8 => Type::CHAR,
        Width::I16 => Type::SHORT,
        Width::I32 => Type::INT,
        Width::I64 => Type::LONG,
        Width::F32 => Type::FLOAT,
        Width::F64 => Type::DOUBLE,
        Width::F80 => Type::LONG_DOUBLE,
    }
}

#[test]
fn only_so_many_slots_are_promoted() {
    let body = "{ struct { int a; } s; s.a = 1; }".repeat(MOST_SLOTS + 7);
    let mut f = crate::toolbox::base::sample::sample(&format!("void f(void) {{ {body} }}"));
    super::walk::apply(&mut f, &[super::select::select], false);
    super::dead::remove(&mut f);
    promote(&mut f);
    assert_eq!(f.slots.iter().filter(|slot| slot.size > 0).count(), 7);
}
