//! Tail recursion: a function that ends by calling itself jumps back to its start instead.
//!
//!                                     total = 1
//!     if n <= 1 return 1              L: if n <= 1 return total * 1
//!     t.0 = n - 1                     t.0 = n - 1
//!     t.1 = call factorial(t.0)       total = total * n
//!     return n * t.1                  n = t.0;  goto L
//!
//! One sum or product may still wait for the result. Integers wrap, so the order does not matter,
//! and the waiting operands can be gathered on the way down.

use super::inline::is_allowed;
use super::splice::{fits, handed_over};
use crate::arith::{BinOp, UnOp, Width};
use crate::ast::Ast;
use crate::ir::{Callee, Function, Inst, Label, Op, Operand, Reg};
use crate::toolbox::ir::runs::{leading_params, trailing_args};
use crate::toolbox::opt::survey::{label_places, reads_in};
use crate::types::Type;

/// How many instructions may lie between a call and its return.
const REACH: usize = 12;

/// A call after which next to nothing is left to do.
struct Tail {
    at: usize,
    /// What comes after the call, but does not depend on it.
    meanwhile: Vec<Inst>,
    /// How the result is to be joined with which operand.
    waiting: Option<(BinOp, Operand)>,
}

/// Gathers the waiting operands.
#[derive(Clone, Copy)]
struct Total {
    op: BinOp,
    reg: Reg,
}

pub fn make_loop(f: &mut Function, ast: &Ast) {
    let calls = own_calls(f, ast);
    if calls.is_empty() {
        return;
    }
    let places = label_places(f);
    let mut tails: Vec<Tail> = calls.into_iter().filter_map(|at| tail(f, at, &places)).collect();
    // There is one total, so it is either a sum or a product.
    let op = tails.iter().find_map(|tail| tail.waiting).map(|(op, _)| op);
    tails.retain(|tail| tail.waiting.is_none_or(|(own, _)| Some(own) == op));
    if !tails.is_empty() {
        let total = op.map(|op| Total { op, reg: f.new_reg(Type::LONG) });
        rewrite(f, &tails, total);
    }
}

/// Where `f` calls itself. If it has anything in its frame, each call needs a frame of its own.
pub fn own_calls(f: &Function, ast: &Ast) -> Vec<usize> {
    let own = Callee::Direct(f.global);
    if !f.slots.is_empty() || !is_allowed(f.global, ast) {
        return Vec::new();
    }
    let mut calls = Vec::new();
    for (at, inst) in f.insts.iter().enumerate() {
        match inst.op {
            Op::SetStack(_) => return Vec::new(),
            Op::Call { callee, .. } if callee == own && fits(f, trailing_args(&f.insts[..at])) => {
                calls.push(at)
            }
            _ => {}
        }
    }
    calls
}

/// Follows the result of the call at `at` to a return.
fn tail(f: &Function, at: usize, places: &[usize]) -> Option<Tail> {
    let results = leading_params(&f.insts[at + 1..]);
    let mut result = results.first().and_then(|param| param.op.def());
    // Registers that the loop will not fill.
    let mut lost: Vec<Reg> = results.iter().filter_map(|param| param.op.def()).collect();
    let mut tail = Tail { at, meanwhile: Vec::new(), waiting: None };
    let mut next = at + 1 + results.len();
    for _ in 0..REACH {
        let inst = *f.insts.get(next)?;
        next += 1;
        let reads_lost: u32 = lost.iter().map(|&reg| reads_in(&[inst], reg)).sum();
        let is_whole = matches!(results, [param] if param.width == inst.width);
        match inst.op {
            Op::Nop | Op::Label(_) => {}
            Op::Jump(label) => next = places[label.0 as usize],
            Op::Return(None) if tail.waiting.is_none() => return Some(tail),
            Op::Return(Some(Operand::Reg(src))) if Some(src) == result && is_whole => {
                return Some(tail);
            }
            Op::Mov { dst, src } if Some(src) == result => {
                result = Some(dst);
                lost.push(dst);
            }
            Op::Binary { op: op @ (BinOp::Add | BinOp::Mul), dst, lhs, rhs }
                if reads_lost == 1
                    && is_whole
                    && !inst.width.is_float()
                    && tail.waiting.is_none() =>
            {
                tail.waiting = Some((op, other_operand(lhs, rhs, result?)?));
                result = Some(dst);
                lost.push(dst);
            }
            op if reads_lost == 0 && tail.waiting.is_none() && is_harmless(inst) => {
                op.def().filter(|dst| !lost.contains(dst))?;
                tail.meanwhile.push(inst);
            }
            _ => return None,
        }
    }
    None
}

