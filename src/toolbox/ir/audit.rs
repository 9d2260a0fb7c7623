//! Checks that no two values that are live together have the same register.
//!
//! It shares nothing with the allocator: no blocks, no KILLs, no ranges. It finds liveness the
//! textbook way, one instruction at a time until nothing changes. Debug builds run it always.

use crate::alloc_regs::Home;
use crate::ir::{Function, Op};
use std::collections::{BTreeSet, HashMap};

pub fn audit(f: &Function, homes: &[Home]) -> Result<(), String> {
    for (inst, mut needed) in f.insts.iter().zip(live_after(f, homes)) {
        // A result takes its register even if it is never read.
        if let Some(result) = inst.op.def() {
            needed.insert(result.index());
        }
        let mut owners = HashMap::new();
        for reg in needed {
            let Some(home) = homes[reg].register() else { continue };
            if let Some(other) = owners.insert(home, reg) {
                return Err(format!("v{other} and v{reg} share {home:?} after {inst:?}"));
            }
        }
    }
    Ok(())
}

/// The values in registers that are live after each instruction. Each spilled one has its own slot.
fn live_after(f: &Function, homes: &[Home]) -> Vec<BTreeSet<usize>> {
    let mut places = HashMap::new();
    for (at, inst) in f.insts.iter().enumerate() {
        if let Op::Label(label) = inst.op {
            places.insert(label, at);
        }
    }
    let mut before = vec![BTreeSet::new(); f.insts.len() + 1];
    let mut after = vec![BTreeSet::new(); f.insts.len()];
    let mut changed = true;
    while changed {
        changed = false;
        for (at, inst) in f.insts.iter().enumerate().rev() {
            let mut live = BTreeSet::new();
            if inst.op.falls_through() {
                live.extend(&before[at + 1]);
            }
            for label in f.targets(&inst.op) {
                live.extend(&before[places[label]]);
            }
            after[at] = live.clone();
            if let Some(reg) = inst.op.def() {
                live.remove(&reg.index());
            }
            inst.op.uses(|reg| {
                if homes[reg.index()].register().is_some() {
                    live.insert(reg.index());
                }
            });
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
    use crate::alloc_regs::Reason::{AllTaken, Free, SavedAroundCalls, TooManyCalls};
    use crate::alloc_regs::alloc_regs;
    let mut f = crate::toolbox::base::sample::sample(
        "int g(void); int f(int once, int often) { g(); return once + often * often; }",
    );
    assert_eq!(alloc_regs(&mut f.clone(), 8).reasons[..2], [Free, Free]);
    assert_eq!(alloc_regs(&mut f.clone(), 4).reasons[..2], [TooManyCalls, SavedAroundCalls]);
    assert_eq!(alloc_regs(&mut f, 0).reasons[..2], [AllTaken, AllTaken]);
}
