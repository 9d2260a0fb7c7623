//! Promotion: moves into registers the slots whose address turns out not to be needed.
//!
//!     [&x] = 5                x = 5
//!     t.0 = [&x]              t.0 = x
//!
//! That is common after inlining a function that takes a pointer. Each member of a struct gets a
//! register of its own.

use crate::{arith::*, ir::*, names::*, types::Type};

/// A slot that is used in more pieces than this would only crowd the registers.
const MOST_PIECES: usize = 8;
/// Liveness costs as much as values times blocks, so a huge function keeps the rest of its slots.
const MOST_SLOTS: usize = 500;

pub fn promote(f: &mut Function) {
    if f.slots.is_empty() {
        return;
    }
    let pieces = pieces_of_slots(f);
    let mut regs = FastMap::default();
    let mut unwritten = Vec::new();
    for at in 0..f.insts.len() {
        let Inst { op, width, pos } = f.insts[at];
        let (Op::Load { addr, .. } | Op::Store { addr, .. }) = op else { continue };
        let Base::Slot(slot) = addr.base else { continue };
        if pieces[slot as usize].is_none() {
            continue;
        }
        let reg = *regs.entry((slot, addr.offset)).or_insert_with(|| {
            f.regs.push(RegInfo { ty: type_of(width), name: f.slots[slot as usize].name });
            unwritten.push(Inst { op: Op::Undef(Reg(f.regs.len() as u32 - 1)), width, pos });
            Reg(f.regs.len() as u32 - 1)
        });
        (f.insts[at].op, f.insts[at].width) = match op {
            Op::Load { dst, signed, .. } if width < Width::I64 => {
                (Op::Unary { op: UnOp::Convert { from: width, signed }, dst, src: reg }, Width::I64)
            }
            Op::Load { dst, .. } => (Op::Mov { dst, src: reg }, width),
            Op::Store { src: Operand::Reg(src), .. } => (Op::Mov { dst: reg, src }, width),
            Op::Store { src: Operand::Imm(value), .. } => {
                (Op::Imm { dst: reg, value: value.into() }, width)
            }
            _ => continue,
        };
    }
    let body = f.insts.iter().take_while(|inst| matches!(inst.op, Op::Param { .. })).count();
    f.insts.splice(body..body, unwritten);
    f.slots
        .iter_mut()
        .zip(pieces)
        .filter(|(_, pieces)| pieces.is_some())
        .for_each(|(slot, _)| slot.size = 0);
}

/// For each slot, the offsets and widths at which it is used; `None` if it has to stay.
fn pieces_of_slots(f: &Function) -> Vec<Option<Vec<(i32, Width)>>> {
    let mut slots: Vec<_> =
        f.slots.iter().map(|slot| slot.argument.is_none().then(Vec::new)).collect();
    for inst in &f.insts {
        let (Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. }) = inst.op
        else {
            continue;
        };
        let Base::Slot(slot) = addr.base else { continue };
        let Some(pieces) = &mut slots[slot as usize] else { continue };
        let piece = (addr.offset, inst.width);
        let is_apart = |&(offset, width): &(i32, Width)| {
            offset + width.bytes() as i32 <= piece.0 || piece.0 + piece.1.bytes() as i32 <= offset
        };
        match inst.op {
            Op::Load { volatile: false, .. } | Op::Store { volatile: false, .. }
                if addr.index.is_none() && pieces.contains(&piece) => {}
            Op::Load { volatile: false, .. } | Op::Store { volatile: false, .. }
                if addr.index.is_none()
                    && pieces.len() < MOST_PIECES
                    && pieces.iter().all(is_apart) =>
            {
                pieces.push(piece)
            }
            _ => slots[slot as usize] = None,
        }
    }
    let movable =
        slots.iter_mut().filter(|pieces| pieces.as_ref().is_some_and(|all| !all.is_empty()));
    movable.skip(MOST_SLOTS).for_each(|pieces| *pieces = None);
    slots
}

fn type_of(width: Width) -> Type {
    [Type::CHAR, Type::SHORT, Type::INT, Type::LONG, Type::FLOAT, Type::DOUBLE, Type::LONG_DOUBLE]
        [width as usize]
}

#[test]
fn only_so_many_slots_are_promoted() {
    let body = "{ struct { int a; } s; s.a = 1; }".repeat(MOST_SLOTS + 7);
    let mut f = crate::toolbox::sample(&format!("void f(void) {{ {body} }}"));
    super::walk::apply(&mut f, &[super::select::select], false);
    super::dead::remove(&mut f);
    promote(&mut f);
    assert_eq!(f.slots.iter().filter(|slot| slot.size > 0).count(), 7);
}
