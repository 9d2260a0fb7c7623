//! Copies one function's code into another's, with plain moves in place of arguments and results.

use crate::abi::{Place, result_place};
use crate::arith::Width;
use crate::ir::{Address, Base, Function, Inst, Label, Op, Operand, Reg, Slot};
use crate::toolbox::ir::runs::{leading_params, trailing_args};
use crate::toolbox::opt::control::jumps::retarget;
use crate::types::Type;

/// What `senders` leave where `param` looks. Without a prototype the two sides may disagree.
pub fn sent(senders: &[Inst], param: &Inst) -> Option<Operand> {
    let Op::Param { place: wanted, .. } = param.op else { return None };
    for sender in senders {
        let (src, place) = match sender.op {
            Op::Arg { src, place } => (src, place),
            Op::Return(Some(src)) => (src, result_place(sender.width)),
            _ => continue,
        };
        let are_integers = !sender.width.is_float() && !param.width.is_float();
        if place == wanted && (are_integers || sender.width == param.width) {
            return Some(src);
        }
    }
    None
}

/// Where `args` have the original of a struct that the callee expects in `slot`, and its size.
/// The unnamed arguments of a variadic function have a slot too, but no size, and so no original.
fn original(args: &[Inst], slot: &Slot) -> Option<(Reg, u32)> {
    args.iter().find_map(|arg| match arg.op {
        Op::Arg { src: Operand::Reg(src), place: Place::Block { offset, size } } => {
            let is_same_size = u64::from(size).next_multiple_of(8) == slot.size;
            (slot.argument == Some(offset) && is_same_size).then_some((src, size))
        }
        _ => None,
    })
}

/// Whether `args` give the callee all that it takes.
pub fn fits(callee: &Function, args: &[Inst]) -> bool {
    let is_filled = |slot: &Slot| slot.argument.is_none() || original(args, slot).is_some();
    leading_params(&callee.insts).iter().all(|param| sent(args, param).is_some())
        && callee.slots.iter().all(is_filled)
}

/// Makes the copies of big structs that the call would have made, in the slots from `first` on.
fn copy_structs(f: &mut Function, first: usize, args: &[Inst]) {
    for index in first..f.slots.len() {
        let Some((src, size)) = original(args, &f.slots[index]) else { continue };
        f.slots[index].argument = None;
        let dst = f.new_reg(Type::SIZE);
        let addr = Address::of(Base::Slot(index as u32));
        for op in [Op::Lea { dst, addr }, Op::Copy { dst, src: Some(src), size }] {
            f.insts.push(Inst { op, width: Width::I64, pos: args[0].pos });
        }
    }
}

/// A plain copy in place of `param`.
pub fn handed_over(senders: &[Inst], param: &Inst) -> Option<Inst> {
    let dst = param.op.def()?;
    let op = match sent(senders, param) {
        Some(Operand::Reg(src)) => Op::Mov { dst, src },
        Some(Operand::Imm(value)) => Op::Imm { dst, value: value.into() },
        None => Op::Undef(dst),
    };
    Some(Inst { op, ..*param })
}

/// Replaces each of the `calls`, given by its index in rising order, with its body.
pub fn splice_all(f: &mut Function, calls: Vec<(usize, &Function)>) {
    if calls.is_empty() {
        return;
    }
    let added: usize = calls.iter().map(|(_, body)| body.insts.len()).sum();
    let old = std::mem::take(&mut f.insts);
    f.insts.reserve(old.len() + added);
    let mut copied = 0;
    for (at, body) in calls {
        let args = trailing_args(&old[..at]);
        let results = leading_params(&old[at + 1..]);
        f.insts.extend(&old[copied..at - args.len()]);
        splice(f, body, args, results);
        copied = at + 1 + results.len();
    }
    f.insts.extend(&old[copied..]);
}

/// Appends the callee's code to `f`, in place of the `args`, the call and its `results`.
fn splice(f: &mut Function, callee: &Function, args: &[Inst], results: &[Inst]) {
    let first_slot = f.slots.len();
    let body = adopt(f, callee);
    copy_structs(f, first_slot, args);
    let start = f.insts.len();
    let end = f.new_label();
    let params = leading_params(&body);
    // ARGs wait here until it is clear whether they belong to a CALL or to a RETURN.
    let mut waiting = Vec::new();
    f.insts.extend(params.iter().filter_map(|param| handed_over(args, param)));
    for &inst in &body[params.len()..] {
        match inst.op {
            Op::Arg { .. } => waiting.push(inst),
            Op::Return(_) => {
                waiting.push(inst);
                f.insts.extend(results.iter().filter_map(|result| handed_over(&waiting, result)));
                f.insts.push(Inst { op: Op::Jump(end), ..inst });
                waiting.clear();
            }
            _ => {
                f.insts.append(&mut waiting);
                f.insts.push(inst);
            }
        }
    }
    // The last return needs no jump, and if it is the only one, the caller's block goes on.
    let jumps_to_end = |inst: &Inst| matches!(inst.op, Op::Jump(label) if label == end);
    f.insts.pop_if(|last| jumps_to_end(last));
    if let Some(&last) = body.last()
        && f.insts[start..].iter().any(jumps_to_end)
    {
        f.insts.push(Inst { op: Op::Label(end), ..last });
    }
}

/// Gives `f` its own copy of the callee's registers, slots, labels and switches, and returns the
/// callee's code in terms of those.
fn adopt(f: &mut Function, callee: &Function) -> Vec<Inst> {
    let first_reg = f.regs.len() as u32;
    let first_slot = f.slots.len() as u32;
    let first_label = f.labels;
    let first_switch = f.switches.len() as u32;
    let mut copy = callee.clone();
    retarget(&mut copy, |label| Label(first_label + label.0));
    for inst in &mut copy.insts {
        inst.op.visit(|reg, _| reg.0 += first_reg);
        match &mut inst.op {
            Op::Label(label) => label.0 += first_label,
            Op::Switch { table, .. } => *table += first_switch,
            _ => {}
        }
        if let Some(addr) = inst.op.address_mut()
            && let Base::Slot(slot) = &mut addr.base
        {
            *slot += first_slot;
        }
    }
    f.regs.extend(copy.regs);
    // Which of the caller's scopes are open at the call is not known, but no other body's is.
    f.scopes.push(None);
    let scope = f.scopes.len() as u32;
    f.slots.extend(copy.slots.iter().map(|&slot| Slot { scope, ..slot }));
    f.switches.extend(copy.switches);
    f.labels += copy.labels;
    copy.insts
}
