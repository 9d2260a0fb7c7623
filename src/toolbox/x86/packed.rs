//! Arithmetic on all the lanes of an xmm register at once, with what every x86-64 has: SSE2.
//!
//! A lane holds the low bits of a value. Those are enough to add or multiply, whatever the width of
//! the operation. To compare or to shift right, the lane must hold all of it.

use crate::arith::Width::{self, F32, F64, I8, I16, I32, I64};
use crate::arith::{BinOp, Cond};
use crate::gen_x86::{AX, X0, X86};
use crate::machine::Mnemonic::*;
use crate::machine::{Loc, Mnemonic};

/// The instruction for an `op` of this `width`, if SSE2 has one.
pub fn mnemonic(op: BinOp, width: Width, lane: Width) -> Option<Mnemonic> {
    let is_whole = width.bytes() == lane.bytes();
    Some(match (op, width, lane) {
        (BinOp::Add, F32, I32) => Addps,
        (BinOp::Sub, F32, I32) => Subps,
        (BinOp::Mul, F32, I32) => Mulps,
        (BinOp::Div, F32, I32) => Divps,
        (BinOp::Add, F64, I64) => Addpd,
        (BinOp::Sub, F64, I64) => Subpd,
        (BinOp::Mul, F64, I64) => Mulpd,
        (BinOp::Div, F64, I64) => Divpd,
        _ if width.is_float() || width < lane => return None,
        (BinOp::Add, ..) => [Paddb, Paddw, Paddd, Paddq][lane as usize],
        (BinOp::Sub, ..) => [Psubb, Psubw, Psubd, Psubq][lane as usize],
        (BinOp::And, ..) => Pand,
        (BinOp::Or, ..) => Por,
        (BinOp::Xor, ..) => Pxor,
        (BinOp::Mul, _, I16) => Pmullw,
        (BinOp::Shl, _, I16) => Psllw,
        (BinOp::Shl, _, I32) => Pslld,
        (BinOp::Shl, _, I64) => Psllq,
        (BinOp::Shr, _, I32) if is_whole => Psrad,
        (BinOp::UShr, _, I32) if is_whole => Psrld,
        (BinOp::UShr, _, I64) if is_whole => Psrlq,
        _ => return None,
    })
}

pub fn apply(x86: &mut X86, mnemonic: Mnemonic, to: Loc, from: Loc) {
    x86.ins(mnemonic, I64, [to, from]);
}

/// Fills each lane of `to` with the low bits of `value`, by doubling them until the register is full.
pub fn spread(x86: &mut X86, to: Loc, value: Loc, lane: Width) {
    x86.mov(to, value);
    for &doubling in &[Punpcklbw, Punpcklwd, Punpckldq, Punpcklqdq][lane as usize..] {
        apply(x86, doubling, to, to);
    }
}

/// Loads an element for each lane. A narrower one is extended.
pub fn load(
    x86: &mut X86,
    to: Loc,
    memory: Loc,
    element: Width,
    signed: bool,
    lane: Width,
) -> Option<()> {
    match (element, lane) {
        _ if element.bytes() == lane.bytes() => apply(x86, Movups, to, memory),
        (I8, I16) => {
            apply(x86, Movq, to, memory);
            apply(x86, Punpcklbw, to, to);
            bring_down(x86, to, element, signed, lane);
        }
        (I8 | I16, I32) => {
            if element == I8 {
                x86.ins(Movss, F32, [to, memory]);
                apply(x86, Punpcklbw, to, to);
            } else {
                apply(x86, Movq, to, memory);
            }
            // Doubling has put a copy of each element at the top of its lane.
            apply(x86, Punpcklwd, to, to);
            bring_down(x86, to, element, signed, lane);
        }
        (I32, I64) => {
            apply(x86, Movq, to, memory);
            apply(x86, Pxor, X0, X0);
            if signed {
                apply(x86, Pcmpgtd, X0, to);
            }
            apply(x86, Punpckldq, to, X0);
        }
        _ => return None,
    }
    Some(())
}

