//! Inlining: puts a function's body in place of a call to it.
//!
//!     t.1 = call twice(a)         n = a
//!                                 t.1 = n + n
//!
//! That saves the call, but above all lets the other passes see the arguments, and spares the
//! caller's values from crossing a call.

use crate::{abi::*, ast::*, ir::*};

/// A body of this many instructions is always worth it, and one of `LONGER` inside a loop.
const SHORT: usize = 20;
const LONGER: usize = 60;
/// A static function that is called once disappears, so it may be this long.
const ONCE: usize = 300;
/// How many bytes a body may add to its caller's frame, which might recurse deeply.
const MOST_BYTES: u64 = 256;

pub fn inline(functions: &mut Vec<Function>, ast: &Ast) {
    let mut index_of = vec![None; ast.globals.len()];
    functions.iter().enumerate().for_each(|(index, f)| index_of[f.global.index()] = Some(index));
    let before = mentions(functions, ast);
    let mut sizes = vec![None; functions.len()];
    for caller in callees_first(functions, &index_of) {
        let f = std::mem::take(&mut functions[caller]);
        let body = |id: GlobalId, in_loop: bool| {
            let (index, global) = (index_of[id.index()]?, &ast.globals[id.index()]);
            let limit = match () {
                _ if global.is_static && before[id.index()] == 1 => ONCE,
                _ if in_loop => LONGER,
                _ => SHORT,
            };
            (sizes[index]? <= limit && ast.is_near(id) && !global.is_weak && !global.is_noinline)
                .then(|| &functions[index])
        };
        let f = expand(f, body);
        sizes[caller] = can_move(&f).then_some(f.insts.len());
        functions[caller] = f;
    }
    let after = mentions(functions, ast);
    functions.retain(|f| {
        after[f.global.index()] > 0
            || before[f.global.index()] == 0
            || !ast.globals[f.global.index()].is_static
            || ast.globals[f.global.index()].is_used
    });
}

fn mentioned(op: Op) -> Option<GlobalId> {
    match op {
        Op::Call { callee: Callee::Direct(id), .. } => Some(id),
        Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } => match addr.base {
            Base::Global(id) | Base::Got(id) => Some(id),
            _ => None,
        },
        _ => None,
    }
}

/// How often code or data names each global.
fn mentions(functions: &[Function], ast: &Ast) -> Vec<u32> {
    let mut counts = vec![0; ast.globals.len()];
    let in_code = functions.iter().flat_map(|f| &f.insts).filter_map(|inst| mentioned(inst.op));
    let in_data = ast.globals.iter().flat_map(|global| global.data.pointers.values().copied());
    in_code.chain(in_data).for_each(|id| counts[id.index()] += 1);
    counts
}

/// An order in which a function comes after those that it calls, recursion aside.
fn callees_first(functions: &[Function], index_of: &[Option<usize>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; functions.len()]);
    let mut work: Vec<(usize, bool)> =
        (0..functions.len()).rev().map(|index| (index, false)).collect();
    while let Some((index, is_done)) = work.pop() {
        if is_done {
            order.push(index);
        } else if !std::mem::replace(&mut seen[index], true) {
            work.push((index, true));
            work.extend(
                functions[index]
                    .insts
                    .iter()
                    .filter_map(|inst| Some((index_of[mentioned(inst.op)?.index()]?, false))),
            );
        }
    }
    order
}

/// Whether a body would work as well in another function's frame.
fn can_move(f: &Function) -> bool {
    !f.calls_setjmp
        && f.slots.iter().all(|slot| slot.argument.is_none())
        && f.slots.iter().map(|slot| slot.size).sum::<u64>() <= MOST_BYTES
        && !f.insts.iter().any(|inst| matches!(inst.op, Op::SetStack(_)))
}

