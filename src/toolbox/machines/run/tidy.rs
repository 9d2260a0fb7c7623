//! Leaves the interpreter fewer instructions to fetch, and fewer registers to keep for each call.
//!
//!     IMM v7, 1
//!     ADD v8, v0, v7          ADD v2, v3, 1
//!     STORE [slot 0], v8      STORE [slot 0], v2
//!
//! Register 0 always holds zero, and the next ones hold the addresses of the slots.

use crate::arith::Width;
use crate::ir::{Address, Base, Function, Inst, Op, Operand, Reg};
use crate::names::EMPTY;
use crate::toolbox::ir::runs::leading_params;
use std::collections::VecDeque;

pub const ZERO: Reg = Reg(0);

/// A register that falls free waits behind this many others. So whoever looks a few instructions
/// back finds their operands unchanged.
const WAITING: usize = 6;

pub struct Tidied {
    pub insts: Vec<Inst>,
    /// For each register, whether each value in it is read just once, before any label.
    pub is_fleeting: Vec<bool>,
    /// What each of the function's own registers has become.
    pub numbers: Vec<Option<Reg>>,
}

pub fn slot_register(slot: usize) -> Reg {
    Reg(1 + slot as u32)
}

pub fn tidy(f: &Function) -> Tidied {
    let mut insts = f.insts.clone();
    insts.retain(|inst| !matches!(inst.op, Op::Nop | Op::Kill(_)));
    drop_idle_undefs(f, &mut insts);
    fold_constants(f, &mut insts);
    split_addresses(renumber(f, insts))
}

/// The optimiser puts an index into a load or a store. A quick operation has no room for it.
fn split_addresses(Tidied { insts: whole, mut is_fleeting, numbers }: Tidied) -> Tidied {
    let sum = Reg(is_fleeting.len() as u32);
    is_fleeting.push(true);
    let mut insts = Vec::with_capacity(whole.len());
    for mut inst in whole {
        if let Op::Load { addr, .. } | Op::Store { addr, .. } = &mut inst.op
            && addr.index.is_some()
        {
            let addr = std::mem::replace(addr, Address::of(Base::Reg(sum)));
            insts.push(Inst { op: Op::Lea { dst: sum, addr }, width: Width::I64, pos: inst.pos });
        }
        insts.push(inst);
    }
    Tidied { insts, is_fleeting, numbers }
}

/// In `int x = 1;` there is no need to make `x` unset first.
fn drop_idle_undefs(f: &Function, insts: &mut Vec<Inst>) {
    let mut undef_at = vec![None; f.regs.len()];
    let mut straight_from = 0;
    for at in 0..insts.len() {
        let op = insts[at].op;
        op.uses(|reg| undef_at[reg.index()] = None);
        if op.ends_block() {
            straight_from = at;
        } else if let Op::Undef(reg) = op {
            undef_at[reg.index()] = Some(at);
        } else if let Some(reg) = op.def()
            && let Some(undef) = undef_at[reg.index()].take()
            && undef >= straight_from
        {
            insts[undef].op = Op::Nop;
        }
    }
    insts.retain(|inst| inst.op != Op::Nop);
}

/// How often a register is written and read.
#[derive(Clone, Copy, Default)]
struct Count {
    writes: u32,
    reads: u32,
    /// Whether a read comes before the write, or a label lies between them.
    is_far: bool,
}

fn count(f: &Function, insts: &[Inst]) -> Vec<Count> {
    let mut counts = vec![Count::default(); f.regs.len()];
    let mut written_in = vec![None; f.regs.len()];
    let mut stretch = None;
    for inst in insts {
        if let Op::Label(label) = inst.op {
            stretch = Some(label);
        }
        inst.op.uses(|reg| {
            counts[reg.index()].reads += 1;
            counts[reg.index()].is_far |= written_in[reg.index()] != Some(stretch);
        });
        if let Some(reg) = inst.op.def() {
            counts[reg.index()].writes += 1;
            written_in[reg.index()] = Some(stretch);
        }
    }
    counts
}

/// Puts each small constant into the instructions that read it.
fn fold_constants(f: &Function, insts: &mut Vec<Inst>) {
    let counts = count(f, insts);
    let mut constants = vec![None; f.regs.len()];
    for inst in insts.iter_mut() {
        if let Op::Imm { dst, value } = inst.op
            && counts[dst.index()].writes == 1
            && f.regs[dst.index()].name == EMPTY
        {
            constants[dst.index()] = i32::try_from(value).ok();
        }
        if let Some(operand) = operand_mut(&mut inst.op)
            && let Operand::Reg(reg) = *operand
            && let Some(value) = constants[reg.index()]
        {
            *operand = Operand::Imm(value);
        }
    }
    let counts = count(f, insts);
    insts.retain(|inst| !matches!(inst.op, Op::Imm { dst, .. } if counts[dst.index()].reads == 0));
}

/// The one operand that may be a constant.
fn operand_mut(op: &mut Op) -> Option<&mut Operand> {
    match op {
        Op::Binary { rhs, .. } | Op::Branch { rhs, .. } => Some(rhs),
        Op::Store { src, .. } | Op::Arg { src, .. } | Op::Return(Some(src)) => Some(src),
        _ => None,
    }
}

/// Numbers the registers that are left. The fleeting ones take turns at a few numbers.
fn renumber(f: &Function, mut insts: Vec<Inst>) -> Tidied {
    let mut counts = count(f, &insts);
    let mut is_fleeting = vec![false; slot_register(f.slots.len()).index()];
    let mut numbers: Vec<Option<Reg>> = vec![None; f.regs.len()];
    let mut free = VecDeque::new();
    // A report shows the parameters, so they last as long as their call.
    for param in leading_params(&insts) {
        if let Some(reg) = param.op.def().filter(|reg| f.regs[reg.index()].name != EMPTY) {
            counts[reg.index()].is_far = true;
        }
    }
    for inst in &mut insts {
        inst.op.visit(|reg, _| {
            let Count { writes, reads, is_far } = counts[reg.index()];
            // `longjmp` comes back to where there is no label.
            let fleets = writes == 1 && reads == 1 && !is_far && !f.calls_setjmp;
            if let Some(number) = numbers[reg.index()] {
                if fleets {
                    free.push_back(number);
                }
                *reg = number;
                return;
            }
            let reused = if fleets && free.len() > WAITING { free.pop_front() } else { None };
            let number = reused.unwrap_or_else(|| {
                is_fleeting.push(fleets);
                Reg(is_fleeting.len() as u32 - 1)
            });
            numbers[reg.index()] = Some(number);
            *reg = number;
        });
    }
    Tidied { insts, is_fleeting, numbers }
}
