//! Inlining: puts a function's body in place of a call to it.
//!
//!     t.1 = call twice(a)         n = a
//!                                 t.1 = n + n
//!
//! That saves the call, but above all lets the other passes see the arguments, and spares the
//! caller's values from crossing a call.

use super::base::base_cases;
use super::splice::{fits, sent, splice_all};
use super::tail::own_calls;
use super::weigh::weigh;
use crate::ast::{Ast, GlobalId};
use crate::flow::Cfg;
use crate::ir::{Base, Callee, Function, Inst, Op, Operand};
use crate::toolbox::base::host::parallel;
use crate::toolbox::ir::loops::LoopTree;
use crate::toolbox::ir::runs::trailing_args;
use crate::types::Type;

/// A body with this much work is always worth it, and one of `LONGER` inside a loop, or if the
/// program says `inline`, or if a call would pass structs.
const SHORT: usize = 14;
const LONGER: usize = 48;
/// If it says so, each branch that constant arguments decide allows this much more.
const FOR_EACH_DECIDED: usize = 24;
/// A static function that is called once disappears, so it may be this long.
const ONCE: usize = 200;
/// Nothing with more instructions is copied, whatever the program says.
const LONGEST: usize = 3000;
/// Unless it says `inline`, a body that is over this many times too long is not even weighed.
const MOST_SHRINKING: usize = 4;
/// How many bytes a body may add to its caller's frame, which might recurse deeply.
const MOST_BYTES: u64 = 256;
/// The same, with `inline` or structs. Such a body is often made of many smaller ones, whose
/// slots are yet to move to registers.
const MORE_BYTES: u64 = 2048;
/// However many calls it has, a function stays within about this many times its size.
const MOST_GROWTH: usize = 4;
/// How often a recursive function may be copied into itself, and how long that may make it.
const MOST_UNFOLDINGS: usize = 2;
const LONGEST_UNFOLDED: usize = 120;
/// A longer one does so much in each call that its leaves cost little.
const LONGEST_RECURSIVE: usize = 300;

pub fn inline(functions: &mut Vec<Function>, ast: &Ast) {
    for f in functions.iter_mut().filter(|f| !f.calls_setjmp) {
        inline_into_itself(f, ast);
    }
    let mut index_of = vec![None; ast.globals.len()];
    for (index, f) in functions.iter().enumerate() {
        index_of[f.global.index()] = Some(index);
    }
    let mentions_before = count_mentions(functions, ast);
    // A function is offered to its callers only when its own calls have been dealt with.
    let mut offers: Vec<Option<Offer>> = vec![None; functions.len()];
    let mut others = Vec::new();
    for caller in callees_first(functions, &index_of) {
        let mut f = std::mem::take(&mut functions[caller]);
        let mentions = mentions_before[f.global.index()];
        if limit_of(&f, ast, mentions).is_none() {
            others.push((caller, f));
            continue;
        }
        inline_into(&mut f, functions, &offers, &index_of);
        offers[caller] = Offer::of(&f, ast, mentions);
        functions[caller] = f;
    }
    // Nothing waits for those that cannot be offered, so the cores may share them.
    let inline_into_all = |batch: Vec<&mut (usize, Function)>| {
        for (_, f) in batch {
            inline_into(f, functions, &offers, &index_of);
        }
    };
    parallel::in_batches(others.iter_mut().collect(), parallel::threads(), inline_into_all);
    for (index, f) in others {
        functions[index] = f;
    }

    let mentions_after = count_mentions(functions, ast);
    functions.retain(|f| {
        let id = f.global.index();
        let is_private = ast.globals[id].is_static && !ast.globals[id].is_used;
        let has_lost_its_callers = mentions_before[id] > 0 && mentions_after[id] == 0;
        !(is_private && has_lost_its_callers)
    });
}

