//! Checks that no two values that are live together have the same register.
//!
//! It shares nothing with the allocator: no blocks, no KILLs, no ranges. It finds liveness the
//! textbook way, one instruction at a time until nothing changes. Debug builds run it always.

use crate::{alloc_regs::Home, ir::*};
use std::collections::{BTreeSet, HashMap};

pub fn audit(f: &Function, homes: &[Home]) -> Result<(), String> {
    let register = |reg: &usize| homes[*reg].register();
    for (inst, live) in f.insts.iter().zip(live_after(f, homes)) {
        // A result takes its register even if it is never read.
        let needed: BTreeSet<usize> =
            live.into_iter().chain(inst.op.def().map(Reg::index)).collect();
        let mut owners = HashMap::new();
        for (reg, home) in needed.iter().filter_map(|reg| Some((reg, register(reg)?))) {
            if let Some(other) = owners.insert(home, reg) {
                return Err(format!("v{other} and v{reg} share {home:?} after {inst:?}"));
            }
        }
    }
    Ok(())
}

/// The values in registers that are live after each instruction. Each spilled one has its own slot.
fn live_after(f: &Function, homes: &[Home]) -> Vec<BTreeSet<usize>> {
    let label = |(at, inst): (usize, &Inst)| {
        if let Op::Label(label) = inst.op { Some((label, at)) } else { None }
    };
    let labels: HashMap<Label, usize> = f.insts.iter().enumerate().filter_map(label).collect();
    let (mut before, mut after) =
        (vec![BTreeSet::new(); f.insts.len() + 1], vec![BTreeSet::new(); f.insts.len()]);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (at, inst) in f.insts.iter().enumerate().rev() {
            let next = f
                .targets(&inst.op)
                .iter()
                .map(|label| labels[label])
                .chain(inst.op.falls_through().then_some(at + 1));
            after[at] = next.flat_map(|next| &before[next]).copied().collect();
            let mut live = after[at].clone();
            inst.op.def().map(|reg| live.remove(&reg.index()));
            inst.op.uses(|reg| live.extend(homes[reg.index()].register().map(|_| reg.index())));
            changed |= live != before[at];
            before[at] = live;
        }
    }
    after
}

#[test]
fn a_planted_clash_is_caught() {
    let mut f = crate::toolbox::base::sample::sample(
        "int f(int a, int b) { while (a < b) a += 2; return a; }",
    );
    let mut homes = crate::alloc_regs::alloc_regs(&mut f, 8).homes;
    assert_eq!(audit(&f, &homes), Ok(()));
    // The constant 2 comes after the last mention of b, but b is needed again round the loop.
    homes[2] = homes[1];
    assert!(audit(&f, &homes).unwrap_err().contains("v1 and v2 share"));
}

#[test]
fn the_allocator_says_which_rule_decided() {
    use crate::alloc_regs::{Reason::*, alloc_regs};
    let mut f = crate::toolbox::base::sample::sample(
        "int g(void); int f(int once, int often) { g(); return once + often * often; }",
    );
    assert_eq!(alloc_regs(&mut f.clone(), 8).reasons[..2], [Free, Free]);
    assert_eq!(alloc_regs(&mut f.clone(), 4).reasons[..2], [TooManyCalls, SavedAroundCalls]);
    assert_eq!(alloc_regs(&mut f, 0).reasons[..2], [AllTaken, AllTaken]);
}
