//! Facts about a function that several passes gather, and edits that several make.

use crate::flow::Cfg;
use crate::ir::{Function, Inst, Label, Op, Reg};
use crate::names::EMPTY;
use crate::toolbox::ir::dominators::Dominators;

/// Whether the compiler made `reg` up, so that it holds none of the program's variables.
pub fn is_temporary(f: &Function, reg: Reg) -> bool {
    f.regs[reg.index()].name == EMPTY
}

/// How often each register is read.
pub fn count_reads(f: &Function) -> Vec<u32> {
    let mut reads = vec![0; f.regs.len()];
    for inst in &f.insts {
        inst.op.uses(|reg| reads[reg.index()] += 1);
    }
    reads
}

/// How often `insts` read `reg`.
pub fn reads_in(insts: &[Inst], reg: Reg) -> u32 {
    let mut count = 0;
    for inst in insts {
        inst.op.uses(|used| {
            if used == reg {
                count += 1;
            }
        });
    }
    count
}

/// The register that was last named to take the place of `reg`, or else `reg` itself.
pub fn stand_in(renamed: &[(Reg, Reg)], reg: Reg) -> Reg {
    match renamed.iter().rfind(|&&(old, _)| old == reg) {
        Some(&(_, new)) => new,
        None => reg,
    }
}

/// Gives a `copy` of some code temporaries of its own, so that each is still written in one place.
/// `reads` counts the function's reads without the copy.
pub fn rename_temporaries(copy: &mut [Inst], f: &mut Function, reads: &[u32]) {
    let mut renamed: Vec<(Reg, Reg)> = Vec::new();
    for at in 0..copy.len() {
        let mut op = copy[at].op;
        op.uses_mut(|reg| *reg = stand_in(&renamed, *reg));
        if let Some(dst) = op.def_mut() {
            let is_read_only_here = reads[dst.index()] == reads_in(&copy[at + 1..], *dst);
            if is_temporary(f, *dst) && is_read_only_here {
                let own = f.new_reg(f.regs[dst.index()].ty);
                renamed.push((*dst, own));
            }
            *dst = stand_in(&renamed, *dst);
        }
        copy[at].op = op;
    }
}

/// For each register, whether one instruction gives it its value, and runs before every read.
///
/// A variable whose declaration is jumped over may be reached with no write on the way, and so
/// keep a value from an earlier round of a loop. Then the write does not dominate the read.
pub fn written_once(f: &Function, cfg: &Cfg, dominators: &Dominators) -> Vec<bool> {
    let subtrees = dominators.subtrees();
    let mut is_once = vec![true; f.regs.len()];
    let mut written_in = vec![None; f.regs.len()];
    for &block in &dominators.order {
        for inst in &f.insts[cfg.insts(block)] {
            inst.op.uses(|reg| {
                let writer = written_in[reg.index()];
                is_once[reg.index()] &= writer.is_some_and(|it| subtrees.dominates(it, block));
            });
            if let Some(reg) = inst.op.def() {
                is_once[reg.index()] &= written_in[reg.index()].is_none();
                written_in[reg.index()] = Some(block);
            }
        }
    }
    is_once
}

/// How many instructions jump to each label.
pub fn count_jumps(f: &Function) -> Vec<u32> {
    let mut jumps = vec![0; f.labels as usize];
    for inst in &f.insts {
        for label in f.targets(&inst.op) {
            jumps[label.0 as usize] += 1;
        }
    }
    jumps
}

/// A function that does not has no loop, and is spared the graph.
pub fn jumps_backwards(f: &Function) -> bool {
    let mut is_passed = vec![false; f.labels as usize];
    for inst in &f.insts {
        if let Op::Label(label) = inst.op {
            is_passed[label.0 as usize] = true;
        } else if f.targets(&inst.op).iter().any(|label| is_passed[label.0 as usize]) {
            return true;
        }
    }
    false
}

/// The index of each label's instruction.
pub fn label_places(f: &Function) -> Vec<usize> {
    let mut places = vec![0; f.labels as usize];
    for (at, inst) in f.insts.iter().enumerate() {
        if let Op::Label(Label(number)) = inst.op {
            places[number as usize] = at;
        }
    }
    places
}

/// Turns the code that no path leads to into NOPs. Returns how many of the rest jump to each label.
pub fn drop_unreachable(f: &mut Function) -> Vec<u32> {
    let places = label_places(f);
    let mut jumps = vec![0; f.labels as usize];
    let mut is_reached = vec![false; f.insts.len()];
    let mut starts = Vec::with_capacity(places.len() + 1);
    starts.push(0);
    while let Some(start) = starts.pop() {
        for (inst, is_reached) in f.insts[start..].iter().zip(&mut is_reached[start..]) {
            if std::mem::replace(is_reached, true) {
                break;
            }
            for label in f.targets(&inst.op) {
                jumps[label.0 as usize] += 1;
                starts.push(places[label.0 as usize]);
            }
            if !inst.op.falls_through() {
                break;
            }
        }
    }
    for (inst, is_reached) in f.insts.iter_mut().zip(is_reached) {
        if !is_reached {
            inst.op = Op::Nop;
        }
    }
    jumps
}

/// Puts each new instruction before the old one at its index. Those for one gap keep their order.
pub fn insert_all(insts: &mut Vec<Inst>, mut new: Vec<(usize, Inst)>) {
    new.sort_by_key(|&(before, _)| before);
    // From the end backwards, each stretch moves up by as many as go before it.
    let mut end = insts.len();
    insts.extend(new.iter().map(|&(_, inst)| inst));
    for (earlier, &(before, inst)) in new.iter().enumerate().rev() {
        insts.copy_within(before..end, before + earlier + 1);
        insts[before + earlier] = inst;
        end = before;
    }
}

#[test]
fn a_write_that_can_be_jumped_over_is_not_the_only_source() {
    let is_written_once = |body: &str| {
        let mut f = crate::toolbox::base::sample::sample(&format!("int f(int c) {{ {body} }}"));
        f.insts.retain(|inst| !matches!(inst.op, Op::Undef(_)));
        let cfg = Cfg::new(&f);
        let effort = &mut crate::toolbox::ir::effort::Effort::new(&f);
        let dominators = Dominators::new(&cfg, effort).unwrap();
        let x = f.insts.iter().find(|inst| matches!(inst.op, Op::Mov { .. })).unwrap().op.def();
        written_once(&f, &cfg, &dominators)[x.unwrap().index()]
    };
    assert!(is_written_once("int x = c; if (c) c++; return x;"));
    assert!(!is_written_once("int x = c; if (c) x++; return x;"));
    assert!(!is_written_once("if (c) goto on; int x = c; on: return x;"));
}