/// In a tree of calls most are leaves, which do nothing but return. With a copy of itself inside,
/// each call does several levels. The calls that are left get a copy of the base cases alone.
fn inline_into_itself(f: &mut Function, ast: &Ast) {
    if f.insts.len() > LONGEST_RECURSIVE || own_calls(f, ast).is_empty() {
        return;
    }
    let original = f.clone();
    for _ in 0..MOST_UNFOLDINGS {
        let calls = own_calls(f, ast);
        if f.insts.len() + calls.len() * original.insts.len() <= LONGEST_UNFOLDED {
            splice_all(f, calls.into_iter().map(|at| (at, &original)).collect());
        }
    }
    let tests_for = |at: usize| Some((at, base_cases(&original, &f.insts[at..])?));
    let tests: Vec<_> = own_calls(f, ast).into_iter().filter_map(tests_for).collect();
    splice_all(f, tests.iter().map(|(at, body)| (*at, body)).collect());
}

fn inline_into(
    f: &mut Function,
    functions: &[Function],
    offers: &[Option<Offer>],
    index_of: &[Option<usize>],
) {
    let body_for = |callee: GlobalId, args: &[Inst]| {
        let index = index_of[callee.index()]?;
        let body = &functions[index];
        Some((body, offers[index]?.worth(body, args)?))
    };
    if !f.calls_setjmp {
        let chosen = choose(f, body_for);
        splice_all(f, chosen);
    }
}

/// Where a call is worth replacing.
#[derive(Clone, Copy, PartialEq)]
enum Worth {
    Anywhere,
    InALoop,
}

/// What is known of a function that may be inlined.
#[derive(Clone, Copy)]
struct Offer {
    /// With no argument known.
    work: usize,
    /// How much work is allowed outside a loop.
    limit: usize,
    is_declared_inline: bool,
}

impl Offer {
    fn of(f: &Function, ast: &Ast, mentions: u32) -> Option<Offer> {
        let limit = limit_of(f, ast, mentions)?;
        let work = weigh(f, |_| None).work;
        Some(Offer { work, limit, is_declared_inline: ast[f.global].is_inline })
    }

    fn worth(self, body: &Function, args: &[Inst]) -> Option<Worth> {
        let work = self.work_given(body, args);
        if work <= self.limit {
            return Some(Worth::Anywhere);
        }
        (work <= LONGER).then_some(Worth::InALoop)
    }

    /// The work that is left with these arguments, less the allowance that they earn.
    fn work_given(self, body: &Function, args: &[Inst]) -> usize {
        let is_constant = |arg: &Inst| matches!(arg.op, Op::Arg { src: Operand::Imm(_), .. });
        let may_shrink_enough = self.is_declared_inline || self.work <= MOST_SHRINKING * self.limit;
        if self.work <= self.limit || !may_shrink_enough || !args.iter().any(is_constant) {
            return self.work;
        }
        let weight = weigh(body, |param| sent(args, param));
        let allowance = if self.is_declared_inline { FOR_EACH_DECIDED * weight.decided } else { 0 };
        weight.work.saturating_sub(allowance)
    }
}

/// How much work `f` may be to be inlined outside a loop; `None` if it is not even to be weighed.
fn limit_of(f: &Function, ast: &Ast, mentions: u32) -> Option<usize> {
    let global = &ast.globals[f.global.index()];
    let gains_much = global.is_inline || passes_structs(f, ast);
    let has_one_call = global.is_static && mentions == 1;
    let limit = if global.is_always_inline || has_one_call && global.is_inline {
        LONGEST
    } else if has_one_call {
        ONCE
    } else if gains_much {
        LONGER
    } else {
        SHORT
    };
    let longest = if global.is_inline || global.is_always_inline {
        LONGEST
    } else {
        LONGEST.min(MOST_SHRINKING * limit.max(LONGER))
    };
    let most_bytes = if gains_much { MORE_BYTES } else { MOST_BYTES };
    let may_move = f.insts.len() <= longest && is_allowed(f.global, ast) && can_move(f, most_bytes);
    may_move.then_some(limit)
}

