//! Tail calls: a function whose last act is a call gives up its frame first, and jumps.
//!
//!     call g                  leave
//!     leave                   jmp g           g returns straight to our caller
//!     ret
//!
//! So functions that call each other in this way for ever need no more stack than a loop does.

use crate::abi::{Place, result_place};
use crate::alloc_regs::Allocation;
use crate::gen_x86::X86;
use crate::globals::Global;
use crate::ir::{Base, Callee, Function, Inst, Op, Operand};
use crate::machine::{Item, Loc, Mnemonic};
use crate::toolbox::opt::survey::label_places;

/// How many instructions after a call its return is looked for.
const REACH: usize = 16;

/// The indices of the tail calls of `f`, in order.
pub fn tail_calls(f: &Function, allocation: &Allocation, globals: &[Global]) -> Vec<usize> {
    if allocation.calls.is_empty() || f.calls_setjmp || f.insts.iter().any(exposes_frame) {
        return Vec::new();
    }
    let place_of_label = label_places(f);
    let calls = allocation.calls.iter().map(|call| call.at as usize);
    let is_primitive = |at: usize| match f.insts[at].op {
        Op::Call { callee: Callee::Direct(id), .. } => globals[id.index()].primitive().is_some(),
        _ => false,
    };
    calls.filter(|&at| is_tail_call(&f.insts, at, &place_of_label) && !is_primitive(at)).collect()
}

/// Whether a pointer into the frame may get out here. Then the frame has to stay.
fn exposes_frame(inst: &Inst) -> bool {
    match inst.op {
        Op::Lea { addr, .. } => matches!(addr.base, Base::Slot(_)),
        Op::GetStack(_) | Op::SetStack(_) => true,
        _ => false,
    }
}

/// Whether all that follows the call at `at` is to return its result as it is.
fn is_tail_call(insts: &[Inst], mut at: usize, place_of_label: &[usize]) -> bool {
    // Arguments on the stack would lie in the frame.
    if !matches!(insts[at].op, Op::Call { stack: 0, .. }) {
        return false;
    }
    let mut result = None;
    for _ in 0..REACH {
        at += 1;
        let Inst { op, width, .. } = insts[at];
        let is_usual = |place: Place| place == result_place(width) && place != Place::X87;
        match op {
            Op::Nop | Op::Label(_) => {}
            Op::Jump(label) => at = place_of_label[label.0 as usize],
            Op::Param { dst, place } if result.is_none() && is_usual(place) => {
                result = Some((Operand::Reg(dst), width));
            }
            Op::Return(value) => return value.map(|value| (value, width)) == result,
            _ => return false,
        }
    }
    false
}

/// Prints the tail call at `at`. Returns the index of the next instruction that can still run.
pub fn hand_over(x86: &mut X86, at: usize) -> usize {
    // No value outlasts such a call, so none is fetched back, and the `call` is the last line.
    x86.inst(&x86.f.insts[at]);
    if let Some(Item::Instruction(mut jump)) = x86.code.lines.pop().map(|line| line.item) {
        let is_direct = matches!(jump.operands[0], Some(Loc::Function(_)));
        jump.mnemonic = if is_direct { Mnemonic::TailJmp } else { Mnemonic::Jmp };
        x86.leave_by(jump);
    }
    let rest = &x86.f.insts[at..];
    at + rest.iter().take_while(|inst| !matches!(inst.op, Op::Label(_))).count()
}
