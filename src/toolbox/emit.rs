//! The last two stages for one function, with what the toolbox adds around them.

use super::{audit::audit, canary, debug, listing, opt, opt::Pass, pipeline::Unit, unwind};
use crate::{alloc_regs::*, asm::Asm, asm::Section, gen_x86::*, ir::*};

pub struct Emitter<'a> {
    pub passes: &'a [&'a Pass],
    pub registers: usize,
    /// Present with `-g`.
    pub files: Option<debug::Files<'a>>,
    pub has_unwind_tables: bool,
    pub protect: canary::Protect,
    pub has_probes: bool,
    pub checks: super::landings::Checks,
    /// The source, with `-fverbose-asm`.
    pub quoted: Option<&'a Unit>,
}

impl Emitter<'_> {
    pub fn emit(&self, f: &mut Function, asm: &mut Asm) {
        let has_canary = self.protect.covers(f);
        if has_canary {
            canary::add_slot(f);
        }
        let mut is_first = true;
        let allocation = alloc_regs(f, self.registers);
        debug_assert_eq!(audit(f, &allocation.homes), Ok(()));
        let (start, mut line) = (asm.out.len(), (0, 0));
        if let Some(files) = &self.files {
            files.mark(
                asm.globals[f.global.index()].pos,
                &mut line,
                asm.section(Section::Code, f.global),
            );
        }
        let mut marks = listing::Marks::default();
        print(f, &allocation, self.passes, asm, |x86, at| {
            let inst = &f.insts[at];
            if has_canary && std::mem::take(&mut is_first) {
                canary::set(x86);
            }
            if self.quoted.is_some() {
                marks.note(f, at, x86);
            }
            if let Some(files) = &self.files
                && !matches!(inst.op, Op::Label(_) | Op::Undef(_))
            {
                files.mark(inst.pos, &mut line, x86.asm);
            }
            if has_canary && matches!(inst.op, Op::Return(_)) {
                canary::check(x86);
            }
        });
        let draft = self.quoted.map(|unit| (unit, asm.out[start..].to_vec()));
        opt::polish(&mut asm.out, start, self.passes);
        if let Some((unit, draft)) = draft {
            let text = asm.out.split_off(start);
            let owners = listing::follow(&draft, &marks.owners(&draft, start), &text);
            asm.out.extend(listing::with_source(unit, f, &text, &owners));
        }
        if self.has_probes {
            let text = asm.out.split_off(start);
            asm.out.extend(super::probes::add_probes(&text));
        }
        if self.checks.has_branches() {
            let text = asm.out.split_off(start);
            asm.out.extend(super::landings::add_landings(f, &text));
        }
        if self.has_unwind_tables {
            let text = asm.out.split_off(start);
            asm.out.extend(unwind::describe_frame(&text));
        }
    }
}

/// `gen_x86`, with the passes that take part in printing. `note` is called before each instruction.
pub fn print(
    f: &Function,
    allocation: &Allocation,
    passes: &[&Pass],
    asm: &mut Asm,
    mut note: impl FnMut(&mut X86, usize),
) {
    let fuses = passes.iter().any(|pass| pass.name == "fuse");
    let window = fuses.then_some(opt::fuse::Window { f, allocation });
    let mut printed = None;
    gen_x86_by(f, allocation, asm, |x86, at| {
        if Some(at) <= printed {
            return;
        }
        let inst = &f.insts[at];
        x86.settle(inst);
        note(x86, at);
        printed = window.as_ref().and_then(|window| window.fuse(x86, at));
        if printed.is_none() {
            super::extra::print(x86, f, inst);
        }
    });
}