/// Whether a call of `f` takes a struct to or from it.
fn passes_structs(f: &Function, ast: &Ast) -> bool {
    let is_struct = |ty: Type| ast.types.record(ty).is_some();
    let Some(signature) = ast.types.signature(ast[f.global].ty) else { return false };
    is_struct(ast.result_of(f.global)) || signature.params.iter().copied().any(is_struct)
}

/// Not if the program forbids it, nor if the linker or the loader may pick another definition.
pub fn is_allowed(id: GlobalId, ast: &Ast) -> bool {
    let global = &ast.globals[id.index()];
    ast.is_near(id) && !global.is_weak && !global.is_noinline
}

fn mentioned(op: Op) -> Option<GlobalId> {
    if let Op::Call { callee: Callee::Direct(id), .. } = op {
        return Some(id);
    }
    match op.address()?.base {
        Base::Global(id) | Base::Got(id) => Some(id),
        _ => None,
    }
}

/// How often code or data names each global.
fn count_mentions(functions: &[Function], ast: &Ast) -> Vec<u32> {
    let mut counts = vec![0; ast.globals.len()];
    for f in functions {
        for id in f.insts.iter().filter_map(|inst| mentioned(inst.op)) {
            counts[id.index()] += 1;
        }
    }
    for global in &ast.globals {
        for id in global.data.pointers.values() {
            counts[id.index()] += 1;
        }
    }
    counts
}

/// An order in which a function comes after those that it calls, recursion aside.
fn callees_first(functions: &[Function], index_of: &[Option<usize>]) -> Vec<usize> {
    enum Visit {
        Enter(usize),
        Leave(usize),
    }
    let mut order = Vec::new();
    let mut is_seen = vec![false; functions.len()];
    let mut work: Vec<Visit> = (0..functions.len()).rev().map(Visit::Enter).collect();
    while let Some(visit) = work.pop() {
        match visit {
            Visit::Enter(index) if is_seen[index] => {}
            Visit::Enter(index) => {
                is_seen[index] = true;
                work.push(Visit::Leave(index));
                for id in functions[index].insts.iter().filter_map(|inst| mentioned(inst.op)) {
                    if let Some(callee) = index_of[id.index()] {
                        work.push(Visit::Enter(callee));
                    }
                }
            }
            Visit::Leave(index) => order.push(index),
        }
    }
    order
}

/// Whether a body would work as well in another function's frame.
fn can_move(f: &Function, most_bytes: u64) -> bool {
    !f.calls_setjmp
        && f.slots.iter().map(|slot| slot.size).sum::<u64>() <= most_bytes
        && !f.insts.iter().any(|inst| matches!(inst.op, Op::SetStack(_)))
}

/// The index of each call to replace, with its body.
fn choose<'a>(
    f: &Function,
    body_for: impl Fn(GlobalId, &[Inst]) -> Option<(&'a Function, Worth)>,
) -> Vec<(usize, &'a Function)> {
    let mut room = (MOST_GROWTH - 1) * f.insts.len() + LONGEST;
    let mut in_loop = None;
    let mut chosen = Vec::new();
    for (at, inst) in f.insts.iter().enumerate() {
        let Op::Call { callee: Callee::Direct(callee), .. } = inst.op else { continue };
        let args = trailing_args(&f.insts[..at]);
        let Some((body, worth)) = body_for(callee, args) else { continue };
        // Finding the loops takes time, so it waits until the answer matters.
        let is_wanted = worth == Worth::Anywhere || in_loop.get_or_insert_with(|| in_loops(f))[at];
        if is_wanted && body.insts.len() <= room && fits(body, args) {
            room -= body.insts.len();
            chosen.push((at, body));
        }
    }
    chosen
}

/// Whether each instruction is in a loop.
fn in_loops(f: &Function) -> Vec<bool> {
    let cfg = Cfg::new(f);
    let tree = LoopTree::new(f, &cfg);
    let mut in_loop = vec![false; f.insts.len()];
    for block in cfg.blocks() {
        in_loop[cfg.insts(block)].fill(tree.innermost[block].is_some());
    }
    in_loop
}