fn other_operand(lhs: Reg, rhs: Operand, known: Reg) -> Option<Operand> {
    if lhs == known { Some(rhs) } else { (rhs == Operand::Reg(known)).then_some(Operand::Reg(lhs)) }
}

/// Whether it may as well run before the call: it cannot trap, and does not look at memory.
fn is_harmless(inst: Inst) -> bool {
    use BinOp::{Div, Rem, UDiv, URem};
    match inst.op {
        _ if inst.width.is_float() => false,
        Op::Binary { op: Div | UDiv | Rem | URem, rhs, .. } => matches!(rhs, Operand::Imm(1..)),
        Op::Unary { op: UnOp::Convert { from, .. }, .. } => !from.is_float(),
        Op::Imm { .. } | Op::Mov { .. } | Op::Unary { .. } | Op::Binary { .. } => true,
        _ => false,
    }
}

fn rewrite(f: &mut Function, tails: &[Tail], total: Option<Total>) {
    // Its promise held for one call, and the next may be given the pointers the other way round.
    f.restricted.clear();
    let old = std::mem::take(&mut f.insts);
    let params = leading_params(&old);
    let start = f.new_label();
    f.insts.extend(params);
    if let Some(Total { op, reg }) = total {
        let neutral = Op::Imm { dst: reg, value: (op == BinOp::Mul).into() };
        f.insts.push(Inst { op: neutral, width: Width::I64, ..old[0] });
    }
    f.insts.push(Inst { op: Op::Label(start), ..old[0] });
    let mut copied = params.len();
    for tail in tails {
        let args = trailing_args(&old[..tail.at]);
        copy_code(f, &old[copied..tail.at - args.len()], total);
        go_round(f, tail, &old, total, start);
        // What followed the call stays, for other paths may join it. The jump passes it by.
        copied = tail.at + 1 + leading_params(&old[tail.at + 1..]).len();
    }
    copy_code(f, &old[copied..], total);
}

/// Each return takes the total in.
fn copy_code(f: &mut Function, code: &[Inst], total: Option<Total>) {
    for &inst in code {
        let (Op::Return(Some(rhs)), Some(Total { op, reg })) = (inst.op, total) else {
            f.insts.push(inst);
            continue;
        };
        let dst = f.new_reg(Type::LONG);
        f.insts.push(Inst { op: Op::Binary { op, dst, lhs: reg, rhs }, ..inst });
        f.insts.push(Inst { op: Op::Return(Some(Operand::Reg(dst))), ..inst });
    }
}

/// Writes what takes the place of the call.
fn go_round(f: &mut Function, tail: &Tail, old: &[Inst], total: Option<Total>, start: Label) {
    let call = old[tail.at];
    // An argument may be another parameter, so all are put aside before any is overwritten.
    let mut args = trailing_args(&old[..tail.at]).to_vec();
    for arg in &mut args {
        if let Op::Arg { src: Operand::Reg(src), .. } = &mut arg.op {
            let dst = f.new_reg(f.regs[src.index()].ty);
            f.insts.push(Inst { op: Op::Mov { dst, src: *src }, width: arg.width, pos: arg.pos });
            *src = dst;
        }
    }
    f.insts.extend(&tail.meanwhile);
    if let (Some((op, rhs)), Some(Total { reg, .. })) = (tail.waiting, total) {
        let gather = Op::Binary { op, dst: reg, lhs: reg, rhs };
        f.insts.push(Inst { op: gather, width: old[tail.at + 1].width, ..call });
    }
    f.insts.extend(leading_params(old).iter().filter_map(|param| handed_over(&args, param)));
    f.insts.push(Inst { op: Op::Jump(start), ..call });
}