/// Stores an element from each lane. Packing saturates, so it is given only values that fit.
pub fn store(x86: &mut X86, memory: Loc, from: Loc, element: Width, lane: Width) -> Option<()> {
    match (element, lane) {
        _ if element.bytes() == lane.bytes() => apply(x86, Movups, memory, from),
        (I8, I16) => {
            x86.mov(X0, from);
            extend(x86, X0, element, true, lane);
            apply(x86, Packsswb, X0, X0);
            apply(x86, Movq, memory, X0);
        }
        (I8 | I16, I32) => {
            x86.mov(X0, from);
            extend(x86, X0, element, true, lane);
            apply(x86, Packssdw, X0, X0);
            if element == I8 {
                apply(x86, Packsswb, X0, X0);
                x86.ins(Movss, F32, [memory, X0]);
            } else {
                apply(x86, Movq, memory, X0);
            }
        }
        _ => return None,
    }
    Some(())
}

/// Extends the low `part` of each lane to all its 16 or 32 bits.
pub fn extend(x86: &mut X86, lanes: Loc, part: Width, signed: bool, lane: Width) {
    let shift = if lane == I16 { Psllw } else { Pslld };
    apply(x86, shift, lanes, Loc::Imm((lane.bits() - part.bits()).into()));
    bring_down(x86, lanes, part, signed, lane);
}

fn bring_down(x86: &mut X86, lanes: Loc, part: Width, signed: bool, lane: Width) {
    apply(x86, shift_right(signed, lane), lanes, Loc::Imm((lane.bits() - part.bits()).into()));
}

/// For lanes of 16 or 32 bits.
pub fn shift_right(signed: bool, lane: Width) -> Mnemonic {
    match (signed, lane) {
        (true, I16) => Psraw,
        (false, I16) => Psrlw,
        (true, _) => Psrad,
        (false, _) => Psrld,
    }
}

/// `then = mask ? then : otherwise`, bit by bit.
pub fn select(x86: &mut X86, mask: Loc, then: Loc, otherwise: Loc) {
    apply(x86, Pxor, then, otherwise);
    apply(x86, Pand, then, mask);
    apply(x86, Pxor, then, otherwise);
}

/// Combines the lanes of `parts` into rax, by folding the upper half on the lower.
pub fn gather(x86: &mut X86, combine: Mnemonic, parts: Loc, lane: Width) {
    for half in [I64, I32, I16, I8].into_iter().filter(|&half| half >= lane) {
        x86.mov(X0, parts);
        apply(x86, Psrldq, X0, Loc::Imm(half.bytes() as i64));
        apply(x86, combine, parts, X0);
    }
    x86.mov(AX, parts);
}

/// `to *= by` in lanes of 32 bits. SSE2 multiplies only the even ones, into 64 bits each.
pub fn multiply(x86: &mut X86, to: Loc, by: Loc, spare: Loc) {
    let half = Loc::Imm(32);
    for (odd, all) in [(X0, to), (spare, by)] {
        x86.mov(odd, all);
        apply(x86, Psrlq, odd, half);
    }
    apply(x86, Pmuludq, X0, spare);
    apply(x86, Psllq, X0, half);
    apply(x86, Pmuludq, to, by);
    apply(x86, Psllq, to, half);
    apply(x86, Psrlq, to, half);
    apply(x86, Por, to, X0);
}

/// Sets each lane of `to` to all ones or to zeros, by a comparison with `with`. SSE2 has only `==`
/// and `>`, so this returns whether the ones stand for `to cond with`, or for its opposite.
pub fn compare(x86: &mut X86, cond: Cond, to: Loc, with: Loc, lane: Width) -> Option<bool> {
    let (equal, greater) = if lane == I16 { (Pcmpeqw, Pcmpgtw) } else { (Pcmpeqd, Pcmpgtd) };
    match cond {
        Cond::Eq | Cond::Ne => apply(x86, equal, to, with),
        Cond::Gt | Cond::Le => apply(x86, greater, to, with),
        Cond::Lt | Cond::Ge => {
            x86.mov(X0, with);
            apply(x86, greater, X0, to);
            x86.mov(to, X0);
        }
        _ => return None,
    }
    Some(matches!(cond, Cond::Eq | Cond::Gt | Cond::Lt))
}

/// Turns what `compare` left into C's 1 or 0.
pub fn truth(x86: &mut X86, mask: Loc, ones_are_true: bool, lane: Width) {
    if !ones_are_true {
        apply(x86, Pcmpeqd, X0, X0);
        apply(x86, Pxor, mask, X0);
    }
    apply(x86, shift_right(false, lane), mask, Loc::Imm(i64::from(lane.bits()) - 1));
}
