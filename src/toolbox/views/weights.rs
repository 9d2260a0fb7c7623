//! The arithmetic by which minic's own allocator decided, in words.
//!
//!     weight 3.5 = 2 uses x 1 + 3 uses x 0.5
//!     a slot would cost 3.5, and saving it around calls only 2 moves x 0.5 = 1

use super::study::Study;
use super::verdict::{rivals, round};
use crate::alloc_regs::{RARELY, Reason, pool};
use crate::arith::Width;
use crate::flow::{Cfg, Lists};
use crate::frequency::frequencies;
use crate::ir::Function;
use crate::toolbox::base::message::counted;

/// A sum with more terms than this is left out.
const MOST_TERMS: usize = 4;

/// For each register, how often each read or write of it is expected to run.
pub fn uses(f: &Function) -> Lists<f32> {
    let cfg = Cfg::new(f);
    let mut pairs = Vec::new();
    for (block, frequency) in frequencies(f, &cfg).into_iter().enumerate() {
        if cfg.is_reachable(block) {
            for mut op in f.insts[cfg.insts(block)].iter().map(|inst| inst.op) {
                op.visit(|reg, _| pairs.push((reg.index(), frequency)));
            }
        }
    }
    Lists::group(f.regs.len(), &pairs)
}

/// What decided when the value could choose.
fn claim(study: &Study, reg: usize) -> String {
    let weight = round(study.allocation.weights[reg]);
    let life = if study.allocation.is_short_lived(reg) { "short-lived, " } else { "" };
    format!("{life}weight {weight}")
}

/// The claim of a `rival`, which chose before `reg`, and why that came first if it is no heavier.
pub fn better_claim(study: &Study, rival: usize, reg: usize) -> String {
    let all = &study.allocation;
    let claim = claim(study, rival);
    if all.weights[rival] > all.weights[reg] {
        claim
    } else if all.is_short_lived(rival) != all.is_short_lived(reg) {
        format!("{claim}: the short-lived choose first")
    } else {
        format!("{claim}: a tie, and it comes first")
    }
}

/// The claim, with the sum that its weight is.
pub fn worked_claim(study: &Study, reg: usize) -> String {
    let mut uses = study.uses[reg].to_vec();
    uses.sort_by(|first, second| second.total_cmp(first));
    let term = |equal: &[f32]| format!("{} x {}", counted(equal.len(), "use"), round(equal[0]));
    let terms: Vec<String> = uses.chunk_by(|first, second| first == second).map(term).collect();
    let claim = claim(study, reg);
    if terms.len() > MOST_TERMS { claim } else { format!("{claim} = {}", terms.join(" + ")) }
}

/// For a value that crosses calls in no register that survives them: the two costs.
pub fn costs(study: &Study, reg: usize) -> String {
    let all = &study.allocation;
    let slot = round(all.weights[reg]);
    let calls = all.calls_crossed(reg);
    let saving = format!("2 moves x {} = {}", round(calls), round(2.0 * calls));
    if all.reasons[reg] == Reason::SavedAroundCalls {
        format!("a slot would cost {slot}, and saving it around calls only {saving}")
    } else {
        format!("a slot costs {slot}, and saving it around calls no less: {saving}")
    }
}

/// Why such a value passed over a register that does survive calls, if one was free.
pub fn passed_over(study: &Study, reg: usize) -> Option<String> {
    let lost = rivals(study, reg);
    let pool = pool(study.f.regs[reg].ty.width()).iter().take(study.allocator.registers);
    let mut safe = pool.filter(|register| register.survives_calls());
    let free = safe.find(|&&register| lost.iter().all(|&(taken, _)| taken != register))?;
    Some(format!("{} is not worth a push for under {RARELY} calls", free.name(Width::I64)))
}