fn expand<'a>(mut f: Function, body: impl Fn(GlobalId, bool) -> Option<&'a Function>) -> Function {
    if f.calls_setjmp {
        return f;
    }
    let in_loop = super::in_loops(&f);
    let (old, mut at) = (std::mem::take(&mut f.insts), 0);
    // However many calls there are, the function stays within a few times its size.
    let budget = 4 * old.len() + 2 * ONCE;
    f.insts.reserve(old.len());
    while let Some(&inst) = old.get(at) {
        at += 1;
        let callee = match inst.op {
            Op::Call { callee: Callee::Direct(id), .. } if f.insts.len() < budget => {
                body(id, in_loop[at - 1])
            }
            _ => None,
        };
        let Some(callee) = callee else {
            f.insts.push(inst);
            continue;
        };
        let first_arg = f
            .insts
            .iter()
            .rposition(|inst| !matches!(inst.op, Op::Arg { .. }))
            .map_or(0, |before| before + 1);
        let results = params(&old[at..]);
        if params(&callee.insts).iter().all(|param| sent(&f.insts[first_arg..], param).is_some()) {
            let args = f.insts.split_off(first_arg);
            splice(&mut f, callee, &args, results);
            at += results.len();
        } else {
            f.insts.push(inst);
        }
    }
    f
}

/// The run of PARAMs that `insts` starts with.
fn params(insts: &[Inst]) -> &[Inst] {
    &insts[..insts.iter().take_while(|inst| matches!(inst.op, Op::Param { .. })).count()]
}

/// What `senders` leave where `param` looks. Without a prototype the two sides may disagree.
fn sent(senders: &[Inst], param: &Inst) -> Option<Operand> {
    let Op::Param { place: wanted, .. } = param.op else { return None };
    senders
        .iter()
        .filter(|sender| {
            sender.width == param.width || !sender.width.is_float() && !param.width.is_float()
        })
        .find_map(|sender| match sender.op {
            Op::Arg { src, place } if place == wanted => Some(src),
            Op::Return(src) if result_place(sender.width) == wanted => src,
            _ => None,
        })
}

/// A plain copy in place of `param`.
fn handed_over(senders: &[Inst], param: &Inst) -> Option<Inst> {
    let dst = param.op.def()?;
    let op = match sent(senders, param) {
        Some(Operand::Reg(src)) => Op::Mov { dst, src },
        Some(Operand::Imm(value)) => Op::Imm { dst, value: value.into() },
        None => Op::Undef(dst),
    };
    Some(Inst { op, ..*param })
}

fn splice(f: &mut Function, callee: &Function, args: &[Inst], results: &[Inst]) {
    let (body, end) = (adopt(f, callee), f.new_label());
    let (params, mut returned) = (params(&body), Vec::new());
    f.insts.extend(params.iter().filter_map(|param| handed_over(args, param)));
    for &inst in &body[params.len()..] {
        match inst.op {
            Op::Arg { .. } => returned.push(inst),
            Op::Return(_) => {
                returned.push(inst);
                f.insts.extend(results.iter().filter_map(|result| handed_over(&returned, result)));
                f.insts.push(Inst { op: Op::Jump(end), ..inst });
                returned.clear();
            }
            _ => f.insts.extend(returned.drain(..).chain([inst])),
        }
    }
    f.insts.extend(body.last().map(|&last| Inst { op: Op::Label(end), ..last }));
}

/// Gives `f` its own copy of the callee's registers, slots, labels and switches, and returns the
/// callee's code in terms of those.
fn adopt(f: &mut Function, callee: &Function) -> Vec<Inst> {
    let (regs, slots, labels, switches) =
        (f.regs.len() as u32, f.slots.len() as u32, f.labels, f.switches.len() as u32);
    let mut copy = callee.clone();
    super::jumps::retarget(&mut copy, |label| Label(label.0 + labels));
    for inst in &mut copy.insts {
        inst.op.visit(|reg, _| reg.0 += regs);
        match &mut inst.op {
            Op::Label(label) => label.0 += labels,
            Op::Switch { table, .. } => *table += switches,
            Op::Lea { addr, .. } | Op::Load { addr, .. } | Op::Store { addr, .. } => {
                if let Base::Slot(slot) = &mut addr.base {
                    *slot += slots
                }
            }
            _ => {}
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
