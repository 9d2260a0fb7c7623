//! `minic ir --ssa`: the function with each name written only once.
//!
//!     L0:                         L0:
//!                                 n₁ = φ(B0: n₀, B3: n₂)
//!     if n <= 9 goto L2           if n₁ <= 9 goto L2
//!     n = n / 2                   n₂ = n₁ / 2
//!     goto L0                     goto L0
//!
//! A φ-function picks by the block that control came from. All those of a block act at once.

mod form;

use super::flow::{name, too_tangled};
use super::placed::{self, Placed};
use crate::flow::Cfg;
use crate::ir::{Function, Inst, Op, Reg};
use crate::toolbox::ir::crossing::read_first;
use crate::toolbox::ir::crowd::crowd;
use crate::toolbox::ir::program::Program;
use crate::toolbox::ir::runs::{leading_params, trailing_args};
use crate::toolbox::ir::tac::{self, naming::Naming, print::Printer};
use form::{Phi, Ssa, into_ssa};

pub fn text(program: &Program, functions: &[&Function]) -> Result<String, String> {
    let mut parts = Vec::new();
    for f in functions {
        parts.push(placed::text(&lines(program, f)?));
    }
    Ok(tac::with_data(program, functions, parts))
}

pub fn lines(program: &Program, f: &Function) -> Result<Vec<Placed>, String> {
    listing(program, f).ok_or_else(|| too_tangled(program, f))
}

fn listing(program: &Program, f: &Function) -> Option<Vec<Placed>> {
    // C's parser limits the variables that are live at once. Nothing limits three-address code.
    let is_from_c = !program.ast.nodes.is_empty();
    if !is_from_c && !crowd(f, &Cfg::new(f)).is_empty() {
        return None;
    }
    let mut naming = Naming::new(program, f);
    let mut ssa = into_ssa(prepared(&Printer { program, f, naming: &naming }))?;
    if let Some(lab) = program.lab_of(f) {
        restore_arrays(&mut ssa, &lab.arrays);
    }
    for (&original, subscript) in ssa.originals.iter().zip(subscripts(&ssa)).skip(f.regs.len()) {
        naming.add_version(original, &subscript);
    }
    let printer = Printer { program, f: &ssa.f, naming: &naming };
    let head = printer.head().into_iter();
    let mut lines: Vec<Placed> = head.map(|(pos, text)| Placed::new(text, [pos])).collect();
    let mut code = printer.lines().into_iter().peekable();
    for block in ssa.cfg.blocks() {
        let insts = &ssa.f.insts[ssa.cfg.insts(block)];
        let end = ssa.cfg.insts(block).end;
        let mut own = vec![format!("# {}", name(block)).into()];
        let is_label = |at: usize| matches!(ssa.f.insts[at].op, Op::Label(_));
        while let Some((at, text)) = code.next_if(|&(at, _)| at < end && is_label(at)) {
            own.push(Placed::new(text, [ssa.f.insts[at].pos]));
        }
        for phi in &ssa.phis[block] {
            own.push(Placed::new(phi_text(&printer, phi), insts.first().map(|inst| inst.pos)));
        }
        while let Some((at, text)) = code.next_if(|&(at, _)| at < end) {
            own.push(Placed::new(text, [ssa.f.insts[at].pos]));
        }
        own.extend(results(&printer, insts).map(Placed::from));
        if ssa.cfg.is_reachable(block) {
            lines.extend(own);
        }
    }
    Some(lines)
}

/// The function without the UNDEFs that its listing leaves out, and with one at the entry for each
/// variable that may be read before any write.
fn prepared(printer: &Printer) -> Function {
    let mut f = printer.f.clone();
    let lines = printer.lines();
    for (at, inst) in f.insts.iter_mut().enumerate() {
        if matches!(inst.op, Op::Undef(_)) && lines.binary_search_by_key(&at, |it| it.0).is_err() {
            inst.op = Op::Nop;
        }
    }
    let undef = |reg: Reg| Inst { op: Op::Undef(reg), ..f.insts[0] };
    let undefs: Vec<Inst> = read_first(&f).into_iter().map(undef).collect();
    let entry = leading_params(&f.insts).len();
    f.insts.splice(entry..entry, undefs);
    f
}

/// The printer knows a lab's array by its register. That is written only once, so it can stay.
fn restore_arrays(ssa: &mut Ssa, arrays: &[Reg]) {
    for inst in &mut ssa.f.insts {
        inst.op.uses_mut(|reg| {
            let original = ssa.originals[reg.index()];
            if arrays.contains(&original) {
                *reg = original;
            }
        });
    }
}

/// For each version, its number in the order of the code; nothing if it is the only one.
fn subscripts(ssa: &Ssa) -> Vec<String> {
    let mut versions = vec![Vec::new(); ssa.originals.len()];
    for block in ssa.cfg.blocks().filter(|&block| ssa.cfg.is_reachable(block)) {
        let merged = ssa.phis[block].iter().map(|phi| phi.dst);
        let written = ssa.f.insts[ssa.cfg.insts(block)].iter().filter_map(|inst| inst.op.def());
        for version in merged.chain(written) {
            versions[ssa.originals[version.index()].index()].push(version);
        }
    }
    let mut subscripts = vec![String::new(); ssa.originals.len()];
    for siblings in versions.iter().filter(|siblings| siblings.len() > 1) {
        for (number, version) in siblings.iter().enumerate() {
            subscripts[version.index()] = number.to_string().bytes().map(lowered).collect();
        }
    }
    subscripts
}

/// No name in C or in three-address code has such a digit, so a version clashes with none.
fn lowered(digit: u8) -> char {
    ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'][usize::from(digit - b'0')]
}

fn phi_text(printer: &Printer, phi: &Phi) -> String {
    let mut sources = phi.sources.clone();
    sources.sort_by_key(|&(block, _)| block);
    let source = |&(block, reg): &(usize, Reg)| format!("{}: {}", name(block), printer.name(reg));
    let sources: Vec<String> = sources.iter().map(source).collect();
    format!("{} = φ({})", printer.name(phi.dst), sources.join(", "))
}

/// If a lab ends with this block, which versions its variables end with.
fn results(printer: &Printer, block: &[Inst]) -> Option<String> {
    let (last, rest) = block.split_last()?;
    if printer.program.lab_of(printer.f).is_none() || !matches!(last.op, Op::Return(_)) {
        return None;
    }
    let mut names = Vec::new();
    for inst in trailing_args(rest) {
        inst.op.uses(|reg| names.push(printer.name(reg)));
    }
    (!names.is_empty()).then(|| format!("# results: {}", names.join(", ")))
}
